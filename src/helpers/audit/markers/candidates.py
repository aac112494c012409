"""Which phrases and other cores are pure and common enough in a class to be looked into."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.audit.markers.cores import of_words
from helpers.audit.markers.counts import Counts
from helpers.audit.markers.marker import Marker
from helpers.audit.markers.screen import Screen, grow, is_within
from helpers.bias.cues import Scores
from helpers.text.tokens import Mask, Numbers
from helpers.text.words import join

LEAST_SHARE, LEAST_PURITY = 0.04, 5
# Strength is purity times share. Honest words of reviews can reach the first of these.
STRENGTH_OF_WORDS, STRENGTH_OF_OTHERS = 2, 0.5
WIDE_LEAD = 0.25  # a core whose share is this far above the other classes' need not be pure
# Weaker words count together if each is this much commoner in its class, and in this share of it.
EXCLUSIVE, LEAST_IN_A_SET, STRENGTH_OF_A_SET = 50, 0.01, 2.5
_GRADED = 0.5  # a core in this share of a class is set against the class that has least of it
_AS_AN_OPENING = 0.2  # the share that words need, if only their place makes them pure
_LEADERS = 6  # of a class, that are looked into for their wide lead alone
_CANDIDATES = 30  # phrases, and as many other cores, of each class


@dataclass(frozen=True, eq=False)
class Candidate:
    core: Marker
    label: int
    counts: Counts
    worth: float  # its information about the class
    strength: float
    leads: bool  # by a wide margin
    rows: Numbers  # of its class, among those screened, that hold it
    phrase: str | None = None  # its words, if it was found by them
    is_in_a_set: bool = False


class _Grown(NamedTuple):
    """A phrase, the line of the tally that it grew from, and the rows of the class that hold it."""

    words: tuple[str, ...]
    seed: Any
    rows: Numbers


def telling(table: pd.DataFrame, lengths: Numbers, gold: Numbers, level: float) -> pd.DataFrame:
    """Keep the lines of a tally that are significant, and strong or `exclusive`, the best first."""
    counts = Counts.in_table(table)
    share, elsewhere = counts.share_in_class, counts.share_elsewhere
    is_pure = share >= np.maximum(LEAST_IN_A_SET, LEAST_PURITY * elsewhere)
    whole, table = table, table[is_pure | (share - elsewhere >= WIDE_LEAD)]

    counts, stretch = Counts.in_table(table), _stretches(lengths, gold)[table["label"]]
    share, elsewhere = counts.share_in_class, counts.share_elsewhere
    purity = np.maximum(counts.purity / stretch, _by_degrees(table, whole, lengths, gold))
    table = table.assign(
        stretch=stretch,
        worth=counts.information,
        strength=np.where((purity >= LEAST_PURITY) & (share >= LEAST_SHARE), purity * share, 0),
        leads=share - stretch * elsewhere >= WIDE_LEAD,
        exclusive=(table["length"] == 1) & (share >= EXCLUSIVE * stretch * elsewhere),
    )
    table = table.sort_values("worth", ascending=False, kind="stable")
    is_among_the_leaders = table["leads"] & (table.groupby("label")["leads"].cumsum() <= _LEADERS)
    is_strong = table["strength"] >= STRENGTH_OF_OTHERS
    table = table[is_strong | is_among_the_leaders | table["exclusive"]]
    return table[Counts.in_table(table).pvalue < level]


def _stretches(lengths: Numbers, gold: Numbers) -> Scores:
    """Say how many times longer each class's texts are: they hold more of anything."""
    words, rows = np.bincount(gold, lengths + 1), np.maximum(np.bincount(gold), 1)
    elsewhere = (words.sum() - words) / (len(gold) - rows)
    return np.maximum(1, (words / rows) / elsewhere)


def _by_degrees(
    table: pd.DataFrame, whole: pd.DataFrame, lengths: Numbers, gold: Numbers
) -> Scores:
    """Give the purity of common things against the class that has least of each.

    What marks several classes by degrees is pure against none of the others together.
    """
    sizes = np.bincount(gold)
    mean_length = np.bincount(gold, lengths + 1) / np.maximum(sizes, 1)
    purity = np.zeros(len(table))
    common = np.flatnonzero(table["inside"] >= _GRADED * table["size"])
    lines = whole[whole["column"].isin(table["column"].iloc[common])]
    for at, line in zip(common, table.iloc[common].itertuples(), strict=True):
        same = lines[(lines["column"] == line.column) & (lines["length"] == line.length)]
        inside = np.bincount(same["label"], same["inside"], minlength=len(sizes))
        least = np.argmin((inside + 1) / (sizes + 1))
        pair = Counts(line.inside, line.inside + inside[least], line.size, line.size + sizes[least])
        purity[at] = pair.purity / max(1, mean_length[line.label] / mean_length[least])
    return purity


def of_phrases(table: pd.DataFrame, screen: Screen, member: Mask) -> Iterator[Candidate]:
    """Make candidates of one class's `telling` phrases."""
    grown, members = _grown(table, screen, member), np.flatnonzero(member)
    in_a_set = _strong_together([one for one in grown if one.seed.exclusive])
    for words, seed, rows in grown:
        if seed.strength >= STRENGTH_OF_OTHERS or seed.leads or words in in_a_set:
            core = Marker(*of_words(screen.words(seed.start, seed.length)))
            yield _candidate(
                core, seed, members[rows], phrase=join(words), is_in_a_set=words in in_a_set
            )


def _candidate(core: Marker, line: Any, rows: Numbers, **words: Any) -> Candidate:
    counts = Counts(line.inside, line.holding, line.size, line.total)
    return Candidate(core, line.label, counts, line.worth, line.strength, line.leads, rows, **words)


def _grown(table: pd.DataFrame, screen: Screen, member: Mask) -> list[_Grown]:
    """Grow each phrase by whole words, so that the pieces of one signature are one candidate."""
    tokens = screen.tokens.take(member)
    grown: dict[tuple[str, ...], _Grown] = {}
    for seed in table.itertuples():
        piece = screen.words(seed.start, seed.length)
        is_known = any(
            is_within(piece, one.words) and seed.inside < 1.2 * len(one.rows)
            for one in grown.values()
        )
        if not is_known:
            words, rows = grow(tokens, piece, np.ones(len(tokens), bool))
            grown.setdefault(words, _Grown(words, seed, rows))
        if len(grown) == _CANDIDATES:
            break
    return list(grown.values())


def _strong_together(exclusive: list[_Grown]) -> set[tuple[str, ...]]:
    """Return those of some words that are strong as a set, as five brand names are.

    A word that is far rarer than the others is not one of them.
    """
    alike = [one for one in exclusive if 4 * one.seed.inside >= exclusive[0].seed.inside]
    if len(alike) < 2:
        return set()
    first = alike[0].seed
    inside = len(np.unique(np.concatenate([one.rows for one in alike])))
    elsewhere = sum(one.seed.holding - one.seed.inside for one in alike)
    counts = Counts(inside, inside + elsewhere, first.size, first.total)
    strength = counts.purity / first.stretch * counts.share_in_class
    if strength >= STRENGTH_OF_A_SET and counts.share_in_class >= 2 * LEAST_SHARE:
        return {one.words for one in alike}
    return set()


def of_cores(table: pd.DataFrame, texts: list[str], member: Mask) -> Iterator[Candidate]:
    """Make candidates of one class's other `telling` cores."""
    members = np.flatnonzero(member)
    for line in table.head(_CANDIDATES).itertuples():
        core = Marker(*line.thing)
        # "Great" opens many a good review, and "never again" closes many a bad one.
        if core.is_prose and (line.inside < _AS_AN_OPENING * line.size or not line.strength):
            continue
        rows = np.array([row for row in members if core.find(texts[row])], np.int64)
        yield _candidate(core, line, rows)
