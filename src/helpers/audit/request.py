"""What an audit is asked to do: the options that `audit` and `clean` share, checked and read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from helpers.audit import inputs
from helpers.audit.inputs import Source
from helpers.audit.sample import Standard
from helpers.data.cells import fold
from helpers.data.files import Labelled
from helpers.data.sources import Folder
from helpers.errors import InputError
from helpers.parameters import Fraction, Level, Seed, convert
from helpers.text.stopwords import StopList, load_stop_words


@dataclass(kw_only=True, eq=False)
class Request:
    """See `audit_data`."""

    data: Source
    test: Source | None = None
    text: str | None = None
    label: str | None = None
    context: Iterable[str] = ()
    options: str | Sequence[str] | None = None
    answers: str | None = None
    encoding: str | None = None
    group: str | None = None
    metadata: Iterable[str] = ()
    word_list: StopList | None = None
    allow: Iterable[str] = ()
    alpha: float = 0.05
    min_effect: float = 0.02
    seed: int = 0
    stop_words: StopList = "english"
    data_dir: Folder = None

    def __post_init__(self) -> None:
        for name, kind in (("alpha", Level), ("min_effect", Fraction), ("seed", Seed)):
            setattr(self, name, convert(name, getattr(self, name), kind))
        for name in ("context", "metadata", "allow"):
            setattr(self, name, inputs.names(getattr(self, name)))
        for name in ("word_list", "stop_words"):
            if not isinstance(given := getattr(self, name), str) and isinstance(given, Iterable):
                setattr(self, name, list(given))  # it may be one that can be read only once
        if self.stop_words == "english":
            self.stop_words = inputs.language(self.data)
        label = fold(str(self.label or "label"))
        if same := [name for name in self.columns if fold(str(name)) == label]:
            raise InputError(f"The label column {same[0]!r} cannot also be a group or metadata.")

    @property
    def standard(self) -> Standard:
        return Standard(self.alpha, self.min_effect, self.seed)

    @property
    def columns(self) -> list[str]:
        """The further columns that both the data and any test data must have."""
        return [*([] if self.group is None else [self.group]), *self.metadata]

    @cached_property
    def stop_list(self) -> Sequence[str]:
        return load_stop_words(self.stop_words, encoding=self.encoding)

    @cached_property
    def own_words(self) -> list[str]:
        given = self.word_list
        return [] if given is None else inputs.read_word_list(given, self.encoding)

    @property
    def sources(self) -> tuple[object, ...]:
        """The options that may name files, which no output may replace."""
        return self.data, self.test, self.word_list, self.stop_words

    def read(self, scored: Sequence[str] = ()) -> list[Labelled]:
        """Read the data, and then any test data. The last of them has the columns `scored` too."""
        names = ("text", "label", "context", "options", "answers", "encoding")
        how, parts = {name: getattr(self, name) for name in names}, list[Labelled]()
        for source in [self.data] if self.test is None else [self.data, self.test]:
            keep = [*self.columns, *(scored if self.test is None or parts else ())]
            like = parts[0] if parts else None
            parts.append(inputs.read(source, like, self.data_dir, keep=keep, **how))
        return parts

    def as_options(self) -> dict[str, Any]:
        """Give the options that a command needs, to repeat this audit."""
        given = {one.name: (getattr(self, one.name), one.default) for one in fields(self)}
        options = {
            name: value
            for name, (value, default) in given.items()
            if name in ("data", "test") or value != default
        }
        for name in {"word_list", "stop_words", "options"} & options.keys():
            if isinstance(value := options[name], list | tuple):
                options[name] = ",".join(map(str, value)) + "," * (name != "options")
        return options
