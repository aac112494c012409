"""The parts of a report. Every string in them is plain text, and may be a user's."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Heading:
    """The title of a section, to which the top of a page links."""

    text: str


@dataclass(frozen=True)
class Paragraph:
    """Some sentences, after an optional `lead`, such as a question, that a page sets in bold."""

    text: str
    lead: str = ""


@dataclass(frozen=True)
class Bullets:
    """A list."""

    items: Sequence[str]


@dataclass(frozen=True)
class Quote:
    """A passage that is set apart, under a title."""

    text: str
    title: str = ""


@dataclass(frozen=True)
class Table:
    """Rows of cells that are already written out. The first cell names its row."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str = ""

    @classmethod
    def of(cls, records: Sequence[dict[str, str]], caption: str = "") -> "Table":
        """Make a table of one dictionary for each row. A cell that a row lacks is a dash.

        >>> Table.of([{"a": "1"}, {"a": "2", "b": "3"}]).rows
        [['1', '-'], ['2', '3']]
        """
        columns = list(dict.fromkeys(name for record in records for name in record))
        return cls(columns, [[one.get(name, "-") for name in columns] for one in records], caption)


@dataclass(frozen=True)
class Command:
    """A line to paste into a shell, and the reason to."""

    command: str
    why: str = ""


@dataclass(frozen=True)
class Figure:
    """A Matplotlib figure. `alt` says what it shows, to those who cannot see it.

    A phone shows the `narrow` drawing, if there is one.
    """

    drawing: Any
    alt: str
    caption: str = ""
    narrow: Any = None


Block = Heading | Paragraph | Bullets | Quote | Table | Command | Figure
