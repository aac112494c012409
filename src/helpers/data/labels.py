"""One spelling for each class, and one order for the classes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Self

import pandas as pd

from helpers.data import limits
from helpers.data.cells import (
    NO_NUMBER,
    SPREADSHEET_ERRORS,
    described,
    fold,
    is_nested,
    text_column,
)
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.wording import listing, row_listing

NUMBER = re.compile(r"[-+]?[0-9]{1,20}(\.[0-9]{0,20}|,00?)?(e[-+]?[0-9]{1,2})?")
# Words that say which side of a two-class task they are on, whatever the task.
SIDES = dict.fromkeys(("0", "-1", "false", "f", "no", "n", "neg", "negative", "-"), -1)
SIDES |= dict.fromkeys(("1", "true", "t", "yes", "y", "pos", "positive", "+"), 1)
# These only settle the order, where the alphabet would put them the wrong way round.
LEANINGS = {"fresh": 1, "rotten": -1, "happy": 1, "sad": -1, "other": -1, "none": -1, "normal": -1}
NEGATED = re.compile(r"(not|non|no)[ _-].+")
# A list as Python, NumPy, JSON or Label Studio writes it in a cell.
ITEM = re.compile(r"""'[^']*'|"(?:\\.|[^"\\])*"|-?[\d.]++""")
LIST = re.compile(rf'(?:\{{"choices": *)?\[((?:{ITEM.pattern}|[,\s])*+)\]\}}?')
WITHHELD = {"", "-1", "-100", "?", "unknown", *NO_NUMBER}
_NO_LABEL = {*NO_NUMBER, "?", ".", "<na>", "\\n"}
_YES_OR_NO = {"true", "t", "yes", "y", "false", "f", "no", "n"}


class Numbered(tuple[str, ...]):
    """Classes that their source names but stores as numbers, so that either may stand for them."""

    names: Sequence[str]  # by number, whether or not any row has it

    @classmethod
    def of(cls, names: Sequence[str], present: Iterable[str]) -> Self:
        """Keep the classes that are `present`, in the order of their numbers."""
        classes = cls(sorted(set(present), key=names.index))
        classes.names = names
        return classes


def classes_by_key(classes: tuple[str, ...]) -> dict[str, str]:
    """Map each class's key to the class, and its number too if it has one."""
    names = classes.names if isinstance(classes, Numbered) else ()
    numbers = {str(number): name for number, name in enumerate(names) if name in classes}
    return numbers | {label_key(name): name for name in classes}


def label_cells(column: pd.Series) -> pd.Series:
    """Spell a column as labels: a list of one is its item, and a spreadsheet error is empty."""
    if column.dtype == object:
        _refuse_objects(column)
    labels = text_column(column)
    plain = {}
    for cell in labels.unique().tolist():
        plain[cell] = "" if cell.lower() in SPREADSHEET_ERRORS else cell
        if found := LIST.fullmatch(cell):
            items = ITEM.findall(found[1])
            if len(items) > 1:
                raise _several(labels, cell)
            plain[cell] = "".join(items).strip("'\" ")
    return labels.map(plain).astype("str")


def _refuse_objects(column: pd.Series) -> None:
    for number, value in column.items():
        if isinstance(value, dict) or (is_nested(value) and any(map(is_nested, value))):
            raise InputError(
                f"The column {column.name!r} holds {described(value)} in row {number}, and not a "
                "label. Save the label in a column of its own."
            )


def read_labels(column: pd.Series, classes: Iterable[str] = ()) -> pd.Series:
    """Spell a column as labels, where "NA" among numbers or two opposite answers is empty.

    >>> read_labels(pd.Series([1, "NA", 0])).tolist(), read_labels(pd.Series(["EU", "NA"])).tolist()
    (['1', '', '0'], ['EU', 'NA'])
    """
    labels, known = label_cells(column), set(map(label_key, classes))
    keys = {label: label_key(label) for label in labels.unique().tolist() if label}
    blanks = _blank_keys(known | set(keys.values()), known)
    return labels.mask(labels.isin([label for label, key in keys.items() if key in blanks]), "")


def _blank_keys(present: set[str], known: set[str]) -> set[str]:
    """Find the keys that mean "no label" beside those `present`. A `known` class is never one."""
    blanks = _NO_LABEL - known
    if "+" in present:
        blanks -= {"-"}
    rest = present - blanks
    if rest and all(map(NUMBER.fullmatch, rest)):
        return blanks
    are_opposites = rest <= SIDES.keys() and {SIDES[key] for key in rest} == {-1, 1}
    if not are_opposites:
        return set()
    if rest <= _YES_OR_NO:
        return blanks
    return blanks - {"none"}  # beside positive and negative, it may well mean neutral


def named(labels: pd.Series, names: Sequence[str]) -> pd.Series | None:
    """Give numbered labels their names, unless those could be mistaken for numbers. -1 is none."""
    by_number = {"": "", "-1": ""} | {str(number): name for number, name in enumerate(names)}
    keys = set(map(label_key, names)) - {""}
    usable = len(keys) == len(names) and not any(map(NUMBER.fullmatch, keys))
    return labels.map(by_number) if usable and labels.isin(by_number).all() else None


def _several(labels: pd.Series, cell: str) -> InputError:
    return InputError(
        f"The column {labels.name!r} is multi-label, as {listing([cell])} in "
        f"{row_listing(labels.index[labels == cell])} shows. A row needs one label."
    )


def label_key(label: str) -> str:
    """Reduce a label to what all the spellings of its class share.

    >>> [label_key(label) for label in ("1.0", "+1", " Spam.", "C#")]
    ['1', '1', 'spam', 'c#']
    """
    key = fold(label).replace("−", "-")
    if NUMBER.fullmatch(key):
        return format(Decimal(key.replace(",", ".")).normalize() + 0, "f")
    return key.removesuffix(".") or key


def canonical(labels: pd.Series, report: Report) -> tuple[pd.Series, tuple[str, ...]]:
    """Give each class its commonest spelling, and return the labels and the ordered classes."""
    counts = labels.value_counts().to_dict()
    groups: dict[str, list[str]] = defaultdict(list)
    for spelling in sorted(
        counts, key=lambda label: (counts[label], -len(label.encode()), label), reverse=True
    ):
        groups[label_key(spelling)].append(spelling)
    if groups.keys() <= {"0", "1", "false", "true"} and groups.keys() & {"0", "1"}:
        for word, digit in (("false", "0"), ("true", "1")):
            if word in groups:
                groups[digit] += groups.pop(word)
    _check_count(labels, list(groups))
    names = {key: _spelling(key, found[0]) for key, found in groups.items()}
    keys = _ordered(list(groups))
    for key in keys:
        if len(groups[key]) > 1:
            report.notes.append(f"Read {listing(groups[key], 5)} as one class, {names[key]!r}.")
        if key in _NO_LABEL and len(keys) > 2:
            rows = row_listing(labels.index[labels.isin(groups[key])])
            report.warn(
                f"Read {names[key]!r} as a class ({rows}). If it means no label, empty those cells."
            )
    spelled = labels.map({label: names[key] for key in keys for label in groups[key]})
    return spelled.astype("str"), tuple(names[key] for key in keys)


def _spelling(key: str, commonest: str) -> str:
    plain = key in ("true", "false") or (NUMBER.fullmatch(key) and not commonest.isdigit())
    return key if plain else " ".join(commonest.split())


def _ordered(keys: list[str]) -> list[str]:
    if all(map(NUMBER.fullmatch, keys)):
        return sorted(keys, key=Decimal)
    if len(keys) != 2:
        return sorted(keys)

    def side(key: str) -> int:
        other = keys[1] if key == keys[0] else keys[0]
        negated = NEGATED.fullmatch(key) or key.removesuffix(other) in ("un", "non", "not", "ir")
        return -1 if negated else SIDES.get(key) or LEANINGS.get(key, 0)

    return sorted(keys, key=lambda key: (side(key), key))


def _check_count(labels: pd.Series, keys: list[str]) -> None:
    column = f"The label column {labels.name!r}"
    if len(keys) > 2 and len(keys) > 0.9 * len(labels):
        raise InputError(
            f"{column} has {len(keys):,} different values in {len(labels):,} rows, so it holds "
            "unique ids or measurements, not classes."
        )
    limits.check_classes(len(keys), str(labels.name))
    for cell in labels.unique().tolist():  # doccano joins labels with "#"
        parts = set(map(label_key, re.split("[#|;,]", cell)))
        if len(parts) > 1 and parts <= set(keys) and not NUMBER.fullmatch(cell):
            raise _several(labels, cell)


def check_classes(labels: pd.Series, *, least: int) -> None:
    """Refuse a single class, or one with fewer than `least` rows."""
    counts = labels.value_counts().sort_index()
    if len(counts) == 1:
        raise InputError(
            f"The label column {labels.name!r} has only one class, {listing(counts.index)}. "
            "At least two are needed."
        )
    if small := counts.index[counts < least].tolist():
        rows = labels.index[labels.isin(small)]
        message = (
            f"{'A class is' if len(small) == 1 else 'Some classes are'} too small: "
            f"{listing(small, 5)} ({row_listing(rows)}). Each needs at least {least} rows."
        )
        if rows.tolist() == [labels.index[-1]]:
            message += " That is the last row: is it a total, or is the file truncated?"
        raise InputError(message)


def match_classes(labels: pd.Series, classes: tuple[str, ...], report: Report) -> pd.Series:
    """Spell `labels` as `classes` does. Empty ones become missing; others must match."""
    known = classes_by_key(classes)
    keys = {label: label_key(label) for label in labels.unique().tolist() if label}
    # A transformers pipeline calls its classes LABEL_0, LABEL_1 and so on.
    keys = {
        label: key if key in known else re.sub(r"^label_(?=\d+$)", "", key)
        for label, key in keys.items()
    }
    used = set(keys.values())
    sides = {SIDES.get(label_key(name)): name for name in classes}
    two_sided = len(classes) == 2 and sides.keys() == {-1, 1}
    # Two words for one side, such as -1 and 0, are more likely a third class.
    if two_sided and used <= SIDES.keys() and len({SIDES[key] for key in used}) == len(used):
        for key in sorted(used - known.keys()):
            known[key] = sides[SIDES[key]]
            report.notes.append(f"Read the label {key!r} as {known[key]!r}.")
    if strange := [label for label, key in keys.items() if key not in known]:
        column = "The labels" if labels.name is None else f"The labels in {labels.name!r}"
        raise InputError(
            f"{column} include {listing(strange, 5)} "
            f"({row_listing(labels.index[labels.isin(strange)])}), but the classes are "
            f"{listing(classes)}."
        )
    return labels.map({label: known[key] for label, key in keys.items()}).astype(labels.dtype)
