"""What a probe rests on, where its cue can name what it sees."""

from helpers.audit.findings import Sign
from helpers.audit.markers.counts import Counts, tally_things
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Cue

_ROWS, _SIGNS = 5_000, 3
_WORTH_NAMING = 0.25  # of the information of the best sign


def rests_on(sample: Sample, cue: Cue) -> list[Sign]:
    """Name the things that a cue sees which say most about a class, in some of the fitted rows."""
    chosen = sample.some(sample.fitted, _ROWS)
    texts = sample.texts.take(chosen)
    signs = cue.signs(cue.read(texts), texts.tokens)
    if signs is None:
        return []
    table = tally_things(signs, sample.gold[chosen])
    counts = Counts.in_table(table)
    table = table.assign(worth=counts.information, **counts.shares)
    best = table[table["worth"] > _WORTH_NAMING * table["worth"].max()]
    # A mark that always closes a text is named once, by the fuller name.
    best = best.sort_values("thing", key=lambda names: -names.map(len), kind="stable")
    best = best.drop_duplicates(["label", "inside", "holding"]).nlargest(_SIGNS, "worth")
    return [
        Sign(
            text=one.thing,
            label=sample.classes[one.label],
            share_in_class=one.share_in_class,
            share_elsewhere=one.share_elsewhere,
        )
        for one in best.itertuples()
    ]
