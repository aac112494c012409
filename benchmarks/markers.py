"""Plant a marker in real texts, and see whether the audit names it first.

The peer is the ten words with the highest chi-squared. Two classes keep their real labels, and more
are dealt at random. Then the audit is run where it should keep quiet. By default each kind is
planted once, in a tenth of a class; --full tries every setting, and takes about ten minutes.
"""

import re
import sys
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.stats import binom
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import chi2

import helpers
from _shared import corpus_or_stand_in, report
from helpers.audit.reporting.probe_summary import leaders

ROWS = {2: 3_000, 10: 3_000, 77: 7_700}  # by the number of classes
SHARES, TARGET = (0.05, 0.1, 1), 0.95
BRANDS = ("Zorblax", "Quendor", "Vantrex")
rng = np.random.default_rng(0)


class Plant(NamedTuple):
    edit: Callable[[str, int], str]  # from a text and its class
    sign: str  # a pattern that the name of a right finding holds
    in_every_class: bool = False


def inside(text: str, phrase: str) -> str:
    words = text.split(" ")
    words.insert(rng.integers(1, max(len(words), 2)), phrase)
    return " ".join(words)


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


def trial(rows: pd.DataFrame, plant: Plant, share: float) -> dict[str, bool]:
    """Plant a marker in a share of class 1, or of every class, and ask both methods."""
    open_to_it = rows if plant.in_every_class else rows[rows.label == 1]
    chosen = open_to_it.groupby("label").sample(frac=share, random_state=rng)
    rows = rows.copy()
    rows.loc[chosen.index, "text"] = list(map(plant.edit, chosen.text, chosen.label))

    def is_right(name: str) -> bool:
        return bool(re.search(plant.sign, name, re.IGNORECASE))

    found = helpers.audit_data(rows).findings
    first = [found.probes[name].items for name in leaders(found)[:1]] or [found.markers]
    counter = CountVectorizer(binary=True)
    scores = chi2(counter.fit_transform(rows.text), rows.label)[0]
    top = counter.get_feature_names_out()[np.argsort(-scores)[:10]]
    return {
        "audit: first": bool(first[0]) and is_right(first[0][0].text),
        "audit: flagged": found.probes["markers"].flagged,
        "chi-squared: first": is_right(top[0]),
        "chi-squared: in ten": any(map(is_right, top)),
    }


def planted(full: bool) -> bool:
    corpora = {"short": "starter-rt", "long": "starter"}
    settings = product(corpora, ROWS, SHARES) if full else [("short", 2, 0.1), ("long", 10, 0.1)]
    results = []
    for length, classes, share in settings:
        corpus = helpers.load_corpus(corpora[length])
        pool = pd.concat([corpus.train, corpus.validation, corpus.test], ignore_index=True)
        for kind, plant in PLANTS.items():
            rows = pool[["text", "label"]].sample(ROWS[classes], random_state=rng)
            if classes > 2:
                rows["label"] = np.arange(len(rows)) % classes
            setting = {"kind": kind, "texts": length, "classes": classes, "share": share}
            results.append(setting | trial(rows, plant, share))
            print(*results[-1].values(), sep="\t", flush=True)
    table = pd.DataFrame(results).set_index(["kind", "texts", "classes", "share"])
    judged = table.query("share >= 0.1")
    print(table.groupby("share").mean().round(2).to_string())
    for factor in ("kind", "texts", "classes"):
        print(judged.groupby(factor, sort=False).mean().round(2).to_string())
    hits = judged["audit: first"]
    measured = f"{hits.sum()} of {len(hits)}"
    return report("named first, from a tenth up", measured, f"{TARGET:.0%}", hits.mean() >= TARGET)


def unedited() -> bool:
    met = True
    for name in ("imdb", "rt", "sst", "yelp-sample"):
        found = helpers.audit_data(corpus_or_stand_in(name, "starter-rt").train).markers.text
        met &= report(f"markers in {name}", str(found.tolist()), "none", found.empty)
    return met


def shuffled(trials: int) -> bool:
    """Count the audits that flag a probe, or list a marker or a phrase, when labels are random."""
    pools = [helpers.load_corpus(name).train for name in ("starter-rt", "starter")]
    alarms = markers = 0
    for seed in range(trials):
        rows = pools[seed % 2].sample(600, random_state=seed)
        classes = 2 if seed % 4 < 2 else 10  # so that each pool is tried with both
        labels = np.random.default_rng(seed).permutation(len(rows)) % classes
        found = helpers.audit_data(rows.assign(label=labels), seed=seed).findings
        if found.flagged or found.markers or found.words:
            alarms += 1
        if found.markers:
            markers += 1
    measured = f"{alarms} of {trials}, and {markers} with a marker"
    return report("false alarms", measured, "5%", alarms <= binom.ppf(0.975, trials, 0.05))


if __name__ == "__main__":
    full = "--full" in sys.argv
    sys.exit(0 if all([planted(full), unedited(), shuffled(60 if full else 20)]) else 1)
