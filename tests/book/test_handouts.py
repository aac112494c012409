import re
from pathlib import Path

import nbformat
import papermill
import pytest
import yaml
from bs4 import BeautifulSoup

from cell_runner import run_cells
from helpers.publish.chapters import all_chapters
from helpers.publish.handouts.checks import answers

MISTAKES = yaml.safe_load(Path(__file__).with_name("mistakes.yml").read_bytes())

each_chapter = pytest.mark.parametrize(
    "name", [page.name for page in all_chapters() if page.source.parent.name == "notebooks"]
)


def read(build, audience, name):
    return nbformat.read(build / audience / f"{name}.ipynb", as_version=4)


def code(notebook):
    """List the visible code, which must run with every hidden cell deleted."""
    cells = [cell for cell in notebook.cells if cell.cell_type == "code"]
    return [cell.source for cell in cells if "remove-input" not in cell.metadata.get("tags", [])]


@each_chapter
def test_notebooks_are_plain_markdown_and_students_get_no_solutions(build, name):
    student, instructor = (
        "\n".join(
            cell.source
            for cell in read(build, audience, name).cells
            if cell.cell_type == "markdown"
        )
        for audience in ("student", "instructor")
    )
    assert not re.search(
        r"```\{|\{[\w:]+\}`|^:\w+:|^\([\w-]+\)=|^\$\$ \(", student + instructor, re.M
    )
    assert student.count("### Exercise") == instructor.count("**Solution.**") >= 3
    assert "**Solution.**" not in student
    assert not any(cell.get("outputs") for cell in read(build, "student", name).cells)


@each_chapter
def test_each_check_fails_on_the_blank_and_a_likely_mistake_and_passes_on_the_solution(
    build, name, tmp_path, monkeypatch
):
    student, instructor = (code(read(build, who, name)) for who in ("student", "instructor"))
    checks = [source for source in student if "import check" in source]
    work = list(student)
    for source in instructor:
        if source in checks:
            label = re.search(r'check\("([\w-]+)', source)[1]
            work += [source, f"answer = {MISTAKES[label]}", source]
        elif source not in student:
            work.append(source)

    monkeypatch.setenv("STOPWORD_BIAS_HOME", str(build / "home"))  # it holds chapter 4's model
    monkeypatch.chdir(tmp_path)
    outputs = run_cells(work)
    assert checks
    for checking in checks:
        runs = [shown for source, shown in zip(work, outputs, strict=True) if source == checking]
        assert [shown[0].text[:7] for shown in runs] == ["Not ans", "Correct", "Not yet"]


def test_a_students_notebook_runs_in_a_stock_kernel(build, tmp_path):
    notebook = build / "student/01_spurious_correlations.ipynb"
    done = papermill.execute_notebook(notebook, None, cwd=tmp_path, progress_bar=False)
    check = next(cell for cell in done.cells if "import check" in cell.source)
    assert "".join(part.text for part in check.outputs).startswith("Not answered yet")


def test_every_listed_answer_is_asked_for(build):
    asked = "".join(path.read_text() for path in build.glob("student/*.ipynb"))
    assert set(re.findall(r'check\(\\"([\w-]+)', asked)) == set(answers())


TOO_LARGE = """() => Reveal.getSlides().flatMap((slide, number) => {
  Reveal.slide(number);
  const boxes = [slide, ...slide.querySelectorAll(".scrolls")];
  const wide = boxes.some((box) => box.scrollWidth > box.clientWidth + 1);
  return wide || slide.scrollHeight > 720 ? [[number, slide.scrollHeight]] : [];
})"""


@each_chapter
def test_slides_work_offline_fit_a_projector_and_keep_their_place(visit, name):
    tab = visit(name, folder="slides")
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.wait_for_function("Reveal.isReady()")
    assert tab.evaluate("Reveal.getTotalSlides()") >= 15
    tab.keyboard.press("ArrowRight")
    tab.wait_for_function("location.hash === '#/1'")
    assert not tab.evaluate(TOO_LARGE)
    assert "\\(" not in "".join(tab.locator("aside.notes").all_text_contents())


@each_chapter
def test_exercise_slides_have_their_number_and_their_solution(build, name):
    deck = BeautifulSoup((build / f"slides/{name}.html").read_bytes(), "html.parser")
    slides = deck.select(".slides > section:has(> h2:-soup-contains(Exercise))")
    assert len(slides) >= 3
    for number, slide in enumerate(slides, 1):
        assert slide.h2.text == f"Exercise {int(name[:2])}.{number}"
        assert slide.aside.text.strip()


def test_slides_keep_every_row_of_the_scorecard(build):
    def rows(folder):
        page = BeautifulSoup((build / folder / "08_claims_tested.html").read_bytes(), "html.parser")
        tables = page.select("table.numbers:has(thead :-soup-contains(holds))")
        return [row.text for table in tables for row in table.select("tbody tr")]

    assert rows("slides") == rows("book/html/notebooks") != []


@pytest.mark.parametrize("name", ["03_likelihood_ratio", "07_base_rates"])
def test_page_down_turns_the_slide_after_a_click_on_a_slider(visit, name):
    tab = visit(name, folder="slides")
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.wait_for_function("Reveal.isReady()")
    at = tab.evaluate("Reveal.getSlides().findIndex((slide) => slide.querySelector('input'))")
    tab.evaluate(f"Reveal.slide({at})")
    slider = tab.locator(".present input[type=range]").first
    slider.click()
    tab.keyboard.press("ArrowLeft")  # which moves the slider
    assert tab.evaluate("Reveal.getIndices().h") == at
    tab.keyboard.press("PageDown")
    assert tab.evaluate("Reveal.getIndices().h") == at + 1
