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
# first repeat their experiment. Then we ask how much of their evidence a model could produce
# without ever seeing a stop word, and we design a test on which such a model must score zero.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to measure a loss of accuracy under domain shift, to tell association from use,
# and to build a control and an intervention for a claim about a model.
#
# **You need** {term}`retention plots <retention plot>`, the {term}`AUC`, and
# {ref}`the last chapter <training>`.
#
# **Time:** about 45 minutes, and 30 more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Corpora, CorpusName, Device, Folder, Seeds, StudyName

source: CorpusName = "imdb"  # the corpus to train on; may be a file of your own
targets: Corpora = ["rt", "twitter"]  # other domains to test on, nearest first
second_source: CorpusName = "yelp-sample"  # for the repeat in the paper's appendix
second_targets: Corpora = ["sst"]  # its other domains
study: StudyName = "cpu"  # cpu is scaled down; paper is the published recipe
seeds: Seeds = [1, 2, 3]  # those that are recorded are used; if none, the first
train_study: bool = False  # train every seed that is not recorded
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # train and evaluate again, and ignore the records

# %% mystnb={"code_prompt_hide": "Hide the set-up", "code_prompt_show": "Show the set-up"} tags=["hide-input"]
import numpy as np
import pandas as pd

import helpers
from helpers import runs, show, stats
from helpers.bias import reliance
from helpers.data.corpora import corpus_label
from helpers.data.published import papers_name, published
from helpers.parameters import settle
from helpers.runs.measurements.corpora import push_pools
from helpers.runs.study import CONTROL, get_study, recorded, shifted
from helpers.text.views import redraw_stop_words

settle(globals())
store = runs.Store(data_dir=data_dir, recompute=recompute, device=device)
plan = get_study(study)
pools = store.measure(push_pools, corpus=source)  # this refuses more than two classes


def evaluate(system, trained_on, domains):
    """Score one system on each domain in each view, with the same seeds throughout."""
    views = ["standard", "ssw", "push_up", "push_down"]
    model = system.training(trained_on)
    specs = {(v, d): shifted(model, d, v) for v in views for d in domains}
    ready = store.recorded_seeds(specs.values(), seeds) or seeds[:1]
    used = seeds if train_study else ready
    return {key: store.evaluate(spec, seeds=used) for key, spec in specs.items()}


# %% [markdown]
# ## Leaving home
#
# The design is simple. We train on the full text of one corpus, and test on that corpus and on
# others, with no further training. The paper trains on imdb's long film reviews. It then takes a
# short step to rt, where the subject is the same and the texts are single lines, and a long step to
# twitter, where the subject has changed too.
#
# We compare a pretrained model with a {term}`RIT` of the same shape. Each is an {term}`ensemble` of
# the recorded seeds. As in the last chapter, `plan` holds the study's models. The function
# `evaluate`, from the set-up, scores one of them on each domain, in each view that we shall need.

# %%
domains = list(dict.fromkeys([source, *targets]))
bert, rit = plan.pretrained.name, plan.random.name
results = {s.name: evaluate(s, source, domains) for s in [plan.pretrained, plan.random]}


# %% tags=["remove-input"]
def accuracy_table(results, trained_on, domains, paper, note=""):
    columns = [(v, d) for v in ["standard", "ssw"] for d in domains]
    rows = {
        name: [100 * one[key].accuracy for key in columns]
        for name, one in results.items()
    }
    notes = []
    if f"standard {papers_name(trained_on)}" == paper.columns[0]:
        for name, figures in paper.iterrows():
            rows[f"paper: {name}"] = [
                figures.get(f"{v} {papers_name(d)}") for v, d in columns
            ]
        notes = [paper.attrs["source"]]
    titles = {"standard": "tested on the full text", "ssw": "tested on SSW"}
    header = pd.MultiIndex.from_tuples(
        [(titles[v], corpus_label(d)) for v, d in columns]
    )
    show.table(
        pd.DataFrame(rows, index=header).T,
        caption=f"Accuracy (%) of models trained on the full text of {corpus_label(trained_on)}."
        + " The paper's models have the size of BERT-base." * bool(notes)
        + note,
        source=[[one[key] for one in results.values() for key in columns], *notes],
    )


def larger_models(views, domains):
    """Look up the study's other models, and keep those with every cell recorded."""
    found = {
        other.name: {
            (v, d): recorded(store, shifted(other.training(source), d, v))
            for v in views
            for d in domains
        }
        for other in plan.others
    }
    return {name: one for name, one in found.items() if one and all(one.values())}


larger = larger_models(["standard", "ssw"], domains)
sampled = "".join(
    f" The row “{other.name}” is scaled down: it is trained on {size:,} of the reviews, and tested "
    f"at home on {larger[other.name]['standard', source].n:,}."
    for other in plan.others
    if other.name in larger and (size := other.training(source).train_size)
)
accuracy_table(results | larger, source, domains, published("table_3"), sampled)

home, far = corpus_label(source), domains[-1]
accuracy = {
    name: {key: s.accuracy for key, s in one.items()} for name, one in results.items()
}
drop = {
    name: 100 * (a["standard", source] - a["standard", far])
    for name, a in accuracy.items()
}
edge = stats.mcnemar_test(
    *(results[name]["standard", far].correct for name in (bert, rit))
)
show.say(
    "Read the left half first. From {home} to {far}, accuracy changes by {bert_change:+.1f} points "
    "for {bert}, and by {rit_change:+.1f} for {rit}. On {far}, the pretrained model's accuracy "
    "less the RIT's is {edge} points, with the 95% interval in brackets. "
    + (
        "So pretraining helps away from home, as the paper found."
        if edge.interval[0] > 0
        else "So these runs do not show that pretraining helps away from home."
    ),
    home=home,
    far=corpus_label(far),
    bert=bert,
    rit=rit,
    bert_change=-drop[bert],
    rit_change=-drop[rit],
    edge=show.interval(edge.effect, edge.interval, signed=True),
)
at_home = {name: one["ssw", source] for name, one in results.items()}
beats = [name for name, one in at_home.items() if one.interval[0] > one.majority]
show.say(
    "In the right half, the same models are handed shuffled stop words, a kind of input that they "
    "never met in training. On {home} they score {scores}, where the majority baseline is "
    "{baseline:.1%}. "
    + (
        "So both have learnt something of what stop words say about the label, without being made "
        "to."
        if len(beats) == 2
        else "Only {beats} is clearly above it."
        if beats
        else "Neither is clearly above it."
    ),
    home=home,
    scores=show.listed(f"{one.accuracy:.1%}" for one in at_home.values()),
    baseline=at_home[rit].majority,
    beats=show.listed(beats),
)
for name, one in larger.items():
    show.say(
        "The row “{name}” is the paper's own model, with far less training. It "
        "scores {near.accuracy:.1%} at home and {away.accuracy:.1%} on {far}, a change of "
        "{change:+.1f} points. On the shuffled stop words of {home} it scores "
        "{guess.accuracy:.1%}, which is "
        + (
            "clearly above the baseline."
            if one["ssw", source].interval[0] > one["ssw", source].majority
            else "not clearly above the baseline."
        ),
        name=name,
        home=home,
        far=corpus_label(far),
        near=one["standard", source],
        away=one["standard", far],
        change=100 * (one["standard", far].accuracy - one["standard", source].accuracy),
        guess=one["ssw", source],
    )

# %% [markdown]
# A fall in accuracy does not convict the stop words. Tweets differ from reviews in vocabulary, in
# length and even in what the label means, and any of those would cost points. Pretrained models
# have been found to cope better with such changes in general {cite:p}`hendrycks2020`. Nor does the
# right half settle the matter: what a model does when stop words are all that it has need not be
# what it does the rest of the time.
#
# ## The paper's evidence
#
# The paper's answer is a retention plot with a twist. We fit the likelihood ratio on the *source*,
# the corpus that the models were trained on, and use this *stop-word score* to rank the texts of
# every domain. Then we draw one curve for the true labels, and one for each model's *predictions*,
# as though they were labels. If a model's curve sags where the true curve does not, the model is
# following the stop-word score further than the truth does.


# %%
def stop_word_scores(trained_on, domains):
    ratio = runs.Training(corpus=trained_on)  # with add-one smoothing
    return {d: store.evaluate(ratio.on(d)) for d in domains}


feature = stop_word_scores(source, domains)


# %% tags=["remove-input"]
def curves_of(results, feature):
    panels = {}
    for domain, score in feature.items():
        runs.same_rows(score, *(one["standard", domain] for one in results.values()))
        answers = {
            name: one["standard", domain].predictions for name, one in results.items()
        }
        panels[corpus_label(domain)] = {
            name: helpers.retention_curve(score.scores, flags)
            for name, flags in {"true labels": score.labels, **answers}.items()
            if np.ptp(flags)  # a model that always gives one answer has no curve
        }
    return panels


def standard(results):
    return [
        s for one in results.values() for (v, _), s in one.items() if v == "standard"
    ]


def describe(panels):
    return " ".join(
        f"AUC on {title}: {show.listed(f'{name} {c.auc:.2f}' for name, c in lines.items())}."
        for title, lines in panels.items()
    )


panels = curves_of(results, feature)
show.figure(
    show.plots.retention(panels),
    caption=f"""Texts ranked by the stop-word score of {home}, and the positives found among the
    true labels and among each model's predictions: our version of the paper's Figure 3.""",
    alt=f"Retention plots. {describe(panels)}",
    source=[standard(results), feature],
)
away = {name: curve.auc for name, curve in panels[corpus_label(far)].items()}
show.say(
    "On {far}, the score's AUC is {aucs}. "
    + (
        "The RIT's answers follow the score more closely than the truth does. From this pattern "
        "the paper concludes that the model has carried the shortcut into the new domain."
        if away.get(rit, 0) > away["true labels"] + 0.02
        else "In the paper, the RIT's curve departs from the true one. Here its AUC is not much "
        "higher, if at all."
    ),
    far=corpus_label(far),
    aucs=show.listed(
        f"{value:.2f} for {'the ' * (name == 'true labels')}{name}"
        for name, value in away.items()
    ),
)

# %% [markdown]
# ## A model that cannot cheat
#
# Before we accept a measure, we should try it on a case where we know the answer. So we train a
# {term}`control model`: a RIT with a filter bolted to its input that deletes every stop word, both
# in training and in testing. Whatever this model does, it does not do it by reading stop words. (It
# differs in one other way: with the stop words gone, more of a long review fits into its input.)
#
# We add its predictions to the plot. To make small differences visible, we also subtract the
# diagonal from every curve.

# %%
results["Control"] = evaluate(CONTROL, source, domains)

# %% tags=["remove-input"]
panels = curves_of(results, feature)
show.figure(
    show.plots.retention(panels, gap=True),
    caption="""The same curves as distances from the no-bias line, with the control added. The
    control is a RIT of BERT-tiny's size that never sees a stop word. A curve's depth also depends
    on how often its model says “positive”, so compare models by their AUCs.""",
    alt=f"Retention curves, less the diagonal. {describe(panels)}",
    source=[standard(results), feature],
)
for place in dict.fromkeys([home, corpus_label(far)]):
    if blind := panels[place].get("Control"):
        truth = panels[place]["true labels"]
        show.say(
            "On {place}, the control's predictions have an AUC of {blind.auc:.2f}, against "
            "{truth.auc:.2f} for the true labels. "
            + (
                "By the paper's test it has learnt the shortcut, although it cannot see it."
                if blind.auc > truth.auc + 0.02
                else "Its curve sags although it sees no stop word, so a sag alone proves nothing."
                if blind.auc > 0.55
                else "Here it does not show the RIT's pattern, which is a point in the paper's "
                "favour."
                if rit in panels[place] and panels[place][rit].auc > truth.auc + 0.02
                else ""
            ),
            place=place,
            blind=blind,
            truth=truth,
        )

# %% [markdown]
# How can a model follow a score that it cannot see? One way is by being right. The true labels
# follow the score, so any accurate model does too, and a perfect model would reproduce the true
# curve exactly.
#
# We can remove that effect by comparing only texts that have the *same* true label. Among the truly
# negative texts, are those with a higher stop-word score more often called positive? And among the
# truly positive ones? The AUC over such pairs is what we call {term}`association`:
#
# $$
# A = \Pr\big(f(\mathbf{x}) > f(\mathbf{x}') \;\big|\; \hat y = 1,\ \hat y' = 0,\ y = y'\big).
# $$ (association-auc)
#
# Here $\mathbf{x}$ and $\mathbf{x}'$ are two texts, $\hat y$ and $\hat y'$ their predictions, and
# $y$ and $y'$ their true labels, with 1 for positive. If a model's mistakes have nothing to do with
# the score $f$, then $A$ is one half.


# %%
def association(scores, domain):
    return reliance.association(
        feature[domain].scores, scores.predictions, scores.labels
    )


# %% tags=["remove-input"]
def dot_rows(found, scale=1):
    return pd.DataFrame(
        [
            (corpus_label(d), name, *(scale * np.array([one.effect, *one.interval])))
            for (name, d), one in found.items()
        ],
        columns=["row", "series", "value", "low", "high"],
    )


def varies(scores):
    return any(np.ptp(scores.predictions[scores.labels == label]) for label in (0, 1))


associations = {
    (name, d): association(one["standard", d], d)
    for name, one in results.items()
    for d in domains
    if varies(one["standard", d])
}
if associations:
    figure, axes = show.panels(height=1.2 + 0.6 * len(domains))
    label = "Association: AUC of the stop-word score, within true classes"
    show.plots.dots(axes, dot_rows(associations), label=label, reference=0.5)
    show.plots.shared_legend(figure)
    show.figure(
        figure,
        caption="How closely each model's answers follow the stop-word score once the true label "
        "is held fixed, with 95% intervals. The line at 0.5 is no association.",
        alt="; ".join(
            f"{n} on {corpus_label(d)}: {a.effect:.2f}"
            for (n, d), a in associations.items()
        ),
        source=[standard(results), feature],
    )
if blind := associations.get(("Control", source)):
    show.say(
        "The control's association on {home} is {value}. "
        + (
            "It is still above one half, so being right was not the whole story."
            if blind.interval[0] > 0.5
            else "Holding the label fixed has removed the effect, as far as this sample can tell."
        ),
        home=home,
        value=show.interval(blind.effect, blind.interval, points=False),
    )

# %% [markdown]
# There is a second way to follow a score without seeing it. Stop words keep company with other
# words. A disappointed review that spends three paragraphs admiring the director's earlier films
# has the stop words of a positive review, and it has the *adjectives* of one too. The score and the
# model can be fooled by the same text for different reasons.
#
# The same caution applies to a popular check, which splits the test set into the texts where the
# shortcut points the right way and those where it misleads.

# %% tags=["remove-input"]
split = {
    name: reliance.helped_and_misled(feature[source].scores, s.predictions, s.labels)
    for name, s in ((name, one["standard", source]) for name, one in results.items())
}
show.table(
    pd.DataFrame(
        {
            name: {
                f"where the shortcut {group}": show.interval(
                    part.accuracy, (part.low, part.high)
                )
                for group, part in table.dropna().iterrows()
            }
            for name, table in split.items()
        }
    ).T,
    caption=f"Accuracy (%) on {home}, with 95% intervals, by whether the stop-word score has the "
    "right sign.",
    source=[[one["standard", source] for one in results.values()], feature[source]],
)
cost = {
    name: 100 * (t.accuracy["helps"] - t.accuracy["misleads"])
    for name, t in split.items()
}
if np.isfinite(cost[rit]):
    show.say(
        "Where the shortcut misleads, accuracy changes by {seen:+.1f} points for {rit}, and by "
        "{blind:+.1f} for the control. "
        + "The control reads no stop words, so such a fall is not in itself a sign of using them."
        * bool(cost["Control"] > 0),
        rit=rit,
        seen=-cost[rit],
        blind=-cost["Control"],
    )

# %% [markdown]
# ## Stop watching, and intervene
#
# Watching a model cannot separate the stop words from everything that comes with them. But we are
# free to change its input. To find out whether it uses stop words, we change them and nothing else.
#
# We make two pools of stop words: one from the fifth of the training texts with the highest
# stop-word scores, and one from the fifth with the lowest. Then we make two copies of each test
# text. In one, every stop word is replaced by a random draw from the high pool, and in the other,
# from the low pool. Negations stay where they are, since changing those would change the meaning
# outright. The set-up has counted both pools, in `pools`.

# %%
sentence = "The acting is not bad, but it was too long for me and the end is a mess."
pool = pools.table.set_index("word")
(up,), (down,) = (redraw_stop_words([sentence], dict(pool[k])) for k in ["up", "down"])

# %% tags=["remove-input"]
stop_list = helpers.load_stop_words()
show.passage(sentence, title="An invented review", mark=stop_list)
show.passage(up, title="Pushed up", mark=stop_list)
show.passage(down, title="Pushed down", mark=stop_list)

# %% [markdown]
# Both copies are nonsense. They have the same number of words, and the same content words in
# the same places. The {term}`push` is the average difference that the choice of pool makes to the
# model's probability of "positive", over $N$ texts:
#
# $$
# \text{push} = \frac{1}{N} \sum_{j=1}^{N} \Big[ p(\text{positive} \mid \mathbf{x}_j^{\text{up}}) -
# p(\text{positive} \mid \mathbf{x}_j^{\text{down}}) \Big].
# $$ (mean-push)
#
# For the control the two copies are the same input, so its push must be exactly zero. That is the
# property which the retention plot lacked.


# %%
def push(scores, domain):
    up, down = (scores[view, domain].probabilities for view in ["push_up", "push_down"])
    return reliance.push(up, down)  # the mean difference, with a paired interval


pushes = {(name, d): push(one, d) for name, one in results.items() for d in domains}


# %% tags=["remove-input"]
def pushed(results):
    return [s for one in results.values() for (v, _), s in one.items() if "push" in v]


def points(result):
    return show.interval(result.effect, result.interval, signed=True)


figure, axes = show.panels(height=1.2 + 0.6 * len(domains))
label = "Push: change in the probability of “positive” (points)"
show.plots.dots(axes, dot_rows(pushes, 100), label=label, reference=0)
show.plots.shared_legend(figure)
show.figure(
    figure,
    caption="What changing the stop words alone does to each model, with 95% intervals over texts.",
    alt="; ".join(
        f"{n} on {corpus_label(d)}: {points(one)}" for (n, d), one in pushes.items()
    ),
    source=pushed(results),
)
moved = {
    name: [d for d in domains if pushes[name, d].interval[0] > 0]
    for name in (bert, rit)
}


def rit_less(scores, domain):
    """Compare the RIT's push with another model's, text by text."""
    shifts = [
        one["push_up", domain].probabilities - one["push_down", domain].probabilities
        for one in (results[rit], scores)
    ]
    return stats.paired_t_test(*shifts)


contrast = rit_less(results[bert], far)
show.say(
    "The control's largest push is {blind:.1f} points. At home, {rit} moves by {rit_home} points "
    "and "
    "{bert} by {bert_home}. On {far} they move by {rit_far} and {bert_far}.",
    blind=100 * max(abs(pushes["Control", d].effect) for d in domains),
    rit=rit,
    bert=bert,
    far=corpus_label(far),
    rit_home=points(pushes[rit, source]),
    bert_home=points(pushes[bert, source]),
    rit_far=points(pushes[rit, far]),
    bert_far=points(pushes[bert, far]),
)
show.say(
    "Now we can judge the paper's reading. "
    + (
        "**The RIT does use stop words, and it goes on using them out of domain.** A retention "
        "plot could not prove that, but the intervention bears the paper out. "
        if far in moved[rit]
        else "**These runs do not show the RIT using stop words out of domain.** "
    )
    + "The paper also holds that pretraining weakens the habit. On {far}, the RIT's push less the "
    "pretrained model's is {contrast} points, "
    + (
        "which agrees."
        if contrast.interval[0] > 0
        else "which points the other way."
        if contrast.interval[1] < 0
        else "and that interval includes zero, so the question stays open."
    )
    + " Our pretrained model is far smaller than the paper's, and its pretraining may count for "
    "less." * bool(study == "cpu" and contrast.interval[0] <= 0),
    far=corpus_label(far),
    contrast=points(contrast),
)
abroad = domains[1:]
for name, one in larger_models(["push_up", "push_down"], abroad).items():
    own = {d: push(one, d) for d in abroad}
    gaps = {d: rit_less(one, d) for d in abroad}
    show.say("We can put the same question to the paper's own model.")
    show.table(
        pd.DataFrame(
            {
                corpus_label(d): {
                    rit: points(pushes[rit, d]),
                    name: points(own[d]),
                    "the RIT's less the other's": points(gaps[d]),
                }
                for d in abroad
            }
        ),
        caption="The push out of domain, in points, with 95% intervals over texts.",
        source=[one, [results[rit][key] for key in one]],
    )
    users = [corpus_label(d) for d in abroad if own[d].interval[0] > 0]
    weaker = [corpus_label(d) for d in abroad if gaps[d].interval[0] > 0]
    rest = [corpus_label(d) for d in abroad if corpus_label(d) not in weaker]
    show.say(
        (
            "The larger model also uses stop words on {users}. "
            if users
            else "The larger model's push is not clearly above zero. "
        )
        + (
            "Its push is clearly smaller than the RIT's on {weaker}, as the paper would expect"
            + (", but not on {rest}. " if rest else ". ")
            if weaker
            else "Nowhere is its push clearly smaller than the RIT's. "
        )
        + "It is a single run, and the intervals do not cover the luck of its seed. "
        * (len(one["push_up", far].records) == 1)
        + "The comparison does not isolate pretraining, since the two models also differ in size "
        "and in how many reviews they were trained on. For that we would need a RIT of BERT-base's "
        "size, which the scaled-down study lacks.",
        users=show.listed(users),
        weaker=show.listed(weaker),
        rest=show.listed(rest),
    )

# %% [markdown]
# The push has limits of its own. Its two inputs are ungrammatical, so it measures a model away from
# the text that it was trained on. It compares two extremes, so it is larger than the effect on a
# typical text. And it shows that stop words move the output, which is not yet to show that they
# lower the accuracy.
#
# ## Once more, from another source
#
# One training corpus could be a special case, so the paper's appendix repeats the experiment, from
# yelp to sst. So do we.

# %%
places = list(dict.fromkeys([second_source, *second_targets]))
repeat = {
    s.name: evaluate(s, second_source, places) for s in [plan.pretrained, plan.random]
}

# %% tags=["remove-input"]
accuracy_table(repeat, second_source, places, published("table_b1"))
second_feature = stop_word_scores(second_source, places)
panels = curves_of(repeat, second_feature)
show.figure(
    show.plots.retention(panels),
    caption=f"""Retention plots by the stop-word score of {corpus_label(second_source)}: our
    version of the paper's Figure B.1.""",
    alt=f"Retention plots. {describe(panels)}",
    source=[standard(repeat), second_feature],
)
last = places[-1]
again = {name: push(one, last) for name, one in repeat.items()}
show.say(
    "On {last}, the push is {rit_push} points for {rit}, and {bert_push} for {bert}. "
    + (
        "So both models from this source use stop words out of domain."
        if all(one.interval[0] > 0 for one in again.values())
        else "At least one of those is not clearly above zero."
    )
    + " The stop-word score itself has an AUC of {auc:.2f} for the true labels there"
    + (
        ", so the shortcut has not wholly stopped working."
        if stats.auc_test(
            second_feature[last].scores, second_feature[last].labels
        ).interval[0]
        > 0.5
        else "."
    ),
    last=corpus_label(last),
    rit=rit,
    bert=bert,
    rit_push=points(again[rit]),
    bert_push=points(again[bert]),
    auc=panels[corpus_label(last)]["true labels"].auc,
)

# %% [markdown]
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
# The lesson reaches well beyond stop words. When a plot is offered as evidence that a model relies
# on something, ask what the plot would look like for a model that provably does not.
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
# model's *answer* change between the two copies, and in which direction?
# ```
#
# ```{solution-start} flipped-answers
# :class: dropdown
# ```

# %%
far, flips = domains[-1], {}
for name, one in results.items():
    change = one["push_up", far].predictions - one["push_down", far].predictions
    flips[name] = {"with": (change > 0).mean(), "against": (change < 0).mean()}
print((100 * pd.DataFrame(flips).T).round(1).to_string())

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
