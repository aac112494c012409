"""The files that `run --assets` writes."""

import base64

import pandas as pd
import pytest

from helpers import show, stats
from helpers.cli import main
from helpers.show import assets


def test_a_table_as_csv_holds_numbers_and_no_formula(monkeypatch):
    shown = []
    monkeypatch.setenv(assets.VARIABLE, "1")
    monkeypatch.setattr(show.results, "display", lambda bundle, **_: shown.append(bundle))
    result = stats.mcnemar_test([1] * 6 + [0] * 4, [0] * 10)
    show.table(pd.DataFrame({"gain": [result]}, ["=1+1"]), caption="Gains.", source=None)
    sheet = base64.b64decode(shown[0][assets.MIME]["files"]["csv"]).decode("utf-8-sig")
    header, row = (line.split(",") for line in sheet.splitlines())
    assert header == ["", "gain", "gain low", "gain high", "gain p"]
    assert row[0] == "'=1+1"
    assert list(map(float, row[1:])) == [0.6, *result.interval, result.pvalue]


@pytest.mark.slow
def test_a_chapters_assets(tmp_path):
    notebook, folder = tmp_path / "out.ipynb", tmp_path / "assets"
    assert main(["run", "07", "-o", str(notebook), "--assets", str(folder)]) == 0
    (figure,) = folder.glob("07-figure-*_a-leaderboard-*_the-ranks-*")
    assert figure.read_bytes().startswith(b"%PDF")
    (table,) = folder.glob("07-table-*_how-many-of-*.csv")
    shuffled = pd.read_csv(table, index_col=0).shuffled
    assert shuffled["Holm"] != round(shuffled["Holm"], 2)  # which is how the page shows it
    written = table.with_suffix(".tex").read_text(encoding="utf-8")
    assert f"& {shuffled['Holm']:.2f} &" in written
    assert assets.MIME not in notebook.read_text(encoding="utf-8")
