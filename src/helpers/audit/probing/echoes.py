"""Which flagged probes only see what another one does."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from helpers.audit.markers.screen import for_a_closer_look
from helpers.audit.probing.fitting import quick_gain
from helpers.audit.probing.lineup import Lineup
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Cue


class _Rest(NamedTuple):
    """A sample from which one cue has been taken away, and the cues of what is left."""

    sample: Sample
    cues: dict[str, Cue]


class Echoes(NamedTuple):
    same_as: dict[str, str]  # a probe's name, and that of the one whose cue it sees
    without_markers: dict[str, float]  # the gain that each other flagged probe keeps


def find_echoes(seen: Sample, lineup: Lineup, flagged: Sequence[str]) -> Echoes:
    """For each flagged probe whose gain goes with another's cue, name that other.

    It must lose three quarters, or else half, if what is left could be luck.
    """
    if len(flagged) < 2:
        return Echoes({}, {})
    sample = seen.take(for_a_closer_look(seen, seen.fitted) | for_a_closer_look(seen, seen.held))
    columns = lineup.columns(sample)
    cues = lineup.cues(sample, columns)
    luck = 3 * np.sqrt(sample.chance * (1 - sample.chance) / sample.held.sum())
    leaders: dict[str, _Rest] = {}

    def leader_of(name: str) -> str | None:
        possible = [leader for leader in leaders if cues[name].may_echo(cues[leader])]
        if not possible:
            return None
        whole = quick_gain(sample, cues[name])
        for leader in possible:
            left = quick_gain(leaders[leader].sample, leaders[leader].cues[name])
            if left < min(whole / 2, max(whole / 4, luck)):
                return leader
        return None

    echoes = {}
    for name in sorted(flagged, key=lambda name: -cues[name].precedence):
        if leader := leader_of(name):
            echoes[name] = leader
        elif cues[name].can_be_taken_away:
            rest = sample.without(cues[name])
            leaders[name] = _Rest(rest, lineup.cues(rest, columns))
    bare = next((leaders[one] for one in leaders if cues[one] is lineup.search.markers_cue), None)
    if bare is None:
        return Echoes(echoes, {})
    own = [name for name in flagged if name not in echoes and not cues[name].is_searched_for]
    return Echoes(echoes, {name: quick_gain(bare.sample, bare.cues[name]) for name in own})
