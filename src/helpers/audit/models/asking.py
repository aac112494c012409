"""Load the model that can be asked, and ask it about the held-out rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from helpers.audit.request import ModelRequest
from helpers.audit.sampling.sample import Sample
from helpers.bias.cues import Scores
from helpers.data.examples import Examples
from helpers.data.files import Choices, Labelled
from helpers.data.sources import Folder
from helpers.method import as_function
from helpers.models.choosing import load_chooser
from helpers.text.tokens import Numbers


@dataclass(frozen=True, eq=False)
class LiveModel:
    function: Any  # a `Model` or, for questions, a `Chooser`
    notes: list[str]  # its adapter's, on how it is read


def load_model(request: ModelRequest, data: Labelled, data_dir: Folder) -> LiveModel | None:
    source = request.predict if request.model is None else request.model
    if source is None:
        return None
    notes: list[str] = []
    how: dict[str, Any] = {
        "prompt": request.prompt,
        "class_names": request.class_names,
        "max_tokens": request.max_tokens,
        "device": request.device,
        "notes": notes,
    }
    load = partial(as_function, data_dir=data_dir)
    if isinstance(data, Choices):
        return LiveModel(load_chooser(source, load=load, **how), notes)
    context = {name: column.tolist() for name, column in data.contexts.items()}
    examples = Examples(data.rows["text"].tolist(), data.rows["label"].tolist(), context)
    function = load(source, data.classes, text_name=data.text_column, examples=examples, **how)
    return LiveModel(function, notes)


@dataclass(frozen=True, eq=False)
class Interview:
    """A model, and a sample whose held-out rows it is asked about."""

    model: LiveModel
    sample: Sample
    seed: int

    @property
    def texts(self) -> list[str]:
        """The texts of those rows' parts, as they were saved."""
        parts = self.sample.parts
        return list(parts.texts.saved[parts.held])

    @cached_property
    def answers(self) -> Numbers:
        """The class that it gives each row, unedited."""
        return self.ask(self.texts).argmax(axis=1)

    def ask(self, texts: Sequence[str], *, with_context: bool = True, turn: int = 0) -> Scores:
        """Get its chances for the rows, with these texts. `turn` moves any options down."""
        context = self.sample.contexts(self.sample.held)
        if not with_context:
            context = {name: [""] * len(cells) for name, cells in context.items()}
        return self.sample.ask(self.model.function, texts, context, seed=self.seed, turn=turn)
