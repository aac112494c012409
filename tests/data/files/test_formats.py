"""However a table is saved, it reads the same, or is refused for a stated cause."""

import csv
import gzip
import io
import json
import subprocess
import sys
import tracemalloc

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers.data import limits
from helpers.data.files import read_labelled, read_table
from helpers.errors import InputError
from helpers.text.stopwords import load_stop_words

TEXTS = [
    "A fine film, and a café scene to love.",
    'Dull; it is "not" good at all',
    "Two lines,\nboth of them kind",
    "The plot – such as it is – goes nowhere",
    "NA",
    "null",
]
LABELS = ["pos", "neg"] * 3
FRAME = pd.DataFrame({"text": TEXTS, "label": LABELS})
CSV = FRAME.to_csv(index=False)
JSONL = FRAME.to_json(orient="records", lines=True)
PLAIN = "It was good,pos\nIt was bad,neg\nI liked it a lot,pos\nI hated all of it,neg\n"


def workbook(**sheets):
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


ROWS = [["text", "label"], *FRAME.to_numpy().tolist()]
SAME = {
    "plain.csv": CSV,
    "capitals.CSV": CSV,
    "misnamed.xls": FRAME.to_csv(index=False, sep="\t"),
    "semicolons.csv": FRAME.to_csv(index=False, sep=";"),
    "pipes.txt": FRAME.to_csv(index=False, sep="|"),
    "declared.csv": "sep=~\n" + FRAME.to_csv(index=False, sep="~"),
    "indexed.csv": FRAME.to_csv(),
    "r.csv": FRAME.to_csv(index_label=False),
    "quoted.csv": FRAME.to_csv(index=False, quoting=csv.QUOTE_ALL),
    "backslashes.csv": CSV.replace('""', '\\"'),
    "crlf.csv": CSV.replace("\n", "\r\n"),
    "cr.csv": CSV.replace("\n", "\r"),
    "crcrlf.csv": CSV.replace("\n", "\r\r\n"),
    "unended.csv": CSV.rstrip(),
    "decomposed.csv": CSV.replace("é", "e\u0301"),
    "titled.csv": "Reviews\nExported,2024\n\n" + CSV,
    "titled-unusual.csv": "Reviews,\n,\n" + CSV.replace("text,label", "Kommentar,Urteil"),
    "gaps.csv": CSV.replace("NA,", ",\n  \nNA,") + ",\n\n",
    "pasted.csv": CSV.replace("NA,", "\ufefftext,label\nNA,"),
    "header.csv": CSV.replace("text,label", " TEXT , Label "),
    "class-as-name.csv": CSV.replace("text,label", "text,pos"),
    "numbered.csv": CSV.replace("text,label", "0,1"),
    "headless.txt": FRAME.to_csv(index=False, header=False, sep=";"),
    "fenced.csv": f"```csv\n{CSV}```\n",
    "packed.csv.gz": gzip.compress(CSV.encode()),
    **{
        f"{encoding}.csv": CSV.encode(encoding)
        for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "lines.jsonl": JSONL,
    "lines.txt": JSONL,
    "lines.jsonl.gz": gzip.compress(JSONL.encode("utf-16")),
    "keys.jsonl": JSONL.replace('"label"', '"Label "', 1),
    "wrapped.json": json.dumps({"version": 1, "data": FRAME.to_dict("records")}, indent=2),
    "lists.json": json.dumps(FRAME.to_dict("list")),
    **{
        f"{orient}.json": FRAME.to_json(orient=orient)
        for orient in ("records", "columns", "index", "split", "table", "values")
    },
    "joined.jsonl": JSONL.replace("\n", "\n\ufeff", 1),
    "plain.parquet": FRAME.to_parquet(),
    "categories.parquet": FRAME.astype("category").set_axis(list("abcdef")).to_parquet(),
    "plain.xlsx": workbook(data=ROWS),
    "later.xlsx": workbook(notes=[["Read me"]] * 9, data=[["Title"], [], *ROWS]),
}


@pytest.fixture
def save(tmp_path):
    def write(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize("name", SAME)
def test_every_way_of_saving_reads_the_same(save, name):
    data = read_labelled(save(SAME[name], name))
    assert data.rows.to_dict("list") == {"text": TEXTS, "label": LABELS}
    assert data.classes == ("neg", "pos")


@given(
    texts=st.lists(st.text("ab ,;|\t\"\n'é", min_size=1).filter(str.strip), min_size=4, max_size=8),
    separator=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    order=st.permutations(["text", "label"]),
)
def test_valid_csv_is_never_repaired(tmp_path_factory, texts, separator, quoting, order):
    path = tmp_path_factory.getbasetemp() / "valid.csv"
    frame = pd.DataFrame({"text": texts, "label": (LABELS * 2)[: len(texts)]})
    frame[order].to_csv(path, index=False, sep=separator, quoting=quoting)
    assert read_labelled(path).rows["text"].tolist() == [text.strip() for text in texts]


@pytest.mark.parametrize("header", ["text,label\n", ""])
@pytest.mark.parametrize(
    "texts",
    [
        ['"Great" is the word', 'A 5" screen'],
        ['"Never closed', "nor here"],
        ['"Opens here', 'and closes here"'],
        ["Well, well, well", "No,thanks"],
        ["Fine", '"So" good, really'],
    ],
)
def test_unquoted_texts_stay_as_typed(save, header, texts):
    data = read_labelled(save(f"{header}{texts[0]},pos\n{texts[1]},neg\n{PLAIN}"))
    assert data.rows["text"].tolist()[:2] == texts
    assert data.rows["label"].tolist() == LABELS
    assert any(note.startswith("Kept") for note in data.notes)


def test_a_first_text_that_sounds_like_a_name_is_still_a_text(save):
    assert read_labelled(save(f"Nice text,pos\n{PLAIN}")).rows.loc[1, "text"] == "Nice text"


def test_a_file_that_never_quotes_keeps_every_quotation_mark(save):
    texts = [f'"Film {n}" is fine' for n in range(11)] + ['"All of it quoted"']
    lines = [f"{text}\t{n % 2}\n" for n, text in enumerate(texts)]
    assert read_labelled(save("".join(lines))).rows["text"].tolist() == texts


@pytest.mark.parametrize("other", ['He said "no" twice', '"So" good'])
def test_one_bare_quotation_mark_shows_that_a_file_is_not_quoted(save, other):
    texts = ['"All of it quoted"', other, "Plain, this one", "And this"]
    lines = [f"{text}\t{n % 2}\n" for n, text in enumerate(texts)]
    assert read_labelled(save("text\tlabel\n" + "".join(lines))).rows["text"].tolist() == texts


def test_quotation_marks_that_were_not_doubled(save):
    data = read_labelled(save(f'text,label\n"A "fine" film, that",pos\n"Bad, too",neg\n{PLAIN}'))
    assert data.rows["text"].tolist()[:2] == ['A "fine" film, that', "Bad, too"]


def test_escaped_quotation_marks_in_cells_that_span_lines(save):
    texts = ['One line\nshe said "no" twice', 'It is 5"', "In C:\\new, then", '"Yes",\nhe said']
    cells = (text.replace('"', '\\"') for text in texts)
    content = "label,text\n" + "".join(f'{n % 2},"{cell}"\n' for n, cell in enumerate(cells))
    assert read_labelled(save(content)).rows["text"].tolist() == texts


@pytest.mark.parametrize("names", [["v1", "v2", ""], ["v1", "v2", "Unnamed: 2"], None])
@pytest.mark.parametrize("name", ["data.csv", "data.xlsx"])
def test_texts_that_run_into_unnamed_columns_are_refused(save, names, name):
    rows = [[f"c{n % 2}", f"this is text {n}", "and its end" * (n == 3)] for n in range(8)]
    rows = [names, *rows] if names else rows
    plain = "".join(",".join(row) + "\n" for row in rows)
    with pytest.raises(InputError, match=f"no column name at the end of row {5 if names else 4},"):
        read_labelled(save(workbook(data=rows) if name.endswith("xlsx") else plain, name))


def test_a_remark_beside_a_label_is_no_part_of_a_text(save):
    assert len(read_labelled(save(f"text,label,\n{PLAIN}Odd one,pos,check\n")).rows) == 5
    with pytest.raises(InputError, match="no column name at the end of row 6,"):
        read_labelled(save(f"text,label,\n{PLAIN}Odd, that,pos\n"))


def test_a_formatted_cell_in_the_last_column_adds_nothing(save):
    book, content = openpyxl.load_workbook(io.BytesIO(SAME["plain.xlsx"])), io.BytesIO()
    for row in range(1, 9):
        book.active.cell(row, 16_384).number_format = "0.00"
    book.save(content)
    table = read_table(save(content.getvalue(), "wide.xlsx"))
    assert table.to_dict("list") == {"text": TEXTS, "label": LABELS}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("Хороший фильм", "cp1251"), ("这部电影非常好看", "gbk"), ("とても面白い映画", "euc_jp")],
)
def test_another_script_in_its_code_page_is_refused(save, text, encoding):
    path = save(f"text,label\n{text},pos\n{PLAIN}".encode(encoding))
    with pytest.raises(InputError, match="name its encoding"):
        read_labelled(path)
    assert read_labelled(path, encoding=encoding).rows.loc[2, "text"] == text


def test_a_code_page_that_passes_for_windows_1252_is_noted(save):
    text, encoding, misread = "Słaby żart", "cp1250", "S³aby"
    path = save(f"text,label\n{text},pos\n{PLAIN}".encode(encoding))
    (note,) = read_labelled(path).notes
    assert f"as cp1252, which gives {misread!r}" in note
    assert "--encoding" in note
    named = read_labelled(path, encoding=encoding)
    assert (named.rows.loc[2, "text"], named.notes) == (text, ())
    assert read_table(path, encoding=encoding).loc[2, "text"] == text
    for wrong, message in (("utf-8", "not utf-8 text"), ("polish", "no text encoding 'polish'")):
        with pytest.raises(InputError, match=message):
            read_table(path, encoding=wrong)


def test_terminal_colours_do_not_change_the_encoding(save):
    texts = ["\x1b[32mcafé\x1b[0m", *(f"it is line {n} of a long and plain log" for n in range(99))]
    lines = (f"{text},{n % 2}\n" for n, text in enumerate(texts))
    assert read_labelled(save("text,label\n" + "".join(lines))).rows.text.tolist() == texts


def test_a_file_in_two_encodings_is_reported(save):
    data = read_labelled(save(CSV.encode().replace("–".encode(), b"\x96")))
    assert "which gives 'cafÃ©'" in data.notes[0]


@pytest.mark.parametrize("named", [None, "utf-8"])
def test_a_broken_character_is_told_its_row(tmp_path, named):
    rows = [f'"It’s row\n{n}",{n % 2}\n'.encode() for n in range(2, 60)]
    rows[40] = rows[40].replace("’".encode(), b"\xe2\x80")
    (path := tmp_path / "data.csv").write_bytes(b"text,label\n" + b"".join(rows))
    with pytest.raises(InputError, match="is UTF-8, but row 42 has a broken character") as error:
        read_table(path, encoding=named)
    assert "--encoding" not in str(error.value)


@pytest.mark.parametrize(
    ("saved", "named"), [("utf-32", None), ("utf-16-be", None), ("cp1250", "cp1250")]
)
def test_stop_lists_are_decoded_alike(save, saved, named):
    path = save("albo\nktóry\nże\nżeby\n".encode(saved), "words.txt")
    assert load_stop_words(path, encoding=named) == ("albo", "który", "że", "żeby")


@pytest.mark.parametrize("name", ["wide.csv", "wide.jsonl"])
def test_unused_columns_take_little_memory(save, monkeypatch, name):
    monkeypatch.setattr("helpers.data.files.grid.SAMPLE_ROWS", 50)
    frame = pd.DataFrame(10, range(3_000), range(100)).assign(text="a b", label=[0, 1] * 1_500)
    lines = (
        frame.to_csv(index=False) if "csv" in name else frame.to_json(orient="records", lines=True)
    )
    path = save(lines, name)
    tracemalloc.start()
    rows = read_labelled(path).rows
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert rows.shape == (3_000, 2)
    assert peak < 40 * frame.size  # a string of its own for each cell would take over 50 bytes


def test_all_columns_are_as_the_file_spells_them(save):
    path = save("ID;Review;Y;w\n007;a b;1.0;0,5\n8;;1;1\n9;c d;1;\n10;e f;0;2\n11;g h;0;3\n")
    assert read_labelled(path).source is None
    data = read_labelled(path, all_columns=True)
    assert data.source.index.equals(data.rows.index)
    assert data.source.loc[2].to_dict() == {"ID": "007", "Review": "a b", "Y": "1.0", "w": "0,5"}


@pytest.mark.parametrize(
    "part", [FRAME.to_dict("records"), FRAME.to_dict("list"), FRAME.to_dict(), ROWS]
)
def test_json_with_several_splits(save, part):
    with pytest.raises(InputError, match=r"'train', 'test'\. Save each to a file of its own"):
        read_labelled(save(json.dumps({"train": part, "test": part}), "all.json"))
    assert read_labelled(save(json.dumps(part), "train.json")).rows["text"].tolist() == TEXTS


def test_rows_are_numbered_as_a_spreadsheet_shows_them(save):
    data = read_labelled(save('Title\ntext,label\n"a\nb",x\n\nc,y\n,x\nd,\ne,#N/A\nf,x\ng,y\n\n'))
    assert data.rows.index.tolist() == [3, 5, 9, 10]
    assert data.dropped == {"empty row": (4,), "no text": (6,), "no label": (7, 8)}
    assert data.notes == ("Took row 2 as the header and skipped row 1.",)


def test_json_lines_are_numbered_by_line_and_flattened(save):
    path = save('{"a": {"b": 1}, "t": "cut \\ud83d"}\n\n{"a": {"b": 2}, "t": ["x"]}\n', "a.jsonl")
    assert read_table(path).to_dict() == {"a.b": {1: 1, 3: 2}, "t": {1: "cut ?", 3: "x"}}
    assert read_table(save('{"t": ["x", "y"], "u": 1}', "b.jsonl")).t.tolist() == [["x", "y"]]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", "2.0"], [1, 2]),
        (["0,5", "1.250,5"], [0.5, 1250.5]),
        (["1,250.5", "3"], [1250.5, 3]),
        (["1,250", "2,500"], ["1,250", "2,500"]),
        (["TRUE", "false"], [True, False]),
        (["007", "12"], ["007", "12"]),
        (["1", "None"], ["1", "None"]),
    ],
)
def test_columns_get_a_type_only_when_it_is_certain(save, cells, expected):
    path = save("id;value\n" + "".join(f"{n};{cell}\n" for n, cell in enumerate(cells)))
    assert read_table(path)["value"].tolist() == expected


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("score\n0,5\n0,25\n", {"score": [0.5, 0.25]}),
        ("1\n0\n1\n", {"column 1": [1, 0, 1]}),
        ("prediction\npos\nneg\n", {"prediction": ["pos", "neg"]}),
        ("text\nWell, yes\nNo, no\n", {"text": ["Well, yes", "No, no"]}),
    ],
)
def test_a_single_column(save, content, expected):
    assert read_table(save(content)).to_dict("list") == expected


def test_a_folder_per_class(save, tmp_path):
    for n, (text, label) in enumerate(zip(TEXTS, LABELS, strict=True)):
        save(text.encode("utf-16" if n else "cp1252"), f"{label}/{n}.txt")
    for name in ("README", "pos/.DS_Store", "pos/Thumbs.db", "__MACOSX/pos/1.txt"):
        save("ignored", name)
    save("", "pos/9.txt")
    data = read_labelled(tmp_path, keep=["file"])
    assert data.rows.sort_values("file", key=lambda name: name.str[4:])["text"].tolist() == TEXTS
    assert (data.classes, data.dropped) == (("neg", "pos"), {"no text": (7,)})


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("a.csv", "needs a subfolder of texts for each class, or name one of its files: 'a.csv'"),
        ("train/pos/a.txt", "splits, not classes"),
        ("pos/a.csv", "'pos/a.csv' is a table"),
    ],
)
def test_other_folders_are_refused(save, tmp_path, file, message):
    save("words", file)
    with pytest.raises(InputError, match=message):
        read_table(tmp_path)


REFUSED = {
    "empty.csv": (" \n", "The file is empty"),
    "header.csv": ("text,label\n", "no rows of data"),
    "nothing.json": ("[]", "no rows of data"),
    "in-quote.csv": (CSV[: CSV.index("of them")], "truncated: a quote in row 4 never closes"),
    "in-row.csv": (CSV[: CSV.index("nowhere")], "truncated: its last row, 5, has 1 of 2 cells"),
    "in-letter.csv": (CSV.encode().partition(b"\x93")[0], "truncated: its last row, 5"),
    "wide.csv": (CSV.encode("utf-16")[:-1], "not text in UTF-8, UTF-16.* If it is whole"),
    "cut.gz": (gzip.compress(CSV.encode())[:-9], "gzip file is truncated"),
    "cut.jsonl": (JSONL[:-9], "truncated: the JSON that starts on line 6"),
    "cut.parquet": (FRAME.to_parquet()[:-9], "Parquet file is truncated"),
    "cut.xlsx": (SAME["plain.xlsx"][:-99], "workbook is truncated"),
    "python.jsonl": (JSONL + "{'text': 'a', 'label': 1}", "Line 7, column 2 is not valid JSON"),
    "deep.json": ("[" * 100_000, "nested too deeply"),
    "splits.json": ('{"train": [{"a": 1}], "test": [{"a": 2}]}', "several lists of rows"),
    "remark.csv": (f"text,label\n{PLAIN}Odd one,pos,check\n", "Row 6 has 3 cells, but the table"),
    "unnamed.csv": ("text,label\n" + PLAIN.replace("\n", ",web\n"), "Row 2 has 3 cells"),
    "stray.csv": (CSV + '"So" good,pos\n', "Row 8 is not valid CSV"),
    "comma.jsonl": (JSONL[:-2] + ",}", "Line 6, column (29|30) is not valid JSON"),
    "marks.csv": ("text,label\na" + "\u0301\u0316" * 200_000 + ",x\n", "1,000 combining marks"),
    "old.xls": (b"\xd0\xcf\x11\xe0" + bytes(99), "Save it as xlsx or CSV"),
    "page.csv": ("<!DOCTYPE html>\n<p>", "a web page"),
    "noise.csv": (bytes(range(256)), "not text"),
    "long.csv": (f"text,label\n{'a' * 1_000_001},x\n", "Row 2 has a cell over the limit"),
    "longer.csv": (f"text,label\n{'a' * 2_000_001},x\n", "Row 2 has a cell over the limit"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_refusals_name_the_file_and_the_cause(save, name):
    content, message = REFUSED[name]
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        read_table(save(content, name))


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="no such file or folder"):
        read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("name", ["plain.csv", "lines.jsonl", "plain.parquet", "plain.xlsx"])
@pytest.mark.parametrize(
    ("limit", "value", "unit"),
    [("BYTES", 99, "MB"), ("ROWS", 3, "rows"), ("COLUMNS", 1, "columns"), ("CELLS", 9, "cells")],
)
def test_limits(save, monkeypatch, name, limit, value, unit):
    monkeypatch.setattr(limits, f"MAX_{limit}", value)
    with pytest.raises(InputError, match=f"over the limit of .* {unit}"):
        read_table(save(SAME[name], name))


@pytest.mark.parametrize("name", ["data.gz", "data.parquet", "data.xlsx"])
def test_the_size_limit_holds_after_unpacking(save, monkeypatch, name):
    rows = [["word " * 2_000, "x"]] * 20
    content = {
        "data.gz": gzip.compress(bytes(200_000)),
        "data.parquet": pd.DataFrame(rows, columns=["text", "label"]).to_parquet(),
        "data.xlsx": workbook(data=rows),
    }[name]
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    assert len(content) < limits.MAX_BYTES
    with pytest.raises(InputError, match=r"over the limit of 0\.1 MB, unpacked"):
        read_table(save(content, name))


def test_only_workbooks_need_openpyxl(save):
    script = (
        "import sys; sys.modules['openpyxl'] = None; from helpers.data.files import read_table; "
        "print([len(read_table(path)) for path in sys.argv[1:]])"
    )
    paths = [save(SAME[name], name) for name in ("packed.csv.gz", "lines.jsonl", "plain.parquet")]
    done = subprocess.run([sys.executable, "-c", script, *paths], capture_output=True, text=True)
    assert done.stdout == "[6, 6, 6]\n", done.stderr
