"""JSON Lines: for JSON, and for a table that has no format of its own."""

import datetime
import json
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, Self

import numpy as np
import pandas as pd

from helpers.data.files.writing import Changes, Original
from helpers.disk import Decoded

SUFFIX = ".jsonl"


class Written(float):
    """A number that keeps its digits as they were written, however many they are."""

    digits: str

    def __new__(cls, digits: str) -> Self:
        number = super().__new__(cls, digits)
        number.digits = digits
        return number


def dumps(value: Any, *, escaped: bool = False) -> str:
    """Write a value as JSON. With `escaped`, only in ASCII.

    >>> dumps({"id": np.int64(2**62), "x": [Written("1.10"), pd.NA], "day": datetime.date.min})
    '{"id": 4611686018427387904, "x": [1.10, null], "day": "0001-01-01"}'
    """
    if isinstance(value, Written):
        return value.digits
    if isinstance(value, str | int):
        return json.dumps(value, ensure_ascii=escaped)
    if isinstance(value, Mapping):
        items = (
            f"{dumps(str(key), escaped=escaped)}: {dumps(item, escaped=escaped)}"
            for key, item in value.items()
        )
        return "{" + ", ".join(items) + "}"
    if isinstance(value, list | tuple | set | np.ndarray):
        return "[" + ", ".join(dumps(item, escaped=escaped) for item in value) + "]"
    if pd.isna(value) is True:
        return "null"
    if isinstance(value, float | np.number | np.bool_):
        return json.dumps(value.item() if isinstance(value, np.generic) else value)
    if isinstance(value, Decimal):
        return str(value)
    if isinstance(value, datetime.date | datetime.time | pd.Timedelta):
        return f'"{value.isoformat()}"'
    text = value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)
    return dumps(text, escaped=escaped)  # JSON has no type for a UUID, a path or a period


def encode(records: Iterable[Any], like: Decoded | None = None) -> bytes:
    """Write a line for each record, in UTF-8 or as the file `like` was encoded."""
    escaped = like is not None and (like.text.isascii() or not like.is_unicode)
    text = "".join(dumps(record, escaped=escaped) + "\n" for record in records)
    return (like or Decoded("", "utf_8")).encode(text)


def from_frame(cells: pd.DataFrame, like: Decoded | None = None) -> Original:
    """Write each row of a table as an object."""

    def save(rows: Iterable[int], changes: Changes) -> bytes:
        chosen = cells.loc[list(rows)]
        values = zip(chosen.index, *(chosen[name].tolist() for name in chosen), strict=True)
        records = (
            dict(zip(chosen, row, strict=True)) | dict(changes.get(number, {}))
            for number, *row in values
        )
        return encode(records, like)

    return Original(cells, SUFFIX, save)
