"""`compare` on MBPP+'s leaderboard beside evalci (pip install evalci), and its costs at scale."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import helpers
from _shared import report
from helpers.stats.power import roughly_detectable
from helpers.study.measurements.leaderboards import leaderboard

SPEED_UP, GIGABYTES, SECONDS = 50, 2, 120
SYSTEMS, EXAMPLES = 100, 100_000


def timed(work: Callable[[], Any], repeats: int = 1) -> tuple[float, Any]:
    """The median processor time, with nothing remembered from one call to the next."""
    times = []
    for _ in range(repeats):
        roughly_detectable.cache_clear()
        start = time.process_time()
        result = work()
        times.append(time.process_time() - start)
    return float(np.median(times)), result


def speed() -> bool:
    import evalci

    table = helpers.runs.Store().measure(leaderboard, benchmark="mbpp+").table
    compare = helpers.compare
    ours, found = timed(lambda: compare(table), 5)
    renamed = table.rename(columns={"system": "model", "example": "item_id"})
    theirs, peer = timed(lambda: evalci.multi_compare(renamed, method="mcnemar", random_state=0))
    differing = (found.comparisons["corrected"] < 0.05).sum()
    print(f"pairs that differ: {differing}, evalci {peer['significant'].sum()}")
    measured = f"{ours:.2f} s against evalci's {theirs:.1f} s, {theirs / ours:.0f}x"
    return report(f"{len(peer):,} pairs", measured, f"{SPEED_UP}x", theirs / ours >= SPEED_UP)


def memory() -> bool:
    right = np.random.default_rng(0).random((EXAMPLES, SYSTEMS)) < np.linspace(0.6, 0.8, SYSTEMS)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "results.csv"
        pd.DataFrame(right.view(np.int8)).add_prefix("model ").to_csv(path, index_label="id")
        command = [sys.executable, "-m", "helpers.cli", "compare", path]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    title = f"the command, on {SYSTEMS} systems and {EXAMPLES:,} examples"
    measured = f"{peak:.2f} GB at peak, {used.ru_utime + used.ru_stime:.0f} s"
    return report(title, measured, f"under {GIGABYTES} GB", peak < GIGABYTES)


def macro_f1() -> bool:
    rng, examples, classes = np.random.default_rng(0), 10_000, 10
    gold = rng.integers(classes, size=(examples, 1))
    is_right = rng.random((examples, SYSTEMS)) < np.linspace(0.6, 0.8, SYSTEMS)
    said = np.where(is_right, gold, rng.integers(classes, size=is_right.shape))
    table = pd.DataFrame(said).add_prefix("model ")
    options: dict[str, Any] = {"systems": list(table), "metric": "macro_f1"}
    seconds, _ = timed(lambda: helpers.compare(table.assign(gold=gold), **options))
    title = f"macro-F1 of {classes} classes, on {SYSTEMS} systems and {examples:,} examples"
    return report(title, f"{seconds:.0f} s", f"under {SECONDS} s", seconds < SECONDS)


if __name__ == "__main__":
    sys.exit(0 if all([memory(), macro_f1(), speed()]) else 1)
