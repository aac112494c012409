from helpers import show, stats
from helpers.show import prose

GAP = stats.paired_t_test([0.9, 0.6, 0.7] * 10, [0.7, 0.7, 0.6] * 10)
SENTENCE = "{name} wins by {gap} points ({gap:p}), on {test_rows:,} rows."


def said(condition, monkeypatch, **options):
    shown = []
    monkeypatch.setattr(prose, "display", lambda bundle, **_: shown.append(bundle["text/markdown"]))
    show.finding(condition, SENTENCE, name="*A*", gap=GAP, test_rows=3000, **options)
    return shown


def test_a_true_finding_is_its_sentence_with_users_text_escaped(monkeypatch):
    assert said(True, monkeypatch) == [
        "&#42;A&#42; wins by +6.7 (+1.9 to +11.4) points (p = 0.0074), on 3,000 rows."
    ]


def test_a_false_one_gives_way_to_the_result_in_words(monkeypatch):
    assert said(False, monkeypatch) == [
        "In this run, gap is +6.7 (+1.9 to +11.4), gap has p = 0.0074 and test rows is 3,000."
    ]
    assert said(False, monkeypatch, otherwise="The lead of {name} is {gap:side}.") == [
        "The lead of &#42;A&#42; is clearly above zero."
    ]


def test_a_system_keeps_its_colour_in_any_company():
    alone, together = show.palette(["RIT-tiny"]), show.palette(["mine", "yours", "RIT-tiny"])
    assert alone["RIT-tiny"] == together["RIT-tiny"]
    assert len(set(together.values())) == 3
