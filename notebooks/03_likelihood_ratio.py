# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (likelihood-ratio)=
# # The likelihood ratio
#
# Can {term}`shuffled stop words` predict a label? We could hand the question to a neural network,
# and in the next chapter we will. But if the network succeeded, we would not know how. So we begin
# with a method that has nothing up its sleeve: count how often each class uses each stop word, and
# add up the evidence.
#
# We build that classifier in a few lines, see which words it listens to, and learn to read the plot
# with which {cite:t}`liusie2022` display a shortcut. Then we run it on their corpora and compare
# our numbers with theirs.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to derive the likelihood ratio from naive Bayes, to read a retention plot, and
# to judge an accuracy against its interval and its baseline.
#
# **You need** logarithms, Bayes' rule, and {ref}`the last chapter <shuffled-stop-words>`.
#
# **Time:** about 40 minutes, and 30 more for the exercises.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import Corpora, CorpusName, Folder, NonNegative, StopWords

corpus: CorpusName = "starter"  # for the worked example; may be a file of your own
corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # compared
smoothing: NonNegative = 0.0  # added to every count; the paper uses 0
stop_words: StopWords = "english"  # an NLTK language, or a file of words
balanced: bool = False  # cut the comparison's splits down to equal class sizes
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from
recompute: bool = False  # compute from the corpora, and ignore the records

# %%
import numpy as np
import pandas as pd

import helpers
from helpers import runs, show, stats
from helpers.parameters import settle

settle(globals())
store = runs.Store(data_dir=data_dir, recompute=recompute)
stop_list = helpers.load_stop_words(stop_words)

# %% [markdown]
# ## Which words lean which way
#
# <!-- slide
# Count the stop words in the positive heap, $P$, and the negative heap, $Q$. A word's **lean** is
# the logarithm of their ratio.
# [code 3]
# [output 3]
# -->
#
# We start with a labelled corpus, and keep its test split for later. As before, `stop_list` holds
# the stop words, and `store` supplies corpora and records.

# %%
reviews = store.corpus(corpus)
train, test = (
    rows.assign(positive=rows.label == len(reviews.classes) - 1)
    for rows in (reviews.train, reviews.test)
)
print(f"{len(train):,} training texts. The positive class is “{reviews.classes[-1]}”.")

# %% [markdown]
# Pour all the positive texts into one heap and all the others into a negative heap, and count the
# stop words in each. Here are the five commonest.

# %%
from collections import Counter


def count(texts):
    heap = Counter(word for text in texts for word in helpers.tokenise(text))
    return pd.Series({word: heap[word] for word in stop_list})


positive = count(train.text[train.positive])
negative = count(train.text[~train.positive])
commonest = (positive + negative).nlargest(100).index
pd.DataFrame({"positive": positive, "negative": negative}).loc[commonest[:5]]

# %% [markdown]
# Dividing by the totals turns the counts into two probability distributions. $P(w)$ is the chance
# that a stop word picked from the positive heap is $w$, and $Q(w)$ is the same for the negative
# heap. The logarithm of their ratio says which way the word leans. It is above zero if positive
# texts favour the word, and below zero if negative texts do. The parameter `smoothing` is added to
# every count. It is zero by default, and we explain it below.

# %%
P = (positive + smoothing) / (positive + smoothing).sum()
Q = (negative + smoothing) / (negative + smoothing).sum()
with np.errstate(divide="ignore"):  # a word may be missing from a heap
    lean = np.log(P) - np.log(Q)
pd.DataFrame({"P": P, "Q": Q, "lean": lean}).loc[commonest[:5]]

# %% [markdown]
# <!-- slide: The words that lean furthest
# [figure]
# Stories come as easily for noise. Do the leanings predict texts that we have not counted?
# -->
#
# A lean of 0.7 means that the word is twice as large a share of one heap as of the other. Even a
# slight lean counts if the word turns up several times in every text. A rare word can lean a long
# way by luck, so we draw the extremes of the hundred commonest, and set aside any whose lean is
# infinite.

# %% tags=["remove-input"]
import seaborn as sns

from helpers.data.corpora import corpus_label

common = lean[commonest][np.isfinite(lean) & (positive + negative > 0)]
if common.empty:
    raise helpers.InputError(
        "No stop word occurs in both classes. Set stop_words to the texts' language, "
        "or smoothing above 0."
    )
live = f"Computed now on {corpus_label(corpus)}: {len(train):,} training rows"
figure, (left, right) = show.panels(1, 2, height=3.6)
sns.barplot(common[common < 0].nsmallest(12), orient="h", color="C1", ax=left)
sns.barplot(common[common > 0].nlargest(12), orient="h", color="C0", ax=right)
show.label(left, x="log P(w) − log Q(w)", title="Leaning negative")
show.label(right, x="log P(w) − log Q(w)", title="Leaning positive")
show.figure(
    figure,
    caption="The stop words that lean furthest each way, among the hundred commonest.",
    alt=f"Two bar charts of log ratios, from “{common.idxmin()}” to “{common.idxmax()}”.",
    source=f"{live}.",
)

# %% [markdown]
# You can probably tell a story about each bar. Be wary of that, because such stories come just as
# easily for bars that are pure noise. The honest test is whether the leanings predict the labels of
# texts that we have not counted.
#
# ## Adding up the evidence
#
# <!-- slide
# Each stop word casts a vote as large as its lean. We say "positive" if the total is above zero.
# [equation]
# -->
#
# Let each stop word in a new text cast a vote as large as its lean. For a text $\mathbf{x}$ with
# words $x_1, \dots, x_n$ and a stop list $\mathcal{S}$, the total is the log
# {term}`likelihood ratio`:
#
# $$
# \begin{aligned}
# f(\mathbf{x}) &= \sum_{i \,:\, x_i \in \mathcal{S}} \log \frac{P(x_i)}{Q(x_i)} \\
# &= \log \frac{\prod_{i \,:\, x_i \in \mathcal{S}} P(x_i)}{\prod_{i \,:\, x_i \in \mathcal{S}}
# Q(x_i)}.
# \end{aligned}
# $$ (log-ratio)
#
# We predict "positive" when $f(\mathbf{x}) > 0$. This is the paper's equation 3. (The paper
# multiplies each factor by an indicator that $x_i$ is a stop word. Taken literally, a single word
# from outside the list would make both products zero. The intention is to skip such words, as we
# do.) A sum does not care about order, so there is no need to shuffle.
#
# <!-- slide: The whole classifier
# [code]
# [output]
# . . .
# [sentence 2]
# -->

# %%
votes = lean.to_dict()


def f(text):
    return sum(votes.get(word, 0.0) for word in helpers.tokenise(text))


for text in ["Why was there no plot?", "Both he and his dog are very fine."]:
    print(f"{f(text):+.2f}  {text}")

# %% [markdown]
# That is the whole classifier. From here on we use the book's own implementation, a scikit-learn
# classifier that counts much faster. We check that it gives the same scores, and then ask how often
# the sign of the score is right. `majority_test` says whether that is more often than we would
# manage by ignoring the text.

# %%
model = helpers.LikelihoodRatio(smoothing=smoothing, stop_words=stop_words)
test["score"] = model.fit(train.text, train.positive).decision_function(test.text)
by_hand = test.text.map(f).fillna(0)  # an undefined score counts as a tie
assert np.allclose(by_hand, test.score)

lead = stats.majority_test(test.positive, test.score > 0)
lead

# %% tags=["remove-input"]
show.finding(
    lead.interval[0] > 0,
    """The rule is right on **{accuracy:.1%}** of the test texts, where the majority baseline is
    {baseline:.1%}. That is a clear lead, for a classifier that reads nothing but stop words.""",
    otherwise="""The rule is right on {accuracy:.1%} of the test texts, where the majority baseline
    is {baseline:.1%}. The difference is {lead:side}.""",
    accuracy=((test.score > 0) == test.positive).mean(),
    baseline=test.positive.value_counts(normalize=True).max(),
    lead=lead,
)

# %% [markdown]
# ### It is naive Bayes in disguise
#
# <!-- slide
# [paragraph]
# [equation]
# The likelihood ratio leaves out the last term, the **prior**. On unbalanced data, it can lose to
# the majority baseline.
# -->
#
# Suppose that a writer first chose a class, and then drew each stop word independently from that
# class's distribution. By Bayes' rule, the log-odds of the positive class would be
#
# $$
# \begin{aligned}
# &\log \frac{p(\text{positive} \mid \mathbf{x})}{p(\text{negative} \mid \mathbf{x})} \\
# &\quad = f(\mathbf{x}) + \log \frac{p(\text{positive})}{p(\text{negative})}.
# \end{aligned}
# $$ (naive-bayes)
#
# That model is multinomial {term}`naive Bayes`, with the stop list as its vocabulary. Equation
# {eq}`log-ratio` is the same thing with the last term, the prior, left out. On balanced data the
# term is zero and nothing is lost. On unbalanced data the likelihood ratio behaves as though the
# classes were equally common, and it can lose to the majority baseline even when the words are
# informative.
#
# One loose end remains. If a word never occurs in one heap, its lean is infinite, and that one word
# overrules the rest of a text. The usual cure is {term}`smoothing`: add a small number to every
# count. The paper does without. A text with infinite leans both ways then has no defined score. We
# give it zero, so that it is called negative, as in the authors' code.
#
# ## How to read a retention plot
#
# <!-- slide
# Line the texts up from the lowest score to the highest. After a fraction $r$ of them, what
# fraction of the positives have you met? Here are ten, with the positives marked 1.
# [code]
# [output]
# -->
#
# Accuracy describes one threshold. A {term}`retention plot` describes them all. Line the test texts
# up from the lowest score to the highest, and walk along the line. When you have passed a fraction
# $r$ of the texts, what fraction of all the positives have you met?
#
# Here are ten imaginary texts, already in order, of which five are positive (marked 1).

# %%
in_order = np.array([0, 0, 1, 0, 0, 1, 0, 1, 1, 1])
print(in_order.cumsum() / in_order.sum())

# %% [markdown]
# Halfway along, we have met only one of the five positives. The score has pushed the others to the
# far end, which is what an informative score does.
#
# Real texts need one more step. Short ones often have equal scores, and in a file sorted by label,
# ties left in file order would draw a bias that is not there. So tied texts share their positives
# evenly. That gives the same curve as the helper `retention_curve`.

# %%
line = test.sort_values("score")
shared = line.groupby("score").positive.transform("mean")
found = shared.cumsum() / shared.sum()

curve = helpers.retention_curve(test.score, test.positive)
assert np.allclose([0, *found], curve.found)
print(f"Halfway along, we have met {curve.found[len(test) // 2]:.0%} of the positives.")

# %% [markdown]
# <!-- slide: No bias, full bias, and the real curve
# [figure]
# A useless score follows the diagonal. A perfect one meets no positive until the negatives run out.
# -->
#
# Two lines give the scale.
#
# - If the score is unrelated to the label, positives turn up at a steady rate, and the curve
#   follows the diagonal. This is the **no-bias line**.
# - If the score separates the classes perfectly, we meet no positive until every negative has gone
#   by. This is the **full-bias line**. It stays at zero until $r$ is the share of negatives,
#   which is one half only if the data are balanced.
#
# A real curve wobbles even when there is nothing to find, so we also shade where a random ordering
# would fall 95% of the time. (The band holds for each point separately, so a random curve may stray
# from it briefly.) The further a curve sags below that band, the more the score says about the
# label. One number for the sag is the *area* between the diagonal and the curve, with any area
# above the diagonal counted as negative. We set our scores beside the same scores dealt out to the
# texts at random.

# %%
dealt = np.random.default_rng(0).permutation(test.score)
chance = helpers.retention_curve(dealt, test.positive)
print(f"Area: {chance.area:.3f} when dealt at random, {curve.area:.3f} for real")

# %% tags=["remove-input"]
pair = {"Scores dealt at random": chance, "Real scores": curve}
show.figure(
    show.plots.retention({name: {"likelihood ratio": c} for name, c in pair.items()}),
    caption="Retention plots for a meaningless score and for the real one.",
    alt="Two retention plots: one for scores dealt at random, and one for the real scores.",
    source=f"{live}, {len(test):,} test rows.",
)

# %% [markdown]
# <!-- slide: Drag the threshold
# [figure]
# -->
#
# If the leanings mean anything, a histogram of each class's scores will show the two drawn apart.
# The histograms and the curve are two pictures of one thing. A threshold cuts the line of texts in
# two, and the part to its left is one point on the curve. Here is the point for a threshold of
# zero. In a browser you can drag the threshold: look for the place where the curve sags furthest,
# and see what the accuracy does there.

# %% tags=["remove-input"]
finite = test[np.isfinite(test.score)]
middle = finite[finite.score.between(*finite.score.quantile([0.005, 0.995]))]
names = {True: "positive texts", False: "negative texts"}
classes, passed = middle.positive.map(names), test.score <= 0

figure, (left, right) = show.panels(1, 2, height=2.9)
style = dict(hue_order=names.values(), bins=50, element="step", alpha=0.15)
sns.histplot(x=middle.score, hue=classes, **style, ax=left)
left.axvline(0, color="black")
right.plot(curve.retained, curve.found, color="C2")
right.plot(passed.mean(), passed[test.positive].mean(), "ko")
show.label(left, x="Log likelihood ratio", y="Test texts")
show.label(right, x="Fraction retained", y="Positives found")
show.figure(
    figure,
    caption="""A threshold on the scores, and the point that it picks out on the retention curve.
    Texts to its right are called positive. The most extreme scores are not drawn.""",
    alt="Two histograms cut by a vertical line, beside a retention curve with one point marked.",
    source=f"{live}, {len(test):,} test rows.",
    live=show.explorables.threshold(test.score, test.positive),
)

# %% [markdown]
# <!-- slide: From the area to the AUC
# The *area* lies between the diagonal and the curve.
# [paragraph]
# [equation]
# [paragraph 2]
# -->
#
# The area has a more familiar twin. The {term}`AUC` is the chance that a randomly chosen positive
# outscores a randomly chosen negative. If a share $\pi$ of the texts is positive, then
#
# $$
# \text{area} = (1 - \pi)\left(\text{AUC} - \tfrac{1}{2}\right).
# $$ (area-and-auc)
#
# We report the AUC, because it can be compared between corpora of different balance: 0.5 is always
# chance, and 1 is always perfect.
#
# ## The paper's corpora
#
# <!-- slide
# [figure]
# -->
#
# Now for the reproduction. For each corpus we count on the training split and score the test split.
# `runs.Training` describes a classifier and its training data, and `.on()` names its test split.
# The results come from records, unless you have changed a parameter. Each holds a score and a
# label for every test text, which is all that a retention plot needs.

# %%
from helpers.data.corpora import corpus_label


def evaluate(name):
    settings = dict(smoothing=smoothing, stop_words=stop_words, balanced=balanced)
    return store.evaluate(runs.Training(corpus=name, **settings).on())


results = {corpus_label(c): r for c, r in store.each(evaluate, corpora).items()}
curves = {
    name: {"likelihood ratio": helpers.retention_curve(r.log_odds, r.positives)}
    for name, r in results.items()
}

# %% tags=["remove-input"]
show.left_out(store.left_out)
show.figure(
    show.plots.retention(curves),
    caption="Retention plots on each test split: our version of the paper's Figure 2.",
    alt=f"A retention plot of the stop-word score for {show.listed(curves)}.",
    source=results,
)

# %% [markdown]
# <!-- slide: Against the baseline, with intervals
# [table]
# . . .
# [sentence]
# -->
#
# A test split is a sample, and another sample would give other figures. So we put a 95%
# {term}`confidence interval` on each AUC, and on each accuracy's lead over the majority baseline.
# That is also what "clearly" means in these chapters: the whole interval lies on one side of the
# value that we compare with.


# %%
def judge(result):
    return {
        "AUC": stats.auc_test(result.log_odds, result.positives),
        "accuracy": result.accuracy,
        "baseline": result.majority,
        "lead": stats.majority_test(result.labels, result.predictions),
    }


judged = pd.DataFrame(map(judge, results.values()), index=list(results))

# %% tags=["remove-input"]
show.table(
    judged.rename_axis("corpus"),
    save_as="accuracy",
    caption=f"""The likelihood ratio, with smoothing {smoothing:g}. Accuracy is in per cent, and its
    lead in points. With under 20 test texts in a class, the intervals are only rough.""",
    source=results,
    formats={"AUC": "plain", "accuracy": "points", "baseline": "points"},
)
row = judged.loc[(judged.accuracy - judged.baseline).idxmin()]
show.finding(
    row.lead.interval[1] < 0 and row.AUC.interval[0] > 0.5 and row.baseline > 0.55,
    """On {row.name}, counting **clearly loses** to the majority baseline: it scores
    {row.accuracy:.1%} against {row.baseline:.1%}, a gap of {row.lead} points. The ranking is better
    than chance, but the classes are unequal, and with no prior the threshold of zero is in the
    wrong place. A comparison with 50% would have hidden this.""",
    otherwise="""Counting has its smallest lead over the majority baseline on {row.name}:
    {row.lead} points, which is {row.lead:side}.""",
    row=row,
)

# %% [markdown]
# <!-- slide: Do we get the paper's numbers?
# [table]
# [sentence]
# -->
#
# The paper's Table 2 gives the accuracy of the same classifier. Wherever we have the very corpus
# that it used, we can subtract its figure from ours. That leaves out yelp-sample: on other test
# texts, agreement to the digit would be luck.

# %%
from helpers.data.published import published

table_2 = published("table_2")
columns = {"ours": 100 * judged.accuracy, "paper": table_2.loc["LR"]}
both = pd.concat(columns, axis=1, join="inner")
both["difference"] = both.ours - both.paper

# %% tags=["remove-input"]
show.table(
    both,
    caption="Accuracy (%), beside the paper's.",
    source=[[results[name] for name in both.index], table_2.attrs["source"]],
    formats={"difference": "+.2f"},
)
if len(both):
    show.finding(
        both.difference.abs().max() < 0.1,
        "No difference exceeds {largest:.2f} points, so these figures reproduce.",
        otherwise="Our accuracy differs from the paper's by up to {largest:.2f} points.",
        largest=both.difference.abs().max(),
    )

# %% [markdown]
# ## Summary
#
# <!-- slide
# [sentence]
#
# That answers the first of four questions.
# 1. Does the shortcut **exist** in the data?
# 2. Are a model's predictions **associated** with it?
# 3. Does the model **use** it?
# 4. Does that do **harm**?
# -->

# %% tags=["remove-input"]
aucs = judged.AUC.map(lambda auc: auc.effect)
clear = judged.AUC.map(lambda auc: auc.interval[0] > 0.5)
show.finding(
    clear.all(),
    """**Stop words alone do say something about the label.** Every AUC is clearly above 0.5, and
    the highest is {highest:.2f}, on {best}.""",
    otherwise="""The stop words' AUC is clearly above 0.5 on {clear} of the corpora. The highest is
    {highest:.2f}, on {best}.""",
    highest=aucs.max(),
    best=aucs.idxmax(),
    clear=clear.sum(),
)

# %% [markdown]
# To find out, we needed only to count. The likelihood ratio is naive Bayes on stop words, without a
# prior. It has one number for each word, and we can read every one. A retention plot shows how well
# it ranks the texts, and the AUC sums up the plot. A good ranking need not beat the majority
# baseline, so report both.
#
# Be clear about what this kind of evidence can establish. It answers the first of four questions
# that the book keeps apart: does the shortcut **exist** in the data? It does not say whether a
# trained model's predictions are **associated** with the shortcut, whether the model **uses** it,
# or whether that does **harm**. For those we need models.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: a retention curve sags below the diagonal. Is a model biased?
# We cannot tell. The curve was drawn from a feature and the true labels. It describes the data, and
# no trained model took part.
# ```
#
# ```{dropdown} Check yourself: can a score be informative and still lose to the majority baseline?
# Yes. Accuracy depends on the threshold as well as the ranking, and on unbalanced data zero is the
# wrong threshold. The AUC looks at the ranking alone.
# ```
#
# ## Glossary
#
# ```{glossary}
# lean
#   Of a word: the logarithm of its share of the positive texts' stop words, less that of its share
#   of the negative texts'. Above zero, it is evidence for "positive".
#
# likelihood ratio
#   How much more probable a text's stop words are under the positive class than under the negative.
#   We use its logarithm as a score, and LR as its abbreviation.
#
# naive Bayes
#   A classifier that applies Bayes' rule as though a text's words were independent, given its
#   class.
#
# smoothing
#   Adding a small number to every count, so that no word has probability zero.
#
# retention plot
#   The fraction of all positives that is found among the lowest-scoring examples, against the
#   fraction of examples taken.
#
# AUC
#   The chance that a random positive example scores higher than a random negative one, with ties
#   counted as half.
#
# confidence interval
#   A range computed by a method that captures the true value in a stated share of samples, usually
#   95%.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: full-bias-line
# In some corpus, 80% of the texts are positive. Describe the full-bias line, and find the largest
# possible area. Check your answer with equation {eq}`area-and-auc`.
# ```
#
# ```{solution} full-bias-line
# :class: dropdown
# The line stays at zero until $r = 0.2$, when the negatives run out, and then climbs straight to
# $(1, 1)$. With the diagonal it makes a triangle of base 0.2 and height 1, so the area is 0.1. The
# equation agrees: $(1 - 0.8)(1 - 0.5) = 0.1$. A perfect score sags only a little here, which is why
# areas should not be compared between corpora.
# ```
#
# ```{exercise}
# :label: restore-the-prior
# Put the prior back for boolq. Take the class counts from the *training* split, add the last term
# of equation {eq}`naive-bayes` to the recorded scores, and compare the accuracy with the majority
# baseline.
# ```
#
# ```{solution-start} restore-the-prior
# :class: dropdown
# ```

# %%
from helpers.study.measurements.corpora import split_sizes

recorded = runs.Store()
boolq = recorded.evaluate(runs.Training(corpus="boolq", smoothing=0).on())
sizes = recorded.measure(split_sizes, corpus="boolq").table
no, yes = sizes.rows[sizes.split == "train"]
with_prior = ((boolq.scores + np.log(yes / no) > 0) == boolq.labels).mean()
print(f"Accuracy with the prior: {with_prior:.1%}")

# %% tags=["remove-input"]
show.finding(
    boolq.accuracy < with_prior <= boolq.majority,
    """That is up from {boolq.accuracy:.1%}, but it still does not beat the baseline of
    {boolq.majority:.1%}. An informative score need not, even with its prior: the evidence has to be
    strong enough to overturn the commoner answer.""",
    otherwise="Without the prior it is {boolq.accuracy:.1%}. The baseline is {boolq.majority:.1%}.",
    boolq=boolq,
)

# %% [markdown]
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: build-the-curve
# Write `retention(scores, positives)` in NumPy alone. It should return two arrays: the fraction
# retained and the fraction found, at zero and after each *distinct* score. Then round the test
# scores to whole numbers, so that most of them tie, and find the area between your curve and the
# diagonal. How much did the rounding lose?
# ```
#
# ```{solution-start} build-the-curve
# :class: dropdown
# ```


# %%
def retention(scores, positives):
    _, group = np.unique(scores, return_inverse=True)
    retained = np.cumsum([0, *np.bincount(group)]) / len(scores)
    found = np.cumsum([0, *np.bincount(group, positives)]) / np.sum(positives)
    return retained, found


rounded = test.score.round()
x, y = retention(rounded, test.positive)
rounded_area = 0.5 - np.trapezoid(y, x)
assert np.isclose(rounded_area, helpers.retention_curve(rounded, test.positive).area)
print(f"{rounded_area:.4f} against {curve.area:.4f}")

# %% [markdown]
# A straight line across a group of ties shares its positives evenly, so ties need no special care.
# Rounding forgets the order within each group, and the curve cuts the corners there.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: explain-a-lean
# Choose a word from the first figure, and propose a reason for its lean. Then say what your reason
# predicts for restaurant reviews. Would the word satisfy the definition of a
# {term}`spurious feature`?
# ```
#
# ```{solution} explain-a-lean
# :class: dropdown
# Suppose that "his" leans positive in film reviews because admirers write about a director's or an
# actor's work. Then the lean should vanish, or reverse, in restaurant reviews, where a "he" is
# often a waiter who did something wrong. That would make it spurious. If "no" leans negative
# because complaints list what was missing, it should lean the same way everywhere, and it would not
# be spurious at all. One list can hold words of both kinds.
# ```
