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
# Do such models follow stop words? {cite:t}`liusie2022` do not ask. We can, because the
# {term}`push` needs nothing from a model but its answers. We put four public models to the test,
# and try a cure that is open to somebody who cannot retrain: correcting the output.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to turn a language model into a classifier, to count the wording of a prompt as
# a source of chance, and to measure and cancel a shortcut with no access to training.
#
# **You need** the push and its {term}`placebo` from {ref}`chapter 5 <out-of-domain>`, and
# {term}`zero push` from {ref}`chapter 9 <mitigation>`.
#
# **Time:** about 30 minutes, and 30 minutes more for the exercises.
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
import pandas as pd

import helpers
from helpers import runs, show, stats
from helpers.parameters import settle

settle(globals())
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
from helpers.study.subjects import Survey, by_example, by_prompt, placebos

subjects, prompts = subjects or Survey.subjects, prompts or Survey.prompts
prompts

# %% [markdown]
# A `Survey` puts a sample of each corpus to each subject. A classifier ignores the prompts. The
# samples are small, since a language model reads each text in six versions under each prompt. So we
# show their sizes once, and turn off the warning that each test would give.

# %%
import warnings

warnings.simplefilter("ignore", stats.SmallSampleWarning)
survey = Survey(store, subjects, prompts, answers, sample_size, max_words)
scores = survey.scores(test_corpora)
systems, host = list(survey.names), scores.corpus.iloc[0]
scores.pivot_table("text", "system", "corpus", "nunique", sort=False)

# %% tags=["remove-input"]
note = f"Samples of the test splits, with each text cut to {max_words} words."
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
views = {"on texts": "standard", "on stop words": "ssw"}
both = pd.concat(by_example(scores, views[v]).assign(test_set=v) for v in views)
lead = helpers.compare(both, against=0.5, metric="balanced_accuracy").effects
wordings = by_prompt(scores)
ability = lead.unstack().loc[systems, list(views)].rename_axis("system")
ability["AUC"] = wordings.AUC.groupby("system").mean()

# %% tags=["remove-input"]
show.table(
    ability,
    save_as="accuracy",
    formats={"AUC": ".2f"},
    caption="""Balanced accuracy above one half, in points, with 95% intervals over texts and
    prompts. The AUC is a mean over the prompts, on the texts as they are.""",
    source=[scores.record, note],
)
able = [s for s in systems if lead[s, "on texts"].interval[0] > 0]
weakest = ability.AUC.idxmin()
its = wordings.loc[weakest].agg(["min", "max"])
show.finding(
    able
    and all(lead[s, "on stop words"].interval[0] > 0 for s in able)
    and weakest not in able
    and its.positive["max"] - its.positive["min"] > 0.8
    and its.AUC["min"] > 0.6,
    """The task is within the reach of {able}, which beat chance even on shuffled stop words.

    {weakest} does not clearly beat chance, and it shows why one prompt is never enough. Under one
    wording it calls {its.positive[max]:.0%} of the texts positive, and under another
    {its.positive[min]:.0%}. Yet by its AUC it knows something, which the wording drowns out.""",
    otherwise="The models that clearly beat chance on the texts are: {able}.",
    able=able,
    weakest=weakest,
    its=its,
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
# is one for each subject, and `compare` corrects their p-values by Holm's method. We also look at
# each corpus apart, and at all but the first.


# %%
def against_zero(rows):
    return helpers.compare(rows, against=0).effects.droplevel("test_set")


moves = by_example(scores, "push")
pooled = helpers.compare(moves, against=0).comparisons.set_index("first")
apart = helpers.compare(moves, against=0, test_set="corpus").effects
elsewhere = against_zero(moves[moves.corpus != host])
users = list(pooled.index[pooled.verdict == "better"])

# %% tags=["remove-input"]
figure, axes = show.panels(height=2 + 0.6 * scores.corpus.nunique())
together = {(s, "all together"): pooled.result[s] for s in systems}
show.plots.estimates(axes, apart.to_dict() | together)
show.label(axes, x="Push: change in the probability of “positive” (points)")
show.figure(
    figure,
    caption="The push on each model, with 95% intervals over texts and prompts.",
    alt="A dot with an interval for each model, on each corpus and on all of them together.",
    source=[scores.record, note],
)
still = [s for s in users if s in elsewhere and elsewhere[s].interval[0] > 0]
follow = users == able and all(apart[s, host].interval[0] > 0 for s in users)
familiar = follow and host == "sst" and len(users) > len(still) == 1
show.finding(
    familiar,
    """Every subject that can do the task moves with the push. **But most of that comes from sst,
    the one corpus that they were all trained on.** On the other corpora together, only {still}
    clearly moves, by {elsewhere} points. That division was not planned, and the samples are small.
    But we have not shown that they carry the habit to a kind of text that is new to them.""",
    otherwise="""After correction, the push is clearly above zero for: {users}. Of those, the ones
    that clearly move without {host} are: {still}.""",
    users=users,
    host=host,
    still=still,
    elsewhere=[elsewhere[s] for s in still],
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
# truly positive and truly negative texts. We also make the *grammatical push*, which only
# swaps such words as "is" and "was".

# %%
pushes = pd.DataFrame({"push": pooled.result, "corrected p": pooled.corrected})
pushes["gap"] = wordings.gap.groupby("system").mean()
pushes["push ÷ gap"] = pooled.difference / pushes.gap
pushes["grammatical push"] = against_zero(by_example(scores, "grammatical"))

# %% tags=["remove-input"]
show.table(
    pushes.rename_axis("system"),
    save_as="push",
    formats={"corrected p": "p", "gap": "points", "push ÷ gap": ".0%"},
    caption="Both pushes on all the texts, and the gap between the true classes, in points.",
    source=[scores.record, note],
)

# %% [markdown]
# Where the push is a small part of the gap, the rest of the text still does most of the deciding.
# And a word can be on a stop list and still mean something: a model that takes "too" as a complaint
# has read correctly. The push shows that a model uses these words, and not whether it should.
#
# <!-- slide: Would any tampering do as much?
# [figure]
# [output]
# -->
#
# Would any tampering on this scale have done as much? We push a smaller sample of the first corpus
# along its real direction and along placebos, under the first prompt. On so few texts a change in
# probability would rest on the two or three that flip, so here we use log-odds. To pass, the real
# direction must rank as high as a random one would only one time in 20.

# %%
from helpers.data.corpora import corpus_label

first = [corpus for corpus in test_corpora if corpus_label(corpus) == host]
smaller = Survey(store, subjects, prompts[:1], answers, sample_size, max_words)
tampered = smaller.scores(first, ["placebo"], share=0.32)
trials = placebos(tampered)
ranks = {
    s: (sum(t.others < t.real), len(t.others), t.pvalue) for s, t in trials.items()
}
passed = [system for system in systems if trials[system].pvalue <= 0.05]
pd.DataFrame(ranks.values(), systems, ["placebos beaten", "out of", "p"])

# %% tags=["remove-input"]
figure, axes = show.panels(height=1.2 + 0.4 * len(systems))
show.plots.placebos(axes, trials, scale=1)
show.label(axes, x="Push (log-odds)")
show.figure(
    figure,
    caption=f"""On {tampered.groupby("system").text.nunique().min()} or more texts of {host}: the
    real push, in colour, and its placebos, in grey.""",
    alt="For each model, a row of grey dots around zero, and a coloured mark for the real push.",
    source=[tampered.record, note],
)

# %% [markdown]
# ## Correcting the output
#
# <!-- slide
# Subtract a multiple of the stop-word score, with the $\beta$ at which the push vanishes.
# [equation]
# [table]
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
from scipy.special import expit

from helpers.bias.mitigation import zero_push_slope


def correction(rows, known):
    pushed = known[known.view == "push"].pivot(index="way", columns="text")
    z, f = (pushed[column].loc[["up", "down"]] for column in ["score", "feature"])
    centre = known.feature[known.view == "standard"].mean()
    return zero_push_slope(z, f - centre) * (rows.feature - centre)


parts = []
for _, rows in scores.groupby(["system", "corpus", "prompt"]):
    half = rows.text.isin(rows.text.unique()[::2])
    parts += [correction(rows[half], rows[~half]), correction(rows[~half], rows[half])]
corrected = scores.score - pd.concat(parts)
cured = scores.assign(score=corrected, p=expit(corrected))

# %% [markdown]
# What is left of the two pushes, and what did it cost?

# %%
before, after = by_example(scores), by_example(cured)
cost = against_zero(after.assign(score=after.score - before.score))
left = against_zero(by_example(cured, "push")).to_frame("push left")
left["grammatical push left"] = against_zero(by_example(cured, "grammatical"))
left["change in accuracy"] = cost

# %% tags=["remove-input"]
show.table(
    left,
    caption="After the correction, in points, with 95% intervals over texts and prompts.",
    source=[scores.record, note],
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
failed, share = [s for s in users if s not in passed], pushes["push ÷ gap"][users].max()
cancels = all(
    abs(left["push left"][s].effect) < pooled.difference[s] / 4 for s in users
)
cheap = all(-0.03 < one.interval[0] < 0 < one.interval[1] for one in cost)
show.finding(
    familiar and share < 0.1 and len(failed) == 1 and cancels and cheap,
    """Do models that we did not train follow stop words? **A little, and mostly on sst, which they
    were trained on.** Those that can do the task move by at most {share:.0%} of the gap between the
    classes, and only one clearly moves elsewhere. **{failed} fails the placebo check**, so we have
    not shown that its push is more than random tampering would give. Correcting the output cancels
    the push that it was fitted to, with no clear loss of accuracy, and no clear gain.""",
    otherwise="""Changing the stop words alone moves {systems} by {push} points. The models that
    pass the placebo check are: {passed}.""",
    share=share,
    failed=failed,
    passed=passed,
    systems=systems,
    push=list(pooled.result),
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
centred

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
# The push and its placebo survive, with each probability replaced by 0 or 1. The push is then the
# net share of answers that flip, and it needs more texts, since most pairs differ by nothing. The
# AUC and the correction are lost: both need a score that can be ranked or shifted.
# ```
