"""The one split of a user's rows, for the audit, `clean` and `load_corpus`."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from helpers.data.files import Choices, Labelled
from helpers.data.kin import Kin, find_kin
from helpers.errors import InputError
from helpers.text.tokens import Mask, Numbers
from helpers.wording import listing

MIN_CLASS_TEXTS = 5
LEFT_OUT = ""  # the side of a row that would tie two others together
_LEAST_LEFT = 0.2  # of the training texts, once those that the test data holds have given way


@dataclass(frozen=True)
class Plan:
    """The sides that each class is dealt to, in turn, and the share at which one ends.

    A group that lies across such an end goes where its `anchor` does: 0.5 is its middle.
    """

    sides: tuple[str, ...]
    ends: tuple[float, ...]
    anchor: float


HOLD_OUT = Plan(("test", "train"), (0.3,), anchor=0.5)
THREE_WAYS = Plan(("train", "validation", "test"), (0.7, 0.8), anchor=0)


@dataclass(frozen=True, eq=False)
class Split:
    """A side for each of the rows of `kin`. No two sides share a copy or a group.

    Attributes
    ----------
    sides : ndarray
        The name of each row's side, or `LEFT_OUT`.
    copies, groups : ndarray
        As they were kept together. A row that names no group is in one with its copies.
    templated : list of str
        The classes in which near-copies had to count as separate texts.
    """

    kin: Kin
    sides: np.ndarray
    copies: Numbers
    groups: Numbers
    templated: list[str]

    def speakers(self, among: Mask) -> Mask:
        """Mark one row for each group of copies, among some rows."""
        return _speakers(self.copies, self.kin.lots, among)

    @property
    def warnings(self) -> list[str]:
        """Name any class that could not be split as the others were."""
        if not self.templated:
            return []
        return [
            f"Nearly all the texts of {listing(self.templated, 5)} are near-copies, as from one "
            "template. There alone, near-copies count as separate texts and lie on both sides of "
            "the split, so a model can score on them from memory."
        ]


def split(
    data: Labelled,
    plan: Plan = HOLD_OUT,
    *,
    test: Labelled | None = None,
    group: str | None = None,
    stop_words: Sequence[str] = (),
    seed: int = 0,
    order: pd.Series | None = None,
) -> Split:
    """Deal each class to the sides of a plan, keeping copies, near-copies and groups together.

    Parameters
    ----------
    data, plan
    test : Labelled, optional
        These rows are the test side, whole, and any of `data` that is tied to them gives way.
    group : str, optional
        A column of the rows.
    stop_words : sequence of str
        They tell whether the language elides.
    seed : int
    order : Series, optional
        By row number: the turn at which to deal each row, in place of a seeded one.

    Examples
    --------
    >>> from helpers.data.files import read_labelled
    >>> texts = [f"{name} {n}" for name in ("text", "TEXT") for n in range(20)]
    >>> found = split(read_labelled(pd.DataFrame({"text": texts, "label": [0, 1] * 20})))
    >>> found.sides.tolist().count("test"), len(set(found.copies[found.sides == "test"]))
    (12, 6)
    """
    kin = find_kin([data] if test is None else [data, test], group, stop_words, seed)
    own, strata, classes = ~kin.from_test, kin.gold, data.classes
    if isinstance(data, Choices):  # the place of the answer is no class, to be kept in proportion
        strata, classes = np.zeros_like(strata), ("questions",)
    if small := _small(strata[_speakers(kin.keys, kin.lots, own)], classes):
        fault = "A class is too small" if len(small) == 1 else "Some classes are too small"
        if isinstance(data, Choices) and kin.contexts.empty:
            fault += " without a --context"
        raise InputError(
            f"{fault}: {listing(small, 5)}. "
            f"A split needs at least {MIN_CLASS_TEXTS} distinct texts of each."
        )

    templated = _small(strata[_speakers(kin.copies, kin.lots, own)], classes)
    loosened = _among(kin.keys, np.isin(classes, templated)[strata])
    copies = pd.factorize(np.where(loosened, -1 - pd.factorize(kin.keys)[0], kin.copies))[0]
    leading = _speakers(copies, kin.lots, np.ones(len(own), bool))
    groups = np.where(kin.groups != 0, kin.groups, _spread(kin.keys, copies, leading))

    if test is not None:
        tied = _among(copies, ~own) | _among(groups, ~own)
        sides = np.select([~own, tied], ["test", LEFT_OUT], "train")
        found = Split(kin, sides, copies, groups, templated)
        _check_left(found, strata, classes)
        return found
    turns = groups if order is None else order.loc[kin.rows.index].to_numpy()
    dealt = np.zeros(len(own), np.int64)
    dealt[leading] = _deal(strata[leading], turns[leading], plan)
    # Another class's near-copy of a template is never tested on.
    dealt[_among(kin.copies, loosened) & ~loosened] = plan.sides.index("train")
    sides = _uncrossed(_spread(dealt, copies, leading), groups, leading, plan)
    found = Split(kin, sides, copies, groups, templated)
    _check_sides(found, strata, classes, plan, group)
    return found


def _speakers(copies: Numbers, lots: Numbers, among: Mask) -> Mask:
    marked = np.zeros(len(copies), bool)
    marked[pd.Series(lots)[among].groupby(copies[among]).idxmin()] = True
    return marked


def _among(values: Numbers, chosen: Mask) -> Mask:
    """Mark the rows that share their value with a chosen row."""
    return pd.Index(values).isin(values[chosen])


def _spread(values: Numbers, copies: Numbers, leading: Mask) -> Numbers:
    """Give every row the value of the row that speaks for it."""
    return pd.Series(values[leading], copies[leading]).loc[copies].to_numpy()


def _small(strata: Numbers, classes: tuple[str, ...]) -> list[str]:
    sizes = np.bincount(strata, minlength=len(classes))
    return [name for name, size in zip(classes, sizes, strict=True) if size < MIN_CLASS_TEXTS]


def _deal(strata: Numbers, turns: Numbers, plan: Plan) -> Numbers:
    """Number the side of each text. Those of one turn go together, with their rarest class."""
    rarity = np.bincount(strata).argsort(kind="stable").argsort()[strata]
    codes = pd.factorize(turns, sort=True)[0]
    units = pd.Series(rarity).groupby(codes).agg(["min", "size"])
    sides = units.groupby("min")["size"].transform(lambda sizes: _cut(sizes.to_numpy(), plan))
    return sides.to_numpy()[codes]


def _cut(sizes: Numbers, plan: Plan) -> Numbers:
    """Cut one class's groups into sides, leaving none of those empty if that can be helped."""
    places = (sizes.cumsum() - (1 - plan.anchor) * sizes) / sizes.sum()
    cuts = [0]
    for number, end in enumerate(plan.ends):
        latest = len(sizes) - (len(plan.ends) - number)
        cuts.append(min(max(int((places < end).sum()), cuts[-1] + 1), latest))
    return np.searchsorted(cuts[1:], np.arange(len(sizes)), side="right")


def _uncrossed(dealt: Numbers, groups: Numbers, leading: Mask, plan: Plan) -> np.ndarray:
    """Name the sides, and leave out each row whose copies went one way and its group another."""
    by_group = pd.Series(dealt).where(leading | ~_among(groups, leading)).groupby(groups)
    return np.where(dealt == by_group.transform("max"), np.take(plan.sides, dealt), LEFT_OUT)


def _check_left(found: Split, strata: Numbers, classes: tuple[str, ...]) -> None:
    left = strata[found.speakers(found.sides == "train")]
    total = found.speakers(~found.kin.from_test).sum()
    if (small := _small(left, classes)) or len(left) < _LEAST_LEFT * total:
        lacking = f", with under {MIN_CLASS_TEXTS} of {listing(small, 5)}" if small else ""
        raise InputError(
            f"The test data leaks: {total - len(left):,} of the {total:,} training texts have a "
            f"copy, a near-copy or a group in it, and too few are left to train on{lacking}. Give "
            "other test data, or none, to have the data split with no leak."
        )


def _check_sides(
    found: Split, strata: Numbers, classes: tuple[str, ...], plan: Plan, group: str | None
) -> None:
    for side in plan.sides:
        present = set(strata[found.sides == side])
        if absent := [name for number, name in enumerate(classes) if number not in present]:
            advice = " Choose a column with more groups, or give test data." if group else ""
            raise InputError(
                f"{too_few(group)} to put {listing(absent, 5)} on each side of a split.{advice}"
            )


def too_few(group: str | None) -> str:
    """Name the cause when groups are too few to be split."""
    if group is None:
        return "Too few texts or contexts differ"
    return f"The column {group!r} has too few groups"
