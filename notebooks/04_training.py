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
# So does a transformer find more than counting does? And does the central table of
# {cite:t}`liusie2022`, their Table 2, reproduce? We train a small model while you read, to see how
# it is done, and then answer both questions from the recorded runs.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to write a training loop, to read a learning curve, to keep the validation and
# test splits apart, and to tell a difference between methods from a difference between seeds.
#
# **You need** {ref}`the likelihood ratio <likelihood-ratio>`, and the idea of training by gradient
# descent.
#
# **Time:** about 35 minutes, and 30 more for the exercises.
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
corpus: CorpusName = "starter-rt"  # may be a file of your own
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

import helpers
from helpers import runs, show
from helpers.parameters import settle

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% [markdown]
# ## A model that can read anything
#
# <!-- slide
# - A **transformer** lets each token's vector draw on all the others, and uses whatever lowers its
#   loss.
# - **BERT** starts from pretrained weights. A **RIT** has the same shape, and starts from random
#   ones.
#
# We build a RIT by hand, for a toy corpus of one-line reviews.
# [code 2]
# [output 2]
# -->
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
# for a toy corpus of 64 one-line reviews. A tokeniser turns their words into numbers. It puts
# that extra token, `[CLS]`, at the front, and writes `[UNK]` for a rare word.

# %%
from helpers.data.rows import sample
from helpers.models.encoders import word_tokenizer

toy = sample(store.corpus("starter-rt").train, 64)
tokenizer = word_tokenizer(list(toy.text))
batch = tokenizer(list(toy.text), padding=True, return_tensors="pt")
opening = batch["input_ids"][0, :8].tolist()
pd.DataFrame([opening], ["number"], tokenizer.convert_ids_to_tokens(opening))

# %% [markdown]
# The network is BERT's, in miniature: two layers, in which each token is a vector of 64 numbers.

# %%
import torch
from transformers import BertConfig, BertForSequenceClassification

torch.manual_seed(0)
layers = dict(num_hidden_layers=2, num_attention_heads=2)
sizes = dict(hidden_size=64, intermediate_size=128, max_position_embeddings=128)
no_dropout = dict(hidden_dropout_prob=0.0, attention_probs_dropout_prob=0.0)
config = BertConfig(vocab_size=len(tokenizer), **layers, **sizes, **no_dropout)
network = BertForSequenceClassification(config)
print(f"{network.num_parameters():,} weights")

# %% [markdown]
# <!-- slide: The training loop
# Score a batch, measure the loss, and move every weight a little in the direction that lowers it.
# [code]
# [output]
# -->
#
# Training repeats one step. We score a batch of texts, measure the *loss*, which is the mean of
# minus the log of the probability given to the right label, and move every weight a little in the
# direction that lowers it. Here the batch is the whole toy corpus, and we print the loss at each
# step.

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
print(*np.round(losses, 2))

# %% [markdown]
# <!-- slide: Has it learnt anything?
# The loss at each step, on reviews that it does not train on:
# [output]
# . . .
# [sentence]
# -->
#
# From now on the store will do this for us. We describe a run by its settings, and it adds batches,
# checkpoints and a record of the result. Given the toy's settings, it follows the same path. It
# also measures the loss on reviews that it does not train on.

# %%
rows = dict(corpus="starter-rt", train_size=64, tuning_size=200, max_length=128)
steps = dict(epochs=15, batch_size=64, learning_rate=0.003)
same = runs.Training(model="small", attention_dropout=0, **rows, **steps)
toy_curve = runs.Store(device="cpu", progress=False).train(same).table
assert np.allclose(losses, toy_curve.train_loss, atol=0.02)
print(*toy_curve.validation_loss.round(2))

# %% tags=["remove-input"]
show.finding(
    losses[-1] < losses[0] / 2 and toy_curve.validation_loss.iloc[-1] > losses[0],
    """The training loss falls from {first:.2f} to {last:.2f}, which looks like success. But on
    reviews that the model has not seen, it ends at {unseen:.2f}, worse than at the start. The
    network has learnt its 64 texts by heart.""",
    otherwise="The loss goes from {first:.2f} to {last:.2f}, and to {unseen:.2f} on unseen texts.",
    first=losses[0],
    last=losses[-1],
    unseen=toy_curve.validation_loss.iloc[-1],
)

# %% [markdown]
# ## Watching it learn
#
# <!-- slide: A real run, on shuffled stop words
# [passage]
# - Now and then, score the model on the **validation** split.
# - Keep the epoch that did best there. This is **early stopping**.
# - Open the **test** split only when every choice is made.
# -->
#
# Now for a real run, on shuffled stop words. All its settings, such as `corpus`, `view` and
# `seeds`, are in the folded cell of parameters at the top, and `own_study` gathers them into a
# *system*: a model with its recipe. Here is one training example, as that model receives it.

# %%
from helpers.study import own_study

live = own_study(globals()).pretrained  # or its RIT, if it has no pretrained weights
run = live.training(corpus, view, seed=seeds[0])

reviews = store.corpus(corpus)
example = reviews.train.loc[(reviews.train.text.str.count(" ") - 40).abs().idxmin()]
(seen,) = helpers.view([example.text], view, stop_words=stop_words, seed=run.seed)
show.passage(seen[:700], title=f"Label: {reviews.classes[example.label]}")

# %% [markdown]
# A model can always improve on its training rows, as the toy did. So as it trains, we pause now and
# then to score it on the validation split, which it never learns from. We also save its weights
# after each *epoch*, or pass over the training rows, and in the end keep those that scored best on
# validation. This is {term}`early stopping`. The learning rate and the batch size can be chosen in
# the same way, by training once for each pair and comparing on validation. `store.search` does that
# if you give it values to try, and otherwise leaves the run as it is.
#
# <!-- slide: Watching it learn
# [figure]
# -->
#
# We train once for each seed, and each record holds its {term}`learning curve`.

# %%
grid = dict(learning_rates=search_learning_rates, batch_sizes=search_batch_sizes)
run, tried = store.search(run, **grid)
trained = {seed: store.train(run.replace(seed=seed)) for seed in seeds}
curves = pd.concat(record.table.assign(seed=seed) for seed, record in trained.items())

# %% tags=["remove-input"]
import seaborn as sns

if len(tried) > 1:
    show.table(
        tried.rename(columns=lambda name: name.replace("_", " ")),
        formats={"learning rate": "g", "validation accuracy": ".1%"},
        caption="The grid search. The best row is the one used below.",
        source=trained[run.seed],
    )
figure, (left, right) = show.panels(1, 2, height=3.0)
lines = dict(data=curves, x="epoch", units="seed", estimator=None, marker=".")
sns.lineplot(y="validation_loss", label="validation", ax=left, **lines)
sns.lineplot(y="train_loss", label="training", linestyle="--", ax=left, **lines)
left.axhline(np.log(len(reviews.classes)), color="grey", ls=":", label="blind guess")
sns.lineplot(y="validation_accuracy", ax=right, **lines)
kept = curves[curves.kept]
right.plot(kept.epoch, kept.validation_accuracy, "k*", ms=11, label="weights kept")
show.label(left, x="Epochs", y="Cross-entropy loss")
show.label(right, x="Epochs", y="Validation accuracy")
show.figure(
    figure,
    caption="""The learning curve of each seed. Training loss is the mean since the previous point.
    Weights are saved only at the end of an epoch, so the star need not be the highest point.""",
    alt="The training and validation losses, and the validation accuracy, by epoch.",
    source=trained,
)

# %% [markdown]
# Read the losses first. The dotted line is the loss of a blind guess, which gives each class the
# same chance. A validation loss below it means that the model has learnt something. A training
# loss far below that again means that it is memorising, as the toy did.
#
# <!-- slide: Open the test split, once
# The validation score is flattering, since we picked the best of several.
# [code]
# [output]
# -->
#
# The validation score is a little flattering, since we picked the best of several. Only now, with
# every choice made, do we open the test split. (If there are several seeds, we average their
# answers.)

# %%
neural = store.evaluate(run.on(), seeds=seeds)
print(f"{live.name} gets {neural.accuracy:.1%} of {neural.n:,} test texts right.")
print(f"The commonest answer gets {neural.majority:.1%}.")

# %% [markdown]
# ## The paper's Table 2
#
# <!-- slide
# **Standard** is the full text, **SSW** its shuffled stop words, and **LR** the likelihood ratio.
# [table]
# -->
# <!-- slide: How far are we from the paper?
# BERT-tiny has two narrow layers, where the paper's BERT-base has twelve wide ones.
# [sentence]
# -->
#
# The paper does this with BERT-base, a model of 110 million weights, on six corpora. Each corpus
# gets three rows. **Standard** is BERT trained and tested on the full text, which shows how well
# the task can be done. **SSW** is BERT trained and tested on shuffled stop words. **LR** is the
# likelihood ratio, which the last chapter reproduced.
#
# Two runs that differ only in their random seed end up with different weights and different
# mistakes. To steady its figures, the paper trains three, and reports an {term}`ensemble` that
# averages their probabilities. Each of those runs took the authors up to four hours on a GPU, so
# the book ships a **scaled-down** study, which a laptop can repeat. Its main model is BERT-tiny
# {cite:p}`turc2019`, which is pretrained like BERT-base and has two narrow layers in place of
# twelve wide ones. For some cells we also have BERT-base itself, with a *short recipe* of fewer
# epochs and larger batches. The {ref}`status page <status>` lists every recipe.
#
# In `results` there is a row for each system, corpus and seed, and in `cells` one for each
# ensemble, with its `gap` from the paper.

# %%
from helpers.study import get_study, table_2

plan = get_study(study)
results = table_2.recorded(store, plan, corpora)
if corpus != "starter-rt":  # a corpus of yours gets a column of its own
    results = table_2.with_own(results, store, live, run, seeds)
cells = table_2.cells(results)
gaps = cells[cells.system == plan.pretrained.name].groupby("view").gap.mean().dropna()

# %% tags=["remove-input"]
show.left_out(store.left_out)
texts = cells.assign(text=cells.accuracy.map(show.percent) + cells.mark)
show.table(
    texts.pivot_table("text", ["view", "system"], "domain", "first", sort=False),
    save_as="accuracy",
    values=cells[["view", "system", "domain", "accuracy"]],
    sections=True,
    caption="""Test accuracy (%) of ensembles, beside the paper's Table 2. † A single seed.
    ‡ Trained on a sample of the corpus. A dash has not been run or published.""",
    source=cells,
)
base = cells[cells.system.str.startswith("BERT-base") & (cells.view == "standard")]
close = base.gap.abs() < 0.01
if len(gaps) == 2:
    show.finding(
        gaps.standard < -0.04 and abs(gaps.SSW) < 0.025 and 0 < close.mean() < 1,
        """**Scaling down costs much on the task, and little on the shortcut.** On average {system}
        differs from the paper by {gaps.standard:+points} points on the full text, and by
        {gaps.SSW:+points} on shuffled stop words. BERT-base's short recipe comes within a point of
        its full-text figure on {close}, though not on {missed}.""",
        otherwise="""On average {system} differs from the paper by {gaps.standard:+points} points
        on the full text, and by {gaps.SSW:+points} on shuffled stop words.""",
        close=list(base.domain[close]),
        missed=list(base.domain[~close]),
        system=plan.pretrained.name,
        gaps=gaps,
    )

# %% [markdown]
# ## Does it reproduce?
#
# <!-- slide: Does Table 2 reproduce?
# Six cells with the paper's own model and recipe. One *agrees* if the published figure lies inside
# our interval.
# [table]
# -->
#
# A smaller model cannot settle that. But where texts are short, a CPU can manage the paper's own
# model and recipe, in an hour or two for each seed. We ran six cells that way, which complete the
# table's columns for sst, rt and boolq. {doc}`Our plan <../docs/methods>` says that a cell *agrees*
# with the paper if the published figure lies inside our ensemble's 95% interval.

# %%
full_size = table_2.at_the_published_scale()
full_size["agrees"] = full_size.paper.between(full_size.low, full_size.high)

# %% tags=["remove-input"]
ours = [show.interval(one.accuracy, one.interval) for one in full_size.scores]
each = [", ".join(map(show.percent, accuracies)) for accuracies in full_size.seeds]
show.table(
    full_size.assign(ours=ours, seeds=each)[
        ["ours", "paper", "agrees", "baseline", "seeds"]
    ],
    values=full_size[["accuracy", "low", "high", "paper", "agrees", "baseline"]],
    formats="points",
    sections=True,
    caption="""Test accuracy (%) of BERT-base with the paper's recipe: the ensemble, with a 95%
    interval over the test texts, and its three seeds. The baseline is the commonest answer.""",
    source=[full_size, cells[cells.system == "paper"]],
)

# %% [markdown]
# <!-- slide: The trouble with boolq
# Most of its answers are "yes", so the score to beat is not 50%.
# [sentence]
# . . .
# Trying recipes until a score comes right would be tuning on the test split.
# -->
#
# Boolq is the awkward corpus. The paper compares every accuracy with 50%, but most of boolq's
# answers are "yes", as {ref}`chapter 2 <shuffled-stop-words>` found.

# %% tags=["remove-input"]
stops, text = full_size.loc["SSW", "boolq"], full_size.loc["standard", "boolq"]
show.finding(
    stops.low < stops.baseline < stops.paper < stops.high and text.high < text.paper,
    """Always answering "yes" scores {stops.baseline:.1%}. The paper's {stops.paper:.1%} on stop
    words is barely more, and our {stops.accuracy:.1%} is not clearly more, so agreement there says
    little. On the full text we score {text.accuracy:.1%}, and **miss** its {text.paper:.1%}.""",
    otherwise="On boolq we score {stops.accuracy:.1%} on SSW, and {text.accuracy:.1%} in full.",
    stops=stops,
    text=text,
)

# %% [markdown]
# The tempting cure for a miss is to try recipes until the test score comes right. That is tuning on
# the test split, and in the end it would "reproduce" almost anything, so we stop here. Nor does a
# miss show that the paper is wrong. Boolq's validation split has to serve as its test split. The
# paper chooses its epoch on that split, and so can also train on the tenth of the rows that we hold
# back to choose ours. Both are in its favour, and we have not measured what they are worth.
#
# ## Does it find more than counting?
#
# <!-- slide: How much is the seed?
# [figure]
# -->
#
# A table of single numbers invites us to rank them. Before we do, we should see how far each could
# move. So we look inside the ensembles, at what each single seed gains from shuffled stop words.

# %%
on_ssw = results[(results.system == plan.pretrained.name) & (results.view == "ssw")]
singles = pd.concat([on_ssw, results[results.view == "LR"]], ignore_index=True)
singles["gain"] = [100 * (one.accuracy - one.majority) for one in singles.scores]

# %% tags=["remove-input"]
figure, axes = show.panels(height=1.3 + 0.35 * singles.domain.nunique())
style = dict(hue="system", palette=show.palette(singles.system))
sns.stripplot(singles, x="gain", y="domain", jitter=False, alpha=0.8, ax=axes, **style)
axes.axvline(0, color="grey", linewidth=1)
show.label(axes, x="Accuracy above the commonest answer (points)")
show.figure(
    figure,
    caption="What stop words alone add on each corpus. Each of a network's dots is one seed.",
    alt="For each corpus and system, a dot for each seed's gain over the baseline.",
    source=singles,
)

# %% [markdown]
# <!-- slide: Does a transformer find more than counting?
# [table]
# Balanced accuracy gives no points for learning which class is commoner.
# -->
#
# The distance between a recipe's best and worst seed is a rough guide to what luck can do. Given
# every seed's answer to every text, `helpers.compare` allows for the luck of the seeds and of the
# texts. {ref}`Chapter 6 <significance>` explains how.
#
# One more precaution. On a lopsided corpus, a network learns which class is commoner and the
# likelihood ratio does not, so the network can win without reading at all. We therefore compare
# their {term}`balanced accuracy`, which gives each class the same weight. That takes the free
# points away. A network that mostly says "yes" on boolq now falls behind, which tells us about its
# threshold as much as about its reading.

# %%
answers = pd.concat([runs.by_example(singles, "ssw"), runs.by_example(singles, "LR")])
compared = helpers.compare(
    answers, against="likelihood ratio", metric="balanced_accuracy"
)
leads = compared.comparisons.set_index("test_set")

# %% tags=["remove-input"]
show.table(
    leads.rename(columns={"result": "lead"})[["lead", "verdict"]],
    caption=f"""The lead of {plan.pretrained.name} over the likelihood ratio, in points of balanced
    accuracy, with 95% intervals. These are means of single seeds, which score a little below Table
    2's ensembles. Where a verdict is open, the test cannot tell the two apart.""",
    source=singles,
)

# %% [markdown]
# ## A study of your own
#
# Give this chapter a `corpus` of your own, and it trains each seed twice: on the chosen `view`, and
# on the full text. Those runs join Table 2, in a column for your corpus. Chapters 5, 6 and 8 then
# test the very same models, if you give them the same parameters.
#
# ```bash
# for chapter in 04 05 06 08; do
#     stopword-bias run $chapter -o $chapter.html -p corpus mine.csv -p seeds 1,2,3
# done
# ```
#
# Only this chapter searches, so pass any `learning_rate` and `batch_size` that it chose to the
# others. On a GPU, `stopword-bias train --profile paper` runs the whole published study. The
# manual's page on {doc}`training <../docs/training>` has the details.
#
# ## Summary
#
# <!-- slide
# [sentence]
# [sentence 2]
# -->

# %% tags=["remove-input"]
ahead = leads.index[leads.verdict == "better"]
ssw, whole = full_size.loc["SSW"], full_size.loc["standard"]
show.finding(
    len(ahead)
    and set(ahead) <= {"imdb", "yelp", "yelp-sample"}
    and len(ahead) < len(leads),
    """**A transformer finds more in stop words than counting does, on some corpora.** It is clearly
    ahead on {ahead}, which hold whole reviews, and on no corpus of single lines. Length may be the
    reason, though we have not varied it.""",
    otherwise="On shuffled stop words, the transformer is clearly ahead of counting on: {ahead}.",
    ahead=ahead,
)
show.finding(
    any(ssw.low > ssw.baseline)
    and (ssw.paper <= ssw.high).all()
    and list(whole.index[~whole.agrees]) == ["boolq"],
    """**Table 2's main finding reproduces, though not every figure does.** With the paper's own
    recipe, stop words alone clearly beat the baseline on {clear}. Our SSW scores agree with the
    paper's on {agree}, and are higher on {above}. On the full text we agree on {in_full}, and fall
    short on boolq. The other three corpora we have tried only with smaller models or shorter
    training.""",
    otherwise="With the paper's own recipe, our scores on stop words agree with it on: {agree}.",
    clear=ssw.index[ssw.low > ssw.baseline],
    agree=ssw.index[ssw.agrees],
    above=ssw.index[~ssw.agrees],
    in_full=whole.index[whole.agrees],
)

# %% [markdown]
# (The corpora sst and rt share most of their sentences, so they are one witness and not two.)
#
# All of this is still about the *data*. We forced these models to use stop words by giving them
# nothing else. A model that can see "masterpiece" and "dreadful" may never bother. Whether it does
# is the next question.
#
# <!-- slide: Check yourself
# [questions]
# -->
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
#
# balanced accuracy
#   The mean of the accuracies on each class. Any answer that ignores the input scores one over the
#   number of classes.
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

# %% [markdown]
# The groups run from the least confident to the most. If accuracy climbs along them, the average
# hides a group of texts on which the signal is strong.
#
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
