"""Build the book: execute the chapters that are out of date, then compile the site."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import groupby
from pathlib import Path
from typing import Any

import nbformat
import yaml
from filelock import FileLock
from nbformat import NotebookNode

from helpers.disk import PROJECT, SINCE_VARIABLE, content_hash, files_under, write_atomically
from helpers.errors import BuildError, InputError
from helpers.publish.cache import CachedChapter, environment_key
from helpers.publish.chapters import Chapter, all_chapters
from helpers.publish.execute import execute, for_readers, python_command
from helpers.publish.plain import for_jupyter

_MOST_KERNELS = 4
_SLOWEST = ("04_training", "11_audit", "14_when_it_hurts")  # they fit models, so they start first
_GATHERED = ("glossary.md", "bibliography.md")  # these pages are made from all the others


def build_book(values: Mapping[str, Any], out: Path, project: Path = PROJECT) -> Path:
    """Build the site in `out`/html and return its first page. A failure leaves the old site."""
    chosen = {chapter: chapter.select(values) for chapter in all_chapters(project)}
    out = out.absolute()
    html, work = out / "html", out / ".work"
    try:
        if html.exists() and any(html.iterdir()) and not (html / ".buildinfo").exists():
            raise InputError(
                f"{html} holds something other than a built book. Choose another --out."
            )
        work.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot build in {out}: {error.strerror}.") from error

    with FileLock(work / "lock"):
        started = time.time()
        notebooks: dict[Chapter, NotebookNode] = {}
        # The pages of book/ report on the records, so they wait for the chapters, which add some.
        for _, group in groupby(chosen, lambda chapter: chapter.source.parent):
            slots = [CachedChapter(work / "executed", one, chosen[one]) for one in group]
            notebooks |= _execute_all(slots, started)
        print("Compiling the site", flush=True)
        stage(project, work / "fresh", notebooks)
        built = _compile_changes(work / "source", work / "fresh")
        for download in built.glob("_sources/*/*.ipynb"):
            _make_downloadable(download)
        shutil.rmtree(html, ignore_errors=True)
        built.rename(html)
    return html / "index.html"


def _make_downloadable(notebook: Path) -> None:
    """Make a page's notebook plain, and give it the script by which book.js saves it from disk."""
    text = nbformat.writes(for_jupyter(nbformat.read(notebook, as_version=4)))
    notebook.write_text(text, encoding="utf-8")
    notebook.with_suffix(".ipynb.js").write_text(f"saveNotebook({json.dumps(text)});", "ascii")


def _compile_changes(source: Path, fresh: Path) -> Path:
    """Bring `source` up to date with `fresh`, so that Sphinx compiles only the pages that differ.

    It starts again if anything but a page's content has changed, or if the last compilation
    failed, since Sphinx warns of a fault only once.
    """
    files = {path.relative_to(fresh): path for path in files_under(fresh)}
    setting = environment_key() + "".join(
        str(name) if name.suffix in (".md", ".ipynb") else content_hash(path)
        for name, path in files.items()
    )
    stamp = source / ".compiled"
    if not stamp.exists() or stamp.read_text(encoding="utf-8") != setting:
        shutil.rmtree(source, ignore_errors=True)
    stamp.unlink(missing_ok=True)
    for name, path in files.items():
        write_atomically(source / name, path.read_bytes())  # which leaves an identical file alone
        if name.name in _GATHERED:
            (source / name).touch()
    built = compile_site(source, strict=True)
    stamp.write_text(setting, encoding="utf-8")
    return shutil.copytree(built, fresh / "html")


def staged(out: Path, chapter: Chapter) -> Path:
    """Return the executed notebook that the last build in `out` compiled."""
    return out / ".work/source" / chapter.source.parent.name / f"{chapter.name}.ipynb"


def _execute_all(slots: Sequence[CachedChapter], started: float) -> dict[Chapter, NotebookNode]:
    notebooks, stale = {}, []
    for slot in slots:
        if notebook := slot.load():
            notebooks[slot.chapter] = notebook
            print(f"{slot.chapter.name}: up to date", flush=True)
        else:
            stale.append(slot)
    stale.sort(key=lambda slot: slot.chapter.name not in _SLOWEST)
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    kernels = max(1, min(cores, len(stale), _MOST_KERNELS))
    threads = os.environ.get("OMP_NUM_THREADS", str(cores // kernels))
    environment = {SINCE_VARIABLE: str(started), "OMP_NUM_THREADS": threads}

    def run(slot: CachedChapter) -> None:
        start = time.monotonic()
        notebook, consulted = execute(slot.chapter, slot.values, environment)
        slot.save(notebook, consulted)
        notebooks[slot.chapter] = notebook
        print(f"{slot.chapter.name}: executed in {time.monotonic() - start:.0f} s", flush=True)

    pool = ThreadPoolExecutor(kernels)
    try:
        for future in as_completed([pool.submit(run, slot) for slot in stale]):
            future.result()
    finally:
        pool.shutdown(cancel_futures=True)
    return notebooks


def stage(project: Path, source: Path, notebooks: Mapping[Chapter, NotebookNode]) -> None:
    """Copy the book's pages to `source`, with executed notebooks in place of the scripts."""
    shutil.rmtree(source, ignore_errors=True)
    scripts = shutil.ignore_patterns("*.py", "*.ipynb", "__pycache__", ".*")
    for folder in ("book", "docs", "notebooks"):
        shutil.copytree(
            project / folder, source / folder, ignore=scripts, copy_function=shutil.copyfile
        )
    shutil.copyfile(project / "_toc.yml", source / "_toc.yml")
    config = yaml.safe_load((project / "_config.yml").read_bytes())
    config["execute"]["execute_notebooks"] = "off"
    config["exclude_patterns"] = []  # here the notebooks are the pages
    (source / "_config.yml").write_text(yaml.safe_dump(config), encoding="utf-8")
    for chapter, notebook in notebooks.items():
        target = source / chapter.source.parent.name / f"{chapter.name}.ipynb"
        nbformat.write(for_readers(notebook), target)


def compile_site(source: Path, *, strict: bool) -> Path:
    """Run Jupyter Book on a staged folder, and return the folder of HTML."""
    command = python_command("from jupyter_book.cli.main import main; main()")
    command += ["build", str(source), "--quiet", *(["-W", "--keep-going"] if strict else [])]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode:
        report = re.sub(r"\x1b\[[0-9;]*m", "", done.stderr).replace(f"{source}{os.sep}", "")
        raise BuildError(
            f"Jupyter Book failed:\n{report.partition('Traceback')[0] or report}".strip()
        )
    return source / "_build" / "html"
