import re

from helpers import runs
from helpers.study import get_study, table_2


def test_it_searches_and_trains_on_a_users_file(rerun, three_classes):
    settings = {"seeds": "1,2", "search_batch_sizes": "8,16", "epochs": 2, "curve_points": 1}
    page = rerun("04", corpus=three_classes, corpora="sst,boolq", **settings)
    assert "of 60 test texts right" in page.text
    assert "commonest answer gets 33.3%" in page.text
    assert "full-text figure on sst, though not on boolq" in page.found
    assert "sst 62.9 (60.6 to 65.1) 60.3 no 50.1 62.2, 62.5, 61.1" in page.text
    assert "62.7 (61.1 to 64.4) 63.1 yes 62.2 63.1, 62.0, 62.1" in page.text
    assert "65.0 (63.4 to 66.6) 66.9 no 62.2 63.7, 62.2, 63.9" in page.text
    assert "agree with the paper's on rt and boolq, and are higher on sst" in page.found
    assert "sst 91.7 (90.3 to 92.8) 92.4 yes 50.1 91.7, 89.8, 91.7" in page.text
    assert "rt 85.2 (82.9 to 87.2) 85.2 yes 50.0 84.8, 84.4, 85.1" in page.text
    assert "On the full text we agree on sst and rt, and fall short on boolq" in page.found
    assert "**miss** its 66.9%" in page.found
    assert "clearly ahead of counting on: none" in page.withheld[-1]
    assert "imdb" not in page.text

    live, in_table = (
        re.findall(r"RIT-small gets ([\d.]+)%", page.text),
        r"RIT-small – – (\S+)",
    )
    standard, shuffled = re.findall(in_table, page.text)
    assert [shuffled] == live and float(standard) > 33.3
    assert "sst boolq three.csv" in page.text
    assert re.search(r"likelihood ratio 62\.4 57\.5 \d", page.text)
    assert "commonest answer 50.1 62.2 33.3" in page.text


def test_each_cell_at_the_published_scale_has_three_seeds():
    assert table_2.at_the_published_scale().seeds.map(len).tolist() == [3] * 6


def test_a_cell_at_another_scale_is_marked():
    cells = table_2.cells(table_2.recorded(runs.Store(), get_study("cpu"), ["imdb", "rt"]))
    ours = cells.set_index(["view", "system", "domain"]).sort_index()
    assert ours.mark["standard", "BERT-base (short recipe)"].to_dict() == {"imdb": "†‡", "rt": "†"}
    assert set(ours.mark[:, "BERT-tiny"]) == set(ours.mark["LR"]) == {""}
    assert ours.gap["LR", "likelihood ratio"].abs().max() < 0.001
