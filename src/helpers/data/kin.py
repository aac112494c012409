"""Which rows belong together: copies, near-copies, groups, and pairs that share their parts."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse
from scipy.sparse.csgraph import connected_components
from tqdm import tqdm

from helpers.data.cells import fold, text_column
from helpers.data.files import Choices, Labelled
from helpers.text.copies import copy_groups
from helpers.text.tokens import Mask, Numbers, Tokens
from helpers.text.words import tidy

# A context or a set of options that a larger share of the rows have is a template, and no group.
_COMMON_CONTEXT, _COMMON_OPTIONS, _NEVER_COMMON = 0.2, 0.01, 10


@dataclass(frozen=True, eq=False)
class Kin:
    """The rows of the data and of any test data, in a seeded order of their own.

    Attributes
    ----------
    keys : ndarray
        A seeded hash that a row shares with its copies.
    copies : ndarray
        A number that it shares with its copies and its near-copies.
    groups : ndarray
        A seeded hash that it shares with its group, or 0 if it is in none.
    lots : ndarray
        Of several copies, the one with the least lot speaks for them all.
    """

    rows: pd.DataFrame
    contexts: pd.DataFrame
    options: pd.DataFrame | None
    tokens: Tokens
    gold: Numbers
    from_test: Mask
    keys: Numbers
    copies: Numbers
    groups: Numbers
    lots: Numbers


def find_kin(
    parts: Sequence[Labelled], group: str | None, stop_words: Sequence[str], seed: int
) -> Kin:
    """Find what ties the rows together. A second of the `parts` is test data."""
    rows, contexts, options, facts = _in_order(parts, group, seed)
    pa.default_memory_pool().release_unused()  # sorting made a passing copy of the texts
    texts = tqdm(rows["text"].array, "Texts", unit="", disable=None, leave=False)
    tokens = Tokens.of(texts, stop_words)
    keys, groups = facts["key"].to_numpy(), facts["group"].to_numpy()
    copies = copy_groups(tokens, pd.factorize(keys)[0])
    alike = {name: _near_copies(contexts[name], stop_words) for name in contexts}
    for numbers in alike.values():  # each part of a near-copy must be one
        copies = pd.factorize(copies * len(rows) + numbers)[0]
    firm, loose = [keys, groups], []
    if not contexts.empty:
        longest = max(contexts, key=lambda name: contexts[name].str.len().sum())
        firm.append(_as_sets(zip(rows["text"], *contexts.T.to_numpy(), strict=True), seed))
        loose += _of_contexts(rows["text"], contexts[longest], alike[longest], stop_words, seed)
    if options is not None:
        loose.append(_unless_common(_as_sets(options.to_numpy(), seed), _COMMON_OPTIONS))
    if loose:
        groups = _tied_groups(keys, firm, loose)
    gold, from_test = facts["gold"].to_numpy(np.int64), facts["from_test"].to_numpy()
    lots = facts["lot"].to_numpy()
    return Kin(rows, contexts, options, tokens, gold, from_test, keys, copies, groups, lots)


def _in_order(
    parts: Sequence[Labelled], group: str | None, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame | None, pd.DataFrame]:
    """Return the rows, their contexts, any options, and the facts that copies are found by."""
    rows = pd.concat([part.rows for part in parts])
    contexts = pd.concat([part.contexts.reindex(part.rows.index) for part in parts])
    tables = [part.options for part in parts if isinstance(part, Choices)]
    options = pd.concat(tables).fillna("") if tables else None
    texts = sum(("\0" + contexts[name].array for name in contexts), rows["text"].array)
    classes = pd.Index(parts[0].classes if options is None else options.columns)
    facts = pd.DataFrame(
        {
            "from_test": np.arange(len(rows)) >= len(parts[0].rows),
            "key": _hashes(map(_folded, texts), seed),
            "gold": classes.get_indexer(rows["label"]),
            "spelling": _hashes(texts, seed),
            "group": 0,
            "row": rows.index,
        }
    )
    if group is not None:
        names = text_column(rows[group]).map(fold).to_numpy(object)
        facts["group"] = np.where(names == "", 0, _hashes(" " + names, seed))
    facts = facts.sort_values(list(facts))
    # A random copy speaks for its text. Its commonest label would favour the larger class.
    alike = facts[["spelling", "gold"]].assign(turn=facts.groupby(list(facts)[:4]).cumcount())
    facts["lot"] = pd.util.hash_pandas_object(alike, index=False)
    order = facts.index
    options = None if options is None else options.iloc[order]
    return rows.iloc[order], contexts.iloc[order], options, facts.reset_index(drop=True)


def _folded(text: str) -> str:
    return " ".join(tidy(text).casefold().split())


def _near_copies(texts: pd.Series, stop_words: Sequence[str]) -> Numbers:
    return copy_groups(Tokens.of(texts.array, stop_words), pd.factorize(texts)[0])


def _as_sets(rows: Iterable[Iterable[str]], seed: int) -> Numbers:
    """Hash each row's texts so that their order does not show."""
    return _hashes(("\0".join(sorted(map(_folded, texts))) for texts in rows), seed)


def _of_contexts(
    texts: pd.Series, contexts: pd.Series, alike: Numbers, stop_words: Sequence[str], seed: int
) -> list[Numbers]:
    """Give three ties: the same context, a like pair either way round, and a like context."""
    pooled = _near_copies(pd.concat([texts, contexts]), stop_words).reshape(2, -1)
    pairs = pooled.min(axis=0) * pooled.size + pooled.max(axis=0)
    ties = (_hashes(map(_folded, contexts), seed), pairs + 1, alike + 1)
    return [np.where(contexts == "", 0, _unless_common(tie, _COMMON_CONTEXT)) for tie in ties]


def _unless_common(tie: Numbers, share: float) -> Numbers:
    """Undo a tie, by making it 0, where so many rows have it that it is only a template."""
    sizes = pd.Series(tie).groupby(tie).transform("size")
    return np.where(sizes > max(share * len(tie), _NEVER_COMMON), 0, tie)


def _tied_groups(keys: Numbers, firm: list[Numbers], loose: list[Numbers]) -> Numbers:
    """Join the rows that share a tie. A `loose` one is passed over if it would join most rows."""
    groups = np.arange(len(keys))
    for tie in firm:
        groups = _linked(groups, tie)
    for tie in loose:
        if np.bincount(linked := _linked(groups, tie)).max() <= len(keys) / 2:
            groups = linked
    # The least of many hashes is small, and would put the large groups on one side.
    least = pd.Series(keys).groupby(groups).transform("min")
    return pd.util.hash_array(least.to_numpy()).view("i8")


def _linked(groups: Numbers, tie: Numbers) -> Numbers:
    rows = np.arange(len(groups))
    first = pd.Series(rows).groupby(tie).transform("first").where(tie != 0, rows)
    links = sparse.coo_array((rows + 1, (groups, groups[first])), (len(rows),) * 2)
    return connected_components(links, directed=False)[1][groups]


def _hashes(texts: Iterable[str], seed: int) -> Numbers:
    """Order by these is random, yet adding or mending a row hardly moves the others."""
    salt = str(seed).encode()
    digests = (hashlib.blake2b(text.encode(), digest_size=8, salt=salt).digest() for text in texts)
    return np.frombuffer(b"".join(digests), "<i8")
