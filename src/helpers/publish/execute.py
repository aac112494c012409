"""Execute one chapter with papermill, in this environment's Python."""

import logging
import os
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jupytext
import nbformat
import papermill
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbformat import NotebookNode

from helpers.disk import TRACE_VARIABLE, exists
from helpers.errors import BuildError, InputError, Unavailable
from helpers.escaping import escape
from helpers.publish.chapters import Chapter, with_values

KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def python_command(code: str) -> list[str]:
    """Give the command that runs some code in a new process of this environment's Python."""
    # -P keeps the working folder off the path, where a helpers.py of the user's would shadow ours.
    # Python's default, of looking for garbage at every 700th new object, costs a tenth of the time.
    return [sys.executable, "-P", "-c", f"import gc; gc.set_threshold(50_000); {code}"]


def _own_kernel(scratch: Path, environment: Mapping[str, str]) -> type[AsyncKernelManager]:
    """Make a kernel manager that ignores whatever kernels the user has registered."""
    command = python_command("from ipykernel import kernelapp; kernelapp.launch_new_instance()")
    command += ["-f", "{connection_file}"]
    command.append("--IPKernelApp.log_level=CRITICAL")  # or it reports its own shutdown
    spec = KernelSpec(argv=command, language="python", display_name="Python 3")

    class OwnKernel(AsyncKernelManager):
        kernel_spec = spec

        def __init__(self, **options: Any) -> None:
            super().__init__(**options)
            if os.name == "posix":  # kernels that start together can race for a TCP port
                self.transport, self.ip = "ipc", str(scratch / "kernel")

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            await super().start_kernel(**options | {"env": {**os.environ, **environment}})

    return OwnKernel


def execute(
    chapter: Chapter, values: Mapping[str, Any], environment: Mapping[str, str] | None = None
) -> tuple[NotebookNode, list[str]]:
    """Return the executed notebook, and the paths that it consulted."""
    logging.getLogger("papermill").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        source, trace = scratch / "source.ipynb", scratch / "trace"
        trace.touch()
        notebook = jupytext.read(chapter.source)
        notebook.metadata = {"kernelspec": KERNEL}
        nbformat.write(nbformat.from_dict(notebook), source)
        variables = {**(environment or {}), TRACE_VARIABLE: str(trace)}
        try:
            notebook = papermill.execute_notebook(
                str(source),
                None,
                parameters=dict(values),
                progress_bar=False,
                request_save_on_cell_execute=False,
                start_timeout=300,
                shutdown_kernel="immediate",  # taking its modules apart would take half a second
                stderr_file=sys.stderr,
                kernel_manager_class=_own_kernel(scratch, variables),
            )
        except papermill.PapermillExecutionError as error:
            if error.ename in (InputError.__name__, Unavailable.__name__):
                raise InputError(f"{chapter.name}: {error.evalue}") from None
            raise BuildError(
                f"{chapter.name} failed in this cell:\n\n{error.source}\n\n"
                f"{error.ename}: {error.evalue}"
            ) from None
        except RuntimeError as error:  # the kernel died, or never started
            raise BuildError(f"{chapter.name} failed: {error}") from None
        consulted = sorted(set(trace.read_text(encoding="utf-8").splitlines()))
    for cell in notebook.cells:  # progress bars and warnings have gone to the terminal
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    for key in ("input_path", "output_path"):
        notebook.metadata.papermill.pop(key, None)
    return notebook, consulted


def for_readers(notebook: NotebookNode) -> NotebookNode:
    """Write the values that a copy was run with into its parameters, and name no local path."""
    given = notebook.metadata.pop("papermill", {}).get("parameters", {})
    values = {name: _brief(value) for name, value in given.items()}
    changes = "; ".join(f"{name} = {escape(repr(value))}" for name, value in values.items())
    for index, cell in enumerate(notebook.cells):
        cell.metadata.pop("papermill", None)
        cell.metadata.pop("execution", None)
        if "parameters" in cell.metadata.get("tags", []):
            cell.source = with_values(cell.source, values)
        if "injected-parameters" in cell.metadata.get("tags", []):
            notebook.cells[index] = nbformat.v4.new_markdown_cell(
                f"**This copy was run with** {changes}."
            )
    return notebook


def _brief(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_brief, value))
    return Path(value).name if exists(value) else value
