"""Cues: things in a text that should not matter to its label. A new one is one class."""

import copy
import re
import string
import unicodedata
import warnings
from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import compress
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import LogisticRegression

from helpers.bias.likelihood import LikelihoodRatio
from helpers.errors import InputError, unknown
from helpers.text.counting import count_words
from helpers.text.stopwords import StopList, is_negation, load_stop_words
from helpers.text.tokens import Mask, Numbers, Tokens
from helpers.text.views import redraw_stop_words, swap_stop_words, uniform, view
from helpers.text.words import UNSPACED, lower, tidy, tokenise, word_spans

Scores = NDArray[np.float64]

MAX_WEIGHTS = 1_000_000  # features times classes; the rarest features give way
_BINS = 10
_UNSEEN = -30  # the log score of a class that no fitted row has
_PLAIN = (string.ascii_lowercase + string.digits + " ").encode()


class Cue(ABC):
    """What a cue must do to be probed, to score rows, and to change a model's loss."""

    @abstractmethod
    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        """Describe each text by this cue alone, without looking at any label."""

    def weigh(self, features: sparse.csr_array, gold: Numbers, fitted: Mask, k: int) -> Scores:
        """Fit on some rows, and give every row a log score for each of `k` classes."""
        return logistic_scores(features, gold, fitted, k)

    def places(self, tokens: Tokens) -> Mask:
        """Mark the tokens that a control must not see, if it is to be blind to this cue."""
        return np.zeros(len(tokens.ids), bool)


class Editable(Cue):
    """A cue that can also be pushed, and taken out of a text. `fit_cue` names its classes."""

    classes: tuple[str, ...] = ()
    towards: str = ""  # the class that is up

    @abstractmethod
    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        """Learn which way is up: towards the second of two classes."""

    @abstractmethod
    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Move the cue up or down in each text, and change nothing else."""

    @abstractmethod
    def remove(self, texts: Sequence[str]) -> list[str]:
        """Return the texts without the cue."""


class StopWords(Editable):
    """How often a text uses each stop word. Negations carry meaning, so no edit touches them.

    Attributes
    ----------
    weights : Series
        Each word's log likelihood ratio.
    pools : DataFrame
        Each word's count in the fifth of the training texts that score highest (`up`) and
        lowest (`down`).

    Examples
    --------
    >>> cue = StopWords().fit(["it was dull", "it is fine"], [0, 1])
    >>> cue.swap(["The end was not a surprise."], up=True)
    ['The end is not a surprise.']
    """

    weights: pd.Series
    pools: pd.DataFrame

    def __init__(self, stop_words: StopList = "english") -> None:
        self.words = load_stop_words(stop_words)

    @classmethod
    def from_tables(cls, ratio: LikelihoodRatio, pools: pd.DataFrame) -> Self:
        """Rebuild a fitted cue from its likelihood ratio and its pools."""
        cue = cls(ratio.words_)
        cue.weights, cue.pools = _weights(ratio), pools
        return cue

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        return tokens.counts(self.words)

    def weigh(self, features: sparse.csr_array, gold: Numbers, fitted: Mask, k: int) -> Scores:
        """Score with the paper's likelihood ratio."""
        members = sparse.csr_array((fitted * 1.0, (gold, np.arange(len(gold)))), (k, len(gold)))
        totals = pd.DataFrame((members @ features).toarray().T, index=list(self.words))
        return features @ LikelihoodRatio.from_counts(totals, smoothing=1).log_probabilities_.T

    def places(self, tokens: Tokens) -> Mask:
        return tokens.vocabulary.isin(self.words)[tokens.ids]

    def classifier(self) -> LikelihoodRatio:
        """Return an unfitted scikit-learn classifier of texts that sees this cue alone."""
        return LikelihoodRatio(stop_words=self.words)

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        ratio = self.classifier().fit(texts, np.asarray(labels))
        self.weights = _weights(ratio)
        scores, counts = ratio.decision_function(texts), count_words(texts, self.words)
        low, high = np.quantile(scores, [0.2, 0.8])
        self.pools = pd.DataFrame(
            {"up": counts[scores >= high].sum(axis=0), "down": counts[scores <= low].sum(axis=0)},
            index=self.weights.index,
        )
        return self

    def score(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """Add up the weights of the words that an edit can move."""
        weights = self.weights.mask(self.weights.index.map(is_negation), 0)
        return count_words(texts, self.words) @ weights.to_numpy()

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Redraw every stop word from one of the pools. The result is not grammatical."""
        return redraw_stop_words(texts, self.pools["up" if up else "down"].to_dict(), seed=seed)

    def swap(self, texts: Sequence[str], *, up: bool) -> list[str]:
        """Make only those swaps, such as "is" for "was", that keep grammar and verdict."""
        return swap_stop_words(texts, (self.weights if up else -self.weights).to_dict())

    def remove(self, texts: Sequence[str]) -> list[str]:
        return view(texts, "content", stop_words=self.words)

    def placebo(self, number: int) -> Self:
        """Point the edit in a random direction: a coin exchanges each word's two shares, or not.

        Every word moves as far as before, so the edit is as large, and as unnatural.
        """
        shares = self.pools[~self.pools.index.map(is_negation).to_numpy(bool)]
        shares = shares / shares.sum()
        heads = uniform("placebo", number, len(shares)) < 0.5
        shares.loc[heads] = shares.loc[heads].to_numpy()[:, ::-1]
        cue = copy.copy(self)
        cue.pools = shares
        return cue


def _weights(ratio: LikelihoodRatio) -> pd.Series:
    if len(ratio.classes_) != 2:
        raise InputError(f"The push needs two classes, but there are {len(ratio.classes_)}.")
    negative, positive = ratio.log_probabilities_
    return pd.Series(positive - negative, pd.Index(ratio.words_, name="word"))


class Phrases(Editable):
    """Which of some words or phrases a text holds, whatever their capitals and punctuation.

    Examples
    --------
    >>> Phrases("sent from my phone").remove(["Too long. -- Sent from my phone!", "Sent back."])
    ['Too long.', 'Sent back.']
    """

    def __init__(self, phrases: str | Iterable[str]) -> None:
        self.phrases = tuple(dict.fromkeys([phrases] if isinstance(phrases, str) else phrases))
        self._by_opening: dict[str, list[tuple[list[str], str]]] = defaultdict(list)
        for phrase in sorted(self.phrases, key=len, reverse=True):
            if not (words := [word for word, _, _ in word_spans(tidy(phrase))]):
                raise InputError(f"The phrase {phrase!r} holds no word.")
            self._by_opening[words[0]].append((words, phrase))

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        words, longer = self._by_length(tokens)
        owners = (tokens.row_of(tokens.find(phrase)) for phrase in longer)
        columns = [sparse.csr_array(np.bincount(o, minlength=len(tokens))[:, None]) for o in owners]
        return sparse.hstack([tokens.counts(words), *columns], format="csr").log1p()

    def places(self, tokens: Tokens) -> Mask:
        words, longer = self._by_length(tokens)
        marked = tokens.vocabulary.isin(words)[tokens.ids]
        for phrase in longer:
            marked[tokens.find(phrase)[:, None] + np.arange(len(phrase))] = True
        return marked

    def _by_length(self, tokens: Tokens) -> tuple[list[str], list[list[str]]]:
        split = list(map(tokens.split, self.phrases))
        return sorted({one[0] for one in split if len(one) == 1}), [s for s in split if len(s) > 1]

    def spans(self, text: str) -> Iterator[tuple[str, int, int]]:
        """Find the phrases in a text whose accents are composed, with their starts and ends."""
        text = tidy(text)
        if not any(map(lower(text).__contains__, self._by_opening)):
            return
        spans, reached = list(word_spans(text)), 0
        words = [word for word, _, _ in spans]
        for at, (word, start, _) in enumerate(spans):
            for wanted, phrase in self._by_opening.get(word, ()):
                if start >= reached and words[at : at + len(wanted)] == wanted:
                    reached = spans[at + len(wanted) - 1][2]
                    yield phrase, start, reached

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        """Learn each phrase's side, its usual spelling, and how far into a text it comes."""
        ups = second_class(labels)
        shares = np.where(ups, 1 / ups.sum(), -1 / (~ups).sum())
        found = [
            (phrase, row, share, text[start:end], start / max(len(text) - end + start, 1))
            for row, (text, share) in enumerate(zip(map(tidy, texts), shares, strict=True))
            for phrase, start, end in self.spans(text)
        ]
        table = pd.DataFrame(found, columns=["phrase", "row", "lean", "spelling", "place"])
        if table.empty and self.phrases:
            raise InputError(f"No training text holds {self.phrases[0]!r}, so it has no direction.")
        self._habits = table.drop_duplicates(["phrase", "row"]).groupby("phrase")
        return self

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Take out the phrases of the other side, and put in the most telling one of this side."""
        leans = self._habits["lean"].sum() * (1 if up else -1)
        texts = Phrases(leans.index[leans < 0]).remove(texts)
        if not (leans > 0).any():
            return texts
        habit, best = self._habits.get_group(leans.idxmax()), Phrases(leans.idxmax())
        spelling, place = habit["spelling"].mode()[0], habit["place"].median()
        return [text if any(best.spans(text)) else insert(text, spelling, place) for text in texts]

    def remove(self, texts: Sequence[str]) -> list[str]:
        """Take the phrases out, with any dashes, brackets or full stop of their own."""
        return list(map(self._without, texts))

    def _without(self, text: str) -> str:
        while spans := list(self.spans(text)):  # a deletion can bring a phrase's words together
            text = unicodedata.normalize("NFC", text)
            for _, start, end in reversed(spans):
                text = _close_up(text, start, end)
        return text


def own_marks(text: str, start: int, end: int) -> tuple[int, int]:
    """Widen a phrase's span to any dashes, brackets or full stop of its own."""
    kept = text[:start].rstrip(string.whitespace + "-–—([{<#@*|~（【")
    if kept[-1:].isalnum() and text[len(kept) : start].strip() == "":  # it is part of a sentence
        return len(kept), end
    return len(kept), len(text) - len(text[end:].lstrip(".!:,;)]}>*|~。！，）】"))


def _close_up(text: str, start: int, end: int) -> str:
    first, last = own_marks(text, start, end)
    gap = " " * (text[last : last + 1].isalnum() and first != start)
    return (text[:first] + gap + text[last:]).strip()


def insert(text: str, phrase: str, place: float) -> str:
    """Put a phrase between two words, at some share of the way through a text."""
    gap = "" if UNSPACED.match(phrase) else " "
    cuts = [0, *(found.start() for found in re.finditer(rf"\s+|{UNSPACED.pattern}", text))]
    cut = min([*cuts, len(text)], key=lambda cut: abs(cut - place * len(text)))
    return gap.join(filter(None, [text[:cut], phrase, text[cut:].lstrip()]))


class FirstWord(Editable):
    """The word that opens a text."""

    at = 0

    def positions(self, tokens: Tokens) -> Numbers:
        """Say where each text has the word, among the tokens."""
        return tokens.starts[:-1] if self.at == 0 else tokens.starts[1:] - 2

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        return one_hot(tokens.ids[self.positions(tokens)])

    def places(self, tokens: Tokens) -> Mask:
        marked = super().places(tokens)
        marked[self.positions(tokens)] = True
        return marked

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        ups, leans = second_class(labels), Counter[str]()
        for text, share in zip(texts, np.where(ups, 1 / ups.sum(), -1 / (~ups).sum()), strict=True):
            leans[(tokenise(text) or [""])[self.at]] += share
        ranked = [word for word, _ in leans.most_common()]
        self._words = {True: ranked[0], False: ranked[-1]}
        return self

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Replace the word by the one that is most typical of that side."""
        return [self._replace(text, self._words[up]) for text in texts]

    def remove(self, texts: Sequence[str]) -> list[str]:
        return [self._replace(text, "").strip() for text in texts]

    def _replace(self, text: str, word: str) -> str:
        text = tidy(text)
        _, start, end = (list(word_spans(text)) or [("", 0, 0)])[self.at]
        return text[:start] + word + text[end:]


class LastWord(FirstWord):
    """The word that ends a text."""

    at = -1


def second_class(labels: ArrayLike) -> Mask:
    """Mark the labels that are the second of two."""
    classes, numbers = np.unique(np.asarray(labels), return_inverse=True)
    if len(classes) != 2:
        raise InputError(f"The push needs two classes, but there are {len(classes)}.")
    return numbers == 1


class Length(Cue):
    """The number of words."""

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        return trend(tokens.lengths)


class Punctuation(Editable):
    """The mix of marks, the first and last mark, and capitals. Counts would measure length.

    An edit redraws each mark, and the text's ending, from the fifth of the training texts that
    score highest or lowest. It leaves capitals alone, and any mark that is part of a word.

    Examples
    --------
    >>> cue = Punctuation().fit(["Dull, slow.", "Fun; fast!"] * 2, [0, 1] * 2)
    >>> cue.edit(["It's long, but fine"], up=True)
    ["It's long; but fine!"]
    """

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        rest = Tokens.number(tidy(t)[1:].encode().translate(None, _PLAIN).decode() for t in texts)
        marks = rest.counts(["", *filter(is_mark, rest.vocabulary[1:])]).astype(float)
        shares = sparse.diags_array(1 / np.maximum(marks.sum(axis=1), 1)) @ marks
        capitals = rest.counts(["", *filter(str.isupper, rest.vocabulary)]).sum(axis=1)
        ends = [(tidy(text[:1] or " "), tidy(text[-1:] or " "), len(text) or 1) for text in texts]
        firsts, lasts, sizes = zip(*ends, strict=True)
        blocks = [
            3 * shares.sqrt(),  # small shares would otherwise be regularised away
            one_hot(np.digitize(capitals / np.array(sizes), [1e-9, 0.02, 0.05, 0.1, 0.3])),
            one_hot([first if is_mark(first) else str(first.isupper()) for first in firsts]),
            one_hot([last if is_mark(last) else "" for last in lasts]),
        ]
        return sparse.hstack(blocks, format="csr")

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        ups, features = second_class(labels), self.features(texts, Tokens.of([]))
        scores = np.diff(self.weigh(features, ups * 1, np.ones(len(ups), bool), 2))[:, 0]
        low, high = np.quantile(scores, [0.2, 0.8])
        self._pools = {}
        for up, chosen in ((True, scores >= high), (False, scores <= low)):
            parts = [_parted(text) for text in compress(texts, chosen)]
            marks = sorted(c for body, _, _ in parts for c in body if _is_loose_mark(c))
            self._pools[up] = marks, sorted(ending for _, ending, _ in parts)
        return self

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        def redrawn(text: str) -> str:
            (body, _, space), (marks, endings) = _parted(text), self._pools[up]
            draws = iter(uniform(text, seed, len(body) + 1))

            def draw(pool: list[str]) -> str:
                return pool[int(next(draws) * len(pool))] if pool else " "

            ending = draw(endings)
            return "".join(draw(marks) if _is_loose_mark(c) else c for c in body) + ending + space

        return list(map(redrawn, texts))

    def remove(self, texts: Sequence[str]) -> list[str]:
        return ["".join(" " if _is_loose_mark(c) else c for c in text).strip() for text in texts]


def _parted(text: str) -> tuple[str, str, str]:
    """Cut a text into its body, the marks that end it, and any space after those."""
    end = start = len(text.rstrip())
    while start and _is_loose_mark(text[start - 1]):
        start -= 1
    return text[:start], text[start:end], text[end:]


@cache
def _is_loose_mark(character: str) -> bool:
    return is_mark(character) and tidy(character) not in "'_\n\t"


def is_mark(character: str) -> bool:
    """Say whether a character is punctuation, a line break or a tab."""
    return character in string.punctuation + "\n\t" or unicodedata.category(character[0])[0] == "P"


class Words(Cue):
    """Every word of a text, or else of its `context`: all that one part of an input can tell."""

    def __init__(self, context: Tokens | None = None) -> None:
        self.context = context

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        counts = (self.context or tokens).counts()
        return sparse.csr_array(TfidfTransformer(sublinear_tf=True).fit_transform(counts))


class Overlap(Cue):
    """How many of a text's words are in its context, with and without the stop words.

    `of` gives each text's context by number, where the options of a question share one.
    """

    def __init__(self, context: Tokens, of: Numbers | slice = slice(None)) -> None:
        self.context, self.of = context, of

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        own, blocks = tokens.counts().sign(), []
        shared = own * self.context.counts(tokens.vocabulary).sign()[self.of]
        for counted in (np.ones(own.shape[1]), ~tokens.vocabulary.isin(tokens.stop_words)):
            found, size = shared @ counted, own @ counted
            blocks += [trend(found), trend(found / np.maximum(size, 1)), one_hot(found == size)]
        return sparse.hstack(blocks, format="csr")


def standard_cues(stop_words: StopList = "english") -> dict[str, Cue]:
    """Return, by name, the cues that every text has. The audit probes them all."""
    return {
        "stopwords": StopWords(stop_words),
        "length": Length(),
        "punctuation": Punctuation(),
        "first_word": FirstWord(),
        "last_word": LastWord(),
    }


def get_cue(name: str, stop_words: StopList = "english") -> Cue:
    """Return a standard cue by its name, a phrase as in ``"phrase:via app"``, or ``"a, list"``."""
    if name.startswith("phrase:"):
        return Phrases(name.removeprefix("phrase:"))
    if "," in name:
        return Phrases(filter(None, map(str.strip, name.split(","))))
    if name not in (cues := standard_cues(stop_words)):
        raise unknown("cue", name, [*cues, "phrase:WORDS", "WORD,WORD"])
    return cues[name]


def one_hot(values: ArrayLike) -> sparse.csr_array:
    """Give each distinct value a feature."""
    codes = pd.factorize(pd.Series(values), use_na_sentinel=False)[0]
    return sparse.csr_array((np.ones(len(codes)), codes, np.arange(len(codes) + 1)))


def trend(values: ArrayLike) -> sparse.csr_array:
    """Describe a number by its rank: a slope, and a bump for each tenth."""
    ranks = pd.Series(values).rank()
    rank = ((ranks - 0.5) / max(ranks.count(), 1)).fillna(0.5).to_numpy(float)[:, None]
    bumps = np.maximum(0, 1 - np.abs(_BINS * rank - np.arange(_BINS + 1)))
    return sparse.csr_array(np.hstack([4 * (rank - 0.5), bumps]))


def logistic_scores(features: sparse.csr_array, gold: Numbers, fitted: Mask, k: int) -> Scores:
    """Fit a logistic regression, with balanced classes, on features that two fitted rows have."""
    known = features[fitted]
    rows = np.bincount(known.indices, minlength=features.shape[1])
    common = np.sort(np.argsort(-rows, kind="stable")[: min((rows >= 2).sum(), MAX_WEIGHTS // k)])
    if not len(common) or len(np.unique(gold[fitted])) < 2:
        return np.zeros((len(gold), k))
    known = known[:, common].astype(float)
    model = LogisticRegression(class_weight="balanced", max_iter=200)
    with warnings.catch_warnings():
        # A probe that stops early is weaker, but its held-out score is as honest as ever.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        model.fit(known, gold[fitted])
    weights, scores = np.zeros((features.shape[1], k)), np.full((len(gold), k), float(_UNSEEN))
    sloped = model.classes_[-len(model.coef_) :]  # of two classes, the first is the baseline
    weights[common[:, None], sloped], scores[:, model.classes_] = model.coef_.T, 0
    scores[:, sloped] += model.intercept_
    return (scores + features @ weights).round(9)  # a tie but for the arithmetic becomes a tie
