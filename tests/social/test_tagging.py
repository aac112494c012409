import hashlib
import random
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from helpers.data import tagged
from helpers.data.tagged import Sentence, by_genre, ewt_file, read_tag_set, read_tagged
from helpers.errors import InputError
from helpers.runs import Store
from helpers.social.tagging import cross_tag, halve, per_token
from helpers.study.measurements.social import tagger_scores

PAIRS = [[("Café", "NOUN"), ("#", "SYM"), ("#fun", "X")], [("do", "AUX"), ("n't", "PART")]]
PLAIN = "Café\tNOUN\n#\tSYM\n#fun\tX\n\ndo\tAUX\nn't\tPART\n"


def conllu(*rows):
    return "".join(f"{i}\t{word}\t_\t{tag}" + "\t_" * 6 + "\n" for i, word, tag in rows)


CONLLU = (
    "# newdoc id = email-1\n# text = Café\n# newpar\n"
    + conllu((1, "Café", "NOUN"), (2, "#", "SYM"), (3, "#fun", "X"))
    + "\n"
    + conllu(("1-2", "don't", "_"), (1, "do", "AUX"), (2, "n't", "PART"), ("2.1", "go", "VERB"))
)


@pytest.mark.parametrize(
    "content",
    [
        PLAIN.encode(),
        PLAIN.replace("\t", " ").replace("\n", " \r\n").encode("utf-8-sig"),
        PLAIN.replace("\n\n", "\n\t\n\n").rstrip().encode("cp1252"),
        PLAIN.encode("utf-16"),
        CONLLU.encode(),
    ],
)
def test_tagged_files_as_people_save_them(tmp_path, content):
    (path := tmp_path / "file").write_bytes(content)
    sentences = read_tagged(path)
    assert [sentence.pairs for sentence in sentences] == PAIRS
    assert len({s.document for s in sentences}) == (1 if b"newdoc" in content else 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "holds no tagged sentences"),
        ("a DET\nlonely\n", "Line 2 of file is neither"),
        (conllu((1, "a", "_")), "Line 1 of file is neither"),
        ("der ART", "the tag 'ART', which the tag set does not map"),
    ],
)
def test_bad_tagged_files(tmp_path, text, message):
    (path := tmp_path / "file").write_text(text)
    with pytest.raises(InputError, match=message):
        read_tagged(path, read_tag_set("universal"))


def test_a_tag_set_from_a_file(tmp_path):
    (path := tmp_path / "map").write_text("ART\tDET\n#\t.\n")
    assert read_tag_set(path) == {"ART": "DET", "#": ".", "DET": "DET", ".": "."}
    with pytest.raises(InputError, match="must be 'universal' or a file, not 'penn'"):
        read_tag_set("penn")


@pytest.fixture
def groups(tmp_path):
    """Two varieties that use one word differently."""
    (folder := tmp_path / "groups").mkdir()
    (folder / "north.txt").write_text("we PRON\nfish VERB\n\nbread NOUN\nrises VERB\n\n" * 10)
    (folder / "south.txt").write_text("we PRON\nfish NOUN\n\nbread NOUN\nrises VERB\n\n" * 30)
    return folder


def test_each_tagger_serves_its_own_group_best_on_equal_data(groups):
    state = random.getstate()
    table = Store().measure(tagger_scores, tagged=groups).table
    assert random.getstate() == state
    assert set(table.training_tokens) == {20}
    accuracy = per_token(table).groupby(["trained_on", "group"]).correct.mean().unstack()
    assert accuracy.loc["north", "north"] == accuracy.loc["south", "south"] == 1
    assert max(accuracy.loc["north", "south"], accuracy.loc["south", "north"]) < 0.9
    assert table.equals(Store(recompute=True).measure(tagger_scores, tagged=groups).table)


def test_a_training_file_with_other_tags_needs_a_tag_set(groups, tmp_path):
    (news := tmp_path / "news").write_text("we PRP\nfish VBP\n\nbread NN\nrises VBZ\n\n" * 10)
    with pytest.raises(InputError, match=r"100% of the tokens in 'north' .* Set tag_set"):
        Store().measure(tagger_scores, tagged=groups, training=news)
    table = Store().measure(tagger_scores, tagged=groups, training=news, tag_set="universal").table
    totals = table.groupby("group")[["tokens", "correct"]].sum()
    assert totals.to_numpy().tolist() == [[40, 40], [120, 90]]


def test_a_folder_needs_two_groups(groups):
    (groups / "south.txt").unlink()
    with pytest.raises(InputError, match="one tagged file for each of 2 to 12 groups"):
        Store().measure(tagger_scores, tagged=groups)


def test_no_document_is_both_trained_and_tested_on():
    sentences = [Sentence([(f"w{i // 3}", "X")], str(i // 3)) for i in range(30)]
    table = cross_tag(*halve({"g": sentences}, 0), 0)
    assert table.unseen.tolist() == table.tokens.tolist() == [3] * 5
    with pytest.raises(InputError, match="'g' has one document"):
        halve({"g": sentences[:3]}, 0)


def test_the_treebank_is_downloaded_once_and_checked(tmp_path, monkeypatch):
    for split in ("dev", "test"):
        (tmp_path / f"en_ewt-ud-{split}.conllu").write_bytes(CONLLU.encode())
    monkeypatch.setitem(tagged.EWT_SHA256, "dev", hashlib.sha256(CONLLU.encode()).hexdigest())
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        monkeypatch.setattr(tagged, "EWT_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            path = ewt_file("dev", None)
            with pytest.raises(InputError, match="not the expected file"):
                ewt_file("test", None)
        finally:
            server.shutdown()
    assert ewt_file("dev", None) == path
    assert list(by_genre(read_tagged(path))) == ["email"]


def test_the_shipped_scores_come_from_the_treebank(mirror):
    train, test = (by_genre(read_tagged(ewt_file(split, mirror))) for split in ("dev", "test"))
    shipped = Store().measure(tagger_scores).table
    smallest = min(train, key=lambda genre: sum(len(one.pairs) for one in train[genre]))
    again = cross_tag({smallest: train[smallest]}, test, 0)
    assert again.to_numpy().tolist() == shipped[shipped.trained_on == smallest].to_numpy().tolist()
