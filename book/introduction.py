# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (introduction)=
# # Stop Words and Shortcuts
#
# Delete every word of a film review except "the", "of", "was" and the other *stop words*, and a
# classifier can still guess the verdict. Try it for yourself.

# %% tags=["parameters", "remove-cell"]
from typing import Optional

from helpers.parameters import Corpora, Folder, StudyName

corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # compared
study: StudyName = "cpu"  # cpu is scaled down; paper is the published recipe
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from

# %% tags=["remove-input"]
import pandas as pd
import seaborn as sns

from helpers import runs, show
from helpers.data.corpora import corpus_label
from helpers.parameters import settle

settle(globals())
store = runs.Store(data_dir=data_dir)
fitted = store.each(lambda c: store.likelihood_ratio(runs.Training(corpus=c)), corpora)
readers = {corpus_label(c): one for c, one in fitted.items() if len(one.classes_) == 2}
typed = "It was supposed to be a comedy, but I could only wonder why they had made it at all."

figure, axes = show.panels(height=2.2)
verdicts = pd.Series(
    {c: one.decision_function([typed])[0] for c, one in readers.items()}
)
sns.barplot(verdicts, orient="h", color=show.COLOURS["green"], ax=axes)
show.label(
    axes, x="Evidence for “positive” or “yes” (log likelihood ratio)", title=typed
)
show.figure(
    figure,
    caption="""The verdict of the stop words alone, by the counts of each corpus. Three hold film
    reviews: imdb's are long, and rt's and sst's are single lines. The others hold tweets (twitter),
    reviews of businesses (yelp-sample), and yes-or-no questions (boolq).""",
    alt="A bar for each corpus, showing its score for one invented sentence.",
    source=[store.train(runs.Training(corpus=c)) for c in fitted],
    live=show.explorables.reader(typed, readers),
)

# %% [markdown]
# ## What we find

# %% mystnb={"code_prompt_hide": "Hide the code", "code_prompt_show": "Show the code"} tags=["hide-input"]
import helpers
from helpers.bias import choices
from helpers.data.published import published
from helpers.study import (
    BERT_TINY,
    CONFIRMATORY,
    COUNTING,
    RIT_TINY,
    TWIN,
    get_study,
    subjects,
    wild,
)
from helpers.study.harms import LINEAR, TRANSFORMERS, Harms
from helpers.study.measurements import claims, tasks

plan = get_study(study)

counted = store.results([COUNTING.variant(COUNTING.name, smoothing=0)], corpora)
neural = store.results(
    [plan.pretrained], corpora, views=["ssw"], trained_on="ssw", required=False
)
right = pd.concat([runs.by_example(neural, "ssw"), runs.by_example(counted)])
commonest = right.groupby("test_set").gold.transform(lambda gold: gold.mode()[0])
right["score"] -= (right.gold == commonest).astype(float)
leads = helpers.compare(right, against=0).effects
wins = [c for c, lead in leads[COUNTING.name].items() if lead.interval[0] > 0]
losses = [c for c, lead in leads[COUNTING.name].items() if lead.interval[1] < 0]
best = counted.loc[counted.accuracy.idxmax()]
theirs = published("table_2").loc["LR"]
misses = (100 * counted.set_index("domain").accuracy - theirs).dropna().abs()
removed = store.measure(claims.removals, corpus="imdb").table.query("not random")
without = removed.set_index("removed").auc

systems, domains = [*plan.pair, plan.control], ["imdb", "rt", "twitter"]
pushed = store.results(systems, "imdb", domains, ["push"], required=False)
pushes = helpers.compare(runs.by_example(pushed, "push"), against=0).effects
abroad = pushes.to_dict().get((plan.random.name, "twitter"))

routes = pd.concat(
    store.results([RIT_TINY, BERT_TINY], home, [away], ["standard", "push"])
    for home, away in CONFIRMATORY.items()
)
gained = helpers.compare(runs.by_example(routes), against=RIT_TINY.name)
spared = helpers.compare(runs.by_example(routes, "push"), against=BERT_TINY.name)

asked = subjects.by_example(subjects.Survey(store).scores(), "push")
asked["test_set"] = asked.corpus.where(asked.corpus == "sst", "others")
strangers = helpers.compare(asked, against=0).effects
moving = strangers.map(lambda one: one.interval[0] > 0).groupby("test_set").sum()

recorded = Harms(store)
at_home, on_tweets = (recorded.between(RIT_TINY, TWIN, d) for d in ["imdb", "twitter"])
lost = at_home.rows.model.mean() - on_tweets.rows.model.mean()
linear = [recorded.linear(name, 0.95).overall for name in LINEAR]
dosed = [recorded.transformer(name, 0.95) for name in TRANSFORMERS]
accused = wild.headlines(store)

elsewhere = {}
for corpus in ["snli", "cosmosqa"]:
    record = store.measure(tasks.probe_scores, corpus=corpus, source_corpus=corpus)
    rows = record.table.query("probe == 'stopwords'")
    picks = choices.picks(rows.filter(like="score_"))
    elsewhere[corpus] = choices.choice_test(
        picks, rows.label, picks.shape[1], clusters=rows.group
    )

figure, (exists, used) = show.panels(1, 2, height=3.9)
show.plots.estimates(exists, leads.to_dict())
show.plots.estimates(used, pushes.to_dict())
show.label(
    exists, x="Accuracy above the baseline (points)", title="Does the shortcut exist?"
)
show.label(used, x="Shift towards “positive” (points)", title="Do models use it?")

# %% tags=["remove-input"]
show.left_out(store.left_out)
show.finding(
    wins
    and len(wins) + len(losses) == len(counted)
    and losses
    and misses.max() < 0.1
    and without["all others"] > without["all meaningful"] - 0.02,
    """**The shortcut is real, and the paper's count of it reproduces.** Simply counting stop words
    beats the commonest answer on {wins}, and reaches {best_accuracy:.0%} on {best}. (On {losses} it
    loses.) On the {whole} corpora that we have whole, we match the paper within 0.1 points. But
    part of the shortcut is plain meaning: on imdb, words of negation and contrast such as “not” and
    “but” do about as well alone as all the other stop words together (chapters
    [3](../notebooks/03_likelihood_ratio.html) and [8](../notebooks/08_claims_tested.html)).""",
    otherwise="Counting stop words clearly beats the commonest answer on: {wins}.",
    wins=wins,
    losses=losses,
    best=best.domain,
    best_accuracy=best.accuracy,
    whole=len(misses),
)
if abroad:
    show.finding(
        abroad.interval[0] > 0
        and all((one.comparisons.verdict == "better").all() for one in [gained, spared])
        and moving["sst"] > moving["others"] > 0,
        """**Models use it, and pretraining helps, as the paper says.** Change only the stop words
        of a tweet, negations aside, and a small transformer's probability of “positive” moves by
        {push:points} points. Pretraining weakened that habit, or raised the accuracy, in all four
        of the tests that we planned for it, though it gives our smallest model no gain at home, and
        other routes stay open. Downloaded models move mostly on sst: of {tried}, {at_home} do so
        there, and only {elsewhere} clearly does on our other small samples (chapters
        [5](../notebooks/05_out_of_domain.html), [8](../notebooks/08_claims_tested.html) and
        [12](../notebooks/12_other_models.html)).""",
        otherwise="""Changing only the stop words of a tweet moves the RIT by {push:points} points.
        Of {tried} downloaded models, {at_home} clearly move on sst, and {elsewhere} elsewhere.""",
        push=abroad.effect,
        tried=asked.system.nunique(),
        at_home=moving["sst"],
        elsewhere=moving["others"],
    )
show.finding(
    on_tweets.overall.interval[1] < lost / 10
    and at_home.misleads.interval[0] > 0 > at_home.overall.effect,
    """**Removing it hardly helps in a new domain, but some texts do pay.** The small transformer
    loses {loss:points} points of accuracy between the film reviews that it learnt from and tweets.
    A twin that cannot see the stop words differs from it on tweets by {abroad.effect:+points}
    points. At home, the reviews whose stop words point the wrong way pay
    {home.misleads.effect:points} points, and the others gain a little more
    ([chapter 9](../notebooks/09_mitigation.html)).""",
    otherwise="""Hiding the stop words changes the accuracy on tweets by {abroad} points, and on
    reviews that they mislead by {home.misleads}.""",
    loss=lost,
    abroad=on_tweets.overall,
    home=at_home,
)
show.finding(
    all(one.statistic > 0.05 and one.pvalue < 0.05 for one in elsewhere.values()),
    """**It is in other tasks too.** With no premise, the stop words of a hypothesis get
    {snli.effect:.0%} of an entailment test right, where chance is a third. With no passage or
    question, those of the options get {cosmosqa.effect:.0%} of a reading test, against a
    quarter ([chapter 13](../notebooks/13_other_tasks.html)).""",
    **elsewhere,
)
show.finding(
    all(one.interval[0] > 0 for one in [*linear, *(found.misleads for found in dosed)])
    and 0.6 < at_home.dose < 2 / 3,
    """**A stronger dose can hurt.** In imdb the stop words agree with just under two thirds of the
    labels. Choose real, unedited reviews so that they agree with 95%, and six linear models fall
    {least:points} to {most:points} points behind twins that cannot see them. Two small transformers
    pay {misled:points} points on the reviews that mislead, and their harm on average stays open
    ([chapter 14](../notebooks/14_when_it_hurts.html)).""",
    otherwise="At a dose of 95%, linear models' twins lead by {least:points} to {most:points}.",
    least=min(one.effect for one in linear),
    most=max(one.effect for one in linear),
    misled=[found.misleads.effect for found in dosed],
)
show.finding(
    accused.loc["project abstracts"].min() > 0.9
    and (accused.loc["AAE-aligned"] > 2 * accused.loc["White-aligned"]).all(),
    """**In the wild, hiding it does not make a model fair.** A small transformer that has learnt to
    tell pupils' essays from ChatGPT's accuses {model[project abstracts]:.0%} of some abstracts that
    people wrote, and one for offensive tweets flags {model[AAE-aligned]:.0%} of the harmless
    ones that align with African-American English, against {model[White-aligned]:.0%} of a matched
    group. Both use the stop words, but twins that cannot see them accuse just as many
    ([chapter 15](../notebooks/15_in_the_wild.html)).""",
    otherwise="A detector accuses {model[project abstracts]:.0%} of some people's abstracts.",
    model=accused.model,
)
show.figure(
    figure,
    caption="""First: two classifiers that see only stop words. The likelihood ratio counts them,
    and BERT is a pretrained transformer. The baseline always gives the commonest answer. Second:
    transformers trained on whole imdb reviews, and how far their output moves when we change the
    stop words and nothing else. The RIT is not pretrained, and the control cannot see stop words.
    Lines are 95% intervals, over test texts and training runs.""",
    alt="""Two dot plots. The first shows the gain in accuracy from stop words alone on each corpus.
    The second shows each model's shift on imdb, rt and twitter; the control's is zero.""",
    source=[counted, neural, pushed],
)

# %% [markdown]
# Most transformers in the shipped results are **scaled down**, so that anyone can repeat them
# without a GPU. {ref}`Chapter 4 <training>` has the few that follow the paper's own recipe. Each
# figure says underneath what it rests on, and the {ref}`status page <status>` lists what has been
# run and what has not.
#
# ## What the book does
#
# That stop words give a label away is the finding of a short paper by {cite:t}`liusie2022`, and it
# is unsettling for a reason that has little to do with films. If the emptiest words in the language
# can do it, then a model can score well without doing the task. It has a {term}`shortcut`, and our
# test sets will not warn us.
#
# This book reproduces that paper, and then examines it with the tools of a master's lecture on
# significance testing and social bias {cite:p}`emerson`. Along the way it teaches a method that you
# can take to any data set and any model. The method is to keep four questions apart:
#
# 1. Does a shortcut **exist** in the data?
# 2. Are a model's predictions **associated** with it?
# 3. Does the model **use** it?
# 4. Does that do **harm**, and to which texts?
#
# ## How to read it
#
# The chapters are essays with code in them, and each takes up to an hour, before its exercises.
# They assume some Python, some probability, and a first course in machine learning. The shortest
# path through the argument is chapters {ref}`3 <likelihood-ratio>`, {ref}`5 <out-of-domain>`,
# {ref}`9 <mitigation>` and {ref}`14 <when-it-hurts>`.
#
# | If you want to | Read |
# |---|---|
# | understand the paper | {ref}`chapters 1 to 5 <spurious-correlations>`, in order |
# | learn to test a difference between two systems | {ref}`chapters 6 and 7 <significance>` |
# | know which of the paper's claims hold | {ref}`chapter 8 <claims-tested>` |
# | remove a shortcut | {ref}`chapter 9 <mitigation>` |
# | think about whom a model fails | {ref}`chapter 10 <social-bias>` |
# | check your own data this afternoon | {ref}`chapter 11 <audit>` |
# | test a model that you did not train | {ref}`chapter 12 <other-models>` |
# | audit pairs of texts, or multiple choice | {ref}`chapter 13 <other-tasks>` |
# | find out whether a shortcut does harm | {ref}`chapter 14 <when-it-hurts>` |
# | see the whole method on two real tasks | {ref}`chapter 15 <in-the-wild>` |
#
# ## How to re-run it
#
# Apart from figures quoted from published work, no result in this book was typed in. The tables,
# the figures and the sentences that report them are computed when the book is built, so they change
# when you change the question. In a copy of the project, this installs everything and builds the
# book:
#
# ```bash
# make book
# ```
#
# Every chapter begins with a cell of parameters. These commands run one chapter with a sentence of
# your own, and another on a file of your own:
#
# ```bash
# source .venv/bin/activate
# stopword-bias run 02 -p sentence "It was not for me." -o mine.html
# stopword-bias run 03 -p corpus reviews.csv -p corpora reviews.csv -o mine.ipynb
# ```
#
# Slow results are stored as {term}`records <record>`, so the default book needs no GPU and none of
# the paper's corpora. If you ask for something that is not recorded, it is computed. The manual
# describes the {doc}`commands <../docs/commands>` and
# {doc}`where the data come from <../docs/data>`.
#
# ## How to teach from it
#
# Each chapter states its aims, its prerequisites and its length, and ends with questions on common
# misconceptions and with exercises whose solutions fold away. The {ref}`teaching guide <teaching>`
# has plans for one lecture, a two-hour lab and a three-week unit, and five projects with a marking
# scheme. `stopword-bias handouts course` writes slides, and notebooks that check a student's
# answers.
#
# The built book is a folder of static pages that makes no network request, so it works from a
# memory stick in a room with no connection.
