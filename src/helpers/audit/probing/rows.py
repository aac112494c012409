"""Which rows do the probes find easy, and which hard?"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.audit.probing.fitting import margins, together
from helpers.audit.probing.probes import Probed
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Scores
from helpers.text.tokens import Mask


@dataclass(frozen=True, eq=False)
class RowScores:
    """What the probes together make of each row, in the sample's order."""

    shortcut: Scores  # the probability that they give its label
    hard: Mask
    leads: pd.DataFrame  # see `Audit.leads`


def score_rows(sample: Sample, probed: Probed) -> RowScores:
    joint = together(sample, [one.scores for one in probed.suspects.values()])
    scores = {name: probed.probes[name].scores for name in probed.names}
    return RowScores(
        shortcut=joint[np.arange(len(joint)), sample.gold].round(6),
        hard=margins(joint, sample.gold) <= 0,
        leads=_leads(sample, scores | {"(together)": joint}),
    )


def _leads(sample: Sample, probes: dict[str, Scores]) -> pd.DataFrame:
    """Give each probe's credit for each held-out row, less that of a blind guess."""
    leads = {
        name: sample.credit(sample.picks(scores)) - sample.chances
        for name, scores in probes.items()
    }
    return pd.DataFrame(leads, [sample.row_numbers[sample.held], sample.strata[sample.held]])


def in_file_order(sample: Sample, scored: RowScores) -> pd.DataFrame:
    """Make the table of `Audit.rows`, with the groups of copies numbered from 1."""
    from_test = sample.split.kin.from_test
    columns = {
        "shortcut": scored.shortcut,
        "hard": scored.hard,
        "copy_group": sample.split.copies,
        "source": np.where(from_test, "test", "data"),
    }
    table = pd.DataFrame(columns, sample.row_numbers.rename("row")).sort_values(["source", "row"])
    table["copy_group"] = pd.factorize(table["copy_group"])[0] + 1
    return table if from_test.any() else table.drop(columns="source")
