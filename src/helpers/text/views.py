"""Views of a text: what is left of it, or what it becomes, before a model reads it."""

import hashlib
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from helpers.errors import InputError, unknown
from helpers.text.stopwords import StopList, is_negation, load_stop_words
from helpers.text.words import part_elisions, replace_words, tidy, tokenise

VIEWS = ("standard", "ssw", "stopwords", "content", "shuffled", "pronouns_swapped")
_FILLER = ("and", "the")  # what the paper's code puts in place of a text with no stop word

_SWAPS = {"he": "she", "himself": "herself", "he's": "she's", "he'd": "she'd", "he'll": "she'll"}
_SWAPS |= {new: old for old, new in _SWAPS.items()} | {"him": "her", "hers": "his"}
# word: (its swap before a noun phrase, its swap elsewhere)
_AMBIGUOUS = {"her": ("his", "him"), "his": ("her", "hers")}
_NOT_AFTER_A_POSSESSIVE = {"", *load_stop_words()} - {"own", "very", "only", "other", "most", "few"}


def view(
    texts: Iterable[str], name: str, *, stop_words: StopList = "english", seed: int = 0
) -> list[str]:
    """Return each text as the named view shows it.

    Parameters
    ----------
    texts : iterable of str
    name : str
        ``"standard"``: unchanged. ``"ssw"``: its stop words, shuffled. ``"stopwords"``: its
        stop words in order. ``"content"``: its other words. ``"shuffled"``: all its words,
        shuffled. ``"pronouns_swapped"``: he for she, and so on.
    stop_words : str, path or iterable of str
        See `load_stop_words`.
    seed : int
        A shuffle depends on the seed and the text alone, not on the text's neighbours.

    References
    ----------
    Liusie, Raina, Raina and Gales (2022), section 2.1.

    Examples
    --------
    >>> view(["It is not a film for the ages."], "stopwords")
    ['it is not a for the']
    >>> view(["She gave her dog to her."], "pronouns_swapped")
    ['He gave his dog to him.']
    """
    if name not in VIEWS:
        raise unknown("view", name, VIEWS)
    if isinstance(texts, str):
        raise InputError("Pass a list or column of texts, not one str.")
    stop = frozenset(load_stop_words(stop_words))
    if name not in ("standard", "pronouns_swapped"):
        texts = part_elisions(texts, stop)
    return [_view(text, name, stop, seed) for text in texts]


def _view(text: str, name: str, stop: frozenset[str], seed: int) -> str:
    if not isinstance(text, str):
        raise InputError(f"Every text must be a string, but one is {text!r:.40}.")
    if name == "standard":
        return text
    if name == "pronouns_swapped":
        return replace_words(text, _swap)
    words = tokenise(text)
    if name == "content":
        words = [word for word in words if word not in stop]
    elif name != "shuffled":
        words = [word for word in words if word in stop]
    if name == "ssw" and not words:
        return " ".join(word for word in _FILLER if word in stop)
    if name in ("ssw", "shuffled"):
        words = [words[i] for i in uniform(text, seed, len(words)).argsort(kind="stable")]
    return " ".join(words)


def _swap(word: str, following: str) -> str | None:
    if word in _AMBIGUOUS:
        before_a_noun, alone = _AMBIGUOUS[word]
        return alone if following in _NOT_AFTER_A_POSSESSIVE else before_a_noun
    return _SWAPS.get(word)


def uniform(text: str, seed: int, count: int) -> NDArray[np.float64]:
    """Draw numbers in [0, 1) from a hash, so that no library's generator can change them."""
    stream = hashlib.shake_128(f"{seed}:{tidy(text)}".encode(errors="surrogatepass"))
    return (np.frombuffer(stream.digest(8 * count), "<u8") >> 11) / 2.0**53


def redraw_stop_words(texts: Iterable[str], pool: Mapping[str, int], *, seed: int = 0) -> list[str]:
    """Replace each stop word, negations aside, by a draw from `pool` (stop word to count).

    Two pools with the same words use the same random numbers, so their results are paired.

    >>> redraw_stop_words(["The plot is not bad"], {"the": 0, "is": 0, "and": 5, "not": 9})
    ['And plot and not bad']
    """
    words = sorted(word for word in pool if not is_negation(word))
    cumulative = np.cumsum([pool[word] for word in words])
    if not words or not cumulative[-1]:
        raise InputError("There are no stop words to draw from: the training texts hold none.")
    movable = frozenset(words)

    def redraw(text: str) -> str:
        numbers = uniform(text, seed, len(tidy(text)) // 2 + 1) * cumulative[-1]
        draws = iter(np.searchsorted(cumulative, numbers, side="right").tolist())
        return replace_words(text, lambda word, _: words[next(draws)] if word in movable else None)

    return [redraw(text) for text in part_elisions(texts, movable)]


# Each switch is made throughout a text or not at all, so that its pronouns and tenses still agree.
_SWITCHES = (
    {"a": "the", "an": "the"},
    {"this": "that"},  # never the reverse: "that" is also a conjunction
    {"these": "those"},
    {"those": "these"},
    {"is": "was", "are": "were"},
    {"was": "is", "were": "are"},
    {"my": "our"},
    {"our": "my"},
    dict.fromkeys(("he", "him", "his", "himself"), ""),  # "": as `pronouns_swapped` does
    dict.fromkeys(("she", "her", "hers", "herself"), ""),
)
_SWITCH_OF = {word: number for number, switch in enumerate(_SWITCHES) for word in switch}
# Beside these words a swap would break the grammar: "a few", "those who", "I was".
_STAYS_AFTER = {"was": "i", "were": "i he she it"}
_STAYS_BEFORE = {"a": "lot few little bit couple while", "those": "who whose of that with"}
_PREPOSITIONS = ("at", "by", "from", "in", "into", "on", "to", "with")  # where "a" may be "the"


def swap_stop_words(texts: Iterable[str], weights: Mapping[str, float]) -> list[str]:
    """Make each grammatical swap of English stop words that raises a text's total weight.

    >>> swap_stop_words(["I was told it was slow"], {"was": -1, "is": 1})
    ['I was told it is slow']
    """

    def rewrite(text: str) -> str:
        offers: list[tuple[str, str | None]] = []
        gains = np.zeros(len(_SWITCHES))

        def offer(word: str, following: str) -> None:
            new = _counterpart(offers[-1][0] if offers else "", word, following)
            if new and new in weights and word in weights:
                gains[_SWITCH_OF[word]] += weights[new] - weights[word]
            else:
                new = None
            offers.append((word, new))

        replace_words(text, offer)
        chosen = (new if new and gains[_SWITCH_OF[word]] > 0 else None for word, new in offers)
        return replace_words(text, lambda *_: next(chosen))

    return [rewrite(text) for text in texts]


def _counterpart(previous: str, word: str, following: str) -> str | None:
    if word not in _SWITCH_OF:
        return None
    like = "a" if word == "an" else word
    if like == "a" and previous not in _PREPOSITIONS:
        return None
    if previous in _STAYS_AFTER.get(like, "").split():
        return None
    if following in _STAYS_BEFORE.get(like, "").split():
        return None
    return _SWITCHES[_SWITCH_OF[word]][word] or _swap(word, following)
