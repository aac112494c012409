"""Run a notebook's cells in IPython, each notebook in a process of its own.

A kernel spends up to half of a chapter's time on imports. These processes are forked from one that
has made them already. Figures are drawn, but not laid out or saved, which takes most of the rest.
The book's build and the tests of `stopword-bias run` use real kernels, and save real figures.
"""

import gc
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from typing import NamedTuple

from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output
from traitlets.config import Config

from helpers.show import results

IMPORTED_ONCE = [
    "IPython",
    "seaborn",
    "helpers.audit",
    "helpers.models.training",
    "helpers.show",
    "helpers.study",
]


class Output(NamedTuple):
    """Something that a cell printed or showed, as plain text."""

    text: str
    metadata: dict


def run_cells(sources):
    """Give each cell's outputs, or raise the first error."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(IMPORTED_ONCE)
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_run_here, sources, dict(os.environ)).result()


def _run_here(sources, environment):
    os.environ.clear()
    os.environ.update(environment)
    gc.freeze()  # or each collection would search all that was imported
    results._png = _draw_only
    shell = InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}}))
    return [_run_cell(shell, source) for source in sources]


def _draw_only(figure):
    figure.set_layout_engine("none")
    figure.draw_without_rendering()
    return ""


def _run_cell(shell, source):
    with capture_output(stderr=False) as captured:
        shell.display_trap.hook = sys.displayhook  # so that a cell's last value is captured too
        shell.run_cell(source).raise_error()
    printed = [Output(captured.stdout, {})] if captured.stdout else []
    return printed + [Output(one.data["text/plain"], one.metadata) for one in captured.outputs]
