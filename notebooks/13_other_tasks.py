# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (other-tasks)=
# # Other tasks
#
# Most of us have passed a test by a trick. You have not read the book, but one answer is longer and
# more careful than the rest, and "none of the above" is hardly ever right. The trick works because
# somebody had to make up the wrong answers, and people who make things up have habits.
#
# The paper {cite:p}`liusie2022` ends by asking whether its stop-word bias reaches beyond
# classifying single texts. It names three tasks: entailment, reading comprehension and the
# detection of grammatical errors. This chapter takes them in turn, and asks the same things of
# each. Does the shortcut exist? How does it compare with other things that should not matter? And
# does it travel from one corpus to the next?
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to probe pairs of texts and multiple-choice questions, to measure a single cue
# word, and to hold a confounder fixed.
#
# **You need** {ref}`the likelihood ratio <likelihood-ratio>`, the {term}`retention plot`, the
# {term}`push`, and {ref}`the probes of chapter 11 <audit>`.
#
# **Time:** about 50 minutes.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Corpora, Count, Folder, Level

corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # compared
nli_model: str = "facebook/bart-large-mnli"  # a classifier of pairs: hub id or folder
nli_pairs: Count = 300  # how many pairs it reads
qa_model: str = "google/flan-t5-base"  # a language model: hub id or folder
qa_questions: Count = 200  # how many questions of each corpus it answers
bfloat16: bool = True  # run both models in 16 bits, which is faster on recent hardware
alpha: Level = 0.05  # the significance level
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records, and compute everything again

# %%
import numpy as np
import pandas as pd

import helpers
from helpers import runs, show, stats
from helpers.parameters import settle

settle(globals())
store = runs.Store(data_dir=data_dir, recompute=recompute)

# %% [markdown]
# ## Entailment
#
# <!-- slide
# *Premise:* "A woman plays the violin on a bridge."
# - **Entailment**: "There is a woman outside."
# - **Neutral**: "A woman plays for her friends."
# - **Contradiction**: "Nobody is playing."
#
# The label belongs to the pair. A probe that sees only the hypothesis should be reduced to
# guessing.
# -->
#
# Here is a *premise*: "A woman plays the violin on a bridge." Does the *hypothesis* "There is a
# woman outside" follow from it? It does, so the label is *entailment*. "A woman plays for her
# friends" might be true or not, and is *neutral*. "Nobody is playing" is a *contradiction*.
#
# The label belongs to the pair. No sentence is a contradiction all by itself, so a classifier that
# sees only one of the two should be reduced to guessing. That makes a {term}`partial input` the
# natural probe, and {cite:t}`gururangan2018` showed that the hypothesis alone does far better than
# it should. The paper's method goes a step further: hide the premise, and then hide all but the
# stop words of the hypothesis.
#
# We use SNLI {cite:p}`bowman2015`, whose premises are captions of photographs, and MultiNLI
# {cite:p}`williams2018`, whose premises come from many genres. Each probe gives every test pair a
# score for each class. On snli it was fitted on the validation split. Of mnli we use one split, so
# each fifth is scored by a probe that was fitted on the rest.

# %%
from helpers.study.measurements import tasks


def probed(corpus, fitted_on=None):
    source = fitted_on or corpus
    return store.measure(tasks.probe_scores, corpus=corpus, source_corpus=source)


def by(record, column="probe"):
    return dict(iter(record.table.set_index("row").groupby(column, sort=False)))


pairs = {corpus: probed(corpus) for corpus in ["snli", "mnli"]}
snli = by(pairs["snli"])
snli["stopwords"].head(3)

# %% [markdown]
# Classes 0, 1 and 2 are entailment, neutral and contradiction, and a probe guesses the one that it
# scores highest. Each premise was used for about three hypotheses, which are therefore not three
# independent pieces of evidence. They share a `group`. Groups were kept whole when the rows were
# split, and the test must be told of them too.


# %%
def scores(rows):
    return rows.filter(like="score_").to_numpy(float)


def classified(rows):
    guesses = scores(rows).argmax(axis=1)
    return stats.balanced_accuracy_test(rows.label, guesses, clusters=rows.group)


classified(snli["stopwords"])

# %% [markdown]
# <!-- slide: Probing the hypothesis
# [figure]
# [sentence]
# -->
#
# One number means little until we know what other trivial things achieve. So we put every probe of
# every corpus to the same test.


# %%
def each(test, records, column="probe"):
    results = {
        corpus: {name: test(rows) for name, rows in by(record, column).items()}
        for corpus, record in records.items()
    }
    return pd.DataFrame(results)


nli = each(classified, pairs)

# %% tags=["remove-input"]
figure, axes = show.panels(height=3)
show.plots.estimates(axes, nli.unstack().to_dict(), reference=100 / 3)
show.label(axes, x="Balanced accuracy (%)", y="Probe")
show.figure(
    figure,
    save_as="entailment",
    values=nli.rename_axis("probe"),
    caption="""Five probes of entailment, with 95% intervals. The first three see only the
    hypothesis: its stop words, its length, or all its words. The fourth sees only the premise, and
    the last counts the words that the two share. The grey line is chance.""",
    alt="A dot for each of five probes on snli and on mnli, and a line at one third.",
    source=pairs,
)
show.finding(
    all(nli[c].stopwords.interval[0] > nli[c].length.interval[1] for c in nli)
    and all(nli[c].context_alone.pvalue > alpha for c in nli),
    """The stop words of the hypothesis score **{snli.stopwords.effect:.1%}** on snli and
    {mnli.stopwords.effect:.1%} on mnli, and beat its length on both. The premise alone stays at
    chance. So the leak is in the half that was written by somebody with a label to aim for.""",
    otherwise="Stop words score {snli.stopwords:points} on snli, {mnli.stopwords:points} on mnli.",
    **nli,
)

# %% [markdown]
# Here is the probe that reads all of the hypothesis, beside that of {cite:t}`gururangan2018`.
# Theirs was fitted on the whole training split. Ours had under ten thousand pairs, so read it as a
# floor.

# %%
from helpers.data.published import published

ours = nli.loc["text_alone"].map(lambda result: result.effect)
pd.DataFrame({"published": published("hypothesis_alone").accuracy / 100, "ours": ours})

# %% [markdown]
# A {term}`retention plot` shows where that accuracy comes from. With three classes we draw one for
# each, and order the pairs by how far its score leads the other two.


# %%
def retention(rows, label):
    own, others = scores(rows)[:, label], np.delete(scores(rows), label, axis=1)
    return helpers.retention_curve(own - others.max(axis=1), rows.label == label)


labels = ["entailment", "neutral", "contradiction"]
drawn = ["stopwords", "length", "text_alone"]
curves = {
    name: {probe: retention(snli[probe], label) for probe in drawn}
    for label, name in enumerate(labels)
}

# %% tags=["remove-input"]
show.figure(
    show.plots.retention(curves),
    caption="Retention on snli. The further a curve sags, the better its probe finds that class.",
    alt="Three panels, one for each class, with curves for stop words, length and all words.",
    source=pairs["snli"],
)

# %% [markdown]
# <!-- slide: Which words give the class away?
# [table]
# [paragraph 2]
# -->
#
# The likelihood ratio's own counts tell us which words are at work. For each class, we list the
# common stop words that it takes the largest share of.

# %%
fitted = store.train(runs.Training(corpus="snli"))
counts = fitted.table.set_index("word")
rates = (counts / counts.sum())[counts.sum(axis=1) >= 50]
shares = rates.div(rates.sum(axis=1), axis=0).set_axis(labels, axis="columns")
fondest = pd.DataFrame({name: shares[name].nlargest(4).index for name in labels})
show.table(fondest, caption="The stop words that each class favours.", source=fitted)

# %% [markdown]
# You can watch the writers at work. To say something that must be true, say less: *there* is a
# woman. To say something that only might be, add a purpose: she plays *for* her friends.
#
# ### Does it travel?
#
# <!-- slide: Does the shortcut of entailment travel?
# Fit each probe on one corpus, and score it on the other.
# [table]
# [sentence]
# -->
#
# If these words revealed something about entailment itself, they would work in any corpus. So we
# fit each probe on one corpus, score it on the other, and see how much of its lead over chance it
# keeps. That lead is the test's `statistic`.


# %%
def lead(result):
    return result.statistic


swapped = {"snli": probed("snli", "mnli"), "mnli": probed("mnli", "snli")}
kept = each(classified, swapped).map(lead) / nli.map(lead)

# %% tags=["remove-input"]
show.table(
    kept.drop("context_alone").add_prefix("scored on "),
    caption="The share of its lead that a probe keeps when it is fitted on the other corpus.",
    source=[pairs, swapped],
    formats=".0%",
)
show.finding(
    kept.loc["stopwords"].max() < 0.5 < kept.loc["overlap"].min(),
    """The stop words keep less than half of their lead, so most of it is local custom. Overlap
    travels better, as we should expect of a cue that at least looks at both sentences.""",
    otherwise="The stop words keep {snli.stopwords:.0%} on snli, and {mnli.stopwords:.0%} on mnli.",
    **kept,
)

# %% [markdown]
# ### Does a model use it?
#
# <!-- slide
# We give BART-large snli's pairs, with and without their premises. Then we push the hypothesis.
# [table]
# [sentence]
# In a hypothesis, "in" and "on" can decide the label. So read this push with care.
# -->
#
# A shortcut in the data says nothing yet about any model. The default subject is BART-large,
# fine-tuned on MultiNLI's training split and not on SNLI. We give it a sample of snli's test pairs,
# with and without their premises. Then we push it: we redraw the stop words of each hypothesis
# towards entailment and away from it, once in the style of each corpus.

# %%
from helpers.bias.pushing import Push

how = {"model": nli_model, "size": nli_pairs, "bfloat16": bfloat16}
answered = store.measure(tasks.pair_answers, **how)
views = by(answered, "view")
whole, blind = classified(views["whole"]), classified(views["no premise"])

pushes = {}
for style in pairs:
    up, down = views[f"{style} up"], views[f"{style} down"]
    pushes[style] = Push.between(up.score_0, down.score_0, clusters=up.group)

# %% tags=["remove-input"]
show.table(
    pd.Series(pushes, name="push").add_suffix("'s style").to_frame(),
    caption="The rise in the probability of entailment (points), with 95% intervals.",
    source=[answered, f"{nli_model}, on a sample of {whole.n:,} pairs."],
)
show.finding(
    whole.effect > 0.8 > 0.4 > blind.effect
    and pushes["snli"].pvalue < alpha / 2 < pushes["mnli"].pvalue
    and pushes["snli"].effect > 0,
    """The model scores {whole.effect:.1%}, and without the premise {blind.effect:.1%}, so it does
    not answer from the hypothesis alone. Yet **the stop words do move it** in snli's style. In
    mnli's, this sample cannot tell the push from nothing.""",
    otherwise="The model scores {whole.effect:.1%}, and without the premise {blind.effect:.1%}.",
    whole=whole,
    blind=blind,
)

# %% [markdown]
# Read a push in this task with care. In a review, "in" and "on" hardly bear on the verdict. In a
# hypothesis they can decide it, and a redrawn sentence is no longer English. Both directions suffer
# that damage, which is why we take their difference. But a model that moved might still be
# responding to meaning, or to words that now happen to match the premise.
#
# What matters to a benchmark is whether the model's score rests on the shortcut, so we also look
# for an {term}`association`. Is the model right more often on the pairs that the stop words get
# right? We take the AUC within each class, where a half means no association.

# %%
sampled = snli["stopwords"].loc[views["whole"].index]
helped = scores(sampled).argmax(axis=1) == sampled.label
right = scores(views["whole"]).argmax(axis=1) == sampled.label
linked = stats.auc_test(right, helped, strata=sampled.label)
linked

# %% tags=["remove-input"]
show.finding(
    linked.pvalue > alpha,
    "Not that we can see. The model does about as well where the stop words mislead.",
    otherwise="The model's success is associated with that of the stop words.",
)

# %% [markdown]
# ## Multiple choice
#
# <!-- slide
# Make each option a row, and answer with the one that scores highest. Options that tie share the
# credit.
# [equation]
# Question $i$ has $k_i$ options. Those in $T_i$ tie for the top, and the answer is $a_i$.
# -->
#
# Reading comprehension is usually tested with a passage, a question and a few options. That looks
# like a new kind of data, but one step turns it into the old kind. Make each option a row, labelled
# right or wrong. A probe can then score the rows as it always has, and it answers a question with
# the option that it scored highest.
#
# Ties need a rule. If two options have the same stop words, the probe cannot choose, and taking the
# first would smuggle in a second cue, position. So options that tie share the credit. If question
# $i$ has $k_i$ options, of which the set $T_i$ tie for the top, and the answer is $a_i$, then over
# $n$ questions
#
# $$
# \begin{aligned}
# \text{accuracy} &= \frac{1}{n} \sum_{i=1}^{n} \frac{[a_i \in T_i]}{|T_i|}, \\
# \text{chance} &= \frac{1}{n} \sum_{i=1}^{n} \frac{1}{k_i}.
# \end{aligned}
# $$ (shared-credit)
#
# A probe that sees nothing ties everywhere, and scores exactly chance. Here is the rule for three
# invented questions, whose first option is the right one.

# %%
from helpers.bias import choices

example = np.array([[2, 1, 0], [1, 1, 0], [0, 0, 0]])
top = example == example.max(axis=1, keepdims=True)
credit = top / top.sum(axis=1, keepdims=True)
assert np.array_equal(credit, choices.picks(example))
print("credit:", credit[:, 0].round(2))

# %% [markdown]
# <!-- slide: Three benchmarks, without the question
# [figure]
# [sentence]
# -->
#
# We try three benchmarks. CosmosQA {cite:p}`huang2019` asks about short personal stories, with four
# options. ARCT {cite:p}`habernal2018` gives a reason and a claim, and asks which of two unstated
# assumptions connects them. COPA {cite:p}`roemmele2011` asks which of two events is the likelier
# cause or effect of a third. ARCT has training and test splits of its own, and the other two are
# scored in fifths.


# %%
def chose(rows):
    picks = choices.picks(scores(rows))
    return choices.choice_test(picks, rows.label, picks.shape[1], clusters=rows.group)


questions = {corpus: probed(corpus) for corpus in ["cosmosqa", "arct", "copa"]}
mc = each(chose, questions)
chance = mc.loc["length"].map(lambda result: 100 * (result.effect - lead(result)))

# %% tags=["remove-input"]
figure, grid = show.panels(1, 3, height=2.7, sharey=True)
for axes, corpus in zip(grid, mc, strict=True):
    show.plots.estimates(axes, mc[corpus].to_dict(), reference=chance[corpus])
    show.label(axes, x="Accuracy (%)", title=corpus)
show.figure(
    figure,
    caption="""Five probes of multiple choice, with 95% intervals. Only overlap sees the passage
    and the question. The grey line is chance, and each panel has its own scale.""",
    alt="A panel for each of three corpora, with a dot for each of five probes.",
    source=questions,
)
show.finding(
    mc.cosmosqa.stopwords.interval[0] > mc.cosmosqa.length.interval[1] > 0.25
    and min(mc.arct.stopwords.pvalue, mc.copa.stopwords.pvalue) > alpha,
    """On cosmosqa the stop words of the options answer **{cosmosqa.effect:.1%}** of the questions,
    which beats both chance and length. On the two small benchmarks we cannot tell the stop words
    from chance, though the intervals leave room for a shortcut of several points.""",
    otherwise="""The stop words of the options answer {cosmosqa:points} per cent of the questions
    in cosmosqa, {arct:points} in arct, and {copa:points} in copa.""",
    **mc.loc["stopwords"],
)

# %% [markdown]
# ### One word at a time
#
# <!-- slide
# **Coverage**: how often exactly one option holds the word. **Productivity**: how often that option
# is right.
# [table]
# -->
#
# A word can only help with a question if it tells the options apart. {cite:t}`niven2019` say that
# it *applies* when exactly one option holds it. Its {term}`coverage` is the share of questions to
# which it applies, and its {term}`productivity` is the share of those in which that option is the
# right one. A useless word has a productivity of $1/k$. Here are the three stop words of widest
# coverage in each corpus.

# %%
listed = {c: store.measure(tasks.option_words, corpus=c) for c in questions}
cues = pd.concat({c: record.table.set_index("word") for c, record in listed.items()})
widest = pd.concat({c: cues.loc[c].nlargest(3, "coverage") for c in questions})

# %% tags=["remove-input"]
show.table(
    widest,
    caption="""Coverage and productivity (%). A useless word would be right in 25% of cosmosqa's
    questions, and in 50% of the others'. “In any form” counts “n't” and “cannot” too.""",
    source=listed,
    sections=True,
    formats={"coverage": "points", "productivity": "points"},
)

# %% [markdown]
# There is the schoolroom trick. In cosmosqa, “above”, as in “none of the above”, is usually on
# offer and seldom right. In arct the word to look for is “not”. But this table counts all of a
# corpus's splits, and arct's training split is much its largest. The probe's weak score came from
# the test split alone.
#
# <!-- slide: Does “not” reproduce?
# [output]
# [sentence]
# -->
#
# Niven and Kao measured “not” in arct too. Do we find what they found?

# %%
forms = ["not", "not, in any form"]
negation = cues.loc["arct"].loc[forms, ["coverage", "productivity"]]
negation.loc["published"] = published("arct_not").value
excess = negation - negation.loc["published"]
negation

# %% tags=["remove-input"]
show.finding(
    excess.coverage["not"] < -0.2,
    """**The figures for “not” do not reproduce** as the word is written: we find about half the
    coverage. Counting every form of it brings the coverage close, but our productivity is still
    {excess.productivity:points} points higher. The cue is there on any reading.""",
    otherwise="For “not” in any form, our coverage differs by {excess.coverage:+points} points.",
    excess=excess.loc["not, in any form"],
)

# %% [markdown]
# <!-- slide: Is there a cure?
# Give each question a *mirror*: the same options, under a premise that makes the other one right.
# [table]
# -->
#
# Is there a cure? {cite:t}`kavumba2019` gave every COPA question a *mirror*: the same two options,
# under a new premise that makes the other one right. Whatever a probe thinks of the options' words,
# it must now be right once and wrong once. The mirrors promise nothing about a cue that also reads
# the premise, as overlap does.

# %%
mirrors = {"balanced-copa": probed("balanced-copa")}
mirrored = mc.join(each(chose, mirrors))

# %% tags=["remove-input"]
show.table(
    mirrored[["copa", "balanced-copa"]].drop("position"),
    caption="Accuracy (%) without the mirrors and with them, with 95% intervals.",
    source=[questions["copa"], mirrors],
    formats="points",
)

# %% [markdown]
# ### Does it travel?
#
# <!-- slide: Does the shortcut of the options travel?
# [table]
# [sentence]
# -->
#
# Since a probe scores one option at a time, we can fit it on questions with two options and try it
# on questions with four.

# %%
abroad = {(s, c): probed(c, fitted_on=s) for s in questions for c in questions}
trips = each(chose, abroad).loc["stopwords"]
journeys = {f"{s} to {c}": trip for (s, c), trip in trips.items() if s != c}
travelled = [name for name, t in journeys.items() if lead(t) > 0 and t.pvalue <= alpha]

# %% tags=["remove-input"]
show.table(
    trips.map(lead).unstack(sort=False).add_prefix("fitted on ", axis="index"),
    caption="The accuracy of the options' stop words on each corpus, in points above chance.",
    source=abroad,
    formats="+points",
)
show.finding(
    not travelled and trips["arct", "cosmosqa"].interval[1] < 0.25,
    """None of the six journeys beats chance. One does harm: on cosmosqa, the stop words that arct
    teaches are clearly *worse* than guessing.""",
    otherwise="Journeys that beat chance: {travelled}.",
    travelled=travelled,
)

# %% [markdown]
# ### A model without the passage
#
# <!-- slide
# Ask as the question stands, with the passage left blank, and with the options reordered.
# [figure]
# [sentence]
# -->
#
# Now we give a sample of each benchmark to a language model, with the options under letters, and
# see which letter it finds likeliest. We ask three times: as the question stands, with the passage
# left blank, and with each option moved down a place. The question itself always stays, and in arct
# it states the claim. There is one prompt, which was fixed before any answer was seen.
#
# The default subject is Flan-T5-base, and it is no stranger to these tests. The
# list of its training tasks, `flan_collection_info.csv` in the repository google-research/FLAN,
# names CosmosQA and COPA, as well as SNLI and MultiNLI. It has had every chance to learn their
# habits, and it may have met these very COPA questions. We know of no ARCT among its tasks.

# %%
how = {"model": qa_model, "size": qa_questions, "bfloat16": bfloat16}
sat = {c: store.measure(tasks.choice_answers, corpus=c, **how) for c in questions}
marks = each(chose, sat, "view")
unread = marks.loc["no passage"].map(lead) / marks.loc["whole"].map(lead)

# %% tags=["remove-input"]
figure, axes = show.panels(height=2.9)
show.plots.estimates(axes, marks.stack().to_dict(), reference=None)
axes.plot(chance, range(len(chance)), "|", color="grey", markersize=28, label="chance")
show.label(axes, x="Accuracy (%)", y="Corpus")
show.figure(
    figure,
    caption="A language model's accuracy on each benchmark, with 95% intervals.",
    alt="For each of three corpora, dots for the whole question, no passage and reordered options.",
    source=[sat, f"{qa_model}, on a sample of {qa_questions:,} questions of each."],
)
show.finding(
    all(lead(one) > 0 and one.pvalue < alpha for one in marks.loc["no passage"]),
    """**The model beats chance on all three without the passage.** It keeps {cosmosqa:.0%} of its
    lead on cosmosqa, {arct:.0%} on arct, and {copa:.0%} on copa.""",
    otherwise="It keeps {cosmosqa:.0%}, {arct:.0%} and {copa:.0%} of its lead without the passage.",
    **unread,
)

# %% [markdown]
# That is not yet the use of stop words. An option can be implausible in itself, and a model may
# know as much. What it does measure is how much of a benchmark's score owes nothing to reading the
# passage.
#
# And if reordering leaves the accuracy as it was, that may hide some luck. Here is the percentage
# of the model's answers that change.

# %%
picked = each(lambda rows: scores(rows).argmax(axis=1), sat, "view")
changed = picked.apply(lambda answers: (answers.whole != answers.reordered).mean())
(100 * changed).round(1).to_dict()

# %% [markdown]
# ## Grammatical errors
#
# <!-- slide
# "She is good **in** maths." Here stop words have every right to matter. If they beat chance, why?
# 1. They may *be* the errors.
# 2. Long sentences hold more errors. Length is a **confounder**.
# 3. Some words may keep bad company.
# [table]
# -->
#
# The third task turns the paper's assumption upside down. We must say whether a learner's sentence
# holds an error, and here the stop words have every right to matter: "She is good in maths" goes
# wrong at a stop word.
#
# But the likelihood ratio sees a bag of them, with no order and no neighbours, and "in" is a
# perfectly good word. If it beats chance, there are three possible reasons. The stop words may *be*
# the errors, which is signal. Long sentences hold more errors, and its score is a sum that can grow
# with length. Or some words may simply keep bad company, in harder constructions or weaker essays.
# We try to tell these apart in two corpora of the MultiGED task {cite:p}`volodina2023`, where each
# wrong token is marked: realec in English, and falko-merlin in German, with German stop words.
# First, how well does each probe find the faulty sentences?

# %%
learners = {corpus: probed(corpus) for corpus in ["realec", "falko-merlin"]}
aucs = each(lambda rows: retention(rows, 1).auc, learners)
show.table(
    aucs.rename_axis("probe"),
    save_as="errors",
    caption="Each probe's AUC.",
    source=learners,
    formats=".2f",
)

# %% [markdown]
# <!-- slide: Hold the confounder fixed
# [figure]
# [sentence]
# -->
#
# This time length beats the stop words. It is a {term}`confounder`, so we hold it fixed. The AUC
# compares a faulty sentence with a correct one, and we now allow only pairs with the same number of
# words.
#
# Then we go after the signal. We keep just those faulty sentences in which no stop word is marked,
# so that the error lies elsewhere. That choice favours sentences with few stop words, so the last
# step holds their number fixed as well.


# %%
def auc(rows, *fixed):
    strata = rows.groupby(list(fixed)).ngroup() if fixed else None
    return stats.auc_test(rows.score_1, rows.label, strata=strata)


def held_fixed(corpus):
    rows = by(learners[corpus])["stopwords"].join(tallies[corpus].table)
    elsewhere = rows[rows.marked_stop_words == 0]
    return {
        "all sentences": auc(rows),
        "same length": auc(rows, "words"),
        "and no stop word is marked": auc(elsewhere, "words"),
        "and as many stop words": auc(elsewhere, "words", "stop_words"),
    }


tallies = {c: store.measure(tasks.marks_by_sentence, corpus=c) for c in learners}
steps = pd.DataFrame({corpus: held_fixed(corpus) for corpus in learners})

# %% tags=["remove-input"]
figure, axes = show.panels(height=2.8)
show.plots.estimates(axes, steps.unstack().to_dict(), scale=1, reference=0.5)
show.label(axes, x="AUC of the stop-word score")
show.figure(
    figure,
    caption="What is left of the stop-word score as more is held fixed, with 95% intervals.",
    alt="Four rows of dots for each of two corpora, and a line at an AUC of one half.",
    source=[learners, tallies],
)
english, german = steps.loc["and as many stop words"]
show.finding(
    all(one.interval[0] > 0.5 for one in steps.loc["same length"])
    and english.pvalue < alpha < german.pvalue,
    """At equal length, something is left in both languages. In the last row, with the errors in
    stop words set aside and their number fixed too, English keeps an AUC of {english:plain}: a
    small shortcut, in words that nobody marked. German's {german:plain} could be chance.""",
    otherwise="In the last row, the AUC is {english:plain} in English, {german:plain} in German.",
    english=english,
    german=german,
)

# %% [markdown]
# Even this is not a perfect separation. A missing article has no token of its own to mark, so some
# errors of stop words are counted as lying elsewhere. And we cannot ask whether these stop words
# travel, since our two corpora do not share a language.
#
# ## On your own benchmark
#
# The audit of {ref}`chapter 11 <audit>` runs these probes on a file of yours. Name the columns that
# a text is read with, or those that hold the options.
#
# ```bash
# stopword-bias audit pairs.csv --context premise --text hypothesis
# stopword-bias audit exam.jsonl --context question --options choices
# stopword-bias audit preferences.csv --context prompt --options chosen,rejected
# ```
#
# The last line is for the data on which assistants are tuned, where the first option is always the
# preferred one. Look at its length probe first. The audit also tries the odd one out: the option
# that is least like the others. With `--model`, it asks your model without the context, and with
# the options reordered.
#
# ## Every task in one figure
#
# <!-- slide
# [figure]
# -->
#
# We end where the book began, with the likelihood ratio and nothing but stop words. For each
# corpus, this is its lead over chance: in balanced accuracy for classes, and in accuracy for
# questions.

# %%
from helpers.study import COUNTING

counted = store.results([COUNTING], corpora)
texts = counted.set_index("domain").scores.map(
    lambda one: stats.balanced_accuracy_test(one.labels, one.predictions)
)
edited = store.evaluate(runs.Training(corpus="imdb").on("counterfactual"))
texts["counterfactual"] = stats.balanced_accuracy_test(
    edited.labels, edited.predictions, clusters=edited.gold.pair
)
by_task = {
    "one text": texts,
    "entailment": nli.loc["stopwords"],
    "multiple choice": mirrored.loc["stopwords"],
    "errors": each(classified, learners).loc["stopwords"],
}
every = pd.concat(by_task, names=["task", "corpus"]).reset_index(name="result")
points = 100 * every.result.map(lead)
clear = (stats.adjust_pvalues([r.pvalue for r in every.result]) < alpha) & (points > 0)

# %% tags=["remove-input"]
import seaborn as sns

errors = 100 * np.abs([np.subtract(r.interval, r.effect) for r in every.result]).T
figure, axes = show.panels(height=4.6)
sns.barplot(every, x=points, y="corpus", hue="task", ax=axes)
axes.errorbar(points, every.index, xerr=errors, fmt="none", color="black")
show.label(axes, x="Stop words alone: points above chance", y="Corpus")
show.left_out(store.left_out)
show.figure(
    figure,
    caption="""How far stop words alone go, with 95% intervals. Chance is a half, except for
    entailment (a third) and cosmosqa (a quarter). The counterfactual pairs of chapter 8 are
    scored by imdb's likelihood ratio.""",
    alt="A horizontal bar for each corpus in the book, coloured by its task.",
    source=[counted, edited, pairs, questions, mirrors, learners],
)

# %% [markdown]
# ## Summary
#
# <!-- slide
# [sentence]
# - With several inputs, hide one of them.
# - Try a cue on another benchmark.
# - Hold fixed what it might be standing in for.
# -->

# %% tags=["remove-input"]
show.finding(
    clear.groupby(every.task).any().all() and not clear.all() and not travelled,
    """Does the shortcut exist beyond single texts? **Stop words beat chance in every kind of task
    that we tried**, and on {clear} of these {corpora} corpora after correcting for that many tests.
    The exceptions are {exceptions}. Does it travel? Mostly not. In entailment it keeps at most
    {kept:.0%} of its lead in another corpus, and in multiple choice none that we could detect.""",
    otherwise="""After correction, stop words beat chance on {clear} of these {corpora} corpora.
    Exceptions: {exceptions}. In entailment at most {kept:.0%} of their lead travels.""",
    kept=kept.loc["stopwords"].max(),
    clear=clear.sum(),
    corpora=len(every),
    exceptions=list(every.corpus[~clear]),
)

# %% [markdown]
# And beside other things that should not matter? Stop words beat length in entailment and on
# cosmosqa, and lose to it in finding errors.
#
# A task with several inputs offers a probe that needs no theory of what is irrelevant: hide one of
# them. A question is its options as rows, scored by their best, with ties shared. Rows that share a
# passage are one piece of evidence. A cue that works in one benchmark may only describe the people
# who wrote it, so try it on another. And before you call a feature a shortcut, hold fixed what it
# might be standing in for.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: if the options alone score chance, is the benchmark clean?
# No. That probe rules out only what it can see and learn. A cue that needs both parts, such as the
# overlap of an option with the passage, is invisible to it, and mirrors do not cancel it.
# ```
#
# ```{dropdown} Check yourself: a word has a productivity of 10% among four options. Is it useless?
# Far from it. Useless would be 25%. This word marks wrong options, and crossing those out improves
# the guess among the rest.
# ```
#
# ## Glossary
#
# ```{glossary}
# partial input
#   An example with one of its necessary parts hidden, such as a hypothesis without its premise.
#
# coverage
#   Of a word: the share of questions in which exactly one option holds it.
#
# productivity
#   Of a word: how often the option that holds it is right, among the questions that it covers.
#
# confounder
#   Something that goes with both a feature and the label, and so can make the one seem to predict
#   the other.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: ragged-chance
# Half of a benchmark's questions have two options, and half have five. A colleague says that the
# mean is 3.5 options, so chance is 1/3.5, and that a probe which scores 34% has found something.
# What is chance really?
# ```
#
# ```{solution} ragged-chance
# :class: dropdown
# By equation {eq}`shared-credit` it is the mean of 1/2 and 1/5, which is 35%. One over the mean,
# 28.6%, is too low, as it is whenever the sizes differ. The probe has found nothing.
# ```
#
# ```{exercise}
# :label: shun-a-word
# A student answers cosmosqa at random, except that they cross out the option with "above" whenever
# exactly one has it. Use that word's row of `cues` to find their expected accuracy. How much of the
# stop words' lead does one rule earn?
# ```
#
# ```{solution-start} shun-a-word
# :class: dropdown
# ```

# %%
word = cues.loc["cosmosqa", "above"]
shunning = word.coverage * (1 - word.productivity) / 3 + (1 - word.coverage) / 4
share = (shunning - 0.25) / lead(mc.cosmosqa.stopwords)
print(f"The rule scores {shunning:.1%}, which is {share:.0%} of the stop words' lead.")

# %% [markdown]
# Where the word applies, the answer is among the other three options unless the word was right.
# Elsewhere the student guesses among four.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: split-the-mirrors
# Suppose that we split balanced-copa at random, so that a question and its mirror can land on
# opposite sides. What would a probe of the options alone score on the held-out questions?
# ```
#
# ```{solution} split-the-mirrors
# :class: dropdown
# Well below chance. A held-out question's mirror is usually among the training rows, with the same
# options and the opposite answer, and the probe remembers it. A score far below chance is as much a
# sign of {term}`leakage` as one far above. That is why the audit keeps together the questions that
# share their options.
# ```
