"""The usual names of a result table's columns, which `compare` and the command both know."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

RUN = r"(random[ _-]?)?(seed|run|trial|repeat|prompt)s?([ _-]?(id|no|number))?"
PREDICTION = r"(y |model )?pred(ict(ion|ed))?s?( ?(label|class))?|y ?hat"
USUAL = {
    "system": r"(system|model|method)( ?(name|id))?",
    "run": RUN,
    "test_set": r"(test ?set|data ?set|benchmark)( ?(name|id))?|task( name)?|subset|corpus|split",
    "group": r"(group|cluster)( ?id)?",
    "deterministic": "deterministic",
    "gold": r"((gold|true) ?)?(label|class)|gold|target|y( true)?|(ground )?truth|reference",
    "prediction": PREDICTION,
    "score": r"score|(is )?(correct|right)|acc(uracy| norm)?|pass(ed|@?1)?|exact match|em|f1"
    r"|(re)?solved|success|follow all instructions",
}
# These are the score only in a table with no other score and no prediction.
LOSS = (
    r"((test|val|eval) )?((log ?)?loss|errors?|error rate|[wct]er|perplexity|ppl|brier( score)?"
    r"|nll|cross entropy|r?mse|mae)"
)
TEXT = r"text|question|sentence"
# Names for the example, best first.
IDS = (
    r"(example|item|sample|instance|problem|question)( ?(id|idx|index))|example|item",
    r"(u|uu|gu|q)?id|idx",
    r"(?!row ).+ (id|idx)|doc",
    TEXT,
)
_FEWEST = 10  # examples that share a prompt or a task, for it to be a run or a test set


def plain(name: object) -> str:
    """Reduce a name to its words. One that a file repeats ends in a number, which is dropped.

    >>> plain(" Gold_LABEL (2)")
    'gold label'
    """
    text = re.sub(r" \(\d+\)$", "", unicodedata.normalize("NFKC", str(name)).casefold())
    return " ".join(re.sub("[_\ufeff\u200b-]", " ", text).split())


def matching(pattern: str, names: Iterable[str]) -> list[str]:
    """Find the names that fit, whatever their case and separators."""
    return [name for name in names if re.fullmatch(pattern, plain(name))]


def usual_roles(names: Sequence[str]) -> dict[str, list[str]]:
    """Give each role the columns that have a usual name for it.

    >>> found = usual_roles(["Model", "doc_id", "text", "loss"])
    >>> found["system"], found["example"], found["score"]
    (['Model'], ['doc_id'], ['loss'])
    """
    roles = {role: matching(pattern, names) for role, pattern in USUAL.items()}
    if not (roles["score"] or roles["prediction"]):
        roles["score"] = matching(LOSS, names)
    free = [name for name in names if not any(name in taken for taken in roles.values())]
    ids = (matching(kind, free) for kind in IDS)
    return roles | {"example": next(filter(None, ids), [])}


def divides(table: pd.DataFrame, name: str, outer: Sequence[Any]) -> bool:
    """Say whether a column parts the rows that share `outer` into systems, runs or the like.

    An empty one does not, and nor does a prompt or a task that is an example's own.
    """
    if matching("prompts?( id)?|task( name)?", [name]):
        return table.groupby([*outer, name], observed=True).size().median() >= _FEWEST
    return bool((table[name].notna() & (table[name].astype("str") != "")).any())
