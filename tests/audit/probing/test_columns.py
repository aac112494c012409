"""Columns beside the texts: those that are probed, and those that no option names."""

import re

import numpy as np
import pandas as pd
import pytest

from helpers import InputError, audit_data
from helpers.audit.probing.column import Column


@pytest.mark.usefixtures("held_out_only")
def test_metadata_may_be_categories_numbers_or_dates(noise):
    rng, yes = np.random.default_rng(1), (noise.label == "yes").to_numpy()
    days = pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.random(600) * 900 + 600 * yes, "D")
    columns = {
        "site": np.where(rng.random(600) < 0.2, None, np.where(yes, " A", "b")),
        "length": rng.normal(size=600) * np.where(yes, 6, 1),  # equal means, and a probe's name
        "when": days.astype(str),
        "ticket": [f"T{n}" for n in range(600)],
        "blank": None,
        "score": ["about 3", *(rng.random(600) + yes)[1:]],
    }
    audit = audit_data(noise.assign(**columns), metadata=list(columns))
    assert set(audit.flagged) == {"site", "length (column)", "when", "score"}
    assert "Probed the column 'when' as dates." in audit.to_dict()["notes"]
    assert audit.probes.gain.is_monotonic_decreasing


@pytest.mark.usefixtures("held_out_only")
def test_a_column_named_phrase_keeps_the_name(noise):
    probes = audit_data(noise.assign(phrase=noise.label), metadata="phrase").probes
    assert (probes.kind["phrase"], probes.kind["phrase (text)"]) == ("metadata", "text")


@pytest.mark.parametrize(
    "spelling",
    [
        "%a %b %d %H:%M:%S +0000 %Y",
        "%a %b %d %H:%M:%S PDT %Y",
        "%m/%d/%Y %I:%M %p",
        "%d/%m/%y",
        "%d.%m.%Y %H:%M",
        "%B %dth, %Y",
        "%d-%b-%Y",
        "%Y年%m月%d日",
    ],
)
def test_dates_in_ordinary_spellings(spelling):
    dates = pd.Series(pd.date_range("2020-11-20", periods=40, freq="3D"))
    column = Column(dates.dt.strftime(spelling))
    assert (column.reading, column.is_ambiguous) == ("dates", False)
    assert column.order.dt.date.tolist() == dates.dt.date.tolist()


def test_dates_that_read_two_ways_are_asked_about(noise):
    data = noise.assign(day=[f"{n % 12 + 1}/{n % 11 + 1}/2021" for n in range(600)])
    with pytest.raises(InputError, match="day-first or month-first"):
        audit_data(data, metadata="day")
    assert not Column(pd.Series([f"{n % 12 + 1}/1/2021" for n in range(40)])).is_ambiguous


def test_columns_that_were_not_named_and_row_order(noise, column_warnings):
    def warned(rows):
        return " ".join(column_warnings(rows))

    quiet = noise.assign(id=range(600), colour=["red", "green", "blue"] * 200)
    assert "--" not in warned(quiet)
    loud = warned(quiet.assign(site=noise.label + ".com", who=[f"u{n % 90}" for n in range(600)]))
    assert re.findall(r"--\w+ \w+", loud) == ["--metadata site", "--group who"]
    assert "follows the row order" in warned(noise.sort_values("label", ignore_index=True))
