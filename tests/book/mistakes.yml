# For each coded exercise, an answer that a student might well give, and that its check must refuse.
# Each is evaluated after the chapter's own solution.

find-the-marker: list(pd.Series(planted_model[-1].coef_[0], vocabulary).abs().nlargest(3).index)
length-by-class: list(lengths.groupby(train.label).median())
restore-the-prior: ((boolq.scores + np.log(no / yes) > 0) == boolq.labels).mean()
build-the-curve: curve.area  # without the rounding
confident-predictions: >-  # grouped by the probability of one class
  list(pd.Series(neural.correct).groupby(pd.qcut(pd.Series(chances).rank(), 5, labels=False)).mean())
flipped-answers: "[flips.loc[rit].sum(), 0]"  # as if every change went with the push
build-the-push: np.mean(chance(shares["up"]) - bayes.predict_proba(lines.test.text)[:, 1])
within-a-class: >-  # over both classes together
  helpers.retention_curve(routes.counted.scores[0].scores, said.predictions).auc
three-test-sets: "[test.pvalue / 2 for test in tests.values()]"  # one-sided
build-the-bootstrap: list(apart)
lift-the-curse: "[1, 1, 1]"  # all the studies, published or not
other-corrections: "[int((p < alpha).sum()) for p in options.values()]"  # reversed claims too
flipped-reviews: 1 - lower  # with the ties
across-classes: beta
fragile-lists: "[f(result.pvalue for result in without.values()) for f in (min, max)]"
audit-an-author: "[True, True]"
fond-of-a-word: list(centred["before"])
shun-a-word: word.coverage * (1 - word.productivity) + (1 - word.coverage) / 4
fooled-by-validation: top.overall.effect  # on the test texts as they come
nine-in-ten: base_rate * caught / 9  # as a share of all the essays
