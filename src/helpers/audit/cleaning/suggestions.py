"""Which of the markers and phrases that were found to suggest removing."""

from collections.abc import Collection
from dataclasses import dataclass

from helpers.audit.markers.choosing import FoundMarker
from helpers.audit.markers.marker import Marker
from helpers.audit.markers.screen import for_a_closer_look
from helpers.audit.markers.search import Search
from helpers.audit.markers.spellings import spellings_to_remove
from helpers.audit.probing.probes import Probed
from helpers.text.stopwords import is_negation, load_stop_words
from helpers.text.words import tokenise

_NEGATIONS = ("never", "cannot", "nothing", "none", "nobody", "nowhere", "neither", "without")


@dataclass(frozen=True, eq=False)
class Suggestions:
    """The only removals that a report may print."""

    for_markers: dict[FoundMarker, Marker]  # one that is not here is to stay
    for_phrase: list[str] | None  # the spellings of the best phrase


def suggest(search: Search, probed: Probed) -> Suggestions:
    parts = probed.seen.parts
    stop_words = parts.tokens.stop_words
    for_markers = {
        found: found.whole
        for found in search.markers
        if found.marker.form != "phrase" or may_be_removed(found.marker.example, stop_words)
    }
    phrase, for_phrase = search.phrase_cue.text, None
    if phrase and probed.is_flagged(search.phrase_cue) and may_be_removed(phrase, stop_words):
        texts = parts.texts.saved[for_a_closer_look(parts, parts.searched)]
        for_phrase = spellings_to_remove(phrase, texts)
    return Suggestions(for_markers, for_phrase)


def may_be_removed(phrase: str, stop_words: Collection[str]) -> bool:
    """Say whether to advise deleting a phrase: not if that would change what sentences say.

    >>> [may_be_removed(one, ()) for one in ("of the", "not clean", "do not reply to this")]
    [False, False, True]
    """
    words = tokenise(phrase)
    negates = any(is_negation(word) or word in _NEGATIONS for word in words)
    is_grammar = set(words) <= {*stop_words, *load_stop_words("english")}
    return not is_grammar and not (negates and len(words) < 4)
