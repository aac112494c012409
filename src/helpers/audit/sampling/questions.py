"""Multiple choice. The classes are the options' places, and the cues read the options."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from scipy import sparse

from helpers import stats
from helpers.audit.sampling.sample import Context, Coverage, Option, Picks, Sample
from helpers.audit.sampling.saved_texts import Saved, restored
from helpers.bias.choices import Layout, OddOneOut, choice_test, cue_words, example_cues, picks
from helpers.bias.cues import Cue, Phrases, Scores, Words
from helpers.bias.cues.texts import Texts, strings
from helpers.data.files.choices import FIRST
from helpers.models.choosing import SIDES
from helpers.text.tokens import Mask, Numbers, Tokens

WRONG, RIGHT = 0, 1  # an option's class


@dataclass(frozen=True, eq=False, kw_only=True)
class Options(Sample):
    """A row for each option of some questions."""

    luck: Scores  # one over the size of each one's question

    def base_rate(self, label: int, among: Mask) -> Scores:
        return self.luck[among] if label == RIGHT else 1 - self.luck[among]


@dataclass(frozen=True, eq=False, kw_only=True)
class Questions(Sample):
    """Accuracy is per question, options that tie share the credit, and chance is 1/k."""

    has_options: ClassVar[bool] = True

    layout: Layout
    options: Texts
    placed: bool  # false if the right option always comes first, so that its place says nothing

    @classmethod
    def of(cls, sample: Sample, answers: str, saved: Sequence[Saved]) -> Self:
        """Add their options to a sample of questions' rows."""
        kin = sample.split.kin
        assert kin.options is not None
        cells = kin.options.to_numpy()
        layout = Layout(cells != "")
        question = layout.question
        stripped = strings(cells[layout.filled])
        whereabouts = zip(
            kin.from_test[question], kin.rows.index[question], layout.place, strict=True
        )
        tokens = Tokens.of(stripped, sample.tokens.stop_words)
        shared = {one.name: getattr(sample, one.name) for one in fields(sample)}
        return cls(
            **shared,
            layout=layout,
            options=Texts(stripped, restored(stripped, saved, whereabouts), tokens),
            placed=answers != FIRST,
        )

    # What the rows hold

    @cached_property
    def parts(self) -> Options:
        question = self.layout.question
        return Options(
            split=self.split,
            positions=self.positions[question],
            roles=self.roles[question],
            is_grouped=self.is_grouped,
            classes=SIDES,
            gold=np.where(self.layout.place == self.gold[question], RIGHT, WRONG),
            texts=self.options,
            context=None,
            luck=1 / self.layout.sizes[question],
        )

    def rows_of(self, parts: Numbers) -> Numbers:
        return self.layout.question[parts]

    def options_of(self, row: int) -> list[Option]:
        places = np.flatnonzero(self.layout.filled[row])
        texts = self.options.stripped[self.layout.question == row]
        return [
            Option(self.classes[place], text, is_right=place == self.gold[row])
            for place, text in zip(places, texts, strict=True)
        ]

    def coverage(self, phrase: str) -> Coverage:
        searched = self.parts.searched
        holds = Phrases(phrase).features((), self.options.tokens)[searched]
        found = cue_words(holds, self.layout.question[searched], self.parts.gold[searched] == RIGHT)
        return Coverage(found.loc[0, "coverage"], found.loc[0, "productivity"])

    # Other samples

    def take(self, chosen: Mask) -> Self:
        options = self.options.take(chosen[self.layout.question])
        layout = Layout(self.layout.filled[chosen])
        return replace(super().take(chosen), layout=layout, options=options)

    def without(self, cue: Cue) -> Self:
        return replace(
            self,
            texts=self.texts.hiding(cue.places(self.tokens)),
            options=cue.taken_from(self.options),
            context=self._context_without(cue),
        )

    # Fitting a cue

    def own_cues(self) -> dict[str, Cue]:
        odd_one_out = _RemovableOddOneOut(self.layout, self.parts)
        return example_cues(self.context, self.layout) | {"odd_one_out": odd_one_out}

    def weigh(self, cue: Cue, features: sparse.csr_array, fitted: Mask) -> Scores:
        if cue.needs_option_order and not self.placed:
            return self.layout.spread(0)
        if cue.is_metadata:
            features = self._by_place(features)
        return self.layout.weigh(cue, features, self.parts.gold == RIGHT, fitted)

    def _by_place(self, features: sparse.csr_array) -> sparse.csr_array:
        """What belongs to a whole question can only name a place, so each place gets a copy."""
        of_option = features[self.layout.question]
        places = range(len(self.classes))
        blocks = [of_option * (self.layout.place == place)[:, None] for place in places]
        spread = sparse.hstack(blocks, format="csr")
        spread.eliminate_zeros()
        return spread

    def weigh_words(self, tokens: Tokens, fitted: Mask) -> Scores:
        return self.weigh(Words(), Words().features((), tokens), fitted)

    def by_part(self, scores: Scores) -> Scores:
        own = pd.Series(scores[self.layout.filled])
        lead = own - own.groupby(self.layout.question).transform("mean")
        return np.column_stack([np.zeros(len(lead)), lead.round(6)])

    # Scoring guesses

    @property
    def strata(self) -> Numbers:
        return np.zeros_like(self.gold)

    @property
    def peers(self) -> Numbers:
        return self.layout.sizes

    @property
    def chances(self) -> Scores:
        return 1 / self.layout.sizes[self.held]

    @property
    def majority_accuracy(self) -> float:
        return super().majority_accuracy if self.placed else self.chance

    def picks(self, scores: Scores) -> Picks:
        return picks(scores[self.held])

    def can_test(self, picks: Picks) -> bool:
        return True

    def test(self, picks: Picks, side: Any, **sampling: int) -> stats.Result:
        gold, sizes = self.gold[self.held], self.layout.sizes[self.held]
        return choice_test(
            picks.astype(float), gold, sizes, clusters=self.clusters(self.held), alternative=side
        )

    # Asking a model

    def ask(
        self, model: Any, texts: Sequence[str], context: Context, *, seed: int, turn: int
    ) -> Scores:
        """`turn` moves each option that many places down, the last to the top."""
        layout = Layout(self.layout.filled[self.held])
        shuffle, tie_break = np.random.default_rng(seed).random((2, len(texts)))
        # If the right option always comes first, the model must not see them in that order.
        order = np.lexsort((layout.place if self.placed else shuffle, layout.question))
        shown = [np.roll(one, turn) for one in np.split(order, layout.sizes.cumsum()[:-1])]
        questions = [[texts[at] for at in one] for one in shown]
        chances = np.empty(len(texts))
        chances[np.concatenate(shown)] = model(questions, context)
        return layout.spread(chances + 1e-12 * tie_break, absent=0)

    def push_targets(self, label: int) -> tuple[Mask, Numbers]:
        """Only the right option is pushed."""
        return self.parts.gold[self.parts.held] == RIGHT, self.gold[self.held]


class _RemovableOddOneOut(OddOneOut):
    """It goes when the wrong options are dealt out again, so that none are alike."""

    can_be_taken_away = True
    is_dealt_again = True
    precedence = 2

    def __init__(self, layout: Layout, options: Options) -> None:
        super().__init__(layout)
        wrong = options.gold == WRONG
        self.decks = [wrong & options.fitted, wrong & options.held]

    def taken_from(self, texts: Texts) -> Texts:
        dealt, rng = np.array(list(texts.saved), object), np.random.default_rng(0)
        for deck in self.decks:
            dealt[deck] = rng.permutation(dealt[deck])
        return texts.rewritten(dealt.tolist())
