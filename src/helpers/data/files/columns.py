"""Finding a column by its name, and guessing which hold the texts and the labels."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from helpers.data import limits
from helpers.data.cells import PLAIN_NUMBER, cell_text, fold, text_column
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.wording import listing

USUAL_NAMES = {
    "text": re.compile(
        r"(text|sentence|review|tweet|message|comment|document|content|body|description|question"
        r"|utterance|post|phrase|sms)s?|(\w+ |data\.)?(text|body)"
    ),
    "label": re.compile(
        r"((gold|true|class) ?)?(labels?|class)|target|gold|y( true)?|(ground )?truth|sentiment"
        r"|category|polarity|intent|topic|emotion|label\..+"
    ),
}
# Predictions, and the names of files, annotators and rows.
NEVER_LABEL = re.compile(
    r"(.*[ .])?((preds?|predict\w+|probs?|probability|logits?)( .*)?|\w+ed (by|at)|annotations"
    r"|(file|annotator|labell?er|rater|coder|worker|user|session|batch|row|line)s?"
    r" ?(id|name|number|no|path|upload)?|path|(?<!label )(?<!class )(?<!category )(id|idx|index))"
)
FILE_OR_PERSON = re.compile(r".+\.(csv|tsv|txt|jsonl?|xlsx)|[^@\s]+@[\w.-]+", re.I)
SPLITS = {"train", "training", "test", "dev", "val", "valid", "validation"}


def find_column(frame: pd.DataFrame, name: str) -> str:
    """Find the column that a user means, in any letter case and with any stray spaces.

    Returns the name as `frame` spells it; an exact match wins over a loose one. If no column
    matches, or several do, the `InputError` lists the columns.

    >>> find_column(pd.DataFrame(columns=["Review ", "Stars"]), "review")
    'Review '
    """
    matches = [column for column in frame.columns if column == name]
    if not matches:
        matches = [column for column in frame.columns if fold(str(column)) == fold(str(name))]
    if len(matches) == 1:
        return matches[0]
    advice = keys_as_columns(name, map(str, frame.columns))
    if not matches and advice:
        raise InputError(advice)
    problem = "Several columns are" if matches else "There is no column"
    raise InputError(f"{problem} named {name!r}. The columns are: {listing(frame.columns, 50)}.")


def keys_as_columns(name: str, columns: Iterable[str]) -> str | None:
    """Say what to do if `name` is no column because it holds objects."""
    start = f"{fold(str(name))}."
    parts = [column for column in columns if fold(column).startswith(start)]
    if not parts:
        return None
    return (
        f"{name!r} holds objects, and each of their keys is a column: {listing(parts, 3)}. Name "
        "those. If the keys are the options of a question, convert the file: give each row a list "
        "of its options, and the right one in a column 'answer'."
    )


def column_names(header: Iterable[object]) -> list[str]:
    """Trim a header, giving unnamed and repeated columns names of their own.

    >>> column_names([" text ", "", "label", "label"])
    ['text', 'column 2', 'label', 'label (2)']
    """
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = stem = " ".join(cell_text(cell).split()) or f"column {position}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def usual_role(name: str) -> str | None:
    """Say whether people usually give this name to the "text" or to the "label"."""
    if len(name) > 60:
        return None
    return next((role for role in USUAL_NAMES if USUAL_NAMES[role].fullmatch(_words(name))), None)


def _words(name: str) -> str:
    return re.sub(r"[_-]", " ", re.sub(r" \(\d+\)$", "", fold(name)))


def guess_column(sample: pd.DataFrame, role: str, taken: set[str], report: Report) -> str:
    """Choose the "text" or "label" column from those not `taken`, or list the candidates."""
    free = [name for name in sample.columns if name not in taken]
    named = [name for name in free if _words(name) == role]
    if len(named) == 1:
        return named[0]
    cells = {name: [cell for cell in text_column(sample[name]).tolist() if cell] for name in free}
    usual = [name for name in free if usual_role(name) == role and cells[name]]
    filled = [name for name in free if len(cells[name]) >= len(sample) / 2]
    if role == "text":
        fitting = [name for name in filled if is_prose(cells[name])]
        usual = [name for name in usual if name in fitting or not fitting]
    else:
        possible = [name for name in free if not _is_bookkeeping(name, cells[name])]
        fitting = [name for name in possible if name in filled and _is_classes(cells[name])]
        if len(possible) == 1:
            fitting = possible
    candidates = named or usual or fitting
    if len(candidates) == 1:
        others = [name for name in fitting if name not in candidates]
        rivals = f" It could also be: {listing(others)}." if others else ""
        report.notes.append(f"Guessed that the {role} column is {candidates[0]!r}.{rivals}")
        return candidates[0]
    if candidates:
        raise InputError(
            f"Cannot tell which is the {role} column. Name one of: {listing(candidates)}."
        )
    raise InputError(
        f"No column looks like the {role} column. Name it; the columns are: "
        f"{listing(sample.columns, 50)}."
    )


def is_prose(cells: Sequence[str]) -> bool:
    """Tell running text from names, dates, identifiers and classes of a few words."""
    if not cells or all(map(PLAIN_NUMBER.fullmatch, cells)):
        return False
    words = sum(len(re.findall(r"(?<!\S)[^\W\d]|[\u3040-\u9fff]", cell[:200])) for cell in cells)
    return words / len(cells) > (2 if len(set(cells)) > len(cells) / 2 else 5)


def _is_classes(cells: list[str]) -> bool:
    classes = len(set(map(fold, cells)))
    return 2 <= classes <= min(limits.MAX_CLASSES, len(cells) / 2) and not is_prose(cells)


def _is_bookkeeping(name: str, cells: list[str]) -> bool:
    by_cells = cells and all(map(FILE_OR_PERSON.fullmatch, cells))
    return bool(NEVER_LABEL.fullmatch(_words(name[:200])) or by_cells)
