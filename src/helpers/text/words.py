"""The one definition of a word."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator
from functools import cache
from itertools import chain, groupby, pairwise

# Thai and Lao, Burmese, Khmer, kana, and Chinese characters
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005-\u3007\u3040-\u30ff\uff66-\uff9f"
_UNSPACED += "\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
UNSPACED = re.compile(f"[{_UNSPACED}]")
ELIDED = ("c'", "d'", "j'", "l'", "m'", "n'", "s'", "t'", "qu'", "jusqu'", "lorsqu'", "puisqu'")
_ELISION = re.compile(rf"(?<![\w'])({'|'.join(ELIDED)})(?=[aeiouyhàâæéèêëîïôœùû])", re.I)
_CONTRACTED = re.compile(r"^'*(.*?)(?:'(?:s|m|re|ve|ll|d))*'*$")


@cache
def _marks() -> str:
    """Python's ``\\w`` leaves out combining marks, and so would cut Hindi or Tamil words at
    every vowel. Variation selectors are marks too, but they belong to the emoji before them.
    """
    codes = chain(range(0x300, 0xFE00), range(0xFE10, 0x20000))
    marks = [code for code in codes if unicodedata.category(chr(code)) in ("Mn", "Mc")]
    runs = (list(run) for _, run in groupby(enumerate(marks), lambda pair: pair[1] - pair[0]))
    return "".join(f"{chr(run[0][1])}-{chr(run[-1][1])}" for run in runs)


def word_characters() -> str:
    """Return the body of a regular-expression class that matches the characters of a word."""
    return r"\w'" + _marks()


_ASCII_WORD = re.compile(r"[\w']+", re.ASCII)


@cache
def _any_word(unspaced: bool) -> re.Pattern[str]:
    letter = f"[{word_characters()}]"
    if unspaced:
        return re.compile(rf"(?=\w)[{_UNSPACED}][{_marks()}]*|(?:(?![{_UNSPACED}]){letter})+")
    return re.compile(f"{letter}+")


def _pattern(text: str) -> re.Pattern[str]:
    return _ASCII_WORD if text.isascii() else _any_word(bool(UNSPACED.search(text)))


def tidy(text: str) -> str:
    """Straighten apostrophes, and spell each accented letter one way (NFC)."""
    if text.isascii():
        return text
    for apostrophe in "\u2018\u2019\u02bc":
        text = text.replace(apostrophe, "'")
    return unicodedata.normalize("NFC", text)


def lower(text: str) -> str:
    """Put a text in lower case. Python alone would give the Turkish İ a second dot."""
    return text.replace("İ", "i").lower()


def tokenise(text: str) -> list[str]:
    """Split a text into lower-case words.

    A word is a longest run of letters, digits, combining marks, underscores and apostrophes.
    In scripts that are written without spaces, such as Chinese and Thai, each character is one.

    Examples
    --------
    >>> tokenise("It isn’t a café-bar!"), tokenise("来自iPhone")
    (['it', "isn't", 'a', 'café', 'bar'], ['来', '自', 'iphone'])
    """
    text = lower(tidy(text))
    return _pattern(text).findall(text)


def uncontracted(word: str) -> str:
    """Give the word that an English contraction is built on, without any quotation marks.

    >>> [uncontracted(word) for word in ("i'm", "they'd've", "'the", "o'clock", "can't")]
    ['i', 'they', 'the', "o'clock", "can't"]
    """
    return _CONTRACTED.sub(r"\1", word) if "'" in word else word


def join(words: Iterable[str]) -> str:
    """Write words out, with spaces where their script has them.

    >>> join(["来", "自", "iphone"]), join(["de", "l'", "eau"])
    ('来自 iphone', "de l'eau")
    """
    pieces = []
    for before, word in pairwise(["", *words]):
        attached = (UNSPACED.match(before) and UNSPACED.match(word)) or (
            before in ELIDED and _ELISION.match(before + word)
        )
        pieces.append(word if attached or not before else f" {word}")
    return "".join(pieces)


def is_french(stop_words: Collection[str]) -> bool:
    """Say whether a list holds elided words, which must then be parted from the next word."""
    return "l'" in stop_words or "qu'" in stop_words


def part_elisions(texts: Iterable[str], stop_words: Collection[str]) -> Iterable[str]:
    """For a French list, put a space after each elided word. For any other, change nothing.

    >>> list(part_elisions(["L’eau qu'il boit aujourd'hui"], ["l'", "qu'"]))
    ["L' eau qu' il boit aujourd'hui"]
    """
    if not is_french(stop_words):
        return texts
    return (_ELISION.sub(r"\1 ", tidy(t)) if isinstance(t, str) else t for t in texts)


def word_spans(text: str) -> Iterator[tuple[str, int, int]]:
    """Give each word of a tidy text, with where it starts and ends. An elided word is one."""
    for match in _pattern(text).finditer(text):
        start, end = match.span()
        elided = _ELISION.match(match[0]) if "'" in match[0] else None
        if elided:
            yield lower(elided[0]), start, start + elided.end()
            start += elided.end()
        yield lower(text[start:end]), start, end


def replace_words(text: str, replace: Callable[[str, str], str | None]) -> str:
    """Rewrite some words of a text in place, keeping its punctuation and capitals.

    `replace` gets each word in lower case, and the word that follows it ("" when punctuation
    or the end comes first). It returns the new word, or None to keep the old one.
    """
    text = tidy(text)
    pattern = _pattern(text)

    def rewrite(match: re.Match[str]) -> str:
        old, end = match.group(), match.end()
        after = pattern.match(text, end + 1) if text[end : end + 1].isspace() else None
        new = replace(lower(old), lower(after.group()) if after else "")
        if new is None:
            return old
        if old.isupper() and len(old) > 1:
            return new.upper()
        return new.capitalize() if old[0].isupper() else new

    return pattern.sub(rewrite, text)


def split_at_words(text: str) -> list[str]:
    """Cut a text into its words and the stretches between them, losing nothing."""
    text = tidy(text)
    word = _pattern(text)
    return re.split(f"({word.pattern})", text, flags=word.flags)
