"""Rows to audit, and the audit's first stages, for tests that need no probe to be fitted."""

import json
from pathlib import Path

import pandas as pd
import pytest

from helpers.audit import Audit
from helpers.audit.markers.search import search
from helpers.audit.probing import unnamed_columns
from helpers.audit.reporting.cautions import about_unnamed
from helpers.audit.request import Request
from helpers.audit.sampling.reading import read_inputs
from helpers.audit.sampling.saved_texts import saved_texts
from helpers.audit.sampling.splitting import draw_sample


@pytest.fixture(scope="session")
def sampled():
    """Take the options of `audit_data`, and go as far as the sample."""

    def run(data, **options):
        request = Request(data=data, **options)
        tables = [one.data for one in read_inputs(request)]
        return draw_sample(tables, [saved_texts(table) for table in tables], request)

    return run


@pytest.fixture(scope="session")
def searched(sampled):
    """Go as far as the search for phrases and markers."""

    def run(data, **options):
        return search(sampled(data, **options), Request(data=data).standard)

    return run


@pytest.fixture(scope="session")
def column_warnings(sampled):
    """Give the warnings about the columns that no option names."""

    def run(data, **options):
        request = Request(data=data, **options)
        others = unnamed_columns.other_columns(read_inputs(request)[0].data, request, [])
        found = unnamed_columns.look_at(others, sampled(data, **options), request)
        return list(about_unnamed(found))

    return run


@pytest.fixture
def unprobed(monkeypatch):
    """Let `clean` read what it would audit, but fit no probe. Every test row is then hard."""
    report = json.loads(Path(__file__).with_name("released_report.json").read_bytes())

    def read_only(request):
        labels = read_inputs(request)[-1].data.rows["label"]
        return Audit(report, leads=pd.DataFrame({"none": 0.0}, [labels.index, labels]))

    monkeypatch.setattr("helpers.audit.clean.examine", read_only)


@pytest.fixture
def held_out_only(monkeypatch):
    """Skip the three in four fits that only score fitted rows. No held-out row's score changes."""
    monkeypatch.setattr("helpers.audit.probing.fitting.FOLDS", 0)
