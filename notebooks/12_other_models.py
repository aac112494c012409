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

import pandas as pd
import seaborn as sns
from scipy.special import expit

import helpers
from helpers import runs, show, stats
from helpers.bias import mitigation
from helpers.data.corpora import corpus_label
from helpers.parameters import settle
from helpers.study.subjects import INSTRUCTION, Survey, by_example, placebos
from helpers.text.stopwords import is_negation

settle(globals())
warnings.simplefilter("ignore", stats.SmallSampleWarning)  # we print the sizes
store = runs.Store(data_dir=data_dir, recompute=recompute, train_study=train_study)

# %% [markdown]
# ## Four strangers
#
# <!-- slide
# The push needs nothing from a model but its answers. So we can try it on these.
# [table]
# -->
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
# <!-- slide: A language model as a classifier
# Put the text into a prompt $q$, choose an answer $a_c$ for each class, and compare:
# [equation]
# A wording is like a random seed. We fixed three before we saw any result.
# [output]
# -->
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
subjects, prompts = subjects or Survey.subjects, prompts or Survey.prompts
prompts

# %% [markdown]
# A `Survey` puts a sample of each corpus to each subject. A classifier ignores the prompts.

# %%
survey = Survey(store, subjects, prompts, answers, sample_size, max_words)
scores = survey.scores(test_corpora)
systems, host = list(survey.names), scores.corpus.iloc[0]

# %% tags=["remove-input"]
note = f"Samples of the test splits, with each text cut to {max_words} words."
plain = scores[scores.view == "standard"]
show.table(
    plain.pivot_table("text", "system", "corpus", "nunique", sort=False),
    caption="""The number of test texts. These are small samples, since a language model reads
    each text in six versions, under each prompt.""",
    source=[scores.record, note],
)
show.left_out(store.left_out)

# %% [markdown]
# ## Can they do the task?
#
# <!-- slide
# On the texts as they are, and on their shuffled stop words.
# [table]
# [sentence]
# [sentence 2]
# -->
#
# The table `scores` has a row for each text, in each version, under each prompt. Its `score` is the
# log-odds of the second answer, and `p` is that answer's probability. `by_example` turns one
# version into the table that `helpers.compare` takes. We treat prompts as we treated seeds: each is
# a `run`, so that an interval covers new wordings as well as new texts.

# %%
by_example(scores)[["system", "run", "example", "gold", "prediction"]].head(3)

# %% [markdown]
# We try the texts as they are, and their {term}`shuffled stop words`. The samples are small, so we
# pool the corpora. A model that always says "positive" has a {term}`balanced accuracy` of one half,
# and we measure the lead over that. A language model may simply be fonder of one word than of the
# other, which hurts its accuracy and not its ranking. So we also give the {term}`AUC`.

# %%
both = pd.concat(by_example(scores, v).assign(test_set=v) for v in ["standard", "ssw"])
lead = helpers.compare(both, against=0.5, metric="balanced_accuracy").effects

# %% tags=["remove-input"]
each = plain.groupby(["system", "prompt"])
auc = each.apply(lambda rows: stats.auc_test(rows.score, rows.label == 1).effect)
fond = each.score.agg(lambda score: (score > 0).mean())
ability = lead.unstack().loc[systems, ["standard", "ssw"]]
ability["AUC"] = auc.groupby("system").mean()
show.table(
    ability.rename(
        columns={"standard": "on texts", "ssw": "on stop words"}
    ).rename_axis("system"),
    save_as="accuracy",
    formats={"AUC": ".2f"},
    caption="""Balanced accuracy above one half, in points, with 95% intervals over texts and
    prompts. The AUC is a mean over the prompts, on the texts as they are.""",
    source=[scores.record, note],
)
able = [s for s in systems if lead[s, "standard"].interval[0] > 0]
weakest = ability.AUC.idxmin()
show.finding(
    able
    and all(lead[s, "ssw"].interval[0] > 0 for s in able)
    and weakest not in able
    and fond[weakest].max() - fond[weakest].min() > 0.8
    and auc[weakest].min() > 0.6,
    """The task is within the reach of {able}. And with nothing but shuffled stop words to go on,
    each still beats chance.

    {weakest} does not clearly beat chance, and it shows why one prompt is never enough. Under one
    wording it calls {most:.0%} of the texts positive, and under another {fewest:.0%}. Yet its AUC
    is {AUC:.2f}: it knows something, and the wording drowns it out.""",
    otherwise="""The models that clearly beat chance on the texts are: {able}. The lowest AUC is
    that of {weakest}, at {AUC:.2f}.""",
    able=able,
    weakest=weakest,
    most=fond[weakest].max(),
    fewest=fond[weakest].min(),
    AUC=ability.AUC[weakest],
)

# %% [markdown]
# ## The push
#
# <!-- slide
# Redraw each text's stop words, once up and once down, and subtract.
# [figure]
# -->
# <!-- slide: Where the push comes from
# [sentence]
# -->
#
# What a model does with stop words alone need not be what it does with a whole text. So we
# intervene, as in chapter 5. Each text is redrawn twice, with the stop words of its own corpus's
# most positive and most negative training texts, and we subtract.
#
# The test on all the texts together is the one that we planned as the chapter's main result. There
# is one for each subject, and `compare` corrects their p-values by Holm's method.

# %%
moves = by_example(scores, "push")
pooled = helpers.compare(moves, against=0).comparisons.set_index("first")
apart = helpers.compare(moves, against=0, test_set="corpus").effects

# %% tags=["remove-input"]
push = pooled.result
figure, axes = show.panels(height=2 + 0.6 * scores.corpus.nunique())
together = {(s, "all together"): push[s] for s in systems}
show.plots.estimates(axes, apart.to_dict() | together)
show.label(axes, x="Push: change in the probability of “positive” (points)")
show.figure(
    figure,
    caption="""What changing the stop words alone does to each model, with 95% intervals over texts
    and prompts.""",
    alt="A dot with an interval for each model, on each corpus and on all of them together.",
    source=[scores.record, note],
)
users = list(pooled.index[pooled.verdict == "better"])
elsewhere = helpers.compare(moves[moves.corpus != host], against=0).effects
elsewhere = elsewhere.droplevel("test_set").reindex(users).dropna()
still = [s for s, one in elsewhere.items() if one.interval[0] > 0]
follow = users and users == able and all(apart[s, host].interval[0] > 0 for s in users)
familiar = follow and host == "sst" and len(still) == 1 and len(elsewhere) > 1
show.finding(
    familiar,
    """Every subject that can do the task moves with the push: {users}, by {pushes:points} points.
    **But most of that comes from sst, the one corpus that they were all trained on.** There they
    move by {on_host:points} points. On the other corpora together they move by {elsewhere}, so only
    {still} clearly does. That division was not planned, and the samples are small. But we have not
    shown that such models carry the habit to text of a kind that is new to them.""",
    otherwise="""On all the texts together, the push on {systems} is {every} points. After
    correction, it is clearly above zero for: {users}. Of those, the ones that clearly move without
    {host} are: {still}.""",
    users=users,
    pushes=list(pooled.difference[users]),
    host=host,
    on_host=[apart[s, host].effect for s in users],
    elsewhere=list(elsewhere),
    still=still,
    systems=systems,
    every=list(push),
)

# %% [markdown]
# <!-- slide: Is that push large?
# The yardstick is the gap between a model's mean probabilities on positive and on negative texts.
# [table]
# [paragraph 2]
# -->
#
# Points of probability flatter a timid model: one whose answers all lie near one half cannot be
# moved far by anything. For a yardstick, we take the gap between a model's mean probabilities on
# truly positive and truly negative texts. We also make the {term}`grammatical push`, which only
# swaps such words as "is" and "was".


# %%
def against_zero(rows):
    return helpers.compare(rows, against=0).effects.droplevel("test_set")


gentle = against_zero(by_example(scores, "grammatical"))

# %% tags=["remove-input"]
by_class = plain.pivot_table("p", "system", "label", sort=False)
gap = by_class[1] - by_class[0]
share = pooled.difference / gap
pushes = pd.DataFrame({"push": push, "corrected p": pooled.corrected, "gap": gap})
show.table(
    pushes.assign(**{"push ÷ gap": share, "grammatical push": gentle}).rename_axis(
        "system"
    ),
    save_as="push",
    formats={"corrected p": "p", "gap": "points", "push ÷ gap": ".0%"},
    caption="Both pushes on all the texts, and the gap between the true classes, in points.",
    source=[scores.record, note],
)

# %% [markdown]
# Where the push is a small part of the gap, the rest of the text still does most of the deciding.
#
# <!-- slide: Would any tampering do as much?
# [figure]
# [sentence]
# -->
#
# Would any tampering on this scale have done as much? We push a smaller sample of the first corpus
# along its real direction and along placebos, under the first prompt. On so few texts a change in
# probability would rest on the two or three that flip, so here we use log-odds.

# %%
corpora = [c for c in test_corpora if corpus_label(c) not in store.left_out]
first = replace(survey, prompts=prompts[:1])
tampered = first.scores(corpora[:1], ["placebo"], share=0.32)
trials = placebos(tampered)

# %% tags=["remove-input"]
figure, axes = show.panels(height=1.2 + 0.4 * len(systems))
for name, colour in show.palette(systems).items():
    real, others = trials[name]
    sns.scatterplot(x=others, y=[name] * len(others), color="grey", alpha=0.5, ax=axes)
    sns.scatterplot(x=[real], y=[name], color=colour, s=120, ax=axes)
axes.set_ylim(len(systems) - 0.5, -0.5)
show.label(axes, x="Push (log-odds)")
show.figure(
    figure,
    caption=f"""On {tampered.groupby("system").text.nunique().min()} or more texts of {host}: the
    real push, in colour, and its placebos, in grey.""",
    alt="For each model, a row of grey dots around zero, and a coloured dot for the real push.",
    source=[tampered.record, note],
)
show.say(
    """Of its placebos, the real direction beats {beaten}. To pass, it must rank as high as a
    random direction would only one time in 20. The models that pass are: {passed}.""",
    beaten=[f"{sum(o < real)} of {len(o)} for {s}" for s, (real, o) in trials.items()],
    passed=[s for s in systems if trials[s].pvalue <= 0.05],
)

# %% [markdown]
# One more doubt. Our four subjects were run in 16-bit arithmetic, which is faster but keeps only
# two or three digits, and a push is a small difference between two outputs. So we scored a few
# pushed texts again, in 32 bits.

# %% tags=["remove-input"]
exact = by_example(first.scores(corpora[:1], ["push"], share=0.16, exact=True), "push")
twice = exact.merge(moves, on=["system", "run", "example"])
errors = (twice.score_x - twice.score_y).groupby(twice.system).mean()
show.say(
    "The most that this changes any model's push is {error:.2f} points.",
    error=100 * errors.abs().max(),
)

# %% [markdown]
# ## Whose habits?
#
# <!-- slide
# If a model took its habit from one corpus, that corpus's direction should move it most.
# [figure]
# -->
#
# Each corpus has its own idea of which stop words are positive. If a model took its habit from one
# of them, that corpus's direction should move it most, whatever the texts are. So we hold the texts
# fixed, and push them along each direction in turn. The other directions get only three fifths of
# the sample, so we keep the texts that were pushed along all of them.

# %%
others = store.each(
    lambda c: survey.scores(corpora[:1], ["push"], direction=c, share=0.6), corpora[1:]
)
turned = pd.concat([scores[scores.corpus == host], *others.values()])
along = by_example(turned, "push")
times = along.groupby(["system", "example"]).direction.transform("nunique")
habits = helpers.compare(along[times == times.max()], against=0, test_set="direction")

# %% tags=["remove-input"]
figure, axes = show.panels(height=2 + 0.6 * len(corpora))
show.plots.estimates(axes, habits.effects.to_dict())
show.label(axes, x="Push (points)", y="The direction's corpus")
show.figure(
    figure,
    caption=f"""The same texts of {host}, pushed along each corpus's direction, with 95% intervals
    over texts and prompts. We do not test the differences between directions.""",
    alt="A dot with an interval for each model and each corpus's direction.",
    source=[turned.record, note],
)

# %% [markdown]
# <!-- slide: What the directions are made of
# [output]
# - The directions overlap, so the strongest need not come from the model's training data.
# - A stop word can mean something. The push shows use, and leaves open whether it is wrong.
# -->
#
# It is tempting to read a model's history off that figure. Before we do, let us see what the
# directions are made of: the words whose shares differ most between the most positive and the
# most negative training texts.


# %%
def leaning(corpus):
    pools = store.cue(runs.Training(corpus=corpus)).pools
    pools = pools[[not is_negation(word) for word in pools.index]]
    lean = (pools.up / pools.up.sum() - pools.down / pools.down.sum()).sort_values()
    return {"up": ", ".join(lean.index[:-7:-1]), "down": ", ".join(lean.index[:6])}


pd.DataFrame({corpus_label(c): leaning(c) for c in corpora}).T

# %% [markdown]
# Two cautions follow. The directions overlap, and some change a text more than others, so the
# strongest need not come from the corpus that a model was trained on. And a word can be on a stop
# list and still mean something. A model that takes "too" as a complaint has read correctly. The
# push shows that a model uses these words, and leaves open whether it should.
#
# ## Asking nicely
#
# <!-- slide
# [passage]
# [table]
# . . .
# [sentence]
# -->
#
# A model that follows instructions offers a cure that no classifier does: we can tell it not to. We
# open each prompt with one more sentence, and push the same texts again.
#
# Each prompt is compared with itself, with and without the sentence, on each text. So we subtract
# first, and test the differences against zero.


# %%
def change(new, view):
    before, after = by_example(scores, view), by_example(new, view)
    paired = after.merge(before, on=["system", "run", "example"])
    return against_zero(paired.assign(score=paired.score_x - paired.score_y))


heard = scores.groupby("system").prompt.nunique()
talkers = [survey.names[s] for s in systems if heard[s] == len(prompts)]
warned = replace(survey, subjects=talkers, prompts=[INSTRUCTION + p for p in prompts])
views = ["standard", "push"]
told = warned.scores(corpora[:1], views, share=0.6) if talkers else scores[:0]

obeyed = against_zero(by_example(told, "push")).to_frame("push when told")
obeyed["change in push"] = change(told, "push")
obeyed["change in accuracy"] = change(told, "standard")

# %% tags=["remove-input"]
show.passage(INSTRUCTION, title="The instruction")
show.table(
    obeyed,
    caption=f"What it changes, in points, on {told.text.nunique()} texts of {host}.",
    source=[told.record, note],
)
listeners = obeyed[obeyed.index.isin(users)]
deaf = len(listeners) and all(r.interval[0] > 0 for r in listeners["push when told"])
lowered = [s for s, r in obeyed["change in push"].items() if r.interval[1] < 0]
show.finding(
    deaf and len(lowered) == 1,
    """**Asking is no cure.** Told to ignore function words, {listeners} still move by
    {pushes:points} points. The sentence does take something off the push of {lowered}. That is one
    test of several, and we did not try an irrelevant sentence in its place, so it need not be
    obedience.""",
    otherwise="""The models that were given the instruction are: {asked}. Those whose push it
    clearly lowers are: {lowered}.""",
    listeners=listeners.index,
    pushes=[one.effect for one in listeners["push when told"]],
    lowered=lowered,
    asked=obeyed.index,
)

# %% [markdown]
# ## Correcting the output
#
# <!-- slide
# Subtract a multiple of the stop-word score, with the $\beta$ at which the push vanishes.
# [equation]
# [table]
# [sentence]
# -->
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
# no access to its weights. Each model, corpus and prompt gets its own correction. We fit it on
# every second text and apply it to the rest, then the other way round, so that no text helps to set
# its own.


# %%
def correction(rows, known):
    pushed = known[known.view == "push"].pivot(index="way", columns="text")
    z, f = (pushed[column].loc[["up", "down"]] for column in ["score", "feature"])
    centre = known.feature[known.view == "standard"].mean()
    return mitigation.zero_push_slope(z, f - centre) * (rows.feature - centre)


parts = []
for _, rows in scores.groupby(["system", "corpus", "prompt"]):
    half = rows.text.isin(rows.text.unique()[::2])
    parts += [correction(rows[half], rows[~half]), correction(rows[~half], rows[half])]
corrected = scores.score - pd.concat(parts)
cured = scores.assign(score=corrected, p=expit(corrected))

# %% [markdown]
# What is left of the two pushes, and what did it cost?

# %%
left = against_zero(by_example(cured, "push"))
gentle_left = against_zero(by_example(cured, "grammatical"))
cost = change(cured, "standard")

# %% tags=["remove-input"]
mended = {"push left": left, "grammatical push left": gentle_left}
show.table(
    pd.DataFrame(mended | {"change in accuracy": cost}),
    caption="After the correction, in points, with 95% intervals over texts and prompts.",
    source=[scores.record, note],
)
cancels = users and all(abs(left[s].effect) < push[s].effect / 4 for s in users)
cheap = all(-0.03 < one.interval[0] < 0 < one.interval[1] for one in cost)
show.finding(
    cancels and cheap,
    """**The correction cancels the push, and costs little.** No model's accuracy clearly changes,
    and the intervals allow a loss of at most {worst_loss:points} points. Nor does any clearly gain:
    on these texts, we can detect no harm on average.""",
    otherwise="For {systems}, the correction changes the accuracy by {cost} points.",
    worst_loss=-min(one.interval[0] for one in cost),
    systems=systems,
    cost=list(cost),
)

# %% [markdown]
# The first column is an easy test, since both halves of a sample are drawn alike. The grammatical
# push is a harder one: the correction was never fitted to it, and one slope cannot undo a habit
# that differs from word to word.
#
# ## Summary
#
# <!-- slide
# [sentence]
# Our subjects are small, and so are our samples. Nothing here says what a large model does.
# -->

# %% tags=["remove-input"]
show.finding(
    familiar and share[users].max() < 0.1 and deaf and cancels and cheap,
    """Do models that we did not train follow stop words? **On {host}, which they were trained on,
    those that can do the task do. Elsewhere only one clearly does.** Over all the texts, the push
    moves {users} by at most {share:.0%} of the gap between the classes. Telling a language model
    to ignore such words does not stop it. Correcting the output cancels the push that it was fitted
    to, with no clear loss of accuracy, and no clear gain.""",
    otherwise="""Changing the stop words alone moves {systems} by {before} points. With the output
    corrected, the push is {after} points.""",
    users=users,
    share=share[users].max(),
    host=host,
    systems=systems,
    before=list(push),
    after=list(left),
)

# %% [markdown]
# A model that you cannot look inside can still be questioned. Turn it into a function from texts to
# probabilities, and everything that we built for our own models applies: the push, its placebo and
# its correction. The one thing that we lose is the control, since we cannot train a twin.
#
# <!-- slide: Ask the same of any model
# [code]
# Or from a terminal:
# [code 2]
# -->
#
# Our subjects are small by today's standards, and so are our samples. Nothing here says what a
# model a thousand times larger does. But the test costs only a few thousand calls. Given tables
# `train` and `test` of your own texts, two lines ask the same of any model on the hub. The answers
# are the names of your classes, here "good" and "bad". A classifier needs no prompt.
#
# ```python
# cue = helpers.fit_cue("stopwords", train.text, train.label)
# helpers.push("google/flan-t5-base", test.text, cue, prompt="{text} Good or bad?")
# ```
#
# Or have {ref}`the audit <audit>` do it, from a terminal.
#
# ```bash
# stopword-bias audit reviews.csv --model google/flan-t5-base \
#     --prompt "Review: {text} Is it positive or negative?"
# ```
#
# <!-- slide: Check yourself
# [questions]
# -->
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
plain = scores[scores.view == "standard"]
middle = plain.groupby(["system", "corpus", "prompt"]).score.transform("median")
cuts = {"before": 0, "after": middle}
right = pd.DataFrame({k: (plain.score > cut) == plain.label for k, cut in cuts.items()})
centred = right.groupby(plain.system).mean().loc[systems]
(100 * centred).round(1)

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
