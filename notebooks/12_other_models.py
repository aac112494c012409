# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (other-models)=
# # Models that you did not train
#
# Every model so far was our own. We chose its data, watched it learn, and could train a twin that
# never saw a stop word. Few people work like that now. They download a classifier, or they write a
# question to a language model, and they never see what it was trained on.
#
# {cite:t}`liusie2022` do not ask whether such models follow stop words. We can, because the
# {term}`push` needs nothing from a model but its answers. We put four public models to the test,
# ask where their habits come from, and try the two cures that are open to somebody who cannot
# retrain: asking nicely, and correcting the output.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to turn a language model into a classifier, to count the wording of a prompt as
# a source of chance, and to measure and cancel a shortcut with no access to training.
#
# **You need** the push and its {term}`placebo` from {ref}`chapter 5 <out-of-domain>`, and
# {term}`zero push` from {ref}`chapter 9 <mitigation>`.
#
# **Time:** about 45 minutes, and 30 minutes more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Corpora, Count, Folder, Prompts

subjects: list[str] = []  # hub ids, folders or some of our four; none for all four
test_corpora: Corpora = ["sst", "twitter", "imdb", "yelp-sample"]  # of two classes
prompts: Prompts = []  # a question that holds {text}, or a list; none for our three
answers: list[str] = ["negative", "positive"]  # a model's words for the two classes
sample_size: Count = 100  # test texts of each corpus; 40% as many if they are long
max_words: Count = 40  # words kept of each text
train_study: bool = False  # with recompute, run the models again
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records; for the models, only with train_study

# %%
import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import seaborn as sns
from scipy.special import expit

from helpers import runs, show, stats
from helpers.bias import mitigation
from helpers.data.corpora import corpus_label
from helpers.parameters import settle
from helpers.study.subjects import INSTRUCTION, PROMPTS, SUBJECTS, Survey
from helpers.text.stopwords import is_negation

settle(globals())
warnings.simplefilter("ignore", stats.SmallSampleWarning)  # a classifier has one row
store = runs.Store(data_dir=data_dir, recompute=recompute, train_study=train_study)

# %% [markdown]
# ## Four strangers
#
# Unless you name others, these are our subjects. The first has a classification head, like the
# models of chapter 4. The other three write text.
#
# | Subject | Kind | Has it met our corpora? |
# |---|---|---|
# | DistilBERT | an encoder, fine-tuned for sentiment | sst, says its model card |
# | Flan-T5-small, Flan-T5-base | encoder-decoders, tuned to follow instructions | all four |
# | SmolLM2 | a causal chat model, with 135 million weights | its card names none |
#
# The last column matters. The list of tasks in the Flan collection {cite:p}`flan` includes sst,
# imdb, yelp, and the emotion corpus that we call twitter. So Flan-T5 is no newcomer to these tasks,
# and we cannot rule out that it has seen some of our test texts. It also had every chance to learn
# their shortcuts.
#
# A language model gives a probability to any continuation of its input. To make a classifier of it,
# we put the text $\mathbf{x}$ into a {term}`prompt` $q$, choose an answer $a_c$ for each class $c$,
# and compare the answers' probabilities:
#
# $$
# p(c \mid \mathbf{x}) = \frac{P\big(a_c \mid q(\mathbf{x})\big)}
# {\sum_{k} P\big(a_k \mid q(\mathbf{x})\big)}.
# $$ (prompted-classifier)
#
# Nothing is generated, so the model cannot ramble or refuse. If an answer has several tokens, their
# probabilities are multiplied. We count each answer with and without its capital letter.
#
# But which prompt? Any wording is an arbitrary choice that changes the results, which makes it very
# like a random seed. It brings the same temptation, too: to try several and report the best. So we
# fixed three, with the samples and the tests, {doc}`before we saw any result <../docs/models>`.

# %%
asked = dict(subjects=subjects or list(SUBJECTS), prompts=prompts or PROMPTS)
survey = Survey(store, **asked, answers=answers, size=sample_size, max_words=max_words)
scores = survey.scores(test_corpora)
plain = scores[scores.view == "standard"]
sizes = plain.pivot_table("text", "system", "corpus", "nunique", sort=False)
systems, host = list(sizes.index), sizes.columns[0]
note = f"Samples of the test splits, with each text cut to {max_words} words."

# %% tags=["remove-input"]
show.left_out(store.left_out)
show.table(
    pd.DataFrame({"prompt": survey.prompts}),
    wrap=True,
    caption="The prompts, with line breaks shown as spaces. A classifier needs none.",
    source="The same for every corpus and language model.",
)
show.table(
    sizes,
    caption="""The number of test texts. These are small samples, since a language model reads
    each text in six versions, under each prompt.""",
    source=[scores.record, note],
)

# %% [markdown]
# ## Can they do the task?
#
# The table `scores` has a row for each text, in each version, under each prompt. Its `score` is the
# log-odds of the second answer, and `p` is that answer's probability. We start with accuracy, on
# the texts as they are and on their {term}`shuffled stop words`.

# %%
scores["correct"] = (scores.score > 0) == scores.label
read = scores[scores.view.isin(["standard", "ssw"])]
keys = ["view", "corpus", "system", "prompt"]
accuracy = (100 * read.groupby(keys, sort=False).correct.mean()).reset_index()

figure, grid = show.panels(1, 2, sharex=True, sharey=True, height=3.6)
style = dict(x="correct", y="corpus", hue="system", palette=show.palette(systems))
for axes, view in zip(grid, ["standard", "ssw"], strict=True):
    sns.stripplot(
        accuracy[accuracy.view == view], **style, dodge=True, jitter=0, ax=axes
    )
    axes.axvline(50, color="grey", linewidth=1)
show.label(grid[0], x="Accuracy (%)", title="The texts")
show.label(grid[1], x="Accuracy (%)", title="Their shuffled stop words")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="Accuracy, with a dot for each prompt.",
    alt="Two dot plots of accuracy by corpus and model: on texts, and on shuffled stop words.",
    source=[scores.record, note],
)

# %% [markdown]
# Samples of this size make each dot rough, so from here on we pool the corpora. And we treat
# prompts as we treated seeds. `stats.seed_test` wants an array with a row for each seed and a
# column for each text. We give it a row for each prompt, and its intervals then cover new wordings
# as well as new texts.


# %%
def by_prompt(rows, value):
    return rows.pivot(index="prompt", columns="text", values=value)


def above_half(rows):
    said, gold = by_prompt(rows, "score") > 0, by_prompt(rows, "label").iloc[0] == 1
    return stats.seed_test(said, True, gold=gold, metric="balanced_accuracy")


# %% [markdown]
# A model that always says "positive" has a balanced accuracy of one half, so `above_half` measures
# the lead over that model. A language model may simply be fonder of one word than of the other,
# which hurts its accuracy and not its ranking. So we also take the {term}`AUC`.

# %%
lead = read.groupby(["system", "view"]).apply(above_half).unstack().loc[systems]
each = plain.groupby(["system", "prompt"])
auc = each.apply(lambda rows: stats.auc_test(rows.score, rows.label == 1).effect)
fond = each.score.agg(lambda score: (score > 0).mean())

ability = lead[["standard", "ssw"]].set_axis(["lead on texts", "on stop words"], axis=1)
ability["AUC"] = auc.groupby("system").mean()
ability["says “positive”"] = fond.groupby("system").mean()
able = [s for s in systems if lead.standard[s].interval[0] > 0]
unable = [s for s in systems if s not in able]

# %% tags=["remove-input"]
show.table(
    ability,
    formats={"AUC": ".2f", "says “positive”": ".0%"},
    caption="""Balanced accuracy above one half, in points, with 95% intervals over texts and
    prompts. The last two columns are means over the prompts, on the texts as they are.""",
    source=[scores.record, note],
)
show.finding(
    able and all(lead.ssw[s].interval[0] > 0 for s in able),
    """The task is within the reach of {able}. And with nothing but shuffled stop words to go on,
    each still beats chance, by {leads:points} points.""",
    able=able,
    leads=[lead.ssw[s].effect for s in able],
)
if unable:
    show.finding(
        np.ptp(fond[unable[0]]) > 0.8 and auc[unable[0]].min() > 0.6,
        """{model} does not clearly beat chance, and it shows why one prompt is never enough. Under
        one wording it calls {most:.0%} of the texts positive, and under another {fewest:.0%}. Yet
        its AUC is {AUC:.2f}: it knows something, and the wording drowns it out.""",
        model=unable[0],
        most=fond[unable[0]].max(),
        fewest=fond[unable[0]].min(),
        AUC=auc[unable[0]].mean(),
    )

# %% [markdown]
# ## The push
#
# What a model does with stop words alone need not be what it does with a whole text. So we
# intervene, as in chapter 5. Each text is redrawn twice, with the stop words of its own corpus's
# most positive and most negative training texts, and we subtract.


# %%
def shifts(rows, view, value="p"):
    keys = ["system", "direction", "corpus", "prompt", "placebo", "text"]
    ways = rows[rows.view == view].pivot(index=keys, columns="way", values=value)
    return (ways.up - ways.down).rename("shift").reset_index()


def against_zero(moves):
    return stats.seed_test(by_prompt(moves, "shift"), 0)


# %% [markdown]
# The test on all the texts together is the one that we planned as the chapter's main result. There
# is one for each subject, so we correct their p-values by Holm's method.

# %%
moved = shifts(scores, "push")
push = moved.groupby("system").apply(against_zero)[systems]
corrected = pd.Series(stats.adjust_pvalues([one.pvalue for one in push]), systems)
users = [s for s in systems if corrected[s] < 0.05 and push[s].effect > 0]

apart = moved.groupby(["system", "corpus"]).apply(against_zero)
elsewhere = [one.pvalue >= 0.05 for (_, c), one in apart.items() if c != host]
drawn = {(s, c): apart[s, c] for s in systems for c in sizes}
figure, axes = show.panels(height=2 + 0.6 * sizes.shape[1])
show.plots.estimates(axes, drawn | {(s, "all together"): push[s] for s in systems})
show.label(axes, x="Push: change in the probability of “positive” (points)")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="""What changing the stop words alone does to each model, with 95% intervals over texts
    and prompts.""",
    alt="A dot with an interval for each model, on each corpus and on all of them together.",
    source=[scores.record, note],
)
show.finding(
    users and users == able,
    """**Models that we did not train use stop words too.** Every subject that can do the task moves
    with the push: {users}, by {pushes:points} points.""",
    users=users,
    pushes=[push[s].effect for s in users],
)
if elsewhere:
    show.finding(
        users
        and all(apart[s, host].interval[0] > 0 for s in users)
        and np.mean(elsewhere) > 0.7,
        """But the effect is uneven. On {host} their pushes are {pushes:points} points. On the other
        corpora, {doubtful} of the {intervals} intervals in the figure include zero.""",
        host=host,
        pushes=[apart[s, host].effect for s in users],
        doubtful=sum(elsewhere),
        intervals=len(elsewhere),
    )

# %% [markdown]
# Points of probability flatter a timid model: one whose answers all lie near one half cannot be
# moved far by anything. For a yardstick, we take the gap between a model's mean probabilities on
# truly positive and truly negative texts. We also make the {term}`grammatical push`, which only
# swaps such words as "is" and "was".

# %%
by_class = plain.pivot_table("p", "system", "label")
gap = (by_class[1] - by_class[0])[systems]
share = push.map(lambda one: one.effect) / gap
gentle = shifts(scores, "grammatical").groupby("system").apply(against_zero)[systems]

pushes = pd.DataFrame({"push": push, "corrected p": corrected, "gap": gap})
pushes = pushes.assign(**{"push ÷ gap": share, "grammatical push": gentle})

# %% tags=["remove-input"]
show.table(
    pushes,
    formats={"corrected p": "p", "gap": "points", "push ÷ gap": ".0%"},
    caption="Both pushes on all the texts, and the gap between the true classes, in points.",
    source=[scores.record, note],
)
show.finding(
    users
    and share[users].max() < 0.1
    and all(gentle[s].interval[0] > 0 for s in users),
    """For {users}, the push is at most {largest_share:.0%} of the gap, so the rest of the text
    still does most of the deciding. They also move on the grammatical edits, though by no more than
    {largest_grammatical_push:points} points.""",
    users=users,
    largest_share=share[users].max(),
    largest_grammatical_push=gentle[users].map(lambda one: one.effect).max(),
)

# %% [markdown]
# Would any tampering on this scale have done as much? We push a smaller sample of the first corpus
# along its real direction, number 0, and along 19 placebos, under the first prompt. On so few texts
# a change in probability would rest on the two or three that flip, so here we use log-odds.

# %%
bench = [c for c in test_corpora if corpus_label(c) == host][:1]
first = replace(survey, prompts=survey.prompts[:1])
tampered = first.scores(bench, ["placebo"], share=0.32)
means = shifts(tampered, "placebo", "score").pivot_table("shift", "placebo", "system")
beaten = (means.loc[1:] < means.loc[0]).sum()[systems]

figure, axes = show.panels(height=1.2 + 0.4 * len(systems))
style = dict(x="value", y="system", order=systems, jitter=False, ax=axes)
sns.stripplot(means.loc[1:].melt(), color="grey", alpha=0.5, **style)
real = dict(hue="system", palette=show.palette(systems), size=11, legend=False)
sns.stripplot(means.loc[:0].melt(), **real, **style)
show.label(axes, x="Push (log-odds)")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption=f"""On {tampered.groupby("system").text.nunique().min()} or more texts of {host}: the
    real push, in colour, and 19 placebos, in grey.""",
    alt="For each model, a row of grey dots around zero, and a coloured dot for the real push.",
    source=[tampered.record, note],
)
show.say(
    """A direction that was nothing special would beat all 19 one time in 20. For {systems}, the
    real one beats {beaten} of them. So the models that pass this test are: {passed}.""",
    systems=systems,
    beaten=list(beaten),
    passed=list(beaten.index[beaten == 19]),
)

# %% [markdown]
# ## Whose habits?
#
# Each corpus has its own idea of which stop words are positive. If a model took its habit from one
# of them, that corpus's direction should move it most, whatever the texts are. So we hold the texts
# fixed, and push them along each direction in turn.

# %%
others = store.each(
    lambda c: survey.scores(bench, ["push"], direction=c, share=0.6),
    [c for c in test_corpora if c not in bench],
)
turned = pd.concat([scores[scores.corpus == host], *others.values()])

# %% [markdown]
# The other directions were given only three fifths of the sample. To compare like with like, we
# keep the texts that were pushed along all of them.

# %%
along = shifts(turned, "push")
times = along.groupby(["system", "text"]).direction.transform("nunique")
along = along[times == times.max()]
habits = along.groupby(["system", "direction"]).apply(against_zero)
effects = habits.map(lambda one: 100 * one.effect).unstack().loc[systems, sizes.columns]

figure, axes = show.panels(height=2 + 0.6 * sizes.shape[1])
show.plots.estimates(axes, {(s, d): habits[s, d] for s in systems for d in effects})
show.label(axes, x="Push (points)", y="The direction's corpus")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption=f"""The same texts of {host}, pushed along each corpus's direction, with 95% intervals
    over texts and prompts. We do not test the differences between directions.""",
    alt="A dot with an interval for each model and each corpus's direction.",
    source=[turned.record, note],
)
if others:
    show.finding(
        users and (effects.loc[users].idxmax(axis=1) == host).all(),
        "Of all the directions, it is {host}'s that moves {users} furthest.",
        host=host,
        users=users,
    )

# %% [markdown]
# It is tempting to read a model's history off that figure. Before we do, let us see what the
# directions are made of: the words whose shares differ most between the two pools.


# %%
def leaning(corpus):
    pools = store.cue(runs.Training(corpus=corpus)).pools
    pools = pools[[not is_negation(word) for word in pools.index]]
    lean = (pools.up / pools.up.sum() - pools.down / pools.down.sum()).sort_values()
    return {"up": ", ".join(lean.index[:-7:-1]), "down": ", ".join(lean.index[:6])}


words = pd.DataFrame(store.each(leaning, test_corpora)).T.rename(index=corpus_label)

# %% tags=["remove-input"]
show.table(
    words,
    wrap=True,
    caption="The six words that each direction favours most, each way.",
    source="Counted on the training splits.",
)

# %% [markdown]
# Two cautions follow. The directions overlap, and some change a text more than others, so the
# strongest need not come from the corpus that a model was trained on. And a word can be on a stop
# list and still mean something. A model that takes "too" as a complaint has read correctly. The
# push shows that a model uses these words, and leaves open whether it should.
#
# ## Asking nicely
#
# A model that follows instructions offers a cure that no classifier does: we can tell it not to. We
# open each prompt with one more sentence, and push the same texts again.

# %%
heard = plain.groupby("system").prompt.nunique()
talkers = [s for s in systems if heard[s] == len(survey.prompts)]
warned = [INSTRUCTION + prompt for prompt in survey.prompts]
told = replace(survey, subjects=[survey.names[s] for s in talkers], prompts=warned)
if talkers:
    after = told.scores(bench, ["standard", "push"], share=0.6)
    after["correct"] = (after.score > 0) == after.label
    before = scores.merge(after[["system", "text"]].drop_duplicates())

# %% [markdown]
# Each prompt is compared with itself, with and without the sentence, on each text. So we subtract
# first, and test the differences against zero.


# %%
def change(new, old, value):
    return stats.seed_test(1.0 * by_prompt(new, value) - by_prompt(old, value), 0)


obeyed = {}
for name in talkers:
    new, old = (rows[rows.system == name] for rows in [after, before])
    moves, texts = [shifts(r, "push") for r in [new, old]], "view == 'standard'"
    obeyed[name] = {
        "push when told": against_zero(moves[0]),
        "change in push": change(*moves, "shift"),
        "change in accuracy": change(new.query(texts), old.query(texts), "correct"),
    }
obeyed = pd.DataFrame(obeyed).T
listeners = [s for s in talkers if s in users]
keenest = min(listeners, key=lambda s: obeyed["change in push"][s].effect, default=None)

# %% tags=["remove-input"]
show.passage(INSTRUCTION, title="The instruction")
if talkers:
    show.table(
        obeyed,
        caption=f"""What the instruction changes, in points, on {after.text.nunique()} texts of
        {host}.""",
        source=[after.record, note],
    )
if listeners:
    show.finding(
        all(one.interval[0] > 0 for one in obeyed["push when told"][listeners]),
        """**Asking is no cure.** Told to ignore function words, {listeners} still move by
        {pushes:points} points.""",
        listeners=listeners,
        pushes=[one.effect for one in obeyed["push when told"][listeners]],
    )
    show.finding(
        obeyed["change in push"][keenest].interval[1] < 0,
        """The sentence does take something off the push of {model}: {change} points. That is one
        test of several, and we did not try an irrelevant sentence in its place, so it need not be
        obedience.""",
        model=keenest,
        change=obeyed["change in push"][keenest],
    )

# %% [markdown]
# ## Correcting the output
#
# The paper leaves one thing to future work: repairing a system that is already deployed, by
# processing its output. Zero push is such a repair. From the model's log-odds $z$ we subtract a
# multiple of the text's stop-word score $f$, less its mean:
#
# $$
# z'(\mathbf{x}) = z(\mathbf{x}) - \beta \, \big(f(\mathbf{x}) - \bar f\,\big),
# $$ (corrected-output)
#
# with the $\beta$ at which the push vanishes. That takes no labels for the model's own texts, and
# no access to its weights. We fit $\beta$ on every second text and apply it to the rest, then the
# other way round, so that no text helps to set its own correction.


# %%
def correction(rows, fitted):
    known = rows[rows.text.isin(fitted)]
    pushed = known[known.view == "push"].pivot(index="way", columns="text")
    z, f = (pushed[column].loc[["up", "down"]] for column in ["score", "feature"])
    centre = known.feature[known.view == "standard"].mean()
    slope = mitigation.zero_push_slope(z, f - centre)
    return slope * (rows.feature[~rows.text.isin(fitted)] - centre)


# %% [markdown]
# Each model, corpus and prompt gets its own correction.

# %%
parts = []
for _, rows in scores.groupby(["system", "corpus", "prompt"]):
    texts = rows.text.unique()
    parts += [correction(rows, half) for half in [texts[::2], texts[1::2]]]
cured = scores.assign(score=scores.score - pd.concat(parts))
cured = cured.assign(p=expit(cured.score), correct=(cured.score > 0) == cured.label)

# %% [markdown]
# What is left of the two pushes, and what did it cost?

# %%
mended = {
    "push left": shifts(cured, "push").groupby("system").apply(against_zero),
    "grammatical push left": shifts(cured, "grammatical")
    .groupby("system")
    .apply(against_zero),
}
new, old = (rows[rows.view == "standard"].groupby("system") for rows in [cured, scores])
cost = {s: change(new.get_group(s), old.get_group(s), "correct") for s in systems}
mended = pd.DataFrame(mended | {"change in accuracy": cost}).loc[systems]

# %% tags=["remove-input"]
show.table(
    mended,
    caption="After the correction, in points, with 95% intervals over texts and prompts.",
    source=[scores.record, note],
)
show.finding(
    users
    and all(abs(mended["push left"][s].effect) < push[s].effect / 4 for s in users)
    and all(-0.03 < one.interval[0] < 0 < one.interval[1] for one in cost.values()),
    """**The correction cancels the push, and costs little.** No model's accuracy clearly changes,
    and the intervals allow a loss of at most {worst_loss:points} points. Nor does any clearly gain:
    on these texts, the habit was doing no harm that we can detect.""",
    worst_loss=-min(one.interval[0] for one in cost.values()),
)

# %% [markdown]
# The first column is an easy test, since both halves of a sample are drawn alike. The grammatical
# push is a harder one: the correction was never fitted to it, and one slope cannot undo a habit
# that differs from word to word.

# %% [markdown]
# ## A check on the arithmetic
#
# Our four subjects were run in 16-bit arithmetic, which is about twice as fast on our processor but
# keeps only two or three digits. A push is a small difference between two outputs, so rounding
# might matter. We score a few pushed texts again, in 32 bits.

# %%
exact = first.scores(bench, ["push"], share=0.16, exact=True)
both = shifts(exact, "push").merge(moved, on=list(moved.columns[:-1]))
errors = (both.shift_x - both.shift_y).groupby(both.system)
rounding = errors.mean().abs().max()

# %% tags=["remove-input"]
show.finding(
    rounding < 0.005,
    "On those texts, rounding changes no model's push by more than {rounding:.2f} points.",
    rounding=100 * rounding,
)

# %% [markdown]
# ## Summary
#
# A model that you cannot look inside can still be questioned. Turn it into a function from texts to
# probabilities, and everything that we built for our own models applies: the push, its placebo and
# its correction. The one thing that we lose is the control, since we cannot train a twin.
#
# Our subjects are small by today's standards, and so are our samples. Nothing here says what a
# model a thousand times larger does. But the test costs only a few thousand calls, and you can run
# it on your own data and your own model.
#
# ```bash
# stopword-bias audit reviews.csv --model google/flan-t5-base \
#     --prompt "Review: {text} Is it positive or negative?"
# ```
#
# ```{dropdown} Check yourself: one prompt in ten shows no push. Have you found a cure?
# Probably not. The best of ten noisy measurements looks better than it is, as the best of ten seeds
# does. Choose the prompt on some texts, and measure its push on others.
# ```
#
# ```{dropdown} Check yourself: a model's push is nearly zero. Is it a good model?
# Not necessarily. A model that ignores the whole text has no push either. Read the push beside the
# accuracy, or beside the gap between the classes.
# ```
#
# ## Glossary
#
# ```{glossary}
# prompt
#   The wording around a text that turns it into a question for a language model.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: long-answers
# You ask a language model to choose between the answers "spam" and "not spam at all". What is
# unfair about equation {eq}`prompted-classifier` here? Would it matter for the push?
# ```
#
# ```{solution} long-answers
# :class: dropdown
# Every further token multiplies in a probability below one, so the longer answer starts at a
# disadvantage. That is roughly a constant in the log-odds. It can ruin the accuracy, but it cancels
# from a push in log-odds. It does not cancel from a push in probability, which shrinks when every
# answer is pressed against 0 or 1. Short answers of equal length avoid the problem.
# ```
#
# ```{exercise}
# :label: fond-of-a-word
# Take away each model's fondness for one answer, without using a label: for each model, corpus and
# prompt, subtract the median log-odds. What is each model's accuracy before and after? What does
# the trick assume?
# ```
#
# ```{solution-start} fond-of-a-word
# :class: dropdown
# ```

# %%
middle = plain.groupby(["system", "corpus", "prompt"]).score.transform("median")
cuts = {"before": 0, "after": middle}
right = pd.DataFrame({k: (plain.score > cut) == plain.label for k, cut in cuts.items()})
centred = right.groupby(plain.system).mean().loc[systems]
print((100 * centred).round(1).to_string())

# %% [markdown]
# The median makes each model give each answer half of the time, so it assumes that the classes are
# equally common. It can help only a model whose ranking is better than its accuracy suggests.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: only-a-label
# A company's service returns "positive" or "negative", and no probability. Which parts of this
# chapter can you still carry out?
# ```
#
# ```{solution} only-a-label
# :class: dropdown
# The push, its placebo and the comparison of directions all survive, with each probability replaced
# by 0 or 1. The push is then the net share of answers that flip, and it needs more texts, since
# most pairs differ by nothing. The AUC and the correction are lost: both need a score that can be
# ranked or shifted.
# ```
