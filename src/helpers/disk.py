"""Where things live on disk, decoding, atomic writes, and a note of what a chapter has read."""

import codecs
import hashlib
import os
import re
import shutil
import uuid
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from helpers.errors import InputError

DATA_VARIABLE = "STOPWORD_BIAS_DATA"
HOME_VARIABLE = "STOPWORD_BIAS_HOME"
# A build sets these two: where a chapter notes what it reads, and when the build began.
TRACE_VARIABLE = "STOPWORD_BIAS_TRACE"
SINCE_VARIABLE = "STOPWORD_BIAS_SINCE"

# Given more than these to choose from, charset-normalizer guesses wrongly.
ENCODINGS = "ascii utf_8 utf_16 utf_16_le utf_16_be utf_32 utf_32_le utf_32_be cp1252"
_MARKS = {
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
    codecs.BOM_UTF8: "utf_8",
}
BROKEN = "\ufdd0"  # Unicode keeps this for a program's own use

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the book inside the package; a checkout has it at the top.
PROJECT = PACKAGE / "_book" if (PACKAGE / "_book").is_dir() else PACKAGE.parent.parent


def user_folder() -> Path:
    """Return the folder for the user's own records, weights and downloads."""
    return Path(os.environ.get(HOME_VARIABLE) or "~/.stopword-bias").expanduser().absolute()


def exists(value: object) -> bool:
    """Say whether any value, even a whole sentence, is the path of something on disk."""
    return isinstance(value, str | Path) and os.path.exists(value)  # noqa: PTH110


class Decoded(NamedTuple):
    """A file's text, its encoding, and any byte-order mark that it began with."""

    text: str
    encoding: str
    mark: bytes = b""

    @property
    def is_unicode(self) -> bool:
        """Whether the encoding can spell every character."""
        return codecs.lookup(self.encoding).name.startswith("utf")

    def encode(self, text: str) -> bytes:
        """Turn other text into bytes as this was. Half an emoji is written as JSON escapes it."""
        encoding = _MARKS.get(self.mark, self.encoding).removesuffix("-sig")
        return self.mark + text.encode(encoding, "backslashreplace")


class BrokenCharacterError(InputError):
    """A file is UTF-8 but for a few bytes. Its `text` has `BROKEN` in their place."""

    def __init__(self, text: str, where: str | None = None) -> None:
        at = text.index(BROKEN)
        around = text[max(at - 20, 0) : at + 20].replace(BROKEN, "\ufffd")
        line = text.count("\n", 0, at) + 1
        super().__init__(
            f"This is UTF-8, but {where or f'line {line}'} has a broken character: {around!r}. "
            "Mend or delete it, and save the file again."
        )
        self.text = text


def _refuse_broken_utf8(raw: bytes) -> None:
    """Text in another encoding hardly ever has twice as many whole characters as broken ones."""
    try:
        raw.decode()
    except UnicodeDecodeError:
        text, broken = re.subn("[\udc80-\udcff]+", BROKEN, raw.decode(errors="surrogateescape"))
        whole = len(text) - len(text.encode("ascii", "ignore")) - broken
        if whole >= 2 * broken and "\0" not in text:  # which UTF-16 is full of
            raise BrokenCharacterError(text) from None


def decode(raw: bytes, encoding: str | None = None, notes: list[str] | None = None) -> Decoded:
    r"""Turn a user's bytes into text, and add to `notes` if the encoding was a guess.

    >>> decode("café".encode("utf-16")).text, decode(b"\xbfart", "cp1250").text
    ('café', 'żart')
    """
    from charset_normalizer import from_bytes

    advice = "save it as UTF-8, or name its encoding, as in --encoding cp1251"
    mark = next(filter(raw.startswith, _MARKS), b"")
    if encoding is None or encoding.lower().replace("_", "-") in ("utf8", "utf-8", "utf-8-sig"):
        _refuse_broken_utf8(raw)
    if encoding is not None:
        try:
            named = Decoded(raw.decode(encoding), codecs.lookup(encoding).name)
        except LookupError:
            raise InputError(f"There is no text encoding {encoding!r}.") from None
        except UnicodeError as error:
            raise InputError(f"This is not {encoding} text: {error}.") from None
        text = named.text.removeprefix("\ufeff")
        return Decoded(text, named.encoding, mark if named.is_unicode else b"")
    found = from_bytes(
        raw,
        cp_isolation=ENCODINGS.split(),
        preemptive_behaviour=False,
        chunk_size=2048,  # in less, one control character can tip UTF-8 into Windows-1252
    ).best()
    if found is None:
        raise InputError(
            "This is not text in UTF-8, UTF-16 or UTF-32, and not clearly in Windows-1252. If it "
            f"is whole, {advice}."
        )
    text = str(found)
    if notes is not None and not found.bom and found.encoding not in ("ascii", "utf_8"):
        word = re.search(r"\S{0,15}[^\0-\x7f]\S{0,15}", text)
        example = f", which gives {word[0]!r}" if word else ""
        notes.append(f"Read the file as {found.encoding}{example}. If that is wrong, {advice}.")
    return Decoded(text, found.encoding, mark if found.bom else b"")


def write_atomically(path: Path, content: bytes) -> None:
    """Write `path` so that a reader sees the old content or the new, never a part."""
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        if path.is_file() and path.read_bytes() == content:
            return  # Windows cannot replace a table that another process is reading
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with partial.open("wb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def write_together(folder: Path, files: Mapping[str, bytes], replacing: Sequence[Path]) -> None:
    """Put all of some files in a folder, in place of others. A failure leaves it as it was."""
    is_new = not folder.exists()
    stage = (folder.parent if is_new else folder) / f".{uuid.uuid4().hex}.partial"
    moves = [(path, stage / f"earlier-{path.name}") for path in replacing]
    moves += [(stage, folder)] if is_new else [(stage / name, folder / name) for name in files]
    done: list[tuple[Path, Path]] = []
    try:
        for name, content in files.items():
            write_atomically(stage / name, content)
        for source, target in moves:
            source.replace(target)
            done.append((source, target))
    except BaseException as error:
        for source, target in reversed(done):
            target.replace(source)
        shutil.rmtree(stage, ignore_errors=True)
        if isinstance(cause := error.__cause__ or error, OSError):
            raise InputError(f"Cannot write in {folder}: {cause.strerror}.") from cause
        raise
    shutil.rmtree(stage, ignore_errors=True)


def short_names(paths: Iterable[str]) -> dict[str, str]:
    """Name each path by its last part, and by as many more as tell it from the others.

    >>> list(short_names(["/a/old/test.csv", "/a/new/test.csv", "/a/train.csv"]).values())
    ['old/test.csv', 'new/test.csv', 'train.csv']
    """
    parts = {path: Path(path).parts for path in paths}

    def name(own: tuple[str, ...]) -> str:
        others = [other for other in parts.values() if other != own]
        for n in range(1, len(own)):
            if all(own[-n:] != other[-n:] for other in others):
                return Path(*own[-n:]).as_posix()
        return Path(*own).as_posix()

    return {path: name(own) for path, own in parts.items()}


def check_output(path: Path, inputs: Iterable[str | Path]) -> None:
    """Refuse, before any work is done, an output that is an input or cannot be written."""
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if path.is_dir() or not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"Cannot write {path}: it must name a file in a folder open to writing.")
    if path.exists() and any(exists(source) and path.samefile(source) for source in inputs):
        raise InputError(f"The output {path} would overwrite an input. Choose another.")


def consulted(path: Path) -> Path:
    """Note that a result depends on `path` (or on its absence), and return it.

    The book's build reads these notes to tell which chapters are out of date.
    """
    if trace := os.environ.get(TRACE_VARIABLE):
        with Path(trace).open("a", encoding="utf-8") as file:
            file.write(f"{path.absolute()}\n")
    return path


def files_under(path: Path) -> list[Path]:
    """List a file itself, or the visible files below a folder, in a fixed order."""
    if not path.is_dir():
        return [path] if path.exists() else []
    return sorted(
        file
        for file in path.rglob("*")
        if file.is_file()
        and not any(part.startswith((".", "__")) for part in file.relative_to(path).parent.parts)
        and not file.name.startswith(".")
    )


def content_hash(path: Path) -> str:
    """Hash the bytes of a file, or the names and bytes below a folder, wherever it lies."""
    digest = hashlib.sha256()
    for file in files_under(path):
        status = file.stat()
        changed = status.st_mtime_ns, status.st_ctime_ns  # on Windows, the second is its creation
        digest.update(os.fsencode(file.relative_to(path).as_posix()))
        digest.update(_file_hash(file.absolute(), status.st_size, changed))
    return digest.hexdigest()[:16]


@lru_cache(maxsize=4096)
def _file_hash(path: Path, size: int, changed: tuple[int, int]) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
