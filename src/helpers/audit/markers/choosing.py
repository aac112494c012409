"""Choose the markers on the fitted rows, for every class, and confirm them on all of those."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress, islice

import pandas as pd

from helpers.audit.markers import candidates, lines
from helpers.audit.markers.candidates import Candidate
from helpers.audit.markers.counts import Counts, pvalue, tally_things
from helpers.audit.markers.cues import Markers
from helpers.audit.markers.finders import FINDERS
from helpers.audit.markers.marker import Marker
from helpers.audit.markers.screen import Screen
from helpers.audit.request import FAMILIES
from helpers.audit.sampling.sample import Sample
from helpers.text.tokens import Tokens

MOST_OF_A_CLASS, MOST = 10, 200
_AS_GOOD = 0.97  # of the information of the best candidate


@dataclass(frozen=True, eq=False)
class FoundMarker:
    """A marker, with the class that it marks."""

    marker: Marker
    whole: Marker  # what goes when it is removed: itself, or every line under its header
    label: int
    counts: Counts


def find_markers(sample: Sample, screen: Screen, alpha: float) -> list[FoundMarker]:
    """Return the markers, the most informative first."""
    texts, gold = list(sample.texts.saved[screen.chosen]), sample.gold[screen.chosen]
    tallies = [
        tally_things(map(finder.find, texts), gold).assign(kind=kind, length=0)
        for kind, finder in FINDERS.items()
    ]
    tried = screen.phrases + sum(table["column"].nunique() for table in tallies)
    level = alpha / max(tried * len(sample.classes) * FAMILIES, 1)
    stretch = candidates.stretches(screen.tokens.lengths, gold)
    phrases = candidates.telling(screen.table, stretch, level)
    cores = candidates.telling(pd.concat(tallies), stretch, level)

    by_class = []
    for label in sorted({*phrases["label"], *cores["label"]}):
        member = gold == label
        own = list(compress(texts, member))
        found = [
            *candidates.of_phrases(phrases[phrases["label"] == label], screen, member, own),
            *candidates.of_cores(cores[cores["label"] == label], own),
        ]
        by_class.append(list(islice(_distinct(found), MOST_OF_A_CLASS)))
    chosen = _in_turn(by_class)[: max(MOST, len(sample.classes))]
    return _confirmed(sample, sorted(chosen, key=lambda one: -one.worth), level)


def _distinct(found: Iterable[Candidate]) -> Iterator[Candidate]:
    """Go through a class's candidates, best first, but for those that go with an earlier one."""
    left, taken = sorted(found, key=lambda one: -one.worth), Markers()
    while left:
        rivals = [one for one in left if one.worth >= _AS_GOOD * left[0].worth]
        best = min(rivals, key=lambda one: one.marker.preference)
        left.remove(best)
        rest = taken.remove(best.texts)
        (still_holding,) = Markers([best.marker]).holders(rest, Tokens.of(rest))
        if len(still_holding) > len(rest) / 4:
            taken.markers.append(best.marker)
            yield best


def _in_turn(by_class: list[list[Candidate]]) -> list[Candidate]:
    """List each class's first candidate, then each one's second, and so on."""
    ranked = [(rank, one) for found in by_class for rank, one in enumerate(found)]
    ranked.sort(key=lambda pair: (pair[0], -pair[1].worth))
    return [one for _, one in ranked]


def _confirmed(sample: Sample, chosen: list[Candidate], level: float) -> list[FoundMarker]:
    """Find the candidates in every row, and drop those that are only the habit of a few groups."""
    holders = Markers(one.marker for one in chosen).holders(sample.texts.saved, sample.tokens)
    headers = {(lines.header(one.marker), one.label) for one in chosen}
    classes_marked = Counter(header for header, _ in headers)
    found = []
    for one, rows in zip(chosen, holders, strict=True):
        if pvalue(sample, rows, one.label, sample.fitted) >= level:
            continue
        whole, header = one.marker, lines.header(one.marker)
        # Were it left in some classes, a header would mark them by being there.
        if header and classes_marked[header] > 1 and lines.spares_the_body(header, one.texts):
            whole = header
        counts = Counts.of(sample, rows, one.label, sample.searched)
        marker = replace(one.marker, pattern=whole.pattern)
        found.append(FoundMarker(marker, whole, one.label, counts))
    return found
