"""Write numbers and lists for a message, a report or a page."""

from collections.abc import Iterable


def listing(values: Iterable[object], most: int = 20) -> str:
    """Quote users' values for a message of bounded length.

    >>> listing(["a", "b", 3], most=2)
    "'a', 'b' and 1 more"
    """
    items = list(values)
    shown = [
        repr(item[:60] + "…" if isinstance(item, str) and len(item) > 60 else item)
        for item in items[:most]
    ]
    return ", ".join(shown) + (f" and {len(items) - most:,} more" if len(items) > most else "")


def row_listing(rows: Iterable[int]) -> str:
    """Name the first few of some rows.

    >>> row_listing([4]), row_listing([4, 9])
    ('row 4', 'rows 4, 9')
    """
    numbers = [int(row) for row in rows]
    return f"{'row' if len(numbers) == 1 else 'rows'} {listing(numbers, most=5)}"
