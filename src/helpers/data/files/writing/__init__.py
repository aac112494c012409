"""Writing some rows of a user's table in its own format, with no change but those asked for."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

import pandas as pd

Changes = Mapping[int, Mapping[str, Any]]  # by row number and column, a cell's new value


class Original(NamedTuple):
    """A table as it was saved.

    Attributes
    ----------
    cells : DataFrame
        Under the reader's row numbers and column names, but neither tidied nor retyped.
    suffix : str
        The ending for the name of a file that `save` fills.
    save : callable
        From some row numbers and the changes, to the bytes of a file.
    """

    cells: pd.DataFrame
    suffix: str
    save: Callable[[Iterable[int], Changes], bytes]


def exact_frame(rows: Mapping[int, Mapping[str, Any]], names: Iterable[str]) -> pd.DataFrame:
    """Make a table in which no value changes its type, as a long id would beside a missing one."""
    columns = {}
    for name in names:
        values = [row.get(name) for row in rows.values()]
        column = pd.Series(values, list(rows), object)
        uniform = len(set(map(type, values))) == 1 and not isinstance(values[0], str)
        columns[name] = column.infer_objects() if uniform else column
    return pd.DataFrame(columns).rename_axis("row")


def with_changes(table: pd.DataFrame, changes: Changes) -> pd.DataFrame:
    """Return a table with some cells changed, and its columns' types as they were."""
    table = table.copy(deep=False)
    for name in {name for cells in changes.values() for name in cells}:
        old = table[name]
        values = [changes.get(number, {}).get(name, cell) for number, cell in old.items()]
        dtype = "category" if isinstance(old.dtype, pd.CategoricalDtype) else old.dtype
        table[name] = pd.Series(values, table.index, dtype)
    return table


def replaced(value: Any, path: tuple[str, ...], new: Any) -> Any:
    """Copy nested objects, with `new` at the end of a path of keys."""
    return value | {path[0]: replaced(value.get(path[0]), path[1:], new)} if path else new
