"""Ask a language model how likely each of some answers to a prompt is. Nothing is generated."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from itertools import chain, permutations
from typing import Any

import numpy as np
import pandas as pd
import transformers
from numpy.typing import NDArray

from helpers.errors import InputError
from helpers.models.likelihood import Ids, score_answers
from helpers.models.prediction import in_batches
from helpers.models.pretrained import Pretrained
from helpers.wording import listing

Fields = Mapping[str, Sequence[str]]  # a name in a prompt, and its value in each row

_FIELD = re.compile(r"\{([^{}]+)\}")
_REASONING_TAG = re.compile(r"[<\[][\w|:/]*(?:think|thought|reason)[\w|]*[>\]]", re.IGNORECASE)
_BROKEN_WORD = re.compile(r"\s+\S{0,20}\Z")


def check_prompt(prompt: str, names: Sequence[str]) -> list[str]:
    """Return the fields that a prompt names. Other braces, as in an example of JSON, are text.

    >>> check_prompt('Is {text} fair? Say {"fair": true}.', ["text", "premise"])
    ['text']
    """
    found = list(dict.fromkeys(_FIELD.findall(prompt)))
    strange = [name for name in found if name.isidentifier() and name not in names]
    if strange or not set(found) & set(names):
        has = f"names {listing(strange)}" if strange else "has no place for the text"
        raise InputError(f"The prompt {has}. It may hold {listing(f'{{{n}}}' for n in names)}.")
    return [name for name in found if name in names]


class LanguageModel(Pretrained):
    """An encoder-decoder or a causal language model. One loaded model serves any prompt."""

    def _loader(self, config: Any) -> Any:
        kind = (config.architectures or ["CausalLM"])[0]
        if not kind.endswith(("CausalLM", "LMHeadModel", "ConditionalGeneration")):
            raise InputError(f"The model is a {kind}, which cannot answer a prompt.")
        if config.is_encoder_decoder:
            return transformers.AutoModelForSeq2SeqLM
        return transformers.AutoModelForCausalLM

    def choose(self, prompt: str, fields: Fields, words: Sequence[str]) -> pd.DataFrame:
        """Give the log-probability that each word is the answer, in a column of its name."""
        self._check(prompt, fields)
        first = {name: values[0] for name, values in fields.items()}
        spelled = dict(zip(words, self._tokenise(prompt, first, words)[1], strict=True))
        advice = "Give other words, as in --class-name CLASS=WORD."
        if strange := [word for word in words if self.tokenizer.unk_token_id in spelled[word]]:
            raise InputError(f"The model has no tokens for the answer {listing(strange)}. {advice}")
        for short, long in permutations(words, 2):
            if spelled[long][: len(spelled[short])] == spelled[short]:
                raise InputError(
                    f"To this model {listing([long])} begins with {listing([short])}, so it could "
                    f"never be the likelier. {advice}"
                )
        rows = len(next(iter(fields.values())))
        return pd.DataFrame(self.log_likelihoods(prompt, fields, [words] * rows), None, list(words))

    def log_likelihoods(
        self, prompt: str, fields: Fields, answers: Sequence[Sequence[str]], *, mean: bool = False
    ) -> list[NDArray[np.float64]]:
        """For each row, add up the log-probabilities of the tokens of each of its answers.

        With `mean`, average them. Rows may have any number of answers, and equal rows are scored
        once.
        """
        names = self._check(prompt, fields, *(answers if mean else ()))
        rows = zip(*(fields[name] for name in names), map(tuple, answers), strict=True)
        numbers, distinct = pd.factorize(pd.Series(rows))
        prompts, targets = [], []
        for *values, replies in distinct:
            ids, target = self._tokenise(prompt, dict(zip(names, values, strict=True)), replies)
            prompts.append(np.array(ids, np.int32))
            targets.append(target)

        def step(rows: list[int]) -> list[list[float]]:
            batch = [prompts[row] for row in rows], [targets[row] for row in rows]
            return score_answers(self.network, *batch)

        sums = in_batches(self.network, prompts, step, dtype=self.dtype, progress=True)
        return [np.divide(sums[r], list(map(len, targets[r])) if mean else 1) for r in numbers]

    def _check(self, prompt: str, fields: Fields, *replies: Sequence[str]) -> list[str]:
        """Refuse a model that cannot read or answer. Return the fields that the prompt names."""
        if not self.network.can_generate():
            raise InputError(f"The model is a {type(self.network).__name__}, so drop the prompt.")
        names = check_prompt(prompt, list(fields))
        tags = _REASONING_TAG.findall(self._filled("{text}", {}).rpartition("{text}")[2])
        if tags and not re.search(r"/|end|no_?think", tags[-1], re.IGNORECASE):
            raise InputError(
                f"The model's chat template opens a reasoning block, {tags[-1]}, so an answer "
                "would be scored as the start of its reasoning. Give a model that answers at once, "
                "or close the block in the tokenizer's chat_template."
            )
        self._check_readable(chain(*(fields[name] for name in names), *replies))
        return names

    def _filled(self, prompt: str, values: Mapping[str, str], most: int | None = None) -> str:
        """Fill in the prompt in one pass, so that braces in a value stay text.

        A value of more than `most` characters is cut, between words if it can be.
        """

        def shown(found: re.Match[str]) -> str:
            text = values.get(found[1])
            if text is None:
                return found[0]
            too_long = most is not None and len(text) > most
            return self._without_commands(_BROKEN_WORD.sub("", text[:most]) if too_long else text)

        filled = _FIELD.sub(shown, prompt.rstrip(" "))
        if not self.tokenizer.chat_template:
            return filled
        options = {"tokenize": False, "add_generation_prompt": True, "enable_thinking": False}
        return self.tokenizer.apply_chat_template([{"role": "user", "content": filled}], **options)

    def _tokenise(
        self, prompt: str, values: Mapping[str, str], answers: Sequence[str]
    ) -> tuple[list[int], list[Ids]]:
        """Give the tokens of a question and its answers, cut to fit.

        The longest values are cut first, and the prompt's own words never. A long answer may take
        half of the room that those words leave.
        """
        apart = self.network.config.is_encoder_decoder  # then an answer has room of its own
        answers = [self._without_commands(answer.strip()) for answer in answers]
        split = self._apart if apart else self._together
        ids, targets = split(self._filled(prompt, values), answers)
        room = self.max_tokens - (0 if apart else max(map(len, targets)))
        if len(ids) > room:

            def size(most: int) -> int:
                return len(split(self._filled(prompt, values, most), ["a"])[0])

            least = size(0)
            if least + 1 >= self.max_tokens:
                raise InputError(
                    f"The prompt leaves no room for a text in {self.max_tokens} tokens."
                )
            room = max(room, (self.max_tokens + least) // 2)
            most = bisect_left(range(max(map(len, values.values())) + 1), room + 1, key=size) - 1
            ids, targets = split(self._filled(prompt, values, most), answers)
        return ids, [one[: self.max_tokens - (0 if apart else len(ids))] for one in targets]

    def _apart(self, question: str, answers: list[str]) -> tuple[list[int], list[Ids]]:
        end = self.tokenizer.eos_token_id  # an answer may go on, so only an empty one ends
        targets = self.tokenizer(text_target=answers, verbose=False)["input_ids"]
        ids = self._ids(question, special=not self.tokenizer.chat_template)
        return ids, [tuple(one[:-1] if one[-1:] == [end] else one) or (end,) for one in targets]

    def _together(self, question: str, answers: list[str]) -> tuple[list[int], list[Ids]]:
        """Tokenise each answer with the question, since a word's tokens depend on what precedes."""
        chat, end = bool(self.tokenizer.chat_template), self.tokenizer.eos_token_id
        marked = self._ids("a", special=not chat)
        opening = marked[: marked.index(self._ids("a")[0])]  # such as <s>, and never a closing </s>
        gap = "" if chat or question.endswith("\n") else " "
        alone = self._ids(question)
        wholes = [self._ids(question + gap + (one or "a")) for one in answers]
        start = 0
        for first, *others in zip(*wholes, strict=False):
            # The question's closing line breaks are its own, even if an answer splits them anew.
            asked = alone[start : start + 1] == [first] or self.tokenizer.decode(first) == "\n"
            if not asked or set(others) - {first}:
                break
            start += 1
        targets = [whole[start:] if one else [] for one, whole in zip(answers, wholes, strict=True)]
        return opening + wholes[0][:start] or [end], [tuple(one) or (end,) for one in targets]
