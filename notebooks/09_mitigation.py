# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (mitigation)=
# # Removing the shortcut
#
# <!-- slide: A prediction that we can test
# The paper's diagnosis: the stop-word shortcut is one cause of lower accuracy away from home.
#
# If so, **take the shortcut out, and accuracy away from home should rise.**
# 1. Check five cures on a linear model with a planted shortcut.
# 2. Give them to a transformer with the real thing.
# -->
#
# {cite:t}`liusie2022` end with a diagnosis and leave the cure for later work. The diagnosis is that
# models learn a stop-word shortcut, and that it is one cause of their lower accuracy away from
# home. That makes a prediction which we can test: take the shortcut out, and accuracy away from
# home should rise.
#
# We try five cures. First we give them to a patient whose illness we know, a linear model with a
# planted shortcut, to check that they work at all. Then we give them to a transformer with the real
# thing.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** five ways to stop a model from using a known feature, how a cure can overshoot,
# and how to tell who is harmed without fooling yourself.
#
# **You need** {term}`association` and the {term}`push`, logistic regression, and
# {ref}`paired tests <significance>`.
#
# **Time:** about 50 minutes, and 30 more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import CorpusName, Device, Folder, Fraction, Level, Seed, Seeds

corpus: CorpusName = "starter-rt"  # the reviews to plant a shortcut in
strength: Fraction = 0.9  # how often the planted word agrees with the label
seed: Seed = 0  # for planting
alpha: Level = 0.05  # the significance level, for all the comparisons together
seeds: Seeds = [1, 2, 3, 4, 5]  # of the transformers; those that are recorded are used
train_study: bool = False  # train the seeds that are not recorded: hours
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records; only with train_study

# %%
import warnings

import numpy as np
import pandas as pd

import helpers
from helpers import runs, show, stats
from helpers.bias import mitigation
from helpers.parameters import settle

settle(globals())
warnings.simplefilter("ignore", stats.SmallSampleWarning)  # we mark single runs
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% [markdown]
# ## A patient whose illness we know
#
# <!-- slide
# Each text is signed "cheers" or "regards", mostly as its label says. The model is a logistic
# regression, with a weight $w_j$ and an offset $b_j$ for each text in its loss:
# [equation]
# Sign each test text both ways, and subtract. That is the untreated model's push.
# [sentence]
# -->
#
# As in {ref}`chapter 1 <spurious-correlations>`, we tamper with real texts. This time each one ends
# with a sign-off. With probability `strength`, a positive text gets "cheers" and a negative one
# "regards", and otherwise it is the other way round. Those two words play the part of the stop
# list.

# %%
reviews, SIGN_OFFS = store.corpus(corpus), ["cheers", "regards"]


def signed(rows, strength, seed):
    label = (rows.label == len(reviews.classes) - 1).astype(int)
    agrees = np.random.default_rng(seed).random(len(rows)) < strength
    ending = np.where(label == agrees, *SIGN_OFFS)
    return rows.assign(text=rows.text + " " + ending, label=label, ending=ending)


train = signed(reviews.train, strength, seed)
validation = signed(reviews.validation, strength, seed + 1)
pd.crosstab(train.ending, train.label)

# %% [markdown]
# The model is a logistic regression on which words are present. We write out its loss ourselves,
# because two of the cures work by changing it. With $z(\mathbf{x})$ for the model's logit (its
# log-odds of "positive"), $\sigma$ for the logistic function, and labels $t = \pm 1$, it is
#
# $$
# L = -\sum_j w_j \log \sigma\Big( t_j \, \big[ z(\mathbf{x}_j) + b_j \big] \Big),
# $$ (weighted-loss)
#
# plus a penalty on large coefficients. In ordinary training, every weight $w_j$ is 1 and every
# offset $b_j$ is 0.

# %%
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer


def fit(weights=1.0, offsets=0.0, dropped=None):
    words = CountVectorizer(binary=True, stop_words=dropped)
    X, t = words.fit_transform(train.text), 2 * train.label.to_numpy() - 1

    def loss(c):
        margin = t * (X @ c[1:] + c[0] + offsets)
        pull = -weights * t * expit(-margin)
        value = np.sum(weights * np.logaddexp(0, -margin)) + c[1:] @ c[1:] / 2
        return value, np.append(pull.sum(), X.T @ pull + c[1:])

    c = minimize(loss, np.zeros(X.shape[1] + 1), jac=True, method="L-BFGS-B").x
    return lambda texts: words.transform(texts) @ c[1:] + c[0]


# %%
untreated = fit()
print(untreated(["a fine film cheers", "a fine film regards"]).round(1))

# %% [markdown]
# Those are the logits of one text, signed in two ways. To see how ill the patient is, we do that to
# every test text, and measure the {term}`push`. The cue is our list of two words. It learns from
# the training texts which of them is "up".

# %%
cue = helpers.fit_cue(SIGN_OFFS, train.text, train.label)


def push(model):
    return helpers.push(lambda texts: expit(model(texts)), reviews.test.text, cue)


push(untreated)

# %% [markdown]
# ## Five cures
#
# <!-- slide: Five cures: change the input
# **1. Dropping.** Delete the offending words, and the model cannot use them.
# - It works only when the shortcut is a set of words.
# - It throws away whatever they honestly contribute.
# [code]
# [sentence]
# -->
#
# **Dropping** is the blunt one. Delete the offending words from the input, and the model cannot use
# them. Done to the stop words, it gives the {term}`control model` of chapter 5. It works only when
# the shortcut is a set of words, and it throws away whatever those words honestly contribute.

# %%
models = {"untreated": untreated, "dropping": fit(dropped=SIGN_OFFS)}
push(models["dropping"])

# %% [markdown]
# <!-- slide: Five cures: change the reward
# Both need a second model, which sees nothing but the shortcut.
#
# **2. Product of experts.** Add its logit to the main model's, in training only.
# [code 2]
# [sentence]
# **3. Reweighting.** Texts on which the shortcut misleads count for more.
# [code 3]
# [sentence 2]
# -->
#
# The next two leave the input alone, and remove the *reward* for using the shortcut. Both need a
# second model that sees nothing but the shortcut. With only two sign-offs, that is a count: what
# share of the texts with this ending are positive?
#
# For a whole stop list we use the likelihood ratio, with two precautions. Each text is scored by a
# copy that was fitted on other texts, so that its own label cannot leak in. And the scores are
# rescaled so that 80% means right four times in five, because naive Bayes tends to be too sure of
# itself. Here is that helper, beside the count.

# %%
shortcut = mitigation.shortcut_log_probabilities(train, SIGN_OFFS)
shares = pd.DataFrame({"by counting": train.label, "helper": np.exp(shortcut[:, 1])})
shares.groupby(train.ending).mean()

# %% [markdown]
# In a {term}`product of experts`, we add the shortcut model's logit to the main model's during
# training, as the offset $b_j$. (Adding logits multiplies odds, which gives the method its name.)
# The pair gets credit for whatever the shortcut already explains, so the main model has nothing to
# gain by learning it too. At test time we use the main model alone.

# %%
models["product of experts"] = fit(offsets=shortcut[:, 1] - shortcut[:, 0])
push(models["product of experts"])

# %% [markdown]
# In {term}`reweighting`, we set $w_j$ in proportion to the probability that the shortcut model
# gives to the *wrong* label. Texts on which the shortcut misleads count for more, until in the
# weighted data it predicts nothing. {cite:t}`clark2019ensemble` try both methods on known biases in
# entailment and question answering, where training beside a shortcut model pays well.

# %%
chance_wrong = 1 - np.exp(shortcut[np.arange(len(train)), train.label])
models["reweighting"] = fit(weights=chance_wrong / chance_wrong.mean())
push(models["reweighting"])

# %% [markdown]
# <!-- slide: Five cures: change the output
# With no retraining, take a multiple of the shortcut's score back out of the logit.
# [equation]
# **4. Subtraction** gets the slope $\beta$ from a regression of $z$ on $f$, within each true class.
#
# **5. Zero push** takes the slope at which the push on validation texts is exactly zero.
# -->
#
# The last two need no retraining, so they work on any model whose scores we can get. We take a
# multiple of the shortcut's score $f(\mathbf{x})$ back out of the logit:
#
# $$
# z'(\mathbf{x}) = z(\mathbf{x}) - \beta \, f(\mathbf{x}).
# $$ (subtraction)
#
# They differ in how they choose the slope $\beta$, which both do on validation data. In plain
# {term}`subtraction`, it comes from a regression of $z$ on $f$ *within each true class*. Across
# classes, the logit would rise with $f$ merely because both rise with the label, and we would
# subtract the model's real knowledge.

# %%
ratio = helpers.LikelihoodRatio(stop_words=SIGN_OFFS).fit(train.text, train.label)
z, f, texts = untreated, ratio.decision_function, validation.text


def corrected(slope):
    return lambda texts: z(texts) - slope * f(texts)


beta = mitigation.within_class_slope(z(texts), f(texts), validation.label)
models["subtraction"] = corrected(beta)
push(models["subtraction"])

# %% [markdown]
# The fifth cure aims straight at the target. It edits the validation texts up and down, and finds
# the slope at which their push is exactly zero. We call it {term}`zero push`.

# %%
up, down = (cue.edit(reviews.validation.text, up=way) for way in (True, False))
cancels = mitigation.zero_push_slope([z(up), z(down)], [f(up), f(down)])
models["zero push"] = corrected(cancels)
push(models["zero push"])

# %% [markdown]
# <!-- slide: Is the patient better off?
# At home the sign-offs behave as in training. Away they are random.
# [table]
# [sentence]
# -->
#
# Is the patient any better off? We examine each model on two test sets. At home the sign-offs
# behave as they did in training, and away they are random.

# %%
home, away = (signed(reviews.test, s, seed + 2) for s in (strength, 0.5))


def examine(model):
    at_home, abroad = (((model(r.text) > 0) == r.label).mean() for r in (home, away))
    return {"home": at_home, "away": abroad, "push": push(model).effect}


planted = pd.DataFrame({name: examine(model) for name, model in models.items()}).T
changes = planted.drop("untreated") - planted.loc["untreated"]

# %% tags=["remove-input"]
import seaborn as sns

from helpers.data.corpora import corpus_label

live = f"Computed now: logistic regression on {corpus_label(corpus)}, {len(home):,} test rows."
show.table(
    planted.rename_axis("cure"),
    save_as="planted",
    formats="points",
    caption="Each model's accuracy at home and away, and its push, in points.",
    source=live,
)
show.finding(
    changes.away.min() > 0.02 and changes.home.max() < -0.01,
    """Untreated, the model has a push of {push:points} points. Every cure wins back accuracy away
    from home, by between {least:points} and {most:points} points. So when a shortcut really is the
    trouble, these methods work. Notice the price: every cure *lowers* accuracy at home. If we chose
    among these models by in-domain accuracy, we would choose no cure at all.""",
    otherwise="""The untreated model has a push of {push:points} points. The cures change its
    accuracy away from home by between {least:+points} and {most:+points} points.""",
    push=planted.push["untreated"],
    least=changes.away.min(),
    most=changes.away.max(),
)

# %% [markdown]
# <!-- slide: Who pays?
# A **blind twin** has the model's recipe and training texts, and cannot see the cue.
# [code]
# [sentence]
# -->
#
# An average does not say who was hurt. To find out, we set the untreated model beside its
# {term}`blind twin`, which has the same recipe and the same training texts, but cannot see the cue.
# `helpers.harm` trains both. It compares them apart on the texts where the cue *helps*, by pointing
# to the true label, and on those where it *misleads*. Here it is at home, where the shortcut seemed
# to be pure profit.

# %%
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

recipe = make_pipeline(CountVectorizer(binary=True), LogisticRegression())
helpers.harm(recipe, train, home, cue, seeds=[seed])

# %% [markdown]
# ### Too much medicine
#
# <!-- slide
# [figure]
# The target is zero. A negative push is a bias like any other.
# -->
#
# If some subtraction is good, is more better? We can try any multiple of the slope that cancels
# the push.

# %%
multiples = np.linspace(0, 2, 9)
examined = [examine(corrected(multiple * cancels)) for multiple in multiples]
overdose = 100 * pd.DataFrame(examined, multiples)

# %% tags=["remove-input"]
figure, (left, right) = show.panels(1, 2, height=2.9)
sns.lineplot(overdose[["home", "away"]], markers=True, ax=left)
sns.lineplot(overdose.push, marker="D", color="black", ax=right)
right.axhline(0, color="grey", linewidth=1)
show.label(left, x="Multiple of the slope", y="Accuracy (%)")
show.label(right, x="Multiple of the slope", y="Push (points)")
show.figure(
    figure,
    caption="""Subtraction, from none to double. This is an illustration on test data, and
    we choose nothing from it.""",
    alt="""Accuracy at home and away, and the push, against the multiple. The push crosses zero
    near 1.""",
    source=live,
)

# %% [markdown]
# If the push crosses zero, the model has not become more innocent. It has acquired the opposite
# prejudice. The target is zero, and a negative push is a bias like any other.
#
# This matters for how we judge the real experiment. A cure that falls short, or overshoots, has not
# removed the bias, so its accuracy says little about what the bias costs. And we cannot judge by
# {term}`association`, since even the control model has some. So we look first at the push.
#
# ## The real shortcut
#
# <!-- slide
# The same cures for RIT-tiny, on imdb's stop words. Dropping gives the Control. Is the push gone?
# [figure]
# -->
# <!-- slide: Which cures remove the push?
# [sentences]
# -->
#
# We now give the same cures to RIT-tiny, the {term}`RIT` of chapter 5, trained on imdb, with the
# real stop list. Dropping those words gives that chapter's control, so the run keeps its name,
# Control. For zero push we take three extra precautions. The score leaves out negations, as the
# push does. It is centred, so that subtracting it does not simply move the threshold. And since
# measuring a push needs no labels, each domain's slope is chosen on its own validation texts.
#
# The first question is whether the cures do what they say.

# %%
from helpers.study import CONTROL, CURES, RIT_TINY, TWIN, ZERO_PUSH

systems, domains = [RIT_TINY, *CURES], ["imdb", "rt", "twitter"]
options = {"seeds": seeds, "required": train_study}
results = store.results(systems, "imdb", domains, ["standard", "push"], **options)

# %% tags=["remove-input"]
if not {"RIT-tiny", "zero push"} <= set(results.system):
    raise helpers.InputError("These seeds are not recorded. Set train_study.")
pushed = results[results.view == "push"].assign(points=lambda rows: 100 * rows.push)
figure, grid = show.panels(1, 3, height=2.9, sharex=True, sharey=True)
style = dict(hue="system", palette=show.palette(pushed.system), jitter=False, alpha=0.7)
for axes, (domain, rows) in zip(grid, pushed.groupby("domain"), strict=True):
    sns.stripplot(rows, x="points", y="system", ax=axes, **style)
    axes.axvline(0, color="grey", linewidth=1)
    show.label(axes, x="Push (points)", title=domain)
show.figure(
    figure,
    caption="The push on the test split, untreated and after each cure. Each dot is one seed.",
    alt="For each of three domains, a row of dots for each system, on an axis of push around zero.",
    source=pushed,
)
if pushed.groupby("system").seed.nunique().min() < 3:
    show.say("**This page has too few seeds to judge a recipe**, beyond these runs.")
means = pushed.pivot_table("push", "system", "domain", sort=False)
mean = means.reindex([system.name for system in systems])
show.finding(
    mean.twitter["subtraction"] > mean.twitter["RIT-tiny"] / 2 > 0
    and mean.imdb["subtraction"] < 0
    and (mean.loc[["product of experts", "reweighting"]] < 0).all(axis=None),
    """Subtraction overshoots at home, and yet on twitter it leaves {twitter[subtraction]:points} of
    RIT-tiny's {twitter[RIT-tiny]:points} points. A tweet has few stop words, so its score is small
    and there is little to subtract, though those few words still move the model. A cure at home
    need not travel.

    Product of experts and reweighting overshoot in every domain. A likely reason is that real stop
    words, unlike a planted word, partly echo the content words. A method that cancels their whole
    link with the label also cancels the innocent part, which the model gets from the content. It
    can do that only by turning against the stop words.""",
    otherwise="On twitter, the mean pushes of {names} are {pushes:+points} points.",
    twitter=mean.twitter,
    names=means.index,
    pushes=list(means.twitter),
)
push_left = means.loc["zero push"].abs().max()
show.finding(
    push_left < 0.01,
    """Two methods do remove the push. Control has none by construction, though dropping also
    deletes negations and punctuation, and lets more of a long review fit into the input. Zero push
    leaves the text alone, and its mean push on unseen texts is within {left:points} points of zero
    in every domain.""",
    otherwise="Zero push leaves a mean push of up to {left:points} points, either way.",
    left=push_left,
)

# %% [markdown]
# <!-- slide: A test that zero push never saw
# [table]
# [sentence]
# -->
#
# But zero push was fitted to cancel that very edit, so it has marked its own work. A fairer test is
# one that it never saw: the {term}`grammatical push`.

# %%
pair, abroad = [RIT_TINY, ZERO_PUSH], ["rt", "twitter", "yelp-sample"]
gentle = store.results(pair, "imdb", abroad, ["grammatical"], **options)
nudges = helpers.compare(runs.by_example(gentle, "grammatical"), against=0).effects

# %% tags=["remove-input"]
show.table(
    nudges.unstack(sort=False),
    caption="The grammatical push before and after the correction, in points, with 95% intervals.",
    source=gentle,
)
size = nudges.map(lambda result: result.effect)
remains = size["zero push"] / size["RIT-tiny"]
show.finding(
    remains.min() > 0.4,
    """**Zero push is only part of a cure.** It leaves between {least:.0%} and {most:.0%} of the
    grammatical push, since one slope cannot undo a habit that differs from word to word. So neither
    method is a clean test: this one removes too little, and dropping removes too much. We shall
    believe what they agree on.""",
    otherwise="Zero push leaves between {least:.0%} and {most:.0%} of the grammatical push.",
    least=remains.min(),
    most=remains.max(),
)

# %% [markdown]
# <!-- slide: Do the cures help? At home
# [table, rows 1-1]
# A lower threshold can raise accuracy, so read the AUC and the share called positive too.
# -->
# <!-- slide: Do the cures help? Abroad
# [table, rows 2-3]
# -->
#
# The second question is whether they help. We compare each treated run with RIT-tiny's run of the
# same seed, on the same texts. `compare` tests the mean gain over seeds and texts together, and
# corrects all the p-values together, by Holm's method.
#
# Accuracy alone can mislead. A model that calls too many texts positive gains from anything that
# lowers its scores, without understanding any text better. So beside it we put the AUC, which
# ignores the threshold, and the share of texts called positive.

# %%
answers = runs.by_example(results)
gains = helpers.compare(answers, against=RIT_TINY.name, paired_runs=True, alpha=alpha)
tests = gains.comparisons.set_index(["test_set", "first"])
standard, measures = results[results.view == "standard"], ["auc", "positive"]
levels = standard.groupby(["domain", "system"], sort=False)[["accuracy", *measures]]
summary = levels.mean().assign(gain=tests.result, p=tests.corrected)

# %% tags=["remove-input"]
show.table(
    summary.rename(columns={"auc": "AUC", "positive": "called positive"}),
    save_as="cures",
    formats={"accuracy": "points", "AUC": ".3f", "called positive": ".0%", "p": "p"},
    sections=True,
    caption="""Means over each system's single seeds, not ensembles. The gain in accuracy is in
    points, with a 95% interval, and is measured against RIT-tiny's runs of the same seeds.""",
    source=standard,
)
best = tests.difference["twitter"].idxmax()
tweets = standard.set_index(["domain", "system", "seed"]).sort_index().loc["twitter"]
after = tweets.loc[best, measures]
before = tweets.loc["RIT-tiny", measures].reindex(after.index)
show.finding(
    tests.verdict["twitter", best] != "better" and after.auc.mean() < before.auc.mean(),
    """The largest gain on twitter belongs to {best}, with {gain} points. It is not significant, and
    the AUC explains it. Against RIT-tiny's runs of the same seeds, that has *fallen*, from
    {before.auc:.3f} to {after.auc:.3f}, while the share called positive has gone from
    {before.positive:.0%} to {after.positive:.0%}. The model has moved its threshold, and reads no
    better.""",
    otherwise="""On twitter, the best change in accuracy is that of {best}: {gain} points. Its AUC
    is {after.auc:.3f}, and RIT-tiny's is {before.auc:.3f} on the same seeds.""",
    best=best,
    gain=tests.result["twitter", best],
    before=before.mean(),
    after=after.mean(),
)

# %% [markdown]
# ## Who pays?
#
# <!-- slide: A gain that is too good
# Dropping the stop words *gains* accuracy on imdb. But a model reads only 256 tokens.
# [figure]
# -->
# <!-- slide: A fair twin
# Cut each review first, and then put a placeholder for each stop word.
# [sentence]
# -->
#
# Look again at imdb in that table. Dropping the stop words *gains* accuracy at home. Is that the
# harm that they do? We once thought so, and it is a mistake worth seeing.
#
# RIT-tiny reads only the first 256 tokens of a review. Drop half of the words, and the rest move
# up, so the Control reads further, and often reaches the verdict in the last lines. It differs from
# RIT-tiny in *two* ways. A fair twin differs in one. So we cut each review first, and then put a
# placeholder for each stop word, and leave the negations and the punctuation where they are. We
# call that run the Twin. If reading further is what matters, the two should agree on the reviews
# that fit whole, and part company on those that are cut.

# %%
from helpers.study.harms import Harms

recorded = Harms(store, seeds)
rivals = {one.name: recorded.between(RIT_TINY, one) for one in [CONTROL, TWIN]}
fits = recorded.fits(RIT_TINY)
leads = {
    (name, kind): found.among(chosen).overall
    for name, found in rivals.items()
    for kind, chosen in {
        "reviews that fit": fits,
        "reviews that are cut": ~fits,
    }.items()
}

# %% tags=["remove-input"]
figure, axes = show.panels(height=2.2)
show.plots.estimates(axes, leads)
show.label(axes, x="Lead over RIT-tiny on imdb (points)")
show.figure(
    figure,
    caption=f"""Two models that cannot see the stop words, against one that can. Of the test
    reviews, {fits.mean():.0%} fit. Lines are 95% intervals over reviews and seeds.""",
    alt="The leads of the Control and of the Twin, on reviews that fit and on those that are cut.",
    source=rivals,
)
short, long = (leads["Control", f"reviews that {kind}"] for kind in ["fit", "are cut"])
fair = leads["Twin", "reviews that are cut"]
show.finding(
    short.effect < 0 < long.interval[0] and fair.interval[1] < long.effect / 2,
    """**Dropping gains because more of a review fits.** The Control leads by {long:points} points
    on the reviews that are cut, and by {short} on those that are not. The Twin, which reads no
    further than RIT-tiny, leads on the cut reviews by {fair}.""",
    otherwise="""On the reviews that are cut, the Control leads by {long} points and the Twin by
    {fair}. On the others, the Control leads by {short}.""",
    short=short,
    long=long,
    fair=fair,
)

# %% [markdown]
# <!-- slide: Who pays for the real shortcut?
# [sentence]
# -->
# <!-- slide: The planned tests
# [sentence 2]
# -->
#
# Now we can ask who pays, as we did of the planted shortcut. We wrote two tests into
# {doc}`a plan <../docs/methods>` before we trained the Twin: that it leads on the reviews which the
# stop words mislead, and that it leads on all of them.

# %%
rivals["Twin"]

# %% tags=["remove-input"]
twin = rivals["Twin"]
misled, average = stats.adjust_pvalues([twin.misleads.pvalue, twin.overall.pvalue])
show.finding(
    max(misled, average) < alpha and twin.misleads.effect > 0 > twin.overall.effect,
    """**The harm is real, and small.** The first claim holds ({misled:p} after Holm's correction):
    the reviews whose stop words mislead pay {twin.misleads:points} points. The second is reversed
    ({average:p}). The other reviews gain, and there are more of them, so on the whole the model is
    better off for seeing its stop words. At home, this shortcut is a transfer from a minority of
    the texts to the majority.""",
    otherwise="""After Holm's correction, the first test has {misled:p}, and the second
    {average:p}.""",
    twin=twin,
    misled=misled,
    average=average,
)

# %% [markdown]
# ## Where a cure ought to win
#
# <!-- slide
# In the counterfactual pairs, a review and its edit have opposite labels and nearly the same stop
# words.
# [table]
# [sentence]
# -->
#
# One more test set ought to favour a cure. In the {term}`counterfactual pairs`, a review and its
# edit have opposite labels and nearly the same stop words. They are not independent, so each pair
# is a `group`, which counts as one unit.

# %%
edited = store.results(systems, "imdb", ["counterfactual"], **options)
answers = runs.by_example(edited)
answers["group"] = answers.example.map(edited.scores[0].gold.pair)
on_pairs = helpers.compare(answers, against=RIT_TINY.name, paired_runs=True)

# %% tags=["remove-input"]
show.table(
    on_pairs.effects.droplevel("test_set").to_frame("gain in accuracy"),
    caption="""The gain over RIT-tiny's runs of the same seeds on the counterfactual pairs, in
    points, with uncorrected 95% intervals.""",
    source=edited,
)
helped = on_pairs.comparisons.query("verdict == 'better'")
show.say(
    "After Holm's correction, there is a gain for {cures}. In points, that is {gains}.",
    cures=list(helped["first"]),
    gains=list(helped.result),
)

# %% [markdown]
# Compare all this with the planted case. There, the shortcut was the *only* thing that changed
# between home and away. Between a film review and a tweet, nearly everything changes. A model can
# use a spurious feature, and go on using it abroad, while most of its troubles there have other
# causes.
#
# These results are for one small model and one source corpus. {ref}`Chapter 8 <claims-tested>`
# repeats zero push from a second source, and {ref}`chapter 14 <when-it-hurts>` makes the shortcut
# stronger, to see when it hurts.
#
# ## Summary
#
# <!-- slide
# [sentence]
# [paragraph]
# -->

# %% tags=["remove-input"]
loss = summary.accuracy["imdb", "RIT-tiny"] - summary.accuracy["twitter", "RIT-tiny"]
cancelled, dropped = (
    tests.result["twitter", name] for name in ["zero push", "Control"]
)
show.finding(
    max(cancelled.interval[1], dropped.interval[1]) < loss / 10,
    """**Removing the stop-word shortcut hardly helps abroad.** RIT-tiny loses {loss:points}
    points of accuracy between imdb and twitter. Cancelling its push changes its accuracy there by
    {cancelled} points, and dropping the words altogether by {dropped}. Even the top of either
    interval would win back under a tenth of the loss. So the paper's diagnosis explains little of
    that loss. At home, the reviews that the stop words mislead pay {paid:points} points.""",
    otherwise="""RIT-tiny's accuracy on imdb, less that on twitter, is {loss:points} points. Zero
    push changes its accuracy on twitter by {cancelled} points, and dropping by {dropped}.""",
    loss=loss,
    paid=twin.misleads,
    cancelled=cancelled,
    dropped=dropped,
)

# %% [markdown]
# We can remove a known shortcut from the input, from the reward, or from the output. A cure can
# fall short, and one that works on the reward or the output can also overshoot into the opposite
# bias. To judge a cure, use a measure that it was not built to improve, and then ask the separate
# question of whether anyone is better off.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: a method brings association down to one half. Has it succeeded?
# Probably it has overshot. A model that cannot see stop words still has association above one half.
# Check the sign of the push.
# ```
#
# ```{dropdown} Check yourself: why not choose the slope that scores best on twitter's test split?
# Then that split would be validation data, and its score would flatter the cure. Zero push looks at
# other tweets, and never at their labels.
# ```
#
# ## Glossary
#
# ```{glossary}
# blind twin
#   A model that differs from another in one thing alone: a cue is hidden from it. It has the same
#   recipe and the same training texts, and reads the same part of each.
#
# product of experts
#   Training a model with a fixed shortcut model's logit added to its own, and then using it alone.
#
# reweighting
#   Giving more weight in training to the examples on which a shortcut is wrong.
#
# subtraction
#   Taking a feature's within-class contribution out of a trained model's logit.
#
# zero push
#   Taking out of a trained model's logit just enough of a feature to cancel its push on validation
#   texts.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: weights-balance
# Among texts that end in "cheers", 90% are positive. Show that after reweighting, the positive and
# negative ones have the same total weight. What is the catch?
# ```
#
# ```{solution} weights-balance
# :class: dropdown
# Each positive gets a weight of 0.1 and each negative 0.9, so the totals are $0.9 \times 0.1$ and
# $0.1 \times 0.9$. The catch is that a tenth of the texts now carry half of the weight. The model
# learns from what is in effect a smaller sample.
# ```
#
# ```{exercise}
# :label: across-classes
# Fit the slope across classes, by telling `within_class_slope` that every text has the same label.
# What does subtraction do then?
# ```
#
# ```{solution-start} across-classes
# :class: dropdown
# ```

# %%
texts, one_class = validation.text, np.zeros(len(validation))
naive = mitigation.within_class_slope(z(texts), f(texts), one_class)
print(f"The slope is {naive:.2f}, in place of {beta:.2f}.")
push(corrected(naive))

# %% [markdown]
# Any extra slope is the model's honest knowledge of the label, charged to the sign-off. It is an
# overdose, which drives the push down, and can take it well below zero.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: when-to-mitigate
# Describe a use of a classifier in which you would remove a shortcut even though accuracy fell on
# every test set that you had.
# ```
#
# ```{solution} when-to-mitigate
# :class: dropdown
# One case is when people can game it: if an essay marker rewards the word "moreover", students will
# find out. Another is when the feature stands in for something that must not count, such as a
# writer's dialect. In both, the test sets fail to measure the cost. A good answer says who bears
# the errors before and after the change.
# ```
