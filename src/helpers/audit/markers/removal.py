"""Take a phrase or a pattern out of a text, and nothing else."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Self

from helpers.bias.cues import Phrases
from helpers.errors import InputError
from helpers.text.words import UNSPACED, lower, tokenise, word_characters
from helpers.wording import listing

_APOSTROPHE = "['\u2018\u2019\u02bc]"
_BREAK = re.compile(r"\r\n|[\n\r\x0b\x0c\x85\u2028\u2029]")
_SPACES = (" ", "\t", "\xa0")
_JOINER, _SKIN_TONES = "\u200d", "\U0001f3fb-\U0001f3ff"
_FLAG_HALVES = "\U0001f1e6-\U0001f1ff"
_CLOSING = re.compile(r"\s|[.,;:!?)\]}](?!\w)|\Z")
_NOTHING = re.compile(r"[\s.,;:!?。，！？-]*")
_OPENING = "([{\"'“‘«"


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
    def literal(cls, phrase: str) -> Self:
        """Match a phrase as it is typed, whatever its capitals and spacing."""
        return cls(phrase, re.compile(_literal(phrase), re.IGNORECASE), is_phrase=True)

    @classmethod
    def of_phrase(cls, phrase: str, texts: Iterable[str]) -> Self:
        """Match a phrase as `literal` does, and refuse one that none of some texts hold.

        A report lists a phrase by its words alone. So if no text has just those, it matches the
        ways in which the texts do spell them.

        >>> removal = Removal.of_phrase("#ad", texts := ["This ad is bad. #AD"])
        >>> removal.apply(texts[0])
        'This ad is bad.'
        """
        if not phrase.strip():
            raise InputError("--remove needs a phrase. For white space, use --remove-pattern.")
        texts, literal = list(texts), cls.literal(phrase)
        if any(map(literal.pattern.search, texts)):
            return literal
        only_words = "".join(tokenise(phrase)) == "".join(lower(phrase).split())
        if only_words and (found := set(_spellings(phrase, texts))):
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
        if self._overlooks_returns(text):
            return self._delete(text.replace("\r\n", "\n")).replace("\n", "\r\n")
        return self._delete(text)

    def search(self, text: str) -> re.Match[str] | None:
        """Find the first thing that `apply` would delete."""
        if self._overlooks_returns(text):
            text = text.replace("\r\n", "\n")
        return next((found for found in self.pattern.finditer(text) if found[0]), None)

    def _overlooks_returns(self, text: str) -> bool:
        """A text whose lines end as on Windows is matched as if they did not."""
        if "\r" not in text or "\\r" in self.pattern.pattern:
            return False
        return text.count("\r\n") == text.count("\n")

    def _delete(self, text: str) -> str:
        while spans := [found.span() for found in self.pattern.finditer(text) if found[0]]:
            before = text
            for start, end in reversed(spans):
                text = _close_up(text[:start], text[start:end], text[end:])
            # A deletion can bring the words of a phrase together again.
            if not self.is_phrase or len(text) >= len(before):
                break
        return text


def is_empty(text: str) -> bool:
    """Say whether a text has nothing to read: at most, the marks that ended its sentences."""
    return bool(_NOTHING.fullmatch(text))


@cache
def _letter() -> str:
    """Match a character of a word, in a script that parts its words by spaces."""
    letters = word_characters().replace("'", "")
    return rf"(?!{UNSPACED.pattern})[{letters}]"


def _is_letter(character: str) -> bool:
    return bool(re.match(_letter(), character))


def _literal(phrase: str) -> str:
    """Write a pattern for a phrase that is no part of a word, a number, an address or an emoji."""
    phrase = unicodedata.normalize("NFC", " ".join(phrase.replace("\ufe0f", "").split()))
    before = f"(?<![{_JOINER}{_FLAG_HALVES}])"
    after = rf"(?![{_JOINER}{_SKIN_TONES}]|(?!\w){_letter()})"
    if _is_letter(phrase.lstrip("@#")[:1]):
        elided = rf"(?<=\b[cdjlmnst]{_APOSTROPHE})|(?<=qu{_APOSTROPHE})"
        before += rf"(?<!{_letter()})(?:(?<!\w{_APOSTROPHE})|{elided})"
    if _is_letter(phrase[-1]) and phrase[-2:-1] != "\\":  # as in a line break spelt out, \n
        after += rf"(?!{_letter()}|(?:{_APOSTROPHE}|-)\w|(?<=\d)[.,]\d)"
    return before + "".join(map(_any_form, phrase)) + after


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
    if gone.isspace() and gone.strip(" "):  # a line break or a tab becomes a space
        is_between_words = before[-1:].strip() and after[:1].strip()
        return f"{before} {after}" if is_between_words else before + after
    if (line_break := _BREAK.search(gone)) and not (opens_line or closes_line):
        return before + line_break[0] + after
    if gone == gone.strip():
        if before.endswith(_SPACES) and _CLOSING.match(after):
            return before[:-1] + after
        if opens_line and after.startswith(_SPACES):
            return before + after[1:]
    parted = any(unicodedata.category(one) != "Cf" for one in gone)  # a soft hyphen parts nothing
    last = before[-1:]
    runs_on = last.strip() and last not in _OPENING and not UNSPACED.match(last)
    if parted and runs_on and _is_letter(after[:1]):
        return f"{before} {after}"
    return before + after


def _spellings(words: str, texts: Iterable[str]) -> Iterable[str]:
    """Give each way in which some texts punctuate some words."""
    phrase = Phrases(words)
    for text in texts:
        for _, start, end in phrase.spans(text):
            yield " ".join(lower(text[start:end]).split())
