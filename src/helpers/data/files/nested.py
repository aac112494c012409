"""Cells that hold lists and objects: chats, and the options of questions."""

import ast
import json
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from helpers.data.cells import LISTS, cell_text, described, is_compound, is_nested, text_column
from helpers.data.report import Report
from helpers.errors import InputError

_SPEAKERS = {"role": "content", "from": "value"}  # a message's keys: who speaks, and what is said
_TEXT_KEYS = {"text", *_SPEAKERS.values()}
_WRITTEN_CHAT = r"""\s*\[\s*\{\s*["'](?:role|content|from|value)["']\s*:"""
_ITEM = re.compile(r"""'(?:\\.|[^'\\])*+'|"(?:\\.|[^"\\])*+"|-?\d[\d.]*+""")
_LIST = re.compile(rf"[\[(](?:{_ITEM.pattern}|[,\s])*+[\])]")


def _parsed(cell: Any, *, is_list: bool) -> Any:
    """Read back a chat, or if `is_list` any list, that JSON, Python or NumPy wrote as text."""
    if not isinstance(cell, str) or not re.match(r"\s*[\[(]" if is_list else _WRITTEN_CHAT, cell):
        return cell
    with suppress(ValueError, RecursionError):
        return json.loads(cell, strict=False)
    with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        if _LIST.fullmatch(cell.strip()):  # NumPy leaves out the commas, here and below
            return list(map(ast.literal_eval, _ITEM.findall(cell)))
        if re.match(r"\s*\[\s*\{", cell):
            return ast.literal_eval(re.sub(r"\}\s*\n\s*\{", "}, {", cell.strip()))
    return cell


def _said(message: Any) -> str | None:
    """Give the text of a chat message, or None for anything else."""
    if not isinstance(message, dict):
        return None
    for who, what in _SPEAKERS.items():
        if who in message and what in message:
            parts = message[what] if isinstance(message[what], LISTS) else [message[what]]
            said = [part.get("text") if isinstance(part, dict) else part or "" for part in parts]
            if not all(isinstance(part, str) for part in said):
                return None
            return "\n".join(map(str, said))
    return None


def _chat(value: Any) -> list[str] | None:
    turns = list(map(_said, value if isinstance(value, LISTS) else [value]))
    return None if not turns or None in turns else [turn or "" for turn in turns]


def _one_text(value: Any, *, whole_chat: bool = False) -> str | None:
    """Give the text of a plain value, of a list of one, or of a chat. Nothing else has one."""
    if not is_compound(value):
        return cell_text(value)
    if turns := _chat(value):
        return "\n".join(turns) if whole_chat else turns[-1]
    return None


def read_texts(column: pd.Series, report: Report, *, whole_chat: bool = False) -> pd.Series:
    """Spell a column as texts. A chat gives its last message, or all. Other objects are refused.

    >>> chat = [{"role": "user", "content": "Well?"}, {"role": "assistant", "content": "Yes."}]
    >>> read_texts(pd.Series([chat, " plain "], name="reply"), Report()).tolist()
    ['Yes.', 'plain']
    """
    if isinstance(column.dtype, pd.StringDtype) and not column.str.match(_WRITTEN_CHAT).any():
        return text_column(column)
    values = [_parsed(cell, is_list=False) for cell in column.tolist()]
    texts = [_one_text(one, whole_chat=whole_chat) if is_nested(one) else one for one in values]
    for number, value, text in zip(column.index, values, texts, strict=True):
        if text is None and is_nested(value):
            raise InputError(
                f"The column {column.name!r} holds {described(value)} in row {number}, and not a "
                "text. Save the text in a column of its own."
            )
    if any(map(_chat, filter(is_nested, values))):
        which = "all the messages" if whole_chat else "the last message"
        report.notes.append(f"Read {which} of each chat in {column.name!r}.")
    return text_column(pd.Series(texts, column.index, object, column.name))


def read_options(cell: Any) -> list[str] | None:
    """Read one question's options from a list of texts, of chats, or of objects with a `text`."""
    value = _parsed(cell, is_list=True)
    if isinstance(value, dict):  # {"text": [...], "label": [...]}, or {"A": ..., "B": ...}
        scored = any(isinstance(v, int | float) and len(str(k)) > 1 for k, v in value.items())
        value = value.get("text", value if scored else list(value.values()))
    if not is_nested(value):
        return None if cell_text(value).startswith(("[", "(", "{")) else [cell_text(value)]
    if isinstance(value, dict):
        return None
    items = (one.get("text", one) if isinstance(one, dict) else one for one in _in_place(value))
    texts = list(map(_one_text, items))
    return None if None in texts else list(map(cell_text, texts))


def _in_place(options: Iterable[Any]) -> list[Any]:
    """Put options that carry their own letters or numbers where an answer will look for them."""
    options = list(options)
    named = {cell_text(one.get("label")).upper(): one for one in options if isinstance(one, dict)}
    if not options or len(named) < len(options):
        return options
    if named.keys() <= set(ascii_uppercase):
        return [named.get(letter) for letter in ascii_uppercase[: ord(max(named)) - ord("A") + 1]]
    return [named[n] for n in sorted(named, key=int)] if all(map(str.isdecimal, named)) else options


def edited(cell: Any, change: Callable[[str], str], *, is_list: bool = False) -> Any:
    """Change the texts within a cell, and keep its shape. If none changes, return the cell itself.

    >>> edited("[{'label': 'a', 'text': 'red'}]", str.upper, is_list=True)
    "[{'label': 'a', 'text': 'RED'}]"
    """
    value = _parsed(cell, is_list=is_list)
    new = _edited(value, change)
    if new is value:
        return cell
    if value is cell:
        return new
    with suppress(ValueError):
        json.loads(cell, strict=False)
        return json.dumps(new, ensure_ascii=cell.isascii())
    return repr(new)


def _edited(value: Any, change: Callable[[str], str]) -> Any:
    if isinstance(value, str):
        text = change(value)
        return value if text == value else text
    if isinstance(value, bytes):
        new = change(value.decode(errors="surrogateescape")).encode(errors="surrogateescape")
        return value if new == value else new
    if isinstance(value, dict):
        parts = {key: _edited(value[key], change) for key in value.keys() & _TEXT_KEYS or value}
        return value if all(parts[key] is value[key] for key in parts) else value | parts
    if not isinstance(value, LISTS):
        return value
    before = list(value)
    after = [_edited(item, change) for item in before]
    if all(new is old for new, old in zip(after, before, strict=True)):
        return value
    return np.fromiter(after, object) if isinstance(value, np.ndarray) else type(value)(after)
