"""Mend a data set: take phrases out, split it with no leak, and find the hard test rows."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from helpers.audit import inputs, steps, summary
from helpers.audit.examine import examine
from helpers.audit.findings import Step
from helpers.audit.inputs import Source
from helpers.audit.mending import Mender, all_texts, reread
from helpers.audit.removal import Removal
from helpers.audit.request import Request
from helpers.audit.result import Audit
from helpers.audit.use import Models
from helpers.data.files import Choices, Labelled
from helpers.data.files.writing import Changes, Original, with_changes
from helpers.data.split import LEFT_OUT, Split, split
from helpers.disk import check_output, exists, write_together
from helpers.errors import InputError
from helpers.report import as_text
from helpers.wording import listing

STEMS, LEFT_OUT_FILE = ("train", "test", "test_hard"), "left_out.csv"
_COPIED = "it has a copy or a near-copy on the other side of the split"
_TIED = "it shares a group, a context, its options or its two texts with the other side"


@dataclass(frozen=True, eq=False, repr=False)
class Cleaned:
    """What `clean_data` returns. Printing it says what was mended, and what remains.

    Attributes
    ----------
    train, test, test_hard : DataFrame
        With the input's own columns, cells and row numbers.
    left_out : DataFrame
        The `source` (``data`` or ``test``), the `row` and the `reason` of every other row.
    before, after, hard : Audit
        Of the input; of `train` and `test`; and of `train` and `test_hard`, if that is possible.
    notes : list of str
        What was changed, and what was left out.
    """

    train: pd.DataFrame
    test: pd.DataFrame
    test_hard: pd.DataFrame
    left_out: pd.DataFrame
    before: Audit
    after: Audit
    hard: Audit | None
    notes: list[str]
    steps: list[Step]

    def __repr__(self) -> str:
        audits = {"before": self.before, "after": self.after, "hard test set": self.hard}
        found = {name: audit.findings for name, audit in audits.items() if audit}
        return as_text([*summary.after_cleaning(found, self.notes), *steps.as_blocks(self.steps)])


class _Side(NamedTuple):
    """Some rows of one input: as they now read, as they were saved, and what changed between."""

    data: Labelled
    original: Original
    changes: Changes
    rows: list[int]

    def table(self) -> pd.DataFrame:
        return with_changes(self.original.cells.loc[self.rows], self.changes)

    def to_audit(self, like: Labelled) -> pd.DataFrame:
        assert self.data.source is not None
        names = {self.data.text_column: like.text_column, self.data.label_column: like.label_column}
        return self.data.source.loc[self.rows].rename(columns=names)


def clean_data(
    data: Source,
    *,
    out: str | os.PathLike[str] | None = None,
    remove: str | Iterable[str] = (),
    remove_pattern: str | Iterable[str] = (),
    overwrite: bool = False,
    test: Source | None = None,
    **options: Any,
) -> Cleaned:
    """Split labelled texts with no copy or group on both sides, and with some phrases removed.

    Parameters
    ----------
    data, test
        As in `audit_data`. With `test`, it is the training rows that give way.
    out : path, optional
        A folder in which to write train, test and test_hard, in the input's own format, and
        left_out.csv.
    remove : str or iterable of str
        Phrases to take out of every text, whatever their capitals and spacing.
    remove_pattern : str or iterable of str
        Regular expressions whose matches to take out. ``^`` and ``$`` are the ends of a line.
    overwrite : bool
        Replace any earlier output in `out`.
    **options
        Those of `audit_data` that are not about models.

    Returns
    -------
    Cleaned

    Examples
    --------
    >>> texts = [f"Order {n} is late{' via app' * (n % 2)}" for n in range(200)]
    >>> data = pd.DataFrame({"text": texts, "label": ["web", "app"] * 100})
    >>> cleaned = clean_data(data, remove="via app")
    >>> cleaned.before.flagged[0], cleaned.after.flagged, len(cleaned.test)
    ('markers', (), 60)
    """
    request = Request(data=data, test=test, **options)
    sources = {"data": data} if test is None else {"data": data, "test": test}
    patterns = list(map(Removal.of_pattern, inputs.names(remove_pattern)))
    folder = Path() if out is None else _check_folder(out, request.sources)
    parts = request.read()
    originals = [
        inputs.original(source, part, request.encoding)
        for source, part in zip(sources.values(), parts, strict=True)
    ]
    suffixes = (originals[0].suffix, originals[-1].suffix, originals[-1].suffix)
    names = [stem + suffix for stem, suffix in zip(STEMS, suffixes, strict=True)]
    earlier = [] if out is None else _earlier_output(folder, names, request.sources, overwrite)

    mender = Mender([*patterns, *_phrases(inputs.names(remove), parts)])
    mended = [
        reread(part, mender.changes(part, original.cells, source))
        for source, part, original in zip(sources, parts, originals, strict=True)
    ]
    notes, parts = list(mender.account()), [part for part, _ in mended]
    before = examine(request, Models())
    found = _split(parts, request)
    train, held = (
        _Side(parts[at], originals[at], mended[at][1], sorted(found.kin.rows.index[chosen]))
        for at, chosen in ((0, found.sides == "train"), (-1, found.sides == "test"))
    )
    left_out, warnings = _left_out(parts, found), found.warnings
    del found

    again = replace(request, data=train.to_audit(parts[0]), **_columns(parts[0]))
    after = examine(replace(again, test=held.to_audit(parts[0])), Models())
    hard = held._replace(rows=sorted(_hard_rows(after.leads)))
    of_hard = None
    with suppress(InputError):  # it may be empty, or too small to audit
        of_hard = examine(replace(again, test=hard.to_audit(parts[0])), Models())
    sides = (train, held, hard)
    notes += [*warnings, *_account(*sides, left_out)]
    if out is not None:
        files = {n: s.original.save(s.rows, s.changes) for n, s in zip(names, sides, strict=True)}
        files[LEFT_OUT_FILE] = left_out.to_csv(index=False).encode()
        write_together(folder, files, earlier)
        notes.append(f"Wrote {', '.join(files)} in {folder}.")
    paths = [folder / name for name in names]
    written = _for_files(replace(again, data=paths[0], test=paths[1]), data, parts)
    advice = steps.plan_after_cleaning(after.findings, written, paths[2] if hard.rows else None)
    tables = train.table(), held.table(), hard.table()
    return Cleaned(*tables, left_out, before, after, of_hard, notes, advice)


def _check_folder(out: str | os.PathLike[str], sources: Iterable[Any]) -> Path:
    if not os.fspath(out):
        raise InputError("--out needs the path of a folder.")
    folder = Path(out).expanduser()
    for source in filter(inputs.is_path, sources):
        if folder.resolve().is_relative_to(Path(source).expanduser().resolve()):
            raise InputError(f"The output {folder} would be inside an input. Choose another.")
    return folder


def _earlier_output(
    folder: Path, names: list[str], sources: Iterable[Any], overwrite: bool
) -> list[Path]:
    """Find the files to be replaced: those of these names, and a whole set in another format."""
    endings = [path.name.removeprefix(STEMS[2]) for path in folder.glob(f"{STEMS[2]}.*")]
    sets = ([stem + ending for stem in STEMS] for ending in endings)
    others = [name for one in sets if all(exists(folder / n) for n in one) for name in one]
    paths = [folder / name for name in dict.fromkeys([*names, LEFT_OUT_FILE, *others])]
    for path in paths:
        check_output(path, inputs.files_read(*sources))
    earlier = list(filter(exists, paths))
    if earlier and not overwrite:
        raise InputError(
            f"{folder} already holds {listing(path.name for path in earlier)}. Choose another "
            "folder, or replace them with --overwrite."
        )
    return earlier


def _phrases(phrases: list[str], parts: list[Labelled]) -> list[Removal]:
    """The longest goes first, since it may hold a shorter one."""
    texts = [text for part in parts for text in all_texts(part)] if phrases else []
    return [Removal.of_phrase(one, texts) for one in sorted(phrases, key=len, reverse=True)]


def _split(parts: list[Labelled], request: Request) -> Split:
    test, words = parts[1] if parts[1:] else None, request.stop_list
    return split(parts[0], test=test, group=request.group, stop_words=words, seed=request.seed)


def _columns(data: Labelled) -> dict[str, Any]:
    """Give the options that read the mended rows as the input was read."""
    names: dict[str, Any] = {"label": data.label_column or None, "context": list(data.contexts)}
    if isinstance(data, Choices):
        return names | {"text": None, "options": data.option_columns, "answers": data.answers}
    return names | {"text": data.text_column}


def _left_out(parts: list[Labelled], found: Split) -> pd.DataFrame:
    rows = [
        (source, number, reason)
        for source, part in zip(("data", "test"), parts, strict=False)
        for reason, numbers in part.dropped.items()
        for number in numbers
    ]
    crossing = found.sides == LEFT_OUT
    copied = np.isin(found.copies[crossing], found.copies[found.kin.from_test])
    for number, is_copy in zip(found.kin.rows.index[crossing], copied, strict=True):
        rows.append(("data", number, _COPIED if is_copy else _TIED))
    return pd.DataFrame(sorted(rows), columns=["source", "row", "reason"])


def _account(train: _Side, test: _Side, hard: _Side, left_out: pd.DataFrame) -> Iterable[str]:
    for reason, count in left_out["reason"].value_counts().items():
        yield f"Rows left out ({reason}): {count:,}."
    if not hard.rows:
        yield (
            "The hard test set is empty: the probes are right too often for any rows to leave "
            "them at chance. Remove what they see first."
        )
    sizes = [len(side.rows) for side in (train, test, hard)]
    yield "Rows: {:,} to train on, {:,} to test, {:,} hard.".format(*sizes)


def _for_files(request: Request, data: Source, parts: list[Labelled]) -> dict[str, Any]:
    """Give the options that read the written files. A column with two names is guessed."""
    options = request.as_options()
    for role, name in (("text", "text_column"), ("label", "label_column")):
        if getattr(parts[0], name) != getattr(parts[-1], name):
            options[role] = None
    if not (inputs.is_path(data) and Path(data).expanduser().is_file()):
        options["encoding"] = None
    return options


def _hard_rows(leads: pd.DataFrame) -> pd.Index:
    """Keep as many rows as can leave every probe at chance, and the classes in proportion.

    Rows of one class that the same probes get right are interchangeable, so a small linear
    programme says how many of each kind to keep.
    """
    gold, classes = pd.factorize(leads.index.get_level_values(1))
    kinds, kind, sizes = np.unique(
        np.column_stack([gold, leads]), axis=0, return_inverse=True, return_counts=True
    )
    shares, of_kind = np.bincount(gold) / len(gold), kinds[:, 0].astype(int)
    in_proportion = np.eye(len(classes))[of_kind] - shares
    rules = np.column_stack([in_proportion[:, 1:], kinds[:, 1:] / shares[of_kind, None]]).T
    bounds = np.column_stack([0 * sizes, sizes])
    kept = linprog(-np.ones(len(sizes)), A_eq=rules, b_eq=np.zeros(len(rules)), bounds=bounds).x
    chosen = pd.Series(kind).groupby(kind).cumcount().to_numpy() < kept.round()[kind]
    enough = np.bincount(gold[chosen], minlength=len(classes)).min() >= 2
    return leads.index.get_level_values(0)[chosen & enough]
