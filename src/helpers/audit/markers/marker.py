"""A marker, as a value: its parts, where it stands, and the one pattern that finds it."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from helpers.audit.findings import Kind, Place
from helpers.audit.markers.parts import ORDINARY, SENTENCE_MARKS, Part, has_word
from helpers.audit.markers.removal import Removal
from helpers.bias.cues.phrases import insert
from helpers.text.words import UNSPACED, tokenise, word_characters

Anchor = Literal["", "text", "line"]  # the end of what, if anything, lies on one side

_TAG = re.compile(r"<.+>|\[.+\]|&#?\w+;|[#@]\w+", re.DOTALL)
_FORMS_OF_PROSE = ("fixed", "choice", "number", "name", "open", "space")
_TEMPLATE_WORDS = 4  # a phrase as long as this is more than a word of the task


@dataclass(frozen=True)
class Marker:
    r"""The whole of something that was put into texts, and that may nearly decide a class.

    >>> parts = Part("fixed", " Ref ", " Ref "), Part("number", "12", r"\d+")
    >>> marker = Marker(parts, after="text")
    >>> marker.place, marker.pattern, marker.remove("See Ref 3 first. Ref 456")
    ('end', ' Ref \\d+\\Z', 'See Ref 3 first.')
    """

    parts: tuple[Part, ...]
    before: Anchor = ""
    after: Anchor = ""

    @property
    def example(self) -> str:
        return "".join(part.example for part in self.parts)

    @property
    def fixed_text(self) -> str:
        """What never varies, with a space for each slot."""
        return "".join(part.example if part.form == "fixed" else " " for part in self.parts)

    @property
    def place(self) -> Place:
        if self.before == self.after == "text":
            return "whole"
        if "text" in (self.before, self.after):
            return "start" if self.before == "text" else "end"
        if self.before or self.after:
            return "line"
        return "tag" if re.fullmatch("<.+>", self.example, re.DOTALL) else "anywhere"

    @property
    def is_a_line(self) -> bool:
        """Whether it has one or more lines to itself."""
        opens = self.before or self.example.startswith("\n")
        closes = self.after or self.example.endswith("\n")
        return bool(opens and closes and self.example.strip()) and self.place != "whole"

    @property
    def kind(self) -> Kind:
        if self.example.isspace():
            return "space"
        if self.is_a_line:
            return "line"
        if any(part.form != "fixed" and not part.is_space for part in self.parts):
            return "shape"
        if _TAG.fullmatch(self.example.strip()):
            return "tag"
        return "phrase" if has_word(self.example) else "symbol"

    @property
    def is_prose(self) -> bool:
        """Whether it is only words and small numbers, with the marks that any sentence has."""
        text = self.fixed_text
        has_sign = not set(_no_words(text)) <= {*SENTENCE_MARKS, " ", "’"}
        has_shape = any(part.form not in _FORMS_OF_PROSE for part in self.parts)
        return has_word(text) and not (has_sign or has_shape or re.search(r"\d{4}", self.example))

    @property
    def is_plain(self) -> bool:
        """Whether it is only a word or three, which may well be the task's own."""
        return self.is_prose and len(tokenise(self.fixed_text)) < _TEMPLATE_WORDS

    @property
    def is_open(self) -> bool:
        """Whether it has a slot that any words would fit."""
        return any(part.form in ("open", "name") for part in self.parts)

    @property
    def takes_any_line(self) -> bool:
        """Whether it ends, or begins, with a whole line of anything from the middle of a text."""
        ends = [(self.before, self.parts), (self.after, self.parts[::-1])]
        return any(
            anchor != "text" and outer.form == "open" and "\n" in inner.example
            for anchor, parts in ends
            for outer, inner in pairwise(parts[:2])
        )

    @property
    def has_a_place(self) -> bool:
        """Whether it keeps to an end or to a line of its own. Any word can open a paragraph."""
        return self.place in ("start", "end", "whole", "tag") or self.is_a_line

    @property
    def is_distinctive(self) -> bool:
        """Whether no one would write it by chance, as they might one word, a number or a smiley."""
        text = " ".join([self.fixed_text, *(p.example for p in self.parts if p.form == "choice")])
        has_symbol = any(one not in ORDINARY and not one.isspace() for one in _no_words(text))
        words = len(tokenise(text))
        return has_symbol or words > 1 or (words == 1 and not self.is_prose)

    @cached_property
    def pattern(self) -> str:
        """The regular expression, for ``--remove-pattern``."""
        body = "".join(part.pattern for part in self.parts)
        if self.before == self.after == "line":  # the breaks on one side go with it
            return rf"^{body}\n+|\n+{body}$"
        text = self.example
        opening = r"\b" if _is_word_edge(text[0]) else ""
        closing = r"\b" if _is_word_edge(text[-1]) and text[-2:-1] != "\\" else ""
        start = {"text": r"\A", "line": "^", "": opening}[self.before]
        return start + body + {"text": r"\Z", "line": "$", "": closing}[self.after]

    @cached_property
    def removal(self) -> Removal:
        """What `clean` would make of the pattern."""
        return Removal.of_pattern(self.pattern)

    @cached_property
    def _sign(self) -> str:
        """Something that every match holds, and that is quicker to look for."""
        literal = [part.example for part in self.parts if part.pattern == part.example]
        return max(literal, key=len, default="")

    def find(self, text: str) -> re.Match[str] | None:
        return self.removal.search(text) if self._sign in text else None

    def remove(self, text: str) -> str:
        return self.removal.apply(text) if self._sign in text else text

    def put(self, text: str, spelling: str, share: float) -> str:
        """Put it into a text, as spelt, at its place or else at some share of the way through."""
        if self.place == "start":
            return spelling + text
        if self.place == "end":
            return text + spelling
        if self.place == "line":
            line = spelling.strip("\n")
            return f"{line}\n{text}" if share < 0.5 else f"{text}\n{line}"
        if self.kind == "space":
            return text.replace(" ", self.example, 1)
        return insert(text, spelling, share)


def _no_words(text: str) -> str:
    return re.sub(f"[{word_characters()}]", "", text)


def _is_word_edge(character: str) -> bool:
    return character.isalnum() and not UNSPACED.match(character)
