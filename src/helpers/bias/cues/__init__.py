"""Cues: things in a text that should not matter to its label. Each has a file of its own."""

from helpers.bias.cues.base import Cue, Editable
from helpers.bias.cues.edge_words import FirstWord, LastWord
from helpers.bias.cues.features import Scores
from helpers.bias.cues.length import Length
from helpers.bias.cues.parts import Overlap, Words
from helpers.bias.cues.phrases import Phrases
from helpers.bias.cues.punctuation import Punctuation
from helpers.bias.cues.stop_words import StopWords
from helpers.errors import unknown
from helpers.text.stopwords import StopList

__all__ = [
    "Cue",
    "Editable",
    "FirstWord",
    "LastWord",
    "Length",
    "Overlap",
    "Phrases",
    "Punctuation",
    "Scores",
    "StopWords",
    "Words",
    "get_cue",
    "standard_cues",
]


def standard_cues(stop_words: StopList = "english") -> dict[str, Cue]:
    """Return, by name, the cues that every text has. The audit probes them all."""
    return {
        "stopwords": StopWords(stop_words),
        "length": Length(),
        "punctuation": Punctuation(),
        "first_word": FirstWord(),
        "last_word": LastWord(),
    }


def get_cue(name: str, stop_words: StopList = "english") -> Cue:
    """Return a standard cue by its name, a phrase as in ``"phrase:via app"``, or ``"a, list"``."""
    if name.startswith("phrase:"):
        return Phrases(name.removeprefix("phrase:"))
    if "," in name:
        return Phrases(filter(None, map(str.strip, name.split(","))))
    if name not in (cues := standard_cues(stop_words)):
        raise unknown("cue", name, [*cues, "phrase:WORDS", "WORD,WORD"])
    return cues[name]
