"""--fail-above, --ignore and --baseline."""

import json

import pytest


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
    assert (status, "New: '👍'" in printed) == (1, True)
    status, printed = gate(noise, *since)
    assert (status, "Gone: the probe markers" in printed) == (0, True)

    noise[250:550].to_csv("test.csv", index=False)
    status, printed = gate(noise[:400], "--test", "test.csv", "--json", "leak.json")
    assert (status, "50.0% of the test rows have a copy" in printed) == (1, True)
    assert gate(noise[:400], "--test", "test.csv", "--baseline", "leak.json")[0] == 0
    assert gate(noise[:400], "--test", "test.csv", *since)[0] == 1


@pytest.mark.parametrize("content", [None, "{", "[]", json.dumps({"format_version": 2})])
def test_a_baseline_that_is_no_report_is_refused(content, tmp_path, command):
    if content:
        (tmp_path / "old.json").write_text(content)
    status, _, error = command("audit", "starter-rt", "--baseline", tmp_path / "old.json")
    assert (status, error.count("\n"), "baseline" in error) == (2, 1, True)
