"""The line under each figure and table that says what it rests on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import pandas as pd

from helpers.data.catalogue import about
from helpers.runs.records import Record
from helpers.runs.scores import Scores
from helpers.runs.tables import Pushed
from helpers.runs.views import COPIES
from helpers.show.prose import listed
from helpers.study.harms import RecordedHarm
from helpers.study.systems import COUNTING, is_scaled_down, name_of
from helpers.wording import count

Source = str | Record | Scores | RecordedHarm | Iterable[Any] | None
RECORDED = "Recorded"  # in the book, this word links to the status page
_explained: set[str] = set()  # the stand-in corpora that this page has already warned of


def _flatten(source: Source) -> Iterator[str | Record]:
    if isinstance(source, str | Record):
        yield source
    elif isinstance(source, Scores | Pushed | RecordedHarm):
        yield from source.records
    elif isinstance(source, pd.DataFrame):
        yield from _flatten(source["scores"])
    elif source is not None:
        for item in source.values() if isinstance(source, Mapping) else source:
            yield from _flatten(item)


def provenance(source: Source) -> str:
    """Sum up records, scores and notes: recorded or computed now, models, seeds and rows."""
    items = list(_flatten(source))
    notes = list(dict.fromkeys(item for item in items if isinstance(item, str)))
    records = [item for item in items if isinstance(item, Record)]
    if not records:
        return " ".join(notes)

    manifests = [record.manifest for record in records]
    specs = [one.settings for one in records if one.manifest["kind"] != "measurement"]
    parts = _models(specs)
    sizes = [_texts(one) for one in manifests if one["kind"] == "evaluation"]
    if sizes:
        parts.append(f"{_span(sizes, 'row')} scored")

    line = _origin(records)
    if any(map(is_scaled_down, specs)):
        line += ", scaled down"
    if parts:
        line += ": " + "; ".join(parts)
    corpora = {name.partition("/")[0] for one in manifests for name in one["inputs"]}
    return " ".join([f"{line}.", *_stand_ins(corpora), *notes])


def _texts(evaluation: dict[str, Any]) -> int:
    """Count the texts that were scored, and not their edited copies."""
    return evaluation["n"] // COPIES.get(evaluation["spec"]["view"], 1)


def _origin(records: list[Record]) -> str:
    if all(record.fresh for record in records):
        return "Computed now"
    if any(record.fresh for record in records):
        return "Partly computed now"
    return RECORDED


def _models(specs: list[dict[str, Any]]) -> list[str]:
    """Name the models that were trained, and count their seeds."""
    seeds: dict[tuple[str, ...], set[int]] = defaultdict(set)
    for spec in specs:
        seeds[name_of(spec), spec["corpus"], spec["view"]].add(spec["seed"])
    parts = []
    if seeds:
        parts.append(listed(dict.fromkeys(name for name, *_ in seeds)))
    counts = [len(used) for (name, *_), used in seeds.items() if name != COUNTING.name]
    if counts:
        parts.append(_span(counts, "seed"))
    return parts


def _span(numbers: list[int], noun: str) -> str:
    least, most = min(numbers), max(numbers)
    return count(most, noun) if least == most else f"{least:,} to {most:,} {noun}s"


def _stand_ins(corpora: set[str]) -> list[str]:
    """Warn of each stand-in corpus, once on a page."""
    warnings = []
    for name in sorted(corpora - _explained):
        if whole := about(name).stands_in_for:
            warnings.append(f"{name} is a small stand-in for the paper's {whole}.")
    _explained.update(corpora)
    return warnings
