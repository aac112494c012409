"""Parquet, with its schema, and xlsx, with each cell's type and number format."""

import io
import re
import zipfile
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from helpers.data.files.writing import Changes, Original, exact_frame, replaced

# What a workbook must spell as _xHHHH_: control characters, and text that looks like that.
_ESCAPED = re.compile(r"[\x00-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)")
# A carriage return is written as this character, which Unicode keeps for a program's own use. On
# Windows, openpyxl puts one of its own before every line feed, and a reader of XML drops those.
_RETURN = "\ufdd0"


def parquet(
    table: pa.Table, cells: pd.DataFrame, paths: Mapping[str, tuple[int, tuple[str, ...]]]
) -> Original:
    """`paths` gives each column of `cells` its place in `table`, and any key within that."""

    def save(rows: Iterable[int], changes: Changes) -> bytes:
        rows = list(rows)
        chosen = _take(table, [number - 1 for number in rows])
        for name in {name for number in rows for name in changes.get(number, {})}:
            position, keys = paths[name]
            values, field = chosen.column(position).to_pylist(), chosen.field(position)
            for at, number in enumerate(rows):
                if name in changes.get(number, {}):
                    values[at] = replaced(values[at], keys, changes[number][name])
            chosen = chosen.set_column(position, field, pa.array(values, field.type))
        content = io.BytesIO()
        pq.write_table(chosen, content)
        return content.getvalue()

    return Original(cells, ".parquet", save)


def _take(table: pa.Table, positions: list[int]) -> pa.Table:
    """Select rows. Arrow cannot take from a column of views, but it can cast one."""
    plain = {pa.string_view(): pa.large_string(), pa.binary_view(): pa.large_binary()}
    fields = [field.with_type(plain.get(field.type, field.type)) for field in table.schema]
    return table.cast(pa.schema(fields)).take(pa.array(positions, pa.int64())).cast(table.schema)


def workbook(sheet: Any, body: Iterable[int], columns: Mapping[int, str], head: int) -> Original:
    """Keep a sheet's cells. Its first `head` rows open every file, and a formula is its value."""
    from openpyxl import Workbook
    from openpyxl.utils.escape import unescape

    cells = {
        number: {at: cell for at, cell in enumerate(row) if cell.value is not None}
        for number, row in enumerate(sheet.iter_rows(), 1)
    }

    def values(number: int) -> dict[str, Any]:
        return {
            columns[at]: unescape(cell.value) if cell.data_type == "s" else cell.value
            for at, cell in cells[number].items()
            if at in columns
        }

    def save(rows: Iterable[int], changes: Changes) -> bytes:
        book, content = Workbook(write_only=True), io.BytesIO()
        book.epoch, page = sheet.parent.epoch, book.create_sheet(sheet.title)
        for number in (*range(1, head + 1), *rows):
            row, new = [None] * (max(cells[number], default=-1) + 1), changes.get(number, {})
            for at, cell in cells[number].items():
                row[at] = _copied(cell, page, new.get(columns.get(at, "")))
            page.append(row)
        book.save(content)
        return _with_carriage_returns(content)

    frame = exact_frame({number: values(number) for number in body}, columns.values())
    return Original(frame, ".xlsx", save)


def _copied(cell: Any, page: Any, text: str | None) -> Any:
    from openpyxl.cell import WriteOnlyCell

    value = cell.value if text is None else _ESCAPED.sub(lambda c: f"_x{ord(c[0]):04X}_", text)
    if isinstance(value, str):
        value = value.replace("\r", _RETURN)
    # Left to itself, openpyxl rounds a number to 16 digits, and takes "=1+1" for a formula.
    copy = WriteOnlyCell(page, repr(value) if cell.data_type == "n" else value)
    copy.data_type = "s" if cell.data_type == "f" else cell.data_type
    copy.number_format = cell.number_format
    return copy


def _with_carriage_returns(content: io.BytesIO) -> bytes:
    """Spell out each of the cells' own carriage returns, so that a reader of XML keeps it."""
    result = io.BytesIO()
    with zipfile.ZipFile(content) as before, zipfile.ZipFile(result, "w") as after:
        for member in before.infolist():
            xml = before.read(member)
            for spelt in (_RETURN.encode(), _RETURN.encode("ascii", "xmlcharrefreplace")):
                xml = xml.replace(spelt, b"&#13;")
            after.writestr(member, xml)
    return result.getvalue()
