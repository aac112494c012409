from functools import partial
from typing import get_args

import numpy as np
import pytest
from sklearn import metrics

from helpers.disk import PROJECT
from helpers.stats.metrics import METRICS, Metric, contributions

PEERS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "macro_f1": partial(metrics.f1_score, average="macro"),
    "weighted_f1": partial(metrics.f1_score, average="weighted"),
    "f1": metrics.f1_score,
    "mcc": metrics.matthews_corrcoef,
}
NAMED_IN = ["src/helpers/stats/comparing.py", "src/helpers/cli/compare.py", "docs/compare.md"]


@pytest.mark.parametrize("name", METRICS)
def test_each_metric_has_a_peer_and_is_named_to_users(name):
    gold, said = np.random.default_rng(0).random((2, 200)) < [[0.3], [0.4]]
    ours = contributions(said.astype(int), "said", gold=gold.astype(int), metric=name)
    assert ours.mean() == pytest.approx(PEERS[name](gold, said))
    assert name in get_args(Metric)
    assert [path for path in NAMED_IN if name not in (PROJECT / path).read_text("utf-8")] == []
