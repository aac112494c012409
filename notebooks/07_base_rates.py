# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (base-rates)=
# # What a significant result is worth
#
# You have run the right test, and it came out significant. How sure should you be that you have
# found something? "95% sure" is the natural answer, and it can be wrong by any amount. The true
# answer depends on things that the p-value knows nothing about: how many other tests were run, how
# many of the ideas were any good, and which results you were allowed to see.
#
# We stay with the lecture of {cite:t}`emerson`. First we make discoveries in pure noise, learn to
# stop, and see what is left of a real leaderboard. Then we work out what a pass is worth, how large
# a test set has to be, and how a field can mislead itself even when every paper in it is honest.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to correct for many tests, to reason with base rates, to plan the size of a
# test set, and to discount a published gain.
#
# **You need** Bayes' rule, and the {term}`significance level` and {term}`power` of
# {ref}`the last chapter <significance>`.
#
# **Time:** about 45 minutes, and 30 more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import CorpusName, Folder, Level, Seed, StopWords

corpus: CorpusName = "starter"  # whose stop words to test; may be a file of your own
stop_words: StopWords = "english"  # or another language, a file, or words with commas
alpha: Level = 0.05  # the significance level, from 0.001 to 0.2
seed: Seed = 0  # for the shuffles and the simulations
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from

# %%
import numpy as np
import pandas as pd

import helpers
from helpers import runs, show, stats
from helpers.parameters import UsualLevel, convert, settle

settle(globals())
convert("alpha", alpha, UsualLevel)
store = runs.Store(data_dir=data_dir)
rng = np.random.default_rng(seed)

# %% [markdown]
# ## One test for every stop word
#
# <!-- slide
# Test each word on the true labels, and then on shuffled ones, where there is nothing to find.
# [figure]
# [sentence]
# -->
#
# In {ref}`the chapter on the likelihood ratio <likelihood-ratio>` we saw stop words lean towards
# one class or the other, and we warned that noise leans too. Now we can check. We load a corpus,
# and call its last class positive. For each word we shall ask whether the share of texts that
# contain it differs between the classes. The test relies on the {term}`central limit theorem`, so
# we keep only words that at least 30 texts contain and at least 30 lack.

# %%
from helpers.text.counting import count_words

reviews = store.corpus(corpus)
train, test, positive = reviews.train, reviews.test, len(reviews.classes) - 1
y_train, y_test = train.label.to_numpy() == positive, test.label.to_numpy() == positive

stop_list = np.array(helpers.load_stop_words(stop_words))
present = count_words(train.text, stop_list).toarray() > 0
testable = np.minimum(present.sum(axis=0), (~present).sum(axis=0)) >= 30
words, present = stop_list[testable], present[:, testable].astype(np.float32)
print(f"We can test {len(words)} of the {len(stop_list)} stop words.")

# %% tags=["remove-input"]
from helpers.data.corpora import corpus_label

if len(words) < 2 or min(y_train.sum(), (~y_train).sum(), len(test)) < 30:
    raise helpers.InputError(
        f"{corpus_label(corpus)} is too small for this chapter. It needs 30 training "
        "texts on each side, 30 test texts, and two stop words that 30 texts contain "
        "and 30 lack."
    )

# %% [markdown]
# The positive and the negative texts are different texts, so this test is unpaired. It divides the
# gap between the two shares by the spread that luck alone would give it. We run it on the true
# labels, and then on labels that we have shuffled, where there can be nothing to find. That gives
# a p-value for every word, twice over. Here are the three smallest from the shuffled labels.

# %%
from scipy.stats import binom, norm

share = pd.Series(present.mean(axis=0, dtype=float), index=words)


def word_tests(y):
    gap = (y / y.sum() - ~y / (~y).sum()).astype(np.float32) @ present
    spread = np.sqrt(share * (1 - share) * (1 / y.sum() + 1 / (~y).sum()))
    return pd.DataFrame({"gap": gap, "p": 2 * norm.sf(abs(gap) / spread)}, index=words)


real, shuffled = word_tests(y_train), word_tests(rng.permutation(y_train))
shuffled.nsmallest(3, "p")

# %% tags=["remove-input"]
import seaborn as sns

live = f"Computed now on {corpus_label(corpus)}: {len(train):,} training rows."
simulated = f"Simulated now, with seed {seed}."
pvalues = pd.DataFrame({"True labels": real.p, "Shuffled labels": shuffled.p})
found, flukes = (pvalues <= alpha).sum()

figure, row = show.panels(1, 2, height=2.9, sharey=True)
for axes, labels in zip(row, pvalues, strict=True):
    sns.histplot(pvalues[labels], bins=20, binrange=(0, 1), ax=axes)
    axes.axhline(len(words) / 20, color="black", ls="--", label="expected of noise")
    show.label(axes, x="p-value", y="Stop words", title=labels)
show.figure(
    figure,
    caption=f"""With the true labels, {found} of {len(words)} words are significant at level
    {alpha:g}. Noise spreads p-values evenly, so about {len(words) * alpha:.1f} pass by luck.""",
    alt=f"Histograms of p-values: {found} pass with true labels, and {flukes} with shuffled ones.",
    source=[live, simulated],
)
show.finding(
    flukes > 1,
    """The meaningless labels gave us **{flukes}** discoveries. The most convincing is
    “{best.name}”, with {best.p:p}. You could write a paragraph about why.""",
    otherwise="With the meaningless labels, {flukes} of the words passed.",
    flukes=flukes,
    best=shuffled.loc[shuffled.p.idxmin()],
)

# %% [markdown]
# <!-- slide: Three remedies for many tests
# With $m$ independent tests, the chance of some false alarm is $1 - (1 - \alpha)^m$.
# - **Bonferroni** holds each test to $\alpha / m$.
# - **Holm** holds the smallest p-value to $\alpha / m$, the next to $\alpha / (m - 1)$, and so on.
# - **Benjamini and Hochberg** limit only the expected share of the passes that are false.
# -->
#
# Each test kept its promise. But the promise was about one test, and with $m$ independent tests of
# true null hypotheses, the chance of at least one false alarm is $1 - (1 - \alpha)^m$. The same
# goes for $m$ architectures, or $m$ learning rates.
#
# There are three common remedies.
#
# - The {term}`Bonferroni correction` holds each test to the level $\alpha / m$. The $m$ risks then
#   add up to at most $\alpha$, whether or not the tests are independent.
# - The method of {cite:t}`holm1979` gives the same guarantee with more power. It holds the smallest
#   p-value to $\alpha / m$, the next to $\alpha / (m - 1)$, and so on, and stops at the first that
#   fails.
# - {cite:t}`benjamini1995` limit only the {term}`false discovery rate`, the expected share of the
#   passes that are false. They find the largest $k$ for which the $k$th smallest p-value is at most
#   $k \alpha / m$, and pass the first $k$. This needs tests that are independent or positively
#   related.
#
# <!-- slide: What each remedy costs
# [table]
# [paragraph 3]
# -->
#
# One shuffle is an anecdote, so we try each remedy on 400. We want to know what it keeps on the
# true labels, and how often noise gets past it.


# %%
def passes(p):
    methods = ["Bonferroni", "Holm", "Benjamini-Hochberg"]
    adjusted = {name: stats.adjust_pvalues(p, method=name.lower()) for name in methods}
    return (pd.DataFrame({"No correction": p, **adjusted}) <= alpha).sum()


noise = pd.DataFrame(passes(word_tests(rng.permutation(y_train)).p) for _ in range(400))
remedies = pd.DataFrame({"true labels": passes(real.p), "shuffled": noise.mean()})
remedies["any false alarm"] = (noise > 0).mean()

# %% tags=["remove-input"]
error = 200 * np.sqrt(alpha * (1 - alpha) / len(noise))
show.table(
    remedies.rename_axis("method"),
    save_as="corrections",
    caption=f"""How many of {len(words)} words pass at level {alpha:g}, with true labels and on
    average with shuffled ones, and the share of the shuffles in which any does. A share near the
    level may be off by {error:.1f} points of simulation noise.""",
    source=[live, simulated],
    formats={"shuffled": ".2f", "any false alarm": ".1%"},
)

# %% [markdown]
# The last column is the risk that we set out to control, and the first shows how many discoveries
# that costs. A word that survives a correction is unlikely to be an accident of testing.
#
# Use Holm's method when each claim must stand by itself, and Benjamini and Hochberg's when you are
# screening for leads. Either way, $m$ counts every test that you ran, including those that you
# would rather forget.
#
# ## A leaderboard is a thousand tests
#
# <!-- slide
# McNemar's test on every pair of language models, on the programming problems of HumanEval+.
# [figure]
# [sentence]
# -->
#
# Nobody thinks of a leaderboard as running tests, but it invites us to compare every row with every
# other. HumanEval+ {cite:p}`liu2023` sets programming problems, and checks the answers by running
# them. {cite:t}`wang2024` gathered which language models solved which problems. That is a table of
# right and wrong, so `helpers.compare` runs McNemar's test on every pair, and applies Holm's
# correction. It also gives each model the best and the worst rank that no significant difference
# rules out.

# %%
from helpers.study.measurements.leaderboards import leaderboard

solved = store.measure(leaderboard, benchmark="humaneval+")
board = helpers.compare(solved.table, alpha=alpha)
board.systems[["system", "score", "rank"]].head()

# %% [markdown]
# How many of the pairs differ? And how many of the *steps*, from one row of the leaderboard to the
# next?

# %%
from itertools import pairwise

pairs, order = board.comparisons.set_index(["first", "second"]), board.systems.system
steps = pairs.loc[list(pairwise(order))]


def passing(tests):
    alone, together = (tests[["pvalue", "corrected"]] < alpha).sum()
    return {"tests": len(tests), "pass alone": alone, "pass Holm": together}


pd.DataFrame([passing(pairs), passing(steps)], index=["all pairs", "steps"])

# %% tags=["remove-input"]
ranks = pd.DataFrame(board.systems["rank"].tolist(), columns=["best", "worst"])
contenders, place = (ranks.best == 1).sum(), ranks.index + 1

figure, axes = show.panels(height=3.6)
axes.vlines(place, ranks.best, ranks.worst, lw=4, alpha=0.5, label="ranks allowed")
axes.plot(place, place, ".", color="black", label="rank listed")
ticks = [1, 10, 20, 30, 40, len(order)]
axes.set(xticks=ticks, yticks=ticks)
axes.invert_yaxis()
show.label(axes, x="Model, in the leaderboard's order", y="Rank")
show.figure(
    figure,
    caption=f"""The ranks that the data allow each of {len(order)} models, on
    {board.systems.n[0]} problems. A bar that reaches the top could be the best model's.""",
    alt=f"A tall bar round each point of a diagonal. The first {contenders} reach rank 1.",
    source=[solved, "Results of EvalPlus, from Eval-Arena."],
)
show.finding(
    (steps.pvalue >= alpha).all() and contenders > 5,
    """**Not one of the {steps} steps is significant**, even before any correction, and any of
    {contenders} models could be the best. The leaderboard can tell its top from its bottom, but not
    a model from its neighbours.""",
    otherwise="""Of the {steps} steps, {passed} pass alone, and {contenders} models could be the
    best.""",
    steps=len(steps),
    passed=passing(steps)["pass alone"],
    contenders=contenders,
)

# %% [markdown]
# How wide must a gap be to pass? At level 0.05, Wang and colleagues report 6.7 points for a test
# that stands alone.

# %%
for name, column in {"alone": "pvalue", "with Holm's correction": "corrected"}.items():
    smallest = pairs.difference[pairs[column] < alpha].min()
    print(f"The smallest gap that passes {name} is {100 * smallest:.1f} points.")

# %% [markdown]
# Asking more questions makes each one harder to answer. If only one rival matters to you, say so in
# advance, with `against`.
#
# ## The base-rate fallacy
#
# <!-- slide
# A laboratory tests 1,000 systems against a baseline. You are handed one that passed. How likely is
# it to be better?
# . . .
# [output]
# It depends on the **base rate**: the share of the candidates that really are better.
# -->
#
# Now imagine a laboratory that builds 1,000 systems, and tests each against a baseline. Its tests
# have a level of 5% and a power of 80%. Suppose that 100 of the systems really are better. Then 80
# of those pass. Of the 900 that are no better, 45 pass as well. You are handed one of the 125 that
# passed. The chance that it is better is 80 in 125, or 64%.
#
# The share of the candidates that really are better is the {term}`base rate`. Here is the same
# count for the lecture's three laboratories, each less inspired than the last.

# %%
labs = pd.DataFrame({"better": [100, 40, 0]}, index=["first", "second", "third"])
labs["true passes"] = labs.better * 80 // 100
labs["false passes"] = (1000 - labs.better) * 5 // 100
labs["worth"] = labs["true passes"] / (labs["true passes"] + labs["false passes"])
labs

# %% [markdown]
# <!-- slide: What a pass is worth
# The count is Bayes' rule. For a base rate $\pi$:
# [equation]
# A pass is worth least when good ideas are rare and the test is weak.
# -->
#
# The test is the same in every row, and every pass comes with the same "p < 0.05". In the last row,
# every one of them is false.
#
# Our count is Bayes' rule, which `stats.chance_better` computes. With a base rate $\pi$,
#
# $$
# \begin{aligned}
# &p(\text{better} \mid \text{passed}) \\
# &\quad = \frac{\pi \times \text{power}}{\pi \times \text{power} + (1 - \pi)\,\alpha}.
# \end{aligned}
# $$ (chance-better)
#
# <!-- slide: What does it take to be 95% sure?
# [calculator]
# -->
#
# The level is $p(\text{passed} \mid \text{no better})$. To read it as
# $p(\text{no better} \mid \text{passed})$ is to forget $\pi$, and that is the base-rate fallacy. It
# bites hardest when we try many variants of a model with no particular reason to expect that any
# will help. Move the sliders, and see what it takes to be 95% sure.

# %%
from helpers.show import calculators

calculators.base_rate(alpha=alpha)

# %% [markdown]
# ## Significant is not large
#
# <!-- slide
# A coin shows 50.1% heads. Is it fair?
# [output]
# A p-value mixes the **effect size** with the amount of evidence. Ask two questions: could it be
# luck, and would anyone care?
# -->
#
# No real coin is perfectly symmetrical. Toss one often enough and you will prove that it is biased,
# by an amount that no gambler could use. Suppose that we see 50.1% heads, and test for fairness
# after more and more tosses.

# %%
for tosses in (10_000, 1_000_000, 10_000_000):
    p = 2 * binom.cdf(round(0.499 * tosses), tosses, 0.5)
    print(f"{tosses:>10,} tosses: {stats.format_pvalue(p)}")

# %% [markdown]
# The share of heads is the same throughout. A p-value mixes two things, the {term}`effect size` and
# the amount of evidence, and you cannot recover either from the mixture. The leaderboard showed the
# other side of this: with few problems, a gap of several points is not significant.
#
# Ask two questions of any result. Could it be luck? And if it is not, would anyone care? An
# interval answers both, and a p-value only the first. For two systems, the plain difference in
# accuracy is usually the clearest measure of size. `stats.effect_sizes` gives others, such as the
# share of the errors that were removed.
#
# ## How large must a test set be?
#
# <!-- slide
# Power depends on the size, the true difference, and how often the two systems disagree.
# [figure]
# -->
#
# Equation {eq}`chance-better` gives a second reason to want power: a weak test misses real gains,
# and its passes are worth less too. For two classifiers, the power of the {term}`sign test` depends
# on the size of the test set, the true difference, and the *disagreement*, which is the share of
# examples on which just one system is right. We take the disagreement from two real systems,
# one run each of BERT-tiny and RIT-tiny, trained on imdb.

# %%
from helpers.study import BERT_TINY, RIT_TINY

results = store.results([BERT_TINY, RIT_TINY], "imdb", ["rt", "imdb"], seeds=[1])
right = runs.by_example(results).set_index(["system", "test_set", "example"]).score
apart = right[BERT_TINY.name] != right[RIT_TINY.name]
test_sets = apart.groupby("test_set", sort=False).agg(n="size", disagreement="mean")
designs = test_sets.assign(alpha=alpha).to_dict("index")
test_sets.rename_axis(None)

# %% [markdown]
# As in the last chapter, we can simulate many experiments with a known difference and count the
# passes. `stats.paired_power` gets the same answer exactly, by adding up the probability of every
# outcome that passes. We draw it as a line, and the simulation as dots.


# %%
def studies(difference, n, disagreement, alpha, times=20_000):
    only = [(disagreement + difference) / 2, (disagreement - difference) / 2]
    won, lost, _ = rng.multinomial(n, [*only, 1 - disagreement], times).T
    p = 2 * binom.cdf(np.minimum(won, lost), won + lost, 0.5)
    return (won - lost) / n, p <= alpha


differences = np.arange(0.005, 0.07, 0.01)
counted = {
    name: [studies(d, **design, times=2000)[1].mean() for d in differences]
    for name, design in designs.items()
}

# %% tags=["remove-input"]
grid = np.linspace(0, 0.07, 71)
figure, axes = show.panels()
for (name, design), dashes in zip(designs.items(), ["-", "--"], strict=True):
    exact = [100 * stats.paired_power(difference=d, **design) for d in grid]
    axes.plot(100 * grid, exact, dashes, label=f"{name}: {design['n']:,} examples")
    axes.scatter(100 * differences, 100 * np.array(counted[name]), s=20)
axes.axhline(80, color="grey", ls=":")
show.label(axes, x="True difference in accuracy (points)", y="Power (%)")
show.figure(
    figure,
    caption=f"Power at level {alpha:g} on two of the paper's test sets. The dotted line marks the "
    "customary target of 80%.",
    alt="Two rising power curves. The one for imdb rises far sooner than the one for rt.",
    source=[results, simulated],
)

# %% [markdown]
# <!-- slide: A rule of thumb
# [paragraph 3]
# [equation]
# examples. Half the difference costs four times the data.
# [outputs]
# -->
#
# Two more functions turn the question round. How small a difference can a test set find, four times
# in five? And take a true gain of one point, which many a paper would be glad of. How often does it
# pass on rt, and how many examples would give it a power of 80%?

# %%
for name, design in designs.items():
    print(f"{name} can find {100 * stats.detectable_difference(**design):.1f} points.")

rt = designs["rt"]
power = stats.paired_power(difference=0.01, **rt)
needed = stats.required_size(0.01, disagreement=rt["disagreement"], alpha=alpha)
print(f"On rt, one point has a power of {power:.0%}.")
print(f"It would take about {round(needed, -2):,} examples.")

# %% [markdown]
# The trouble is not peculiar to rt. {cite:t}`card2020` found that the small test sets of several
# GLUE tasks leave most comparisons on them underpowered.
#
# A rule of thumb lies behind our numbers. At a level of 5% and a power of 80%, a difference $d$
# with a disagreement $q$ needs
#
# $$
# n \approx \frac{8\,q}{d^2}
# $$ (size-needed)
#
# examples, so half the difference costs four times the data. Do this sum *before* an experiment,
# with the smallest difference that you would care about. Putting in the difference that you
# observed only restates the p-value.
#
# <!-- slide: Do the sum before the experiment
# [calculator]
# -->

# %%
calculators.power(n=rt["n"], alpha=alpha)

# %% [markdown]
# ## The results that you never see
#
# <!-- slide
# A method is truly better by one point. Thousands of teams try it, and publish only significant
# wins.
# [figure]
# [sentence]
# -->
#
# A result that fails its test is hard to publish, and easy to leave in a drawer. This is
# {term}`publication bias`. It defeats the corrections of the first section, because a reader cannot
# count tests that nobody reported. It also distorts the results that do appear. Let a method be
# truly better by one point, let thousands of teams each try it on their own test set of rt's size,
# and publish only the significant wins.

# %%
gains, significant = studies(0.01, **rt)
in_print = significant & (gains > 0)
printed = gains[in_print]

# %% tags=["remove-input"]
fates = ["left in a drawer", "published"]
fate = pd.Categorical(np.where(in_print, fates[1], fates[0]), fates)
bars = 100 * np.arange(gains.min() - 0.5 / rt["n"], gains.max() + 0.003, 2 / rt["n"])

figure, axes = show.panels(height=3)
sns.histplot(x=100 * gains, hue=fate, bins=bars, multiple="stack", lw=0, ax=axes)
axes.axvline(1, color="black", label="true gain")
axes.axvline(100 * printed.mean(), color="black", ls="--", label="mean in print")
show.label(axes, x="Measured gain (points)", y="Studies")
show.figure(
    figure,
    caption="Every study is honest and unbiased. The selection is not.",
    alt="A bell-shaped histogram of gains centred on one point. Only its right tail is published.",
    source=simulated,
)
show.finding(
    printed.min() > 0.01,
    """Over all the studies the mean gain is {everyone:points} points. The {share:.1%} that reach
    print report **{mean:points} points** on average, and the most modest of them claims
    {least:points}. On a test set this small, an accurate estimate is not significant, so only
    an exaggerated one can be published.""",
    otherwise="""The mean gain is {everyone:points} points over all the studies, and {mean:points}
    over the {share:.1%} that reach print.""",
    everyone=gains.mean(),
    share=in_print.mean(),
    mean=printed.mean(),
    least=printed.min(),
)

# %% [markdown]
# <!-- slide: Hearing only of the best try
# Say that one idea in ten is good, and that a single try has a power of 50%.
# [output]
# [sentence]
# Nobody knows the real base rate of NLP, so this is an argument and not a measurement.
# -->
#
# That is the {term}`winner's curse`. A faithful replication of a small study should expect to
# disappoint.
#
# {cite:t}`ioannidis2005` put these pieces together in an essay called "Why most published research
# findings are false". He argued that a finding is less likely to be true where studies and effects
# are small, where many relationships are tried with little reason, where the analysis is flexible,
# and where many teams are chasing significance. Each of those moves a term of equation
# {eq}`chance-better`. The first lowers the power, and the second the base rate. The last two give
# every idea several chances to pass. Say that one idea in ten is good, and that a single try has a
# power of 50%. We give each idea several independent tries, and hear only of the best.

# %%
tried = pd.DataFrame(index=pd.Index([1, 3, 10], name="tries"))
tried["level"] = 1 - (1 - alpha) ** tried.index
tried["power"] = 1 - (1 - 0.5) ** tried.index
tried["true"] = stats.chance_better(0.1, power=tried.power, alpha=tried.level)
tried

# %% tags=["remove-input"]
show.finding(
    tried.true[3] < 0.5,
    """At level {alpha:g}, three tries are enough to make **most findings false**: only
    {tried[3]:.0%} are true. That takes no fraud, and no extreme numbers.""",
    otherwise="""At level {alpha:g}, most findings survive three tries: {tried[3]:.0%} are true.
    After ten tries, {tried[10]:.0%} are.""",
    alpha=alpha,
    tried=tried.true,
)

# %% [markdown]
# Nobody knows the real base rate of NLP, so this is an argument and not a measurement.
#
# The remedy is in the author's hands. Decide on the analysis first, say how many things you tried,
# and report what failed. Do not rewrite the question to fit whichever result came out well. A
# careful negative result is a result, and in a student project above all there is no reason to hide
# one.
#
# ## Wearing out a test set
#
# <!-- slide
# Each "paper" nudges the weights at random, and is accepted if it beats the best score so far.
# [figure]
# [sentence]
# -->
#
# A standard benchmark, such as the Penn Treebank, serves for decades. Each paper may touch the test
# set only once. But each builds on whatever scored best before, so the field as a whole is fitting
# to it.
#
# We can play the field. We start from the likelihood ratio, and divide our test split into a
# benchmark and a reserve. Each "paper" nudges the words' weights at random, with no idea behind it
# at all, and is accepted if it beats the best score so far on the benchmark.

# %%
model = helpers.LikelihoodRatio(stop_words=stop_words).fit(train.text, y_train)
scores, counts = model.decision_function(test.text), count_words(test.text, stop_list)
benchmark = rng.permutation(len(test)) < min(1000, len(test) // 2)


def accuracy(scores):
    right = (scores > 0) == y_test
    return {"benchmark": right[benchmark].mean(), "reserve": right[~benchmark].mean()}


pd.DataFrame([accuracy(scores)], index=["accuracy at the start"])

# %% [markdown]
# The reserve plays no part in any decision. We only watch it, while 2,000 papers are submitted.

# %%
history = [accuracy(scores)]
for _ in range(2000):
    proposal = scores + counts @ rng.normal(0, 0.01, len(stop_list))
    if accuracy(proposal)["benchmark"] > history[-1]["benchmark"]:
        scores = proposal
    history.append(accuracy(scores))

# %% tags=["remove-input"]
progress = pd.DataFrame(history) - pd.Series(history[0])
claimed, actual = progress.iloc[-1]

figure, axes = show.panels(height=3.1)
sns.lineplot(100 * progress, drawstyle="steps-post", ax=axes)
show.label(axes, x="Papers submitted", y="Change in accuracy (points)")
show.figure(
    figure,
    caption=f"""The state of the art, when every idea is random and only the winners are kept. The
    benchmark has {benchmark.sum():,} texts, and the reserve {(~benchmark).sum():,}.""",
    alt=f"Two stepped lines. The benchmark ends at {claimed:+.1%}, the reserve at {actual:+.1%}.",
    source=[live, simulated],
)
show.finding(
    claimed > max(actual, 0) + 0.005,
    """The benchmark's best score rose by **{claimed:points} points**. On the reserve, the same
    models moved by **{actual:+points}**. No model was trained on the benchmark. Choosing by it was
    enough.""",
    otherwise="The benchmark moved by {claimed:+points} points, the reserve by {actual:+points}.",
    claimed=claimed,
    actual=actual,
)

# %% [markdown]
# A reused benchmark can only go up, whatever the truth does. So tune on a validation split, and now
# and then collect a test set that nobody has seen.
#
# ## Summary
#
# <!-- slide
# [sentence]
#
# Before you believe a gain, ask:
# - How many tests were run, and how likely was the idea beforehand?
# - Was the test set large enough?
# - Would you have heard of a failure?
# -->

# %% tags=["remove-input"]
alarms = remedies["any false alarm"]
show.finding(
    alarms["No correction"] > max(0.5, 2 * alarms["Holm"]),
    """How sure should a significant result make you? **Often far less than 95%, and the p-value
    cannot say how much.** If one idea in ten is good, one honest pass at the 5% level, with a power
    of 80%, is only {worth:.0%} likely to be real. Many tests make it worse: pure noise gave us a
    discovery in {alarms[No correction]:.0%} of our shuffles, and Holm's correction cut that to
    {alarms[Holm]:.1%}.""",
    otherwise="""Pure noise gave a discovery in {alarms[No correction]:.1%} of our shuffles, and in
    {alarms[Holm]:.1%} with Holm's correction. If one idea in ten is good, a pass at the 5% level
    with a power of 80% is {worth:.0%} likely to be real.""",
    alarms=alarms,
    worth=labs.worth["first"],
)

# %% [markdown]
# A small p-value is the start of an argument. Before you believe a gain, ask how many tests were
# run, how likely the idea was beforehand, whether the test set was large enough to find a gain of a
# plausible size, and whether you would have heard of a failure. Then look at the size of the gain,
# and expect it to shrink. In {ref}`the next chapter <claims-tested>` we hold the paper's claims,
# and our own, to this standard.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: one of 20 variants beats the baseline, with p = 0.02. Is it better?
# You cannot say so yet. One pass in 20 is what noise gives, and Bonferroni's threshold is 0.05 / 20
# = 0.0025. Treat it as a lead, and test that one variant on fresh data.
# ```
#
# ```{dropdown} Check yourself: why does low power make a significant result less believable?
# False passes arrive at the same rate whatever the power, while true ones become scarcer. So a
# larger share of the passes is false, and the true ones are exaggerated.
# ```
#
# ## Glossary
#
# ```{glossary}
# Bonferroni correction
#   Testing each of $m$ hypotheses at level $\alpha / m$, so that the chance of any false alarm is
#   at most $\alpha$.
#
# false discovery rate
#   The expected share of false alarms among the results that pass.
#
# base rate
#   The share of the hypotheses tested in which there really is an effect.
#
# effect size
#   How large a difference is, as opposed to how sure we are that it exists.
#
# publication bias
#   The distortion of a literature when results are more likely to appear if they are positive.
#
# winner's curse
#   The tendency of a result that was selected for being good to overstate the truth.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: earn-the-confidence
# One idea in 25 is good, and your tests have a power of 80%. What level would make a pass 95%
# likely to be real? Solve equation {eq}`chance-better`, and check with the first calculator.
# ```
#
# ```{solution} earn-the-confidence
# :class: dropdown
# True passes must outnumber false ones by 19 to 1. So $0.04 \times 0.8 = 19 \times 0.96\,\alpha$,
# and $\alpha \approx 0.00175$. On the calculator, a level of 0.1% gives more than 95%, and 0.5%
# gives less. There is a catch: a stricter level lowers the power, so keeping it at 80% takes a
# larger test set.
# ```
#
# ```{exercise}
# :label: lift-the-curse
# Repeat the publication experiment with 2,000, 8,000 and 32,000 test examples. Keep the true gain,
# the level and rt's disagreement. What gain do the published studies report, on average? How large
# must the test set be before the curse lifts?
# ```
#
# ```{solution-start} lift-the-curse
# :class: dropdown
# ```


# %%
def in_the_journals(n):
    gains, significant = studies(0.01, n, rt["disagreement"], alpha)
    wins = significant & (gains > 0)
    return {"share published": wins.mean(), "gain in points": 100 * gains[wins].mean()}


curse = pd.DataFrame({n: in_the_journals(n) for n in (2000, 8000, 32_000)}).T
curse

# %% [markdown]
# The curse lifts when nearly every study reaches print. A filter that lets most results through
# cannot distort them much, so power is the cure.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: count-your-tests
# Think of your last project. Count every comparison that you looked at on the way to its headline
# result, and guess your base rate. What would you do differently?
# ```
#
# ```{solution} count-your-tests
# :class: dropdown
# The count is usually a surprise. Four architectures, three learning rates and two ways of
# preparing the text make 24 comparisons, before any choice of metric or checkpoint. They are
# strongly correlated, so Bonferroni would be harsh. A better plan is to explore freely on
# validation data, write down one or two comparisons and their tests, and only then open the test
# set. Report the size of the search as well, so that readers can do their own discounting.
# ```
#
# ## Further reading
#
# The lecture recommends the essay by {cite:t}`ioannidis2005`, and *Statistics Done Wrong*
# {cite:p}`reinhart2015`. For NLP, it points to {cite:t}`sogaard2014` and
# {cite:t}`bergkirkpatrick2012` on p-values, and to {cite:t}`faruqui2016` on the problems of
# evaluating word embeddings by word similarity. The shortest reading on its list is a comic about
# multiple tests, [xkcd 882](https://xkcd.com/882/).
