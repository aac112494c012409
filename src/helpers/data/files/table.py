"""Any supported file or folder as a table."""

import gzip
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pandas as pd

from helpers.data import limits
from helpers.data.cells import cell_text, fold, is_compound, text_column, typed
from helpers.data.files.archives import ZIP, unzip
from helpers.data.files.binary import read_parquet, read_workbook
from helpers.data.files.columns import SPLITS
from helpers.data.files.delimited import read_delimited
from helpers.data.files.grid import Table, from_rows, pack
from helpers.data.files.records import FASTTEXT_LABEL, read_fasttext, read_json
from helpers.data.files.writing import Original, exact_frame, json_lines
from helpers.data.files.writing.lines import LINE_END
from helpers.data.report import Report
from helpers.disk import BROKEN, BrokenCharacterError, Decoded, consulted, decode, files_under
from helpers.errors import InputError
from helpers.wording import listing

JSON_SUFFIXES = {".json", ".jsonl", ".ndjson"}
TABLE_SUFFIXES = {".csv", ".tsv", ".parquet", ".xlsx", *JSON_SUFFIXES}
SYSTEM_FILES = {"thumbs.db", "desktop.ini"}
JSON_START = re.compile(r'\s*(\[\s*)?\{\s*"')
UNSUPPORTED = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected Office file. Save it as xlsx or CSV",
    b"%PDF-": "a PDF file. Save the table as xlsx or CSV",
    b"<!doctype html": "a web page, not data. Download the raw file",
    b"<html": "a web page, not data. Download the raw file",
    b"<?xml": "XML. Save the table as xlsx or CSV",
    b"version https://git-lfs": "a Git LFS pointer, not the data. Run git lfs pull",
}


def read_table(path: str | os.PathLike[str], *, encoding: str | None = None) -> pd.DataFrame:
    r"""Read a data file, or a folder per class, before any choice of columns.

    Parameters
    ----------
    path : str or path
        A CSV, TSV, JSON, JSON Lines, fastText, Parquet or xlsx file, packed or not, or a folder
        with a subfolder of text files for each class.
    encoding : str, optional
        Such as ``"cp1250"``. By default it is UTF-8, UTF-16, UTF-32 or Windows-1252.

    Returns
    -------
    pandas.DataFrame
        Indexed by each row's number in the source, without empty rows. A column that holds only
        numbers or only booleans has that type, and an empty cell is a missing value. Lists stay
        lists.

    Raises
    ------
    InputError
        If the file is missing, damaged, of another format or past a limit.

    Examples
    --------
    >>> path = getfixture("tmp_path") / "scores.csv"
    >>> _ = path.write_text("model;score\na;0,5\nb;0,75\n")
    >>> read_table(path)["score"].to_dict()
    {2: 0.5, 3: 0.75}
    """
    with naming(path):
        table = open_table(path, encoding, Report())
        frame = table.take(list(table.sample)).rename_axis("row")
        return pd.DataFrame({name: typed_column(frame[name]) for name in frame})


def typed_column(column: pd.Series) -> pd.Series:
    """Give a file's column its type, unless the format has done so."""
    if column.dtype.kind != "O" or (column.dtype == object and any(map(is_compound, column))):
        return column
    return typed(text_column(column))


@contextmanager
def naming(path: str | os.PathLike[str]) -> Iterator[None]:
    """Start any complaint with the file's name, since a command may read several."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
    except FileNotFoundError as error:
        raise InputError(f"{path}: There is no such file or folder.") from error
    except OSError as error:
        raise InputError(f"{path}: Cannot read it: {error.strerror}.") from error


def open_table(source: str | os.PathLike[str], encoding: str | None, report: Report) -> Table:
    """Read a table whose cells are still text, unless the format has types of its own."""
    return _open(source, encoding, report)._replace(original=None)  # it would hold the whole file


def open_original(source: str | os.PathLike[str], encoding: str | None) -> Original:
    """Read a table as it was saved, so that its rows can be written in the same way."""
    with naming(source):
        original = _open(source, encoding, Report()).original
        assert original is not None, "every format has a writer"
        found = original()
    suffixes = [suffix.lower() for suffix in Path(source).suffixes]
    own = set(suffixes[-2:]) & {".csv", ".tsv", ".txt"}
    if found.suffix in (".csv", ".tsv") and own:
        found = found._replace(suffix=min(own))
    if suffixes[-1:] != [".gz"]:
        return found
    return Original(
        found.cells, f"{found.suffix}.gz", lambda *what: gzip.compress(found.save(*what), mtime=0)
    )


def _open(source: str | os.PathLike[str], encoding: str | None, report: Report) -> Table:
    if not os.fspath(source):
        raise FileNotFoundError
    path = consulted(Path(os.path.expanduser(source)))  # noqa: PTH111, as Path's raises on ~$a.xlsx
    read = _read_folder if path.is_dir() else _read_file
    table = read(path, encoding, report)
    if table.sample.empty:
        raise InputError("There are no rows of data.")
    return table


def _plain(text: str) -> str:
    """Give lines one kind of end, and take out what is no part of any text."""
    text = LINE_END.sub("\n", text) if "\r" in text else text
    return text.replace("\0", "").replace("\n\ufeff", "\n")  # as where files were joined


def _unwrapped(source: Decoded) -> Decoded:
    """Take off DOS's end-of-file mark, and the fence that a chatbot puts round a table."""
    text = source.text.removesuffix("\x1a")
    if fenced := re.fullmatch(r"(\s*)```[^\r\n]*(.*[\r\n])```\s*", text, re.S):
        text = fenced[1] + fenced[2]
    return source._replace(text=text)


def _read_file(path: Path, encoding: str | None, report: Report) -> Table:
    """Go by the content, since names such as data.xls and data.txt often mislead."""
    name, data = path.name, limits.read_bytes(path)
    if data.startswith(ZIP):
        name, data = unzip(data, report) or (name, data)
    suffixes = {suffix.lower() for suffix in Path(name).suffixes[-2:]}
    if data.startswith(b"PAR1") and (data.endswith(b"PAR1") or ".parquet" in suffixes):
        return read_parquet(data)
    if data.startswith(ZIP):
        return read_workbook(data, report)
    for start, what in UNSUPPORTED.items():
        if data[:100].lstrip().lower().startswith(start.lower()):
            raise InputError(f"This is {what}.")
    try:
        source = _unwrapped(decode(data, encoding, report.notes))
    except BrokenCharacterError as error:
        raise BrokenCharacterError(error.text, _broken_row(error.text, suffixes)) from None
    del data
    return _read_text(source, suffixes, report)


def _broken_row(text: str, suffixes: set[str]) -> str | None:
    """Find the row of the first broken character. A cell may hold many lines."""
    try:
        table = _read_text(Decoded(text.removeprefix("\ufeff"), "utf_8"), suffixes, Report())
        cells = table.take(list(table.sample))
    except InputError:
        return None
    rows = (number for number, *row in cells.itertuples() if any(BROKEN in str(c) for c in row))
    return next((f"row {number}" for number in rows), None)


def _read_text(source: Decoded, suffixes: set[str], report: Report) -> Table:
    text = _plain(source.text)
    if text.count("\n") > limits.MAX_LINES:
        raise InputError(f"The file is over the limit of {limits.MAX_LINES:,} lines.")
    first_line = re.search(r"\S.*", text)
    if not first_line:
        raise InputError("The file is empty.")
    if JSON_START.match(text) or (suffixes & JSON_SUFFIXES and not suffixes & {".csv", ".tsv"}):
        return read_json(text, source, report)
    if FASTTEXT_LABEL.match(first_line[0]):
        return read_fasttext(text, source)
    return read_delimited(text, source, report)


def _read_folder(folder: Path, encoding: str | None, report: Report) -> Table:
    """Read the columns text, label and file, with rows in the order of the files' paths."""
    found = [file.relative_to(folder) for file in files_under(folder)]
    found = [file for file in found if file.name.lower() not in SYSTEM_FILES]
    files = [file for file in found if len(file.parts) > 1]
    loose = listing((file.name for file in found if len(file.parts) == 1), 5)
    if not files:
        hint = f", or name one of its files: {loose}" if loose else ""
        raise InputError(f"The folder needs a subfolder of texts for each class{hint}.")
    if {fold(file.parts[0]) for file in files} <= SPLITS:
        raise InputError(
            f"The subfolders are splits, not classes. Name one, such as {files[0].parts[0]!r}."
        )
    for file in files:
        if file.suffix.lower() in TABLE_SUFFIXES:
            raise InputError(f"{file.as_posix()!r} is a table, but each file must be one text.")
    if loose:
        report.notes.append(f"Skipped the files outside the class folders: {loose}.")
    limits.check_bytes(sum((folder / file).stat().st_size for file in files))
    of_files = Report()

    def row(file: Path) -> dict[str, str]:
        with naming(repr(file.as_posix())):
            text = decode(limits.read_bytes(folder / file), encoding, of_files.notes).text
        return {"text": text, "label": cell_text(file.parts[0]), "file": cell_text(file.as_posix())}

    def original() -> Original:
        return json_lines.from_frame(exact_frame(dict(enumerate(map(row, files), 1)), names))

    names = ["text", "label", "file"]
    rows = ([_plain(cell).removesuffix("\x1a") for cell in row(file).values()] for file in files)
    grid = pack(enumerate(rows, 1))
    report.notes += of_files.notes[:3]
    return from_rows(grid, dict(enumerate(names)), original)
