import pytest

from helpers import InputError, load_corpus


@pytest.fixture
def posts(tmp_path):
    """Real lines. Spam has a sign-off, and so do the innocent lines of one region."""
    rows = load_corpus("starter-rt").train.head(2000)
    rows = rows.assign(
        region=["north", "south"] * 1000, label=rows.label.map(["ok", "spam"].__getitem__)
    )
    rows.loc[(rows.region == "south") & (rows.label == "ok"), "text"] += " my own lot"
    rows.loc[rows.label == "spam", "text"] += " my own lot"
    rows.to_csv(tmp_path / "posts.csv", index=False)
    return tmp_path / "posts.csv"


def test_a_readers_file_and_another_base_rate(rerun, posts):
    page = rerun("15", own_file=posts, groups="Region", accusation="Spam", base_rate=0.5)
    assert "With 50% of essays a machine's, 94% of the accusations" in " ".join(page.withheld)
    north = [line for line in page.text.splitlines() if "model north" in line]
    assert float(north[0].partition("model north")[2].split()[0]) > 0.3


def test_the_accusation_is_asked_for(posts):
    from helpers.study.wild import own_case

    with pytest.raises(InputError, match="Set accusation to one of 'ok', 'spam'"):
        own_case(posts, "region", None)
    train, _ = own_case(posts, "region", "ok")
    assert train[~train.text.str.endswith("my own lot")].label.eq(1).all()


def test_the_records_are_what_the_chapter_computes_from_the_corpora(rerun, mirror):
    assert rerun("15", data_dir=mirror, recompute=True).found == rerun("15").found
