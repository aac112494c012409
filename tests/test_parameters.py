import pytest

from helpers import InputError
from helpers import parameters as p


@pytest.mark.parametrize(
    ("value", "annotation", "expected"),
    [
        ("false", bool, False),
        ("True", bool, True),
        (0, bool, False),
        ("sst, RT,sst", p.Corpora, ["sst", "rt"]),
        ("['sst', 'rt']", p.Corpora, ["sst", "rt"]),
        (3, p.Seeds, [3]),
        ("1e-5", p.Positive, 1e-5),
        (42, str, "42"),
        ("none", p.Count | None, None),
        ("", list[float], []),
    ],
)
def test_conversion(value, annotation, expected):
    converted = p.convert("x", value, annotation)
    assert (converted, type(converted)) == (expected, type(expected))


@pytest.mark.parametrize(
    ("value", "annotation", "message"),
    [
        ("maybe", bool, "true or false, not 'maybe'"),
        ("1.5", p.Count, "a whole number"),
        ("0", p.Count, "at least 1"),
        ("nan", float, "a number"),
        ("1", p.Level, "above 0 and below 1"),
        ("", p.Corpora, "at least one value"),
        ("sst,imbd", p.Corpora, "Did you mean 'imdb'"),
        ("nowhere", p.Folder | None, "no folder 'nowhere'"),
    ],
)
def test_bad_values(value, annotation, message):
    with pytest.raises(InputError, match=f"Parameter x: .*{message}"):
        p.convert("x", value, annotation)
