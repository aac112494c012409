"""Check where a command's outputs are to go, write them, and print to any terminal."""

import sys
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path

from helpers.disk import check_output, write_atomically
from helpers.errors import InputError
from helpers.wording import joined

STDOUT = "-"


def check_outputs(
    outputs: Mapping[str, str | None], inputs: Iterable[str | Path], *, may_print: Collection[str]
) -> None:
    """Refuse, before any work is done, outputs that clash or cannot be written.

    `outputs` gives each flag, such as ``--json``, its path, or None if it was not used. The flags
    in `may_print` also take a dash, for standard output. No output may be one of `inputs`.
    """
    given = {flag: name for flag, name in outputs.items() if name is not None}
    for flag, name in given.items():
        if flag in may_print and not name:
            raise InputError(f"{flag} needs the path of a file, or {STDOUT}.")
        if flag not in may_print and name in ("", STDOUT):
            raise InputError(f"{flag} needs the path of a file.")
    places = {Path(name).expanduser().resolve() for name in given.values()}
    if len(places) < len(given):
        raise InputError(f"Two of {joined(outputs)} name the same file. Choose another.")
    sources = list(inputs)
    for name in given.values():
        if name != STDOUT:
            check_output(Path(name).expanduser(), sources)


def write_output(name: str, text: str) -> None:
    """Write a file that the user asked for, and say so on standard error."""
    write_atomically(Path(name).expanduser(), text.encode(errors="replace"))
    print(f"Wrote {name}", file=sys.stderr)


def print_safely(text: object) -> None:
    """Print, with an escape for any character that the terminal's encoding lacks."""
    encoding = sys.stdout.encoding or "utf-8"
    print(str(text).encode(encoding, "backslashreplace").decode(encoding))
