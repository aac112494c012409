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


def joined(items: Iterable[str], most: int | None = 20) -> str:
    """Join items for a sentence. Name at most `most` of them, or all if that is None.

    >>> joined("abc"), joined("abcde", most=2), joined("a"), joined([])
    ('a, b and c', 'a, b and 3 more', 'a', '')
    """
    words = list(items)
    if most is not None and len(words) > most:
        words = [*words[:most], f"{len(words) - most:,} more"]
    if len(words) < 2:
        return "".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def count(number: int, noun: str) -> str:
    """Write a number of things.

    >>> count(1, "row"), count(1200, "row")
    ('1 row', '1,200 rows')
    """
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"


def decimal(value: float, digits: int, *, signed: bool = False, typeset: bool = False) -> str:
    """Write a number, never as a negative zero.

    A typeset one is for the book's pages. It has a true minus sign, and commas between thousands.

    >>> decimal(-1234.5, 2), decimal(-1234.5, 2, typeset=True), decimal(-0.001, 1, signed=True)
    ('-1234.50', '−1,234.50', '+0.0')
    """
    sign = "+" if signed else ""
    if typeset:
        return f"{value:{sign}z,.{digits}f}".replace("-", "−")
    return f"{value:{sign}z.{digits}f}"


def points(share: float | None, *, signed: bool = False, typeset: bool = False) -> str:
    """Write a share in percentage points, or a dash if there is none.

    >>> points(0.6426), points(0.012, signed=True), points(None)
    ('64.3', '+1.2', '-')
    """
    if share is None:
        return "-"
    return decimal(100 * share, 1, signed=signed, typeset=typeset)


def estimate(
    value: float,
    interval: Iterable[float],
    *,
    in_points: bool = True,
    signed: bool = False,
    typeset: bool = False,
) -> str:
    """Write a value and its interval, in percentage points or else to three decimals.

    >>> estimate(0.6426, (0.637, 0.649)), estimate(0.6426, (0.637, 0.649), in_points=False)
    ('64.3 (63.7 to 64.9)', '0.643 (0.637 to 0.649)')
    """

    def write(number: float) -> str:
        if in_points:
            return points(number, signed=signed, typeset=typeset)
        return decimal(number, 3, signed=signed, typeset=typeset)

    low, high = interval
    return f"{write(value)} ({write(low)} to {write(high)})"
