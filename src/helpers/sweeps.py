"""Save a chapter's named tables in its executed notebook, and join those of several notebooks."""

import json
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd

from helpers.errors import InputError
from helpers.wording import listing

SCRAP = "application/scrapbook.scrap.json+json"  # scrapbook reads outputs of this type


def as_scrap(name: str, table: pd.DataFrame) -> dict[str, Any]:
    """Give the part of a cell's output that holds a flat table, unrounded."""
    rows = [
        {column: _plain(cell) for column, cell in row.items()} for row in table.to_dict("records")
    ]
    return {SCRAP: {"name": name, "data": rows, "encoder": "json", "version": 1}}


def _plain(cell: Any) -> Any:
    if pd.api.types.is_scalar(cell) and pd.isna(cell):
        return None
    return cell if isinstance(cell, bool | int | float) else str(cell)


def collect(notebooks: Iterable[str | os.PathLike[str]], name: str) -> pd.DataFrame:
    """Join one named table from each of some executed chapters.

    Parameters
    ----------
    notebooks : iterable of path
        What ``papermill`` or ``stopword-bias run`` wrote.
    name : str
        The table's name. The manual's page of parameters lists each chapter's.

    Returns
    -------
    DataFrame
        The tables' rows, unrounded, with a column for the `notebook` and one for each parameter.
        Shares are fractions, and a test has columns for its interval and its p-value. A parameter
        that is a list is joined with commas. One that is named like a column of the table gets the
        ending ``_parameter``.
    """
    paths = [notebooks] if isinstance(notebooks, str | os.PathLike) else list(notebooks)
    if not paths:
        raise InputError(
            "There are no notebooks to collect from. Check the folder and the pattern."
        )
    return pd.concat([_read(Path(path), name) for path in paths], ignore_index=True)


def _read(path: Path, name: str) -> pd.DataFrame:
    outputs = _outputs(path)
    if errors := [output for output in outputs if output["output_type"] == "error"]:
        raise InputError(f"{path} failed, with {errors[0]['ename']}: {errors[0]['evalue']}")
    saved = {one["data"][SCRAP]["name"]: one for one in outputs if SCRAP in one.get("data", {})}
    if name not in saved:
        has = f"It has {listing(saved)}." if saved else "Give a chapter that has been executed."
        raise InputError(f"{path} has no table {name!r}. {has}")
    table = pd.DataFrame(saved[name]["data"][SCRAP]["data"])
    parameters = {
        f"{key}_parameter" if key in table else key: value
        for key, value in saved[name]["metadata"].get("parameters", {}).items()
    }
    return pd.DataFrame({"notebook": str(path), **parameters}, table.index).join(table)


def _outputs(path: Path) -> list[dict[str, Any]]:
    try:
        cells = json.loads(path.read_bytes())["cells"]
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise InputError(f"{path} is not a notebook. Write the output as .ipynb.") from None
    return [output for cell in cells for output in cell.get("outputs", [])]
