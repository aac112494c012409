# What the README and the manual have shown, and so keeps working.
# Arguments after * need only work by keyword, and those that end in = are optional.

names:
  "helpers.bias.retention:RetentionCurve": "retained, found, n, positives"
  "helpers.bias.retention:RetentionCurve.area": ""
  "helpers.bias.retention:RetentionCurve.auc": ""
  "helpers.bias.retention:RetentionCurve.chance_band": "self, confidence="
  "helpers.bias.retention:RetentionCurve.full_bias": ""
  "helpers.bias.retention:RetentionCurve.no_bias": ""
  "helpers.bias:mitigation.within_class_slope": "logits, feature, labels"
  "helpers.bias:mitigation.zero_push_slope": "logits, features"
  "helpers.data.corpora:Corpus.split": "self, name"
  "helpers.data.corpora:Corpus.test": ""
  "helpers.data.corpora:Corpus.train": ""
  "helpers.data.corpora:Corpus.validation": ""
  "helpers.data.files:read_labelled": "source, *, text=, label=, keep=, like=, encoding=, all_columns="
  "helpers.runs:Evaluation": "*, training, corpus, split=, view=, balanced=, size=, sample_seed="
  "helpers.runs:Scores": "scores, gold, records"
  "helpers.runs:Scores.accuracy": ""
  "helpers.runs:Scores.correct": ""
  "helpers.runs:Scores.interval": ""
  "helpers.runs:Scores.labels": ""
  "helpers.runs:Scores.log_odds": ""
  "helpers.runs:Scores.majority": ""
  "helpers.runs:Scores.members": ""
  "helpers.runs:Scores.n": ""
  "helpers.runs:Scores.positives": ""
  "helpers.runs:Scores.predictions": ""
  "helpers.runs:Scores.probabilities": ""
  "helpers.runs:Store": "*, data_dir=, recompute=, device=, progress="
  "helpers.runs:Store.each": "self, function, corpora"
  "helpers.runs:Store.evaluate": "self, spec, *, seeds="
  "helpers.runs:Store.has": "self, spec"
  "helpers.runs:Store.model": "self, spec"
  "helpers.runs:Store.results": "self, systems, source, domains=, views=, *, seeds=, trained_on=, required="
  "helpers.runs:Store.search": "self, spec, *, learning_rates, batch_sizes"
  "helpers.runs:Store.train": "self, spec"
  "helpers.runs:Training": "*, corpus, model=, view=, stop_words=, seed=, balanced=, train_size=, smoothing=, pretrained=, epochs=, learning_rate=, batch_size=, max_length=, attention_dropout=, schedule=, patience=, tuning_size=, curve_points=, mitigation="
  "helpers.runs:Training.on": "self, corpus="
  "helpers.runs:by_seed": "results, view, of=, *, by="
  "helpers.runs:ensembles": "results"
  "helpers.runs:same_rows": ""
  "helpers.show.prose:written": "value, spec="
  "helpers.show:finding": "condition, template"
  "helpers.social.associations:weat": "cosines, stimuli, *, n_resamples=, seed="
  "helpers.social.associations:word_associations": "cosines, words, a, b"
  "helpers.social.groups:performance_by_group": "correct, groups, *, clusters=, correction=, n_resamples=, seed=, confidence="
  "helpers.social.swaps:count_pronouns": "texts"
  "helpers.social.swaps:swap_test": "before, after, pronouns"
  "helpers.stats:Result": "*, test, measure, statistic, pvalue, effect, interval, n, confidence, alternative"
  "helpers.stats:SmallSampleWarning": ""
  "helpers.stats:adjust_pvalues": "pvalues, *, method="
  "helpers.stats:auc_test": "scores, positives, *, strata=, alternative=, confidence="
  "helpers.stats:balanced_accuracy_test": "gold, predictions, *, clusters=, n_resamples=, seed=, alternative=, confidence="
  "helpers.stats:chance_better": "base_rate, *, power=, alpha="
  "helpers.stats:detectable_difference": "n, *, disagreement, power=, alpha=, alternative="
  "helpers.stats:effect_sizes": "a, b"
  "helpers.stats:equivalence_test": "a, b, *, margin, clusters=, confidence="
  "helpers.stats:format_pvalue": "pvalue"
  "helpers.stats:majority_test": "gold, predictions, *, majority=, alternative=, confidence="
  "helpers.stats:mcnemar_test": "a, b, *, alternative=, confidence="
  "helpers.stats:paired_bootstrap": "a, b, *, gold=, metric=, clusters=, n_resamples=, seed=, alternative=, confidence="
  "helpers.stats:paired_power": "n, difference, *, disagreement, alpha=, alternative="
  "helpers.stats:paired_t_test": "a, b, *, clusters=, alternative=, confidence="
  "helpers.stats:permutation_test": "a, b, *, gold=, metric=, clusters=, n_resamples=, seed=, alternative=, confidence="
  "helpers.stats:required_size": "difference, *, disagreement, power=, alpha=, alternative="
  "helpers.stats:results_table": "results, *, correction="
  "helpers.stats:seed_test": "a, b, *, alternative=, confidence="
  "helpers.stats:sign_test": "a, b, *, ties=, alternative=, confidence="
  "helpers.stats:trinomial_test": "a, b, *, alternative=, confidence="
  "helpers.stats:wilson_interval": "successes, n, *, confidence="
  "helpers:InputError": ""
  "helpers:LikelihoodRatio": "smoothing=, *, stop_words="
  "helpers:LikelihoodRatio.decision_function": "self, X"
  "helpers:LikelihoodRatio.fit": "self, X, y"
  "helpers:LikelihoodRatio.log_probabilities_": ""
  "helpers:LikelihoodRatio.partial_fit": "self, X, y, classes="
  "helpers:LikelihoodRatio.predict": "self, X"
  "helpers:audit_data": "data, *, test=, text=, label=, group=, metadata=, word_list=, stop_words=, predictions=, predict=, by=, min_effect=, alpha=, seed=, data_dir="
  "helpers:clean_data": "data, *, out=, remove=, test="
  "helpers:collect": "notebooks, name"
  "helpers:harm": "recipe, train, test, cue, *, seeds=, device="
  "helpers:load_corpus": "name, *, data_dir=, balanced="
  "helpers:load_stop_words": "source="
  "helpers:retention_curve": "scores, positives"
  "helpers:tokenise": "text"
  "helpers:view": "texts, name, *, stop_words=, seed="

flags:
  book: --help --out --parameter --profile -h -p
  run: --help --output --parameter --profile -h -o -p
  train: --dry-run --help --parameter --profile --scheduler -h -p
  runs: --export --help --json -h
  audit: --alpha --by --data-dir --fail-above --group --help --html --json --label --metadata --min-effect --predictions --seed --stop-words --test --text --word-list -h
  clean: --out --remove
  handouts: --help -h

parameters:
  01_spurious_correlations: corpus marker strength patients seed data_dir
  02_shuffled_stop_words: corpora corpus sentence stop_words seed data_dir recompute
  03_likelihood_ratio: corpus corpora smoothing stop_words balanced data_dir recompute
  04_training: corpus view stop_words balanced train_size model pretrained seeds epochs patience learning_rate schedule batch_size max_length attention_dropout curve_points search_learning_rates search_batch_sizes device study corpora train_study data_dir recompute
  05_out_of_domain: source targets second_source second_targets study seeds train_study device data_dir recompute
  06_significance: system_a system_b source target study scores_file gold_column alpha margin seed device data_dir recompute
  07_base_rates: corpus stop_words alpha seed data_dir
  08_claims_tested: alpha margin study corpora data_dir recompute
  09_mitigation: corpus strength seed alpha seeds train_study device data_dir recompute
  10_social_bias: tagged tagger_training tag_set vectors encoder word_lists corpora study seeds train_study alpha seed device data_dir recompute
  11_audit: corpus signature min_effect alpha stop_words seed data_dir
