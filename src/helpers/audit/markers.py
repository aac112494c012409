"""Markers: anything in the texts as they were saved that nearly decides a class.

They are chosen on the fitted rows, for every class, by how pure and how common they are.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress, islice
from typing import Any, Self, get_args

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse

from helpers.audit.counts import Counts, Screen, grow, is_within, pvalue, tally_names
from helpers.audit.findings import Kind, Marker
from helpers.audit.removal import may_be_removed, spellings
from helpers.audit.sample import FAMILIES, Sample, Standard
from helpers.audit.traces import FINDERS, Trace
from helpers.bias.cues import Editable, Scores
from helpers.bias.cues.base import second_class
from helpers.text.tokens import Mask, Numbers, Tokens
from helpers.text.words import join, tokenise

LEAST_SHARE, LEAST_PURITY = 0.04, 5
# Purity times share. Honest words of reviews come close to the first, and nothing else to either.
STRENGTH_OF_WORDS, STRENGTH_OF_TRACES = 2, 0.5
TEMPLATE_WORDS = 4  # a phrase as long as this is a trace
# Weaker words count together if each is this much commoner in its class, and in this share of it.
EXCLUSIVE, LEAST_IN_A_SET, STRENGTH_OF_A_SET = 50, 0.01, 2.5
MOST_OF_A_CLASS, MOST = 10, 200
_CANDIDATES = 60  # phrases, and as many traces, of each class
_TRIED = 30  # texts from which a candidate is taken out, to see what it is
_SPELT = 500  # texts whose spellings of a phrase are gathered
_AS_GOOD = 0.97  # of the information of the best candidate


class Markers(Editable):
    """Which of some phrases and traces a text holds. It needs the texts as they were saved."""

    def __init__(self, traces: Iterable[Trace] = ()) -> None:
        self.traces = list(traces)

    def holders(self, texts: Iterable[str], tokens: Tokens) -> list[Numbers]:
        """Give, for each marker, the rows that hold it."""
        rows: dict[tuple[str, str], Any] = {(t.kind, t.name): [] for t in self.traces}
        kinds = FINDERS.keys() & {trace.kind for trace in self.traces}
        for row, text in enumerate(texts if kinds else ()):
            for key in rows.keys() & ((kind, n) for kind in kinds for n in FINDERS[kind](text)):
                rows[key].append(row)
        for kind, name in rows:
            if kind == "phrase":
                rows[kind, name] = pd.unique(tokens.row_of(tokens.find(tokens.split(name))))
        return [np.array(rows[trace.kind, trace.name], np.int64) for trace in self.traces]

    def features(self, texts: Iterable[str], tokens: Tokens) -> sparse.csr_array:
        holders = self.holders(texts, tokens)
        rows = np.concatenate([np.zeros(0, np.int64), *holders])
        columns = np.repeat(np.arange(len(holders)), list(map(len, holders)))
        values = np.full(len(rows), 3.0)  # a rare marker would otherwise be regularised away
        return sparse.csr_array((values, (rows, columns)), (len(tokens), len(holders) + 1))

    def fit(self, texts: Sequence[str], labels: ArrayLike) -> Self:
        """Learn each side's most telling marker, and any that go with it, as some text has them."""
        ups, holders = second_class(labels), self.holders(texts, Tokens.of(texts))
        shares = np.where(ups, 1 / ups.sum(), -1 / (~ups).sum())
        self._habits: dict[bool, list[tuple[Trace, str, float]]] = {True: [], False: []}
        for up, habits in self._habits.items():
            leans = [shares[rows].sum() * (1 if up else -1) for rows in holders]
            best = holders[np.argmax(leans)]
            for trace, rows, lean in zip(self.traces, holders, leans, strict=True):
                found = next((one for row in rows for one in trace.matches(texts[row])), None)
                if found and lean > 0 and np.isin(best, rows).mean() > 0.5:
                    place = found.start() / max(len(found.string) - len(found[0]), 1)
                    habits.append((trace, found[0], place))
            habits.sort(key=lambda habit: habit[0].kind == "space")  # it must stay outermost
        return self

    def edit(self, texts: Sequence[str], *, up: bool, seed: int = 0) -> list[str]:
        """Take out every marker, and put in those that this side goes by, if it has any."""
        texts = self.remove(texts)
        for trace, spelling, place in self._habits[up]:
            texts = [trace.put(text, spelling, place) for text in texts]
        return texts

    def remove(self, texts: Iterable[str]) -> list[str]:
        """Take the markers out, as `clean` would: patterns first, then the longest phrases."""
        found = dict.fromkeys(removal for trace in self.traces for removal in trace.removals)
        removals = sorted(found, key=lambda one: (one.is_phrase, -len(one.name)))

        def without(text: str) -> str:
            for removal in removals:
                text = removal.apply(text)
            return text

        return list(map(without, texts))

    def cover(self, words: Sequence[str]) -> bool:
        """Say whether a phrase is a piece of a marker, or has one as a piece."""
        worded = (tokenise(t.name) for t in self.traces if t.kind in ("line", "tag", "phrase"))
        return any(is_within(words, own) or is_within(own, words) for own in worded)


@dataclass(frozen=True, eq=False)
class _Candidate:
    trace: Trace
    label: int
    worth: float
    texts: list[str]  # some of those of its class that hold it


def find_markers(
    sample: Sample, screen: Screen, standard: Standard
) -> tuple[Markers, list[Marker]]:
    """Choose the markers, and describe them, the most informative first."""
    texts, gold = list(sample.saved(screen.chosen)), sample.gold[screen.chosen]
    tallies = [tally_names(map(find, texts), gold).assign(kind=k) for k, find in FINDERS.items()]
    tried = screen.phrases + sum(table["name"].nunique() for table in tallies)
    level = standard.alpha / max(tried * len(sample.classes) * FAMILIES, 1)
    longer = _longer(screen.tokens.lengths, gold)
    phrases = _telling(screen.table, longer, level)
    traces = _telling(pd.concat(tallies).assign(length=0), longer, level)

    ranked: list[tuple[int, _Candidate]] = []
    for label in sorted({*phrases["label"], *traces["label"]}):
        own = list(compress(texts, gold == label))
        candidates = chain(
            _of_phrases(phrases[phrases["label"] == label], screen, gold == label, own),
            _of_traces(traces[traces["label"] == label], own),
        )
        ranked += enumerate(islice(_distinct(candidates), MOST_OF_A_CLASS))
    ranked.sort(key=lambda one: (one[0], -one[1].worth))  # each class has its turn
    chosen = [candidate for _, candidate in ranked[: max(MOST, len(sample.classes))]]
    return _confirmed(sample, sorted(chosen, key=lambda one: -one.worth), level)


def _telling(table: pd.DataFrame, longer: Scores, level: float) -> pd.DataFrame:
    """Keep the lines of a tally that are significant, and strong or `exclusive`, the best first."""
    counts = Counts.in_table(table)
    least = np.maximum(LEAST_IN_A_SET, LEAST_PURITY * counts.share_elsewhere)
    table = table[counts.share_in_class >= least]
    counts, stretch = Counts.in_table(table), longer[table["label"]]
    share, purity = counts.share_in_class, counts.purity / stretch
    table = table.assign(
        stretch=stretch,
        worth=counts.information,
        strength=purity * share * (purity >= LEAST_PURITY) * (share >= LEAST_SHARE),
        exclusive=(table["length"] == 1) & (share >= EXCLUSIVE * stretch * counts.share_elsewhere),
    )
    table = table[(table["strength"] >= STRENGTH_OF_TRACES) | table["exclusive"]]
    table = table[Counts.in_table(table).pvalue < level]
    return table.sort_values("worth", ascending=False, kind="stable")


def _longer(lengths: Numbers, gold: Numbers) -> Scores:
    """Say how many times longer each class's texts are: they hold more of anything."""
    words, rows = np.bincount(gold, lengths + 1), np.maximum(np.bincount(gold), 1)
    return np.maximum(1, (words / rows) / ((words.sum() - words) / (len(gold) - rows)))


def _of_phrases(
    table: pd.DataFrame, screen: Screen, member: Mask, texts: list[str]
) -> Iterator[_Candidate]:
    """Grow each phrase within its class, to the whole signature that it may be part of."""
    tokens, grown = screen.tokens.take(member), dict[tuple[str, ...], tuple[Any, Numbers]]()
    for one in table.itertuples():
        piece = screen.words(one.start, one.length)
        if not any(
            is_within(piece, w) and one.inside < 1.2 * len(r) for w, (_, r) in grown.items()
        ):
            words, rows = grow(tokens, piece, np.ones(len(tokens), bool))
            grown.setdefault(words, (one, rows))
        if len(grown) == _CANDIDATES:
            break
    in_a_set = _as_a_set([(one, rows) for one, rows in grown.values() if one.exclusive])
    for words, (one, rows) in grown.items():
        needed = STRENGTH_OF_TRACES if len(words) >= TEMPLATE_WORDS else STRENGTH_OF_WORDS
        if one.strength >= needed or one in in_a_set:
            holders = [texts[row] for row in rows[:_SPELT]]
            trace = Trace("phrase", join(words), tuple(spellings(join(words), holders)))
            yield _Candidate(trace, one.label, one.worth, holders[:_TRIED])


def _as_a_set(exclusive: list[tuple[Any, Numbers]]) -> list[Any]:
    """Return those of some lines of a tally that are strong together, as five brand names are.

    A word that is far rarer than the others is not one of them.
    """
    alike = [(one, rows) for one, rows in exclusive if 4 * one.inside >= exclusive[0][0].inside]
    if len(alike) < 2:
        return []
    first, inside = alike[0][0], len(np.unique(np.concatenate([rows for _, rows in alike])))
    elsewhere = sum(one.holding - one.inside for one, _ in alike)
    counts = Counts(inside, inside + elsewhere, first.size, first.total)
    is_strong = counts.purity / first.stretch * counts.share_in_class >= STRENGTH_OF_A_SET
    return (
        [one for one, _ in alike] if is_strong and counts.share_in_class >= 2 * LEAST_SHARE else []
    )


def _of_traces(table: pd.DataFrame, texts: list[str]) -> Iterator[_Candidate]:
    table = table.head(_CANDIDATES)
    held = {kind: [set(FINDERS[kind](text)) for text in texts] for kind in set(table["kind"])}
    for one in table.itertuples():
        holders = list(islice(compress(texts, (one.name in n for n in held[one.kind])), _TRIED))
        trace = Trace.of(one.kind, one.name)
        spelt = {found[0] for text in holders for found in trace.matches(text)}
        least = 3 if one.kind == "shape" else 1  # a shape with fewer is better known by them
        if len(spelt) >= least and (one.kind != "line" or _spares(trace, holders)):
            yield _Candidate(trace, one.label, one.worth, holders)


def _spares(trace: Trace, texts: list[str]) -> bool:
    """Say whether removing a kind of line leaves the texts' longest lines, as a rule."""
    spared = [max(text.split("\n"), key=len).strip() in trace.without(text) for text in texts]
    return sum(spared) >= len(spared) / 2


def _distinct(candidates: Iterable[_Candidate]) -> Iterator[_Candidate]:
    """Go through a class's candidates, best first, and pass over those that go with an earlier one.

    Of some that are about as good, a whole line is better than its words, and so on.
    """
    left, taken = sorted(candidates, key=lambda one: -one.worth), Markers()
    while left:
        rivals = [one for one in left if one.worth >= _AS_GOOD * left[0].worth]
        best = min(rivals, key=lambda c: (get_args(Kind).index(c.trace.kind), -len(c.trace.name)))
        left.remove(best)
        rest = taken.remove(best.texts)
        if len(Markers([best.trace]).holders(rest, Tokens.of(rest))[0]) > len(rest) / 4:
            taken.traces.append(best.trace)
            yield best


def _confirmed(
    sample: Sample, chosen: list[_Candidate], level: float
) -> tuple[Markers, list[Marker]]:
    """Find the candidates in every row, and drop those that are only the habit of a few groups."""
    holders = Markers(one.trace for one in chosen).holders(sample.saved(), sample.tokens)
    headers = Counter(header for header, _ in {(one.trace.header, one.label) for one in chosen})
    traces, described = [], []
    for one, rows in zip(chosen, holders, strict=True):
        if pvalue(sample, rows, one.label, sample.fitted) >= level:
            continue
        trace = goes = one.trace
        # Were it left in some classes, a header would mark them by being there.
        if trace.header and headers[trace.header] > 1 and _spares(trace.header, one.texts):
            goes = trace.header
        traces.append(replace(goes, name=trace.name))
        counts = Counts.of(sample, rows, one.label, sample.searched)
        kept = trace.kind == "phrase" and not may_be_removed(trace.name, sample.tokens.stop_words)
        marker = Marker(
            text=trace.name,
            label=sample.classes[one.label],
            kind=trace.kind,
            rows=counts.holding,
            remove=[] if kept else list(goes.remove),
            remove_pattern=list(goes.remove_pattern),
            allow=goes.name,
            **counts.shares,
        )
        described.append(marker)
    return Markers(traces), described
