"""The files that `clean` writes: their format, their names, and what they may replace."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd
import yaml

from helpers.audit.cleaning.sides import Side, Sides, request_for
from helpers.audit.request import Request, files_read, is_path
from helpers.audit.sampling.reading import Input
from helpers.data.files.labelled import numbered
from helpers.data.files.table import open_original
from helpers.data.files.writing import Original, json_lines
from helpers.data.labels import Numbered
from helpers.disk import check_output, exists, write_together
from helpers.errors import InputError
from helpers.wording import listing

STEMS, LEFT_OUT_FILE = ("train", "test", "test_hard"), "left_out.csv"
# Left to itself, `datasets.load_dataset` takes every file with "test" in its name for that split.
SPLITS_FILE = ".huggingface.yaml"


def original_of(given: Input, encoding: str | None) -> Original:
    """Give a way to write an input's rows: a file's own format, or else JSON Lines."""
    source, data = given.source, given.data
    if is_path(source):
        return open_original(source, encoding)
    if isinstance(source, pd.DataFrame):
        return json_lines.from_frame(_with_ids(source))
    assert data.source is not None
    named = {data.label_column: data.rows["label"]} if isinstance(data.classes, Numbered) else {}
    return json_lines.from_frame(data.source.assign(**named))


def _with_ids(frame: pd.DataFrame) -> pd.DataFrame:
    """Make columns of an index that is more than row numbers."""
    cells = numbered(frame)
    if not any(frame.index.names) and pd.api.types.is_integer_dtype(frame.index):
        return cells
    ids = frame.index.to_frame().set_axis(cells.index)
    ids.columns = [name or "index" for name in frame.index.names]
    return numbered(pd.concat([ids.drop(columns=cells.columns, errors="ignore"), cells], axis=1))


def checked_folder(out: str | os.PathLike[str], request: Request) -> Path:
    """Refuse a folder that lies within an input."""
    if not os.fspath(out):
        raise InputError("--out needs the path of a folder.")
    folder = Path(out).expanduser()
    for source in filter(is_path, request.sources):
        if folder.resolve().is_relative_to(Path(source).expanduser().resolve()):
            raise InputError(f"The output {folder} would be inside an input. Choose another.")
    return folder


@dataclass(frozen=True)
class Destination:
    """Where the three sides go, or would go."""

    folder: Path
    train: str
    test: str
    hard: str

    @classmethod
    def of(cls, folder: Path, originals: Sequence[Original]) -> "Destination":
        train, test, hard = STEMS
        suffix, test_suffix = originals[0].suffix, originals[-1].suffix
        return cls(folder, train + suffix, test + test_suffix, hard + test_suffix)

    @property
    def names(self) -> list[str]:
        return [self.train, self.test, self.hard, LEFT_OUT_FILE]

    def earlier_output(self, request: Request, *, overwrite: bool) -> list[Path]:
        """Find what would be replaced: files of these names, and a whole set in another format."""
        names = [*self.names, SPLITS_FILE]
        for hard in self.folder.glob(f"{STEMS[-1]}.*"):
            one_set = [stem + hard.name.removeprefix(STEMS[-1]) for stem in STEMS]
            if all(exists(self.folder / name) for name in one_set):
                names += one_set
        paths = [self.folder / name for name in dict.fromkeys(names)]
        for path in paths:
            check_output(path, files_read(*request.sources))
        earlier = list(filter(exists, paths))
        if earlier and not overwrite:
            raise InputError(
                f"{self.folder} already holds {listing(path.name for path in earlier)}. Choose "
                "another folder, or replace them with --overwrite."
            )
        return earlier

    def write(self, sides: Sides, hard: Side, left_out: pd.DataFrame, earlier: list[Path]) -> None:
        """Write all the files, or none."""
        files = {
            self.train: sides.train.file(),
            self.test: sides.test.file(),
            self.hard: hard.file(),
            LEFT_OUT_FILE: left_out.to_csv(index=False).encode(),
            SPLITS_FILE: self._splits(has_hard=bool(hard.rows)),
        }
        write_together(self.folder, files, earlier)

    def _splits(self, *, has_hard: bool) -> bytes:
        paths = [self.train, self.test, self.hard] if has_hard else [self.train, self.test]
        files = [{"split": stem, "path": path} for stem, path in zip(STEMS, paths, strict=False)]
        return yaml.safe_dump(
            {"configs": [{"config_name": "default", "data_files": files}]}
        ).encode()

    def request_to_read(self, sides: Sides, request: Request) -> Request:
        """Ask for an audit of the written files. A column that has two names is guessed."""
        train, test = sides.train.mended.data, sides.test.mended.data
        again = request_for(sides.train, sides.test, request)
        is_file = is_path(request.data) and Path(request.data).expanduser().is_file()
        return replace(
            again,
            data=self.folder / self.train,
            test=self.folder / self.test,
            text=again.text if train.text_column == test.text_column else None,
            label=again.label if train.label_column == test.label_column else None,
            encoding=request.encoding if is_file else None,
        )
