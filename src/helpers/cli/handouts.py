"""The command handouts."""

import argparse
from pathlib import Path
from typing import Any


def add_commands(commands: Any) -> None:
    """Add the command to the parser's subcommands."""
    handouts = commands.add_parser("handouts", help="write notebooks and slides to teach from")
    handouts.add_argument("folder", type=Path, metavar="DIR")
    handouts.add_argument(
        "--students", type=int, metavar="N", help="write an assignment for so many instead"
    )
    handouts.add_argument("--secret", metavar="PHRASE", help="decides each student's shortcut")
    handouts.set_defaults(action=_handouts)


def _handouts(options: argparse.Namespace) -> None:
    if options.students is None and options.secret is None:
        from helpers.publish.handouts.folder import write_handouts

        write_handouts(options.folder)
        print(f"The handouts are in {options.folder}")
    else:
        from helpers.publish.handouts.assignment import FEWEST_REVIEWS, write_assignment

        thin = write_assignment(options.folder, options.students, options.secret)
        print(f"Give out the folders in {options.folder / 'assignment'}, and keep key.csv.")
        if thin:
            print(
                f"In question 3, a share rests on fewer than {FEWEST_REVIEWS} reviews for "
                f"{', '.join(thin)}. Their intervals depend on the method, so mark them leniently."
            )
