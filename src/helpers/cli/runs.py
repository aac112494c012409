"""The command runs."""

import argparse
import json
from pathlib import Path
from typing import Any

_COLUMNS = (
    "corpus view model pretrained seed mitigation smoothing "
    "eval_corpus eval_split eval_view n accuracy"
)


def add_commands(commands: Any) -> None:
    """Add the command to the parser's subcommands."""
    runs = commands.add_parser("runs", help="list what is recorded")
    form = runs.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print every field, as JSON")
    form.add_argument("--export", type=Path, metavar="DIR", help="copy your records, less weights")
    runs.set_defaults(action=_runs)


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
