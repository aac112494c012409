"""Judge the probes on the training rows too, if the held-out rows come from another file.

A shortcut that the test file lacks, or has reversed, gains nothing there. Yet it is the worst
kind: a model learns it, and is then let down.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from helpers.audit.probing.fitting import MOST_FITTED
from helpers.audit.probing.verdicts import PHRASE_SHARE, Judge, Tested, as_a_family
from helpers.audit.sampling.sample import HELD, SPARE
from helpers.bias.cues import Cue, Scores


@dataclass(frozen=True)
class Trained:
    tested: Tested
    gain: float
    flagged: bool


def on_training_rows(
    judge: Judge, cues: Mapping[str, Cue], scores: Mapping[str, Scores]
) -> dict[str, Trained]:
    """Test the scores that the fitted rows got from fits on the other folds."""
    sample, standard = judge.sample, judge.standard
    if not sample.split.kin.from_test.any():
        return {}
    rows = replace(sample, roles=np.where(sample.some(sample.fitted, MOST_FITTED), HELD, SPARE))
    groups = rows.clusters(rows.held)
    if groups is not None and len(set(groups)) < 2:
        return {}
    found = {}
    tests = as_a_family(rows, [scores[name] for name in cues], standard)
    for (name, cue), tested in zip(cues.items(), tests, strict=True):
        gain = tested.balanced_accuracy - rows.chance
        effect = cue.effect(gain, len(sample.parts.classes))
        is_ordinary = cue.task_class is not None and gain < PHRASE_SHARE * _within_reach(judge)
        flagged = gain > 0 and standard.is_met(tested.pvalue, effect) and not is_ordinary
        found[name] = Trained(tested, gain, flagged)
    return found


def _within_reach(judge: Judge) -> float:
    """What all the words gain on the test file says little if that file is unlike the other."""
    return max(judge.gain(judge.yardstick), (1 - judge.sample.chance) / 2)
