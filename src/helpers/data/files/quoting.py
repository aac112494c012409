"""Whether a file quotes its cells, or its quotation marks are all text. It is one or the other."""

import re
from collections.abc import Iterable

# A whole cell in quotation marks, between any of some separators.
QUOTED = r'(?<![^{0}\n]) *"((?:\\"|""|[^"])*+)" *(?![^{0}\n])'
_WELL_QUOTED = re.compile(r'"((?:\\"|""|[^"])*)"')
_NEARLY_ALL = 0.9


def is_quoted(lines: Iterable[str], separator: str, width: int) -> bool:
    r"""Weigh every line that holds a quotation mark. A row has `width` cells.

    >>> is_quoted(['"A ""no"" from me"\t0', 'Fine\t1'], "\t", 2)
    True
    >>> is_quoted(['"Never again"\t0', '"Never" he said\t0', 'Fine\t1'], "\t", 2)
    False
    """
    marked, rows = [], 0
    for line in lines:
        if separator in line:
            rows += 1
        if '"' in line:
            marked.append(line)
    if all(line.count(separator) == width - 1 for line in marked):
        return _by_their_marks(marked, rows, separator)
    parts = re.split(QUOTED.format(re.escape(separator)), "".join(marked))
    cells, bare = parts[1::2], "".join(parts[::2]).count('"')
    needed = (separator in cell or '"' in cell for cell in cells if "\n" not in cell)
    return bare < 2 * len(cells) or not bare or any(needed)


def _by_their_marks(marked: list[str], rows: int, separator: str) -> bool:
    """Decide for a file whose rows have the right number of cells on either reading."""
    wrapped = doubled = bare = needless = 0
    for line in marked:
        cells = [cell.strip() for cell in line.split(separator) if '"' in cell]
        if any(len(cell) > 1 and cell[0] == cell[-1] == '"' for cell in cells):
            wrapped += 1
        for found in map(_WELL_QUOTED.fullmatch, cells):
            if found is None:
                bare += 1
                continue
            if '"' in found[1]:
                doubled += 1
            if _needs_no_quotes(found[1]):
                needless += 1
    if wrapped >= _NEARLY_ALL * rows:
        return True
    if doubled or bare:
        return doubled > bare
    return separator != "\t" or not needless  # quoting is the rule in CSV, but not between tabs


def _needs_no_quotes(text: str) -> bool:
    """Spreadsheets quote a cell for a comma or a space at its end, even between tabs."""
    return " " in text and text == text.strip() and not re.search("[,;]", text)
