# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (shuffled-stop-words)=
# # Shuffled stop words
#
# <!-- slide: Did the writer like the film?
# *of the it a was and this to the in*
# . . .
# - Such words say little about the subject, and they are everywhere.
# - If they predict a label, they are a natural version of chapter 1's marker.
# -->
#
# Imagine a film review cut down to this: *of the it a was and this to the in*. Did the writer like
# the film?
#
# The question seems absurd, which is what makes it useful to {cite:t}`liusie2022`. Words such as
# "of" and "the" hold a sentence together and say little about its subject. They are also
# everywhere, so a model has every chance to learn their statistics. If they can predict a label, we
# have found a natural version of the marker that we planted in
# {ref}`the last chapter <spurious-correlations>`.
#
# This chapter prepares the experiment. We meet the paper's six corpora, decide what counts as a
# word and as a stop word, and then destroy a review, one step at a time.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** what the six corpora contain, how a text becomes its shuffled stop words, and
# exactly what survives.
#
# **You need** the idea of a {term}`spurious feature`.
#
# **Time:** about 25 minutes, and as long again for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Corpora, CorpusName, Folder, Seed, StopWords

corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # compared
corpus: CorpusName = "starter"  # where the worked example comes from
sentence: str = "I didn’t expect much, but it is a film to fall for."  # try your own
stop_words: StopWords = "english"  # an NLTK language, or a file of words
seed: Seed = 0  # for the shuffle
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # count the corpora again, and ignore the records

# %%
import numpy as np
import pandas as pd

import helpers
from helpers import runs, show
from helpers.parameters import settle

settle(globals())
store = runs.Store(data_dir=data_dir, recompute=recompute)

# %% [markdown]
# ## Six corpora
#
# <!-- slide: Six corpora
# [table]
# On boolq, even the "whole text" is the question alone.
# -->
#
# A result on one corpus might be that corpus's accident, so the paper uses six. Each is a choice
# between two labels.
#
# | Name | One example is | The label says | Source |
# |---|---|---|---|
# | imdb | a whole film review | positive or negative | {cite:t}`maas2011` |
# | rt | a line of a review on Rotten Tomatoes | positive or negative | {cite:t}`pang2005` |
# | twitter | a tweet about a feeling | pleasant or unpleasant | {cite:t}`saravia2018` |
# | sst | a sentence of a film review | positive or negative | {cite:t}`socher2013` |
# | yelp | a review of a business | four or five stars, against one or two | {cite:t}`zhang2015` |
# | boolq | a question, without its passage | yes or no | {cite:t}`clark2019` |
#
# The tweets come labelled with six emotions. The paper counts joy, love and surprise as positive,
# and sadness, anger and fear as negative. It describes an example of boolq as a question, a passage
# and an answer, but its code {cite:p}`liusie2022code` reads the question alone. We follow the code,
# so on boolq even a model that is given the "whole text" never sees the evidence.
#
# <!-- slide: Three more names
# - **yelp-sample**: the Yelp reviews behind our records. Its test reviews are not the paper's.
# - **starter**: imdb's training reviews, cut into three splits. It comes with the book.
# - **starter-rt**: the same, from rt.
# -->
#
# Three more names will appear. **yelp-sample** is the set of Yelp reviews on which our recorded
# results were computed. Its test reviews are not the paper's, so its figures can be set beside the
# paper's yelp but cannot reproduce them. It is not distributed, and a page that would need its text
# goes on without it. **starter** is imdb's 25,000 training reviews, cut into three splits. It is
# installed with the book, so that every chapter has real text to work on with no download. Its
# sibling **starter-rt** is made from rt's training rows in the same way.
#
# You may not have the six corpora on your machine, and you do not need them. The book keeps a
# {term}`record` of everything that it has computed from them. The records are held in `store`. We
# ask it for the measurement `split_sizes`, which counts the rows and words of each class in each
# split, and it computes one only if there is none to find. `store.each` does so for every corpus
# that can be had. Here are the first few rows.

# %%
from helpers.data.corpora import corpus_label
from helpers.study.measurements.corpora import split_sizes


def measure(name):
    return store.measure(split_sizes, corpus=name, stop_words=stop_words)


sizes = store.each(measure, corpora)
tables = {corpus_label(name): record.table for name, record in sizes.items()}
counts = pd.concat(tables, names=["corpus"]).reset_index("corpus")
counts[["corpus", "split", "label", "rows", "words", "stop_words"]].head(4)

# %% tags=["remove-input"]
show.left_out(store.left_out)

# %% [markdown]
# <!-- slide: Do we have the paper's data?
# [table]
# [sentence]
# -->
#
# Adding up the classes gives the size of each split. Beside it we put the paper's Table 1, as a
# first test of whether we have the same data.

# %%
from helpers.data.published import papers_name, published

ours = counts.pivot_table("rows", "corpus", "split", "sum", sort=False)
table_1 = published("table_1")
paper = table_1.filter([papers_name(name) for name in sizes]).T
both = pd.concat({"ours": ours, "paper": paper}, axis=1).dropna(axis=1, how="all")

# %% tags=["remove-input"]
show.table(
    both.rename(columns={"validation": "valid."}).rename_axis("corpus"),
    save_as="splits",
    caption="The rows in each split.",
    source=[sizes, table_1.attrs["source"] if len(paper) else None],
    formats=",.0f",
)
if {"rt", "twitter"} <= set(sizes):
    show.finding(
        ours.test["twitter"] == paper.test["rt"] != ours.test["rt"],
        """Two test splits stand out. Our rt has {ours[rt]:,} rows where the paper prints
        {paper[rt]:,}, which is exactly the size of our twitter. It looks as though twitter's
        figure slipped into rt's column, and its size before balancing took its place. If the slip
        is only in the table, the next chapter's accuracies should match the paper's.""",
        otherwise="Our rt has {ours[rt]:,} test rows, and the paper prints {paper[rt]:,}.",
        ours=ours.test,
        paper=paper.test,
    )

# %% [markdown]
# <!-- slide: The score to beat
# The **majority baseline** is the accuracy of giving the commonest answer every time.
# [output]
# [sentence]
# -->
#
# The paper says that splits were balanced where necessary, and it compares every accuracy with 50%.
# We follow the authors' code, which balances twitter's test split and nothing else. The difference
# matters, because the score to beat is not 50% but the {term}`majority baseline`: the accuracy of
# giving the commonest answer every time. Here it is for each test split.

# %%
by_class = counts[counts.split == "test"].groupby("corpus", sort=False).rows
majority = by_class.max() / by_class.sum()
print(majority.map("{:.1%}".format).to_string(header=False))

# %% tags=["remove-input"]
show.finding(
    majority.max() > 0.55,
    """On {name}, a program that never reads its input scores {highest:.1%}. Keep that in mind when
    a classifier claims to have found something there.""",
    otherwise="The highest majority baseline is {highest:.1%}, on {name}.",
    name=majority.idxmax(),
    highest=majority.max(),
)

# %% [markdown]
# The labels of boolq's test split are not public, so its validation split serves as the test split
# too. Whenever we have a setting to choose for boolq, we choose it on a slice of the training data.
#
# ## What is a stop word?
#
# <!-- slide
# A word on a stop list. There is no deeper definition.
# [passage]
# Are "not", "but", "too", "he" and "she" really irrelevant?
# -->
#
# A {term}`stop word` is a word on a stop list, and there is no deeper definition. Such lists are
# made so that programs can skip words too common to tell one document from another. The paper's
# experiments use the English list of the NLTK library {cite:p}`bird2009`. That list has changed
# since, so the book carries its own copy from 2022.

# %%
stop_list = helpers.load_stop_words(stop_words)
show.passage(" ".join(stop_list[:400]), title=f"{len(stop_list):,} stop words")

# %% [markdown]
# The English list is worth reading once. Most entries are as empty as promised, but it also holds
# "not", "no", "but", "too", "very", "he" and "she". Are those really irrelevant to what a review
# says? We shall come back to that.
#
# <!-- slide: What is a word?
# Make everything lower case, and take each longest run of letters, digits and apostrophes.
# [code]
# [output]
# -->
#
# Before we can look a word up, we must find it in the text. Our rule is the one in the authors'
# code: make everything lower case, and take each longest run of letters, digits and apostrophes. So
# "didn't" is one word, and "well-made" is two. We add two courtesies for real text. A curly
# apostrophe counts as a straight one, and an accent stays with its letter however it was typed.

# %%
print(helpers.tokenise("It didn’t feel like a well-made café scene."))

# %% [markdown]
# This is a small decision with consequences. A tokeniser that split at the curly apostrophe would
# see "didn" and "t", and the same review would get a different score when typed on a phone. Every
# count of words in the book follows this one rule.
#
# ## Destroying a review
#
# <!-- slide
# Filter a review, and shuffle what is left. Was it positive or negative?
# [passage 3]
# . . .
# [passage 2]
# [passage]
# -->
#
# We are ready to follow the paper's Figure 1. We take the training text that is nearest to thirty
# words long, so that it fits on the page.

# %%
reviews = store.corpus(corpus)
train = reviews.train
example = train.loc[(train.text.str.count(" ") - 30).abs().idxmin()]
title = f"Labelled “{reviews.classes[example.label]}”, with its stop words marked"
show.passage(example.text, title=title, mark=stop_list)

# %% [markdown]
# The first step is a filter, which keeps the stop words and drops the rest. The second is a
# shuffle, so that a phrase such as "not at all" survives only by accident, and cannot help a model.

# %%
words = helpers.tokenise(example.text)
kept = [word for word in words if word in stop_list]
shuffled = np.random.default_rng(seed).permutation(kept)

show.passage(" ".join(kept), title="Filtered")
show.passage(" ".join(shuffled), title="Shuffled")

# %% [markdown]
# Could you have told the label from that last line?
#
# The result is the {term}`shuffled stop words` of the text, or SSW for short. It is one of several
# {term}`views <view>` that the book takes of a text, and the helper `view` provides them all. It
# keeps the same words as our two lines did.

# %%
(from_helper,) = helpers.view([example.text], "ssw", stop_words=stop_words, seed=seed)
assert not kept or sorted(from_helper.split()) == sorted(shuffled)
show.passage(from_helper, title="Shuffled by the helper")

# %% [markdown]
# It shuffles them differently, for a reason. If one random generator ran through a whole corpus,
# each text's shuffle would depend on all the texts before it, and sorting the file would change the
# experiment. The helper seeds each shuffle with the text itself, so a review gets the same shuffle
# wherever it stands in the file.
#
# <!-- slide: Five views of a text
# [table]
# [paragraph 2]
# -->
#
# Here are the views of the chapter's `sentence` parameter, which you can replace with one of your
# own.

# %%
seen = {
    view: helpers.view([sentence], view, stop_words=stop_words, seed=seed)[0]
    for view in ["standard", "stopwords", "ssw", "content", "shuffled"]
}

# %% tags=["remove-input"]
keeps = {
    "standard": "everything",
    "stopwords": "stop words, in order",
    "ssw": "stop words, shuffled",
    "content": "other words, in order",
    "shuffled": "all words, shuffled",
}
views = pd.DataFrame({"keeps": keeps, "the sentence": seen})
show.table(
    views, caption="Five views of one sentence.", source="Computed now.", wrap=True
)

# %% [markdown]
# Each view asks its own question. If a model does better on `stopwords` than on `ssw`, the order of
# the little words carries information. If it does as well on `content` as on `standard`, it had no
# need of them. And `shuffled` shows what is lost by shuffling alone.
#
# ## How much is left?
#
# <!-- slide
# [figure]
# If each stop word is a faint clue, long texts should give more away.
# -->
#
# Stop words are a tiny part of the vocabulary and a large part of any text. We can get the amounts
# from the counts that we already have.

# %%
totals = counts[counts.split == "train"].groupby("corpus", sort=False).sum()
share = totals.stop_words / totals.words
per_text = totals.stop_words / totals.rows

# %% tags=["remove-input"]
import seaborn as sns

figure, (left, right) = show.panels(1, 2, height=1.2 + 0.3 * len(totals), sharey=True)
sns.barplot(100 * share, orient="h", ax=left)
sns.barplot(per_text, orient="h", ax=right)
show.label(left, x="Words that are stop words (%)")
show.label(right, x="Stop words in the average text")
show.figure(
    figure,
    caption="The share and the number of stop words in each corpus's training texts.",
    alt="Two bar charts by corpus: the percentage of stop words, and their mean number in a text.",
    source=sizes,
)

# %% [markdown]
# The second panel is the sample on which a classifier must base its guess. If each stop word is
# a faint clue, long texts should give more away.
#
# A short text may have no stop word at all. The authors' code replaces such a text with the filler
# "and the", and so does our `ssw` view, if those words are on the list.
#
# ## What survives
#
# <!-- slide
# What is left is a **bag of words**. Three things can be read from it.
# [list]
# -->
#
# It is tempting to say that SSW leaves nothing, but we should be exact, because whatever a model
# achieves must come from what is left. After the filter and the shuffle, a text is a
# {term}`bag of words`: a count for each entry of the list. Three things can be read from such a
# bag.
#
# 1. **The mixture.** One writer says "I" and "my", and another "his" and "their". A complaint may
#    be full of "was" and "they", and a recommendation full of "is".
# 2. **The size.** A long review leaves a large bag. If one class runs longer, SSW gives that away
#    too.
# 3. **A little meaning.** If "not" is in the bag, the writer denied something, though we no
#    longer know what.
#
# The paper argues that shuffled stop words should have no causal connection with the label, so that
# any success on SSW is success by a shortcut. For the mixture and the size, that is plausible. For
# words such as "not" it is doubtful, and we return to them when we
# {ref}`test the paper's claims <claims-tested>`.
#
# ## Summary
#
# <!-- slide
# [sentence]
# [paragraph]
# -->

# %% tags=["remove-input"]
show.finding(
    share.max() - share.min() < 0.15 and per_text.max() > 3 * per_text.min(),
    """**What is left of a text is a bag of very common words, and it may be a small one.** Stop
    words are much the same share of every corpus, but the average text leaves {fewest:.0f} of them
    in {short} and {most:.0f} in {long}.""",
    otherwise="""What is left of a text is a bag of very common words. The average bag is smallest
    in {short}, with {fewest:.0f}, and largest in {long}, with {most:.0f}.""",
    fewest=per_text.min(),
    most=per_text.max(),
    short=per_text.idxmin(),
    long=per_text.idxmax(),
)

# %% [markdown]
# A person can hardly read such a bag. Yet it keeps the writer's mixture of little words, the length
# of the text, and a trace of its meaning. Whether that is enough to give the label away is a matter
# of counting, and in the next chapter we count.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: does shuffling hide how long a review was?
# No. It removes order and nothing else. The number of stop words is a good guide to the length of
# the original.
# ```
#
# ```{dropdown} Check yourself: is 60% on a two-class task evidence of learning?
# Only if the majority baseline is lower. Where 62% of the answers are "yes", a program that never
# reads its input does better.
# ```
#
# ## Glossary
#
# ```{glossary}
# stop word
#   A word on a list of very common words that are assumed to say little about a text's content.
#
# shuffled stop words
#   What is left of a text when every other word is dropped and the order is randomised. Abbreviated
#   SSW.
#
# view
#   A fixed transformation that is applied to every text before a model reads it.
#
# bag of words
#   A text reduced to how often each word occurs.
#
# majority baseline
#   The accuracy of always predicting the commonest class.
#
# record
#   A stored result, with a description of the data, settings and machine that produced it.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: same-bag
# Write two sentences of opposite sentiment that have the same stop words. What does your pair imply
# about the best accuracy that is possible on SSW?
# ```
#
# ```{solution} same-bag
# :class: dropdown
# "This is a triumph" and "This is a disaster" both become *this is a*. No classifier can tell them
# apart, so it must get one wrong. The best possible accuracy is set by how much the two classes'
# bags overlap, however large the model.
# ```
#
# ```{exercise}
# :label: length-by-class
# Does the size of the bag give the label away? Find the mean number of stop words in each class of
# `train`, and compare the gap with the spread inside a class.
# ```
#
# ```{solution-start} length-by-class
# :class: dropdown
# ```

# %%
bags = helpers.view(train.text, "stopwords", stop_words=stop_words)
lengths = pd.Series([len(bag.split()) for bag in bags])
size = lengths.groupby(train.label).agg(["mean", "std"])
size.round(1)

# %% tags=["remove-input"]
gap = np.ptp(size["mean"]) / (size["std"].mean() or 1)
show.finding(
    gap < 0.2,
    """The class means lie only {gap:.2f} standard deviations apart, so size alone is a poor guide
    here.""",
    otherwise="The class means lie {gap:.2f} standard deviations apart.",
    gap=gap,
)

# %% [markdown]
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: design-a-view
# Design a view that tests whether *punctuation* is a shortcut. What would you keep, and what else
# might leak through with it?
# ```
#
# ```{solution} design-a-view
# :class: dropdown
# Keep the punctuation marks and shuffle them. Their number leaks the length of the text, so compare
# with a view that keeps length alone, or draw a fixed number of marks from each text. Emoticons and
# ratings such as "8/10" carry real sentiment, so decide beforehand whether their marks count. A
# good answer names a comparison that isolates each leak.
# ```
