"""A column beside the texts, as a cue."""

import re
from collections.abc import Sequence
from typing import Literal

import pandas as pd
from scipy import sparse

from helpers.bias.cues import Cue
from helpers.bias.cues.features import one_hot, trend
from helpers.data.cells import fold, text_column, typed
from helpers.text.tokens import Tokens

_DATE = r".{0,30}\d[-/. ,]\W?(\d|[^\W\d]{3,9}\W{1,2}\d).{0,40}|[^\W\d]{3,9}\W{1,2}\d{4}"
_DAY_AND_MONTH = re.compile(r"^(\d\d?)([-/.])(\d\d?)\2\d{2,4}\b")
# A time zone's initials and ordinal endings, which pandas does not read
_UNREAD = re.compile(r"(?:(?<=:\d\d)|(?<=[AP]M)) [A-Z]{1,4}T\b|(?<=\d)(st|nd|rd|th)\b")


class Column(Cue):
    """A column beside the texts: its value, and its rank if it holds numbers or dates."""

    is_metadata = True
    needs_option_order = True

    def __init__(self, column: pd.Series) -> None:
        cells = text_column(column).reset_index(drop=True)
        values = typed(cells)
        self.values = values if pd.api.types.is_numeric_dtype(values) else cells.map(fold)
        self.reading: Literal["numbers", "dates", "categories"] = "numbers"
        self.order = pd.to_numeric(values, errors="coerce")
        self.is_ambiguous = False  # its dates could be day-first or month-first

        most = 0.9 * values.count()  # a stray "unknown" does not undo the order
        if self.order.count() > most:
            return
        self.order, is_ambiguous = _dates(cells, most)
        if self.order.count() > most:
            self.reading, self.is_ambiguous = "dates", is_ambiguous
        else:
            self.reading = "categories"

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        ranked = [] if self.reading == "categories" else [trend(self.order)]
        return sparse.hstack([one_hot(self.values), *ranked], format="csr")


def _dates(cells: pd.Series, most: float) -> tuple[pd.Series, bool]:
    """Read dates, if over `most` cells look like them. Say whether their order is in doubt."""
    codes, distinct = pd.factorize(cells)
    plain = [re.sub("[年月]", "-", _UNREAD.sub("", cell)).replace("日", " ") for cell in distinct]
    spelt = pd.Series([cell if re.fullmatch(_DATE, cell) else None for cell in plain])
    if spelt.notna().to_numpy()[codes].sum() <= most:
        return pd.Series(dtype=float), False

    def read(*, day_first: bool) -> pd.Series:
        dates = pd.to_datetime(spelt, dayfirst=day_first, format="mixed", errors="coerce", utc=True)
        return dates.take(codes)

    found = list(filter(None, map(_DAY_AND_MONTH.match, plain)))
    first_is_day = any(int(one[1]) > 12 for one in found)
    second_is_day = any(int(one[3]) > 12 for one in found)
    if not found or first_is_day != second_is_day:
        return read(day_first=first_is_day), False
    if found[0][2] == ".":  # as in 1.3.2021, which no one writes month first
        return read(day_first=True), False
    month_first = read(day_first=False)
    return month_first, not month_first.rank().equals(read(day_first=True).rank())
