"""The commands book and run."""

import argparse
from pathlib import Path
from typing import Any

from helpers.cli.options import parameter_options, parameter_values
from helpers.errors import InputError


def add_commands(commands: Any) -> None:
    """Add both commands to the parser's subcommands."""
    book = commands.add_parser("book", parents=[parameter_options()], help="build the book")
    book.add_argument(
        "--out", type=Path, default=Path("_build"), metavar="DIR", help="default: _build"
    )
    book.set_defaults(action=_book)

    run = commands.add_parser("run", parents=[parameter_options()], help="execute one chapter")
    run.add_argument(
        "chapter", metavar="CHAPTER", help="its number or name: 03, 03_likelihood_ratio"
    )
    run.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.ipynb|OUT.html")
    run.add_argument(
        "--assets",
        type=Path,
        metavar="DIR",
        help="also write figures as PDF, tables as CSV and LaTeX",
    )
    run.set_defaults(action=_run)


def _book(options: argparse.Namespace) -> None:
    values = parameter_values(options)
    from helpers.publish.site import build_book

    print(f"The book is at {build_book(values, options.out)}")


def _run(options: argparse.Namespace) -> None:
    from helpers.disk import check_output, write_atomically
    from helpers.publish.chapters import find_chapter

    chapter, output = find_chapter(options.chapter), options.output
    values = chapter.select(parameter_values(options, set(chapter.parameters)))
    if output.suffix.lower() not in (".ipynb", ".html"):
        raise InputError(f"The output must end in .ipynb or .html, not {output.name!r}.")
    inputs = [str(chapter.source.with_suffix(".ipynb"))]
    for value in values.values():  # any of them may name a file
        inputs += map(str, value if isinstance(value, list) else [value])
    check_output(output, inputs)
    folder = options.assets.expanduser() if options.assets else None
    if folder:
        check_output(folder / f"{chapter.name}.pdf", [])

    import nbformat

    from helpers.publish.assets import take_assets
    from helpers.publish.execute import execute
    from helpers.publish.page import render_chapter
    from helpers.publish.plain import for_jupyter
    from helpers.show.assets import VARIABLE

    notebook, _ = execute(chapter, values, {VARIABLE: "1" if folder else ""})
    files = take_assets(chapter.name, notebook)
    as_page = output.suffix.lower() == ".html"
    text = render_chapter(chapter, notebook) if as_page else nbformat.writes(for_jupyter(notebook))
    write_atomically(output, text.encode())
    print(f"Wrote {output}")
    if folder:
        for name, content in files.items():
            write_atomically(folder / name, content)
        print(f"Wrote {len(files)} files to {folder}")
