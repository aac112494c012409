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
# and yet hiding them wins back almost nothing ({ref}`chapter 9 <mitigation>`). Is this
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
# **You need** the {term}`push`, the {term}`blind twin` and the cures of chapter 9, and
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
samples: Seeds = [1]  # the seeds that choose those texts

# The transformers
seeds: Seeds = [1, 2, 3, 4, 5]  # those that are recorded are used
train_study: bool = False  # train the seeds that are not recorded: hours
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records; for transformers, only with train_study

# %%
import pandas as pd

import helpers
from helpers import runs, show
from helpers.bias.doses import dosed, size_for
from helpers.bias.harm import Harm
from helpers.data.rows import sample
from helpers.parameters import settle

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% [markdown]
# ## A dose of real text
#
# <!-- slide
# Score each text by the cue alone, and cut the scores at their median.
# - The cue **helps** a text whose score is on the side of its label, and **misleads** the others.
# - The **dose** is the share of training texts that it helps.
# [code]
# [output]
# -->
#
# We score each text by the cue alone, and cut the scores at their median in the training texts.
# Then a text is of one of two kinds. Either its score is on the side of its label, and the shortcut
# *helps*, or it is on the other side, and the shortcut *misleads*. Negations stay out of the cue,
# since a model is right to use those. The share that it helps is the corpus's own *dose*.

# %%
reviews = store.corpus(corpus)
train, test = sample(reviews.train, 3 * size), sample(reviews.test, 2000)
my_cue = helpers.fit_cue(cue, train.text, train.label, stop_words=stop_words)
train = train.assign(agrees=my_cue.agrees(train.text, train.label))
print(f"The dose is {train.agrees.mean():.2f}.")

# %% [markdown]
# <!-- slide: Choosing the highest dose
# We choose among real texts, and edit none.
# [code]
# [output]
# -->
#
# To make any other dose, we draw `n` texts, and take more of one kind and fewer of the other. The
# classes stay equal in size, and no text is edited.

# %%
n = size_for(train, doses, at_most=size)
strong = dosed(train, max(doses), n, seed=samples[0])
pd.crosstab(strong.label, strong.agrees)

# %% [markdown]
# ## A model and its twin
#
# <!-- slide
# - Choosing reviews by their stop words also chooses their content.
# - So each model gets a **blind twin**: the same texts, with the cue hidden.
# - The *gap* between them is the cue's doing.
# [code]
# [output]
# -->
#
# It is tempting to train on each dose and watch the accuracy fall. But choosing reviews by their
# stop words also chooses their content, as we saw when even a blind model was
# {term}`associated <association>` with the score. A narrower sample would hurt any model.
#
# So each model gets a {term}`blind twin`, which learns from the same texts with the cue hidden.
# Whatever the choice of texts does to one, it does to the other, and the *gap* between them is the
# cue's doing. This is what the twin is given. (scikit-learn's default vectorisers skip the `_`.)

# %%
opening = " ".join(strong.text.iloc[0].split()[:16])
print(opening, *my_cue.hide([opening]), sep="\n")

# %% [markdown]
# <!-- slide: One dose
# [code]
# [sentence]
# -->
#
# `helpers.harm` takes a recipe, here a logistic regression on words, and trains both. Only the
# training texts were chosen: the test texts are taken as they come.

# %%
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

recipe = make_pipeline(TfidfVectorizer(), LogisticRegression())


def experiment(dose):
    return Harm.pooled(
        helpers.harm(recipe, dosed(train, dose, n, seed), test, my_cue, seeds=[seed])
        for seed in samples
    )


live = {dose: experiment(dose) for dose in doses}
live[max(doses)]

# %% [markdown]
# <!-- slide: Who gains, and who pays?
# [table]
# . . .
# [sentence]
# -->
#
# An average can hide a gain and a loss, so we keep the two kinds of text apart, at every dose.

# %%
linear = pd.DataFrame({dose: found.effects for dose, found in live.items()}).T

# %% tags=["remove-input"]
from helpers.data.corpora import corpus_label
from helpers.wording import count

computed = f"""Computed now: logistic regression on {n:,} texts of {corpus_label(corpus)}, in
{count(len(samples), "sample")}; {len(test):,} test rows."""
show.table(
    linear.rename(index="dose {}".format),
    save_as="harm",
    values=linear.rename_axis("dose"),
    caption="""The twin's accuracy less the model's, in points, with 95% intervals. Above zero,
    seeing the cue does harm.""",
    source=computed,
)
nearest = min(doses, key=lambda dose: abs(dose - train.agrees.mean()))
natural, highest = live[nearest], live[max(doses)]
show.finding(
    abs(nearest - train.agrees.mean()) < 0.02
    and abs(natural.overall.effect) < 0.02 < highest.overall.interval[0]
    and natural.misleads.interval[0] > 0 > natural.helps.effect,
    """At {nearest}, which is about the corpus's own dose, the model loses {natural.misleads:points}
    points to its twin where the cue misleads. It wins some back where the cue helps, and those
    texts are commoner, so the average hardly moves. At {top}, the books no longer balance. The loss
    on the misleading texts is {highest.misleads:points} points, and **the model is
    {highest.overall:points} points worse overall**.""",
    otherwise="""At a dose of {top}, the twin leads by {highest.overall} points on all the texts,
    which is {highest.overall:side}.""",
    nearest=nearest,
    natural=natural,
    top=max(doses),
    highest=highest,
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
# BERT-tiny, on 6,000 imdb reviews at each dose. Each twin reads the same 256 tokens of a review as
# its model, with the stop words hidden. Whatever your parameters, the rest of this chapter is about
# imdb and its stop words.

# %%
from helpers.study.harms import DOSES, LINEAR, TRANSFORMERS, Harms

recorded = Harms(store, seeds)
home = {
    (name, d): recorded.transformer(name, d) for name in TRANSFORMERS for d in DOSES
}
curves = pd.DataFrame({key: found.effects for key, found in home.items()}).T
home["RIT-tiny", 0.95]

# %% tags=["remove-input"]
figure, grid = show.panels(1, 2, height=3.5, sharey=True)
looks = {"misleads": "C3s-", "all texts": "ko-", "helps": "C2^--"}
for axes, name in zip(grid, TRANSFORMERS, strict=True):
    for kind, look in looks.items():
        show.plots.band(axes, curves.loc[name, kind], look, label=kind)
    axes.axvline(DOSES[1], color="grey", linestyle=":")
    show.label(axes, x="Dose", title=name)
grid[0].set_ylabel("Twin's lead (points)")
show.figure(
    figure,
    caption="""What seeing the stop words costs, against how often they agreed with the training
    labels: on the test texts where they mislead, on all of them, and where they help. The dotted
    line is imdb's own dose. Bands are uncorrected 95% intervals over texts and seeds.""",
    alt="For two transformers, the twin's lead against the dose, on three sets of test texts.",
    source=home,
)

# %% [markdown]
# <!-- slide: Three planned claims, at a dose of 0.95
# [table]
# [sentence]
# -->
#
# Before we trained these twins, we wrote three claims about the right-hand end of those curves into
# {doc}`a plan <../docs/methods>`. Each says that the gap is above zero, and the six tests are
# corrected together.

# %%
from helpers.study.verdicts import judged

claims = {}
for name in TRANSFORMERS:
    here = home[name, 0.95].gaps.set_index(["run", "example"])
    there = recorded.transformer(name, 0.95, "yelp-sample").gaps
    claims[f"{name}, where the score misleads"] = here.query("not agrees").score
    claims[f"{name}, on all of imdb"] = here.score
    claims[f"{name}, on yelp-sample"] = there.set_index(["run", "example"]).score
planned = judged(claims)

# %% tags=["remove-input"]
highest_dose = [home[name, 0.95] for name in TRANSFORMERS]
show.table(
    planned,
    save_as="planned",
    formats={"p": "p"},
    caption="""The planned tests: the twin's lead in points, with 95% intervals, and p-values after
    Holm's correction. They are final only with five seeds.""",
    source=highest_dose,
)
show.finding(
    list(planned.verdict) == ["holds", "open", "holds", "holds", "open", "open"],
    """**Both transformers pay where the score misleads**: RIT-tiny {misled[0]:points} points, and
    BERT-tiny {misled[1]:points}. On average at home the question stays open for both, since the
    texts that are helped win much of that back. (RIT-tiny's interval just clears zero, but its test
    does not survive the correction.) Abroad, RIT-tiny is {abroad:points} points worse overall, and
    BERT-tiny's case is open.""",
    otherwise="Of these six claims, {held} hold.",
    misled=[found.misleads for found in highest_dose],
    abroad=planned.effect["RIT-tiny, on yelp-sample"],
    held=(planned.verdict == "holds").sum(),
)

# %% [markdown]
# That was our second plan. The first had a worse twin, which *dropped* the stop words and so read
# further into each review. It allowed for that by testing how the gap changes from a dose of 0.5.
# Those tests were planned too, so we owe you their results. (The manual explains
# {doc}`the degrees of freedom <../docs/statistics>` on which two of them turn.)

# %% tags=["remove-input"]
earlier = recorded.earlier_plan()
passed, near = (
    earlier.verdict == "better",
    earlier[earlier.corrected.between(0.05, 0.06)],
)
show.finding(
    passed[:, "used more"].all()
    and passed.sum() == 3
    and passed["RIT-tiny", "misled"]
    and set(near.index) == {("BERT-tiny", "misled"), ("RIT-tiny", "at home")},
    """Three of its ten claims held: both models used a larger dose more, with pushes that grew by
    {used:points} points, and RIT-tiny paid where the score misleads. Two narrowly failed, with
    {near:p}: that BERT-tiny pays there too, and that RIT-tiny pays on average. Those two are
    sensitive to our cautious degrees of freedom: Satterthwaite's usual rule gives {bolder:p}. But a
    test may not be changed once its result is known, so they stay open. Nor did the other five
    hold: BERT-tiny's harm on average, and each model's harm abroad and at imdb's own dose.""",
    otherwise="With these seeds, {count} of its ten claims hold.",
    used=list(earlier.difference[:, "used more"]),
    near=list(near.corrected),
    bolder=list(near.bolder),
    count=passed.sum(),
)

# %% [markdown]
# ## How much depends on the model?
#
# <!-- slide
# Six linear models and two transformers, on the same reviews, at a dose of 0.95.
# [figure]
# -->
#
# Our logistic regression had scikit-learn's default penalty, which is strong, and so favours common
# words. Before we draw a moral about linear models and transformers, we should try some others. We
# give six of them the transformers' reviews, at the highest dose.

# %%
overall = {name: recorded.linear(name, 0.95).overall for name in LINEAR}
sizes = pd.Series({name: result.effect for name, result in overall.items()})
least, most = sizes.min(), sizes.max()
overall |= {name: home[name, 0.95].overall for name in TRANSFORMERS}

# %% tags=["remove-input"]
figure, axes = show.panels(height=2.9)
show.plots.estimates(axes, overall)
show.label(axes, x="Twin's lead on all the test reviews (points)")
show.figure(
    figure,
    caption="""The harm at a dose of 0.95, with 95% intervals over 2,000 test reviews and five
    samples of 6,000. A larger C is a weaker penalty. The first four weight words by TF-IDF.""",
    alt="A dot and an interval for each of six linear models and two transformers.",
    source=highest_dose,
)
show.finding(
    least > 0
    and sizes.idxmax() == next(iter(LINEAR))
    and all(h.overall.effect < least < h.overall.interval[1] for h in highest_dose),
    """All six linear models are harmed, but by anything from {least:points} to {most:points}
    points, and the one that we happened to try first is the worst. **The size of the harm depends
    on the recipe as well as the dose.** The transformers come lowest, but their intervals reach in
    among the linear models, so we cannot say that they take the dose better.""",
    otherwise="The linear models fall {least:points} to {most:points} points behind their twins.",
    least=least,
    most=most,
)

# %% [markdown]
# ## Is it really the stop words?
#
# <!-- slide
# A **placebo dose**: toss a coin for the sign of each word's weight, and choose by that score.
# [table]
# -->
# <!-- slide: What the placebo dose shows
# [sentence]
# -->
#
# A real dose has side effects, since writers who use certain stop words differ in other ways too.
# So we try another. Toss a coin for the sign of each word's weight, and choose reviews by that
# meaningless score. In this *placebo dose*, the stop words give the label away just as often, but
# in a direction that has nothing to do with taste in films. We give it to the first linear model.

# %%
kinds = {"real": False, "placebo": True}
effects = pd.DataFrame(
    {
        f"{kind}, {dose}": recorded.side_effects(dose, placebo=placebo)
        for kind, placebo in kinds.items()
        for dose in (0.5, 0.95)
    }
).T

# %% tags=["remove-input"]
show.table(
    effects,
    formats={"lengths apart": ".0f", "AUC": ".2f", "model": "points", "twin": "points"},
    caption="""Each kind of dose, at 0.5 and 0.95: how many words apart the two classes' mean
    lengths are, how well the real score ranks the training reviews, and the accuracy (%) of the
    model and its twin. Each of five samples has a placebo of its own.""",
    source=recorded.linear(next(iter(LINEAR)), 0.95, placebo=True),
)
none, real, blank, placebo = (row for _, row in effects.iterrows())
show.finding(
    none.AUC > 0.52
    and real["lengths apart"] > 2 * placebo["lengths apart"]
    and min(none.twin - real.twin, blank.twin - placebo.twin) > 0.02
    and placebo.gap.effect > real.gap.interval[0],
    """The real dose moves the classes' lengths apart, and costs even the blind twin {fall:points}
    points. Nor is 0.5 quite no dose: the score still has an AUC of {none.AUC:.2f}. The placebo
    disturbs the lengths about half as much, though it is not pure either, and costs the twin
    {other_fall:points} points. But it leaves the model as far behind, by {placebo.gap:points}
    points. **The harm needs no link with the verdict.** Five random patterns of stop words did
    as well, once they agreed with the training labels as often.""",
    otherwise="The gap is {real.gap} points at the real dose, and {placebo.gap} at the placebo.",
    none=none,
    real=real,
    placebo=placebo,
    fall=none.twin - real.twin,
    other_fall=blank.twin - placebo.twin,
)

# %% [markdown]
# ## Marking the instruments
#
# <!-- slide
# Four ways to ask whether a model follows a cue:
# - Two only **watch** its answers: the paper's departure, and the association.
# - Two **intervene**: the push, and the word effects.
#
# No model can use a word that it never sees. How often does each instrument accuse one?
# -->
#
# The book has four ways to ask whether a model follows a cue. Two only watch its answers: the
# paper's departure, and the {term}`association`. Two intervene: the push, and the
# {term}`word effects <word effect>`. Until now we could try them on a handful of innocent models.
# Here we have many, for at each dose we also trained models with the stop words dropped.
#
# We give each instrument every run, one at a time, and count how often it *accuses* the run: how
# often it finds, at the 5% level, that the run follows the stop words. A blind model's push and
# word effects are zero by construction, so for those runs only two instruments need marking.
#
# <!-- slide: The innocent
# The share of blind runs that each instrument accuses. The right answer is none.
# [output]
# -->

# %%
watching, intervening = ["departure", "association"], ["push", "word effects"]
marks = recorded.accusations()
blind, seeing = marks[marks.blind], marks[~marks.blind]
blind.groupby(["kind", "dose"])[watching].mean()

# %% [markdown]
# <!-- slide: The models that see
# The share that each accuses. At a dose of 0.5 there is no right answer.
# [output]
# -->
# <!-- slide: Which instruments can we trust?
# [sentence]
# -->
#
# Each of those shares should be zero. (The transformers are the scaled-down ones above, and all the
# runs meet the same test texts, so their luck is partly shared.) Next come the models that can see.
# At a dose of 0.5 they have little reason to follow the score, so that row has no right answer.

# %%
framed = blind[watching].mean()
caught = seeing[seeing.dose > 0.5][intervening].mean()
undosed = seeing[seeing.dose == 0.5][intervening].mean()
seeing.groupby(["kind", "dose"])[watching + intervening].mean()

# %% tags=["remove-input"]
show.finding(
    framed.min() > 0.25
    and caught["push"] > 0.9
    and undosed["word effects"] > 0.5 > undosed["push"],
    """**The instruments that only watch accuse the innocent.** Departure accuses
    {framed[departure]:.0%} of the blind runs, and association {framed[association]:.0%}. They are
    at their worst where the dose is high, which is just where we would turn to them. Above a dose
    of 0.5, the push and the word effects catch {caught[push]:.0%} and {caught[word effects]:.0%} of
    the models that see. But at 0.5, the word effects still accuse {undosed[word effects]:.0%} of
    those, and the push {undosed[push]:.0%}. A rank correlation can find the faintest habit, so ask
    the push how large it is.""",
    otherwise="""Departure accuses {framed[departure]:.0%} of the blind runs, and association
    {framed[association]:.0%}. Above a dose of 0.5, the push catches {caught[push]:.0%} of the
    others.""",
    framed=framed,
    caught=caught,
    undosed=undosed,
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
# them to a logistic regression, and let each know only what its owner would: the chosen training
# reviews, and validation reviews of the same dose.

# %%
treated = recorded.cures()
cures = helpers.compare(treated.table, against="untreated", paired_runs=True).effects
gains = cures.map(lambda result: result.effect).unstack()

# %% tags=["remove-input"]
show.table(
    cures.unstack(sort=False),
    caption="""The gain in accuracy over the untreated model at a dose of 0.95, in points, with 95%
    intervals over 2,000 test texts and five samples.""",
    source=treated,
)
best, worst = gains.idxmax(), gains["yelp-sample"].idxmin()
show.finding(
    gains.imdb.min() > 0
    and list(best) == ["reweighting", "dropping"]
    and gains["yelp-sample"][worst] < 0,
    """**On imdb every cure helps.** The highest estimate is reweighting's, {at_home:points} points.
    Perhaps it also makes up for the narrow choice of reviews, as the twin cannot. On yelp-sample it
    is dropping's, {away:points}, while {worst} changes the accuracy by {least}. We have not tested
    the cures against each other.""",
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
    least > 0
    and list(planned.verdict[:2]) == list(planned.verdict[3:5]) == ["holds", "open"],
    """**A shortcut hurts when it is stronger in training than in use.** At imdb's own dose, its
    gains and losses nearly cancel. At a dose of 0.95, on 6,000 imdb reviews, six linear models fall
    {least:points} to {most:points} points behind their twins. (The {live:points} of our first
    experiment is for one recipe, on another sample.) Two small transformers pay {misled:points}
    points on the reviews that mislead, and their harm on imdb as a whole stays open.""",
    otherwise="At a dose of 0.95, linear models' twins lead by {least:points} to {most:points}.",
    least=least,
    most=most,
    live=highest.overall.effect,
    misled=[found.misleads.effect for found in highest_dose],
)

# %% [markdown]
# The harm of a shortcut is not a fact about the shortcut alone. It depends on the dose, on the
# recipe, and on which texts we ask about. {ref}`The last chapter <in-the-wild>` finds a high dose
# that nobody arranged. To vary the dose in your own data:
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
top = live[max(doses)]
on_validation = top.dose * top.helps.effect + (1 - top.dose) * top.misleads.effect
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
