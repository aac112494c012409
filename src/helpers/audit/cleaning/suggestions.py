"""Try each marker's removal. A report prints only those that pass."""

import html
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from helpers.audit.findings import Objection
from helpers.audit.markers.candidates import LEAST_SHARE
from helpers.audit.markers.choosing import FoundMarker
from helpers.audit.markers.cues import Markers
from helpers.audit.markers.marker import Marker
from helpers.audit.markers.outline import likeness, outline_of
from helpers.audit.markers.parts import Part, fixed, shape_of
from helpers.audit.markers.removal import is_empty
from helpers.audit.sampling.sample import Sample
from helpers.text.stopwords import is_negation, load_stop_words
from helpers.text.tokens import Numbers
from helpers.text.words import UNSPACED, tokenise

_NEGATIONS = ("never", "cannot", "nothing", "none", "nobody", "nowhere", "neither", "without")
_COMPARED = 1_000  # texts with the marker, and as many without
# Of the likeness that two halves of the texts without it have. An open slot could eat honest text.
_ALIKE, _ALIKE_IF_OPEN = 1 / 3, 2 / 3
_FOREIGN = 0.3  # how much likelier than any word those beside a marker may be to be its own
_SHOWN = 3


@dataclass(frozen=True, eq=False)
class Trial:
    """What to remove for a marker. Or else why not, with some rows (or options) that show it."""

    removes: Marker | None = None
    objection: Objection | None = None
    rows: Sequence[int] = ()


def try_removals(sample: Sample, markers: Sequence[FoundMarker]) -> dict[FoundMarker, Trial]:
    """Try each marker's removal on the `parts` of a sample, together with the others'."""
    everything = Markers(one.marker for one in markers)
    return {one: _trial(sample, one, everything) for one in markers}


def _trial(sample: Sample, found: FoundMarker, everything: Markers) -> Trial:
    marker, own = found.marker, found.rows[sample.gold[found.rows] == found.label]
    texts = sample.texts.saved
    if _stands_for_a_character(marker, list(texts[own[:_COMPARED]])):
        return Trial(objection="escaped", rows=own[:_SHOWN].tolist())
    if len(honest := _honest_rows(sample, found)):
        return Trial(objection="honest", rows=honest[:_SHOWN].tolist())

    for removes in (marker, *_with_any_value(marker), *_in_any_place(marker)):
        together = Markers([removes, *everything.markers])
        rows = found.rows if removes is marker else Markers([removes]).holders(texts)[0]
        left = together.remove(texts[rows])
        if emptied := [row for row, text in zip(rows, left, strict=True) if is_empty(text)]:
            return Trial(objection="empties", rows=emptied[:_SHOWN])
        if marker.is_prose and carries_meaning(marker.example, sample.tokens.stop_words):
            return Trial(objection="meaning", rows=own[:_SHOWN].tolist())
        if not _leaves_a_trace(sample, found, together):
            return Trial(removes)
    return Trial(objection="remains", rows=own[:_SHOWN].tolist())


def carries_meaning(phrase: str, stop_words: Collection[str]) -> bool:
    """Say whether deleting a phrase would change what sentences say.

    >>> [carries_meaning(one, ()) for one in ("of the", "not clean", "do not reply to this")]
    [True, True, False]
    """
    words = tokenise(phrase)
    negates = any(is_negation(word) or word in _NEGATIONS for word in words)
    is_grammar = set(words) <= {*stop_words, *load_stop_words("english")}
    return is_grammar or (negates and len(words) < 4)


def _stands_for_a_character(marker: Marker, holders: Sequence[str]) -> bool:
    """An escape such as ``&#39;``, or an accent that was misread, took the place of something."""
    if marker.place != "anywhere" or marker.kind == "space" or not marker.example.isprintable():
        return False
    if html.unescape(marker.fixed_text) != marker.fixed_text:
        return True
    in_a_word = list(map(_is_in_a_word, filter(None, map(marker.find, holders))))
    return sum(in_a_word) > len(in_a_word) / 2


def _is_in_a_word(found: re.Match[str]) -> bool:
    text, (start, end) = found.string, found.span()
    two = text[start - 1 : start] + text[end : end + 1]
    return len(two) == 2 and two.isalpha() and not UNSPACED.search(two)


def _honest_rows(sample: Sample, found: FoundMarker) -> Numbers:
    """Find rows that only look as if they had the marker.

    If anyone might write it, then those that hold it in the class that has least of it did.
    """
    if found.marker.is_distinctive or found.marker.kind == "space":
        return found.rows[:0]
    labels, sizes = sample.gold[found.rows], np.bincount(sample.gold)
    shares = np.bincount(labels, minlength=len(sizes)) / np.maximum(sizes, 1)
    return found.rows[labels == np.argmin(np.where(sizes, shares, np.inf))]


def _with_any_value(marker: Marker) -> Iterator[Marker]:
    """Of a header such as "Forum: cars", give the marker of every line with that key.

    Left in the other classes, such a line would mark them by being there.
    """
    key = re.match(r"[\w-]+[:=]", marker.fixed_text.lstrip("\n"))
    if key and marker.is_a_line:
        parts = fixed(key[0]), Part("open", marker.example.strip()[key.end() :], ".*")
        yield replace(marker, parts=parts, before="line", after="line")


def _in_any_place(marker: Marker) -> Iterator[Marker]:
    """Of a hashtag at an end, give the marker of that tag wherever it stands.

    Left in the middle of another class's texts, it would mark those.
    """
    parts = tuple(part for part in marker.parts if not part.is_space)
    is_spelt = len(parts) == 1 and parts[0].form in ("fixed", "choice")
    if is_spelt and shape_of(parts[0].example) == "hashtag" and marker.place != "anywhere":
        yield Marker(parts)


def _leaves_a_trace(sample: Sample, found: FoundMarker, removed: Markers) -> bool:
    """Say whether the texts that held a marker can still be told by what stands in its place."""
    holds = np.zeros(len(sample.gold), bool)
    holds[found.rows] = True
    had, lacked = (list(sample.texts.saved[np.flatnonzero(m)[:_COMPARED]]) for m in (holds, ~holds))
    marker, others = found.marker, removed.remove(lacked)
    for tag in _in_any_place(marker):
        if sum(bool(tag.find(text)) for text in others) >= LEAST_SHARE * len(others):
            return True
    aspects = {"start": ["first"], "end": ["last"]}.get(marker.place, [])
    if marker.is_a_line or "\n" in marker.example:
        aspects = [*aspects, "lines"]
    mended = removed.remove(had)
    alike = likeness(outline_of(mended), outline_of(others))
    at_best = likeness(outline_of(others[::2]), outline_of(others[1::2]))
    least = _ALIKE_IF_OPEN if marker.is_open else _ALIKE
    if any(alike[aspect] < least * at_best[aspect] for aspect in aspects):
        return True
    return not aspects and _has_words_of_its_own_beside(marker, had, others)


def _has_words_of_its_own_beside(marker: Marker, had: list[str], others: list[str]) -> bool:
    """Say whether the next words are strange to the other texts, as the names after "by" are."""
    known = {word for text in others for word in tokenise(text)}

    def strangeness(words: list[str]) -> float:
        return sum(word not in known for word in words) / max(len(words), 1)

    matches = [one for one in map(marker.find, had) if one and not _is_in_a_word(one)]
    before = [word for one in matches for word in tokenise(one.string[: one.start()])[-1:]]
    after = [word for one in matches for word in tokenise(one.string[one.end() :])[:1]]
    usual = strangeness([word for text in map(marker.remove, had) for word in tokenise(text)])
    return max(strangeness(before), strangeness(after)) > usual + _FOREIGN
