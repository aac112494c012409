"""The stopword-bias command. Each subcommand imports what it needs, so --help is instant."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from helpers.errors import BuildError, InputError
from helpers.publish import auditing

_GRID_ONLY = {"views", "mitigation"}  # train takes these besides the chapters' parameters
_COLUMNS = (
    "corpus view model pretrained seed mitigation smoothing "
    "eval_corpus eval_split eval_view n accuracy"
)


def _values(options: argparse.Namespace, accepted: set[str] | None = None) -> dict[str, Any]:
    """Merge the profile with -p. A profile may name any chapter's parameters; -p, `accepted`."""
    from helpers.publish import chapters

    anywhere = chapters.parameter_names(chapters.all_chapters())
    profile, given = chapters.read_profile(options.profile), dict(options.parameter)
    if twice := [name for name, value in options.parameter if given[name] != value]:
        raise InputError(f"-p {twice[0]} was given more than once. Write a list as one value.")
    chapters.refuse_unknown(profile, anywhere | _GRID_ONLY)
    chapters.refuse_unknown(given, anywhere if accepted is None else accepted)
    return profile | given


def _book(options: argparse.Namespace) -> None:
    values = _values(options)
    from helpers.publish.site import build_book

    print(f"The book is at {build_book(values, options.out)}")


def _run(options: argparse.Namespace) -> None:
    from helpers.disk import check_output, write_atomically
    from helpers.publish.chapters import find_chapter

    chapter, output = find_chapter(options.chapter), options.output
    values = chapter.select(_values(options, set(chapter.parameters)))
    if output.suffix.lower() not in (".ipynb", ".html"):
        raise InputError(f"The output must end in .ipynb or .html, not {output.name!r}.")
    named = [
        v for value in values.values() for v in (value if isinstance(value, list) else [value])
    ]
    check_output(output, [chapter.source.with_suffix(".ipynb"), *map(str, named)])

    import nbformat

    from helpers.publish.execute import execute
    from helpers.publish.page import render_chapter
    from helpers.publish.plain import for_jupyter

    notebook, _ = execute(chapter, values)
    as_page = output.suffix.lower() == ".html"
    text = render_chapter(chapter, notebook) if as_page else nbformat.writes(for_jupyter(notebook))
    write_atomically(output, text.encode())
    print(f"Wrote {output}")


def _train(options: argparse.Namespace) -> None:
    from helpers.publish.training import SETTINGS, refuse_recipe, train

    values = _values(options, set(SETTINGS))
    if "study" in values:
        refuse_recipe(dict(options.parameter))
    train(values, scheduler=options.scheduler, dry_run=options.dry_run)


def _handouts(options: argparse.Namespace) -> None:
    if options.students is None and options.secret is None:
        from helpers.publish.handouts.folder import write_handouts

        write_handouts(options.folder)
        print(f"The handouts are in {options.folder}")
    else:
        from helpers.publish.handouts.assignment import write_assignment

        write_assignment(options.folder, options.students, options.secret)
        print(f"Give out the folders in {options.folder / 'assignment'}, and keep key.csv.")


def _runs(options: argparse.Namespace) -> None:
    import pandas as pd

    from helpers.runs import Store, listing

    if options.export:
        print(f"Copied {listing.export(Store(), options.export)} records to {options.export}")
        return
    rows = listing.list_evaluations(Store())
    if options.json:
        print(json.dumps(rows, indent=1))
        return
    table = pd.DataFrame(rows, columns=_COLUMNS.split())
    table["smoothing"] = table["smoothing"].where(table["model"] == "lr")
    table["mitigation"] = table["mitigation"].fillna("-")
    print(table.to_string(index=False, na_rep="-", formatters={"accuracy": "{:.1%}".format}))


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stopword-bias",
        description="An executable book on stop words as a shortcut in text classification.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument(
        "--profile",
        default="default",
        metavar="NAME_OR_FILE",
        help="default, cpu, paper, or a YAML file of parameters",
    )
    shared.add_argument(
        "-p",
        "--parameter",
        nargs=2,
        action="append",
        default=[],
        metavar=("NAME", "VALUE"),
        help="set a parameter; write a list as sst,rt",
    )

    book = commands.add_parser("book", parents=[shared], help="build the book")
    book.add_argument(
        "--out", type=Path, default=Path("_build"), metavar="DIR", help="default: _build"
    )
    book.set_defaults(action=_book)

    run = commands.add_parser("run", parents=[shared], help="execute one chapter")
    run.add_argument(
        "chapter", metavar="CHAPTER", help="its number or name: 03, 03_likelihood_ratio"
    )
    run.add_argument("-o", "--output", type=Path, required=True, metavar="OUT.ipynb|OUT.html")
    run.set_defaults(action=_run)

    train = commands.add_parser("train", parents=[shared], help="do a grid of runs; resumes")
    train.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    train.add_argument("--dry-run", action="store_true", help="only list what is done and left")
    train.set_defaults(action=_train)

    runs = commands.add_parser("runs", help="list what is recorded")
    form = runs.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print every field, as JSON")
    form.add_argument("--export", type=Path, metavar="DIR", help="copy your records, less weights")
    runs.set_defaults(action=_runs)

    handouts = commands.add_parser("handouts", help="write notebooks and slides to teach from")
    handouts.add_argument("folder", type=Path, metavar="DIR")
    handouts.add_argument(
        "--students", type=int, metavar="N", help="write an assignment for so many instead"
    )
    handouts.add_argument("--secret", metavar="PHRASE", help="decides each student's shortcut")
    handouts.set_defaults(action=_handouts)

    auditing.add_commands(commands)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command. Return 0 when done, 1 when a build or check failed, 2 on bad input."""
    try:
        options = _parser().parse_args(arguments)
        return options.action(options) or 0
    except (InputError, BuildError) as error:
        print(f"stopword-bias: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except MemoryError:
        print("stopword-bias: out of memory. Try a sample of the data.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("stopword-bias: interrupted. The same command goes on from here.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # such as `stopword-bias runs | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:  # such as a full disk
        print(f"stopword-bias: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
