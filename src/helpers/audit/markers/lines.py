"""Headers, quoted lines, and short first or last lines, known by how they begin."""

import re
from collections.abc import Iterator
from itertools import islice

from helpers.audit.markers.marker import LONGEST, Core, Marker, escaped

_FIRST_LINES, _LAST_LINES = 30, 5
_KEY = re.compile(r"[\w-]+[:=]")


def find(text: str) -> Iterator[Core]:
    lines = [line.rstrip() for line in text.strip().split("\n")]
    if len(lines) < 2:
        return
    for line in {*lines[:_FIRST_LINES], *lines[-_LAST_LINES:]}:
        if line and not line[0].isspace():
            ends = _ends_of_openings(line, is_outermost=line in (lines[0], lines[-1]))
            yield from (Core("line", line[:end], "line") for end in ends if end <= LONGEST)


def _ends_of_openings(line: str, *, is_outermost: bool) -> list[int]:
    """An opening is a header's key, one to three words, or the whole line."""
    ends = [word.end() for word in islice(re.finditer(r"\S+", line), 3)] + [len(line)]
    if key := _KEY.match(line):
        return [*ends, key.end()]
    if not line[0].isalnum():
        return ends
    if is_outermost and len(line) <= LONGEST:
        return ends[1:]  # one word of ordinary prose is too little to go by
    return []


def marker(core: Core) -> Marker:
    r"""Remove the whole line, and the line breaks on one side of it.

    >>> print(marker(Core("line", "From:", "line")).pattern)
    ^From:.*\n+|\n+From:.*
    """
    boundary = r"\b" if core.example[-1].isalnum() else ""
    line = f"{escaped(core.example)}{boundary}.*"
    return Marker(*core, pattern=rf"^{line}\n+|\n+{line}")


def header(line: Marker) -> Marker | None:
    """Of a line such as "Forum: cars", give the marker of all the lines with that key."""
    if line.form == "line" and (key := _KEY.match(line.example)):
        return marker(Core("line", key[0], "line"))
    return None


def spares_the_body(line: Marker, texts: list[str]) -> bool:
    """Say whether removing a kind of line leaves the texts' longest lines, as a rule."""
    spared = [max(text.split("\n"), key=len).strip() in line.remove(text) for text in texts]
    return sum(spared) >= len(spared) / 2
