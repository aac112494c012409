"""Things that are spelt anew each time, but have one shape: numbers, codes and addresses."""

import re
from collections.abc import Iterator

from helpers.audit.markers.marker import LONGEST, Core, Marker

_DIGIT, _CHUNK = re.compile(r"\d"), re.compile(r"[\w#:/.-]+", re.ASCII)

# Each has something that any match holds and that is quicker to look for, and its pattern.
_WITH_A_SIGN = {
    Core("html_tag", "<b>"): ("<", r"</?[a-zA-Z][^<>\n]{0,200}>"),
    Core("bracketed_tag", "[tag]"): ("[", r"\[[^\[\]\n]{1,40}\]"),
    Core("hashtag", "#tag"): ("#", r"(?<![\w&])#[^\W\d]\w*"),
    Core("mention", "@name"): ("@", r"(?<!\w)@\w+"),
    Core("email", "name@example.org"): ("@", r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    Core("web_address", "https://example.org"): ("://", r"https?://\S+"),
    Core("www_address", "www.example.org"): ("www.", r"\bwww\.\S+"),
}
_EMOJI, _MIXED_CODE = Core("emoji", "👍"), Core("mixed_code", "a1b2c3")
PATTERNS = {core: pattern for core, (_, pattern) in _WITH_A_SIGN.items()} | {
    _EMOJI: r"[\u2600-\u27bf\U0001f1e6-\U0001faff][\ufe0f\u200d]*",
    _MIXED_CODE: r"(?a)\b(?=\w*\d)(?=\w*[a-zA-Z])\w{6,}\b",
}


def find(text: str) -> Iterator[Core]:
    for core, (sign, pattern) in _WITH_A_SIGN.items():
        if sign in text and re.search(pattern, text):
            yield core
    if not text.isascii() and re.search(PATTERNS[_EMOJI], text):
        yield _EMOJI
    if _DIGIT.search(text):
        yield from _with_digits(text)


def _with_digits(text: str) -> Iterator[Core]:
    numbered = " ".join(word for word in text.split() if not word.isalpha() and _DIGIT.search(word))
    for chunk in filter(_DIGIT.search, _CHUNK.findall(numbered)):
        model = _DIGIT.sub("0", chunk.strip(".:/-")[:LONGEST])
        yield Core("code" if model.strip("0") else "number", model)
    if re.search(PATTERNS[_MIXED_CODE], numbered):
        yield _MIXED_CODE


def marker(core: Core) -> Marker:
    r"""Give a shape its pattern.

    >>> print(marker(Core("number", "0000000")).pattern)
    (?a)\b\d{7}\b
    """
    if core.form == "number":
        return Marker(*core, pattern=rf"(?a)\b\d{{{len(core.example)}}}\b")
    if core.form == "code":
        digits = re.sub("0+", lambda zeros: rf"\d{{{len(zeros[0])}}}", re.escape(core.example))
        return Marker(*core, pattern=rf"(?a)(?<!\w){digits}(?!\w)")
    return Marker(*core, pattern=PATTERNS[core])
