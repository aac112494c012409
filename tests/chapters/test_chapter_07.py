import pandas as pd


def test_a_users_stop_words_that_do_not_lean_at_a_stricter_level(rerun, tmp_path):
    """Each of three words is in exactly half the texts of each class."""
    rows = [
        (" ".join([f"film{i}", *(w for k, w in enumerate(["the", "and", "but"]) if i >> k & 1)]), y)
        for i, y in enumerate(["bad"] * 200 + ["good"] * 200)
    ]
    path = tmp_path / "level.csv"
    pd.DataFrame(rows, columns=["text", "label"]).to_csv(path, index=False)
    page = rerun("07", corpus=str(path), alpha="0.01")

    assert "We can test 3 of the 179 stop words" in page.text
    assert "0 pass with true labels" in page.text
    assert "No correction 0 " in page.text
    assert "Holm 0 " in page.text
    assert "With the meaningless labels, 0 of the words passed." in page.withheld
    assert "Pure noise gave a discovery in" in page.withheld[-1]
    assert "1 0.010 0.500 0.847" in page.text  # 50 true passes to 9 false
    # With three tries, 87.5 true passes to 26.7 false.
    assert any("most findings survive three tries: 77% are true" in s for s in page.withheld)
    # The normal approximation, with 17.1% disagreement: (2.576 + 0.842)² × 0.171 / 0.01² = 20,000.
    needed = page.text.partition("would take about ")[2].split()[0]
    assert 19_000 < int(needed.replace(",", "")) < 20_500
    assert "Not one of the 48 steps is significant" in page.found
    assert "only an exaggerated one can be published" in page.found


def test_a_users_stop_words_that_lean(rerun, own_file):
    """Five stop words belong to each class, and three to both."""
    page = rerun("07", corpus=str(own_file), alpha="0.001")

    assert "Holm 10 " in page.text
