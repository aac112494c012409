"""Measurements of pairs, questions and learners' sentences."""

import numpy as np
import pandas as pd

from helpers.bias import choices
from helpers.bias.cues import Cue, Length, Scores, StopWords, Words
from helpers.bias.pushing import edits
from helpers.data.catalogue import about
from helpers.data.rows import sample
from helpers.data.tasks import as_questions
from helpers.models.adapters import load_model
from helpers.models.choosing import load_chooser
from helpers.runs.inputs import Inputs
from helpers.runs.measures import measurement
from helpers.text.counting import count_words
from helpers.text.stopwords import load_stop_words
from helpers.text.tokens import Mask, Tokens

FOLDS = 5
PROMPT = "{context}\n\n{question}\n\nOptions:\n{options}\n\nAnswer with the letter of one option."


def _rows(inputs: Inputs, corpus: str, split: str) -> pd.DataFrame:
    """Read a split, or the corpus's only one, with the options of each question in order."""
    rows = inputs.split(corpus, split if split in about(corpus).splits else "test")
    return rows.sort_values(["item", "place"], ignore_index=True) if "item" in rows else rows


def _layout(options: pd.DataFrame) -> choices.Layout:
    question = (options["place"] == 0).cumsum()
    return choices.Layout(pd.crosstab(question, options["place"]).to_numpy(bool))


def _examples(rows: pd.DataFrame) -> pd.DataFrame:
    """Give each example one row. A question's label is the place of its right option."""
    if "place" in rows:
        rows = rows[rows["label"] == 1].assign(label=rows["place"])
    return rows.reset_index(drop=True)


def _scored(examples: pd.DataFrame, scores: dict[str, Scores], by: str) -> pd.DataFrame:
    """Stack some scorers' tables, with a column of scores for each label."""
    known = examples[["label", "group"]].rename_axis("row").reset_index()
    labels = range(examples["label"].max() + 1)
    return pd.concat(
        known.assign(**{by: name}, **{f"score_{n}": np.float32(table[:, n]) for n in labels})
        for name, table in scores.items()
    ).reset_index(drop=True)


@measurement(version=1)
def probe_scores(inputs: Inputs, *, corpus: str, source_corpus: str) -> pd.DataFrame:
    """Score a corpus's test examples by each probe, fitted on the source's training split.

    A source with one split is fitted on whole or, if it is also the corpus to score, in five folds
    that keep its groups together.
    """
    entry, words = about(corpus), load_stop_words(about(source_corpus).language)
    parts = [_rows(inputs, corpus, "test")]
    if source_corpus != corpus or "train" in entry.splits:
        parts.append(_rows(inputs, source_corpus, "train"))
    rows, tested = pd.concat(parts, ignore_index=True), _examples(parts[0])
    examples, layout = _examples(rows), _layout(rows) if entry.choices else None
    texts, gold = rows["text"].tolist(), rows["label"].to_numpy()
    contexts = map(" ".join, examples[list(entry.contexts)].to_numpy())
    cues: dict[str, Cue] = {"stopwords": StopWords(words), "length": Length()}
    context = Tokens.of(contexts, words) if entry.contexts else None
    cues |= choices.example_cues(context, layout) or {"text_alone": Words()}
    tokens, own = Tokens.of(texts, words), examples.index < len(tested)
    folds = examples["group"].to_numpy() % FOLDS if own.all() else np.where(own, 0, -1)

    def out_of_fold(cue: Cue) -> Scores:
        features = cue.features(texts, tokens)

        def weigh(fitted: Mask) -> Scores:
            if layout:
                return layout.weigh(cue, features, gold == 1, fitted)
            return cue.weigh(features, gold, fitted, len(entry.classes))

        fits = np.stack([weigh(folds != fold) for fold in range(folds.max() + 1)])
        scores = fits[folds[own], np.flatnonzero(own)]
        return (scores - scores[:, :1]).round(4)

    return _scored(tested, {name: out_of_fold(cue) for name, cue in cues.items()}, "probe")


@measurement(version=1)
def option_words(inputs: Inputs, *, corpus: str) -> pd.DataFrame:
    """Give each stop word's coverage and productivity, over all of a corpus's questions.

    One more row, "not, in any form", counts "n't" and "cannot" as the word too.
    """
    rows = pd.concat([_rows(inputs, corpus, s) for s in about(corpus).splits], ignore_index=True)
    question, right, words = _layout(rows).question, rows["label"] == 1, load_stop_words()

    def measured(texts: pd.Series, listed: tuple[str, ...]) -> pd.DataFrame:
        return choices.cue_words(count_words(texts, listed), question, right.to_numpy())

    spelt_out = rows["text"].str.replace("n['’]t|cannot", " not", regex=True)
    table = pd.concat([measured(rows["text"], words), measured(spelt_out, ("not",))])
    table["word"] = [*words, "not, in any form"]
    return table[table["questions"] > 0].reset_index(drop=True)


@measurement(version=1)
def marks_by_sentence(inputs: Inputs, *, corpus: str) -> pd.DataFrame:
    """Count the words and stop words of each test sentence, and those marked as errors."""
    rows, words = inputs.split(corpus, "test"), load_stop_words(about(corpus).language)
    counts = {}
    for column, prefix in (("text", ""), ("marked", "marked_")):
        tokens = Tokens.of(rows[column], words)
        counts[f"{prefix}words"] = tokens.lengths
        counts[f"{prefix}stop_words"] = tokens.counts(words).sum(axis=1).astype(int)
    return pd.DataFrame(counts)


def _sampled(examples: pd.DataFrame, size: int) -> pd.DataFrame:
    return sample(examples.reset_index(), size).set_index("index")


@measurement(version=1)
def pair_answers(inputs: Inputs, *, model: str, size: int, bfloat16: bool = False) -> pd.DataFrame:
    """Give a classifier's chances on a sample of SNLI: whole, without the premise, and pushed.

    A push redraws the hypothesis's stop words towards entailment, as one corpus has it, or away.
    """
    rows = _sampled(_rows(inputs, "snli", "test"), size)
    ask = load_model(model, about("snli").classes, bfloat16=bfloat16)
    texts, premises = rows["text"].tolist(), {"premise": rows["context"].tolist()}
    chances = {
        "whole": ask(texts, premises),
        "no premise": ask(texts, {"premise": [""] * len(rows)}),
    }
    for source in ("snli", "mnli"):
        fitted = _rows(inputs, source, "train")
        cue = StopWords().fit(fitted["text"].tolist(), fitted["label"] == 0)
        for edit in edits(cue, texts):
            chances[f"{source} {'up' if edit.up else 'down'}"] = ask(edit.texts, premises)
    return _scored(rows, {view: table.to_numpy() for view, table in chances.items()}, "view")


@measurement(version=1)
def choice_answers(
    inputs: Inputs, *, corpus: str, model: str, size: int, bfloat16: bool = False
) -> pd.DataFrame:
    """Give a language model's chances on a sample of questions, in three views.

    They are whole, without the context, and with each option moved down a place, the last to the
    top. A score's number is always the option's own place.
    """
    options = _rows(inputs, corpus, "test")
    rows = _sampled(_examples(options), size)
    listed = np.array(as_questions(options)["options"].loc[rows["item"]].tolist(), object)
    choose = load_chooser(model, prompt=PROMPT, notes=[], bfloat16=bfloat16)

    def ask(contexts: list[str], turn: int = 0) -> Scores:
        fields = {"context": contexts, "question": rows["question"].tolist()}
        chances = choose(np.roll(listed, turn, axis=1).tolist(), fields)
        return np.roll(chances.reshape(listed.shape), -turn, axis=1)

    given = rows["context"].tolist()
    views = {"whole": ask(given), "no passage": ask([""] * len(rows)), "reordered": ask(given, 1)}
    return _scored(rows, views, "view")
