"""A removal takes out what was named, and no more."""

import pytest

from helpers import InputError
from helpers.audit.markers.removal import Removal


@pytest.mark.parametrize(
    ("phrase", "text", "left"),
    [
        ("#ad", "This ad is bad. #ad", "This ad is bad."),
        ("#ad", "#AD An #advert", "An #advert"),
        ("<br />", "Good.<br />Bad", "Good. Bad"),
        (
            "<br />",
            'Fine. <br />"So" it cost <br />$5 (<br />or 8.<br />5)',
            'Fine. "So" it cost $5 (or 8. 5)',
        ),
        ("<br />", "अच्छा<br />बुरा", "अच्छा बुरा"),
        ("\u200b", "wo\u200brd", "word"),
        ("\\n", "Food.\\n\\nThe staff", "Food. The staff"),
        ("@bob", "@bob is ann@bob.com", "is ann@bob.com"),
        ("$5", "$5, not $5.99", ", not $5.99"),
        ("#ad", "#ad-free #ad", "#ad-free"),
        ("🇺🇸", "🇺🇸🇺🇸 🇦🇺🇸🇪", "🇦🇺🇸🇪"),
        ("<br />", "good<br /><br />bad", "good bad"),
        ("via app", "I know C# via app", "I know C#"),
        ("via app", "Sent via  App, via. App, via apps", "Sent, via. App, via apps"),
        ("via app", "One via app\r\ntwo\nvia app\nthree", "One\r\ntwo\n\nthree"),
        ("via app", "Sent via\napp today", "Sent \n today"),
        ("via app", "  via via app app kept\t", "  kept\t"),
        ("sent by phone", "Late. -- Sent by phone!", "Late. --!"),
        ("👍", "Fine 👍👍 but not 👍🏽", "Fine but not 👍🏽"),
        ("❤", "I ❤️ it", "I it"),
        ("★★★", "★★★ Good", "Good"),
        ("it's", "It’s its own", "its own"),
        ("café", "Un cafe\u0301 noir, de\u0301ja\u0300", "Un noir, de\u0301ja\u0300"),
        ("cafe", "cafe and cafe\u0301", "and cafe\u0301"),
        ("app", "app, the app's maker", ", the app's maker"),
        ("eau", "de l'eau", "de l'"),
        ("来自手机", "很好来自手机啊", "很好啊"),
        ("phone sorry", "From my phone, sorry.", "From my."),
    ],
)
def test_a_phrase(phrase, text, left):
    assert Removal.of_phrase(phrase, [text]).apply(text) == left


@pytest.mark.parametrize(
    ("pattern", "text", "left"),
    [
        ("^From:.*$", "From: Ann\nFar from here\nFrom: Bo", "\nFar from here\n"),
        (r"^From:.*\n", "To: Bo\r\nFrom: Ann\r\nHello", "To: Bo\r\nHello"),
        (r"#\d{7}", "Ticket #1234567 is late", "Ticket is late"),
        (r"\s*SIG\s*", "one\nSIG\ntwo", "one\ntwo"),
        (r"^\w+ ", "only the first goes", "the first goes"),
        (r"\n", "one.\n\nTwo,\nthree\n", "one. Two, three"),
        (r"\n", "one.\r\n\r\nTwo", "one. Two"),
        (r"\t", "a:\t(b) \tc", "a: (b) c"),
        (r"x*", "a  b", "a  b"),
        (r"\s+\Z", "end \n", "end"),
    ],
)
def test_a_pattern(pattern, text, left):
    assert Removal.of_pattern(pattern).apply(text) == left


def test_a_pattern_is_not_taken_for_its_words():
    with pytest.raises(InputError, match="use --remove-pattern"):
        Removal.of_phrase("^From:.*$", ["From: Ann", "far from here"])
