"""The types of notebook parameters, and the one place where their values are checked.

A chapter annotates each parameter with `bool`, `int`, `float`, `str`, a type from here, a `list`
of one of those, or `Optional[X]`. papermill overlooks a parameter whose annotation holds a dot, a
bar or a quote. Values arrive as text from a command line, or typed from YAML.
"""

import ast
import math
import re
import types
import warnings
from collections.abc import Callable, Iterable, Mapping, MutableMapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import AfterValidator, ConfigDict, TypeAdapter, ValidationError

from helpers.disk import exists
from helpers.errors import InputError, unknown

_RULES = ConfigDict(allow_inf_nan=False)
_NONE = ("", "none", "null", "~")
_WANTED = {"bool": "true or false", "int": "a whole number", "string": "one text"}


def within(low: float, high: float = math.inf, *, ends: bool = True) -> Callable[[Any], Any]:
    """Make a check that a number lies in a range, with or without its `ends`."""

    def check(value: float) -> float:
        if not (low <= value <= high if ends else low < value < high):
            words = ("at least", "at most") if ends else ("above", "below")
            upper = f" and {words[1]} {high:,.10g}" if high < math.inf else ""
            raise InputError(f"It must be {words[0]} {low:,.10g}{upper}, not {value:,.10g}.")
        return value

    return check


def one_of(what: str, choices: Iterable[str]) -> Callable[[str], str]:
    """Make a check that a word is one of `choices`."""

    def check(value: str) -> str:
        if value.lower() not in choices:
            raise unknown(what, value, choices)
        return value.lower()

    return check


def _margin(value: float) -> float:
    if not 0 < value < 1:
        raise InputError(
            f"It is a fraction between 0 and 1, so write 0.02 for two points, not {value:g}."
        )
    return value


def _corpus(value: str) -> str:
    from helpers.data.corpora import check_corpus

    return check_corpus(value)


def _view(value: str) -> str:
    from helpers.text.views import VIEWS

    return one_of("view", VIEWS)(value)


def _stop_words(value: str) -> str:
    from helpers.text.stopwords import load_stop_words

    load_stop_words(value)
    return value


def _cue(value: str) -> str:
    from helpers.bias.cues import get_cue

    get_cue(value)
    return value


def _existing(what: str, test: Callable[[Path], bool]) -> Callable[[str], str]:
    def check(value: str) -> str:
        if not test(Path(value).expanduser()):
            raise InputError(f"There is no {what} {value!r}.")
        return str(Path(value).expanduser().absolute())

    return check


def _filled(values: list[Any]) -> list[Any]:
    if not values:
        raise InputError("It needs at least one value.")
    return list(dict.fromkeys(values))


def _prompts(value: Any) -> list[str]:
    """A prompt may hold commas and quotation marks, so several must be written as a list."""
    prompts = _literal_list(value) if isinstance(value, str) else _items(value)
    if prompts is not None:
        return list(map(str, prompts))
    if "," in value and all("{text}" in piece for piece in value.split(",")):
        raise InputError('Is that one prompt, or several? Write ["one {text}", "another {text}"].')
    return [value] if value.strip() else []


Count = Annotated[int, AfterValidator(within(1))]
Patients = Annotated[int, AfterValidator(within(5_000, 2_000_000))]
Seed = Annotated[int, AfterValidator(within(0, 2**32 - 1))]
Fraction = Annotated[float, AfterValidator(within(0, 1))]
Level = Annotated[float, AfterValidator(within(0, 1, ends=False))]
UsualLevel = Annotated[float, AfterValidator(within(0.001, 0.2))]
Margin = Annotated[float, AfterValidator(_margin)]
NonNegative = Annotated[float, AfterValidator(within(0))]
Positive = Annotated[float, AfterValidator(within(0, ends=False))]
CorpusName = Annotated[str, AfterValidator(_corpus)]
ViewName = Annotated[str, AfterValidator(_view)]
StopWords = Annotated[str, AfterValidator(_stop_words)]
CueName = Annotated[str, AfterValidator(_cue)]
Device = Annotated[str, AfterValidator(one_of("device", ("auto", "cuda", "mps", "cpu")))]
Schedule = Annotated[str, AfterValidator(one_of("schedule", ("constant", "linear")))]
StudyName = Annotated[str, AfterValidator(one_of("study", ("cpu", "paper")))]
File = Annotated[str, AfterValidator(_existing("file", Path.exists))]
Folder = Annotated[str, AfterValidator(_existing("folder", Path.is_dir))]
Corpora = Annotated[list[CorpusName], AfterValidator(_filled)]
Doses = Annotated[list[Fraction], AfterValidator(_filled), AfterValidator(sorted)]
Prompts = Annotated[Any, AfterValidator(_prompts)]
Seeds = Annotated[list[Seed], AfterValidator(_filled)]
Views = Annotated[list[ViewName], AfterValidator(_filled)]


def convert(name: str, value: Any, annotation: Any) -> Any:
    """Convert a parameter's value to its annotated type, or say what is wrong with it.

    >>> convert("recompute", "false", bool), convert("seeds", "1,2", list[Seed])
    (False, [1, 2])
    """
    try:
        return TypeAdapter(annotation, config=_RULES).validate_python(_unpacked(value, annotation))
    except ValidationError as error:
        first = error.errors()[0]
        wanted = _WANTED.get(first["type"].partition("_")[0], "a number")
        cause = first.get("ctx", {}).get("error", f"It must be {wanted}, not {first['input']!r}.")
        raise InputError(f"Parameter {name}: {cause}") from None


def convert_all(values: Mapping[str, Any], annotations: Mapping[str, Any]) -> dict[str, Any]:
    """Convert the values that have an annotation. Refuse two corpora that a page would confuse."""
    known = {name: annotations[name] for name in values if name in annotations}
    converted = {name: convert(name, values[name], kind) for name, kind in known.items()}
    named: dict[str, str] = {}
    for name in (
        n for n, kind in known.items() if kind in (CorpusName, CorpusName | None, Corpora)
    ):
        for corpus in (
            converted[name] if known[name] == Corpora else filter(None, [converted[name]])
        ):
            if named.setdefault(Path(corpus).name, corpus) != corpus:
                raise InputError(
                    f"Parameter {name}: Two corpora are called {Path(corpus).name}, so a page "
                    "could not tell them apart. Rename one."
                )
    return converted


IN_FORCE: dict[str, Any] = {}  # the running notebook's parameters, for its saved tables


def settle(namespace: MutableMapping[str, Any]) -> None:
    """Convert a running notebook's parameters, which stock papermill may have passed as text."""
    # Importing torch in a kernel would advertise ipywidgets, which our progress bars do not use.
    warnings.filterwarnings("ignore", "IProgress not found")
    settled = convert_all(namespace, namespace.get("__annotations__", {}))
    namespace.update(settled)
    IN_FORCE.clear()
    IN_FORCE.update({name: _as_one_cell(value) for name, value in settled.items()})
    _show_few_digits()


def _as_one_cell(value: Any) -> Any:
    """Write a value for a table. A notebook may be shared, so a file is given by its name."""
    if isinstance(value, list | tuple):
        return ",".join(str(_as_one_cell(item)) for item in value)
    if exists(value):
        return Path(value).name
    return value if value is None or isinstance(value, bool | int | float) else str(value)


def _show_few_digits() -> None:
    """Round tables only as they are shown, so that what is saved from them keeps every digit."""
    import pandas as pd

    def digits(value: float) -> str:
        return f"{value:.2g}" if 1e-9 < abs(value) < 0.001 else f"{value:z.3f}"

    pd.set_option("display.float_format", digits)


def _unpacked(value: Any, annotation: Any) -> Any:
    """Read the command line's ways to write a list, no value, and a text that looks like more."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, types.UnionType) and str(value).strip().lower() in _NONE:
        return None
    if origin is list:
        return [_unpacked(item, arguments[0]) for item in _items(value)]
    if origin is not None:
        return _unpacked(value, arguments[0])
    return str(value) if annotation is str and isinstance(value, int | float | Path) else value


def _literal_list(text: str) -> list[Any] | None:
    """Read a list as Python or JSON writes it, if the text is one."""
    with suppress(ValueError, SyntaxError, TypeError):
        found = ast.literal_eval(text.strip())
        if isinstance(found, list):
            return found
    return None


def _items(value: Any) -> list[Any]:
    if isinstance(value, str):
        listed = _literal_list(value)
        if listed is not None:
            return listed
        inner = value[1:-1] if value.startswith("[") and value.endswith("]") else value
        items = filter(None, map(str.strip, inner.split(",")))
        return [re.sub(r"""^(["'])(.*)\1$""", r"\2", item) for item in items]
    if value is None:
        return []
    return list(value) if isinstance(value, list | tuple | range) else [value]
