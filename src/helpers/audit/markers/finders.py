"""Each kind of marker but the phrase: how to find its cores in a text, and make a marker of one."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from helpers.audit.findings import Kind
from helpers.audit.markers import lines, shapes, symbols, tags, whitespace
from helpers.audit.markers.marker import KINDS, Core, Marker, as_spelt


class Finder(NamedTuple):
    find: Callable[[str], Iterator[Core]]
    marker: Callable[[Core], Marker]


FINDERS: dict[Kind, Finder] = {
    "line": Finder(lines.find, lines.marker),
    "tag": Finder(tags.find, as_spelt),
    "shape": Finder(shapes.find, shapes.marker),
    "symbol": Finder(symbols.find, as_spelt),
    "space": Finder(whitespace.find, whitespace.marker),
}


def marker_of(core: Core) -> Marker:
    """Work out how to remove what a finder has found."""
    return FINDERS[KINDS[core.form]].marker(core)
