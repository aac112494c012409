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
from itertools import product

import numpy as np
import pandas as pd
import seaborn as sns

import helpers
from helpers import runs, show, stats
from helpers.data.corpora import corpus_label
from helpers.data.published import papers_name, published
from helpers.data.rows import sample
from helpers.parameters import settle
from helpers.study import BERT_BASE, BERT_BASE_CPU, COUNTING, get_study, own_study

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
    otherwise="""The training loss goes from {first:.2f} to {last:.2f}. On reviews that the model
    has not seen, it ends at {unseen:.2f}.""",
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
# Now for a real run. All its settings are parameters of this chapter, and `own_study` gathers them
# into a *system*: a model with its recipe. Here is one training example, as that model receives it.

# %%
live = own_study(globals()).pretrained  # or its RIT, if it has no pretrained weights
run = live.training(corpus, view, seed=seeds[0])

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

# %% tags=["remove-input"]
if len(tried) > 1:
    show.table(
        tried.rename(columns=lambda name: name.replace("_", " ")),
        formats={"learning rate": "g", "validation accuracy": ".1%"},
        caption="The grid search. The best row is the one used below.",
        source=trained[run.seed],
    )
curves = pd.concat(record.table.assign(seed=seed) for seed, record in trained.items())
curves["accuracy"] = 100 * curves.validation_accuracy
kept, guess = curves[curves.kept], np.log(len(reviews.classes))

figure, (left, right) = show.panels(1, 2, height=3.0)
lines = dict(data=curves, x="epoch", units="seed", estimator=None, marker=".")
sns.lineplot(y="validation_loss", label="validation", ax=left, **lines)
sns.lineplot(y="train_loss", label="training", linestyle="--", ax=left, **lines)
left.axhline(guess, color="grey", linestyle=":", label="blind guess")
sns.lineplot(y="accuracy", ax=right, **lines)
right.plot(kept.epoch, kept.accuracy, "k*", markersize=11, label="weights kept")
show.label(left, x="Epochs", y="Cross-entropy loss")
show.label(right, x="Epochs", y="Validation accuracy (%)")
show.figure(
    figure,
    caption="""The learning curve of each seed. Training loss is the mean since the previous point.
    Weights are saved only at the end of an epoch, so the star need not be the highest point.""",
    alt="The training and validation losses, and the validation accuracy, by epoch.",
    source=trained,
)

# %% [markdown]
# Read the losses first. A validation loss below the blind guess means that the model has learnt
# something. A training loss far below that again means that it is memorising, as the toy did.
#
# <!-- slide: The network against counting
# The two are compared text by text, on the test split.
# [sentence 2]
# [sentence]
# -->
#
# The validation score is a little flattering, since we picked the best of several. Only now, with
# every choice made, do we open the test split. (If there are several seeds, we average their
# answers.) We fit the likelihood ratio to the same corpus, and compare the two text by text.

# %%
counting = COUNTING.variant(COUNTING.name, stop_words=stop_words, balanced=balanced)
counted = store.evaluate(counting.training(corpus).on())
neural = store.evaluate(run.on(), seeds=seeds)
lead = stats.mcnemar_test(neural.correct, counted.correct)
lead

# %% tags=["remove-input"]
told = dict(live=live.name, corpus=corpus_label(corpus), neural=neural, counted=counted)
show.say(
    """On the {neural.n:,} test texts of {corpus}, {live} scores **{neural.accuracy:.1%}** and the
    likelihood ratio {counted.accuracy:.1%}. Always giving the commonest answer scores
    {neural.majority:.1%}.""",
    **told,
)

# %% [markdown]
# ## The paper's Table 2
#
# <!-- slide
# **Standard** is the full text, **SSW** its shuffled stop words, and **LR** the likelihood ratio.
# [table]
# -->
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
# `store.results` looks these runs up, and returns a row for each system, corpus and seed. The
# table shows their ensembles, and the likelihood ratio, without smoothing as in the paper.

# %%
plan, found = get_study(study), []
for v, system in product(["standard", "ssw"], [plan.pretrained, *plan.others]):
    needed = train_study and system is plan.pretrained
    options = dict(views=[v], trained_on=v, seeds=[1, 2, 3], required=needed)
    found.append(store.results([system], corpora, **options))
lr = store.results([COUNTING.variant(COUNTING.name, smoothing=0)], corpora)

# %% tags=["remove-input"]
if corpus != "starter":  # the later chapters test the models of the standard view
    chosen = dict(learning_rate=run.learning_rate, batch_size=run.batch_size)
    own = live.variant(live.name, **chosen)
    for v in dict.fromkeys(["standard", view]):
        store.evaluate(own.on(corpus, corpus, v, trained_on=v), seeds=seeds)
        found.append(store.results([own], corpus, views=[v], trained_on=v, seeds=seeds))
    lr = pd.concat([lr, store.results([counting], corpus)]).drop_duplicates("domain")
results = pd.concat(found).drop_duplicates(["system", "domain", "view", "seed"])

ours = runs.ensembles(results).replace({"view": {"ssw": "SSW"}})
specs = [one.records[0].manifest["spec"]["training"] for one in ours.scores]
ours["rows"] = [spec["train_size"] for spec in specs]
ours["mark"] = np.where(ours.seeds == 1, "†", "")
ours["mark"] += np.where(ours.rows.notna(), "‡", "")
sampled = ours.dropna(subset="rows").drop_duplicates(["system", "domain"])
note = "‡ On {0.domain}, trained on {0.rows:,.0f} texts and scored on {0.n:,}."

majority = [scores.majority for scores in lr.scores]
baseline = lr.assign(view="baseline", system="commonest answer", accuracy=majority)
paper = published("table_2").filter(items=[papers_name(c) for c in corpora]) / 100
theirs = paper.reset_index(names="view").melt("view", None, "domain", "accuracy")
cells = pd.concat([ours, lr.assign(view="LR"), theirs.assign(system="paper"), baseline])
cells["text"] = cells.accuracy.map(show.percent) + cells.mark.fillna("")
show.left_out(store.left_out)
show.table(
    cells.pivot_table("text", ["view", "system"], "domain", "first", sort=False),
    save_as="accuracy",
    values=cells[["view", "system", "domain", "accuracy"]].reset_index(drop=True),
    sections=True,
    caption=f"""Test accuracy (%), beside the paper's Table 2, whose models are BERT-base. A
    transformer's figure is that of an ensemble of up to three seeds, unless † marks it as a single
    seed. {" ".join(map(note.format, sampled.itertuples()))} A dash has not been run or
    published.""",
    source=[ours, lr, published("table_2").attrs["source"]],
)

# %% [markdown]
# <!-- slide: How far are we from the paper?
# [sentences]
# -->
#
# How far are we from the published figures, on the corpora that we share?


# %% tags=["remove-input"]
def as_printed(accuracy: pd.Series) -> pd.Series:
    """Round as the tables do, so that a reader can check each difference."""
    return accuracy.map(show.percent).astype(float) / 100


gaps = ours.merge(theirs, on=["view", "domain"], suffixes=["", "_published"])
gaps["gap"] = as_printed(gaps.accuracy) - gaps.accuracy_published
mean = gaps[gaps.system == plan.pretrained.name].groupby("view").gap.mean()
if len(mean) == 2:
    show.finding(
        mean["standard"] < -0.04 and abs(mean["SSW"]) < 0.025,
        """On average {system} differs from the paper by {mean[standard]:+points} points on the full
        text, and by {mean[SSW]:+points} on shuffled stop words. So scaling down costs much more on
        the task than on the shortcut. A weak reader can pick up about as much from stop words as
        the paper's strong one did.""",
        otherwise="""On average {system} differs from the paper by {mean[standard]:+points} points
        on the full text, and by {mean[SSW]:+points} on shuffled stop words.""",
        system=plan.pretrained.name,
        mean=mean,
    )
base = gaps[(gaps.system == BERT_BASE_CPU.name) & (gaps.view == "standard")]
close, missed = base[base.gap.abs() < 0.01], base[base.gap.abs() >= 0.01]
if len(base):
    show.finding(
        len(close) and len(missed) and missed.gap.max() < 0,
        """On the full text, one run of “{system}” comes within a point of the paper on {close}. It
        falls short on {missed}, by {shortfall:points} points.""",
        otherwise="On the full text, “{system}” differs from the paper by {gaps}.",
        system=BERT_BASE_CPU.name,
        close=list(close.domain),
        missed=list(missed.domain + missed.mark.str.strip("†")),
        shortfall=list(-missed.gap),
        gaps=[f"{100 * g.gap:+.1f} points on {g.domain}" for g in base.itertuples()],
    )

# %% [markdown]
# ## When a figure does not reproduce
#
# <!-- slide
# Trying recipes until boolq's score comes right would be tuning on the test split. Our plan allowed
# one more run.
# [figure]
# -->
#
# The tempting cure for a miss is to try recipes until the test score comes right. That is tuning on
# the test split, and in the end it would "reproduce" almost anything. So for boolq
# {doc}`our plan <../docs/methods>` allowed one more run, with the paper's own recipe: four epochs
# in batches of 8, where we had two in batches of 32. Boolq's validation split has to serve as its
# test split, so both runs hold back a tenth of the training rows, the *tuning rows*. We make our
# diagnosis on those.

# %%
records, recipes = runs.Store(), [BERT_BASE, BERT_BASE_CPU]
fits = {one.name: records.train(one.training("boolq")) for one in recipes}

# %% tags=["remove-input"]
figure, (left, right) = show.panels(1, 2, height=3.0, sharex=True)
for (name, fit), look in zip(fits.items(), ["o-", "s--"], strict=True):
    curve, colour = fit.table, show.palette(fits)[name]
    left.plot(curve.epoch, curve.train_loss, look, color=colour, label=name)
    right.plot(curve.epoch, 100 * curve.validation_accuracy, look, color=colour)
left.set_xticks([1, 2, 3, 4])
show.label(left, x="Epochs", y="Training loss")
show.label(right, x="Epochs", y="Tuning accuracy (%)")
show.figure(
    figure,
    caption="One run of each recipe on boolq. The solid line is the paper's recipe.",
    alt="The training loss and the tuning accuracy of two recipes, by epoch.",
    source=fits,
)

# %% [markdown]
# <!-- slide: Then open the test split, once
# [sentence 2]
# Three differences remain, each in the paper's favour: an ensemble, more training rows, and an
# epoch that was chosen on the reported split.
# -->
#
# When the training loss goes on falling while the tuning accuracy sinks, a model is learning its
# questions by heart. We keep the best epoch of each run. Then we open the test split, once, and see
# what the paper's recipe has gained.

# %%
retried = records.results(recipes, "boolq", seeds=[1])
regained = helpers.compare(runs.by_example(retried)).effects.item()
regained

# %% tags=["remove-input"]
full, goal = retried.scores[0], published("table_2").loc["standard", "boolq"] / 100
show.finding(
    regained.effect > 0 and full.interval[0] < full.majority < full.interval[1] < goal,
    """The paper's recipe scores **{full.accuracy:.1%}**, which is {regained:points} points more
    than the short one. That interval covers the test texts alone, and another pair of seeds could
    differ. This run is still not clearly above the {full.majority:.1%} of always answering "yes",
    and the paper's {goal:.1%} is **not reproduced**.""",
    otherwise="""The paper's recipe scores {full.accuracy:.1%}, a change of {regained} points from
    the short one. The commonest answer scores {full.majority:.1%}, and the paper {goal:.1%}.""",
    full=full,
    regained=regained,
    goal=goal,
)

# %% [markdown]
# A miss like this does not show that the paper is wrong, because three differences remain, and each
# is in its favour. It averages three models, and this was one. It trains on the rows that we held
# back. And it chooses its epoch on the split that it reports. We can measure the first without
# trying another recipe: we train the other two seeds, and report them whatever they score.
#
# ## At the published scale
#
# <!-- slide
# [table]
# [sentence]
# -->
#
# Where texts are short, a CPU can manage the paper's own model and recipe, in an hour or two for
# each seed. We ran four cells of Table 2 that way, with three seeds each. Our plan says that an
# ensemble agrees with the paper if the published figure lies inside its interval.

# %% tags=["remove-input"]
at_scale, on_ssw = ["sst", "boolq", "rt"], dict(views=["ssw"], trained_on="ssw")
ssw_seeds = records.results([BERT_BASE], at_scale, seeds=[1, 2, 3], **on_ssw)
text_seeds = records.results([BERT_BASE], "boolq", seeds=[1, 2, 3])
singles = pd.concat([ssw_seeds, text_seeds]).replace({"view": {"ssw": "SSW"}})
each = singles.groupby(["view", "domain"]).accuracy

whole = runs.ensembles(singles).set_index(["view", "domain"])
whole["paper"] = published("table_2").stack()
whole["ensemble"] = [show.interval(one.accuracy, one.interval) for one in whole.scores]
whole["baseline"] = [100 * one.majority for one in whole.scores]
whole["each seed"] = each.agg(lambda one: ", ".join(map(show.percent, one)))
whole[["low", "high"]] = 100 * np.array([one.interval for one in whole.scores])
whole["agrees"] = whole.paper.between(whole.low, whole.high)
whole["gap"] = as_printed(whole.accuracy) - whole.paper / 100
show.table(
    whole[["ensemble", "paper", "baseline", "each seed"]],
    sections=True,
    values=whole[["accuracy", "low", "high", "paper"]] / [1, 100, 100, 100],
    caption="""Test accuracy (%) of BERT-base with the paper's recipe, with 95% intervals over the
    test texts. The baseline is the commonest answer.""",
    source=[whole, published("table_2").attrs["source"]],
)

ssw = whole.loc["SSW"]
above, clear = ssw[ssw.paper < ssw.low], ssw[ssw.low > ssw.baseline]
show.finding(
    ssw.agrees.any() and len(above) and len(clear) and (ssw.paper <= ssw.high).all(),
    """**At the paper's own scale, the shortcut is there:** on {clear}, shuffled stop words clearly
    beat the baseline. By our rule, the SSW rows of {agree} agree with the paper. On {above} we
    score too high to agree, by {excess:points} points, so there the paper does not overstate its
    case. Our own seeds lie up to {spread:points} points apart, and we should not expect an exact
    match.""",
    otherwise="""On {corpora}, our SSW ensembles differ from the paper's by {gaps:+points} points.
    The published figure is inside our interval on: {agree}.""",
    corpora=ssw.index,
    gaps=list(ssw.gap),
    clear=clear.index,
    agree=ssw.index[ssw.agrees],
    above=above.index,
    excess=list(above.gap),
    spread=each.agg(np.ptp)["SSW"].max(),
)

# %% [markdown]
# <!-- slide: Boolq at the published scale
# [sentences]
# -->
#
# Boolq needs a second look, on both of its rows.

# %% tags=["remove-input"]
stops, text = ssw.loc["boolq"], whole.loc["standard", "boolq"]
single = each.mean()["standard", "boolq"]
show.finding(
    stops.agrees and stops.low < stops.baseline,
    """On its stop words, agreement says little. Always answering "yes" scores
    {stops.baseline:.1f}%, and that lies inside our interval too.""",
    otherwise="""On its stop words we score {stops.accuracy:.1%}, and always answering "yes" scores
    {stops.baseline:.1f}%.""",
    stops=stops,
)
show.finding(
    text.baseline < text.low and text.high < text.paper and single < text.accuracy,
    """On its full text, **the ensemble explains part of our miss**. A single seed averages
    {single:.1%}, and the three together score {text.accuracy:.1%}, clearly above the baseline. But
    our interval ends at {text.high:.1f}%, so by our rule we still do not agree with the paper's
    {text.paper:.1f}%. That leaves the extra training rows and the choice of epoch, and we have not
    measured what either is worth.""",
    otherwise="""On its full text, the ensemble scores {text.accuracy:.1%}, a single seed averages
    {single:.1%}, and the paper has {text.paper:.1f}%.""",
    text=text,
    single=single,
)

# %% [markdown]
# Does BERT-base find anything in stop words that BERT-tiny misses? We had not planned this test, so
# it is exploratory. It sets single seeds side by side on the same texts, and each model keeps its
# own recipe. We searched for BERT-tiny's learning rate, which may favour it.

# %% tags=["remove-input"]
from helpers.study import BERT_TINY

sizes = pd.concat([ssw_seeds, records.results([BERT_TINY], at_scale, **on_ssw)])
larger = helpers.compare(
    runs.by_example(sizes, "ssw"), against=BERT_TINY.name
).comparisons
show.finding(
    not (larger.verdict == "better").any(),
    """On {corpora}, BERT-base's lead is {gains} points. So we have **no sign that the larger model
    finds more** in stop words. But these texts are single lines, and long reviews might give it
    more to work with.""",
    otherwise="On {corpora}, BERT-base's lead over BERT-tiny is {gains} points.",
    gains=list(larger.result),
    corpora=list(larger.test_set),
)

# %% [markdown]
# ## How much is the seed?
#
# <!-- slide
# [figure]
# -->
#
# A table of single numbers invites us to rank them. Before we do, we should see how far each could
# move. Table 2 showed ensembles. Now we look inside them, and draw what each single seed on
# shuffled stop words adds to the commonest answer.

# %% tags=["remove-input"]
shortcut = pd.concat([results[results.view == "ssw"], lr], ignore_index=True)
shortcut["gain"] = [100 * (one.accuracy - one.majority) for one in shortcut.scores]
figure, axes = show.panels(height=1.3 + 0.45 * len(lr))
style = dict(hue="system", palette=show.palette(shortcut.system), dodge=True)
sns.stripplot(shortcut, x="gain", y="domain", jitter=False, alpha=0.8, ax=axes, **style)
axes.axvline(0, color="grey", linewidth=1)
for row in range(1, len(lr)):
    axes.axhline(row - 0.5, color="gainsboro", linewidth=1)
show.label(axes, x="Accuracy above the commonest answer (points)")
show.figure(
    figure,
    caption="What stop words alone add on each corpus. Each dot is a single seed.",
    alt="For each corpus and system, a dot for each seed's gain over the baseline.",
    source=shortcut,
)

# %% [markdown]
# The distance between a recipe's best and worst seed is a rough guide to what luck can do. A
# difference of that size between two single runs is no evidence about their methods.
#
# <!-- slide: Does a transformer find more than counting?
# [table]
# On a lopsided corpus, a network can win by learning which class is commoner.
# -->
#
# So does a transformer find more than counting does? Given every seed's answer to every text,
# `helpers.compare` allows for the luck of both. {ref}`Chapter 6 <significance>` explains how.

# %%
seeded = results[(results.system == plan.pretrained.name) & (results.view == "ssw")]
answers = pd.concat([runs.by_example(seeded, "ssw"), runs.by_example(lr)])
leads = helpers.compare(answers, against=COUNTING.name).comparisons

# %% tags=["remove-input"]
show.table(
    leads.set_index("test_set").rename(columns={"result": "lead"})[["lead", "verdict"]],
    caption=f"""{plan.pretrained.name} on shuffled stop words minus the likelihood ratio, in points:
    the mean of single seeds, with a 95% interval. The verdicts allow for making several tests.""",
    source=[seeded, lr],
)

# %% [markdown]
# Where the verdict is *open* or *alike*, we cannot say that the network has found more. On a
# lopsided corpus, such as boolq, even a lead needs care. A network learns which class is commoner
# and the likelihood ratio does not, so the network can win without reading at all.
#
# ## A study of your own
#
# Give this chapter a `corpus` of your own, and it trains each seed twice: on the chosen `view`, and
# on the full text. Those runs join Table 2, in a column for your corpus, beside the baseline and
# the likelihood ratio (smoothed there, since a small corpus needs it). Chapters 5, 6 and 8 then
# test the very same models, if you give them the same parameters. (Chapters 5 and 8 need two
# classes.)
#
# ```bash
# for chapter in 04 05 06 08; do
#     stopword-bias run $chapter -o $chapter.html -p corpus mine.csv -p seeds 1,2,3
# done
# ```
#
# Only this chapter searches. After a search, pass the chosen `learning_rate` and `batch_size` to
# the others.
#
# ## Running it at full size
#
# The live run and our recorded runs go through the same code, and differ only in their parameters.
# On a machine with a GPU, this trains the paper's SSW model for sst in place of the live run, and
# its standard model for the table:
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
# <!-- slide
# [sentence]
# [paragraph 2]
# -->

# %% tags=["remove-input"]
ahead = list(leads.test_set[leads.verdict == "better"])
show.finding(
    view == "ssw"
    and neural.interval[0] > neural.majority
    and lead.interval[0] > 0
    and 0 < len(ahead) < len(leads),
    """A transformer finds **more in stop words than counting does, on some corpora**. From
    shuffled stop words alone, {live} gets {neural.accuracy:.1%} of {corpus} right, which is
    {lead:points} points more than the likelihood ratio. In the recorded study, {system} is clearly
    ahead of counting on {ahead}, and elsewhere we cannot say that it is.""",
    otherwise="""On the {view} view of {corpus}, {live} scores {neural.accuracy:.1%}. Its lead over
    the likelihood ratio is {lead} points, which is {lead:side}. On shuffled stop words, {system}
    is clearly ahead of counting on {wins} of the {tested} corpora for which it is recorded.""",
    view=view,
    lead=lead,
    system=plan.pretrained.name,
    ahead=ahead,
    wins=len(ahead),
    tested=len(leads),
    **told,
)

# %% [markdown]
# Accuracy on shuffled stop words is a lower bound on how much of the label they give away. To trust
# it, choose the epoch on validation data, and ask how much of any gap could be the seed. And set it
# beside the baseline too: on a lopsided corpus, a model can beat counting and have found nothing.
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
    """Accuracy goes from {low:.0%} in the least confident fifth to {high:.0%} in the most. An
    average can hide a group of texts on which the signal is strong.""",
    otherwise="The least confident fifth scores {low:.0%}, and the most, {high:.0%}.",
    low=by_fifth.iloc[0],
    high=by_fifth.iloc[-1],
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
