import numpy as np
import pytest

from helpers import runs, show
from helpers.publish.page import standalone
from helpers.show import explorables, results

TYPED = [
    "It WASN’T the film that I wanted, and she's not in it.",
    "the_end of it2 isn't 'the' the—the café: and/or",
    "来自the我的 and İt is ❤️the thé the\u0301 ｔｈｅ constructor __proto__",
    "<img src=x onerror=alert(1)> \\( a \\) $$ the $$",
    "",
]


@pytest.fixture
def visit(browser, monkeypatch):
    tab, problems, shown = browser.new_page(viewport={"width": 375, "height": 800}), [], []
    tab.on("pageerror", problems.append)
    monkeypatch.setattr(results, "display", lambda bundle, raw: shown.append(bundle))

    def go(live):
        show.figure(show.panels()[0], caption="", alt="The still picture", source="", live=live)
        tab.set_content(standalone("Explorable", shown[-1]["text/html"]))
        return tab

    yield go
    tab.close()
    assert not problems


def test_a_typed_text_gets_the_scores_that_python_gives(visit):
    models = {c: runs.Store().likelihood_ratio(runs.Training(corpus=c)) for c in ("imdb", "boolq")}
    tab = visit(explorables.reader("</textarea><b>It is</b>", models))
    assert tab.input_value("textarea") == "</textarea><b>It is</b>"
    for text in [*TYPED, *runs.Store().corpus("starter-rt").test.text[:25]]:
        tab.fill("textarea", text)
        scores = tab.eval_on_selector_all("output", "all => all.map(o => +o.dataset.score)")
        assert scores == pytest.approx([m.decision_function([text])[0] for m in models.values()])
    tab.fill("textarea", "Not the best of films")
    assert tab.locator("mark").all_text_contents() == ["not", "the", "of"]
    assert not tab.inner_text("[data-quoted]")
    tab.fill("textarea", "It is ‘not’ good")
    assert tab.inner_text("[data-quoted]").startswith("'not' is not counted. A single quotation")


def test_the_threshold_moves_by_keyboard_and_counts_what_lies_below_it(visit):
    tab = visit(
        explorables.threshold([-np.inf, -2, -1, 0, 0, 1, 2, np.inf], [0, 0, 1, 0, 1, 1, 0, 1])
    )
    figures = tab.locator("[data-name]")
    assert figures.all_text_contents() == ["2", "62.5%"]
    tab.locator("input").press("ArrowLeft")
    assert figures.all_text_contents() == ["1", "62.5%"]
    tab.locator("input").press("End")
    assert figures.all_text_contents() == ["3", "62.5%"]
    tab.locator("input").press("Home")
    assert figures.all_text_contents() == ["0", "75.0%"]


def test_a_long_address_does_not_widen_a_page(visit):
    tab = visit("")
    tab.set_content(standalone("Address", f"<p>https://example.org/{'a' * 200}</p>"))
    assert tab.evaluate("document.documentElement.scrollWidth") <= 375
