"""A marker, as a value: what it looks like, where it stands, and what removes it."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

from helpers.audit.findings import Kind
from helpers.audit.markers.removal import Removal
from helpers.bias.cues.phrases import insert

LONGEST = 80  # characters, in an example

Place = Literal["anywhere", "start", "end", "line"]
Form = str  # one of the keys of `KINDS`

# Each form's kind. Of markers that are about as telling, the earlier form is preferred: a whole
# line is better than its words, and so on.
KINDS: dict[Form, Kind] = {
    "line": "line",
    "tag": "tag",
    "mixed_code": "shape",
    "www_address": "shape",
    "bracketed_tag": "shape",
    "number": "shape",
    "code": "shape",
    "email": "shape",
    "web_address": "shape",
    "html_tag": "shape",
    "hashtag": "shape",
    "mention": "shape",
    "emoji": "shape",
    "phrase": "phrase",
    "symbol": "symbol",
    "line_break": "space",
    "space": "space",
    "double_space": "space",
    "no_break_space": "space",
    "empty_line": "space",
    "tab": "space",
}


class Core(NamedTuple):
    """What a marker is known by in a text. Texts that share one are counted together."""

    form: Form
    example: str
    place: Place = "anywhere"


@dataclass(frozen=True)
class Marker:
    """Something in the texts that may nearly decide a class.

    Attributes
    ----------
    form, place
    example : str
        A phrase's words, a tag, a symbol, how a line begins, or a model such as ``TK-0000``.
    pattern : str or None
        The regular expression that removes it, for ``--remove-pattern``.
    spellings : tuple of str
        Or else the phrases that do, for ``--remove``.
    """

    form: Form
    example: str
    place: Place = "anywhere"
    pattern: str | None = None
    spellings: tuple[str, ...] = ()

    @property
    def core(self) -> Core:
        return Core(self.form, self.example, self.place)

    @property
    def kind(self) -> Kind:
        return KINDS[self.form]

    @property
    def preference(self) -> tuple[int, int, bool]:
        """Sorts first the marker that is the better account of the same texts."""
        return list(KINDS).index(self.form), -len(self.example), self.place == "end"

    @cached_property
    def removals(self) -> list[Removal]:
        """What `clean` would make of its options."""
        if self.pattern is not None:
            return [Removal.of_pattern(self.pattern)]
        return [Removal.literal(spelling) for spelling in self.spellings]

    def remove(self, text: str) -> str:
        """Take it out of a text."""
        for removal in self.removals:
            text = removal.apply(text)
        return text

    def matches(self, text: str) -> list[re.Match[str]]:
        """Find it in a text."""
        return [found for removal in self.removals for found in removal.pattern.finditer(text)]

    def put(self, text: str, spelling: str, share: float) -> str:
        """Put it into a text, as spelt, at some share of the way through."""
        in_order = [spelling, text] if share < 0.5 else [text, spelling]
        if self.place == "line":
            return "\n".join(part.strip("\n") for part in in_order)
        if self.place in ("start", "end"):
            return "".join(in_order)
        if self.kind == "space":
            return text.replace(" ", self.example, 1)
        return insert(text, spelling, share)


def as_spelt(core: Core) -> Marker:
    """Make the marker of a tag or a symbol. One that cannot be seen or typed gets a pattern."""
    if re.sub("(?<=.)\u200d", "", core.example).isprintable():
        return Marker(*core, spellings=(core.example,))
    return Marker(*core, pattern=escaped(core.example))


def escaped(text: str) -> str:
    """Write a pattern for a text that can be read, and pasted even if the text is invisible."""
    marked = re.sub(r"[][.^$*+?{}\\|()]", r"\\\g<0>", text)
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in marked)
