import re


def test_it_searches_and_trains_on_a_users_file(rerun, three_classes):
    settings = {"seeds": "1,2", "search_batch_sizes": "8,16", "epochs": 2, "curve_points": 1}
    page = rerun("04", corpus=three_classes, corpora="sst,boolq", **settings)
    assert "On the 60 test texts of three.csv" in page.text
    assert "commonest answer scores 33.3%" in page.text
    assert "falls short on boolq, by 4.9 points" in page.found
    assert "66.9% is **not reproduced**" in page.found
    assert "sst 62.9 (60.6 to 65.1) 60.3 50.1 62.2, 62.5, 61.1" in page.text
    assert "62.7 (61.1 to 64.4) 63.1 62.2 63.1, 62.0, 62.1" in page.text
    assert "65.0 (63.4 to 66.6) 66.9 62.2 63.7, 62.2, 63.9" in page.text
    assert "boolq and rt agree with the paper. On sst we score too high" in page.found
    assert "On its stop words, agreement says little" in page.found
    assert "the ensemble explains part of our miss" in page.found
    assert "imdb" not in page.text

    live, in_table = (
        re.findall(r"RIT-small scores \*\*([\d.]+)%", page.text),
        r"RIT-small – – (\S+)",
    )
    standard, shuffled = re.findall(in_table, page.text)
    assert [shuffled] == live and float(standard) > 33.3
    assert "sst boolq three.csv" in page.text
    assert re.search(r"likelihood ratio 62\.4 57\.5 \d", page.text)
    assert "commonest answer 50.1 62.2 33.3" in page.text


def test_a_run_on_a_sample_is_marked_and_its_miss_is_stated(rerun, own_file):
    page = rerun("04", corpus=own_file, corpora="imdb,rt", max_length=32, curve_points=1)
    assert "89.5†‡ 85.3† " in page.text
    assert "falls short on imdb‡, by 4.7 points" in page.found
