"""The command compare."""

import base64
import json
import re
import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup

from helpers.cli import main

ODD = [r"a_b & 50% {x} \y", "[1] <script>$x^2$</script> ~#|", "模型 ą é α"]


@pytest.fixture
def results(tmp_path):
    right = {name: [1] * n + [0] * (200 - n) for name, n in zip(ODD, (150, 180, 151), strict=True)}
    pd.DataFrame(right).to_csv(path := tmp_path / "results.csv", index_label="id")
    return str(path)


def test_it_answers_in_words(results, capsys):
    assert main(["compare", results, "--margin", "0.03"]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert f"Only {ODD[1]} could be the best. Of 3 pairs: different, 2; alike, 1; open, 0." in said
    assert f"{ODD[1]} (90.0, 1 run) was significantly better than {ODD[0]} (75.0, 1 run)" in said
    assert "McNemar's test, p < 0.0001 after Holm's correction for 3 comparisons" in said
    assert "McNemar's test, because" in said


def test_json_has_its_fixed_fields(results, capsys):
    assert main(["compare", results, "--against", ODD[0], "--json", "-"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["format_version"] == 1
    assert " ".join(found["systems"][0]) == "test_set system score interval runs n rank"
    fields = "test_set first second difference interval pvalue corrected test verdict detectable"
    assert " ".join(found["comparisons"][0]) == fields
    assert [(one["first"], one["verdict"]) for one in found["comparisons"]] == [
        (ODD[1], "better"),
        (ODD[2], "open"),
    ]


def test_names_stay_text(results, tmp_path):
    page, table = tmp_path / "page.html", tmp_path / "table.tex"
    assert main(["compare", results, "--html", str(page), "--latex", str(table)]) == 0
    soup = BeautifulSoup(page.read_bytes(), "html.parser")
    assert not soup.script and soup.img["src"].startswith("data:")
    assert {cell.text for cell in soup.select("tbody th")} >= set(ODD)
    assert r"a\_b \& 50\% \{x\} \textbackslash{}y & 75.0 \\" in table.read_text(encoding="utf-8")


@pytest.fixture
def seeds(tmp_path):
    """Three runs of each system: the first leads on rt, and ties with the second on sst."""
    right = {"rt": (180, 120, 100), "sst": (150, 152, 90)}
    rows = [
        (test_set, name, run, at, int(at < count + 2 * run))
        for test_set, counts in right.items()
        for name, count in zip(ODD, counts, strict=True)
        for run in (-1, 0, 1)
        for at in range(200)
    ]
    table = pd.DataFrame(rows, columns=["dataset", "model", "seed", "id", "correct"])
    table.to_csv(path := tmp_path / "seeds.csv", index=False)
    return str(path)


def opening(capsys):
    return " ".join(capsys.readouterr().out.partition("\n\n")[0].split())


def test_the_first_line_answers_over_several_test_sets(seeds, capsys):
    assert main(["compare", seeds]) == 0
    assert opening(capsys) == (
        f"{ODD[0]} has the highest accuracy on rt, and is better than {ODD[1]} and {ODD[2]} there. "
        f"{ODD[1]} has the highest accuracy on sst, and is better than {ODD[2]} there."
    )
    assert main(["compare", seeds, "--against", ODD[0], "--lower-is-better"]) == 0
    assert opening(capsys).startswith(
        f"{ODD[1]} is better than {ODD[0]}, with a lower accuracy, on rt. It is open on sst."
    )


def test_among_many_it_says_whom_the_best_one_beats(tmp_path, capsys):
    right = {f"m{count}": np.arange(200) < count for count in (180, 179, *range(100, 150, 5))}
    pd.DataFrame(right).to_csv(path := tmp_path / "many.csv", index_label="id")
    assert main(["compare", str(path)]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert said.startswith(
        "m180 has the highest mean score, and is better than m145, m140, m135 and 7 more. It "
        "cannot be told from m179."
    )
    assert (
        "m180 is better than m145, m140, m135, m130, m125, m120, m115, m110, m105 and m100" in said
    )


def test_the_table_has_a_column_for_each_test_set_and_the_best_in_bold(seeds, capsys):
    assert main(["compare", seeds, "--latex", "-"]) == 0
    rows = [row.rsplit(" & ", 2)[1:] for row in capsys.readouterr().out.split(" \\\\\n")[:-1]]
    assert rows == [
        ["rt", "sst"],
        [r"\textbf{90.0 ± 1.0}", r"\textbf{75.0 ± 1.0}"],
        ["60.0 ± 1.0", r"\textbf{76.0 ± 1.0}"],
        ["50.0 ± 1.0", "45.0 ± 1.0"],
    ]


@pytest.mark.slow
def test_the_figure_can_be_read_on_a_phone(results, tmp_path):
    page = tmp_path / "page.html"
    assert main(["compare", results, "--html", str(page)]) == 0
    source = BeautifulSoup(page.read_bytes(), "html.parser").img["src"]
    svg = base64.b64decode(source.partition(",")[2]).decode()
    pixels = 350 / float(re.search(r'viewBox="0 0 ([\d.]+)', svg)[1])  # a phone's column
    assert min(map(float, re.findall(r"font(?:-size)?: ([\d.]+)px", svg))) * pixels >= 11


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="TeX is not installed: no pdflatex")
@pytest.mark.parametrize("options", [[], ["--against", ODD[0]]])
def test_the_table_compiles(seeds, options, tmp_path):
    assert main(["compare", seeds, *options, "--latex", str(tmp_path / "table.tex")]) == 0
    paper = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    (tmp_path / "paper.tex").write_text(paper)
    command = ["pdflatex", "-halt-on-error", "-interaction=batchmode", "paper.tex"]
    assert subprocess.run(command, cwd=tmp_path, capture_output=True).returncode == 0


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--json", "INPUT"], "would overwrite an input"),
        (["--json", "-", "--latex", "-"], "the same file"),
        (["--systems", ODD[0]], "nothing to compare"),
        (["--against", "best"], "Unknown system 'best'"),
        (["--margin", "2"], "write 0.02"),
        (["--deterministic", "rule"], "Unknown system 'rule'"),
        (["--metric", "bleu"], "no metric 'bleu' here"),
        (["--alpha", "5"], "alpha must be"),
    ],
)
def test_bad_options(results, options, message, capsys):
    assert main(["compare", results, *(o.replace("INPUT", results) for o in options)]) == 2
    assert message in capsys.readouterr().err
