import re


def test_other_corpora_and_a_lax_level_change_the_findings_and_not_the_tables(rerun, own_file):
    page = rerun("13", corpora=f"sst,{own_file}", alpha=0.1)
    assert "of these 11 corpora" in page.found
    assert "None of the six journeys" in page.found
    assert "we cannot tell the stop words from chance" not in page.text  # arct has p = 0.07
    assert any("53.9 (49.7 to 58.1) in arct" in sentence for sentence in page.withheld)

    text = page.text  # The tables show what the prose reads in them.
    assert "entailment neutral contradiction there about all some after was doing for" in text
    assert "cosmosqa above 2,186 73.2 11.8" in text
    assert "not 693 35.2 65.9" in text
    assert len(re.findall(r"\) 50\.0 \(", text)) == 3  # the mirrors cancel three probes
    assert "stopwords 0.57 0.61 length 0.63 0.71" in text
    assert "snli 0.670 0.585 mnli 0.530 0.478" in text
    assert "published 0.640 0.610" in text
    assert "their number fixed too, English keeps an AUC of 0.542" in page.found
