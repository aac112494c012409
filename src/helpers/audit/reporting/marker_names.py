"""A marker's name, written from its fields. The user may give one back, with ``--allow``."""

import re
from collections.abc import Iterable

from helpers.audit.markers import shapes, symbols, tags, whitespace
from helpers.audit.markers.finders import marker_of
from helpers.audit.markers.marker import LONGEST, Core, Form, Marker

_NAMES: dict[Form, str] = {
    "phrase": "{example}",
    "tag": "{example}",
    "symbol": "{example}",
    "line": 'a line that begins "{example}"',
    "number": "a number of {length} digits",
    "code": "a code like {example}",
    "mixed_code": "a code of letters and digits",
    "html_tag": "an HTML tag",
    "bracketed_tag": "a tag in square brackets",
    "hashtag": "a hashtag",
    "mention": "a mention",
    "email": "an e-mail address",
    "web_address": "a web address",
    "www_address": "an address that begins www",
    "emoji": "an emoji",
    "line_break": "a line break at the {place}",
    "space": "a space at the {place}",
    "double_space": "two spaces in a row",
    "tab": "a tab",
    "no_break_space": "a no-break space",
    "empty_line": "an empty line",
}


def name_of(core: Core) -> str:
    """Describe a marker.

    >>> name_of(Core("number", "0000000")), name_of(Core("space", " ", "end"))
    ('a number of 7 digits', 'a space at the end')
    """
    return _NAMES[core.form].format(
        example=core.example, length=len(core.example), place=core.place
    )


def read_allowed(given: Iterable[str]) -> tuple[list[Marker], list[str]]:
    """Part what the user allows into markers, given by their names, and phrases."""
    markers, phrases = [], []
    for name in given:
        if core := _core_named(name):
            markers.append(marker_of(core))
        else:
            phrases.append(name)
    return markers, phrases


def _core_named(name: str) -> Core | None:
    for core in (*whitespace.PATTERNS, *shapes.PATTERNS):
        if name_of(core) == name:
            return core
    if example := _slot("code", name):
        return Core("code", example)
    if (length := _slot("number", name)).isdecimal() and int(length) <= LONGEST:
        return Core("number", "0" * int(length))
    if example := _slot("line", name):
        return Core("line", example, "line")
    if tags.TAG.fullmatch(name):
        return Core("tag", name)
    symbol = Core("symbol", name)
    return symbol if symbol in symbols.find(name) else None


def _slot(form: Form, name: str) -> str:
    """Give what fills the one slot in a form's name, or nothing if the name is not of that form."""
    before, after = re.split(r"\{\w+\}", _NAMES[form])
    found = re.fullmatch(f"{re.escape(before)}(.+){re.escape(after)}", name, re.DOTALL)
    return found[1] if found else ""
