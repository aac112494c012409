"""A table as LaTeX, for the package booktabs."""

import re
import unicodedata
from collections.abc import Collection, Iterable

from helpers.report.blocks import Table
from helpers.report.terminal import printable

_SYMBOLS = {one: f"\\{one}" for one in "&%$#_{}"} | {one: f"{{{one}}}" for one in "[]*`"}
_SYMBOLS |= {one: f"${one}$" for one in "<>|"}
_SYMBOLS |= {one: f"$\\{unicodedata.name(one).split()[-1].lower()}$" for one in "αβγδεηθκμπρστχω"}
_SYMBOLS |= {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    '"': r"\texttt{\char34}",
    "−": "$-$",
    "λ": r"$\lambda$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
}
_IN_EVERY_FONT = "ßæÆøØłŁœŒ–—“”‘’…×±°"
_ACCENTS = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327"
_NUMBER = re.compile(r"[-−–+<\d.,%()±* ]+(to [-−+\d.,%)]+)?")


def escape(text: str) -> str:
    r"""Make any text literal. pdfLaTeX lacks most scripts, and shows their code points instead.

    >>> print(escape("a_b & 50% --fast"))
    a\_b \& 50\% -{}-fast
    """
    plain = unicodedata.normalize("NFC", printable(" ".join(text.split())))
    return re.sub(r"([-'])(?=\1)", r"\1{}", "".join(map(_character, plain)))


def _character(one: str) -> str:
    parts = unicodedata.normalize("NFD", one)
    accented = ord(one) < 0x180 and parts[0].isalpha() and parts[1:] in set(_ACCENTS)
    if one in _SYMBOLS or one.isascii() or one in _IN_EVERY_FONT or accented:
        return _SYMBOLS.get(one, one)
    return rf"\ifdefined\Umathcode{{{one}}}\else{{[U+{ord(one):04X}]}}\fi{{}}"


def as_latex(table: Table, bold: Collection[tuple[int, int]] = ()) -> str:
    """Write a floating table, with numbers set to the right. `bold` holds rows and columns."""

    def line(cells: Iterable[str], row: int | None = None) -> str:
        texts = enumerate(map(escape, cells))
        marked = (rf"\textbf{{{text}}}" if (row, at) in bold else text for at, text in texts)
        return "    " + " & ".join(marked) + r" \\"

    columns = ([row[at] for row in table.rows] for at in range(len(table.columns)))
    sides = "".join("r" if all(map(_NUMBER.fullmatch, cells)) else "l" for cells in columns)
    lines = [
        r"% Needs \usepackage{booktabs}",
        r"\begin{table}",
        r"  \centering\small\setlength{\tabcolsep}{4pt}",
        rf"  \begin{{tabular}}{{{sides}}}",
        r"    \toprule",
        line(table.columns),
        r"    \midrule",
        *(line(cells, row) for row, cells in enumerate(table.rows)),
        r"    \bottomrule",
        r"  \end{tabular}",
        *([rf"  \caption{{{escape(table.caption)}}}"] if table.caption else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"
