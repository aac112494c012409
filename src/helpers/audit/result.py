"""An audit's result. It holds the stored format that docs/audit.md describes."""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from helpers.audit import inputs, probes, steps, summary
from helpers.audit.inputs import Source
from helpers.audit.phrases import excerpt
from helpers.audit.questions import Questions
from helpers.audit.sample import Sample
from helpers.bias.cues import Scores
from helpers.data.files import Choices, Labelled

FORMAT_VERSION = 1
_SHOWN_ROWS = 5


class Audit:
    """The findings of `audit_data`. Printing it gives a short summary.

    Parameters
    ----------
    report : mapping
        The figures, as `to_dict` returns them or as read back from JSON.

    Attributes
    ----------
    rows : DataFrame
        For each row, by its number: `shortcut`, `hard` and `copy_group` and, with test data,
        its `source`. A stored report has none.
    leads : DataFrame
        For each held-out row, each probe's credit less that of a blind guess. The index also
        holds the row's class, or 0 for any question. A stored report has none.
    """

    def __init__(self, report: Mapping[str, Any]) -> None:
        self._report = _plain(report)
        self.rows, self.leads = pd.DataFrame(), pd.DataFrame()
        self.options: dict[str, Any] = {}  # those that a command needs, to repeat this audit
        self.removals: list[str] = []  # a flagged phrase, as the texts spell it
        self.steps = steps.next_steps(self._report)

    def __repr__(self) -> str:
        return f"{summary.summarise(self._report)}\n\n{steps.write_steps(self.steps)}"

    def to_dict(self) -> dict[str, Any]:
        """Return every figure, as plain values that JSON can hold."""
        return json.loads(json.dumps(self._report, allow_nan=False))

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels, in order. Of two, the positive one is last."""
        return tuple(self._report["classes"])

    @property
    def flagged(self) -> tuple[str, ...]:
        """The probes that are significant and large enough, largest effect first."""
        return tuple(name for name, probe in self._report["probes"].items() if probe["flagged"])

    @property
    def probes(self) -> pd.DataFrame:
        """A row for each probe, largest effect first."""
        table = pd.DataFrame.from_dict(self.to_dict()["probes"], orient="index")
        return table.drop(columns="retention").astype({"share_of_gain": float})

    @property
    def words(self) -> pd.DataFrame:
        """A row for each word or phrase that gives a class away, most informative first."""
        columns = ["text", "label", "rows", "share_in_class", "share_elsewhere", "pvalue"]
        columns += ["coverage", "productivity"] * summary.of_questions(self._report)
        return pd.DataFrame(self._report["words"], columns=columns)


def _plain(value: Any) -> Any:
    """Keep ten figures of a float, so that the last bits of the arithmetic do not show."""
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return [_plain(item) for item in value]
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, float):
        return float(f"{value:.10g}") + 0 if np.isfinite(value) else None
    return value


def row_table(sample: Sample, joint: Scores) -> pd.DataFrame:
    """Score each row by the probes together."""
    columns = {
        "shortcut": joint[np.arange(len(joint)), sample.gold].round(6),
        "hard": probes.margins(joint, sample.gold) <= 0,
        "copy_group": sample.copies,
        "source": np.where(sample.from_test, "test", "data"),
    }
    return pd.DataFrame(columns, sample.rows.index.rename("row"))


def extremes(sample: Sample, table: pd.DataFrame, phrase: str | None) -> dict[str, Any]:
    """Count the hard rows of those held out, and quote the easiest and the hardest."""
    held, shortcut = np.flatnonzero(sample.held), table["shortcut"].to_numpy()
    quoted = {
        end: [
            {"row": table.index[at], "label": sample.classes[sample.gold[at]]}
            | {"shortcut": shortcut[at], "excerpt": excerpt(sample.texts[at], phrase)}
            for at in held[np.argsort(sign * shortcut[held], kind="stable")[:_SHOWN_ROWS]]
        ]
        for end, sign in (("easiest", -1), ("hardest", 1))
    }
    return {"rows": table["hard"][sample.held].sum(), **quoted}


def outline(
    data: Source, test: Source | None, train: Labelled, held: Labelled | None, sample: Sample
) -> dict[str, Any]:
    """Describe what was read, and how it was split."""

    def describe(source: Source | None, found: Labelled) -> dict[str, Any]:
        columns: dict[str, Any] = {
            "text_column": found.text_column,
            "label_column": found.label_column or None,
        }
        columns["context_columns"] = list(found.contexts)
        if isinstance(found, Choices):
            columns |= {"option_columns": found.option_columns, "answers": found.answers}
        name = inputs.source_name(source)
        return {"name": name, **columns, "rows": len(found.rows), "dropped": found.dropped}

    counts = train.rows["label"].value_counts()
    commonest = np.bincount(sample.gold[sample.fitted]).argmax()
    majority = (sample.gold[sample.held] == commonest).mean()
    unplaced = isinstance(sample, Questions) and not sample.placed
    return {
        "format_version": FORMAT_VERSION,
        "rows": len(train.rows),
        "classes": {name: counts.get(name, 0) for name in train.classes},
        "data": describe(data, train),
        "test": held and describe(test, held),
        "fitted_rows": sample.fitted.sum(),
        "held_out_rows": sample.held.sum(),
        "majority_accuracy": sample.chance if unplaced else majority,
        "chance": sample.chance,
    }
