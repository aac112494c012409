"""List what a store holds."""

from pathlib import Path
from typing import Any

from helpers.disk import write_atomically
from helpers.errors import InputError
from helpers.runs.records import KINDS, Record, read_records
from helpers.runs.store import Store


def list_evaluations(store: Store) -> list[dict[str, Any]]:
    """Describe each recorded evaluation, with its training's settings, as one flat object."""
    rows = []
    for record in store.recorded("evaluation"):
        manifest = record.manifest
        spec = manifest["spec"]
        rows.append(
            {
                **record.settings,
                **{f"eval_{name}": value for name, value in spec.items() if name != "training"},
                "n": manifest["n"],
                "accuracy": manifest["accuracy"],
                "key": manifest["key"],
                "training_key": manifest["training"],
                "source": "user" if record.folder == store.folder else "shipped",
            }
        )
    order = ("corpus", "model", "view", "seed", "training_key", "eval_corpus", "eval_view", "n")
    return sorted(rows, key=lambda row: [row[name] for name in order])


def _records(folder: Path) -> list[Record]:
    return [record for kind in KINDS for record in read_records(folder, kind)]


def _tables_in_use(folder: Path) -> set[str]:
    return {name for record in _records(folder) for name in record.manifest["tables"].values()}


def _refuse_to_orphan(records: list[Record], folder: Path) -> None:
    """A model that was trained again may replace the old one only with all its evaluations."""
    fitted = {record.manifest["key"]: record.manifest.get("fitted") for record in records}
    for record in read_records(folder, "evaluation"):
        old = record.manifest
        replaced = fitted.get(old["training"], old["fitted"]) != old["fitted"]
        if replaced and old["key"] not in fitted and not record.superseded:
            raise InputError(
                f"Your training {old['training']} has other weights than the one in {folder}, "
                f"whose evaluation {old['key']} would be lost. Run train with recompute set to "
                "true, and export again."
            )


def export(store: Store, folder: Path) -> int:
    """Copy the user's records, without weights, into another store's folder. Return how many.

    A record there with the same key is replaced, and the tables that only it used go with it.
    Nothing is written if a record is damaged, or if the copy would cost that store a result.
    """
    records = [record for record in _records(store.folder) if not record.superseded]
    files = {name: content for record in records for name, content in record.files().items()}
    _refuse_to_orphan(records, folder)
    before = _tables_in_use(folder)
    for name, content in files.items():
        write_atomically(folder / name, content)
    unused = before - _tables_in_use(folder)
    for path in list(folder.glob("tables/*.parquet")):
        if path.relative_to(folder).as_posix() in unused:
            path.unlink()
    return len(records)
