import json
import re
import subprocess
import sys

import jupytext
import nbformat
import papermill
import pytest

from helpers import InputError
from helpers import parameters as p
from helpers.disk import PROJECT
from helpers.publish import chapters, manual
from helpers.study.grids import SETTINGS

PAGES = chapters.all_chapters()
each_page = pytest.mark.parametrize("chapter", PAGES, ids=lambda chapter: chapter.name)


@each_page
def test_parameters_are_typed_commented_and_known_to_papermill(chapter):
    seen = papermill.inspect_notebook(str(chapter.source.with_suffix(".ipynb")))
    assert chapter.parameters
    assert set(seen) == set(chapter.parameters)
    for name, parameter in chapter.parameters.items():
        assert parameter.comment, name
        assert p.convert(name, parameter.default, parameter.annotation) == parameter.default


@each_page
def test_each_notebook_is_its_script_without_outputs(chapter):
    text = chapter.source.with_suffix(".ipynb").read_text(encoding="utf-8")
    assert text == manual.notebook(chapter), "run `make format`"
    written, plain = jupytext.read(chapter.source).cells, nbformat.reads(text, 4).cells
    code = [[c.source for c in cells if c.cell_type == "code"] for cells in (written, plain)]
    assert code[0] == code[1]
    assert not re.search(r"```\{|\{(cite|term|ref|doc|eq)\b", text)


def test_train_takes_the_parameters_of_chapter_4_with_their_defaults():
    for name, parameter in chapters.find_chapter("04").parameters.items():
        assert SETTINGS[name][0] == parameter.annotation
        assert SETTINGS[name][1] == parameter.default or name in ("study", "corpora")


def test_the_manual_lists_todays_parameters():
    page = (PROJECT / "docs/parameters.md").read_text(encoding="utf-8")
    assert page == manual.parameters_page(), "run `make format`"


def test_a_name_has_one_type_throughout():
    types = {}
    for chapter in PAGES:
        for name, parameter in chapter.parameters.items():
            kind = parameter.annotation | None  # a chapter may also do without it
            assert types.setdefault(name, kind) == kind, name


@pytest.mark.parametrize("profile", ["default", "cpu", "paper"])
def test_built_in_profiles_suit_every_chapter(profile):
    values = chapters.read_profile(profile)
    assert {name for chapter in PAGES for name in chapter.select(values)} == set(values)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_profile_as_people_save_it(tmp_path, encoding):
    path = tmp_path / "mine.yml"
    path.write_text("sentence: no\r\nrecompute: no\r\ncorpora: sst,rt\r\ndata_dir: ~\r\n", encoding)
    values = chapters.find_chapter("2").select(chapters.read_profile(str(path)))
    assert values == {
        "sentence": "no",
        "recompute": False,
        "corpora": ["sst", "rt"],
        "data_dir": None,
    }


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["book", "-p", "corpra", "sst"], "Did you mean 'corpora'"),
        (["book", "-p", "smoothing", "-1"], "smoothing: It must be at least 0"),
        (["book", "--profile", "papr"], "Did you mean 'paper'"),
        (["run", "03", "-p", "epochs", "1", "-o", "a.html"], "Unknown parameter 'epochs'"),
        (["run", "03_likelihood", "-o", "a.html"], "Did you mean '03_likelihood_ratio'"),
        (["run", "03", "-o", "a.pdf"], "must end in .ipynb or .html"),
        (["train", "--profile", "paper", "-p", "epochs", "1"], "epochs would be ignored"),
        (["train", "--profile", "paper", "-p", "model", "small"], "Unknown model of the study"),
        (["train", "-p", "device", "gpu"], "Unknown device 'gpu'"),
    ],
)
def test_bad_input_is_refused_before_anything_runs(
    command, tmp_path, monkeypatch, arguments, message
):
    monkeypatch.chdir(tmp_path)
    status, _, errors = command(*arguments)
    assert (status, errors.count("\n")) == (2, 1)
    assert message in errors
    assert not any(tmp_path.iterdir())


@pytest.mark.slow
def test_stock_papermill_takes_the_same_spellings(tmp_path):
    source = chapters.find_chapter("02").source.with_suffix(".ipynb")
    options = ["-p", "recompute", "false", "-p", "corpora", "sst,rt"]
    subprocess.run(
        [sys.executable, "-m", "papermill", source, "out.ipynb", *options], cwd=tmp_path, check=True
    )
    outputs = json.dumps([c.get("outputs") for c in nbformat.read(tmp_path / "out.ipynb", 4).cells])
    assert "6,920" in outputs
    assert "Recorded" in outputs
    assert "boolq" not in outputs


@pytest.mark.parametrize(
    "prompt", ['Good or bad, say: "{text}"', "[INST] {text} [/INST]", "'{text}', is it good?"]
)
def test_a_prompt_is_taken_as_it_is_typed(prompt):
    chapter = chapters.find_chapter("12")
    assert chapter.select({"prompts": prompt}) == {"prompts": [prompt]}
    assert chapter.select({"prompts": json.dumps([prompt, "{text}"])})["prompts"][0] == prompt
    with pytest.raises(InputError, match="one prompt, or several"):
        chapter.select({"prompts": "Good? {text},Bad? {text}"})


def test_two_corpora_of_one_name_are_refused(own_file, tmp_path):
    (other := tmp_path / own_file.name).write_bytes(own_file.read_bytes())
    with pytest.raises(InputError, match=r"Two corpora are called reviews\.csv"):
        chapters.find_chapter("05").select({"source": own_file, "targets": str(other)})


def test_the_lesson_plans_name_slides_that_exist():
    guide = (PROJECT / "book/teaching.md").read_text(encoding="utf-8")
    steps = re.findall(r"^\| \d+ to \d+ \|(.*)\|.*\|$", guide, re.M)
    named = set(re.findall(r'"(.*?)"', " ".join(steps)))
    sources = "\n".join(chapter.source.read_text(encoding="utf-8") for chapter in PAGES)
    assert len(named) > 10
    # A slide with no title of its own takes its section's.
    assert named <= set(re.findall(r"^# (?:<!-- slide:|##+) (.*)", sources, re.M))
