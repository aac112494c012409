"""Tests, intervals, corrections, power and base rates. Nothing here knows of text."""

from helpers.stats.auc import auc_test
from helpers.stats.chance import balanced_accuracy_test
from helpers.stats.checks import SmallSampleWarning
from helpers.stats.comparing import compare
from helpers.stats.comparison import Comparison
from helpers.stats.effects import effect_sizes
from helpers.stats.intervals import wilson_interval
from helpers.stats.means import equivalence_test, paired_t_test
from helpers.stats.multiple import adjust_pvalues, results_table
from helpers.stats.power import chance_better, detectable_difference, paired_power, required_size
from helpers.stats.resampling import paired_bootstrap, permutation_test
from helpers.stats.result import Result, format_pvalue
from helpers.stats.seeds import seed_test
from helpers.stats.signs import majority_test, mcnemar_test, sign_test, trinomial_test

__all__ = [
    "Comparison",
    "Result",
    "SmallSampleWarning",
    "adjust_pvalues",
    "auc_test",
    "balanced_accuracy_test",
    "chance_better",
    "compare",
    "detectable_difference",
    "effect_sizes",
    "equivalence_test",
    "format_pvalue",
    "majority_test",
    "mcnemar_test",
    "paired_bootstrap",
    "paired_power",
    "paired_t_test",
    "permutation_test",
    "required_size",
    "results_table",
    "seed_test",
    "sign_test",
    "trinomial_test",
    "wilson_interval",
]
