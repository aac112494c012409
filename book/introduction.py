# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (introduction)=
# # Stop Words and Shortcuts
#
# Take a film review. Delete the nouns and the adjectives and nearly everything else, keep only
# *stop words* such as "the", "of" and "was", and shuffle them. You would struggle to tell from the
# remains whether the writer liked the film.
#
# A classifier can, well above chance. That is the finding of a short paper by {cite:t}`liusie2022`,
# and it is unsettling for a reason that has little to do with films. If the emptiest words in the
# language give a label away, then a model can score well without doing the task. It has a
# {term}`shortcut`, and our test sets will not warn us.
#
# This book reproduces that paper, and then examines it with the tools of a master's lecture on
# significance testing and social bias {cite:p}`emerson`. Along the way it teaches a method that you
# can take to any data set and any model. The method is to keep three questions apart:
#
# 1. Does a shortcut **exist** in the data?
# 2. Are a model's predictions **associated** with it?
# 3. Does the model **use** it?

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Corpora, Folder, StudyName

corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # compared
study: StudyName = "cpu"  # cpu is scaled down; paper is the published recipe
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from

# %% [markdown]
# ## What we find

# %% tags=["remove-input"]
import numpy as np
import pandas as pd

from helpers import runs, show, stats
from helpers.bias import reliance
from helpers.data.corpora import corpus_label
from helpers.parameters import settle
from helpers.runs.claims import hardly_helps
from helpers.runs.study import CONTROL, METHODS, get_study, recorded, shifted

settle(globals())
store, plan = runs.Store(data_dir=data_dir), get_study(study)
counting = {
    c: store.evaluate(runs.Training(corpus=c, smoothing=0).on()) for c in corpora
}
neural = {c: recorded(store, plan.pretrained.training(c, "ssw").on()) for c in corpora}
exists = {
    "counting": counting,
    plan.pretrained.name: {c: s for c, s in neural.items() if s},
}
gains = [
    (corpus_label(c), name, *(100 * (np.array([s.accuracy, *s.interval]) - s.majority)))
    for name, results in exists.items()
    for c, s in results.items()
]

models = {
    "pretrained": plan.pretrained,
    "not pretrained": plan.random,
    "blind control": CONTROL,
}
pushes, pushed = {}, []
for name, system in models.items():
    for domain in ["imdb", "rt", "twitter"]:
        specs = [
            shifted(system.training("imdb"), domain, v)
            for v in ["push_up", "push_down"]
        ]
        if seeds := store.recorded_seeds(specs, (1, 2, 3)):
            up, down = (store.evaluate(spec, seeds=seeds) for spec in specs)
            pushes[domain, name] = reliance.push(up.probabilities, down.probabilities)
            pushed += [up, down]
shifts = [
    (*key, *(100 * np.array([one.effect, *one.interval])))
    for key, one in pushes.items()
]

columns = ["row", "series", "value", "low", "high"]
figure, (left, right) = show.panels(1, 2, height=4.0)
for axes, rows, title, label in [
    (left, gains, "Does the shortcut exist?", "Accuracy above the baseline (points)"),
    (
        right,
        shifts,
        "Do models use it?",
        "Shift towards “positive” (points)",
    ),
]:
    show.plots.dots(axes, pd.DataFrame(rows, columns=columns), label=label, reference=0)
    axes.set_title(title, fontweight="bold")
    axes.legend(
        loc="upper center", bbox_to_anchor=(0.45, -0.17), ncols=2, columnspacing=0.6
    )
show.figure(
    figure,
    caption="""Left: two classifiers that see only stop words, one that counts them and one a
    transformer, on each corpus. The baseline always gives the commonest answer. Right: transformers
    trained on whole imdb film reviews, and how far their output moves on three corpora when we
    change the stop words and nothing else. The blind control cannot see stop words. Points are
    percentage points, and lines are 95% intervals.""",
    alt="""Two dot plots. The left shows the gain in accuracy from stop words alone on each corpus.
    The right shows each model's shift on imdb, rt and twitter; the control's is zero.""",
    source=[exists, pushed],
)

clear = [c for c, s in counting.items() if s.interval[0] > s.majority]
rest = [corpus_label(c) for c in corpora if c not in clear]
best = max(clear or corpora, key=lambda c: counting[c].accuracy - counting[c].majority)
show.say(
    ("**The shortcut is real.** " if clear else "")
    + (
        "Simply counting stop words does not clearly beat the commonest answer on {rest}."
        if not clear
        else "Simply counting stop words beats the commonest answer on {count} of these {total} "
        "corpora, and reaches {top.accuracy:.0%} on {best}. "
        if len(corpora) > 1
        else "Simply counting stop words beats the commonest answer on {best}, and reaches "
        "{top.accuracy:.0%}. "
    )
    + "It does not clearly do so on {rest}, which is why a score must be read beside its baseline."
    * bool(clear and rest),
    count=len(clear),
    total=len(corpora),
    top=counting[best],
    best=corpus_label(best),
    rest=show.listed(rest),
)
if abroad := pushes.get(("twitter", "not pretrained")):
    show.say(
        ("**Ordinary models use it.** " if abroad.interval[0] > 0 else "")
        + "Train a transformer from scratch on film reviews, and its probability that a tweet is "
        "positive moves by {shift:.1f} points when only the stop words change. We had to intervene "
        "to see that: a model's answers can be associated with the stop words even when it is "
        "unable to read them.",
        shift=100 * abroad.effect,
    )
untreated = plan.random.training("imdb")
home, away = (recorded(store, untreated.on(c)) for c in ["imdb", "twitter"])
cured = [
    recorded(store, untreated.replace(mitigation=method).on("twitter"))
    for method in METHODS.values()
]
if home and away and all(cured):
    lost = home.accuracy - away.accuracy
    gains = [stats.mcnemar_test(one.correct, away.correct) for one in cured]
    show.say(
        ("**Removing it hardly helps.** " if hardly_helps(gains, lost) else "")
        + "That model loses {lost:.1f} points of accuracy when it moves from reviews to tweets. We "
        "try {count} ways of taking the shortcut out, and the best changes its accuracy on tweets "
        "by {regained:+.1f}.",
        lost=100 * lost,
        count=len(cured),
        regained=100 * max(gain.effect for gain in gains),
    )

# %% [markdown]
# The transformers in the shipped results are **scaled down**, so that anyone can repeat them
# without a GPU. Each figure says underneath what it rests on, and the {ref}`status page <status>`
# lists what has been run and what has not.
#
# ## How to read it
#
# The chapters are essays with code in them, and each takes up to an hour, before its exercises.
# They assume some Python, some probability, and a first course in machine learning.
#
# | If you want to | Read |
# |---|---|
# | understand the paper | {ref}`chapters 1 to 5 <spurious-correlations>`, in order |
# | learn to test a difference between two systems | {ref}`chapters 6 and 7 <significance>` |
# | know which of the paper's claims hold | {ref}`chapter 8 <claims-tested>` |
# | remove a shortcut | {ref}`chapter 9 <mitigation>` |
# | think about whom a model fails | {ref}`chapter 10 <social-bias>` |
# | check your own data this afternoon | {ref}`chapter 11 <audit>` |
#
# ## How to re-run it
#
# Apart from figures quoted from published work, no result in this book was typed in. The tables,
# the figures and the sentences that report them are computed when the book is built, so they change
# when you change the question. In a copy of the project, this installs everything and builds the
# book:
#
# ```bash
# make book
# ```
#
# Every chapter begins with a cell of parameters. These commands run one chapter with a sentence of
# your own, and another on a file of your own:
#
# ```bash
# source .venv/bin/activate
# stopword-bias run 02 -p sentence "It was not for me." -o mine.html
# stopword-bias run 03 -p corpus reviews.csv -p corpora reviews.csv -o mine.ipynb
# ```
#
# Slow results are stored as {term}`records <record>`, so the default book needs no GPU and none of
# the paper's corpora. If you ask for something that is not recorded, it is computed. The manual
# describes the {doc}`commands <../docs/commands>` and
# {doc}`where the data come from <../docs/data>`.
#
# ## How to teach from it
#
# Each chapter states its aims, its prerequisites and its length, and ends with questions on common
# misconceptions and with exercises whose solutions fold away. The {ref}`teaching guide <teaching>`
# has plans for one lecture, a two-hour lab and a three-week unit, and five projects with a marking
# scheme. `stopword-bias handouts course` writes slides, and notebooks that check a student's
# answers.
#
# The built book is a folder of static pages that makes no network request, so it works from a
# memory stick in a room with no connection.
