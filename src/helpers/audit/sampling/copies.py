"""Count the copies among the rows, and the rows that gave way to the test data."""

import numpy as np
import pandas as pd

from helpers.audit.findings import Duplicates
from helpers.data.kin import Kin
from helpers.data.split import LEFT_OUT, Split
from helpers.text.tokens import Mask

EXAMPLES = 3


def copied_in_test(found: Split) -> Mask:
    """Mark the rows that have a copy or a near-copy in the test data."""
    return np.isin(found.copies, found.copies[found.kin.from_test])


def tied_to_test(found: Split) -> int:
    """Count the training rows that gave way to the test data, though they are no copies of it."""
    if not found.kin.from_test.any():
        return 0
    return int(((found.sides == LEFT_OUT) & ~copied_in_test(found)).sum())


def count_copies(kin: Kin) -> Duplicates:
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
