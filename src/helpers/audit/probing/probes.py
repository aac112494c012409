"""Fit, test and judge every cue of an audit."""

from dataclasses import dataclass
from functools import reduce

import numpy as np

from helpers.audit.findings import Retention, Sign, Verdict
from helpers.audit.probing import fitting
from helpers.audit.probing.echoes import Echoes, find_echoes
from helpers.audit.probing.lineup import Lineup, check_dates
from helpers.audit.probing.retention import retention
from helpers.audit.probing.signs import rests_on
from helpers.audit.probing.training_rows import Trained, on_training_rows
from helpers.audit.probing.verdicts import Judge, Tested, as_a_family
from helpers.audit.request import Standard
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Cue, Scores


@dataclass(frozen=True, eq=False)
class ProbedCue:
    """A cue, its scores for every row, and what those earned."""

    cue: Cue
    scores: Scores
    tested: Tested
    gain: float
    share_of_gain: float | None
    verdict: Verdict
    retention: Retention
    signs: list[Sign]

    @property
    def flagged(self) -> bool:
        return self.verdict == "shortcut"


@dataclass(frozen=True, eq=False)
class Probed:
    """The probes of one audit."""

    seen: Sample  # without what is allowed
    probes: dict[str, ProbedCue]  # largest effect first
    names: list[str]  # in an order that does not depend on the data
    echoes: Echoes
    in_training: dict[str, Trained]  # empty unless there is test data
    yardstick: Tested
    column_readings: dict[str, str]

    @property
    def suspects(self) -> dict[str, ProbedCue]:
        """The probes that rows and models are judged by."""
        return {
            name: one
            for name, one in self.probes.items()
            if one.cue.is_suspect(flagged=one.flagged)
        }

    def is_flagged(self, cue: Cue) -> bool:
        return any(one.flagged for one in self.probes.values() if one.cue is cue)

    def control(self) -> Scores:
        """Score the held-out rows by all the words that no suspect reads."""
        sample, cues = self.seen, [one.cue for one in self.suspects.values()]
        for cue in cues:
            if cue.reads_saved_text:  # so hiding tokens would not hide it
                sample = sample.without(cue)
        tokens = sample.parts.tokens
        hidden = reduce(np.logical_or, (cue.places(tokens) for cue in cues))
        return fitting.bag_of_words(sample, tokens.without(hidden))


def probe_all(sample: Sample, seen: Sample, lineup: Lineup, standard: Standard) -> Probed:
    """Probe what is `seen` of a sample. The yardstick also reads what is allowed."""
    columns = lineup.columns(seen)
    check_dates(columns)
    cues = lineup.cues(seen, columns)
    scores = {name: fitting.out_of_fold(seen, cue) for name, cue in cues.items()}
    all_words = fitting.yardstick(sample, cues, scores)

    *tests, yardstick = as_a_family(sample, [*scores.values(), all_words], standard)
    judge = Judge(sample, standard, len(cues) + 1, all_words, yardstick)
    judged = {
        name: _judged(judge, seen, cues[name], scores[name], tested)
        for name, tested in zip(cues, tests, strict=True)
    }
    probes = dict(sorted(judged.items(), key=lambda item: _rank(item[1])))
    return Probed(
        seen=seen,
        probes=probes,
        names=list(cues),
        echoes=find_echoes(seen, lineup, [name for name, one in probes.items() if one.flagged]),
        in_training=on_training_rows(judge, cues, scores),
        yardstick=yardstick,
        column_readings={name: column.reading for name, column in columns.items()},
    )


def _judged(judge: Judge, seen: Sample, cue: Cue, scores: Scores, tested: Tested) -> ProbedCue:
    verdict = judge.verdict(cue, scores, tested)
    return ProbedCue(
        cue=cue,
        scores=scores,
        tested=tested,
        gain=judge.gain(tested),
        share_of_gain=judge.share_of_gain(tested),
        verdict=verdict,
        retention=retention(seen.parts, seen.by_part(scores)),
        signs=rests_on(seen.parts, cue) if verdict == "shortcut" else [],
    )


def _rank(probe: ProbedCue) -> tuple[float, int]:
    """The largest gain comes first. Of equals, the markers do, and then the best phrase."""
    precedence = probe.cue.precedence if probe.cue.is_searched_for else 0
    return -round(probe.gain, 10), -precedence
