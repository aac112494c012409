"""Know a file of results by how it starts, and say what to do with one that cannot be read."""

import re
from pathlib import Path

from helpers.data import limits
from helpers.data.files.archives import ZIP
from helpers.data.files.delimited import read_delimited
from helpers.data.files.grid import Table
from helpers.data.files.table import open_table
from helpers.data.report import Report
from helpers.disk import decode
from helpers.errors import InputError

_START = 4096  # bytes
_TREC = re.compile(rb"(\w[\w.]* {2,}|runid|num_ret|map|ndcg\w*|P_\d+|recip_rank)\t\S+\t\S+\r?\n")
_INSPECT = re.compile(rb'\s*\{\s*"version":\s*\d+,\s*"status":\s*"\w+",\s*"eval":')
_SEPARATED = re.compile(rb'[,;|"{]')


def _start(file: Path) -> bytes:
    with file.open("rb") as content:
        return content.read(_START)


def is_inspect_log(file: Path) -> bool:
    """Say whether a file is one of Inspect's logs, as JSON."""
    return file.suffix == ".json" and bool(_INSPECT.match(_start(file)))


def open_results(file: Path) -> Table:
    """Open a table in any format that the audit reads, or with spaces between its cells."""
    start = _start(file)
    if file.suffix == ".eval" and start.startswith(ZIP):
        raise InputError(
            "This is one of Inspect's .eval logs, which are packed. Turn them into JSON with: "
            "inspect log convert LOGS --to json --output-dir FOLDER"
        )
    if _TREC.match(start):
        raise InputError(
            "This is trec_eval's output, which mixes several measures and their totals. Save one "
            "measure for each query of each system (trec_eval -q), and compare those files: "
            """awk 'BEGIN {print "id,score"} $1 == "map" && $2 != "all" {print $2 "," $3}' """
            "FILE > SYSTEM.csv"
        )
    if not _is_parted_by_spaces(start):
        return open_table(file, None, Report())
    source = decode(limits.read_bytes(file))
    lines = ("\t".join(line.split()) + "\n" for line in source.text.splitlines())
    return read_delimited("".join(lines), source, Report())


def _is_parted_by_spaces(start: bytes) -> bool:
    """Say whether the header has spaces and no other separator, and each row as many words."""
    lines = [line for line in start.replace(b"\0", b"").splitlines()[:-1] if line.strip()]
    if len(lines) < 2 or b"\t" in lines[0] or _SEPARATED.search(lines[0]):
        return False
    widths = {len(line.split()) for line in lines}
    return len(widths) == 1 and widths != {1}
