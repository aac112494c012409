"""The default book, as files and in a browser."""

import json
import re
from urllib.parse import unquote, urlsplit

import nbformat
import pytest
from axe_playwright_python.sync_playwright import Axe
from bs4 import BeautifulSoup

import helpers
from helpers.disk import PROJECT
from helpers.publish.chapters import all_chapters, find_chapter

EXECUTED = [f"{page.source.parent.name}/{page.name}" for page in all_chapters()]
WRITTEN = [
    f"{folder}/{page.stem}"
    for folder in ("book", "docs")
    for page in (PROJECT / folder).glob("*.md")
]
PAGES = sorted(EXECUTED + WRITTEN)
OFFLINE_AXE = {"resultTypes": ["violations"], "preload": False}  # it would fetch the style sheets


def read(build, page):
    return BeautifulSoup((build / "book/html" / f"{page}.html").read_bytes(), "html.parser")


def test_the_default_book_stays_offline_and_trains_only_its_live_models(build):
    assert not (build / "network").exists()
    specs = [json.loads(path.read_text())["spec"] for path in build.glob("home/training/*.json")]
    assert sorted((spec["corpus"], spec["model"]) for spec in specs) == [
        ("starter-rt", "small"),
        ("starter-rt", "small"),
    ]
    assert "Warning" not in (build / "log").read_text()


@pytest.mark.parametrize("page", EXECUTED)
def test_a_page_shows_no_debris_and_explains_each_figure(build, page):
    (article,) = read(build, page).select("article")
    shown = " ".join(output.get_text(" ") for output in article.select(".cell_output"))
    debris = r"Warning|Traceback| at 0x|<Figure|np\.float|\bnan\b|it/s|step/s|\{\w+[:}]|/tmp/"
    assert not re.search(debris, shown.replace("{text}", ""))  # a prompt holds it
    assert not re.search(r"\{(cite|term|ref|eq|doc)\b|```", article.get_text())
    assert str(PROJECT) not in article.get_text()
    assert all(len(image["alt"]) > 20 for image in article.select("img"))
    for figure in article.select("figure.result"):
        assert figure.select(".provenance")[0].text


@pytest.mark.parametrize("page", EXECUTED)
def test_every_finding_is_shown_and_holds_and_the_download_is_plain(build, page):
    cells = nbformat.read(build / "book/html/_sources" / f"{page}.ipynb", as_version=4).cells
    outputs = [output for cell in cells for output in cell.get("outputs", [])]
    findings = [output for output in outputs if "finding" in output.get("metadata", {})]
    assert not [one.data["text/plain"] for one in findings if not one.metadata["finding"]]
    assert len(findings) == sum(cell.source.count("show.finding(") for cell in cells)
    assert not any(re.search(r"```\{|\{(cite|term|ref)\b", cell.source) for cell in cells)
    assert str(outputs).count("is a small stand-in") <= 1


@pytest.mark.parametrize("name", [page.name for page in all_chapters() if page.tables])
def test_each_listed_table_is_saved_as_figures_in_named_columns(build, name):
    for table in find_chapter(name).tables:
        rows = helpers.collect([build / f"book/html/_sources/notebooks/{name}.ipynb"], table)
        assert len(rows) and "" not in rows
        assert (
            not rows.drop(columns=list(find_chapter(name).parameters), errors="ignore")
            .select_dtypes("number")
            .empty
        )


@pytest.mark.parametrize("page", [page for page in EXECUTED if page.startswith("notebooks")])
def test_a_chapter_can_be_taught_from(build, page):
    (article,) = read(build, page).select("article")
    assert (
        len(article.select(".admonition.exercise"))
        == len(article.select(".solution.dropdown"))
        >= 3
    )
    for part in ("You will learn", "You need", "Time:", "Summary", "Check yourself", "Glossary"):
        assert part in article.get_text()


@pytest.mark.parametrize("page", PAGES)
def test_no_local_link_is_broken(build, page):
    for element in read(build, page).select("[href], [src]"):
        address = urlsplit(element.get("href") or element.get("src") or "")
        if address.path and not address.scheme:
            assert ((build / "book/html" / page).parent / unquote(address.path)).exists(), address


# Whatever is cut off at a phone's width, and is not a table that says so and pins its row labels.
CLIPPED = """() => [...document.querySelectorAll("div.math, div.math > *, .scrolls")]
  .filter((box) => box.clientWidth && box.scrollWidth > box.clientWidth + 1)
  .filter((box) => {
    const label = box.querySelector("tbody tr:not(.heading) > th");
    const pinned = !label ||
      (getComputedStyle(label).position === "sticky" && label.offsetWidth < 190);
    return !(pinned && getComputedStyle(box, "::before").content.includes("Scroll"));
  })
  .map((box) => box.textContent.slice(0, 80))"""


# Any table that runs off the screen, with no hint on the box that scrolls it.
UNHINTED = """() => [...document.querySelectorAll("article table")]
  .filter((table) => table.getBoundingClientRect().right > 376 && !table.closest(".overflows"))
  .map((table) => table.textContent.slice(0, 80))"""


def serious_faults(tab, **options):
    found = Axe().run(tab, context="article", options=OFFLINE_AXE | options).response["violations"]
    serious = [one for one in found if one["impact"] in ("serious", "critical")]
    return [(one["id"], node["html"][:200]) for one in serious for node in one["nodes"][:3]]


@pytest.mark.parametrize("page", PAGES)
def test_a_page_works_offline_on_a_phone_in_both_themes(visit, page):
    tab = visit(page)
    assert tab.locator("mjx-merror").count() == 0
    assert tab.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    assert not serious_faults(tab)
    for fold in tab.locator("details:has(.scrolls) > summary").all():
        fold.click()
        tab.wait_for_timeout(300)  # a table is measured only once it shows
    assert not tab.evaluate(CLIPPED)
    assert not tab.evaluate(UNHINTED)
    tab.emulate_media(color_scheme="dark")
    tab.wait_for_function("document.documentElement.dataset.theme === 'dark'")
    assert not serious_faults(tab, runOnly=["color-contrast", "link-in-text-block"])


def test_the_scorecards_verdicts_are_on_a_phones_screen_and_its_figures_keep_their_size(visit):
    tab = visit("notebooks/08_claims_tested")
    tab.locator("summary", has_text="Show all").click()
    verdict = tab.locator("table.sections td", has_text="holds").first.bounding_box()
    assert verdict["x"] + verdict["width"] <= 375
    shrunk = "all => all.map(image => image.clientWidth / image.naturalWidth)"
    assert min(tab.eval_on_selector_all(".picture img", shrunk)) > 0.45  # 10 pixels of text


def test_the_front_page_opens_with_the_explorable_and_then_the_findings(visit):
    tab = visit("book/introduction")
    tab.set_viewport_size({"width": 1280, "height": 900})
    box, finding = (tab.locator(one).first.bounding_box() for one in (".explorable", "article h2"))
    assert box["y"] + box["height"] < finding["y"] < 900


def test_a_reference_is_listed_as_it_is_cited(build):
    labels = [
        one.get_text().strip("[]") for one in read(build, "book/bibliography").select(".label")
    ]
    assert {"Liusie et al. 2022", "Clark et al. 2019a", "Holm 1979"} <= set(labels)
    assert labels.index("Card et al. 2020") < labels.index("Holm 1979")


@pytest.mark.parametrize("word", ["retention", "push"])
def test_search_puts_the_chapters_first_and_the_reference_last(visit, word):
    tab = visit("search", f"?q={word}")
    tab.wait_for_selector("#search-results a[href*='docs/api']")
    found = tab.eval_on_selector_all("#search-results li > a", "all => all.map(a => a.pathname)")
    ranks = [("docs/api" in page) - ("notebooks/" in page) for page in found]
    assert ranks == sorted(ranks)
    assert ranks[0] == -1
    page = '<div role="main"><div class="cell_input">import push</div>The push</div>'
    assert tab.evaluate("page => Search.htmlToText(page)", page) == "The push"


@pytest.mark.parametrize("name", ["Table 3", "Figure B.1"])
def test_search_finds_the_papers_tables_and_figures(visit, build, name):
    tab = visit("search", f"?q={name}")
    tab.wait_for_function("document.querySelector('.search-summary')?.textContent")
    found = tab.eval_on_selector_all("#search-results li > a", "all => all.map(a => a.pathname)")
    pages = ["/".join(path.removesuffix(".html").split("/")[-2:]) for path in found]
    assert "notebooks/05_out_of_domain" in pages
    assert all(name in " ".join(read(build, page).get_text().split()) for page in pages)


def test_the_status_page_opens_with_what_has_not_been_run(build):
    assert read(build, "book/status").select("article h2")[0].text.startswith("Not run")


def test_a_notebook_downloads_from_disk(visit, build):
    tab, name = visit("notebooks/03_likelihood_ratio"), "03_likelihood_ratio.ipynb"
    with tab.expect_download() as saved:
        tab.locator(f"a[href$='{name}']").first.dispatch_event("click")
    assert saved.value.suggested_filename == name
    original = build / "book/html/_sources/notebooks" / name
    assert saved.value.path().read_bytes() == original.read_bytes()


def test_after_back_a_box_shows_the_results_of_its_own_text(visit):
    tab = visit("book/introduction")
    tab.fill("textarea", "Very much so")
    visit("book/glossary").go_back()
    tab.wait_for_timeout(300)  # a browser restores a form after the page has loaded
    shown = tab.locator(".explorable mark").all_text_contents()
    assert set(shown) <= set(helpers.tokenise(tab.input_value("textarea")))
    assert "leans towards “negative”" in " ".join(tab.inner_text(".explorable").split())


def test_the_menu_solutions_and_self_checks_open(visit):
    tab = visit("notebooks/03_likelihood_ratio")
    check = tab.locator("details.sd-dropdown").first
    check.locator("summary").click()
    assert check.locator(".sd-card-text").last.is_visible()
    solution = tab.locator(".solution.dropdown").first
    assert "toggle-hidden" in solution.get_attribute("class")
    solution.locator(".admonition-title").click()
    assert "toggle-hidden" not in solution.get_attribute("class")
    tab.locator(".primary-toggle:visible").first.click()
    tab.locator("a:visible", has_text="Bibliography").first.click()
    assert tab.url.endswith("bibliography.html")


def test_the_contents_drawer_closes_after_a_tap(visit):
    tab = visit("notebooks/03_likelihood_ratio")
    tab.locator(".secondary-toggle:visible").first.click()
    link = tab.locator("dialog a:visible", has_text="Summary")
    link.click()
    assert tab.locator("dialog[open]").count() == 0
