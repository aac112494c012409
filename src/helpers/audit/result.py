"""What `audit_data` and `clean_data` return."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import pandas as pd

from helpers.audit import gate
from helpers.audit.findings import Findings, Keyword, ListedMarker, Step
from helpers.audit.reporting import cleaning_summary, summary
from helpers.audit.reporting.failures import reasons
from helpers.audit.reporting.steps import as_blocks, of_stored
from helpers.audit.request import names
from helpers.report import Quote, as_text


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

    def __init__(
        self,
        report: Mapping[str, Any] | Findings,
        *,
        steps: list[Step] | None = None,
        rows: pd.DataFrame | None = None,
        leads: pd.DataFrame | None = None,
    ) -> None:
        self.findings = Findings.model_validate(report)
        self.steps = of_stored(self.findings) if steps is None else steps
        self.rows = pd.DataFrame() if rows is None else rows
        self.leads = pd.DataFrame() if leads is None else leads

    def __repr__(self) -> str:
        blocks = summary.summarise(self.findings, f"{self.title}:")
        return as_text([*blocks, *as_blocks(self.steps)])

    def to_dict(self) -> dict[str, Any]:
        """Return every figure, as plain values that JSON can hold."""
        return self.findings.to_dict()

    def failures(self, above: float, *, ignore: str | Iterable[str] = ()) -> list[str]:
        """Give each reason for which ``--fail-above`` would stop a pipeline. There may be none."""
        return list(reasons(self.findings, gate.failures(self.findings, above, names(ignore))))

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
        nested = ["retention", "items", "rests_on", "remove", "others", "in_training"]
        return table.drop(columns=nested, errors="ignore").astype({"share_of_gain": float})

    @property
    def markers(self) -> pd.DataFrame:
        """A row for each marker, most informative first, with what `clean_data` needs for it."""
        columns = list(ListedMarker.model_fields)
        return pd.DataFrame(map(dict, self.findings.markers), columns=columns)

    @property
    def keywords(self) -> pd.DataFrame:
        """A row for each plain word that nearly decides a class, the strongest first."""
        return pd.DataFrame(map(dict, self.findings.keywords), columns=list(Keyword.model_fields))

    @property
    def words(self) -> pd.DataFrame:
        """A row for each word or phrase that gives a class away, most informative first."""
        columns = ["text", "label", "rows", "share_in_class", "share_elsewhere", "pvalue"]
        if self.findings.of_questions:
            columns += ["coverage", "productivity"]
        return pd.DataFrame(map(dict, self.findings.words), columns=columns)


@dataclass(frozen=True, eq=False, repr=False)
class Cleaned:
    """What `clean_data` returns. Printing it says what was mended, and what remains.

    Attributes
    ----------
    train, test, test_hard : DataFrame
        With the input's own columns, cells and row numbers.
    left_out : DataFrame
        The `source` (``data`` or ``test``), `row`, `reason` and `file` of every other row.
    before, after, hard : Audit
        Of the input; of `train` and `test`; and of `train` and `test_hard`, if that is possible.
    notes : list of str
        What was changed, and what was left out.
    removed : list of str
        The phrases and patterns that were found, and that no text of the output holds.
    warnings : list of str
        About how the input was read.
    """

    train: pd.DataFrame
    test: pd.DataFrame
    test_hard: pd.DataFrame
    left_out: pd.DataFrame
    before: Audit
    after: Audit
    hard: Audit | None
    notes: list[str]
    steps: list[Step]
    removed: list[str]
    warnings: list[str]

    def __repr__(self) -> str:
        before, after = self.before.findings, self.after.findings
        hard = self.hard.findings if self.hard else None
        blocks = cleaning_summary.summarise(before, after, hard, self.notes, self.removed)
        warnings = [Quote(warning, "Warning") for warning in self.warnings]
        return as_text([*warnings, *blocks, *as_blocks(self.steps)])
