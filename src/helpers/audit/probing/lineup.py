"""The cues that an audit probes, by name."""

from collections.abc import Container
from dataclasses import dataclass

from helpers.audit.markers.search import Search
from helpers.audit.probing.column import Column
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Cue, Phrases, standard_cues
from helpers.errors import InputError


@dataclass(frozen=True, eq=False)
class Lineup:
    """What this audit has beyond the standard cues. Some cues belong to one sample's rows."""

    own_words: list[str]
    metadata: list[str]
    search: Search

    def columns(self, sample: Sample) -> dict[str, Column]:
        """Make a cue of each column of metadata."""
        return {name: Column(sample.column(name)) for name in self.metadata}

    def cues(self, sample: Sample, columns: dict[str, Column]) -> dict[str, Cue]:
        """Name every cue of a sample, given its `columns`."""
        cues = standard_cues(sample.tokens.stop_words) | sample.own_cues()
        if self.own_words:
            cues["word_list"] = Phrases(self.own_words)
        for name, column in columns.items():
            cues[free_name(name, cues, " (column)")] = column
        cues[free_name("markers", cues, " (text)")] = self.search.markers_cue
        cues[free_name("phrase", cues, " (text)")] = self.search.phrase_cue
        return cues


def check_dates(columns: dict[str, Column]) -> None:
    """Refuse dates whose order depends on a guess."""
    for name, column in columns.items():
        if column.is_ambiguous:
            raise InputError(
                f"The dates in {name!r} could be day-first or month-first. Write them as "
                "2021-03-01."
            )


def free_name(name: str, taken: Container[str], ending: str) -> str:
    """Add an ending to a name until it is not taken."""
    while name in taken:
        name += ending
    return name
