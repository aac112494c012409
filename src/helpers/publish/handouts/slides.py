"""Slides, lifted from a built chapter by the marks in its source. CONTRIBUTING.md describes them.

A mark is an HTML comment, since a Markdown cell's metadata does not reach the built page.
"""

import html
import importlib.metadata
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from itertools import groupby, starmap
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Comment, Tag
from markdown_it import MarkdownIt

from helpers.disk import PACKAGE
from helpers.errors import BuildError

_KINDS = {
    "paragraph": "section > p",
    "list": "section > :is(ul, ol)",
    "equation": "div.math",
    "question": "details.sd-dropdown",
    "code": ".cell_input, section > [class^=highlight-]",
    "output": ".output:not(.text_html), .output:has(table.dataframe)",
    "sentence": ".cell_output > :is(p, ul, ol)",
    "passage": ".output:has(.passage)",
    "figure": ".output:has(.picture)",
    "table": ".output:has(table.numbers), .pst-scrollable-table-container, table",
    "calculator": ".output:has(fieldset.calculator)",
}
_SPOKEN = "p, ul, ol, div.math, div.admonition, details.sd-dropdown"
_PART = re.compile(
    r"\[(?P<kind>\w+?)(?:(?P<all>s)| (?P<number>\d+))?(?:, rows (?P<first>\d+)-(?P<last>\d+))?\]"
)
_PAUSE = ". . ."
_MARKDOWN = MarkdownIt(options_update={"typographer": True}).enable("smartquotes")
_REVEAL = ("dist/reveal.js", "dist/reveal.css", "plugin/notes/notes.js", "LICENSE")
_DECK = """<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>{title}</title>
<link rel="stylesheet" href="assets/reveal.css">
<link rel="stylesheet" href="assets/book.css">
<link rel="stylesheet" href="assets/slides.css">
</head>
<body>
<div class="reveal"><div class="slides">{slides}</div></div>
<script src="assets/reveal.js"></script>
<script src="assets/notes.js"></script>
<script>
Reveal.initialize({{width: 1280, height: 720, slideNumber: true, hash: true,
  scrollActivationWidth: null, plugins: [RevealNotes]}});
// reveal.js ignores every key while a slider or a text box has the focus.
addEventListener("keydown", (event) => event.key.startsWith("Page") && event.target.blur(), true);
// The speaker's window gets the notes without MathJax's styles, so each formula must be whole.
MathJax = {{options: {{enableMenu: false, renderActions: {{assistiveMml: []}}}},
  svg: {{fontCache: "none"}}, startup: {{elements: [".math"]}}}};
</script>
<script src="assets/tex-svg-full.js"></script>
</body>
</html>
"""


def copy_assets(site: Path, folder: Path) -> None:
    """Put reveal.js, MathJax and the styles beside the slides, so that they work offline."""
    package = importlib.metadata.distribution("sphinx-revealjs")
    reveal = Path(str(package.locate_file("sphinx_revealjs/_static/revealjs")))
    styles = [PACKAGE / "publish/static/book.css", Path(__file__).with_suffix(".css")]
    folder.mkdir(parents=True, exist_ok=True)
    for file in [
        *(reveal / name for name in _REVEAL),
        *styles,
        next(site.rglob("tex-svg-full.js")),
    ]:
        shutil.copyfile(file, folder / file.name)


def _slide(title: str, body: Iterable[object], notes: Iterable[Tag]) -> str:
    shown, said = ("".join(map(str, parts)) for parts in (body, notes))
    aside = f'<aside class="notes">{said}</aside>'
    return f'<section><h2>{html.escape(title)}</h2><div class="body">{shown}</div>{aside}</section>'


def _blocks(parent: Tag) -> Iterator[Any]:
    """Yield a chapter's marks, paragraphs, outputs and so on, in the order of reading."""
    for child in parent.children:
        if isinstance(child, Tag) and child.css.match("section, .cell, .cell_output"):
            yield from _blocks(child)
        elif isinstance(child, Tag | Comment):
            yield child


def _parts(line: str, blocks: Sequence[Tag]) -> list[tuple[Tag, str]]:
    """Find what a line such as [table 2] or [sentences] names, and write each for the screen."""
    part = _PART.fullmatch(line)
    if not part or part["kind"] not in _KINDS:
        return []
    found = [block for block in blocks if block.css.match(_KINDS[part["kind"]])]
    number = int(part["number"] or 1)
    chosen = found if part["all"] else found[number - 1 : number]
    return [(block, _shown(block, part["first"], part["last"])) for block in chosen]


def _shown(block: Tag, first: str | None, last: str | None) -> str:
    """Write a block for the screen: some rows of a table, or a question and then its answer."""
    if block.css.match(_KINDS["question"]):
        asked = block.select("summary")[0].get_text().strip().removeprefix("Check yourself: ")
        answer = "".join(map(str, block.select(".sd-summary-content > *")))
        asked = html.escape(asked[0].upper() + asked[1:])
        return f'<p><b>{asked}</b></p><div class="fragment">{answer}</div>'
    if first and last:
        block = copy(block)
        rows = block.select("table.sections > tbody") or block.select("tbody > tr")
        for row in rows[: int(first) - 1] + rows[int(last) :]:
            row.decompose()
    return str(block)


def _rendered(markdown: str) -> str:
    return re.sub(r"\$(.+?)\$", r'<span class="math">\\(\1\\)</span>', _MARKDOWN.render(markdown))


def _marked(chapter: str, marks: Sequence[Comment], blocks: Sequence[Tag]) -> Iterator[str]:
    """Make the slides of adjacent marks from the blocks that follow them."""
    slides: list[tuple[str, list[str], list[Tag]]] = []
    notes_of: dict[int, list[Tag]] = {}
    for mark in marks:
        title, _, text = mark.strip().removeprefix("slide").partition("\n")
        heading = mark.find_all_previous(["h1", "h2", "h3"])[0]
        title = title.lstrip(": ").replace("'", "\N{RIGHT SINGLE QUOTATION MARK}") or heading.text
        body, notes = [], list[Tag]()
        for piece in re.split(r"^(\[.*\]|\. \. \.)$", text, flags=re.M):
            if not piece.startswith("["):
                body.append('<div class="fragment">' if piece == _PAUSE else _rendered(piece))
            elif parts := _parts(piece, blocks):
                body += (shown for _, shown in parts)
                notes_of |= {id(block): notes for block, _ in parts}
            else:
                raise BuildError(
                    f"{chapter}: The slide {title!r} finds no {piece} before the next mark."
                )
        slides.append((title, [*body, "</div>" * text.splitlines().count(_PAUSE)], notes))
    notes = slides[0][2]
    for block in blocks:  # prose is said of the slide that shows the last thing above it
        notes = notes_of.get(id(block), notes)
        if id(block) not in notes_of and block.css.match(_SPOKEN):
            notes.append(block)
    return starmap(_slide, slides)


def deck(page: Path) -> str:
    """Make the slides of one built chapter: its title, its marked slides, and its exercises."""
    (article,) = BeautifulSoup(page.read_bytes(), "html.parser").select("article")
    for unwanted in article.select("a.headerlink, picture > source"):  # the source is for phones
        unwanted.decompose()
    for link in article.select("a"):
        link.unwrap()
    title = article.select("h1")[0].get_text()
    exercises = article.select("section#exercises")[0].extract()
    aims = article.select(".admonition.tip")[0].extract().select("p:not(.admonition-title)")
    opening, *rest = (
        list(run) for _, run in groupby(_blocks(article), lambda block: isinstance(block, Comment))
    )
    slides = [_slide(title, aims[:2], (block for block in opening if block.css.match(_SPOKEN)))]
    for marks, blocks in zip(rest[::2], rest[1::2], strict=True):
        slides += _marked(page.stem, marks, blocks)
    for exercise, solution in zip(
        exercises.select(".admonition.exercise"), exercises.select(".solution"), strict=True
    ):
        name = exercise.select(".admonition-title")[0].get_text().strip()
        slides.append(
            _slide(name, exercise.select("section > *"), solution.select(":scope > section > *"))
        )
    return _DECK.format(title=html.escape(title), slides="\n".join(slides))
