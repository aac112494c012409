"""What `clean` did, and what remains, in plain words."""

import os
from collections.abc import Iterator, Sequence

import pandas as pd

from helpers.audit.cleaning.files import Destination
from helpers.audit.cleaning.removing import Remover
from helpers.audit.cleaning.sides import LeftOut, Reason, Side, Sides
from helpers.audit.findings import Findings
from helpers.audit.reporting.probe_summary import about_stop_words, probe_table, verdict_on_data
from helpers.audit.reporting.summary import overview, remarks
from helpers.audit.reporting.wording import called, measure, subject, subjects, verdict
from helpers.report import Block, Bullets, Paragraph, Table
from helpers.wording import joined, listing, points

_AROUND = 40  # characters on each side of a change, in an example
_REASONS = {
    Reason.EMPTIED: "nothing was left of its text",
    Reason.COPIED: "it has a copy or a near-copy on the other side of the split",
    Reason.TIED: "it shares a group, a context, its options or its two texts with the other side",
}


def left_out_table(left_out: Sequence[LeftOut]) -> pd.DataFrame:
    rows = [
        (source, row, _REASONS[reason] if isinstance(reason, Reason) else reason)
        for source, row, reason in left_out
    ]
    return pd.DataFrame(rows, columns=["source", "row", "reason"])


def notes(remover: Remover, sides: Sides, hard: Side, written: Destination | None) -> Iterator[str]:
    """Say what was removed, what was left out, and what was written."""
    yield from _removals(remover)
    yield from sides.warnings
    for reason, count in left_out_table(sides.left_out)["reason"].value_counts().items():
        yield f"Rows left out ({reason}): {count:,}."
    if not hard.rows:
        yield (
            "The hard test set is empty: the probes are right too often for any rows to leave "
            "them at chance. Remove what they see first."
        )
    yield (
        f"Rows: {len(sides.train.rows):,} to train on, {len(sides.test.rows):,} to test, "
        f"{len(hard.rows):,} hard."
    )
    if written:
        yield f"Wrote {', '.join(written.names)} in {written.folder}."


def _removals(remover: Remover) -> Iterator[str]:
    for outcome in remover.outcomes:
        name = listing([outcome.removal.name])
        yield f"Rows from which {name} was removed: {len(outcome.rows):,}."
        if outcome.example:
            before, after = _excerpts(*outcome.example)
            yield f"before: {before!r}"
            yield f"after:  {after!r}"
    if remover.guarded:
        yield (
            "Rows whose text would now begin like a spreadsheet formula, and has an apostrophe "
            f"put before it: {len(remover.guarded):,}."
        )


def _excerpts(before: str, after: str) -> tuple[str, str]:
    """Cut two texts down to where they first differ."""
    start = max(len(os.path.commonprefix([before, after])) - _AROUND, 0)  # noqa: RUF071
    gone = min(len(before) - len(after), 2 * _AROUND)

    def excerpt(text: str, end: int) -> str:
        opening = "…" if start > 0 else ""
        closing = "…" if end < len(text) else ""
        return opening + text[start:end] + closing

    return excerpt(before, start + 2 * _AROUND + gone), excerpt(after, start + 2 * _AROUND)


def summarise(
    before: Findings, after: Findings, hard: Findings | None, notes: list[str]
) -> Iterator[Block]:
    """Give the audits from before and after cleaning, and say what was mended and what remains."""
    yield Paragraph(overview(before))
    yield from remarks(before)
    for heading, findings in (("Before", before), ("After", after)):
        yield Paragraph(f"== {heading} ==")
        yield from verdict_on_data(findings)
        yield probe_table(findings)
    yield Paragraph("== What changed ==")
    yield _side_by_side(before, after, hard)
    yield Bullets(notes)
    yield Paragraph(_mended(before, after), "What was mended?")
    yield Paragraph(_remaining(after), "What remains?")
    yield from about_stop_words(after)


def _side_by_side(before: Findings, after: Findings, hard: Findings | None) -> Table:
    audits = {"before": before, "after": after}
    if hard:
        audits["hard test set"] = hard
    rows = []
    for name in before.probes:
        row = {measure(before): name}
        for when, findings in audits.items():
            probe = findings.probes[name]
            row[when] = f"{probe.balanced_accuracy:.1%} {verdict(findings, probe)}"
        rows.append(row)
    whole = {when: f"{one.yardstick.balanced_accuracy:.1%}" for when, one in audits.items()}
    return Table.of([*rows, {measure(before): "(all words)"} | whole])


def _mended(before: Findings, after: Findings) -> str:
    left = {marker.text for marker in after.markers}
    gone = dict.fromkeys(called(one) for one in before.markers if one.text not in left)
    cleared = [n for n, one in before.flagged.items() if n not in after.flagged and not one.items]
    said = ["Copies and groups are kept on one side of the split."]
    if gone:
        said.append(f"No longer a marker: {joined(gone, most=5)}.")
    if cleared:
        said.append(f"No longer flagged: {subjects(before, cleared)}.")
    return " ".join(said)


def _remaining(after: Findings) -> str:
    if not after.flagged:
        return "No probe is flagged."
    gains = "; ".join(
        f"{subject(after, name)}, by {points(probe.gain)} points"
        for name, probe in after.flagged.items()
    )
    return f"Still flagged: {gains}."
