"""Other people's systems: which problems the models on two public leaderboards solved."""

import pandas as pd

from helpers.data.sources import GITHUB, pinned_file
from helpers.results.reading.files import read_results
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement

# EvalPlus's results (Liu et al. 2023), as Eval-Arena (Wang et al. 2024) gathered them.
URL = f"{GITHUB}/crux-eval/eval-arena/012edd758d9ae7ef3d47a56a462e75ab2c659828/data/"
SHA256 = {
    "humaneval+": "7a9ae8be03275e0be7af814c742c237fd59e4733a38c00163faf0e69f38fa62b",
    "mbpp+": "192f024c07afbdd894bef09b0ce6fbcdba86d84d4589d693e6f890c35a4c2e38",
}


@measurement(version=1)
def leaderboard(inputs: Inputs, *, benchmark: str) -> pd.DataFrame:
    """Give each `system` a `score` of 1 or 0 on each numbered `example`, the best system first."""
    name = f"{benchmark}.jsonl"
    path = pinned_file(f"eval_arena/{name}", URL + name, SHA256[benchmark], inputs.mirror)
    rows = read_results(inputs.file(f"Eval-Arena {benchmark}", path)).table
    table = pd.DataFrame(
        {
            "system": rows["system"].astype("str"),
            "example": rows["example"].str.extract(r"(\d+)$")[0].astype("int16"),
            "score": rows["score"].astype("int8"),
        }
    )
    table["failed"] = (1 - table["score"]).groupby(table["system"]).transform("mean")
    ranked = table.sort_values(["failed", "system", "example"], ignore_index=True)
    return ranked.drop(columns="failed")
