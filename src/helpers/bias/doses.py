"""Set the strength of a shortcut by choosing among real texts, and editing none."""

import pandas as pd

from helpers.bias.cues import Cue
from helpers.bias.cues.base import cut_point
from helpers.data.rows import sample
from helpers.errors import InputError

_FEWEST = 20  # training texts


def with_agreement(cue: Cue, train: pd.DataFrame, *others: pd.DataFrame) -> list[pd.DataFrame]:
    """Add to each table a cue's `score`, and whether that `agrees` with the label.

    The score is fitted on `train`, and says "positive" in its upper half there. That of the stop
    words leaves out negations, which carry meaning. The labels are 0 and 1.

    Examples
    --------
    >>> from helpers.bias.cues import StopWords
    >>> rows = pd.DataFrame({"text": ["was", "was", "is", "is", "is", "was"]})
    >>> (rows,) = with_agreement(StopWords(), rows.assign(label=[0, 0, 0, 1, 1, 1]))
    >>> rows.agrees.tolist()
    [True, True, False, True, True, False]
    """
    if set(train["label"]) != {0, 1}:
        raise InputError(f"A dose needs two classes, but there are {train['label'].nunique()}.")
    rows = pd.concat([train, *others], keys=range(1 + len(others)))
    rows["score"] = cue.leaning(rows["text"].tolist(), train["label"].to_numpy() == 1)
    rows["agrees"] = (rows["score"] > cut_point(rows.loc[0, "score"], below=0.5)) == rows["label"]
    return [part.droplevel(0) for _, part in rows.groupby(level=0)]


def largest_size(rows: pd.DataFrame, doses: list[float]) -> int:
    """Say how many rows `dosed` can choose at every one of some doses."""
    have = pd.crosstab(rows["label"], rows["agrees"]).reindex(columns=[True, False], fill_value=0)
    need = {True: max(doses), False: 1 - min(doses)}
    return 2 * int(min(have[side].min() / share for side, share in need.items() if share))


def size_for(rows: pd.DataFrame, doses: list[float], *, at_most: int) -> int:
    """Choose one size of sample for all of some doses, or say why there can be none."""
    size = min(at_most, largest_size(rows, doses))
    if size < _FEWEST:
        raise InputError(
            f"Too few texts to set these doses: the cue agrees with {rows['agrees'].mean():.0%} of "
            f"{len(rows):,} training labels. Each class needs texts that it helps and texts that "
            "it misleads. Give more rows, a larger size, or doses nearer to that rate."
        )
    return size


def dosed(rows: pd.DataFrame, dose: float, size: int | None, seed: int = 0) -> pd.DataFrame:
    """Choose `size` rows, half of each class, in a share `dose` of which the cue agrees."""
    most = largest_size(rows, [dose])
    if (size := size or most) > most:
        raise InputError(f"At a dose of {dose:g} there are {most:,} rows to choose, not {size:,}.")
    agreeing = round(size // 2 * dose)
    parts = (
        sample(part, agreeing if agrees else size // 2 - agreeing, seed)
        for (_, agrees), part in rows.reset_index(names="row").groupby(["label", "agrees"])
    )
    return pd.concat(parts).set_index("row").rename_axis(None).sort_index()
