"""A probe's retention curve, in few enough points to be stored."""

import numpy as np

from helpers.audit.findings import Retention
from helpers.audit.probing.fitting import margins
from helpers.audit.probing.verdicts import lift
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Scores
from helpers.bias.retention import retention_curve

RETENTION_POINTS = 41


def retention(sample: Sample, scores: Scores) -> Retention:
    """Trace the last of two classes. Of more, the one that stood out most in the fitted rows."""
    gold, present = sample.gold[sample.held], np.unique(sample.gold[sample.held])
    shown = present[-1]
    if len(present) > 2:
        guessed, truth = scores[sample.fitted].argmax(axis=1), sample.gold[sample.fitted]
        shown = max(present, key=lambda number: lift(guessed == number, truth == number))
    curve = retention_curve(margins(scores[sample.held], shown), gold == shown)
    found = np.interp(np.linspace(0, 1, RETENTION_POINTS), curve.retained, curve.found)
    return Retention(
        label=sample.classes[shown],
        rows=curve.n,
        positives=curve.positives,
        auc=curve.auc,
        found=found.tolist(),
    )
