"""Split the mended rows, and account for those that are on neither side."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import pandas as pd

from helpers.audit.cleaning.mending import Mended
from helpers.audit.request import Request
from helpers.audit.sampling.copies import copied_in_test
from helpers.audit.sampling.splitting import split_as_asked
from helpers.data.files import Choices, Labelled
from helpers.data.files.writing import with_changes
from helpers.data.split import LEFT_OUT, Split


class Reason(Enum):
    EMPTIED = auto()
    COPIED = auto()
    TIED = auto()


class LeftOut(NamedTuple):
    source: str
    row: int
    reason: Reason | str  # or the reader's, for a row that it could not use


@dataclass(frozen=True, eq=False)
class Side:
    """Some rows of one input."""

    mended: Mended
    rows: list[int]

    def table(self) -> pd.DataFrame:
        """Give the rows with the input's own columns and cells."""
        return with_changes(self.mended.original.cells.loc[self.rows], self.mended.changes)

    def file(self) -> bytes:
        """Give the rows in the input's own format."""
        return self.mended.original.save(self.rows, self.mended.changes)

    def to_audit(self, like: Labelled) -> pd.DataFrame:
        """Give the rows as they were read, under the names of the columns of `like`."""
        data = self.mended.data
        assert data.source is not None
        names = {data.text_column: like.text_column, data.label_column: like.label_column}
        return data.source.loc[self.rows].rename(columns=names)


@dataclass(frozen=True, eq=False)
class Sides:
    train: Side
    test: Side
    left_out: list[LeftOut]
    warnings: list[str]  # the split's own


def split_mended(inputs: Sequence[Mended], request: Request) -> Sides:
    found = split_as_asked([one.data for one in inputs], request)
    numbers = found.kin.rows.index
    return Sides(
        train=Side(inputs[0], sorted(numbers[found.sides == "train"])),
        test=Side(inputs[-1], sorted(numbers[found.sides == "test"])),
        left_out=_left_out(inputs, found),
        warnings=found.warnings,
    )


def _left_out(inputs: Sequence[Mended], found: Split) -> list[LeftOut]:
    rows = []
    for one in inputs:
        for why, numbers in one.data.dropped.items():
            rows += [LeftOut(one.name, number, why) for number in numbers]
        rows += [LeftOut(one.name, number, Reason.EMPTIED) for number in one.emptied]
    crossing = found.sides == LEFT_OUT
    copied = copied_in_test(found)[crossing]
    for number, is_copy in zip(found.kin.rows.index[crossing], copied, strict=True):
        rows.append(LeftOut("data", number, Reason.COPIED if is_copy else Reason.TIED))
    return sorted(rows, key=lambda one: (one.source, one.row))


def request_for(train: Side, test: Side, request: Request) -> Request:
    """Ask for an audit of two sides, which reads them as the input was read."""
    data = train.mended.data
    request = replace(
        request,
        data=train.to_audit(data),
        test=test.to_audit(data),
        label=data.label_column or None,
        context=list(data.contexts),
    )
    if isinstance(data, Choices):
        return replace(request, text=None, options=data.option_columns, answers=data.answers)
    return replace(request, text=data.text_column)
