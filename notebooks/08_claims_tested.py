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
# We begin with a scorecard, which has a row for each claim, and then give the main claims a second
# trial that was planned in advance. Our transformers are smaller than the paper's, so we go on to
# ask what size does. Last come four questions that the paper leaves open. We can examine it so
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
import warnings

import numpy as np
import pandas as pd
import scipy.stats
import seaborn as sns

import helpers
from helpers import runs, show, stats
from helpers.data.published import papers_name, papers_results, published
from helpers.parameters import settle
from helpers.study import CONFIRMATORY, COUNTING, RIT_TINY, study_of

settle(globals())
warnings.simplefilter("ignore", stats.SmallSampleWarning)  # we mark single runs
store = runs.Store(data_dir=data_dir, recompute=recompute, device=device)
plan = study_of(globals())
bert, rit = plan.pretrained.name, plan.random.name

# %% tags=["remove-input"]
from helpers.bias.retention import departures
from helpers.data.catalogue import about
from helpers.data.corpora import corpus_label
from helpers.study import (
    BERT_BASE,
    BERT_BASE_CPU,
    BERT_BASE_EPOCH,
    BERT_TINY,
    MINILM,
    RIT_MINI,
    ZERO_PUSH,
)
from helpers.study.harms import Harms
from helpers.study.measurements.claims import CONTRAST_AND_DEGREE, overlaps, removals

source, yours, ours = corpus or "imdb", plan.is_own or bool(corpus), plan.name == "cpu"
if corpus and len(classes := store.corpus(corpus).classes) != 2:
    raise helpers.InputError(
        f"The push needs two classes, but {corpus_label(corpus)} has {len(classes)}: "
        f"{show.listed(classes)}. Keep two of them, or merge them into two."
    )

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
# the t distribution gets few degrees of freedom when their part is the larger.

# %%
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
    trained = found.systems[found.systems.system != COUNTING.name]
    return effects.join(trained.groupby("test_set").runs.min().rename("seeds"))


row = test(runs.by_example(pushed, "push"), "RIT-tiny", against=0).effect["twitter"]
assert np.allclose(by_hand, row.interval)
row

# %% [markdown]
# ## The scorecard
#
# <!-- slide: The scorecard: does the shortcut exist?
# [table 2, rows 1-2]
# -->
# <!-- slide: The scorecard: ordinary models, and pretraining
# [table 2, rows 3-5]
# -->
# <!-- slide: The scorecard: is the shortcut used?
# [table 2, rows 6-9]
# -->
# <!-- slide: The scorecard: does it do harm?
# [table 2, rows 10-12]
# -->
# <!-- slide: What the scorecard says of the shortcut
# [sentence]
# [sentence 2]
# -->
# <!-- slide: What it says of pretraining
# [sentence 3]
# -->
#
# Every other row is the same test on other scores. A model is tested at *home*, on the corpus that
# it was trained on, and along each *route* from there to another domain.
#
# | Table | A text's score |
# |---|---|
# | `alone` | the answer of a model that only ever had stop words |
# | `guessed` | the answer of an ordinary model, when it is given shuffled stop words |
# | `at_home` | 1 if the answer is right |
# | `lost` | its share of the fall in accuracy from home to abroad |
# | `sags` | its share of the departure from the true retention curve, the paper's sign of bias |
# | `moved` | its shift under the push |
# | `cured` | 1 if right, before and after the RIT is corrected until its push is zero |
# | `blinded`, `blind_home` | 1 if right, for the RIT and for its {term}`blind twin` |
#
# "Beats chance" means {term}`balanced accuracy` above that of a constant answer, so a lopsided
# corpus gives no free points. `above_chance` is our `test` of that. On a balanced corpus it is the
# same as an accuracy above one `half`.
#
# The paper infers that the bias costs accuracy abroad. If so, removing it should win points back.
# We try two ways, which {ref}`chapter 9 <mitigation>` explains: a correction, which cancels only
# part of the habit, and a twin from which the words are hidden, which has none of it. The
# abstract also says that a model does not need stop words at home. We enter the opposite claim, so
# there the paper is right if the verdict is *reversed* or *too small to matter*. Now each claim is
# one line.

# %% tags=["remove-input"]
trains = plan.is_own or train_study
models = runs.Store(data_dir=data_dir, device=device, train_study=trains)
if plan.is_own and not train_study:
    had = [s for s in seeds if models.has(plan.pretrained.training(source, seed=s))]
    seeds = had or seeds[:1]
pair, chosen = plan.pair, dict(seeds=seeds, required=trains)
words = plan.random.training(source).stop_words
cure = plan.random.variant(ZERO_PUSH.name, mitigation="zero_push")


def route(home, away):
    return f"{corpus_label(home)} to {corpus_label(away)}"


def by_route(results, view="standard"):
    table = runs.by_example(results[results.domain != results.source], view)
    return table.assign(test_set=table.source + " to " + table.test_set)


def losses(home, away):
    """Rescale and join two test sets, so that the mean of the scores is the loss."""
    here = at_home[at_home.source == corpus_label(home)]
    there = abroad[abroad.test_set == route(home, away)]
    both = len(here) + len(there)
    here = here.assign(score=here.score * both / len(here), example=-1 - here.example)
    there = there.assign(score=-there.score * both / len(there))
    return pd.concat([here, there]).assign(test_set=route(home, away))


def departing(table, home, away):
    ratio = runs.Training(corpus=home, stop_words=words)
    cue = store.evaluate(plan.random.on(home, away).replace(training=ratio))
    rows = table[table.test_set == route(home, away)]
    answers = rows.groupby(["system", "run"]).prediction
    sag = answers.transform(lambda said: departures(cue.scores, said, cue.labels))
    return rows.assign(score=sag)


def stacked(tables):
    return pd.concat(tables or [abroad[:0]])


places = [source] if yours else corpora
counter = COUNTING.variant(COUNTING.name, smoothing=0, stop_words=words)
counting = store.results([counter], places)
on_ssw = dict(views=["ssw"], trained_on="ssw")
shuffled = models.results([plan.pretrained], places, **on_ssw, **chosen)
alone = runs.by_example(pd.concat([counting, shuffled.assign(view="standard")]))

sources = {source: targets} if yours else {source: targets, plan.yelp: ["sst"]}
views = ["standard", "ssw", "push"]
results = pd.concat(
    models.results(pair, home, [home, *others], views, **chosen)
    for home, others in sources.items()
)
results = results[results.groupby("source").system.transform("nunique") == len(pair)]
stayed = results[results.domain == results.source]
at_home, guessed = runs.by_example(stayed), runs.by_example(stayed, "ssw")
guessed["test_set"] = guessed.system + ", " + guessed.test_set
abroad, moved = by_route(results), by_route(results, "push")
reached = set(abroad.test_set)
routes = [(h, a) for h in sources for a in sources[h] if route(h, a) in reached]
lost = stacked([losses(*one) for one in routes])
sags = stacked([departing(abroad, *one) for one in routes])

curable = [(home, away) for home, away in routes if about(home).has_validation]
cures = [models.results([cure], home, [away], **chosen) for home, away in curable]
cured = stacked([abroad, *map(by_route, cures)])

first = stayed[stayed.source == corpus_label(source)]
blind_twins = [plan.twin] if len(first) and study != "paper" else []
places_blind = [source, *(away for home, away in routes if home == source)]
blind = models.results(blind_twins, source, places_blind, **chosen)
blind_home = runs.by_example(pd.concat([first, blind[blind.domain == blind.source]]))
blinded = stacked([abroad, by_route(blind)])
# On imdb and yelp, which are balanced, plain accuracy serves.
half = dict(against=0.5, metric="balanced_accuracy" if yours and len(guessed) else None)


def above_chance(table, system):
    return pd.concat(
        test(rows, system, against=1 / rows.gold.nunique(), metric="balanced_accuracy")
        for _, rows in table.groupby("test_set", sort=False)
    )


# %%
claims = {
    "Counting beats chance": above_chance(alone, COUNTING.name),
    "A transformer on SSW beats chance": above_chance(alone, bert),
    "Full-text models beat chance on SSW": test(guessed, bert, rit, **half),
    "Pretraining helps at home": test(at_home, bert, against=rit),
    "Pretrained models lose less": test(lost, rit, against=bert),
    "The RIT departs from the true curve": test(sags, rit, against=0),
    "It departs further than BERT": test(sags, rit, against=bert),
    "The RIT uses stop words out of domain": test(moved, rit, against=0),
    "Pretraining weakens the habit": test(moved, rit, against=bert),
    "The habit costs accuracy": test(cured, cure.name, against=rit, paired_runs=True),
    "Hiding the words wins it back": test(
        blinded, "Twin", against=rit, paired_runs=True
    ),
    "Stop words are needed at home": test(
        blind_home, rit, against="Twin", paired_runs=True
    ),
}
card = judge(claims)
print(card.verdict.value_counts().to_string(header=False))

# %% tags=["remove-input"]
EXISTS, USES = "Counting beats chance", "The RIT uses stop words out of domain"
HELPS, LOSES = "Pretraining helps at home", "Pretrained models lose less"
WEAKENS, COSTS = "Pretraining weakens the habit", "The habit costs accuracy"
HIDES = "Hiding the words wins it back"
NO_GAIN = {"reversed", "too small to matter"}


def verdicts(card, claim):
    return card.verdict[card.index.get_level_values("claim") == claim].droplevel(0)


def told(card, claim):
    """Finish the sentence "The claim that ..." with its verdicts."""
    verbs = {"holds": "holds", "too few seeds": "has too few seeds"}
    cases = verdicts(card, claim)
    return (
        ", and ".join(
            f"{verbs.get(said, f'is {said}')} for {show.listed(where.index)}"
            for said, where in cases.groupby(cases)
        )
        or "is not tested, for want of runs or of another domain"
    )


show.left_out(store.left_out | models.left_out)
if yours:
    show.say(
        """**This scorecard is about your own runs** of {systems} on {source}. To train
        any of your `seeds` that it lacks, set `train_study`.""",
        systems=[system.name for system in plan.pair],
        source=corpus_label(source),
    )
if plan.is_own and above_chance(at_home, rit).effect.item().interval[0] <= 0:
    show.say(
        """**The RIT has not clearly learnt its task**, so its rows say little about
        shortcuts. More data or more epochs may help."""
    )
exists = set(verdicts(card, EXISTS)) == {"holds"}
used = set(verdicts(card, USES)) == {"holds"}
removed_by = {*verdicts(card, COSTS), *verdicts(card, HIDES)}
harmless = "holds" not in removed_by and bool(removed_by & NO_GAIN)
links = dict(exists=told(card, EXISTS), uses=told(card, USES), costs=told(card, COSTS))
show.finding(
    exists and used and harmless,
    """**The shortcut exists, and ordinary models use it, but abroad we find no harm on
    average.** Counting stop words beats chance on every corpus in the table. The push of
    {rit} survives Holm's correction on every route. And on none does removing the habit, in
    either way, clearly raise the accuracy.""",
    otherwise="""The claim that counting beats chance {exists}. That {rit} uses stop words
    out of domain {uses}. That this costs accuracy {costs}.""",
    rit=rit,
    **links,
)
pays = False
if ours and not yours and len(blind):
    paid = Harms(models, seeds).between(plan.random, plan.twin)
    pays = paid.misleads.interval[0] > max(paid.helps.interval[1], 0)
    show.finding(
        pays,
        """An average can hide who pays. On the imdb reviews whose stop words point the wrong
        way, the blind twin beats {rit} by {paid.misleads:points} points. On the others its lead
        is {paid.helps}. Chapters 9 and 14 follow that up.""",
        otherwise="""Where imdb's stop words mislead, the blind twin's lead over {rit} is
        {paid.misleads} points, and elsewhere {paid.helps}.""",
        rit=rit,
        paid=paid,
    )
if len(claims[HELPS]):
    show.finding(
        ours
        and set(verdicts(card, HELPS)) == {"too small to matter"}
        and "holds" in set(verdicts(card, LOSES))
        and "open" in set(verdicts(card, WEAKENS)),
        """**Pretraining is another matter.** At home it gives {bert} no gain that matters,
        where the paper's BERT gains several points. The claim that it limits the loss
        {loses}. That it weakens the habit is not established on every route. But {bert} is
        far smaller than BERT-base, so none of this refutes the paper.""",
        otherwise="""The claim that pretraining helps {bert} at home {helps}. That it limits
        the loss abroad {loses}. That it weakens the habit {weakens}.""",
        bert=bert,
        helps=told(card, HELPS),
        loses=told(card, LOSES),
        weakens=told(card, WEAKENS),
    )

# %% [markdown]
# Here is the evidence. With so few seeds and so many tests, even a large effect can stay open, so
# read the intervals as well as the verdicts.

# %% tags=["remove-input"]
paper, table_2 = {}, published("table_2") / 100 - 0.5
for name in corpora:
    column = table_2.get(papers_name(name), {})
    paper[EXISTS, name] = column.get("LR")
    paper["A transformer on SSW beats chance", name] = column.get("SSW")
for home in ["imdb", plan.yelp]:
    theirs = papers_results(home).pivot_table("accuracy", ["view", "domain"], "system")
    lead = (theirs["paper: BERT"] - theirs["paper: RIT"])["standard"]
    paper[HELPS, home] = lead[papers_name(home)]
    for away in lead.index:
        paper[LOSES, route(home, away)] = lead[away] - paper[HELPS, home]
    for name, column in {bert: "paper: BERT", rit: "paper: RIT"}.items():
        gain = theirs[column]["ssw", papers_name(home)] - 0.5
        paper["Full-text models beat chance on SSW", f"{name}, {home}"] = gain

shown, notes = card[["verdict", "effect", "p", "seeds"]], []
if not yours:
    shown = shown.assign(paper=card.index.map(paper.get))
    notes = [
        "Published: Liusie et al. (2022), Tables 2, 3 and B.1, for models of BERT-base's "
        "size and the whole of yelp. Against chance, the paper uses plain accuracy."
    ]
show.table(
    shown,
    save_as="scorecard",
    formats={"p": "p", "seeds": "g", "paper": "+points"},
    sections=True,
    caption="""Effects in points, averaged over single seeds, with 95% intervals and corrected
    p-values. Where runs are missing there is no row, unless train_study is set.""",
    source=[counting, shuffled, results, cures, blind, notes],
)

# %% [markdown]
# ## A test that was planned
#
# <!-- slide
# That scorecard was *post hoc*. So we named two new routes and five claims, and then ran the
# models.
# [table]
# -->
# <!-- slide: What the planned test found
# [sentence]
# [sentence 2]
# -->
#
# That scorecard is {term}`post hoc`. We had read the paper's results, and seen our own, before we
# chose its tests. So we also did what {ref}`chapter 7 <base-rates>` recommends. We named two routes
# on which no transformer had been scored, wrote down five claims with their tests and seeds in
# {doc}`a plan <../docs/methods>`, and only then ran the models. These ten tests are a family of
# their own. The plan also asks whether the RIT's push is larger than all 39 of its
# {term}`placebos <placebo>`, in either direction. We have since learnt that this check is weak, as
# chapter 5 explains, and that a direction which is nothing special passes one time in 80, where the
# plan says 40. A plan is no use if it is mended afterwards, so we report what it asked for.


# %% tags=["remove-input"]
def recorded(systems, home, places, views):
    """Read the scaled-down study's runs, which no other study's page shows."""
    return pd.concat(
        store.results(systems if ours else [], home, [place], [view], required=False)
        for place in places
        for view in views
    )


fresh = pd.concat(
    recorded([*plan.pair, cure], home, [away], ["standard", "push", "grammatical"])
    for home, away in CONFIRMATORY.items()
)
if not ours:
    show.say(
        """**The planned test and the next section are left out of this page**: their
        results are for the book's scaled-down models alone."""
    )

# %%
right, moved, nudged = (by_route(fresh, v) for v in ["standard", "push", "grammatical"])
promised = {
    "The RIT uses stop words out of domain": test(moved, rit, against=0),
    "It does so on grammatical text too": test(nudged, rit, against=0),
    "Pretraining weakens the habit": test(moved, rit, against=bert),
    "Pretraining helps out of domain": test(right, bert, against=rit),
    "The habit costs accuracy": test(right, cure.name, against=rit, paired_runs=True),
}

# %% tags=["remove-input"]
if ours:
    planned = judge(promised)
    show.table(
        planned[["verdict", "effect", "p"]],
        save_as="planned",
        formats={"p": "p"},
        sections=True,
        caption="The planned tests, in points, with 95% intervals and corrected p-values.",
        source=fresh,
    )
    confirmed = set(planned.verdict.drop(COSTS)) == {"holds"}
    show.finding(
        confirmed and set(planned.verdict[COSTS]) <= NO_GAIN,
        """**The main claim is confirmed.** On both new routes the RIT follows the stop
        words, on grammatical text too. Pretraining raises the accuracy and weakens the
        habit on both, so here the paper does better than on our first scorecard, where it
        gave no gain at home and some routes stayed open. **Harm
        on average is not confirmed.** Cancelling the push changes the accuracy by {gains}
        points. Stop words that were learnt in one domain can be of some use in another.""",
        otherwise="""The planned claim that {rit} uses stop words {uses}.
        Cancelling its push changes its accuracy by {gains} points.""",
        rit=rit,
        uses=told(planned, USES),
        gains=list(planned.effect[COSTS]),
    )
    one, two = (
        runs.placebos(recorded([plan.random], home, [away], ["placebo"]))[rit, away]
        for home, away in CONFIRMATORY.items()
    )
    show.finding(
        one.real < one.largest and two.real > two.largest,
        """The placebo check passes from yelp-sample to twitter, where the real push on a
        sample is {two.real:points} points and the largest placebo {two.largest:points}. It
        **fails** from imdb to yelp-sample, with {one.real:points} against
        {one.largest:points}. On that route the model is sensitive to stop words, but this
        check does not show that the learnt direction is special.""",
        otherwise="""The RIT's real push and its largest placebo are {one.real:points} and
        {one.largest:points} points from imdb to yelp-sample, and {two.real:points} and
        {two.largest:points} from yelp-sample to twitter.""",
        one=one,
        two=two,
    )

# %% [markdown]
# (pretraining-and-size)=
# ## Does pretraining protect?
#
# <!-- slide
# Each pretrained model against a RIT of its shape. MiniLM has six layers. This part is exploratory.
# [table 2]
# [sentence 2]
# -->
#
# The paper's BERT is some two hundred times larger in its layers than BERT-tiny, so what
# pretraining does may depend on size. We have four larger models, each of which had one epoch on
# imdb. This section is exploratory, and makes no correction for the number of its tests.
#
# - **MiniLM** has six layers, and **RIT-mini** has its shape. They read the first 128 tokens
#   of a text. MiniLM's pretraining is not BERT's: it was distilled from a larger model, and then
#   trained on pairs of sentences.
# - **BERT-base** is the paper's own model, with twelve layers. We have one run of each of two cheap
#   recipes. The *short recipe* reads 256 tokens, but trains on only 4,000 reviews. The other trains
#   on all the reviews, but reads only their first *64 tokens*.

# %% tags=["remove-input"]
systems, domains = [*plan.pair, *plan.larger], ["imdb", "rt", "twitter"]
mini, rit_mini = MINILM.name, RIT_MINI.name
bases = [BERT_BASE_CPU.name, BERT_BASE_EPOCH.name]
sized = recorded(systems, "imdb", domains, ["standard", "push"])
if ours:
    compared = pd.concat([runs.ensembles(sized), papers_results("imdb")])
    compared = compared[compared.view == "standard"]
    accuracy = compared.pivot_table("accuracy", "system", "domain", sort=False)
    scale = compared[compared.domain == "imdb"].set_index("system")[["seeds", "n"]]
    show.table(
        (100 * accuracy).join(
            scale.astype("Int64").rename(columns={"n": "imdb texts"})
        ),
        caption="""Accuracy (%) of models trained on imdb. Three seeds make one ensemble. The
        larger models are scored on a sample of imdb's test texts.""",
        source=compared,
    )
    show.finding(
        accuracy.imdb[bases].max() < accuracy.imdb["paper: BERT"],
        """Neither of our BERT-base runs reaches the paper's {papers:points}% at home. The
        short recipe scores {runs[0]:points}%. The 64-token run must judge each review by its
        opening lines, and scores {runs[1]:points}%. These are single runs of cheaper
        recipes, so they do not count against the paper.""",
        otherwise="""At home the paper's BERT scores {papers:points}%, our short recipe
        {runs[0]:points}%, and our 64-token run {runs[1]:points}%.""",
        papers=accuracy.imdb["paper: BERT"],
        runs=list(accuracy.imdb[bases]),
    )

# %% [markdown]
# To see what pretraining does, we need a model and a RIT of its shape. We have such a pair at two
# sizes, and put the same two questions to each.

# %%
right, moved = runs.by_example(sized), runs.by_example(sized, "push")
rits = {bert: rit, mini: rit_mini}
gained = {name: test(right, name, against=rits[name]).effect for name in rits}
removed = {name: test(moved, rits[name], against=name).effect for name in rits}

# %% tags=["remove-input"]
if ours:
    both = {"accuracy gained": pd.concat(gained), "push removed": pd.concat(removed)}
    show.table(
        pd.DataFrame(both),
        sections=True,
        caption="""What pretraining does at each size: a model against its RIT, in
        points, over single seeds, with 95% intervals.""",
        source=sized[sized.system.isin([*rits, *rits.values()])],
    )
    gentle = recorded(systems, "imdb", ["twitter"], ["grammatical"])
    nudge = test(by_route(gentle, "grammatical"), rit_mini, against=mini).effect.item()
    further = by_route(recorded(systems, "imdb", ["yelp-sample"], ["push"]), "push")
    spared = test(further, rit_mini, against=mini).effect.item()
    rest = test(further, mini, against=0).effect.item()
    show.finding(
        all(one.interval[0] > 0 for one in [*gained[mini], *removed[mini], spared])
        and all(one.interval[0] < 0 < one.interval[1] for one in [nudge, rest]),
        """**With six layers, the picture is the paper's.** MiniLM is more accurate than its
        RIT, even at home, and is pushed less far. On yelp-sample it moves
        {spared:points} points less, and whether it moves at all stays open, at
        {rest:points}. But on twitter the grammatical push does not separate the two:
        RIT-mini's less MiniLM's is {nudge} points. And one epoch is little for a model
        that starts from nothing: a RIT that trained for longer might close the gaps.""",
        otherwise="""On yelp-sample, MiniLM's push is {rest} points, and RIT-mini's less
        MiniLM's is {spared}. Under the grammatical push on twitter that gap is {nudge}.""",
        spared=spared,
        rest=rest,
        nudge=nudge,
    )

# %% [markdown]
# <!-- slide: Is size a cure?
# [figure]
# [sentence]
# -->
#
# BERT-base has no RIT here, but we can still ask how far it moves, and how far it departs from the
# true retention curve.

# %% tags=["remove-input"]
if ours:
    every = sized.query("view == 'push' and domain != 'imdb'")
    size = {system.name: system.size / 1e6 for system in systems}
    aside = np.where(every.system.str.contains("RIT"), 1.2, 1)
    every = every.assign(size=every.system.map(size) * aside, points=100 * every.push)
    figure, grid = show.panels(1, 2, sharey=True)
    style = dict(hue="system", style="system", palette=show.palette(size), s=70)
    for axes, (at, rows) in zip(grid, every.groupby("domain"), strict=True):
        sns.scatterplot(rows, x="size", y="points", alpha=0.8, ax=axes, **style)
        axes.axhline(0, color="grey", linewidth=1)
        axes.set_xscale("log")
        axes.set_xticks([1, 10, 100], ["1", "10", "100"])
        show.label(axes, x="Weights in layers (millions)", y="Push (points)", title=at)
    show.figure(
        figure,
        caption="""The push out of domain against the size of the model, with a mark for
        each seed. Pretrained models are in blue. The RITs stand a little to the right.""",
        alt="A scatter plot for each domain of the push against model size, on a log scale.",
        source=every,
    )

    tweets = sized[sized.domain == "twitter"]
    sag = departing(by_route(tweets), "imdb", "twitter")
    signs = {"departure": sag, "push": by_route(tweets, "push")}
    signs = pd.DataFrame(
        {name: helpers.compare(t, against=0).effects for name, t in signs.items()}
    ).droplevel("test_set")
    tampered = recorded(systems, "imdb", ["twitter"], ["placebo"])
    checks = {name: one for (name, _), one in runs.placebos(tampered).items()}
    passes = pd.Series({name: one.real > one.largest for name, one in checks.items()})
    show.table(
        signs.assign(**{"beats every placebo": passes}),
        caption="""On twitter: the departure, in hundredths of AUC, and the push, in points.
        BERT-base's 95% intervals cover the test texts alone, and leave out the seeds. The
        placebos were tried on a sample, and not for the short recipe.""",
        source=tweets,
    )
    means = signs.map(lambda result: result.effect)
    show.finding(
        means.departure[[mini, *bases]].max() < means.departure[[rit, rit_mini]].min()
        and means.push[bases].min() > means.push[bert] / 2
        and not passes.all(),
        """The larger pretrained models depart less than either RIT, which points the
        paper's way. But **size alone is no cure**, as far as two single runs can tell:
        those of BERT-base move by {base:points} points, against {tiny:points} for BERT-tiny.
        And the placebo check **fails** for {failed}. It is a blunt check, and the word effects
        of chapter 5 find the learnt direction in these models too.""",
        otherwise="""On twitter the two runs of BERT-base move by {base:points} points, and
        BERT-tiny by {tiny:points}. The placebo check fails for {failed}.""",
        base=list(means.push[bases]),
        tiny=means.push[bert],
        failed=passes.index[~passes],
    )

# %% [markdown]
# ## Is 50% the right baseline?
#
# <!-- slide
# Most of boolq's answers are "yes". Is the paper's result better than always saying so?
# [output]
# [table]
# -->
#
# We turn to the four open questions. They concern the paper's corpora and the book's own runs,
# whichever `corpus` or `model` the scorecard tested.
#
# The paper compares its accuracies with 50%, which is right for a balanced corpus. But its code
# leaves boolq unbalanced, as {ref}`chapter 2 <shuffled-stop-words>` found. Most answers are "yes",
# and a program that always says so is right more than half the time. Is the paper's SSW result
# better than this program?
#
# McNemar's test needs to know on how many questions the two disagree, and a published accuracy does
# not tell us. We can still try every possibility. The two disagree exactly when the model answers
# "no", and the accuracy fixes how many more of those answers were right than wrong. That lead is
# fixed, so the more often the model said "no", the more easily luck explains it.

# %%
counted = store.results([COUNTING.variant(COUNTING.name, smoothing=0)], "boolq")
boolq, claimed = counted.scores.item(), published("table_2").loc["SSW", "boolq"] / 100
lead = round(claimed * boolq.n) - boolq.labels.sum()
wrong = np.arange((boolq.labels == 0).sum() - lead + 1)  # times "no" was wrong
noes = 2 * wrong + lead
pvalues = 2 * scipy.stats.binom.cdf(wrong, noes, 0.5)
most = noes[pvalues < alpha].max(initial=0)
print(f"The paper scores {claimed:.1%}, and always saying “yes” {boolq.majority:.1%}.")
print(f"That is a lead of about {lead} questions.")
print(f"It is significant only if the model said “no” at most {most:,} times.")

# %% [markdown]
# The paper does not say how often it did. For our own runs on stop words, we have every answer. So
# we test each system against always answering "yes", by plain and by balanced accuracy.

# %%
networks = [BERT_TINY, BERT_BASE_CPU, BERT_BASE]
seeded = store.results(networks, "boolq", **on_ssw, required=False)
answers = pd.concat([runs.by_example(counted), runs.by_example(seeded, "ssw")])

over_yes = answers.assign(score=answers.score - (answers.gold == 1))
plain = helpers.compare(over_yes, against=0).effects
by_class = helpers.compare(answers, against=0.5, metric="balanced_accuracy").effects

# %% tags=["remove-input"]
show.table(
    pd.DataFrame({"accuracy": plain, "balanced accuracy": by_class}).droplevel(1),
    caption="The lead over always answering “yes” on boolq, in points, with 95% intervals.",
    source=[counted, seeded],
)
show.finding(
    plain.iloc[0].interval[1] < 0 < by_class.iloc[0].interval[0],
    """The two measures ask different things. Balanced accuracy asks whether the stop words
    carry *any* information, and counting shows that they do. Plain accuracy asks whether
    there is enough to be of use on the corpus as it stands, and by that measure counting
    clearly loses.""",
    otherwise="Counting's lead is {plain:side} by accuracy, and {by_class:side} if balanced.",
    plain=plain.iloc[0],
    by_class=by_class.iloc[0],
)

# %% [markdown]
# The row for BERT-base has the paper's own model and recipe. An ensemble of its three seeds is the
# nearest that we have to the answers behind the published figure.

# %% tags=["remove-input"]
repeat = runs.ensembles(seeded).set_index("system").scores[BERT_BASE.name]
over = stats.mcnemar_test(repeat.correct, repeat.labels == 1)
refusals = (repeat.predictions == 0).sum()
show.finding(
    refusals > most and over.interval[0] < 0 < over.interval[1],
    """It says "no" {refusals:,} times, which is too often for a lead of the paper's size to be
    significant. Its own lead is {over} points. So even at the published scale, **we cannot show
    that boolq's stop words beat always answering "yes"** by plain accuracy. The paper's models
    may have said "no" less often than ours.""",
    otherwise="""It says "no" {refusals:,} times, and its lead is {over} points.""",
    refusals=refusals,
    over=over,
)

# %% [markdown]
# ## Are stop words really meaningless?
#
# <!-- slide
# Perhaps the score just reads "not". Remove such words, and then random words that are as frequent.
# [figure]
# -->
# <!-- slide: How much of the shortcut is meaning?
# [sentence]
# -->
#
# The argument that the shortcut is *spurious* rests on stop words having nothing to do with the
# label. But the list holds "not" and "no", which have a great deal to do with a complaint. Perhaps
# the likelihood ratio is just reading those.
#
# So we take them away: first the negations, and then words of contrast and degree as well. Removing
# any words loses some information, so for comparison we also remove sets of other stop words,
# drawn at random until they are just as frequent. A bar covers the middle 95% of those random
# removals. A dot to its left means that the chosen words mattered more than others as common.
#
# That asks whether the chosen words are *needed*. Whether they are *enough* is another question, so
# we also score the texts by those words alone.

# %% tags=["remove-input"]
measured = store.each(lambda c: store.measure(removals, corpus=c), corpora)
ablation = pd.concat(
    r.table.assign(corpus=corpus_label(c)) for c, r in measured.items()
)
aucs = ablation[~ablation.random].pivot_table("auc", "corpus", "removed", sort=False)
drawn = ablation[ablation.random]

figure, grid = show.panels(1, 2, height=3.3, sharex=True, sharey=True)
titles = {
    "negations": "Without negations",
    "all meaningful": "Without contrast and degree too",
}
bars = dict(errorbar=("pi", 95), linestyle="none", marker="", color="silver", lw=8)
for axes, (kind, title) in zip(grid, titles.items(), strict=True):
    sns.pointplot(drawn[drawn.removed == kind], x="auc", y="corpus", ax=axes, **bars)
    axes.plot(aucs.nothing, aucs.index, "k|", markersize=13, label="whole list")
    axes.plot(aucs[kind], aucs.index, "C2o", label="these words removed")
    if kind != "negations":
        axes.plot(aucs["all others"], aucs.index, "C3x", label="these words alone")
    show.label(axes, x="AUC on the test split", title=title)
show.figure(
    figure,
    caption="The likelihood ratio without its most meaningful words. The words of contrast "
    f"and degree are our own choice: {show.listed(CONTRAST_AND_DEGREE)}.",
    alt="For each corpus, the AUC with the whole list, less the chosen words, and less others.",
    source=measured,
)
floor = drawn[drawn.removed == "negations"].groupby("corpus").auc.quantile(0.025)
negated = aucs.index[aucs.negations < floor[aucs.index]]
left = (aucs["all meaningful"] - 0.5) / (aucs.nothing - 0.5)
enough = aucs.index[aucs["all others"] > aucs["all meaningful"] - 0.02]
show.finding(
    len(negated) and left.min() > 0.5 and 0 < len(enough) < len(aucs),
    """Losing the negations costs more than nearly any random removal on {negated}. And on
    {enough}, the words of negation, contrast and degree do about as well *alone* as all the
    other stop words together. **So a good part of the “shortcut” is plain meaning.** It is
    not all meaning: on every corpus, at least {left:.0%} of the AUC's distance from one half
    outlives those words. The two sets overlap in what they tell, so the signal cannot be
    said to lie in either. Our push leaves the negations alone for this reason.""",
    otherwise="""The negations matter more than nearly any random words on {negated}. The
    chosen words alone come within 0.02 of all the others on {enough}. At least {left:.0%} of
    each AUC's distance from one half outlives them.""",
    negated=negated,
    enough=enough,
    left=left.min(),
)

# %% [markdown]
# ## Does equation 2 hold?
#
# <!-- slide
# A spurious feature should say nothing on other corpora: an AUC near one half, off the diagonal.
# [figure]
# [sentence]
# -->
#
# The paper's equation 2 says that a {term}`spurious feature` tells us nothing about the label over
# the whole of a task's possible inputs. We have no sample of those, but we have several corpora. We
# fit the likelihood ratio on each and test it on every other. If the feature belongs to one corpus
# alone, the AUC should be near one half off the diagonal.

# %%
transfer = store.results([COUNTING], corpora, corpora)
matrix = transfer.pivot_table("auc", "source", "domain", sort=False)

# %% tags=["remove-input"]
figure, axes = show.panels(height=3.6)
colours = dict(cmap="RdBu", center=0.5, cbar_kws={"label": "AUC"})
sns.heatmap(matrix, annot=True, fmt=".2f", linewidths=1, ax=axes, **colours)
axes.tick_params(axis="y", rotation=0)
show.label(axes, x="Tested on", y="Fitted on")
show.figure(
    figure,
    caption="How well each corpus's stop-word score ranks the test texts of each.",
    alt="A heat map of AUC, by the corpus fitted on (rows) and the corpus tested on.",
    source=transfer,
)
elsewhere = matrix.iloc[0].drop(matrix.index[0]).dropna().sort_values()
if len(elsewhere):
    show.finding(
        elsewhere.max() > 0.6 and elsewhere.min() < 0.55,
        """The score that was fitted on {first} has an AUC of {ends[0]:.2f} on {places[0]},
        and of {ends[1]:.2f} on {places[1]}. So equation 2 is a matter of degree. Much of the
        pattern is shared between some corpora, and it fades as the task changes.""",
        otherwise="The score fitted on {first} has AUCs of {ends:.2f} on {places}.",
        first=matrix.index[0],
        ends=[elsewhere.max(), elsewhere.min()],
        places=elsewhere.index[[-1, 0]],
    )

# %% [markdown]
# <!-- slide: A sharper test
# People edited imdb reviews as little as possible, so as to reverse their sentiment. A purely
# spurious feature should be the same in both versions.
# . . .
# [sentence 2]
# -->
#
# There is a sharper test. {cite:t}`kaushik2020` had people edit imdb reviews as little as
# possible, so as to reverse their sentiment. In these {term}`counterfactual pairs`, whatever causes
# the label has changed, and little else has. A purely spurious feature should be the same in both
# versions. We use only the pairs whose original our models were never trained or tuned on.

# %%
edits = store.evaluate(runs.Training(corpus="imdb").on("counterfactual"))
pairs = edits.gold.assign(score=edits.scores)
by_label = pairs.pivot(index="pair", columns="label", values="score")
moves = stats.sign_test(by_label[1], by_label[0])
moves

# %% tags=["remove-input"]
before, after = (stats.auc_test(t.score, t.label) for _, t in pairs.groupby("edited"))
show.finding(
    after.interval[1] < 0.5 and moves.pvalue < alpha and moves.effect > 0,
    """On the originals, imdb's stop-word score has an AUC of {before:plain}. On their
    edited versions it has {after:plain}, so it still favours the old label, as a spurious
    feature should. Yet within a pair the positive version scores higher in {higher:.0%}
    of cases, and lower in only {lower:.0%}. The edits do move it towards the new label, so
    it is not purely spurious.""",
    otherwise="""The stop-word score of imdb has an AUC of {before:plain} on the originals,
    and {after:plain} on their edits. The positive version scores higher in {higher:.0%}.""",
    before=before,
    after=after,
    higher=(by_label[1] > by_label[0]).mean(),
    lower=(by_label[1] < by_label[0]).mean(),
)

# %% [markdown]
# ## Are the domains independent?
#
# <!-- slide
# [table]
# [sentence]
# -->
#
# Six corpora sound like six pieces of evidence. That is so only if they hold different texts. We
# count the test texts that also occur in a training split, ignoring case, spacing and punctuation.

# %% tags=["remove-input"]
counts = {
    f"{a} in {b}": store.measure(overlaps, corpus=a, other_corpus=b)
    for a, b in [("sst", "rt"), ("rt", "sst"), ("imdb", "imdb")]
}
tally = pd.concat({name: record.table for name, record in counts.items()}).droplevel(1)
tally = tally.query("split == 'test' and other_split == 'train'")[["rows", "shared"]]
tally["share"] = tally.shared / tally.rows
show.table(
    tally,
    formats={"share": ".1%"},
    caption="Test texts of one corpus that are in the training split of another, or its own.",
    source=counts,
)
show.finding(
    tally.share["sst in rt"] > 0.5 and tally.share["imdb in imdb"] < 0.01,
    """So sst and rt are largely one collection, cut in different places. That does no harm
    to the paper, which never trains on one and tests on the other. But they count as one
    witness, and any cell of our matrix that joins them is partly a score on training data.
    The leak within imdb could raise an accuracy by {leak:points} points at most.""",
    otherwise="The leak within imdb could raise an accuracy by {leak:points} points at most.",
    leak=tally.share["imdb in imdb"],
)

# %% [markdown]
# ## Summary
#
# <!-- slide
# [sentence]
# [paragraph]
# -->

# %% tags=["remove-input"]
show.finding(
    ours and exists and used and harmless and confirmed and pays,
    """**The paper is right that the shortcut exists, and that models carry it abroad.**
    On the two routes that we set aside, {rit} is pushed by {pushes:points} points, and
    pretraining takes away {gaps:points} of them. It weakens the habit, and does not end it.
    **We could not show that the habit costs accuracy abroad**, though at home it does on the
    reviews that it misleads. These are verdicts on our small
    models, and not on the paper's.""",
    otherwise="""On this page's scorecard, the claim that the shortcut exists {exists}. That
    {rit} uses it out of domain {uses}. That this costs accuracy {costs}.""",
    rit=rit,
    pushes=[one.effect for one in promised[USES].effect],
    gaps=[one.effect for one in promised[WEAKENS].effect],
    **links,
)

# %% [markdown]
# A paper's conclusion is usually a chain of claims, and they need not stand or fall together. This
# one runs from "the shortcut exists", through "models use it", to "it harms them". Each link needed
# a different kind of evidence: a held-out test, an intervention on the input, and an intervention
# on the model.
#
# The open questions taught something else. No test would have told us that a corpus was unbalanced,
# that a stop list held "not", or that two corpora shared most of their text. We found those by
# looking at the data.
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
