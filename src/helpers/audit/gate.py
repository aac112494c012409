"""Compare an audit with an earlier one, and decide whether it should stop a pipeline."""

import json
import math
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from helpers.audit.findings import Change, Figures, Findings, Gain, Probe, Trend
from helpers.audit.markers.candidates import LEAST_SHARE
from helpers.errors import InputError, unknown
from helpers.stats import wilson_interval
from helpers.text.words import tokenise

Estimate = tuple[float, tuple[float, float]]  # with its 95% interval


@dataclass(frozen=True)
class Failures:
    """What is over the gate's limit. It passes if there is neither a gain nor a leak."""

    limit: float
    gains: dict[str, float]  # by probe
    leak: float | None


def read_baseline(path: str | os.PathLike[str]) -> Findings:
    """Read the JSON report of an earlier audit."""
    try:
        return Findings.model_validate(json.loads(Path(path).expanduser().read_bytes()))
    except OSError as error:
        raise InputError(f"Cannot read the baseline {path}: {error.strerror}.") from None
    except (ValueError, RecursionError):
        raise InputError(
            f"The baseline {path} is not a whole report of format 1, as audit --json writes."
        ) from None


def changes(before: Figures, after: Figures) -> list[Change]:
    """Say how each probe that is flagged in either audit has fared, and any leak."""
    found = [_change_of_probe(name, before, after) for name in after.shortcuts | before.shortcuts]
    if before.leak or after.leak:
        found.append(_change_of_leak(before, after))
    return found


def _change_of_probe(name: str, before: Figures, after: Figures) -> Change:
    old, new = before.probes.get(name), after.probes.get(name)
    markers: list[str] = []
    trend: Trend
    if name not in before.shortcuts:
        trend = "new"
    elif name not in after.shortcuts:
        trend = "gone"
    elif markers := _new_markers(before, after.probes[name]):
        trend = "new"
    else:
        least = after.settings.min_effect
        trend = _trend(_gain(before.shortcuts[name]), _gain(after.shortcuts[name]), least)
    return Change(
        probe=name,
        trend=trend,
        before=(old.worst or old).gain if old else None,
        after=(new.worst or new).gain if new else None,
        new_markers=markers,
    )


def _change_of_leak(before: Figures, after: Figures) -> Change:
    trend: Trend
    if not before.leak:
        trend = "new"
    elif not after.leak:
        trend = "gone"
    else:
        trend = _trend(_leak(before), _leak(after), after.settings.min_effect)
    return Change(probe=None, trend=trend, before=before.leak, after=after.leak, new_markers=[])


def _new_markers(before: Figures, probe: Probe) -> list[str]:
    """A marker that is only just common enough comes and goes with the split, and is not new."""
    known = {_fixed_words(one.text) for one in (*before.markers, *before.keywords, *before.words)}
    named = [one.text for one in probe.items if one.share_in_class >= 2 * LEAST_SHARE]
    if probe.text:
        named.append(probe.text)
    return [text for text in named if _fixed_words(text) not in known]


def _fixed_words(name: str) -> str:
    """A marker is the same one whatever its capitals, marks and slots."""
    return " ".join(tokenise(re.sub(r"\{.+?\}", " ", name))) or name


def _gain(probe: Gain) -> Estimate:
    return probe.gain, probe.interval


def _leak(findings: Figures) -> Estimate:
    assert findings.test
    return findings.leak, wilson_interval(findings.duplicates.leaked, findings.test.rows)


def _trend(before: Estimate, after: Estimate, least: float) -> Trend:
    """A clear change is at least `least`, and beyond the 95% margin of a difference."""
    margin = math.hypot(*((high - low) / 2 for _, (low, high) in (before, after)))
    rise = after[0] - before[0]
    if abs(rise) <= max(margin, least):
        return "same"
    return "worse" if rise > 0 else "better"


def check_limit(above: float) -> None:
    """Refuse a limit that is no fraction."""
    if not 0 <= above < 1:
        raise InputError("--fail-above is a fraction from 0 to 1: write 0.05 for five points.")


def check_names(findings: Findings, ignore: Iterable[str]) -> None:
    """Refuse to ignore a probe that there is not, since a slip would go unnoticed."""
    for name in ignore:
        if name not in findings.probes:
            raise unknown("probe", name, findings.probes)


def failures(findings: Findings, above: float, ignore: list[str]) -> Failures:
    """Find what is over a limit, and is neither ignored nor accepted in a baseline."""
    check_limit(above)
    check_names(findings, ignore)
    accepted = {one.probe for one in findings.changes or () if one.trend not in ("new", "worse")}
    gains = {
        name: probe.gain
        for name, probe in findings.shortcuts.items()
        if probe.gain > above and name not in accepted and name not in ignore
    }
    leaks = findings.leak > above and None not in accepted  # a leak's change names no probe
    return Failures(above, gains, findings.leak if leaks else None)
