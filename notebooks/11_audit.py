# ---
# jupyter:
#   kernelspec:
#     display_name: Python 3
#     language: python
#     name: python3
# ---

# %% [markdown]
# (audit)=
# # Auditing your own data
#
# So far the corpora have been other people's. This chapter is about yours: the reviews that you
# scraped for a project, or the support tickets that your team has been labelling since spring. Can
# their labels be guessed from something that should not matter? And if so, has your model noticed?
#
# The method is the one that we met in {ref}`the first chapter <spurious-correlations>`: hide the
# part of the input that ought to matter, and see whether the task can still be done. The paper
# {cite:p}`liusie2022` does that for stop words. We do it for a handful of other suspects too, and
# then go on to the part that a diagnosis leaves out. We follow one spoilt corpus from the first
# suspicion to a model that no longer falls for it: find the shortcut, read the rows, mend the data,
# retrain, and check.
#
# ```{admonition} Before you start
# :class: tip
# **You will learn** to audit a labelled corpus, to find the rows behind a finding, to mend the
# data, and to show that the mending worked.
#
# **You need** {ref}`the likelihood ratio <likelihood-ratio>`, and the ideas of a {term}`p-value`
# and of {ref}`correcting for many tests <base-rates>`.
#
# **Time:** about 40 minutes, and as long as you like on your own data.
# ```

# %% mystnb={"code_prompt_hide": "Hide the parameters", "code_prompt_show": "Show the parameters"} tags=["parameters", "hide-input"]
from typing import Optional

from helpers.parameters import CorpusName, Folder, Fraction, Level, Seed, StopWords

corpus: CorpusName = "starter-rt"  # the texts to audit; may be a file of your own
signature: str = "Sent from my phone"  # the phrase to plant
min_effect: Fraction = 0.02  # the least gain in balanced accuracy to flag
alpha: Level = 0.05  # the significance level
stop_words: StopWords = "english"  # another NLTK language, or a file of words
seed: Seed = 0  # for the splits and the simulations
data_dir: Optional[Folder] = None  # a mirror folder to read corpora from

# %%
import numpy as np
import pandas as pd

import helpers
from helpers import show, stats
from helpers.parameters import settle

settle(globals())

# %% [markdown]
# ## A corpus with two faults
#
# <!-- slide
# We spoil real texts ourselves, so that we know what there is to find.
# 1. One class came mostly through an app, which **signs** whatever it sends.
# 2. Some training texts were **sent again** with a word added, and landed among the test rows.
# [output]
# From here on, we pretend to know nothing.
# -->
#
# An audit starts from a table with a text and a label in each row. We take real texts, and spoil
# them ourselves, so that we know what there is to find.
#
# Suppose that one class, our `target`, was gathered mostly through an app, which signs whatever it
# sends. The signature ends 70% of that class's texts, and 5% of the others.

# %%
rng = np.random.default_rng(seed)
reviews = helpers.load_corpus(corpus, data_dir=data_dir)
names, target = dict(enumerate(reviews.classes)), reviews.classes[-1]
plain_train = reviews.train.assign(label=reviews.train.label.map(names))
plain_test = reviews.test.assign(label=reviews.test.label.map(names))


def sign(rows, inside=0.7, outside=0.05):
    signed = rng.random(len(rows)) < np.where(rows.label == target, inside, outside)
    return rows.assign(text=rows.text.mask(signed, rows.text + " " + signature))


train, test = sign(plain_train), sign(plain_test)
pd.crosstab(train.label, train.text.str.endswith(signature).rename("signed"))

# %% [markdown]
# The second fault is quieter. Some people sent their text again with a word added, and the second
# version landed among the test rows.

# %%
resent = train.sample(len(test) // 10, random_state=rng)
resent["text"] = "Again: " + resent.text
test = pd.concat([test, resent], ignore_index=True)
print(len(train), "training rows,", len(test), "test rows,", len(resent), "sent before")

# %% [markdown]
# From here on, we pretend to know nothing.
#
# ## Find the shortcut
#
# <!-- slide
# A **probe** is a classifier that sees one thing that should not matter. This one sees the last
# word.
# [code]
# [output]
# -->
#
# Pick something that has no business predicting the label: say, the last word. A {term}`probe` is
# a classifier that sees that one thing and nothing else. This one looks up which class is fondest
# of each ending. For the three commonest, we print the share of each class that ends so.


# %%
def ending(rows):
    return rows.text.map(lambda text: "".join(helpers.tokenise(text)[-1:]))


fondness = pd.crosstab(ending(train), train.label, normalize="columns")
guesses = ending(test).map(fondness.idxmax(axis=1)).fillna(names[0])
fondness.loc[ending(train).value_counts().index[:3]]

# %% [markdown]
# <!-- slide: How to score a probe
# Average the accuracies within each class. For $k$ classes, chance is then $1/k$, however lopsided
# they are.
# [equation]
# [sentence]
# -->
#
# How should we score it? Plain accuracy misleads as soon as the classes are unequal: if nine
# tickets in ten are routine, a probe that always says "routine" scores 90% and knows nothing. So,
# as in {ref}`chapter 8 <claims-tested>`, we average the accuracies within each class. For $k$
# classes, this {term}`balanced accuracy` is
#
# $$
# B = \frac{1}{k} \sum_{c=1}^{k} P(\text{right} \mid \text{label} = c).
# $$ (balanced-accuracy)
#
# If the guess is unrelated to the label, each term is just the rate at which $c$ is guessed, and
# those rates add up to 1. So chance is $1/k$, however lopsided the classes or the guesses may be.
# We ask whether the probe beats that.

# %%
stats.balanced_accuracy_test(test.label, guesses, alternative="greater")

# %% [markdown]
# <!-- slide: Seven probes at once
# The **yardstick** is a bag of words that may read everything.
# [figure]
# -->
# <!-- slide: What the audit names
# A **marker** is a signature, tag or the like that nearly decides a class.
# [code]
# [output]
# [sentence]
# -->
#
# That was one suspect, and a score does not tell us what it saw. `audit_data` runs seven such
# probes. Five see the stop words, the length, the punctuation and capitals, the first word and the
# last word. One sees the single phrase that says most about the training labels. The last goes
# looking for {term}`markers <marker>`: signatures, tags, codes, header lines, even stray spaces,
# that nearly decide a class. The first probe is the paper's {term}`likelihood ratio`, and the
# others are small logistic regressions. For scale the audit also fits a {term}`bag of words` that
# may read everything. We call that the {term}`yardstick`.

# %%
settings = dict(stop_words=stop_words, min_effect=min_effect, alpha=alpha, seed=seed)
audit = helpers.audit_data(train, test=test, **settings)
audit.markers[["text", "place", "label", "share_in_class", "share_elsewhere"]]

# %% tags=["remove-input"]
import seaborn as sns

from helpers.data.corpora import corpus_label

live = f"Computed now, on {corpus_label(corpus)}."
probes, yardstick = audit.probes, audit.to_dict()["yardstick"]["gain"]
figure, axes = show.panels(height=2.8)
sns.barplot(x=100 * probes.gain, y=probes.index, hue=probes.verdict, ax=axes)
axes.axvline(100 * yardstick, c="black", ls="--", label="yardstick")
show.label(axes, x="Balanced accuracy above chance (points)", y="Probe")
show.figure(
    figure,
    caption="How far each probe gets from chance, on test rows that it was not fitted on.",
    alt="A bar for each of seven probes, longest first, and a dashed line for the yardstick.",
    source=live,
)
found = audit.markers.text.tolist() == [signature] and "markers" in audit.flagged
show.finding(
    found and probes.same_as["last_word"] == "markers",
    """The audit names **“{named}”**, and we never told it what to look for. That marker gains
    {gain:points} points, where all the words together gain {yardstick:points}. Our last word was
    mostly the marker in disguise.""",
    otherwise="The markers that the audit names are: {named}. They gain {gain:points} points.",
    named=audit.markers.text.tolist(),
    gain=probes.gain["markers"],
    yardstick=yardstick,
)

# %% [markdown]
# <!-- slide: Is it more than luck, and is it large enough?
# [table]
# The audit can tell you that a feature works. Whether it *should* is your judgement.
# -->
#
# A verdict answers two questions. Is the lead over chance more than luck? And is it large enough to
# care about? With 50,000 rows nearly everything passes the first test, so the probes are ranked by
# the size of their effect, and never by their p-values. Those are corrected for the number of
# probes, since {ref}`we have seen <base-rates>` what trying many things does to a p-value.
#
# | verdict | meaning |
# |---|---|
# | shortcut | The lead is significant, and at least `min_effect`. The probe is flagged |
# | small | It is significant, but less than that, or it is only an ordinary phrase |
# | none | It is not significant, and the interval rules out a lead of that size |
# | unclear | It is not significant, but there are too few rows to rule that out |
# | blind | The probe had nothing to see, as an English stop list has in Chinese |
# | inverted | It is clearly below chance: the cue points the other way in the test rows |
#
# Do not read "unclear" as good news: a small corpus can hide a large shortcut. Nor is a flag a
# conviction. "Bad" has every right to predict a bad review, so what makes a phrase a marker? The
# audit asks how *pure* it is, which is how many times commoner in its class than elsewhere, and how
# *common* it is in that class. The honest words of a review are seldom both: people write "not
# bad", and "I expected the worst". But in a corpus of emotions, "surprised" is as pure as any
# signature. So a plain word must also keep to one *place*, such as the end. Those that do not are
# listed apart, in `audit.keywords`. The audit can tell you that a feature works. Whether it
# *should* is a judgement about the task, and that stays with you.
#
# ## See the rows
#
# <!-- slide
# A row is **hard** if the probes together favour another label.
# [output]
# [table]
# -->
#
# Two minutes with the rows usually explain more than the statistics can. The audit gives each row
# a *shortcut score*: the probability that the probes together give to its true label, when they
# were fitted on other rows. Where they favour another label, it calls the row
# {term}`hard <hard row>`. Are those the rows in which the signature misleads, by being absent from
# its class or present in another?

# %%
scored = test.join(audit.rows.query("source == 'test'")).sort_values("shortcut")
misleads = scored.text.str.endswith(signature) != (scored.label == target)
pd.crosstab(misleads.rename("signature misleads"), scored.hard)

# %% tags=["remove-input"]
extremes = pd.concat([scored.tail(3), scored.head(3)], ignore_index=True)
extremes["text"] = "…" + extremes.text.str.split().str[-15:].str.join(" ")
show.table(
    extremes[["shortcut", "label", "text"]],
    caption="The three easiest test rows for the probes, and the three hardest.",
    source=live,
    formats={"shortcut": ".2f"},
    wrap=True,
)

# %% [markdown]
# <!-- slide: Near-copies
# - Two texts are **near-copies** when they share half of their pairs of adjacent words.
# - A test row with one in training can be answered from memory. That is **leakage**.
#
# How many of the texts that we sent again does the audit catch?
# [output]
# -->
#
# The same table gives each row a `copy_group`. Two texts are {term}`near-copies <near-copy>` when
# they share half of their pairs of adjacent words. A test row that has one among the training rows
# can be answered from memory, which is called {term}`leakage`. None of the texts that we sent again
# is an exact copy. How many does the audit catch?

# %%
in_training = audit.rows.query("source == 'data'").copy_group
leaked = scored.copy_group.isin(in_training).rename("near-copy found")
pd.crosstab(scored.text.isin(resent.text).rename("sent again"), leaked)

# %% [markdown]
# Copies can also make an audit see a shortcut that is not there, since a probe can remember too.
# So the audit counts each group of copies once, and keeps it on one side of the split.
#
# ## Has the model noticed?
#
# <!-- slide
# We train an ordinary model on the spoilt rows, and hand it to the audit.
# [sentence]
# That is only association. To learn whether it **uses** the signature, change it and ask again.
# [code 2]
# [sentence 2]
# -->
#
# So far we have answered the first of the book's four questions: does a shortcut **exist**? For
# the next two we need a model. We train an ordinary one on the spoilt rows, and hand it to the
# audit.

# %%
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline


def fit(rows):
    words = TfidfVectorizer(analyzer=helpers.tokenise)
    model = make_pipeline(words, LogisticRegression(class_weight="balanced"))
    return model.fit(rows.text, rows.label)


spoilt = fit(train)
tried = helpers.audit_data(train, test=test, predict=spoilt, **settings).to_dict()

# %% tags=["remove-input"]
model, linked = tried["models"]["predict"], tried["association"]["predict"]["markers"]
show.finding(
    linked["flagged"] and (model["hard"]["accuracy"] or 1) < 0.5 < model["accuracy"],
    """The model is **{model[accuracy]:.1%}** accurate. On the hard rows it manages
    **{model[hard][accuracy]:.1%}**. Its predictions are **associated** with the marker: within each
    true class the AUC is {linked[auc]:.2f}, against {linked[control_auc]:.2f} for a control that
    never saw it.""",
    otherwise="The model is {model[accuracy]:.1%} accurate.",
    model=model,
    linked=linked,
)

# %% [markdown]
# Predictions alone never earn more than the word {term}`association`, because a model and a probe
# can both follow something else in the text. That is why the audit sets a {term}`control model`
# beside yours. To learn whether a model **uses** the signature, we have to change it and ask again.
#
# This is the {term}`push`. The audit measures it for each flagged cue that it can edit, which is
# any of the seven but length. We can also ask for it directly. It gives every test text the
# signature, then takes it from every one, and sees how far the probability of the signed class
# moves.

# %%
cue = helpers.fit_cue([signature], train.text, train.label, towards=target)
pushed = helpers.push(spoilt, test.text, cue)
pushed

# %% [markdown]
# Only when that interval is clear of zero may we say that the model uses the signature.
#
# ## Mend the data
#
# <!-- slide
# [code]
# [table]
# [sentence]
# -->
#
# The cheapest cure is in the data. The audit gives each marker a regular expression, which it has
# tried: the marker's gain goes, no text is emptied, and the unsigned texts stay as they are.
# `clean_data` takes out whatever that matches, and drops the training rows that have a copy among
# the test rows. It changes nothing else.

# %%
patterns = audit.markers.remove_pattern.explode().dropna().tolist()
mended = helpers.clean_data(train, test=test, remove_pattern=patterns, **settings)
patterns, mended.left_out.reason.value_counts().to_dict()

# %% [markdown]
# It also picks out a *hard test set*: as many test rows as it can keep while leaving every probe at
# chance. Keeping only the hard rows would overshoot, since a model could then score well by
# contradicting the probes. And it audits the result.

# %% tags=["remove-input"]
audits = {"before": mended.before, "after": mended.after, "hard test set": mended.hard}
scores = pd.DataFrame(
    {k: one.probes.balanced_accuracy for k, one in audits.items() if one}
)
show.table(
    scores.sort_values("before", ascending=False).rename_axis("probe"),
    caption="Each probe's balanced accuracy (%). The phrase and the markers are chosen anew.",
    source=live,
    formats="points",
    save_as="probes",
)
left = mended.after.flagged
show.finding(
    mended.after.markers.empty and "stopwords" in left,
    """No marker is left. Some probes only echoed it, and are no longer flagged: {echoes}. These
    still are: {left}. What they keep was in the corpus before we touched it, and deleting a
    signature cannot reach it. Nor should we delete stop words, some of which carry meaning. For
    those, we ask whether a model uses them, and if it does, we change its training.""",
    otherwise="After mending, the probes that are flagged are: {left}.",
    echoes=[name for name in audit.flagged if name not in (*left, "markers")],
    left=left,
)

# %% [markdown]
# ## Retrain, and reverse the shortcut
#
# <!-- slide
# In three futures, the app goes on signing, or stops, or is taken up by the other customers.
# [figure]
# -->
#
# Now we train the same kind of model on the mended rows. To see what that bought, we imagine three
# futures for the test texts. In one, the app goes on as before. In another, it stops signing. In
# the third, the other customers take it up, so that the signature points the opposite way.
#
# Both models read the same texts, signatures and all, so `compare` makes a paired test in each
# future. We leave out the texts that were sent again, which only one of the two has seen.

# %%
models = {"spoilt": spoilt, "mended": fit(mended.train)}
futures = {"collected": test.head(len(plain_test)), "unsigned": plain_test}
futures["reversed"] = sign(plain_test, inside=0.05, outside=0.7)
answers = pd.concat(
    rows.assign(system=name, test_set=future, prediction=model.predict(rows.text))
    for name, model in models.items()
    for future, rows in futures.items()
).reset_index(names="example")
outcome = helpers.compare(answers, against="spoilt", gold="label", alpha=alpha)
accuracy = outcome.systems.pivot(index="test_set", columns="system", values="score")

# %% tags=["remove-input"]
figure, axes = show.panels(height=3)
right = 100 * (answers.prediction == answers.label)
sns.pointplot(answers, x="test_set", y=right, hue="system", seed=seed, ax=axes)
show.label(axes, x="The signature in the test texts", y="Accuracy (%)")
show.figure(
    figure,
    caption="The two models in three futures, with 95% intervals.",
    alt="A line for each model, through its accuracy as collected, unsigned and reversed.",
    source=live,
)
caption = f"""Their accuracy (%). The spoilt model had {model["accuracy"]:.1%} above, because those
test rows included the {len(resent)} that were sent again."""
show.table(accuracy, caption=caption, source=live, formats="points", save_as="accuracy")

# %% [markdown]
# <!-- slide: Does the signature still push the mended model?
# [sentence]
# - A removed phrase can be made of ordinary words that the model met elsewhere.
# - Some cues, such as length, cannot be deleted. For those, change the training, as in chapter 9.
# -->
#
# And does the signature still push the mended model?

# %%
helpers.push(models["mended"], test.text, cue)

# %% [markdown]
# A model can still respond a little to a phrase that was removed, if the phrase is made of ordinary
# words that it met elsewhere. And some cues, such as length, cannot be deleted at all. For those,
# change the training instead: the product of experts and the reweighting of
# {ref}`chapter 9 <mitigation>` work against any cue, provided that some training rows go against
# it. A cue that is never wrong leaves them nothing to learn from.
#
# ## On your own data
#
# <!-- slide
# [code]
# Keep the audit's limits in mind.
# - It finds only what it probes for.
# - It knows lightly edited copies, but not paraphrases.
# - Its probes are simple, so their scores are a floor.
# -->
#
# You do not need a notebook for any of this. The command reads a spreadsheet, a CSV or JSON file,
# or a folder for each class, and it needs no GPU and no network.
#
# ```bash
# stopword-bias audit tickets.xlsx --group customer --html report.html --rows rows.csv
# stopword-bias clean tickets.xlsx --group customer --remove-pattern ' via app\Z' --out mended
# ```
#
# The report is a single page that you can send to a colleague. It begins with the verdicts and
# the commands to run next, which have the option that removes each marker. `clean` writes `train`,
# `test` and `test_hard` in your file's own format, here a workbook each, and lists any other rows
# in `left_out.csv`.
#
# `--group` is for a cousin of leakage: one customer's tickets are not copies, but they share a
# style, and often a label. `--metadata` adds a probe for a column such as the source or the date,
# and `--predictions` reads a model's answers from a column. `--by` breaks its accuracy down by
# group, as in {ref}`chapter 10 <social-bias>`.
#
# In a pipeline, `--fail-above 0.05` stops the build when a flagged probe gains more than five
# points, on the test rows or the training rows, or when more than 5% of the test rows leak. Few
# real corpora pass that on their first day. So
# `--allow` exempts a marker that belongs to the task, `--ignore` accepts a whole probe, and
# `--baseline` takes an earlier report, so that only what is new or clearly worse fails.
# {doc}`The manual <../docs/audit>` has the details.
#
# Keep the audit's limits in mind. It finds only what it probes for. It knows copies that were
# lightly edited, but not paraphrases. And its probes are simple, so their scores are a floor: a
# stronger model may get more from the same feature.
#
# ## Summary
#
# <!-- slide
# [sentence]
#
# Mend the data where you can, and judge the result where the shortcut is absent or reversed.
# -->

# %% tags=["remove-input"]
old, new, lead = accuracy.spoilt, accuracy.mended, outcome.effects["mended", "reversed"]
show.finding(
    found
    and min(pushed.interval[0], lead.interval[0]) > 0
    and new.collected < old.collected,
    """**Yes: the labels could be guessed from a signature, and the model had noticed.** Signing a
    text moved it by {pushed.effect:points} points, and with the shortcut reversed it fell from
    {spoilt.collected:.1%} to {spoilt.reversed:.1%}. Trained on the mended rows, it scores
    {mended.reversed:.1%} there, a lead of {lead:points} points. Notice the price. On test rows
    collected like the training rows, the mended model is the *worse* one, at
    {mended.collected:.1%}. Choosing by that score would ship the wrong model.""",
    otherwise="""On test rows collected like the training rows, the spoilt model scores
    {spoilt.collected:.1%} and the mended one {mended.collected:.1%}. With the signature reversed,
    they score {spoilt.reversed:.1%} and {mended.reversed:.1%}.""",
    spoilt=old,
    mended=new,
    lead=lead,
    pushed=pushed,
)

# %% [markdown]
# A probe sees one thing that should not matter. If it beats chance on held-out rows, by enough and
# by more than luck, the shortcut exists. Copies must count once, and stay on one side of a split.
# The rows where the probes fail show what a model can do without them. A column of predictions can
# show association; only an intervention can show use. Mend the data where you can, and judge the
# result where the shortcut is absent or reversed, because the old test set rewards the old fault.
#
# <!-- slide: Check yourself
# [questions]
# -->
#
# ```{dropdown} Check yourself: can a 61% accurate probe be flagged when the baseline is 90%?
# Yes. Probes treat the classes as equally common, so they give up plain accuracy to find the rare
# class. The flag compares balanced accuracy with chance, which for two classes is 50%.
# ```
#
# ```{dropdown} Check yourself: an audit of 150 rows flags nothing. What may you report?
# That no shortcut was found, and that there were too few rows to rule one out. With 45 rows held
# out, an interval can reach more than ten points to each side.
# ```
#
# ## Glossary
#
# ```{glossary}
# probe
#   A classifier that is shown one feature which should be irrelevant, to find out whether that
#   feature predicts the label.
#
# yardstick
#   A classifier that may read the whole text, against whose gain over chance a probe's gain is
#   measured.
#
# marker
#   Something put into texts, such as a signature, a tag or a bit of white space, that is common in
#   one class and all but absent from the others.
#
# leakage
#   Information about held-out rows that reaches the training rows, such as a copy of the same text.
#
# near-copy
#   A text that differs from another only by small edits, and so is not independent evidence.
#
# hard row
#   A row whose label the probes, taken together, fail to guess.
# ```
#
# ## Exercises
#
# ```{exercise}
# :label: signature-ceiling
# Two classes are equally common. A signature ends 20% of the texts of one, and never appears in the
# other. What is the best balanced accuracy that the signature alone allows? What changes if the
# signed class is only a tenth of the corpus?
# ```
#
# ```{solution} signature-ceiling
# :class: dropdown
# Answer "signed class" exactly when the signature is there. That is right on 20% of one class and
# on all of the other, so equation {eq}`balanced-accuracy` gives 60%. Class sizes do not enter the
# equation, so nothing changes, except that fewer signed rows make the estimate less certain. Notice
# how modest 60% looks for a feature that is never wrong. That is why the audit judges a
# marker by its purity, and names it before probes that gain more.
# ```
#
# ```{exercise}
# :label: audit-an-author
# Invent twenty authors. Let each write for one class only, and end every text with their own name.
# Give them texts at random, and audit the result with and without `group`. Explain the difference.
# ```
#
# ```{solution-start} audit-an-author
# :class: dropdown
# ```

# %%
rows = plain_train.head(600)
author = np.arange(len(rows)) % 20
texts = rows.text + [f" author{number}" for number in author]
rows = pd.DataFrame({"text": texts, "label": author % 2, "author": author})
apart, together = (
    helpers.audit_data(rows, group=group, **settings).probes.loc["last_word"]
    for group in (None, "author")
)
print(f"{apart.balanced_accuracy:.1%}, and then {together.balanced_accuracy:.1%}")

# %% [markdown]
# Those are the last word's scores, without `group` and with it. The first says how well we would do
# on more texts by these same people, and the second on texts by strangers. Neither is wrong. Choose
# the one that matches how the model will be used.
#
# ```{solution-end}
# ```
#
# ```{exercise}
# :label: audit-your-own
# Audit a corpus that you care about. Before you run the command, write down which probes you expect
# to be flagged, and why. Afterwards, write three sentences about the strongest finding: one on
# whether it exists, one on association, and one on use.
# ```
#
# ```{solution} audit-your-own
# :class: dropdown
# A good answer keeps to its evidence. With invented figures: "Length alone predicts the queue, with
# a quarter of the yardstick's gain, because billing tickets quote the invoice. Our model's
# predictions are associated with length, but hardly more than the control's are. We have not tested
# whether it uses length; to do so we would pad short tickets with neutral text and see whether the
# predictions move."
# ```
