"""Compare an audit with an earlier one, and decide whether it should stop a pipeline."""

import json
import math
import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from helpers.audit.findings import Change, Findings, Probe, Trend
from helpers.audit.markers import LEAST_SHARE
from helpers.errors import InputError, unknown
from helpers.stats import wilson_interval

Estimate = tuple[float, tuple[float, float]]  # with its 95% interval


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


def changes(before: Findings, after: Findings) -> list[Change]:
    """Say how each probe that is flagged in either audit has fared, and any leak."""
    least, found = after.settings.min_effect, []
    for name in after.flagged | before.flagged:
        old, new = before.probes.get(name), after.probes.get(name)
        markers = _new_markers(before, new) if new and name in before.flagged else []
        trend: Trend
        if not (old and old.flagged) or markers:
            trend = "new"
        elif not (new and new.flagged):
            trend = "gone"
        else:
            trend = _trend(_gain(old), _gain(new), least)
        gains = {"before": old.gain if old else None, "after": new.gain if new else None}
        found.append(Change(probe=name, trend=trend, new_markers=markers, **gains))
    if before.leak or after.leak:
        trend = "gone" if before.leak else "new"
        if before.leak and after.leak:
            trend = _trend(_leak(before), _leak(after), least)
        shares = {"before": before.leak, "after": after.leak}
        found.append(Change(probe=None, trend=trend, new_markers=[], **shares))
    return found


def _new_markers(before: Findings, probe: Probe) -> list[str]:
    """A marker that is only just common enough comes and goes with the split, and is not new."""
    known = {sign.text for sign in (*before.markers, *before.words)}
    common = (one for one in probe.items if one.share_in_class >= 2 * LEAST_SHARE)
    named = [*(one.text for one in common), *filter(None, [probe.text])]
    return [text for text in named if text not in known] if probe.flagged else []


def _gain(probe: Probe) -> Estimate:
    return probe.gain, probe.interval


def _leak(findings: Findings) -> Estimate:
    assert findings.test
    return findings.leak, wilson_interval(findings.duplicates.leaked, findings.test.rows)


def _trend(before: Estimate, after: Estimate, least: float) -> Trend:
    """A clear change is at least `least`, and beyond the 95% margin of a difference."""
    margin = math.hypot(*((high - low) / 2 for _, (low, high) in (before, after)))
    rise = after[0] - before[0]
    return "same" if abs(rise) <= max(margin, least) else "worse" if rise > 0 else "better"


def check_limit(above: float) -> None:
    """Refuse a limit that is no fraction."""
    if not 0 <= above < 1:
        raise InputError("--fail-above is a fraction from 0 to 1: write 0.05 for five points.")


def check_names(findings: Findings, ignore: Iterable[str]) -> None:
    """Refuse to ignore a probe that there is not, since a slip would go unnoticed."""
    for name in ignore:
        if name not in findings.probes:
            raise unknown("probe", name, findings.probes)


def failures(findings: Findings, above: float, ignore: list[str]) -> Iterator[str]:
    """Give each reason for which the gate fails."""
    check_limit(above)
    check_names(findings, ignore)
    old = {one.probe for one in findings.changes or () if one.trend not in ("new", "worse")}
    over = [
        f"{name!r} ({probe.gain:.3f})"
        for name, probe in findings.flagged.items()
        if probe.gain > above and name not in old and name not in ignore
    ]
    if over:
        yield f"above chance by over {above:g}: {', '.join(over)}"
    if findings.leak > above and None not in old:
        yield (
            f"{findings.leak:.1%} of the test rows have a copy or a near-copy in the training "
            f"data, which is over {above:g}"
        )
