"""Quote a row on one line."""

from collections.abc import Iterable

from helpers.audit.markers.marker import Marker
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Phrases

_AROUND, _LONGEST = 50, 2_000  # characters on each side of a phrase, and in one part of a row


def quote(sample: Sample, row: int, text_column: str, phrase: str | None) -> str:
    """Quote a pair or a question whole. Of a text, what lies around a phrase, or its opening."""
    context = [(name, cells[0]) for name, cells in sample.contexts([row]).items()]
    options = [
        (f"{place} (right)" if is_right else place, text)
        for place, text, is_right in sample.options_of(row)
    ]
    if options:
        return _labelled([*context, *options])
    if context:
        return _labelled([*context, (text_column, sample.texts.stripped[row])])
    return _excerpt(sample.texts.stripped[row], phrase)


def _labelled(parts: Iterable[tuple[str, str]]) -> str:
    """Write the parts of a row, each after its name."""
    return " | ".join(f"{name}: {_shortened(text)}" for name, text in parts if text)


def _shortened(text: str) -> str:
    if len(text) > _LONGEST:
        text = text[:_LONGEST] + "…"
    return " ".join(text.split())


def quote_marker(text: str, marker: Marker) -> str:
    """Quote what lies around a marker, with its white space as it is."""
    found = marker.find(text)
    assert found
    return _around(found.string, *found.span())


def _excerpt(text: str, phrase: str | None) -> str:
    _, start, end = next(Phrases([phrase] if phrase else []).spans(text), ("", 0, 2 * _AROUND))
    return " ".join(_around(text, start, end).split())


def _around(text: str, start: int, end: int) -> str:
    before, after = text[:start], text[end:]
    if len(before) > _AROUND:
        before = "…" + before[-_AROUND:].split(" ", 1)[-1]
    if len(after) > _AROUND:
        after = after[:_AROUND].rsplit(" ", 1)[0] + "…"
    return f"{before}{text[start:end][:300]}{after}"
