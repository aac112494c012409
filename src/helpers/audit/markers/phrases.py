"""The words and phrases that say most about a class.

The most informative of those screened are found in all the rows, and grown to the whole signature
or template that they are part of. Labels play no part in that growth, so their test needs a
correction only for everything screened.
"""

from dataclasses import dataclass

import numpy as np

from helpers.audit.markers.counts import Counts, pvalue
from helpers.audit.markers.screen import Screen, grow, is_within
from helpers.audit.request import FAMILIES, Standard
from helpers.audit.sampling.sample import Coverage, Sample
from helpers.text.tokens import Mask, Numbers
from helpers.text.words import join

SHORTLIST, LISTED, EXAMPLES = 150, 20, 3


@dataclass(frozen=True, eq=False)
class Hit:
    """A phrase, the class that it points to, and the rows that hold it."""

    words: tuple[str, ...]
    label: int
    rows: Numbers

    def counts(self, sample: Sample, among: Mask) -> Counts:
        return Counts.of(sample, self.rows, self.label, among)


@dataclass(frozen=True, eq=False)
class FoundPhrase:
    """A significant phrase, with its corrected p-value."""

    text: str
    label: int
    counts: Counts
    pvalue: float
    example_rows: Numbers
    coverage: Coverage | None


def find_phrases(
    whole: Sample, screen: Screen, standard: Standard
) -> tuple[list[FoundPhrase], Hit | None]:
    """List the significant phrases of the data (not of a test file), most informative first.

    Also return the best phrase of the fitted rows.
    """
    sample = whole.parts
    searched, hits = sample.searched, _shortlist(sample, screen)
    best = max(hits, key=lambda hit: hit.counts(sample, sample.fitted).information, default=None)
    tests = screen.phrases * len(sample.classes) * FAMILIES

    listed: dict[Hit, FoundPhrase] = {}
    for hit in sorted(hits, key=lambda hit: -hit.counts(sample, searched).information):
        counts = hit.counts(sample, searched)
        corrected = pvalue(sample, hit.rows, hit.label, searched) * tests
        lead = counts.share_in_class - counts.share_elsewhere
        if corrected >= standard.alpha or lead < standard.min_effect:
            continue
        if not any(_repeats(sample, hit, other, standard.alpha / tests) for other in listed):
            listed[hit] = _found(whole, hit, counts, corrected)
        if len(listed) == LISTED:
            break
    return list(listed.values()), best


def _shortlist(sample: Sample, screen: Screen) -> list[Hit]:
    table = screen.table.assign(worth=Counts.in_table(screen.table).information)
    best = table[table["worth"] > 0].nlargest(SHORTLIST, "worth")
    among, hits = sample.searched | sample.fitted, {}
    for start, length, label in best[["start", "length", "label"]].to_numpy().tolist():
        words, rows = grow(sample.tokens, screen.words(start, length), among)
        hits[words, label] = Hit(words, label, rows)
    return list(hits.values())


def _repeats(sample: Sample, hit: Hit, other: Hit, level: float) -> bool:
    """Say whether a phrase is a piece of a listed one, runs into it, or marks the same rows."""
    if hit.label != other.label:
        return False
    holders = np.zeros(len(sample.gold), bool)
    holders[other.rows] = True
    both = holders[hit.rows].sum()
    if is_within(hit.words, other.words) or 2 * both > len(hit.rows) + len(other.rows) - both:
        return True
    overlaps = 2 * both >= len(hit.rows) and bool(set(hit.words) & set(other.words))
    return overlaps and pvalue(sample, hit.rows, hit.label, holders) >= level  # unless it adds


def _found(whole: Sample, hit: Hit, counts: Counts, corrected: float) -> FoundPhrase:
    text = join(hit.words)
    shown = hit.rows[whole.parts.gold[hit.rows] == hit.label][:EXAMPLES]
    rows = whole.rows_of(shown)
    return FoundPhrase(text, hit.label, counts, corrected, rows, whole.coverage(text))
