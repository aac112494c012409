"""Multiple-choice questions from a file or a DataFrame."""

import os
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from string import ascii_uppercase

import numpy as np
import pandas as pd

from helpers.data.cells import fold, text_column
from helpers.data.files.columns import find_column
from helpers.data.files.labelled import (
    Labelled,
    find_contexts,
    keep_column,
    opened,
    read_contexts,
    refuse_hidden,
)
from helpers.data.files.nested import read_options, read_texts
from helpers.data.labels import label_cells, label_key
from helpers.data.report import Report
from helpers.errors import InputError, unknown
from helpers.wording import listing, row_listing

READINGS = {
    "column": "the name of the option's column",
    "from-0": "an index from 0",
    "from-1": "an index from 1",
    "letter": "a letter",
    "text": "the option's text",
}
FIRST = "first"  # there are no answers to read, since the first option is always right
MOST_OPTIONS, FEWEST_QUESTIONS = 100, 10
_ANSWER = re.compile(
    r"(gold|true|correct|right|answer|label|target|solution|key|winner)"
    r"([ _-]?(answer|label|option|choice|key|idx|index|letter))?"
)
_PREFERRED = re.compile(r"(.*[ _-])?(chosen|correct|preferred|accepted|best)([ _-].*)?")


@dataclass(frozen=True, eq=False, kw_only=True)
class Choices(Labelled):
    """Questions. The `text` is all the options, and the `label` names the right one's place.

    Attributes
    ----------
    options : pandas.DataFrame
        A column for each of `classes`. A cell is empty where a question has no such option.
    option_columns : tuple of str
        What the source calls them. One alone holds lists.
    answers : str
        How the answers were read: one of `READINGS`, or `FIRST`.
    """

    options: pd.DataFrame = field(repr=False)
    option_columns: tuple[str, ...]
    answers: str


def read_choices(
    source: str | os.PathLike[str] | pd.DataFrame,
    *,
    options: str | Sequence[str],
    context: Iterable[str] = (),
    label: str | None = None,
    answers: str | None = None,
    keep: Iterable[str] = (),
    like: Choices | None = None,
    encoding: str | None = None,
) -> Choices:
    """Read questions. `options` names their columns, or one of lists. See `read_labelled`.

    >>> rows = pd.DataFrame({"choices": [["red", "tan", "blue"], ["no", "yes"]] * 5, "answer": "B"})
    >>> data = read_choices(rows, options="choices")
    >>> data.classes, data.answers, data.options.iloc[1].tolist()
    (('A', 'B', 'C'), 'letter', ['no', 'yes', ''])
    """
    if answers not in (None, FIRST, *READINGS):
        raise unknown("kind of answer", str(answers), [FIRST, *READINGS])
    report = Report()
    with opened(source, encoding, report) as table:
        frame = table.take(list(table.sample)).rename_axis("row")
        if isinstance(options, str):
            options = [options] if options in frame else list(filter(None, options.split(",")))
        columns = [find_column(frame, name) for name in options]
        label = label and find_column(frame, label)
        contexts = find_contexts(frame, context, [*columns, *filter(None, [label])])
        kept = {name: find_column(frame, name) for name in keep}
        cells = _with_a_choice(option_cells(frame[columns], report), columns, report)
        if like:
            answers = like.answers
            label = label or (like.label_column and find_column(frame, like.label_column))
        elif label is None and answers != FIRST:
            free = frame.drop(columns=[*columns, *contexts.values(), *kept.values()])
            label = _guess_answers(free.loc[cells.index], cells, report)
        places, answers = _right_places(frame, label, cells, answers, report)
        if like is None and len(places) < FEWEST_QUESTIONS:
            raise InputError(f"An audit needs {FEWEST_QUESTIONS} questions with answers, or more.")
        frame, cells = frame.loc[places.index], cells.loc[places.index]
        rows = pd.DataFrame({"text": join_options(cells), "label": cells.columns[places]})
        if taken := kept.keys() & {"text", "label"}:
            raise InputError(
                f"The column {taken.pop()!r} cannot be used beside options. Rename it."
            )
        rows = rows.assign(**{name: keep_column(frame[at], report) for name, at in kept.items()})
        beside = read_contexts(frame, contexts, report)
        return Choices(
            rows,
            tuple(cells.columns),
            ",".join(columns),
            label or "",
            tuple(dict.fromkeys(report.notes)),
            {reason: tuple(numbers) for reason, numbers in report.dropped.items()},
            frame,
            beside,
            options=cells,
            warnings=tuple(report.warnings),
            option_columns=tuple(columns),
            answers=answers,
        )


def _right_places(
    frame: pd.DataFrame, label: str | None, cells: pd.DataFrame, how: str | None, report: Report
) -> tuple[pd.Series, str]:
    """Find the place of each question's right option, and say how the answers were read."""
    if not label or how == FIRST:
        report.notes.append("Took the first option to be the right one in every question.")
        return pd.Series(0, cells.index), FIRST
    given = label_cells(frame[label].loc[cells.index])
    if set(given) <= {"", "-1"}:
        refuse_hidden(given, label)
    report.drop("no label", given.index[given == ""])
    places, how = read_answers(given[given != ""], cells, how)
    report.notes.append(f"Read each answer in {label!r} as {READINGS[how]}.")
    return places, how


def join_options(options: pd.DataFrame) -> pd.Series:
    """Write each row's options as one text."""
    texts = (" | ".join(filter(None, row)) for row in options.to_numpy())
    return pd.Series(texts, options.index, "str")


def option_cells(frame: pd.DataFrame, report: Report) -> pd.DataFrame:
    """Read a column for each option, or one column of lists, as a column for each place."""
    if frame.shape[1] == 0 or frame.columns.has_duplicates:
        raise InputError("Name each column of options once, with commas between them.")
    if frame.shape[1] > 1:
        return pd.DataFrame({name: read_texts(frame[name], report) for name in frame})
    lists = frame.iloc[:, 0].astype(object).map(read_options)
    strange = lists.index[lists.isna()]
    if len(strange):
        raise InputError(
            f"The column {frame.columns[0]!r} does not hold a list of options in "
            f'{row_listing(strange)}. Write lists as ["one", "two"] or [{{"text": "one"}}, ...], '
            "with the right one in another column, or name a column for each option, with commas."
        )
    most = lists.map(len).max()
    if most > MOST_OPTIONS:
        raise InputError(f"A question has {most:,} options, over the limit of {MOST_OPTIONS}.")
    names = [*ascii_uppercase, *map(str, range(27, most + 1))][:most]
    return pd.DataFrame([one + [""] * (most - len(one)) for one in lists], lists.index, names)


def _with_a_choice(cells: pd.DataFrame, columns: list[str], report: Report) -> pd.DataFrame:
    enough = (cells != "").sum(axis=1) > 1
    if not enough.any():
        raise InputError(f"No row has two options in {listing(columns)}.")
    report.drop("fewer than two options", cells.index[~enough])
    return cells[enough]


def _readings(given: pd.Series, options: pd.DataFrame) -> dict[str, pd.Series]:
    """Read answers as places in every way. An answer that names no option gets -1."""
    cells, numbers = options.loc[given.index].to_numpy(), range(options.shape[1])

    def among(names: Iterable[object], key: Callable[[str], str] = label_key) -> pd.Series:
        places = {label_key(str(name)): at for at, name in enumerate(names)}
        return given.map({one: places.get(key(one), -1) for one in given.unique()}).astype(int)

    def by_text(answer: str, row: Sequence[str]) -> int:
        if answer in row:
            return list(row).index(answer)
        keys, key = list(map(label_key, row)), label_key(answer)
        return keys.index(key) if key in keys else -1

    letters = among(ascii_uppercase[: len(numbers)], lambda one: fold(one).strip("().:"))
    from_one = among(number + 1 for number in numbers)
    readings = {
        "from-0": among(numbers),
        "from-1": from_one,
        "letter": letters.where(letters >= 0, from_one),  # some benchmarks mix the two
        "column": among(options.columns),
        "text": pd.Series(map(by_text, given, cells), given.index, int),
    }
    rows = np.arange(len(cells))
    return {how: at.where(cells[rows, at] != "", -1) for how, at in readings.items()}


def read_answers(
    given: pd.Series, options: pd.DataFrame, how: str | None = None, *, likely: str | None = None
) -> tuple[pd.Series, str]:
    """Find the place of the option that each answer names, and say how they were read.

    Unless `how` is given, or the reading `likely` fits, all the readings that fit must agree.
    """
    readings = _readings(given, options)
    fitting = [name for name, places in readings.items() if (places >= 0).all()]
    if how is None and likely in fitting:
        how = likely
    rivals = [name for name in fitting if any(readings[name] != readings[fitting[0]])]
    if how is None and rivals:
        raise InputError(
            f"Each answer in {given.name!r} could be {READINGS[fitting[0]]} or "
            f"{READINGS[rivals[0]]}. Say which: --answers {fitting[0]} or --answers {rivals[0]}."
        )
    how = how or max(readings, key=lambda name: (readings[name] >= 0).sum())
    strange = given[readings[how] < 0]
    if len(strange):
        raise InputError(
            f"Read as {READINGS[how]}, the answers in {given.name!r} include "
            f"{listing(strange.unique(), 5)} ({row_listing(strange.index)}), which name no option."
        )
    return readings[how], how


def _guess_answers(free: pd.DataFrame, options: pd.DataFrame, report: Report) -> str | None:
    """Choose the column of answers. Preference data has none."""
    named = [name for name in free if _ANSWER.fullmatch(fold(name))]
    if not named and _PREFERRED.fullmatch(fold(options.columns[0])):
        return None

    def fits(name: str) -> bool:
        given = text_column(free[name].head(1000))[lambda cells: cells != ""]
        shares = ((places >= 0).mean() for places in _readings(given, options).values())
        return len(given) > 0 and max(shares) > 0.9

    candidates = list(filter(fits, named or free)) or named
    if not candidates:
        return None
    if "label" in candidates:
        return "label"
    if len(candidates) > 1:
        raise InputError(
            f"Cannot tell which is the label column. Name one of: {listing(candidates)}. If the "
            f"first option is always right, say --answers {FIRST}."
        )
    report.notes.append(f"Guessed that the label column is {candidates[0]!r}.")
    return candidates[0]
