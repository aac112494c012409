"""The code behind the stopword-bias book. Each name is imported on first use."""

from importlib import import_module
from typing import Any

_HOMES = {
    "InputError": "errors",
    "LikelihoodRatio": "bias.likelihood",
    "audit_data": "audit.api",
    "clean_data": "audit.api",
    "collect": "sweeps",
    "compare": "stats.comparing",
    "fit_cue": "bias.cue_fitting",
    "harm": "method",
    "load_corpus": "data.corpora",
    "load_stop_words": "text.stopwords",
    "push": "method",
    "retention_curve": "bias.retention",
    "tokenise": "text.words",
    "view": "text.views",
    "word_effects": "method",
}
_ROOMS = ("runs", "show", "stats", "study")

__all__ = [*_HOMES, *_ROOMS]


def __getattr__(name: str) -> Any:
    if name in _ROOMS:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted(__all__)
