"""What `clean` did, and what remains, in plain words."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from helpers.audit.cleaning.files import Destination
from helpers.audit.cleaning.removing import FORMULA_STARTS, Remover
from helpers.audit.cleaning.sides import LeftOut, Reason, Side, Sides
from helpers.audit.findings import Findings
from helpers.audit.reporting.marker_summary import about_keywords, about_markers
from helpers.audit.reporting.probe_summary import about_stop_words
from helpers.audit.reporting.steps import gives_labels_away
from helpers.audit.reporting.wording import measure, subject, subjects, verdict
from helpers.report import Block, Bullets, Paragraph, Table
from helpers.wording import joined, points

_AROUND = 40  # characters on each side of a change, in an example
_REASONS = {
    Reason.EMPTIED: "nothing was left of its text",
    Reason.COPIED: "it has a copy or a near-copy on the other side of the split",
    Reason.TIED: "it shares a group, a context, its options or its two texts with the other side",
}


def left_out_table(left_out: Sequence[LeftOut], files: Mapping[str, str]) -> pd.DataFrame:
    """`files` names the input of each source, since that is what the rows are numbered in."""
    inert = {one: f"./{to}" if to.startswith(FORMULA_STARTS) else to for one, to in files.items()}
    rows = [(source, row, _reason(why), inert[source]) for source, row, why in left_out]
    return pd.DataFrame(rows, columns=["source", "row", "reason", "file"])


def _reason(why: Reason | str) -> str:
    return _REASONS[why] if isinstance(why, Reason) else why


def notes(remover: Remover, sides: Sides, hard: Side, written: Destination | None) -> Iterator[str]:
    """Say what was removed, what was left out, and what was written."""
    yield from _removals(remover)
    yield from sides.warnings
    for reason, count in Counter(_reason(one.reason) for one in sides.left_out).most_common():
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
        name = shlex.quote(outcome.removal.name)
        if outcome.left_in:
            yield (
                f"Rows that {name} changed: {len(outcome.rows):,}. It still matches in "
                f"{len(outcome.left_in):,}."
            )
        else:
            yield f"Rows from which {name} was removed: {len(outcome.rows):,}."
        if outcome.example:
            before, after = _excerpts(*outcome.example)
            yield f"before: {before!r}"
            yield f"after:  {after!r}"
    if remover.emptied:
        yield (
            "Rows with a text or an option of which nothing is left: "
            f"{len(remover.emptied):,}. Those that lost their text or their right answer "
            "are left out."
        )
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
    before: Findings, after: Findings, hard: Findings | None, notes: list[str], removed: list[str]
) -> Iterator[Block]:
    """Say what was done, how the probes fared before and after, and what remains."""
    yield Bullets(notes)
    yield _side_by_side(before, after, hard)
    yield Paragraph(_mended(before, after, removed), "What was mended?")
    yield Paragraph(_remaining(after), "What remains?")
    yield from about_markers(after)
    yield from about_keywords(after)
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


def _mended(before: Findings, after: Findings, removed: list[str]) -> str:
    """Take credit only for what is gone. A phrase or a marker can also just miss its threshold."""
    said = ["Copies and groups are kept on one side of the split."]
    if removed:
        said.append(f"Removed from every text: {joined(map(shlex.quote, removed), 5)}.")
    cleared = [
        name
        for name, one in before.flagged.items()
        if not (one.items or one.text or name in after.shortcuts)
        and after.probes[name].gain < one.gain / 3
    ]
    if removed and cleared:
        said.append(f"No longer flagged: {subjects(before, cleared)}.")
    return " ".join(said)


def _remaining(after: Findings) -> str:
    gains = "; ".join(
        f"{subject(after, name)}, by {points(worst.gain)} points"
        for name, worst in after.shortcuts.items()
    )
    text = f"Still flagged: {gains}." if gains else "No probe is flagged."
    if gives_labels_away(after):
        text += " These rows still give their labels away, so do not train on them yet."
    return text
