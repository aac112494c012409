"""From rows of cells, as a CSV file or a sheet holds them, to a table with named columns."""

import json
import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from functools import partial
from itertools import compress, count, islice
from typing import NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from helpers.data import limits
from helpers.data.cells import BATCH_ROWS, PLAIN_NUMBER, fold
from helpers.data.files.columns import column_names, is_prose, usual_role
from helpers.data.files.writing import Original
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.wording import row_listing

# Each row's number, and its cells in one string: as lists, they would take 20 times the memory.
Grid = dict[int, str]
BETWEEN = "\0"  # no cell holds this
NOT_BLANK = re.compile(r"[^\s\0]")

HEADER_WITHIN = 30
LONGEST_NAME = 60
SAMPLE_ROWS = 2_000


Columns = dict[int, str]  # each one's position and name
Nested = Mapping[int, Container[int]]  # by position, the rows whose cell is JSON for a list


class Table(NamedTuple):
    """A table, before any choice of columns.

    Attributes
    ----------
    sample : DataFrame
        Some rows from all over it, to choose columns by.
    take : callable
        Gives some columns in full.
    original : callable, optional
        Gives the table as it was saved, to write it out again.
    class_names : mapping
        For a column of numbers, the name that the source gives each.
    """

    sample: pd.DataFrame
    take: Callable[[list[str]], pd.DataFrame]
    original: Callable[[], Original] | None = None
    class_names: Mapping[str, Sequence[str]] = {}


def from_frame(frame: pd.DataFrame) -> Table:
    """Wrap a table that is in memory already."""
    return Table(frame.sample(min(len(frame), SAMPLE_ROWS), random_state=0), frame.__getitem__)


def from_rows(
    rows: Grid, columns: Columns, original: Callable[[], Original], nested: Nested | None = None
) -> Table:
    """Wrap rows of data."""
    limits.check_shape(len(rows), len(columns))
    packed = pd.Series(rows, dtype=object)

    def column(cells: pa.Array, at: int, numbers: pd.Index) -> pd.Series:
        texts = pd.Series(pc.list_element(cells, at).to_pandas().array, numbers)
        if not nested or at not in nested:
            return texts
        values = [json.loads(text) if n in nested[at] else text for n, text in texts.items()]
        return pd.Series(values, numbers, object)

    def unpack(batch: pd.Series, names: list[str]) -> pd.DataFrame:
        wanted = {name: at for at, name in columns.items() if name in names}
        last = max(wanted.values(), default=0)
        padded = pa.array([row + BETWEEN * last for row in batch], pa.large_string())
        cells = pc.split_pattern(padded, BETWEEN, max_splits=last + 1)
        taken = {name: column(cells, at, batch.index) for name, at in wanted.items()}
        return pd.DataFrame(taken, batch.index)

    def take(names: list[str]) -> pd.DataFrame:
        starts = range(0, len(packed), BATCH_ROWS)
        return pd.concat(unpack(packed.iloc[at : at + BATCH_ROWS], names) for at in starts)

    sample = packed.sample(min(len(packed), SAMPLE_ROWS), random_state=0)
    return Table(unpack(sample, list(columns.values())), take, original)


def pack(rows: Iterable[tuple[int, list[str]]]) -> Grid:
    """Gather numbered rows, stopping at the first that is past a limit."""
    grid, size = {}, 0
    for number, cells in rows:
        grid[number] = BETWEEN.join(cells)
        size += len(grid[number])
        limits.check_bytes(size)
        limits.check_shape(len(grid))
        limits.check_shape(1, len(cells))
    return grid


def filled(grid: Grid, below: int = 0) -> Grid:
    """Select the rows after the row `below` that hold more than spaces."""
    return {n: row for n, row in grid.items() if n > below and NOT_BLANK.search(row)}


def find_header(grid: Grid) -> int:
    """Return the number of the header row, which may lie below titles, or 0 if there is none.

    A header is a row of short names, none of which recurs in the column below it.
    """
    numbers = list(filled(grid))
    numbers = numbers[:HEADER_WITHIN] + numbers[HEADER_WITHIN :: len(numbers) // 500 + 1]
    rows = [[fold(cell[: 2 * LONGEST_NAME]) for cell in grid[n].split(BETWEEN)] for n in numbers]
    widths = Counter(sum(map(bool, row)) for row in rows)
    width = max(widths, key=lambda cells: (widths[cells], cells), default=0)
    ranks, in_data = {}, False
    for at, row in enumerate(rows[:HEADER_WITHIN]):
        names, roles = sum(map(bool, row)), len(set(map(usual_role, row)) - {None})
        if roles == 2:
            return numbers[at]
        opens = at == 0 or numbers[at] - numbers[at - 1] > 1
        if _is_data(row, [other for other in rows[at + 1 :] if other != row], opens=opens):
            in_data = in_data or names >= width
        elif not in_data and (names >= min(2, width) or (roles and len(row) > 1)):
            ranks[numbers[at]] = (min(names, width), roles, opens)
    return max(ranks, key=ranks.__getitem__, default=0)


def _is_data(row: list[str], below: list[list[str]], *, opens: bool) -> bool:
    counting = row == [str(position) for position in range(len(row))]
    if counting and any(" " in cell for other in below for cell in other):
        return False  # the header that pandas writes for unnamed columns
    # "text,spam" is a header even above rows that are labelled spam.
    usual = [cell if " " not in cell and usual_role(cell) else "" for cell in row]
    telling = usual if opens and any(usual) else row
    for other in below:
        pairs = [*zip(telling, other, strict=False), (telling[-1], other[-1])]
        if any(cell and cell == under for cell, under in pairs):
            return True
    unlike_names = any(PLAIN_NUMBER.fullmatch(cell) or len(cell) > LONGEST_NAME for cell in row)
    return unlike_names and not any(map(usual_role, row))


def to_table(
    grid: Grid,
    header: int,
    report: Report,
    original: Callable[[Grid, Columns], Original],
    nested: Nested | None = None,
) -> Table:
    """Build the table below `header`, less its empty rows and its empty columns with no name."""
    rows, names = filled(grid), grid.get(header, "").split(BETWEEN)
    if not header:
        report.notes.append("Found no header row, so the columns are 'column 1' and so on.")
    elif above := [number for number in rows if number < header]:
        report.notes.append(f"Took row {header} as the header and skipped {row_listing(above)}.")
    elif not any(map(usual_role, names)):
        report.notes.append(f"Took row {header} as the header.")
    first, last = header or min(rows, default=0), max(rows, default=0)
    report.drop("empty row", (n for n in grid if first < n < last and n not in rows))
    body = {n: row for n, row in rows.items() if n > header and row != grid.get(header)}
    report.drop("repeats the header", (n for n in rows if n > header and n not in body))
    named = {at: name for at, name in enumerate(names) if name.strip()}
    used: Counter[int] = Counter()
    for row in body.values():
        if len(named) < len(names) or row.count(BETWEEN) >= len(names):
            used.update(compress(count(), map(str.strip, row.split(BETWEEN))))
    positions = sorted({*named, *used})
    columns = dict(zip(positions, column_names(named.get(at) for at in positions), strict=True))
    own = [at for at, name in named.items() if not re.fullmatch(r"Unnamed: \d+", name)]
    end = max(own or (at for at in used if used[at] >= len(body) / 2), default=len(names))
    _refuse_spills(body, end)
    return from_rows(body, columns, partial(original, body, columns), nested)


def _refuse_spills(body: Grid, end: int) -> None:
    """Refuse cells just past the last named column, `end`, if a text may have run on into them."""
    longer = {n: row.split(BETWEEN) for n, row in body.items() if row.count(BETWEEN) > end}
    spilt = {n: cells for n, cells in longer.items() if cells[end + 1].strip()}
    if not spilt:
        return
    beyond = [cells[end + 1] for cells in islice(spilt.values(), SAMPLE_ROWS)]
    if len(spilt) == len(body) and not is_prose(beyond):  # a column that only lacks its name
        _refuse_spills(body, end + 1)
        return
    others = [row.split(BETWEEN) for n, row in body.items() if n not in spilt][:SAMPLE_ROWS]
    last = [cells[end] for cells in others if len(cells) > end]
    usual = set() if is_prose(last) else set(map(_kind, last))
    # Beside a row that ends as the others do, such a cell is only a remark.
    if pushed := [n for n, cells in spilt.items() if _kind(cells[end]) not in usual]:
        raise InputError(
            f"There are cells with no column name at the end of {row_listing(pushed)}, so a text "
            "may have run on into them. Join each such text into one cell or, if they are no part "
            "of it, give every column a name."
        )


def _kind(cell: str) -> str:
    """Reduce a cell to what it shares with others of its column: numbers and dates look alike."""
    return re.sub(r"\d+", "0", fold(cell))
