"""The same blocks as text and as a page."""

import base64

from bs4 import BeautifulSoup

from helpers import show
from helpers.report import (
    Bullets,
    Command,
    Figure,
    Heading,
    Paragraph,
    Quote,
    Table,
    as_html,
    as_text,
)

OWN = '<u x="1">{{ 好 }}</u>'


def every_block(text):
    drawing, axes = show.panels()
    axes.set_title(text)
    prose = [Heading(text), Paragraph(text, text), Bullets([text]), Quote(text, text)]
    table = Table(["row", text], [[text, text]], text)
    return [*prose, table, Command(text, text), Figure(drawing, text, text)]


def test_a_users_text_stays_text_on_the_page():
    page = BeautifulSoup(as_html(OWN, every_block(OWN)), "html.parser")
    assert not page.select("u, script, link")
    assert page.main.get_text().count(OWN) == 15
    assert page.img["alt"] == page.td["data-column"] == OWN
    assert page.select_one(page.nav.a["href"]).name == "h2"
    assert "{{ 好 }}&lt;/u&gt;</text>" in base64.b64decode(page.img["src"].split(",")[1]).decode()


def test_a_terminal_gets_no_control_characters():
    text = as_text(every_block("a\x1b[2J\u202e"))
    assert text.count(r"a\x1b[2J\u202e") == 13
    assert text.replace("\n", "").isprintable()


def test_prose_is_wrapped_and_a_command_is_not():
    words = "word " * 30 + "end"
    assert as_text([Paragraph(words)]).count("\n") == 1
    assert as_text([Command(words)]) == f"  {words}"


def test_wide_characters_keep_columns_in_line():
    assert as_text([Table(["name", "n"], [["好评", "1"]])]) == "  name  n\n  好评  1"
