"""Choose what to give ``--remove`` for a phrase that an audit knows only by its words."""

from collections import Counter
from collections.abc import Iterable

from helpers.audit.markers.removal import occurrences

_MOST = 5


def spellings_to_remove(words: str, texts: Iterable[str]) -> list[str]:
    """List the usual spelling with its own marks, and then the others without.

    >>> spellings_to_remove("sent by app", ["Late. -- Sent by app!", "Wet -- sent by app!"])
    ['-- sent by app!']
    """
    found = Counter(occurrences(words, texts))
    usual = [outer for (_, outer), count in found.items() if count > found.total() / 2]
    others = [inner for (inner, outer), _ in found.most_common() if outer not in usual]
    return list(dict.fromkeys(usual + others))[:_MOST]
