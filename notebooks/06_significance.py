# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (significance)=
# # Is the difference real?
#
# Every table of results invites the same reading: this number is higher than that one, so this
# system is better. But a test set is a sample. Draw another thousand reviews and both numbers will
# move, and they may change places. {cite:t}`liusie2022` describe results with the word
# "significantly" and report no test, and so far we have been little stricter ourselves. So when one
# system leads another, **is the difference real, or could it be luck?**
#
# This chapter follows a lecture by {cite:t}`emerson`. We take one pair of systems, invent a test
# for them by tossing coins, and then meet the standard tests as variations on that idea. We finish
# with the kinds of luck, and the kinds of failure, that those tests cannot see.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to say exactly what a p-value means, to choose and run a paired test, and to
# report a difference so that a reader can judge it.
#
# **You need** means, standard deviations and the binomial distribution. The systems come from
# {ref}`the last chapter <out-of-domain>`, but any two would do.
#
# **Time:** about 50 minutes, and 30 more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import (
    CorpusName,
    Count,
    Device,
    File,
    Folder,
    Fraction,
    Level,
    Margin,
    Positive,
    Schedule,
    Seed,
    Seeds,
    StopWords,
    StudyName,
)

system_a: str = "rit"  # bert, rit, control or lr; or a column of scores_file
system_b: str = "lr"  # the system to compare it with, named in the same way
source: CorpusName = "imdb"  # the corpus that both systems were trained on
target: CorpusName = "twitter"  # the corpus that both are tested on
positive: list[str] = []  # the positive class of each file of yours, if asked for
study: StudyName = "cpu"  # "paper" for full-size models
seeds: Seeds = [1, 2, 3, 4, 5]  # those that are recorded are used
scores_file: Optional[File] = None  # a table of your own, with a row for each example
gold_column: Optional[str] = None  # its true labels, if the two columns are predictions
alpha: Level = 0.05  # the significance level
margin: Margin = 0.02  # the smallest difference that matters: 0.02 is two points
seed: Seed = 0  # for the simulations
train_study: bool = False  # train every seed that is not recorded
device: Device = "auto"  # for any model that has no record
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records; for transformers, only with train_study

# Models of your own, with the settings of chapter 4
corpus: Optional[CorpusName] = None  # your own corpus: the source, and the usual target
model: str = "study"  # or small, a hub id or a folder, with the settings below
pretrained: bool = True  # false for random weights, which small always has
stop_words: StopWords = "english"  # an NLTK language, or a file of words
balanced: bool = False  # cut the splits down to equal class sizes
train_size: Optional[Count] = None  # train on a sample of this many rows
epochs: Count = 2  # the most passes over the training rows
patience: Optional[Count] = None  # stop after this many epochs without a gain
learning_rate: Positive = 0.001  # the peak step size of AdamW
schedule: Schedule = "linear"  # constant, or linear warm-up and decay
batch_size: Count = 32  # rows in each step
max_length: Count = 256  # tokens kept of each text
attention_dropout: Fraction = 0.0  # 0 is much faster on a CPU
curve_points: Count = 5  # validation checks in each epoch

# %%
import warnings

import numpy as np
import pandas as pd

import helpers
from helpers import runs, show, stats
from helpers.parameters import settle

settle(globals())
warnings.simplefilter("ignore", stats.SmallSampleWarning)  # the text says so instead
rng = np.random.default_rng(seed)

# %% [markdown]
# ## A habit that the field lacks
#
# <!-- slide
# Many architectures, tried on the same few data sets: ideal conditions for mistaking luck for
# progress.
# [table]
# -->
#
# Research in NLP is driven by experiments. It tries a great many architectures and settings, and it
# tries them on the same few data sets, year after year. Those are ideal conditions for mistaking
# luck for progress, so you might expect every paper to guard against it. {cite:t}`dror2018` counted
# how many did.

# %% tags=["remove-input"]
from helpers.data.published import published

survey = published("dror_survey")
show.table(
    survey,
    caption="""Significance testing in a year of one conference (ACL) and one journal (TACL). The
    last three rows divide up the papers that report significance.""",
    source=survey.attrs["source"],
)

# %% [markdown]
# In both, fewer than half of the experimental papers got it right. Among those that tried, the
# commonest fault was also the easiest to mend: the authors did not say which test they had used.
#
# ## Two systems and a coin
#
# <!-- slide
# Does a small transformer, trained on film reviews, do better on tweets than counting stop words?
# We chose this pair for teaching, after seeing the results.
# [table]
# [sentence 2]
# -->
#
# Does a small transformer that learnt from film reviews do any better on tweets than counting stop
# words? That is the book's running example, unless you have set parameters of your own. We chose it
# for teaching, after seeing the results: its gap is wide enough for a test to find, and narrow
# enough for luck to be a serious suspect. Do not choose what to test like that in a study.
#
# All that we need is one `table`, with a row for each system, run and example. A *run* is one
# training of a system. A right answer scores 1 and a wrong one 0. (A file of your own may hold any
# scores, so long as higher is better.)

# %%
from helpers.study.pair import pair_of

pair = pair_of(globals())
table, names = pair.table, pair.names
helpers.compare(table).systems.set_index("system")[["runs", "n", "score"]]

# %% tags=["remove-input"]
from helpers import wording

count = table.groupby("system").run.nunique()[names]
trials = [f"{wording.count(k, 'run')} of {name}" for name, k in count.items()]
used, simulated = pair.first_runs, f"Simulated now, with seed {seed}."
show.say(
    """{origin} Until we come to the luck of the seed, **every test uses only the first run** of
    each system.""",
    origin=pair.origin,
)

# %% [markdown]
# Since both systems sat the same examination, we can compare them question by question. We call
# their scores `a` and `b`, and every difference in this chapter is `a` minus `b`.

# %%
first_runs = table[table.run == table.groupby("system").run.transform("first")]
paired = first_runs.pivot(index="example", columns="system")
a, b = (paired["score"][name].to_numpy() for name in names)
difference = a - b
n, observed = len(difference), difference.mean()
wins, losses = (difference > 0).sum(), (difference < 0).sum()

# %% tags=["remove-input"]
tally = pd.DataFrame({"mean score": [a.mean(), b.mean()]}, index=names)
show.table(
    tally.assign(wins=[wins, losses], ties=n - wins - losses).rename_axis("system"),
    caption=f"The first run of each system, on {n:,} examples.",
    source=used,
    formats={"mean score": ".3f"},
    save_as="first_runs",
)
show.say(
    """The difference, {names[0]} minus {names[1]}, is **{d:.3g}**. Would you put the winner in
    bold?""",
    names=names,
    d=observed,
)
if n < 100 or wins + losses < 10:
    show.say(
        """Take care: with under 100 examples, or under 10 that are not ties, the t-test, the
        bootstrap and the intervals below are only rough."""
    )

# %% [markdown]
# <!-- slide: The sceptic's coin
# If the systems are equal, we can swap their scores on any example. Toss a coin for each.
# [figure]
# [sentence]
# -->
#
# Let a sceptic answer. She says that the systems are equally good, and that on any one example it
# is a toss-up which of them comes off better. If she is right, we could swap the two scores on any
# example and the result would be just as plausible as the one we got. So let us do that. We toss a
# coin for every example, swap on heads, and see how large a difference the coins alone can produce.


# %%
def swap_at_random():
    return (rng.choice([-1, 1], size=n) * difference).mean()


by_luck = np.array([swap_at_random() for _ in range(5000)])
as_extreme = abs(by_luck) >= abs(observed) * (1 - 1e-9)  # allow for rounding
print(f"{as_extreme.sum():,} of {len(by_luck):,} tries")

# %% tags=["remove-input"]
import seaborn as sns


def bars(x, step):
    binary = np.isin([a, b], [0, 1]).all()
    return np.arange(x.min() - step / 2, x.max() + step, step) if binary else 40


kinds = ["less extreme", "at least as extreme"]
kind = pd.Categorical(np.where(as_extreme, kinds[1], kinds[0]), kinds)
kind = kind if as_extreme.any() else kind.remove_unused_categories()
figure, axes = show.panels(height=2.9)
bins = bars(by_luck, 2 / n)
sns.histplot(x=by_luck, hue=kind, bins=bins, multiple="stack", lw=0, ax=axes)
axes.axvline(observed, color="black", ls="--", label="observed")
show.label(axes, x="Mean difference after random swaps", y="Simulations")
show.figure(
    figure,
    caption="What the sceptic expects: differences between two equal systems.",
    alt="A histogram of simulated differences about zero, with a line at our own.",
    source=[used, simulated],
)
show.finding(
    as_extreme.mean() <= alpha,
    """In **{few:,} of the 5,000 tries** did the coins give a difference as large as ours, in one
    direction or the other. The sceptic has some explaining to do.""",
    otherwise="""In **{share:.1%}** of the tries, the coins gave a difference as large as ours, in
    one direction or the other.""",
    few=as_extreme.sum(),
    share=as_extreme.mean(),
)

# %% [markdown]
# <!-- slide: The three parts of every test
# [list]
# The **p-value** is the probability, if the null hypothesis were true, of a statistic at least as
# extreme as the one observed.
# -->
#
# We have just run a {term}`permutation test`, and it has the three parts that every test has.
#
# 1. A {term}`null hypothesis` says, precisely enough to simulate, that nothing is going on.
# 2. A {term}`test statistic` boils the results down to one number. Ours was the mean difference.
# 3. A threshold, fixed *before* looking, says how extreme that number must be for us to reject the
#    null hypothesis.
#
# The {term}`p-value` puts any statistic on a common scale. It is the probability, if the null
# hypothesis were true, of a statistic at least as extreme as the one observed. Our share of the
# tries estimates it. We counted both tails, which makes the test *two-sided*. Count only one if
# you named the direction in advance, and would ignore a result that went the other way.
#
# <!-- slide: What a p-value is not
# - It is **not the probability that the null hypothesis is true**. We assumed that, to compute it.
# - It is not the size of the difference.
# - It is not the chance that a repeat would fail.
# - A large one does not show that two systems are equal. The test set may be small.
# -->
#
# ```{admonition} What a p-value is not
# :class: warning
# It is **not the probability that the null hypothesis is true**. We assumed that the null
# hypothesis was true in order to compute it. Nor is it the size of the difference, or the chance
# that a repeat would fail. And a large p-value does not show that two systems are equal: it may
# only show that the test set is small.
# ```
#
# ## The sign test
#
# <!-- slide
# [paragraph]
# [equation]
# For right-or-wrong scores, this is **McNemar's exact test**.
# [sentence]
# -->
#
# If all that we record is who won each example, we need no simulation. Set the ties aside. Under
# the null hypothesis, each of the $m$ remaining examples is a fair coin, so the number of wins is
# binomial. If the side with fewer wins has $k$ of them, then
#
# $$
# p = \min\left(1,\; 2 \sum_{i=0}^{k} \binom{m}{i} \, 2^{-m}\right).
# $$ (sign-test)
#
# This is the {term}`sign test`. We write it in a line, and check it against the book's own.

# %%
from scipy.stats import binom, norm


def sign_p(wins, losses):
    return np.minimum(1, 2 * binom.cdf(np.minimum(wins, losses), wins + losses, 0.5))


sign = stats.sign_test(a, b)
assert np.isclose(sign_p(wins, losses), sign.pvalue)
sign

# %% [markdown]
# For right-or-wrong scores, that p-value is the very number that our coins were estimating, and the
# test has a second name: **McNemar's exact test**. With other scores the two can differ, since the
# coins also weighed the size of each win.

# %% [markdown]
# ## Two ways to be wrong
#
# <!-- slide
# The **level** is the risk of a false alarm. The **power** is the chance of finding a real gap.
# [figure]
# -->
#
# A test can raise a false alarm, and it can sleep through a real fire. To see how often, we need a
# world in which we know the truth. Imagine two classifiers, each about 75% accurate, and a test set
# of 1,000 examples. Each example falls into one of four bins: only the first system is right, only
# the second, both, or neither. We can deal out thousands of such test sets at once, and run the
# sign test on each.


# %%
def experiments(gap, disagreement=0.2, size=1000, times=5000):
    only = [(disagreement + gap) / 2, (disagreement - gap) / 2]
    agreed = [0.75 - disagreement / 2, 0.25 - disagreement / 2]
    return rng.multinomial(size, only + agreed, times).T


pvalues = pd.DataFrame({gap: sign_p(*experiments(gap / 100)[:2]) for gap in (0, 2, 4)})

# %% tags=["remove-input"]
figure, row = show.panels(1, 3, height=2.8, sharey=True)
for axes, gap in zip(row, pvalues, strict=True):
    sns.histplot(pvalues[gap], bins=20, binrange=(0, 1), stat="percent", ax=axes)
    axes.axvline(alpha, color="black", ls="--", label=f"p = {alpha:g}")
    show.label(axes, x="p-value", y="Experiments (%)", title=f"True gap: {gap} points")
show.figure(
    figure,
    caption="""With no true gap, p-values spread over the whole range (not quite evenly, as wins are
    whole numbers). A real gap pushes them towards zero, but not all of them.""",
    alt="Three histograms of p-values. The first is roughly flat; the others pile up near zero.",
    source=simulated,
)

# %% [markdown]
# Suppose that we reject whenever $p \le \alpha$, the dashed line. How often do we do so?

# %%
rejected = (pvalues <= alpha).mean()

# %% tags=["remove-input"]
show.table(
    rejected.to_frame("share rejected").rename_axis("true gap").reset_index(),
    caption=f"How often the sign test rejects at level {alpha:g}, for each true gap in points.",
    source=simulated,
    formats={"share rejected": ".3f"},
    save_as="rejections",
)

# %% [markdown]
# The threshold $\alpha$ is the {term}`significance level`: the risk that we accept of rejecting a
# true null hypothesis. (An exact test on whole numbers cannot spend its allowance exactly, and
# stays a little under.) The chance of rejecting a false one is the {term}`power`. You choose the
# level. The power depends on the size of the true gap and on how much data you have, and
# {ref}`the next chapter <base-rates>` shows how to plan for it.
#
# A result that passes the threshold is *statistically significant*. In a paper, keep "significant"
# for that meaning alone. If you mean large, write "large", or your reader will assume a test that
# you never ran.
#
# ## The t-test, and why it gets away with it
#
# <!-- slide
# Right-or-wrong scores are far from normal. But their *mean* is nearly so.
# [figure]
# So we ask how many of its own spreads the mean difference lies from zero:
# [equation]
# -->
#
# The sign test is *nonparametric*: it assumes nothing about the shape of the scores' distribution.
# The price is that a narrow win and a crushing one count the same. A *parametric* test assumes a
# shape, and can then use the sizes. The best known assumes that the differences follow a normal
# curve.
#
# Right-or-wrong scores could hardly be less normal, since their difference is −1, 0 or 1. But the
# test only ever looks at the *mean* difference. Watch what happens to that when we draw examples at
# random, with replacement, and average more and more of them.

# %%
means = {k: rng.choice(difference, (3000, k)).mean(axis=1) for k in (1, 10, 300)}

# %% tags=["remove-input"]
figure, row = show.panels(1, 3, height=2.7)
for axes, (k, drawn) in zip(row, means.items(), strict=True):
    sns.histplot(drawn, bins=bars(drawn, 1 / k), stat="percent", lw=0, ax=axes)
    show.label(axes, x="Difference", y="Draws (%)", title=f"Mean of {k}")
show.figure(
    figure,
    caption="Averaging narrows the distribution (note the scales) and rounds it towards a bell.",
    alt="Histograms of the means of 1, 10 and 300 differences.",
    source=[used, simulated],
)

# %% [markdown]
# This is the {term}`central limit theorem`. The mean of $n$ independent differences is nearly
# normal when $n$ is large, and its spread shrinks as $1 / \sqrt{n}$. So we can ask how many of
# those spreads the observed mean $\bar{x}_D$ lies from zero:
#
# $$
# t = \frac{\bar{x}_D}{s_D / \sqrt{n}},
# $$ (paired-t)
#
# where $s_D$ is the standard deviation of the differences. We had to estimate $s_D$ from the same
# data, which adds a little uncertainty. So if the two true means are equal, $t$ follows a bell with
# slightly heavier tails than the normal: Student's distribution with $n - 1$ degrees of freedom.
# That is the {term}`paired t-test`.

# %%
spread = difference.std(ddof=1) / np.sqrt(n)
student = stats.paired_t_test(a, b)
assert spread < 1e-9 or np.isclose(observed / spread, student.statistic)
student

# %% [markdown]
# Trust this test with hundreds of examples. Distrust it with a few dozen, when nearly all are ties,
# or when a handful of huge differences make up the mean.

# %% [markdown]
# ## Pairs and ties
#
# <!-- slide
# Pairing cancels the luck that two systems share. Splitting the ties adds tosses that must come out
# even.
# [figure]
# [sentence]
# -->
#
# Two choices that look like housekeeping can decide whether you find anything.
#
# The first is **pairing**. We could ignore the fact that the systems saw the same examples, and
# compare two accuracies as if they came from separate test sets. But a hard test set drags both
# systems down together. Pairing cancels that shared luck, and an unpaired test counts it as noise.
#
# The second is what to do with **ties**. We dropped them. The alternative is to split them, and
# give half to each system as wins. Let us run all three tests on the same imaginary experiments.
# The unpaired one divides the gap by its spread for two independent samples, and looks the result
# up on the normal curve. We count how often each test rejects as the true gap grows, first for
# systems that tie on 80% of the examples, and then for systems that are still more alike.


# %%
def three_tests(won, lost, both, neither):
    size, half = won + lost + both + neither, np.ceil((both + neither) / 2)
    right = (both + (won + lost) / 2) / size
    z = abs(won - lost) / np.sqrt(2 * size * right * (1 - right))
    return {
        "paired, ties dropped": sign_p(won, lost),
        "paired, ties split": sign_p(won + half, lost + half),
        "unpaired": 2 * norm.sf(z),
    }


def powers(tied):
    dealt = {gap: experiments(gap / 100, 1 - tied, times=3000) for gap in range(7)}
    pvalues = {gap: pd.DataFrame(three_tests(*bins)) for gap, bins in dealt.items()}
    return pd.DataFrame({gap: (p <= alpha).mean() for gap, p in pvalues.items()}).T


power = {tied: powers(tied) for tied in (0.8, 0.92)}

# %% tags=["remove-input"]
figure, row = show.panels(1, 2, height=3.1, sharey=True)
for axes, tied in zip(row, power, strict=True):
    sns.lineplot(100 * power[tied], markers=True, ax=axes)
    show.label(axes, x="True gap (points)", y="Power (%)", title=f"{tied:.0%} ties")
show.figure(
    figure,
    caption=f"The power of three tests at level {alpha:g}, on 1,000 examples.",
    alt="Two panels, each with a rising power curve for each of the three tests.",
    source=simulated,
    save_as="power",
    values=pd.concat(power, names=["ties", "true gap"]),
)
show.say(
    """Take a true gap of 3 points in the second panel. Dropping the ties finds it
    {power[paired, ties dropped]:.0%} of the time. The unpaired test finds it {power[unpaired]:.0%}
    of the time, and splitting the ties, {power[paired, ties split]:.0%}.""",
    power=power[0.92].loc[3],
)

# %% [markdown]
# Splitting adds hundreds of coin tosses that are guaranteed to come out even, and then judges the
# total as though they might not have. It never adds false alarms, but it throws away power. A third
# way, the *trinomial test*, treats a tie as an outcome with a probability of its own. On a large
# test set it behaves much like dropping them.
#
# ## The paired bootstrap
#
# <!-- slide
# Imitate a new test set: draw examples with replacement. The middle 95% of the differences is a
# **confidence interval**.
# [code]
# [output]
# -->
#
# One more method completes the kit. A moment ago we drew examples with replacement. Draw $n$ of
# them, score both systems on the same draw, and you have imitated collecting a new test set. That
# is the {term}`paired bootstrap`, and the middle 95% of its differences is a
# {term}`confidence interval`.


# %%
def new_test_set():
    rows = rng.integers(n, size=n)  # the same rows for both systems
    return a[rows].mean() - b[rows].mean()


redrawn = np.array([new_test_set() for _ in range(5000)])
low, high = np.quantile(redrawn, [0.025, 0.975])
print(f"{low:.3f} to {high:.3f}")

# %% [markdown]
# The book's version makes draws of its own, so the two can agree only to within the noise of the
# simulation, and the step by which one example moves the mean.

# %%
bootstrap = stats.paired_bootstrap(a, b, seed=seed)
noise = redrawn.std() / 4 + abs(difference).max() / n
assert np.allclose([low, high], bootstrap.interval, atol=noise)
bootstrap

# %% [markdown]
# The bootstrap's p-value is twice the share of draws in which the difference vanishes or reverses.
# We add one to that count, since no simulation can show that $p = 0$.
#
# ## Every test on one pair
#
# <!-- slide
# [table]
# In a real study, choose one beforehand.
# -->
#
# Now we can set the tests side by side. The last two can recompute any metric on each draw. That
# matters for one that is not a mean of per-example scores, such as *macro-F1*: the harmonic mean of
# precision and recall, averaged over the classes. For that, give them the predicted labels, with
# `gold` and `metric`.

# %%
results = {
    "sign, ties dropped": sign,
    "sign, ties split": stats.sign_test(a, b, ties="split"),
    "trinomial": stats.trinomial_test(a, b),
    "paired t": student,
    "permutation": stats.permutation_test(a, b, seed=seed),
    "bootstrap": bootstrap,
}
if "gold" in table:
    said = [paired["prediction"][name] for name in names]
    f1 = dict(gold=paired["gold"][names[0]], metric="macro_f1", seed=seed)
    results["permutation, macro-F1"] = stats.permutation_test(*said, **f1)
    results["bootstrap, macro-F1"] = stats.paired_bootstrap(*said, **f1)


# %% tags=["remove-input"]
def side_by_side(tests, caption, source, save_as="", **more):
    rows = pd.DataFrame({"difference": tests, "p-value": tests}).assign(**more)
    rows = rows.rename_axis("test")
    formats = {"difference": "plain", "p-value": "p"}
    show.table(rows, caption=caption, source=source, formats=formats, save_as=save_as)


caption = f"""{names[0]} minus {names[1]}, in their first runs, with 95% intervals. The first three
rows give the share of wins less the share of losses, which for right-or-wrong scores is the mean
difference."""
side_by_side(results, caption, used, save_as="tests")

# %% [markdown]
# The first two rows rest on the very same wins and losses, so any gap between their p-values is the
# price of splitting the ties.
#
# We ran them all to compare the tests. In a real study you choose one beforehand, since picking the
# smallest p-value afterwards raises your true level. And report the interval, which says more than
# the p-value: it holds the true differences that the data would fit.

# %% [markdown]
# ### Showing that two systems are alike
#
# <!-- slide
# Failing to find a difference is not finding that there is none.
#
# An **equivalence test** names the smallest difference that would matter. Its null hypothesis is
# that the true one is at least so large.
# [sentence 2]
# -->
#
# Failing to find a difference is not finding that there is none. To claim that, move the burden of
# proof. Name the smallest difference that would matter, and take as the null hypothesis that the
# true one is at least so large, in either direction. This is an {term}`equivalence test`.

# %%
alike = stats.equivalence_test(a, b, margin=margin)
alike

# %% tags=["remove-input"]
show.finding(
    student.pvalue <= alpha < alike.pvalue,
    """We have shown that the first runs differ ({student:p}), but not that they are within
    {margin:g} of each other ({alike:p}). The gap **may be large enough to matter**.""",
    otherwise="""The claim that the first runs differ has {student:p}, and the claim that they are
    within {margin:g} of each other has {alike:p}.""",
    student=student,
    alike=alike,
    margin=margin,
)

# %% [markdown]
# A claim is shown if its p-value is no more than our level, and any pair of answers is possible. If
# both are shown, the difference is real but too small to matter. If neither is, the honest summary
# is that this test set cannot tell.
#
# ### When examples are not independent
#
# <!-- slide
# Two systems are exactly equal, but each author's style suits one of them. We test 25 posts from
# each of 40 authors.
# . . .
# [output]
# Counting by post hears a thousand witnesses where there are forty.
# -->
#
# Every test so far assumes that each example is fresh evidence. Sentences from one review are not,
# and nor are posts by one author. Imagine a test set of 1,000 posts, 25 from each of 40 authors.
# Each author's style happens to suit one system or the other, but over all possible authors the two
# systems are exactly equal. So any difference that a test finds is a false alarm. We collect 500
# such test sets, and test each with and without saying which rows belong together.

# %%
author = np.repeat(np.arange(40), 25)


def posts():
    edge = rng.uniform(-0.2, 0.2, 40)[author]
    return rng.random((2, 1000)) < [0.75 + edge, 0.75 - edge]


def alarms(clusters):
    tests = [stats.paired_t_test(*one, clusters=clusters) for one in test_sets]
    return np.mean([test.pvalue <= alpha for test in tests])


test_sets = [posts() for _ in range(500)]
print(f"False alarms: {alarms(None):.1%} by post, and {alarms(author):.1%} by author.")

# %% [markdown]
# Both tests promise to raise a false alarm no more often than our level. The first cannot keep that
# promise, because it counts a thousand witnesses where there are only forty.

# %% [markdown]
# ## The luck of the seed
#
# <!-- slide
# Train one recipe twice, in a simulation, and test one run against the other.
# [output]
# A claim about a recipe needs **seeds and examples together**. For our pair:
# [table]
# -->
#
# We have been comparing two trained models. A paper usually claims something broader, that one
# *recipe* beats another, and training is random too. Suppose that the seed moves a model's true
# accuracy by about a point. We train one recipe twice, and test one run against the other on 25,000
# examples.

# %%
luck = rng.normal(0, 0.01, size=(2000, 2))
duels = np.hstack([experiments(x - y, size=25_000, times=1) for x, y in luck])
different = (sign_p(*duels[:2]) <= alpha).mean()
print(f"The recipe differs significantly from itself in {different:.0%} of the duels.")

# %% [markdown]
# The test is not broken: the two models really do differ. It has answered a narrower question than
# the one we cared about, and more test examples would only make it surer. Nor is it enough to test
# the seeds' accuracies against each other, as they all share the luck of one test set. A claim
# about a recipe needs **seeds and examples together**.
#
# So we train several times, and add the variance between seeds to that between examples. That is
# `stats.seed_test`. We need not call it ourselves: `helpers.compare` takes the whole table, sees
# how many runs it holds, and chooses the test to suit. Give it at least three runs of each system.
# One that has fewer is taken to be as much at the mercy of its seed as the other, unless the table
# marks it as `deterministic`. The likelihood ratio is so marked: nothing in it is random.

# %%
found = helpers.compare(table, against=names[1], alpha=alpha, margin=margin)
overall = found.comparisons.iloc[0]
overall.result

# %% [markdown]
# It also gives a verdict. A system is *better* or *worse* if the test rejects the null hypothesis.
# Failing that, the two are *alike* if the interval lies within our margin, and otherwise the
# question is *open*.

# %% tags=["remove-input"]
tests = {"first runs": student, "all runs": overall.result}
caption = f"{names[0]} minus {names[1]} in mean score, with 95% intervals."
side_by_side(
    tests, caption, pair.all_runs, save_as="verdict", verdict=[None, overall.verdict]
)

# %% [markdown]
# Such an interval need not be wider than one run's. It takes on the variance between seeds, but
# averaging the runs also smooths away some of the noise on each example.
#
# ## Choosing a test
#
# <!-- slide
# Start with `helpers.compare`, which reads the design from your table. To choose for yourself:
# [table]
# -->
#
# Start with `helpers.compare`. It reads the design from your table, and corrects for making several
# comparisons. With one run of each system it uses McNemar's test for right and wrong, the t-test
# for other scores, and a permutation test for a `metric`. With more runs it tests over seeds and
# examples, and it keeps the rows of a `group` together.
#
# To choose for yourself, start from what you measured, and from what you want to claim. Each of
# these functions of `helpers.stats` returns an effect and an interval beside its p-value, and
# {doc}`the manual <../docs/statistics>` lists what each assumes.
#
# | You have | Use |
# |---|---|
# | right or wrong on each example | `mcnemar_test` |
# | real-valued scores on hundreds of examples | `paired_t_test` |
# | few scores, or badly skewed ones | `permutation_test` |
# | only a preference on each example | `sign_test` or `trinomial_test` |
# | a metric of the whole set, such as macro-F1 | `permutation_test` or `paired_bootstrap` |
# | examples that come in groups | t, permutation or bootstrap, with `clusters` |
# | one classifier and the majority baseline | `majority_test` |
# | one classifier and chance, on unbalanced classes | `balanced_accuracy_test` |
# | a claim that nothing changed | `equivalence_test` |
# | a claim about a recipe | `seed_test`, with three seeds or more |

# %% [markdown]
# ## What a test cannot replace
#
# <!-- slide
# A test takes your metric and your test set on trust. A shortcut can win with any p-value.
# - **Error analysis** shows where two systems fail.
# - **Human evaluation** shows whether the metric measures anything that people want.
# -->
#
# A test takes your metric and your test set on trust. A model that exploits a {term}`shortcut` can
# win with as small a p-value as you like. And two systems with the same score may fail in quite
# different places, which only **error analysis** will show: sort the mistakes into kinds, and read
# some of each. Our wins and losses are the place to start, since that is where the systems
# part ways.
#
# Nor can a test say whether the metric measures anything that people want. For a translation or a
# summary, that takes **human evaluation**. The judges' ratings are a sample too, so they will need
# a test of their own.
#
# ## Summary
#
# <!-- slide
# [sentence]
# [paragraph]
# -->

# %% tags=["remove-input"]
show.finding(
    overall.verdict in ("better", "worse"),
    """**The difference is real, as far as a test can tell: {a} is {verdict} than {b}.** Over
    {trials}, the first minus the second is {gap:plain} in mean score. {gap.test}: {gap:p},
    n = {gap.n:,}.""",
    otherwise="""**We cannot say that the difference is real.** Over {trials}, the mean score of {a}
    minus that of {b} is {gap:plain}. {gap.test}: {gap:p}, n = {gap.n:,}. The verdict is
    **{verdict}**.""",
    trials=trials,
    a=names[0],
    b=names[1],
    gap=overall.result,
    verdict=overall.verdict,
)
if (count.drop("likelihood ratio", errors="ignore") < 3).any():
    show.say("With so few runs, that is a verdict on these trained models only.")

# %% [markdown]
# A p-value says how easily luck could have produced a result, if nothing were going on. Pair your
# examples, drop the ties, and choose the test before you look. Then report the difference, its
# interval, the name of the test, the p-value and the number of seeds.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: does p = 0.03 mean a 3% chance that the systems are equal?
# No. It means that equal systems would give a result this extreme 3% of the time. The chance that
# they are equal also depends on how plausible that was to begin with, which is the subject of the
# next chapter.
# ```
#
# ```{dropdown} Check yourself: can you test a difference from two published accuracies?
# Not with a paired test. That needs the wins and the losses, and the accuracies give only their
# difference. This is a good reason to publish a system's predictions.
# ```
#
# ## Glossary
#
# ```{glossary}
# null hypothesis
#   A precise statement that there is no effect, which a test tries to reject.
#
# test statistic
#   The one number by which a test judges the results.
#
# p-value
#   The probability, under the null hypothesis, of a statistic at least as extreme as the observed
#   one.
#
# significance level
#   The accepted risk of rejecting a true null hypothesis, written $\alpha$.
#
# power
#   The probability that a test rejects the null hypothesis, given a real effect of a stated size.
#
# permutation test
#   A test that compares a statistic with its values after random swaps that the null hypothesis
#   says are harmless.
#
# sign test
#   A test of whether wins and losses are equally likely. On right-or-wrong scores it is McNemar's
#   exact test.
#
# central limit theorem
#   The mean of many independent values of finite variance is nearly normal, whatever their own
#   distribution.
#
# paired t-test
#   A parametric test of whether the mean difference between paired scores is zero.
#
# paired bootstrap
#   Redrawing the test set with replacement, and scoring both systems on each draw.
#
# equivalence test
#   A test whose null hypothesis is a difference of at least some margin, so that rejecting it shows
#   similarity.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: clean-sweep
# A new system fixes five of the old one's errors on a test set of 10,000 examples, and makes no new
# ones. Is that significant at level 0.05? What if it fixes six? What if the test set had 100
# examples?
# ```
#
# ```{solution} clean-sweep
# :class: dropdown
# Equation {eq}`sign-test` with $k = 0$ gives $p = 2 \times 2^{-m}$. That is $1/16$ for five, which
# fails, and $1/32$ for six, which passes. The size of the test set does not come into it, since all
# the other examples are ties. It does change how much we should care: six examples are 6 points of
# accuracy on the small set, and 0.06 on the large one.
# ```
#
# ```{exercise}
# :label: three-test-sets
# Compare the first seeds of BERT-tiny and RIT-tiny, trained on imdb, on the test splits of imdb, rt
# and twitter. Does the largest test set give the smallest p-value?
# ```
#
# ```{solution-start} three-test-sets
# :class: dropdown
# ```

# %%
from helpers.study import BERT_TINY, RIT_TINY

store = runs.Store(data_dir=data_dir, device=device)
domains = ["imdb", "rt", "twitter"]
recorded = store.results([BERT_TINY, RIT_TINY], "imdb", domains, seeds=[1])
tests = helpers.compare(runs.by_example(recorded)).effects["BERT-tiny"].to_dict()

# %% tags=["remove-input"]
caption = "BERT-tiny minus RIT-tiny in accuracy, with 95% intervals and McNemar's test."
side_by_side(tests, caption, recorded, examples=[test.n for test in tests.values()])
largest = max(tests, key=lambda domain: tests[domain].n)
surest = min(tests, key=lambda domain: tests[domain].pvalue)
show.finding(
    largest != surest,
    """No: the largest test set is {largest}, and the smallest p-value is on {surest}. Size narrows
    the interval. The p-value also depends on how far from zero that interval lies.""",
    otherwise="The largest test set is {largest}, and the surest result is on {surest}.",
    largest=largest,
    surest=surest,
)

# %% [markdown]
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: build-the-bootstrap
# Write the paired bootstrap as a function of two arrays and a *statistic*, with 2,000 draws. Use it
# for something that no t-test covers: the ratio of the two systems' means, `a.mean() / b.mean()`.
# Let `a` be the first seed of BERT-tiny and `b` that of RIT-tiny, trained on imdb and tested on rt.
# Then make the classic mistake, and draw the rows of the two systems separately. What happens to
# the interval?
# ```
#
# ```{solution-start} build-the-bootstrap
# :class: dropdown
# ```


# %%
def interval(a, b, statistic, paired=True):
    rng, values = np.random.default_rng(0), []
    for _ in range(2000):
        rows, others = rng.integers(len(a), size=(2, len(a)))
        values.append(statistic(a[rows], b[rows if paired else others]))
    return np.quantile(values, [0.025, 0.975])


def ratio(a, b):
    return a.mean() / b.mean()


on_rt = runs.by_example(store.results([BERT_TINY, RIT_TINY], "imdb", ["rt"], seeds=[1]))
bert, rit = (on_rt.score[on_rt.system == s.name].values for s in (BERT_TINY, RIT_TINY))
together, apart = interval(bert, rit, ratio), interval(bert, rit, ratio, paired=False)
pd.DataFrame([together, apart], ["paired", "apart"], ["from", "to"])

# %% tags=["remove-input"]
show.say(
    """Drawing the rows apart ignores the correlation between the systems' scores, which is
    {correlation:+.2f} here. The mistake makes an interval too wide when two systems fail on the
    same examples, and too narrow when they fail on different ones.""",
    correlation=np.corrcoef(bert, rit)[0, 1],
)

# %% [markdown]
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: plan-a-comparison
# Ten people each judge 50 pairs of summaries, one from your system and one from a baseline, and say
# which is better or that they cannot choose. Plan the analysis, and write the sentence that will
# report it.
# ```
#
# ```{solution} plan-a-comparison
# :class: dropdown
# Preferences suggest the sign test, but 500 judgements by ten people are not 500 independent coins.
# One sound plan scores each judgement as 1, 0 or −1, and runs a permutation test that swaps each
# judge's answers as a block. If the judges all saw the same 50 documents, those are clusters too,
# and the result holds only for these documents unless you also test by document. The sentence might
# run: "Judges preferred our summary in *x*% of pairs and the baseline's in *y*% (two-sided
# permutation test by judge, ten judges, *p* = …, one trained model of each system)."
# ```
#
# ## Your own results
#
# One command does all this for your own systems. It needs each system's score or prediction on each
# example: in one table, in a file for each run, or in the logs of lm-evaluation-harness or Inspect.
# It chooses the test, corrects for the number of comparisons, and writes a table for your paper.
#
# ```bash
# stopword-bias compare results.csv --latex table.tex
# ```
#
# Here we save this chapter's table, and give it to the function behind the command. The last column
# says how large a true difference would have to be for these examples and runs to show it reliably.
# {doc}`The manual <../docs/compare>` has the options.

# %%
from tempfile import TemporaryDirectory

from helpers.results.answer import compare_files

with TemporaryDirectory() as folder:
    path = f"{folder}/results.csv"
    table.to_csv(path, index=False)
    print(
        compare_files(path, score="score", against=names[1], alpha=alpha, margin=margin)
    )

# %% [markdown]
# To see every test of this chapter on two systems of yours, give it a table with a row for each
# example (10 to 100,000 of them) and a column of scores for each system. If the columns hold
# predicted labels, name the true ones with `gold_column` too. The `margin` is in the units of your
# scores and must be below 1, so divide percentages by 100. Stack several runs and number them in a
# column `seed`, beside an `id` for the example, or give each run a column: `new_seed1`.
#
# ```bash
# stopword-bias run 06 -p scores_file results.csv \
#     -p system_a new -p system_b old -o comparison.html
# ```
#
# To test the models that {ref}`chapter 4 <training>` trained on a corpus of yours, give this
# chapter the same parameters, and nothing is trained again. Your corpus is then the source, and
# also the target unless you change `target` from its default. If your model was pretrained, add
# `-p system_a bert`.
#
# ```bash
# stopword-bias run 06 -p corpus mine.csv -p seeds 1,2,3 -o mine.html
# ```
#
# ## Further reading
#
# The lecture points to {cite:t}`dror2018` for recommendations on testing in NLP. It also recommends
# {cite:t}`koehn2004` on tests for machine translation, {cite:t}`bergkirkpatrick2012` for an
# empirical study of significance in NLP, and {cite:t}`sogaard2014` on what a p-value is worth in
# the field. If your university runs a statistics clinic, as Cambridge's Statistical Laboratory
# does, go before you run the experiment.
