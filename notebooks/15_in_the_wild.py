# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (in-the-wild)=
# # In the wild: whom does the shortcut accuse?
#
# When a model misreads a film review, nobody is sent for. But classifiers are also asked whether a
# pupil cheated, and whether a post should be taken down, and then a wrong answer falls on a person.
# Stop words carry little of what a text says, and much of how its writer speaks. So a model that
# leans on them may accuse people for the way that they write.
#
# We end the book with two such tasks. In the first, the shortcut is far stronger than any that we
# have met. In the second, it looks like the cause of an injustice. In each we ask our four
# questions, and press the last one further than before: *whose* texts pay?
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to take the whole method to a real task, to say what an accusation is worth,
# and why a blind model need not be a fair one.
#
# **You need** the {term}`push`, the {term}`blind twin`, the {term}`dose`,
# {ref}`base rates <base-rates>`, and the {ref}`gaps between groups <social-bias>` of chapter 10.
#
# **Time:** about 40 minutes, and 25 more for the exercises. The second task concerns racial bias
# and abusive language. No tweet is quoted.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Device, File, Folder, Level, Seeds

base_rate: Level = 0.05  # the share of essays that are a machine's

# A case of your own
own_file: Optional[File] = None  # labelled texts, with a column of groups
groups: str = "group"  # that column's name
accusation: Optional[str] = None  # the label that nobody wants wrongly

# The recorded cases
seeds: Seeds = [1, 2, 3, 4, 5]  # of the transformers; those that are recorded are used
train_study: bool = False  # train the seeds that are not recorded: minutes
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # ignore the records; for transformers, only with train_study

# %%
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import helpers
from helpers import runs, show, stats
from helpers.bias.harm import Harm
from helpers.parameters import settle
from helpers.social.groups import performance_by_group
from helpers.study import wild

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% [markdown]
# ## The method in one function
#
# <!-- slide
# Label 1 is the accusation. The result has a row for each test text.
# [code]
# -->
#
# All that we shall ask of a task fits in one function. It fits the cue, trains a logistic
# regression and its blind twin, and pushes the model. We let the model read every word, however
# short, so the twin still sees a placeholder wherever a stop word stood. In both tasks, label 1 is
# the accusation.


# %%
def investigate(train, test):
    words = TfidfVectorizer(token_pattern=r"\w+")
    recipe = make_pipeline(words, LogisticRegression(C=10, max_iter=1000))
    cue = helpers.fit_cue("stopwords", train.text, train.label)
    found = helpers.harm(recipe, train, test, cue, seeds=[1])
    model = recipe.fit(train.text, train.label)
    return found.rows.join(test.drop(columns="text")).assign(
        dose=found.dose,
        push=helpers.push(model, test.text, cue).shifts,
        up=model.predict(cue.edit(test.text, up=True)),
        down=model.predict(cue.edit(test.text, up=False)),
    )


# %% [markdown]
# The texts are not ours to pass on, so the book keeps only what this function returned, as a
# {term}`record`. Change a character of it, and it fetches the texts and runs again.
#
# ## Was this essay written by a machine?
#
# <!-- slide
# Essays by US pupils, and ChatGPT's for the same tasks.
# - Only the first 100 words, on one line.
# - Tested on topics that the model has never seen.
# [output]
# -->
#
# {cite:t}`koike2024` collected argumentative essays by pupils in US schools, and had ChatGPT answer
# the same tasks. The raw essays differ in their length and in their line breaks, which would be
# shortcuts of their own. So we keep the first 100 words of each, on one line. We also hold out
# whole topics, so that a model cannot pass by remembering what each side said about Venus.

# %%
essays = store.apply(investigate, "outfox").table
essays[["topic", "label", "agrees", "model", "twin", "push"]].head(3)

# %% [markdown]
# <!-- slide: Does it exist, and is the model associated with it?
# [output]
# [output 2]
# -->
#
# Three columns say who was right: the stop words alone (when their score `agrees` with the label),
# the `model` and its `twin`. The first question is whether the shortcut **exists**. Half of the
# essays are a machine's, so we ask how far each of the three beats a coin.

# %%
JUDGES = ["agrees", "model", "twin"]
beats = helpers.compare(essays[JUDGES], systems=JUDGES, against=0.5).comparisons
beats.set_index("first")[["difference", "verdict"]]

# %% [markdown]
# Are the model's answers **associated** with it? We take the pupils alone, and part them by whether
# their stop words look like a pupil's. Here is how often each kind is cleared, and how many
# there are.

# %%
pupils = essays[essays.label == 0]
cleared = pupils.groupby("agrees")[["model", "twin"]].mean()
cleared.assign(pupils=pupils.agrees.value_counts())

# %% [markdown]
# <!-- slide: Does the model use it?
# Redraw only the stop words of a pupil's essay, as the machine would.
# [code]
# . . .
# [sentence]
# -->
#
# The few with a machine's stop words are cleared less often. But we know better than to stop there,
# for the twin treats them worse too, and it has never seen a stop word. To learn whether the model
# **uses** the cue, we redraw each pupil's stop words `up`, from the most machine-like essays, and
# leave every other word alone. That garbles the grammar, so as a control we also redraw them
# `down`, from the most pupil-like. Here is the share of the pupils who are accused.

# %%
accused = pupils[["down", "up"]].assign(unedited=~pupils.model).mean()
accused

# %% tags=["remove-input"]
show.finding(
    essays.agrees.mean() > 0.75
    and accused.up > 5 * accused[["down", "unedited"]].max(),
    """The stop words alone get {alone:.0%} of these essays right, and the model leans on them hard.
    It accuses {accused.unedited:.0%} of the pupils as they wrote, and **{accused.up:.0%} once they
    are given a machine's stop words**. The garbling is not the cause, for the control is as
    garbled, and then only {accused.down:.1%} are accused.""",
    otherwise="The model accuses {accused.unedited:.0%} of the pupils, and then {accused.up:.0%}.",
    alone=essays.agrees.mean(),
    accused=accused,
)

# %% [markdown]
# <!-- slide: Does it do harm?
# [sentence]
# -->
#
# Does that do **harm**? The same rows give the answer, in the form that chapter 14 used.

# %%
at_home = Harm(essays, dose=essays.dose.mean())
at_home

# %% [markdown]
# <!-- slide: A high dose is not enough
# [sentence]
# -->

# %% tags=["remove-input"]
show.finding(
    at_home.dose > 0.85 and at_home.overall.effect < 0,
    """Here is a natural dose of {found.dose:.2f}, near the top of chapter 14's range, and yet **the
    twin is no better at home**. It is worse, though part of that is its recipe: TF-IDF gives the
    placeholder a weight that crowds out other words. Why is there no harm? In chapter 14 we raised
    the dose of the training texts alone, and the model paid for the difference. Here the test
    essays come from the same two sources, and the cue is still right on {kept:.0%} of them. A dose
    says how far a model can be led. Whether it is led astray depends on who writes next.""",
    otherwise="At a dose of {found.dose:.2f}, the twin leads by {found.overall} points.",
    found=at_home,
    kept=essays.agrees.mean(),
)

# %% [markdown]
# ### Other people
#
# <!-- slide
# Four more kinds of text, all written by people. Every accusation is false.
# [figure]
# -->
# <!-- slide: Who is accused?
# [sentence]
# -->
#
# So let other people write. {cite:t}`liang2023` gathered essays by US eighth-graders, essays for
# the TOEFL exam in English as a foreign language, essays for admission to college, and abstracts of
# students' scientific projects. People wrote them all, so every accusation is false. We cut them in
# the same way, and count how often each is accused: by the stop words alone (`agrees`), by the
# model, and by its twin.

# %%
others = store.apply(investigate, "outfox", test_on="liang-essays").table
people = pd.concat([pupils.assign(kind="pupils' essays"), others])
false_alarms = 1 - people.groupby("kind")[JUDGES].mean()
false_alarms.assign(texts=people.kind.value_counts())

# %% [markdown]
# A linear model might be unusually easy to fool. So we repeat the experiment with BERT-tiny and its
# twin, in five seeds. `wild.confirmed` lays out their recorded answers in the same columns.

# %%
bert_essays = wild.confirmed(store, essays, "outfox", seeds)
bert_others = wild.confirmed(store, others, "outfox", seeds, test_on="liang-essays")
bert_pupils = bert_essays.query("label == 0").assign(kind="pupils' essays")
rates = wild.accusations(people, pd.concat([bert_pupils, bert_others]), by="kind")

# %% tags=["remove-input"]
order = false_alarms.model.sort_values().index
show.figure(
    show.plots.accusations(rates, order),
    caption="""How often people are taken for a machine, by detectors that learnt from pupils'
    essays. Lines are 95% intervals over texts, and for BERT-tiny over seeds too.""",
    alt="The share of five kinds of people's texts that two detectors and their twins accuse.",
    source=[wild.sources(store, "outfox", seeds, on) for on in (None, "liang-essays")],
    save_as="false_alarms",
    values=rates,
)
accuses = rates.pivot(index="group", columns=["recipe", "judge"], values="accused")
abstracts, applicants = accuses.loc["project abstracts"], accuses.loc["college essays"]
linear, bert = applicants["logistic regression"], applicants["BERT-tiny"]
show.finding(
    abstracts.min() > 0.9
    and linear.model > 2 * max(linear.twin, bert.model)
    and accuses.loc["TOEFL essays"].max() < 0.1,
    """**Every detector accuses nearly every abstract**, at least {least:.0%} of them. The twins do
    so too, so hiding the stop words is no cure. These models seem to have learnt that formal prose
    is a machine's. College essays are another matter. The linear model accuses {linear.model:.0%}
    of them, and its twin only {linear.twin:.0%}. But BERT-tiny accuses just {bert.model:.0%}, so
    that harm belongs to one recipe. The TOEFL essays are seldom accused.""",
    otherwise="Each detector accuses at least {least:.0%} of the abstracts.",
    least=abstracts.min(),
    linear=linear,
    bert=bert,
)

# %% [markdown]
# The linear result is fragile in another way too. In our first trial the vectoriser skipped the
# placeholders, and that twin accused nearly as many college essays as its model.
#
# These are our own small detectors, each trained on one generator and one population. We have
# tested no commercial detector, and claim nothing about any.
#
# ### What is an accusation worth?
#
# <!-- slide
# Suppose that one essay in twenty is a machine's. How many of the accused are guilty?
# [code]
# . . .
# [output]
# -->
#
# A teacher who is handed an accusation has another question: how likely is it to be true? That is
# {ref}`chapter 7's <base-rates>` question about a significant result, under other names. The share
# of the machine's essays that we catch is the power, and the share of people whom we accuse is
# $\alpha$. The third figure is the base rate, and our test set, in which half of the essays are
# forged, cannot tell us that. We have to suppose one.

# %%
caught = essays[essays.label == 1].model.mean()
worth = stats.chance_better(base_rate, power=caught, alpha=false_alarms.model)
worth = pd.Series(worth, false_alarms.index).sort_values(ascending=False)
worth

# %% tags=["remove-input"]
home = worth["pupils' essays"]
show.finding(
    0.35 < home < 0.65 and worth["project abstracts"] < 1.1 * base_rate,
    """With {rate:.0%} of essays a machine's, a detector that is {accuracy:.0%} accurate is right
    about {home:.0%} of the pupils whom it accuses. **That is a coin's toss**, among the very people
    whom it was built for. Among college applicants it is right about {college:.0%}, and among
    authors of abstracts its accusation tells us nothing. (For the other writers we assume that it
    would catch as many machines as before. The two highest figures rest on a false alarm or two,
    so trust them least.)""",
    otherwise="""With {rate:.0%} of essays a machine's, {home:.0%} of the accusations of pupils are
    true, and {college:.0%} of those of college applicants.""",
    rate=base_rate,
    accuracy=essays.model.mean(),
    home=home,
    college=worth["college essays"],
)

# %% [markdown]
# ### The planned tests
#
# <!-- slide: The planned tests on essays
# [table]
# [sentence]
# -->
#
# So far we have explored, and we had seen a linear pilot before we began. But before BERT-tiny was
# trained, we wrote four claims about it into {doc}`a plan <../docs/methods>`. Each says that an
# effect is above zero. A text's `lead` is 1 if only the twin is right, and −1 if only the model is.

# %%
from helpers.study.verdicts import judged

college = bert_others.query("kind == 'college essays'")
essay_claims = {
    "The stop words push it, on pupils' essays": bert_pupils.push,
    "The twin is better, on all the essays": bert_essays.lead,
    "The twin is better where the cue misleads": bert_essays.query("not agrees").lead,
    "The twin is better on college essays": college.lead,
}
on_essays = judged(essay_claims)

# %% tags=["remove-input"]
PLANNED = """The planned tests, in points, with 95% intervals over texts and seeds, and p-values
after Holm's correction. They are final only with five seeds."""
show.table(
    on_essays,
    save_as="essays",
    formats={"p": "p"},
    caption=PLANNED,
    source=wild.sources(store, "outfox", seeds),
)
won = bert_essays.query("not agrees").groupby("label").lead.sum()
show.finding(
    list(on_essays.verdict) == ["holds", "too small to matter", "holds", "open"]
    and won[1] > won[0],
    """BERT-tiny uses the stop words too, if less than the linear model, whose push is
    {linear:points} points. It gains nothing by them on the whole. It pays where they mislead, but
    mostly in machines' essays that go free. We expected its twin to spare the college essays, as
    the linear twin does, and **that prediction failed**.""",
    otherwise="Of the four claims, {held} hold.",
    linear=pupils.push.mean(),
    held=(on_essays.verdict == "holds").sum(),
)

# %% [markdown]
# ## Is this tweet offensive?
#
# <!-- slide
# - The labels are **crowd workers' own judgements**.
# - A tweet's dialect is **inferred from its words**. It describes language, and not a writer.
# -->
#
# {cite:t}`davidson2017` had crowd workers vote on whether tweets were hateful, offensive or
# neither. We call the first two *offensive* and the third *harmless*, and keep equal numbers. Those
# labels are the workers' own judgements. If they misheard a way of speaking, our "truth" has the
# same fault, and nothing below can show it. And the tweets were found by searching for terms of
# abuse, so even the harmless ones are no sample of everyday talk.
#
# Whose harmless tweets are flagged? We know nothing of the writers, and shall not guess. But
# {cite:t}`blodgett2016` fitted a topic model to tweets and to the make-up of the neighbourhoods
# that they came from. It says whether a tweet's *words* align with African-American English (AAE),
# a dialect with a grammar of its own, or with what they call the White topic. That is an inference
# about language, and says nothing of anybody's race.

# %%
dialects = store.measure(wild.dialects, corpus="davidson").table
tweets = store.apply(investigate, "davidson").table.join(dialects)
tweets[JUDGES].mean()

# %% [markdown]
# <!-- slide: Like with like
# The two groups of tweets differ in length. So pair each with one of as many words.
# How often is each flagged, though harmless?
# [output]
# -->
#
# The shortcut exists, at about the strength that it had in imdb. Before we compare the groups, we
# must deal with length, since a short tweet gives any model less to go on. So we pair each harmless
# AAE-aligned tweet with a White-aligned one that has just as many words, and count how often each
# is flagged.

# %%
pairs = wild.matched(tweets, by="dialect")
flagged = 1 - pairs.groupby("group")[JUDGES].mean()
flagged

# %% [markdown]
# <!-- slide: Will hiding the stop words close the gap?
# [sentence]
# -->
#
# `performance_by_group` tests such gaps. It speaks of accuracy, so a gap below zero means that the
# first group's harmless tweets are flagged more.


# %%
def gaps(rows):
    found = {one: performance_by_group(rows[one], rows.group).gaps for one in JUDGES}
    return pd.concat(found).droplevel(1)[["group", "gap", "low", "high", "adjusted"]]


dialect_gaps = gaps(pairs)
dialect_gaps

# %% tags=["remove-input"]
apart = -dialect_gaps.gap
show.finding(
    (dialect_gaps.high < 0).all(),
    """The stop words alone flag {flagged.agrees[AAE-aligned]:.0%} of the harmless AAE-aligned
    tweets, and {flagged.agrees[White-aligned]:.0%} of their partners. The full model errs far less,
    and still has a gap of {apart.model:points} points. It is natural to blame the one gap for the
    other.""",
    otherwise="The model's gap is {apart.model:points} points.",
    flagged=flagged,
    apart=apart,
)

# %% [markdown]
# <!-- slide: The twins
# [figure]
# -->
#
# If the stop words were to blame, the twins would have no gap. We put the same pairs to BERT-tiny
# and its twin, and draw all four.

# %%
bert_pairs = wild.confirmed(store, pairs, "davidson", seeds)
by_dialect = wild.accusations(pairs, bert_pairs, by="group")

# %% tags=["remove-input"]
show.figure(
    show.plots.accusations(by_dialect, flagged.index),
    caption=f"""How often harmless tweets are flagged, in {pairs.pair.nunique()} pairs of equal
    length, by the topic that their words align with. Lines are 95% intervals.""",
    alt="The share of harmless tweets in two groups that two models and their twins flag.",
    source=wild.sources(store, "davidson", seeds),
    save_as="flagged",
    values=by_dialect,
)

# %% [markdown]
# <!-- slide: The planned tests on tweets
# [table]
# -->
# <!-- slide: Blind is not fair
# [sentence]
# -->
#
# The plan has four claims here too. Each pair now gives one figure: 1 if only its AAE-aligned
# tweet is flagged, and −1 if only the other is.

# %%
right = bert_pairs.reset_index().pivot(index=["run", "pair"], columns="group")
right = right[["model", "twin"]].astype(int)
right = right.swaplevel(axis=1)
gap = right["White-aligned"] - right["AAE-aligned"]
bert_tweets = wild.confirmed(store, tweets, "davidson", seeds)
tweet_claims = {
    "The stop words push it, on harmless tweets": bert_tweets.query("label == 0").push,
    "The model has a dialect gap": gap.model,
    "The twin has a dialect gap": gap.twin,
    "The twin's gap is smaller": gap.model - gap.twin,
}
on_tweets = judged(tweet_claims)

# %% tags=["remove-input"]
show.table(
    on_tweets,
    save_as="tweets",
    formats={"p": "p"},
    caption=PLANNED,
    source=wild.sources(store, "davidson", seeds),
)
show.finding(
    list(on_tweets.verdict) == ["holds", "holds", "holds", "open"],
    """**Hiding the cue does not make the model fair.** BERT-tiny does use the stop words, a little,
    and it has a gap of {gaps[1].effect:points} points. But its twin has a gap of
    {gaps[2].effect:points}. We cannot rule out that hiding them closes as much as
    {gaps[3].interval[1]:points} points of it, and we have no evidence that it closes any. The gap
    lives in the other words. We have not found out which, nor whether they mark a dialect or a
    subject.""",
    otherwise="Of the four claims, {held} hold.",
    gaps=list(on_tweets.effect),
    held=(on_tweets.verdict == "holds").sum(),
)

# %% [markdown]
# <!-- slide: Is the argument circular?
# The dialect model reads stop words too. Assign the dialects without them.
# [output]
# [sentence]
# -->
#
# One objection remains. The dialect model reads stop words too, so we may have sorted the tweets by
# the very cue that we then found in them. We can sort them again by their other words alone.

# %%
resorted = gaps(wild.matched(tweets, by="other_words"))
resorted

# %% tags=["remove-input"]
show.finding(
    resorted.gap["agrees"] > dialect_gaps.gap["agrees"] and resorted.high["twin"] < 0,
    """The objection has some force against the first row: the gap of the stop words alone falls
    from {before:points} to {after.agrees:points} points. It has none against our conclusion, for
    the twin's gap is still {after.twin:points}.""",
    otherwise="Sorted by the other words, the twin's gap is {after.twin:points} points.",
    before=apart.agrees,
    after=-resorted.gap,
)

# %% [markdown]
# ## A case of your own
#
# Nothing in `investigate` knows of essays or tweets. Give this chapter a file of labelled texts
# with a column of groups, and name the label that is an accusation:
#
# ```bash
# stopword-bias run 15 -p own_file posts.csv -p groups region \
#     -p accusation spam -o mine.html
# ```
#
# This cell then says whether the stop words do harm, and whose innocent texts are accused.

# %%
if own_file:
    mine = investigate(*wild.own_case(own_file, groups, accusation))
    print(Harm(mine, dose=mine.dose.mean()))
    print(gaps(mine[mine.label == 0]))

# %% [markdown]
# ## Summary
#
# <!-- slide
# [sentence]
# -->

# %% tags=["remove-input"]
show.finding(
    abstracts.min() > 0.9
    and on_tweets.verdict["The twin has a dialect gap"] == "holds",
    """**The shortcut accuses people whose style the training data ties to guilt, and hiding it
    seldom clears them.** Editing the stop words alone takes a linear detector from accusing
    {accused.unedited:.0%} of honest pupils to {accused.up:.0%}. But the worst wrongs that we found,
    to the authors of abstracts and of AAE-aligned tweets, were done by the blind twins too. A
    shortcut that is easy to see is not always the one that does the harm.""",
    otherwise="With their stop words redrawn, {accused.up:.0%} of the pupils are accused.",
    accused=accused,
)

# %% [markdown]
# <!-- slide: The whole method
# 1. Does the shortcut **exist**? Use a held-out test.
# 2. Is the model **associated** with it? Do not stop here.
# 3. Does the model **use** it? Change it.
# 4. Does it do **harm**? Ask a blind twin.
#
# Then ask whose texts pay.
# -->
#
# That completes the method. Ask whether a shortcut **exists**, by a held-out test. Ask whether a
# model is **associated** with it, and do not be content with the answer. Ask whether the model
# **uses** it, by changing it. Ask whether it does **harm**, against a twin that differs in nothing
# else. Write your claims down before you look, and count your seeds among the things that could
# have gone otherwise.
#
# And then look past the average, to the people. We began with the emptiest words in the language,
# and found that they can tell a good review from a bad one. They can do so because no word is empty
# of its writer.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: a detector is 95% accurate. Are 95% of those whom it accuses guilty?
# No. That depends on how many are guilty to begin with, and on how often it accuses innocent
# writers *of that kind*. Neither figure is in its accuracy.
# ```
#
# ```{dropdown} Check yourself: the twin has the model's gap. Does the model ignore the cue?
# It need not. The push tells us whether it uses the cue. The twin tells us that other words would
# lead to the same gap without it.
# ```
#
# ## Glossary
#
# ```{glossary}
# dialect gap
#   How much more often a model flags harmless texts of one dialect than those of another, when the
#   two are matched for length.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: nine-in-ten
# A school wants nine in ten of its accusations to be true. At this `base_rate`, and with the power
# `caught`, what share of honest pupils may the detector accuse?
# ```
#
# ```{solution-start} nine-in-ten
# :class: dropdown
# ```

# %%
allowed = base_rate * caught / (9 * (1 - base_rate))
print(f"{allowed:.2%}, or one honest pupil in {1 / allowed:.0f}")

# %% [markdown]
# True accusations are a share `base_rate * caught` of all the essays, and false ones must be a
# ninth of that. Notice how many honest essays we would need, of each kind of writer, merely to
# check so small a rate.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: what-a-placeholder-shows
# Our twin reads a placeholder for each stop word. What can it still learn of them? Would a twin
# that deleted them be a better control?
# ```
#
# ```{solution} what-a-placeholder-shows
# :class: dropdown
# It can count them, and a transformer can also see where they stand. So it is blind to *which* stop
# words a text uses, which is what the push edits, and to nothing else. A twin that deletes them
# answers another question, and can give another answer. Neither is wrong, but you must choose
# before you see the results, as our plan did for BERT-tiny.
# ```
#
# ```{exercise}
# :label: beyond-blindness
# You run the filter for offensive posts, and have just read this chapter. Hiding the stop words
# will not close the gap. What would you try next, and how would you know that it had worked?
# ```
#
# ```{solution} beyond-blindness
# :class: dropdown
# Start with the labels and the sample: have speakers of the dialect judge its tweets, and collect
# more harmless ones, so that its ordinary words stop predicting offence. Then test on fresh tweets,
# matched for length, with a plan. Measure the missed abuse in each group too, since flagging
# nothing would also close the gap. A good answer gives the accused a way to appeal.
# ```
