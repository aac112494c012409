"""White space at either end of a text, and unusual white space within it."""

from collections.abc import Iterator

from helpers.audit.markers.marker import Core, Marker, Place

_WITHIN = {
    Core("double_space", "  "): r"(?<= ) +",
    Core("tab", "\t"): r"\t",
    Core("no_break_space", "\xa0"): r"\xa0",
    Core("empty_line", "\n\n"): r"(?<=\n)\n+",
}
PATTERNS = _WITHIN | {
    Core("line_break", "\n", "end"): r"\s+\Z",
    Core("space", " ", "end"): r"\s+\Z",
    Core("line_break", "\n", "start"): r"\A\s+",
    Core("space", " ", "start"): r"\A\s+",
}


def find(text: str) -> Iterator[Core]:
    if before := text[: len(text) - len(text.lstrip())]:
        yield _at_an_end(before, "start")
    if after := text[len(text.rstrip()) :]:
        yield _at_an_end(after, "end")
    body = text.strip()
    yield from (core for core in _WITHIN if core.example in body)


def _at_an_end(space: str, place: Place) -> Core:
    return Core("line_break", "\n", place) if "\n" in space else Core("space", " ", place)


def marker(core: Core) -> Marker:
    return Marker(*core, pattern=PATTERNS[core])
