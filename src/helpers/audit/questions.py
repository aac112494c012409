"""A sample of questions. Its classes are the options' places, and its cues read the options."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse

from helpers import stats
from helpers.audit.column import Column
from helpers.audit.sample import EDGES, SPLIT, Picks, Sample, labelled
from helpers.bias.choices import Layout, Position, choice_test, picks
from helpers.bias.cues import Cue, Scores
from helpers.data.files.choices import FIRST
from helpers.models.choosing import SIDES
from helpers.text.tokens import Mask, Numbers, Tokens


@dataclass(frozen=True, eq=False, kw_only=True)
class Questions(Sample):
    """Accuracy is per question, options that tie share the credit, and chance is 1/k."""

    layout: Layout
    options: pd.DataFrame  # a row for each, under its question's number
    option_tokens: Tokens
    placed: bool  # false if the right option always comes first, so that its place says nothing

    @classmethod
    def of(cls, sample: Sample, table: pd.DataFrame, answers: str) -> Self:
        """Add a table of options, with a column for each place, to the sample of its rows."""
        cells = table.to_numpy()
        layout = Layout(cells != "")
        saved = [one for row in sample.rows[EDGES] for one in row.split("|")]
        columns = {"text": cells[layout.filled], EDGES: saved}
        options = pd.DataFrame(columns, table.index[layout.question], dtype="str")
        tokens = Tokens.of(options["text"].array, sample.tokens.stop_words)
        fields: dict[str, Any] = vars(sample) | {"layout": layout, "placed": answers != FIRST}
        return cls(**fields, options=options, option_tokens=tokens)

    @cached_property
    def parts(self) -> Sample:
        question = self.layout.question
        return Sample(
            **{name: getattr(self, name)[question] for name in (*SPLIT, "folds")},
            rows=self.options,
            text_column=self.text_column,
            tokens=self.option_tokens,
            contexts=pd.DataFrame(),
            context=None,
            classes=SIDES,
            gold=(self.layout.place == self.gold[question]).astype(int),
            luck=1 / self.layout.sizes[question],
            duplicates=self.duplicates,
            warnings=[],
        )

    @property
    def strata(self) -> Numbers:
        return 0 * self.gold

    @property
    def chances(self) -> Scores:
        return 1 / self.layout.sizes[self.held]

    def quote(self, at: int, phrase: str | None = None) -> str:
        """Quote a question whole."""
        places = np.flatnonzero(self.layout.filled[at])
        names = [self.classes[place] + " (right)" * int(place == self.gold[at]) for place in places]
        options = zip(names, self.parts.texts[self.layout.question == at], strict=True)
        return labelled(
            [*([] if self.contexts.empty else self.contexts.iloc[at].items()), *options]
        )

    def take(self, chosen: Mask) -> Self:
        own, layout = chosen[self.layout.question], Layout(self.layout.filled[chosen])
        options, tokens = self.options[own], self.option_tokens.take(own)
        return replace(super().take(chosen), layout=layout, options=options, option_tokens=tokens)

    def without(self, cue: Cue) -> Self:
        left = self.parts.without(cue)
        return replace(super().without(cue), options=left.rows, option_tokens=left.tokens)

    def edited(self, edit: Callable[[Iterable[str]], list[str]]) -> Self:
        left = self.parts.edited(edit)
        return replace(self, options=left.rows, option_tokens=left.tokens)

    def weigh(self, cue: Cue, features: sparse.csr_array, fitted: Mask) -> Scores:
        if isinstance(cue, Column | Position) and not self.placed:
            return self.layout.spread(0)
        if isinstance(cue, Column):  # what belongs to the whole question can only name a place
            each, places = features[self.layout.question], range(len(self.classes))
            blocks = [each * (self.layout.place == place)[:, None] for place in places]
            features = sparse.hstack(blocks, format="csr")
            features.eliminate_zeros()
        return self.layout.weigh(cue, features, self.parts.gold == 1, fitted)

    def by_part(self, scores: Scores) -> Scores:
        own = pd.Series(scores[self.layout.filled])
        lead = own - own.groupby(self.layout.question).transform("mean")
        return np.column_stack([0 * lead, lead.round(6)])

    def picks(self, scores: Scores) -> Picks:
        return picks(scores[self.held])

    def test(self, picks: Picks, side: Any, **sampling: int) -> stats.Result:
        gold, sizes = self.gold[self.held], self.layout.sizes[self.held]
        return choice_test(
            picks * 1.0, gold, sizes, clusters=self.clusters(self.held), alternative=side
        )
