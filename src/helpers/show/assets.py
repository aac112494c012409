"""A page's figures and tables as files, for a reader's own report."""

import base64
import io
import os
import warnings
from typing import Any

import matplotlib
import pandas as pd
from IPython import get_ipython
from matplotlib.figure import Figure

from helpers.report import Table
from helpers.report.latex import as_latex
from helpers.stats import Result

VARIABLE = "STOPWORD_BIAS_ASSETS"  # while this is set, each output also carries its files
MIME = "application/vnd.stopword-bias.assets+json"


def of_figure(drawing: Figure, caption: str, provenance: str) -> dict[str, Any]:
    """Give the part of an output that holds a figure as PDF."""
    if not os.environ.get(VARIABLE):
        return {}
    buffer, about = io.BytesIO(), {"Title": caption, "Subject": provenance, "CreationDate": None}
    with matplotlib.rc_context({"pdf.fonttype": 42}), warnings.catch_warnings():  # not Type 3
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        drawing.savefig(buffer, format="pdf", metadata=about)
    return _bundle("figure", caption, pdf=buffer.getvalue())


def of_table(
    rows: pd.DataFrame, cells: pd.DataFrame, caption: str = "", provenance: str = ""
) -> dict[str, Any]:
    """Give the part of an output that holds `rows` as CSV, and `cells`, their text, as LaTeX."""
    if not os.environ.get(VARIABLE):
        return {}
    shown = _flat(cells)
    table = Table(
        list(shown), shown.map(str).to_numpy().tolist(), f"{caption} {provenance}".strip()
    )
    safe = in_figures(rows).map(_never_a_formula).rename(columns=_never_a_formula)
    sheet = safe.to_csv(index=False)
    named = caption or " ".join(shown)
    return _bundle("table", named, csv=sheet.encode("utf-8-sig"), tex=as_latex(table).encode())


def in_figures(rows: pd.DataFrame) -> pd.DataFrame:
    """Flatten a table, so that each name of a row and each figure of a test has a column."""
    return pd.concat([_in_parts(column) for _, column in _flat(rows).items()], axis=1)


def _bundle(kind: str, caption: str, **files: bytes) -> dict[str, Any]:
    encoded = {suffix: base64.b64encode(content).decode() for suffix, content in files.items()}
    return {MIME: {"kind": kind, "caption": caption, "files": encoded}}


def _flat(table: pd.DataFrame) -> pd.DataFrame:
    """Turn the names of the rows into columns, and give each column one name."""
    names = [" ".join(map(str, n)) if isinstance(n, tuple) else str(n) for n in table.columns]
    if table.index.name is None and table.index.equals(pd.RangeIndex(len(table))):
        return table.set_axis(names, axis=1)
    names = [*(str(name or "") for name in table.index.names), *names]
    both = pd.concat([table.index.to_frame(index=False), table.reset_index(drop=True)], axis=1)
    return both.set_axis(names, axis=1)


def _in_parts(column: pd.Series) -> pd.DataFrame:
    """Give each figure of a test's result a column of its own."""
    if not any(isinstance(value, Result) for value in column):
        return column.to_frame()
    figures = [(v.effect, *v.interval, v.pvalue) if isinstance(v, Result) else (v,) for v in column]
    names = [f"{column.name}{part}" for part in ("", " low", " high", " p")]
    return pd.DataFrame(figures, column.index, names)


def _never_a_formula(value: Any) -> Any:
    """Keep a spreadsheet from running a text as a formula."""
    is_formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if is_formula else value


def _of_frame(rows: pd.DataFrame) -> dict[str, Any]:
    digits = pd.get_option("display.float_format") or "{:g}".format
    return of_table(rows, rows.map(lambda v: digits(v) if isinstance(v, float) else v))


_shell = get_ipython()
if os.environ.get(VARIABLE) and _shell:  # for a table that ends a cell
    _shell.display_formatter.mimebundle_formatter.for_type(pd.DataFrame, _of_frame)
