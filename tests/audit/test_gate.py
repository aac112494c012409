"""--fail-above, --ignore and --baseline."""

import json

import pytest

from helpers import audit_data


def marked(rows, symbol, tenths):
    chosen = (rows.label == "yes") & (rows.index % 10 < tenths)
    return rows.assign(text=rows.text.mask(chosen, rows.text.str.replace(" ", f" {symbol} ", n=1)))


@pytest.mark.usefixtures("held_out_only")
def test_the_gate(noise, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)

    def gate(rows, *options):
        rows.to_csv("data.csv", index=False)
        status, printed, error = command("audit", "data.csv", "--fail-above", 0.1, *options)
        return status, " ".join((printed + error).split())

    def stars(every):
        return marked(noise, "★", every)

    assert gate(stars(5), "--json", "old.json")[0] == 1
    assert gate(stars(5), "--ignore", "markers")[0] == 0
    assert gate(stars(5), "--ignore", "marker")[0] == 2
    since = ("--baseline", "old.json")
    status, printed = gate(stars(5)[20:], *since)
    assert (status, "Nothing is new" in printed) == (0, True)
    status, printed = gate(stars(10), *since)
    assert (status, "Worse: the probe markers" in printed) == (1, True)
    status, printed = gate(marked(stars(5), "👍", 5), *since)
    assert (status, "New: '👍 ★'" in printed) == (1, True)
    status, printed = gate(noise, *since)
    assert (status, "Gone: the probe markers" in printed) == (0, True)


def test_the_gate_on_a_leak(noise, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)

    def gate(rows, *options):
        rows.to_csv("data.csv", index=False)
        status, printed, error = command("audit", "data.csv", "--fail-above", 0.1, *options)
        return status, " ".join((printed + error).split())

    assert gate(noise[:200], "--json", "old.json")[0] == 0
    since = ("--baseline", "old.json")
    noise[250:550].to_csv("test.csv", index=False)
    status, printed = gate(noise[:400], "--test", "test.csv", "--json", "leak.json")
    assert (status, "50.0% of the test rows have a copy" in printed) == (1, True)
    assert gate(noise[:400], "--test", "test.csv", "--baseline", "leak.json")[0] == 0
    assert gate(noise[:400], "--test", "test.csv", *since)[0] == 1


@pytest.mark.parametrize(
    ("signed_in_test", "said"), [(None, "do not bear it out"), ("no", "have it reversed")]
)
@pytest.mark.parametrize("sign", ["{} Sent from my phone", "newswire"], ids=["marker", "word"])
def test_a_signature_in_the_training_rows_fails_whatever_the_test_rows_have(
    noise, sign, signed_in_test, said
):
    def signed(rows, label):
        texts = [
            sign.format(text) if "{" in sign else inside(text, sign, n)
            for n, text in enumerate(rows.text)
        ]
        return rows.assign(text=rows.text.mask(rows.label == label, texts))

    audit = audit_data(signed(noise[:200], "yes"), test=signed(noise[200:300], signed_in_test))
    assert any(sign.strip("{} ") in reason for reason in audit.failures(0.05))
    assert f"The test rows {said}" in " ".join(str(audit).split())


def inside(text, word, n):
    words = text.split()
    at = n % len(words)
    return " ".join([*words[:at], word, *words[at:]])


@pytest.mark.parametrize("content", [None, "{", "[]", json.dumps({"format_version": 2})])
def test_a_baseline_that_is_no_report_is_refused(content, tmp_path, command):
    if content:
        (tmp_path / "old.json").write_text(content)
    status, _, error = command("audit", "starter-rt", "--baseline", tmp_path / "old.json")
    assert (status, error.count("\n"), "baseline" in error) == (2, 1, True)
