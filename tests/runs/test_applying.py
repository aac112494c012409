import pandas as pd
import pytest

from helpers import InputError
from helpers.runs import Store


def test_a_function_is_recorded_until_its_source_changes(own_file):
    def sizes(train, test):
        return pd.DataFrame({"rows": [len(train), len(test)]})

    first = Store().apply(sizes, own_file)
    assert first.fresh
    assert not Store().apply(sizes, own_file).fresh

    def sizes(train, test):
        return pd.DataFrame({"rows": [len(test), len(train)]})

    assert Store().apply(sizes, own_file).table.rows.tolist() == first.table.rows.tolist()[::-1]


def test_a_function_that_reads_a_variable_is_refused(own_file):
    size = 10

    def sample(train, test):
        return train[["label"]].head(size)

    with pytest.raises(InputError, match="sample reads size"):
        Store().apply(sample, own_file)
