import pandas as pd


def test_a_users_corpus_and_stop_list(rerun, tmp_path):
    """Three texts in four are short, and have one stop word; the others have five."""
    path, words = tmp_path / "notes.csv", tmp_path / "words.txt"
    rows = [
        (f"le mot{i}", "court", split) if i % 4 else (f"le la le la le mot{i}", "long", split)
        for split, numbers in [("train", range(80)), ("test", range(100, 140))]
        for i in numbers
    ]
    pd.DataFrame(rows, columns=["text", "label", "split"]).to_csv(path, index=False)
    words.write_text("le\nla\n")
    options = {"corpora": f"{path},yelp-sample", "sentence": "Le chat et la lune"}
    page = rerun("02", corpus=path, stop_words=words, **options)

    assert "**yelp-sample is left out.**" in page.text
    assert "On notes.csv, a program that never reads its input scores 75.0%" in page.found
    assert "stop words, in order le la " in page.text
    assert "other words, in order chat et lune " in page.text
    assert "0 1.000 0.000 1 5.000 0.000" in page.text
    for absent in ("poor guide", "Table 1", "448,000", "slipped"):
        assert absent not in page.text
    assert "smallest in notes.csv, with 2" in page.withheld[0]
    assert "The class means lie 4.00 standard deviations apart" in page.withheld[-1]
