"""What all the files' scores are, and whether lower is better."""

from helpers.errors import InputError
from helpers.results.reading.parts import Measure, Reading
from helpers.stats.measures import SCORE, is_lower_better
from helpers.wording import listing


def settle_measure(readings: list[Reading], lower: bool | None) -> Measure | None:
    """Name the files' one measure, with its direction. Predictions have none."""
    measures = [reading.measure for reading in readings if reading.measure]
    if len(measures) < len(readings):
        return None
    by_test_set: dict[str, set[str]] = {}
    for measure, reading in zip(measures, readings, strict=True):
        for test_set in reading.part["test_set"].categories:
            by_test_set.setdefault(test_set, set()).add(measure.name)
    for test_set, names in by_test_set.items():
        if len(names - {SCORE}) > 1:
            where = f" of {test_set!r}" if test_set else ""
            raise InputError(f"The files{where} hold different measures: {listing(sorted(names))}.")
    is_negative = all(reading.part["score"].mean() < 0 for reading in readings)
    directions = {_direction(one, lower, is_negative=is_negative) for one in measures}
    called = list(dict.fromkeys(one.name for one in measures))
    if len(directions) > 1:
        raise InputError(
            f"Lower is better for only some of {listing(called)}. Compare those files apart."
        )
    return Measure(" or ".join(called), directions.pop())


def _direction(measure: Measure, asked: bool | None, *, is_negative: bool) -> bool:
    """Say whether lower is better: as the harness says, or the user, or the measure's name."""
    if measure.lower_is_better is None:
        return is_lower_better(measure.name, is_negative=is_negative) if asked is None else asked
    if asked not in (None, measure.lower_is_better):
        side, given = ("lower", "higher") if measure.lower_is_better else ("higher", "lower")
        raise InputError(
            f"The logs hold {measure.name!r}, and by the harness's account {side} is better. Leave "
            f"out --{given}-is-better."
        )
    return measure.lower_is_better
