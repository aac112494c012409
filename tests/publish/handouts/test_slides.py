import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from helpers.errors import BuildError
from helpers.publish.handouts.slides import deck
from helpers.publish.plain import for_jupyter

PAGE = """<article><section><h1>Title</h1><p>Welcome.</p>
<div class="admonition tip"><p class="admonition-title">Before</p><p>You will learn.</p></div>
<section><h2>Section</h2><section><h3>Subsection</h3>{marks}<p>First.</p>
<div class="math notranslate nohighlight">x</div>
<div class="cell"><div class="cell_input">code</div><div class="cell_output">
<div class="output text_html"><table class="dataframe"><tbody>
<tr><td>a</td></tr><tr><td>b</td></tr><tr><td>c</td></tr></tbody></table></div>
<p>Found.</p><p>Also found.</p></div></div><p>Second.</p></section></section>
<!-- slide: Last\n[paragraph]\n--><p>Third.</p>
<section id="exercises"><h2>Exercises</h2>
<div class="exercise admonition"><p class="admonition-title">Exercise 7.2</p>
<section><p>Why?</p></section></div>
<div class="solution admonition"><section><p>Because.</p></section></div>
</section></section></article>"""


@pytest.fixture
def slides(tmp_path):
    def make(*marks):
        page = tmp_path / "chapter.html"
        page.write_text(PAGE.format(marks="\n".join(f"<!-- slide{mark}\n-->" for mark in marks)))
        return [
            tuple(" ".join(part.stripped_strings) for part in slide.children)
            for slide in BeautifulSoup(deck(page), "html.parser").select(".slides > section")
        ]

    return make


def test_marks_say_what_is_shown_and_the_other_prose_is_in_the_notes(slides):
    assert slides("\nMy *own* line\n[code]\n[output, rows 2-3]", ": Results\n[sentences]") == [
        ("Title", "You will learn.", "Welcome."),
        ("Subsection", "My own line code b c", "First. x"),
        ("Results", "Found. Also found.", "Second."),
        ("Last", "Third.", ""),
        ("Exercise 7.2", "Why?", "Because."),
    ]


@pytest.mark.parametrize("part", ["[figure]", "[paragraph 3]", "[tabel]", "[table two]"])
def test_a_slide_cannot_announce_what_is_not_there(slides, part):
    with pytest.raises(BuildError, match="chapter: The slide 'Mine' finds no"):
        slides(f": Mine\n{part}")


def test_notebooks_have_no_marks():
    mark = "<!-- slide: Mine\nOne line.\n\n[table]\n-->"
    cells = [new_markdown_cell(text) for text in (f"## Head\n\n{mark}\n{mark}\n\nProse.", mark)]
    assert [c.source for c in for_jupyter(new_notebook(cells=cells)).cells] == ["## Head\n\nProse."]
