"""The command run, which starts a kernel."""

import re

import nbformat
import pandas as pd
import pytest
from bs4 import BeautifulSoup

pytestmark = pytest.mark.slow

HOSTILE = "<script>alert(1)</script> $x$ {{ y }} | *not* `a` [link](b)"


def test_a_page_stands_alone_and_users_text_stays_text(command, three_classes, tmp_path):
    rows, path = pd.read_csv(three_classes), tmp_path / "$a$ <b>.csv"
    rows.replace({"label": {"mixed": f"z {HOSTILE}"}}).to_csv(path, index=False)
    options = ["-p", "corpus", path, "-p", "corpora", f"{path},sst", "-p", "smoothing", "1"]
    assert command("run", "03", *options, "-o", tmp_path / "page.html")[0] == 0
    page = BeautifulSoup((tmp_path / "page.html").read_text(), "html.parser")
    assert not page.select("script[src], link, img:not([src^='data:'])")
    assert not any("alert(1)" in script.text for script in page.select("script"))
    for script in page.select("script"):
        script.decompose()
    assert HOSTILE in page.text
    assert "$a$ <b>.csv" in page.text
    assert str(tmp_path) not in page.text
    assert "{cite" not in page.text


def test_a_rerun_shows_its_own_parameters_and_a_notebook_is_plain(command, tmp_path):
    for name in ("page.html", "page.ipynb"):
        assert command("run", "01", "-p", "patients", "6000", "-o", tmp_path / name)[0] == 0
    page = BeautifulSoup((tmp_path / "page.html").read_text(), "html.parser").text
    assert re.findall(r"patients(?:: \w+)? = ([\d_]+)", page) == ["6000", "6000"]
    cells = nbformat.read(tmp_path / "page.ipynb", 4).cells
    assert not any(re.search(r"```\{|\{cite|^\(.*\)=$", cell.source, re.M) for cell in cells)
    hidden = [cell for cell in cells if "remove-input" in cell.metadata.get("tags", [])]
    assert hidden and all(cell.metadata.jupyter.source_hidden for cell in hidden)


def test_bad_input_inside_a_chapter_is_one_message(command, tmp_path):
    status, _, errors = command(
        "run", "02", "-p", "corpus", "yelp-sample", "-o", tmp_path / "a.ipynb"
    )
    assert (status, errors.count("\n")) == (2, 1)
    assert "yelp-sample is not distributed" in errors
    assert not (tmp_path / "a.ipynb").exists()
