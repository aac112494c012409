"""Reading takes the white space off the ends of a text. It can be a marker, so it is put back."""

from collections.abc import Iterable, Sequence
from typing import Any

from helpers.bias.cues.texts import strings, with_ends_of
from helpers.data.cells import cell_text
from helpers.data.files import Choices, Labelled
from helpers.data.files.nested import edited

# The texts that have white space at an end, by row number and by the option's place, or else 0
Saved = dict[tuple[int, int], str]


def saved_texts(data: Labelled) -> Saved:
    """Find the texts that were saved with white space at an end."""
    assert data.source is not None
    if isinstance(data, Choices):
        return _saved_options(data)
    cells = data.source[data.text_column]
    return {
        (number, 0): with_ends_of(cell, text)
        for number, cell, text in zip(
            cells.index, cells.array, data.rows["text"].array, strict=True
        )
        if isinstance(cell, str) and cell != cell.strip()
    }


def _saved_options(data: Choices) -> Saved:
    assert data.source is not None
    saved, table = {}, data.source[list(data.option_columns)]
    rows = zip(table.index, table.to_numpy(), data.options.to_numpy(), strict=True)
    for number, cells, options in rows:
        within = _texts_within(cells, is_list=len(data.option_columns) == 1)
        for place, option in enumerate(options):
            text = within.get(option, "")
            if option and text != text.strip():
                saved[number, place] = with_ends_of(text, option)
    return saved


def _texts_within(cells: Sequence[Any], *, is_list: bool) -> dict[str, str]:
    """Give the texts within some cells, each under the form in which it is read."""
    found: dict[str, str] = {}

    def note(text: str) -> str:
        found[cell_text(text)] = text
        return text

    for cell in cells:
        edited(cell, note, is_list=is_list)
    return found


def restored(
    stripped: Any, saved: Sequence[Saved], whereabouts: Iterable[tuple[bool, int, int]]
) -> Any:
    """Give an array of texts as saved. Each one's whereabouts are: in the test data, row, place."""
    if not any(saved):
        return stripped
    changed = {}
    for at, (from_test, number, place) in enumerate(whereabouts):
        of_file = saved[-1] if from_test else saved[0]
        if (number, place) in of_file:
            changed[at] = of_file[number, place]
    texts = stripped.copy()  # as Python's strings, they would take three times the memory
    texts[list(changed)] = strings(list(changed.values()))
    return texts
