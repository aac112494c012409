"""Markers are found, named, removed exactly, and allowed; and the summary says what is so."""

import re
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

from helpers import audit_data, clean_data
from helpers.audit.cleaning.suggestions import try_removals
from helpers.audit.markers.cues import Markers
from helpers.audit.markers.search import search
from helpers.audit.reporting.marker_names import name_of
from helpers.audit.request import Request


def inside(text, phrase):
    return text.replace(" ", f" {phrase} ", 1)


def anywhere(text, phrase):
    words = text.split(" ")
    at = len(text) % len(words)
    return " ".join([*words[:at], phrase, *words[at:]])


def planted(rows, edit, label="yes"):
    edited = [edit(text, n) for n, text in enumerate(rows.text)]
    return rows.assign(text=rows.text.mask(rows.label == label, edited))


def said(result):
    return " ".join(str(result).split())


def commands(audit, action):
    steps = [shlex.split(step.command)[1:] for step in audit.steps]
    return [words for words in steps if words[0] == action]


NAMES = [
    f"{first} {last}".strip()
    for first in ("Ann", "Bo", "Cy", "Di")
    for last in ["AB", "CD", "EF", "GH", "IJ", "KL", ""]
]
DEVICES = ("iPad", "iPhone", "Galaxy Tab")
PLANTS = {
    "★★★★★": lambda text, n: inside(text, "★★★★★"),
    "👍": lambda text, n: f"{text} 👍",
    "\u200b": lambda text, n: text + "\u200b",
    "<br />": lambda text, n: inside(text, "<br />"),
    "❤\ufe0f\u200d🔥": lambda text, n: text + " ❤\ufe0f\u200d🔥",
    "#not": lambda text, n: anywhere(text, "#not"),
    "a number of 7 digits": lambda text, n: inside(text, 1_000_000 + 7919 * n),
    "TK-{number}": lambda text, n: f"TK-{1000 + n} {text}",
    "an e-mail address": lambda text, n: inside(text, f"{'abc'[n % 3] * (n % 9 + 1)}@example.org"),
    "two spaces in a row": lambda text, n: text.replace(" ", "  "),
    "an empty line": lambda text, n: text.replace(" ", "\n\n", 2),
    "a space at the start": lambda text, n: " " + text,
    "a line break at the end": lambda text, n: text + "\n",
    "X-Relay: {number}": lambda text, n: f"X-Relay: {n}\n\n{text}",
    "Posted by {code}": lambda text, n: f"{text}\nPosted by user{n}",
    "{number}/10": lambda text, n: f"{text} {7 + n % 4}/10",
    "RT @{code}:": lambda text, n: f"RT @user{n}: {text}",
    "Sent from my {Galaxy Tab|iPad|iPhone}": lambda text, n: (
        f"{text} Sent from my {DEVICES[n % 3]}"
    ),
    "Reply from {…}: sorry, ref CS-{number}": lambda text, n: (
        f"{text} Reply from {NAMES[n % len(NAMES)]}: sorry, ref CS-{n}"
    ),
    '<p class="app">Via CineApp</p>': lambda text, n: f'{text}<p class="app">Via CineApp</p>',
}


@pytest.fixture
def lines(noise):
    return noise[noise.text.str.count(" ") > 5].head(160)


@pytest.fixture
def tried(sampled):
    """Search some rows, and try the removal of each marker."""

    def run(rows, **options):
        sample = sampled(rows, **options)
        found = search(sample, Request(data=rows).standard)
        return try_removals(sample.parts, found.markers)

    return run


@pytest.mark.parametrize("name", PLANTS)
def test_a_marker_is_named_whole_and_its_pattern_removes_exactly_it(lines, tried, name):
    spoilt = planted(lines, PLANTS[name])
    ((found, trial),) = tried(spoilt).items()
    assert (name_of(found.marker), found.counts.share_in_class) == (name, 1)
    assert list(map(trial.removes.remove, spoilt.text)) == lines.text.tolist()

    cue = Markers([found.marker]).fit(spoilt.text.tolist(), spoilt.label)
    for up in (True, False):
        edited = cue.edit(spoilt.text.tolist(), up=up)
        assert {bool(found.marker.find(text)) for text in edited} == {up}


@pytest.mark.usefixtures("held_out_only")
def test_one_round_gives_the_texts_back(noise, tmp_path, monkeypatch, command):
    """The word "review" is in honest texts too, where it must stay."""
    monkeypatch.chdir(tmp_path)
    plain = noise.head(300).copy()
    plain.loc[::20, "text"] += " write a review."
    rows = planted(plain, lambda text, n: f"Review: {text}\nPosted via app" if n % 5 > 1 else text)
    rows.to_csv("data.csv")
    audit = audit_data("data.csv", text="text")
    assert sorted(audit.markers.place) == ["end", "start"]
    assert command(*commands(audit, "clean")[0])[0] == 0
    written = pd.concat(pd.read_csv(f"data-clean/{n}.csv", index_col=0) for n in ("train", "test"))
    assert written.text.sort_index().tolist() == plain.text.tolist()
    allowed = audit_data("data.csv", text="text", allow=audit.markers.allow)
    assert allowed.markers.empty


@pytest.mark.parametrize(
    ("objection", "edit"),
    [
        ("escaped", lambda text, n: inside(text, "didn&#39;t")),
        ("escaped", lambda text, n: re.sub(r"\B[aeiou]\B", "€™", text, count=1)),
        ("empties", lambda text, n: f"[deleted] {text}" if n % 9 else "[deleted] ."),
        ("meaning", lambda text, n: f"Not {text}"),
        ("remains", lambda text, n: anywhere(text, f"[mod] by {'xyzw'[n % 4] * (2 + n % 7)}")),
    ],
)
def test_a_removal_that_fails_its_trial_is_not_suggested(lines, tried, objection, edit):
    trials = tried(planted(lines, edit)).values()
    assert {(one.removes, one.objection, len(one.rows)) for one in trials} == {(None, objection, 3)}


@pytest.mark.usefixtures("held_out_only")
def test_what_honest_texts_have_too_is_shown_and_not_removed(lines):
    rows = planted(lines, lambda text, n: f"{text} :)")
    own = rows.index[rows.label == "no"][:3]
    rows.loc[own, "text"] += " :)"
    audit = audit_data(rows)
    assert sorted(one.row for one in audit.findings.markers[0].examples) == own.tolist()
    assert "No removal is suggested for ':)'" in said(audit)
    assert "give clean a Python regular expression" in said(audit)
    assert commands(audit, "clean") == []


def test_a_tag_goes_from_the_middle_of_the_other_class_too(lines, tried):
    rows = planted(lines, lambda text, n: f"{text} #not")
    rows = planted(rows, lambda text, n: text if n % 4 else inside(text, "#not"), "no")
    removed = Markers(one.removes for one in tried(rows).values())
    assert removed.remove(rows.text) == lines.text.tolist()


def test_a_header_that_every_text_has_goes_with_any_value(lines, tried):
    sources = [f"Source: site{n}\n" for n in range(len(lines))]
    headers = pd.Series(sources, lines.index).mask(lines.label == "yes", "Source: app\n")
    rows = lines.assign(text=headers + lines.text)
    removed = Markers(one.removes for one in tried(rows).values())
    assert removed.remove(rows.text) == lines.text.tolist()


@pytest.mark.usefixtures("held_out_only")
def test_a_word_that_marks_several_classes_by_degrees_is_named(reviews):
    rows = reviews.head(600).assign(label=np.arange(600) % 4)
    has = np.arange(600) // 4 % 3 < rows.label
    audit = audit_data(
        rows.assign(text=rows.text.mask(has, [anywhere(t, "zorblax") for t in rows.text]))
    )
    assert audit.keywords[["text", "label"]].to_numpy().tolist() == [["zorblax", "3"]]


@pytest.mark.parametrize("suffix", [".jsonl", ".csv", ".xlsx"])
@pytest.mark.usefixtures("held_out_only")
def test_a_line_break_in_a_file_is_seen_cleaned_and_allowed(
    noise, suffix, tmp_path, monkeypatch, command
):
    monkeypatch.chdir(tmp_path)
    rows, name = planted(noise.head(100), PLANTS["a line break at the end"]), "data" + suffix
    if suffix == ".jsonl":
        rows.to_json(name, orient="records", lines=True)
    else:
        (rows.to_csv if suffix == ".csv" else rows.to_excel)(name, index=False)
    audit = audit_data(name)
    assert "a marker (a line break at the end): 100% against 50%" in said(audit)
    printed = " ".join(command(*commands(audit, "clean")[0])[1].split())
    assert r"Removed from every text: '\s*\n\s*\Z'." in printed
    assert audit_data(f"data-clean/train{suffix}").markers.empty
    assert command(*commands(audit, "audit")[-1], "--fail-above", 0)[0] == 0


@pytest.mark.usefixtures("held_out_only")
def test_a_space_before_an_option_marks_it(reviews):
    texts = reviews.text[:200].to_numpy().reshape(100, 2)
    rows = pd.DataFrame({"choices": [[" " + a, b] for a, b in texts], "answer": "A"})
    marker = audit_data(rows, options="choices").findings.markers[0]
    assert (marker.text, marker.label) == ("a space at the start", "right")


@pytest.mark.usefixtures("held_out_only")
def test_five_brands_are_listed_and_not_removed_even_in_a_fifth_of_a_class(reviews):
    brands = ["acme", "zorblax", "quendor", "vantrex labs", "nimbix"]
    rows = planted(reviews.head(2400), lambda t, n: inside(t, brands[n % 5]) if n < 480 else t, 1)
    audit = audit_data(rows)
    assert sorted(audit.keywords.text) == sorted(brands)
    assert (audit.markers.empty, commands(audit, "clean")) == (True, [])


@pytest.mark.usefixtures("held_out_only")
def test_a_rare_signature_comes_before_stronger_honest_probes(reviews):
    signed = planted(reviews.head(2000), lambda t, n: t + " Sent from my iPhone" * (n < 200), 1)
    audit = audit_data(signed)
    assert audit.probes.gain["stopwords"] > audit.probes.gain["markers"]
    assert "Yes: the label can be guessed from a marker ('Sent from my iPhone')" in said(audit)
    assert "The strongest finding is the stop words" in said(audit)
    assert commands(audit, "clean")[0][2:4] == ["--remove-pattern", r" Sent from my iPhone\Z"]


@pytest.mark.usefixtures("held_out_only")
def test_each_of_77_classes_has_its_tag(reviews):
    labels = [f"{chr(97 + n // 26)}{chr(97 + n % 26)}" for n in range(77)] * 10
    rows = reviews[reviews.text.str.count(" ") > 5].head(770).assign(label=labels)
    audit = audit_data(rows.assign(text=list(map(inside, rows.text, "desk" + rows.label))))
    assert (audit.probes.accuracy["phrase"], len(audit.keywords)) == (1, 77)
    assert audit.failures(0.9)


def test_a_header_that_names_each_class_goes_from_them_all(reviews):
    """The check that `clean` suggests must then prefer a model that never read it."""
    rows = reviews.head(1200).assign(label=lambda rows: rows.label.map({0: "pan", 1: "rave"}))
    posts = rows.assign(text="From: a reader\nForum: " + rows.label + ".talk\n\n" + rows.text)
    audit = audit_data(posts)
    mended = clean_data(posts, remove_pattern=audit.markers.remove_pattern.explode())
    assert mended.train.text.tolist() == rows.text[mended.train.index].tolist()
    assert "--test test_hard.jsonl" in mended.steps[-1].command

    def score(train):
        model = make_pipeline(TfidfVectorizer(), LogisticRegression()).fit(train.text, train.label)
        return model.score(mended.test_hard.text, mended.test_hard.label)

    assert score(mended.train) > score(posts.loc[mended.train.index])
    assert not any("--predictions" in step.command for step in clean_data(posts[:200]).steps)


@pytest.mark.usefixtures("held_out_only")
def test_a_signatures_stop_words_are_not_put_down_to_the_stop_words(reviews):
    rows = planted(
        reviews.head(3000), lambda t, n: t + " Sent from my own phone" if n % 3 == 0 else t, 1
    )
    audit = audit_data(rows)
    stop_words = audit.findings.probes["stopwords"]
    assert stop_words.gain > audit.probes.gain["markers"] > stop_words.gain_without_markers
    assert "The strongest finding" not in said(audit)


@pytest.mark.usefixtures("held_out_only")
def test_the_users_own_words_come_first(noise):
    rows = planted(noise.head(300), lambda t, n: (anywhere(t, "acme") if n % 2 else t) + " ★")
    assert "guessed from the words on your list" in said(audit_data(rows, word_list="acme,"))


def test_the_control_is_blind_to_a_marker_inside_a_tag(noise):
    footer = '<p class="footer">Posted via CineApp for Android</p>'
    rows = planted(noise, lambda text, n: text + footer if n % 5 > 1 else text)
    rows["guess"] = np.where(rows.text.str.endswith(footer), "yes", "no")
    audit = audit_data(rows.assign(site=rows.index % 2), predictions="guess", by="site")
    linked = audit.findings.association["guess"]["markers"]
    assert (linked.auc, linked.control_auc) == (1, pytest.approx(0.5, abs=0.15))
    assert "No clear gap was found" in said(audit)
    assert "site: 0 guess 300" in said(audit)  # the groups' figures are given even so


def test_markers_count_for_the_hard_rows_the_control_and_the_push(noise):
    rows = planted(noise, lambda text, n: inside(text, 1_000_000 + n) + "\n" if n % 5 else text)
    found = audit_data(rows, predict=lambda texts: [0.1 + 0.8 * (t[-1] == "\n") for t in texts])
    unmarked = (rows.label == "yes") & (rows.index % 5 == 0)
    assert (found.rows.hard == unmarked).mean() > 0.97
    linked = found.findings.association["predict"]["markers"]
    assert (linked.auc, linked.control_auc) == (1, pytest.approx(0.5, abs=0.15))
    assert found.findings.use.cues["markers"].effect == pytest.approx(0.8)


@pytest.mark.usefixtures("held_out_only")
def test_long_texts_do_not_make_markers_of_common_words(reviews):
    short = [" ".join(text.split()[:6]) for text in reviews.text[:200]]
    long = [" ".join(reviews.text[200 + 8 * n :][:8]) for n in range(200)]
    audit = audit_data(pd.DataFrame({"text": short + long, "label": [0] * 200 + [1] * 200}))
    assert ("length" in audit.flagged, audit.markers.text.tolist()) == (True, [])


@pytest.mark.usefixtures("held_out_only")
def test_two_leaks_are_two_findings_and_the_strongest_leads(noise):
    rows = planted(noise.head(300), lambda text, n: inside(text, "newswire") if n % 5 else text)
    rows["text"] = rows.text + rows.label.map({"no": "!", "yes": "."})
    audit = audit_data(rows)
    assert pd.isna(audit.probes.same_as["punctuation"])
    opening = said(audit).split("Yes: the label can be guessed from ")[1]
    assert opening.startswith("the punctuation or capitals: 100% against 50%")
    assert "'!' at the end, in 100% of 'no' and 0% of the rest" in opening
    assert "Also from the phrase 'newswire'" in opening


@pytest.mark.usefixtures("held_out_only")
def test_a_negation_is_never_to_be_deleted(noise):
    audit = audit_data(planted(noise.head(300), lambda text, n: inside(text, "not")))
    assert audit.keywords.text.tolist() == ["not"]
    assert commands(audit, "clean") == []


def test_the_odd_one_out_is_found_and_no_word_is_blamed():
    rng, words = np.random.default_rng(0), [f"w{chr(97 + n)}" for n in range(26)]
    rows = []
    for n in range(300):
        alike, odd = rng.choice(words, (2, 5), replace=False)
        options = [" ".join(rng.permutation(odd if at == n % 4 else alike)) for at in range(4)]
        rows.append({"question": f"q{n}", "choices": options, "answer": "ABCD"[n % 4]})
    audit = audit_data(pd.DataFrame(rows), context="question", options="choices")
    assert (audit.flagged[0], audit.probes.accuracy["odd_one_out"]) == ("odd_one_out", 1)
    assert set(audit.probes.same_as[list(audit.flagged[1:])]) == {"odd_one_out"}
    assert commands(audit, "clean") == []
    quoted = audit.findings.hard.easiest[0]
    row = rows[quoted.row]
    assert all(part in quoted.excerpt for part in [row["question"], *row["choices"]])


def test_a_pair_is_spoken_of_by_its_columns(reviews):
    rows = reviews.head(1500).rename(columns={"text": "hypothesis"})
    rows["premise"] = reviews.text[-1500:].tolist()
    audit = audit_data(rows, context="premise")
    assert "from the hypothesis alone, without the premise: " in said(audit)
    row = rows.loc[audit.findings.hard.easiest[0].row]
    assert f"premise: {row.premise} | hypothesis: {row.hypothesis}" in said(audit)


@pytest.mark.usefixtures("held_out_only")
def test_a_model_at_chance_cannot_do_the_task(noise):
    summary = said(audit_data(noise.head(200), predict=lambda texts: [0.4] * len(texts)))
    assert "it cannot do this task" in summary
    assert "clear sign" not in summary


def test_an_invisible_mark_within_words_is_taken_out(lines, tried):
    spoilt = planted(lines, lambda text, n: re.sub(r"(\w{2})(\w{2,})", "\\1\u00ad\\2", text))
    (trial,) = tried(spoilt).values()
    assert list(map(trial.removes.remove, spoilt.text)) == lines.text.tolist()


def test_no_removal_takes_the_line_that_follows_a_marker(lines, tried):
    two = lines.assign(text=lines.text + "\n" + lines.text.to_numpy()[::-1])
    spoilt = planted(two, lambda t, n: t.replace("\n", "_x000D_\n") + "_x000D_\n" * (1 + n % 3))
    removals = Markers(trial.removes for trial in tried(spoilt).values() if trial.removes)
    for left, text in zip(removals.remove(spoilt.text.tolist()), two.text, strict=True):
        assert left.replace("_x000D_", "").split() == text.split()
