import re
from pathlib import Path

import nbformat
import papermill
import pytest
import yaml
from bs4 import BeautifulSoup

from helpers.publish.chapters import all_chapters
from helpers.publish.handouts.checks import answers, verdict

MISTAKES = yaml.safe_load(Path(__file__).with_name("mistakes.yml").read_bytes())
pytestmark = [pytest.mark.slow, pytest.mark.xdist_group("book")]

each_chapter = pytest.mark.parametrize(
    "name", [page.name for page in all_chapters() if page.source.parent.name == "notebooks"]
)


def read(build, audience, name):
    return nbformat.read(build / audience / f"{name}.ipynb", as_version=4)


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
    student, instructor = (read(build, audience, name) for audience in ("student", "instructor"))
    given = {cell.source for cell in student.cells}
    checks = [cell.source for cell in student.cells if "import check" in cell.source]
    for source in (cell.source for cell in instructor.cells if cell.cell_type == "code"):
        added = [] if source in given else [source]
        if source in checks:
            label = re.search(r'check\("([\w-]+)', source)[1]
            added = [source, f"answer = {MISTAKES[label]}", source]
        student.cells += map(nbformat.v4.new_code_cell, added)
    nbformat.write(student, tmp_path / "mine.ipynb")

    monkeypatch.setenv("STOPWORD_BIAS_HOME", str(build / "home"))  # it holds chapter 4's model
    done = papermill.execute_notebook(
        tmp_path / "mine.ipynb", None, cwd=tmp_path, progress_bar=False
    )
    assert checks
    for checking in checks:
        runs = [cell.outputs for cell in done.cells if cell.source == checking]
        said = ["".join(part.text for part in outputs)[:7] for outputs in runs]  # a line may split
        assert said == ["Not ans", "Correct", "Not yet"]


def test_every_listed_answer_is_asked_for(build):
    asked = "".join(path.read_text() for path in build.glob("student/*.ipynb"))
    assert set(re.findall(r'check\(\\"([\w-]+)', asked)) == set(answers())


@pytest.mark.parametrize(
    ("answer", "right", "said"),
    [
        (0.625, 0.6249, "Correct."),
        (62.5, 0.6249, "Not yet."),
        (("a", "c"), ["a", "b"], "Not yet: 1 of 2 are right."),
        (1, [1, 2], "Not yet: the answer should be a list of 2 values."),
        ({"a": 1}, [1], "Not yet: the answer should be made of numbers, or of True and False."),
    ],
)
def test_what_a_check_says(answer, right, said):
    assert verdict(answer, right, 0.001) == said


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
        tables = page.select("table.sections:has(thead :-soup-contains(paper))")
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


def test_handouts_never_replace_a_students_work(command, tmp_path):
    (tmp_path / "student").mkdir()
    status, _, errors = command("handouts", tmp_path)
    assert status == 2
    assert "already exists" in errors
