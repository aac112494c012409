"""How some texts begin and end, and how many lines they have.

Once a marker is removed, and nothing else, its texts have the outline of those that never had it.
"""

from collections import Counter
from collections.abc import Sequence

from helpers.audit.markers.parts import pieces

Outline = dict[str, Counter[object]]  # for each aspect, how many texts have each value

_READ = 40  # characters at each end
_MANY_LINES = 8


def outline_of(texts: Sequence[str]) -> Outline:
    aspects = list(map(_aspects, texts))
    return {name: Counter(one[name] for one in aspects) for name in _aspects("")}


def _aspects(text: str) -> dict[str, object]:
    opening = [piece for piece in pieces(text[:_READ]) if not piece.isspace()]
    closing = [piece for piece in pieces(text[-_READ:]) if not piece.isspace()]
    return {
        "first": tuple(opening[:1]),
        "second": tuple(opening[1:2]),
        "last": tuple(closing[-1:]),
        "last but one": tuple(closing[-2:-1]),
        "spaces": (text[:1].isspace(), text[-1:].isspace()),
        "lines": min(text.count("\n"), _MANY_LINES),
    }


def likeness(one: Outline, other: Outline) -> dict[str, float]:
    """Give, for each aspect, the share of two sets of texts that can be paired off by it."""

    def overlap(first: Counter[object], second: Counter[object]) -> float:
        sizes = first.total(), second.total()
        return sum(min(first[v] / sizes[0], second[v] / sizes[1]) for v in first if v in second)

    return {name: overlap(one[name], other[name]) for name in one}
