"""Choose the cues that an audit probes, and probe them."""

from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from helpers.audit import probes
from helpers.audit.column import Column
from helpers.audit.counts import SCREENED_WORDS, Screen
from helpers.audit.evidence import rests_on
from helpers.audit.findings import Gain, Probe, Word
from helpers.audit.markers import Markers, find_markers
from helpers.audit.phrases import find_phrases
from helpers.audit.probes import BestPhrase
from helpers.audit.removal import may_be_removed, spellings
from helpers.audit.request import Request
from helpers.audit.sample import Sample
from helpers.audit.traces import Trace
from helpers.bias.choices import OddOneOut, example_cues
from helpers.bias.cues import Cue, Editable, Length, Phrases, Punctuation, Scores, standard_cues
from helpers.errors import InputError
from helpers.text.tokens import Mask, Tokens
from helpers.text.words import join
from helpers.wording import listing


@dataclass(frozen=True, eq=False)
class Probed:
    """The cues by name, with their scores for every row and the figures that those earned."""

    seen: Sample  # without what is allowed
    cues: dict[str, Cue]
    scores: dict[str, Scores]
    probes: dict[str, Probe]
    yardstick: Gain
    words: list[Word]
    notes: list[str]
    warnings: list[str]

    @property
    def suspects(self) -> dict[str, Scores]:
        """The scores that rows and models are judged by.

        A phrase that is not flagged may well belong to the task, and there may be no marker.
        """
        chosen = BestPhrase | Markers
        return {
            name: self.scores[name]
            for name, probe in self.probes.items()
            if probe.flagged or probe.items or not isinstance(self.cues[name], chosen)
        }

    @property
    def phrase(self) -> str | None:
        """The best phrase, if it is flagged."""
        return next((one.text for one in self.probes.values() if one.flagged and one.text), None)

    def control(self) -> Scores:
        """Score the held-out rows by all the words that no suspect reads."""
        sample, cues = self.seen, [self.cues[name] for name in self.suspects]
        for markers in (cue for cue in cues if isinstance(cue, Markers)):
            sample = sample.edited(markers.remove)
        tokens = sample.parts.tokens
        hidden = reduce(np.logical_or, (cue.places(tokens) for cue in cues))
        return probes.bag_of_words(sample, tokens.without(hidden))


def probe_all(sample: Sample, request: Request) -> Probed:
    """Look for phrases and markers, and then fit, score and judge every cue."""
    seen, standard = _allowing(sample, list(request.allow)), request.standard
    screen = Screen.of(seen.parts)
    words, best = find_phrases(seen, screen, standard)
    markers, items = find_markers(seen.parts, screen, standard)
    del screen
    phrase = BestPhrase(None, None)
    if best:  # no phrase has a right to mark an option, whatever the question
        is_ordinary = not sample.layout and not markers.cover(best.words)
        phrase = BestPhrase(join(best.words), best.label if is_ordinary else None)
    own, warnings = _held_entries(sample.parts.tokens, request.own_words)
    lineup = _Lineup(own, list(request.metadata), markers, phrase)

    cues = lineup.cues(seen)
    notes = list(_about_columns(cues, lineup.metadata))
    scores = {name: probes.probe(seen, cue) for name, cue in cues.items()}
    all_words = probes.yardstick(sample, cues, scores)
    figures, yardstick = probes.judge(sample, cues, scores, all_words, standard, items)
    for name, probe in figures.items():
        _explain(seen.parts, cues[name], probe)
    _find_echoes(seen, lineup, figures)
    return Probed(seen, cues, scores, figures, yardstick, words, notes, warnings)


def _allowing(sample: Sample, allow: list[str]) -> Sample:
    """Take out what belongs to the task: markers, by their names, and phrases."""
    traces = {name: trace for name in allow if (trace := Trace.named(name))}
    if traces:
        sample = sample.edited(Markers(traces.values()).remove)
    phrases = [name for name in allow if name not in traces]
    return sample.without(Phrases(phrases)) if phrases else sample


def free_name(name: str, taken: Container[str], ending: str) -> str:
    """Add an ending to a name until it is not taken."""
    return free_name(name + ending, taken, ending) if name in taken else name


@dataclass(frozen=True, eq=False)
class _Lineup:
    """The cues that this audit has beyond the standard ones."""

    own_words: list[str]
    metadata: list[str]
    markers: Markers
    phrase: BestPhrase

    def cues(self, sample: Sample) -> dict[str, Cue]:
        cues = standard_cues(sample.tokens.stop_words) | example_cues(sample.context, sample.layout)
        if sample.layout:
            cues["odd_one_out"] = OddOneOut(sample.layout)
        if self.own_words:
            cues["word_list"] = Phrases(self.own_words)
        for name in self.metadata:
            cues[free_name(name, cues, " (column)")] = Column(sample.rows[name])
        for name, cue in (("markers", self.markers), ("phrase", self.phrase)):
            cues[free_name(name, cues, " (text)")] = cue
        return cues


def _about_columns(cues: dict[str, Cue], metadata: list[str]) -> Iterator[str]:
    columns = [cue for cue in cues.values() if isinstance(cue, Column)]
    for name, column in zip(metadata, columns, strict=True):
        if column.doubt:
            raise InputError(f"The dates in {name!r} {column.doubt}.")
        yield f"Probed the column {name!r} as {column.reading}."


def _held_entries(tokens: Tokens, entries: list[str]) -> tuple[list[str], list[str]]:
    """An entry of several words that no text holds is more likely a line of separate words."""
    absent = [e for e in entries if len(e.split()) > 1 and not len(tokens.find(tokens.split(e)))]
    warned = []
    if absent:
        warned.append(f"No text holds {listing(absent, 3)} as a phrase, so each word counts alone.")
    entries = [*entries, *(word for e in absent for word in e.split() if tokens.split(word))]
    if entries and not Phrases(entries).places(tokens).any():
        warned.append("No text holds any word of your word list.")
    return entries, warned


def _explain(sample: Sample, cue: Cue, probe: Probe) -> None:
    """Fill in what a probe saw."""
    if isinstance(cue, BestPhrase):
        probe.text = text = next(iter(cue.phrases), None)
        if text and probe.flagged and may_be_removed(text, sample.tokens.stop_words):
            probe.remove = spellings(text, sample.saved(_bounded(sample, sample.searched)))
    elif probe.flagged and (signs := rests_on(sample, cue)):
        probe.rests_on = signs


def _bounded(sample: Sample, rows: Mask) -> Mask:
    return sample.some(rows, SCREENED_WORDS / 2 / (sample.tokens.lengths + 1).mean())


def _find_echoes(seen: Sample, lineup: _Lineup, figures: dict[str, Probe]) -> None:
    """Fill in `same_as` for each flagged probe whose gain goes with another's cue.

    It must lose three quarters, or else half, if what is left could be luck.
    """
    flagged = [name for name, probe in figures.items() if probe.flagged]
    if len(flagged) < 2:
        return
    sample = seen.take(_bounded(seen, seen.fitted) | _bounded(seen, seen.held))
    cues, leaders = lineup.cues(sample), dict[str, tuple[Sample, dict[str, Cue]]]()
    luck = 3 * np.sqrt(sample.chance * (1 - sample.chance) / sample.held.sum())

    def echoes(name: str, leader: str) -> bool:
        if isinstance(cues[name], Punctuation) and not isinstance(cues[leader], Phrases | Markers):
            return False  # hiding words leaves the marks as they were
        if isinstance(cues[name], Length) and isinstance(cues[leader], OddOneOut):
            return False  # dealing again also unmatches the lengths, which is another cue
        rest, its_cues = leaders[leader]
        whole, left = probes.gain(sample, cues[name]), probes.gain(rest, its_cues[name])
        return left < min(whole / 2, max(whole / 4, luck))

    first = (Markers, OddOneOut, Phrases)  # what can be named and removed explains what cannot
    for name in sorted(flagged, key=lambda n: [not isinstance(cues[n], kind) for kind in first]):
        figures[name].same_as = next((leader for leader in leaders if echoes(name, leader)), None)
        if not figures[name].same_as and (rest := _without(sample, cues[name])):
            leaders[name] = rest, lineup.cues(rest)


def _without(sample: Sample, cue: Cue) -> Sample | None:
    """Take a cue away, if it can be: neither a length nor a column can."""
    if isinstance(cue, Markers):
        return sample.edited(cue.remove)
    if isinstance(cue, OddOneOut):
        return sample.edited(partial(_redealt, sample.parts))
    return sample.without(cue) if isinstance(cue, Editable) else None


def _redealt(options: Sample, texts: Iterable[str]) -> list[str]:
    """Deal the wrong options out again, on each side of the split, so that none are alike."""
    dealt, rng = np.array(list(texts), object), np.random.default_rng(0)
    for side in (options.fitted, options.held):
        wrong = side & (options.gold == 0)
        dealt[wrong] = rng.permutation(dealt[wrong])
    return dealt.tolist()
