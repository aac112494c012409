"""What the user is told about a reading."""

from collections.abc import Iterable
from dataclasses import dataclass, field


@dataclass
class Report:
    """The guesses made and the rows dropped so far."""

    notes: list[str] = field(default_factory=list)
    dropped: dict[str, list[int]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)  # those of the notes that call for care

    def warn(self, note: str) -> None:
        """Record a reading that may well be wrong."""
        self.notes.append(note)
        self.warnings.append(note)

    def drop(self, reason: str, rows: Iterable[int]) -> None:
        """Record that `rows`, if any, were left out for `reason`."""
        if numbers := [int(row) for row in rows]:
            self.dropped.setdefault(reason, []).extend(numbers)
