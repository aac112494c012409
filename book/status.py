# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (status)=
# # What has been run
#
# This page says first what has **not** been run, and then how and where each recorded run was made.
# Every transformer result in the book comes from one of those runs.

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Folder

data_dir: Optional[Folder] = None  # a mirror folder to read corpora from

# %% tags=["remove-input"]
import pandas as pd

from helpers import runs, show
from helpers.data.published import published
from helpers.parameters import settle
from helpers.runs.grid import describe, is_done
from helpers.study import STUDIES
from helpers.study.systems import name_of
from helpers.wording import count

settle(globals())
store = runs.Store(data_dir=data_dir)
manifests = [
    r.manifest | {"spec": r.settings}
    for r in store.recorded("training")
    if "threads" in r.manifest["hardware"]  # counting and corrections train no network
]


def recipe(spec):
    parts = [
        f"AdamW at {spec['learning_rate']:g}, {spec['schedule']} schedule",
        f"batch {spec['batch_size']}",
        f"up to {count(spec['epochs'], 'epoch')}",
        f"{spec['max_length']} tokens",
        f"attention dropout {spec['attention_dropout']:g}",
    ]
    if spec["bfloat16"]:
        parts.append("bfloat16")
    return "; ".join(parts)


def input_of(spec):
    parts = [spec["view"]]
    if spec["balanced"]:
        parts.append("balanced")
    if spec["dose"] is not None:
        parts.append(f"dose {spec['dose']:g}")
    return ", ".join(parts)


def machine(hardware):
    threads = count(hardware["threads"], "thread")
    return hardware.get("gpu", f"{hardware['cpu']} ({hardware['device']}), {threads}")


listing = pd.DataFrame(
    {
        "model": name_of(m["spec"]),
        "corpus": "your file"
        if m["spec"]["corpus"].startswith("file:")
        else m["spec"]["corpus"],
        "input": input_of(m["spec"]),
        "seed": m["spec"]["seed"],
        "rows": m["n"],
        "recipe": recipe(m["spec"]),
        "machine": machine(m["hardware"]),
        "minutes": m["cpu_seconds" if m["hardware"]["device"] == "cpu" else "seconds"]
        / 60,
    }
    for m in manifests
).sort_values(["model", "corpus", "input", "seed"])

# %% [markdown]
# ## Not run at the published scale
#
# The paper's transformer results are ensembles of three BERT-base models, trained for up to four
# epochs on 512 tokens. A cell of its tables counts as run only when all three seeds of that recipe
# are recorded. `stopword-bias train --profile paper` runs them all, and the options below select
# the runs behind each group of cells. The corpus yelp-sample is only a small stand-in for the
# paper's yelp.

# %% tags=["remove-input"]
paper = STUDIES["paper"]
cells = [
    (
        "2",
        row,
        c,
        f"-p corpora {c} -p views {view}",
        paper.pretrained.training(c, view).on(),
    )
    for row, view in [("standard", "standard"), ("SSW", "ssw")]
    for c in published("table_2").columns
]
cells += [
    (
        "2",
        "LR",
        "yelp",
        "-p corpora yelp",
        runs.Training(corpus="yelp", smoothing=0).on(),
    )
]
for number, name, source in [("3", "table_3", "imdb"), ("B.1", "table_b1", "yelp")]:
    for row, system in [("BERT", paper.pretrained), ("RIT", paper.random)]:
        for column in published(name).columns:
            view, domain = column.split()
            spec = system.training(source).on(domain, view=view)
            cells += [
                (number, row, column, f"-p corpora {source} -p views standard", spec)
            ]


def complete(spec):
    seeds = [0] if spec.training.model == "lr" else [1, 2, 3]
    return store.shelf.recorded_seeds([spec], seeds) == seeds


missing = pd.DataFrame(
    [cell[:4] for cell in cells if not complete(cell[4])],
    columns=["table", "row", "cells", "options"],
)
missing["table"] = "Table " + missing.table
show.say(
    "Of {total} such cells, {count} have not been run.",
    total=len(cells),
    count=len(missing),
)
if len(missing):
    show.table(
        missing.groupby(["table", "row", "options"], as_index=False, sort=False).agg(
            ", ".join
        )[missing.columns],
        caption="Cells of the paper's tables that are not recorded at the published scale, with "
        "the options to add to “stopword-bias train --profile paper”.",
        source="From the study's plan and the records.",
        wrap=True,
    )

# %% [markdown]
# ## Still to run in the scaled-down study

# %% tags=["remove-input"]
left = [run.training for run in STUDIES["cpu"].runs() if not is_done(store, run)]
show.say(
    "Runs that are planned and not recorded: {count}. To complete the study: "
    "`stopword-bias train --profile cpu -p recompute false`."
    if left
    else "Nothing: every run of `stopword-bias train --profile cpu` is recorded.",
    count=len(left),
)
if left:
    show.table(
        pd.DataFrame({"run": map(describe, left)}),
        caption="Corpus, view, model and settings of each missing run.",
        source="From the study's plan and the records.",
        wrap=True,
    )

# %% [markdown]
# ## Recorded runs
#
# A RIT has the shape of a pretrained model and random weights: RIT-tiny that of BERT-tiny, and
# RIT-mini that of MiniLM. The Twin, the Control, the product of experts and reweighting are
# RIT-tiny with a {ref}`mitigation <mitigation>`. The dosed models, with their twins and controls,
# are {ref}`chapter 14 <when-it-hurts>`'s. Times are processor time on a CPU, and time by the clock
# on a GPU.

# %% tags=["remove-input"]
on_gpu = sum("gpu" in m["hardware"] for m in manifests)
show.say(
    "There are {count} recorded transformer runs, which took {hours:.1f} hours to train. "
    + ("{on_gpu} ran on a GPU." if on_gpu else "**None ran on a GPU.**"),
    count=len(listing),
    hours=listing.minutes.sum() / 60,
    on_gpu=on_gpu,
)
numbers, recipes = pd.factorize(listing.recipe)
indices, machines = pd.factorize(listing.machine)
names = [f"M{index + 1}" for index in range(len(machines))]
listing = listing.assign(recipe=numbers + 1, machine=[names[i] for i in indices])
show.table(
    pd.DataFrame({"recipe": range(1, len(recipes) + 1), "settings": recipes}),
    caption="The recipes. Each run keeps its best epoch on validation data.",
    source="From the records' manifests.",
    wrap=True,
)
show.table(
    pd.DataFrame({"machine": names, "hardware": machines}),
    caption="The machines.",
    source="From the records' manifests.",
    wrap=True,
)
for model, part in listing.groupby("model"):
    show.say("**{model}**", model=model)
    grouped = part.groupby(["corpus", "input", "rows", "recipe"], as_index=False)
    show.table(
        grouped.agg(
            seeds=("seed", lambda seeds: ", ".join(map(str, seeds))),
            machines=("machine", ", ".join),
            minutes=("minutes", lambda times: ", ".join(f"{t:.1f}" for t in times)),
        ),
        caption=f"{model}: each seed's machine and training time.",
        source="From the records' manifests.",
        wrap=True,
    )

# %% [markdown]
# ## Models that were only scored
#
# Chapters {ref}`12 <other-models>` and {ref}`13 <other-tasks>` train no network. They score
# downloaded ones, on small samples.

# %% tags=["remove-input"]
scored = pd.DataFrame(
    {"model": m["spec"]["arguments"]["model"], "minutes": m["cpu_seconds"] / 60}
    for m in (record.manifest for record in store.recorded("measurement"))
    if "model" in m["spec"]["arguments"]
)
show.table(
    scored.groupby("model").sum().round().astype(int),
    caption="Each downloaded model, and the processor time of all its records.",
    source="From the records' manifests.",
    wrap=True,
)

# %% [markdown]
# ## Versions

# %% tags=["remove-input"]
versions = pd.DataFrame(m["libraries"] for m in manifests)
show.table(
    versions.apply(lambda column: ", ".join(sorted(set(column.dropna())))).to_frame(
        "version"
    ),
    caption="The libraries that made the recorded transformer runs.",
    source="From the records' manifests.",
)
