# What the student notebooks ask for in each coded exercise. `answer` is evaluated after the
# chapter's own solution has run, and `tolerance` is how far a number may be from it.

find-the-marker:
  chapter: "01"
  ask: a list of the three words with the largest weights, largest first
  answer: list(largest.index[:3])
length-by-class:
  chapter: "02"
  ask: a list of the mean number of stop words in each class, in the order of the labels
  answer: list(size["mean"])
  tolerance: 0.06
restore-the-prior:
  chapter: "03"
  ask: the accuracy with the prior, from 0 to 1
  answer: with_prior
  tolerance: 0.0006
build-the-curve:
  chapter: "03"
  ask: the area for the rounded scores
  answer: rounded_area
  tolerance: 0.0001
confident-predictions:
  chapter: "04"
  ask: a list of the five accuracies, from 0 to 1, with the least confident group first
  answer: list(by_fifth)
  tolerance: 0.006
flipped-answers:
  chapter: "05"
  ask: the RIT's two shares, from 0 to 1, as a list with the changes towards "positive" first
  answer: list(flips.loc[rit])
  tolerance: 0.0006
build-the-push:
  chapter: "05"
  ask: the push, as a fraction (0.01 is one point)
  answer: bayes_push
  tolerance: 0.012
within-a-class:
  chapter: "05"
  ask: the AUC, from 0 to 1
  answer: linked.effect
  tolerance: 0.002
three-test-sets:
  chapter: "06"
  ask: a list of McNemar's p-values on imdb, rt and twitter
  answer: "[test.pvalue for test in tests.values()]"
  tolerance: 0.006
build-the-bootstrap:
  chapter: "06"
  ask: a list of the two ends of the paired interval
  answer: list(together)
  tolerance: 0.008
lift-the-curse:
  chapter: "07"
  ask: a list of the mean published gain at each of the three sizes, in points
  answer: list(curse["gain in points"])
  tolerance: 0.05
other-corrections:
  chapter: "08"
  ask: a list of four counts, for no correction, Benjamini-Hochberg, Holm and Bonferroni
  answer: list(passed.values())
flipped-reviews:
  chapter: "08"
  ask: the share of the pairs, from 0 to 1
  answer: higher
  tolerance: 0.006
across-classes:
  chapter: "09"
  ask: the slope that is fitted across classes
  answer: naive
  tolerance: 0.006
fragile-lists:
  chapter: "10"
  ask: a list of the lowest and the highest effect size
  answer: "[f(result.effect for result in without.values()) for f in (min, max)]"
  tolerance: 0.006
audit-an-author:
  chapter: "11"
  ask: a list of two flags, for whether the probe `last_word` is flagged without `group` and with it
  answer: "[apart.flagged, together.flagged]"
fond-of-a-word:
  chapter: "12"
  ask: a list of the models' accuracies afterwards, from 0 to 1, in the order of `systems`
  answer: list(centred["after"])
  tolerance: 0.0006
shun-a-word:
  chapter: "13"
  ask: the rule's accuracy on cosmosqa, from 0 to 1
  answer: shunning
  tolerance: 0.002
fooled-by-validation:
  chapter: "14"
  ask: the twin's lead, as a fraction (0.01 is one point)
  answer: on_validation
  tolerance: 0.002
nine-in-ten:
  chapter: "15"
  ask: the share of honest pupils, as a fraction
  answer: allowed
  tolerance: 0.0002
