"""The rows of an audit, split into fitted and held-out, and how guesses for them are scored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from helpers import stats
from helpers.bias.choices import example_cues
from helpers.bias.cues import Cue, Scores
from helpers.bias.cues.features import logistic_scores
from helpers.bias.cues.texts import Texts
from helpers.data.split import Split
from helpers.text.tokens import Mask, Numbers, Tokens

FOLDS = 3
# A row's role. A spare one is a copy of another, or would tie the two sides together.
SPARE, FITTED, HELD = 0, 1, 2

Picks = Any  # a row for each held-out row, with each class's share of its guess
Context = dict[str, list[str]]  # by column


class Option(NamedTuple):
    place: str
    text: str
    is_right: bool


class Coverage(NamedTuple):
    """The share of questions in which just one option holds a phrase, and of those it is right."""

    coverage: float
    productivity: float


@dataclass(frozen=True, eq=False, kw_only=True)
class Sample:
    """Single texts or pairs, in a seeded order that does not depend on the source's.

    `Questions` overrides whatever differs for multiple choice, so that no caller need ask.
    """

    has_options: ClassVar[bool] = False

    split: Split
    positions: Numbers  # of these rows, in the split
    roles: Numbers
    is_grouped: bool  # by the user's group column, a context or the options
    classes: tuple[str, ...]
    gold: Numbers
    texts: Texts
    context: Tokens | None  # of the context's columns, joined

    # Which rows are which

    @cached_property
    def fitted(self) -> Mask:
        return self.roles == FITTED

    @cached_property
    def held(self) -> Mask:
        return self.roles == HELD

    @cached_property
    def searched(self) -> Mask:
        """One row for each group of copies in the data, and none of a test file."""
        return self.split.speakers(~self.split.kin.from_test)[self.positions]

    @cached_property
    def folds(self) -> Numbers:
        """The fold of each fitted row and of its copies, and -1 for the rest."""
        copies, groups = self.split.copies[self.positions], self.split.groups[self.positions]
        by_copy = pd.Series(groups[self.fitted] % FOLDS, copies[self.fitted])
        return by_copy.reindex(copies, fill_value=-1).to_numpy(np.int64)

    @cached_property
    def _groups(self) -> Numbers:
        return pd.factorize(self.split.groups)[0][self.positions]

    def clusters(self, chosen: Mask | Numbers) -> Numbers | None:
        """Give the groups of some rows, for a test. Rows that are independent have none."""
        return self._groups[chosen] if self.is_grouped else None

    def some(self, chosen: Mask, most: float) -> Mask:
        """Cut more than `most` rows down to at most an equal share of that for each class."""
        if chosen.sum() <= most:
            return chosen
        turn = pd.Series(chosen).groupby(self.strata).cumsum().to_numpy()
        share = max(most / (self.strata.max() + 1), 50)
        return chosen & (turn <= share)

    def some_words(self, chosen: Mask, most: float) -> Mask:
        """Cut some rows down, as `some` does, to about `most` words."""
        return self.some(chosen, most / (self.tokens.lengths + 1).mean())

    # What the rows hold

    @property
    def tokens(self) -> Tokens:
        return self.texts.tokens

    @cached_property
    def row_numbers(self) -> pd.Index:
        """Each row's number in its file."""
        return self.split.kin.rows.index[self.positions]

    def column(self, name: str) -> pd.Series:
        """Give a column that the request named."""
        return self.split.kin.rows[name].iloc[self.positions]

    def contexts(self, chosen: Mask | list[int]) -> Context:
        """Give the context of some rows. Single texts have no columns."""
        table = self.split.kin.contexts
        return {name: table[name].iloc[self.positions[chosen]].tolist() for name in table}

    @property
    def parts(self) -> "Sample":
        """The rows whose texts a cue reads: these, or the options of questions."""
        return self

    def rows_of(self, parts: Numbers) -> Numbers:
        """Say which row each of some `parts` belongs to."""
        return parts

    def options_of(self, row: int) -> list[Option]:
        """List a question's options."""
        return []

    def coverage(self, phrase: str) -> Coverage | None:
        """Measure a phrase by the questions that it decides."""
        return None

    # Other samples

    def take(self, chosen: Mask) -> Self:
        """Keep some of the rows."""
        return replace(
            self,
            positions=self.positions[chosen],
            roles=self.roles[chosen],
            gold=self.gold[chosen],
            texts=self.texts.take(chosen),
            context=self.context.take(chosen) if self.context else None,
        )

    def holding_out(self, most: int) -> Self:
        """Hold out no more than some rows. Their order is random, so these are the first."""
        surplus = self.held & (self.held.cumsum() > most)
        return replace(self, roles=np.where(surplus, SPARE, self.roles))

    def without(self, cue: Cue) -> Self:
        """Take a cue away from the texts, and hide its words in the context."""
        return replace(self, texts=cue.taken_from(self.texts), context=self._context_without(cue))

    def _context_without(self, cue: Cue) -> Tokens | None:
        return self.context.without(cue.places(self.context)) if self.context else None

    # Fitting a cue

    def own_cues(self) -> dict[str, Cue]:
        """Return, by name, the cues that these rows have beyond those of any text."""
        return example_cues(self.context, None)

    def weigh(self, cue: Cue, features: sparse.csr_array, fitted: Mask) -> Scores:
        """Fit a cue's features of the `parts` on some rows, and score every row's classes."""
        return cue.weigh(features, self.gold, fitted, len(self.classes))

    def weigh_words(self, tokens: Tokens, fitted: Mask) -> Scores:
        """Fit TF-IDF over some tokens of the `parts`, and score the held-out rows."""
        used, k = fitted | self.held, len(self.classes)
        counts = tokens.take(used).counts()
        weighting = TfidfTransformer(sublinear_tf=True).fit(counts[fitted[used]])
        features = sparse.csr_array(weighting.transform(counts, copy=False))
        scores = np.zeros((len(fitted), k))
        scores[used] = logistic_scores(features, self.gold[used], fitted[used], k)
        return scores

    def by_part(self, scores: Scores) -> Scores:
        """Turn the scores of the rows into those of the `parts`."""
        return scores

    # Scoring guesses

    @property
    def strata(self) -> Numbers:
        """The kinds of row that weigh equally in a score, however common each is."""
        return self.gold

    @property
    def peers(self) -> Numbers:
        """The kinds of row within which a model is compared with a probe."""
        return self.gold

    @property
    def chances(self) -> Scores:
        """The chance that a blind guess is right, for each held-out row."""
        return np.full(self.held.sum(), 1 / len(np.unique(self.gold[self.held])))

    @property
    def chance(self) -> float:
        """The score of guessing blindly."""
        return round(self.chances.mean(), 14)

    @property
    def majority_accuracy(self) -> float:
        """The accuracy of always guessing the commonest class of the fitted rows."""
        commonest = np.bincount(self.gold[self.fitted]).argmax()
        return (self.gold[self.held] == commonest).mean()

    def base_rate(self, label: int, among: Mask) -> float | Scores:
        """Say how likely each of some rows is to have a label, if nothing is known of its text."""
        return (self.gold[among] == label).mean()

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

    def can_test(self, picks: Picks) -> bool:
        """Say whether some guess names a class that is held out."""
        return picks[:, np.unique(self.gold[self.held])].any()

    def test(self, picks: Picks, side: Any, **sampling: int) -> stats.Result:
        """Test the guesses for the held-out rows against chance."""
        gold, clusters = self.gold[self.held], self.clusters(self.held)
        return stats.balanced_accuracy_test(
            gold, picks.argmax(axis=1), clusters=clusters, alternative=side, **sampling
        )

    # Asking a model

    def ask(
        self, model: Any, texts: Sequence[str], context: Context, *, seed: int, turn: int
    ) -> Scores:
        """Get a model's chances for the held-out rows, given texts for their `parts`."""
        return model(texts, context or None).to_numpy()

    def push_targets(self, label: int) -> tuple[Mask, Numbers]:
        """Say which held-out `parts` a push edits, and whose chance it measures in each row."""
        rows = self.held.sum()
        return np.ones(rows, bool), np.full(rows, label)
