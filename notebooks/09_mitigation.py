# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (mitigation)=
# # Removing the shortcut
#
# {cite:t}`liusie2022` end with a diagnosis and leave the cure for later work. The diagnosis is that
# models learn a stop-word shortcut, and that it is one cause of their lower accuracy away from
# home. That makes a prediction which we can test: take the shortcut out, and accuracy away from
# home should rise.
#
# We try four cures. First we give them to a patient whose illness we know, a linear model with a
# planted shortcut, to check that they work at all. Then we give them to a transformer with the real
# thing.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** four ways to stop a model from using a known feature, how a cure can overshoot,
# and how to judge one without fooling yourself.
#
# **You need** {term}`association` and the {term}`push`, logistic regression, and
# {ref}`paired tests <significance>`.
#
# **Time:** about 45 minutes, and 30 more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import CorpusName, Device, Folder, Fraction, Level, Seed, Seeds

corpus: CorpusName = "starter-rt"  # the reviews to plant a shortcut in
strength: Fraction = 0.9  # how often the planted word agrees with the label
seed: Seed = 0  # for planting
alpha: Level = 0.05  # the significance level, for all the comparisons together
seeds: Seeds = [1, 2, 3]  # of the transformers; those that are recorded are used
train_study: bool = False  # train the seeds that are not recorded: hours
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # with train_study, train again and ignore the records

# %% mystnb={"code_prompt_hide": "Hide the set-up", "code_prompt_show": "Show the set-up"} tags=["hide-input"]
import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction.text import CountVectorizer

import helpers
from helpers import runs, show, stats
from helpers.bias import mitigation, reliance
from helpers.data.corpora import corpus_label
from helpers.parameters import settle
from helpers.runs.claims import hardly_helps
from helpers.runs.study import METHODS, RIT_TINY, shifted

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute and train_study, device=device
)
reviews = store.corpus(corpus)
SIGN_OFFS = ["cheers", "regards"]


def signed(rows, strength, seed):
    """End each text with a sign-off that agrees with its label at the given rate."""
    label = (rows.label == len(reviews.classes) - 1).to_numpy()
    agrees = np.random.default_rng(seed).random(len(rows)) < strength
    ending = np.where(label == agrees, *SIGN_OFFS)
    return pd.DataFrame({"text": rows.text + " " + ending, "label": label.astype(int)})


# %% [markdown]
# ## A patient whose illness we know
#
# As in {ref}`chapter 1 <spurious-correlations>`, we tamper with real reviews. This time each one
# ends with a sign-off: mostly "cheers" if it is positive, and mostly "regards" if it is negative.
# Those two words play the part of the stop list. We make two test sets. At home the sign-offs
# behave as they did in training, and away they are random.

# %%
train = signed(reviews.train, strength, seed)
validation = signed(reviews.validation, strength, seed + 1)
home, away = (signed(reviews.test, s, seed + 2) for s in (strength, 0.5))

# %% [markdown]
# The model is a logistic regression on which words are present. We write out its loss ourselves,
# because two of the cures work by changing it. With $z(\mathbf{x})$ for the model's logit (its
# log-odds of "positive"), $\sigma$ for the logistic function, and labels $t = \pm 1$, it is
#
# $$
# L = -\sum_j w_j \log \sigma\Big( t_j \, \big[ z(\mathbf{x}_j) + b_j \big] \Big),
# $$ (weighted-loss)
#
# plus a penalty on large coefficients. In ordinary training, every weight $w_j$ is 1 and every
# offset $b_j$ is 0.


# %%
def fit(weights=1.0, offsets=0.0, dropped=None):
    words = CountVectorizer(binary=True, stop_words=dropped)
    X, t = words.fit_transform(train.text), 2 * train.label.to_numpy() - 1

    def loss(c):
        margin = t * (X @ c[1:] + c[0] + offsets)
        pull = -weights * t * expit(-margin)
        value = np.sum(weights * np.logaddexp(0, -margin)) + c[1:] @ c[1:] / 2
        return value, np.append(pull.sum(), X.T @ pull + c[1:])

    c = minimize(loss, np.zeros(X.shape[1] + 1), jac=True, method="L-BFGS-B").x
    return lambda texts: words.transform(texts) @ c[1:] + c[0]


# %% [markdown]
# ## Four cures
#
# **Dropping** is the blunt one. Delete the offending words from the input, and the model cannot use
# them. It is the {term}`control model` of chapter 5, seen as a remedy. It works only when the
# shortcut is a set of words, and it throws away whatever those words honestly contribute.

# %%
models = {"no mitigation": fit(), "dropping": fit(dropped=SIGN_OFFS)}

# %% [markdown]
# The next two leave the input alone, and remove the *reward* for using the shortcut. Both need a
# second model that sees nothing but the shortcut, and says how far it can be trusted. Ours is the
# likelihood ratio, with two precautions. Each text is scored by a copy that was fitted on other
# texts, so that its own label cannot leak in. And the scores are rescaled so that 80% means right
# four times in five, because naive Bayes tends to be too sure of itself.

# %%
shortcut = mitigation.shortcut_log_probabilities(train, SIGN_OFFS)

# %% [markdown]
# In a {term}`product of experts`, we add the shortcut model's logit to the main model's during
# training, as the offset $b_j$. (Adding logits multiplies odds, which gives the method its name.)
# The pair gets credit for whatever the shortcut already explains, so the main model has nothing to
# gain by learning it too. At test time we use the main model alone.
#
# In {term}`reweighting`, we set $w_j$ in proportion to the probability that the shortcut model
# gives to the *wrong* label. Texts on which the shortcut misleads count for more, until in the
# weighted data it predicts nothing. {cite:t}`clark2019ensemble` try both methods on known biases in
# entailment and question answering, where training beside a shortcut model pays well.

# %%
models["product of experts"] = fit(offsets=shortcut[:, 1] - shortcut[:, 0])
models["reweighting"] = fit(weights=mitigation.example_weights(shortcut, train.label))

# %% [markdown]
# The last cure needs no retraining, so it works on any model whose scores we can get. We measure
# how far the logit moves with the shortcut's score $f(\mathbf{x})$, and take that much back out:
#
# $$
# z'(\mathbf{x}) = z(\mathbf{x}) - \lambda \, \beta \, f(\mathbf{x}).
# $$ (subtraction)
#
# We call this {term}`subtraction`. The slope $\beta$ comes from a regression on validation data
# *within each true class*. Across classes, the logit would rise with $f$ merely because both rise
# with the label, and we would subtract the model's real knowledge. The dose $\lambda$ is 1 unless
# we say otherwise.

# %%
f = helpers.LikelihoodRatio(stop_words=SIGN_OFFS).fit(train.text, train.label)
z, f = models["no mitigation"], f.decision_function
beta = mitigation.within_class_slope(
    z(validation.text), f(validation.text), validation.label
)
models["subtraction"] = lambda texts, dose=1: z(texts) - dose * beta * f(texts)

# %% [markdown]
# Now for the examination. Besides the two accuracies we measure the push, which here is the change
# in the probability of "positive" when we swap one sign-off for the other.

# %%
up, down = (reviews.test.text + " " + word for word in SIGN_OFFS)


def examine(model):
    at_home, abroad = (((model(r.text) > 0) == r.label).mean() for r in (home, away))
    push = np.mean(expit(model(up)) - expit(model(down)))
    return {"accuracy at home": at_home, "accuracy away": abroad, "push": push}


# %% tags=["remove-input"]
live = f"Computed now: logistic regression on {corpus_label(corpus)}, {len(home):,} test rows."
planted = (
    100
    * pd.DataFrame(
        {name: examine(models[name]) for name in ["no mitigation", *METHODS]}
    ).T
)
show.table(
    planted,
    caption="Four cures for a planted shortcut, in percentage points.",
    source=live,
)
sick, cured = planted.iloc[0], planted.iloc[1:]
gains = cured["accuracy away"] - sick["accuracy away"]
show.say(
    "Untreated, the model has a push of {push:.1f} points. The largest after a cure is "
    "{left:.1f}. Accuracy away changes by between {least:+.1f} and {most:+.1f} points. "
    + (
        "So when a shortcut really is the trouble, these methods win points back. "
        if gains.min() > 2
        else "So at this strength some cures win points back, and others win few or none. "
        if gains.max() > 2
        else "So at this strength no cure wins much. "
    )
    + (
        "Notice the price: every cure *lowers* accuracy at home. If we chose among these models by "
        "in-domain accuracy, we would choose no cure at all."
        if (cured["accuracy at home"] < sick["accuracy at home"] - 1).all()
        else ""
    ),
    push=sick.push,
    left=cured.push[cured.push.abs().idxmax()],
    least=gains.min(),
    most=gains.max(),
)
if cured.push.idxmax() == "reweighting" and cured.push.max() > sick.push / 4 > 2:
    show.say(
        "Reweighting removes least. A likely reason is that a model with a coefficient for every "
        "word can memorise the few heavy texts by their rare words, and use the sign-off on the "
        "rest."
    )

# %% [markdown]
# ### Too much medicine
#
# If some subtraction is good, is more better? We can turn the dose up.

# %%
doses = np.linspace(0, 2, 9)
overdose = pd.DataFrame(
    examine(lambda t, d=d: models["subtraction"](t, d)) for d in doses
)

# %% tags=["remove-input"]
figure, (left, right) = show.panels(1, 2, height=2.9)
left.plot(doses, 100 * overdose["accuracy at home"], "o-", label="at home")
left.plot(doses, 100 * overdose["accuracy away"], "s--", label="away")
left.set(xlabel="Dose λ", ylabel="Accuracy (%)")
left.legend()
right.plot(doses, 100 * overdose.push, "D-", color=show.COLOURS["green"])
right.axhline(0, color=show.COLOURS["grey"], lw=1)
right.set(xlabel="Dose λ", ylabel="Push (points)")
show.figure(
    figure,
    caption="Subtraction at doses from none to double. This is an illustration on test data, and "
    "we choose nothing from it.",
    alt=f"""Accuracy and push against the dose. The push goes from {100 * overdose.push.iloc[0]:.0f}
    points with no dose to {100 * overdose.push.iloc[-1]:.0f} with a double one.""",
    source=live,
)

# %% [markdown]
# If the push crosses zero, the model has not become more innocent. It has acquired the opposite
# prejudice, and holds "cheers" against a review. The target is zero, and a negative push is a bias
# like any other.
#
# This matters for how we judge the real experiment. Subtraction is built to cancel the within-class
# link between the logit and the score, so it will lower {term}`association` whether or not it does
# any good. And we know that some association is innocent, since even the control model has it. A
# method that drives association below the control's has probably overshot. So we judge by the push,
# and by accuracy. (Dropping has a push of zero by construction, so only accuracy can judge it.)
#
# ## The real shortcut
#
# We now apply the same four methods to the scaled-down {term}`RIT` of chapter 5, trained on imdb,
# with the real stop list. None has a setting that we tuned: the dose
# is 1, and $\beta$ comes from imdb's validation split. We list the systems, and the tests that each
# will sit.

# %%
options = {"no mitigation": None, **METHODS}
systems = {name: RIT_TINY.training("imdb", mitigation=m) for name, m in options.items()}
tests = [(d, "standard") for d in ["imdb", "rt", "twitter", "counterfactual"]]
tests += [(d, v) for d in ["imdb", "rt", "twitter"] for v in ["push_up", "push_down"]]

# %% tags=["remove-input"]
specs = {
    name: {t: shifted(model, *t) for t in tests} for name, model in systems.items()
}
ready = {
    name: seeds if train_study else store.recorded_seeds(one.values(), seeds)
    for name, one in specs.items()
}
missing = [name for name in systems if not ready[name]]
common = [s for s in seeds if all(s in used for used in ready.values() if used)]
if "no mitigation" in missing or len(missing) == len(METHODS) or not common:
    raise helpers.InputError(
        "These seeds are not recorded. Set train_study to true to train them."
    )
results = {
    name: {t: store.evaluate(spec, seeds=common) for t, spec in one.items()}
    for name, one in specs.items()
    if name not in missing
}
feature = store.evaluate(runs.Training(corpus="imdb").on())
runs.same_rows(feature, *(one["imdb", "standard"] for one in results.values()))
misleads = np.where(feature.labels == 1, feature.scores < 0, feature.scores > 0)
pair = results["no mitigation"]["counterfactual", "standard"].gold.pair


def per_example(one):
    """What each measure averages, for one system."""
    correct = {d: one[d, v].correct for d, v in tests if v == "standard"}
    pushes = {
        f"push on {d}": one[d, "push_up"].probabilities
        - one[d, "push_down"].probabilities
        for d in ["imdb", "rt", "twitter"]
    }
    return (
        correct
        | {"imdb, where the shortcut misleads": correct["imdb"][misleads]}
        | pushes
    )


levels, changes = {}, {}
plain = per_example(results["no mitigation"])
for name, one in results.items():
    for measure, values in per_example(one).items():
        clusters = pair if measure == "counterfactual" else None
        levels[measure, name] = stats.paired_t_test(
            values, 0 * values, clusters=clusters
        )
        if name == "no mitigation":
            continue
        if values.dtype == bool and clusters is None:
            changes[measure, name] = stats.mcnemar_test(values, plain[measure])
        else:
            changes[measure, name] = stats.paired_t_test(
                values, plain[measure], clusters=clusters
            )
    answers = [
        results[key]["imdb", "standard"].predictions for key in (name, "no mitigation")
    ]
    key = "association on imdb", name
    levels[key] = reliance.association(feature.scores, answers[0], feature.labels)
    if name != "no mitigation":
        changes[key] = reliance.association_change(
            feature.scores, *answers, feature.labels
        )
adjusted = stats.adjust_pvalues([one.pvalue for one in changes.values()], method="holm")
corrected = dict(zip(changes, adjusted, strict=True))
cures = list(results)[1:]


def report(measures, caption):
    rows = {}
    for key in ((measure, name) for measure in measures for name in results):
        points = not key[0].startswith("association")
        rows[key] = {
            "value": show.interval(
                levels[key].effect, levels[key].interval, points=points
            )
        }
        if change := changes.get(key):
            rows[key]["change"] = show.interval(
                change.effect, change.interval, points=points, signed=True
            )
            rows[key]["corrected p"] = stats.format_pvalue(corrected[key])
    show.table(pd.DataFrame(rows).T, caption=caption, source=results, sections=True)


def moved(measure, sign):
    return [
        n
        for n in cures
        if corrected[measure, n] < alpha and sign * changes[measure, n].effect > 0
    ]


show.say(
    "Each system is "
    + ("an ensemble of {count} seeds. " if len(common) > 1 else "**a single seed**. ")
    + "We compare each with no mitigation on the same texts, and correct all {tests} p-values "
    "together by Holm's method. "
    + "Runs of {missing} are not recorded yet. " * bool(missing)
    + "The first question is whether the cures do what they say.",
    count=len(common),
    tests=len(changes),
    missing=show.listed(missing),
)
report(
    ["push on imdb", "push on rt", "push on twitter", "association on imdb"],
    """Reliance on stop words, and its change from no mitigation, with 95% intervals. The push is
    in points and association is an AUC. “Dropping” is the control model.""",
)
reversed_ = [n for n in cures if levels["push on imdb", n].interval[1] < 0]
innocent = levels.get(("association on imdb", "dropping"))
below = [
    n
    for n in cures
    if innocent and levels["association on imdb", n].interval[1] < innocent.interval[0]
]
show.say(
    (
        "The push on imdb falls significantly with {lowered}. "
        if moved("push on imdb", -1)
        else "No method lowers the push on imdb significantly. "
    )
    + "But with {reversed} it ends below zero, which is an overshoot. "
    * bool(reversed_)
    + (
        "The same methods take association under the control's."
        if below == reversed_ and len(below) > 1
        else "Association ends under the control's with {below}."
    )
    * bool(below),
    lowered=show.listed(moved("push on imdb", -1)),
    reversed=show.listed(reversed_),
    below=show.listed(below),
)
if set(below) & set(reversed_):
    show.say(
        "Why would a cure overshoot here? A planted word is independent of the rest of its review, "
        "given the label. Real stop words are not: they partly echo the content words. A method "
        "that cancels their whole link with the label also cancels the innocent part, which the "
        "model gets from the content. It can do that only by turning against the stop words."
    )
tweets = {name: levels["push on twitter", name].effect for name in results}
if weak := [n for n in cures if tweets[n] > tweets["no mitigation"] / 2 > 0]:
    show.say(
        "On twitter, more than half of the push survives {weak}, so a cure at home need not travel."
        + " For subtraction there is a likely reason: a tweet has few stop words, so its score is "
        "small and there is little to subtract, yet those few words still move the model."
        * ("subtraction" in weak),
        weak=show.listed(weak),
    )

# %% [markdown]
# The second question is whether it helps. We look at home, at the two other domains, at the
# {term}`counterfactual pairs`, and at the imdb reviews whose stop words point the wrong way. That
# last measure flatters a cure, since overshooting raises it too. A review and its edit are not
# independent, so that test treats each pair as one unit.

# %% tags=["remove-input"]
report(
    ["imdb", "rt", "twitter", "counterfactual", "imdb, where the shortcut misleads"],
    """Accuracy (%), and its change from no mitigation, with 95% intervals. The intervals are not
    corrected, so one can exclude zero while its corrected p-value is large.""",
)

# %% [markdown]
# One figure shows the trade-off. If the paper's diagnosis is right, moving left, towards a push of
# zero, should move us up in the panel for twitter.

# %% tags=["remove-input"]
figure, grid = show.panels(1, 3, height=3.3, sharey=True, sharex=True)
styles = dict(
    zip(
        options,
        zip("XosD^", ["black", "blue", "orange", "green", "purple"], strict=True),
        strict=True,
    )
)
for axes, domain in zip(grid, ["imdb", "rt", "twitter"], strict=True):
    for name in results:
        shape, colour = styles[name][0], show.COLOURS[styles[name][1]]
        x, change = (
            100 * levels[f"push on {domain}", name].effect,
            changes.get((domain, name)),
        )
        axes.plot(
            x, 100 * change.effect if change else 0, shape, color=colour, label=name
        )
        if change:
            axes.vlines(x, *(100 * np.array(change.interval)), color=colour)
    axes.axhline(0, color=show.COLOURS["grey"], lw=1)
    axes.axvline(0, color=show.COLOURS["grey"], lw=1, ls=":")
    axes.set(title=domain, xlabel="Push (points)")
grid[0].set(ylabel="Change in accuracy (points)")
show.plots.shared_legend(figure, columns=5)
show.figure(
    figure,
    caption="Each method's push, and its change in accuracy from no mitigation, in each domain. "
    "Bars are 95% intervals for the change. On the dotted line, stop words have no net push.",
    alt="Three scatter plots of the change in accuracy against the push. The values are in the "
    "two tables above.",
    source=results,
)
abroad = {n: changes["twitter", n] for n in cures}
lost = (
    levels["imdb", "no mitigation"].effect - levels["twitter", "no mitigation"].effect
)
ceiling = max(one.interval[1] for one in abroad.values())
show.say(
    "So does removing the bias raise accuracy out of domain? "
    + ("**Hardly.** " if hardly_helps(abroad.values(), lost) else "")
    + "The untreated model loses {lost:.1f} points between imdb and twitter. The cures change its "
    "accuracy there by between {least:+.1f} and {most:+.1f} points, "
    + (
        "and the gain is significant for {winners}. "
        if moved("twitter", 1)
        else "and no gain is significant. "
    )
    + "Even the top of the most hopeful interval would win back only {share:.0%} of the loss. "
    * bool(0 < ceiling < lost / 2)
    + "The paper blames the bias for only part of the loss, and a small part is not ruled out."
    * bool(0 < ceiling < lost / 2),
    lost=100 * lost,
    least=100 * min(one.effect for one in abroad.values()),
    most=100 * max(one.effect for one in abroad.values()),
    winners=show.listed(moved("twitter", 1)),
    share=max(ceiling, 0) / lost,
)
places = {
    "imdb": "Over the whole of imdb",
    "imdb, where the shortcut misleads": "Where the shortcut misleads",
    "rt": "On rt",
    "counterfactual": "On the counterfactual pairs",
}
findings = []
for measure, place in places.items():
    moves = [
        f"{verb} significantly with {show.listed(moved(measure, sign))}"
        for verb, sign in [("rises", 1), ("falls", -1)]
        if moved(measure, sign)
    ]
    finding = (
        "accuracy " + ", and ".join(moves) if moves else "no change is significant"
    )
    findings.append(f"{place}, {finding}.")
show.say(" ".join(findings))

# %% [markdown]
# Compare this with the planted case. There, the shortcut was the *only* thing
# that changed between home and away. Between a film review and a tweet, nearly everything changes.
# A model can use a spurious feature, and go on using it abroad, while most of its troubles there
# have other causes.
#
# Dropping also lets more of a long review fit into the input, so not all of its effect on imdb is
# due to the bias. These results are for one small model and one source corpus, and the intervals do
# not cover the luck of the seeds. A larger model, or a corpus with a stronger shortcut, could
# behave differently.
#
# ## Summary
#
# We can remove a known shortcut from the input, from the reward, or from the output. A cure can
# fall short, and one that works on the reward or the output can also overshoot into the opposite
# bias. To judge a cure, use a measure that it was not built to improve, and then ask the separate
# question of whether anyone is better off.
#
# ```{dropdown} Check yourself: a method brings association down to one half. Has it succeeded?
# Probably it has overshot. A model that cannot see stop words still has association above one half.
# Check the sign of the push.
# ```
#
# ```{dropdown} Check yourself: why not choose the dose that scores best on twitter?
# Then twitter would be validation data, and its score would no longer say anything about a domain
# that we had not seen.
# ```
#
# ## Glossary
#
# ```{glossary}
# product of experts
#   Training a model with a fixed shortcut model's logit added to its own, and then using it alone.
#
# reweighting
#   Giving more weight in training to the examples on which a shortcut is wrong.
#
# subtraction
#   Taking a feature's within-class contribution out of a trained model's logit.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: weights-balance
# Among texts that end in "cheers", 90% are positive. Show that after reweighting, the positive and
# negative ones have the same total weight. What is the catch?
# ```
#
# ```{solution} weights-balance
# :class: dropdown
# Each positive gets a weight of 0.1 and each negative 0.9, so the totals are $0.9 \times 0.1$ and
# $0.1 \times 0.9$. The catch is that a tenth of the texts now carry half of the weight. The model
# learns from what is in effect a smaller sample.
# ```
#
# ```{exercise}
# :label: across-classes
# Fit the slope across classes, by telling `within_class_slope` that every text has the same label.
# What does subtraction do then?
# ```
#
# ```{solution-start} across-classes
# :class: dropdown
# ```

# %%
one_class = np.zeros(len(validation))
naive = mitigation.within_class_slope(z(validation.text), f(validation.text), one_class)
outcome = examine(lambda texts: z(texts) - naive * f(texts))

# %% tags=["remove-input"]
show.say(
    "The slope is {naive:.2f} in place of {beta:.2f}, and it leaves a push of {push:+.1f} points "
    "in place of {proper:+.1f}. "
    + (
        "The extra slope is the model's honest knowledge of the label, charged to the sign-off."
        if naive > beta and abs(100 * outcome["push"] - planted.push["subtraction"]) > 2
        else "At this strength it makes little difference. The two part ways when the sign-off "
        "goes with the label, and so with the model's honest knowledge."
    ),
    naive=naive,
    beta=beta,
    push=100 * outcome["push"],
    proper=planted.push["subtraction"],
)

# %% [markdown]
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: when-to-mitigate
# Describe a use of a classifier in which you would remove a shortcut even though accuracy fell on
# every test set that you had.
# ```
#
# ```{solution} when-to-mitigate
# :class: dropdown
# One case is when people can game it: if an essay marker rewards the word "moreover", students will
# find out. Another is when the feature stands in for something that must not count, such as a
# writer's dialect. In both, the test sets fail to measure the cost. A good answer says who bears
# the errors before and after the change.
# ```
