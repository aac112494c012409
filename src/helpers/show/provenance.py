"""The line under each figure and table that says what it rests on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from helpers.data.catalogue import about
from helpers.runs.records import Record
from helpers.runs.scores import Scores
from helpers.runs.tables import Pushed
from helpers.show.prose import listed
from helpers.study.systems import COUNTING, is_scaled_down, name_of

Source = str | Record | Scores | Iterable[Any] | None
RECORDED = "Recorded"  # in the book, this word links to the status page
_explained: set[str] = set()  # the stand-in corpora that this page has already warned of


def _flatten(source: Source) -> Iterator[str | Record]:
    if isinstance(source, str | Record):
        yield source
    elif isinstance(source, Scores | Pushed):
        yield from source.records
    elif isinstance(source, pd.DataFrame):
        yield from _flatten(source["scores"])
    elif source is not None:
        for item in source.values() if isinstance(source, Mapping) else source:
            yield from _flatten(item)


def _span(numbers: Iterable[int], noun: str) -> str:
    ends = sorted({min(numbers), max(numbers)})
    return f"{' to '.join(f'{end:,}' for end in ends)} {noun}{'s' * (ends != [1])}"


def provenance(source: Source) -> str:
    """Sum up records, scores and notes: recorded or computed now, models, seeds and rows."""
    items = list(_flatten(source))
    notes = list(dict.fromkeys(item for item in items if isinstance(item, str)))
    records = [item for item in items if isinstance(item, Record)]
    if not records:
        return " ".join(notes)

    manifests = [record.manifest for record in records]
    corpora = {name.partition("/")[0] for one in manifests for name in one["inputs"]}
    runs = [one["spec"] for one in manifests if one["kind"] != "measurement"]
    specs = {str(spec): spec for spec in (run.get("training", run) for run in runs)}.values()
    seeds: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for spec in specs:
        seeds[name_of(spec), spec["corpus"], spec.get("view", "")].add(spec["seed"])
    counts = [len(used) for (name, *_), used in seeds.items() if name != COUNTING.name]
    sizes = [one["n"] for one in manifests if one["kind"] == "evaluation"]
    parts = [listed(dict.fromkeys(name for name, *_ in seeds))] * bool(seeds)
    parts += [_span(counts, "seed")] if counts else []
    parts += [_span(sizes, "row") + " scored"] if sizes else []

    fresh = {record.fresh for record in records}
    line = "Partly computed now" if len(fresh) == 2 else "Computed now" if fresh.pop() else RECORDED
    line += (
        ", scaled down" * any(map(is_scaled_down, specs)) + ": " * bool(parts) + "; ".join(parts)
    )
    stand_in = [
        f"{name} is a small stand-in for the paper's {whole}."
        for name in sorted(corpora - _explained)
        if (whole := about(name).stands_in_for)
    ]
    _explained.update(corpora)
    return " ".join([f"{line}.", *stand_in, *notes])
