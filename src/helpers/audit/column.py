"""A column beside the texts, as a cue."""

import re
from collections.abc import Sequence
from typing import Any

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

    def __init__(self, column: pd.Series) -> None:
        cells = text_column(column).reset_index(drop=True)
        values, self.doubt = typed(cells), ""
        self.values = values if pd.api.types.is_numeric_dtype(values) else cells.map(fold)
        self.reading, self.order = "numbers", pd.to_numeric(values, errors="coerce")
        most = 0.9 * values.count()  # a stray "unknown" does not undo the order
        if not self.order.count() > most:
            self.reading, self.order = "dates", self._dates(cells, most)
        if not self.order.count() > most:
            self.reading, self.doubt = "categories", ""

    def _dates(self, cells: pd.Series, most: float) -> pd.Series:
        codes, distinct = pd.factorize(cells)
        plain = [
            re.sub("[年月]", "-", _UNREAD.sub("", cell)).replace("日", " ") for cell in distinct
        ]
        spelt = pd.Series([cell if re.fullmatch(_DATE, cell) else None for cell in plain])
        if spelt.notna().to_numpy()[codes].sum() <= most:
            return pd.Series(dtype=float)
        found = list(filter(None, map(_DAY_AND_MONTH.match, plain)))
        day_first, month_first = (any(int(one[at]) > 12 for one in found) for at in (1, 3))

        def read(day_first: bool) -> pd.Series:
            options: dict[str, Any] = {"format": "mixed", "errors": "coerce", "utc": True}
            return pd.to_datetime(spelt, dayfirst=day_first, **options).take(codes)

        if found and day_first == month_first:
            day_first = found[0][2] == "."  # as in 1.3.2021, which no one writes month first
            if not day_first and not read(True).rank().equals(read(False).rank()):
                self.doubt = "could be day-first or month-first. Write them as 2021-03-01"
        return read(day_first)

    def features(self, texts: Sequence[str], tokens: Tokens) -> sparse.csr_array:
        ranked = [] if self.reading == "categories" else [trend(self.order)]
        return sparse.hstack([one_hot(self.values), *ranked], format="csr")
