"""CSV, its relatives and fastText. Whatever is not changed is copied, byte for byte."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import islice
from typing import NamedTuple

from helpers.data.files.writing import Changes, Original, exact_frame
from helpers.disk import Decoded

LINE_END = re.compile(r"\r{0,2}\n|\r")  # Python's csv module on Windows doubles the \r


class Field(NamedTuple):
    """A cell's value, and the way that it was written."""

    value: str
    written: str
    escape: str | None  # how it spells a quotation mark, or None if it is not quoted

    def rewritten(self, value: str, *, may_quote: bool) -> str:
        """Write another value in the same way."""
        if self.escape is None and not (may_quote and value.lstrip().startswith('"')):
            return value
        return '"' + value.replace('"', self.escape or '""') + '"'


def _lines(text: str) -> Iterator[tuple[str, str]]:
    """Give each line and its end. The last may borrow the end of the one before."""
    start, end = 0, "\n"
    for found in LINE_END.finditer(text):
        end = found[0]
        yield text[start : found.start()], end
        start = found.end()
    yield text[start:], end


def _fields(record: str, cells: list[str], separator: str) -> Iterator[Field]:
    """Cut a row's text where its cells end. Each takes as many separators as it holds."""
    pieces = iter(record.split(separator))
    for cell in cells:
        written = separator.join(islice(pieces, cell.count(separator) + 1))
        if written.count('"') == cell.count('"'):
            yield Field(written, written, None)
            continue
        inner = written[written.index('"') + 1 : written.rindex('"')]
        if inner.count("\\") > cell.count("\\"):
            yield Field(re.sub(r'\\"|""', '"', inner), written, '\\"')
        else:
            doubled = inner.count('"') > cell.count('"')
            yield Field(inner.replace('""', '"') if doubled else inner, written, '""')


def delimited(
    source: Decoded,
    rows: Mapping[int, list[str]],
    body: Iterable[int],
    columns: Mapping[int, str],
    *,
    separator: str,
    quoted: bool,
    head: int,
) -> Original:
    """Match the `rows` that were read to their text. The first `head` open every file."""
    lines, records = _lines(source.text), {}
    for number, cells in rows.items():
        *inner, (last, end) = islice(lines, sum(cell.count("\n") for cell in cells) + 1)
        records[number] = "".join(map("".join, inner)) + last, end

    def fields(number: int) -> Iterator[tuple[str, Field]]:
        found = _fields(records[number][0], rows[number], separator)
        return ((columns.get(at, ""), field) for at, field in enumerate(found))

    def rewrite(number: int, new: Mapping[str, str]) -> str:
        return separator.join(
            field.rewritten(new[name], may_quote=quoted) if name in new else field.written
            for name, field in fields(number)
        )

    values = {number: {name: field.value for name, field in fields(number)} for number in body}
    suffix = ".tsv" if separator == "\t" else ".csv"
    save = _saver(source, records, rewrite, head)
    return Original(exact_frame(values, columns.values()), suffix, save)


def fasttext(source: Decoded, labels: Mapping[int, str], label: re.Pattern[str]) -> Original:
    """Part each line into its text, and whatever the pattern `label` matches."""
    records = dict(enumerate(_lines(source.text), 1))

    def rewrite(number: int, new: Mapping[str, str]) -> str:
        marks = (found[0].rstrip() for found in label.finditer(records[number][0]))
        return " ".join([*marks, new["text"]])

    values = {n: {"text": label.sub("", records[n][0]), "label": labels[n]} for n in labels}
    return Original(
        exact_frame(values, ["text", "label"]), ".txt", _saver(source, records, rewrite)
    )


def _saver(
    source: Decoded,
    records: Mapping[int, tuple[str, str]],
    rewrite: Callable[[int, Mapping[str, str]], str],
    head: int = 0,
) -> Callable[[Iterable[int], Changes], bytes]:
    def save(rows: Iterable[int], changes: Changes) -> bytes:
        lines = (
            (rewrite(n, changes[n]) if n in changes else records[n][0]) + records[n][1]
            for n in (*range(1, head + 1), *rows)
        )
        return source.encode("".join(lines))

    return save
