import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack, suppress

import psutil
import pytest
import yaml

from helpers.runs import Store

COMMAND = [sys.executable, "-m", "helpers.cli"]


@pytest.fixture
def profile(tmp_path, own_file):
    def write(**changes):
        values = {"corpus": str(own_file), "epochs": 1, "max_length": 24, "curve_points": 1}
        path = tmp_path / "grid.yml"
        path.write_text(yaml.safe_dump(values | {"device": "cpu"} | changes))
        return path

    return write


def mine(command):
    return [row for row in json.loads(command("runs", "--json")[1]) if row["source"] == "user"]


def test_a_grid_lists_resumes_and_survives_a_failure(command, profile, own_file, tmp_path):
    (tmp_path / "broken.csv").write_text("text,label\nonly one,good\n")
    grid = profile(corpora=[str(tmp_path / "broken.csv"), str(own_file)], views=["standard", "ssw"])
    status, out, errors = command("train", "--profile", grid)
    assert (status, out.count("FAILED"), out.count("finished")) == (2, 2, 2)
    assert "2 of 4 runs failed" in errors
    cause = errors.splitlines()[-1]
    assert out.index("FAILED") < out.index(cause) < out.index("finished")
    assert "2 done, 2 left" in command("train", "--profile", grid, "--dry-run")[1]
    assert {row["view"] for row in mine(command)} == {"standard", "ssw"}


def test_the_paper_profile_lists_the_whole_study_and_narrows(command):
    everything = command("train", "--profile", "paper", "--dry-run")[1]
    assert everything.count("bert-base-uncased") == 42
    part = command(
        "train", "--profile", "paper", "--dry-run", "-p", "corpora", "sst", "-p", "views", "ssw"
    )
    assert part[1].count("bert-base-uncased") == 3


def test_a_study_takes_a_folder_in_place_of_its_hub_model(command, small_mirror, tmp_path):
    import transformers

    from helpers.models.encoders import word_tokenizer

    folder, tokenizer = tmp_path / "copy", word_tokenizer(["the of a and"] * 2)
    shape = {"num_hidden_layers": 2, "hidden_size": 128, "num_attention_heads": 2}
    transformers.BertModel(transformers.BertConfig(vocab_size=7, **shape)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    given = {
        "corpora": "sst",
        "views": "ssw",
        "seeds": 1,
        "model": folder,
        "data_dir": small_mirror,
    }
    command("train", "--profile", "cpu", *(x for pair in given.items() for x in ("-p", *pair)))
    (row,) = (row for row in mine(command) if row["model"] != "lr")
    assert row["model"] == "google/bert_uncased_L-2_H-128_A-2"
    (weights,) = Store().folder.glob("weights/*/*/config.json")
    assert json.loads(weights.read_text())["vocab_size"] == 7


@pytest.mark.slow
def test_two_processes_that_want_one_run_train_it_once(own_file, home):
    code = (
        "import sys; from helpers.runs import Store, Training; s = Store(progress=False);"
        "t = Training(corpus=sys.argv[1], model='small', epochs=1, max_length=24);"
        "print(s.evaluate(t.on()).scores.sum(), s.train(t).fresh)"
    )
    arguments = [sys.executable, "-c", code, own_file]
    both = [subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) for _ in range(2)]
    totals, fresh = zip(*(one.communicate()[0].split() for one in both), strict=True)
    assert totals[0] == totals[1]
    assert sorted(fresh) == ["False", "True"]
    assert len(list(home.glob("weights/*/*"))) == 1


BARE_NODE = """
import importlib.metadata as metadata, sys
from importlib.machinery import PathFinder
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name as canonical

allowed = {"stopword-bias"}
waiting = "torch transformers accelerate scikit-learn pandas pyarrow pyyaml".split()
while waiting:
    name = canonical(waiting.pop())
    if name not in allowed:
        allowed.add(name)
        needs = map(Requirement, metadata.requires(name) or [])
        waiting += [n.name for n in needs if not n.marker or n.marker.evaluate({"extra": ""})]
owners = metadata.packages_distributions()
blocked = {module for module in owners if not allowed & set(map(canonical, owners[module]))}
assert {"datasets", "matplotlib", "papermill", "statsmodels"} <= blocked

class Bare(PathFinder):
    @classmethod
    def find_spec(cls, name, *where):
        return None if name in blocked else super().find_spec(name, *where)

sys.meta_path[sys.meta_path.index(PathFinder)] = Bare

from helpers.cli import main
sys.exit(main(sys.argv[1:]))
"""


@pytest.mark.slow
def test_training_works_on_a_bare_node(profile, small_mirror, command):
    grid = profile(corpus="sst", data_dir=str(small_mirror))
    arguments = [sys.executable, "-c", BARE_NODE, "train", "--profile", grid]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [(row["model"], row["n"]) for row in mine(command)] == [("small", 120)]


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)


def kill(process):
    """Kill a process and its children: a Dask worker runs under a nanny."""
    if process.poll() is None:
        children = psutil.Process(process.pid).children(recursive=True)
        for one in [process, *children]:
            with suppress(psutil.NoSuchProcess):
                one.kill()


@pytest.mark.slow
def test_a_cluster_finishes_the_grid_when_a_worker_is_killed(profile, tmp_path):
    pytest.importorskip("distributed")
    contact = tmp_path / "scheduler.json"
    loopback = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments, **options):
            process = stack.enter_context(subprocess.Popen(arguments, cwd=tmp_path, **options))
            stack.callback(kill, process)
            return process

        dask = [sys.executable, "-m", "dask"]
        start(*dask, "scheduler", *loopback, "--port", "0", "--scheduler-file", contact)
        wait_for(lambda: contact.exists() and contact.read_text().rstrip().endswith("}"))
        address = json.loads(contact.read_text())["address"]
        workers = [
            start(
                *dask, "worker", address, *loopback, "--nthreads", "1", "--memory-limit", "0",
                env=os.environ | {"STOPWORD_BIAS_HOME": str(tmp_path / name)},
            )
            for name in ("doomed", "survivor")
        ]  # fmt: skip
        grid = profile(seeds=[1, 2, 3, 4])
        client = start(*COMMAND, "train", "--profile", grid, "--scheduler", address)
        wait_for(lambda: any((tmp_path / "doomed").glob("locks/*")) or client.poll() is not None)
        kill(workers[0])  # it has a run in hand
        assert client.wait(300) == 0
    assert len(list((tmp_path / "survivor").glob("training/*"))) == 4
    came_back = [r for r in Store().recorded("evaluation") if r.folder == Store().folder]
    assert sorted(r.manifest["spec"]["training"]["seed"] for r in came_back) == [1, 2, 3, 4]
    assert all(len(record.table) == 60 for record in came_back)
