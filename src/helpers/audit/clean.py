"""The stages of cleaning, in order: remove, split with no leak, find the hard rows, and write."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from helpers.audit.cleaning.files import Destination, checked_folder, original_of
from helpers.audit.cleaning.hard_set import hard_rows
from helpers.audit.cleaning.mending import Mended, mend
from helpers.audit.cleaning.removing import Remover, phrase_removals
from helpers.audit.cleaning.sides import Side, Sides, request_for, split_mended
from helpers.audit.examine import examine
from helpers.audit.findings import Step
from helpers.audit.markers.removal import Removal
from helpers.audit.reporting import cautions, cleaning_summary, steps
from helpers.audit.reporting.commands import Commands, options_of
from helpers.audit.request import CleanRequest, Request
from helpers.audit.result import Audit, Cleaned
from helpers.audit.sampling.reading import Input, read_inputs
from helpers.data.cells import cell_text
from helpers.data.files.writing import Original
from helpers.errors import InputError


def clean(request: Request, asked: CleanRequest) -> Cleaned:
    """Mend some data, and audit it before and after."""
    # Check all that can be checked before the audits begin.
    patterns = [Removal.of_pattern(pattern) for pattern in asked.remove_pattern]
    folder = Path() if asked.out is None else checked_folder(asked.out, request)
    inputs = read_inputs(request)
    originals = [original_of(one, request.encoding) for one in inputs]
    destination = Destination.of(folder, originals)
    writes = asked.out is not None
    earlier = destination.earlier_output(request, overwrite=asked.overwrite) if writes else []

    mended, remover = _remove(inputs, originals, patterns, list(asked.remove))
    reading = list(cautions.reading_notes(inputs))
    warnings = list(cautions.reading_warnings(inputs))
    del inputs  # the audits need the memory
    before = examine(request)
    sides = split_mended(mended, request)
    after = examine(request_for(sides.train, sides.test, request))
    hard, of_hard = _hard_set(sides, after, request)

    left_out = cleaning_summary.left_out_table(sides.left_out, _files(request))
    if writes:
        destination.write(sides, hard, left_out, earlier)
    notes = cleaning_summary.notes(remover, sides, hard, destination if writes else None)
    return Cleaned(
        train=sides.train.table(),
        test=sides.test.table(),
        test_hard=hard.table(),
        left_out=left_out,
        before=before,
        after=after,
        hard=of_hard,
        notes=[*reading, *notes],
        removed=remover.removed,
        warnings=warnings,
        steps=_next_steps(after, sides, hard, destination, request),
    )


def _files(request: Request) -> dict[str, str]:
    """Name each input as it was given. A table has no name."""
    given = {"data": request.data, "test": request.test}
    return {
        source: cell_text(os.fspath(one)) if isinstance(one, str | os.PathLike) else ""
        for source, one in given.items()
    }


def _remove(
    inputs: Sequence[Input],
    originals: Sequence[Original],
    patterns: list[Removal],
    phrases: list[str],
) -> tuple[list[Mended], Remover]:
    """Take the patterns and then the phrases out of the data, and out of any test data."""
    remover = Remover([*patterns, *phrase_removals(phrases, [one.data for one in inputs])])
    mended = [
        mend(name, one.data, original, remover)
        for name, one, original in zip(("data", "test"), inputs, originals, strict=False)
    ]
    remover.check_patterns()
    return mended, remover


def _hard_set(sides: Sides, after: Audit, request: Request) -> tuple[Side, Audit | None]:
    """Choose the hard test rows, and audit them if there are enough."""
    hard = replace(sides.test, rows=hard_rows(after.leads))
    try:
        return hard, examine(request_for(sides.train, hard, request))
    except InputError:
        return hard, None


def _next_steps(
    after: Audit, sides: Sides, hard: Side, files: Destination, request: Request
) -> list[Step]:
    planned = steps.after_cleaning(
        after.findings,
        train=files.folder / files.train,
        test=files.folder / files.test,
        hard=files.folder / files.hard if hard.rows else None,
    )
    return Commands(options_of(files.request_to_read(sides, request))).write(planned)
