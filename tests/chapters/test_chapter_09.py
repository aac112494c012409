def test_a_reversed_sign_off_is_cured_alike_and_one_seed_is_marked(rerun):
    page = rerun("09", strength=0.1, seeds=1)
    assert "Untreated, the model has a push of 7" in page.found  # as at a strength of 0.9
    assert "too few seeds" in page.text


def test_a_sign_off_that_means_nothing_needs_no_cure(rerun, own_file):
    page = rerun("09", corpus=own_file, strength=0.5)
    assert "these methods work" not in page.text
    assert any("change its accuracy away from home by between" in line for line in page.withheld)
