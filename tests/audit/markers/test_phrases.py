"""The phrases that say most about a class."""

import pandas as pd
import pytest
from scipy.stats import fisher_exact

import helpers
from helpers.audit.markers.search import search
from helpers.audit.reporting.quotes import quote
from helpers.audit.request import Request


@pytest.mark.parametrize(("corpus", "rows"), [("starter", 1000), ("starter-rt", 400)])
def test_a_signature_in_a_fifth_of_one_class_is_a_top_phrase(sampled, corpus, rows):
    data = helpers.load_corpus(corpus).test.head(rows)
    signed = data.query("label == 1").sample(frac=0.2, random_state=0).index
    data.loc[signed, "text"] += "\n-- Sent from my new phone, sorry"
    sample = sampled(data)
    best = search(sample, Request(data=data).standard).phrases[:3]
    (found,) = [one for one in best if "sent" in one.text or "phone" in one.text]
    assert (found.text, sample.classes[found.label]) == ("sent from my new phone sorry", "1")
    assert (found.counts.holding, found.counts.share_elsewhere) == (len(signed), 0)
    assert len(found.example_rows) == 3
    for row in found.example_rows:
        assert sample.row_numbers[row] in signed
        assert quote(sample, row, "text", found.text).endswith("Sent from my new phone, sorry")


def test_a_phrase_gets_fishers_pvalue_times_the_number_of_tests(searched):
    texts = [f"{'zed' if n < 20 else f'w{n}'} x{n}" for n in range(100)]
    (found,) = searched(pd.DataFrame({"text": texts, "label": [1] * 50 + [0] * 50})).phrases
    # One phrase is common enough to test, for two classes, at half the level.
    assert found.pvalue == pytest.approx(4 * fisher_exact([[20, 30], [0, 50]], "greater").pvalue)


def test_screening_a_sample_still_counts_every_row(noise, searched, monkeypatch):
    noise.loc[noise.label == "yes", "text"] += " zed"
    monkeypatch.setattr("helpers.audit.markers.screen.SCREENED_WORDS", 100)
    best = searched(noise).phrases[0]
    assert (best.text, best.counts.holding) == ("zed", 300)
