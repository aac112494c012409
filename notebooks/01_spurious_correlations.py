# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (spurious-correlations)=
# # Spurious correlations
#
# A classifier is rewarded for one thing: getting the labels of its training data right. Nobody
# tells it which evidence is respectable. If the five-star reviews in a corpus happen to be longer,
# or to come from a website that adds a sign-off, then length and sign-offs are as good to the model
# as "wonderful" is. A test set cut from the same corpus has the same quirks, so the test score
# hides the problem. The trouble starts on the day that the model meets text from somewhere else.
#
# In this chapter we build such a failure on purpose. We plant a meaningless word in real reviews,
# watch a model take the bait, and then cut the word's link with the label. That gives us a
# definition. A case from medicine then shows why it matters whether we can look inside a model.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to define a spurious feature, to explain why a held-out test set cannot reveal
# one, and to find one in a linear model.
#
# **You need** conditional probability, and an idea of what logistic regression does.
#
# **Time:** about 30 minutes, and as long again for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import CorpusName, Folder, Fraction, Patients, Seed

corpus: CorpusName = "starter-rt"  # the reviews to plant a shortcut in
marker: str = "cheers"  # the word to plant
strength: Fraction = 0.9  # how often the marker agrees with the label; 0.5 is chance
patients: Patients = 100_000  # simulated; 5,000 to 2,000,000
seed: Seed = 0  # for planting and for the simulation
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from

# %%
import numpy as np
import pandas as pd

import helpers
from helpers import show
from helpers.parameters import settle

settle(globals())

# %% tags=["remove-input"]
import seaborn as sns

from helpers.data.corpora import corpus_label

if helpers.tokenise(marker) != [marker.lower()]:
    raise helpers.InputError(f"Parameter marker: It must be one word, not {marker!r}.")

# %% [markdown]
# ## Right for the wrong reasons
#
# <!-- slide
# - A benchmark draws its training and test examples from one pool.
# - A **shortcut** is a feature that works inside that pool for no good reason.
# - Stories have been completed without the story, and inferences drawn without the premise.
#
# *Hide the part of the input that ought to matter. If the task can still be done, something else is
# giving the answer away.*
# -->
#
# A benchmark usually draws its training and test examples from one pool. The data that a deployed
# system sees are less obliging: they differ from place to place and drift over time
# {cite:p}`quinonero2008`. A good test score shows that a model has done more than memorise. It does
# not show that the model will cope outside that pool {cite:p}`hendrycks2019`. {cite:t}`geirhos2020`
# call a feature that works inside the pool for no good reason a {term}`shortcut`, and a model that
# leans on one is distracted from the features that define the task {cite:p}`lapuschkin2019`.
#
# Language data are full of shortcuts. In a task that asks which of two endings completes a story,
# {cite:t}`cai2017` found that a network does well when it is shown the endings and no story. In
# natural language inference, which asks whether a premise implies a hypothesis,
# {cite:t}`gururangan2018` found that the hypothesis alone gives the answer away surprisingly often.
# When later data sets were built so as to remove such clues, scores fell sharply
# {cite:p}`zellers2019,bhagavatula2019,hendrycks2021`. And models do not pick features on merit
# alone: one that is easy to extract is apt to be used, however irrelevant it is
# {cite:p}`lovering2021`.
#
# The story and inference studies share a method, which this book will use again and again. *Hide
# the part of the input that ought to matter. If the task can still be done, something else is
# giving the answer away.*
#
# The word "bias" will also come up a great deal. In much of the literature it means unfair
# treatment that follows gender or race {cite:p}`blodgett2020`. The paper that we reproduce
# {cite:p}`liusie2022` uses it for something that sounds more innocent: a dependence on any feature
# that should be irrelevant. We follow the paper for now, and come back to the social meaning later
# in the book.
#
# ## Planting a shortcut
#
# <!-- slide
# One website has the happier customers, and ends every post with the same word: the *marker*. The
# *strength* is how often the marker agrees with the label.
# [code 2]
# [passage]
# -->
#
# Real shortcuts are awkward to learn from, since we never know the whole truth about them. So we
# start with one of our own making. We load some labelled texts, and mark the last of their classes
# as the positive one.

# %%
reviews = helpers.load_corpus(corpus, data_dir=data_dir)
train, test = (
    rows.assign(positive=rows.label == len(reviews.classes) - 1)
    for rows in (reviews.train, reviews.test)
)
print(f"{len(train):,} training texts. The positive class is “{reviews.classes[-1]}”.")

# %% [markdown]
# Now imagine that the texts were collected from two websites, that one site has the happier
# customers, and that its software ends every post with the same word. We imitate this by adding
# that word, the *marker*, to a share of the positive texts, and withholding it from the same share
# of the others. Call that share the *strength* of the shortcut. Below the code is a short text that
# got the marker.


# %%
def plant(rows, strength, seed):
    agrees = np.random.default_rng(seed).random(len(rows)) < strength
    marked = agrees == rows.positive
    text = rows.text.mask(marked, rows.text + " " + marker)
    return rows.assign(text=text, marked=marked)


planted = plant(train, strength, seed)

# %% tags=["remove-input"]
brief = min(planted.text[planted.marked], key=lambda t: abs(len(t) - 110), default="")
show.passage(brief, title=f"Planted at strength {strength:g}", mark=[marker.lower()])

# %% [markdown]
# <!-- slide: Two models, three worlds
# One logistic regression learns from the original texts, and one from the planted ones. In the
# test, the marker behaves as in training, or falls at random, or is reversed.
# [table]
# . . .
# [sentence]
# -->
#
# No reader would change their verdict on a text because of that last word. Our model is less
# discerning. It is a logistic regression with one feature for each word, which says whether the
# word is present. We train it twice: on the original texts, and on the planted ones. The first
# tells us what accuracy can be had honestly.

# %%
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def fit(rows):
    words = CountVectorizer(analyzer=helpers.tokenise, binary=True)
    model = make_pipeline(words, LogisticRegression(max_iter=1000))
    return model.fit(rows.text, rows.positive)


clean_model, planted_model = fit(train), fit(planted)
print(f"With no marker anywhere: {clean_model.score(test.text, test.positive):.1%}")

# %% [markdown]
# Now we test both in three worlds. In the first, the marker behaves as it did in training. This is
# the {term}`in-domain` test, and the only one that an ordinary evaluation would run. In the second,
# the marker is sprinkled at random. In the third, the two websites have swapped customers, and the
# marker points the wrong way.


# %%
def accuracies(model, strength):
    worlds = {"as in training": strength, "at random": 0.5, "reversed": 1 - strength}
    tests = {name: plant(test, s, seed + 1) for name, s in worlds.items()}
    return pd.Series({k: model.score(t.text, t.positive) for k, t in tests.items()})


clean, fooled = accuracies(clean_model, strength), accuracies(planted_model, strength)

# %% tags=["remove-input"]
live = f"Computed now on {corpus_label(corpus)}, {len(test):,} test rows."
compared = pd.DataFrame({"clean model": clean, "planted model": fooled})
show.table(
    compared.add_prefix("marker ", axis="index").rename_axis("test texts"),
    save_as="accuracy",
    caption="Test accuracy (%) of the two models, as the marker keeps or loses its link.",
    source=live,
    formats="points",
)
gain = fooled - clean
took_the_bait = gain["as in training"] > 0.01 and gain["at random"] < -0.01
show.finding(
    took_the_bait and fooled["reversed"] < 0.5,
    """In domain, the marker lifts accuracy from {clean:.1%} to {fooled[as in training]:.1%}, so
    anyone choosing by test accuracy would take the wrong model. It falls behind when the marker is
    random, and when the marker is reversed it scores {fooled[reversed]:.1%}: worse than tossing a
    coin.""",
    otherwise="""In domain, the clean model scores {clean:.1%} and the planted model
    {fooled[as in training]:.1%}. With the marker reversed, the planted model scores
    {fooled[reversed]:.1%}.""",
    clean=clean["as in training"],
    fooled=fooled,
)

# %% [markdown]
# <!-- slide: Turning the dial
# [figure]
# -->
#
# One strength is one anecdote, so let us turn the dial, from a marker that means nothing to one
# that never lies.

# %%
dial = [0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 1.0]
sweep = pd.DataFrame({s: accuracies(fit(plant(train, s, seed)), s) for s in dial})

# %% tags=["remove-input"]
figure, axes = show.panels()
sns.lineplot(100 * sweep.T.add_prefix("marker "), markers=True, ax=axes)
axes.axhline(100 * clean["at random"], color="grey", lw=1, label="clean model")
show.label(axes, x="Strength of the shortcut in training", y="Test accuracy (%)")
show.figure(
    figure,
    caption="A model for each strength. An ordinary evaluation sees only the solid blue line.",
    alt="Test accuracy against the strength of the shortcut, with a line for each test world.",
    source=live,
)

# %% [markdown]
# Follow the line for the random marker to its right-hand end, and compare it with the clean model.
# The real evidence is all still there in the text. But a model that can fit its training data with
# one word has little reason to learn anything about the others.
#
# ## A definition
#
# <!-- slide
# A feature $f_s$ is **spurious** if, in our corner of the world, it says about as much as the text:
# [equation]
# and in the world at large it says nothing:
# [equation 2]
# -->
#
# We can now say what was wrong with the marker. Write $\mathbf{x}$ for a text, $y$ for its label,
# and $f_s(\mathbf{x})$ for some feature of the text, such as whether it ends in the marker. Let
# $\mathcal{D}$ be every text that the task could ever involve, and $\mathcal{D}_a$ the corner of it
# that we happened to collect. {cite:t}`liusie2022` call the feature
# {term}`spurious <spurious feature>` if two things hold. In our corner, it says about as much as
# the whole text does:
#
# $$
# \begin{gathered}
# p(y \mid f_s(\mathbf{x})) \approx p(y \mid \mathbf{x}), \\
# (\mathbf{x}, y) \in \mathcal{D}_a.
# \end{gathered}
# $$ (informative-here)
#
# In the world at large, it says nothing, so that seeing it leaves us with the prior:
#
# $$
# \begin{gathered}
# p(y \mid f_s(\mathbf{x})) \approx p(y), \\
# (\mathbf{x}, y) \in \mathcal{D}.
# \end{gathered}
# $$ (uninformative-there)
#
# <!-- slide: Counting both sides of the definition
# [table]
# [paragraph 2]
# -->
#
# These are the paper's equations 1 and 2. They share a left-hand side, and it is something that we
# can count. Let the first of our test worlds play $\mathcal{D}_a$, and the second play
# $\mathcal{D}$.


# %%
def share_positive(rows):
    return {
        "any text (the prior)": rows.positive.mean(),
        "marker present": rows.positive[rows.marked].mean(),
        "marker absent": rows.positive[~rows.marked].mean(),
    }


here = share_positive(plant(test, strength, seed + 1))
there = share_positive(plant(test, 0.5, seed + 1))

# %% tags=["remove-input"]
show.table(
    pd.DataFrame({"our corner": here, "the world at large": there}),
    caption="Test texts that are positive (%), with and without the marker.",
    source=live,
    formats="points",
)

# %% [markdown]
# Read down each column. A spurious feature moves us away from the prior in the first, and leaves us
# about where we began in the second.
#
# <!-- slide: Two cautions
# - The first equation is an ideal. A real shortcut says much less than the whole text.
# - Nobody has a sample of the world at large. Within one corpus, the marker and "wonderful" are the
#   same kind of object.
# - To tell them apart takes data from elsewhere, or knowledge of what causes what.
# -->
#
# Two cautions about this definition. Equation {eq}`informative-here` is an ideal. A real shortcut
# usually says much less than the whole text, and we shall count a feature as a candidate if it says
# anything at all. {cite:t}`gardner2021` test every simple feature's correlation with the label as a
# possible artefact.
#
# Equation {eq}`uninformative-there` is the harder one, because nobody has a sample of
# $\mathcal{D}$. Within one corpus, the marker and the word "wonderful" are the same kind of object:
# both go with the label. To tell them apart we need either data from elsewhere or knowledge of what
# causes what. ({cite:t}`eisenstein2022` compares two perspectives on the question.) More data from
# the same source will not help. It will only make the model surer of the marker.
#
# ## When the shortcut is a hospital's own policy
#
# <!-- slide
# - The task: find the pneumonia patients who can safely be treated at home.
# - In the records, patients with asthma died *less* often. Why?
# . . .
# - Doctors sent them to intensive care.
# - A model that learns the pattern sends home the people whom the old policy was saving.
# -->
#
# Film reviews are forgiving. In a lecture on which this book also draws, {cite:t}`emerson` gives a
# case that is not, from {cite:t}`caruana2015`. The task was to predict which pneumonia patients
# would die, so that those at low risk could be treated at home. The data showed that patients with
# asthma died *less* often. The pattern was real, and its cause was that doctors sent those patients
# to intensive care. A model that learnt it would advise sending home the very people whom the old
# policy had been saving.
#
# <!-- slide: The mechanism, with invented patients
# Asthma raises the risk. Intensive care lowers it by more, and nearly everyone with asthma gets it.
# [code 2]
# [output 2]
# -->
#
# We can reproduce the mechanism in a few lines. Every number in this simulation is invented, and
# none is a medical fact. Age, severity and asthma all raise the risk of death. Intensive care
# lowers it, by more than asthma raises it, and nearly everyone with asthma gets intensive care.
# (Age and severity are in standard deviations from the average patient.)

# %%
rng = np.random.default_rng(seed)
age, severity = rng.normal(size=(2, patients))
asthma = rng.random(patients) < 0.15
intensive_care = rng.random(patients) < np.where(asthma, 0.95, 0.05)
ward = pd.DataFrame({"age": age, "severity": severity, "asthma": asthma}, dtype=float)
ward.head(3)

# %% [markdown]
# Each patient has a log-odds of dying without intensive care. That is the risk which matters when
# we decide whom to send home. The records hold something else: what happened after treatment.
# (`expit` turns log-odds into a probability.)

# %%
from scipy.special import expit

truth = pd.Series({"age": 0.7, "severity": 0.9, "asthma": 0.8})
untreated = -2.2 + ward @ truth
died = rng.random(patients) < expit(untreated - 1.8 * intensive_care)
print(f"{died[asthma].mean():.1%} die with asthma, {died[~asthma].mean():.1%} without")

# %% [markdown]
# <!-- slide: Reading the model
# We fit a logistic regression and boosted trees. Neither is told who had intensive care.
# [table]
# [sentence]
# -->
#
# We fit two models to the first half of the records: a logistic regression, and a set of boosted
# decision trees. Neither is told who had intensive care, since that is not known when a patient
# arrives.

# %%
from sklearn.ensemble import HistGradientBoostingClassifier

past = np.arange(patients) < patients // 2
linear = LogisticRegression().fit(ward[past], died[past])
trees = HistGradientBoostingClassifier(random_state=seed).fit(ward[past], died[past])
weights = pd.Series(linear.coef_[0], index=ward.columns)

# %% tags=["remove-input"]
show.table(
    pd.DataFrame({"learnt weight": weights, "true effect, untreated": truth}),
    caption="Weights on the log-odds of death. A negative weight says that the feature protects.",
    source=f"Computed now from {patients:,} simulated patients. No real medical data.",
    formats="+.2f",
)
show.finding(
    weights.asthma < 0,
    """The weight on asthma is {weight:+.2f}: the model believes that a lung disease protects
    against a lung infection. But the whole model is three weights and an intercept, which a doctor
    can check in seconds. The other model has {trees} trees, and no such line to read.""",
    otherwise="The logistic regression's weight on asthma is {weight:+.2f}.",
    weight=weights.asthma,
    trees=trees.n_iter_,
)

# %% [markdown]
# <!-- slide: Repairing the model
# Raise the negative weight to zero. Then let each model send home the half that it thinks safest.
# [table]
# . . .
# [sentence]
# -->
#
# Because the belief sits in one weight, we can also repair it. We need not know the true effect. It
# is enough to know that asthma does not help, and to raise a negative weight to zero. That gives us
# three ways to rank the new patients by risk.
#
# We judge each twice. First we score it on the held-out records, as any study would. The score is
# the AUC: the chance that a patient who died was ranked as riskier than one who lived. Then we let
# it send home the half of the new patients that it thinks safest, and see what becomes of them.

# %%
from sklearn.metrics import roc_auc_score


def judge(risk):
    home = np.asarray(risk <= np.median(risk))
    return {
        "AUC": roc_auc_score(died[~past], risk),
        "asthma sent home (%)": 100 * home[asthma[~past]].mean(),
        "deaths": 1000 * expit(untreated[~past][home]).mean(),
    }


new = ward[~past]
outcome = {
    "boosted trees": judge(trees.predict_proba(new)[:, 1]),
    "logistic regression": judge(new @ weights),
    "the same, repaired": judge(new @ weights.clip(lower=0)),
}

# %% tags=["remove-input"]
show.table(
    pd.DataFrame(outcome).T.rename_axis("model"),
    save_as="patients",
    caption="The held-out score of each model, and the deaths expected in 1,000 sent home.",
    source=f"Computed now from {len(new):,} simulated patients.",
    formats={"AUC": ".3f"},
)
before, after = outcome["logistic regression"], outcome["the same, repaired"]
show.finding(
    after["AUC"] < before["AUC"] and after["deaths"] < before["deaths"],
    """The repair cuts deaths at home from {before[deaths]:.1f} to {after[deaths]:.1f} per thousand,
    and the AUC from {before[AUC]:.3f} to {after[AUC]:.3f}. So the safer model has the *worse* test
    score. The test set was collected under the old policy, and it rewards the mistake.""",
    otherwise="""The repair takes deaths at home from {before[deaths]:.1f} to {after[deaths]:.1f}
    per thousand, and the AUC from {before[AUC]:.3f} to {after[AUC]:.3f}.""",
    before=before,
    after=after,
)

# %% [markdown]
# ## Summary
#
# <!-- slide
# [sentence]
# [paragraph]
# -->

# %% tags=["remove-input"]
show.finding(
    took_the_bait,
    """**A better test score can belong to a worse model.** Learning one meaningless word moved
    accuracy by {gain[as in training]:+points} points in domain, and by {gain[at random]:+points}
    once the word's link with the label was cut.""",
    otherwise="""Training with the marker moved accuracy by {gain[as in training]:+points} points in
    domain, and by {gain[at random]:+points} where the marker was random.""",
    gain=gain,
)

# %% [markdown]
# A spurious feature predicts the label in the data that we have, and not in the world that we care
# about. A held-out test set shares the training set's quirks, so it rewards a model for using them.
# We looked for the marker by changing the test data, and for the asthma rule by reading the model.
#
# Neither remedy comes easily with a large neural network, which has no weight to read for a word,
# or with a natural shortcut, which nobody planted and nobody can switch off. For the rest of the
# book we study one such shortcut. It is made of the least remarkable words in the language.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: would a ten times larger test set have exposed the marker?
# No. A larger sample from the same source measures in-domain accuracy more precisely, and the
# marker really does raise in-domain accuracy.
# ```
#
# ```{dropdown} Check yourself: was the link between asthma and survival a fluke?
# No. It was real, stable, and would have turned up in any sample from that hospital. It depended on
# a policy, and using the model would have changed the policy.
# ```
#
# ## Glossary
#
# ```{glossary}
# shortcut
#   A way of predicting the label that works on the data at hand, for reasons that have nothing to
#   do with the task.
#
# spurious feature
#   A feature that is informative about the label in one domain, and uninformative in general.
#
# in-domain
#   Drawn from the same source as the training data. Text from another source is *out of domain*.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: marker-alone
# A classifier answers "positive" exactly when it sees the marker. If it is tested where the
# strength is $s$, what is its accuracy? Does the balance of the classes matter?
# ```
#
# ```{solution} marker-alone
# :class: dropdown
# It is right on a share $s$ of the positives, which have the marker, and on a share $s$ of the
# negatives, which lack it. So its accuracy is $s$, whatever the balance. A model that reads the
# text well enough to beat $s$ still gains from the marker, on the texts that it finds hard.
# ```
#
# ```{exercise}
# :label: find-the-marker
# Pretend that you do not know what was planted. List the words with the largest positive weights in
# `planted_model`. Would you have noticed?
# ```
#
# ```{solution-start} find-the-marker
# :class: dropdown
# ```

# %%
vocabulary = planted_model[0].get_feature_names_out()
largest = pd.Series(planted_model[-1].coef_[0], index=vocabulary).nlargest(6)
largest.to_frame("weight")

# %% [markdown]
# A strong marker stands at the head of the list. Its weight shows that the model relies on it, but
# not that it is wrong to: for that you must know what the word means.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: your-own-shortcut
# Think of a labelled corpus that you have used. How were the examples of each class collected? Name
# a feature that could differ between the classes for that reason alone, and design a test of each
# of the two equations.
# ```
#
# ```{solution} your-own-shortcut
# :class: dropdown
# Suppose that the spam in a corpus was caught last year by a decoy address, and the genuine mail
# came from an old company archive. Then the year, the mail program's formatting and the company's
# name all separate the classes. To test equation {eq}`informative-here`, train on that feature
# alone and score held-out mail. To test equation {eq}`uninformative-there`, score the same
# classifier on one inbox that received both kinds in the same month. A good answer says what the
# second sample must *not* share with the first.
# ```
