"""Say what a probe of marks, or of the first or last word, rests on."""

from collections.abc import Iterable, Iterator

from helpers.audit.counts import Counts, tally_names
from helpers.audit.findings import Sign
from helpers.audit.sample import Sample
from helpers.bias.cues import Cue, FirstWord, Punctuation
from helpers.bias.cues.punctuation import is_mark

_ROWS, _SIGNS = 5_000, 3
_WORTH_NAMING = 0.25  # of the information of the best sign
_SPELT_OUT = {"\n": "a line break", "\t": "a tab"}


def rests_on(sample: Sample, cue: Cue) -> list[Sign]:
    """Name the things that a cue sees which say most about a class, in some of the fitted rows."""
    chosen = sample.some(sample.fitted, _ROWS)
    names: Iterable[Iterable[str]]
    if isinstance(cue, Punctuation):
        names = map(_marks, sample.texts[chosen])
    elif isinstance(cue, FirstWord):
        tokens = sample.tokens.take(chosen)
        names = ([repr(word)] for word in tokens.vocabulary[tokens.ids[cue.positions(tokens)]])
    else:
        return []
    table = tally_names(names, sample.gold[chosen])
    counts = Counts.in_table(table)
    table = table.assign(worth=counts.information, **counts.shares)
    best = table[table["worth"] > _WORTH_NAMING * table["worth"].max()]
    # A mark that always closes a text is named once, by the fuller name.
    best = best.sort_values("name", key=lambda names: -names.str.len(), kind="stable")
    best = best.drop_duplicates(["label", "inside", "holding"]).nlargest(_SIGNS, "worth")
    return [
        Sign(text=one["name"], label=sample.classes[one["label"]], **one[list(counts.shares)])
        for _, one in best.iterrows()
    ]


def _marks(text: str) -> Iterator[str]:
    yield from (_SPELT_OUT.get(one, repr(one)) for one in set(text) if is_mark(one))
    for end, one in (("start", text[:1]), ("end", text[-1:])):
        if one and is_mark(one):
            yield f"{one!r} at the {end}"
    if text and not is_mark(text[-1]):
        yield "no mark at the end"
    yield "a capital at the start" if text[:1].isupper() else "no capital at the start"
    if text.islower() or text.isupper():
        yield "lower case throughout" if text.islower() else "capitals throughout"
