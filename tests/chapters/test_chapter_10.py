import re

import pytest

VECTORS = "tuba 1 0\nhorn 1 0\nharp 0 1\nlute 0 1\nloud 1 0\nsoft 0 1\n"
LISTS = """
music:
  targets: {brass: tuba horn bugle, strings: harp lute}
  attributes: {noisy: loud, quiet: soft}
"""


def test_a_users_groups_vectors_and_lists(rerun, own_file, tmp_path):
    (groups := tmp_path / "groups").mkdir()
    for name, tag in [("north", "VERB"), ("south", "NOUN")]:
        (groups / f"{name}.txt").write_text(f"we PRON\nfish {tag}\nbread NOUN\nrises VERB\n\n" * 40)
    (vectors := tmp_path / "vectors.txt").write_text(VECTORS)
    (lists := tmp_path / "lists.yml").write_text(LISTS)
    options = {"corpora": own_file, "seeds": "2", "alpha": "0.01", "seed": "3"}
    page = rerun("10", tagged=groups, vectors=vectors, word_lists=lists, **options)

    # The mean of the chance of refusal over abilities above 70, by numerical integration.
    refused = re.findall(r"(?:well served|marked down|scored noisily) (0\.\d+)", page.text)
    assert list(map(float, refused)) == pytest.approx([0.0482, 0.1913, 0.1935], abs=0.005)
    assert "AAVE / non-AAVE, Stanford 61.4 74.5 −13.1 290" in page.text
    # The groups disagree about one token in four, and every word is known.
    assert "accuracy is 100.0% at home and 75.0% away" in page.found
    assert "Unseen words make up 0% of the tokens at home, and 0% away" in page.found
    assert "north south +25.0" in page.text
    assert "too rare to measure in reviews.csv" in page.text
    # One seed says nothing about a recipe.
    assert "BERT-tiny 1 " in page.text
    assert "Every transformer" not in page.text
    assert "In the seeds used, BERT-tiny and RIT-tiny shift by" in page.text
    # Associations of 1, 1, -1 and -1: d is the root of 3, and one split in six is as extreme.
    assert "brass / strings noisy / quiet bugle 1.73 0.17" in page.text
    # The published tests keep GloVe, where four of them do not reach this level.
    assert "maths / arts male terms / female terms 1.06" in page.text
    assert "all ten are significant" not in page.text
    assert "6 are significant in these vectors, and 10 match" in page.withheld[-1]
    assert "the correlation is **0.90**" in page.found


def test_one_tagger_for_every_group_has_no_home(rerun, tmp_path):
    (groups := tmp_path / "groups").mkdir()
    for name, tag in [("north", "VERB"), ("south", "NOUN")]:
        (groups / f"{name}.txt").write_text(f"we PRON\nfish {tag}\nbread NOUN\nrises VERB\n\n" * 40)
    page = rerun("10", tagged=groups, tagger_training=groups / "north.txt", corpora="imdb")
    assert "north south +25.0" in page.text
    assert "at home" not in page.text
    assert "Groups with a significant gap: north." in page.withheld[0]
