"""The sentences of the report."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import pandas as pd

from helpers.report import Paragraph
from helpers.results.reporting.rankings import Pair, Ranking
from helpers.results.reporting.scale import Scale
from helpers.stats import Comparison, format_pvalue
from helpers.stats.designs import BORROWED
from helpers.stats.seeds import TEST as OVER_SEEDS
from helpers.wording import count, joined


def heading(ranking: Ranking) -> str:
    """Say how large a test set is."""
    best = ranking.systems[0]
    size = f"{len(ranking.systems):,} systems on {best.n:,} examples"
    if best.groups:
        size += f" in {best.groups:,} groups"
    return size if ranking.test_set == "" else f"{ranking.test_set}, {size}"


def whom_it_beats(ranking: Ranking) -> str:
    """Count a test set's verdicts, when all pairs were tested, and name all that the best beats."""
    verdicts = Counter(pair.verdict for pair in ranking.pairs)
    counts = (
        f"Of {len(ranking.pairs):,} pairs: different, {verdicts['better'] + verdicts['worse']:,}; "
        f"alike, {verdicts['alike']:,}; open, {verdicts['open']:,}."
    )
    leaders = [one.system for one in ranking.systems if one.rank[0] == 1]
    if len(leaders) == 1:
        return f"Only {leaders[0]} could be the best. {counts}"
    text = f"Any of {len(leaders)} systems could be the best. {counts}"
    if beaten := ranking.beaten():
        text += f" {ranking.best} is better than {joined(map(str, beaten), most=None)}."
    return text


def for_a_paper(found: Comparison, ranking: Ranking, pair: Pair, scale: Scale) -> str:
    """Report one pair as a paper would."""
    systems = {one.system: one for one in ranking.systems}
    own = systems[pair.first]

    def named(name: Any) -> str:
        if name not in systems:
            return f"a score of {scale.number(name)}"
        return f"{name} ({scale.number(systems[name].score)}, {count(systems[name].runs, 'run')})"

    relation = _relation(pair.verdict, scale.margin(found.margin))
    test = _in_lower_case(pair.test)
    if own.groups:
        test += f" by {own.groups:,} groups"
    pvalue = format_pvalue(pair.corrected)
    if len(found.comparisons) > 1:
        pvalue += f" after Holm's correction for {len(found.comparisons):,} comparisons"
    measure = f" in {found.measure}"
    if pair.verdict in ("better", "worse"):
        measure = f", with {scale.reason(pair.verdict)}"
    text = (
        f"On {examples(own.n, ranking.test_set)}, {named(pair.first)} {relation} "
        f"{named(pair.second)}{measure}: a difference of {scale.amount(pair.difference)} "
        f"(95% interval {scale.span(pair.interval)}; {test}, {pvalue})."
    )
    if pair.verdict == "open" and pd.notna(pair.detectable):
        text += f" The test has 80% power for a difference of {scale.amount(pair.detectable)}."
    return text


def _relation(verdict: str, margin: str) -> str:
    if verdict == "alike":
        return f"was within {margin} of"
    if verdict == "open":
        return "did not differ significantly from"
    return f"was significantly {verdict} than"


def method(found: Comparison, scale: Scale) -> Iterator[Paragraph]:
    """Say which tests were run and why, and what the verdicts mean."""
    for test, why in found.comparisons[["test", "why"]].drop_duplicates().to_numpy():
        reason = f"because {why}."
        if found.systems["groups"].any():
            reason += " Each group counts as a whole, since its examples are not independent."
        if why == BORROWED:
            reason += " If nothing in it is random, name it with --deterministic."
        yield Paragraph(reason, f"{test},")
    if not found.comparisons["test"].eq(OVER_SEEDS).all():
        yield Paragraph("One run speaks for that one model, and not for the recipe that made it.")
    rules = (
        f"A system is better or worse if p ({correction(found)}) is under {found.alpha:g}. "
        f"Failing that, two are alike if their interval lies within {scale.margin(found.margin)} "
        "of zero, and otherwise the question is open. The detectable difference is the smallest "
        "true one that these examples and runs would show four times in five."
    )
    if found.against is None:
        rules += " A range of ranks holds those that no verdict rules out."
    yield Paragraph(rules)


def examples(n: int, test_set: object) -> str:
    """Count a test set's examples, and name it if it has a name."""
    return f"{n:,} examples" if test_set == "" else f"{n:,} examples of {test_set}"


def correction(found: Comparison) -> str:
    """Say what was done to the p-values."""
    if len(found.comparisons) == 1:
        return "not corrected, as there is one comparison"
    return f"corrected by Holm's method for {len(found.comparisons):,} comparisons"


def with_article(test: str) -> str:
    """Name a test as the object of a sentence.

    >>> with_article("Paired t-test"), with_article("McNemar's test")
    ('a paired t-test', "McNemar's test")
    """
    return test if test.startswith("McNemar") else f"a {test.lower()}"


def _in_lower_case(test: str) -> str:
    return test if test.startswith("McNemar") else test.lower()
