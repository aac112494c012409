"""Records on disk. docs/records.md describes the format, which every later release must read."""

import hashlib
import importlib.metadata
import io
import json
import os
import platform
import shutil
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow.parquet as pq

from helpers.disk import consulted, content_hash, write_atomically
from helpers.errors import InputError
from helpers.runs.specs import Spec, Training

FORMAT_VERSION = 1
KINDS = ("training", "evaluation", "measurement")
_REQUIRED = ("key", "spec", "inputs", "tables", "created")
_REQUIRED_BY_KIND = {
    "training": ("fitted", "classes"),
    "evaluation": ("fitted", "training", "rows", "n", "accuracy"),
    "measurement": (),
}
_DEFAULT_SETTINGS = Training(corpus="starter").complete()
_LIBRARIES = {
    "helpers": "stopword-bias",
    "sklearn": "scikit-learn",
    **{
        name: name
        for name in ("numpy", "pandas", "pyarrow", "scipy", "torch", "transformers", "nltk")
    },
}


@dataclass(frozen=True)
class Record:
    """A manifest, the store's folder that holds it, and whether it was computed just now."""

    folder: Path
    manifest: dict[str, Any]
    fresh: bool = False

    def __repr__(self) -> str:
        return f"Record({self.manifest['kind']} {self.manifest['key']})"

    @property
    def settings(self) -> dict[str, Any]:
        """Every field of the `Training` behind a training or an evaluation.

        A field that is newer than the record has its default.
        """
        spec = self.manifest["spec"]
        return _DEFAULT_SETTINGS | spec.get("training", spec)

    @property
    def table(self) -> pd.DataFrame:
        """The record's own table: a learning curve, word counts, scores or a measurement."""
        return self.read("main")

    def read(self, name: str) -> pd.DataFrame:
        """Read one of the record's tables."""
        return _parsed(self._checked(self.manifest["tables"][name])).copy()

    def files(self) -> dict[str, bytes]:
        """Return the record's files, without weights, by their paths in a store: manifest last."""
        manifest = manifest_path(Path(), self.manifest["kind"], self.manifest["key"]).as_posix()
        tables = {name: self._checked(name) for name in self.manifest["tables"].values()}
        return tables | {manifest: _manifest_bytes(self.manifest)}

    @property
    def whole(self) -> bool:
        """Whether every table is there, and undamaged."""
        try:
            return all(map(self._checked, self.manifest["tables"].values()))
        except InputError:
            return False

    @property
    def superseded(self) -> bool:
        """Whether this is an evaluation of a model that its store has since trained again."""
        if self.manifest["kind"] != "evaluation":
            return False
        training = read_record(manifest_path(self.folder, "training", self.manifest["training"]))
        return training is not None and training.manifest["fitted"] != self.manifest["fitted"]

    def _checked(self, table: str) -> bytes:
        """Read a table's bytes, and check them against the hash in its name."""
        path = self.folder / table
        content = consulted(path).read_bytes() if path.is_file() else b""
        if _table_name(content) != path.name:
            owner = manifest_path(self.folder, self.manifest["kind"], self.manifest["key"])
            raise InputError(
                f"The table {path} is missing or damaged. Restore it, repeat the command that "
                f"made it, or delete {owner}."
            )
        return content


@lru_cache(256)  # many evaluations share one table of gold labels
def _parsed(content: bytes) -> pd.DataFrame:
    return pq.ParquetFile(io.BytesIO(content)).read().to_pandas()


def _table_name(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:20]}.parquet"


def manifest_path(folder: Path, kind: str, key: str) -> Path:
    """Return where a store keeps one manifest."""
    return folder / kind / f"{key}.json"


def read_record(path: Path) -> Record | None:
    """Open the record whose manifest is at `path`, if there is one."""
    if not consulted(path).is_file():
        return None
    try:
        manifest = json.loads(path.read_bytes())
        version = manifest["format_version"]
        if version > FORMAT_VERSION:
            raise InputError(
                f"{path} has format {version}, but this release reads up to {FORMAT_VERSION}. "
                "Upgrade stopword-bias."
            )
        for required in _REQUIRED + _REQUIRED_BY_KIND[manifest["kind"]]:
            manifest[required]
    except InputError:
        raise
    except (ValueError, KeyError, TypeError):
        raise InputError(f"The manifest {path} is damaged. Restore it, or delete it.") from None
    return Record(path.parent.parent, manifest)


def read_records(folder: Path, kind: str) -> Iterator[Record]:
    """Open every record of one kind in a store's folder."""
    paths = sorted(consulted(folder / kind).glob("[0-9a-f]*.json"))
    return filter(None, map(read_record, paths))


def write_record(
    folder: Path, spec: Spec, tables: Mapping[str, pd.DataFrame], details: Mapping[str, Any]
) -> Record:
    """Store a record. The manifest goes last, so a record is whole or absent.

    A table is named by its content, so the gold labels of a split are stored once.
    """
    names = {}
    for name, table in tables.items():
        floats = [column for column, dtype in table.dtypes.items() if dtype == "float32"]
        content = table.to_parquet(
            compression="zstd",
            index=False,
            use_dictionary=not floats,
            use_byte_stream_split=floats or False,
        )
        names[name] = f"tables/{_table_name(content)}"
        write_atomically(folder / names[name], content)
    manifest = {
        "format_version": FORMAT_VERSION,
        "kind": spec.kind,
        "key": spec.key,
        "spec": spec.complete(),
        "tables": names,
        "created": datetime.now(UTC).isoformat(),
        "libraries": _libraries(),
        **details,
        "hardware": {"cpu": _processor(), "cores": os.cpu_count(), **details.get("hardware", {})},
    }
    write_atomically(manifest_path(folder, spec.kind, spec.key), _manifest_bytes(manifest))
    return Record(folder, json.loads(json.dumps(manifest)), fresh=True)


def _manifest_bytes(manifest: Mapping[str, Any]) -> bytes:
    return (json.dumps(manifest, indent=1) + "\n").encode()


def weights_folder(record: Record) -> Path | None:
    """Return where a training's weights are, or None if its store does not hold them undamaged."""
    folder = record.folder / "weights" / record.manifest["key"] / record.manifest["fitted"]
    return folder if content_hash(folder) == folder.name else None


def keep_weights(folder: Path, key: str, fitted: str, source: Path) -> None:
    """Move a finished model into a store."""
    target = folder / "weights" / key / fitted
    if content_hash(target) != fitted:
        target.parent.mkdir(parents=True, exist_ok=True)
        # The source stays, so that a run killed before its manifest is written can still resume.
        partial = target.with_suffix(".partial")
        for leftover in (partial, target):
            shutil.rmtree(leftover, ignore_errors=True)
        shutil.copytree(source, partial)
        partial.rename(target)


def _libraries() -> dict[str, str]:
    versions = {"python": platform.python_version()}
    for module, name in _LIBRARIES.items():
        if module in sys.modules:
            found = next(iter(importlib.metadata.distributions(name=name)), None)
            versions[name] = found.version if found else "unknown"
    return versions


def _processor() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.processor() or platform.machine()
