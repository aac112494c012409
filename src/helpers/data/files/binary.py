"""Parquet files and Excel workbooks."""

import io
import json
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from helpers.data import limits
from helpers.data.cells import as_saved, cell_text
from helpers.data.files.columns import column_names, usual_role
from helpers.data.files.grid import HEADER_WITHIN, Table, find_header, from_frame, pack, to_table
from helpers.data.files.writing.binary import parquet, workbook
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.wording import listing


def read_parquet(data: bytes) -> Table:
    """Read a Parquet file, keeping its numbers, booleans and dates as they are."""
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        groups = map(about.row_group, range(about.num_row_groups))
        limits.check_bytes(sum(group.total_byte_size for group in groups))
        batches, size = [], 0
        # A repeated text is stored once, so the true size shows only in the reading.
        for batch in file.iter_batches(batch_size=1024):
            size += batch.nbytes
            limits.check_bytes(size)
            batches.append(batch)
        table = _with_its_index(pa.Table.from_batches(batches, file.schema_arrow))
        frame = _flat_frame(table)
    except (pa.ArrowException, OSError) as error:
        raise InputError("The Parquet file is truncated or damaged.") from error
    paths = dict(zip(frame, _paths(table.schema), strict=True))
    frame = frame.drop(columns="__index_level_0__", errors="ignore")
    frame = frame.set_axis(pd.RangeIndex(1, len(frame) + 1, name="row"))
    original = partial(parquet, table, frame, paths)
    return from_frame(frame)._replace(original=original, class_names=class_names(table.schema))


def _with_its_index(table: pa.Table) -> pa.Table:
    """Make a column of ids that pandas stored only as a range, which no selection of rows keeps."""
    about = table.schema.pandas_metadata or {}
    for index in about.get("index_columns", ()):
        if isinstance(index, dict) and (index["name"] or (index["start"], index["step"]) != (0, 1)):
            ids = pd.RangeIndex(index["start"], index["stop"], index["step"], name=index["name"])
            stored = pa.Table.from_pandas(pd.DataFrame(index=ids), preserve_index=True)
            if len(ids) == len(table):
                own = stored.schema.pandas_metadata
                about |= {"index_columns": own["index_columns"]}
                about["columns"] += own["columns"]
                metadata = table.schema.metadata | {b"pandas": json.dumps(about)}
                table = table.append_column(stored.field(0), stored[0])
                return table.replace_schema_metadata(metadata)
    return table


def _flat_frame(table: pa.Table) -> pd.DataFrame:
    """Give each field of a struct a column. Whole numbers stay whole beside a missing one."""
    flat = table.flatten()
    named = flat.rename_columns(column_names(flat.column_names))
    return named.to_pandas(ignore_metadata=True, integer_object_nulls=True)


def _paths(schema: pa.Schema) -> Iterator[tuple[int, tuple[str, ...]]]:
    for position, field in enumerate(schema):
        if pa.types.is_struct(field.type):
            yield from ((position, (part.name,)) for part in field.type)
        else:
            yield position, ()


def class_names(schema: pa.Schema) -> dict[str, list[str]]:
    """Find the names that the `datasets` library keeps for the numbers in a column of labels."""
    with suppress(KeyError, TypeError, ValueError, AttributeError):
        features = json.loads(schema.metadata[b"huggingface"])["info"]["features"]
        return {
            column: list(map(cell_text, feature["names"]))
            for column, feature in features.items()
            if isinstance(feature, dict) and feature.get("_type") == "ClassLabel"
        }
    return {}


def read_workbook(data: bytes, report: Report) -> Table:
    """Read the sheet of a workbook that looks most like labelled texts."""
    import openpyxl

    try:
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            as_typed = _has_only_unsaved_formulas(data)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=not as_typed)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            sheet = max(sheets, key=_promise)
            grid = pack(enumerate(_rows(sheet), 1))
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise
        raise InputError("The workbook is truncated or damaged.") from error
    if others := [other.title for other in sheets if other is not sheet]:
        report.notes.append(f"Read the sheet {sheet.title!r}, and not {listing(others)}.")
    if as_typed:
        report.notes.append("Read each formula as text, since none has a saved value.")
    header = find_header(grid)
    return to_table(grid, header, report, partial(workbook, sheet, head=header))


def _has_only_unsaved_formulas(data: bytes) -> bool:
    """pandas and openpyxl save any text that begins with "=" as a formula, with no value."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        sheets = (name for name in archive.namelist() if name.startswith("xl/worksheets/"))
        values = {v for name in sheets for v in re.findall(rb"</f>(<v>[^<])?", archive.read(name))}
    return values == {b""}


def _rows(sheet: Any) -> Iterator[list[str]]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs record them wrongly
    for row in sheet.iter_rows(values_only=True):
        # One formatted cell in the sheet's last column pads a row to 16,384 cells.
        used = (at for at, cell in enumerate(row, 1) if cell is not None)
        values = row[: max(islice(used, len(row) - row.count(None)), default=0)]
        yield [as_saved(unescape(cell) if isinstance(cell, str) else cell) for cell in values]


def _promise(sheet: Any) -> tuple[int, bool, int]:
    """Rank a sheet by the usual names in one of its first rows, then by being a table at all."""
    head = [cells for cells in islice(_rows(sheet), HEADER_WITHIN) if any(cells)]
    wide = [cells for cells in head if sum(map(bool, cells)) > 1]
    roles = max((len(set(map(usual_role, cells)) - {None}) for cells in wide), default=0)
    return roles, len(wide) > 2, 0 if roles == 2 else len(head)
