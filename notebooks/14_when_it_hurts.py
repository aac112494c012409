# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (when-it-hurts)=
# # When does a shortcut hurt?
#
# We are left with a puzzle. Models plainly use the stop words ({ref}`chapter 5 <out-of-domain>`),
# and yet taking them away wins back almost nothing ({ref}`chapter 9 <mitigation>`). Is this
# shortcut harmless by nature, or is there just too little of it?
#
# A toxicologist would answer by changing the dose. We can do the same without forging a word, by
# *choosing* which real reviews a model learns from. At each dose we train a model and a twin that
# is blind to the shortcut, and see when the twin pulls ahead. And since we know which of the two is
# innocent, we can also mark the book's instruments against the truth.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to vary the strength of a shortcut in real data, to separate its harm from that
# of its companions, and to test a measure on cases whose answer is known.
#
# **You need** the {term}`push` and the {term}`control model`, the cures of chapter 9, and
# {ref}`paired tests <significance>`.
#
# **Time:** about 40 minutes, and 25 more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import (
    CorpusName,
    Count,
    CueName,
    Device,
    Doses,
    Folder,
    Seeds,
    StopWords,
)

# The live experiment
corpus: CorpusName = "starter"  # two classes; may be a file of your own
cue: CueName = "stopwords"  # or punctuation, first_word, phrase:WORDS, a,list
stop_words: StopWords = "english"  # an NLTK language, or a file of words
doses: Doses = [0.5, 0.64, 0.8, 0.95]  # how often the cue agrees with the label
size: Count = 4000  # training texts at each dose, if the corpus has enough
samples: Seeds = [1, 2, 3]  # the seeds that choose those texts

# The transformers
seeds: Seeds = [1, 2, 3, 4, 5]  # those that are recorded are used
train_study: bool = False  # train the seeds that are not recorded: hours
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records; for transformers, only with train_study

# %%
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

import helpers
from helpers import runs, show
from helpers.bias.doses import dosed, largest_size, with_agreement
from helpers.data.rows import sample
from helpers.parameters import settle
from helpers.text.stopwords import is_negation

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% tags=["remove-input"]
import warnings
from itertools import product

from helpers.data.corpora import corpus_label
from helpers.study.measurements import doses as measurements
from helpers.study.systems import DOSED, DOSED_CONTROLS, DOSES

warnings.simplefilter("ignore", helpers.stats.SmallSampleWarning)  # we mark single runs
if len(classes := store.corpus(corpus).classes) != 2:
    raise helpers.InputError(
        f"A dose needs two classes, but {corpus_label(corpus)} has {len(classes)}: "
        f"{show.listed(classes)}. Keep two of them, or merge them into two."
    )

# %% [markdown]
# ## A dose of real text
#
# <!-- slide
# Score each text by the cue alone, and cut the scores at their median.
# - The cue **helps** a text whose score is on the side of its label, and **misleads** the others.
# - The **dose** is the share of training texts that it helps.
# [sentence]
# -->
#
# We score each text by the cue alone, and cut the scores at their median in the training texts.
# Then a text is of one of two kinds. Either its score is on the side of its label, and the shortcut
# *helps*, or it is on the other side, and the shortcut *misleads*. Negations stay out of the cue,
# since a model is right to use those.

# %%
reviews = store.corpus(corpus)
train, test = sample(reviews.train, 3 * size), sample(reviews.test, 3000)
empty = [w for w in helpers.load_stop_words(stop_words) if not is_negation(w)]
my_cue = helpers.fit_cue(cue, train.text, train.label, stop_words=empty)
train, test = with_agreement(my_cue, train, test)
pd.crosstab(train.label, train.agrees)

# %% tags=["remove-input"]
own_rate, n = train.agrees.mean(), min(size, largest_size(train, doses))
if n < 20 or test.agrees.value_counts().reindex([True, False], fill_value=0).min() < 5:
    raise helpers.InputError(
        f"Too few texts to set these doses: the cue agrees with {own_rate:.0%} of {len(train):,} "
        "training labels. Each class needs texts that it helps and texts that it misleads, and so "
        "does the test split. Give more rows, a larger size, or doses nearer to that rate."
    )
show.say(
    """In {corpus} the cue agrees with {rate:.0%} of the labels. That is the corpus's own *dose*. To
    make any other, we draw `n` texts, here {n:,}, and take more of one kind and fewer of the other.
    The classes stay equal in size, and no text is edited.""",
    corpus=corpus_label(corpus),
    rate=own_rate,
    n=n,
)

# %% [markdown]
# <!-- slide: Choosing the highest dose
# We choose among real texts, and edit none.
# [code]
# [output]
# -->

# %%
strong = dosed(train, max(doses), n, seed=samples[0])
pd.crosstab(strong.label, strong.agrees)

# %% [markdown]
# ## A model and its twin
#
# <!-- slide
# - Choosing reviews by their stop words also chooses their content.
# - So each model gets a **blind twin**: the same texts, with the cue taken out.
# - The *gap* between them is the cue's doing.
#
# Accuracy (%) of two logistic regressions, on the test texts as they come:
# [output]
# -->
#
# It is tempting to train on each dose and watch the accuracy fall. But choosing reviews by their
# stop words also chooses their content, as we saw when even a blind model was
# {term}`associated <association>` with the score. A narrower sample would hurt any model.
#
# So each model gets a {term}`blind twin`, which learns from the same texts with the cue taken out.
# Whatever the choice of texts does to one, it does to the other. The *gap* between them is the
# cue's doing. Here both are logistic regressions on words and punctuation marks. (Taking out
# the stop words takes the marks too. At a dose of 0.5 we can see whether that matters.)


# %%
def features(prepare):
    words = TfidfVectorizer(token_pattern=r"[\w']+|\S")
    return words.fit_transform(prepare(train.text)), words.transform(prepare(test.text))


inputs = {"model": features(list), "twin": features(my_cue.remove)}


def experiment(dose, seed):
    rows, right = dosed(train, dose, n, seed), {}
    for name, (known, asked) in inputs.items():
        fitted = LogisticRegression().fit(known[rows.index], rows.label)
        right[name] = (fitted.predict(asked) == test.label).astype(float)
    return test[["agrees"]].assign(dose=dose, run=seed, example=test.index, **right)


live = pd.concat(experiment(dose, seed) for dose in doses for seed in samples)
(100 * live.groupby("dose")[["model", "twin"]].mean()).round(1)

# %% [markdown]
# <!-- slide: Who gains, and who pays?
# [table]
# . . .
# [sentence]
# -->
#
# Those are accuracies on the test texts as they come: only the training texts were chosen. An
# average can hide a gain and a loss, so we also give the gap on each kind of text. The intervals
# cover the luck of the sample as well as that of the test texts.


# %%
def gaps(table):
    table = table.assign(score=table.twin - table.model, test_set=table.dose)
    kinds = {"misleads": ~table.agrees, "all texts": slice(None), "helps": table.agrees}
    found = {}
    for kind, rows in kinds.items():
        tested = helpers.compare(table[rows].assign(system="gap"), against=0)
        found[kind] = tested.effects["gap"]
    return pd.DataFrame(found)


linear = gaps(live)

# %% tags=["remove-input"]
computed = f"""Computed now: logistic regression on {n:,} texts of {corpus_label(corpus)}, in
{len(samples)} samples; {len(test):,} test rows."""
show.table(
    linear.rename(index="dose {}".format),
    caption="""The twin's accuracy less the model's, in points, with 95% intervals. Above zero,
    seeing the cue does harm.""",
    source=computed,
)
nearest = min(doses, key=lambda dose: abs(dose - own_rate))
natural, highest = linear.loc[nearest], linear.loc[max(doses)]
slight = max(map(abs, natural["all texts"].interval)) < 0.02
poison = highest["all texts"].interval[0] > 0.02
show.finding(
    abs(nearest - own_rate) < 0.02
    and slight
    and poison
    and natural.misleads.interval[0] > 0 > natural.helps.effect,
    """At {nearest}, which is about the corpus's own dose, the model loses {natural.misleads:points}
    points to its twin where the cue misleads. It wins some back where the cue helps, and those
    texts are commoner, so the average hardly moves. That is chapter 9's result again. At {top},
    the books no longer balance. The loss on the misleading texts is {highest.misleads:points}
    points, and **the model is {overall:points} points worse overall**.""",
    otherwise="""At a dose of {top}, the twin leads by {overall} points on all the texts, which is
    {overall:side}, and by {highest.misleads} where the cue misleads.""",
    nearest=nearest,
    natural=natural,
    top=max(doses),
    highest=highest,
    overall=highest["all texts"],
)

# %% [markdown]
# ## The same question, asked of transformers
#
# <!-- slide
# Small transformers, each beside its twin, on 6,000 imdb reviews at each dose.
# [figure]
# -->
#
# A linear model has no choice but to add up its words. A transformer might learn to look past them,
# and a pretrained one already knows better evidence. So we repeat the experiment with RIT-tiny and
# BERT-tiny, each beside its twin, on 6,000 imdb reviews at each dose. Whatever your parameters,
# this section and the next two are about imdb and its stop words.

# %% tags=["remove-input"]
agrees = store.measure(measurements.agreement, corpus="imdb").table.agrees


def recorded(system, domain, view):
    at_doses = {dose: system.variant(system.name, dose=dose) for dose in DOSES}
    options = dict(seeds=seeds, required=train_study)
    return pd.concat(
        store.results([one], "imdb", [domain], [view], **options).assign(dose=dose)
        for dose, one in at_doses.items()
    )


def per_text(results, view="standard"):
    parts = {
        dose: runs.by_example(rows, view) for dose, rows in results.groupby("dose")
    }
    table = pd.concat(parts, names=["dose"]).reset_index("dose")
    return table.set_index(["dose", "run", "example"]).score


home, abroad, pushes, done, sources = {}, {}, {}, [], []
for model, twin in zip(DOSED, DOSED_CONTROLS, strict=True):
    asked = [(s, d, "standard") for d in ["imdb", "yelp-sample"] for s in (model, twin)]
    parts = [recorded(*one) for one in [*asked, (model, "imdb", "push")]]
    counts = pd.concat(parts).seed.value_counts()
    whole = sorted(counts.index[counts == len(parts) * len(DOSES)])
    if not whole:
        continue
    name, parts = model.name.split()[0], [part[part.seed.isin(whole)] for part in parts]
    for place, both in [(home, parts[:2]), (abroad, parts[2:4])]:
        right = dict(zip(["model", "twin"], map(per_text, both), strict=True))
        place[name] = pd.DataFrame(right).reset_index()
    home[name]["agrees"] = home[name].example.map(agrees)
    pushes[name] = per_text(parts[4], "push")
    done += product([model, twin], DOSES, whole)
    sources += parts
if not done:
    raise helpers.InputError("These seeds are not recorded. Set train_study.")

curves = {"Logistic regression": linear} | {name: gaps(t) for name, t in home.items()}
figure, grid = show.panels(1, len(curves), height=3.5, sharey=True)
looks = {"misleads": "C3s-", "all texts": "ko-", "helps": "C2^--"}
for axes, (name, curve) in zip(grid, curves.items(), strict=True):
    for kind, look in looks.items():
        points = (
            pd.DataFrame([(r.effect, *r.interval) for r in curve[kind]], curve.index)
            * 100
        )
        (line,) = axes.plot(points[0], look, markersize=4, label=kind)
        axes.fill_between(
            points.index, points[1], points[2], color=line.get_color(), alpha=0.15, lw=0
        )
    axes.axhline(0, color="grey", linewidth=1)
    axes.axvline(own_rate if curve is linear else DOSES[1], color="grey", linestyle=":")
    show.label(axes, x="Dose", title=name)
grid[0].set_ylabel("Twin's lead (points)")
show.figure(
    figure,
    caption="""What seeing the cue costs, against how often it agreed with the training labels: on
    the test texts where it misleads, on all of them, and where it helps. The dotted line is the
    corpus's own dose. Bands are 95% intervals over texts and seeds.""",
    alt="For three models, the blind twin's lead against the dose, on three sets of test texts.",
    source=[sources, computed],
)

# %% [markdown]
# <!-- slide: Five planned claims, each a change from the dose of 0.5
# [table]
# -->
# <!-- slide: What the planned tests say
# [sentences]
# -->
#
# Before these runs, we wrote five claims and their tests into {doc}`a plan <../docs/methods>`. A
# transformer's twin also loses the punctuation, and fits more of a long review into its input, so
# the two may differ at any dose. Each claim is therefore about a *change* from the dose of 0.5, at
# which the score says nothing of the label. For each model, `home` and `abroad` are tables like
# `live`, from imdb and yelp-sample, and `pushes` holds each text's shift.


# %%
def gap(table):
    return table.set_index(["dose", "run", "example"]).eval("twin - model")


def claims(name):
    here, there, misled = home[name], abroad[name], home[name].query("not agrees")
    return {
        "A larger dose is used more": pushes[name][0.95] - pushes[name][0.5],
        "It hurts where the score misleads": gap(misled)[0.95] - gap(misled)[0.5],
        "It hurts on average at home": gap(here)[0.95] - gap(here)[0.5],
        "It hurts on average abroad": gap(there)[0.95] - gap(there)[0.5],
        "imdb's own dose hurts on average": gap(here)[0.64] - gap(here)[0.5],
    }


changes = pd.concat({name: pd.concat(claims(name)) for name in home})
changes = changes.rename_axis(["system", "test_set", "run", "example"])
planned = helpers.compare(changes.reset_index(name="score"), against=0)

# %% tags=["remove-input"]
said = {"better": "holds", "worse": "reversed", "alike": "too small to matter"}
card = planned.comparisons.set_index(["test_set", "first"]).replace({"verdict": said})
card["seeds"] = planned.systems.set_index(["test_set", "system"]).runs
card.loc[card.seeds < 3, "verdict"] = "too few seeds"
show.table(
    card.rename(columns={"result": "effect", "corrected": "p"})[
        ["verdict", "effect", "p", "seeds"]
    ],
    formats={"p": "p"},
    sections=True,
    caption="""The planned tests, in points, with 95% intervals, and p-values after Holm's
    correction. The first claim is about the push, and the others about the twin's lead.""",
    source=sources,
)
if len(card) < 10 or card.seeds.min() < 5:
    show.say(
        """**These verdicts are not final.** The plan asks for five seeds of both models, and not
        all of them are on this page."""
    )
USED, MISLED, HOME, ABROAD, OWN = claims(next(iter(home)))
effect, holds = card.result, card.verdict == "holds"
milder = (
    list(home) == ["RIT-tiny", "BERT-tiny"]
    and holds[USED].all()
    and list(holds[MISLED]) == [True, False]
    and not holds[[HOME, ABROAD, OWN]].any()
)
show.finding(
    milder,
    """**Both transformers use a stronger shortcut far more, and RIT-tiny pays for it where it
    misleads.** On those reviews its twin's lead grows by {misled[0]:points} points. For the
    pretrained BERT-tiny it grows by {misled[1]:points}, which does not survive the correction.""",
    otherwise="""For {names}, from the lowest dose to the highest, the twin's lead on the reviews
    that mislead changes by {misled} points.""",
    names=list(home),
    misled=list(effect[MISLED]),
)
near = card.corrected.between(0.05, 0.06)
show.finding(
    milder and near[MISLED, "BERT-tiny"] and near[HOME, "RIT-tiny"],
    """We also expected harm on average, and **have not shown it**, at home or abroad. On all of
    imdb the leads grow by {overall} points. The first narrowly fails the corrected test, as
    BERT-tiny's loss did above. It is tempting to add seeds until both pass, but a test that may be
    retaken raises more false alarms than its level allows. The plan says five, so they stay open.
    At imdb's own dose the changes are {own} points.""",
    otherwise="On all the reviews it changes by {overall} points.",
    overall=list(effect[HOME]),
    own=list(effect[OWN]),
)

# %% [markdown]
# ## Marking the instruments
#
# <!-- slide
# Four ways to ask whether a model follows a cue:
# - Two only **watch** its answers: the paper's departure, and the association.
# - Two **intervene**: the push, and the word effects.
#
# No twin can use a word that it never sees. How often does each instrument accuse one?
# -->
#
# The book has four ways to ask whether a model follows a cue. Two only watch its answers: the
# paper's departure, and the {term}`association`. Two intervene: the push, and the
# {term}`word effects <word effect>`. Until now we could try them on a handful of innocent models.
# Here we have many, since no twin can use a word that it never sees.
#
# We give each instrument every run, one at a time, and count how often it *accuses* the run: how
# often it finds, at the 5% level, that the run follows the stop words.
#
# <!-- slide: The innocent
# [table, rows 1-2]
# -->
# <!-- slide: The models that see
# [table, rows 3-4]
# -->
# <!-- slide: Which instruments can we trust?
# [sentence]
# -->

# %% tags=["remove-input"]
tried = store.measure(measurements.linear_accused, corpus="imdb")
marks = [tried.table.assign(kind="logistic regression")]
for system, dose, seed in done:
    training = system.training("imdb", dose=dose, seed=seed)
    row = store.measure(measurements.accused, training=training).table
    marks.append(
        row.assign(kind="transformers", dose=dose, blind=system in DOSED_CONTROLS)
    )
marks, instruments = pd.concat(marks), list(row.columns)
who = marks.blind.map({True: "Blind twins: ", False: "Models that see: "}) + marks.kind
groups = marks.groupby([who, marks.dose.map("dose {}".format)])[instruments]
show.table(
    groups.agg(lambda accused: f"{accused.sum()} of {len(accused)}"),
    sections=True,
    caption="""How many runs each instrument accuses, on imdb. A twin should never be accused. At a
    dose of 0.5, a model that sees has no reason to follow the score, so that row has no right
    answer. All the runs meet the same test texts, so their luck is partly shared.""",
    source=[sources, tried],
)
framed = marks[marks.blind][instruments].mean()
caught = marks[~marks.blind & (marks.dose > 0.5)][instruments].mean()
undosed = marks[~marks.blind & (marks.dose == 0.5)][instruments].mean()
show.finding(
    framed[["push", "word effects"]].max() == 0
    and framed[["departure", "association"]].min() > 0.25
    and caught["push"] > 0.9
    and undosed["word effects"] > 0.5 > undosed["push"],
    """**The instruments that only watch accuse the innocent.** Departure accuses
    {framed[departure]:.0%} of the twins, and association {framed[association]:.0%}. They are at
    their worst where the dose is high, which is just where we would turn to them. The push and the
    word effects accuse none, and cannot. Above a dose of 0.5, they catch {caught[push]:.0%} and
    {caught[word effects]:.0%} of the models that see. But at 0.5, the word effects still accuse
    {undosed[word effects]:.0%} of those, and the push {undosed[push]:.0%}. A rank correlation can
    find the faintest habit, so ask the push how large it is.""",
    otherwise="""In the table's order, the instruments accuse {twins:.0%} of the twins, and
    {others:.0%} of the models that see, above a dose of 0.5.""",
    framed=framed,
    caught=caught,
    undosed=undosed,
    twins=list(framed),
    others=list(caught),
)

# %% [markdown]
# ## Now that there is something to cure
#
# <!-- slide
# Chapter 9's five cures, given to the logistic regression at the highest dose.
# [table]
# [sentence]
# -->
#
# In chapter 9 the five cures had little to win back. At the highest dose there is more. We give
# them to the logistic regression, and let each know only what its owner would: the chosen training
# reviews, and validation reviews of the same dose.

# %%
treated = store.measure(
    measurements.linear_cures, corpus="imdb", other_corpus="yelp-sample"
)
cures = helpers.compare(treated.table, against="untreated", paired_runs=True).effects

# %% tags=["remove-input"]
show.table(
    cures.unstack(sort=False),
    caption="""The gain in accuracy over the untreated model at a dose of 0.95, in points, with 95%
    intervals over 2,000 test texts and five samples. Dropping gives the twin.""",
    source=treated,
)
gains = cures.map(lambda result: result.effect).unstack()
best, worst = gains.idxmax(), gains["yelp-sample"].idxmin()
show.finding(
    gains.imdb.min() > 0
    and list(best) == ["reweighting", "dropping"]
    and gains["yelp-sample"][worst] < 0,
    """On imdb every cure helps, and **reweighting wins back the most**: {at_home:points} points.
    Perhaps it also makes up for the narrow choice of reviews, as the twin cannot. On yelp-sample,
    **dropping** does best, with {away:points}, while {worst} changes the accuracy by {least}. Here,
    where the shortcut is a list of words, the blunt cure travels best.""",
    otherwise="The largest gain is {at_home} points on imdb, and {away} on yelp-sample.",
    at_home=cures[best["imdb"], "imdb"],
    away=cures[best["yelp-sample"], "yelp-sample"],
    worst=worst,
    least=cures[worst, "yelp-sample"],
)

# %% [markdown]
# ## Summary
#
# <!-- slide
# [sentence]
# -->

# %% tags=["remove-input"]
show.finding(
    slight and poison and milder,
    """**The dose makes the poison.** At the rate at which stop words agree with the labels of film
    reviews, a model's losses on the texts that they mislead are about repaid on the others. Raise
    that rate to {top}, with real reviews and no edits, and a linear model falls {overall:points}
    points behind its blind twin. So the paper's worry is sound, and its corpus is a mild case.
    The small transformers seem to take the dose better. RIT-tiny clearly pays on the texts that
    mislead, but for both, harm on average is open.""",
    otherwise="""In {corpus}, at a dose of {top}, the blind twin leads the logistic regression by
    {overall} points.""",
    corpus=corpus_label(corpus),
    top=max(doses),
    overall=highest["all texts"],
)

# %% [markdown]
# <!-- slide: The whole method
# 1. Does the shortcut **exist**? Use a held-out test.
# 2. Do not be content with **association**.
# 3. Does the model **use** it? Change it.
# 4. Does it do **harm**? Ask a blind twin, apart for the texts that it helps and misleads.
# [code]
# -->
#
# That completes the method. Ask whether a shortcut **exists**, by a held-out test. Do not be
# content with **association**. Ask whether the model **uses** it, by changing it. And ask whether
# it does **harm**, against a blind twin, apart for the texts that it helps and those that it
# misleads. To ask the last question of your own data:
#
# ```bash
# stopword-bias run 14 -p corpus reviews.csv -p cue punctuation -o doses.html
# ```
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: accuracy falls as the dose rises. Is that the shortcut's harm?
# Not all of it. The twin's accuracy can fall too, because the chosen texts are less varied. Only
# the gap between the two is the cue's doing.
# ```
#
# ```{dropdown} Check yourself: the average gap is zero. Is the shortcut harmless?
# Only for this mixture of texts, and only on average. The texts that it misleads still pay, and a
# new audience may write more of them.
# ```
#
# ## Glossary
#
# ```{glossary}
# dose
#   The share of the training texts in which a cue's score is on the side of the label.
#
# blind twin
#   A model with the same recipe and the same training texts as another, from which a cue is hidden.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: break-even
# A twin leads by 6 points on the texts that a cue misleads, and trails by 2 on the others. For what
# share of misleading texts do the two models tie?
# ```
#
# ```{solution} break-even
# :class: dropdown
# For a share $m$, the gap is $6m - 2(1 - m)$, which is zero at $m = 1/4$. With more such texts than
# that, the twin wins.
# ```
#
# ```{exercise}
# :label: fooled-by-validation
# The owner of a corpus with the highest dose would validate on texts of that same dose. From
# `live`, work out the twin's lead on such a validation set. Which model would the owner choose?
# ```
#
# ```{solution-start} fooled-by-validation
# :class: dropdown
# ```

# %%
top = live[live.dose == max(doses)]
lead = (top.twin - top.model).groupby(top.agrees).mean()
on_validation = max(doses) * lead[True] + (1 - max(doses)) * lead[False]
print(f"The twin's lead would be {100 * on_validation:+.1f} points.")

# %% [markdown]
# A validation set with the same dose has few of the texts that pay. If the lead there is below
# zero, it prefers the model that uses the shortcut, however badly that model does elsewhere.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: dose-in-the-wild
# We raised the dose on purpose. Describe a way of collecting a corpus that would raise it by
# accident, and a check that would reveal it.
# ```
#
# ```{solution} dose-in-the-wild
# :class: dropdown
# Take the classes from different places, such as complaints from a help desk and praise from a
# brochure. Each source has its own style, so the stop words will agree with nearly every label. An
# {ref}`audit <audit>` would show that they alone predict it well. A good answer also says how to
# collect some texts that go the other way.
# ```
