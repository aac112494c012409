"""Zip archives: a workbook, one packed file, or doccano's export with a file for each annotator."""

import io
import json
import zipfile
import zlib
from collections import defaultdict
from pathlib import PurePosixPath
from typing import Any

from helpers.data import limits
from helpers.data.files.columns import SPLITS
from helpers.data.report import Report
from helpers.errors import InputError
from helpers.wording import listing

ZIP = b"PK\x03\x04"


def unzip(data: bytes, report: Report) -> tuple[str, bytes] | None:
    """Return the name and the content of the table in an archive, or None for a workbook."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            limits.check_bytes(sum(member.file_size for member in archive.infolist()))
            if "xl/workbook.xml" in archive.namelist():
                return None
            names = sorted(filter(_is_visible, archive.namelist()))
            if len(names) == 1:
                content = archive.read(names[0])
                if not content.startswith(ZIP):
                    report.notes.append(f"Read {listing(names)} in the archive.")
                    return names[0], content
            if names and all(map(_may_be_an_annotator, names)):
                files = {name: archive.read(name) for name in names}
                if merged := _merged(files):
                    report.notes.append(f"Joined the annotators' files {listing(names, 5)} by id.")
                    return names[0], merged
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError("The zip archive or workbook is truncated or damaged.") from error
    except (RuntimeError, NotImplementedError) as error:  # a password, or a rare compression
        raise InputError("This zip archive cannot be opened here. Unpack it first.") from error
    raise InputError(
        f"This zip archive holds {listing(names, 5) or 'no files'}, and is neither one table nor "
        "an xlsx workbook. Unpack it, and name a file or a folder."
    )


def _is_visible(name: str) -> bool:
    parts = PurePosixPath(name).parts
    return not name.endswith("/") and not any(part.startswith((".", "__")) for part in parts)


def _may_be_an_annotator(name: str) -> bool:
    path = PurePosixPath(name.lower())
    return path.suffix == ".jsonl" and path.stem not in SPLITS


def _merged(files: dict[str, bytes]) -> bytes | None:
    """Give each of doccano's texts one line, or return None if the files are not doccano's."""
    versions: dict[str, list[dict[str, Any]]] = defaultdict(list)
    try:
        for content in files.values():
            for record in map(json.loads, filter(bytes.strip, content.splitlines())):
                if not isinstance(record["label"], list):
                    return None
                versions[str(record["id"])].append(record)
    except (ValueError, KeyError, TypeError):
        return None
    lines = []
    for records in versions.values():
        if len({str(record.get("text", record.get("data"))) for record in records}) > 1:
            return None
        labelled = [record for record in records if record["label"]] or records
        record = dict(labelled[0])
        if any(other["label"] != record["label"] for other in labelled):
            del record["label"]  # the reader then sees that its annotators disagree
            said = ({"user": user, "label": one["label"]} for user, one in enumerate(labelled))
            record["annotations"] = list(said)
        lines.append(json.dumps(record) + "\n")
    return "".join(lines).encode()
