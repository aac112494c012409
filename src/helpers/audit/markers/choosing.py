"""Choose the markers and keywords on the fitted rows, for every class, and confirm them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from helpers.audit.markers import candidates
from helpers.audit.markers.candidates import STRENGTH_OF_WORDS, Candidate
from helpers.audit.markers.cores import cores_in
from helpers.audit.markers.counts import Counts, pvalue, tally_things
from helpers.audit.markers.cues import Markers
from helpers.audit.markers.growing import grow_marker
from helpers.audit.markers.marker import Marker
from helpers.audit.markers.outline import Outline, outline_of
from helpers.audit.markers.parts import ORDINARY
from helpers.audit.markers.screen import Screen
from helpers.audit.markers.trimming import CLEARLY, fit, trim
from helpers.audit.request import FAMILIES
from helpers.audit.sampling.sample import Sample
from helpers.text.tokens import Numbers

MOST_OF_A_CLASS, MOST = 10, 200
_AS_GOOD, _RIVALS = 0.97, 4  # of the best candidate's information; and how many such are grown
_GROWN_IN, _UNMARKED = 100, 1_000  # texts
_FEWEST_UNMARKED = 10


@dataclass(frozen=True, eq=False)
class FoundMarker:
    """A marker, with the class that it marks, and the rows (or options) that hold it."""

    marker: Marker
    label: int
    counts: Counts
    rows: Numbers


@dataclass(frozen=True, eq=False)
class FoundKeyword:
    """A plain word or short phrase that nearly decides a class, and has no fixed place."""

    text: str
    label: int
    counts: Counts
    strength: float


@dataclass(frozen=True, eq=False)
class _Screened:
    """The texts in which cores were counted, and every class's candidates."""

    texts: list[str]
    candidates: list[Candidate]

    @cached_property
    def unmarked(self) -> Outline:
        """The outline of the texts that hold no strong candidate, if there are enough."""
        bare = np.ones(len(self.texts), bool)
        for one in self.candidates:
            if one.strength:
                bare[one.rows] = False
        texts = [self.texts[row] for row in np.flatnonzero(bare)[:_UNMARKED]]
        return outline_of(texts if len(texts) >= _FEWEST_UNMARKED else [])

    def holders(self, candidate: Candidate) -> list[str]:
        return [self.texts[row] for row in candidate.rows[:_GROWN_IN]]

    def whole(self, candidate: Candidate, taken: Markers) -> Marker | None:
        """Grow a candidate to a new marker, unless it is only words of the task."""
        if self.goes_with(candidate, taken):
            return None
        counts, holders = candidate.counts, self.holders(candidate)
        honest = 1.5 * counts.share_elsewhere / counts.share_in_class  # with a margin
        grown = grow_marker(candidate.core, holders, least_share=max(0.75, 0.92 - honest))
        if grown is None:
            return None
        marker = trim(grown, holders, self.unmarked)
        if not _is_a_marker(marker, candidate):
            return None
        own = [text for text in holders if marker.find(text)]
        is_new = sum(bool(marker.find(text)) for text in taken.remove(own)) > len(own) / 4
        return marker if is_new else None

    def best_of(self, markers: dict[Marker, Candidate]) -> Marker:
        """Of markers that are about as telling and fit as well, take the one that says most."""
        holders = self.holders(next(iter(markers.values())))
        fits = {marker: fit(marker, holders, self.unmarked) for marker in markers}
        return max(
            (one for one in fits if fits[one] >= max(fits.values()) - CLEARLY), key=_fullness
        )

    def goes_with(self, candidate: Candidate, markers: Markers) -> bool:
        """Say whether a candidate goes when some markers are removed."""
        if not markers.markers:
            return False
        holders = self.holders(candidate)
        left = [text for text in markers.remove(holders) if candidate.core.find(text)]
        honest = candidate.counts.share_elsewhere / candidate.counts.share_in_class
        return len(left) <= (0.25 + min(honest, 0.25)) * len(holders)


def _is_a_marker(marker: Marker, candidate: Candidate) -> bool:
    """The more it looks like any words of the task, the more it takes."""
    is_unmistakable = candidate.leads and marker.has_a_place and marker.is_distinctive
    strength = candidate.strength
    if marker.example.strip() in set(ORDINARY) and not marker.has_a_place:
        return False  # it is the punctuation probe's
    if marker.is_plain:
        return marker.has_a_place and (strength >= STRENGTH_OF_WORDS or is_unmistakable)
    if marker.is_prose and not marker.has_a_place:
        return strength >= STRENGTH_OF_WORDS
    return strength > 0 or is_unmistakable


def find_markers(
    sample: Sample, screen: Screen, alpha: float
) -> tuple[list[FoundMarker], list[FoundKeyword]]:
    """Return the markers, the most informative first, and the keywords, the strongest first."""
    texts = [text.replace("\r\n", "\n") for text in sample.texts.saved[screen.chosen]]
    gold, lengths = sample.gold[screen.chosen], screen.tokens.lengths
    tally = tally_things(map(cores_in, texts), gold).assign(length=0)
    tried = screen.phrases + tally["column"].nunique()
    level = alpha / max(tried * len(sample.classes) * FAMILIES, 1)
    phrases = candidates.telling(screen.table, lengths, gold, level)
    cores = candidates.telling(tally, lengths, gold, level)

    found: list[Candidate] = []
    for label in sorted({*phrases["label"], *cores["label"]}):
        found += candidates.of_phrases(phrases[phrases["label"] == label], screen, gold == label)
        found += candidates.of_cores(cores[cores["label"] == label], texts, gold == label)
    screened = _Screened(texts, sorted(found, key=lambda one: -one.worth))
    markers = list(_confirmed(sample, _distinct(screened, len(sample.classes)), level))
    return markers, _keywords(sample, screened, Markers(one.marker for one in markers), level)


def _distinct(screened: _Screened, classes: int) -> dict[Marker, int]:
    """Grow the candidates, best first, but for those that go with an earlier one's marker."""
    labels: dict[Marker, int] = {}
    left = list(screened.candidates)
    while left and len(labels) < max(MOST, classes):
        label, least = left[0].label, _AS_GOOD * left[0].worth
        rivals = [one for one in left if one.label == label and one.worth >= least][:_RIVALS]
        taken = Markers(labels)
        is_full = list(labels.values()).count(label) == MOST_OF_A_CLASS
        wholes = {} if is_full else {one: screened.whole(one, taken) for one in rivals}
        markers = {marker: one for one, marker in wholes.items() if marker}
        left = [one for one in left if one not in rivals or wholes.get(one)]
        if markers:
            best = screened.best_of(markers)
            labels.setdefault(best, label)
            left.remove(markers[best])
    return labels


def _fullness(marker: Marker) -> tuple[bool, bool, int, int]:
    fixed = len(marker.fixed_text.replace(" ", ""))
    return marker.has_a_place, not marker.is_open, fixed, len(marker.pattern)


def _confirmed(sample: Sample, labels: dict[Marker, int], level: float) -> Iterator[FoundMarker]:
    """Find the markers in every row, and drop those that are only the habit of a few groups."""
    holders = Markers(labels).holders(sample.texts.saved)
    for (marker, label), rows in zip(labels.items(), holders, strict=True):
        if pvalue(sample, rows, label, sample.fitted) < level:
            yield FoundMarker(marker, label, Counts.of(sample, rows, label, sample.searched), rows)


def _keywords(
    sample: Sample, screened: _Screened, markers: Markers, level: float
) -> list[FoundKeyword]:
    """List the strong phrases that are no part of a marker, nor of a stronger one of them."""
    listed: list[FoundKeyword] = []
    for one in sorted(screened.candidates, key=lambda one: (-one.strength, -one.worth)):
        is_strong = one.strength >= STRENGTH_OF_WORDS or one.is_in_a_set
        if not one.phrase or not is_strong or _repeats(one.phrase, listed):
            continue
        words = sample.tokens.split(one.phrase)
        rows = np.unique(sample.tokens.row_of(sample.tokens.find(words)))
        is_real = pvalue(sample, rows, one.label, sample.fitted) < level
        if is_real and not markers.cover(words) and not screened.goes_with(one, markers):
            counts = Counts.of(sample, rows, one.label, sample.searched)
            strength = one.strength or one.counts.purity * one.counts.share_in_class
            listed.append(FoundKeyword(one.phrase, one.label, counts, strength))
    return sorted(listed, key=lambda one: -one.strength)[: max(MOST, len(sample.classes))]


def _repeats(phrase: str, listed: Sequence[FoundKeyword]) -> bool:
    return any(f" {one.text} " in f" {phrase} " for one in listed)
