"""Take a phrase or a pattern out of a text, and nothing else."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from helpers.bias.cues import Phrases, own_marks
from helpers.data.files.report import listing
from helpers.errors import InputError
from helpers.text.words import UNSPACED, lower, tokenise, word_characters

FORMULA_STARTS = ("=", "+", "-", "@")
_APOSTROPHE = "['\u2018\u2019\u02bc]"
_BREAK = re.compile(r"\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_SPACES = (" ", "\t", "\xa0")
_JOINER, _SKIN_TONES = "\u200d", "\U0001f3fb-\U0001f3ff"
_MOST_SPELLINGS = 5


@dataclass(frozen=True)
class Removal:
    """Something to take out of texts, under the name that the user gave it."""

    name: str
    pattern: re.Pattern[str]
    is_phrase: bool

    @classmethod
    def of_pattern(cls, pattern: str) -> Self:
        """Match a regular expression, in which ``^`` and ``$`` are the ends of a line."""
        try:
            return cls(pattern, re.compile(pattern, re.MULTILINE), is_phrase=False)
        except re.error as error:
            raise InputError(f"{listing([pattern])} is no regular expression: {error}.") from None

    @classmethod
    def of_phrase(cls, phrase: str, texts: Iterable[str]) -> Self:
        """Match a phrase as it is typed, whatever its capitals and spacing.

        A report lists a phrase by its words alone. So if no text has just those, it matches the
        ways in which the texts do spell them.

        >>> removal = Removal.of_phrase("#ad", texts := ["This ad is bad. #AD"])
        >>> removal.apply(texts[0])
        'This ad is bad.'
        """
        if not phrase.strip():
            raise InputError("--remove needs a phrase. For white space, use --remove-pattern.")
        texts, pattern = list(texts), re.compile(_literal(phrase), re.IGNORECASE)
        if any(map(pattern.search, texts)):
            return cls(phrase, pattern, is_phrase=True)
        only_words = "".join(tokenise(phrase)) == "".join(lower(phrase).split())
        if only_words and (found := {inner for inner, _ in _occurrences(phrase, texts)}):
            either = "|".join(map(_literal, sorted(found)))
            return cls(phrase, re.compile(either, re.IGNORECASE), is_phrase=True)
        raise InputError(
            f"No text holds the phrase {listing([phrase])}, so it cannot be removed. If it is a "
            "regular expression, use --remove-pattern."
        )

    def apply(self, text: str) -> str:
        r"""Delete every match.

        >>> Removal.of_pattern(r"^From:.*$").apply("From: Ann\r\nIt came from afar")
        '\r\nIt came from afar'
        """
        if 0 < text.count("\r\n") == text.count("\n") and "\\r" not in self.pattern.pattern:
            return self._delete(text.replace("\r\n", "\n")).replace("\n", "\r\n")
        return self._delete(text)

    def _delete(self, text: str) -> str:
        while spans := [found.span() for found in self.pattern.finditer(text) if found[0]]:
            before = text
            for start, end in reversed(spans):
                text = _close_up(text[:start], text[start:end], text[end:])
            # A deletion can bring the words of a phrase together again.
            if not self.is_phrase or len(text) >= len(before):
                break
        return text


def _is_letter(character: str) -> bool:
    """Say whether a character would run into a neighbouring word."""
    return bool(re.match(r"\w", character)) and not UNSPACED.match(character)


def _literal(phrase: str) -> str:
    """Write a pattern for a phrase that is neither part of a word nor of an emoji."""
    phrase = unicodedata.normalize("NFC", " ".join(phrase.replace("\ufe0f", "").split()))
    letter = "[" + word_characters().replace("'", "") + "]"
    spaced = rf"(?!{UNSPACED.pattern}){letter}"
    elided = rf"(?<=\b[cdjlmnst]{_APOSTROPHE})|(?<=qu{_APOSTROPHE})"
    opens = rf"(?<!{spaced})(?:(?<!\w{_APOSTROPHE})|{elided})" * _is_letter(phrase[0])
    closes = rf"(?!{spaced}|{_APOSTROPHE}\w)" * _is_letter(phrase[-1])
    whole = rf"(?![{_JOINER}{_SKIN_TONES}]|(?!\w){letter})"
    return rf"(?<!{_JOINER}){opens}{''.join(map(_any_form, phrase))}{closes}{whole}"


def _any_form(character: str) -> str:
    if character == " ":
        return r"\s+"
    if re.match(_APOSTROPHE, character):
        return _APOSTROPHE
    if character.isascii():
        return re.escape(character)
    apart = unicodedata.normalize("NFD", character)
    return f"(?:{re.escape(character)}|{re.escape(apart)})\ufe0f?+"


def _close_up(before: str, gone: str, after: str) -> str:
    """Join what lay around a deletion. One space goes with it, but lines and words stay apart."""
    opens_line = not before or bool(_BREAK.match(before[-1]))
    closes_line = not after or bool(_BREAK.match(after))
    if (line_break := _BREAK.search(gone)) and not (opens_line or closes_line):
        return before + line_break[0] + after
    if gone == gone.strip():
        if before.endswith(_SPACES) and not _is_letter(after[:1]):
            return before[:-1] + after
        if opens_line and after.startswith(_SPACES):
            return before + after[1:]
    return before + " " * (_is_letter(before[-1:]) and _is_letter(after[:1])) + after


def is_new_formula(before: str, after: str) -> bool:
    """Say whether an edit has left a text that a spreadsheet would run."""
    was, now = (text.lstrip().startswith(FORMULA_STARTS) for text in (before, after))
    uncovered = after.startswith(FORMULA_STARTS) and not before.startswith(FORMULA_STARTS)
    return uncovered or (now and not was)


def _occurrences(words: str, texts: Iterable[str]) -> Iterable[tuple[str, str]]:
    """Give each spelling of some words, without and with the dashes or brackets of their own."""
    phrase = Phrases(words)
    for text in texts:
        for _, start, end in phrase.spans(text):
            first, last = own_marks(text, start, end)
            spelt = text[start:end], text[first:last]
            inner, outer = (" ".join(lower(one).split()) for one in spelt)
            yield inner, outer


def spellings(words: str, texts: Iterable[str]) -> list[str]:
    """Choose what to give ``--remove`` for a phrase that an audit knows by its words.

    >>> spellings("sent by app", ["Late. -- Sent by app!", "Wet -- sent by app!"])
    ['-- sent by app!']
    """
    found = Counter(_occurrences(words, texts))
    usual = [outer for (_, outer), count in found.items() if count > found.total() / 2]
    others = [inner for (inner, outer), _ in found.most_common() if outer not in usual]
    return list(dict.fromkeys(usual + others))[:_MOST_SPELLINGS]
