"""The small things in a text, other than its words, from which a marker can be grown."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from helpers.audit.markers.marker import Anchor
from helpers.audit.markers.parts import (
    ORDINARY,
    SENTENCE_MARKS,
    SHAPES,
    SPELT_OUT,
    Part,
    escaped,
    fixed,
    pieces,
    shape_of,
    shaped,
)
from helpers.text.words import word_characters

_LONGEST = 80  # characters of a chunk, or of an end of a text, that are looked at
_AT_AN_END = 3  # pieces, not counting spaces

_LINE_BREAK = Part("line_break", "\n", r"\s*\n\s*")
_SPACE = Part("space", " ", r"[^\S\n]+")
_WHITE_SPACE = (
    _LINE_BREAK,
    Part("empty_line", "\n\n", r"\s*\n\s*\n\s*"),
    Part("double_space", "  ", r"(?<= ) +"),
    Part("tab", "\t", r"\t+"),
    Part("no_break_space", "\xa0", r"\xa0"),
)
# A sign with its word (#ad, <br, &#39;), a break that is spelt out, a run of marks, or a smiley
_SIGNED = re.compile(
    r"&#?\w+;|(?:</?|[#@\[{])\w+|!!!|\?\?\?|\.\.\.|---|[:;]-?[()DP](?!\w)|" + SPELT_OUT
)
_ONLY_A_WORD = re.compile(r"""["(]?[a-zA-Z']+(?:-[a-zA-Z]+)?[")]?[.,;:!?]?""")
_FIGURES = re.compile(r"\d+(?:[:/-]\d+)+")  # a time, a date or a score
_EXAMPLES = {
    "address": "www.example.org",
    "email": "name@example.org",
    "mention": "@name",
    "hashtag": "#tag",
    "number": "0",
    "emoji": "👍",
}
_SLOTS = {form: shaped(form, [example]) for form, example in _EXAMPLES.items()} | {
    "code": Part("code", "a1b2c3", r"(?=\w*\d)(?=\w*[a-zA-Z])\w{6,}")
}


class Core(NamedTuple):
    """The fields of a small `Marker`, in a form that is quick to count."""

    parts: tuple[Part, ...]
    before: Anchor = ""
    after: Anchor = ""


def cores_in(text: str) -> Iterator[Core]:
    """Give a text's symbols, tags, shapes and odd white space, and how it begins and ends."""
    for chunk in text.split():
        if not chunk.isalpha():
            yield from _in_a_chunk(chunk[:_LONGEST])
    body = text.strip()
    yield from (Core((part,)) for part in _WHITE_SPACE if part.example in body)

    opening = " ".join(text[:_LONGEST].split(" ", _AT_AN_END)[:_AT_AN_END])
    closing = " ".join(text[-_LONGEST:].rsplit(" ", _AT_AN_END)[-_AT_AN_END:])
    yield from (Core(run, before="text") for run in _runs(pieces(opening)))
    yield from (Core(run[::-1], after="text") for run in _runs(pieces(closing)[::-1]))


@lru_cache(maxsize=200_000)
def _in_a_chunk(chunk: str) -> tuple[Core, ...]:
    if _ONLY_A_WORD.fullmatch(chunk):
        return ()
    parts = [fixed(found) for found in _SIGNED.findall(chunk)]
    parts += [Part("symbol", one, _repeated(one)) for one in _symbol().findall(chunk)]
    for figures in _FIGURES.findall(chunk):
        parts.append(
            Part("figures", re.sub(r"\d+", "0", figures), re.sub(r"\d+", r"\\d+", figures))
        )
    for piece in pieces(chunk):
        if piece.isdecimal():
            parts.append(Part("digits", "0" * len(piece), rf"\d{{{len(piece)}}}"))
        elif slot := _slot(piece):
            parts.append(slot)
    return tuple(Core((part,)) for part in parts)


@cache
def _symbol() -> re.Pattern[str]:
    """Match a character that is no part of a word or a sentence, or one emoji with its tones."""
    other = rf"[^{word_characters()}\s{re.escape(ORDINARY)}]"
    return re.compile(
        f"[\U0001f1e6-\U0001f1ff]{{2}}|{other}(?:[\ufe0f\U0001f3fb-\U0001f3ff]|\u200d.)*"
    )


def _repeated(symbol: str) -> str:
    return f"{escaped(symbol)}+" if len(symbol) == 1 else f"(?:{escaped(symbol)})+"


@lru_cache(maxsize=100_000)
def _slot(piece: str) -> Part | None:
    form = shape_of(piece)
    if form in SHAPES and re.fullmatch(_SLOTS[form].pattern, piece):
        return _SLOTS[form]
    return None


def _runs(inwards: Sequence[str]) -> Iterator[tuple[Part, ...]]:
    """Give the outermost piece, the outermost two and so on: as spelt, and with slots."""
    if inwards and inwards[0].isspace():
        yield (_LINE_BREAK if "\n" in inwards[0] else _SPACE,)
        return
    spelt: tuple[Part, ...] = ()
    slotted, taken, is_telling = spelt, 0, False
    for piece in inwards:
        part = _fixed(piece)
        spelt, slotted = (*spelt, part), (*slotted, _slot(piece) or part)
        if not piece.isspace():
            taken += 1
            is_telling = is_telling or piece not in SENTENCE_MARKS
            if is_telling:  # a last full stop alone is the punctuation probe's
                yield from (spelt, slotted)
            if taken == _AT_AN_END:
                return


_fixed = lru_cache(maxsize=100_000)(fixed)


def of_words(words: Sequence[str]) -> Core:
    """Make a core of a phrase that is known only by its words, in any capitals and punctuation."""
    either_apostrophe = (escaped(word).replace("'", "['’]") for word in words)
    pattern = r"\W{0,4}".join(either_apostrophe)
    return Core((Part("words", " ".join(words), f"(?i:{pattern})"),))
