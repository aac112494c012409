"""Notes and warnings."""

import pandas as pd

from helpers import audit_data
from helpers.audit.reporting import cautions
from helpers.audit.request import Request
from helpers.audit.sampling.reading import read_inputs


def test_a_doubtful_reading_is_a_warning(reviews):
    inputs = read_inputs(Request(data=reviews.head(90).assign(label=["EU", "APAC", "NA"] * 30)))
    assert next(cautions.reading_warnings(inputs)).startswith("Read 'NA' as a class")
    assert "NA" not in "".join(cautions.reading_notes(inputs))


def test_another_language(sampled):
    texts = [f"Das ist der Film {n}" for n in range(40)]
    german = pd.DataFrame({"text": texts, "label": ["a", "b"] * 20})
    assert "another language" in audit_data(german).to_dict()["warnings"][0]
    assert not list(cautions.about_stop_words(sampled(german, stop_words="das,ist,der").tokens))


def test_too_few_rows_are_said_to_be(noise):
    audit = audit_data(noise.head(30))
    assert set(audit.probes.verdict) - {"blind"} == {"unclear"}
    assert "too few rows to tell" in audit.to_dict()["warnings"][0]
