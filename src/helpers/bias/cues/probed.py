"""How the audit treats a cue. The defaults suit most cues, and a new one may need none of this."""

from collections.abc import Iterable, Sequence
from typing import Any

from helpers.bias.cues.texts import Texts
from helpers.text.tokens import Tokens


class Probeable:
    """The part of `Cue` that answers the audit's questions."""

    # What it reads
    reads_saved_text = False  # as markers do: it needs the white space at a text's ends
    reads_every_word = False  # as `Words` does: no control can be blind to it, so it gets none
    reads_content = False  # as `Overlap` does: an honest model uses it, and so does the yardstick
    is_metadata = False  # as a column is: it belongs to a whole row, and not to a text

    def read(self, texts: Texts) -> Any:
        """Choose the strings that `features` and `fit` are to get."""
        return texts.saved if self.reads_saved_text else texts.stripped

    def signs(self, texts: Sequence[str], tokens: Tokens) -> Iterable[Iterable[str]] | None:
        """Name what it sees in each text, if a reader could look for such things."""
        return None

    # Among a question's options: see bias/choices.py
    needs_option_order = False  # it can only point to a place
    needs_raw_counts = False  # its features cannot be taken relative to the other options'

    # How it is judged: see audit/probing/verdicts.py. Only markers and phrases change these
    is_searched_for = False  # the audit chose it, by the labels of the fitted rows
    task_class: int | None = None  # the class of which it may be an honest word
    can_be_blind = True  # if it scores nearly all rows alike, it had nothing to see

    def effect(self, gain: float, classes: int) -> float:
        """Turn a gain over chance into what must reach the least effect."""
        return gain

    def is_suspect(self, *, flagged: bool) -> bool:
        """Say whether rows and models are to be judged by it."""
        return True

    # Is another cue's gain only an echo of this one's? audit/probing/echoes.py takes this one
    # away, and probes the other again.
    can_be_taken_away = False  # every `Editable` can
    is_cut_out = False  # as a phrase is: its characters are deleted, so the punctuation changes
    is_dealt_again = False  # as the odd one out is: wrong options move to other questions
    precedence = 0  # what can be named and removed is tried first, as the cause of the others

    def may_echo(self, other: "Probeable") -> bool:
        """Say whether a gain that goes when `other` is taken away can be put down to it."""
        return True
