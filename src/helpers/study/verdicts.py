"""Planned claims, judged in the words of the analysis plan in docs/methods.md."""

from collections.abc import Mapping

import pandas as pd

from helpers import stats
from helpers.stats.scales import TWO_POINTS
from helpers.stats.seeds import MIN_SEEDS

_SAID = {"better": "holds", "worse": "reversed", "alike": "too small to matter"}


def judged(claims: Mapping[str, pd.Series]) -> pd.DataFrame:
    """Test, as one family, claims that an effect is above zero.

    Each claim is a figure for every run and example, indexed in that order.
    """
    scores = pd.concat(claims, names=["test_set", "run", "example"]).reset_index(name="score")
    found = stats.compare(scores.assign(system="effect"), against=0, margin=TWO_POINTS)
    card = found.comparisons.set_index("test_set").rename_axis("claim")
    said = card["verdict"].replace(_SAID)
    said[found.systems.set_index("test_set")["runs"] < MIN_SEEDS] = "too few seeds"
    return pd.DataFrame({"verdict": said, "effect": card["result"], "p": card["corrected"]})
