"""Turn the parameters of a profile into a grid of runs."""

import json
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from helpers import parameters as p
from helpers.disk import exists
from helpers.errors import InputError, unknown
from helpers.runs.grid import Run
from helpers.runs.specs import LR, Training
from helpers.study.plans import get_study
from helpers.study.systems import SHAPES

# Each setting's type and default. The defaults are chapter 4's live run, and a test keeps them so.
SETTINGS: dict[str, tuple[Any, Any]] = {
    "corpus": (p.CorpusName, "starter-rt"),
    "view": (p.ViewName, "ssw"),
    "stop_words": (p.StopWords, "english"),
    "balanced": (bool, False),
    "train_size": (p.Count | None, None),
    "model": (str, "small"),
    "pretrained": (bool, True),
    "seeds": (p.Seeds, [1]),
    "epochs": (p.Count, 2),
    "patience": (p.Count | None, None),
    "learning_rate": (p.Positive, 0.001),
    "schedule": (p.Schedule, "linear"),
    "batch_size": (p.Count, 32),
    "max_length": (p.Count, 256),
    "attention_dropout": (p.Fraction, 0.0),
    "curve_points": (p.Count, 5),
    "search_learning_rates": (list[p.Positive], []),
    "search_batch_sizes": (list[p.Count], []),
    "mitigation": (str | None, None),
    "device": (p.Device, "auto"),
    "data_dir": (p.Folder | None, None),
    "recompute": (bool, False),
    "train_study": (bool, False),
    "study": (p.StudyName, None),
    "corpora": (p.Corpora, None),
    "views": (p.Views, None),
}
_WITH_A_STUDY = "study corpora views seeds model mitigation data_dir recompute device"


def refuse_recipe(names: Iterable[str]) -> None:
    """Refuse settings that a study, which has its own recipes, would ignore."""
    if ignored := sorted(set(names) - set(_WITH_A_STUDY.split())):
        raise InputError(
            f"A study has its own recipes, so {ignored[0]} would be ignored. Narrow it with "
            "corpora, views, seeds, model or mitigation, or use a profile without study."
        )


def _study_runs(given: Mapping[str, Any]) -> list[Run]:
    def wanted(training: Training) -> bool:
        return training.corpus in given.get("corpora", [training.corpus]) and (
            training.model == LR
            or (
                training.seed in given.get("seeds", [training.seed])
                and training.model == given.get("model", training.model)
                and training.mitigation == given.get("mitigation", training.mitigation)
                and training.view in given.get("views", [training.view])
            )
        )

    runs = get_study(given["study"]).runs()
    models = {run.training.model for run in runs}
    if given.get("model", LR) not in models:
        raise unknown(f"model of the study {given['study']}", given["model"], models)
    return [run for run in runs if wanted(run.training)]


def _copied_model(config: Path) -> str:
    """Tell by its shape which of the studies' models a folder holds."""
    try:
        found = json.loads(config.read_bytes())
    except ValueError as error:
        raise InputError(f"Cannot read {config}: {error}") from None
    for model, shape in SHAPES.items():
        if shape == (found.get("num_hidden_layers"), found.get("hidden_size")):
            return model
    raise InputError(f"{config.parent} has the shape of none of {', '.join(SHAPES)}.")


def _own_runs(given: Mapping[str, Any], settings: Mapping[str, Any]) -> list[Run]:
    common = {name: settings[name] for name in Training.__dataclass_fields__ if name in settings}
    axes = {
        "corpus": given.get("corpora", [settings["corpus"]]),
        "view": given.get("views", [settings["view"]]),
        "learning_rate": settings["search_learning_rates"] or [settings["learning_rate"]],
        "batch_size": settings["search_batch_sizes"] or [settings["batch_size"]],
        "seed": settings["seeds"],
    }
    cells = (dict(zip(axes, cell, strict=True)) for cell in product(*axes.values()))
    # A search is judged on validation, so its candidates never meet the test split.
    searching = settings["search_learning_rates"] or settings["search_batch_sizes"]
    trainings = dict.fromkeys(Training(**common | cell) for cell in cells)
    return [Run(one, () if searching else (one.on(),)) for one in trainings]


def plan(values: Mapping[str, Any]) -> tuple[list[Run], dict[str, Any]]:
    """Return the runs that some parameters ask for, and the options of their store.

    With `study`, they are that study's. Otherwise they are chapter 4's live run, once for each
    of `corpora`, `views` and `seeds`.
    """
    given = {
        name: p.convert(name, value, SETTINGS[name][0])
        for name, value in values.items()
        if name in SETTINGS
    }
    settings = {name: default for name, (_, default) in SETTINGS.items()} | given
    options = {name: settings[name] for name in ("data_dir", "recompute", "device")}
    if "study" in given and exists(
        folder := Path(given.get("model", LR)).expanduser() / "config.json"
    ):
        given["model"] = _copied_model(folder)
        options["copies"] = {given["model"]: str(folder.parent.absolute())}
    runs = _study_runs(given) if "study" in given else _own_runs(given, settings)
    if not runs:
        raise InputError(f"The study {given['study']!r} has no run with these corpora and models.")
    return runs, options
