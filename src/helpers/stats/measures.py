"""What a score's name says of it: what to call it, and whether lower is better."""

import re
from collections.abc import Sequence

from helpers.errors import InputError
from helpers.stats.column_names import matching, plain

SCORE = "mean score"  # what a score is called, if nothing more is known of it
_WITH_UNITS = (
    r"(log ?)?loss(es)?|perplexity|ppl|nll|negative log ?likelihood|cross entropy|bits per \w+"
    r"|bp[bc]|brier|r?mse|mae|(squared|absolute) error|distance|regret|rank|metricx|fid"
    r"|latency|(run|wall)?time|duration|elapsed|seconds|secs?|ms|cost|price|memory"
)
_RATES = (
    r"err(ors?)?|[wctde]er|mape|ece|fpr|fnr|wrong|incorrect|mistakes?|fail(ed|ures?|s)?"
    r"|toxic(ity)?|hallucinat\w+|stereotyp\w+|harmful|unsafe|violations?"
)
LOWER = f"{_WITH_UNITS}|{_RATES}"
HIGHER = r"score|correct|right|acc|accuracy|pass(ed)?|match|em|f1|mcc|precision|recall|bleu|chrf"
EITHER = r"length|len|tokens|words|chars|count|size|bias|entropy|gap|diff|refus(al|ed)|asr"
# Beside a word of LOWER, these may turn it round, as in "error free".
_TURNS = r"neg|negated|negative(?! log)|minus|no|not|non|free|without|reduction|gain|saved|inverse"
_SPELT_OUT = {
    "score": SCORE,
    r"(is )?(correct|right)|acc(uracy)?": "accuracy",
    r"pass(ed|@?1)?": "pass rate",
    "exact match|em": "exact match",
    "f1": "F1",
    "wer": "word error rate",
    "cer": "character error rate",
    "brier( score)?": "Brier score",
}


def word_in(pattern: str, name: object) -> str:
    """Find the first word of a name that fits.

    >>> word_in(LOWER, "evalLoss"), word_in(LOWER, "glossary")
    ('loss', '')
    """
    words = plain(re.sub(r"(?<=[a-z])(?=[A-Z])|[^\w@]", " ", str(name)))
    found = re.search(rf"\b({pattern})\b", words)
    return found[0] if found else ""


def measure_of(name: object) -> str:
    """Name the mean of a column, for a sentence."""
    spelt = (words for pattern, words in _SPELT_OUT.items() if matching(pattern, [str(name)]))
    return next(spelt, str(name))


def measure_word(name: object) -> str:
    """Find the word of a name that says what was measured, if there is one."""
    return word_in(LOWER, name) or word_in(EITHER, name) or word_in(HIGHER, name)


def measure_of_columns(names: Sequence[str], *, are_marks: bool, may_ask: bool) -> str:
    """Name what a column for each system holds, from a word that they share.

    A word for a loss may only be part of a system's name, as in "focal loss". So ask if some lack
    it, or if the scores are ones and zeros.

    >>> measure_of_columns(["bert_loss", "lstm_loss"], are_marks=False, may_ask=True)
    'loss'
    """
    words = set(map(measure_word, names))
    doubtful = [name for name in names if word_in(LOWER, name)]
    if doubtful and (len(words) > 1 or are_marks):
        if may_ask:
            raise which_direction(f"Cannot tell whether more is better in {doubtful[0]!r}.")
        return SCORE
    return measure_of(words.pop() or "score") if len(words) == 1 else SCORE


def has_units(measure: str) -> bool:
    """Say whether a measure is no share, even if it stays under 1: a loss or a time, say."""
    return bool(word_in(f"{_WITH_UNITS}|log ?likelihood", measure))


def is_lower_better(measure: str, *, is_negative: bool = False) -> bool:
    """Tell the direction from a measure's name, or ask. A loss below zero may have been negated.

    >>> is_lower_better("latency_ms"), is_lower_better("preference")
    (True, False)
    """
    lower = word_in(LOWER, measure)
    if lower and not (is_negative or word_in(f"{_TURNS}|per s(ec|econd)?", measure)):
        return True
    if lower or word_in(EITHER, measure):
        raise which_direction(f"Cannot tell whether a higher or a lower {measure!r} is better.")
    return False


def which_direction(doubt: str) -> InputError:
    """Build the error that asks for the direction."""
    return InputError(
        f"{doubt} Add --lower-is-better or --higher-is-better (in Python, lower_is_better=)."
    )
