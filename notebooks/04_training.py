# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (training)=
# # What a transformer finds in stop words
#
# The {term}`likelihood ratio` gives every stop word a fixed vote. It cannot notice that "but"
# matters more in a short review, or that "I" and "was" together mean something that neither does
# alone. So its accuracy is only a lower bound on what the stop words give away. A more flexible
# model might find more, and flexible models are the ones that people deploy.
#
# In this chapter we train one from nothing, while you read, on shuffled stop words. Then we turn to
# the recorded runs, and rebuild the central table of {cite:t}`liusie2022`.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to write a training loop, to read a learning curve, to keep the validation and
# test splits apart, and to tell a difference between methods from a difference between seeds.
#
# **You need** {ref}`the likelihood ratio <likelihood-ratio>`, and the idea of training by gradient
# descent.
#
# **Time:** about 45 minutes, and 30 more for the exercises. The live model takes a few minutes to
# train.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import (
    Corpora,
    CorpusName,
    Count,
    Device,
    Folder,
    Fraction,
    Positive,
    Schedule,
    Seeds,
    StopWords,
    StudyName,
    ViewName,
)

# The live run
corpus: CorpusName = "starter"  # may be a file of your own
view: ViewName = "ssw"  # standard, ssw, stopwords, content or shuffled
stop_words: StopWords = "english"  # an NLTK language, or a file of words
balanced: bool = False  # cut the splits down to equal class sizes
train_size: Optional[Count] = None  # train on a sample of this many rows
model: str = "small"  # built in; or an encoder's hub id or folder
pretrained: bool = True  # false for random weights, which small always has
seeds: Seeds = [1]  # one model for each; several make an ensemble
epochs: Count = 2  # the most passes over the training rows
patience: Optional[Count] = None  # stop after this many epochs without a gain
learning_rate: Positive = 0.001  # the peak step size of AdamW
schedule: Schedule = "linear"  # constant, or linear warm-up and decay
batch_size: Count = 32  # rows in each step
max_length: Count = 256  # tokens kept of each text
attention_dropout: Fraction = 0.0  # 0 is much faster on a CPU
curve_points: Count = 5  # validation checks in each epoch
search_learning_rates: list[Positive] = []  # the paper tries 1e-5,2e-5,5e-5
search_batch_sizes: list[Count] = []  # the paper tries 4,8,16
device: Device = "auto"  # cuda, mps or cpu

# The table of recorded runs
study: StudyName = "cpu"  # cpu is scaled down; paper is the published recipe
corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # columns
train_study: bool = False  # train the cells that are not recorded: hours

data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records; for the table, only with train_study

# %%
import numpy as np
import pandas as pd
import seaborn as sns

import helpers
from helpers import runs, show, stats
from helpers.data.corpora import corpus_label
from helpers.data.published import papers_name, published
from helpers.data.rows import sample
from helpers.parameters import settle
from helpers.study import BERT_BASE, COUNTING, SEEDS, get_study

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% [markdown]
# ## A model that can read anything
#
# A {term}`transformer` turns each token of a text into a vector, and then, layer by layer, lets
# every vector draw on all the others. For classification we put one extra token at the front, and
# read the label off its final vector. That is all we need to know here. The point is that the
# architecture has no opinion about which words matter. It will use whatever lowers its loss.
#
# There are two ways to start. BERT {cite:p}`devlin2019` comes with weights from
# {term}`pretraining`, a long apprenticeship of filling in blanks in ordinary text, and we only
# fine-tune it. Or we can take the same architecture with random weights, so that all it ever knows
# comes from our labels. The paper calls this a randomly initialised transformer, or {term}`RIT`.
#
# The book's built-in model, `small`, is a RIT with two narrow layers and a vocabulary taken from
# the training texts. It needs no download and no GPU. To see how it works, we build one by hand,
# for a toy corpus of 64 one-line reviews. A tokeniser turns their words into numbers.

# %%
import torch
from transformers import BertConfig, BertForSequenceClassification

from helpers.models.encoders import word_tokenizer

toy = sample(store.corpus("starter-rt").train, 64)
tokenizer = word_tokenizer(list(toy.text))
batch = tokenizer(list(toy.text), padding=True, return_tensors="pt")

# %% [markdown]
# The network is BERT's, in miniature: two layers, in which each token is a vector of 64 numbers.

# %%
torch.manual_seed(0)
shape = dict(num_hidden_layers=2, hidden_size=64, intermediate_size=128)
shape |= dict(num_attention_heads=2, max_position_embeddings=128)
no_dropout = dict(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
config = BertConfig(vocab_size=len(tokenizer), **shape, **no_dropout)
network = BertForSequenceClassification(config)

# %% [markdown]
# Training repeats one step. We score a batch of texts, measure the *loss*, which is the mean of
# minus the log of the probability given to the right label, and move every weight a little in the
# direction that lowers it. Here the batch is the whole toy corpus.

# %%
optimiser = torch.optim.AdamW(network.parameters(), lr=0.003, weight_decay=0.01)
losses = []
for _ in range(15):
    logits = network(batch["input_ids"], batch["attention_mask"]).logits
    loss = torch.nn.functional.cross_entropy(logits, torch.tensor(list(toy.label)))
    optimiser.zero_grad()
    loss.backward()
    torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
    optimiser.step()
    losses.append(loss.item())

# %% [markdown]
# From now on the store will do this for us. We describe a run by its settings, and it adds batches,
# checkpoints and a record of the result. Given the toy's settings, it follows the same path.

# %%
same = runs.Training(corpus="starter-rt", model="small", train_size=64, tuning_size=200)
same = same.replace(epochs=15, batch_size=64, learning_rate=0.003)
same = same.replace(max_length=128, attention_dropout=0)
toy_curve = runs.Store(device="cpu", progress=False).train(same).table
assert np.allclose(losses, toy_curve.train_loss, atol=0.02)

# %% tags=["remove-input"]
show.finding(
    losses[-1] < losses[0] / 2 and toy_curve.validation_loss.iloc[-1] > losses[0],
    """The loss falls from {first_loss:.2f} to {last_loss:.2f}, which looks like success. But on
    reviews that the model has not seen, it ends at {unseen_loss:.2f}, worse than at the start. The
    network has learnt its 64 texts by heart.""",
    first_loss=losses[0],
    last_loss=losses[-1],
    unseen_loss=toy_curve.validation_loss.iloc[-1],
)

# %% [markdown]
# ## Watching it learn
#
# Now for a real run. All its settings are parameters of this chapter.

# %%
data = dict(corpus=corpus, view=view, stop_words=stop_words, balanced=balanced)
data |= dict(train_size=train_size, max_length=max_length)
start = dict(model=model, pretrained=pretrained, attention_dropout=attention_dropout)
steps = dict(epochs=epochs, patience=patience, batch_size=batch_size, schedule=schedule)
steps |= dict(learning_rate=learning_rate, curve_points=curve_points)
run = runs.Training(**data, **start, **steps, seed=seeds[0])

# %% [markdown]
# Here is one training example, as the model receives it.

# %%
reviews = store.corpus(corpus)
example = reviews.train.loc[(reviews.train.text.str.count(" ") - 70).abs().idxmin()]
(seen,) = helpers.view([example.text], view, stop_words=stop_words, seed=run.seed)
show.passage(seen[:700], title=f"Label: {reviews.classes[example.label]}")

# %% [markdown]
# A model can always improve on its training rows, as the toy did. So as it trains, we pause now and
# then to score it on the validation split, which it never learns from. We also save its weights
# after each *epoch*, or pass over the training rows, and in the end keep those that scored best on
# validation. This is {term}`early stopping`. The learning rate and the batch size can be chosen in
# the same way, by training once for each pair and comparing on validation. `store.search` does that
# if you give it values to try, and otherwise leaves the run as it is.

# %%
grid = dict(learning_rates=search_learning_rates, batch_sizes=search_batch_sizes)
run, tried = store.search(run, **grid)
trained = {seed: store.train(run.replace(seed=seed)) for seed in seeds}

# %% tags=["remove-input"]
if len(tried) > 1:
    show.table(
        tried.rename(columns=lambda name: name.replace("_", " ")),
        formats={"learning rate": "g", "validation accuracy": ".1%"},
        caption="The grid search. The best row is the one used below.",
        source=trained[run.seed],
    )

# %% [markdown]
# Each record holds its {term}`learning curve`.

# %%
curves = pd.concat(record.table.assign(seed=seed) for seed, record in trained.items())
curves["accuracy"] = 100 * curves.validation_accuracy
kept, guess = curves[curves.kept], np.log(len(reviews.classes))

# %% [markdown]
# We draw the two losses beside that of a blind guess, and then the validation accuracy.

# %%
figure, (left, right) = show.panels(1, 2, height=3.0)
lines = dict(data=curves, x="epoch", units="seed", estimator=None, marker=".")
sns.lineplot(y="validation_loss", label="validation", ax=left, **lines)
sns.lineplot(y="train_loss", label="training", linestyle="--", ax=left, **lines)
left.axhline(guess, color="grey", linestyle=":", label="blind guess")
sns.lineplot(y="accuracy", ax=right, **lines)
right.plot(kept.epoch, kept.accuracy, "k*", markersize=11, label="weights kept")
show.label(left, x="Epochs", y="Cross-entropy loss")
show.label(right, x="Epochs", y="Validation accuracy (%)")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="""The learning curve of each seed. Training loss is the mean since the previous point.
    Weights are saved only at the end of an epoch, so the star need not be the highest point.""",
    alt="""Two plots against epochs: the training and validation losses, and the validation
    accuracy.""",
    source=trained,
)
show.finding(
    kept.validation_loss.max() < guess - 0.01
    and (kept.validation_loss - kept.train_loss).max() < 0.05,
    """A blind guess has a loss of {blind_guess:.3f}. The weights that we keep have
    {validation_loss:.3f} on validation, and {training_loss:.3f} on the training rows. So this model
    has learnt something, and there is little sign of memorising.""",
    blind_guess=guess,
    validation_loss=kept.validation_loss.mean(),
    training_loss=kept.train_loss.mean(),
)

# %% [markdown]
# That validation score is a little flattering, since we picked the best of several. Only now, with
# every choice made, do we open the test split. For comparison we fit the likelihood ratio to the
# same corpus.

# %%
neural = store.evaluate(run.on(), seeds=seeds)
simple = runs.Training(corpus=corpus, stop_words=stop_words, balanced=balanced)
counted = store.evaluate(simple.on())
lead = stats.mcnemar_test(neural.correct, counted.correct)
agreement = np.mean(neural.predictions == counted.predictions)

# %% tags=["remove-input"]
show.say(
    """On the {neural.n:,} test texts of {corpus}, the transformer scores **{neural.accuracy:.1%}**
    and the likelihood ratio {counted.accuracy:.1%}. Always giving the commonest answer scores
    {neural.majority:.1%}.""",
    corpus=corpus_label(corpus),
    neural=neural,
    counted=counted,
)
show.finding(
    neural.interval[0] > neural.majority and lead.interval[0] > 0,
    """The transformer leads counting by {lead:points} points, with the 95% interval in brackets. So
    there was more to find than counting found. The two give the same answer on {agreement:.0%} of
    the texts.""",
    lead=lead,
    agreement=agreement,
)

# %% [markdown]
# ## The paper's Table 2
#
# The paper does this with BERT-base, a model of 110 million weights, on six corpora. Each corpus
# gets three rows. **Standard** is BERT trained and tested on the full text, which shows how well
# the task can be done. **SSW** is BERT trained and tested on shuffled stop words. **LR** is the
# likelihood ratio.
#
# Two runs that differ only in their random seed end up with different weights and different
# mistakes. To steady its figures, the paper trains three, and reports an {term}`ensemble` that
# averages their probabilities:
#
# $$
# p(y \mid \mathbf{x}) = \frac{1}{M} \sum_{m=1}^{M} p_m(y \mid \mathbf{x}).
# $$ (ensemble-mean)
#
# Each of those runs took the authors up to four hours on a GPU. The book ships a **scaled-down**
# study, which a laptop can repeat. Its main model is BERT-tiny {cite:p}`turc2019`, which is
# pretrained like BERT-base and has two narrow layers in place of twelve wide ones. For some cells
# we also have BERT-base itself, with fewer epochs and larger batches. The
# {ref}`status page <status>` lists the recipe of every run.
#
# `store.results` looks these runs up, and returns a row for each system, corpus and seed.


# %%
def recorded(system, v):
    options = dict(seeds=SEEDS, required=train_study and system is plan.pretrained)
    return store.results([system], corpora, views=[v], trained_on=v, **options)


plan = get_study(study)
systems, views = [plan.pretrained, *plan.others], ["standard", "ssw"]
results = pd.concat(recorded(system, v) for v in views for system in systems)

# %% [markdown]
# We form the ensembles, and add the likelihood ratio, without smoothing as in the paper.

# %%
lr = store.results([COUNTING.variant(COUNTING.name, smoothing=0)], corpora)
lr["baseline"] = [scores.majority for scores in lr.scores]
ours = pd.concat([runs.ensembles(results), lr.assign(view="LR")], ignore_index=True)
ours["view"] = ours.view.replace("ssw", "SSW")

# %% [markdown]
# The published figures go underneath ours, and a dagger marks each cell that has only one seed.

# %%
paper = published("table_2").filter(items=[papers_name(c) for c in corpora]) / 100
theirs = paper.reset_index(names="view").melt("view", None, "domain", "accuracy")
baseline = lr.assign(view="baseline", system="commonest answer", accuracy=lr.baseline)
cells = pd.concat([ours, theirs.assign(system="paper"), baseline], ignore_index=True)
cells["text"] = cells.accuracy.map(show.percent) + np.where(cells.seeds == 1, "†", "")
table_2 = cells.pivot_table("text", ["view", "system"], "domain", "first", sort=False)

# %% tags=["remove-input"]
show.left_out(store.left_out)
show.table(
    table_2,
    sections=True,
    caption="""Test accuracy (%), beside the paper's Table 2, whose models are BERT-base. † marks a
    single seed. A dash has not been run or published.""",
    source=[ours, published("table_2").attrs["source"]],
)

# %% [markdown]
# How far are we from the published figures, on the corpora that we share?

# %%
gaps = ours.merge(theirs, on=["view", "domain"], suffixes=["", "_published"])
gaps["gap"] = gaps.accuracy - gaps.accuracy_published
small = gaps[gaps.system == plan.pretrained.name].groupby("view").gap.mean()
base = gaps.query("system.str.contains('short') and view == 'standard'")
base = base[base.n == base.domain.map(lr.set_index("domain").n)]  # not sampled
close, missed = base[base.gap.abs() < 0.01], base[base.gap.abs() >= 0.01]

# %% tags=["remove-input"]
if len(small) == 2:
    show.finding(
        small["standard"] < -0.04 and abs(small["SSW"]) < 0.025,
        """On average {system} differs from the paper by {gap_on_full_text:+points} points on the
        full text, and by {gap_on_SSW:+points} on shuffled stop words. So scaling down costs much
        more on the task than on the shortcut. A weak reader can pick up about as much from stop
        words as the paper's strong one did.""",
        system=plan.pretrained.name,
        gap_on_full_text=small["standard"],
        gap_on_SSW=small["SSW"],
    )
if len(base):
    show.finding(
        len(close) and len(missed) and missed.gap.max() < 0,
        """On the full text, one run of BERT-base comes within a point of the paper on {close}. It
        falls short on {missed}, by {shortfall:points} points.""",
        close=list(close.domain),
        missed=list(missed.domain),
        shortfall=list(-missed.gap),
    )

# %% [markdown]
# ## When a figure does not reproduce
#
# The tempting cure for a miss is to try recipes until the test score comes right. That is tuning on
# the test split, and in the end it would "reproduce" almost anything. So for boolq
# {doc}`our plan <../docs/methods>` allowed one more run, with the paper's own recipe: four epochs
# in batches of 8, where we had two in batches of 32. Boolq's validation split has to serve as its
# test split, so both runs hold back a tenth of the training rows, the *tuning rows*. We make our
# diagnosis on those.

# %%
recipes = [*plan.others, BERT_BASE] if "boolq" in set(base.domain) else []
retried = store.results(recipes, "boolq", seeds=[1], required=False)
recipes = [one for one in recipes if one.name in set(retried.system)]
fits = [store.archive.train(one.training("boolq")) for one in recipes]

# %% [markdown]
# We draw both learning curves, with a point for each epoch.

# %%
figure, (left, right) = show.panels(1, 2, height=3.0, sharex=True)
looks = {"short recipe": "C5s--", "paper's recipe": "C0o-"}
for fit, (name, look) in zip(fits, looks.items(), strict=False):
    curve = fit.table
    left.plot(curve.epoch, curve.train_loss, look, label=name)
    right.plot(curve.epoch, 100 * curve.validation_accuracy, look)
left.set_xticks([1, 2, 3, 4])
show.label(left, x="Epochs", y="Training loss")
show.label(right, x="Epochs", y="Tuning accuracy (%)")

# %% tags=["remove-input"]
if len(fits) == 2:
    show.figure(
        figure,
        caption="BERT-base on boolq's questions: one run of each recipe.",
        alt="""Two plots against epochs, of the training loss and of the accuracy on the tuning
        rows, each with a line for the short recipe and one for the paper's.""",
        source=fits,
    )
    show.finding(
        curve.train_loss.is_monotonic_decreasing and not curve.kept.iloc[-1],
        """The paper's recipe takes {long_steps:,} steps, and ours {short_steps:,}. Its best epoch
        gets {best:.1%} of the tuning rows right, against our {short_best:.1%}. Then the training
        loss goes on falling while that accuracy sinks to {last:.1%}. The model is learning its
        questions by heart, so still more epochs are unlikely to help.""",
        long_steps=curve.step.max(),
        short_steps=fits[0].table.step.max(),
        best=curve.validation_accuracy.max(),
        short_best=fits[0].table.validation_accuracy.max(),
        last=curve.validation_accuracy.iloc[-1],
    )
else:
    show.say("This page does not have both runs on boolq.")

# %% [markdown]
# With the epoch chosen, we open the test split, once.

# %%
if len(fits) == 2:
    short, full = retried.scores
    regained = stats.mcnemar_test(full.correct, short.correct)
    target = paper.loc["standard", "boolq"]

# %% tags=["remove-input"]
if len(fits) == 2:
    show.finding(
        regained.effect > 0
        and full.interval[0] < full.majority
        and full.interval[1] < target,
        """The paper's recipe scores **{full.accuracy:.1%}**, which is {regained:points} points more
        than the short one. That interval covers the test texts alone, and another pair of seeds
        could differ. We are still not clearly above the {full.majority:.1%} of always answering
        "yes", and the paper's {published:.1%} is **not reproduced**.""",
        full=full,
        regained=regained,
        published=target,
    )

# %% [markdown]
# A miss like this does not show that the paper is wrong, because three differences remain, and each
# is in its favour. It averages three models where we have one. It trains on the rows that we held
# back. And it chooses its epoch on the split that it reports. We have not measured what each is
# worth.

# %% [markdown]
# ## How much is the seed?
#
# A table of single numbers invites us to rank them. Before we do, we should see how far each could
# move. So we look inside the ensembles, and draw what every run on shuffled stop words adds to the
# commonest answer.

# %%
shortcut = pd.concat([results[results.view == "ssw"], lr], ignore_index=True)
shortcut["baseline"] = shortcut.domain.map(lr.set_index("domain").baseline)
shortcut["gain"] = 100 * (shortcut.accuracy - shortcut.baseline)

figure, axes = show.panels(height=1.3 + 0.45 * len(lr))
style = dict(hue="system", palette=show.palette(shortcut.system), dodge=True)
sns.stripplot(shortcut, x="gain", y="domain", jitter=False, alpha=0.8, ax=axes, **style)
axes.axvline(0, color="grey", linewidth=1)
for row in range(1, len(lr)):
    axes.axhline(row - 0.5, color="gainsboro", linewidth=1)
show.label(axes, x="Accuracy above the commonest answer (points)")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="What stop words alone add on each corpus. Each dot is one run.",
    alt="""For each corpus and system, a dot for each seed, on an axis of points gained over the
    baseline.""",
    source=shortcut,
)

# %% [markdown]
# The distance between a recipe's best and worst seed is a rough guide to what luck can do. And to
# ask whether the transformer finds more than counting does, we use a test that counts both the
# seeds and the test texts. {ref}`Chapter 6 <significance>` explains it.

# %%
by_cell = results.groupby(["system", "view", "domain"]).accuracy
spread = (by_cell.max() - by_cell.min())[by_cell.size() > 1]

seeded, counts = runs.by_seed(results, "ssw"), runs.by_seed(lr, "standard")
leads = {
    domain: stats.seed_test(correct, counts[COUNTING.name, domain][0])
    for (system, domain), correct in seeded.items()
    if system == plan.pretrained.name and len(correct) >= 3
}
ahead = [domain for domain, test in leads.items() if test.interval[0] > 0]

# %% tags=["remove-input"]
if len(spread):
    show.say(
        """The best and worst seeds typically lie {typical:points} points apart, and at most
        {most:points}. A difference of that size between two single runs is no evidence about their
        methods.""",
        typical=spread.median(),
        most=spread.max(),
    )
show.finding(
    0 < len(ahead) < len(leads),
    """{system} is clearly ahead of counting on {ahead}. Elsewhere we cannot say that it has found
    more. On a lopsided corpus even a lead needs care: a network learns which class is commoner and
    the likelihood ratio does not, so the network can win without reading at all.""",
    system=plan.pretrained.name,
    ahead=ahead,
)

# %% [markdown]
# ## Running it at full size
#
# The live run and our recorded runs go through the same code, and differ only in their parameters.
# On a machine with a GPU, this trains the paper's SSW model for sst, and shows it in place of the
# live run:
#
# ```bash
# stopword-bias run 04 -o sst.html -p corpus sst -p device cuda \
#     -p model google-bert/bert-base-uncased -p seeds 1,2,3 \
#     -p epochs 4 -p learning_rate 1e-5 -p schedule constant \
#     -p batch_size 8 -p max_length 512 -p attention_dropout 0.1
# ```
#
# The command `stopword-bias train --profile paper` runs the whole published study. The manual's
# page on {doc}`training <../docs/training>` has the details.
#
# ## Summary
#
# A transformer can be trained on shuffled stop words like any other text, and its test accuracy is
# a lower bound on how much of the label they give away. We chose its epoch on validation data,
# compared it with the baseline and with counting, and asked how much of any gap could be the seed.
#
# All of this is still about the *data*. We forced these models to use stop words by giving them
# nothing else. A model that can see "masterpiece" and "dreadful" may never bother. Whether it does
# is the next question.
#
# ```{dropdown} Check yourself: does a good SSW score show that ordinary models rely on stop words?
# No. It shows that the information exists and that this architecture can extract it. The SSW model
# had no alternative, and an ordinary model has.
# ```
#
# ```{dropdown} Check yourself: why not report the best of the three seeds?
# The best seed was partly lucky on this test split, so its score overstates what the method gives.
# Choosing a seed by its test score is tuning on the test set.
# ```
#
# ## Glossary
#
# ```{glossary}
# transformer
#   A neural network in which every token's representation is repeatedly updated from all the
#   others.
#
# pretraining
#   Training on a large amount of unlabelled text before training on a task.
#
# RIT
#   A randomly initialised transformer: BERT's architecture without its pretraining.
#
# early stopping
#   Keeping the saved weights whose validation score was best, which need not be the last.
#
# learning curve
#   A plot of loss or accuracy against the amount of training.
#
# ensemble
#   Several models whose predicted probabilities are averaged.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: order-and-positions
# A transformer knows the position of each token. What can it gain from that on shuffled stop words?
# What would it mean if it scored higher on the view `stopwords` than on `ssw`?
# ```
#
# ```{solution} order-and-positions
# :class: dropdown
# After a shuffle, a word's position says nothing about the word. The positions in use still reveal
# the length of the text, and that is all. A higher score on `stopwords` would mean that sequences
# such as "not at all" carry information beyond the counts. You can try it with `-p view stopwords`.
# ```
#
# ```{exercise}
# :label: confident-predictions
# Is the live model equally unsure of every text? Sort the test texts into five groups by its
# confidence, and find the accuracy in each.
# ```
#
# ```{solution-start} confident-predictions
# :class: dropdown
# ```

# %%
chances = neural.probabilities
confidence = np.maximum(chances, 1 - chances) if chances.ndim == 1 else chances.max(1)
fifth = pd.qcut(pd.Series(confidence).rank(method="first"), 5, labels=False) + 1
by_fifth = pd.Series(neural.correct).groupby(fifth).mean()
print(by_fifth.round(2).to_string())

# %% tags=["remove-input"]
show.finding(
    by_fifth.iloc[-1] > by_fifth.iloc[0] + 0.1,
    """Accuracy goes from {least_confident:.0%} in the least confident fifth to {most_confident:.0%}
    in the most. An average can hide a group of texts on which the signal is strong.""",
    least_confident=by_fifth.iloc[0],
    most_confident=by_fifth.iloc[-1],
)

# %% [markdown]
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: scaling-down
# We replaced BERT-base with a much smaller model. Name a conclusion of the paper that our runs
# could confirm all the same, and one that they could not refute.
# ```
#
# ```{solution} scaling-down
# :class: dropdown
# They can confirm that stop words predict the label, since any model that clearly beats the
# baseline shows that the information is there. They cannot refute a claim that BERT-base reaches
# some accuracy, or that its pretraining protects it from the shortcut: a small model's failure may
# be a matter of size. Claims that something exists survive scaling down much better than claims
# about how much.
# ```
