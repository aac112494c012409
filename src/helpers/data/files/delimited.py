"""CSV and its relatives: the separator, whether cells are quoted, and where the file ends."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from helpers.data import limits
from helpers.data.cells import fold
from helpers.data.files.columns import is_prose, usual_role
from helpers.data.files.grid import (
    BETWEEN,
    SAMPLE_ROWS,
    Columns,
    Grid,
    Table,
    filled,
    find_header,
    pack,
    to_table,
)
from helpers.data.files.quoting import QUOTED, is_quoted
from helpers.data.files.writing import Original
from helpers.data.files.writing.lines import delimited
from helpers.data.report import Report
from helpers.disk import Decoded
from helpers.errors import InputError
from helpers.wording import row_listing

SEPARATORS = "\t;|,"  # on a tie, the one that is rarer in prose wins
NO_SEPARATOR = "\x1f"
SAMPLE_LINES = 500


class Strict(csv.excel):
    """The usual CSV, in which a stray quotation mark is an error."""

    strict = skipinitialspace = True


def read_delimited(text: str, source: Decoded, report: Report) -> Table:
    """Read lines of separated cells. Rows are numbered as a spreadsheet would show them."""
    declared = re.match(r'"?sep=([^"\n])"?[ \t]*(?=\n)', text, re.I)
    text = text[declared.end() :] if declared else text
    limits.check_shape(0 if '"' in text else text.count("\n") - 1)
    separator = declared[1] if declared else _find_separator(text)
    # The module's limit is global. Ours is checked on the finished table, with a row number.
    before = csv.field_size_limit(2 * limits.MAX_CELL_LENGTH)
    try:
        grid, quoted = _read_rows(text, separator, report)
    finally:
        csv.field_size_limit(before)
    header = find_header(grid)
    body = filled(grid, below=header)
    widths = Counter(row.count(BETWEEN) + 1 for row in body.values())
    width = grid[header].count(BETWEEN) + 1 if header else _least_usual(widths)
    if len(grid) in body and not text.endswith("\n"):
        _refuse_short_end(grid, width)
    long = [n for n, row in body.items() if row.rstrip(BETWEEN + " ").count(BETWEEN) >= width]
    if header and set(widths) == {width + 1} and all(re.match(r"\d+\0", r) for r in body.values()):
        grid[header] = BETWEEN + grid[header]  # R writes no name above its row numbers
    elif long:
        grid |= _rejoin(long, body, list(_lines(text)), width, separator)
        report.notes.append(f"Kept an unquoted {separator!r} as text in {row_listing(long)}.")

    def original(rows: Grid, columns: Columns) -> Original:
        cells = {number: row.split(BETWEEN) for number, row in grid.items()}
        head = max(header, 1) if declared else header
        return delimited(
            source, cells, rows, columns, separator=separator, quoted=quoted, head=head
        )

    return to_table(grid, header, report, original)


def _least_usual(widths: Counter[int]) -> int:
    """Find the fewest cells, above one, that a tenth of the rows have."""
    usual = [width for width, rows in widths.items() if width > 1 and rows >= widths.total() / 10]
    return min(usual, default=1)


def _refuse_short_end(grid: Grid, width: int) -> None:
    cells = grid[len(grid)].count(BETWEEN) + 1
    if cells < width:
        raise InputError(
            f"The file is truncated: its last row, {len(grid)}, has {cells} of {width} cells."
        )


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r".*\n|.+", text))


def _find_separator(text: str) -> str:
    """Choose the separator that splits most rows, most evenly."""
    head = "".join(islice(filter(str.strip, _lines(text)), SAMPLE_LINES))
    if re.fullmatch(r"[^\d,][^,\n]*(\n-?\d+(,\d+)? *)*\n?", head):
        return NO_SEPARATOR  # one column, with decimal commas
    rows = list(_lines(re.sub(QUOTED.format(SEPARATORS), "cell", head)))
    scores = {NO_SEPARATOR: 1.5 if usual_role(rows[0].strip()) == "text" else 0.8}
    for separator in SEPARATORS:
        split = Counter(row.count(separator) for row in rows if separator in row)
        # Texts may be full of any character, but a header with the usual names settles it.
        tops = (line[:2_000].replace('"', "").split(separator) for line in islice(_lines(head), 10))
        named = any({"text", "label"} <= set(map(usual_role, cells)) for cells in tops)
        scores[separator] = (split.total() + max(split.values(), default=0)) / len(rows)
        if named:
            scores[separator] += 1
    return max(scores, key=scores.__getitem__)


def _read_rows(text: str, separator: str, report: Report) -> tuple[Grid, bool]:
    """Parse the text as CSV if it is that, or else take each line for a row. Say if it quotes."""
    grid, error = _parse(text, separator)
    widths = Counter(row.count(BETWEEN) + 1 for row in grid.values() if BETWEEN in row)
    width = max(widths, key=widths.__getitem__, default=1)
    if error and not widths:  # its very first row is no CSV
        width = Counter(line.count(separator) + 1 for line in _lines(text)).most_common(1)[0][0]
    protects = not error and len(widths) == 1 and any(separator in row for row in grid.values())
    quoted = protects or is_quoted(_lines(text), separator, width)
    if error and quoted and '\\"' in text:  # as Spark and R escape a quotation mark
        grid, error = _parse(text.replace('\\"', '""'), separator)
    fits_unquoted = not quoted and all(line.count(separator) >= width - 1 for line in _marked(text))
    swallows = _swallows_rows(grid, separator) or bool(error and fits_unquoted)
    spans_lines = not swallows and any("\n" in row for row in grid.values())
    if not error and not swallows and (quoted or spans_lines):
        return grid, True
    lines = pack(enumerate((_split(line, separator, quoted) for line in _lines(text)), 1))
    header, broken = find_header(lines), len(grid) + 1
    least = 0 if separator == NO_SEPARATOR else 1  # the separators that a whole row holds
    if header:
        least = lines[header].count(BETWEEN)
    in_pieces = any(row.count(BETWEEN) < least for row in filled(lines, header).values())
    cut_short = broken == len(lines) and not text.endswith("\n")
    if "end of data" in error and (in_pieces or cut_short or spans_lines):
        raise InputError(f"The file is truncated: a quote in row {broken} never closes.")
    if spans_lines or (in_pieces and quoted):
        where = f"Row {broken} is not valid CSV: {error}" if error else "A quote swallows rows"
        raise InputError(f"{where}. Quote the whole cell, and double the quotation marks in it.")
    if kept := [number for number, row in lines.items() if '"' in row]:
        report.notes.append(f"Kept quotation marks as text in {row_listing(kept)}.")
    return lines, quoted


def _marked(text: str) -> Iterator[str]:
    return (line for line in _lines(text) if '"' in line)


def _parse(text: str, separator: str) -> tuple[Grid, str]:
    """Return the rows that are valid CSV, and what is wrong with the next, if there is one."""
    error = ""

    def rows() -> Iterator[list[str]]:
        nonlocal error
        try:
            yield from csv.reader(_lines(text), Strict, delimiter=separator)
        except csv.Error as cause:
            error = str(cause)

    return pack(enumerate(rows(), 1)), error


def _split(line: str, separator: str, quoted: bool) -> list[str]:
    if not quoted:
        return line.removesuffix("\n").split(separator)
    try:
        return next(csv.reader([line], Strict, delimiter=separator))
    except csv.Error:  # the marks around a cell are dropped, and all others are text
        mark = re.escape(separator)
        cell = rf'(?: *"((?:(?!{mark}").)*?)" *|([^{mark}]*)){mark}'
        return list(map("".join, re.findall(cell, line.removesuffix("\n") + separator)))


def _swallows_rows(grid: Grid, separator: str) -> bool:
    """Spot a cell that runs from one stray quote to another: its lines have labels, like rows."""
    spanning = [row.replace(BETWEEN, separator).split("\n") for row in grid.values() if "\n" in row]
    if not spanning:
        return False
    whole = [row.split(BETWEEN) for row in filled(grid).values() if "\n" not in row]
    for at in (-1, *range(min(map(len, whole), default=0))):
        values = Counter(cells[at] for cells in whole)
        for lines in spanning:
            rows = (line.split(separator) for line in lines)
            if all(len(cells) > max(at, 1) and values[cells[at]] > 1 for cells in rows):
                return True
    return False


def _rejoin(long: list[int], body: Grid, lines: list[str], width: int, separator: str) -> Grid:
    """Put back together the texts that an unquoted separator split, or refuse if unsure."""
    whole = (row.split(BETWEEN) for row in body.values() if row.count(BETWEEN) == width - 1)
    columns = list(zip(*islice(whole, SAMPLE_ROWS), strict=True))
    prose = [at for at, cells in enumerate(columns) if is_prose(cells)]
    known = [set(map(fold, cells)) for cells in columns]
    following = range(prose[0] + 1, width) if prose else ()
    mended = {}
    for number in long:
        cells, pieces = body[number].split(BETWEEN), _split(lines[number - 1], separator, False)
        as_typed = list(map(str.strip, cells)) == list(map(str.strip, pieces))
        # Counted from the end of the row, a cell after the text should be as in other rows.
        after = [fold(cells[at - width]) in known[at] for at in following]
        if not as_typed or len(prose) != 1 or (after and not any(after)):
            raise InputError(
                f"Row {number} has {len(cells)} cells, but the table has {width} columns. Name "
                f"every column, and put quotation marks around a cell that holds {separator!r}."
            )
        text = slice(prose[0], prose[0] + len(cells) - width + 1)
        cells[text] = [separator.join(pieces[text])]
        mended[number] = BETWEEN.join(cells)
    return mended
