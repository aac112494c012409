# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (claims-tested)=
# # The paper's claims, tested
#
# {cite:t}`liusie2022` write that their classifiers do "significantly" better than chance, and like
# most papers in the field they report no test. We now have their experiments and the lecture's
# tools, so we can supply the tests ourselves. Which of the claims survive?
#
# We put them on a scorecard, and then give the main ones a second trial that was planned in
# advance. Our transformers are smaller than the paper's, so we also ask what size does. Last, we
# ask whether the shortcut is as *spurious* as the paper takes it to be. We can examine it so
# closely only because its authors published their code {cite:p}`liusie2022code`.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to turn a claim in prose into a test, to tell "false" from "cannot tell", and
# to probe the assumptions beneath a result.
#
# **You need** {ref}`chapter 5 <out-of-domain>`, {ref}`chapter 6 <significance>` and
# {ref}`chapter 7 <base-rates>`.
#
# **Time:** about 45 minutes, and 30 more for the exercises.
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
    Level,
    Margin,
    Positive,
    Schedule,
    Seeds,
    StopWords,
    StudyName,
)

alpha: Level = 0.05  # the significance level, for the scorecard as a whole
margin: Margin = 0.02  # the smallest effect that matters: 0.02 is two points
study: StudyName = "cpu"  # cpu is scaled down; paper is the published recipe
corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # compared
corpus: Optional[CorpusName] = None  # your own corpus, as in chapter 4
targets: Corpora = ["rt", "twitter"]  # the scorecard's other domains, from it or imdb
positive: list[str] = []  # the positive class of each file of yours, if asked for
seeds: Seeds = [1, 2, 3, 4, 5]  # the scorecard uses those that have been trained
train_study: bool = False  # train the scorecard's other seeds too
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # redo the counting from the corpora; no network is retrained

# A model of your own, with the settings of chapter 4
model: str = "study"  # or small, a hub id or a folder, with the settings below
pretrained: bool = True  # false for random weights, which small always has
stop_words: StopWords = "english"  # an NLTK language, or a file of words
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

import helpers
from helpers import runs, show, stats
from helpers.parameters import settle

settle(globals())
store = runs.Store(data_dir=data_dir, recompute=recompute, device=device)

# %% [markdown]
# ## The rules
#
# <!-- slide
# Each claim is an effect, tested over seeds and texts. Holm's method corrects all the p-values.
# - **Holds**: positive, and survives the correction.
# - **Reversed**: negative, and survives it.
# - **Too small to matter**: the 95% interval lies within a margin of zero.
# - **Open**: anything else. With fewer than three seeds there is no verdict.
# [sentence]
# -->
#
# A scorecard is only as good as its rules, so here they are.
#
# **What is tested.** Each claim becomes an effect that is positive if the claim is true, in
# percentage points. The claims are about recipes, and not about three lucky runs, so every test
# counts the luck of the seeds as well as that of the test texts. All are two-sided.
#
# **How it is judged.** We correct all the p-values together, by Holm's method. A claim *holds* if
# its effect is positive and survives the correction, and is *reversed* if it is negative and
# survives. To dismiss a claim takes more than a large p-value: the 95% interval, which is not
# corrected, must lie within our `margin` of zero, on both sides. Everything else is *open*. A
# recipe with fewer than three seeds gets no verdict.


# %%
def verdict(result, corrected_p):
    if corrected_p < alpha:
        return "holds" if result.effect > 0 else "reversed"
    small = -margin < result.interval[0] and result.interval[1] < margin
    return "too small to matter" if small else "open"


def judge(claims):
    card = pd.concat(claims, names=["claim", "case"])
    card["p"] = stats.adjust_pvalues([one.pvalue for one in card.effect], method="holm")
    card["verdict"] = list(map(verdict, card.effect, card.p))
    card.loc[card.seeds < 3, "verdict"] = "too few seeds"
    return card


show.say("Here the margin is {m:points} points, at level {a:g}.", m=margin, a=alpha)

# %% [markdown]
# ## One row, by hand
#
# <!-- slide
# Does RIT-tiny, trained on imdb, use stop words on twitter? Add the variance from the texts to that
# from the seeds.
# [code]
# [output]
# -->
#
# Take the claim that a RIT goes on using stop words out of domain. Its effect is the {term}`push`.
# For this example we use the book's own RIT-tiny, which was trained on imdb, and push it on
# twitter. That gives a shift in probability for each seed and each tweet.
#
# Their mean would be different with other tweets, and different again with other seeds. We estimate
# the variance from each cause, and add the two. An estimate from so few seeds is itself rough, so
# the t distribution gets few degrees of freedom when their part is the larger. (Our rule for that
# is [more cautious](../docs/statistics.md) than Welch's, which you may know.)

# %%
import scipy.stats

from helpers.study import RIT_TINY

pushed = store.results([RIT_TINY], "imdb", ["twitter"], ["push"])
shifts = runs.by_seed(pushed, "push")["RIT-tiny", "twitter"]
n_seeds, n_texts = shifts.shape

from_texts = shifts.mean(axis=0).var(ddof=1) / n_texts
from_seeds = shifts.mean(axis=1).var(ddof=1) / n_seeds
variance = from_texts + from_seeds
freedom = variance / (from_texts / (n_texts - 1) + from_seeds / (n_seeds - 1))
by_hand = scipy.stats.t.interval(0.95, freedom, shifts.mean(), np.sqrt(variance))
print(f"95% interval: {by_hand[0]:.3f} to {by_hand[1]:.3f}")
print(f"The seeds supply {from_seeds / variance:.0%} of the variance.")

# %% [markdown]
# An interval over the tweets alone would leave the seeds' share out. `helpers.compare` sees the
# seeds in its table, and does as we did. So a claim needs only three things: a table of scores, a
# system, and a rival or a number to set it against.


# %%
def test(table, *systems, against, **options):
    rows = table[table.system.isin([*systems, against])]
    found = helpers.compare(rows, against=against, **options)
    effects = found.effects.droplevel("first").to_frame("effect")
    trained = found.systems[found.systems.system != "likelihood ratio"]
    return effects.join(trained.groupby("test_set").runs.min().rename("seeds"))


row = test(runs.by_example(pushed, "push"), "RIT-tiny", against=0).effect["twitter"]
assert np.allclose(by_hand, row.interval)
row

# %% [markdown]
# ## The scorecard
#
# <!-- slide: The scorecard
# [table 2]
# -->
# <!-- slide: What the scorecard says
# [sentence]
# . . .
# [sentence 2]
# -->
#
# Every other row is the same test on other scores. A model is tested at *home*, on the corpus that
# it was trained on, and along each *route* from there to another domain. `scorecard.gather`
# collects these tables, from the book's runs or, given a `corpus`, from yours.
#
# | Table | A text's score |
# |---|---|
# | `alone` | the answer of a model that only ever had stop words |
# | `guessed` | the answer of an ordinary model, when it is given shuffled stop words (SSW) |
# | `at_home` | 1 if the answer is right |
# | `lost` | its share of the fall in accuracy from home to abroad |
# | `sags` | its share of the departure from the true retention curve, the paper's sign of bias |
# | `moved` | its shift under the push |
# | `cured` | 1 if right, before and after the RIT is corrected until its push is zero |
# | `hidden` | 1 if right, for the RIT and for a {term}`blind twin` that never saw the stop words |
#
# The last two are there because the paper infers that the habit does harm. If so, removing it
# should gain accuracy. The corrected model is called "zero push", and the blind one "Twin". Each is
# paired with the RIT of its own seed, and {ref}`chapter 9 <mitigation>` explains how they are made.
#
# "Beats chance" means {term}`balanced accuracy` above that of a constant answer, so a lopsided
# corpus such as boolq gives no free points. A model can pass that test there, and yet be less
# accurate than one that always says "yes".

# %% tags=["remove-input"]
import warnings

warnings.simplefilter("ignore", stats.SmallSampleWarning)  # we mark single runs

# %%
from helpers.study import scorecard, study_of

plan = study_of(store, globals())
found = scorecard.gather(store, plan, globals())
bert, rit, paired = plan.pretrained.name, plan.random.name, dict(paired_runs=True)


def above_chance(table, *systems):
    tests = []
    for _, rows in table.groupby("test_set", sort=False):
        chance = 1 / rows.gold.nunique()
        tests.append(test(rows, *systems, against=chance, metric="balanced_accuracy"))
    return pd.concat(tests) if tests else None


# %% [markdown]
# Now each claim is one line, with a test for each corpus or route.

# %%
EXISTS, USES = "Counting beats chance", "The RIT uses stop words abroad"
HELPS, WEAKENS = "Pretraining helps at home", "Pretraining weakens the habit"
CANCEL, HIDE = "Cancelling the push gains accuracy", "Hiding the words gains accuracy"
claims = {
    EXISTS: above_chance(found.alone, "likelihood ratio"),
    "A transformer on SSW beats chance": above_chance(found.alone, bert),
    "Full-text models beat chance on SSW": above_chance(found.guessed, bert, rit),
    "The RIT departs from the true curve": test(found.sags, rit, against=0),
    USES: test(found.moved, rit, against=0),
    HELPS: test(found.at_home, bert, against=rit),
    "Pretrained models lose less abroad": test(found.lost, rit, against=bert),
    "Pretrained models depart less": test(found.sags, rit, against=bert),
    WEAKENS: test(found.moved, rit, against=bert),
    CANCEL: test(found.cured, "zero push", against=rit, **paired),
    HIDE: test(found.hidden, "Twin", against=rit, **paired),
}
card = judge(claims)

# %% [markdown]
# That is many tests, so we count the verdicts of each claim. With so few seeds, even a large effect
# can stay open: unfold the full card to read the intervals.

# %%
by_claim = card.groupby("claim", sort=False).verdict
tally = pd.DataFrame({claim: rows.value_counts() for claim, rows in by_claim}).T
said = {claim: set(card.verdict.get(claim, ["not tested"])) for claim in claims}

# %% tags=["remove-input"]
show.left_out(store.left_out)
show.table(
    tally,
    formats="g",
    caption="Each claim's tests, counted by verdict. To train missing runs, set train_study.",
    source=found.results,
)
show.table(
    card[["verdict", "effect", "p", "seeds"]],
    save_as="scorecard",
    fold=f"Show all {len(card)} tests, with their effects",
    formats={"p": "p", "seeds": "g"},
    sections=True,
    caption="Effects in points, over single seeds, with 95% intervals and corrected p-values.",
    source=found.results,
)
harm = said[CANCEL] | said[HIDE]
stands = said[EXISTS] == said[USES] == {"holds"} and "holds" not in harm
verdicts = [" or ".join(sorted(one)) for one in (said[EXISTS], said[USES], harm)]
show.finding(
    stands and "reversed" in said[HIDE],
    """**The shortcut exists, and the RIT uses it on every route.** But in no test does removing the
    habit clearly raise the accuracy, and hiding the words can even lower it.""",
    otherwise="The verdicts on existence, on use abroad and on harm are: {v[0]}; {v[1]}; {v[2]}.",
    v=verdicts,
)
if len(claims[HELPS]):
    show.finding(
        plan.name == "cpu"
        and said[HELPS] == {"too small to matter"}
        and said[WEAKENS] == {"holds", "open"},
        """**On pretraining the card is mixed.** It gives {bert} no gain at home, and clearly
        weakens the habit only on some routes. But {bert} is far smaller than the paper's BERT.""",
        otherwise="Pretraining helps {bert} at home: {helps}. It weakens the habit: {weakens}.",
        bert=bert,
        helps=sorted(said[HELPS]),
        weakens=sorted(said[WEAKENS]),
    )
if plan.is_own and above_chance(found.at_home, rit).effect.item().interval[0] <= 0:
    show.say("**The RIT has not clearly learnt its task**, so its rows say little.")

# %% [markdown]
# ## A test that was planned
#
# <!-- slide
# That scorecard was *post hoc*. So we named two new routes and five claims, and then ran the
# models.
# [table]
# -->
# <!-- slide: What the planned test found
# The *grammatical* push swaps only words such as "is" and "was".
# [sentence]
# -->
#
# That scorecard is {term}`post hoc`: we had seen the results before we chose its tests. So we also
# did what {ref}`chapter 7 <base-rates>` recommends. We named two routes on which no transformer had
# been scored, wrote five claims into {doc}`a plan <../docs/methods>`, and only then ran the models.
#
# One claim answers the sceptic who says that nobody writes like our pushed texts. The
# {term}`grammatical push` swaps only words that can stand in for each other: "is" and "was", "he"
# and "she", "my" and "our", and a few more.

# %%
from helpers.study import CONFIRMATORY, ZERO_PUSH

ours = plan.name == "cpu" and not corpus  # the plan was made for the book's own models
systems = [*plan.pair, ZERO_PUSH] if ours else []
views = ["standard", "push", "grammatical"]
fresh = scorecard.recorded(store, systems, CONFIRMATORY.items(), *views)
right, moved, nudged = (scorecard.by_route(fresh, view) for view in views)
promised = {
    USES: test(moved, rit, against=0),
    "It does so on grammatical text too": test(nudged, rit, against=0),
    "Pretraining helps abroad": test(right, bert, against=rit),
    WEAKENS: test(moved, rit, against=bert),
    CANCEL: test(right, "zero push", against=rit, **paired),
}
planned = judge(promised) if ours else card[:0]

# %% tags=["remove-input"]
show.table(
    planned[["verdict", "effect", "p"]],
    save_as="planned",
    formats={"p": "p"},
    sections=True,
    caption="The planned tests, in points, with 95% intervals and corrected p-values.",
    source=fresh,
)
expected = 8 * ["holds"] + ["reversed", "too small to matter"]
confirmed = list(planned.verdict) == expected
if ours:
    show.finding(
        confirmed,
        """**Use is confirmed, and so is the benefit of pretraining abroad. Harm is not.** On one
        route, cancelling the push even *loses* a little accuracy: stop words that were learnt in
        one domain can be of some use in another.""",
        otherwise="Of the ten planned tests, {held} hold.",
        held=(planned.verdict == "holds").sum(),
    )
else:
    show.say("**This section and the next are left out**: they test the book's models.")

# %% [markdown]
# (pretraining-and-size)=
# ## Does size matter?
#
# <!-- slide: Pretraining, at two sizes
# BERT-tiny has two layers, and MiniLM six. Each is set against a RIT of its shape.
# [table]
# [sentence]
# -->
#
# BERT-tiny has two layers and the paper's BERT has twelve, so what pretraining does may depend on
# size. We also trained **MiniLM**, which is pretrained and has six, and **RIT-mini**, which has its
# shape. Each had one epoch on imdb. This section is exploratory, and its intervals are not
# corrected for their number.

# %%
from_imdb = [("imdb", domain) for domain in ["imdb", "rt", "twitter"]]
systems = [*plan.pair, *plan.larger] if ours else []
sized = scorecard.recorded(store, systems, from_imdb, "standard", "push")
right, moved = runs.by_example(sized), runs.by_example(sized, "push")
rits = {"BERT-tiny": "RIT-tiny", "MiniLM": "RIT-mini"}
gained = pd.concat({one: test(right, one, against=rits[one]).effect for one in rits})
removed = pd.concat({one: test(moved, rits[one], against=one).effect for one in rits})

# %% tags=["remove-input"]
show.table(
    pd.DataFrame({"accuracy gained": gained, "push removed": removed}),
    sections=True,
    caption="Each pretrained model against its RIT, in points, with 95% intervals.",
    source=sized[sized.system.isin([*rits, *rits.values()])],
)
if ours:
    protects = all(
        one.interval[0] > 0 for one in [*gained["MiniLM"], *removed["MiniLM"]]
    )
    show.finding(
        protects,
        """**With six layers, the picture is the paper's.** MiniLM is more accurate than its RIT,
        even at home, and the full push moves it less in every domain.""",
        otherwise="On imdb, rt and twitter, MiniLM is pushed {less} points less than its RIT.",
        less=list(removed["MiniLM"]),
    )

# %% [markdown]
# <!-- slide: Is size a cure?
# We have two single runs of BERT-base, the paper's own model.
# [table]
# [sentence]
# -->
#
# One epoch is little for a model that starts from nothing, so a longer run might close those gaps.
# Of BERT-base itself we have two single runs, with cheap recipes: one trains on only 4,000 reviews,
# and one reads only their first 64 tokens. They have no RIT, but we can ask how far they move.

# %%
tweets = scorecard.recorded(store, systems, [("imdb", "twitter")], *views[1:])
edits = {view: runs.by_example(tweets, view) for view in views[1:]}
moves = pd.DataFrame({v: helpers.compare(edits[v], against=0).effects for v in edits})
moves = moves.droplevel("test_set")

# %% tags=["remove-input"]
show.table(
    moves.rename(columns={"grammatical": "grammatical push"}),
    caption="""From imdb to twitter, in points. BERT-base's 95% intervals cover the test texts
    alone, and leave out the seeds.""",
    source=tweets,
)
if ours:
    show.finding(
        all(one.interval[0] > 0 for one in moves.push)
        and moves.grammatical["MiniLM"].effect > moves.grammatical["RIT-mini"].effect,
        """**Neither size nor pretraining ends the habit.** Every one of these models is pushed, and
        on grammatical text MiniLM moves no less than its RIT.""",
        otherwise="On twitter, the pushes are {pushes} points.",
        pushes=list(moves.push),
    )

# %% [markdown]
# ## Would any tampering do as much?
#
# <!-- slide
# A **placebo** is an edit as large as the push, in a random direction. We try 39.
# [table]
# -->
# <!-- slide: A blunt check
# [sentence]
# - A few words make most of the edit, so some placebos land near the real direction.
# - Every model meets the same placebos, so they share their luck.
# -->
#
# The sceptic's other objection is that *any* edit on this scale might move a model as far. The
# answer is a {term}`placebo`. For each stop word we toss a coin, and on heads exchange its shares
# of the two pools. The edit is just as large and just as ugly, but points in a random direction.
# Our plan asks that the real push be larger than all 39 placebos, in either direction. (Chapter 5
# makes the placebos for models of your own.)

# %%
tried = [*found.routes, *CONFIRMATORY.items()] if ours else found.routes
tampered = scorecard.recorded(store, systems or plan.pair, tried, "placebo")
checks = scorecard.placebo_checks(tampered)
checks["passes"] = checks.real > checks.largest

# %% tags=["remove-input"]
show.table(
    checks.rename(columns={"real": "real push", "largest": "largest placebo"}),
    formats="points",
    sections=True,
    caption="""The real push and the largest of its placebos, in points. Each is on only 100 long
    texts or 400 short ones, so the pushes are rougher than those above.""",
    source=tampered,
)
passes = checks.passes.to_dict()
mixed = ours and sum(passes[f"{a} to {b}", rit] for a, b in CONFIRMATORY.items()) == 1
show.finding(
    mixed,
    """**The result is mixed.** The real push wins in {passed} of {rows} trials, but RIT-tiny's
    does so on just one of the two planned routes.""",
    otherwise="The real push beats every placebo in {passed} of the {rows} recorded trials.",
    passed=checks.passes.sum(),
    rows=len(checks),
)

# %% [markdown]
# We have since learnt that it is a blunt check. A few common words make most of the edit, so among
# 39 tosses some will land near the real direction, or near its opposite. Every model meets the same
# coins, so they share their luck. And to pass, a direction must be both the largest of 40 and
# positive, which happens by chance one time in 80, and not in 40 as the plan says. A plan is no use
# if it is mended afterwards, so we report what it asked for. The word effects of
# {ref}`chapter 5 <out-of-domain>` get more out of the same edits.
#
# ## Is the shortcut spurious?
#
# <!-- slide: Are stop words really meaningless?
# Perhaps the score just reads meaningful words, such as "not" and "but".
# [figure]
# -->
# <!-- slide: How much of the shortcut is meaning?
# [sentence]
# That is why the push leaves the negations alone.
# -->
#
# The argument that the shortcut is *spurious* rests on stop words having nothing to do with the
# label. But the English list holds "not" and "no", which have a great deal to do with a complaint,
# and words of contrast and degree, such as "but", "too" and "very". Perhaps the likelihood ratio is
# just reading those.
#
# So we score the texts without those *meaningful* words, and then by them alone. Removing any words
# loses some information, so for comparison we also remove random sets of other stop words that are
# just as frequent.

# %%
from helpers.study.measurements.claims import CONTRAST_AND_DEGREE, removals

homes = [corpus] if corpus else corpora
measured = store.each(lambda name: store.measure(removals, corpus=name), homes)
ablation = scorecard.by_corpus(measured)
aucs = ablation[~ablation.random].pivot_table("auc", "corpus", "removed", sort=False)
left = (aucs["all meaningful"] - 0.5) / (aucs.nothing - 0.5)

# %% tags=["remove-input"]
import seaborn as sns

figure, axes = show.panels(height=1.5 + 0.3 * len(aucs))
drawn = ablation[ablation.random & (ablation.removed == "all meaningful")]
bars = dict(errorbar=("pi", 95), linestyle="none", marker="", color="silver", lw=8)
sns.pointplot(drawn, x="auc", y="corpus", ax=axes, **bars)
axes.plot(aucs.nothing, aucs.index, "k|", markersize=13, label="whole list")
axes.plot([], [], color="silver", lw=8, label="without random words")
axes.plot(aucs["all meaningful"], aucs.index, "C2o", label="without meaningful")
axes.plot(aucs["all others"], aucs.index, "C3x", label="only meaningful")
show.label(axes, x="The likelihood ratio's AUC on the test split")
show.figure(
    figure,
    caption=f"""A grey bar covers the middle 95% of the random removals. The meaningful words are
    the negations and, by our own choice, {show.listed(CONTRAST_AND_DEGREE, quoted=True)}.""",
    alt="For each corpus, the AUC with the whole list, less the chosen words, and less others.",
    source=measured,
)
enough = aucs.index[aucs["all others"] > aucs["all meaningful"] - 0.02]
show.finding(
    len(enough) and left.min() > 0.5 and aucs.nothing.min() > 0.55,
    """**A good part of the shortcut is plain meaning.** On {enough}, the meaningful words do about
    as well alone as all the others together. But the two sets tell much the same story, and without
    the meaningful words at least {left:.0%} of the AUC's lead over one half is left.""",
    otherwise="Without the meaningful words, the AUC is {rest:.2f}.",
    enough=enough,
    left=left.min(),
    rest=list(aucs["all meaningful"]),
)

# %% [markdown]
# <!-- slide: Does it belong to one corpus?
# A spurious feature should say nothing on other corpora: an AUC near one half.
# [figure]
# [sentence]
# -->
#
# Chapter 1 gave another test: a {term}`spurious feature` tells us nothing about the label in the
# world at large. We have no sample of that, but we have other corpora. If the stop-word score
# belongs to the corpus that it was fitted on, its AUC should be near one half on the rest.

# %%
places = [corpus, *targets] if corpus else corpora
transfer = store.results([plan.counting], homes, places)
matrix = transfer.pivot_table("auc", "source", "domain", sort=False)
elsewhere = matrix.iloc[0].drop(matrix.index[0]).dropna()

# %% tags=["remove-input"]
figure, axes = show.panels(height=1.2 + 0.4 * len(matrix))
colours = dict(cmap="RdBu", center=0.5, cbar=False)
sns.heatmap(matrix, annot=True, fmt=".2f", linewidths=1, ax=axes, **colours)
axes.tick_params(axis="y", rotation=0)
show.label(axes, x="Tested on", y="Fitted on")
show.figure(
    figure,
    caption="The AUC of each corpus's stop-word score, on the test texts of each.",
    alt="A heat map of AUC, by the corpus fitted on (rows) and the corpus tested on.",
    source=transfer,
)
if len(elsewhere):
    show.finding(
        elsewhere.max() > 0.6 and elsewhere.min() < 0.55,
        """**It is spurious only in part.** On the other corpora, the score from {first} has AUCs
        from {ends[1]:.2f} down to {ends[0]:.2f}. It travels to some tasks, and not to others.""",
        otherwise="On the other corpora, the score from {first} has AUCs between {ends:.2f}.",
        first=matrix.index[0],
        ends=[elsewhere.min(), elsewhere.max()],
    )

# %% [markdown]
# That is a fair test only if the corpora hold different texts. So we count the test texts of one
# that are also in a training split, ignoring case, spacing and punctuation.

# %%
pairs = [("sst", "rt"), ("rt", "sst"), ("imdb", "imdb")]
shared = scorecard.leaks(store, [(one, corpus) for one in places] if corpus else pairs)

# %% tags=["remove-input"]
show.table(
    shared[["rows", "shared", "share"]],
    formats={"share": ".1%"},
    caption="Test texts of one corpus that are in the training split of another, or its own.",
    source=shared,
)

# %% [markdown]
# Two corpora that share most of their texts count as one witness, and a cell that joins them is
# partly a score on training data. The paper never trains on one such corpus and tests on the other.
#
# ## Summary
#
# <!-- slide: Which claims survive?
# [sentence]
# -->

# %% tags=["remove-input"]
show.finding(
    stands and confirmed and protects and len(enough) and mixed,
    """- **The shortcut exists**, though a good part of it is plain meaning.
    - **Models use it abroad**, on the routes that we set aside too, though a blunt placebo check
      failed on one of those.
    - **Pretraining weakens the push**, in the planned tests and at six layers. It does not end it,
      and at six layers it does not weaken the grammatical push.
    - **We could not show that it costs accuracy**, on average.""",
    otherwise="The verdicts on existence, on use abroad and on harm are: {v[0]}; {v[1]}; {v[2]}.",
    v=verdicts,
)

# %% [markdown]
# A paper's conclusion is usually a chain of claims, and they need not stand or fall together. This
# one runs from "the shortcut exists", through "models use it", to "it harms them". Each link needed
# a different kind of evidence: a held-out test, an intervention on the input, and an intervention
# on the model. These are verdicts on the models that were tested here, and not on the paper's. And
# an average can hide who pays: chapters {ref}`9 <mitigation>` and {ref}`14 <when-it-hurts>` look at
# the texts whose stop words mislead.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: does an open verdict count against the paper?
# No. It says that our experiment is too small to separate no effect from one that matters. It is a
# statement about our evidence.
# ```
#
# ```{dropdown} Check yourself: can a claim hold with a tiny effect?
# Yes. By our rule it holds if the effect is reliably positive, and on a large test split a fraction
# of a point can be. That is why the effect stands beside the verdict.
# ```
#
# ## Glossary
#
# ```{glossary}
# grammatical push
#   The push, made only with swaps that keep a text's grammar and verdict.
#
# post hoc
#   Of an analysis: chosen after the results were seen.
#
# counterfactual pairs
#   Texts that are each paired with a minimal edit that changes the label.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: three-verdicts
# With a margin of 2 points, give the verdicts for three effects that are not significant after
# correction, with intervals of −0.5 to 0.9, −3 to 5, and 0.3 to 4.
# ```
#
# ```{solution} three-verdicts
# :class: dropdown
# The first is too small to matter, because it rules out 2 points either way. The second is open.
# So is the third: its interval excludes zero, but intervals are not corrected for the number of
# tests, and the corrected p-value decides.
# ```
#
# ```{exercise}
# :label: other-corrections
# How much do the verdicts owe to Holm's method? Count the claims of the first scorecard that hold
# with no correction, and with each of the three in {ref}`chapter 7 <base-rates>`.
# ```
#
# ```{solution-start} other-corrections
# :class: dropdown
# ```

# %%
raw = np.array([one.pvalue for one in card.effect])
methods = ["benjamini-hochberg", "holm", "bonferroni"]
options = {"none": raw} | {m: stats.adjust_pvalues(raw, method=m) for m in methods}
passed = {
    m: list(map(verdict, card.effect, p)).count("holds") for m, p in options.items()
}
print(pd.Series(passed).to_string())

# %% [markdown]
# A correction changes only the claims whose p-values lie near the threshold. Where the counts
# agree, the choice of method is not what the conclusions rest on.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: flipped-reviews
# {cite:t}`kaushik2020` had people edit imdb reviews as little as possible, so as to reverse their
# sentiment. A purely spurious score should not follow the label within such
# {term}`counterfactual pairs`. Evaluate `runs.Training(corpus="imdb").on("counterfactual")`, whose
# `gold` has each text's `pair` and `label`. How often does the positive version score higher?
# ```
#
# ```{solution-start} flipped-reviews
# :class: dropdown
# ```

# %%
edited = runs.Store().evaluate(runs.Training(corpus="imdb").on("counterfactual"))
versions = edited.gold.assign(score=edited.scores).pivot_table("score", "pair", "label")
higher, lower = (versions[1] > versions[0]).mean(), (versions[1] < versions[0]).mean()
print(f"Higher in {higher:.0%} of the pairs, and lower in {lower:.0%}.")

# %% [markdown]
# The edits change little but the meaning, and they move the score towards the new label. So it is
# not purely spurious.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: register-a-claim
# Choose a row that is open, and write the plan that you would register
# before testing it again.
# ```
#
# ```{solution} register-a-claim
# :class: dropdown
# A good plan names the models and the number of seeds, a test set that has not been used for this
# question, one primary effect with its test, the smallest effect of interest, and the sample size
# that gives enough power to find it. For a claim about pretraining it uses a model of the paper's
# size. It also says what will be reported if the answer is no.
# ```
