"""Is a model right more often where a probe is?

With two classes this is the AUC of the probe's score for the model's prediction, within each gold
class. Questions are compared with those that have as many options.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from helpers import stats
from helpers.audit.findings import Accuracy, Association
from helpers.audit.models.accuracy import accuracy, corrected
from helpers.audit.models.columns import Predicted
from helpers.audit.probing.fitting import margins
from helpers.audit.probing.probes import Probed, ProbedCue
from helpers.audit.request import Standard
from helpers.audit.sampling.sample import Sample
from helpers.bias.reliance import association
from helpers.models.functions import NONE
from helpers.text.tokens import Mask, Numbers


class _Uncorrected(NamedTuple):
    result: stats.Result | None
    control: stats.Result | None
    helps: Accuracy
    misleads: Accuracy


def associate(
    sample: Sample, models: Mapping[str, Predicted], probed: Probed, standard: Standard
) -> dict[str, dict[str, Association]]:
    """Test each model against each suspect, as one family."""
    if not models:
        return {}
    control_right = probed.control().argmax(axis=1) == sample.gold
    tests = {
        (model, name): _test(sample, predicted, probe, control_right)
        for model, predicted in models.items()
        for name, probe in probed.suspects.items()
    }
    pvalues = corrected([one.result.pvalue if one.result else 1 for one in tests.values()])
    table: dict[str, dict[str, Association]] = {model: {} for model in models}
    for ((model, name), one), pvalue in zip(tests.items(), pvalues, strict=True):
        auc = one.result.effect if one.result else None
        table[model][name] = Association(
            auc=auc,
            interval=one.result.interval if one.result else None,
            pvalue=pvalue,
            flagged=auc is not None and standard.is_met(pvalue, auc - 0.5),
            control_auc=one.control.effect if one.control else None,
            helps=one.helps,
            misleads=one.misleads,
        )
    return table


def _test(
    sample: Sample, predicted: Predicted, probe: ProbedCue, control_right: Mask
) -> _Uncorrected:
    rows = np.flatnonzero(sample.held & (predicted != NONE))
    right, margin = predicted == sample.gold, margins(probe.scores, sample.gold)
    tested = _independent(sample, rows)
    result = association(margin[tested], right[tested], sample.peers[tested])
    control = association(margin[tested], control_right[tested], sample.peers[tested])
    return _Uncorrected(
        result,
        control=None if probe.cue.reads_every_word else control,
        helps=accuracy(right[rows][margin[rows] > 0]),
        misleads=accuracy(right[rows][margin[rows] < 0]),
    )


def _independent(sample: Sample, rows: Numbers) -> Numbers:
    """Keep one row of each group among its peers, since the AUC's test needs independent rows."""
    groups = sample.clusters(rows)
    if groups is None:
        return rows
    units = pd.DataFrame({"group": groups, "peers": sample.peers[rows]})
    return rows[~units.duplicated()]
