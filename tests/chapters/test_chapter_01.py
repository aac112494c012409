import re

import pandas as pd
import pytest


def test_with_no_other_evidence_the_marker_decides_everything(rerun, tmp_path):
    path = tmp_path / "blank.csv"
    texts = [f"item{i}" for i in range(400)]  # no test word is ever seen in training
    pd.DataFrame({"text": texts, "label": ["ham", "spam"] * 200}).to_csv(path, index=False)
    page = rerun("01", corpus=path, marker="Ciao", strength="1", patients="20000")
    assert "training texts. The positive class is “spam”" in page.text
    assert re.search(r"marker as in training \S+ 100.0 .* marker reversed \S+ 0.0", page.text)
    assert "marker present 100.0" in page.text
    assert re.search(r"^weight ciao \d", page.text, re.M)  # at the head of the list
    # Nine in ten more of the asthmatic get care worth -1.8, against their own +0.8.
    weight = re.search(r"weight on asthma is −([\d.]+)", page.found)[1]
    assert float(weight) == pytest.approx(0.9 * 1.8 - 0.8, abs=0.3)


def test_a_marker_that_means_nothing_fools_nobody(rerun, own_file):
    page = rerun("01", corpus=own_file, strength="0.5", patients="5000")
    assert "the clean model scores 100.0% and the planted model 100.0%" in page.withheld[0]
    assert "reversed, the planted model scores 100.0%" in page.withheld[0]
    assert "moved accuracy by +0.0 points in domain" in page.withheld[-1]
    assert "wrong model" not in page.text
    assert "worse model" not in page.text
    assert not re.search(r"^weight cheers ", page.text, re.M)


@pytest.mark.parametrize("patients", ["10000000000", "4999"])
def test_an_absurd_ward_is_refused_before_anything_runs(command, tmp_path, patients):
    status, _, errors = command("run", "01", "-p", "patients", patients, "-o", tmp_path / "a.html")
    assert status == 2
    assert "Parameter patients: It must be at least 5,000 and at most 2,000,000" in errors
    assert "01_spurious_correlations" not in errors  # which a running chapter's errors begin with
