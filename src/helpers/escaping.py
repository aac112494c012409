"""Keep a user's text literal on a page of the book."""

import html
import re

_SPECIAL = re.compile(r"[\\`*_{}\[\]<>|$&~#]|^\s*[-+=]|(?<=\d)[.)](?=\s)")


def _entity(match: re.Match[str]) -> str:
    entity = f"&#{ord(match.group()[-1])};"
    # MathJax looks for its delimiters after entities are decoded, but not across elements.
    return f"<span>{entity}</span>" if match.group() in "$\\" else entity


def escape(text: str) -> str:
    """Make any text literal in Markdown.

    >>> escape("<b>*hi*</b>")
    '&#60;b&#62;&#42;hi&#42;&#60;/b&#62;'
    """
    return _SPECIAL.sub(_entity, " ".join(text.split()))


def escape_html(text: str) -> str:
    """Make any text literal in HTML, where MathJax may also be looking."""
    return re.sub(r"[$\\]", _entity, html.escape(text))
