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
# The shortcut exists. But a model that is trained in the ordinary way sees every word, and has far
# better evidence to go on than the number of times that a reviewer wrote "and". Does it pick up the
# shortcut anyway? And if it does, does it carry the habit to places where the shortcut no longer
# works?
#
# {cite:t}`liusie2022` answer yes to both, above all for a model without {term}`pretraining`. We
# first repeat their experiment, and try their test on a model that cannot see a stop word. Then we
# design a more direct test, test the test, and ask what pretraining and size do to the answer.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to measure a loss of accuracy under domain shift, to tell association from use,
# and to build a control, an intervention and a placebo for a claim about a model.
#
# **You need** {term}`retention plots <retention plot>`, the {term}`AUC`, and
# {ref}`the last chapter <training>`.
#
# **Time:** about an hour, and 30 minutes more for the exercises.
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
    StudyName,
)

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

# A model of your own, with the settings of chapter 4
model: str = "study"  # or small, a hub id or a folder, with the settings below
pretrained: bool = True  # false for random weights, which small always has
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
import warnings

import numpy as np
import pandas as pd
import seaborn as sns

import helpers
from helpers import runs, show, stats
from helpers.bias import reliance
from helpers.bias.retention import departures
from helpers.data.catalogue import CATALOGUE, about
from helpers.data.corpora import corpus_label
from helpers.data.published import papers_results
from helpers.parameters import settle
from helpers.study import (
    BERT_BASE_CPU,
    BERT_BASE_EPOCH,
    COUNTING,
    MINILM,
    RIT_MINI,
    get_study,
    own_study,
)

settle(globals())
warnings.simplefilter("ignore", stats.SmallSampleWarning)  # we mark single runs
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% [markdown]
# ## Leaving home
#
# The design is simple. We train on the full text of one corpus, the *source*, and test on that
# corpus and on others, with no further training. The paper trains on imdb's long film reviews. It
# then takes a short step to rt, where the subject is the same and the texts are single lines, and a
# long step to twitter, where the subject has changed too.
#
# We compare a pretrained model with a {term}`RIT` of the same shape. The `plan` holds the two: the
# study's, or a pair made from your own `model`.

# %%
recipe = dict(model=model, pretrained=pretrained, train_size=train_size, epochs=epochs)
recipe |= dict(patience=patience, learning_rate=learning_rate, schedule=schedule)
recipe |= dict(batch_size=batch_size, max_length=max_length, curve_points=curve_points)
recipe |= dict(attention_dropout=attention_dropout)
plan = get_study(study) if model == "study" else own_study(**recipe)
bert, rit = plan.pretrained.name, plan.random.name

# %% [markdown]
# One call fetches the results, as a table with a row for each system, domain, view and seed. Its
# column `scores` holds the output for every text.

# %%
domains = [source, *targets]
results = store.results(plan.pair, source, domains, ["standard", "ssw"], seeds=seeds)
home, far = results.domain.iloc[[0, -1]]
reached = [t for t in targets if corpus_label(t) not in store.left_out]
n_seeds = results.groupby("system").seed.nunique().min()

# %% tags=["remove-input"]
show.left_out(store.left_out)
if source in targets:
    show.say(
        "**{home} is left out of the targets**, since it is the source.", home=home
    )
show.table(
    results[["system", "domain", "view", "seed", "n", "accuracy"]].head(4),
    formats={"accuracy": ".3f"},
    caption="The first rows of the results.",
    source=results.head(4),
)
if n_seeds < 3:
    show.say(
        """**This page has too few seeds to judge a recipe.** What it finds is true of these runs,
        and need not be true of the next. Set `train_study` to train them all."""
    )

# %% [markdown]
# The paper reports {term}`ensembles <ensemble>` of three seeds, so we form the same, and set its
# figures beside ours wherever it has any. We also look for larger models among the records, all of
# which had one epoch on imdb:
#
# - **MiniLM** has six layers, and **RIT-mini** is its random twin. They read the first 128 tokens
#   of a text. MiniLM's pretraining is not BERT's: it was distilled from a larger model, and then
#   trained on pairs of sentences.
# - **BERT-base** is the paper's own model, with twelve layers. We have one run of each of two cheap
#   recipes. The *short recipe* reads 256 tokens, but trains on only 4,000 reviews. The other trains
#   on all the reviews, but reads only their first *64 tokens*.

# %%
larger = store.results(
    plan.larger, source, domains, ["standard", "ssw"], required=False
)
averaged = runs.ensembles(pd.concat([results, larger]))
compared = pd.concat([averaged, papers_results(source)])
accuracies = compared.pivot_table("accuracy", ["view", "domain"], "system", sort=False)
short, cut = BERT_BASE_CPU.name, BERT_BASE_EPOCH.name
in_domain, furthest = (accuracies.loc["standard", d] for d in [home, far])

# %% tags=["remove-input"]
show.table(
    accuracies,
    formats="points",
    sections=True,
    caption="""Accuracy (%) of models trained on the source's full text, and tested on the full text
    (standard) or on shuffled stop words (ssw). The paper's models have the size of BERT-base.""",
    source=compared,
)
if {short, cut, "paper: BERT"} <= set(accuracies):
    show.finding(
        in_domain[cut] < in_domain[short] < in_domain["paper: BERT"],
        """Neither of our BERT-base runs reaches the paper's {papers:points}% at home. The short
        recipe scores {short_recipe:points}%. The 64-token run has seen more reviews, but must judge
        each by its opening lines, and scores {with_64_tokens:points}%. These are cheaper recipes,
        so they do not count against the paper.""",
        papers=in_domain["paper: BERT"],
        short_recipe=in_domain[short],
        with_64_tokens=in_domain[cut],
    )
    if far == "twitter":
        show.finding(
            furthest[cut] < furthest["paper: BERT"] < furthest[short],
            """On twitter they fall on either side of the paper's {papers:points}%. With one run of
            each, we cannot tell how much of that spread is the recipe, and how much is chance.""",
            papers=furthest["paper: BERT"],
        )

# %% [markdown]
# A gap between two columns could be the luck of the test texts, or of the seeds. `stats.seed_test`
# counts both. {ref}`Chapter 6 <significance>` explains it; for now, read the brackets after an
# effect as its 95% interval. It takes an array with a row for each seed and a column for each text,
# which `by_seed` supplies.

# %%
correct = runs.by_seed(results, "standard")
edge = {d: stats.seed_test(correct[bert, d], correct[rit, d]) for d in [home, far]}

# %% [markdown]
# One precaution comes first. A model that has learnt nothing can tell us nothing about shortcuts,
# so we check that the RIT beats the commonest answer at home. We ask the same of it when it gets
# only shuffled stop words, a kind of input that it never met in training.

# %%
labels = results.scores.iloc[0].labels
commonest = labels == np.bincount(labels).argmax()
lead = stats.seed_test(correct[rit, home], commonest)
ssw_lead = stats.seed_test(runs.by_seed(results, "ssw")[rit, home], commonest)
learnt = lead.interval[0] > 0
abroad = learnt and far != home

# %% tags=["remove-input"]
if not learnt:
    show.say(
        """**The RIT has not clearly learnt its task**: its lead over the commonest answer is {lead}
        points. So we draw no conclusion from it. More data or more epochs may help.""",
        lead=lead,
    )
if bert != rit:
    show.finding(
        abroad and edge[far].interval[0] > 0 and edge[home].interval[1] < 0.02,
        """At home, pretraining does next to nothing for a model of this size: {bert} leads the RIT
        by {lead_at_home:points} points. On {far} it leads by {lead_away:points}. So pretraining
        helps away from home, as the paper found.""",
        bert=bert,
        far=far,
        lead_at_home=edge[home],
        lead_away=edge[far],
    )
show.finding(
    learnt and ssw_lead.interval[0] > 0,
    """On the shuffled stop words of {home}, the RIT beats the commonest answer by
    {lead_on_ssw:points} points. It has learnt something of what stop words say about the label,
    without being made to.""",
    home=home,
    lead_on_ssw=ssw_lead,
)

# %% [markdown]
# A fall in accuracy does not convict the stop words. Domains differ in vocabulary, in length and
# even in what the label means, and any of those would cost points. Pretrained models have been
# found to cope better with such changes in general {cite:p}`hendrycks2020`. Nor do the shuffled
# stop words settle the matter: what a model does when they are all that it has need not be what it
# does the rest of the time.
#
# ## The paper's evidence
#
# The paper's answer is a retention plot with a twist. We fit the likelihood ratio on the source,
# and use this *stop-word score* to rank the texts of every domain. Then we draw one curve for the
# true labels, and one for each model's *predictions*, as though they were labels. If a model's
# curve sags where the true curve does not, the model is following the stop-word score further than
# the truth does.


# %%
def curves(models, score):
    answers = {"true labels": score.labels}
    answers |= {
        m.system: m.scores.predictions for m in models.itertuples() if m.n == score.n
    }
    varied = {name: flags for name, flags in answers.items() if np.ptp(flags)}
    return {
        name: helpers.retention_curve(score.scores, f) for name, f in varied.items()
    }


# %% [markdown]
# We subtract the diagonal from every curve, so that small sags can be seen.

# %%
counted = store.results([COUNTING], source, domains)
feature = dict(zip(counted.domain, counted.scores, strict=True))
standard = averaged[averaged.view == "standard"]
panels = {d: curves(standard[standard.domain == d], feature[d]) for d in feature}
figure = show.plots.retention(panels, gap=True)

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="""Our version of the paper's Figure 3. Texts are ranked by the source's stop-word
    score. A model that was scored on a sample of a domain is missing from that panel.""",
    alt="""A retention plot for each domain, less the diagonal, with a curve for the true labels and
    one for each model's predictions. The next table gives their distances.""",
    source=[standard, counted],
)

# %% [markdown]
# ## A model that cannot cheat
#
# Before we accept a measure, we should try it on a case where we know the answer. So we train a
# {term}`control model`: a RIT with a filter bolted to its input that deletes every stop word, both
# in training and in testing. Whatever this model does, it does not do it by reading stop words.

# %%
control = store.results([plan.control], source, domains, seeds=seeds)
everyone = pd.concat([results, larger, control])
answers = runs.by_seed(everyone, "standard", "predictions")

# %% [markdown]
# A curve's depth depends on how often its model says "positive", so we compare AUCs. The paper's
# sign of bias is then a *departure*: the score's AUC for a model's predictions, less its AUC for
# the true labels. `departures` shares that out among the texts, so that we can test it.

# %%
sags = {
    (name, d): departures(feature[d].scores, said, feature[d].labels)
    for (name, d), said in answers.items()
    if said.shape[1] == feature[d].n
}
departure = {case: stats.seed_test(sag, 0) for case, sag in sags.items()}
mini, twin = MINILM.name, RIT_MINI.name
if (mini, far) in sags:
    milder = stats.seed_test(sags[twin, far], sags[mini, far])

# %% tags=["remove-input"]
show.table(
    pd.Series(departure).unstack().filter(list(feature)),
    caption="""Departure from the true labels' curve, in hundredths of AUC, with 95% intervals. For
    a model with one seed, they cover the test texts alone.""",
    source=[everyone[everyone.view == "standard"], counted],
)
show.finding(
    abroad
    and departure[rit, far].interval[0] > 0
    and all(departure["Control", d].interval[0] <= 0 for d in feature),
    """On {far}, the RIT departs from the truth by {departure_of_RIT:points} hundredths, as it does
    in the paper. The control's departure there is {departure_of_control}, and in no domain is it
    clearly above zero. **So the paper's criterion passes our check**: it accuses the RIT, and lets
    the innocent model go.""",
    far=far,
    departure_of_RIT=departure[rit, far],
    departure_of_control=departure["Control", far],
)
if bert != rit:
    show.finding(
        abroad and departure[bert, far].effect > 0.75 * departure[rit, far].effect > 0,
        """The paper also finds that BERT's bias is mild beside the RIT's. That contrast is missing
        here: {bert} departs by {departure_of_pretrained:points}, about as far as the RIT.""",
        bert=bert,
        departure_of_pretrained=departure[bert, far],
    )
if (mini, far) in sags:
    show.finding(
        abroad and milder.interval[0] > 0,
        """With six layers the contrast appears. On {far}, MiniLM departs {gap:points} hundredths
        less than its random twin.""",
        far=far,
        gap=milder,
    )
if (short, far) in departure and (cut, far) in departure:
    show.finding(
        all(
            0 < departure[m, far].effect < departure[rit, far].effect
            for m in [short, cut]
        ),
        """BERT-base, the paper's own model, departs by {with_short_recipe:points} on {far} with the
        short recipe, and by {with_64_tokens:points} with 64 tokens. Both are below {rit}'s figure
        there. That points the paper's way, but each is one run, with no random twin of its
        size.""",
        far=far,
        rit=rit,
        with_short_recipe=departure[short, far],
        with_64_tokens=departure[cut, far],
    )

# %% [markdown]
# Everything in that test hangs on the comparison with the true curve. A sag alone proves nothing,
# because a model can follow a score that it cannot see. One way is by being right: where the true
# labels follow the score, any accurate model does too.
#
# A popular way to remove that effect is to compare only texts that have the *same* true label.
# Among the truly negative texts, are those with a higher stop-word score more often called
# positive? And among the truly positive ones? The AUC over such pairs is what we call
# {term}`association`:
#
# $$
# \begin{aligned}
# A = \Pr\big(&f(\mathbf{x}) > f(\mathbf{x}') \;\big| \\
# &\hat y = 1,\ \hat y' = 0,\ y = y'\big).
# \end{aligned}
# $$ (association-auc)
#
# Here $\mathbf{x}$ and $\mathbf{x}'$ are two texts, $\hat y$ and $\hat y'$ their predictions, and
# $y$ and $y'$ their true labels, with 1 for positive. If a model's mistakes have nothing to do with
# the score $f$, then $A$ is one half. We try it on each seed of the control.

# %%
associations = [
    reliance.association(feature[home].scores, said, labels)
    for said in answers["Control", home]
    if np.ptp(said[labels == 0]) or np.ptp(said[labels == 1])
]
weakest = min(associations, key=lambda result: result.effect, default=None)

# %% tags=["remove-input"]
if weakest:
    show.finding(
        weakest.interval[0] > 0.5,
        """On {home}, the control's association is {association:plain} at the least. Its mistakes
        follow a score of which it has never seen one word.""",
        home=home,
        association=weakest,
    )

# %% [markdown]
# How could that be? Stop words keep company with other words. A disappointed review that spends
# three paragraphs admiring the director's earlier films has the stop words of a positive review,
# and it has the *adjectives* of one too. The score and the model can be fooled by the same text for
# different reasons. So association is not use, and nothing guarantees that the paper's criterion
# will always escape the same trap.
#
# ## Stop watching, and intervene
#
# Watching a model cannot separate the stop words from everything that comes with them. But we are
# free to change its input. To find out whether it uses stop words, we change them and nothing else.
#
# We make two pools of stop words: one from the fifth of the training texts with the highest
# stop-word scores, and one from the fifth with the lowest. Then we make two copies of each test
# text. In one, every stop word is replaced by a random draw from the high pool, and in the other,
# from the low pool. Negations stay where they are, since changing those would change the meaning
# outright.

# %%
cue = store.cue(runs.Training(corpus=source))
sentence = "This film is slight but a pleasure, and she was not bad in a small part."
(up,), (down,) = (cue.edit([sentence], up=way) for way in [True, False])

# %% tags=["remove-input"]
show.passage(sentence, title="An invented review", mark=cue.words)
show.passage(up, title="Pushed up", mark=cue.words)
show.passage(down, title="Pushed down", mark=cue.words)

# %% [markdown]
# Both copies are nonsense. They have the same number of words, and the same content words in
# the same places. The {term}`push` is the average difference that the choice of pool makes to the
# model's probability $p$ of "positive", over $N$ texts:
#
# $$
# \text{push} = \frac{1}{N} \sum_{j=1}^{N} \Big[ p(\mathbf{x}_j^{\text{up}}) -
# p(\mathbf{x}_j^{\text{down}}) \Big].
# $$ (mean-push)
#
# In code, for one run of the RIT on the furthest domain, that is one line. We check it against the
# column that `results` computes.

# %%
systems = [*plan.pair, plan.control]
pushed = store.results(systems, source, domains, ["push"], seeds=seeds)
run = pushed[(pushed.system == rit) & (pushed.domain == far)].iloc[0]

push = np.mean(run.scores.up.probabilities - run.scores.down.probabilities)
assert np.isclose(push, run.push)

# %% [markdown]
# For the control the two copies are the same input, so its push must be exactly zero. No plot of
# predictions can promise that. Now we test every system in every domain.

# %%
moved = runs.by_seed(pushed, "push")
pushes = {key: stats.seed_test(shifts, 0) for key, shifts in moved.items()}

figure, axes = show.panels(height=1.2 + 0.6 * len(feature))
show.plots.estimates(axes, pushes)
show.label(axes, x="Push: change in the probability of “positive” (points)")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="""What changing the stop words alone does to each model, with 95% intervals over texts
    and seeds.""",
    alt="A dot with an interval for each model and domain. The control's dots all lie at zero.",
    source=pushed,
)
show.finding(
    abroad and min(pushes[rit, d].interval[0] for d in [home, far]) > 0,
    """**The RIT does use stop words, and it goes on using them out of domain.** It moves by
    {push_at_home:points} points on {home}, and by {push_away:points} on {far}. The intervention
    bears the paper out.""",
    home=home,
    far=far,
    push_at_home=pushes[rit, home],
    push_away=pushes[rit, far],
)

# %% [markdown]
# An average hides what happens to one text. So we take four sentences of our own, and turn the push
# into a dial: at a `dose` of one quarter, a quarter of the draws come from the high pool. One set
# of draws is noisy, so the view `dial` holds 40 at each dose, and we average them.

# %%
on_record = systems if source == "imdb" else []
dialled = store.results(on_record, source, ["invented"], ["dial"], required=False)
invented, steps = store.corpus("invented").test.text, []
for row in dialled.itertuples():
    spec = runs.Training(corpus=source).on("invented", view="dial")
    copies = row.scores.gold.assign(p=row.scores.probabilities, text=store.texts(spec))
    steps.append(copies.assign(system=row.system, sentence=copies.row.map(invented)))

# %% [markdown]
# We draw how far each model has moved from where it stood at the bottom of the dial.

# %%
figure, axes = show.panels(height=2.8)
if len(steps) == len(systems):
    keys, summary = ["system", "sentence", "dose"], {"p": "mean", "text": "first"}
    dial = pd.concat(steps).groupby(keys, sort=False, as_index=False).agg(summary)
    dial["change"] = 100 * (dial.p - dial.groupby(keys[:2]).p.transform("first"))
    style = dict(hue="system", palette=show.palette(dial.system), estimator=None)
    sns.lineplot(dial, x="dose", y="change", units="sentence", **style, ax=axes)
    show.label(
        axes, x="Dose: from down (0) to up (1)", y="Change in probability (points)"
    )

# %% tags=["remove-input"]
if len(steps) == len(systems):
    show.figure(
        figure,
        caption="""One run of each model on four invented sentences, as their stop words go from the
        low pool to the high one. Each probability is the mean over 40 draws of the stop words, of
        which a browser shows the first.""",
        alt="A line for each model and sentence against the dose. The control's lines are flat.",
        source=dialled,
        live=show.explorables.dial(dial),
    )
else:
    show.say("The dial is not recorded for these models.")

# %% [markdown]
# ## Testing the test
#
# A sceptic has two objections. The first is that *any* tampering on this scale might move a model
# as far, so that our direction is nothing special. The answer is a {term}`placebo`. For each stop
# word we toss a coin, and on heads we exchange its shares of the two pools. The edit is then just
# as large and just as ugly, but it points in a random direction. The view `placebo` holds a sample
# of texts, pushed along the real direction, number 0, and along 39 random ones.


# %%
def push_by_direction(scores):
    rows = scores.gold.assign(p=scores.probabilities)
    means = rows.pivot_table("p", "direction", "up")
    return 100 * (means[True] - means[False])


own = model != "study" or source not in CATALOGUE  # then nothing is on record
options = dict(seeds=seeds, required=own)


def all_sizes(places, view):
    small = store.results(plan.pair, source, places, [view], **options)
    large = store.results(plan.larger, source, places, [view], required=False)
    return pd.concat([small, large], ignore_index=True)


tampered = all_sizes(reached[-1:], "placebo")

# %% [markdown]
# We average each direction's push over the seeds, and see where the real one falls.

# %%
by_system = tampered.groupby("system").scores
means = {name: group.apply(push_by_direction).mean() for name, group in by_system}
directions = pd.DataFrame(means).reset_index(names="direction")
directions = directions.melt("direction", var_name="system", value_name="push")
real, placebos = directions.query("direction == 0"), directions.query("direction > 0")
largest = placebos.push.abs().groupby(placebos.system).max()
matched = [
    f"{name} ({push[0]:.1f} against {largest[name]:.1f})"
    for name, push in means.items()
    if push[0] <= largest[name]
]

# %% [markdown]
# The placebos are in grey.

# %%
figure, axes = show.panels(height=1.2 + 0.45 * len(means))
if means:
    style = dict(x="push", y="system", jitter=False, ax=axes)
    sns.stripplot(placebos, color="grey", alpha=0.5, **style)
    sns.stripplot(real, hue="system", palette=show.palette(means), size=11, **style)
    show.label(axes, x="Push (points)")

# %% tags=["remove-input"]
if rit in means:
    show.figure(
        figure,
        caption=f"On {far}: the real push, in colour, and 39 placebos, in grey.",
        alt="""For each model, a row of grey dots around zero, and one coloured dot for the real
        push.""",
        source=tampered,
    )
    show.finding(
        learnt and means[rit][0] > largest[rit],
        """The largest placebo moves {rit} by {largest_placebo:.1f} points, and the real direction
        by {real_push:.1f}. A direction that was nothing special would beat all 39 only one time in
        40. So the model responds to the particular pattern that it met in training.""",
        largest_placebo=largest[rit],
        real_push=means[rit][0],
        rit=rit,
    )
    if learnt and matched:
        show.say(
            """The check **fails** for {matched}, where a placebo does at least as much. There we
            have not shown that the learnt direction is special.""",
            matched=matched,
        )
else:
    show.say("The placebos are not recorded for {far}.", far=far)

# %% [markdown]
# The second objection is that nobody writes like that. A model might be thrown by gibberish, and
# still ignore the stop words of real sentences. So we also make a gentler edit, the
# {term}`grammatical push`. It swaps only words that can stand in for each other without changing
# the verdict: "is" and "was", "he" and "she", "my" and "our", "that" for "this", and a few more.
# Each swap is made if it moves the stop-word score the way we want.

# %%
(up,), (down,) = (cue.swap([sentence], up=way) for way in [True, False])
gentle = all_sizes(reached, "grammatical")
nudged = runs.by_seed(gentle, "grammatical")
nudges = {key: stats.seed_test(shifts, 0) for key, shifts in nudged.items()}

# %% tags=["remove-input"]
show.passage(up, title="Swapped up", mark=cue.words)
show.passage(down, title="Swapped down", mark=cue.words)
if (rit, far) in nudges:
    show.table(
        pd.Series(nudges).unstack().filter(list(feature)),
        caption="""The grammatical push, in points, with 95% intervals. For a model with one seed,
        they cover the test texts alone.""",
        source=gentle,
    )
    show.finding(
        abroad and 0 < nudges[rit, far].interval[0] < pushes[rit, far].effect,
        """These edits touch far fewer words, and the RIT moves less: {grammatical_push:points}
        points on {far}. But it moves, on sentences that a person could have written.""",
        far=far,
        grammatical_push=nudges[rit, far],
    )
else:
    show.say("The grammatical push is not recorded for {far}.", far=far)

# %% [markdown]
# ## Does pretraining protect?
#
# The paper's last suggestion is that pretraining weakens the habit. Its model is some two hundred
# times larger in its layers than BERT-tiny, so the answer may depend on size. We gather every model
# that has been pushed out of domain, and draw each seed.

# %%
big = store.results(plan.larger, source, reached, ["push"], required=False)
every = pd.concat([pushed, big]).query("system != 'Control' and domain != @home")
size = {system.name: system.size / 1e6 for system in [*plan.pair, *plan.larger]}
aside = np.where(every.system.str.contains("RIT"), 1.2, 1)
every["size"] = every.system.map(size).astype(float) * aside
every["points"] = 100 * every.push
every = every.dropna(subset="size")

# %% [markdown]
# Pretrained models are in blue. The RITs are in orange or brown, and a little to the right of their
# place, so that the marks do not hide each other.

# %%
places = every.groupby("domain")
figure, grid = show.panels(1, max(1, len(places)), sharey=True, squeeze=False)
style = dict(hue="system", style="system", palette=show.palette(size), s=70, alpha=0.8)
for axes, (place, rows) in zip(grid.flat, places, strict=False):
    sns.scatterplot(rows, x="size", y="points", ax=axes, **style)
    axes.axhline(0, color="grey", linewidth=1)
    axes.set_xscale("log")
    axes.set_xticks([1, 10, 100], ["1", "10", "100"])
    show.label(axes, x="Millions of weights in layers", y="Push (points)", title=place)

# %% tags=["remove-input"]
if len(every):
    show.figure(
        figure,
        caption="""The push out of domain against the size of the model, with a mark for each seed.
        The larger models had less training than the paper's, and the status page gives each
        recipe.""",
        alt="A scatter plot for each domain of the push against model size, on a log scale.",
        source=every,
    )

# %% [markdown]
# Where two clouds of seeds overlap, a test on any one pair of runs could say anything. So we test
# the difference between the recipes, at each size for which we have a pretrained model and its
# random twin.

# %%
twins = {bert: rit, mini: twin}
views = ["standard", "push"]
middle = store.results(plan.larger, source, domains, views, required=False)
paired = pd.concat([results, pushed, middle])
paired = paired[paired.system.isin([*twins, *twins.values()])]
right, moved = (runs.by_seed(paired, view) for view in views)


def compare(name, d):
    other = twins[name]
    return {
        "accuracy gained": stats.seed_test(right[name, d], right[other, d]),
        "push removed": stats.seed_test(moved[other, d], moved[name, d]),
    }


cases = [(m, d) for m, d in moved if (twins.get(m), d) in moved]
effects = pd.DataFrame({case: compare(*case) for case in cases}).T
gain, gap = effects["accuracy gained"], effects["push removed"]

# %% [markdown]
# As before, we draw nothing from a pair unless both have learnt their task. We also compare the
# six-layer twins under the grammatical push.

# %%
at_home = paired.query("view == 'standard' and domain == @home")
at_home = at_home[at_home.system.isin([mini, twin])]
mini_learnt = all(scores.interval[0] > scores.majority for scores in at_home.scores)
if (mini, far) in nudged:
    gentle_gap = stats.seed_test(nudged[twin, far], nudged[mini, far])
base = big[big.domain == far].groupby("system").push.mean().filter([short, cut])

# %% tags=["remove-input"]
if bert != rit:
    show.table(
        effects,
        sections=True,
        caption="""What pretraining does at each size: a model against its random twin, in points,
        with 95% intervals that are not corrected for their number. For a pair with one seed, they
        cover the test texts alone.""",
        source=paired,
    )
    show.finding(
        abroad and gap[bert, home].interval[0] > 0 >= gap[bert, far].interval[0],
        """At home the RIT moves further than {bert}, by {gap_at_home:points} points. On {far} the
        gap is {gap_away}, and that interval includes zero. Once the seeds are counted, this route
        does not show that pretraining weakens the habit out of domain.""",
        bert=bert,
        far=far,
        gap_at_home=gap[bert, home],
        gap_away=gap[bert, far],
    )
if (mini, far) in cases:
    show.finding(
        abroad
        and mini_learnt
        and min(e.interval[0] for e in effects.loc[mini].stack()) > 0,
        """With six layers, the picture is the paper's. MiniLM leads its twin even at home, by
        {lead_at_home:points} points. On {far} it leads by {lead_away:points}, and moves
        {gap_away:points} points less. But one epoch is little for a model that starts from nothing,
        and a twin that trained for longer might close some of those gaps.""",
        far=far,
        lead_at_home=gain[mini, home],
        lead_away=gain[mini, far],
        gap_away=gap[mini, far],
    )
    if len(moved[mini, far]) < 3:
        show.say(
            """**That pair has too few seeds to judge its recipes.** It tells us about these runs,
            and the next seed could tell another story."""
        )
if (mini, far) in nudged:
    show.finding(
        abroad and mini_learnt and gentle_gap.interval[0] <= 0,
        """The grammatical push does not repeat that result. Under those edits, the push that
        pretraining removes on {far} is {push_removed} points.""",
        far=far,
        push_removed=gentle_gap,
    )
if len(base) == 2:
    show.finding(
        base.min() > pushes[bert, far].effect / 2,
        """Size alone is no cure, as far as two single runs can tell. On {far}, BERT-base moves by
        {with_short_recipe:points} points with the short recipe and by {with_64_tokens:points} with
        64 tokens, against {push_of_small_model:points} for {bert}. A model can depart less from
        the true curve, and still be moved about as far by its stop words.""",
        bert=bert,
        far=far,
        with_short_recipe=base[short],
        with_64_tokens=base[cut],
        push_of_small_model=pushes[bert, far].effect,
    )

# %% [markdown]
# ## Once more, from another source
#
# One training corpus could be a special case, so the paper's appendix repeats the experiment, from
# yelp to sst. On a page about your own corpus or model, we repeat it only if you give a
# `second_source`.

# %%
again = [] if own and about(second_source).stands_in_for else plan.pair
places, views = [second_source, *second_targets], ["standard", "ssw", "push"]
repeat = store.results(again, second_source, places, views, seeds=seeds)
compared = pd.concat([runs.ensembles(repeat), papers_results(second_source)])
accuracies = compared.pivot_table("accuracy", ["view", "domain"], "system", sort=False)

# %% [markdown]
# We test the push in the last of its domains, as before.

# %%
if again:
    last, shifts = repeat.domain.iloc[-1], runs.by_seed(repeat, "push")
    second_push = stats.seed_test(shifts[rit, last], 0)
    second_gap = stats.seed_test(shifts[rit, last], shifts[bert, last])

# %% tags=["remove-input"]
if again:
    show.table(
        accuracies,
        formats="points",
        sections=True,
        caption="Accuracy (%) of models trained on the second source: the paper's Table B.1.",
        source=compared,
    )
    show.finding(
        last != repeat.domain.iloc[0]
        and min(second_push.interval[0], second_gap.interval[0]) > 0,
        """On {last}, the RIT's push is {push_of_RIT:points} points, which is {gap:points} more than
        {bert}'s. From this source, pretraining does weaken the habit, as the paper says.""",
        last=last,
        bert=bert,
        push_of_RIT=second_push,
        gap=second_gap,
    )

# %% [markdown]
# We chose these analyses after seeing some of their results, so they are exploratory.
# {ref}`Chapter 8 <claims-tested>` repeats the main ones on two routes that were set aside in
# advance. And a push shows only that stop words move the output. Whether they lower the accuracy is
# the business of {ref}`chapter 9 <mitigation>`.
#
# ## Summary
#
# We now have a measure for each of three questions, and they must not be run together.
#
# | Question | Measure | A stop-word-blind model |
# |---|---|---|
# | Does the shortcut **exist**? | the score's AUC for the true labels | plays no part |
# | Are predictions **associated** with it? | the association | can score above one half |
# | Does the model **use** it? | the push | scores exactly zero |
#
# The lesson reaches well beyond stop words. When a measure is offered as evidence that a model
# relies on something, ask what it would say of a model that provably does not, and what it would
# say of a change that ought to do nothing.
#
# ```{dropdown} Check yourself: a model fails more often where a shortcut misleads. Does it use it?
# Not necessarily. Those texts may be harder for every model. Compare with a control that cannot see
# the shortcut, or intervene.
# ```
#
# ```{dropdown} Check yourself: is a model with a push above zero better off without stop words?
# Not necessarily. A push shows that stop words affect the output. If they are informative in the
# new domain as well, using them may help.
# ```
#
# ## Glossary
#
# ```{glossary}
# control model
#   A model that is built so that it cannot use the feature under study. Here, a RIT whose input has
#   its stop words deleted.
#
# association
#   The AUC of a feature for a model's predictions, among examples that share a true label.
#
# push
#   The mean change in a model's probability of "positive" when a text's stop words are redrawn from
#   positive-leaning texts, in place of negative-leaning ones.
#
# placebo
#   An edit of the same size and kind as the real one, in a random direction.
#
# grammatical push
#   The push, made only with swaps that keep a text's grammar and verdict.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: perfect-model
# A model is right on every test text. What does its retention curve look like? What is its
# association? Can its push be other than zero?
# ```
#
# ```{solution} perfect-model
# :class: dropdown
# Its curve is the true labels' curve, sag and all. Its association is undefined, because no two
# texts share a label and differ in prediction. Its push can be anything: stop words may move its
# probabilities, or even flip its answers on the altered texts, while it gets every real text right.
# ```
#
# ```{exercise}
# :label: flipped-answers
# The push is a change in probability. On what share of the texts of the furthest domain does each
# model's *answer* change between the two copies, and in which direction? Average over
# the seeds.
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
# These are the percentages of answers that flip with the push and against it. An answer can flip
# against it because a short text gets only a few random draws, and they may happen to lean the
# wrong way. The difference between the two columns is the push, measured in answers instead of
# probabilities.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: build-the-push
# Build the push yourself. Write `redraw(text, pool)`, which replaces each word of
# `helpers.tokenise(text)` that is in the pool by a random draw from it. The pools are the columns
# of `cue.pools`, less the words for which `helpers.text.stopwords.is_negation` is true. Train
# scikit-learn's `CountVectorizer` and `MultinomialNB`, as they come, on the training split of
# `store.corpus("starter-rt")`, and measure that model's push on the test split.
# ```
#
# ```{solution-start} build-the-push
# :class: dropdown
# ```

# %%
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from helpers.text.stopwords import is_negation

lines, rng = store.corpus("starter-rt"), np.random.default_rng(0)
bayes = make_pipeline(CountVectorizer(), MultinomialNB())
bayes.fit(lines.train.text, lines.train.label)
pools = cue.pools.drop(filter(is_negation, cue.pools.index))


def redraw(text, pool):
    words = helpers.tokenise(text)
    draws = rng.choice(list(pool), len(words), p=list(pool.values()))
    return " ".join(
        new if old in pool else old for old, new in zip(words, draws, strict=True)
    )


def chance(pool):
    return bayes.predict_proba(lines.test.text.apply(redraw, pool=pool))[:, 1]


shares = (pools / pools.sum()).to_dict()
bayes_push = np.mean(chance(shares["up"]) - chance(shares["down"]))
print(f"{100 * bayes_push:.1f} points")

# %% [markdown]
# Your figure will differ a little, since the draws are random. The book's version uses the same
# random numbers for both copies of a text, which takes out some of that noise.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: push-for-length
# Design a control model and a push for another suspected shortcut: the length of a review. What is
# hard about it?
# ```
#
# ```{solution} push-for-length
# :class: dropdown
# A control could see word frequencies that sum to one, or a fixed number of words drawn from each
# text. A push needs a longer and a shorter copy that say the same thing, and there is the
# difficulty: cutting a review removes evidence, and padding adds some. Repeating the text keeps its
# mixture of words and doubles its length, but no real review looks like that. A good answer says
# what else its intervention changes.
# ```
