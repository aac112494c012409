"""A marker's name, written from its parts. The user may give it back, with ``--allow``."""

from helpers.audit.markers.marker import Marker
from helpers.audit.markers.parts import Part

# What a slot is called when it is all that there is
_ALONE = {
    "digits": "a number of {length} digits",
    "number": "a number",
    "figures": "figures like {example}",
    "code": "a code of letters and digits",
    "hashtag": "a hashtag",
    "mention": "a mention",
    "email": "an e-mail address",
    "address": "a web address",
    "emoji": "an emoji",
    "line_break": "a line break",
    "space": "a space",
    "double_space": "two spaces in a row",
    "tab": "a tab",
    "no_break_space": "a no-break space",
    "empty_line": "an empty line",
}
_NAMED = 3  # spellings of a choice
_AMONG_OTHERS = {"digits": "number", "open": "…", "choice": "…"}


def name_of(marker: Marker) -> str:
    r"""Name a marker by its fixed text, with each slot in braces. A lone slot is described.

    >>> number = Part("digits", "0000000", r"\d{7}")
    >>> name_of(Marker((Part("fixed", " TK-", " TK-"), number))), name_of(Marker((number,)))
    ('TK-{number}', 'a number of 7 digits')
    """
    parts = [part for part in marker.parts if not part.is_space] or marker.parts[:1]
    if len(parts) > 1 or parts[0].form not in _ALONE:
        return " ".join("".join(map(_shown, marker.parts)).split())
    name = _ALONE[parts[0].form].format(example=parts[0].example, length=len(parts[0].example))
    return (
        f"{name} at the {marker.place}"
        if marker.kind == "space" and marker.place != "anywhere"
        else name
    )


def _shown(part: Part) -> str:
    if part.form == "fixed" or part.is_space:
        return part.example
    if 0 < len(part.spellings) <= _NAMED:
        return "{" + "|".join(sorted(part.spellings)) + "}"
    return "{" + _AMONG_OTHERS.get(part.form, part.form) + "}"
