"""How much is read, and the refusals past that."""

import gzip
import io
import zlib
from pathlib import Path

from helpers.errors import InputError

MAX_BYTES = 1_000_000_000
MAX_ROWS = 5_000_000
MAX_COLUMNS = 2_000
MAX_CELLS = 100_000_000
MAX_LINES = 50_000_000
MAX_CELL_LENGTH = 1_000_000
MAX_MARKS = 1_000  # combining marks in a row, which Unicode takes quadratic time to put in order
MAX_CLASSES = 200
MIN_CLASS_ROWS = 2


def check_bytes(size: int) -> None:
    """Refuse more data than the limit, whether on disk or unpacked."""
    if size > MAX_BYTES:
        raise InputError(
            f"The data is over the limit of {MAX_BYTES / 1e6:,g} MB, unpacked. Use a sample of it."
        )


def check_classes(count: int, column: str) -> None:
    """Refuse too many classes."""
    if count > MAX_CLASSES:
        raise InputError(
            f"The label column {column!r} has {count:,} classes, over the limit of {MAX_CLASSES}."
        )


def check_shape(rows: int, columns: int = 0) -> None:
    """Refuse a table that is too long or too wide."""
    if rows > MAX_ROWS:
        raise InputError(f"The data is over the limit of {MAX_ROWS:,} rows. Use a sample of it.")
    if columns > MAX_COLUMNS:
        raise InputError(f"The data is over the limit of {MAX_COLUMNS:,} columns.")
    if rows * columns > MAX_CELLS:
        raise InputError(f"The data is over the limit of {MAX_CELLS:,} cells. Use fewer columns.")


def read_bytes(path: Path) -> bytes:
    """Read a file, unpacking gzip, and stop at the size limit."""
    check_bytes(path.stat().st_size)
    content = io.BytesIO()
    with path.open("rb") as raw:
        file = gzip.GzipFile(fileobj=raw) if raw.peek(2)[:2] == b"\x1f\x8b" else raw
        try:
            while content.write(file.read(1 << 20)):
                check_bytes(content.tell())
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError("The gzip file is truncated or damaged.") from error
    return content.getvalue()
