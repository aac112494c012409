"""Stop-word lists: the paper's, NLTK's for other languages, or the user's own."""

import os
from collections.abc import Iterable
from pathlib import Path

from helpers.disk import consulted, decode, exists
from helpers.errors import InputError, unknown
from helpers.text.words import ELIDED, tokenise

StopList = str | os.PathLike[str] | Iterable[str]

LARGEST_FILE = 10_000_000
# NLTK's English list as it stood in 2022 (Bird, Klein and Loper 2009). NLTK's own has grown since.
_ENGLISH = Path(__file__).with_name("english.txt")
_NEGATION_STEMS = (
    "no nor not t ain aren couldn didn doesn don hadn hasn haven isn mightn mustn needn shan "
    "shouldn wasn weren wouldn"
)
_NEGATIONS = frozenset(_NEGATION_STEMS.split())


def load_stop_words(
    source: StopList = "english", *, encoding: str | None = None
) -> tuple[str, ...]:
    """Return a stop-word list, in lower case and sorted.

    Parameters
    ----------
    source : str, path or iterable of str
        ``"english"`` for the paper's 179 words; another language that NLTK has; a text file
        of words; words separated by commas; or the words themselves.
    encoding : str, optional
        The file's, if it is not UTF-8, UTF-16, UTF-32 or Windows-1252.

    Examples
    --------
    >>> len(load_stop_words("english"))
    179
    >>> load_stop_words(["The", "of"])
    ('of', 'the')
    """
    if isinstance(source, str | os.PathLike):
        text = _read(os.fspath(source), encoding)
    else:
        text = " ".join(map(str, source))
    words = tuple(sorted(set(tokenise(text))))
    if not words:
        raise InputError("The stop-word list holds no words.")
    return tuple(sorted({*words, *_other_spellings(words)}))


def _other_spellings(words: tuple[str, ...]) -> list[str]:
    """French lists write "l'" as "l". The capital of the Turkish "ı" comes back as "i"."""
    is_french = "le" in words and ("l" in words or "qu" in words)
    elided = [word for word in ELIDED if is_french and word[:-1] in words]
    dotless = [word for word in words if "ı" in word]
    return elided + tokenise(" ".join(f"{word.upper()} {word.capitalize()}" for word in dotless))


def is_negation(word: str) -> bool:
    """Say whether an English stop word negates: "not", "no", "nor", "isn't" and its pieces."""
    return word in _NEGATIONS or word.endswith("n't")


def _read(source: str, encoding: str | None) -> str:
    if source.lower() == "english":
        return _ENGLISH.read_text(encoding="utf-8")
    path = Path(source).expanduser()
    if exists(path) and path.is_file():
        return read_list_file(consulted(path), encoding)
    if "," in source:
        return source
    if not source.isalpha():
        raise InputError(f"There is no stop-word file {source!r}.")
    return _from_nltk(source.lower())


def read_list_file(path: Path, encoding: str | None) -> str:
    """Read a file of words, less the lines that begin with #."""
    if path.stat().st_size > LARGEST_FILE:
        raise InputError(f"{path.name} is over {LARGEST_FILE:,} bytes: too large for a word list.")
    try:
        text = decode(path.read_bytes(), encoding).text
    except InputError as error:
        raise InputError(f"{path.name}: {error}") from error
    return "\n".join(line for line in text.splitlines() if not line.lstrip().startswith("#"))


def _from_nltk(language: str) -> str:
    from nltk.corpus import stopwords

    try:
        languages = stopwords.fileids()
    except LookupError:
        raise InputError(
            f"The stop words for {language!r} need NLTK's lists, which are not installed. Run "
            "`python -m nltk.downloader stopwords`, or give a file of words. 'english' is built in."
        ) from None
    if language not in languages:
        raise unknown("stop-word language", language, languages)
    return " ".join(stopwords.words(language))
