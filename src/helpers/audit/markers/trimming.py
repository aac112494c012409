"""Give back the honest text that growing took in, such as the full stop before a signature.

Of the stretches that hold the core, keep the one whose removal leaves the texts most like those
that have no marker. Of stretches that are about as good, that is the longest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from helpers.audit.markers.growing import Grown
from helpers.audit.markers.marker import Anchor, Marker
from helpers.audit.markers.outline import Outline, likeness, outline_of
from helpers.audit.markers.parts import SENTENCE_MARKS, Part, has_word
from helpers.audit.markers.removal import is_empty

CLEARLY = 0.05  # better
_DOUBT = 0.2  # by how much more an end that could be honest text must pay its way
_MOST_TRIED = 40  # parts, from each end inwards


@dataclass(frozen=True)
class _Cut:
    """A stretch of what was grown."""

    grown: Grown
    start: int
    stop: int

    def marker(self) -> Marker:
        """White space at its ends goes with it only where it parts it from the rest of a text."""
        whole, first, last = self.grown
        start, stop = self.start, self.stop
        before: Anchor = whole.before if start == 0 else ""
        after: Anchor = whole.after if stop == len(whole.parts) else ""
        if not before and after != "text" and start < first and whole.parts[start].is_space:
            before, start = _beyond(whole.parts[start]), start + 1
        if not after and before != "text" and stop > last and whole.parts[stop - 1].is_space:
            after, stop = _beyond(whole.parts[stop - 1]), stop - 1
        return Marker(whole.parts[start:stop], before, after)

    def doubts(self) -> int:
        """Count its ends that could be honest text."""
        whole, first, last = self.grown
        left, right = whole.parts[self.start : first], whole.parts[last : self.stop]
        opening = next((part for part in left if not part.is_space), None)
        closes_a_sentence = opening is not None and opening.example in SENTENCE_MARKS
        return (closes_a_sentence or _is_doubtful(left)) + _is_doubtful(right[::-1])


def _beyond(space: Part) -> Anchor:
    return "line" if "\n" in space.example else ""


def _is_doubtful(inwards: Sequence[Part]) -> bool:
    """Say whether a slot that could hold anything lies outside all the fixed words and signs."""
    for at, part in enumerate(inwards):
        stands_alone = any(one.is_space for one in inwards[at + 1 : at + 2])
        if part.form == "choice":
            return not (has_word(part.example) and stands_alone)
        if part.form in ("open", "name"):
            return True
        if not part.is_space and part.example not in SENTENCE_MARKS:
            return False
    return False


def fit(marker: Marker, holders: Sequence[str], unmarked: Outline) -> float:
    """Say how like the unmarked texts some others are without a marker. None may be emptied."""
    left = list(map(marker.remove, holders))
    alike = likeness(outline_of(left), unmarked)
    return sum(alike.values()) - len(alike) * sum(map(is_empty, left)) / len(left)


def trim(grown: Grown, holders: Sequence[str], unmarked: Outline) -> Marker:
    """Choose the stretch. The outline of `unmarked` texts is empty if there are none."""
    whole, size = grown.marker, len(grown.marker.parts)
    if whole.place == "whole" and all(part.form != "open" for part in whole.parts):
        return whole
    first, last = _with_its_line(grown)
    doubt = _DOUBT + len(holders) ** -0.5  # a likeness is less sure among few texts

    @cache
    def worth(start: int, stop: int) -> float:
        cut = _Cut(grown, start, stop)
        if cut.marker().takes_any_line:  # it would delete the writer's own lines
            return -math.inf
        return fit(cut.marker(), holders, unmarked) - doubt * cut.doubts()

    def best(cuts: list[tuple[int, int]]) -> tuple[int, int]:
        if len(set(cuts)) == 1:
            return cuts[0]
        most = max(worth(*cut) for cut in cuts)
        return next(cut for cut in cuts if worth(*cut) >= most - CLEARLY)

    starts, stops = range(first + 1)[:_MOST_TRIED], range(size, last - 1, -1)[:_MOST_TRIED]

    def settled(start: int, stop: int) -> tuple[int, int]:
        for _ in range(2):  # the best cut at one end can depend on that at the other
            start, stop = best([(one, stop) for one in starts])
            start, stop = best([(start, one) for one in stops])
        return start, stop

    return _Cut(grown, *best([settled(0, size), settled(first, last)])).marker()


def _with_its_line(grown: Grown) -> tuple[int, int]:
    """Widen the core to its line, if all of that is fixed: half of a header is no marker."""
    whole, first, last = grown
    breaks = [at for at, part in enumerate(whole.parts) if "\n" in part.example]
    start = max((at + 1 for at in breaks if at < first), default=0 if whole.before else None)
    stop = min(
        (at for at in breaks if at >= last), default=len(whole.parts) if whole.after else None
    )
    if start is None or stop is None or any(first <= at < last for at in breaks):
        return first, last
    is_fixed = all(part.form not in ("open", "name") for part in whole.parts[start:stop])
    return (start, stop) if is_fixed else (first, last)
