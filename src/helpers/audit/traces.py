"""What a text holds besides words: traces of how it was gathered and saved.

Each kind has a function that names the traces in a text. A name is enough to remove its trace.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import islice
from typing import Self

from helpers.audit.findings import Kind
from helpers.audit.removal import Removal
from helpers.bias.cues.phrases import insert
from helpers.text.words import word_characters

_LONGEST = 80  # characters, in a name
_FIRST_LINES, _LAST_LINES = 30, 5
_LINE, _NUMBER, _CODE = 'a line that begins "{}"', "a number of {} digits", "a code like {}"
_KEY = re.compile(r"[\w-]+[:=]")

# Sentences are made of these, and the punctuation probe reads them.
_ORDINARY = r""".,;:!?"()/\-–—‘’“”«»„…¿¡。，、！？：；（）「」《》،؟।"""
_MODIFIERS = "\ufe0f\U0001f3fb-\U0001f3ff"
_ONE_SYMBOL = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|.(?:[{_MODIFIERS}]|\u200d.)*")
_MADE_OF_MARKS = re.compile(r"!!!+|\?\?\?+|\.\.\.+|---+|[:;]-?[()DP](?!\w)")
_TAG = re.compile(r"</?[a-zA-Z][^<>\n]{0,40}>|\[[^\[\]\n]{1,40}\]|&\w{2,8};|[#@](?<!\w.)\w+")
_DIGIT, _CHUNK = re.compile(r"\d"), re.compile(r"[\w#:/.-]+", re.ASCII)

# By name: something that any match holds and that is quicker to look for, and the pattern.
_SHAPES = {
    "an HTML tag": ("<", r"</?[a-zA-Z][^<>\n]{0,200}>"),
    "a tag in square brackets": ("[", r"\[[^\[\]\n]{1,40}\]"),
    "a hashtag": ("#", r"(?<![\w&])#[^\W\d]\w*"),
    "a mention": ("@", r"(?<!\w)@\w+"),
    "an e-mail address": ("@", r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    "a web address": ("://", r"https?://\S+"),
    "an address that begins www": ("www.", r"\bwww\.\S+"),
}
_EMOJI = "an emoji", r"[\u2600-\u27bf\U0001f1e6-\U0001faff][\ufe0f\u200d]*"
_MIXED = "a code of letters and digits", r"(?a)\b(?=\w*\d)(?=\w*[a-zA-Z])\w{6,}\b"

# By name: an example, and the pattern that removes it.
_INNER_SPACE = {
    "two spaces in a row": ("  ", r"(?<= ) +"),
    "a tab": ("\t", r"\t"),
    "a no-break space": ("\xa0", r"\xa0"),
    "an empty line": ("\n\n", r"(?<=\n)\n+"),
}
_OUTER_SPACE = {
    "a line break at the end": ("\n", r"\s+\Z"),
    "a space at the end": (" ", r"\s+\Z"),
    "a line break at the start": ("\n", r"\A\s+"),
    "a space at the start": (" ", r"\A\s+"),
}
_PATTERNS = {
    name: pattern for name, (_, pattern) in (_SHAPES | _INNER_SPACE | _OUTER_SPACE).items()
} | dict([_EMOJI, _MIXED])


def _lines(text: str) -> Iterator[str]:
    """Name how headers, quoted lines, and a short first or last line begin."""
    lines = [line.rstrip() for line in text.strip().split("\n")]
    if len(lines) < 2:
        return
    for line in {*lines[:_FIRST_LINES], *lines[-_LAST_LINES:]}:
        if not line or line[0].isspace():
            continue
        ends = [word.end() for word in islice(re.finditer(r"\S+", line), 3)] + [len(line)]
        if key := _KEY.match(line):
            ends.append(key.end())
        elif line[0].isalnum():
            ends = ends[1:] if len(line) <= _LONGEST and line in (lines[0], lines[-1]) else []
        yield from (_LINE.format(line[:end]) for end in ends if end <= _LONGEST)


def _tags(text: str) -> Iterator[str]:
    return (tag.lower() for tag in _TAG.findall(text) if re.search(r"\w", tag))


def _shapes(text: str) -> Iterator[str]:
    for name, (sign, pattern) in _SHAPES.items():
        if sign in text and re.search(pattern, text):
            yield name
    if not text.isascii() and re.search(_EMOJI[1], text):
        yield _EMOJI[0]
    words = text.split() if _DIGIT.search(text) else []
    numbered = " ".join(word for word in words if not word.isalpha() and _DIGIT.search(word))
    for chunk in filter(_DIGIT.search, _CHUNK.findall(numbered)):
        form = _DIGIT.sub("0", chunk.strip(".:/-")[:_LONGEST])
        yield _CODE.format(form) if form.strip("0") else _NUMBER.format(len(form))
    if re.search(_MIXED[1], numbered):
        yield _MIXED[0]


@cache
def _symbol_run(wide: bool) -> re.Pattern[str]:
    letters = word_characters() if wide else r"\w'"
    return re.compile(rf"[^{letters}\s{_ORDINARY}]+", 0 if wide else re.ASCII)


def _symbols(text: str) -> Iterator[str]:
    for run in set(_symbol_run(not text.isascii()).findall(text)):
        for one in (run, *_ONE_SYMBOL.findall(run)):
            yield from filter(None, [one.replace("\ufe0f", "")[:_LONGEST]])
    yield from _MADE_OF_MARKS.findall(text)


def _spaces(text: str) -> Iterator[str]:
    ends = {"start": text[: len(text) - len(text.lstrip())], "end": text[len(text.rstrip()) :]}
    for end, space in ends.items():
        if space:
            yield f"a line break at the {end}" if "\n" in space else f"a space at the {end}"
    body = text.strip()
    yield from (name for name, (example, _) in _INNER_SPACE.items() if example in body)


FINDERS: dict[Kind, Callable[[str], Iterator[str]]] = {
    "line": _lines,
    "tag": _tags,
    "shape": _shapes,
    "symbol": _symbols,
    "space": _spaces,
}


@dataclass(frozen=True)
class Trace:
    """A phrase or a trace, with what to give ``--remove`` and ``--remove-pattern`` for it."""

    kind: Kind
    name: str
    remove: tuple[str, ...] = ()
    remove_pattern: tuple[str, ...] = ()

    @classmethod
    def of(cls, kind: Kind, name: str) -> Self:
        r"""Work out how to remove what one of `FINDERS` has named.

        >>> Trace.of("shape", "a number of 7 digits").remove_pattern
        ('(?a)\\b\\d{7}\\b',)
        """
        if kind in ("tag", "symbol") and re.sub("(?<=.)\u200d", "", name).isprintable():
            return cls(kind, name, remove=(name,))
        return cls(kind, name, remove_pattern=(_PATTERNS.get(name) or _pattern(name),))

    @classmethod
    def named(cls, name: str) -> Self | None:
        """Recognise the name of a trace."""
        if name in _INNER_SPACE or name in _OUTER_SPACE:
            return cls.of("space", name)
        if name in _PATTERNS or _filling(_CODE, name) or _filling(_NUMBER, name).isdecimal():
            return cls.of("shape", name)
        if _filling(_LINE, name):
            return cls.of("line", name)
        if _TAG.fullmatch(name):
            return cls.of("tag", name)
        return cls.of("symbol", name) if name in _symbols(name) else None

    @cached_property
    def removals(self) -> list[Removal]:
        """What `clean` would make of the options."""
        return [*map(Removal.of_pattern, self.remove_pattern), *map(Removal.literal, self.remove)]

    @property
    def header(self) -> "Trace | None":
        """Of a line such as "Forum: cars", all the lines with that key."""
        key = _KEY.match(_filling(_LINE, self.name)) if self.kind == "line" else None
        return key and Trace.of("line", _LINE.format(key[0]))

    def without(self, text: str) -> str:
        """Take it out of a text."""
        for removal in self.removals:
            text = removal.apply(text)
        return text

    def matches(self, text: str) -> list[re.Match[str]]:
        """Find it in a text."""
        return [found for removal in self.removals for found in removal.pattern.finditer(text)]

    def put(self, text: str, spelling: str, place: float) -> str:
        """Put it into a text, as spelt, at some share of the way through."""
        if self.name in _INNER_SPACE:
            return text.replace(" ", _INNER_SPACE[self.name][0], 1)
        if self.kind not in ("line", "space"):
            return insert(text, spelling, place)
        parts = [spelling, text] if place < 0.5 else [text, spelling]
        return "".join(parts) if self.kind == "space" else "\n".join(p.strip("\n") for p in parts)


def _filling(template: str, name: str) -> str:
    """Give what stands for the braces of a template, or nothing if the name does not fit it."""
    found = re.fullmatch("(.+)".join(map(re.escape, template.split("{}"))), name, re.DOTALL)
    return found[1] if found else ""


def _pattern(name: str) -> str:
    if opening := _filling(_LINE, name):
        line = _escaped(opening) + r"\b" * opening[-1].isalnum() + ".*"
        return rf"^{line}\n+|\n+{line}"
    if form := _filling(_CODE, name):
        digits = re.sub("0+", lambda zeros: rf"\d{{{len(zeros[0])}}}", re.escape(form))
        return rf"(?a)(?<!\w){digits}(?!\w)"
    if size := _filling(_NUMBER, name):
        return rf"(?a)\b\d{{{size}}}\b"
    return _escaped(name)


def _escaped(text: str) -> str:
    """Write a pattern for a text that can be read, and pasted even if the text is invisible."""
    marked = re.sub(r"[][.^$*+?{}\\|()]", r"\\\g<0>", text)
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in marked)
