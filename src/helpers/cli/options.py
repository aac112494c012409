"""The options that name parameters, which the commands book, run and train share."""

import argparse
from typing import Any

from helpers.errors import InputError

_GRID_ONLY = {"views", "mitigation"}  # train takes these besides the chapters' parameters


def parameter_options() -> argparse.ArgumentParser:
    """Make a parent parser with --profile and -p."""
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
    return shared


def parameter_values(
    options: argparse.Namespace, accepted: set[str] | None = None
) -> dict[str, Any]:
    """Merge the profile with -p. A profile may name any chapter's parameters; -p, `accepted`."""
    from helpers.publish import chapters

    anywhere = chapters.parameter_names(chapters.all_chapters())
    profile, given = chapters.read_profile(options.profile), dict(options.parameter)
    if twice := [name for name, value in options.parameter if given[name] != value]:
        raise InputError(f"-p {twice[0]} was given more than once. Write a list as one value.")
    chapters.refuse_unknown(profile, anywhere | _GRID_ONLY)
    chapters.refuse_unknown(given, anywhere if accepted is None else accepted)
    return profile | given
