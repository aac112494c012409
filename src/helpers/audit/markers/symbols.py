"""Symbols, emoji, invisible characters, and runs of marks such as "!!!"."""

import re
from collections.abc import Iterator
from functools import cache

from helpers.audit.markers.marker import LONGEST, Core
from helpers.text.words import word_characters

# Sentences are made of these, and the punctuation probe reads them.
_ORDINARY = r""".,;:!?"()/\-–—‘’“”«»„…¿¡。，、！？：；（）「」《》،؟।"""
_MODIFIERS = "\ufe0f\U0001f3fb-\U0001f3ff"
_ONE_SYMBOL = re.compile(f"[\U0001f1e6-\U0001f1ff]{{2}}|.(?:[{_MODIFIERS}]|\u200d.)*")
_MADE_OF_MARKS = re.compile(r"!!!+|\?\?\?+|\.\.\.+|---+|[:;]-?[()DP](?!\w)")


def find(text: str) -> Iterator[Core]:
    for run in set(_run_of_symbols(is_ascii=text.isascii()).findall(text)):
        for symbol in (run, *_ONE_SYMBOL.findall(run)):
            if plain := symbol.replace("\ufe0f", "")[:LONGEST]:
                yield Core("symbol", plain)
    for marks in _MADE_OF_MARKS.findall(text):
        yield Core("symbol", marks)


@cache
def _run_of_symbols(*, is_ascii: bool) -> re.Pattern[str]:
    if is_ascii:  # this is much quicker
        return re.compile(rf"[^\w'\s{_ORDINARY}]+", re.ASCII)
    return re.compile(rf"[^{word_characters()}\s{_ORDINARY}]+")
