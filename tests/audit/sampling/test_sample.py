"""Which rows are fitted on and which held out, and how their copies are counted."""

import numpy as np
import pandas as pd

from helpers.audit.sampling.copies import count_copies


def test_conflicts_and_overlap_are_reported_and_kept_out_of_the_fit(noise, sampled):
    train, test = noise.iloc[:400].copy(), noise.iloc[390:]
    train.loc[1000] = [train.text[7], "no" if train.label[7] == "yes" else "yes"]
    sample = sampled(train, test=test)
    found = count_copies(sample.split.kin)
    assert (found.conflicting_texts, found.conflict_examples) == (1, [[7, 1000]])
    assert (found.test_overlap, found.overlap_examples[0]) == (10, 390)
    assert (sample.fitted.sum(), sample.held.sum()) == (390, 210)


def test_groups_in_the_test_data_leave_the_fit(noise, sampled):
    data = noise.assign(author=np.arange(600) // 10)
    sample = sampled(data.iloc[:305], test=data.iloc[305:], group="author")
    assert (sample.fitted.sum(), sample.held.sum()) == (300, 295)


def test_mending_one_text_hardly_moves_the_split(noise, sampled):
    mended = noise.assign(text=noise.text.mask(noise.index == 0, "mended"))
    before, after = (set(one.row_numbers[one.held]) for one in map(sampled, (noise, mended)))
    assert len(before) == 180
    assert len(before ^ after) <= 2


def test_near_copies_count_once(noise, sampled):
    some = noise.head(50)
    data = pd.concat([noise, *(some.assign(text=some.text + f" {n}") for n in range(5))])
    sample = sampled(data)
    assert count_copies(sample.split.kin).near_copies == 250
    assert sample.fitted.sum() + sample.held.sum() == 600


def test_each_file_keeps_the_white_space_of_its_own_rows(noise, sampled):
    train = noise[:100].assign(text=" " + noise.text)
    test = noise[100:200].assign(text=noise.text + "\n").reset_index(drop=True)
    assert sorted(sampled(train, test=test).texts.saved) == sorted([*train.text, *test.text])
