"""Which phrases and cores are pure and common enough in a class to be markers of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from helpers.audit.markers.counts import Counts
from helpers.audit.markers.finders import FINDERS, marker_of
from helpers.audit.markers.lines import spares_the_body
from helpers.audit.markers.marker import Marker
from helpers.audit.markers.screen import Screen, grow, is_within
from helpers.audit.markers.spellings import spellings_to_remove
from helpers.bias.cues import Scores
from helpers.text.tokens import Mask, Numbers
from helpers.text.words import join

LEAST_SHARE, LEAST_PURITY = 0.04, 5
# Purity times share. Honest words of reviews come close to the first, and nothing else to either.
STRENGTH_OF_WORDS, STRENGTH_OF_OTHERS = 2, 0.5
TEMPLATE_WORDS = 4  # a phrase as long as this is no honest word
# Weaker words count together if each is this much commoner in its class, and in this share of it.
EXCLUSIVE, LEAST_IN_A_SET, STRENGTH_OF_A_SET = 50, 0.01, 2.5
_CANDIDATES = 60  # phrases, and as many cores, of each class
_TRIED = 30  # texts from which a candidate is taken out, to see what it is
_SPELT = 500  # texts whose spellings of a phrase are gathered
_FEWEST_OF_A_SHAPE = 3  # spellings. A shape with fewer is better known by them


@dataclass(frozen=True, eq=False)
class Candidate:
    marker: Marker
    label: int
    worth: float  # its information about the class
    texts: list[str]  # some of those of its class that hold it


class _Grown(NamedTuple):
    """A phrase, the line of the tally that it grew from, and the rows of the class that hold it."""

    words: tuple[str, ...]
    seed: Any
    rows: Numbers


def stretches(lengths: Numbers, gold: Numbers) -> Scores:
    """Say how many times longer each class's texts are: they hold more of anything."""
    words, rows = np.bincount(gold, lengths + 1), np.maximum(np.bincount(gold), 1)
    elsewhere = (words.sum() - words) / (len(gold) - rows)
    return np.maximum(1, (words / rows) / elsewhere)


def telling(table: pd.DataFrame, stretch_of_class: Scores, level: float) -> pd.DataFrame:
    """Keep the lines of a tally that are significant, and strong or `exclusive`, the best first."""
    counts = Counts.in_table(table)
    least = np.maximum(LEAST_IN_A_SET, LEAST_PURITY * counts.share_elsewhere)
    table = table[counts.share_in_class >= least]

    counts, stretch = Counts.in_table(table), stretch_of_class[table["label"]]
    share, purity = counts.share_in_class, counts.purity / stretch
    qualifies = (purity >= LEAST_PURITY) & (share >= LEAST_SHARE)
    table = table.assign(
        stretch=stretch,
        worth=counts.information,
        strength=np.where(qualifies, purity * share, 0),
        exclusive=(table["length"] == 1) & (share >= EXCLUSIVE * stretch * counts.share_elsewhere),
    )
    table = table[(table["strength"] >= STRENGTH_OF_OTHERS) | table["exclusive"]]
    table = table[Counts.in_table(table).pvalue < level]
    return table.sort_values("worth", ascending=False, kind="stable")


def of_phrases(
    table: pd.DataFrame, screen: Screen, member: Mask, texts: list[str]
) -> Iterator[Candidate]:
    """Make candidates of one class's `telling` phrases. `texts` are those of its members."""
    grown = _grown(table, screen, member)
    in_a_set = _strong_together([one for one in grown if one.seed.exclusive])
    for words, seed, rows in grown:
        needed = STRENGTH_OF_OTHERS if len(words) >= TEMPLATE_WORDS else STRENGTH_OF_WORDS
        if seed.strength >= needed or words in in_a_set:
            phrase, holders = join(words), [texts[row] for row in rows[:_SPELT]]
            marker = Marker("phrase", phrase, spellings=tuple(spellings_to_remove(phrase, holders)))
            yield Candidate(marker, seed.label, seed.worth, holders[:_TRIED])


def _grown(table: pd.DataFrame, screen: Screen, member: Mask) -> list[_Grown]:
    """Grow each phrase within its class, to the whole signature that it may be part of."""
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


def of_cores(table: pd.DataFrame, texts: list[str]) -> Iterator[Candidate]:
    """Make candidates of one class's `telling` cores. `texts` are those of its members."""
    table = table.head(_CANDIDATES)
    cores = {kind: [set(FINDERS[kind].find(text)) for text in texts] for kind in set(table["kind"])}
    for line in table.itertuples():
        holds = (line.thing in found for found in cores[line.kind])
        holders = list(islice(compress(texts, holds), _TRIED))
        marker = marker_of(line.thing)
        if _is_sound(marker, holders):
            yield Candidate(marker, line.label, line.worth, holders)


def _is_sound(marker: Marker, holders: list[str]) -> bool:
    """Say whether a marker's pattern finds it in the texts that hold it, and takes no more."""
    spelt = {found[0] for text in holders for found in marker.matches(text)}
    if marker.kind == "shape":
        return len(spelt) >= _FEWEST_OF_A_SHAPE
    if marker.kind == "line":
        return bool(spelt) and spares_the_body(marker, holders)
    return bool(spelt)
