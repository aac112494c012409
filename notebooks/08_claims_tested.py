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
# tools, so we can supply the tests ourselves.
#
# The first half of this chapter is a scorecard, with a row for each claim, and then a second trial
# of the main claims that was planned in advance. The other half takes up five questions that the
# paper leaves open. We can examine it so closely only because its authors published their code
# {cite:p}`liusie2022code`. Our transformers are smaller than theirs, so a verdict on a transformer
# is a verdict on ours.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to turn a claim in prose into a test, to tell "false" from "cannot tell", and
# to probe the assumptions beneath a result.
#
# **You need** {ref}`chapter 5 <out-of-domain>`, {ref}`chapter 6 <significance>` and
# {ref}`chapter 7 <base-rates>`.
#
# **Time:** about an hour, and 30 minutes more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Corpora, Folder, Level, Margin, StudyName

alpha: Level = 0.05  # the significance level, for the scorecard as a whole
margin: Margin = 0.02  # the smallest effect that matters: 0.02 is two points
study: StudyName = "cpu"  # cpu is scaled down; paper is the published recipe
corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # compared
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # redo the counting from the corpora; no network is trained

# %%
import warnings

import numpy as np
import pandas as pd
import scipy.stats
import seaborn as sns

from helpers import runs, show, stats
from helpers.bias.retention import departures
from helpers.data.corpora import corpus_label
from helpers.data.published import papers_name, papers_results, published
from helpers.parameters import settle
from helpers.study.measurements.claims import CONTRAST_AND_DEGREE, overlaps, removals
from helpers.study import ALL_SEEDS, CONFIRMATORY, COUNTING, RIT_TINY, get_study

settle(globals())
warnings.simplefilter("ignore", stats.SmallSampleWarning)  # we mark single runs
store, plan = runs.Store(data_dir=data_dir, recompute=recompute), get_study(study)
bert, rit = plan.pretrained.name, plan.random.name

# %% [markdown]
# ## The rules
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
# corrected, must rule out any effect as large as our `margin`. Everything else is *open*.


# %%
def verdict(test, corrected_p):
    if corrected_p < alpha:
        return "holds" if test.effect > 0 else "reversed"
    return "too small to matter" if test.interval[1] < margin else "open"


# %% tags=["remove-input"]
show.say(
    "On this page the margin is {margin:points} points, and the level is {alpha:g}.",
    margin=margin,
    alpha=alpha,
)

# %% [markdown]
# ## One row, by hand
#
# Take the claim that a RIT goes on using stop words out of domain. Its effect is the {term}`push`,
# on twitter, of the small RIT that we trained on imdb. We have a shift in probability for each seed
# and each tweet.

# %%
pushed = store.results([RIT_TINY], "imdb", ["twitter"], ["push"])
shifts = runs.by_seed(pushed, "push")["RIT-tiny", "twitter"]
n_seeds, n_texts = shifts.shape

# %% [markdown]
# Their mean would be different with other tweets, and different again with other seeds. We estimate
# the variance from each cause, and add the two. An estimate from so few seeds is itself rough, so
# the t distribution gets few degrees of freedom when their part is the larger.

# %%
from_texts = shifts.mean(axis=0).var(ddof=1) / n_texts
from_seeds = shifts.mean(axis=1).var(ddof=1) / n_seeds
variance = from_texts + from_seeds
freedom = variance / (from_texts / (n_texts - 1) + from_seeds / (n_seeds - 1))
by_hand = scipy.stats.t.interval(0.95, freedom, shifts.mean(), np.sqrt(variance))

row = stats.seed_test(shifts, 0)
assert np.allclose(by_hand, row.interval)

# %% tags=["remove-input"]
show.finding(
    from_seeds > from_texts,
    """The push is {push:points} points. The seeds supply {share_from_seeds:.0%} of its variance, so
    an interval over the tweets alone would be far too narrow.""",
    push=row,
    share_from_seeds=from_seeds / variance,
)

# %% [markdown]
# ## The scorecard
#
# Every other row is the same test on other numbers. We collect them in a list, with the effect that
# the paper's tables imply, where they imply one.

# %%
rows = []


def claim(name, case, a, b=0, paper=None, **metric):
    test, one_run = stats.seed_test(a, b, **metric), np.ndim(a) == 2 and len(a) < 3
    rows.append(dict(claim=name, case=case, paper=paper, test=test, one_run=one_run))


# %% [markdown]
# **Does the shortcut exist?** "Beats chance" means {term}`balanced accuracy` above that of a
# constant answer. That is the mean of the accuracies on the classes, so a lopsided corpus gives no
# free points. Counting has no seeds, so it gives the test a single row.

# %%
counting = store.results([COUNTING.variant("counting", smoothing=0)], corpora)
on_ssw = dict(views=["ssw"], trained_on="ssw", required=False)
shuffled = store.results([plan.pretrained], corpora, **on_ssw)
table_2 = published("table_2") / 100 - 0.5

for row in counting.itertuples():
    fair = dict(gold=row.scores.labels, metric="balanced_accuracy")
    paper = table_2.loc["LR"].get(papers_name(row.domain))
    claim("Counting beats chance", row.domain, row.scores.predictions, 0, paper, **fair)

for corpus, seeds in shuffled.groupby("domain", sort=False).scores:
    fair = dict(gold=seeds.iloc[0].labels, metric="balanced_accuracy")
    said, paper = (
        [s.predictions for s in seeds],
        table_2.loc["SSW"].get(papers_name(corpus)),
    )
    claim("A transformer on SSW beats chance", corpus, said, 0, paper, **fair)

# %% [markdown]
# The other claims concern models that were trained on the full text of imdb or of yelp. Each
# *route* leads from one of those sources to another domain.

# %%
sources = {"imdb": ["imdb", "rt", "twitter"], plan.yelp: [plan.yelp, "sst"]}
views = ["standard", "ssw", "push"]
results = pd.concat(
    store.results(plan.pair, *item, views, required=False) for item in sources.items()
)
results = results.groupby("source").filter(lambda rows: rows.system.nunique() == 2)
homes = results.source.unique()
routes = [(home, away) for home in homes for away in sources[home][1:]]

# %% [markdown]
# We stack each view's values by seed, and look up the paper's Tables 3 and B.1 in the same way.

# %%
right, guessed, moved = (runs.by_seed(results, view) for view in views)
theirs = pd.concat(map(papers_results, sources)).set_index(["system", "view", "domain"])


def papers(system, domain, view="standard"):
    return theirs.accuracy[f"paper: {system}", view, papers_name(domain)]


# %% [markdown]
# **Do ordinary models learn it, and does pretraining help them?** At home, we ask whether they beat
# chance on shuffled stop words, and whether the pretrained one is more accurate.

# %%
for home in homes:
    for ours, name in [(bert, "BERT"), (rit, "RIT")]:
        case, paper = f"{ours}, {home}", papers(name, home, "ssw") - 0.5
        claim(
            "Full-text models beat chance on SSW", case, guessed[ours, home], 0.5, paper
        )
for home in homes:
    paper = papers("BERT", home) - papers("RIT", home)
    claim("Pretraining helps at home", home, right[bert, home], right[rit, home], paper)

# %% [markdown]
# Away from home, we ask whether it loses less. A loss is one mean less another, over two different
# sets of texts. Rescaled and joined, they make a single set of values whose mean is the loss.


# %%
def loss(system, home, away):
    at_home, abroad = right[system, home], right[system, away]
    joined = np.hstack([at_home / at_home.shape[1], -1.0 * abroad / abroad.shape[1]])
    return joined * joined.shape[1]


for home, away in routes:
    drops = [papers(name, home) - papers(name, away) for name in ["RIT", "BERT"]]
    losses = loss(rit, home, away), loss(bert, home, away)
    claim(
        "Pretrained models lose less", f"{home} to {away}", *losses, drops[0] - drops[1]
    )

# %% [markdown]
# **Do they carry it abroad?** We use both measures of {ref}`chapter 5 <out-of-domain>`: the paper's
# own, which is a departure from the true labels' retention curve, and the push.

# %%
said = runs.by_seed(results, "standard", "predictions")
for home, away in routes:
    case, score = (
        f"{home} to {away}",
        store.evaluate(runs.Training(corpus=home).on(away)),
    )
    sag = {
        s: departures(score.scores, said[s, away], score.labels) for s in [rit, bert]
    }
    claim("The RIT departs from the true curve", case, sag[rit])
    claim("It departs further than BERT", case, sag[rit], sag[bert])
    claim("The RIT uses stop words out of domain", case, moved[rit, away])
    claim("Pretraining weakens the habit", case, moved[rit, away], moved[bert, away])

# %% [markdown]
# **Does it do harm?** The paper infers that the bias costs accuracy abroad. If so, taking it out
# should win points back. We correct each RIT's scores until its push is zero, as
# {ref}`chapter 9 <mitigation>` explains, and compare each corrected run with itself.


# %%
def gain_from_cure(home, away):
    cure = plan.random.variant("zero push", mitigation="zero_push")
    after = store.results([cure], home, [away], required=False)
    before = store.results(
        [plan.random], home, [away], seeds=list(after.seed), required=False
    )
    pairs = zip(after.scores, before.scores, strict=True)
    return np.array([1.0 * new.correct - old.correct for new, old in pairs])


for home, away in routes:
    if len(gains := gain_from_cure(home, away)):
        claim("The habit costs accuracy", f"{home} to {away}", gains)

# %% [markdown]
# The abstract makes one more claim: that a model does not need stop words at home. That is true if
# the {term}`control model` comes within our margin of the RIT, so we give it the margin as a start.

# %%
blind = store.results([plan.control], "imdb", required=False)
if (RIT_TINY.name, "imdb") in right:
    helped = runs.by_seed(blind, "standard")["Control", "imdb"] + margin
    claim(
        "Stop words are not needed at home",
        "imdb, margin added",
        helped,
        right[rit, "imdb"],
    )

# %% [markdown]
# Now we correct the p-values, and pass judgement.


# %%
def judge(rows):
    card = pd.DataFrame(rows).astype({"paper": float})
    card["p"] = stats.adjust_pvalues([test.pvalue for test in card.test], method="holm")
    card["verdict"] = list(map(verdict, card.test, card.p))
    card["verdict"] = card.verdict.mask(card.one_run, "too few seeds")
    return card.set_index(["claim", "case"]).rename(columns={"test": "effect"})


card = judge(rows)
holds = card.verdict == "holds"
held = {
    name: list(part[part].index.get_level_values(1))
    for name, part in holds.groupby(level=0)
}

# %% tags=["remove-input"]
show.left_out(store.left_out)
show.table(
    card[["verdict", "effect", "p", "paper"]],
    formats={"p": "p", "paper": "+points"},
    sections=True,
    caption="""Effects in points, with 95% intervals, and corrected p-values. The paper's effects
    are for models of BERT-base's size and for the whole of yelp, and against chance they use plain
    accuracy.""",
    source=[
        counting,
        shuffled,
        results,
        blind,
        "Published: Liusie et al. (2022), Tables 2, 3 and B.1.",
    ],
)
show.finding(
    holds["Counting beats chance"].all(),
    """**The shortcut exists.** Counting stop words beats chance on every corpus. The first link in
    the paper's argument is solid.""",
)
if len(routes):
    show.finding(
        held["The RIT uses stop words out of domain"]
        and held["Full-text models beat chance on SSW"],
        """**Ordinary models learn it.** The RIT's push out of domain survives the correction from
        {routes}. With so few seeds and so many tests, even a large effect can stay open, so read
        the intervals as well as the verdicts.""",
        routes=held["The RIT uses stop words out of domain"],
    )
    show.finding(
        (card.verdict["Pretraining helps at home"] == "too small to matter").all()
        and held["Pretrained models lose less"]
        and not holds["Pretraining weakens the habit"].all(),
        """**Pretraining is another matter.** At home it gives {bert} no gain that matters, where
        the paper's BERT gains several points. It does limit the loss from {routes}. That it weakens
        the habit is not established on every route. Our pretrained model is far smaller than the
        paper's, so none of this refutes a claim about BERT-base.""",
        bert=bert,
        routes=held["Pretrained models lose less"],
    )
if "The habit costs accuracy" in held:
    show.finding(
        not held["The habit costs accuracy"],
        "**We find no harm.** On no route does removing the push clearly raise the accuracy.",
    )

# %% [markdown]
# ## A test that was planned
#
# That scorecard is {term}`post hoc`. We had read the paper's results, and seen our own, before we
# chose its tests. So we also did what {ref}`chapter 7 <base-rates>` recommends. We named two routes
# on which no transformer had been scored, wrote down five claims with their tests and seeds in
# {doc}`a plan <../docs/methods>`, and only then ran the models. These ten tests are a family of
# their own.

# %%
rows, fresh = [], []
for home, away in CONFIRMATORY.items():
    views, case = ["standard", "push", "grammatical"], f"{home} to {away}"
    fresh.append(store.results(plan.pair, home, [away], views, required=False))
    if fresh[-1].system.nunique() == 2:
        right, moved, nudged = (runs.by_seed(fresh[-1], view) for view in views)
        claim("The RIT uses stop words out of domain", case, moved[rit, away])
        claim("It does so on grammatical text too", case, nudged[rit, away])
        claim(
            "Pretraining weakens the habit", case, moved[rit, away], moved[bert, away]
        )
        claim(
            "Pretraining helps out of domain", case, right[bert, away], right[rit, away]
        )
        claim("The habit costs accuracy", case, gain_from_cure(home, away))

# %% [markdown]
# The plan also asks whether the RIT's push is larger than all 39 of its {term}`placebos <placebo>`.


# %%
def against_placebos(copies):
    rows = pd.concat(s.gold.assign(p=s.probabilities) for s in copies.scores)
    means = rows.pivot_table("p", "direction", "up")
    pushes = means[True] - means[False]
    return {"real": pushes[0], "largest placebo": pushes[1:].abs().max()}


if rows:
    planned = judge(rows)
    verdicts = planned.verdict.unstack()
    seeds_in = pd.concat(fresh).groupby("source").seed.nunique().min()
    tampered = {
        f"{home} to {away}": store.results(
            [plan.random], home, [away], ["placebo"], required=False
        )
        for home, away in CONFIRMATORY.items()
    }
    tried = pd.DataFrame(map(against_placebos, tampered.values()), list(tampered))

# %% tags=["remove-input"]
if rows:
    show.table(
        planned[["verdict", "effect", "p"]],
        formats={"p": "p"},
        sections=True,
        caption="""The confirmatory tests: effects in points, with 95% intervals, and corrected
        p-values.""",
        source=fresh,
    )
    if seeds_in < len(ALL_SEEDS):
        show.say(
            """**This is an interim look**, at {seeds} of the five seeds that the plan asks for. The
            rest will be added whatever they show.""",
            seeds=seeds_in,
        )
    show.finding(
        (verdicts.filter(regex="uses|grammatical", axis=0) == "holds").all(axis=None),
        """**The main claim is confirmed.** On both new routes the RIT follows the stop words, and
        it does so on grammatical text too.""",
    )
    show.finding(
        (verdicts.filter(like="Pretraining", axis=0) == "holds").all(axis=None),
        """**So is the value of pretraining.** It raises the accuracy on both routes, and it weakens
        the habit on both, by {gaps:points} points. Here the paper does better than on our first
        scorecard.""",
        gaps=list(planned.effect["Pretraining weakens the habit"]),
    )
    show.finding(
        verdicts.loc["The habit costs accuracy"]
        .isin(["reversed", "too small to matter"])
        .all(),
        """**The harm is not confirmed.** Cancelling the push changes the accuracy by {gains}
        points. Stop words that were learnt in one domain can be of some use in another.""",
        gains=list(planned.effect["The habit costs accuracy"]),
    )
    show.table(
        tried,
        formats="points",
        caption="The RIT's push on a sample of each route, beside the largest of 39 placebos.",
        source=tampered,
    )
    show.finding(
        list(tried.real > tried["largest placebo"]) == [False, True],
        """The placebo check passes from {second}, and **fails** from {first}: there, a random
        direction moves the RIT further than the real one. So on that route the model is sensitive
        to stop words, but we have not shown that the learnt direction is special.""",
        first=tried.index[0],
        second=tried.index[1],
    )
else:
    show.say("The planned runs are not recorded for this study.")

# %% [markdown]
# Those tests are about tiny models. The plan also sends the larger ones of
# {ref}`chapter 5 <out-of-domain>` along the first route. It calls them exploratory, so they
# stand outside the family, and their intervals are not corrected.

# %%
away, kinds = CONFIRMATORY["imdb"], ["push", "grammatical"]
larger = store.results(plan.larger, "imdb", [away], kinds, required=False)
swayed = {
    (name, kind): by_text
    for kind in kinds
    for (name, _), by_text in runs.by_seed(larger, kind).items()
}
sized = {case: stats.seed_test(by_text, 0) for case, by_text in swayed.items()}
if ("MiniLM", "push") in swayed:
    spared = stats.seed_test(swayed["RIT-mini", "push"], swayed["MiniLM", "push"])

# %% tags=["remove-input"]
if sized:
    show.table(
        pd.Series(sized).unstack()[kinds],
        caption="""Both pushes for the larger models, in points, with 95% intervals. For a model
        with one seed, they cover the test texts alone.""",
        source=larger,
    )
if ("MiniLM", "push") in sized:
    show.finding(
        spared.interval[0] > 0 > sized["MiniLM", "push"].interval[0],
        """On {away} the push moves MiniLM {gap:points} points less than its random twin, as the
        paper would expect. Whether it moves MiniLM at all stays open: {full_push:points} points has
        room for no effect, and for a real one.""",
        away=away,
        gap=spared,
        full_push=sized["MiniLM", "push"],
    )
if ("BERT-base, 64 tokens", "push") in sized:
    show.finding(
        all(sized["BERT-base, 64 tokens", kind].interval[0] > 0 for kind in kinds),
        """Both pushes move BERT-base. But that is one run, and its intervals are narrow because
        they leave out the seeds, so it is no verdict on the recipe.""",
    )

# %% [markdown]
# ## Is 50% the right baseline?
#
# The paper compares its accuracies with 50%, which is right for a balanced corpus. But its code
# leaves boolq unbalanced, as {ref}`chapter 2 <shuffled-stop-words>` found. Most answers are "yes",
# and a program that always says so is right more than half the time. Is the paper's SSW result
# better than this program?
#
# McNemar's test needs to know on how many questions the two disagree, and a published accuracy does
# not tell us. We can still try every possibility. The two disagree exactly when the model answers
# "no", and the accuracy fixes how many more of those answers were right than wrong.

# %%
boolq = store.evaluate(runs.Training(corpus="boolq", smoothing=0).on())
claimed = published("table_2").loc["SSW", "boolq"] / 100
lead = round(claimed * boolq.n) - boolq.labels.sum()
wrong = np.arange((boolq.labels == 0).sum() - lead + 1)  # times "no" was wrong
noes = 2 * wrong + lead
pvalues = 2 * scipy.stats.binom.cdf(wrong, noes, 0.5)

# %% [markdown]
# The lead is fixed, so the more often the model said "no", the more easily luck explains it.

# %%
figure, axes = show.panels(height=2.7)
sns.lineplot(x=noes, y=pvalues, label="the paper's accuracy", ax=axes)
axes.axhline(alpha, color="black", linestyle=":", label=f"p = {alpha:g}")
show.label(axes, x="Questions that the model answered “no”", y="p against always “yes”")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="Every p-value that the paper's SSW accuracy on boolq allows.",
    alt="The p-value rises from nearly 0 as the number of “no” answers grows.",
    source=[boolq, published("table_2").attrs["source"]],
)
show.finding(
    pvalues.min() < alpha < pvalues.max(),
    """The paper's {claimed:.1%} is a lead of about {lead} questions over the baseline's
    {baseline:.1%}. It would be significant only if the model said “no” at most {most_noes:,} times.
    From the paper alone, we cannot tell. For our own runs, we can.""",
    claimed=claimed,
    lead=lead,
    baseline=boolq.majority,
    most_noes=noes[pvalues < alpha].max(initial=0),
)

# %% [markdown]
# We test each of our systems against always answering "yes", by plain and by balanced accuracy.

# %%
entrants = store.results([plan.pretrained, *plan.others], "boolq", **on_ssw)
said = {
    f"{name} on SSW": s
    for (name, _), s in runs.by_seed(entrants, "ssw", "predictions").items()
}
against = pd.DataFrame(
    {
        name: {
            m: stats.seed_test(answers, 1, gold=boolq.labels, metric=m)
            for m in ["accuracy", "balanced_accuracy"]
        }
        for name, answers in {"counting": boolq.predictions, **said}.items()
    }
).T

# %% tags=["remove-input"]
show.table(
    against.set_axis(["accuracy", "balanced accuracy"], axis=1),
    caption="The lead over always answering “yes” on boolq, in points, with 95% intervals.",
    source=[boolq, entrants],
)
show.finding(
    against.accuracy["counting"].interval[1]
    < 0
    < against.balanced_accuracy["counting"].interval[0],
    """The two measures ask different things. Balanced accuracy asks whether the stop words carry
    *any* information, and counting shows that they do. Plain accuracy asks whether there is enough
    to be of use on the corpus as it stands, and by that measure counting clearly loses.""",
)

# %% [markdown]
# ## Are stop words really meaningless?
#
# The argument that the shortcut is *spurious* rests on stop words having nothing to do with the
# label. But the list holds "not" and "no", which have a great deal to do with a complaint. Perhaps
# the likelihood ratio is just reading those.
#
# So we take them away: first the negations, and then words of contrast and degree as well. Removing
# any words loses some information, so for comparison we also remove sets of other stop words,
# drawn at random until they are just as frequent.

# %%
measured = store.each(lambda c: store.measure(removals, corpus=c), corpora)
ablation = pd.concat(
    r.table.assign(corpus=corpus_label(c)) for c, r in measured.items()
)
chosen = ablation[~ablation.random].pivot_table("auc", "corpus", "removed", sort=False)
drawn = ablation[ablation.random]

# %% [markdown]
# A bar covers the middle 95% of the random removals. A dot to the left of its bar means that the
# chosen words mattered more than others that are as common.

# %%
figure, both = show.panels(1, 2, height=3.3, sharex=True, sharey=True)
titles = {
    "negations": "Without negations",
    "all meaningful": "Without contrast and degree too",
}
bars = dict(
    errorbar=("pi", 95), linestyle="none", marker="", color="silver", linewidth=8
)
for axes, (removed, title) in zip(both, titles.items(), strict=True):
    sns.pointplot(drawn[drawn.removed == removed], x="auc", y="corpus", ax=axes, **bars)
    axes.plot(chosen.nothing, chosen.index, "k|", markersize=13, label="whole list")
    axes.plot(chosen[removed], chosen.index, "C2o", label="these words removed")
    show.label(axes, x="AUC on the test split", title=title)

# %% [markdown]
# We read off where that happens, and how much of the signal is left with all these words gone.

# %%
floor = drawn[drawn.removed == "negations"].groupby("corpus").auc.quantile(0.025)
negated = chosen.index[chosen.negations < floor[chosen.index]]
left = (chosen["all meaningful"] - 0.5) / (chosen.nothing - 0.5)

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="The likelihood ratio without its most meaningful words. The words of contrast and "
    f"degree are our own choice: {show.listed(CONTRAST_AND_DEGREE)}.",
    alt="""For each corpus, the AUC with the whole list, without the chosen words, and without
    random ones.""",
    source=measured,
)
show.finding(
    len(negated) and left.min() > 0.5,
    """Losing the negations costs more than nearly any random removal on {negated}, so part of the
    “shortcut” is plain meaning. But even on the corpus that suffers most, {share_left:.0%} of the
    AUC's distance from one half outlives all these words. Most of the signal does lie in words with
    no evident sentiment, as the paper supposes.""",
    negated=negated,
    share_left=left.min(),
)

# %% [markdown]
# ## Does equation 2 hold?
#
# The paper's equation 2 says that a {term}`spurious feature` tells us nothing about the label over
# the whole of a task's possible inputs. We have no sample of those, but we have several corpora. We
# fit the likelihood ratio on each and test it on every other. If the feature belongs to one corpus
# alone, the AUC should be near one half off the diagonal.

# %%
transfer = store.results([COUNTING], corpora, corpora)
matrix = transfer.pivot_table("auc", "source", "domain", sort=False)
first, elsewhere = matrix.index[0], matrix.iloc[0].drop(matrix.index[0]).dropna()

figure, axes = show.panels(height=3.6)
colours = dict(cmap="RdBu", center=0.5, cbar_kws={"label": "AUC"})
sns.heatmap(matrix, annot=True, fmt=".2f", linewidths=1, ax=axes, **colours)
axes.tick_params(axis="y", rotation=0)
show.label(axes, x="Tested on", y="Fitted on")

# %% tags=["remove-input"]
show.figure(
    figure,
    caption="""How well each corpus's stop-word score ranks the test texts of each. One half is
    chance.""",
    alt="""A heat map of AUC, with a row for the corpus fitted on and a column for the corpus tested
    on.""",
    source=transfer,
)
if len(elsewhere):
    show.finding(
        elsewhere.max() > 0.6 and elsewhere.min() < 0.55,
        """The score that was fitted on {first} has an AUC of {highest_AUC:.2f} on {near}, and of
        {lowest_AUC:.2f} on {far}. So equation 2 is a matter of degree. Much of the pattern is
        shared between some corpora, and it fades as the task changes.""",
        first=first,
        near=elsewhere.idxmax(),
        far=elsewhere.idxmin(),
        highest_AUC=elsewhere.max(),
        lowest_AUC=elsewhere.min(),
    )

# %% [markdown]
# There is a sharper test. {cite:t}`kaushik2020` had people edit imdb reviews as little as
# possible, so as to reverse their sentiment. In these {term}`counterfactual pairs`, whatever causes
# the label has changed, and little else has. A purely spurious feature should be the same in both
# versions. We use only the pairs whose original our models were never trained or tuned on.

# %%
edits = store.evaluate(runs.Training(corpus="imdb").on("counterfactual"))
twins = edits.gold.assign(score=edits.scores)
before, after = (stats.auc_test(t.score, t.label) for _, t in twins.groupby("edited"))
by_label = twins.pivot(index="pair", columns="label", values="score")
moves = stats.sign_test(by_label[1], by_label[0])

# %% tags=["remove-input"]
show.finding(
    after.interval[1] < 0.5 and moves.pvalue < alpha and moves.effect > 0,
    """On the {pairs} originals, imdb's stop-word score has an AUC of {AUC_before:plain}. On their
    edited twins it has {AUC_after:plain}, so it still favours the old label, as a spurious feature
    should. Yet within a pair the positive version scores higher in {higher:.0%} of cases, and lower
    in only {lower:.0%} (sign test, {moves:p}). The edits do move it towards the new label, so it is
    not purely spurious.""",
    pairs=len(by_label),
    AUC_before=before,
    AUC_after=after,
    higher=(by_label[1] > by_label[0]).mean(),
    lower=(by_label[1] < by_label[0]).mean(),
    moves=moves,
)

# %% [markdown]
# ## Are the domains independent?
#
# Six corpora sound like six pieces of evidence. That is so only if they hold different texts. We
# count the test texts that also occur in a training split, ignoring case, spacing and punctuation.

# %%
checks = [("sst", "rt"), ("rt", "sst"), ("imdb", "imdb")]
counts = {
    f"{a} in {b}": store.measure(overlaps, corpus=a, other_corpus=b) for a, b in checks
}
tally = pd.concat({name: record.table for name, record in counts.items()}).droplevel(1)
tally = tally.query("split == 'test' and other_split == 'train'")[["rows", "shared"]]
tally["share"] = tally.shared / tally.rows

# %% tags=["remove-input"]
show.table(
    tally,
    formats={"share": ".1%"},
    caption="Test texts of one corpus that occur in the training split of another, or of the same.",
    source=counts,
)
show.finding(
    tally.share["sst in rt"] > 0.5 and tally.share["imdb in imdb"] < 0.01,
    """So sst and rt are largely one collection, cut in different places. That does no harm to the
    paper, which never trains on one and tests on the other. But they count as one witness, and any
    cell of our matrix that joins them is partly a score on training data. The leak within imdb
    could raise an accuracy by {leak:points} points at most.""",
    leak=tally.share["imdb in imdb"],
)

# %% [markdown]
# ## Does it extend to entailment?
#
# Among its limitations, the paper suggests trying other tasks, such as entailment. There, a model
# reads a premise and a hypothesis, and says whether the first implies the second, contradicts it,
# or neither. We hide the premise, and keep only the stop words of the hypothesis. The data are a
# small sample of SNLI {cite:p}`bowman2015,kaushik2020`.

# %%
ratio = runs.Training(corpus="snli-sample")
snli = store.evaluate(ratio.on())
entailment = stats.balanced_accuracy_test(snli.labels, snli.predictions)

# %% tags=["remove-input"]
show.finding(
    entailment.interval[0] > 1 / 3,
    """On {hypotheses} test hypotheses, the likelihood ratio reaches a balanced accuracy of
    {accuracy:points} per cent, where chance is one in three ({accuracy:p}). So yes: a few little
    words from half of the input give away part of the answer.""",
    hypotheses=snli.n,
    accuracy=entailment,
)

# %% [markdown]
# ## Summary
#
# A paper's conclusion is usually a chain of claims, and they need not stand or fall together. This
# one runs from "the shortcut exists", through "models use it", to "it harms them". Each link needed
# a different kind of evidence: a held-out test, an intervention on the input, and an intervention
# on the model.
#
# The open questions taught something else. No test would have told us that a corpus was unbalanced,
# that a stop list held "not", or that two corpora shared most of their text. We found those by
# looking at the data.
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
# balanced accuracy
#   The mean of the accuracies on each class. Any answer that ignores the input scores one over the
#   number of classes.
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
# The first is too small to matter, because it rules out 2 points. The second is open. So is the
# third: its interval excludes zero, but intervals are not corrected for the number of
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
raw = np.array([test.pvalue for test in card.effect])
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
