"""Which rows do the probes find easy, and which hard?"""

import numpy as np
import pandas as pd

from helpers.audit.findings import Hard, Quoted
from helpers.audit.probes import margins
from helpers.audit.sample import Sample
from helpers.bias.cues import Scores

_SHOWN = 5


def score_rows(sample: Sample, joint: Scores) -> pd.DataFrame:
    """Score each row by the probes together, in the sample's order."""
    columns = {
        "shortcut": joint[np.arange(len(joint)), sample.gold].round(6),
        "hard": margins(joint, sample.gold) <= 0,
        "copy_group": sample.copies,
        "source": np.where(sample.from_test, "test", "data"),
    }
    return pd.DataFrame(columns, sample.rows.index.rename("row"))


def in_file_order(table: pd.DataFrame) -> pd.DataFrame:
    """Sort scored rows as their files have them, and number the groups of copies from 1."""
    table = table.sort_values(["source", "row"])
    table["copy_group"] = pd.factorize(table["copy_group"])[0] + 1
    return table if table["source"].nunique() > 1 else table.drop(columns="source")


def extremes(sample: Sample, table: pd.DataFrame, phrase: str | None) -> Hard:
    """Count the hard rows of those held out, and quote the easiest and the hardest."""
    held, shortcut = np.flatnonzero(sample.held), table["shortcut"].to_numpy()

    def quoted(sign: int) -> list[Quoted]:
        return [
            Quoted(
                row=table.index[at],
                label=sample.classes[sample.gold[at]],
                shortcut=shortcut[at],
                excerpt=sample.quote(at, phrase),
            )
            for at in held[np.argsort(sign * shortcut[held], kind="stable")[:_SHOWN]]
        ]

    return Hard(rows=table["hard"][sample.held].sum(), easiest=quoted(-1), hardest=quoted(1))


def leads(sample: Sample, probes: dict[str, Scores]) -> pd.DataFrame:
    """Give each probe's credit for each held-out row, less that of a blind guess."""
    found = {name: sample.credit(sample.picks(s)) - sample.chances for name, s in probes.items()}
    return pd.DataFrame(found, [sample.rows.index[sample.held], sample.strata[sample.held]])
