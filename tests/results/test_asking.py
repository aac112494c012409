"""What a column is, which way is better, and which rows are one example: checked, or asked."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, ttest_rel

from helpers import InputError
from helpers.results.answer import compare_files

RNG = np.random.default_rng(0)
N = 80
GOLD = (np.arange(N) % 5 > 0) * 1
GOOD, BAD = (np.arange(N) < 72) * 1, (np.arange(N) < 60) * 1
SMALL, LARGE = RNG.gamma(4, 0.1, N), RNG.gamma(4, 0.16, N)
SIGN_TEST = binomtest(12, 12).pvalue
WORDS = np.array(["cat", "dog", "eel"])[np.arange(N) % 3]
PROMPTS = [f"Write {lines} lines." for lines in range(N)]


def long(**columns):
    """Stack two systems. A column is one array for both, or a pair of them."""
    both = {k: np.concatenate(v if isinstance(v, tuple) else [v, v]) for k, v in columns.items()}
    return pd.DataFrame({"system": np.repeat(["good", "bad"], N), "id": [*range(N)] * 2, **both})


def wide(**columns):
    return pd.DataFrame({"id": range(N), **columns})


def said(right):
    return np.where(right, GOLD, 1 - GOLD)


@pytest.fixture
def answer(tmp_path):
    def run(files, **options):
        named = files if isinstance(files, dict) else {"results": files}
        for name, rows in named.items():
            rows.to_csv(tmp_path / f"{name}.csv", index=False)
        return compare_files(tmp_path, **options)

    return run


def scores(found):
    return found.found.systems.set_index("system").score.to_dict()


def pvalue(found):
    return found.found.comparisons.pvalue.item()


@pytest.mark.parametrize(
    ("name", "options", "called"),
    [
        ("loss", {}, "loss"),
        ("WER", {}, "word error rate"),
        ("error", {}, "error"),
        ("perplexity", {}, "perplexity"),
        ("brier_score", {}, "Brier score"),
        ("latency_ms", {"score": "latency_ms"}, "latency_ms"),
        ("score", {"lower_is_better": True}, "mean score"),
    ],
)
def test_less_is_better(answer, name, options, called):
    found = answer(long(**{name: (SMALL, LARGE)}), **options)
    figures = f"{SMALL.mean():.2f} against {LARGE.mean():.2f}"
    assert str(found).startswith(f"good is better than bad, with a lower {called}: {figures}.")
    assert "Lower is better" in str(found) and "Lower is better" in found.found.to_latex()
    (pair,) = found.found.to_dict()["comparisons"]
    assert (pair["first"], pair["verdict"]) == ("good", "better") and pair["difference"] < 0
    assert pair["pvalue"] == pytest.approx(ttest_rel(SMALL, LARGE).pvalue)


def test_the_user_has_the_last_word_on_direction_and_scale(answer):
    assert str(answer(long(loss=(SMALL, LARGE)), lower_is_better=False)).startswith("bad is better")
    assert str(answer(long(loss=(SMALL, LARGE * 99)), same_scale=True)).startswith("good is better")


@pytest.mark.parametrize(
    ("rows", "options"),
    [
        (long(y_hat=(said(GOOD), said(BAD)), label=GOLD), {}),
        (long(outcome=tuple(np.where(one, "pass", "FAIL") for one in (GOOD, BAD))), {}),
        (long(correct=(GOOD, BAD), loss=(LARGE, SMALL)), {}),
        (wide(label=GOLD, good_correct=GOOD, bad_correct=BAD), {}),
        (wide(label=GOLD, good_pred=said(GOOD), bad_pred=said(BAD)), {}),
        (wide(label=GOLD, good=said(GOOD), bad=said(BAD)), {"gold": "label"}),
        (wide(label=GOLD, good=GOOD, bad=BAD), {"gold": "none"}),
        (wide(length=np.arange(N), good=GOOD, bad=BAD), {"systems": ["good", "bad"]}),
    ],
)
def test_a_reading_that_is_sure(answer, rows, options):
    assert list(scores(answer(rows, **options)).values()) == pytest.approx([0.9, 0.75])


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        (long(latency_ms=(SMALL, LARGE)), {}, "'latency_ms'. Add --score COL"),
        (long(output=(said(GOOD), said(BAD)), label=GOLD), {}, "--prediction COL"),
        (long(score=(SMALL, LARGE), label=GOLD), {}, "only the confidence"),
        (long(score=(GOOD, 100 * BAD)), {}, "different scales"),
        (long(loss=(-SMALL, -LARGE)), {}, "--higher-is-better"),
        (long(error_free=(GOOD, BAD)), {"score": "error_free"}, "--higher-is-better"),
        (long(length=(SMALL, LARGE)), {"score": "length"}, "--higher-is-better"),
        (wide(focal_loss=GOOD, plain_loss=BAD), {}, "--higher-is-better"),
        (wide(label=GOLD, good=GOOD, bad=BAD), {}, "--gold label or --gold none"),
        (
            wide(label=WORDS, a=WORDS, b=WORDS, c=[*WORDS[:20], *["no idea"] * 60]),
            {},
            "labels in 'c'",
        ),
        (wide(good_pred=GOOD, bad_pred=BAD), {}, "Name it with --gold"),
        (wide(length=np.arange(N), good=GOOD, bad=BAD), {}, "--systems A,B"),
        (wide(extra=SMALL, good=GOOD, bad=BAD), {}, "--systems A,B"),
        (dict.fromkeys("ab", wide(preference=SMALL, time_taken=LARGE)), {}, "--score COL"),
        (dict.fromkeys("ab", wide(fluency=SMALL, wit=LARGE)), {}, "--score COL"),
        (dict.fromkeys("ab", wide(label=GOLD)), {}, "add --gold FILE"),
        ({"a": wide(loss=SMALL), "b": wide(acc=GOOD)}, {}, "different measures"),
        ({"a": wide(loss=SMALL), "b": wide(score=LARGE)}, {}, "for only some"),
    ],
)
def test_a_reading_that_is_not_is_asked_for(answer, files, options, message):
    with pytest.raises(InputError, match=message):
        answer(files, **options)


def shuffled(rows):
    return rows.sample(frac=1, random_state=0)


def test_rows_with_no_id_are_paired_by_a_column_that_they_share(answer):
    good, bad = (pd.DataFrame({"prompt": PROMPTS, "correct": right}) for right in (GOOD, BAD))
    assert pvalue(answer({"good": shuffled(good), "bad": bad})) == pytest.approx(SIGN_TEST)
    counted = {"good": shuffled(good).assign(index=range(N)), "bad": bad.assign(index=range(N))}
    assert pvalue(answer(counted)) == pytest.approx(SIGN_TEST)
    with pytest.raises(InputError, match="not scored on the same examples"):
        answer({"good": shuffled(good).replace(PROMPTS[0], "Sing."), "bad": bad})


def test_rows_of_one_table_are_paired_in_the_same_way(answer):
    rows = long(query=np.array(PROMPTS), correct=(GOOD, BAD)).drop(columns="id")
    assert pvalue(answer(shuffled(rows))) == pytest.approx(SIGN_TEST)


def test_position_will_do_only_if_no_column_contradicts_it(answer):
    good, bad = (pd.DataFrame({"topic": GOLD, "correct": right}) for right in (GOOD, BAD))
    assert pvalue(answer({"good": good, "bad": bad})) == pytest.approx(SIGN_TEST)
    with pytest.raises(InputError, match=r"going by 'topic'.*--example"):
        answer({"good": shuffled(good), "bad": bad})
    assert pvalue(answer({"good": shuffled(good), "bad": bad}, example="none")) > SIGN_TEST


def test_two_columns_may_name_an_example(answer):
    rows = long(score=(LARGE, SMALL), turn=np.arange(N) % 2).assign(id=lambda rows: rows.id // 2)
    with pytest.raises(InputError, match="--example id,turn --group id"):
        answer(rows)
    by_question = (one.reshape(-1, 2).mean(axis=1) for one in (LARGE, SMALL))
    found = answer(rows, example="id,turn", group="id")
    assert pvalue(found) == pytest.approx(ttest_rel(*by_question).pvalue)


def test_gold_labels_may_have_a_file_of_their_own(answer, tmp_path):
    files = {"good": shuffled(wide(label=said(GOOD))), "bad": wide(label=said(BAD))}
    options = {"gold": str(tmp_path / "key.csv")}
    found = answer(files | {"key": wide(label=GOLD)[::-1]}, **options)
    assert scores(found) == pytest.approx({"good": 0.9, "bad": 0.75})
    with pytest.raises(InputError, match="has no label for the id '0'"):
        answer(files | {"key": wide(label=GOLD)[1:]}, **options)


def test_cells_may_be_parted_by_spaces(tmp_path):
    rows = long(mqm=(-SMALL, -LARGE))
    lines = [f"{system}\t{at}  {score}" for system, at, score in rows.to_numpy()]
    (path := tmp_path / "scores.tsv").write_text("\n".join(["system seg_id mqm", *lines]))
    assert pvalue(compare_files(path, score="mqm")) == pytest.approx(ttest_rel(SMALL, LARGE).pvalue)


def test_a_margin_is_printed_in_full(answer):
    assert "within 0.001 of zero" in str(answer(wide(a=99 * SMALL, b=99 * LARGE), margin=0.001))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"map                   \t401\t0.3192\n" * 3, "trec_eval's output"),
        (b"PK\x03\x04", "inspect log convert"),
    ],
)
def test_a_file_that_cannot_be_read_is_named(tmp_path, content, message):
    (tmp_path / "a.eval").write_bytes(content)
    with pytest.raises(InputError, match=message):
        compare_files(tmp_path)
