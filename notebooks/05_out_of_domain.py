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
# {cite:t}`liusie2022` answer yes. We repeat their experiment, and try their test on a model that
# cannot see a stop word. Then we build a more direct test, which you can run on any model.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to tell association from use, and to build a control, an intervention and a
# placebo for a claim about a model.
#
# **You need** {term}`retention plots <retention plot>`, the {term}`AUC`, and
# {ref}`the last chapter <training>`.
#
# **Time:** about 55 minutes, and 30 more for the exercises.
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
import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import helpers
from helpers import runs, show
from helpers.bias.reliance import association
from helpers.bias.retention import departures
from helpers.parameters import settle
from helpers.study import BERT_BASE_EPOCH, COUNTING, study_of
from helpers.study.measurements import claims
from helpers.text.stopwords import is_negation

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)
plan, source = study_of(globals()), corpus or source

# %% tags=["remove-input"]
import warnings

import seaborn as sns

from helpers.bias.effects import COMMON
from helpers.data.catalogue import CATALOGUE, about
from helpers.data.corpora import corpus_label
from helpers.data.published import papers_name, papers_results

warnings.simplefilter("ignore", helpers.stats.SmallSampleWarning)  # we mark single runs
is_file = source not in CATALOGUE
own = plan.is_own or is_file  # then nothing is on record
if len((store.corpus(source) if is_file else about(source)).classes) != 2:
    raise helpers.InputError(
        "A push needs two classes, and your corpus has more. Chapters 4 and 6 take it as it is."
    )
rit, bert = plan.random.name, plan.pretrained.name
alike = dict(stop_words=stop_words, train_size=train_size) if plan.is_own else {}
counting = COUNTING.variant(COUNTING.name, **alike)  # on the models' own rows
larger = [] if own else list(plan.larger)


def beside_the_paper(results, source, name, save_as):
    ours, theirs = runs.ensembles(results), papers_results(source)
    theirs["domain"] = theirs.domain.replace(papers_name(source), corpus_label(source))
    cells = pd.concat([ours, theirs[theirs.domain.isin(ours.domain)]])
    show.table(
        cells.pivot_table("accuracy", ["view", "domain"], "system", sort=False),
        save_as=save_as,
        formats="points",
        sections=True,
        caption=f"""Our version of the paper's {name}: accuracy (%) on the full text (standard) and
        on shuffled stop words (ssw), of ensembles of up to three seeds. The paper's models have the
        size of BERT-base, and its corpora are whole.""",
        source=cells,
    )


def retention_plot(results, counted, name):
    models, panels = runs.ensembles(results[results.view == "standard"]), {}
    for domain, score in zip(counted.domain, counted.scores, strict=True):
        here = models[(models.domain == domain) & (models.n == score.n)]
        answers = {"true labels": score.labels}
        answers |= {one.system: one.scores.predictions for one in here.itertuples()}
        panels[domain] = {
            line: helpers.retention_curve(score.scores, said)
            for line, said in answers.items()
            if np.ptp(said)
        }
    show.figure(
        show.plots.retention(panels, gap=True),
        caption=f"""Our version of the paper's {name}, for ensembles, less the diagonal. Texts are
        ranked by the source's stop-word score. The lower a curve, the closer it follows that
        score.""",
        alt="A retention plot for each domain, with curves for the true labels and each model.",
        source=[models, counted],
    )


# %% [markdown]
# ## Leaving home
#
# <!-- slide
# Train on the full text of one corpus, and test on others with no further training.
# [table]
# [sentence]
# -->
#
# We train on the full text of one corpus, the *source*, and test on others with no further
# training. The paper starts from imdb's long film reviews. It takes a short step to rt, whose
# reviews are single lines, and a long one to twitter, where the subject has changed too. It
# compares a pretrained model with a {term}`RIT` of the same shape, and so do we.

# %%
domains = [source, *targets]
results = store.results(plan.pair, source, domains, ["standard", "ssw"], seeds=seeds)

# %% tags=["remove-input"]
home, far = results.domain.iloc[[0, -1]]
furthest = [next(d for d in domains if corpus_label(d) == far)]
beside_the_paper(results, source, "Table 3", save_as="accuracy")
show.left_out(store.left_out)
if source in targets:
    show.say(
        "**{home} is left out of the targets**, since it is the source.", home=home
    )
if results.groupby("system").seed.nunique().min() < 3:
    show.say(
        """**This page has too few seeds to judge a recipe.** What it finds is true of these runs,
        and need not be true of the next. Set `train_study` to train them all."""
    )

right = runs.by_example(results).query("system == @rit and test_set == @home")
commonest = right.gold.value_counts(normalize=True).max()
lead = helpers.compare(right, against=commonest).effects.item()
learnt = lead.interval[0] > 0
if not learnt:
    show.say(
        """**{rit} has not clearly learnt its task**: its lead over the commonest answer is {lead}
        points. So we draw no conclusion from it. More data or more epochs may help.""",
        rit=rit,
        lead=lead,
    )
if bert != rit:
    edge = helpers.compare(runs.by_example(results), against=rit).effects[bert]
    show.finding(
        learnt and edge[far].interval[0] > 0 and edge[home].interval[1] < 0.02,
        """Taken one seed at a time, {bert} leads {rit} by {at_home:points} points at home, and by
        {away:points} on {far}. Pretraining helps away from home, as the paper found. (The brackets
        hold a 95% interval over texts and seeds, which the next chapter explains.)""",
        otherwise="""Taken one seed at a time, the accuracy of {bert} less that of {rit} is
        {at_home} points at home, and {away} on {far}, which is {away:side}.""",
        bert=bert,
        rit=rit,
        far=far,
        at_home=edge[home],
        away=edge[far],
    )

# %% [markdown]
# A fall in accuracy does not convict the stop words. Domains differ in vocabulary, in length and
# even in what the label means, and pretrained models cope better with such changes in general
# {cite:p}`hendrycks2020`. Nor do the shuffled stop words: what a model does when they are all that
# it has need not be what it does the rest of the time.
#
# ## The paper's evidence, and a model that cannot cheat
#
# <!-- slide: The paper's evidence
# A model whose curve sags below the true one follows the stop-word score further than the truth
# does. What will a **control** show, which never sees a stop word?
# . . .
# [figure]
# -->
#
# The paper's answer is a retention plot with a twist. We fit the likelihood ratio on the source,
# and rank the texts of every domain by this *stop-word score*. Then we draw a curve for the true
# labels, and one for each model's *predictions*. If a model's curve sags below the true one, the
# model follows the score further than the truth does.
#
# Before we accept a measure, we should try it where we know the answer. So we add a
# {term}`control model`: a RIT with a filter that deletes every stop word from its input, in
# training and in testing.

# %%
counted = store.results([counting], source, domains)
control = store.results([plan.control], source, domains, seeds=seeds)
everyone = pd.concat([results, control])

# %% tags=["remove-input"]
retention_plot(everyone, counted, "Figure 3")

# %% [markdown]
# <!-- slide: Models that cannot cheat
# **Departure** is the score's AUC for a model's predictions, less that for the true labels.
# [table]
# [sentence]
# -->
#
# A curve's depth depends on how often its model says "positive", so we compare AUCs. A model's
# *departure* is the score's AUC for its predictions, less that for the true labels. `departures`
# shares it out among the texts, and `helpers.compare` tests any such table of scores.
#
# One innocent model is a small trial. So we add two more that never see a stop word: naive Bayes on
# the counts of the other words, and a logistic regression on their TF-IDF weights. The table
# `answers` has every model's predictions.

# %% tags=["remove-input"]
feature = dict(zip(counted.domain, counted.scores, strict=True))
simple = {
    corpus_label(d): store.measure(
        claims.blind_answers, evaluation=counting.on(source, d)
    )
    for d in domains
    if corpus_label(d) in feature
}
base = [system for system in larger if system == BERT_BASE_EPOCH]
based = store.results(base, source, furthest, required=False)
everyone = pd.concat([everyone, based[based.n == feature[far].n]])
answers = [runs.by_example(everyone)]
for domain, record in simple.items():
    rows = record.table.assign(gold=feature[domain].labels).reset_index(names="example")
    rows = rows.melt(["example", "gold"], var_name="system", value_name="prediction")
    answers.append(rows.assign(test_set=domain, run=0))
answers = pd.concat(answers, ignore_index=True)

# %%
for (_, domain, _), run in answers.groupby(["system", "test_set", "run"]):
    share = departures(feature[domain].scores, run.prediction, run.gold)
    answers.loc[run.index, "score"] = share
departure = helpers.compare(answers, against=0).effects

# %% tags=["remove-input"]
show.table(
    departure.unstack(sort=False),
    save_as="departure",
    values=departure.rename_axis(["system", "domain"]).to_frame("departure"),
    caption="""Departure, one seed at a time, in hundredths of AUC, with 95% intervals. The control
    and the two blind models cannot see a stop word.""",
    source=[everyone[everyone.view == "standard"], counted, simple],
)
bayes = departure["blind naive Bayes"]
of_base = departure.get((BERT_BASE_EPOCH.name, far))
show.finding(
    learnt
    and departure[rit, far].interval[0] > 0
    and all(one.interval[0] <= 0 for one in departure["Control"])
    and min(bayes[home].interval[0], bayes[far].interval[0]) > 0
    and of_base
    and abs(bayes[far].effect - of_base.effect) < 0.01,
    """On {far}, {rit} departs from the truth by {of_rit:points} hundredths, as the paper's RIT
    does, and the control clearly departs in that direction nowhere. So far, so good. But naive
    Bayes, which is just as blind, departs by {at_home:points} on {home}, and by {away:points} on
    {far}. That is as far as our run of BERT-base, at {of_base:points}. **The paper's criterion can
    accuse an innocent model.** That does not make the paper's conclusion wrong. It means that this
    plot cannot establish it.""",
    otherwise="""On {far}, the departure of {rit} is {of_rit} hundredths, which is {of_rit:side}.
    That of the control is {of_control}, and that of blind naive Bayes is {away}.""",
    far=far,
    home=home,
    rit=rit,
    of_rit=departure[rit, far],
    of_control=departure["Control", far],
    at_home=bayes[home],
    away=bayes[far],
    of_base=of_base,
)
if bert != rit:
    show.finding(
        departure[bert, far].effect > 0.75 * departure[rit, far].effect > 0,
        """The paper also finds BERT's bias mild beside the RIT's. That contrast is missing with two
        layers: {bert} departs about as far as its twin.""",
        otherwise="There, {bert} departs by {of_bert} hundredths.",
        bert=bert,
        of_bert=departure[bert, far],
    )

# %% [markdown]
# <!-- slide: Association is not use
# Among texts with the same label, are those with a higher score more often called positive? One
# half means no. For the control:
# [sentence]
# [sentence 2]
# Stop words keep company with other words. One text can fool the score and the model for different
# reasons.
# -->
#
# How can a model follow a score that it cannot see? One way is by being right. A popular remedy
# compares only texts with the *same* true label: are those with a higher score more often called
# positive? The AUC over such pairs is the {term}`association`, and one half means none. We try it
# on a run of the control, at home.

# %%
said = control.scores.iloc[0]
linked = association(feature[home].scores, said.predictions, said.labels)
linked

# %% tags=["remove-input"]
if linked:
    show.finding(
        linked.interval[0] > 0.5,
        """The control's mistakes follow a score of which it has never seen one word. **Association
        is not use.**""",
        otherwise="The control's association is {linked:plain}, where one half is none.",
        linked=linked,
    )
else:
    show.say(
        "This control gives one answer throughout each class, so it has no association."
    )

# %% [markdown]
# Stop words keep company with other words. A disappointed review that spends three paragraphs
# admiring the director's earlier films has the stop words of a positive review, and its
# *adjectives* too. One text can fool the score and the model for different reasons, and any
# measure that only watches a model's answers can fall into that trap.
#
# ## Stop watching, and intervene
#
# <!-- slide
# Copy each text twice. Redraw its stop words from the highest-scoring training texts in one copy,
# and from the lowest in the other. Negations stay.
# [equation]
# [passage]
# [passage 2]
# [passage 3]
# -->
# <!-- slide: A push, in a few lines
# [code]
# [sentence 3]
# To a model that cannot see the cue, the two copies are one input.
# [code 2]
# [sentence 4]
# -->
#
# To learn whether a model uses something, change that and nothing else. We call the suspect a
# *cue*. For stop words, we make two pools: one from the fifth of the training texts that score
# highest, and one from the fifth that score lowest. Then we copy each test text twice, and
# redraw its stop words from the high pool in one copy and from the low pool in the other. Negations
# stay, since they carry meaning. The {term}`push` is the mean difference that this makes to the
# model's probability $p$ of "positive", over $N$ texts:
#
# $$
# \text{push} = \frac{1}{N} \sum_{j=1}^{N} \Big[ p(\mathbf{x}_j^{\text{up}}) -
# p(\mathbf{x}_j^{\text{down}}) \Big].
# $$ (mean-push)

# %% tags=["remove-input"]
live = source if is_file or corpus else "starter"
train = store.corpus(live).train[:5000]
abroad = "starter-rt" if live == "starter" else live
texts = store.corpus(abroad).test.text[:2000]
show.say(
    """Let us run one now. In `train` are {fitted:,} labelled texts of {live}, and in `texts` are
    {n:,} test texts of {abroad}.""",
    fitted=len(train),
    live=corpus_label(live),
    n=len(texts),
    abroad=corpus_label(abroad),
)

# %% [markdown]
# **This cell is yours to edit.** The model may be any scikit-learn classifier of texts, a function,
# or a hub id. The cue may be `"punctuation"`, `"first_word"`, `"phrase:the worst"` or a list of
# words.

# %%
my_cue = helpers.fit_cue(cue, train.text, train.label, stop_words=stop_words)
my_model = make_pipeline(TfidfVectorizer(), LogisticRegression())
my_model.fit(train.text, train.label)
moved = helpers.push(my_model, texts, my_cue)
moved

# %% tags=["remove-input"]
sentence = "This film is slight but a pleasure, and she was not bad in a small part."
show.finding(
    moved.interval[0] > 0,
    "This model uses the cue: it moves by **{moved:points} points**, under edits like these.",
    otherwise="This model's push is {moved} points, {moved:side}, under edits like these.",
    moved=moved,
)
marked = getattr(my_cue, "words", ())
show.passage(sentence, title="An invented review", mark=marked)
show.passage(*my_cue.edit([sentence], up=True), title="Pushed up", mark=marked)
show.passage(*my_cue.edit([sentence], up=False), title="Pushed down", mark=marked)

# %% [markdown]
# The copies may be nonsense, but they differ in nothing except the cue. So to a model that cannot
# see it they are one input, and its push must be exactly zero. No plot of predictions can promise
# that.

# %%
blindfold = FunctionTransformer(my_cue.remove)
blind = make_pipeline(blindfold, TfidfVectorizer(), LogisticRegression())
helpers.push(blind.fit(train.text, train.label), texts, my_cue)

# %% [markdown]
# ### The transformers
#
# <!-- slide: Pushing the transformers
# [figure]
# -->
#
# The store has pushed the stop words of every run in the same way.

# %%
systems = [*plan.pair, plan.control]
pushed = store.results(systems, source, domains, ["push"], seeds=seeds)
pushes = helpers.compare(runs.by_example(pushed, "push"), against=0).effects

# %% tags=["remove-input"]
figure, axes = show.panels(height=1.2 + 0.6 * len(feature))
show.plots.estimates(axes, pushes.to_dict())
show.label(axes, x="Push: change in the probability of “positive” (points)")
show.figure(
    figure,
    save_as="push",
    values=pushes.rename_axis(["system", "domain"]).to_frame("push"),
    caption="""What changing the stop words alone does to a model, with 95% intervals over texts and
    seeds. The control lies exactly at zero.""",
    alt="A dot with an interval for each model and domain. The control's dots all lie at zero.",
    source=pushed,
)

# %% [markdown]
# <!-- slide: The push as a dial
# [figure]
# -->
#
# An average hides what happens to one text. So we also turn the push into a dial: at a dose of one
# quarter, a quarter of the draws come from the high pool.

# %% tags=["remove-input"]
on_record = systems if source == "imdb" else []
dialled = store.results(on_record, source, ["invented"], ["dial"], required=False)
if len(dialled) == len(systems):
    copies = store.texts(runs.Training(corpus=source).on("invented", view="dial"))
    steps = pd.concat(
        run.scores.gold.assign(
            p=run.scores.probabilities, text=copies, system=run.system
        )
        for run in dialled.itertuples()
    )
    steps["sentence"] = steps.row.map(store.corpus("invented").test.text)
    doses = steps.groupby(["system", "sentence", "dose"], sort=False, as_index=False)
    dial = doses.agg({"p": "mean", "text": "first"})
    dial["change"] = 100 * (
        dial.p - dial.groupby(["system", "sentence"]).p.transform("first")
    )

    figure, axes = show.panels(height=2.8)
    style = dict(hue="system", palette=show.palette(dial.system), estimator=None)
    sns.lineplot(dial, x="dose", y="change", units="sentence", **style, ax=axes)
    show.label(axes, x="Dose: from down (0) to up (1)", y="Change (points)")
    show.figure(
        figure,
        caption="""One run of each model on four invented sentences. Each probability is the mean
        over 40 draws of the stop words, of which a browser shows the first.""",
        alt="A line for each model and sentence against the dose. The control's lines are flat.",
        source=dialled,
        live=show.explorables.dial(dial),
    )
else:
    show.say("The dial is not recorded for these models.")

# %% [markdown]
# ## Testing the test
#
# <!-- slide: Would any tampering do as much?
# A **placebo** is an edit that is just as large, but points in a random direction.
# [figure]
# [sentence]
# -->
#
# A sceptic has two objections. The first is that *any* tampering on this scale might move a model
# as far. The answer is a {term}`placebo`. For each stop word we toss a coin, and on heads exchange
# its shares of the two pools. The edit is just as large and just as ugly, but points in a random
# direction. We try 39 of them, in the furthest domain.

# %%
tampered = store.results(
    plan.pair, source, furthest, ["placebo"], seeds=seeds, required=own
)
placebos = runs.placebos(tampered)

# %% tags=["remove-input"]
if placebos:
    figure, axes = show.panels(height=1.2 + 0.45 * len(placebos))
    show.plots.placebos(axes, {system: one for (system, _), one in placebos.items()})
    show.label(axes, x="Push (points)")
    show.figure(
        figure,
        caption=f"On a sample of {far}: the real push, in colour, and 39 placebos, in grey.",
        alt="For each model, a row of grey dots around zero, and a coloured dot for the real push.",
        source=tampered,
    )
    show.finding(
        learnt
        and placebos[rit, far].largest
        < placebos[rit, far].real
        < 1.5 * placebos[rit, far].largest,
        """The real direction moves {rit} by {it.real:points} points, and no placebo by more than
        {it.largest:points}, either way. A direction that was nothing special would do that one time
        in 80. It is a narrow win, and chapter 8 meets a route and some models that fail.""",
        otherwise="""The real direction moves {rit} by {it.real:points} points, and the largest
        placebo by {it.largest:points}. Its rank among them gives {it.pvalue:p}.""",
        rit=rit,
        it=placebos[rit, far],
    )
else:
    show.say("The placebos are not recorded for {far}.", far=far)

# %% tags=["remove-input"]
swaps = store.cue(counting.training(source))
pools = swaps.pools.drop(filter(is_negation, swaps.pools.index))
sizes = (pools / pools.sum()).diff(axis=1).down ** 2
show.say(
    """Pass or fail, this is a blunt check. By sum of squares, a dozen words make {share:.0%} of the
    edit, so among 39 tosses a few will land near the real direction, or near its opposite. And
    every model meets the same coins, so they share their luck. The next section gets more out of
    the same edits.""",
    share=sizes.nlargest(12).sum() / sizes.sum(),
)

# %% [markdown]
# <!-- slide: But nobody writes like that
# The **grammatical push** swaps only words that can stand in for each other.
# [passage]
# [passage 2]
# [sentence]
# -->
#
# The second objection is that nobody writes like that. So we also make the
# {term}`grammatical push`, which swaps only words that can stand in for each other: "is" and "was",
# "he" and "she", "my" and "our", and a few more. In `helpers.push` it is `grammatical=True`.

# %%
gentle = store.results(
    plan.pair, source, furthest, ["grammatical"], seeds=seeds, required=own
)
nudges = helpers.compare(runs.by_example(gentle, "grammatical"), against=0).effects

# %% tags=["remove-input"]
show.passage(*swaps.swap([sentence], up=True), title="Swapped up", mark=swaps.words)
show.passage(*swaps.swap([sentence], up=False), title="Swapped down", mark=swaps.words)
if len(nudges):
    show.finding(
        learnt and 0 < nudges[rit, far].interval[0] < pushes[rit, far].effect,
        """These edits touch far fewer words, and {rit} moves less: {nudge:points} points on {far}.
        But it moves, on sentences that a person could have written.""",
        otherwise="On {far}, the grammatical push of {rit} is {nudge} points, {nudge:side}.",
        rit=rit,
        far=far,
        nudge=nudges[rit, far],
    )
else:
    show.say("The grammatical push is not recorded for {far}.", far=far)

# %% [markdown]
# ## Which words?
#
# <!-- slide: Which words? The placebos give each one's causal effect
# [figure]
# -->
# <!-- slide: Do the effects follow the leans?
# [table]
# [sentence]
# -->
#
# The placebos are a randomised experiment. Each text was scored 80 times, with stop words drawn by
# chance. So if we regress the model's log-odds on the words that were drawn, within each text, we
# get each word's *causal* {term}`effect <word effect>`: what it adds when it takes the place of an
# average stop word.
#
# Again we try the instrument where we know the answer. In a logistic regression on counts, a word's
# effect is its weight, less a constant.

# %%
counts = CountVectorizer(analyzer=helpers.tokenise)
linear = make_pipeline(counts, LogisticRegression(C=0.01, max_iter=500))
linear.fit(train.text, train.label)
stop_cue = helpers.fit_cue("stopwords", train.text, train.label, stop_words=stop_words)
words = helpers.word_effects(linear, texts[:100], stop_cue)
words["weight"] = pd.Series(linear[-1].coef_[0], counts.get_feature_names_out())
words.assign(difference=words.effect - words.weight).head()

# %% [markdown]
# The column `lean` is the word's log likelihood ratio in the training corpus. A transformer has no
# weights for us to read, but it has effects. If it has learnt the shortcut, they will follow the
# leans.

# %% tags=["remove-input"]
tampered = store.results(
    [*plan.pair, *larger], source, furthest, ["placebo"], seeds=seeds, required=own
)
by_name = {system.name: system for system in [*plan.pair, *larger]}
records = {
    (name, seed): store.measure(
        claims.placebo_effects,
        evaluation=by_name[name].on(source, *furthest, "placebo", seed=seed),
    )
    for name, seed in zip(tampered.system, tampered.seed, strict=True)
}
if records:
    effects = pd.concat({key: record.table for key, record in records.items()})
    effects = effects[~effects.word.isin(claims.CONTRAST_AND_DEGREE)].set_index(
        "word", append=True
    )
    effects = effects.groupby(level=[0, "word"], sort=False).mean()
    common = {
        name: rows[rows.share >= COMMON].droplevel(0)
        for name, rows in effects.groupby(level=0, sort=False)
    }
    drawn = list(dict.fromkeys([rit, list(common)[-1]]))
    figure, grid = show.panels(len(drawn), height=0.4 + 3.3 * len(drawn), squeeze=False)
    for axes, (name, colour) in zip(
        grid.flat, show.palette(drawn).items(), strict=True
    ):
        show.label(axes, x=f"Lean in {home}", y="Effect on the log-odds", title=name)
        show.word_plot(axes, common[name].lean, common[name].effect, colour=colour)
    show.figure(
        figure,
        caption=f"""What each common stop word does to a model's verdict on {far}, against its lean
        in the corpus that the model learnt from. Negations, and words of contrast and degree such
        as “but” and “too”, are left out. Effects are averaged over seeds, and each panel
        has its own scale.""",
        alt="For each of two models, a scatter plot of stop words, by lean and by effect.",
        source=tampered[tampered.system.isin(drawn)],
    )
    ranked = pd.DataFrame(
        {
            "rank correlation": rows.effect.corr(rows.lean, method="spearman"),
            "words": len(rows),
            "seeds": (tampered.system == name).sum(),
        }
        for name, rows in common.items()
    ).set_axis(list(common))
    show.table(
        ranked,
        formats={"rank correlation": ".2f"},
        caption="""How closely the words' effects follow their leans. Chapter 8 introduces any
        models that are new here.""",
        source=tampered,
    )
    rho = ranked["rank correlation"]
    show.finding(
        rho.min() > 0.5 and BERT_BASE_EPOCH.name in rho,
        """**Word by word, every model has taken on its corpus's habits**, BERT-base included. The
        correlations run from {low:.2f} to {high:.2f}, among words with no evident sentiment, and in
        a domain that the models never saw. This is our most direct evidence for the paper's thesis.
        It is also exploratory: we thought of it after the runs were made. And a pretrained model
        may have met some of these habits before it met this corpus.""",
        otherwise="""The rank correlation of effects with leans runs from {low:.2f} to {high:.2f}.
        This is exploratory.""",
        low=rho.min(),
        high=rho.max(),
    )
else:
    show.say("The word effects are not recorded for {far}.", far=far)

# %% [markdown]
# ## Once more, from another source
#
# <!-- slide
# [figure]
# [sentence]
# -->
#
# One corpus could be a special case, so the paper's appendix repeats the experiment from yelp to
# sst.

# %% tags=["remove-input"]
if own and about(second_source).stands_in_for:
    show.say("To repeat it with your own models, give a `second_source`.")
else:
    places, views = [second_source, *second_targets], ["standard", "ssw", "push"]
    again = store.results(plan.pair, second_source, places, views, seeds=seeds)
    beside_the_paper(again, second_source, "Table B.1", save_as="second_accuracy")
    scores = store.results([counting], second_source, places)
    retention_plot(again, scores, "Figure B.1")
    last = again.domain.iloc[-1]
    second = helpers.compare(runs.by_example(again, "push"), against=0).effects
    ensemble = runs.ensembles(again).set_index(["system", "view", "domain"]).scores
    said = ensemble[rit, "standard", last]
    sag = departures(scores.scores.iloc[-1].scores, said.predictions, said.labels)
    show.finding(
        sag.mean() > 0 and second[rit, last].interval[0] > 0,
        """On {last} the curve of {rit} again lies below the true one, and the push agrees: taken
        one seed at a time, it moves by {push:points} points.""",
        otherwise="On {last}, the push of {rit} is {push} points, {push:side}.",
        last=last,
        rit=rit,
        push=second[rit, last],
    )

# %% [markdown]
# ## Summary
#
# <!-- slide: Summary: three questions
# [sentence]
# [table]
# -->

# %% tags=["remove-input"]
show.finding(
    learnt and far != home and min(pushes[rit, d].interval[0] for d in [home, far]) > 0,
    """**An ordinary model does use stop words, and goes on using them out of domain.** Changing
    nothing else moves {rit} by {at_home:points} points on {home}, and by {away:points} on {far}.
    The intervention bears the paper out.""",
    otherwise="""Changing the stop words alone moves {rit} by {at_home} points on {home}, which is
    {at_home:side}. In the furthest domain, {far}, it moves by {away}.""",
    rit=rit,
    home=home,
    far=far,
    at_home=pushes[rit, home],
    away=pushes[rit, far],
)

# %% [markdown]
# Three questions must not be run together.
#
# | Question | Measure | A model blind to the cue |
# |---|---|---|
# | Does the shortcut **exist**? | the score's AUC for the true labels | plays no part |
# | Are predictions **associated** with it? | departure, and the association | can be accused |
# | Does the model **use** it? | the push, and word effects | scores exactly zero |
#
# These analyses are exploratory, since we chose them after seeing some results.
# {ref}`Chapter 8 <claims-tested>` repeats them on routes that were set aside in advance, and asks
# whether {ref}`pretraining and size <pretraining-and-size>` protect a model. Whether the habit
# costs any accuracy is the business of chapters {ref}`9 <mitigation>` and {ref}`14
# <when-it-hurts>`.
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
#   The AUC of a feature for a model's predictions, among examples that share a true label.
#
# push
#   The mean change in a model's probability of "positive" when a cue is edited up in place of down.
#
# placebo
#   An edit of the same size and kind as the real one, in a random direction.
#
# grammatical push
#   The push, made only with swaps that keep a text's grammar and verdict.
#
# word effect
#   The change in a model's log-odds when a word takes the place of an average stop word.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: perfect-model
# A model is right on every test text. What is its departure? What is its association? Can its push
# be other than zero?
# ```
#
# ```{solution} perfect-model
# :class: dropdown
# Its departure is zero. Its association is undefined, because no two texts share a label and differ
# in prediction. Its push can be anything: stop words may move its probabilities while it gets every
# real text right.
# ```
#
# ```{exercise}
# :label: flipped-answers
# Each of `pushed.scores` has an `up` and a `down`, with `predictions`. On what share of the texts
# of the furthest domain does each model's *answer* change, and in which direction? Average over the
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
# of `swaps.pools`, less the words for which `helpers.text.stopwords.is_negation` is true. Train
# `CountVectorizer` and `MultinomialNB`, as they come, on `store.corpus("starter-rt")`, and push
# that model on the test split.
# ```
#
# ```{solution-start} build-the-push
# :class: dropdown
# ```

# %%
from sklearn.naive_bayes import MultinomialNB

lines, rng = store.corpus("starter-rt"), np.random.default_rng(0)
bayes = make_pipeline(CountVectorizer(), MultinomialNB())
bayes.fit(lines.train.text, lines.train.label)
pools = swaps.pools.drop(filter(is_negation, swaps.pools.index))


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
# :label: push-for-length
# `fit_cue` refuses the cue `"length"`. Design a push for it. What is hard?
# ```
#
# ```{solution} push-for-length
# :class: dropdown
# It needs a longer and a shorter copy that say the same thing. But cutting a review removes
# evidence, and padding adds some. Repeating the text keeps its mixture of words, but no real review
# looks like that. A good answer says what else its intervention changes.
# ```
