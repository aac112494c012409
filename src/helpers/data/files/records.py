"""JSON, JSON Lines and fastText lines, as pandas, web services and annotation tools write them."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import Any

from helpers.data import limits
from helpers.data.cells import as_saved, cell_text, fold
from helpers.data.files.columns import SPLITS, column_names, keys_as_columns
from helpers.data.files.grid import (
    BETWEEN,
    Columns,
    Grid,
    Table,
    find_header,
    from_rows,
    pack,
    to_table,
)
from helpers.data.files.writing import Changes, Original, exact_frame, json_lines, lines, replaced
from helpers.data.report import Report
from helpers.disk import Decoded
from helpers.errors import InputError
from helpers.wording import listing

Records = Iterable[tuple[int, Any]]  # each with its number
Keys = tuple[str, ...]  # the way to a value within nested objects

BETWEEN_VALUES = re.compile(r"(?:[\s,]+|(?://|#).*)*+")
FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,;]+)(?: , | |$)", re.M)


def read_fasttext(text: str, source: Decoded) -> Table:
    """Read lines such as ``__label__pos A fine film``."""
    parted = ((n, FASTTEXT_LABEL.split(line)) for n, line in enumerate(text.split("\n"), 1) if line)
    grid = pack((n, ["".join(parts[::2]), cell_text(parts[1::2])]) for n, parts in parted)

    def original() -> Original:
        labels = {number: row.partition(BETWEEN)[2] for number, row in grid.items()}
        return lines.fasttext(source, labels, FASTTEXT_LABEL)

    return from_rows(grid, {0: "text", 1: "label"}, original)


def read_json(text: str, source: Decoded, report: Report) -> Table:
    """Read one JSON value or many. A row's number is its line, or its place in a list."""
    nested: dict[int, set[int]] = defaultdict(set)

    def cells(number: int, values: Iterable[Any]) -> tuple[int, list[str]]:
        row = []
        for at, value in enumerate(values):
            if isinstance(value, list | dict):
                nested[at].add(number)
                row.append(json.dumps(value))
            else:
                row.append(as_saved(value))
        return number, row

    def exact() -> dict[int, Any]:
        return dict(_records(text, Report(), _whole_number, json_lines.Written)[0])

    def of_lists(body: Grid, columns: Columns) -> Original:
        rows = exact()
        named = {n: {columns.get(at, ""): v for at, v in enumerate(rows[n])} for n in body}
        return json_lines.from_frame(exact_frame(named, columns.values()), source)

    try:
        # Whole numbers stay as they are written, however many digits they have.
        records, are_lists = _records(text, report, str, float)
        if are_lists:
            grid = pack(cells(number, row) for number, row in records)
            return to_table(grid, find_header(grid), report, of_lists, nested)
        keys = _Keys()
        grid = pack(cells(n, keys.values(record)) for n, record in _annotated(records, report))
    except RecursionError as error:
        raise InputError("The JSON is nested too deeply to be a table.") from error
    return from_rows(grid, keys.columns, lambda: _of_objects(exact(), keys, source), nested)


def _whole_number(digits: str) -> float:
    return int(digits) if len(digits) < 1000 else json_lines.Written(digits)


def _records(
    text: str, report: Report, whole: Callable[[str], Any], fraction: Callable[[str], Any]
) -> tuple[Records, bool]:
    """Find the rows, and say whether they are lists. Otherwise they are objects."""
    values = _values(text, json.JSONDecoder(strict=False, parse_int=whole, parse_float=fraction))
    head = list(islice(values, 2))
    if len(head) == 1:
        head = list(enumerate(_rows(head[0][1], report), 1))
    rows = chain(head, values)
    if head and all(isinstance(value, list) for _, value in head):
        return ((n, row if isinstance(row, list) else [row]) for n, row in rows), True
    return ((n, row if isinstance(row, dict) else {"column 1": row}) for n, row in rows), False


def _values(text: str, decoder: json.JSONDecoder) -> Iterator[tuple[int, Any]]:
    line, start, end = 1, 0, 0
    while (gap := BETWEEN_VALUES.match(text, end)) and gap.end() < len(text):
        breaks = text.count("\n", start, gap.end())
        line += max(breaks, 1) if end else breaks  # two values on one line get a number each
        start = gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            cause = f"Line {error.lineno}, column {error.colno} is not valid JSON: {error.msg}."
            rest = text[error.pos :].strip()
            if error.msg.startswith("Unterminated") or re.fullmatch(r"[\w.\\-]{0,5}", rest):
                cause = f"The file is truncated: the JSON that starts on line {line} never ends."
            raise InputError(cause) from error
        yield line, value


def _rows(value: Any, report: Report) -> list[Any]:
    """Find the rows in a file's only value."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    lists = {key: part for key, part in value.items() if isinstance(part, list) and part}
    if {"columns", "data"} <= lists.keys() and all(isinstance(r, list) for r in lists["data"]):
        names = column_names(lists["columns"])
        rows = [dict(zip(names, row, strict=False)) for row in lists["data"]]
        return _keyed(lists.get("index", []), rows)
    tables = [key for key, part in lists.items() if isinstance(part[0], dict)]
    nested = (keys for keys, part in _flatten(value) if isinstance(part, list))
    splits = [key for key in dict.fromkeys(chain(value, *nested)) if fold(key) in SPLITS]
    several = max(splits, tables, key=len)
    if len(several) > 1:
        raise InputError(
            f"The JSON holds several lists of rows: {listing(several, 5)}. Save each to a file "
            "of its own, and give the test file with --test."
        )
    if tables:
        report.notes.append(f"Read the rows under {tables[0]!r}.")
        return lists[tables[0]]
    if lists and len(lists) == len(value):
        if len(set(map(len, lists.values()))) > 1:
            raise InputError("The JSON holds lists of different lengths, which make no table.")
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    if not all(isinstance(part, dict) for part in value.values()):
        return [value]
    inner = dict.fromkeys(key for part in value.values() for key in part)
    if all(map(str.isdigit, inner)) or (len(inner) > len(value) and not "".join(value).isdigit()):
        limits.check_shape(len(inner), len(value))
        rows = [{name: part.get(key) for name, part in value.items()} for key in inner]
        return _keyed(list(inner), rows)
    return _keyed(list(value), list(value.values()))


def _keyed(keys: list[Any], rows: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """Keep the keys that rows were stored under as the column `index`, unless they only count."""
    if len(keys) != len(rows) or list(map(str, keys)) == list(map(str, range(len(rows)))):
        return rows
    return [{"index": key} | row for key, row in zip(keys, rows, strict=True)]


def _annotated(records: Records, report: Report) -> Records:
    """Lift out the labels that Label Studio, doccano and Prodigy nest, if a record has none."""
    for number, record in records:
        answers = defaultdict(set)
        if "label" not in record:
            for column, labels in _answers(record):
                answers[column].add(cell_text(labels))
        if any(len(given) > 1 for given in answers.values()):
            report.drop("annotators disagree", [number])
        else:
            yield number, record | {column: given.pop() for column, given in answers.items()}


def _answers(record: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    if "answer" in record and isinstance(record.get("accept"), list):  # Prodigy
        yield "label", record["accept"]
    by_user = defaultdict(list)
    for annotation in _objects(record.get("annotations")):
        if "label" in annotation and "start_offset" not in annotation:  # doccano
            by_user[str(annotation.get("user"))].append(annotation["label"])
        if annotation.get("was_cancelled"):
            continue
        for result in _objects(annotation.get("result")):
            fields = dict(_flatten(result))  # Label Studio, which has a name for each question
            if chosen := fields.get(("value", "choices")) or fields.get(("value", "rating")):
                yield f"label.{result.get('from_name', '')}".rstrip("."), chosen
    yield from (("label", labels) for labels in by_user.values())


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


class _Keys:
    """The columns that objects make. Keys that differ only in case or spacing are one column."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._folded = cache(fold)

    @property
    def columns(self) -> Columns:
        """The position and the name of each column that has been met."""
        return dict(enumerate(column_names(self._names.values())))

    def find(self, record: dict[str, Any]) -> list[tuple[Keys, Any]]:
        """Give a record's value for each column so far, and the way to it."""
        row = {}
        for keys, value in _flatten(record):
            name = ".".join(keys)
            # Two spellings in one record are two columns.
            column = f"\0{name}" if self._folded(name) in row else self._folded(name)
            self._names.setdefault(column, name)
            row[column] = keys, value
        if len(self._names) > limits.MAX_COLUMNS:
            parents = Counter(name.partition(".")[0] for name in self._names.values())
            ((parent, count),) = parents.most_common(1)
            message = f"The data is over the limit of {limits.MAX_COLUMNS:,} columns."
            if count > 1:
                message += f" {keys_as_columns(parent, self._names.values())}"
            raise InputError(message)
        return [row.get(column, ((), None)) for column in self._names]

    def values(self, record: dict[str, Any]) -> list[Any]:
        """Give a record's value for each column so far."""
        return [value for _, value in self.find(record)]


def _of_objects(records: dict[int, Any], keys: _Keys, source: Decoded) -> Original:
    """Write the objects back as they were nested."""
    names = list(keys.columns.values())

    def changed(record: dict[str, Any], cells: dict[str, Any]) -> dict[str, Any]:
        for name, value in cells.items():
            record = replaced(record, keys.find(record)[names.index(name)][0], value)
        return record

    def save(rows: Iterable[int], changes: Changes) -> bytes:
        chosen = (changed(records[number], dict(changes.get(number, {}))) for number in rows)
        return json_lines.encode(chosen, source)

    lifted = _annotated(records.items(), Report())
    values = {n: dict(zip(names, keys.values(record), strict=True)) for n, record in lifted}
    return Original(exact_frame(values, names), json_lines.SUFFIX, save)


def _flatten(record: dict[str, Any], above: Keys = ()) -> Iterator[tuple[Keys, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, (*above, key))
        else:
            yield (*above, key), value
