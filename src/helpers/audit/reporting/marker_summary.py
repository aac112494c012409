"""The markers, what can be done about each, and the plain words that nearly decide a class."""

import shlex
from collections.abc import Iterator

from helpers.audit.findings import Findings, Keyword, ListedMarker, Objection, Place
from helpers.audit.reporting.commands import with_flag
from helpers.audit.reporting.wording import called
from helpers.report import Block, Bullets, Paragraph, Table

LISTED = 10
_EXPLAINED = 3  # markers that get no removal
_PLACES: dict[Place | None, str] = {
    "start": "the start",
    "end": "the end",
    "line": "a line",
    "tag": "a tag",
    "anywhere": "anywhere",
    "whole": "the whole text",
    None: "-",
}
# For a table, and in full
_OBJECTIONS: dict[Objection | None, tuple[str, str]] = {
    "escaped": (
        "the text is escaped",
        "The text is escaped or wrongly decoded: this stands for a character, and deleting it "
        "would break words. Decode the texts where they are made, as html.unescape does.",
    ),
    "meaning": ("it carries meaning", "Deleting it would change what the sentences say."),
    "empties": ("it would empty a text", "Deleting it would leave nothing of a text or an option."),
    "honest": (
        "honest texts have it",
        "Texts of other classes have the like, and there it may be the writer's own.",
    ),
    "remains": (
        "a trace would stay",
        "What stands beside it would still give the class away, so this may be only part of it.",
    ),
    None: ("it carries meaning", ""),  # in an older report
}
_HOW_TO_WRITE = (
    "To remove one yourself, give clean a Python regular expression for all of it. \\A is the "
    "start of a text and \\Z its end, \\d+ is a number, and .* is the rest of a line, as in "
    "--remove-pattern ' Ref \\d+ from .*\\Z'. It prints an example of each change."
)


def about_markers(findings: Findings) -> Iterator[Block]:
    if not (markers := findings.markers):
        return
    yield Paragraph(
        "Only you can tell. A marker nearly decides a class, and looks like a trace of how the "
        "data was gathered. If it is one, remove it with clean: each removal here has been tried. "
        "If it is not, accept it with --allow.",
        "Do the markers belong to the task?",
    )
    yield marker_table(markers[:LISTED], _the_first_of(len(markers)))
    refused = [marker for marker in markers if marker.objection][:_EXPLAINED]
    for marker in refused:
        _, reason = _OBJECTIONS[marker.objection]
        yield Paragraph(reason, f"No removal is suggested for {called(marker)}.")
        yield Bullets([f"Row {one.row}: {one.excerpt}" for one in marker.examples])
    if any(marker.objection != "escaped" for marker in refused):
        yield Paragraph(_HOW_TO_WRITE)


def _the_first_of(many: int) -> str:
    return (
        f"The first {LISTED} of {many}. The page and the JSON list them all."
        if many > LISTED
        else ""
    )


def marker_table(markers: list[ListedMarker], caption: str) -> Table:
    """List markers, each with the option of `clean` that removes it."""

    def option(marker: ListedMarker) -> str:
        words = []
        for phrase in marker.remove:
            words += with_flag("--remove", phrase)
        for pattern in marker.remove_pattern:
            words += with_flag("--remove-pattern", pattern)
        return shlex.join(words) or f"none: {_OBJECTIONS[marker.objection][0]}"

    rows = [
        {
            "marker": called(marker),
            "place": _PLACES[marker.place],
            "class": marker.label,
            "in it": f"{marker.share_in_class:.0%}",
            "elsewhere": f"{marker.share_elsewhere:.1%}",
            "to clean": option(marker),
        }
        for marker in markers
    ]
    return Table.of(rows, caption)


def about_keywords(findings: Findings) -> Iterator[Block]:
    if not (keywords := findings.keywords):
        return
    yield Paragraph(
        "These, which have no fixed place. No count can tell a word that was put in from one of "
        "the task's own, so no command below removes them. If one does not belong, add --remove "
        "WORD to clean.",
        "Which plain words nearly decide a class?",
    )
    yield keyword_table(keywords[:LISTED], _the_first_of(len(keywords)))


def keyword_table(keywords: list[Keyword], caption: str) -> Table:
    rows = [
        {
            "word": repr(one.text),
            "class": one.label,
            "in it": f"{one.share_in_class:.0%}",
            "elsewhere": f"{one.share_elsewhere:.1%}",
            "strength": f"{one.strength:.1f}",
        }
        for one in keywords
    ]
    meaning = (
        "Strength is its share of the class, times how many times commoner it surely is there."
    )
    return Table.of(rows, f"{meaning} {caption}".strip())
