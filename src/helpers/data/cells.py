"""Cells as text, and columns of text as numbers or booleans."""

import json
import re
import unicodedata
from typing import Any, Literal

import numpy as np
import pandas as pd

from helpers.data import limits
from helpers.errors import InputError
from helpers.wording import listing

BATCH_ROWS = 10_000
LISTS = (list, tuple, np.ndarray)
SPREADSHEET_ERRORS = {"#n/a", "#value!", "#ref!", "#div/0!", "#name?", "#num!", "#null!"}
NO_NUMBER = {"na", "n/a", "nan", "null", "none", "-", *SPREADSHEET_ERRORS}
PLAIN_NUMBER = re.compile(r"[-+]?(([0-9]+\.?[0-9]*|\.[0-9]+)(e[-+]?[0-9]{1,3})?|inf(inity)?)", re.I)
# Each local way to write a number, and the translation that makes it plain.
LOCAL_NUMBERS = {
    r"[-+]?([1-9][0-9]{0,2}([, '][0-9]{3})+|[0-9]+)(\.[0-9]+)?": str.maketrans("", "", ", '"),
    r"[-+]?([1-9][0-9]{0,2}([. '][0-9]{3})+|[0-9]+)(,[0-9]+)?(e[-+]?[0-9]{1,3})?": str.maketrans(
        ",", ".", ". '"
    ),
}
# As numbers, these would lose their leading zeros or their last digits.
IDENTIFIER = re.compile(r"0[0-9]+|-?[0-9]{16,}")
# Combining marks are among these; the two halfwidth letters become marks.
NOT_LETTERS = re.compile(r"(?:[^\w\x00-\x7f]|[\uff9e\uff9f])++")


def fold(text: str) -> str:
    """Reduce a name or a label to what survives letter case, spacing and Unicode form.

    >>> fold("  Gold   LABEL ")
    'gold label'
    """
    visible = text.replace("\ufeff", "").replace("\u200b", "")
    return " ".join(_normal("NFKC", visible).casefold().split())


def _normal(form: Literal["NFC", "NFKC"], text: str) -> str:
    if len(text) > limits.MAX_MARKS:
        runs = (run for run in NOT_LETTERS.findall(text) if len(run) > limits.MAX_MARKS)
        if any(_count_marks(run) > limits.MAX_MARKS for run in runs):
            raise InputError(
                f"The cell that starts {text[:5]!a} is over the limit of {limits.MAX_MARKS:,} "
                "combining marks in a row."
            )
    return unicodedata.normalize(form, text)


def _count_marks(run: str) -> int:
    return sum(unicodedata.category(character)[0] in "LM" for character in run)


def is_nested(value: Any) -> bool:
    """Say whether a cell holds a list or an object."""
    return isinstance(value, (*LISTS, dict))


def is_compound(value: Any) -> bool:
    """Say whether a cell holds more than one plain value. A list of one is its item."""
    if isinstance(value, LISTS):
        return len(value) > 1 or any(map(is_nested, value))
    return isinstance(value, dict)


def cell_text(value: Any) -> str:
    """Spell any cell as trimmed text; a missing one is empty.

    >>> [cell_text(value) for value in (" NA ", None, float("nan"), 2.0, True, ["only"])]
    ['NA', '', '', '2', 'true', 'only']
    """
    if isinstance(value, str):
        if "\r" in value or "\0" in value:
            value = value.replace("\r\n", "\n").replace("\r", "\n").replace("\0", "")
        if not value.isascii():
            # Half an emoji, as a text cut to length leaves in JSON, cannot be stored.
            value = _normal("NFC", value.encode(errors="replace").decode())
        return value.strip()
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, bytes):
        return cell_text(value.decode(errors="replace"))
    if isinstance(value, LISTS):
        items = [cell_text(item) for item in value]
        return json.dumps(items, ensure_ascii=False) if len(items) > 1 else "".join(items)
    if pd.isna(value):
        return ""
    return str(value).removesuffix(".0")


def as_saved(value: Any) -> str:
    """Spell a cell as `cell_text` does, but leave a text as it is, as a CSV file's is at first."""
    return value.encode(errors="replace").decode() if isinstance(value, str) else cell_text(value)


def text_column(column: pd.Series) -> pd.Series:
    """Spell a whole column as text."""
    if len(column) > BATCH_ROWS:  # Python's strings take more room than Arrow's
        starts = range(0, len(column), BATCH_ROWS)
        return pd.concat(text_column(column.iloc[at : at + BATCH_ROWS]) for at in starts)
    cells = [cell_text(value) for value in column.tolist()]
    if max(map(len, cells), default=0) > limits.MAX_CELL_LENGTH:
        row, most = column.index[cells.index(max(cells, key=len))], limits.MAX_CELL_LENGTH
        raise InputError(f"Row {row} has a cell over the limit of {most:,} characters.")
    return pd.Series(cells, index=column.index, name=column.name, dtype="str")


def typed(column: pd.Series) -> pd.Series:
    """Turn a column of text into numbers or booleans, if that is all it holds.

    Empty cells become missing values. So does "NA" among fractions, where it cannot be a class.

    >>> typed(pd.Series(["0,5", "NA", "1.250,5"])).tolist()
    [0.5, nan, 1250.5]
    """
    if not pd.api.types.is_string_dtype(column):
        return column
    column = column.mask(column == "")
    if column.isna().all() or column.str.len().max() > 40:
        return column
    folded = {cell: fold(cell) for cell in column.dropna().unique().tolist()}
    if set(folded.values()) <= {"true", "false"}:
        truths = column.map({cell: word == "true" for cell, word in folded.items()})
        return truths.astype("boolean" if column.hasnans else bool)
    present = {cell: word for cell, word in folded.items() if word not in NO_NUMBER}
    numbers = _numbers(list(present.values()))
    if not numbers:
        return column
    whole = all(number.is_integer() and abs(number) < 2**53 for number in numbers)
    if whole and len(present) < len(folded):
        return column
    values = column.map(dict(zip(present, numbers, strict=True)))
    return values.astype("int64" if whole and not values.hasnans else "float64")


def _numbers(cells: list[str]) -> list[float] | None:
    """Read every cell as a number, unless one is no number or they can be read in two ways."""
    if any(map(IDENTIFIER.fullmatch, cells)):
        return None
    if all(map(PLAIN_NUMBER.fullmatch, cells)):
        return list(map(float, cells))
    readings = {
        tuple(float(cell.translate(plain)) for cell in cells)
        for pattern, plain in LOCAL_NUMBERS.items()
        if all(map(re.compile(pattern).fullmatch, cells))
    }
    return list(readings.pop()) if len(readings) == 1 else None


def described(value: Any) -> str:
    """Say what kind of list or object a value is."""
    if isinstance(value, dict):
        return f"an object with the keys {listing(value, 3)}"
    first = next(filter(is_nested, value), None)
    return "a list" if first is None else f"a list that holds {described(first)}"
