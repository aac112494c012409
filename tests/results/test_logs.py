"""Logs of lm-evaluation-harness 0.4.13 and Inspect 0.3, with the keys that those write."""

import json

import numpy as np
import pytest
from sklearn.metrics import f1_score

from helpers import InputError, stats
from helpers.results.answer import compare_files

RNG = np.random.default_rng(0)
GOLD = (RNG.random(60) < 0.3) * 1
RIGHT = (RNG.random((2, 3, 60)) < np.reshape([0.9, 0.55], (2, 1, 1))) * 1
NEW, OLD = RIGHT[:, 0]
pytestmark = pytest.mark.filterwarnings("ignore::helpers.stats.SmallSampleWarning")


def log(folder, values, *, task="my_task_2", day=1, filters=("none",), salt="", old=False):
    """Write one task's log. `values` has each metric's value for each document."""
    lines = []
    for name in filters:
        for at in RNG.permutation(len(next(iter(values.values())))).tolist():
            line = {"doc_id": at, "doc": {"label": 1}, "filtered_resps": ["a", "b"]}
            line |= {metric: np.asarray(own)[at].tolist() for metric, own in values.items()}
            line |= {"doc_hash": f"{salt}{at}"}
            lines.append(line if old else line | {"filter": name, "metrics": list(values)})
    folder.mkdir(exist_ok=True)
    path = folder / f"samples_{task}_2025-01-0{day}T10-00-00.5.jsonl"
    path.write_text("\n".join(map(json.dumps, lines)))


def totals(folder, results, *, day=1, **more):
    path = folder / f"results_2025-01-0{day}T10-00-00.5.json"
    path.write_text(json.dumps({"results": results, **more}))


def labels(right):
    return np.column_stack([GOLD, GOLD ^ (1 - right)])


def scores(*sources, **options):
    return compare_files(*sources, **options).found.systems.set_index("system").score.to_dict()


def test_logs_old_and_new_with_several_runs(tmp_path):
    for run in range(3):
        log(tmp_path / "org__new", {"acc": RIGHT[0, run]}, day=run + 1, old=True)
        log(tmp_path / "__local__old", {"acc": RIGHT[1, run]}, day=run + 1)
    (row,) = compare_files(tmp_path).found.comparisons.itertuples()
    assert (row.test_set, row.second) == ("my_task_2", "org__new")
    assert row.pvalue == pytest.approx(stats.seed_test(*RIGHT).pvalue)


def test_a_metric_and_a_filter_must_be_named(tmp_path):
    for name, right in (("new", NEW), ("old", OLD)):
        log(tmp_path / name, {"acc": right, "mcc": labels(right)}, filters=("strict", "loose"))
    for score, message in [
        (None, "several metrics: 'acc', 'mcc'"),
        ("acc", "several filters: 'strict', 'loose'.* --score acc,strict"),
        ("acc,loose,bleu", "Unknown metric or filter 'bleu'"),
    ]:
        with pytest.raises(InputError, match=message):
            compare_files(tmp_path, score=score)
    assert scores(tmp_path, score="acc,loose")["new"] == pytest.approx(NEW.mean())
    correlation = np.corrcoef(*labels(NEW).T)[0, 1]
    assert scores(tmp_path, score="mcc,loose")["new"] == pytest.approx(correlation)


@pytest.mark.parametrize(
    ("values", "other", "options", "message"),
    [
        ({"acc": OLD}, {"salt": "x"}, {}, "doc_hash differs for 60"),
        ({"em": OLD}, {}, {}, "holds 'em,none'"),
        ({"acc": OLD}, {"old": True, "filters": "ab"}, {}, "which filter is which"),
        ({"bleu": [["a cat", "the cat"]] * 60}, {}, {}, "sacrebleu"),
        ({"likeness": OLD}, {}, {}, "--lower-is-better"),
        ({"acc": OLD}, {}, {"system": "model"}, "--system does not apply"),
        ({"acc": OLD}, {}, {"example": "doc_id"}, "--example does not apply"),
        ({"acc": OLD}, {}, {"test_set": "subject"}, "--test-set is either"),
        ({"acc": OLD}, {}, {"metric": "mcc"}, "needs labels"),
    ],
)
def test_what_cannot_be_compared_is_refused(tmp_path, values, other, options, message):
    log(tmp_path / "new", {"acc": NEW})
    log(tmp_path / "old", values, **other)
    with pytest.raises(InputError, match=message):
        compare_files(tmp_path, **options)


@pytest.mark.parametrize("average", ["binary", "macro", "weighted", "micro"])
def test_f1_is_of_the_kind_that_the_harness_computed(tmp_path, average):
    theirs = {}
    for name, right in (("new", NEW), ("old", OLD)):
        log(tmp_path / name, {"f1": labels(right)})
        theirs[name] = f1_score(*labels(right).T, average=average)
    with pytest.raises(InputError, match="add --metric f1, macro_f1"):
        compare_files(tmp_path)
    for name, f1 in theirs.items():
        totals(tmp_path / name, {"my_task_2": {"f1,none": f1}})
    assert scores(tmp_path) == pytest.approx(theirs)


@pytest.mark.parametrize("values", [{"acc": NEW}, {"f1": labels(NEW)}])
def test_a_score_that_is_not_the_harnesss_own_stops_it(tmp_path, values):
    log(tmp_path / "new", values)
    totals(tmp_path / "new", {"my_task_2": {"acc,none": 0.123, "f1,none": 0.123}})
    with pytest.raises(InputError, match=r"results file says 0\.123"):
        compare_files(tmp_path)


def test_the_direction_is_the_harnesss(tmp_path):
    for name, share in (("crude", NEW), ("fair", OLD)):
        log(tmp_path / name, {"pct": share}, task="crows")
        direction = {"crows": {"pct": False}}
        totals(tmp_path / name, {"crows": {"pct,none": share.mean()}}, higher_is_better=direction)
    assert str(compare_files(tmp_path)).startswith("fair is better than crude, with a lower pct")
    with pytest.raises(InputError, match="Leave out --higher-is-better"):
        compare_files(tmp_path, lower_is_better=False)


def test_a_perplexity_is_read_as_the_log_likelihood_that_it_is(tmp_path):
    for name, right in (("new", NEW), ("old", OLD)):
        log(tmp_path / name, {"perplexity": right - 3.0}, task="cloze")
        results = {"cloze": {"perplexity,none": np.exp(3 - right.mean())}}
        totals(tmp_path / name, results, higher_is_better={"cloze": {"perplexity": False}})
    said = str(compare_files(tmp_path))
    assert said.startswith("new is better than old, with a higher log-likelihood")


def test_revisions_and_shots_are_systems_but_batch_sizes_are_not(tmp_path):
    settings = [("a", 0, 1), ("a", 0, 8), ("b", 0, 1), ("b", 5, 1)]
    for day, (revision, shots, batch) in enumerate(settings, 1):
        log(tmp_path / "m", {"acc": RIGHT[0, day % 3]}, day=day)
        config = {"model_args": f"pretrained=m,revision={revision},batch_size={batch},token={day}"}
        totals(tmp_path / "m", {}, day=day, config=config, **{"n-shot": {"my_task_2": shots}})
    assert compare_files(tmp_path).found.systems.set_index("system").runs.to_dict() == {
        "m (revision=a, 0-shot)": 2,
        "m (revision=b, 0-shot)": 1,
        "m (revision=b, 5-shot)": 1,
    }


@pytest.mark.parametrize(("by_size", "test_sets"), [(True, ["quiz"]), (False, ["art", "law"])])
def test_a_group_is_one_test_set_if_its_score_is_that_of_its_documents(
    tmp_path, by_size, test_sets
):
    for name, right in (("new", NEW), ("old", OLD)):
        parts = {"art": right[:17], "law": right[17:]}
        results = {task: {"acc,none": part.mean()} for task, part in parts.items()}
        for task, part in parts.items():
            log(tmp_path / name, {"acc": part}, task=task)
        whole = right.mean() if by_size else np.mean([part.mean() for part in parts.values()])
        groups = {"humane": ["art"], "quiz": ["humane", "law"]}
        totals(tmp_path / name, results | {"quiz": {"acc,none": whole}}, group_subtasks=groups)

    def compared(**options):
        return compare_files(tmp_path, **options).found.comparisons

    assert compared().test_set.tolist() == test_sets
    assert compared(test_set="task").test_set.tolist() == ["art", "law"]
    assert compared(test_set="none").pvalue.item() == stats.mcnemar_test(NEW, OLD).pvalue


def inspect_log(folder, model, epochs, status="success"):
    samples = [
        {"id": at, "epoch": epoch, "scores": {"match": {"value": "IC"[right]}}}
        for epoch, run in enumerate(epochs, 1)
        for at, right in enumerate(run)
    ]
    content = {"version": 2, "status": status, "eval": {"task": "sums", "model": model}}
    (folder / f"{model}.json").write_text(json.dumps(content | {"samples": samples}, indent=2))


def test_inspects_epochs_are_runs(tmp_path):
    inspect_log(tmp_path, "new", RIGHT[0])
    inspect_log(tmp_path, "old", RIGHT[1])
    (tmp_path / "logs.json").write_text("{}")
    (row,) = compare_files(tmp_path).found.comparisons.itertuples()
    assert (row.test_set, row.first, row.verdict) == ("sums", "new", "better")
    assert row.pvalue == pytest.approx(stats.seed_test(*RIGHT).pvalue)
    inspect_log(tmp_path, "old", RIGHT[1], status="cancelled")
    with pytest.raises(InputError, match="did not finish"):
        compare_files(tmp_path)
