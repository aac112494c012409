# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (out-of-domain)=
# # Out of domain
#
# The shortcut exists. But an ordinary model sees every word, and has far better evidence than the
# number of times that a reviewer wrote "and". Does it use the shortcut anyway, and carry the habit
# to other domains?
#
# {cite:t}`liusie2022` answer yes. We repeat their test, and try it on a *control*: a model that
# cannot see a stop word. Then we build a more direct test, the *push*, which you can run on any
# model. At the end we ask where the habit came from.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to tell association from use, and to build a control and an intervention for a
# claim about a model.
#
# **You need** {term}`retention plots <retention plot>`, the {term}`AUC`, and
# {ref}`the last chapter <training>`.
#
# **Time:** about 40 minutes, and 30 more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import (
    Corpora,
    CorpusName,
    Count,
    CueName,
    Device,
    Folder,
    Fraction,
    Positive,
    Schedule,
    Seeds,
    StopWords,
    StudyName,
)

# The live push
cue: CueName = "stopwords"  # or punctuation, first_word, phrase:WORDS, a,list
stop_words: StopWords = "english"  # for the live push, and for a model of your own

# The study
source: CorpusName = "imdb"  # the corpus to train on; may be a file of your own
targets: Corpora = ["rt", "twitter"]  # other domains to test on, nearest first
positive: list[str] = []  # the positive class of each file of yours, if asked for
second_source: CorpusName = "yelp-sample"  # for the repeat in the paper's appendix
second_targets: Corpora = ["sst"]  # its other domains
study: StudyName = "cpu"  # cpu is scaled down; paper is the published recipe
seeds: Seeds = [1, 2, 3, 4, 5]  # those that are recorded are used; if none, the first
train_study: bool = False  # train every seed that is not recorded
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records; for transformers, only with train_study

# Models of your own, with the settings of chapter 4
corpus: Optional[CorpusName] = None  # test what chapter 4 trained on this; sets source
model: str = "study"  # or small, a hub id or a folder, with the settings below
pretrained: bool = True  # false for random weights, which small always has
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
import pandas as pd

import helpers
from helpers import runs, show
from helpers.parameters import settle

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% [markdown]
# ## Leaving home
#
# <!-- slide
# Train on the full text of one corpus, and test on others with no further training.
# [table]
# -->
#
# We train on the full text of one corpus, the *source*, and test on others with no further
# training. The paper starts from imdb's long film reviews. It takes a short step to rt, whose
# reviews are single lines, and a long one to twitter, where the subject has changed too. We call
# each such step a *route*. Its Table 3 compares a pretrained model with a {term}`RIT` of the same
# shape, and so do we: that `pair` is BERT-tiny and RIT-tiny, in the scaled-down study. Ensembles
# have three seeds, as in the paper, and tests use up to five.

# %%
from helpers.study import Routes, study_of

plan = study_of(store, globals())
routes = Routes(store, plan, corpus or source, targets, seeds)
second = routes.starting_from(second_source, second_targets)  # for later
results = routes.results(plan.pair, "standard", "ssw")
rit, home, far = plan.random.name, results.domain.iloc[0], results.domain.iloc[-1]

# %% tags=["remove-input"]
import warnings

warnings.simplefilter("ignore", helpers.stats.SmallSampleWarning)  # we say so below


def show_accuracy(cells, name, save_as):
    show.table(
        cells.pivot_table("accuracy", ["view", "domain"], "system", sort=False),
        save_as=save_as,
        formats="points",
        sections=True,
        caption=f"""Our version of the paper's {name}: accuracy (%) of ensembles, on the full text
        (standard) and on shuffled stop words (ssw). The paper's models are much larger.""",
        source=cells,
    )


show_accuracy(routes.beside_the_paper(results), "Table 3", save_as="accuracy")
show.left_out(store.left_out)
if results.groupby("system").seed.nunique().min() < 3:
    show.say("**This page has too few seeds to judge a recipe.** Set `train_study`.")
if not (learnt := routes.has_learnt(results)):
    show.say("**The RIT has not clearly learnt its task**, so we draw no conclusion.")

# %% [markdown]
# A fall in accuracy does not convict the stop words. Domains differ in vocabulary, in length and
# even in what the label means, and pretrained models cope better with such changes in general
# {cite:p}`hendrycks2020`. Nor do the shuffled stop words: what a model does when they are all that
# it has need not be what it does the rest of the time.
#
# ## The paper's test, and a control
#
# <!-- slide: The paper's test
# A model whose curve sags below the true one follows the stop-word score further than the truth
# does. What will a **control** show, which never sees a stop word?
# . . .
# [figure]
# -->
#
# The paper's answer, in its Figure 3, is a retention plot with a twist. We fit the likelihood ratio
# on the source, and rank the texts of every domain by this *stop-word score*. Then we draw a curve
# for the true labels, and one for each model's *predictions*. If a model's curve sags below the
# true one, the model follows the score further than the truth does.
#
# Before we accept a test, we should try it where we know the answer. So we add a
# {term}`control model`: a RIT with a filter that deletes every stop word from its input, in
# training and in testing.

# %%
everyone = pd.concat([results, routes.results([plan.control])])
curves = routes.curves(everyone)


# %% tags=["remove-input"]
def show_curves(curves, name, results):
    show.figure(
        show.plots.retention(curves, gap=True),
        caption=f"""Our version of the paper's {name}, for ensembles, less the diagonal. The lower
        a curve, the more closely it follows the source's stop-word score.""",
        alt="A retention plot for each domain, with curves for the true labels and each model.",
        source=runs.ensembles(results[results.view == "standard"]),
    )


show_curves(curves, "Figure 3", everyone)

# %% [markdown]
# <!-- slide: Models that cannot cheat
# **Departure** is the score's AUC for a model's predictions, less that for the true labels.
# [table]
# -->
# <!-- slide: Association is not use
# [sentence]
# . . .
# Stop words keep company with other words. One text can fool the score and the model for different
# reasons.
# -->
#
# To put a number on the sag, we take the score's AUC for a model's predictions, and subtract its
# AUC for the true labels. We call that the model's *departure*. Above zero, the paper would call
# the model biased.
#
# One innocent model is a small trial, so we add two more that never see a stop word: naive Bayes
# and a logistic regression, on the other words. The 95% intervals allow for the luck of the texts
# and of the seeds, as the next chapter explains.

# %%
answers = pd.concat([runs.by_example(everyone), routes.blind_answers()])
departure = helpers.compare(routes.departures(answers), against=0).effects

# %% tags=["remove-input"]
show.table(
    departure.unstack(sort=False),
    save_as="departure",
    values=departure.rename_axis(["system", "domain"]).to_frame("departure"),
    caption="Departure, in hundredths of AUC. The last three models cannot see a stop word.",
    source=everyone[everyone.view == "standard"],
)
accused, innocent = departure[rit, far], departure["blind naive Bayes", far]
show.finding(
    learnt
    and min(accused.interval[0], innocent.interval[0]) > 0
    and all(one.interval[0] < 0 for one in departure["Control"]),
    """On {far}, {rit} departs by {accused:points} hundredths, in the paper's direction, and the
    control is not accused. But naive Bayes, which is just as blind, departs by {innocent:points}.
    **The paper's test can accuse an innocent model**, so it cannot prove the paper right.""",
    otherwise="On {far}, {rit} departs by {accused}, and blind naive Bayes by {innocent}.",
    far=far,
    rit=rit,
    accused=accused,
    innocent=innocent,
)

# %% [markdown]
# How can a model follow a score that it cannot see? Stop words keep company with other words. A
# disappointed review that spends three paragraphs admiring the director's earlier films has the
# stop words of a positive review, and its *adjectives* too. One text can fool the score and the
# model for different reasons. So watching a model's answers can show an {term}`association` with
# the stop words, but never that the model *uses* them.
#
# ## Stop watching, and push
#
# <!-- slide
# Copy each text twice. Redraw its stop words from the highest-scoring training texts in one copy,
# and from the lowest in the other. Negations stay.
# [equation]
# [passages]
# -->
#
# To learn whether a model uses something, change that and nothing else. We call the suspect a
# *cue*. For stop words, we make two pools: one from the fifth of the training texts that score
# highest, and one from the fifth that score lowest. Then we copy each test text twice, and
# redraw its stop words from the high pool in one copy and from the low pool in the other. Negations
# stay, since they carry meaning. (So do a few words that we redraw, such as "but", and part of a
# push may be honest reading.) The {term}`push` is the mean difference that this makes to the
# model's probability $p$ of "positive", over $N$ texts:
#
# $$
# \text{push} = \frac{1}{N} \sum_{j=1}^{N} \Big[ p(\mathbf{x}_j^{\text{up}}) -
# p(\mathbf{x}_j^{\text{down}}) \Big].
# $$ (mean-push)
#
# Let us run one now. We fit the cue on some long reviews, and watch it edit an invented sentence.

# %%
train = store.corpus(routes.own_corpus or "starter").train[:3000]
my_cue = helpers.fit_cue(cue, train.text, train.label, stop_words=stop_words)

sentence = "This film is slight but a pleasure, and she was not bad in a small part."
marked = getattr(my_cue, "words", ())
show.passage(sentence, title="As written", mark=marked)
show.passage(*my_cue.edit([sentence], up=True), title="Pushed up", mark=marked)
show.passage(*my_cue.edit([sentence], up=False), title="Pushed down", mark=marked)

# %% [markdown]
# <!-- slide: A push, in a few lines
# [code]
# [sentence]
# -->
#
# Now we train a model on those reviews, and push it on one-line ones. **This cell is yours to
# edit.** The model may be any scikit-learn classifier of texts, a function, or a hub id.

# %%
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

texts = store.corpus(routes.own_corpus or "starter-rt").test.text[:2000]
my_model = make_pipeline(TfidfVectorizer(), LogisticRegression())
helpers.push(my_model.fit(train.text, train.label), texts, my_cue)

# %% [markdown]
# <!-- slide: A blind model cannot be pushed
# To a model that cannot see the cue, the two copies are one input.
# [code]
# [sentence]
# -->
#
# A shift of 0.01 in probability is one *point*. The copies may be nonsense, but they differ in
# nothing except the cue. So to a model that cannot see it they are one input, and its push must be
# exactly zero. No plot of predictions can promise that.

# %%
from sklearn.preprocessing import FunctionTransformer

blindfold = FunctionTransformer(my_cue.remove)
blind = make_pipeline(blindfold, TfidfVectorizer(), LogisticRegression())
helpers.push(blind.fit(train.text, train.label), texts, my_cue)

# %% [markdown]
# <!-- slide: Pushing the transformers
# [figure]
# -->
#
# The store has pushed the stop words of every transformer in the same way.

# %%
pushed = routes.results([*plan.pair, plan.control], "push")
pushes = helpers.compare(runs.by_example(pushed, "push"), against=0).effects

# %% tags=["remove-input"]
figure, axes = show.panels(height=1.2 + 0.6 * len(curves))
show.plots.estimates(axes, pushes.to_dict())
show.label(axes, x="Push: change in the probability of “positive” (points)")
show.figure(
    figure,
    save_as="push",
    values=pushes.rename_axis(["system", "domain"]).to_frame("push"),
    caption="What changing the stop words alone does to a model, with 95% intervals.",
    alt="A dot with an interval for each model and domain. The control's dots all lie at zero.",
    source=pushed,
)

# %% [markdown]
# A sceptic may object that nobody writes like that, or that *any* tampering on this scale would
# move a model. {ref}`Chapter 8 <claims-tested>` takes up both objections.
#
# ## Once more, from another source
#
# <!-- slide
# [table]
# -->
#
# One corpus could be a special case, so the paper's appendix repeats the experiment from yelp to
# sst, in its Table B.1 and Figure B.1. Read it as you did Figure 3, and with the same caution.
# We need this source for the next section. (For models of your own, give a `second_source`.)

# %%
again = second.results(plan.pair, "standard", "ssw")
second_curves = second.curves(again)

# %% tags=["remove-input"]
if len(again):
    cells = second.beside_the_paper(again)
    show_accuracy(cells, "Table B.1", save_as="second_accuracy")
    show_curves(second_curves, "Figure B.1", again)

# %% [markdown]
# ## Whose habits are they?
#
# <!-- slide
# A word's **effect** is what it does to the model. Its **lean** is how it goes with the label in a
# corpus.
# [figure]
# -->
# <!-- slide: A model follows the corpus that it was trained on
# [table]
# -->
#
# A second source lets us ask a sharper question. Did a model learn its way with stop words from its
# training corpus? Or would any model have it, because that is what the words mean?
#
# We take the push apart, word by word, in the last of the target domains. Each text is pushed up
# and down 40 times: once with the real pools, and 39 times with {term}`placebos <placebo>`, in
# which a coin says which pool favours each word. So the 80 copies of a text differ by chance alone,
# and a regression of the model's log-odds on their word counts gives each word's causal
# {term}`effect <word effect>`. (`helpers.word_effects` does this for any model.) We leave out
# negations, and words such as "but" and "too", which have a plain meaning.
#
# Each word also has a *lean* in each source: its log likelihood ratio, from chapter 3. If the habit
# is learnt, a model's effects should follow the leans of its own source, more than the other's.

# %%
words = routes.word_effects(second)
effects = words.pivot_table("effect", "word", ["source", "system"], sort=False)
leans = words.pivot_table("lean", "word", "source", sort=False)
follows = leans.apply(effects.corrwith, method="spearman")

# %% tags=["remove-input"]
if len(words):
    show.figure(
        show.plots.habits(effects.xs(rit, axis=1, level="system"), leans, rit),
        caption=f"""What each of {len(leans)} common stop words does to {rit}'s verdicts on {far}.
        A panel is in colour if its leans are those of the corpus that the model was trained on.""",
        alt="For each source, scatter plots of the words' effects against each corpus's leans.",
        source=words[words.system == rit],
    )
    show.table(
        follows.add_prefix("leans of ").rename(index="trained on {}".format, level=0),
        formats=".2f",
        sections=True,
        caption="""The rank correlation of effects with leans. Any model that is new here is a
        larger one, which chapter 8 describes.""",
        source=words,
    )

# %% [markdown]
# ## Summary
#
# <!-- slide
# [sentences]
# -->
# <!-- slide: Four questions
# [table]
# -->

# %% tags=["remove-input"]
show.finding(
    learnt and far != home and all(one.interval[0] > 0 for one in pushes[rit]),
    """**An ordinary model does use stop words, and goes on using them out of domain.** The paper's
    plot could not show that, but the push does. On {domains}, changing nothing else moves {rit} by
    {moves:points} points.""",
    otherwise="On {domains}, changing the stop words alone moves {rit} by {moves} points.",
    rit=rit,
    domains=pushes[rit].index,
    moves=list(pushes[rit]),
)
if leans.shape[1] == 2:
    own = pd.Series({key: row[key[0]] for key, row in follows.iterrows()})
    other = follows.sum(axis=1) - own
    show.finding(
        learnt and (own > other).all(),
        """**The habit follows the training corpus.** Word by word, every model is closer to its own
        source than to the other, some by only a little. From {sources}, {rit} has correlations of
        {own:.2f} with its own, but only {other:.2f} with the other.""",
        otherwise="From {sources}, {rit} follows its own by {own:.2f}, the other by {other:.2f}.",
        rit=rit,
        sources=leans.columns,
        own=list(own[:, rit]),
        other=list(other[:, rit]),
    )

# %% [markdown]
# We have now met three of the book's four questions, which must not be run together.
#
# | Question | Measure | A model blind to the cue |
# |---|---|---|
# | Does the shortcut **exist**? | the score's AUC for the true labels | plays no part |
# | Are predictions **associated** with it? | the paper's plot, and departure | can be accused |
# | Does the model **use** it? | the push | scores exactly zero |
# | Does it do **harm**? | accuracy, in chapters 9 and 14 | is the one to beat |
#
# These analyses are exploratory: we chose them after seeing some results, and we have not tested
# the gaps between the correlations. {ref}`Chapter 8 <claims-tested>` repeats the push on routes
# that were set aside in advance, and asks whether
# {ref}`pretraining and size <pretraining-and-size>` protect a model.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: a model fails more often where a shortcut misleads. Does it use it?
# Not necessarily. Those texts may be harder for every model. Compare with a control, or intervene.
# ```
#
# ```{dropdown} Check yourself: is a model with a push above zero better off without stop words?
# Not necessarily. If they are informative in the new domain as well, using them may help.
# ```
#
# ## Glossary
#
# ```{glossary}
# cue
#   A feature of a text that might give its label away, such as its stop words or its punctuation.
#
# departure
#   The stop-word score's AUC for a model's predictions, less its AUC for the true labels. It is the
#   paper's sign of bias.
#
# control model
#   A model that is built so that it cannot use the feature under study.
#
# association
#   A tie between a feature and a model's predictions, whatever its cause. Departure is one
#   measure of it. The audit's is the feature's AUC for the predictions, within each true label.
#
# push
#   The mean change in a model's probability of "positive" when a cue is edited up in place of down.
#
# placebo
#   An edit of the same size and kind as the real one, in a random direction.
#
# word effect
#   The change in a model's log-odds when a word takes the place of an average stop word.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: perfect-model
# A model is right on every test text. What is its departure? Can its push be other than zero?
# ```
#
# ```{solution} perfect-model
# :class: dropdown
# Its departure is zero. Its push can be anything: stop words may move its probabilities while it
# gets every real text right.
# ```
#
# ```{exercise}
# :label: flipped-answers
# Each of `pushed.scores` has an `up` and a `down`, with `predictions`. On what share of the texts
# of the last domain does each model's *answer* change, and in which direction? Average over the
# seeds.
# ```
#
# ```{solution-start} flipped-answers
# :class: dropdown
# ```

# %%
there = pushed[pushed.domain == far]
change = there.scores.map(lambda s: s.up.predictions - s.down.predictions)
shares = {"with": change.map(lambda c: (c > 0).mean())}
shares["against"] = change.map(lambda c: (c < 0).mean())
flips = pd.DataFrame(shares).groupby(there.system).mean()
print((100 * flips).round(1).to_string())

# %% [markdown]
# These are percentages. An answer can flip against the push because a short text gets only a few
# draws, which may happen to lean the wrong way.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: build-the-push
# Build the push yourself. Write `redraw(text, pool)`, which replaces each word of
# `helpers.tokenise(text)` that is in the pool by a random draw from it. The pools are the columns
# of `store.cue(runs.Training(corpus="imdb")).pools`, less the words for which
# `helpers.text.stopwords.is_negation` is true. Train `CountVectorizer` and `MultinomialNB`, as they
# come, on `store.corpus("starter-rt")`, and push that model on the test split.
# ```
#
# ```{solution-start} build-the-push
# :class: dropdown
# ```

# %%
import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from helpers.text.stopwords import is_negation

lines, rng = store.corpus("starter-rt"), np.random.default_rng(0)
bayes = make_pipeline(CountVectorizer(), MultinomialNB())
bayes.fit(lines.train.text, lines.train.label)
swaps = runs.Store().cue(runs.Training(corpus="imdb"))
pools = swaps.pools.drop(filter(is_negation, swaps.pools.index))


# %%
def redraw(text, pool):
    words = helpers.tokenise(text)
    draws = rng.choice(list(pool), len(words), p=list(pool.values()))
    pairs = zip(words, draws, strict=True)
    return " ".join(new if old in pool else old for old, new in pairs)


def chance(pool):
    return bayes.predict_proba(lines.test.text.apply(redraw, pool=pool))[:, 1]


shares = (pools / pools.sum()).to_dict()
bayes_push = np.mean(chance(shares["up"]) - chance(shares["down"]))
print(f"{bayes_push:.3f} by hand.", helpers.push(bayes, lines.test.text, swaps))

# %% [markdown]
# The two differ a little, since the draws are random. `helpers.push` uses the same random numbers
# for both copies of a text, which takes out some of that noise.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: within-a-class
# A model can follow the score just by being right. A popular remedy compares only texts with the
# *same* true label, as `helpers.bias.reliance.association` does: one half means no link. Does that
# clear the control? Try its first run at home, against the scores in `routes.counted`.
# ```
#
# ```{solution-start} within-a-class
# :class: dropdown
# ```

# %%
from helpers.bias.reliance import association

said = everyone[everyone.system == "Control"].scores.iloc[0]
linked = association(routes.counted.scores[0].scores, said.predictions, said.labels)
linked

# %% [markdown]
# Above one half, the control's *mistakes* follow a score of which it has never seen one word. The
# remedy still only watches, and so it can still accuse the innocent.
#
# ```{solution-end}
# ```
