"""A marker's name, which the user can give back with --allow."""

from helpers.audit.markers import shapes, whitespace
from helpers.audit.markers.finders import FINDERS, marker_of
from helpers.audit.markers.marker import KINDS, Core
from helpers.audit.reporting.marker_names import name_of, read_allowed

CORES = [
    *shapes.PATTERNS,
    *whitespace.PATTERNS,
    Core("line", 'Re: "{so}"', "line"),
    Core("number", "0000"),
    Core("code", "TK-00"),
    Core("tag", "#ad"),
    Core("symbol", "★"),
]


def test_every_form_has_a_name_that_gives_its_marker_back():
    assert {core.form for core in CORES} == set(KINDS) - {"phrase"}
    names = [*map(name_of, CORES), "a number of things"]
    assert read_allowed(names) == (list(map(marker_of, CORES)), ["a number of things"])


def test_a_shapes_example_has_that_shape():
    for core in shapes.PATTERNS:
        assert core in FINDERS["shape"].find(core.example)
