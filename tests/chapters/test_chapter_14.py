import pytest

from helpers import InputError


def test_another_cue_corpus_and_doses(rerun):
    page = rerun("14", corpus="starter-rt", cue="punctuation", doses="0.9,0.5", samples="1,2")
    assert "The cue agrees with 90% of the training labels" in page.text
    assert any("At a dose of 0.9, the twin leads by" in line for line in page.withheld)


def test_a_cue_that_never_misleads_cannot_be_dosed(rerun, own_file):
    with pytest.raises(InputError, match="Too few texts to set these doses"):
        rerun("14", corpus=own_file)
