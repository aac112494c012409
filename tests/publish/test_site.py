"""The build, on a book of two small chapters with the real configuration."""

import shutil

import pytest

from helpers import InputError
from helpers.disk import PROJECT
from helpers.errors import BuildError
from helpers.publish import cache, site
from helpers.publish.chapters import all_chapters

CHAPTER = """\
# %% [markdown]
# # {name}

# %% tags=["parameters"]
{name}: str = ""  # a file to read, or nothing

# %%
from pathlib import Path
from helpers.disk import consulted
print(consulted(Path({name})).read_text() if {name} else "nothing")
"""


@pytest.fixture
def project(tmp_path):
    folder = tmp_path / "a project"
    for name in ("book", "docs", "notebooks"):
        (folder / name).mkdir(parents=True)
    for name in ("_config.yml", "book/references.bib"):
        shutil.copy(PROJECT / name, folder / name)
    for name in ("one", "two"):
        (folder / f"notebooks/{name}.py").write_text(CHAPTER.format(name=name))
    (folder / "_toc.yml").write_text(
        "format: jb-book\nroot: notebooks/one\nchapters:\n- file: notebooks/two\n"
    )
    return folder


def append(path, text):
    path.write_text(path.read_text() + text)


def test_the_chapters_that_start_first_exist():
    assert set(site._SLOWEST) < {chapter.name for chapter in all_chapters()}


@pytest.mark.slow
def test_a_rebuild_executes_only_what_changed(project, tmp_path, capsys, monkeypatch):
    def compiled(source, strict):
        (source / "site").mkdir(exist_ok=True)
        return source / "site"

    package, data = tmp_path / "helpers.py", tmp_path / "data.txt"
    package.write_text("")
    data.write_text("first")
    monkeypatch.setattr(site, "compile_site", compiled)
    monkeypatch.setattr(cache, "PACKAGE", package)

    def executed(**values):
        site.build_book(values, tmp_path / "out", project)
        lines = capsys.readouterr().out.splitlines()
        return sorted(line.partition(":")[0] for line in lines if "executed" in line)

    assert executed() == ["one", "two"]
    assert executed() == []
    assert executed(two=str(data)) == ["two"]
    data.write_text("second")
    assert executed(two=str(data)) == ["two"]
    append(project / "notebooks/one.py", "print(1)\n")
    assert executed(two=str(data)) == ["one"]
    package.write_text("changed = True")
    assert executed(two=str(data)) == ["one", "two"]


@pytest.mark.slow
def test_a_warning_or_a_failing_cell_fails_the_build_and_leaves_the_old_site(
    project, tmp_path, monkeypatch
):
    (tmp_path / "helpers.py").write_text("raise SystemExit('the wrong helpers')")
    kernel = tmp_path / "jupyter/kernels/python3"
    kernel.mkdir(parents=True)
    (kernel / "kernel.json").write_text(
        '{"argv": ["false"], "language": "python", "display_name": ""}'
    )
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path / "jupyter"))
    monkeypatch.chdir(tmp_path)

    index = site.build_book({}, tmp_path / "out", project)
    append(project / "notebooks/two.py", "\n# %% [markdown]\n# {ref}`nowhere`\n")
    for _ in range(2):  # Sphinx alone would pass over an unchanged page the second time
        with pytest.raises(BuildError, match="undefined label: 'nowhere'"):
            site.build_book({}, tmp_path / "out", project)
    append(project / "notebooks/two.py", "\n# %%\n1 / 0\n")
    with pytest.raises(BuildError, match=r"(?s)two failed.*ZeroDivisionError"):
        site.build_book({}, tmp_path / "out", project)
    assert "mybinder" not in (index.parent / "notebooks/two.html").read_text()


@pytest.mark.slow
def test_launch_buttons_appear_once_a_repository_is_set(project, tmp_path):
    config = project / "_config.yml"
    config.write_text(config.read_text().replace('url: ""', "url: https://github.com/example/book"))
    page = (site.build_book({}, tmp_path, project).parent / "notebooks/two.html").read_text()
    assert "mybinder.org/v2/gh/example/book/main" in page
    assert "colab.research.google.com/github/example/book/blob/main/notebooks/two.ipynb" in page


def test_a_folder_of_the_users_is_not_replaced(project, tmp_path):
    (tmp_path / "html").mkdir()
    (tmp_path / "html/mine.txt").write_text("precious")
    with pytest.raises(InputError, match="something other than a built book"):
        site.build_book({}, tmp_path, project)
