import re

import pytest

from helpers import InputError
from helpers.models.pretrained import is_classifier

MODEL = "google/flan-t5-small"


def test_one_recorded_subject_on_one_corpus_needs_no_model(rerun):
    page = rerun("12", subjects="DistilBERT", test_corpora="sst")
    assert "DistilBERT 300" in page.text
    assert "DistilBERT 18 19 0.100" in page.text
    assert any("stop words alone moves DistilBERT by +9.6" in line for line in page.withheld)
    assert "pass the placebo check are: none" in page.withheld[-1]
    assert not any(name in page.text for name in ("Flan", "twitter", "SmolLM2"))


def test_a_readers_model_prompt_and_file(rerun, own_file):
    try:
        is_classifier(MODEL)
    except InputError:
        pytest.skip(f"needs to download {MODEL}")
    own = {"subjects": MODEL, "prompts": "Good or bad? {text}", "answers": "bad,good"}
    page = rerun("12", **own, test_corpora=own_file, sample_size=12, max_words=5)
    assert "flan-t5-small 12" in page.text
    assert re.search(r"flan-t5-small \d+ 39 ", page.text)
    assert not any(name in page.text for name in ("DistilBERT", "sst", "SmolLM2"))
