"""The command compare. It imports what it needs when run, so --help is instant."""

import argparse
import json
import sys
import warnings
from contextlib import suppress
from typing import Any

from helpers.cli.outputs import STDOUT, check_outputs, print_safely, write_output
from helpers.errors import InputError

_ROLES = ("system", "example", "run", "test_set", "group", "score", "gold", "prediction")
_TITLE = "Which system is better?"


def add_commands(commands: Any) -> None:
    """Add the command to the parser's subcommands."""
    compare = commands.add_parser(
        "compare",
        help="test which system is better, from files of results",
        epilog="Columns with usual names need no option. Write none for a column to be left out.",
    )
    add = compare.add_argument
    add(
        "sources", nargs="+", metavar="FILE_OR_FOLDER", help="tables, or lm-evaluation-harness logs"
    )
    shape = compare.add_mutually_exclusive_group().add_argument
    shape("--system", metavar="COL", help="the column that names each row's system")
    shape("--systems", metavar="COL,COL,...", help="or a column for each system")
    add("--example", metavar="COL", help="the example's id")
    add("--run", metavar="COL", help="the seed or prompt")
    add("--test-set", metavar="COL", help="the test set")
    add("--group", metavar="COL", help="what dependent examples share, such as a document")
    values = compare.add_mutually_exclusive_group().add_argument
    values("--score", metavar="COL", help="higher is better; for logs, METRIC or METRIC,FILTER")
    values("--gold", metavar="COL", help="or the true labels")
    add("--prediction", metavar="COL", help="the predicted labels")
    metrics = "accuracy, balanced_accuracy, macro_f1, weighted_f1, f1, f1:CLASS or mcc"
    add("--metric", metavar="NAME", help=f"of the predictions: {metrics}")
    add("--against", metavar="SYSTEM", help="compare each with this one; default: all pairs")
    add("--alpha", type=float, default=0.05, metavar="X", help="significance level; default: 0.05")
    add(
        "--margin",
        type=float,
        default=0.02,
        metavar="X",
        help="least gap that matters; default: 0.02",
    )
    add("--json", metavar="PATH|-", help="write every figure as JSON")
    add("--latex", metavar="PATH|-", help="write a booktabs table")
    add("--html", metavar="PATH|-", help="write one self-contained page, with a figure")
    compare.set_defaults(action=_compare)


def _compare(options: argparse.Namespace) -> None:
    from helpers.report import Bullets, Heading, as_html, as_text
    from helpers.results.sources import result_files
    from helpers.results.summary import blocks

    outputs = {"--json": options.json, "--latex": options.latex, "--html": options.html}
    check_outputs(outputs, result_files(options.sources), may_print=outputs)
    found, notes = _compared(options)
    report = [*blocks(found), Heading("Notes"), Bullets(notes)]

    def page() -> str:
        from helpers.show.plots import score_intervals

        return as_html(_TITLE, [*blocks(found, score_intervals), *report[-2:]])

    forms = {
        "--json": lambda: json.dumps(found.to_dict(), indent=1) + "\n",
        "--latex": found.to_latex,
        "--html": page,
    }
    texts = {name: forms[flag]() for flag, name in outputs.items() if name is not None}
    shown = texts.pop(STDOUT, None)
    for name, text in texts.items():
        write_output(name, text)
    print_safely((shown or as_text(report)).rstrip())
    if shown:
        print(as_text(report[-1:]), file=sys.stderr)


def _compared(options: argparse.Namespace) -> tuple[Any, list[str]]:
    """Read and compare. Return the result, and all that the user should know about it."""
    from helpers.results.sources import read_results
    from helpers.stats import SmallSampleWarning, compare

    if options.score and options.prediction:
        raise InputError("Give --score or --prediction, not both.")
    systems = [name.strip() for name in options.systems.split(",")] if options.systems else []
    columns = {role: getattr(options, role) for role in _ROLES}
    table, metric, notes = read_results(
        *options.sources, systems=systems, metric=options.metric, **columns
    )
    names, against = table["system"].unique().tolist(), options.against
    if against is not None and against not in names:
        with suppress(ValueError):
            against = float(against)  # a fixed score, such as chance
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", SmallSampleWarning)
        found = compare(
            table, against=against, metric=metric, alpha=options.alpha, margin=options.margin
        )
    if found.comparisons.empty:
        raise InputError(
            f"There is nothing to compare: no test set has two systems. The first is {names[0]!r}. "
            "Give more files, or name the columns with --system or --systems."
        )
    if found.in_points and options.margin >= 1:
        raise InputError("--margin is in the scores' own units: write 0.02 for two points.")
    if lacking := len(names) * found.systems["test_set"].nunique() - len(found.systems):
        notes.append(f"Not every system is on every test set: {lacking:,} results are absent.")
    cautions = (str(one.message) for one in caught if one.category is SmallSampleWarning)
    return found, [*notes, *{text.partition(";")[0]: text for text in cautions}.values()]
