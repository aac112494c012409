"""Computed sentences, in which any text of the user's stays text."""

import html
import inspect
import re
import string
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

from helpers import wording
from helpers.escaping import escape, escape_html
from helpers.stats import Result, format_pvalue
from helpers.text.words import split_at_words


def written(value: Any, spec: str = "") -> str:
    """Write a value as `format` does, or in one of the book's own ways.

    A test's `Result` is its effect and interval in signed points. The spec ``points`` drops the
    sign, ``plain`` gives three decimals in place of points, ``p`` gives the p-value, and ``side``
    says where the interval lies, as in "clearly above zero". A number takes ``points``,
    ``+points`` and ``p`` too. A list is joined with commas and "and".

    >>> written(0.6426, "points"), written(0.012, "+points"), written(0.0312, "p")
    ('64.3', '+1.2', 'p = 0.031')
    """
    if isinstance(value, list | tuple | pd.Index):
        return listed(written(item, spec) for item in value)
    if spec == "p":
        return format_pvalue(getattr(value, "pvalue", value))
    if spec == "side":
        return _side(*value.interval)
    if isinstance(value, Result):
        return interval(value.effect, value.interval, points=spec != "plain", signed=not spec)
    if spec.endswith("points"):
        return percent(value, signed=spec.startswith("+"))
    text = format(value, spec)
    if isinstance(value, float | np.floating):
        return re.sub(r"^-(?=[0.%]*$)", "", text).replace("-", "−")
    return text


def _side(low: float, high: float) -> str:
    if low > 0:
        return "clearly above zero"
    if high < 0:
        return "clearly below zero"
    return "not clearly different from zero"


def percent(value: float, *, signed: bool = False) -> str:
    """Write a proportion in percentage points.

    >>> percent(0.6426), percent(-0.012, signed=True)
    ('64.3', '−1.2')
    """
    return wording.points(value, signed=signed, typeset=True)


def interval(
    value: float, bounds: tuple[float, float], *, points: bool = True, signed: bool = False
) -> str:
    """Write an estimate and its interval, in percentage points or else to three decimals.

    >>> interval(0.6426, (0.637, 0.649))
    '64.3 (63.7 to 64.9)'
    """
    return wording.estimate(value, bounds, in_points=points, signed=signed, typeset=True)


class _Formatter(string.Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        text = written(value, format_spec)
        return text if isinstance(value, Real | Result) else escape(text)


def _markdown(text: str, **metadata: Any) -> None:
    display({"text/markdown": text, "text/plain": html.unescape(text)}, raw=True, metadata=metadata)


def say(template: str, /, **values: Any) -> None:
    """Show Markdown with `values` filled in as by `written`, and escaped.

    The template is the author's. Anything that a user or a corpus supplied goes in `values`.
    """
    _markdown(_Formatter().format(inspect.cleandoc(template), **values))


def finding(condition: Any, template: str, /, *, otherwise: str = "", **values: Any) -> None:
    """Show a sentence that reports a result, if the condition under which it is true holds.

    If it does not, show `otherwise`, a template that states the result whatever it is. Without
    that, state each figure of the sentence, under its name in `values`.
    """
    text, formatter = inspect.cleandoc(template), _Formatter()
    if condition:
        _markdown(formatter.format(text, **values), finding=True)
    elif otherwise:
        _markdown(formatter.format(inspect.cleandoc(otherwise), **values), finding=False)
    else:
        fields = [(field, spec or "") for _, field, spec, _ in formatter.parse(text) if field]
        stated = (_stated(f, formatter.get_field(f, (), values)[0], spec) for f, spec in fields)
        figures = listed(dict.fromkeys(filter(None, stated)))
        lacking = "The book's finding does not hold in this run."
        _markdown(lacking if figures == "none" else f"In this run, {figures}.", finding=False)


def _stated(field: str, value: Any, spec: str) -> str | None:
    name = escape(re.sub(r"[\W_]+", " ", field).strip())
    if not isinstance(value, Real | Result):
        return None
    return f"{name} {'has' if spec == 'p' else 'is'} {written(value, spec)}"


def left_out(reasons: Mapping[str, str]) -> None:
    """Say which corpora a page goes on without, as `Store.left_out` lists them."""
    for corpus, reason in reasons.items():
        cause = re.sub(r"(?<!\S)(?:[A-Za-z]:\\|/)\S+ ", "", reason)  # a page names no local path
        say("**{corpus} is left out.** {cause}", corpus=corpus, cause=cause)


def listed(items: Iterable[Any], *, quoted: bool = False) -> str:
    """Join items for a sentence.

    >>> listed(["sst", "rt", "imdb"]), listed([])
    ('sst, rt and imdb', 'none')
    """
    words = [f"“{item}”" if quoted else str(item) for item in items]
    return wording.joined(words, most=None) if words else "none"


def passage(text: str, *, title: str = "", mark: Collection[str] = ()) -> None:
    """Show a quoted text, with the words in `mark` highlighted."""
    pieces = (
        f"<mark>{escape_html(piece)}</mark>" if piece.lower() in mark else escape_html(piece)
        for piece in split_at_words(text)
    )
    heading = f"<b>{escape_html(title)}</b>" if title else ""
    body = f'<div class="passage">{heading} {"".join(pieces) or "<i>(nothing)</i>"}</div>'
    display({"text/html": body, "text/plain": f"{title}: {text}" if title else text}, raw=True)
