"""How the audit treats a cue. The defaults suit most cues, and a new one may need none of this."""

from collections.abc import Iterable, Sequence
from typing import Any

from helpers.bias.cues.texts import Texts
from helpers.text.tokens import Tokens


class Probeable:
    """The part of `Cue` that answers the audit's questions."""

    # What it reads
    reads_saved_text = False  # with the white space at the ends, which no token shows
    reads_every_word = False  # so that no bag of words is blind to it
    reads_content = False  # as an honest model of a pair would, so it is part of the yardstick
    is_metadata = False  # it belongs to a whole row, and not to a text

    def read(self, texts: Texts) -> Any:
        """Choose the strings that `features` and `fit` are to get."""
        return texts.saved if self.reads_saved_text else texts.stripped

    def signs(self, texts: Sequence[str], tokens: Tokens) -> Iterable[Iterable[str]] | None:
        """Name what it sees in each text, if a reader could look for such things."""
        return None

    # Among a question's options
    needs_option_order = False  # it can only point to a place
    needs_raw_counts = False  # its features cannot be taken relative to the other options'

    # How it is judged
    is_searched_for = False  # the audit chose it, by the labels of the fitted rows
    task_class: int | None = None  # the class of which it may be an honest word
    can_be_blind = True  # if it scores nearly all rows alike, it had nothing to see

    def effect(self, gain: float, classes: int) -> float:
        """Turn a gain over chance into what must reach the least effect."""
        return gain

    def is_suspect(self, *, flagged: bool) -> bool:
        """Say whether rows and models are to be judged by it."""
        return True

    # Whether another cue's gain is only an echo of this one's
    can_be_taken_away = False
    is_cut_out = False  # taking it away deletes characters, and does not only hide words
    is_dealt_again = False  # taking it away moves texts to other rows
    precedence = 0  # what can be named and removed is tried first, as the cause of the others

    def may_echo(self, other: "Probeable") -> bool:
        """Say whether a gain that goes when `other` is taken away can be put down to it."""
        return True
