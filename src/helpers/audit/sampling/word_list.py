"""The user's own words and phrases, which get a probe of their own."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from helpers.bias.cues import Phrases
from helpers.disk import consulted, exists
from helpers.errors import InputError
from helpers.text.stopwords import StopList, read_list_file
from helpers.text.tokens import Tokens
from helpers.text.words import tokenise

_LIKE_A_PATH = re.compile(r"[^,]*\.[a-z]{2,4}|[^,\s]*[/\\][^,\s]*")


@dataclass(frozen=True)
class WordList:
    """What to probe, and how the texts bear it out. It is empty if the user gave no list."""

    entries: list[str]
    taken_apart: list[str]  # phrases that no text holds, whose words are among the entries
    is_unused: bool  # there are entries, and no text holds any


def word_list(source: StopList | None, encoding: str | None, tokens: Tokens) -> WordList:
    """Read the list. A phrase that no text holds is more likely a line of separate words."""
    if source is None:
        return WordList([], [], is_unused=False)
    entries = _read(source, encoding)
    phrases = [entry for entry in entries if len(entry.split()) > 1]
    absent = [phrase for phrase in phrases if not len(tokens.find(tokens.split(phrase)))]
    entries += [word for phrase in absent for word in phrase.split() if tokens.split(word)]
    return WordList(entries, absent, is_unused=not Phrases(entries).places(tokens).any())


def _read(source: StopList, encoding: str | None) -> list[str]:
    """Read the user's own words and phrases: those given, or a file's. Commas part them."""
    if isinstance(source, str | os.PathLike):
        path, given = Path(os.path.expanduser(source)), os.fspath(source)  # noqa: PTH111
        if exists(path) and path.is_file():
            given = read_list_file(consulted(path), encoding)
        elif isinstance(source, os.PathLike) or _LIKE_A_PATH.fullmatch(given):
            raise InputError(f"There is no word list {given!r}. If it is a phrase, add a comma.")
        source = re.split("[,\n，、]", given)
    if not (entries := [entry.strip() for entry in map(str, source) if tokenise(entry)]):
        raise InputError("The word list holds no words.")
    return entries
