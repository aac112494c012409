"""An audit's result, as its caller sees it."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from helpers.audit import gate, inputs, steps, summary
from helpers.audit.findings import Findings, Marker
from helpers.report import as_text


class Audit:
    """The findings of `audit_data`. Printing it gives a short summary.

    Parameters
    ----------
    report : mapping
        The figures, as `to_dict` returns them or as read back from JSON.

    Attributes
    ----------
    findings : Findings
        The same figures as typed attributes, such as ``findings.probes["length"].gain``.
    rows : DataFrame
        For each row, by its number: `shortcut`, `hard` and `copy_group` and, with test data,
        its `source`. A stored report has none.
    leads : DataFrame
        For each held-out row, each probe's credit less that of a blind guess. The index also
        holds the row's class, or 0 for any question. A stored report has none.
    """

    def __init__(self, report: Mapping[str, Any]) -> None:
        self.findings = Findings.model_validate(report)
        self.rows, self.leads = pd.DataFrame(), pd.DataFrame()
        self.steps = steps.next_steps(self.findings)

    def __repr__(self) -> str:
        blocks = summary.summarise(self.findings, f"{self.title}:")
        return as_text([*blocks, *steps.as_blocks(self.steps)])

    def to_dict(self) -> dict[str, Any]:
        """Return every figure, as plain values that JSON can hold."""
        return self.findings.to_dict()

    def failures(self, above: float, *, ignore: str | Iterable[str] = ()) -> list[str]:
        """Give each reason for which ``--fail-above`` would stop a pipeline. There may be none."""
        return list(gate.failures(self.findings, above, inputs.names(ignore)))

    @property
    def title(self) -> str:
        return f"Audit of {self.findings.data.name or 'a table'}"

    @property
    def classes(self) -> tuple[str, ...]:
        """The labels, in order. Of two, the positive one is last."""
        return tuple(self.findings.classes)

    @property
    def flagged(self) -> tuple[str, ...]:
        """The probes that are significant and large enough, largest effect first."""
        return tuple(self.findings.flagged)

    @property
    def probes(self) -> pd.DataFrame:
        """A row for each probe, largest effect first."""
        table = pd.DataFrame.from_dict(self.to_dict()["probes"], orient="index")
        nested = ["retention", "items", "rests_on", "remove"]
        return table.drop(columns=nested, errors="ignore").astype({"share_of_gain": float})

    @property
    def markers(self) -> pd.DataFrame:
        """A row for each marker, most informative first, with what `clean_data` needs for it."""
        return pd.DataFrame(map(dict, self.findings.markers), columns=list(Marker.model_fields))

    @property
    def words(self) -> pd.DataFrame:
        """A row for each word or phrase that gives a class away, most informative first."""
        columns = ["text", "label", "rows", "share_in_class", "share_elsewhere", "pvalue"]
        columns += ["coverage", "productivity"] * self.findings.of_questions
        return pd.DataFrame(map(dict, self.findings.words), columns=columns)
