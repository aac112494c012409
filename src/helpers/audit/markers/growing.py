"""From a core, take in whatever always comes with it: fixed text, and slots.

This goes as far as it can. `trimming` then gives back what proves to be the texts' own.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from helpers.audit.markers.marker import Anchor, Marker
from helpers.audit.markers.parts import (
    MOST_CHOICES,
    SEEN,
    Part,
    anything,
    as_a_choice,
    either,
    fixed,
    has_word,
    pieces,
    shape_of,
    shaped,
)

_ALWAYS = 0.97  # of the texts that are still in the running
_MOST_PARTS = 250  # on each side
_WINDOW = 160  # characters that are looked at for one step
_MATCHES = 3  # from each end of a text
_SHORT_GAP, _LONG_GAP = 5, 25  # words: in running text, and up to a line's end or a bracket
_BRACKETS = tuple('<>[]()"')
_END = ""  # the piece that lies beyond a text


class _Spot(NamedTuple):
    """Where one text has the marker, as far as that has grown."""

    row: int
    text: str
    start: int
    end: int

    def outwards(self, *, left: bool) -> list[str]:
        """List the pieces on one side, the nearest first."""
        if left:
            first = max(self.start - _WINDOW, 0)
            found = pieces(self.text[first : self.start])[::-1]
            return found if first else [*found, _END]
        found = pieces(self.text[self.end : self.end + _WINDOW])
        return found if self.end + _WINDOW < len(self.text) else [*found, _END]

    def wider(self, by: int, *, left: bool) -> "_Spot":
        return self._replace(start=self.start - by) if left else self._replace(end=self.end + by)


Taken = Mapping[_Spot, str]  # the spots that go on in some way, and how each spells the step


class _Step(NamedTuple):
    found: Part | Anchor
    taken: Taken


@dataclass(frozen=True)
class _Side:
    """What lies on one side of each spot, and how many texts must agree on a step."""

    ahead: dict[_Spot, list[str]]
    left: bool
    has_line: bool  # the marker already holds a line break
    needed: float

    def where(self, fits: Callable[[str], object]) -> Taken:
        """Give the next piece of the spots at which it fits, if there are enough."""
        taken = {spot: found[0] for spot, found in self.ahead.items() if fits(found[0])}
        return taken if _rows(taken) >= self.needed else {}

    def next_pieces(self) -> Counter[str]:
        """Count the texts that go on with each piece."""
        return _by_text({spot: found[0] for spot, found in self.ahead.items()})


class Grown(NamedTuple):
    """All that comes with a core, which is `marker.parts[first:last]`."""

    marker: Marker
    first: int
    last: int


def grow_marker(core: Marker, holders: Sequence[str], least_share: float) -> Grown | None:
    """Grow a core in texts that hold it. Some hold it honestly, so `least_share` must do."""
    spots = []
    for row, text in enumerate(holders):
        found = list(core.removal.pattern.finditer(text))
        some = found[:_MATCHES] + found[_MATCHES:][-_MATCHES:]
        spots += [_Spot(row, text, *one.span()) for one in some]
    if not spots:
        return None
    least = least_share * len({spot.row for spot in spots})
    marker, first = core, 0
    if not core.before:
        added, before, spots = _grow_side(spots, least, marker, left=True)
        marker, first = Marker((*added[::-1], *marker.parts), before, marker.after), len(added)
    if not core.after:
        added, after, spots = _grow_side(spots, least, marker, left=False)
        marker = Marker((*marker.parts, *added), marker.before, after)
    if len(core.parts) == 1:
        parts = list(marker.parts)
        parts[first] = _as_spelt(core, spots)
        marker = replace(marker, parts=tuple(parts))
    return Grown(_with_wide_slots(marker), first, first + len(core.parts))


def _with_wide_slots(marker: Marker) -> Marker:
    """A number or a code needs its exact shape only while there is little else to know it by."""
    forms = {"digits": "number", "code": "code"}
    slots = sum(part.form in ("number", *forms) for part in marker.parts)
    if slots < 3 and not has_word(marker.fixed_text):
        return marker
    wide = (shaped(forms[p.form], [p.example]) if p.form in forms else p for p in marker.parts)
    return replace(marker, parts=tuple(wide))


def _as_spelt(core: Marker, spots: Sequence[_Spot]) -> Part:
    """Narrow a core to the ways in which the texts spell it."""
    (part,) = core.parts
    matches = (core.removal.pattern.search(spot.text, spot.start) for spot in spots)
    counts = Counter(one[0] for one in matches if one)
    spellings = [spelt for spelt, _ in counts.most_common()]
    if part.form in ("hashtag", "mention", "emoji"):
        return as_a_choice(counts) or part
    if part.form == "words":
        return either(spellings[:MOST_CHOICES])._replace(form="fixed")
    if part.form == "symbol":
        return fixed(spellings[0]) if len(spellings) == 1 else part._replace(form="fixed")
    return shaped("address", spellings) if part.form == "address" else part


def _grow_side(
    spots: list[_Spot], least: float, marker: Marker, *, left: bool
) -> tuple[list[Part], Anchor, list[_Spot]]:
    added: list[Part] = []
    while len(added) < _MOST_PARTS:
        ahead = {spot: spot.outwards(left=left) for spot in spots}
        has_line = any("\n" in part.example for part in (*marker.parts, *added))
        nearly_all = _ALWAYS * _rows(ahead)
        sides = [_Side(ahead, left, has_line, needed) for needed in (nearly_all, least)]
        step = next(filter(None, (way(side) for side in sides for way in _WAYS)), None)
        if step is None:
            break
        spots = [spot.wider(len(spelt), left=left) for spot, spelt in step.taken.items()]
        if not isinstance(step.found, Part):
            return added, step.found, spots
        added.append(step.found)
    return added, "", spots


def _rows(spots: Mapping[_Spot, object]) -> int:
    return len({spot.row for spot in spots})


def _by_text(taken: Taken) -> Counter[str]:
    """Count the texts that have each spelling."""
    pairs = dict.fromkeys((spot.row, spelt) for spot, spelt in taken.items())
    return Counter(spelt for _, spelt in pairs)


def _ends_a_line(piece: str) -> bool:
    return piece == _END or "\n" in piece


# The ways to go on, in the order in which they are tried


def _same_piece(side: _Side) -> _Step | None:
    ((usual, _),) = side.next_pieces().most_common(1)
    if taken := side.where(lambda piece: piece == usual):
        return _Step("text" if usual == _END else fixed(usual), taken)
    return None


def _same_shape(side: _Side) -> _Step | None:
    ((usual, _),) = Counter(map(shape_of, side.next_pieces().elements())).most_common(1)
    if usual and (taken := side.where(lambda piece: shape_of(piece) == usual)):
        return _Step(shaped(usual, list(taken.values())), taken)
    if taken := side.where(lambda piece: shape_of(piece) in ("code", "number")):
        return _Step(shaped("code", list(taken.values())), taken)
    return None


def _white_space(side: _Side) -> _Step | None:
    if taken := side.where(str.isspace):
        ((usual, _),) = _by_text(taken).most_common(1)
        return _Step(Part("space", usual, r"\s+"), taken)
    if taken := side.where(_ends_a_line):
        return _Step("line", dict.fromkeys(taken, ""))
    return None


def _gap(side: _Side) -> _Step | None:
    """Cross a short stretch that varies, to the nearest thing that does not."""
    gaps: dict[str, dict[_Spot, str]] = defaultdict(dict)
    for spot, found in side.ahead.items():
        for closer, gap in _closers(found, side).items():
            gaps[closer][spot] = gap
    closers = [one for one, taken in gaps.items() if _rows(taken) >= side.needed]
    if not closers:
        return None
    closer = min(closers, key=lambda one: sum(map(len, gaps[one].values())) / len(gaps[one]))
    taken = gaps[closer]
    shorter = str.removeprefix if side.left else str.removesuffix
    if all(shorter(gap, " ") != gap for gap in taken.values()):  # that space is fixed text
        taken = {spot: shorter(gap, " ") for spot, gap in taken.items()}
    values = _by_text(taken)
    if not any(values):
        return None
    return _Step(as_a_choice(values) or anything(values, closer), taken)


def _closers(found: Sequence[str], side: _Side) -> dict[str, str]:
    """Give each piece that is near enough to close a gap, with the gap before it."""
    closers: dict[str, str] = {}
    gap, words = "", 0
    for piece in found:
        may_be_far = piece in _BRACKETS or "\n" in piece or (piece == _END and side.has_line)
        is_near = words <= (_LONG_GAP if may_be_far else _SHORT_GAP)
        if _ends_a_line(piece):
            return closers | {"\n": gap} if is_near else closers
        if is_near and not piece.isspace():
            closers.setdefault(piece, gap)
        gap = piece + gap if side.left else gap + piece
        words += piece[0].isalnum()
    return closers


def _choice(side: _Side) -> _Step | None:
    common = side.next_pieces().most_common(MOST_CHOICES)
    usual = [piece for piece, texts in common if texts > SEEN and piece.strip()]
    taken = side.where(usual.__contains__)
    return _Step(either(usual), taken) if taken else None


def _name(side: _Side) -> _Step | None:
    if taken := side.where(lambda piece: piece[:1].isupper()):
        return _Step(Part("name", next(iter(taken.values())), r"\w[\w'’-]*"), taken)
    return None


_WAYS = (_same_piece, _same_shape, _white_space, _gap, _choice, _name)
