import pytest

from helpers.publish.handouts.checks import verdict


@pytest.mark.parametrize(
    ("answer", "right", "said"),
    [
        (0.625, 0.6249, "Correct."),
        (62.5, 0.6249, "Not yet."),
        (("a", "c"), ["a", "b"], "Not yet: 1 of 2 are right."),
        (1, [1, 2], "Not yet: the answer should be a list of 2 values."),
        ({"a": 1}, [1], "Not yet: the answer should be made of numbers, or of True and False."),
    ],
)
def test_what_a_check_says(answer, right, said):
    assert verdict(answer, right, 0.001) == said
