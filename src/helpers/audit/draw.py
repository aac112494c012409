"""Draw an audit's sample: split the rows, choose those that count, and describe the copies."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from helpers.audit.findings import Duplicates
from helpers.audit.questions import Questions
from helpers.audit.sample import EDGES, EXAMPLES, FOLDS, Sample, edges
from helpers.data.cells import cell_text
from helpers.data.files import Choices, Labelled
from helpers.data.files.nested import edited
from helpers.data.kin import Kin
from helpers.data.split import LEFT_OUT, Split, split, too_few
from helpers.errors import InputError
from helpers.text.tokens import Tokens


def with_edges(data: Labelled) -> Labelled:
    """Note the white space that reading took off each text, and let go of the source's cells."""
    assert data.source is not None
    if isinstance(data, Choices):
        is_list, cells = len(data.option_columns) == 1, data.source[list(data.option_columns)]
        rows = zip(cells.to_numpy(), data.options.to_numpy(), strict=True)
        found = ["|".join(_edges(saved, texts, is_list)) for saved, texts in rows]
    else:
        column = data.source[data.text_column]
        found = [edges(cell) if isinstance(cell, str) else "{}" for cell in column.array]
    return replace(data, rows=data.rows.assign(**{EDGES: found}), source=None)


def _edges(cells: Sequence[Any], options: Sequence[str], is_list: bool) -> list[str]:
    """Find each option among the texts within some cells."""
    saved: dict[str, str] = {}

    def note(text: str) -> str:
        saved[cell_text(text)] = edges(text)
        return text

    for cell in cells:
        edited(cell, note, is_list=is_list)
    return [saved.get(option, "{}") for option in options if option]


def draw(
    parts: Sequence[Labelled], group: str | None, stop_words: Sequence[str], seed: int
) -> Sample:
    """Split rows that have their edges, and let one count for each group of copies."""
    data, test = parts[0], parts[1] if parts[1:] else None
    found = split(data, test=test, group=group, stop_words=stop_words, seed=seed)
    kin, training, testing = found.kin, found.sides == "train", found.sides == "test"
    fitted, held = found.speakers(training), found.speakers(testing)
    if len(set(found.groups[held])) < 2:
        raise InputError(f"{too_few(group)}: only one would be held out.")
    if kin.options is None and len(set(kin.gold[held])) < 2:
        raise InputError("The distinct texts of the test data are all of one class.")

    grouped = group is not None or kin.options is not None or not kin.contexts.empty
    folds = pd.Series(found.groups[fitted] % FOLDS, found.copies[fitted])
    joined = map(" ".join, kin.contexts.to_numpy())
    sample = Sample(
        rows=kin.rows,
        text_column=data.text_column,
        tokens=kin.tokens,
        contexts=kin.contexts,
        context=None if kin.contexts.empty else Tokens.of(joined, stop_words),
        classes=data.classes if kin.options is None else tuple(kin.options.columns),
        gold=kin.gold,
        from_test=kin.from_test,
        copies=found.copies,
        groups=pd.factorize(found.groups)[0] if grouped else None,
        training=training,
        testing=testing,
        counted=found.speakers(~kin.from_test) | found.speakers(kin.from_test),
        fitted=fitted,
        held=held,
        folds=folds.reindex(found.copies, fill_value=-1).to_numpy(np.int64),
        duplicates=_describe_copies(kin),
        warnings=[*_tied_to_test(found), *found.warnings],
    )
    return Questions.of(sample, kin.options, data.answers) if isinstance(data, Choices) else sample


def _tied_to_test(found: Split) -> list[str]:
    """Copies of test rows are reported as such, and this tells of the other rows that gave way."""
    copied = np.isin(found.copies, found.copies[found.kin.from_test])
    if not found.kin.from_test.any() or not (tied := ((found.sides == LEFT_OUT) & ~copied).sum()):
        return []
    return [
        "Training rows that share a group, a context, their options or their two texts with the "
        f"test data, and were not fitted on: {tied:,}. A model could remember them."
    ]


def _describe_copies(kin: Kin) -> Duplicates:
    """Count repeated texts and conflicting labels in the data, and test rows that it holds."""
    columns = {"key": kin.keys, "copy": kin.copies, "gold": kin.gold, "from_test": kin.from_test}
    facts = pd.DataFrame(columns | {"row": kin.rows.index}).sort_values("row")
    data, test = facts[~facts["from_test"]], facts[facts["from_test"]]
    repeated, distinct = data[data.duplicated("key", keep=False)], data.drop_duplicates("key")
    conflicting = repeated[repeated.groupby("key")["gold"].transform("nunique") > 1]
    same, near = (test[column].isin(data[column]) for column in ("key", "copy"))

    def examples(rows: pd.DataFrame, column: str) -> list[list[int]]:
        commonest = rows[column].value_counts().index[:EXAMPLES]
        return [rows["row"][rows[column].isin([one])].head(5).tolist() for one in commonest]

    return Duplicates(
        extra_copies=int(data.duplicated("key").sum()),
        copy_examples=examples(repeated, "key"),
        conflicting_texts=conflicting["key"].nunique(),
        conflict_examples=examples(conflicting, "key"),
        near_copies=int(distinct.duplicated("copy").sum()),
        near_copy_examples=examples(distinct[distinct.duplicated("copy", keep=False)], "copy"),
        test_extra_copies=int(test.duplicated("key").sum()),
        test_overlap=int(same.sum()),
        overlap_examples=test["row"][same].head(5).tolist(),
        test_near_overlap=int((near & ~same).sum()),
        near_overlap_examples=test["row"][near & ~same].head(5).tolist(),
    )
