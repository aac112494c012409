"""The commands audit and clean. They import what they need when run, so --help is instant."""

import argparse
import json
import sys
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from helpers.errors import InputError

if TYPE_CHECKING:
    from helpers.audit import Audit


class _Once(argparse.Action):
    """Take one value. People repeat these options, expecting both values to be used."""

    def __call__(self, _: Any, options: Any, value: Any, flag: str | None = None) -> None:
        if getattr(options, self.dest) not in (self.default, value):
            advice = " Name a second text with --context." if self.dest == "text" else ""
            raise InputError(f"{flag} was given more than once, and takes one value.{advice}")
        setattr(options, self.dest, value)


def add_commands(commands: Any) -> None:
    """Add both commands to the parser's subcommands."""
    shared = argparse.ArgumentParser(add_help=False)
    shared.register("action", None, _Once)
    add = shared.add_argument
    many: dict[str, Any] = {"action": "append", "default": [], "metavar": "COL"}
    phrases: dict[str, Any] = many | {"metavar": "PHRASE"}
    add("data", metavar="FILE", help="a file, a folder per class, a corpus's name or a hub id")
    add("--test", metavar="FILE", help="the rows to score on; default: a seeded 30%% of FILE")
    add("--text", metavar="COL", help="the column of texts; default: a guess")
    add("--label", metavar="COL", help="the column of labels; default: a guess")
    add("--context", **many, help="a premise, passage or question; may be repeated")
    add("--options", metavar="COL,COL,...", help="for multiple choice; or one column of lists")
    add("--answers", metavar="HOW", help="if unclear: from-0, from-1, letter, column, text, first")
    add("--group", metavar="COL", help="keep rows that share this, such as an author, together")
    add("--metadata", **many, help="probe this column too; may be repeated")
    add("--word-list", metavar="WORDS", help="probe these too: a file, or phrases with commas")
    add("--allow", **phrases, help="this phrase or marker is the task's; may be repeated")
    add("--stop-words", default="english", metavar="WORDS", help="likewise, or an NLTK language")
    add("--min-effect", default=0.02, metavar="X", help="least gain to flag; default: 0.02")
    add("--alpha", default=0.05, metavar="X", help="significance level; default: 0.05")
    add("--seed", default=0, metavar="N", help="for the split; default: 0")
    add("--encoding", metavar="NAME", help="of the files, such as cp1250; default: a guess")
    add("--data-dir", metavar="DIR", help="a mirror folder to read instead of the hub")

    audit = commands.add_parser("audit", parents=[shared], help="look for shortcuts in your data")
    audit.register("action", None, _Once)
    add = audit.add_argument
    add("--predictions", **many, help="a column of a model's predictions; may be repeated")
    add("--model", metavar="HUB_ID|FOLDER", help="score a classifier, or a language model")
    add(
        "--prompt",
        metavar="TEMPLATE",
        help="for a language model: a question that holds {text} or {options}",
    )
    pairs = many | {"metavar": "CLASS=NAME", "dest": "class_names"}
    add("--class-name", **pairs, help="the model's name or word for a class; may be repeated")
    add("--model-rows", default=2000, metavar="N", help="most rows that it scores; default: 2000")
    add("--max-tokens", default=512, metavar="N", help="most that it reads of each; default: 512")
    add("--device", default="auto", help="for the model: auto, cuda, mps or cpu")
    add("--by", **many, help="give each model's accuracy by this column; may be repeated")
    add("--json", metavar="PATH|-", help="write every figure as JSON")
    add("--html", metavar="PATH", help="write a report as one self-contained page")
    add("--rows", metavar="OUT.csv", help="write each row's shortcut score and group of copies")
    add("--fail-above", type=float, metavar="X", help="exit 1 on a gain or a leak over X")
    probes = many | {"metavar": "PROBE"}
    add("--ignore", **probes, help="never fail for this probe; may be repeated")
    add("--baseline", metavar="REPORT.json", help="say what has changed, and fail only on that")
    audit.set_defaults(action=_audit)

    clean = commands.add_parser("clean", parents=[shared], help="mend your data, and split it")
    add = clean.add_argument
    add("--out", required=True, metavar="DIR", help="the folder for the files, in FILE's format")
    add("--remove", **phrases, help="take this out of every text; may be repeated")
    patterns = many | {"metavar": "REGEX"}
    add("--remove-pattern", **patterns, help="take out whatever this matches; may be repeated")
    add("--overwrite", action="store_true", help="replace earlier output in DIR")
    clean.set_defaults(action=_clean)


def _filled(kind: Any, options: argparse.Namespace, **instead: Any) -> Any:
    """Make a kind of request from the options that have the names of its fields."""
    given = vars(options) | instead
    return kind(**{one.name: given[one.name] for one in fields(kind) if one.name in given})


def _class_names(pairs: list[str]) -> dict[str, list[str]]:
    names: dict[str, list[str]] = {}
    for pair in pairs:
        label, equals, name = pair.rpartition("=")
        if not equals:
            raise InputError(f"--class-name takes CLASS=NAME, such as 0=negative, not {pair!r}.")
        names.setdefault(label, []).append(name)
    return names


def _clean(options: argparse.Namespace) -> None:
    from helpers.audit.clean import clean
    from helpers.audit.request import CleanRequest, Request
    from helpers.cli.outputs import print_safely

    print_safely(clean(_filled(Request, options), _filled(CleanRequest, options)))


def _audit(options: argparse.Namespace) -> int:
    from helpers.audit import gate
    from helpers.audit.examine import examine
    from helpers.audit.request import ModelRequest, Request, files_read
    from helpers.cli.outputs import check_outputs

    if options.fail_above is not None:
        gate.check_limit(options.fail_above)
    request = _filled(Request, options)
    outputs = {"--json": options.json, "--html": options.html, "--rows": options.rows}
    check_outputs(outputs, files_read(*request.sources, options.baseline), may_print=["--json"])
    models = _filled(ModelRequest, options, class_names=_class_names(options.class_names))
    baseline = None if options.baseline is None else gate.read_baseline(options.baseline)

    audit = examine(request, models, baseline)
    gate.check_names(audit.findings, options.ignore)
    _write(audit, options)
    _print(audit, has_report=bool(options.json or options.html))

    if options.fail_above is None:
        return 0
    failures = audit.failures(options.fail_above, ignore=options.ignore)
    for failure in failures:
        print(f"stopword-bias: {failure}", file=sys.stderr)
    return 1 if failures else 0


def _write(audit: "Audit", options: argparse.Namespace) -> None:
    """Make every output that was asked for, and only then write any."""
    from helpers.cli.outputs import STDOUT, write_output

    report, files = audit.to_dict(), {}
    if options.rows:
        files[options.rows] = audit.rows.to_csv()
    if options.html:
        from helpers.publish.report import render_report

        files[options.html] = render_report(report)
    if options.json == STDOUT:
        print(json.dumps(report, indent=1))
    elif options.json:
        files[options.json] = json.dumps(report, indent=1, ensure_ascii=False) + "\n"
    for name, text in files.items():
        write_output(name, text)


def _print(audit: "Audit", *, has_report: bool) -> None:
    """Print the summary or, beside a report, only what a log should hold: a line for each."""
    from helpers.audit.reporting import summary
    from helpers.cli.outputs import print_safely
    from helpers.report import as_text

    if not has_report:
        print_safely(audit)
    elif said := [*summary.changes(audit.findings), *summary.remarks(audit.findings)]:
        print(as_text(said, width=sys.maxsize), file=sys.stderr)
