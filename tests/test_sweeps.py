import nbformat
import pandas as pd
import papermill
import pytest

import helpers
from helpers import InputError, parameters, show, stats
from helpers.disk import PROJECT

RESULT = stats.mcnemar_test([1] * 6 + [0] * 4, [0] * 10)


@pytest.fixture
def executed(tmp_path, monkeypatch):
    """Write a notebook that holds what `show.table` displays under some parameters."""

    def write(name, rows, **values):
        cell = nbformat.v4.new_code_cell()

        def display(bundle, raw, metadata):
            cell.outputs.append(nbformat.v4.new_output("display_data", bundle, metadata=metadata))

        monkeypatch.setattr(show.results, "display", display)
        with pd.option_context("display.float_format", None):
            parameters.settle({**values, "__annotations__": {"corpus": str, "seeds": list[int]}})
        show.table(rows, caption="Gains.", source=None, save_as="gains")
        nbformat.write(nbformat.v4.new_notebook(cells=[cell]), tmp_path / name)
        return tmp_path / name

    return write


def test_tables_are_joined_unrounded_beside_their_parameters(executed, own_file):
    rows = pd.DataFrame(
        {"share": [1 / 3, None], "gain": RESULT}, pd.Index(["a", "b"], name="corpus")
    )
    paths = [
        executed("one.ipynb", rows, corpus=str(own_file), seeds="1,2"),
        executed("two.ipynb", rows[:1], corpus="rt", seeds=3),
    ]
    table = helpers.collect(paths, "gains")
    assert table.corpus.tolist() == ["a", "b", "a"]
    assert table.corpus_parameter.tolist() == ["reviews.csv", "reviews.csv", "rt"]
    assert table.seeds.tolist() == ["1,2", "1,2", "3"]
    assert table.share.fillna(-1).tolist() == [1 / 3, -1, 1 / 3]
    assert table.loc[0, ["gain low", "gain high"]].tolist() == list(RESULT.interval)


def test_scrapbook_reads_them(executed):
    scrapbook = pytest.importorskip("scrapbook", reason="needs requirements-dev.txt")
    path = executed("one.ipynb", pd.DataFrame({"share": [1 / 3]}), corpus="rt", seeds=1)
    assert scrapbook.read_notebooks(str(path.parent))["one"].scraps["gains"].data == [
        {"share": 1 / 3}
    ]


def test_refusals(executed, tmp_path):
    path = executed("one.ipynb", pd.DataFrame({"share": [0.5]}), corpus="rt", seeds=1)
    failed = nbformat.read(path, 4)
    failed.cells[0].outputs.append(nbformat.v4.new_output("error", ename="KeyError", evalue="x"))
    nbformat.write(failed, tmp_path / "failed.ipynb")
    for paths, name, message in [
        ([path], "losses", "no table 'losses'. It has 'gains'"),
        ([tmp_path / "failed.ipynb"], "gains", "failed, with KeyError"),
        ([PROJECT / "notebooks/03_likelihood_ratio.ipynb"], "accuracy", "has been executed"),
        ([PROJECT / "README.md"], "gains", "is not a notebook"),
        ([tmp_path / "absent.ipynb"], "gains", "Cannot read"),
        ([], "gains", "no notebooks"),
    ]:
        with pytest.raises(InputError, match=message):
            helpers.collect(paths, name)


@pytest.mark.slow
def test_plain_papermill_gives_chapter_3s_accuracy(tmp_path):
    values = {"corpus": "starter-rt", "corpora": "sst,rt", "balanced": "false"}
    source, out = PROJECT / "notebooks/03_likelihood_ratio.ipynb", tmp_path / "out.ipynb"
    papermill.execute_notebook(source, out, values, progress_bar=False)
    table = helpers.collect([out], "accuracy").set_index("corpus")
    recorded = helpers.runs.Store().evaluate(helpers.runs.Training(corpus="sst", smoothing=0).on())
    assert table.accuracy["sst"] == recorded.accuracy
    assert table.balanced.tolist() == [False, False]
