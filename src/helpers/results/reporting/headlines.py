"""The report's first line, which names the systems and answers the question."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence

from helpers.results.reporting.rankings import Pair, Ranking
from helpers.results.reporting.scale import Scale
from helpers.stats import Comparison
from helpers.wording import joined

_NAMED = 3  # systems or test sets in one list of the first line
_VERDICTS = ("better", "worse", "alike", "open")


def first_line(found: Comparison, ranked: Sequence[Ranking], scale: Scale) -> str:
    """Answer the question over all the test sets."""
    tested = [ranking for ranking in ranked if ranking.pairs]
    if len(ranked) == 1:
        return on_one_test_set(found, ranked[0], scale)
    if found.against is not None:
        systems = dict.fromkeys(pair.first for ranking in tested for pair in ranking.pairs)
        return " ".join(_over_test_sets(name, found.against, tested, scale) for name in systems)
    if found.systems["system"].nunique() == 2:
        two = list(found.systems["system"].unique())
        two.sort(key=lambda name: -sum(bool(one.beaten()) for one in tested if one.best == name))
        return _over_test_sets(two[0], two[1], tested, scale)
    return _leaders(tested, scale)


def on_one_test_set(found: Comparison, ranking: Ranking, scale: Scale) -> str:
    """Answer the question for one test set."""
    if not ranking.pairs:
        return "There is nothing to compare on this test set."
    if len(ranking.pairs) == 1:
        return _of_a_pair(ranking.pairs[0], ranking, scale, scale.margin(found.margin))
    if found.against is not None:
        return _of_a_rival(found.against, ranking, scale)
    beaten, close = ranking.beaten(), ranking.close()
    opening = f"{ranking.best} has {scale.top}"
    if not beaten:
        return f"{opening}, but cannot be told from {_named(close)}."
    rest = f" It cannot be told from {_named(close)}." if close else ""
    return f"{opening}, and is better than {_named(beaten)}.{rest}"


def _named(names: Iterable[Hashable]) -> str:
    words = list(map(str, names))
    return joined(words, _NAMED if len(words) > _NAMED + 1 else None)


def _of_a_pair(pair: Pair, ranking: Ranking, scale: Scale, margin: str) -> str:
    scores = {one.system: one.score for one in ranking.systems}
    ours, theirs = scores[pair.first], scores.get(pair.second, pair.second)
    figures = f"{scale.number(ours)} against {scale.number(theirs)}"
    if pair.verdict == "alike":
        return f"{pair.first} and {pair.second} are alike in {scale.measure}, within {margin}."
    if pair.verdict == "open":
        return (
            f"It is open whether {pair.first} or {pair.second} is better: these data cannot tell "
            f"which has {scale.reason('better')} ({figures})."
        )
    reason = scale.reason(pair.verdict)
    return f"{pair.first} is {pair.verdict} than {pair.second}, with {reason}: {figures}."


def _of_a_rival(rival: Hashable, ranking: Ranking, scale: Scale) -> str:
    leads = {
        "better": f"Better than {rival}, with {scale.reason('better')}",
        "worse": f"Worse than {rival}, with {scale.reason('worse')}",
        "alike": f"Like {rival} in {scale.measure}",
        "open": f"Not to be told from {rival} in {scale.measure}",
    }
    verdicts = {pair.first: pair.verdict for pair in ranking.pairs}
    systems = defaultdict(list)
    for one in ranking.systems:
        systems[verdicts.get(one.system)].append(one.system)
    return " ".join(f"{leads[key]}: {_named(systems[key])}." for key in _VERDICTS if systems[key])


def _over_test_sets(
    first: Hashable, second: Hashable, ranked: Sequence[Ranking], scale: Scale
) -> str:
    """Say on which test sets one system has each verdict against another."""
    places = defaultdict(list)
    for ranking in ranked:
        for pair in ranking.pairs:
            own = pair if pair.first == first else pair.turned()
            if (own.first, own.second) == (first, second):
                places[own.verdict].append(ranking.test_set)
    clauses = {
        "better": f"{first} is better than {second}, with {scale.reason('better')},",
        "worse": f"{first} is worse than {second}, with {scale.reason('worse')},",
        "alike": f"{first} and {second} are alike in {scale.measure}",
        "open": f"It is open whether {first} or {second} has {scale.reason('better')}",
    }
    later = {"worse": "It is worse", "alike": "They are alike", "open": "It is open"}
    opening, *others = (verdict for verdict in _VERDICTS if places[verdict])
    rest = (f"{later[verdict]} on {_named(places[verdict])}." for verdict in others)
    return " ".join([f"{clauses[opening]} on {_named(places[opening])}.", *rest])


def _leaders(ranked: Sequence[Ranking], scale: Scale) -> str:
    """Say where each system comes first, and whom it beats in all those places."""
    led = defaultdict(list)
    for ranking in ranked:
        led[ranking.best].append(ranking)
    sentences = []
    for leader, places in sorted(led.items(), key=lambda item: -len(item[1])):
        beaten = [name for name in places[0].beaten() if all(name in p.beaten() for p in places)]
        where = "there" if len(places) == 1 else "on each"
        lead = (
            f"and is better than {_named(beaten)}"
            if beaten
            else "but does not clearly beat any one system"
        )
        test_sets = _named(place.test_set for place in places)
        sentences.append(f"{leader} has {scale.top} on {test_sets}, {lead} {where}.")
    return " ".join(sentences)
