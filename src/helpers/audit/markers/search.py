"""Search a sample for the phrases and the markers that give a class away."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from helpers.audit.markers.choosing import FoundKeyword, FoundMarker, find_markers
from helpers.audit.markers.cues import BestPhrase, Markers
from helpers.audit.markers.marker import Marker
from helpers.audit.markers.parts import ORDINARY, fixed
from helpers.audit.markers.phrases import FoundPhrase, Hit, find_phrases
from helpers.audit.markers.screen import Screen
from helpers.audit.request import Standard
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Phrases
from helpers.text.words import join, tokenise, word_characters


@dataclass(frozen=True, eq=False)
class Search:
    """What was found, the most informative first, and the two cues that are made of it."""

    phrases: list[FoundPhrase]
    markers: list[FoundMarker]
    keywords: list[FoundKeyword]
    phrase_cue: BestPhrase
    markers_cue: Markers


def allowing(
    sample: Sample, allowed: Sequence[str], name_of: Callable[[Marker], str], standard: Standard
) -> Sample:
    """Take out what the user says belongs to the task: markers, by name or words, and phrases."""
    if not allowed:
        return sample
    found, _ = find_markers(sample.parts, Screen.of(sample.parts), standard.alpha)
    markers, phrases = [], []
    for given in allowed:
        named = [one.marker for one in found if name_of(one.marker) == given]
        if named:
            markers += named
        elif re.search(rf"[^{word_characters()}\s{re.escape(ORDINARY)}]", given):
            markers.append(Marker((fixed(given),)))  # "#not" is no licence for "not"
        else:
            phrases.append(given)
            words = tokenise(given)
            markers += [one.marker for one in found if tokenise(one.marker.fixed_text) == words]
    if markers:
        sample = sample.without(Markers(markers))
    if phrases:
        sample = sample.without(Phrases(phrases))
    return sample


def search(sample: Sample, standard: Standard) -> Search:
    screen = Screen.of(sample.parts)
    phrases, best = find_phrases(sample, screen, standard)
    markers, keywords = find_markers(sample.parts, screen, standard.alpha)
    markers_cue = Markers(one.marker for one in markers)
    phrase_cue = _as_cue(best, sample, markers_cue, [one.text for one in keywords])
    return Search(phrases, markers, keywords, phrase_cue, markers_cue)


def _as_cue(best: Hit | None, sample: Sample, markers: Markers, keywords: list[str]) -> BestPhrase:
    if best is None:
        return BestPhrase(None)
    if markers.cover(best.words):
        return BestPhrase(join(best.words))
    # No phrase has a right to mark an option, whatever the question.
    return BestPhrase(join(best.words), None if sample.has_options else best.label, keywords)
