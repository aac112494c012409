"""`clean` writes the input's own format, and changes no cell that a removal does not touch."""

import codecs
import csv
import datetime
import gzip
import io
import json
import zipfile
from decimal import Decimal
from pathlib import Path

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import clean_data
from helpers.data.files import read_table
from helpers.data.files.table import open_original

pytestmark = pytest.mark.usefixtures("unprobed")


def delimited(separator, encoding, **dialect):
    def write(rows):
        text = io.StringIO(newline="")
        csv.writer(text, delimiter=separator, **dialect).writerows(
            [rows[0], *map(dict.values, rows)]
        )
        return text.getvalue().encode(encoding)

    def read(content):
        text = io.StringIO(content.decode(encoding), newline="")
        return list(csv.DictReader(text, delimiter=separator))

    return write, read


def write_workbook(rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for number, row in enumerate([rows[0], *map(dict.values, rows)], 1):
        for column, value in enumerate(row, 1):
            cell = book.active.cell(number, column, value)
            cell.data_type = "s" if isinstance(value, str) else cell.data_type
    book.save(content)
    return content.getvalue()


def read_workbook(content):
    header, *rows = openpyxl.load_workbook(io.BytesIO(content)).active
    assert "f" not in {cell.data_type for row in rows for cell in row}
    return [
        {name.value: cell.value for name, cell in zip(header, row, strict=True)} for row in rows
    ]


def write_parquet(rows):
    pq.write_table(pa.Table.from_pylist(rows), content := io.BytesIO())
    return content.getvalue()


def read_lines(content):
    return [json.loads(line) for line in content.splitlines()]


def write_lines(rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


FORMATS = {
    "a.csv": delimited(",", "utf-8"),
    "b.csv": delimited(";", "utf-8-sig", quoting=csv.QUOTE_ALL),
    "a.tsv": delimited("\t", "utf-16"),
    "a.jsonl": (write_lines, read_lines),
    "a.json": (lambda rows: json.dumps(rows, indent=1).encode(), read_lines),
    "a.parquet": (write_parquet, lambda content: pq.read_table(io.BytesIO(content)).to_pylist()),
    "a.xlsx": (write_workbook, read_workbook),
}
PIECES = [*" \t\n,;\"'=+-@\\0é\xa0😀", "\r\n", "e\u0301", "NA", "007", "#N/A"]
TEXT = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=30)
@given(
    cells=st.lists(st.tuples(TEXT, TEXT, TEXT, st.none() | st.integers(0, 2**63 - 1)), min_size=3),
    data=st.data(),
)
def test_a_cell_comes_back_as_it_was(tmp_path_factory, name, cells, data):
    write, read = FORMATS[name]
    rows = [
        {"note": note, "text": f"{start}word {n}{end}", "id": number, "label": "ab"[n % 2]}
        for n, (note, start, end, number) in enumerate(cells)
    ]
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(write(rows))
    rows = rows if name == "a.json" else read(path.read_bytes())
    original = open_original(path, None)
    numbered = dict(zip(original.cells.index, rows, strict=True))
    assert original.cells.text.tolist() == [row["text"] for row in rows]

    kept, edited = (sorted(data.draw(st.sets(st.sampled_from([*numbered])))) for _ in range(2))
    changes = {n: {"text": numbered[n]["text"].replace("word ", "")} for n in edited}
    assert read(original.save(kept, changes)) == [numbered[n] | changes.get(n, {}) for n in kept]


@pytest.fixture
def rows(noise):
    """Sixty rows. Every third text ends in a tag."""
    texts = noise.text[:60].str.encode("ascii", "ignore").str.decode("ascii")
    return [
        {"id": 2**62 + n if n else None, "text": f" {text}{' #ad' * (n % 3 == 0)}", "label": label}
        for n, (text, label) in enumerate(zip(texts, noise.label, strict=False))
    ]


def untagged(rows):
    return [row | {"text": row["text"].removesuffix(" #ad")} for row in rows]


def cleaned_files(path, **options):
    out = path.parent / "out"
    clean_data(path, out=out, **{"remove": "#ad"} | options)
    return {file.name: file.read_bytes() for file in sorted(out.glob("[!.]*"))}


def in_order(rows):
    return sorted(rows, key=lambda row: row["text"])


@pytest.mark.parametrize("name", FORMATS)
def test_only_the_phrase_goes(tmp_path, rows, name):
    write, read = FORMATS[name]
    (path := tmp_path / name).write_bytes(write(rows))
    ending = path.suffix + "l" * (path.suffix == ".json")
    files = cleaned_files(path)
    assert set(files) == {"left_out.csv", *(n + ending for n in ("train", "test", "test_hard"))}
    before = rows if name == "a.json" else read(path.read_bytes())
    after = read(files[f"train{ending}"]) + read(files[f"test{ending}"])
    assert in_order(after) == in_order(untagged(before))


@pytest.mark.parametrize(
    ("mark", "encoding", "named"),
    [(b"", "cp1252", None), (codecs.BOM_UTF16_BE, "utf-16-be", None), (b"", "cp1250", "cp1250")],
)
def test_lines_are_copied_byte_for_byte(tmp_path, rows, mark, encoding, named):
    head = ["Café reviews", "", "label\ttext"]
    lines = [f'{row["label"]}\t"{n}" {row["text"]}' for n, row in enumerate(rows)]
    content = mark + "\r\n".join(head + lines).encode(encoding)
    (path := tmp_path / "data.txt.gz").write_bytes(gzip.compress(content))
    files, found = cleaned_files(path, encoding=named), []
    for name in ("train.txt.gz", "test.txt.gz"):
        content = gzip.decompress(files[name])
        assert content.startswith(mark + "\r\n".join(head).encode(encoding))
        found += content.decode(encoding).split("\r\n")[3:-1]
    assert sorted(found) == sorted(line.removesuffix(" #ad") for line in lines)


def test_json_keeps_its_nesting_its_lists_and_its_digits(tmp_path, rows):
    more = '"a": ["a"], "b": [1, 2], "c": [{"start": 1}], "d": {}, "e": 0.12345678901234567890'
    template = '{{"data": {{"text": {}}}, "label": "{}", {}, "f": "\\ud83d"}}'

    def lines(rows):
        return sorted(template.format(json.dumps(r["text"]), r["label"], more) for r in rows)

    (path := tmp_path / "data.jsonl").write_text("\n".join(lines(rows)))
    files = cleaned_files(path)
    after = (files["train.jsonl"] + files["test.jsonl"]).decode().splitlines()
    assert sorted(after) == lines(untagged(rows))
    assert clean_data(path).train.iloc[0][["a", "b", "c"]].tolist() == [
        ["a"],
        [1, 2],
        [{"start": 1}],
    ]


def test_the_keys_that_rows_are_stored_under_are_kept(tmp_path, rows):
    (path := tmp_path / "data.json").write_text(
        json.dumps({f"k{n}": r for n, r in enumerate(rows)})
    )
    after = read_lines(cleaned_files(path)["train.jsonl"])
    assert all(row["id"] == rows[int(row["index"][1:])]["id"] for row in after)


def test_parquet_keeps_its_schema(tmp_path, rows):
    table = pa.Table.from_pylist(
        [
            row | {"text": {"body": row["text"], "stars": 3}, "price": Decimal("1.10")}
            for row in rows
        ]
    ).replace_schema_metadata({"made by": "a test"})
    pq.write_table(table, path := tmp_path / "data.parquet")
    after = pq.read_table(io.BytesIO(cleaned_files(path, text="text.body")["train.parquet"]))
    assert after.schema.equals(pq.read_schema(path), check_metadata=True)
    by_id = {row["id"]: {"body": row["text"], "stars": 3} for row in untagged(rows)}
    assert all(row["text"] == by_id[row["id"]] for row in after.to_pylist())
    assert set(clean_data(path, text="text.body").train["id"]) < set(by_id)


def test_a_workbook_keeps_its_dates_and_its_digits(tmp_path, rows):
    book = openpyxl.load_workbook(io.BytesIO(write_workbook(rows)))
    day = datetime.datetime(2021, 3, 1, 12, 30)
    book.active["D1"], book.active["E1"] = "day", "share"
    for number in range(2, 62):
        book.active.cell(number, 4, day).number_format = "dd/mm/yyyy"
        book.active.cell(number, 5, "0.30000000000000004").data_type = "n"
    book.save(path := tmp_path / "data.xlsx")
    sheet = openpyxl.load_workbook(io.BytesIO(cleaned_files(path)["test.xlsx"])).active
    assert (sheet["D2"].value, sheet["D2"].number_format) == (day, "dd/mm/yyyy")
    assert sheet["E2"].value == 0.1 + 0.2


def test_a_workbooks_line_breaks_survive_a_writer_in_text_mode(tmp_path, rows, monkeypatch):
    """On Windows, openpyxl's file of the sheet has a carriage return before each line feed."""
    rows = [row | {"text": "Two\nlines" + row["text"]} for row in rows]
    (path := tmp_path / "data.xlsx").write_bytes(write_workbook(rows))
    before = read_workbook(path.read_bytes())

    def as_on_windows(archive, file, name):
        archive.writestr(name, Path(file).read_bytes().replace(b"\n", b"\r\n"))

    monkeypatch.setattr(zipfile.ZipFile, "write", as_on_windows)
    files = cleaned_files(path)
    after = read_workbook(files["train.xlsx"]) + read_workbook(files["test.xlsx"])
    assert in_order(after) == in_order(untagged(before))


def test_fasttext_stays_fasttext(tmp_path, rows):
    def lines(rows):
        return sorted(f"__label__{row['label']}{row['text']}" for row in rows)

    (path := tmp_path / "reviews.train").write_text("\n".join(lines(rows)))
    files = cleaned_files(path)
    after = (files["train.txt"] + files["test.txt"]).decode().splitlines()
    assert sorted(after) == lines(untagged(rows))


def test_a_folder_gets_json_lines(tmp_path, rows):
    for n, row in enumerate(rows):
        (tmp_path / "texts" / row["label"]).mkdir(parents=True, exist_ok=True)
        (tmp_path / "texts" / row["label"] / f"{n}.txt").write_bytes(f"{row['text']}\r\n".encode())
    files = cleaned_files(tmp_path / "texts")
    after = read_lines(files["train.jsonl"] + files["test.jsonl"])
    assert {row["file"]: row["text"] for row in after} == {
        f"{row['label']}/{n}.txt": f"{row['text']}\r\n" for n, row in enumerate(untagged(rows))
    }


def test_a_dataframe_keeps_its_types_and_its_ids(tmp_path, rows):
    frame = pd.DataFrame(rows, dtype=object).astype({"id": "Int64", "label": "category"})
    frame = frame.assign(day=pd.Timestamp("2021-03-01"), tags=[["a"]] * 60)
    cleaned = clean_data(frame, remove="#ad", out=tmp_path)
    expected = frame.assign(text=frame.text.str.removesuffix(" #ad"))
    pd.testing.assert_frame_equal(pd.concat([cleaned.train, cleaned.test]).sort_index(), expected)
    first = read_lines((tmp_path / "train.jsonl").read_bytes())[0]
    more = {"day": "2021-03-01T00:00:00", "tags": ["a"]}
    assert first == untagged(rows)[cleaned.train.index[0]] | more
    keyed = clean_data(frame.set_axis([f"k{n}" for n in range(60)])).train
    assert keyed["index"].tolist() == [f"k{n}" for n in keyed.index]


def test_each_file_keeps_its_own_format_and_names(tmp_path, rows):
    (tmp_path / "a.parquet").write_bytes(write_parquet(rows[:40]))
    pd.DataFrame(rows[40:]).rename(columns={"text": "review"}).to_csv(tmp_path / "b.csv")
    files = cleaned_files(tmp_path / "a.parquet", test=tmp_path / "b.csv")
    assert list(files) == ["left_out.csv", "test.csv", "test_hard.csv", "train.parquet"]
    assert len(read_table(tmp_path / "out/test.csv")["review"]) == 20


def test_an_index_of_consecutive_ids_survives_parquet(tmp_path, rows):
    frame = pd.DataFrame(rows).drop(columns="id").set_axis(pd.RangeIndex(1001, 1061, name="id"))
    frame.to_parquet(path := tmp_path / "data.parquet")
    after = pd.read_parquet(io.BytesIO(cleaned_files(path, remove=())["test.parquet"]))
    pd.testing.assert_frame_equal(after, frame.loc[after.index], check_index_type=False)


def test_views_of_strings_and_half_an_emoji(tmp_path, rows):
    table = pa.Table.from_pylist(rows)
    table = table.set_column(1, "text", table["text"].cast(pa.string_view()))
    pq.write_table(table, path := tmp_path / "data.parquet")
    assert pq.read_schema(io.BytesIO(cleaned_files(path)["test.parquet"])) == pq.read_schema(path)
    rows[0]["text"] = "cut \ud83d #ad"
    (path := tmp_path / "data.json").write_text(json.dumps(rows))
    files = cleaned_files(path, overwrite=True)
    assert b'"cut \\ud83d"' in files["train.jsonl"] + files["test.jsonl"]


def test_a_text_that_pandas_saved_as_a_formula_is_kept_as_text(tmp_path, rows):
    rows[1]["text"] = "=) loved it"
    pd.DataFrame(rows).to_excel(path := tmp_path / "data.xlsx", index=False)
    files = cleaned_files(path)
    after = read_workbook(files["train.xlsx"]) + read_workbook(files["test.xlsx"])
    assert "=) loved it" in [row["text"] for row in after]
