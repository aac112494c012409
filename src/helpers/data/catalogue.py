"""The named corpora, and how the paper splits and labels each."""

import random
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import pandas as pd

from helpers.data import counterfactual, tasks, wild
from helpers.data.rows import cut
from helpers.data.sources import pinned_file, read_split, starter_rows
from helpers.disk import DATA_VARIABLE
from helpers.errors import InputError, Unavailable

SPLITS = ("train", "validation", "test")
PAPER_CORPORA = ("imdb", "rt", "twitter", "sst", "yelp-sample", "boolq")
_POSITIVE_EMOTIONS = (1, 2, 5)  # joy, love and surprise, against sadness, anger and fear

_NLI = ("entailment", "neutral", "contradiction")  # as the hub numbers them
# Written and labelled by a language model, for the view dial.
_INVENTED = (
    ("The plot is slight but it is a pleasure to be with these people for an hour", 1),
    ("I had been waiting for this all week and it was over before it got going", 0),
    ("She has made a strange little film about her father and the town he left", 1),
    ("We sat by the door and they brought us the soup when we had asked for the fish", 0),
)

_WRITERS = ("person", "machine")

_SNLI = ("contradiction", "entailment", "neutral")
_SNLI_FILES = {
    "train": ("train.tsv", "016b1657b1c0eb89e163aa194e5e2da6ca890fd6e97ee42c33de914e7e0a7ce6"),
    "validation": ("dev.tsv", "27ef042f87b7181c79609b56734caed8fb9c09ba2627d0fe876f7248141fdff7"),
    "test": ("test.tsv", "07154b31ea7cf1bb0ac33e37bec143b928edbf2c964a73988973e5c0fe039b07"),
}


@dataclass(frozen=True)
class Entry:
    """How to read a corpus, and whatever is special about it.

    Attributes
    ----------
    read
        Gives one split, from its name and the mirror folder if there is one.
    long, large : bool
        Its texts run to paragraphs, or its test split to tens of thousands of them. Costly
        evaluations then take a sample.
    tests_on_validation : bool
        Its validation split doubles as its test split, so nothing may be tuned on it.
    stands_in_for : str, optional
        It is an undistributed sample of this corpus, which only a mirror folder can supply.
    contexts : tuple of str
        The columns that a text is read with, such as its premise.
    choices : bool
        Its rows are the options of questions: see `helpers.data.tasks`.
    language : str
        The name of its stop-word list.
    has_copies : bool
        It is a user's file, in which different rows had to be kept on one side of the split.
    """

    read: Callable[[str, Path | None], pd.DataFrame]
    classes: tuple[str, ...] = ("negative", "positive")
    splits: tuple[str, ...] = SPLITS
    long: bool = False
    large: bool = False
    tests_on_validation: bool = False
    stands_in_for: str | None = None
    contexts: tuple[str, ...] = ()
    choices: bool = False
    language: str = "english"
    has_copies: bool = False

    @property
    def has_validation(self) -> bool:
        """Whether it has rows to tune on that are neither trained nor tested on."""
        return "validation" in self.splits and not self.tests_on_validation

    @property
    def distinct_splits(self) -> list[str]:
        """The splits that together hold each row once."""
        return [name for name in self.splits if name != "validation" or self.has_validation]


def _hub(
    hub_id: str, config: str | None, split: str, mirror: Path | None, **columns: str
) -> pd.DataFrame:
    raw, columns = read_split(hub_id, config, split, mirror).to_pandas(), {"text": "text"} | columns
    where = f"The {split} split of {hub_id}"
    if missing := sorted({*columns.values(), "label"} - set(raw.columns)):
        raise InputError(f"{where} has no column {missing[0]!r}.")
    rows = raw[[*columns.values(), "label"]].set_axis([*columns, "label"], axis="columns")
    if rows.empty or rows.isna().any(axis=None) or not pd.api.types.is_integer_dtype(rows["label"]):
        raise InputError(f"{where} must have a text and a whole-number label in every row.")
    if "context" in rows and rows["label"].max() >= 0:  # in SNLI, -1 says that annotators disagreed
        rows = rows[rows["label"] != -1]
    refuse_hidden_labels(rows["label"], where)
    return rows


def refuse_hidden_labels(labels: pd.Series, where: str) -> None:
    """Refuse a split whose labels the hub withholds, which it marks with -1."""
    if (labels == -1).any():
        raise InputError(f"{where} has hidden labels (-1), so nothing can be scored on it.")


def _with_validation(
    hub_id: str, config: str | None, split: str, mirror: Path | None
) -> pd.DataFrame:
    if split == "test":
        return _hub(hub_id, config, split, mirror)
    return cut(_hub(hub_id, config, "train", mirror), [0.8])[SPLITS.index(split)]


def _imdb(split: str, mirror: Path | None) -> pd.DataFrame:
    rows = _with_validation("stanfordnlp/imdb", "plain_text", split, mirror)
    if split == "validation":
        return rows.assign(reserved=counterfactual.is_reserved(rows["text"]))
    return rows


def _yelp(split: str, mirror: Path | None) -> pd.DataFrame:
    rows = _with_validation("fancyzhx/yelp_polarity", "plain_text", split, mirror)
    # The hub's copy spells a line break as backslash and n, which would turn "The" into "nthe".
    return rows.assign(text=rows["text"].str.replace("\\n", "\n", regex=False))


def _yelp_sample(split: str, mirror: Path | None) -> pd.DataFrame:
    if mirror is None:
        raise Unavailable(
            "yelp-sample is not distributed: it stands in for yelp in the recorded results. Use "
            f"the corpus 'yelp', from the hub or a mirror folder (data_dir or {DATA_VARIABLE})."
        )
    return _with_validation("yelp-sample", None, split, mirror)


def _twitter(split: str, mirror: Path | None) -> pd.DataFrame:
    rows = _hub("dair-ai/emotion", "split", split, mirror)
    rows = rows.assign(label=rows["label"].isin(_POSITIVE_EMOTIONS).astype(int))
    if split != "test":
        return rows
    positive, negative = rows[rows["label"] == 1], rows[rows["label"] == 0]
    kept = random.Random(100).sample(range(len(negative)), min(len(positive), len(negative)))
    return pd.concat([positive, negative.iloc[kept]])


def _boolq(split: str, mirror: Path | None) -> pd.DataFrame:
    # The test labels are hidden, so validation doubles as test. The passage is not used.
    source = "train" if split == "train" else "validation"
    return _hub("aps/super_glue", "boolq", source, mirror, text="question")


def _snli_sample(split: str, mirror: Path | None) -> pd.DataFrame:
    name, sha256 = _SNLI_FILES[split]
    url = f"{counterfactual.REPOSITORY}/NLI/original/{name}"
    raw = pd.read_csv(pinned_file(f"snli_sample/{name}", url, sha256, mirror), sep="\t", dtype=str)
    # The hypothesis alone: the premise is left out.
    return pd.DataFrame({"text": raw["sentence2"], "label": raw["gold_label"].map(_SNLI.index)})


def _pairs(hub_id: str, config: str | None, **sources: str) -> Entry:
    """`sources` gives the hub's split for each of ours."""

    def read(split: str, mirror: Path | None) -> pd.DataFrame:
        rows = _hub(hub_id, config, sources[split], mirror, text="hypothesis", context="premise")
        return rows.assign(group=tasks.numbered(rows["context"]))

    return Entry(read, classes=_NLI, splits=tuple(sources), contexts=("context",))


@cache
def _starter(source: str) -> dict[str, pd.DataFrame]:
    parts = cut(starter_rows(source)[["text", "label"]], [0.7, 0.8])
    return dict(zip(SPLITS, parts, strict=True))


_choices = partial(
    Entry, classes=("wrong", "right"), contexts=("context", "question"), choices=True
)
_errors = partial(Entry, classes=("correct", "faulty"))

CATALOGUE = {
    "imdb": Entry(_imdb, long=True, large=True),
    "rt": Entry(lambda *where: _hub("cornell-movie-review-data/rotten_tomatoes", None, *where)),
    "twitter": Entry(_twitter),
    "sst": Entry(lambda *where: _hub("SetFit/sst2", None, *where)),
    "yelp": Entry(_yelp, long=True, large=True),
    "yelp-sample": Entry(_yelp_sample, long=True, stands_in_for="yelp"),
    "boolq": Entry(_boolq, classes=("no", "yes"), tests_on_validation=True),
    "starter": Entry(lambda split, _: _starter("imdb")[split], long=True),
    "starter-rt": Entry(lambda split, _: _starter("rotten_tomatoes")[split]),
    "snli-sample": Entry(_snli_sample, classes=_SNLI),
    "counterfactual": Entry(lambda _, mirror: counterfactual.fair_pairs(mirror), splits=("test",)),
    "invented": Entry(
        lambda *_: pd.DataFrame(_INVENTED, columns=["text", "label"]), splits=("test",)
    ),
    "snli": _pairs("stanfordnlp/snli", "plain_text", train="validation", test="test"),
    "mnli": _pairs("nyu-mll/multi_nli", None, test="validation_matched"),
    "cosmosqa": _choices(tasks.cosmosqa, splits=("test",)),
    "arct": _choices(tasks.arct),
    "copa": _choices(tasks.copa, splits=("test",)),
    "balanced-copa": _choices(partial(tasks.copa, mirrors=True), splits=("test",)),
    "realec": _errors(tasks.realec, splits=("test",)),
    "falko-merlin": _errors(tasks.falko_merlin, tests_on_validation=True, language="german"),
    "outfox": Entry(wild.outfox, classes=_WRITERS),
    "liang-essays": Entry(wild.liang_essays, classes=_WRITERS, splits=("test",)),
    "davidson": Entry(wild.davidson, classes=("harmless", "offensive")),
}


def about(corpus: str) -> Entry:
    """Return a corpus's entry. A file of the user's has nothing special about it."""
    return CATALOGUE.get(corpus) or Entry(lambda *_: pd.DataFrame())
