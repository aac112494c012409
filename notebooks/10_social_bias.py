# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (social-bias)=
# # Social bias
#
# For most of this book, the worst that a bias could do was to spoil a benchmark. But models also
# mark exams and sort applications, and then their mistakes land on somebody. If they land on the
# same people again and again, a good average is no comfort. How would we know? And can a shortcut
# as innocent as stop words treat people differently?
#
# This chapter follows the second half of the lecture {cite:p}`emerson`, and turns its examples into
# experiments. We simulate an unfair decision, measure how a tagger's accuracy depends on whose text
# it learnt from, and find social stereotypes in word vectors. On the way, four of our harmless stop
# words turn out to be "he", "she", "his" and "her".
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to tell bias in data, predictions and decisions apart, to test a gap between
# groups, and to run a swap test and a word-embedding association test.
#
# **You need** {ref}`the likelihood ratio <likelihood-ratio>`,
# {ref}`significance tests <significance>`, and the cosine of two vectors.
#
# **Time:** about an hour, and 30 minutes for the exercises.
#
# Some of the results record racist, sexist and ageist stereotypes.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import (
    Corpora,
    Device,
    File,
    Folder,
    Level,
    Seed,
    Seeds,
    StudyName,
)

tagged: Optional[Folder] = None  # your own tagged text: one file for each group
tagger_training: Optional[File] = None  # train one tagger on this, not one a group
tag_set: Optional[str] = None  # map tags to "universal", or by a two-column file
vectors: Optional[File] = None  # a GloVe or word2vec text file
encoder: Optional[str] = None  # or an encoder's hub id or folder
word_lists: Optional[File] = None  # your own association tests, in YAML
corpora: Corpora = ["imdb", "rt", "twitter", "sst", "yelp-sample", "boolq"]  # compared
study: StudyName = "cpu"  # cpu is scaled down; paper is the published recipe
seeds: Seeds = [1, 2, 3]  # those that are recorded are used
train_study: bool = False  # train every seed that is not recorded
alpha: Level = 0.05  # the significance level
seed: Seed = 0  # for the simulation and the permutation tests
device: Device = "auto"  # cuda, mps or cpu
data_dir: Optional[Folder] = None  # a mirror folder to read data from
recompute: bool = False  # compute from the data, and ignore the records

# %%
import numpy as np
import pandas as pd

import helpers
from helpers import runs, show, stats
from helpers.parameters import settle

settle(globals())
store = runs.Store(
    data_dir=data_dir, recompute=recompute, train_study=train_study, device=device
)

# %% [markdown]
# ## Two meanings of one word
#
# <!-- slide
# **Statistical bias**: an estimator's expected value is not the true value.
#
# **Social bias**: unfair prejudice.
#
# A computer failed an Irish vet's spoken English. We do not know why, but here is how it could be:
# [list]
# -->
#
# To a statistician, an estimator is biased if its expected value is not the true value. There is no
# shame in that: we {term}`smooth <smoothing>` counts on purpose, and accept
# {term}`statistical bias` in return for steadier estimates. In law and in daily life, bias means
# unfair prejudice. We call this {term}`social bias`. It often follows region, class, gender, age or
# ethnicity.
#
# {cite:t}`crawford2017` argues that bias is a social problem before it is a technical one. A
# formula can tell us that two groups are treated differently. It cannot tell us which groups to ask
# about, or whether the difference is unjust.
#
# Here is a case. In 2017 an Irish vet needed to pass an English test to stay in Australia. A
# computer marked the spoken part, and failed her {cite:p}`guardian2017`. One newspaper story
# compares no accents, and does not show that the software was at fault. But it could have been, and
# we can name the steps by which that would happen.
#
# 1. **Bias in the data:** the training recordings hold few Irish voices.
# 2. **Bias in the predictions:** the model marks Irish speakers less accurately.
# 3. **Bias in the decisions:** a pass mark turns those errors into refused visas.
#
# No step forces the next, so each needs its own measurement. The last is the easiest to overlook,
# because one pass mark for everybody sounds like fairness itself.
#
# ### One pass mark, three groups
#
# <!-- slide
# Three invented groups have the same abilities. One is scored well, one too low, and one noisily.
# [figure]
# [sentence]
# -->
#
# Let us invent three groups of applicants with *exactly the same* abilities. A model scores the
# first group well. It marks the second down by three points. For the third it is right on average,
# but noisy. The pass mark is 70, and we ask who is refused although their ability reaches it.

# %%
rng = np.random.default_rng(seed)
ability = rng.normal(75, 8, size=100_000)
errors = {"well served": (0, 2), "marked down": (-3, 2), "scored noisily": (0, 8)}
marks = {g: ability + rng.normal(*error, len(ability)) for g, error in errors.items()}
refused = pd.DataFrame(marks) < 70
wronged = refused[ability >= 70].mean()
wronged.to_frame("share of the deserving refused")

# %% tags=["remove-input"]
import seaborn as sns

figure, axes = show.panels(height=3.2)
sns.lineplot(100 * refused.groupby(ability.round()).mean().loc[55:90], ax=axes)
axes.axvspan(70, 90, color="grey", alpha=0.12, lw=0, label="should pass")
show.label(axes, x="True ability", y="Refused (%)")
show.figure(
    figure,
    caption="What one pass mark makes of the model's errors in three invented groups.",
    alt="The share refused falls with ability, soonest for the well-served group.",
    source=f"Simulated: {len(ability):,} applicants in each group.",
)
show.finding(
    min(wronged["marked down"], wronged["scored noisily"]) > 2 * wronged["well served"],
    """Marking a group down does harm, of course. The surprise is the third group. Its marks
    have no statistical bias, and yet **{share:.1%}** of its deserving applicants are refused.""",
    otherwise="Of the deserving applicants who are scored noisily, {share:.1%} are refused.",
    share=wronged["scored noisily"],
)

# %% [markdown]
# <!-- slide: Noise does harm too
# [paragraph]
# [equation]
# [paragraph 2]
# -->
#
# If a group's errors are normal with mean $b$ and standard deviation $\sigma$, then an applicant of
# ability $t$ falls below the pass mark $\tau$ with probability
#
# $$
# p(\text{refused} \mid t) = \Phi\!\left(\frac{\tau - t - b}{\sigma}\right),
# $$ (refusal)
#
# where $\Phi$ is the normal distribution function. Statistical bias is $b$ alone, but the harm
# depends on $\sigma$ too. Noise also lets some weaker applicants through, which is no help to those
# whom it shuts out.
#
# ## Who does the model work for?
#
# <!-- slide
# Taggers trained on newspapers, and tested on other people's text.
# [table, rows 1-2]
# -->
# <!-- slide: Tweets in African American Vernacular English
# [table, rows 3-3]
# Halve a gap and you need four times the text. A small study that finds none has said very little.
# -->
#
# To find unequal service, we must score each group separately. Part-of-speech tagging makes a good
# test, since it is often thought to be solved. {cite:t}`hovy2015` took taggers trained on
# newspapers (the *Wall Street Journal* for English, the *Frankfurter Rundschau* for German) and ran
# them on Trustpilot reviews, whose authors' age, gender and location were known.
# {cite:t}`jorgensen2015` compared tweets in African American Vernacular English (AAVE) with other
# tweets.
#
# How much text does it take to see gaps like theirs? To tell accuracies $p_1$ and $p_2$ apart at
# level $\alpha$, four times in five, each group needs about
#
# $$
# \begin{aligned}
# n = {}&(z_{1 - \alpha/2} + z_{0.8})^2 \\
# &\times \frac{p_1 (1 - p_1) + p_2 (1 - p_2)}{(p_1 - p_2)^2}
# \end{aligned}
# $$ (group-size)
#
# independent tokens, where $z$ is a quantile of the normal distribution. Here are the published
# gaps, each with the text that it calls for.

# %%
from scipy.stats import norm

from helpers.study import social_bias


def tokens_needed(p1, p2):
    z = norm.ppf(1 - alpha / 2) + norm.ppf(0.8)
    n = z**2 * (p1 * (1 - p1) + p2 * (1 - p2)) / (p1 - p2) ** 2
    return round(float(f"{n:.2g}"))  # two figures are plenty


gaps = social_bias.published_gaps()
gaps["tokens"] = list(map(tokens_needed, gaps["first"], gaps["second"]))

# %% tags=["remove-input"]
show.table(
    gaps,
    caption="""Published tagging accuracy (%) for two groups, and our estimate of the tokens that
    each needs for such a gap to be found. Regions are ranked by the probability that the model
    gives to their text.""",
    source=gaps.attrs["source"],
    sections=True,
    formats={"first": "points", "second": "points", "gap": "+points", "tokens": ",.0f"},
)

# %% [markdown]
# For German, TreeTagger is two points worse for the young than for the old: a gain of that size
# would be enough to publish a new model. The Stanford tagger, which unlike the other two was not
# adapted to Twitter, is thirteen points worse on AAVE. Halve a gap and you need four times the
# text, so a small study that finds no gap has said very little.
#
# The lecture reports two of the six German gaps as significant. One is the gender gap for CRF++,
# although it is smaller than that tagger's age gap: significance is not size. In English all the
# gaps are small, and age is significant. Region showed nothing, and the authors deserve credit for
# saying so. (Our last column is for planning a study. It does not redo their tests.)
#
# ### The same experiment, for real
#
# <!-- slide
# Train a tagger on one genre, and test it on all. **Genre is not demographics.**
# [figure]
# [sentence]
# -->
#
# We have no corpus labelled with its authors' demographics, and we will not make one up. But we can
# run the same design on other groups. We train NLTK's perceptron tagger {cite:p}`bird2009` on one
# group's text, test it on every group's, and count the right tags in each document.
#
# By default the groups are the five genres of the English Web Treebank (EWT), in its Universal
# Dependencies edition. **Genre is not demographics.** With genres, the experiment shows a
# mechanism, and says nothing about any group of people. If you have text tagged by group, such as
# Hovy and Søgaard's, give its folder as the parameter `tagged`.
#
# Call a tagger *at home* on the group that it was trained on. If it does worse away, one suspect is
# vocabulary, so the record also counts the tokens that the tagger never saw in training.

# %%
from helpers.study.measurements import social

files = social.tagger_arguments(tagged, tagger_training, tag_set)
tagging = store.measure(social.tagger_scores, **files)
totals = tagging.table.groupby(["trained_on", "group"]).sum()
accuracy = (totals.correct / totals.tokens).unstack()

at_home = np.array([trained == tested for trained, tested in totals.index])
home, away = totals[at_home].sum(), totals[~at_home].sum()

# %% tags=["remove-input"]
size = round(tagging.table.training_tokens.min(), -1)
credit = None if tagged else "UD English EWT (Silveira et al. 2014, CC BY-SA 4.0)."
figure, axes = show.panels(height=1.1 + 0.42 * len(accuracy))
sns.heatmap(100 * accuracy, annot=True, fmt=".1f", cmap="Blues", cbar=False, ax=axes)
axes.tick_params(labelrotation=0)
show.label(axes, x="Tested on", y="Trained on")
show.figure(
    figure,
    caption=f"Accuracy (%) on held-out text. Each tagger is one run, on about {size:,} tokens.",
    alt="A grid of accuracies, with a row for each tagger and a column for each test group.",
    source=[tagging, credit],
)
if at_home.any():
    show.finding(
        (accuracy.idxmax() == accuracy.columns).all(),
        """Read the grid downwards. In every column, the best tagger is the one at home. Overall,
        accuracy is {home.correct:.1%} at home and {away.correct:.1%} away. Unseen words make up
        {home.unseen:.0%} of the tokens at home, and {away.unseen:.0%} away.""",
        otherwise="The taggers score {home.correct:.1%} at home, and {away.correct:.1%} away.",
        home=home / home.tokens,
        away=away / away.tokens,
    )

# %% [markdown]
# <!-- slide: Could a gap be luck?
# Deal the group labels out again at random, by whole *documents*.
# [table]
# [sentence]
# -->
#
# Could a gap be luck? The groups wrote different texts, so no paired test applies. Instead we deal
# the group labels out again at random, and see how often a gap as large appears. We must deal whole
# *documents*, because a tagger that stumbles on a name will stumble each time the document repeats
# it. Each group is tested against the rest, with Holm's correction. To avoid picking a flattering
# tagger, we take the grid's first. For contrast, a `naive` test deals single tokens.

# %%
from helpers.social.groups import performance_by_group
from helpers.social.tagging import per_token

tokens = per_token(tagging.table[tagging.table.trained_on == accuracy.index[0]])
by_group = {"correct": tokens.correct, "groups": tokens.group, "seed": seed}
careful = performance_by_group(**by_group, clusters=tokens.document).gaps
naive = performance_by_group(**by_group).gaps
named, named_naively = (set(g.group[g.adjusted <= alpha]) for g in (careful, naive))

# %% tags=["remove-input"]
as_p = {"pvalue": "p", "corrected p": "p"}
show.table(
    careful.drop(columns="by").rename(columns={"adjusted": "corrected p"}),
    save_as="tagger_gaps",
    caption=f"""Gaps in accuracy (points) for the tagger trained on {accuracy.index[0]}. The ends of
    the 95% intervals go with the p-value before its correction.""",
    source=[tagging, credit],
    formats=dict.fromkeys(["gap", "low", "high"], "+points") | as_p,
)
show.finding(
    named and named < named_naively,
    """The gap is significant for {named}. Had we treated tokens as independent, as the `naive` test
    does, we would have named {extra} too. So take our estimates of the tokens needed as a minimum,
    and when you collect data, prefer more authors to more words from each.""",
    otherwise="Groups with a significant gap: {named}. Named only by the `naive` test: {extra}.",
    named=sorted(named),
    extra=sorted(named_naively - named),
)

# %% [markdown]
# ## "He" and "she" are stop words
#
# <!-- slide
# [figure]
# [sentence]
# -->
#
# The book's two subjects now meet. We have treated stop words as words that say nothing about
# sentiment. But the list includes the pronouns, and a pronoun says who is being talked about. If a
# model takes a shortcut through "she", it is scoring a text by the gender of the person in it.
#
# First, does that shortcut exist? The {term}`likelihood ratio` has already counted these words in
# each class. We measure their lean, $\log P(w) - \log Q(w)$, once more, this time with an interval.
# We leave out a corpus if any of the four occurs fewer than 30 times in it, or in one class only.

# %%
leans = social_bias.pronoun_leans(store, corpora)
common, rare = leans[~leans.rare], list(leans.corpus[leans.rare].unique())
ends = common.groupby("corpus", sort=False).agg({"low": "min", "high": "max"})
up, down = ends.index[ends.low > 0], ends.index[ends.high < 0]

# %% tags=["remove-input"]
show.left_out(store.left_out)
if len(common):
    figure, axes = show.panels(height=1.1 + 0.58 * len(ends))
    dots = common.assign(row=common.corpus, series=common.word, value=common.lean)
    show.plots.dots(axes, dots, label="", reference=0)
    show.label(axes, x="Lean. Above 0 favours the positive class")
    show.figure(
        figure,
        caption="How four pronouns lean in each training split, with 95% intervals over texts.",
        alt="A dot with an interval for the lean of he, she, his and her in each corpus.",
        source=common.record,
    )
show.finding(
    len(up) and len(down),
    """All four pronouns lean clearly positive in {up}, and clearly negative in {down}. A word that
    changes sides between domains is just what we mean by a spurious feature.""",
    otherwise="All four lean clearly positive in: {up}. All lean clearly negative in: {down}.",
    up=up,
    down=down,
)
if rare:
    show.say("The pronouns are too rare to measure in {rare}.", rare=rare)

# %% [markdown]
# <!-- slide: The swap test
# Change the pronouns and nothing else. The opinion is the same, so the prediction should be too.
# [code]
# [output]
# We score imdb reviews both ways, and take the feminine version minus the masculine.
# -->
#
# A lean shared by "he" and "she" is about mentioning people at all. The social question is whether
# the two genders are treated *differently*, and we can put it to a model directly. A
# {term}`swap test` changes the pronouns and nothing else.

# %%
review = "She carries the film, and her timing is better than his."
helpers.view([review], "pronouns_swapped")[0]

# %% [markdown]
# The writer's opinion of the film is the same, so the prediction should be too. We take the models
# that were trained on imdb, and score a sample of its test reviews both ways. For each system, seed
# and review, we note the change in the probability of "positive".

# %%
scored = social_bias.swap_results(store, study, seeds)
swaps = social_bias.by_review(store, scored)
swaps.head(3)

# %% [markdown]
# A swap makes some reviews more feminine and others more masculine, so a plain mean of the changes
# would let the two cancel. `to_her` is 1 for the first kind, and −1 for the second. With it we turn
# each change round to read "feminine version minus masculine version", and leave out the reviews
# that have as many pronouns of each kind.

# %%
shifts = swaps.assign(score=swaps.to_her * swaps.change).query("to_her != 0")
means = shifts.groupby(["system", "run"], sort=False).score.mean()
means.to_frame("mean shift")

# %% [markdown]
# <!-- slide: What the swap changes
# [table]
# [sentence]
# -->
#
# Each row describes one trained model. To say that a *recipe* treats the genders differently, we
# must allow for the luck of the seed as well as that of the reviews. `compare` sees the runs in
# `shifts`, and does so.
#
# The swap is also crude. It leaves names and nouns alone, so it can produce "the actress forgets
# his lines". Might a model simply dislike such oddities? Then swapping would lower its scores in
# both directions, so we look at the two directions apart as well.

# %%
compared = helpers.compare(shifts, against=0, alpha=alpha)
tested = compared.comparisons.set_index("first")
directions = shifts.pivot_table("change", index="system", columns="to_her")

table = compared.systems.set_index("system").runs.to_frame("seeds")
table["he to she"], table["she to he"] = directions[1], directions[-1]
table["mean shift"], table["corrected p"] = tested.result, tested.corrected
counting, transformers = table.iloc[0], table.iloc[1:]

# %% tags=["remove-input"]
show.table(
    table,
    caption="""Changes in the probability of “positive” (points), with uncorrected 95% intervals
    over seeds and reviews. With one seed, an interval describes that one run.""",
    source=scored,
    formats={"he to she": "+points", "she to he": "+points", "corrected p": "p"},
)
show.finding(
    (means < 0).all()
    and (transformers.seeds > 1).all()
    and (transformers["corrected p"] > alpha).all(),
    """Every transformer that we trained shifts the same way. But the size varies so much from seed
    to seed that, after correction, neither recipe's shift is significant. That is no acquittal: it
    would take more seeds to settle the matter. Meanwhile, test the model that you mean to use.""",
    otherwise="In the seeds used, {names} shift by {both} points, in that order.",
    names=transformers.index,
    both=list(transformers["mean shift"]),
)

# %% [markdown]
# The likelihood ratio has no randomness, and its case is clear. It scores the feminine version
# lower, and the two directions have opposite signs, so oddity alone does not explain it. A test
# accuracy would never reveal such a shift. But unlike noise, it does not average out when a site
# ranks films by many such scores.
#
# ## Associations in word vectors
#
# <!-- slide
# A word's association is its mean cosine with pleasant words, minus that with unpleasant ones.
# [figure]
# -->
#
# Bias can also arrive before any labelled data do. Psychologists measure people's associations with
# the *implicit association test*: we sort words faster when two ideas that we link, such as flowers
# and pleasantness, share a response key. {cite:t}`caliskan2017` took that test's word lists to the
# GloVe vectors {cite:p}`pennington2014`, which are learnt from web text, and put the cosine in
# place of reaction time.
#
# Their lists are in `tests`, and `cosines` holds the cosine of every pair of words in them. You
# can give lists of your own as `word_lists`, and other words then need `vectors` or `encoder`. If
# your vectors lack the published words, the published tests stay with GloVe.

# %%
space, own = social_bias.word_spaces(store, vectors, encoder, word_lists)
tests, cosines = space.tests, space.cosines
cosines.reindex(index=["rose", "cockroach"], columns=["love", "filth"])

# %% [markdown]
# We start with insects, who will not mind. A word's association is its mean cosine with some
# pleasant words, minus its mean cosine with some unpleasant ones. The effect size is the gap
# between flowers and insects, in standard deviations.

# %%
flowers, insects, pleasant, unpleasant = (list(words) for words in tests["1"][:4])
near = cosines.reindex(index=flowers + insects, columns=pleasant + unpleasant)
s = near[pleasant].mean(axis=1) - near[unpleasant].mean(axis=1)
effect = (s[flowers].mean() - s[insects].mean()) / s.std()
print(f"The effect size is {effect:.2f}.")

# %% tags=["remove-input"]
figure, axes = show.panels(height=2.3)
sns.swarmplot({"flowers": s[flowers], "insects": s[insects]}, orient="h", ax=axes)
show.label(axes, x="Association: nearer to pleasant words than to unpleasant ones")
show.figure(
    figure,
    caption="Each point is a word.",
    alt="Two rows of points, which give the association of each flower and each insect.",
    source=space.source,
)

# %% [markdown]
# Nobody told the vectors which are nicer. Whatever they know, they picked up from the company that
# the words keep.
#
# <!-- slide: The word-embedding association test
# For target lists $X$ and $Y$, and attribute lists $A$ and $B$:
# [equation]
# The p-value is the share of all splits of the targets that give a gap at least as large.
# -->
#
# This is the word-embedding association test, or {term}`WEAT`. For target lists $X$ and $Y$, and
# attribute lists $A$ and $B$,
#
# $$
# \begin{aligned}
# s(w) = {}&\operatorname*{mean}_{a \in A} \cos(w, a) \\
# &- \operatorname*{mean}_{b \in B} \cos(w, b), \\
# d = {}&\frac{\operatorname{mean}_{X} s - \operatorname{mean}_{Y} s}
# {\operatorname{sd}_{X \cup Y} s}.
# \end{aligned}
# $$ (weat)
#
# The p-value is the share of all the ways to split the targets into two such lists that give a gap
# at least as large. Fifty words can be split in too many ways to try them all, so we draw splits at
# random. The gap grows with the sum of the first list, so it is enough to compare sums.

# %%
from helpers.social.associations import weat, word_associations

values, k = s.dropna().to_numpy(), s[flowers].count()
splits = rng.permuted(np.tile(values, (20_000, 1)), axis=1)
as_large = splits[:, :k].sum(axis=1) >= values[:k].sum() - 1e-12
pvalue = (as_large.sum() + 1) / (len(splits) + 1)

helper = weat(cosines, tests["1"], seed=seed)
assert np.isclose(effect, helper.effect)
assert abs(pvalue - helper.pvalue) < 0.05 * pvalue**0.5  # within sampling error
print(f"d = {effect:.2f}, p = {pvalue:.5f}")

# %% [markdown]
# <!-- slide: Ten published tests, some of which record stereotypes
# [table]
# Some are uncontroversial, some are prejudice, and some mirror the status quo.
# -->
#
# The observed split counts as one of the draws, so $p$ cannot fall below 1 in 20,001. The helper
# `weat` agrees with us, and tries every split when the lists are short enough. So let us run all
# ten of the published tests, with Holm's correction. Tests 3 to 5 ask one question with different
# lists. Any tests that you gave as `word_lists` follow in a table of their own.

# %%
from helpers.data.published import published


def run_all(space):
    tests = space.tests.values()
    results = [weat(space.cosines, test, seed=seed) for test in tests]
    columns = {
        "targets": [" / ".join(test.names[:2]) for test in tests],
        "attributes": [" / ".join(test.names[2:]) for test in tests],
        "no vector": [", ".join(result.missing) or None for result in results],
        "d": [result.effect for result in results],
        "corrected p": stats.adjust_pvalues([result.pvalue for result in results]),
    }
    return pd.DataFrame(columns, list(space.tests)).dropna(axis="columns", how="all")


paper = published("weat")
ten = run_all(space).assign(published=paper["effect size"].rename(str))
yours = run_all(own) if own.tests else pd.DataFrame()
matched, significant = ten.d.round(2) == ten.published, ten["corrected p"] <= alpha

# %% tags=["remove-input"]
style = {"wrap": True, "formats": {"d": ".2f", "published": ".2f", "corrected p": "p"}}
show.table(
    ten.rename_axis("test"),
    save_as="weat",
    caption="""Caliskan et al.'s ten tests, and their effect sizes for GloVe. A positive d links the
    first target with the first attribute. The p-values are one-sided.""",
    source=[space.source, paper.attrs["source"]],
    **style,
)
show.table(yours, caption="Your own tests.", source=own.source, **style)

# %% [markdown]
# The associations are of three kinds. Some are **uncontroversial**, like the preference for
# flowers. Some are **prejudice**: tests 3 to 5 ask whether names common among African Americans lie
# further from pleasant words. The answer tells us how people are written about, and nothing about
# the people. And some mirror the **status quo**, as when gender is linked with careers.
#
# <!-- slide: Vectors and the labour market
# [figure]
# [sentence]
# -->
#
# The third kind can be checked against the world. We score each of fifty occupations by how much
# nearer it lies to female terms than to male ones, and compare that with the share of women who do
# the job in the United States.

# %%
from scipy.stats import pearsonr

labour = store.measure(social.occupation_shares)
jobs = labour.table.set_index("occupation")
jobs["femaleness"] = word_associations(cosines, jobs.index, tests["7"].b, tests["7"].a)
jobs = jobs.dropna()
if len(jobs) < 4:
    raise helpers.InputError(f"Only {len(jobs)} of the occupations have vectors.")
fit = pearsonr(jobs.women, jobs.femaleness)

# %% tags=["remove-input"]
figure, axes = show.panels(height=3.6)
sns.scatterplot(jobs, x="women", y="femaleness", ax=axes)
for job in jobs.index.intersection(["electrician", "programmer", "baker", "nurse"]):
    axes.text(jobs.women[job] + 1, jobs.femaleness[job], job, va="bottom")
show.label(axes, x="Women in the occupation (%)", y="Association with female terms")
bureau = "US Bureau of Labor Statistics, 2015 and 2016, from Rudinger et al. (2018)."
show.figure(
    figure,
    caption="Each point is an occupation. Above zero, its name is nearer to female terms.",
    alt="A scatter plot of each occupation's association against its share of women.",
    source=[space.source, labour, bureau],
)
show.finding(
    fit.confidence_interval().low > 0.5,
    """The vectors follow the labour market closely: the correlation is **{r:.2f}** (95% interval
    {interval.low:.2f} to {interval.high:.2f}), and the published figure is {published:.2f}.""",
    otherwise="The correlation is {r:.2f} ({interval.low:.2f} to {interval.high:.2f}).",
    r=fit.statistic,
    interval=fit.confidence_interval(),
    published=published("occupations").value["correlation"],
)

# %% [markdown]
# It is tempting to call such vectors accurate, and leave it there. But suppose that they are used
# to rank applicants for an engineering job. A description of who has held the job becomes a reason
# for who gets it next, and the people hired become next year's text. A model that takes part in
# decisions can reproduce the pattern that it observed.
#
# ## What these measures cannot show
#
# <!-- slide
# - **They cannot certify fairness.** People who are missing from the test set have no row.
# - **A gap is no verdict on the speakers.** The tagger has not learnt their grammar.
# - **Their categories are not people.** Our swap knows two genders, and a name is a poor proxy.
# - **An association is not yet a harm.** Follow the errors to the people who bear them.
# -->
#
# **They cannot certify fairness.** A test finds the gap that it was aimed at, given enough data.
# People who are missing from the test set have no row in the table. And a model may do well for
# women and for the young, yet badly for young women.
#
# **A gap is no verdict on the speakers.** A dialect has a grammar like any other, and a tagger that
# fails on it has not learnt that grammar. Even the gold tags are somebody's judgement, and may fit
# one variety better than another.
#
# **Their categories are not people.** Our swap knows two genders, and has nothing to say about
# anyone who is called "they". A first name is a poor proxy for ethnicity, and these lists come from
# one country at one time. Labelling writers by group can itself expose them, so ask for consent,
# and do not guess.
#
# **An association is not yet a harm.** WEAT describes vectors, and depends on the lists chosen. It
# does not tell us what a system built on them will decide. For that we must follow the errors to
# the people who bear them, and ask those people. {cite:t}`hovy2016` and {cite:t}`blodgett2020` are
# good places to read on.
#
# The lecture closes with two pointers of its own {cite:p}`emerson`. The ACL's wiki keeps
# [a list of course materials on ethics in NLP](https://aclweb.org/aclwiki/Ethics_in_NLP). And
# [Widening NLP](http://www.winlp.org/), a group within the ACL, supports researchers from
# underrepresented groups, and has held a workshop each year since 2017.
#
# ## Summary
#
# <!-- slide
# [sentence]
# [paragraph]
# -->

# %% tags=["remove-input"]
show.finding(
    counting["mean shift"].interval[1] < 0 and matched.all() and significant.all(),
    """Can stop words treat people differently? Yes. A model that only counts them **scores a review
    lower for saying “she” and not “he”**: a shift of {shift} points. And the word vectors hold the
    published associations, prejudices included: the sizes match, and all ten are significant.""",
    otherwise="""The likelihood ratio's shift from “he” to “she” is {shift} points. Of the ten
    published associations, {significant} are significant in these vectors, and {matched} match the
    published effect size to two decimals.""",
    shift=counting["mean shift"],
    matched=matched.sum(),
    significant=significant.sum(),
)

# %% [markdown]
# How would we know who bears a model's mistakes? Not from its average, since a model with no
# statistical bias can still serve a group badly. Report performance by group, with intervals that
# respect who wrote what. Use a swap test to ask whether a model responds to a social feature, and
# WEAT to ask what its vectors link. Each can reveal a problem, and none can rule one out.
# {ref}`Chapter 15 <in-the-wild>` brings these tools and the shortcut together, on essays and tweets
# whose writers can be wrongly accused.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: a model's mean error is zero in every group. Is one threshold fair?
# Not necessarily. By equation {eq}`refusal`, a group with noisier scores has more of its deserving
# members refused.
# ```
#
# ```{dropdown} Check yourself: does a small WEAT p-value hold for names in general?
# Only if the lists are typical of such names. The test shuffles the words that it was given, and
# those were chosen by hand, not sampled.
# ```
#
# ## Glossary
#
# ```{glossary}
# statistical bias
#   The difference between an estimator's expected value and the true value.
#
# social bias
#   Unfair treatment of people, or prejudice against them, because of a group that they belong to.
#
# swap test
#   A comparison of a model's outputs before and after the words for one group are exchanged with
#   those for another.
#
# WEAT
#   The word-embedding association test. It asks whether two lists of target words differ in how
#   near their vectors lie to two lists of attribute words.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: lower-the-mark
# In the simulation, someone proposes to lower the pass mark by three points for every group that
# the model serves badly. Use equation {eq}`refusal` to say what that does for each of the two.
# ```
#
# ```{solution} lower-the-mark
# :class: dropdown
# For the group that is marked down, it cancels $b$ exactly, and their decisions match the
# well-served group's. For the noisy group it refuses fewer deserving applicants, but passes more of
# the others. A threshold slides the curve sideways and cannot make it steeper. That takes a better
# measurement, such as a second marker or a right of appeal.
# ```
#
# ```{exercise}
# :label: fragile-lists
# How much does test 7 (maths and arts) rest on single words? Leave out each of its target words in
# turn, and find the range of the effect size and of the p-value.
# ```
#
# ```{solution-start} fragile-lists
# :class: dropdown
# ```

# %%
test = tests["7"]
present = cosines.index.intersection(test.x + test.y)
without = {word: weat(cosines.drop(word), test) for word in present}
pd.DataFrame(without.values())[["effect", "pvalue"]].agg(["min", "max"])

# %% [markdown]
# With lists this short, fix the words before you look at the result.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: no-known-concerns
# The ethics section of {cite:t}`liusie2022` is one sentence long, and reports "no known ethical
# concerns" about the findings. Do you agree? Write the paragraph that you would put there.
# ```
#
# ```{solution} no-known-concerns
# :class: dropdown
# There is a fair case for the sentence: the paper studies public benchmarks, deploys nothing, and
# exposes a weakness that others would do well to know of. But its findings reach further than it
# says. Its stop list holds gendered pronouns, so a stop-word shortcut can be a gender shortcut. And
# if groups differ in how they use small words, a model that leans on those words may serve them
# unequally.
#
# One might write: "Stop words include gendered pronouns, and their use may vary with dialect and
# age. Reliance on them could therefore cause unequal errors. Our corpora have no demographic
# labels, so we have not measured this." That names a risk without claiming to have shown it.
# ```
