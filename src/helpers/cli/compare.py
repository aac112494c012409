"""The command compare. It imports what it needs when run, so --help is instant."""

import argparse
import json
import sys
from typing import TYPE_CHECKING, Any

from helpers.cli.outputs import STDOUT, check_outputs, print_safely, write_output

if TYPE_CHECKING:
    from helpers.results.answer import Answer

_ROLES = ("system", "example", "run", "test_set", "group", "score", "gold", "prediction")


def add_commands(commands: Any) -> None:
    """Add the command to the parser's subcommands."""
    compare = commands.add_parser(
        "compare",
        help="test which system is better, from files of results",
        epilog="Columns with usual names need no option. Write none for a column to be left out.",
    )
    add = compare.add_argument
    sources = "tables, or the logs of lm-evaluation-harness or Inspect"
    add("sources", nargs="+", metavar="FILE_OR_FOLDER", help=sources)
    shape = compare.add_mutually_exclusive_group().add_argument
    shape("--system", metavar="COL", help="the column that names each row's system")
    shape("--systems", metavar="COL,COL,...", help="or a column for each system")
    add("--example", metavar="COL[,COL...]", help="the example's id")
    add("--run", metavar="COL", help="the seed or prompt")
    add("--test-set", metavar="COL", help="the test set; for logs, task or none")
    add("--group", metavar="COL", help="what dependent examples share, such as a document")
    values = compare.add_mutually_exclusive_group().add_argument
    values("--score", metavar="COL", help="the score; for logs, METRIC or METRIC,FILTER")
    values("--gold", metavar="COL_OR_FILE", help="or the true labels")
    add("--prediction", metavar="COL", help="the predicted labels")
    metrics = "accuracy, balanced_accuracy, macro_f1, weighted_f1, f1, f1:CLASS or mcc"
    add("--metric", metavar="NAME", help=f"of the predictions: {metrics}")
    direction = compare.add_mutually_exclusive_group().add_argument
    side: dict[str, Any] = {"dest": "lower_is_better", "action": "store_const"}
    direction("--lower-is-better", const=True, help="default for a loss, error or time", **side)
    direction("--higher-is-better", const=False, help="default for other scores", **side)
    add("--same-scale", action="store_true", help="go on though the scores' scales seem to differ")
    luckless = "a system whose one run has no luck, such as a rule; may be repeated"
    add("--deterministic", action="append", default=[], metavar="SYSTEM", help=luckless)
    rivals = "compare each with this system, or with this score; default: all pairs"
    add("--against", metavar="SYSTEM_OR_X", help=rivals)
    add("--alpha", type=float, default=0.05, metavar="X", help="significance level; default: 0.05")
    margins = "default: 0.02 for shares, or else a twentieth of the scores' standard deviation"
    add("--margin", type=float, metavar="X", help=f"least gap that matters; {margins}")
    add("--json", metavar="PATH|-", help="write every figure as JSON")
    add("--latex", metavar="PATH|-", help="write a booktabs table")
    add("--html", metavar="PATH|-", help="write one self-contained page, with a figure")
    compare.set_defaults(action=_compare)


def _compare(options: argparse.Namespace) -> None:
    from helpers.report import Bullets, as_text
    from helpers.results.answer import compare_files
    from helpers.results.reading.files import result_files
    from helpers.results.reading.gold import gold_file

    outputs = {"--json": options.json, "--latex": options.latex, "--html": options.html}
    inputs = [*result_files(options.sources), *filter(None, [gold_file(options.gold)])]
    check_outputs(outputs, inputs, may_print=outputs)
    answer = compare_files(
        *options.sources,
        systems=[name.strip() for name in options.systems.split(",")] if options.systems else [],
        metric=options.metric,
        against=options.against,
        alpha=options.alpha,
        margin=options.margin,
        lower_is_better=options.lower_is_better,
        deterministic=options.deterministic,
        same_scale=options.same_scale,
        **{role: getattr(options, role) for role in _ROLES},
    )
    texts = _texts(answer, options)
    for name, text in texts.items():
        if name != STDOUT:
            write_output(name, text)
    if STDOUT in texts:
        print_safely(texts[STDOUT].rstrip())
        print(as_text([Bullets(answer.notes)]), file=sys.stderr)
    else:
        print_safely(answer)


def _texts(answer: "Answer", options: argparse.Namespace) -> dict[str, str]:
    """Write each form that was asked for, under the name of its file."""
    texts = {}
    if options.json:
        texts[options.json] = json.dumps(answer.found.to_dict(), indent=1) + "\n"
    if options.latex:
        texts[options.latex] = answer.found.to_latex()
    if options.html:
        from helpers.show.plots import score_intervals

        texts[options.html] = answer.to_html(score_intervals)
    return texts
