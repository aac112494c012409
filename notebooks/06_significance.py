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
# "significantly" and report no test, and so far we have been little stricter ourselves.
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
    Device,
    File,
    Folder,
    Level,
    Margin,
    Seed,
    Seeds,
    StudyName,
)

system_a: str = "rit"  # bert, rit, control or lr; or a column of scores_file
system_b: str = "lr"  # the system to compare it with, named in the same way
source: CorpusName = "imdb"  # the corpus that both systems were trained on
target: CorpusName = "twitter"  # the corpus that both are tested on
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

# %%
import warnings

import numpy as np
import pandas as pd
import seaborn as sns
from scipy.stats import binom, norm

from helpers import InputError, runs, show, stats
from helpers.data.published import published
from helpers.parameters import one_of, settle
from helpers.runs.paired import read_paired
from helpers.study import BERT_TINY, COUNTING, RIT_TINY, get_study

settle(globals())
warnings.simplefilter("ignore", stats.SmallSampleWarning)  # the text says so instead
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)
rng, simulated = np.random.default_rng(seed), f"Simulated now, with seed {seed}."

# %% [markdown]
# ## A habit that the field lacks
#
# Research in NLP is driven by experiments. It tries a great many architectures and settings, and it
# tries them on the same few data sets, year after year. Those are ideal conditions for mistaking
# luck for progress, so you might expect every paper to guard against it. {cite:t}`dror2018` counted
# how many did.

# %%
survey = published("dror_survey")
share = survey.loc["report it correctly"] / survey.loc["experimental"]

# %% tags=["remove-input"]
show.table(
    survey,
    caption="Significance testing in a year of one conference (ACL) and one journal (TACL). "
    "The last three rows divide up the papers that report significance.",
    source=survey.attrs["source"],
)
show.say(
    "Just {s[0]:.0%} of the experimental papers at ACL, and {s[1]:.0%} in TACL, got it right.",
    s=list(share),
)

# %% [markdown]
# The commonest fault was also the easiest to mend: the authors did not say which test they had
# used.
#
# ## Two systems and a coin
#
# Does a small transformer that learnt from film reviews do any better on tweets than counting stop
# words? That is the book's running example, unless you have set parameters of your own. We chose it
# for teaching, after seeing the results: its gap is wide enough for a test to find, and narrow
# enough for luck to be a serious suspect. Do not choose what to test like that in a study.
#
# First we fetch the true labels and each system's outputs, with a row for each time it was trained.

# %%
scale = get_study(study)
control = scale.random.variant("Control", mitigation="drop_stop_words")
systems = dict(bert=scale.pretrained, rit=scale.random, control=control, lr=COUNTING)

if scores_file:
    gold, outputs = read_paired(scores_file, system_a, system_b, gold_column)
    names, used = [system_a, system_b], "Computed now from your file."
    evidence = used
elif gold_column:
    raise InputError("Parameter gold_column: It needs scores_file too.")
else:
    pair = [systems[one_of("system", systems)(key)] for key in (system_a, system_b)]
    evidence = [store.results([one], source, [target], seeds=seeds) for one in pair]
    runs.same_rows(*pd.concat(evidence).scores)
    used = [one.scores[0] for one in evidence]  # for the captions
    names, gold = [one.name for one in pair], used[0].labels
    outputs = [np.array([run.predictions for run in one.scores]) for one in evidence]

# %% [markdown]
# A right answer scores 1 and a wrong one 0. (A file of your own may hold any scores, so long as
# higher is better.) For now we take the first run of each system. Since both sat the same
# examination, we can compare them question by question.

# %%
scores = outputs if gold is None else [1.0 * (said == gold) for said in outputs]
a, b = scores[0][0], scores[1][0]
difference = a - b
n, observed = len(difference), difference.mean()
wins, losses = (difference > 0).sum(), (difference < 0).sum()
tally = pd.DataFrame({"mean score": [a.mean(), b.mean()]}, index=names)
tally = tally.assign(wins=[wins, losses], ties=n - wins - losses)

# %% tags=["remove-input"]
if not scores_file:
    show.say("We train on {r.source} and test on {r.domain}.", r=evidence[0].iloc[0])
show.table(
    tally,
    caption=f"The two systems on {n:,} examples.",
    source=used,
    formats={"mean score": ".3f"},
)
show.say(
    "The mean difference is **{d:.3g}**. Would you put the winner in bold?", d=observed
)
if n < 100 or wins + losses < 10:
    show.say(
        """Take care: with under 100 examples, or under 10 that are not ties, the t-test, the
        bootstrap and the intervals below are only rough."""
    )

# %% [markdown]
# Let a sceptic answer. She says that the systems are equally good, and that on any one example it
# is a toss-up which of them comes off better. If she is right, we could swap the two scores on any
# example and the result would be just as plausible as the one we got. So let us do that. We toss a
# coin for every example, swap on heads, and see how large a difference the coins alone can produce.


# %%
def swap_at_random():
    return (rng.choice([-1, 1], size=n) * difference).mean()


by_luck = np.array([swap_at_random() for _ in range(5000)])
as_extreme = abs(by_luck) >= abs(observed) * (1 - 1e-9)  # allow for rounding

# %% [markdown]
# We draw what the coins gave, and mark our own result. Right-or-wrong scores move the mean in whole
# steps, so each step gets a bar.


# %%
def bars(x, step):
    binary = np.isin([a, b], [0, 1]).all()
    return np.arange(x.min() - step / 2, x.max() + step, step) if binary else 40


kinds = ["less extreme", "at least as extreme"]
kind = pd.Categorical(np.where(as_extreme, kinds[1], kinds[0]), kinds)
figure, axes = show.panels(height=2.9)
sns.histplot(
    x=by_luck, hue=kind, bins=bars(by_luck, 2 / n), multiple="stack", lw=0, ax=axes
)
axes.axvline(observed, color="black", ls="--", label="observed")
show.label(axes, x="Mean difference after random swaps", y="Simulations")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="What the sceptic expects: differences between two systems that are equal by "
    "construction.",
    alt="A histogram of simulated differences, centred on zero, with a line at the observed one.",
    source=[used, simulated],
)
show.finding(
    as_extreme.mean() <= alpha,
    """In only **{as_extreme:.1%}** of the tries did the coins give a difference as large as ours,
    in one direction or the other. The sceptic has some explaining to do.""",
    as_extreme=as_extreme.mean(),
)

# %% [markdown]
# We have just run a {term}`permutation test`, and it has the three parts that every test has.
#
# 1. A {term}`null hypothesis` says, precisely enough to simulate, that nothing is going on.
# 2. A {term}`test statistic` boils the results down to one number. Ours was the mean difference.
# 3. A threshold, fixed *before* looking, says how extreme that number must be for us to reject the
#    null hypothesis.
#
# The {term}`p-value` puts any statistic on a common scale. It is the probability, if the null
# hypothesis were true, of a statistic at least as extreme as the one observed. It is the orange
# share of the figure. We counted both tails, which makes the test *two-sided*. Count only one if
# you named the direction in advance, and would ignore a result that went the other way.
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
# A test can raise a false alarm, and it can sleep through a real fire. To see how often, we need a
# world in which we know the truth. Imagine two classifiers, each about 75% accurate, and a test set
# of 1,000 examples. Each example falls into one of four bins: only the first system is right, only
# the second, both, or neither. We can deal out thousands of such test sets at once.


# %%
def experiments(gap, disagreement=0.2, size=1000, times=5000):
    only = [(disagreement + gap) / 2, (disagreement - gap) / 2]
    agreed = [0.75 - disagreement / 2, 0.25 - disagreement / 2]
    return rng.multinomial(size, only + agreed, times).T


pvalues = pd.DataFrame({gap: sign_p(*experiments(gap / 100)[:2]) for gap in (0, 2, 4)})
passed = (pvalues <= alpha).mean()

# %% [markdown]
# Each column holds the sign test's p-values for one true gap, in points of accuracy.

# %%
figure, row = show.panels(1, 3, height=2.8, sharey=True)
for axes, gap in zip(row, pvalues, strict=True):
    sns.histplot(pvalues[gap], bins=20, binrange=(0, 1), stat="percent", ax=axes)
    axes.axvline(alpha, color="black", ls="--", label=f"p = {alpha:g}")
    show.label(axes, x="p-value", y="Experiments (%)", title=f"True gap: {gap} points")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="""With no true gap, p-values spread over the whole range (not quite evenly, as wins are
    whole numbers). A real gap pushes them towards zero, but not all of them.""",
    alt="Three histograms of p-values. The first is roughly flat; the others pile up near zero.",
    source=simulated,
)
show.say(
    """Suppose that we reject whenever p ≤ {alpha:g}. With equal systems, we do so in
    {passed[0]:.1%} of the experiments. With a true gap of 2 points we do so in {passed[2]:.0%}, and
    with 4 points, in {passed[4]:.0%}.""",
    alpha=alpha,
    passed=passed,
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
# The sign test is *nonparametric*: it assumes nothing about the shape of the scores' distribution.
# The price is that a narrow win and a crushing one count the same. A *parametric* test assumes a
# shape, and can then use the sizes. The best known assumes that the differences follow a normal
# curve.
#
# Right-or-wrong scores could hardly be less normal, since their difference is −1, 0 or 1. But the
# test only ever looks at the *mean* difference. Watch what happens to that when we draw examples at
# random, with replacement, and average more and more of them.

# %%
figure, row = show.panels(1, 3, height=2.7)
for axes, size in zip(row, (1, 10, 300), strict=True):
    means = rng.choice(difference, (3000, size)).mean(axis=1)
    sns.histplot(means, bins=bars(means, 1 / size), stat="percent", lw=0, ax=axes)
    show.label(axes, x="Difference", y="Draws (%)", title=f"Mean of {size}")

# %% tags=["remove-input"]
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
student = stats.paired_t_test(a, b)
if np.ptp(difference) > 1e-9:  # with no spread, there is nothing to divide by
    t = observed / (difference.std(ddof=1) / np.sqrt(n))
    assert np.isclose(t, student.statistic)
student

# %% [markdown]
# Trust this test with hundreds of examples. Distrust it with a few dozen, when nearly all are ties,
# or when a handful of huge differences make up the mean.

# %% [markdown]
# ## Pairs and ties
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
# up on the normal curve.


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


# %% [markdown]
# We count how often each test rejects as the true gap grows, first for systems that tie on 80% of
# the examples, and then for systems that are still more alike.


# %%
def powers(tied):
    trials = {gap: experiments(gap / 100, 1 - tied, times=3000) for gap in range(7)}
    pvalues = {gap: pd.DataFrame(three_tests(*bins)) for gap, bins in trials.items()}
    return pd.DataFrame({gap: (p <= alpha).mean() for gap, p in pvalues.items()}).T


power = {tied: powers(tied) for tied in (0.8, 0.92)}
figure, row = show.panels(1, 2, height=3.1, sharey=True)
for axes, tied in zip(row, power, strict=True):
    sns.lineplot(100 * power[tied], markers=True, ax=axes)
    show.label(axes, x="True gap (points)", y="Power (%)", title=f"{tied:.0%} ties")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption=f"The power of three tests at level {alpha:g}, on 1,000 examples.",
    alt="Two panels, each with a rising power curve for each of the three tests.",
    source=simulated,
)
show.finding(
    power[0.92].loc[3, "paired, ties dropped"] > 2 * power[0.92].loc[3].median(),
    """The choice matters. Take a true gap of 3 points in the right-hand panel. Dropping the ties
    finds it {power[paired, ties dropped]:.0%} of the time. The unpaired test finds it
    {power[unpaired]:.0%} of the time, and splitting the ties, {power[paired, ties split]:.0%}.""",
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

# %% [markdown]
# The book's version makes draws of its own, so the two can agree only to within the noise of the
# simulation, and the step by which one example moves the mean.

# %%
bootstrap = stats.paired_bootstrap(a, b, seed=seed)
noise = redrawn.std() / 4 + abs(difference).max() / n
assert np.allclose([low, high], bootstrap.interval, atol=noise)
bootstrap

# %% tags=["remove-input"]
show.say("Our own interval runs from {low:.3f} to {high:.3f}.", low=low, high=high)

# %% [markdown]
# The bootstrap's p-value is twice the share of draws in which the difference vanishes or reverses.
# We add one to that count, since no simulation can show that $p = 0$.
#
# ## Every test on one pair
#
# Now we can set the tests side by side.

# %%
results = {
    "sign, ties dropped": sign,
    "sign, ties split": stats.sign_test(a, b, ties="split"),
    "trinomial": stats.trinomial_test(a, b),
    "paired t": student,
    "permutation": stats.permutation_test(a, b, seed=seed),
    "bootstrap": bootstrap,
}
weakest = max(test.pvalue for name, test in results.items() if "split" not in name)

# %% [markdown]
# The last two can recompute any metric on each draw. That matters for one that is not a mean of
# per-example scores, such as *macro-F1*: the harmonic mean of precision and recall, averaged over
# the classes. For that they need the predicted labels and the true ones.


# %%
def side_by_side(tests):
    rows = {name: (test, test.pvalue) for name, test in tests.items()}
    return pd.DataFrame(rows, index=["difference", "p-value"]).T


formats = {"difference": "plain", "p-value": "p"}
if gold is not None:
    first, f1 = [said[0] for said in outputs], dict(gold=gold, metric="macro_f1")
    results["permutation, macro-F1"] = stats.permutation_test(*first, **f1, seed=seed)
    results["bootstrap, macro-F1"] = stats.paired_bootstrap(*first, **f1, seed=seed)

# %% tags=["remove-input"]
show.table(
    side_by_side(results),
    caption=f"""{names[0]} minus {names[1]}, with 95% intervals. The first three rows give the share
    of wins less the share of losses, which for right-or-wrong scores is the mean difference.""",
    source=used,
    formats=formats,
)
show.finding(
    weakest <= alpha and results["sign, ties split"].pvalue > 2 * weakest,
    """Five of the first six tests tell one story: each rejects the null hypothesis at level
    {level:g}, and the least sure of them gives {weakest:p}. Splitting the ties waters the same
    evidence down to {split:p}.""",
    level=alpha,
    weakest=weakest,
    split=results["sign, ties split"],
)

# %% [markdown]
# We ran them all to compare the tests. In a real study you choose one beforehand, since picking the
# smallest p-value afterwards raises your true level. And report the interval, which says more than
# the p-value: it holds the true differences that the data would fit.

# %% [markdown]
# ### Showing that two systems are alike
#
# Failing to find a difference is not finding that there is none. To claim that, move the burden of
# proof. Name the smallest difference that would matter, and take as the null hypothesis that the
# true one is at least so large, in either direction. This is an {term}`equivalence test`.

# %%
alike = stats.equivalence_test(a, b, margin=margin)
claims = {"they differ": student, f"they are within {margin:g}": alike}
verdicts = pd.DataFrame({"p-value": {c: test.pvalue for c, test in claims.items()}})
verdicts["shown"] = verdicts["p-value"] <= alpha

# %% tags=["remove-input"]
show.table(
    verdicts,
    caption=f"Two claims about the systems, each tested at level {alpha:g}.",
    source=used,
    formats=formats,
)
show.finding(
    student.pvalue <= alpha < alike.pvalue,
    "Our systems differ, by {difference:plain}, and that **may be large enough to matter**.",
    difference=student,
)

# %% [markdown]
# Any pair of answers is possible. If both claims are shown, the difference is real but too small to
# matter. If neither is, the honest summary is that this test set cannot tell.
#
# ### When examples are not independent
#
# Every test so far assumes that each example is fresh evidence. Sentences from one review are not,
# and nor are posts by one author. Imagine a test set of 1,000 posts, 25 from each of 40 authors.
# Each author's style happens to suit one system or the other, but over all possible authors the two
# systems are exactly equal. So any difference that a test finds is a false alarm.

# %%
author = np.repeat(np.arange(40), 25)


def posts():
    edge = rng.uniform(-0.2, 0.2, 40)[author]
    return rng.random((2, 1000)) < [0.75 + edge, 0.75 - edge]


# %% [markdown]
# We collect 500 such test sets, and test each with and without saying which rows belong together.

# %%
test_sets = [posts() for _ in range(500)]
by_post = [stats.paired_t_test(*one).pvalue for one in test_sets]
by_author = [stats.paired_t_test(*one, clusters=author).pvalue for one in test_sets]
naive, clustered = (np.array([by_post, by_author]) <= alpha).mean(axis=1)

# %% tags=["remove-input"]
show.finding(
    naive > 2 * alpha and clustered < alpha + 3 * (alpha / len(test_sets)) ** 0.5,
    """The naive test promises a false alarm {level:.1%} of the time, and raises one in
    **{naive:.0%}** of the test sets. It counts a thousand witnesses where there are only forty.
    The test that knows about the authors keeps close to its promise, with {clustered:.1%}.""",
    level=alpha,
    naive=naive,
    clustered=clustered,
)

# %% [markdown]
# ## The luck of the seed
#
# We have been comparing two trained models. A paper usually claims something broader, that one
# *recipe* beats another, and training is random too. Suppose that the seed moves a model's true
# accuracy by about a point. We train one recipe twice, and test one run against the other on 25,000
# examples.

# %%
luck = rng.normal(0, 0.01, size=(2000, 2))
duels = np.hstack([experiments(x - y, size=25_000, times=1) for x, y in luck])
different = (sign_p(*duels[:2]) <= alpha).mean()

# %% tags=["remove-input"]
show.say(
    "The recipe differs significantly from itself in **{share:.0%}** of these imaginary duels.",
    share=different,
)

# %% [markdown]
# The test is not broken: the two models really do differ. It has answered a narrower question than
# the one we cared about, and more test examples would only make it surer. Nor is it enough to test
# the seeds' accuracies against each other, as they all share the luck of one test set. A claim
# about a recipe needs **seeds and examples together**.
#
# So we train several times, and add the variance between seeds to that between examples.
# `stats.seed_test` does so, given a row of scores for each seed. With `gold` and `metric` it takes
# rows of predicted labels instead. Give it at least three seeds of each system, except for one like
# the likelihood ratio, which has no randomness.

# %%
recipes = {"mean score": stats.seed_test(*scores)}
if gold is not None:
    recipes["macro-F1"] = stats.seed_test(*outputs, gold=gold, metric="macro_f1")
few = [x for x, rows in zip(names, scores, strict=True) if len(rows) < 3]
enough = set(few) <= {COUNTING.name}

# %% tags=["remove-input"]
if enough:
    show.table(
        side_by_side(recipes),
        caption=f"{names[0]} minus {names[1]}, over seeds and examples, with 95% intervals.",
        source=evidence,
        formats=formats,
    )
    show.say(
        "Over {runs} runs of the first system, {test:p}, n = {test.n:,}.",
        runs=len(scores[0]),
        test=recipes["mean score"],
    )
    show.finding(
        all(test.pvalue <= alpha and test.effect > 0 for test in recipes.values()),
        """The first system's lead holds over seeds and examples together, on both measures. That is
        evidence about its recipe, and not only about one lucky model.""",
    )
else:
    show.say(
        "We have too few runs for that here, so our verdicts are about two trained models only."
    )

# %% [markdown]
# Such an interval need not be wider than one run's. It takes on the variance between seeds, but
# averaging the runs also smooths away some of the noise on each example.
#
# ## Choosing a test
#
# Start from what you measured, and from what you want to claim. Each of these functions of
# `helpers.stats` returns an effect and an interval beside its p-value, and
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
# A p-value says how easily luck could have produced a result, if nothing were going on. Pair your
# examples, drop the ties, and choose the test before you look. Then report the difference, its
# interval, the name of the test, the p-value and the number of seeds.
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
domains = ["imdb", "rt", "twitter"]
recorded = store.results([BERT_TINY, RIT_TINY], "imdb", domains, seeds=[1])
right = runs.by_seed(recorded, "standard")
tests = {
    domain: stats.mcnemar_test(*right["BERT-tiny", domain], *right["RIT-tiny", domain])
    for domain in domains
}
compared = side_by_side(tests).assign(examples=[test.n for test in tests.values()])

# %% tags=["remove-input"]
show.table(
    compared,
    caption="BERT-tiny minus RIT-tiny in accuracy, with 95% intervals and McNemar's test.",
    source=recorded,
    formats=formats,
)
show.finding(
    compared.examples.idxmax() == "imdb" and compared["p-value"].idxmin() == "twitter",
    """No: the largest test set is imdb, and the smallest p-value is on twitter. Size narrows the
    interval. The p-value also depends on how far from zero that interval lies.""",
)

# %% [markdown]
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: build-the-bootstrap
# Write the paired bootstrap as a function of two arrays and a *statistic*, with 2,000 draws. Use it
# for something that no t-test covers: the ratio of the two systems' means, `a.mean() / b.mean()`.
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
    return np.nanquantile(values, [0.025, 0.975])


def ratio(a, b):
    return a.mean() / (b.mean() or np.nan)


together, apart = interval(a, b, ratio), interval(a, b, ratio, paired=False)
correlation = np.corrcoef(a, b)[0, 1] if np.ptp(a) and np.ptp(b) else 0.0

# %% tags=["remove-input"]
show.finding(
    (np.ptp(apart) - np.ptp(together)) * correlation > 0,
    """Paired, the ratio lies between {paired[0]:.3f} and {paired[1]:.3f}. Drawn apart, the interval
    is {times_as_wide:.2f} times as wide, because it ignores the correlation of {correlation:+.2f}
    between the systems' scores. The mistake makes an interval too wide when two systems fail on the
    same examples, and too narrow when they fail on different ones.""",
    paired=together,
    times_as_wide=np.ptp(apart) / (np.ptp(together) or np.nan),
    correlation=correlation,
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
# To run this chapter on your own systems, save a table with a row for each example (10 to 100,000
# of them) and a column of scores for each system. If the columns hold predicted labels, name the
# true ones with `gold_column` too. The `margin` is in the units of your scores and must be below 1,
# so divide percentages by 100. If you trained each system several times, stack the runs and number
# them in a column `seed`, beside an `id` for the example, or give each run a column: `new_seed1`.
#
# ```bash
# stopword-bias run 06 -p scores_file results.csv \
#     -p system_a new -p system_b old -o comparison.html
# ```
#
# ## Further reading
#
# The lecture points to {cite:t}`dror2018` for recommendations on testing in NLP. It also recommends
# {cite:t}`koehn2004` on tests for machine translation, {cite:t}`bergkirkpatrick2012` for an
# empirical study of significance in NLP, and {cite:t}`sogaard2014` on what a p-value is worth in
# the field. If your university runs a statistics clinic, as Cambridge's Statistical Laboratory
# does, go before you run the experiment.
