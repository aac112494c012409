"""How a summary names things, in the user's own terms."""

from collections.abc import Iterable

from helpers.audit.findings import Findings, ListedMarker, Probe, Sign
from helpers.wording import count, joined, listing

_VERDICTS = {
    "shortcut": "shortcut",
    "small": "real but small",
    "unclear": "too few rows to tell",
    "none": "nothing found",
    "blind": "blind",
    "inverted": "inverted",
}
_SUBJECTS = {
    "stopwords": "the stop words",
    "length": "the length",
    "punctuation": "the punctuation or capitals",
    "first_word": "the first word",
    "last_word": "the last word",
    "word_list": "the words on your list",
    "text_alone": "the {text} alone, without the {context}",
    "context_alone": "the {context} alone, without the {text}",
    "overlap": "how many words the {text} shares with the {context}",
    "options_alone": "the options alone, without the {context}",
    "position": "the place of the option",
    "odd_one_out": "which option is least like the others, or most",
}
_A_LINE = "a line that begins"  # as older reports name one
_SMALL = 0.05  # a gain or a share of this much is not small


def subject(findings: Findings, name: str) -> str:
    """Say what a probe sees."""
    probe, data = findings.probes[name], findings.data
    if probe.kind == "metadata":
        return f"the column {listing([name.removesuffix(' (column)')])}"
    if probe.text and probe.others:
        return f"the phrases {joined(map(repr, [probe.text, *probe.others]), 3)}"
    if probe.text:
        return f"the phrase {probe.text!r}"
    if probe.items:
        named = list(dict.fromkeys(map(called, probe.items)))
        how_many = "a marker" if len(named) == 1 else count(len(named), "marker")
        return f"{how_many} ({joined(named, 5)})"
    text = "option" if findings.of_questions else data.text_column
    context = joined(data.context_columns) or "question"
    known = _SUBJECTS.get(name)
    return known.format(text=text, context=context) if known else f"the {name.split()[0]}"


def subjects(findings: Findings, names: Iterable[str]) -> str:
    """Say what several probes see."""
    named = [subject(findings, name) for name in names]
    return "; ".join(named) if any("," in one for one in named) else joined(named)


def called(marker: ListedMarker) -> str:
    """Quote a marker, unless its name describes it."""
    is_described = marker.kind in ("shape", "space") and "{" not in marker.text
    return marker.text if is_described or marker.text.startswith(_A_LINE) else repr(marker.text)


def spread(sign: Sign) -> str:
    """Say where a sign is found."""
    form = ".0%" if sign.share_in_class >= _SMALL else ".1%"
    return (
        f"in {sign.share_in_class:{form}} of {listing([sign.label])} and "
        f"{sign.share_elsewhere:{form}} of the rest"
    )


def is_ordinary(findings: Findings, probe: Probe) -> bool:
    """Say whether a phrase gains enough to be flagged, and was taken for a word of the task."""
    is_large = probe.gain >= findings.settings.min_effect
    return probe.verdict == "small" and bool(probe.text) and is_large


def verdict(findings: Findings, probe: Probe) -> str:
    """Word a probe's verdict, for a table."""
    if is_ordinary(findings, probe):
        return "real, but no marker"
    if probe.verdict == "small" and probe.gain >= _SMALL:
        return "real, but under --min-effect"
    return _VERDICTS[probe.verdict]


def measure(findings: Findings) -> str:
    """Name what the probes are scored by."""
    return "accuracy" if findings.of_questions else "balanced accuracy"
