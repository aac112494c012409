"""Split the rows that were read, and let one count for each group of copies."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import repeat

import numpy as np
import pandas as pd

from helpers.audit.request import Request
from helpers.audit.sampling.questions import Questions
from helpers.audit.sampling.sample import FITTED, HELD, SPARE, Sample
from helpers.audit.sampling.saved_texts import Saved, restored
from helpers.bias.cues.texts import Texts
from helpers.data.files import Choices, Labelled
from helpers.data.split import Split, split, too_few
from helpers.errors import InputError
from helpers.text.tokens import Numbers, Tokens


def split_as_asked(tables: Sequence[Labelled], request: Request) -> Split:
    """Split the data, or keep it apart from the second of the tables, which is the test data."""
    return split(
        tables[0],
        test=tables[1] if len(tables) > 1 else None,
        group=request.group,
        stop_words=request.stop_list,
        seed=request.seed,
    )


def draw_sample(tables: Sequence[Labelled], saved: Sequence[Saved], request: Request) -> Sample:
    """Make one sample of the data and any test data."""
    data, found = tables[0], _minimal_pairs_apart(split_as_asked(tables, request))
    kin = found.kin
    has_context = not kin.contexts.empty
    stripped = kin.rows["text"].array
    sample = Sample(
        split=found,
        positions=np.arange(len(kin.gold)),
        roles=_roles(found, request.group),
        is_grouped=request.group is not None or kin.options is not None or has_context,
        classes=data.classes if kin.options is None else tuple(kin.options.columns),
        gold=kin.gold,
        texts=Texts(stripped, stripped, kin.tokens),
        context=_context_tokens(found, request.stop_list) if has_context else None,
    )
    if isinstance(data, Choices):
        return Questions.of(sample, data.answers, saved)
    whereabouts = zip(kin.from_test, kin.rows.index, repeat(0))
    texts = Texts(stripped, restored(stripped, saved, whereabouts), kin.tokens)
    return replace(sample, texts=texts)


def _minimal_pairs_apart(found: Split) -> Split:
    """Pairs that are alike but for a small edit and their label are no copies, and each counts.

    They stay in one group, and on one side.
    """
    kin = found.kin
    if kin.contexts.empty or kin.options is not None:
        return found
    label = pd.Series(kin.gold).groupby(kin.keys).transform("min")  # exact copies stay together

    def parted(copies: Numbers) -> Numbers:
        return pd.MultiIndex.from_arrays([copies, label]).factorize()[0]

    return replace(found, kin=replace(kin, copies=parted(kin.copies)), copies=parted(found.copies))


def _roles(found: Split, group: str | None) -> Numbers:
    fitted = found.speakers(found.sides == "train")
    held = found.speakers(found.sides == "test")
    if len(set(found.groups[held])) < 2:
        raise InputError(f"{too_few(group)}: only one would be held out.")
    if found.kin.options is None and len(set(found.kin.gold[held])) < 2:
        raise InputError("The distinct texts of the test data are all of one class.")
    return np.select([fitted, held], [FITTED, HELD], SPARE)


def _context_tokens(found: Split, stop_words: Sequence[str]) -> Tokens:
    return Tokens.of(map(" ".join, found.kin.contexts.to_numpy()), stop_words)
