"""The rows of an audit, split into fitted and held-out, and how guesses for them are scored."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from tqdm import tqdm

from helpers import stats
from helpers.audit.findings import Duplicates
from helpers.bias.choices import Layout
from helpers.bias.cues import Cue, Phrases, Scores
from helpers.text.tokens import Mask, Numbers, Tokens

FOLDS = 3
EXAMPLES = 3
# Probes and phrases share the significance level equally, so that together they keep to it.
FAMILIES = 2
EDGES = "\0edges"  # a column of the white space that each text was saved with, such as "{}\n"
SPLIT = ("from_test", "copies", "groups", "training", "testing", "counted", "fitted", "held")
_AROUND, _LONGEST = 50, 2_000  # characters on each side of a phrase, and in one part of a row

Picks = Any  # a row for each held-out row, with each class's share of its guess


@dataclass(frozen=True)
class Standard:
    """What a finding must reach to be flagged, and the seed of anything random."""

    alpha: float
    min_effect: float
    seed: int

    def is_met(self, pvalue: float, effect: float) -> bool:
        """Say whether an effect is significant, and large enough in either direction."""
        return bool(pvalue < self.alpha and abs(effect) >= self.min_effect)


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """Every row, under its own number, in a seeded order that does not depend on the source's."""

    rows: pd.DataFrame
    text_column: str
    tokens: Tokens
    contexts: pd.DataFrame  # it has no columns for single texts
    context: Tokens | None  # of those columns, joined
    classes: tuple[str, ...]
    gold: Numbers
    from_test: Mask
    copies: Numbers  # each row's group of copies and near-copies
    groups: Numbers | None  # from the user's group column, the context and the options
    training: Mask  # the two sides of the split, which share no copy and no group
    testing: Mask
    counted: Mask  # the row that speaks for its copies, in each file ...
    fitted: Mask  # ... on the training side ...
    held: Mask  # ... and on the testing side
    folds: Numbers  # of the fitted rows and their copies; -1 for the rest
    duplicates: Duplicates
    warnings: list[str]
    layout: Layout | None = None  # if the rows are questions
    luck: Scores | None = None  # if they are options: one over the size of each one's question

    @property
    def texts(self) -> Any:
        """The column of texts."""
        return self.rows["text"].array

    def saved(self, chosen: Mask | slice = slice(None)) -> Iterator[str]:
        """Go through the texts as they were saved, with any white space at either end."""
        return map(str.format, self.rows[EDGES].array[chosen], self.texts[chosen])

    def quote(self, at: int, phrase: str | None = None) -> str:
        """Quote a pair whole. Of a single text, quote what lies around a phrase, or its opening."""
        if self.contexts.empty:
            return _excerpt(self.texts[at], phrase)
        return labelled([*self.contexts.iloc[at].items(), (self.text_column, self.texts[at])])

    @property
    def searched(self) -> Mask:
        """One row for each group of copies in the data, and none of a test file."""
        return self.counted & ~self.from_test

    @property
    def parts(self) -> "Sample":
        """The rows whose texts a cue reads: these, or the options of questions."""
        return self

    @property
    def strata(self) -> Numbers:
        """The kinds of row that weigh equally in a score, however common each is."""
        return self.gold

    @property
    def chances(self) -> Scores:
        """The chance that a blind guess is right, for each held-out row."""
        return np.full(self.held.sum(), 1 / len(np.unique(self.gold[self.held])))

    @property
    def chance(self) -> float:
        """The score of guessing blindly."""
        return round(self.chances.mean(), 14)

    def clusters(self, chosen: Mask) -> Numbers | None:
        """Give the groups of some rows, for a test. Rows that are independent have none."""
        return None if self.groups is None else self.groups[chosen]

    def some(self, chosen: Mask, most: float) -> Mask:
        """Cut more than `most` rows down to at most an equal share of that for each class."""
        place = pd.Series(chosen).groupby(self.strata).cumsum().to_numpy()
        share = max(most / (self.strata.max() + 1), 50)
        return chosen & ((chosen.sum() <= most) | (place <= share))

    def take(self, chosen: Mask) -> Self:
        """Keep some of the rows."""
        found = {name: getattr(self, name) for name in (*SPLIT, "folds", "gold", "rows")}
        kept = {name: values[chosen] for name, values in found.items() if values is not None}
        if self.context:
            kept |= {"contexts": self.contexts[chosen], "context": self.context.take(chosen)}
        return replace(self, **kept, tokens=self.tokens.take(chosen))

    def without(self, cue: Cue) -> Self:
        """Hide the words that a cue reads, in the contexts too. Phrases go from the texts."""
        tokens = self.tokens.without(cue.places(self.tokens))
        context = self.context and self.context.without(cue.places(self.context))
        texts = cue.remove(self.texts) if isinstance(cue, Phrases) else self.texts
        return replace(self, rows=self.rows.assign(text=texts), tokens=tokens, context=context)

    def edited(self, edit: Callable[[Iterable[str]], list[str]]) -> Self:
        """Edit the texts as they were saved, and keep the split."""
        texts = edit(self.saved())
        columns = {"text": list(map(str.strip, texts)), EDGES: list(map(edges, texts))}
        tokens = Tokens.of(texts, self.tokens.stop_words)
        return replace(self, rows=self.rows.assign(**columns), tokens=tokens)

    def weigh(self, cue: Cue, features: sparse.csr_array, fitted: Mask) -> Scores:
        """Fit a cue's features of the `parts` on some rows, and score every row's classes."""
        return cue.weigh(features, self.gold, fitted, len(self.classes))

    def by_part(self, scores: Scores) -> Scores:
        """Turn the scores of the rows into those of the `parts`."""
        return scores

    def picks(self, scores: Scores) -> Picks:
        """Give each held-out row its likeliest class, of those that are held out at all."""
        present = np.unique(self.gold[self.held])
        return self.as_picks(present[scores[self.held][:, present].argmax(axis=1)])

    def as_picks(self, guessed: Numbers) -> Picks:
        """Write one class for each held-out row as `picks` does."""
        return guessed[:, None] == np.arange(len(self.classes))

    def credit(self, picks: Picks) -> Scores:
        """Say what share of each held-out row's guess is right."""
        return picks[np.arange(len(picks)), self.gold[self.held]].astype(float)

    def test(self, picks: Picks, side: Any, **sampling: int) -> stats.Result:
        """Test the guesses for the held-out rows against chance."""
        gold, clusters = self.gold[self.held], self.clusters(self.held)
        return stats.balanced_accuracy_test(
            gold, picks.argmax(axis=1), clusters=clusters, alternative=side, **sampling
        )


def edges(text: str) -> str:
    r"""Keep only the white space at the ends of a text.

    >>> edges(" Late\n")
    ' {}\n'
    """
    start = len(text) - len(text.lstrip())
    return text[:start] + "{}" + text[max(start, len(text.rstrip())) :]


def labelled(parts: Iterable[tuple[str, str]]) -> str:
    """Write the parts of a row on one line, each after its name."""
    cut = ((name, text[:_LONGEST] + "…" * (len(text) > _LONGEST)) for name, text in parts if text)
    return " | ".join(f"{name}: {' '.join(text.split())}" for name, text in cut)


def _excerpt(text: str, phrase: str | None) -> str:
    _, start, end = next(Phrases([phrase] if phrase else []).spans(text), ("", 0, 2 * _AROUND))
    before, after = text[:start], text[end:]
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].split(" ", 1)[-1]
    if len(after) > _AROUND:
        after = after[:_AROUND].rsplit(" ", 1)[0] + "…"
    return " ".join(f"{before}{text[start:end][:300]}{after}".split())


def progress(items: Iterable[Any] | None, doing: str, **options: Any) -> Any:
    """Show a progress bar, if standard error is a terminal."""
    return tqdm(items, doing, disable=None, leave=False, **options)
