"""The pieces of a text, and the parts of a marker: fixed text, and slots that match many pieces."""

import os
import re
from collections import Counter
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

from helpers.text.words import UNSPACED, word_characters

SENTENCE_MARKS = ".,!?…。，！？"
# Sentences are made of these, and the punctuation probe reads them.
ORDINARY = SENTENCE_MARKS + ";:'\"()/-–—‘’“”«»„¿¡、：；（）「」《》،؟।"

# Things that are spelt anew each time. Each is one piece, and the first shape that fits names it.
SHAPES = {
    "address": r"(?:https?://|www\.)[^\s<>\"\])]+",
    "email": r"\w[\w.+-]*@[\w-]+(?:\.[\w-]+)+",
    "mention": r"@\w+",
    "hashtag": r"#[^\W\d]\w*",
    "number": r"\d+(?:[.,]\d+)*(?![a-zA-Z\d])",
    "code": r"(?=[a-zA-Z_]*\d)[a-zA-Z\d_]+",
    "emoji": r"[\u2600-\u27bf\u2b50\U0001f1e6-\U0001faff\ufe0f\u200d]+",
}
SPELT_OUT = r"\\[nrt]|_x[\dA-F]{4}_"  # a break, as JSON or a workbook escapes it
_ANY_SHAPE = re.compile("|".join(f"(?P<{form}>{pattern})" for form, pattern in SHAPES.items()))
MOST_CHOICES, SEEN = 12, 2  # a choice has at most this many spellings, each seen at least so often


class Part(NamedTuple):
    """Some of a marker.

    Its `form` is ``fixed``; a ``choice`` among a few spellings; one of `SHAPES`, or a kind of white
    space; a ``name``, which is any one word; or ``open``, which is anything short.
    """

    form: str
    example: str
    pattern: str
    spellings: tuple[str, ...] = ()  # of a choice

    @property
    def is_space(self) -> bool:
        return self.example.isspace()


@cache
def _piece() -> re.Pattern[str]:
    letter = f"(?!{UNSPACED.pattern})[{word_characters().replace(chr(39), '')}]"
    word = f"(?:{letter})+(?:['’](?:[smdt]|re|ve|ll)\\b)?"
    return re.compile("|".join([r"\s+", r"[a-zA-Z]+(?= )", *SHAPES.values(), word, SPELT_OUT, "."]))


def pieces(text: str) -> list[str]:
    """Cut a text into words, shapes, single marks and runs of white space, losing nothing.

    >>> pieces("RT @ann: it's 9/10")
    ['RT', ' ', '@ann', ':', ' ', "it's", ' ', '9', '/', '10']
    """
    stretches = re.split(f"({SPELT_OUT})", text)  # these may be glued to a word
    return [piece for stretch in stretches for piece in _piece().findall(stretch)]


@lru_cache(maxsize=100_000)
def shape_of(piece: str) -> str | None:
    found = _ANY_SHAPE.fullmatch(piece)
    return found.lastgroup if found and not re.fullmatch(SPELT_OUT, piece) else None


def has_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def fixed(text: str) -> Part:
    return Part("fixed", text, escaped(text))


def either(spellings: Collection[str]) -> Part:
    """Match any of some spellings, of which the first is the usual one."""
    usual = next(iter(spellings))
    if len(spellings) == 1:
        return fixed(usual)
    longest_first = sorted(spellings, key=lambda one: (-len(one), one))
    form = "fixed" if len({one.lower() for one in spellings}) == 1 else "choice"
    return Part(form, usual, f"(?:{'|'.join(map(escaped, longest_first))})", tuple(longest_first))


def as_a_choice(values: Counter[str]) -> Part | None:
    """Match just these values, if they are few, and each came so often that no more will."""
    if len(values) > MOST_CHOICES or min(values.values()) < SEEN or "" in values:
        return None
    return either([value for value, _ in values.most_common()])


def shaped(form: str, values: Collection[str]) -> Part:
    r"""Match a shape, as narrowly as some values of it allow.

    >>> print(shaped("address", ["https://t.co/a1", "https://t.co/b2"]).pattern)
    https://t\.co/[^\s<>\"\])]+
    """
    example, pattern = next(iter(values)), SHAPES[form]
    if form == "number":
        pattern = r"\d+" if all(map(str.isdecimal, values)) else r"\d+(?:[.,]\d+)*"
    elif form == "code":
        pattern = r"\w+"
    elif form in ("mention", "hashtag"):
        pattern = f"{pattern}(?: {pattern})*"
    elif form == "address":
        site = re.match(r".*://.+/", os.path.commonprefix(list(values)))  # noqa: RUF071
        pattern = escaped(site[0]) + r"[^\s<>\"\])]+" if site else pattern
    return Part(form, example, pattern)


def anything(values: Collection[str], closer: str) -> Part:
    """Match what is about as short as some values, on one line, and stops at a closing mark."""
    fewest, most = min(1, *map(len, values)), 20 * (max(map(len, values)) // 10 + 1)
    is_mark = len(closer) == 1 and not closer.isalnum() and not closer.isspace()
    character = rf"[^{re.escape(closer)}\n]" if is_mark else "."
    return Part("open", max(values, key=len), f"{character}{{{fewest},{most}}}?")


def escaped(text: str) -> str:
    """Write a pattern for a text that can be read, and pasted even if the text is invisible."""
    marked = re.sub(r"[][.^$*+?{}\\|()]", r"\\\g<0>", text)
    return "".join(one if one.isprintable() else ascii(one)[1:-1] for one in marked)
