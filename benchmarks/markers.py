"""Plant something in real texts. Is it named first, and does one round of cleaning undo it?

cycle   Plant, audit, run the printed command, and compare with the texts as they were.
named   Is the plant the first marker or, if there is none, the first plain word? The peer is
        chi-squared. Two classes keep their real labels, and more are dealt at random.
quiet   The audit is run where it should find nothing.

Name some of these to run only them. --full tries every setting of the last two.
"""

import contextlib
import io
import json
import re
import shlex
import sys
import tempfile
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from _plants import FRESH, KNOWN, LATER, inside, rng
from scipy.stats import binom
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2

import helpers
from _shared import corpus_or_stand_in, report
from helpers import cli
from helpers.audit.cleaning.removing import FORMULA_STARTS
from helpers.audit.markers.search import search
from helpers.audit.reporting.marker_names import name_of
from helpers.audit.request import Request
from helpers.audit.sampling.reading import read_inputs
from helpers.audit.sampling.saved_texts import saved_texts
from helpers.audit.sampling.splitting import draw_sample

CYCLE_ROWS, CYCLE_SHARE, RESTORED = 1_500, 0.6, 0.9
ROWS = {2: 3_000, 10: 3_000, 77: 7_700}  # by the number of classes
SHARES, NAMED = (0.1, 1), 0.95
BRANDS = ("Zorblax", "Quendor", "Vantrex")


def run(*words: str) -> str:
    printed, errors = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(printed), contextlib.redirect_stderr(errors):
        status = cli.main(list(words))
    assert status == 0, errors.getvalue()
    return printed.getvalue()


def after_one_round(rows: pd.DataFrame) -> pd.Series:
    """Give the texts that the audit's own command leaves, by the rows' `id`."""
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        rows.to_json("data.jsonl", orient="records", lines=True)
        steps = json.loads(run("audit", "data.jsonl", "--json", "-"))["next"]
        commands = [shlex.split(step["command"])[1:] for step in steps]
        for words in [words for words in commands if words[0] == "clean"]:
            run(*words)
            files = (f"data-clean/{side}.jsonl" for side in ("train", "test"))
            rows = pd.concat(pd.read_json(file, lines=True, dtype=False) for file in files)
    return rows.set_index("id").text


def cycle() -> bool:
    """A plant is undone if every text that had it is as it was.

    That is counted twice: character for character, and letting a text lose the white space that it
    had at its own ends, which goes with a marker beside it.
    """
    pool = corpus_or_stand_in("yelp-sample", "starter").train
    plain = pool.text.sample(CYCLE_ROWS, random_state=0).reset_index(drop=True)
    # `clean` puts an apostrophe before a text that it would leave beginning like a formula.
    guarded = plain.mask(plain.str.startswith(FORMULA_STARTS), "'" + plain)
    results = []
    for kind, plant in (KNOWN | LATER | FRESH).items():
        labels = rng.permutation(CYCLE_ROWS) % 2
        chosen = (labels == 1) & (rng.random(CYCLE_ROWS) < CYCLE_SHARE)
        texts = plain.mask(chosen, plain[chosen].map(plant))
        rows = pd.DataFrame({"id": plain.index, "text": texts, "label": labels})
        left = after_one_round(rows).reindex(plain.index)
        exact = (left == plain) | (left == guarded)
        restored = exact | (left == plain.str.strip())
        changed = (left != plain)[~chosen].sum()
        results.append((kind, exact[chosen].mean(), restored[chosen].mean(), changed))
        print(
            "{}\t{:.1%} exact\t{:.1%} restored\t{} honest changed".format(*results[-1]), flush=True
        )
    table = pd.DataFrame(results, columns=["kind", "exact", "restored", "changed"])
    undone, changed = table.restored == 1, table.changed.sum()
    measured = f"{undone.sum()} of {len(table)}, and {sum(table.exact == 1)} exactly"
    met = report("undone in one round", measured, f"{RESTORED:.0%}", undone.mean() >= RESTORED)
    return report("honest texts changed", str(changed), "none", changed == 0) and met


def names(rows: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Name the markers and the plain words, as an audit does, but without fitting its probes."""
    request = Request(data=rows)
    tables = [one.data for one in read_inputs(request)]
    found = search(draw_sample(tables, list(map(saved_texts, tables)), request), request.standard)
    return [name_of(one.marker) for one in found.markers], [one.text for one in found.keywords]


class Plant(NamedTuple):
    edit: Callable[[str, int], str]  # from a text and its class
    sign: str  # a pattern that the name of a right finding holds
    in_every_class: bool = False


def tag(label: int) -> str:
    return f"desk{chr(97 + label // 26)}{chr(97 + label % 26)}"


PLANTS = {
    "one phrase": Plant(lambda text, _: f"{text} Sent from my iPhone", "sent|iphone"),
    "several": Plant(lambda text, _: inside(text, rng.choice(BRANDS)), "|".join(BRANDS)),
    "one for each class": Plant(lambda text, label: inside(text, tag(label)), "desk..", True),
    "symbol": Plant(lambda text, _: inside(text, "★★★★★"), "★"),
    "shape": Plant(
        lambda text, _: inside(text, str(rng.integers(10**6, 10**7))), r"7 digits|\d{7}"
    ),
    "white space": Plant(lambda text, _: text + "\n", "line break"),
    "header line": Plant(lambda text, _: f"X-Relay: {rng.bytes(4).hex()}\n{text}", "relay"),
}


def by_degrees(rows: pd.DataFrame, share: float) -> pd.DataFrame:
    """Plant a word in none of the first class, in a share of the last, and evenly between."""
    chosen = rng.random(len(rows)) < share * rows.label / rows.label.max()
    return rows.assign(text=rows.text.mask(chosen, rows.text.map(lambda t: inside(t, BRANDS[0]))))


def in_a_class(rows: pd.DataFrame, plant: Plant, share: float) -> pd.DataFrame:
    """Plant a marker in a share of class 1, or of every class."""
    open_to_it = rows if plant.in_every_class else rows[rows.label == 1]
    chosen = open_to_it.groupby("label").sample(frac=share, random_state=rng)
    rows = rows.copy()
    rows.loc[chosen.index, "text"] = list(map(plant.edit, chosen.text, chosen.label))
    return rows


def trial(rows: pd.DataFrame, sign: str) -> dict[str, bool]:
    def is_right(name: str) -> bool:
        return bool(re.search(sign, name, re.IGNORECASE))

    markers, keywords = names(rows)
    counter = CountVectorizer(binary=True)
    scores = chi2(counter.fit_transform(rows.text), rows.label)[0]
    top = counter.get_feature_names_out()[np.argsort(-scores)[:10]]
    return {
        "audit: first": any(map(is_right, [*markers, *keywords][:1])),
        "chi-squared: first": is_right(top[0]),
        "chi-squared: in ten": any(map(is_right, top)),
    }


def named(full: bool) -> bool:
    corpora = {"short": "starter-rt", "long": "starter"}
    settings = product(corpora, ROWS, SHARES) if full else [("short", 2, 0.1), ("long", 10, 0.1)]
    results = []
    for length, classes, share in settings:
        corpus = helpers.load_corpus(corpora[length])
        pool = pd.concat([corpus.train, corpus.validation, corpus.test], ignore_index=True)
        for kind, plant in [*PLANTS.items(), ("by degrees", None)]:
            rows = pool[["text", "label"]].sample(ROWS[classes], random_state=rng)
            if classes > 2:
                rows["label"] = np.arange(len(rows)) % classes
            setting = {"kind": kind, "texts": length, "classes": classes, "share": share}
            if plant:
                results.append(setting | trial(in_a_class(rows, plant, share), plant.sign))
            else:
                results.append(setting | trial(by_degrees(rows, share), BRANDS[0]))
            print(*results[-1].values(), sep="\t", flush=True)
    table = pd.DataFrame(results).set_index(["kind", "texts", "classes", "share"])
    print(table.groupby("kind", sort=False).sum().to_string())
    hits = table.query("kind != 'by degrees'")["audit: first"]
    return report(
        "named first", f"{hits.sum()} of {len(hits)}", f"{NAMED:.0%}", hits.mean() >= NAMED
    )


def unedited() -> bool:
    met = True
    for name in ("imdb", "rt", "sst", "yelp-sample"):
        found, _ = names(corpus_or_stand_in(name, "starter-rt").train)
        met &= report(f"markers in {name}", str(found), "none", not found)
    yelp = corpus_or_stand_in("yelp-sample", "starter").train
    found = [one for seed in range(10) for one in names(yelp.sample(4_000, random_state=seed))[0]]
    return report("markers in ten samples of 4,000", str(found), "none", not found) and met


def shuffled(trials: int) -> bool:
    """Count the audits that flag a probe, or list a marker or a phrase, when labels are random."""
    pools = [helpers.load_corpus(name).train for name in ("starter-rt", "starter")]
    alarms = markers = 0
    for seed in range(trials):
        rows = pools[seed % 2].sample(600, random_state=seed)
        classes = 2 if seed % 4 < 2 else 10  # so that each pool is tried with both
        labels = np.random.default_rng(seed).permutation(len(rows)) % classes
        found = helpers.audit_data(rows.assign(label=labels), seed=seed).findings
        if found.flagged or found.markers or found.keywords or found.words:
            alarms += 1
        if found.markers:
            markers += 1
    measured = f"{alarms} of {trials}, and {markers} with a marker"
    return report("false alarms", measured, "5%", alarms <= binom.ppf(0.975, trials, 0.05))


if __name__ == "__main__":
    full = "--full" in sys.argv
    parts = {
        "cycle": cycle,
        "named": lambda: named(full),
        "quiet": lambda: all([unedited(), shuffled(60 if full else 20)]),
    }
    chosen = [name for name in parts if name in sys.argv] or parts
    sys.exit(0 if all([parts[name]() for name in chosen]) else 1)  # noqa: C419, so that all run
