"""Blocks as text for a terminal."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from typing import assert_never

from helpers.report.blocks import Block, Bullets, Command, Figure, Heading, Paragraph, Quote, Table

WIDTH = 100
_OBEYED = ("Cc", "Cs", "Zl", "Zp")  # control characters, lone surrogates and line breaks
_REORDERING = ("LRE", "RLE", "LRO", "RLO", "PDF", "LRI", "RLI", "FSI", "PDI")


def as_text(blocks: Iterable[Block], width: int = WIDTH) -> str:
    """Write blocks out. Prose is wrapped, but a command stays on one line, to be pasted.

    >>> print(as_text([Paragraph("Yes.", "Is it?"), Table(["model", "score"], [["a", "9"]])]))
    Is it? Yes.
    <BLANKLINE>
      model  score
      a      9
    """
    return "\n\n".join(filter(None, ("\n".join(_lines(block, width)) for block in blocks)))


def printable(text: str) -> str:
    """Spell out control characters, which a terminal would obey."""
    return "".join(repr(one)[1:-1] if _is_control(one) else one for one in text)


def _is_control(character: str) -> bool:
    return (
        unicodedata.category(character) in _OBEYED
        or unicodedata.bidirectional(character) in _REORDERING
    )


def _lines(block: Block, width: int) -> Iterator[str]:
    def wrapped(text: str, first: str = "", later: str = "") -> list[str]:
        wrapper = textwrap.TextWrapper(
            width, first, later, break_on_hyphens=False, break_long_words=False
        )
        return wrapper.wrap(printable(text))

    match block:
        case Heading(text):
            yield f"{printable(text)}:"
        case Paragraph(text, lead):
            yield from wrapped(f"{lead} {text}".strip())
        case Bullets(items):
            for item in items:
                yield from wrapped(item, "- ", "  ")
        case Quote(text, title):
            yield from wrapped(f"{title}: {text}" if title else text)
        case Table(columns, rows, caption):
            yield from _aligned([[printable(cell) for cell in row] for row in (columns, *rows)])
            yield from wrapped(caption, "  ", "  ")
        case Command(command, why):
            yield from wrapped(why)
            yield f"  {printable(command)}"
        case Figure(alt=alt):
            yield from wrapped(f"[Figure: {alt}]")
        case _:
            assert_never(block)


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        cells = (cell + " " * (room - _width(cell)) for cell, room in zip(row, widths, strict=True))
        yield ("  " + "  ".join(cells)).rstrip()


def _width(text: str) -> int:
    """Count a terminal's columns: a Chinese character or an emoji takes two."""
    return sum(2 if unicodedata.east_asian_width(one) in "WF" else 1 for one in text)
