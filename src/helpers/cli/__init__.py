"""The stopword-bias command. Each subcommand imports what it needs, so --help is instant."""

import argparse
import os
import sys
from collections.abc import Sequence

from helpers.cli import audit, book, compare, handouts, runs, train
from helpers.errors import BuildError, InputError


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="stopword-bias",
        description="An executable book on stop words as a shortcut in text classification.",
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in (book, train, runs, handouts, audit, compare):
        module.add_commands(commands)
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
