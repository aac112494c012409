"""What an audit finds, as types. They are also its JSON, which docs/audit-json.md describes.

A field with a default is left out where it does not apply, or is missing from older reports.
"""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict


def _ten_figures(value: float) -> float:
    """Round, so that the last bits of the arithmetic do not show, nor the sign of a zero."""
    return float(f"{value:.10g}") + 0


def _number(value: Any) -> Any:
    """JSON has null for what is not a number."""
    return math.nan if value is None else value


def _finite(value: float | None) -> float | None:
    return _ten_figures(value) if value is not None and math.isfinite(value) else None


# They are rounded as they are set, so that an audit reads the same before and after it is stored.
Number = Annotated[float, BeforeValidator(_number), AfterValidator(_ten_figures)]
MaybeNumber = Annotated[float | None, AfterValidator(_finite)]
Interval = tuple[Number, Number]
Verdict = Literal["shortcut", "small", "unclear", "none", "blind", "inverted"]
Kind = Literal["line", "tag", "shape", "phrase", "symbol", "space"]
Place = Literal["start", "end", "line", "tag", "anywhere", "whole"]
# Why no removal of a marker is suggested
Objection = Literal["escaped", "meaning", "empties", "honest", "remains"]
Trend = Literal["new", "worse", "same", "better", "gone"]


class Record(BaseModel):
    """A part of the findings. It keeps any key that a later release has added."""

    model_config = ConfigDict(extra="allow", defer_build=True)

    def to_dict(self) -> dict[str, Any]:
        """Return every figure, as plain values that JSON can hold."""
        return _plain(self.model_dump(exclude_unset=True, warnings=False))


def _plain(value: Any) -> Any:
    """Turn tuples into lists, and what is not a finite number into None."""
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    if isinstance(value, float):
        return _finite(value)
    return value


class Data(Record):
    name: str | None
    text_column: str
    label_column: str | None
    context_columns: list[str] = []
    option_columns: list[str] = []
    answers: str | None = None
    rows: int
    dropped: dict[str, list[int]]


class Settings(Record):
    group: str | None
    stop_words: int
    alpha: Number
    min_effect: Number
    seed: int
    allow: list[str] = []
    prompt: str | None = None
    model: str | None = None


class Score(Record):
    accuracy: Number
    balanced_accuracy: Number
    interval: Interval
    pvalue: Number


class Gain(Score):
    gain: Number


class Retention(Record):
    label: str
    rows: int | None = None
    positives: int
    auc: Number
    found: list[Number]


class Sign(Record):
    """Something that the texts of one class have more often than the others."""

    text: str
    label: str
    share_in_class: Number
    share_elsewhere: Number


class Example(Record):
    row: int
    excerpt: str


class ListedMarker(Sign):
    """A marker under its name, with the options that remove it and that allow it."""

    kind: Kind
    place: Place | None = None
    rows: int
    remove: list[str]
    remove_pattern: list[str]
    allow: str
    objection: Objection | None = None
    examples: list[Example] = []  # only beside an objection


class Keyword(Sign):
    """A plain word or short phrase that nearly decides a class, and has no fixed place."""

    rows: int
    strength: Number


class Word(Sign):
    rows: int
    pvalue: Number
    examples: list[Example]
    coverage: MaybeNumber = None
    productivity: MaybeNumber = None


class InTraining(Gain):
    """How a probe does on the training rows themselves, each scored by a fit on the others."""

    flagged: bool


class Probe(Gain):
    kind: Literal["text", "metadata"]
    share_of_gain: MaybeNumber
    flagged: bool
    verdict: Verdict
    same_as: str | None = None
    retention: Retention
    text: str | None = None  # of the phrase probe
    others: list[str] = []  # the keywords that it reads too
    remove: list[str] = []  # its spellings, which only an older report suggests removing
    items: list[ListedMarker] = []  # of the markers probe
    rests_on: list[Sign] = []
    gain_without_markers: MaybeNumber = None
    in_training: InTraining | None = None  # only with test data

    @property
    def worst(self) -> Gain | None:
        """The larger of its flagged gains, on the held-out rows and on the training rows."""
        flagged = [one for one in (self, self.in_training) if one and one.flagged]
        return max(flagged, key=lambda one: one.gain, default=None)


class Duplicates(Record):
    extra_copies: int = 0
    copy_examples: list[list[int]] = []
    conflicting_texts: int = 0
    conflict_examples: list[list[int]] = []
    near_copies: int = 0
    near_copy_examples: list[list[int]] = []
    test_extra_copies: int = 0
    test_overlap: int = 0
    overlap_examples: list[int] = []
    test_near_overlap: int = 0
    near_overlap_examples: list[int] = []
    differ_in: list[str] = []  # unread columns of text, which tell the repeated texts apart

    @property
    def leaked(self) -> int:
        """How many test rows have a copy or a near-copy among the training rows."""
        return self.test_overlap + self.test_near_overlap


class Quoted(Example):
    label: str
    shortcut: Number


class Hard(Record):
    rows: int
    easiest: list[Quoted]
    hardest: list[Quoted]


class Accuracy(Record):
    rows: int
    accuracy: MaybeNumber


class Model(Record):
    rows: int
    accuracy: Number
    balanced_accuracy: Number
    hard: Accuracy | None = None


class Association(Record):
    auc: MaybeNumber
    interval: Interval | None
    pvalue: Number
    flagged: bool
    control_auc: MaybeNumber
    helps: Accuracy
    misleads: Accuracy


class ModelComparison(Record):
    first: str
    second: str
    rows: int
    difference: Number
    interval: Interval
    pvalue: Number


class Group(Record):
    model: str
    column: str
    group: str
    rows: int
    accuracy: Number
    interval: Interval
    gap: Number
    pvalue: Number
    flagged: bool


class Asked(Score):
    """A model's score on edited rows, and the share of its answers that the edit changed."""

    changed: Number = math.nan


class Pushed(Record):
    effect: Number
    interval: Interval
    pvalue: Number
    flagged: bool
    label: str | None = None


class Use(Record):
    unedited: Score | None = None
    able: bool = True
    answers_hold: MaybeNumber = None
    ssw: Asked
    push: Pushed | None
    cues: dict[str, Pushed] = {}
    without_context: Asked | None = None
    reordered: Asked | None = None


class Change(Record):
    """How a probe's gain, or with no `probe` the share of leaked test rows, differs from before."""

    probe: str | None
    trend: Trend
    before: MaybeNumber
    after: MaybeNumber
    new_markers: list[str]


class Step(Record):
    why: str
    command: str


class Figures(Record):
    """What an audit measured. A new field needs a default, so that stored reports still open."""

    format_version: Literal[1]
    rows: int
    classes: dict[str, int]  # the size of each among all those rows, copies included
    data: Data
    test: Data | None
    fitted_rows: int
    held_out_rows: int  # copies count once
    majority_accuracy: Number
    chance: Number
    settings: Settings
    probes: dict[str, Probe]
    yardstick: Gain
    words: list[Word]
    keywords: list[Keyword] = []
    duplicates: Duplicates
    hard: Hard | None = None
    models: dict[str, Model]
    association: dict[str, dict[str, Association]]
    comparisons: list[ModelComparison]
    by_group: list[Group]
    use: Use | None

    @property
    def of_questions(self) -> bool:
        """Whether the rows are multiple-choice questions."""
        return bool(self.data.option_columns)

    @property
    def flagged(self) -> dict[str, Probe]:
        """The probes that are significant and large enough, largest effect first."""
        return {name: probe for name, probe in self.probes.items() if probe.flagged}

    @property
    def shortcuts(self) -> dict[str, Gain]:
        """The `worst` gain of each probe that is flagged on the held-out or the training rows."""
        return {name: worst for name, probe in self.probes.items() if (worst := probe.worst)}

    @property
    def markers(self) -> list[ListedMarker]:
        """The markers, most telling first."""
        return [marker for probe in self.probes.values() for marker in probe.items]

    @property
    def leak(self) -> float:
        """The share of the test rows that have a copy or a near-copy among the training rows."""
        return self.duplicates.leaked / self.test.rows if self.test else 0.0


class Findings(Figures):
    """Everything that an audit reports: its figures, and what follows from them."""

    changes: list[Change] | None = None
    notes: list[str] = []
    warnings: list[str] = []
    next: list[Step] = []
