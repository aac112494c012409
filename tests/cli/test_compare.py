"""The command compare."""

import json
import shutil
import subprocess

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
    row = r"a\_b \& 50\% \{x\} \textbackslash{}y & 75.0 & 68.6 to 80.5 & 1 & 2–3 & $-$15.0"
    assert row in table.read_text(encoding="utf-8")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_table_compiles(results, tmp_path):
    assert main(["compare", results, "--latex", str(tmp_path / "table.tex")]) == 0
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
        (["--alpha", "5"], "alpha must be"),
    ],
)
def test_bad_options(results, options, message, capsys):
    assert main(["compare", results, *(o.replace("INPUT", results) for o in options)]) == 2
    assert message in capsys.readouterr().err
