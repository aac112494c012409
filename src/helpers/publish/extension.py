"""The book's Sphinx extension: its styles, its bibliography, and a page of all the glossaries."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from pybtex.backends import plaintext
from pybtex.plugin import register_plugin
from pybtex.style.formatting import plain
from pybtex.style.labels import BaseLabelStyle
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.transforms.post_transforms import SphinxPostTransform
from sphinx.util.docutils import SphinxDirective

from helpers.publish.plain import cited_as
from helpers.publish.search import Search

# A browser lets no page on disk fetch another, so there the search lists titles without excerpts.
_SEARCH_FROM_DISK = "DOCUMENTATION_OPTIONS.SHOW_SEARCH_SUMMARY = location.protocol !== 'file:';"


class all_terms(nodes.General, nodes.Element):
    """Stands for the gathered terms until every chapter has been read."""


class AllTerms(SphinxDirective):
    """The ``all-terms`` directive."""

    def run(self) -> list[nodes.Node]:
        return [all_terms()]


class GatherTerms(SphinxPostTransform):
    """Copy in each glossary entry, with a link to the chapter that defines it."""

    default_priority = 5  # before references are resolved

    def run(self, **_: Any) -> None:
        for placeholder in list(self.document.findall(all_terms)):
            objects = self.env.get_domain("std").get_objects()
            pages = {page for _, _, kind, page, _, _ in objects if kind == "term"}
            entries = [
                self._entry(item, page)
                for page in sorted(pages)
                for glossary in self.env.get_doctree(page).findall(addnodes.glossary)
                for item in glossary.findall(nodes.definition_list_item)
            ]
            entries.sort(key=lambda entry: entry[0].astext().lower())
            placeholder.replace_self(nodes.definition_list("", *entries))
            # Sphinx loads MathJax only where it saw maths while reading.
            self.env.get_domain("math").data["has_equations"][self.env.docname] = True

    def _entry(self, item: Any, page: str) -> nodes.Element:
        term, definition = item[0], item[-1].deepcopy()
        address = f"{self.app.builder.get_relative_uri(self.env.docname, page)}#{term['ids'][0]}"
        link = nodes.reference("", term.astext(), refuri=address, internal=True)
        return nodes.definition_list_item("", nodes.term("", "", link), definition)


class CitedLabels(BaseLabelStyle):
    """Head each entry of the bibliography with the authors and year by which the text cites it."""

    def format_labels(self, sorted_entries: Iterable[Any]) -> Iterator[str]:
        return (" ".join(cited_as(entry)) for entry in sorted_entries)


class ByAuthorAndYear(plain.Style):
    """The bibliography's style."""

    default_label_style = CitedLabels
    default_sorting_style = "author_year_title"


def _configure(app: Sphinx, config: Any) -> None:
    static = Path(__file__).with_name("static")
    config.html_static_path.append(str(static))
    config.html_search_scorer = str(static / "search_scorer.js")
    # A table saved for `collect` is an output of a type that no page shows.
    config.suppress_warnings = [*config.suppress_warnings, "mystnb.unknown_mime_type"]
    theme = config.html_theme_options
    theme["navbar_persistent"] = []  # or a second header takes over the phone's menu button
    if theme.get("repository_url"):  # without one, the theme refuses launch buttons
        theme["launch_buttons"]["binderhub_url"] = "https://mybinder.org"
        theme["launch_buttons"]["colab_url"] = "https://colab.research.google.com"


def _mend_page(app: Sphinx, page: str, template: str, context: Any, doctree: Any) -> None:
    if "body" in context:  # docutils' role for a citation is deprecated, and empties the list
        context["body"] = context["body"].replace('role="doc-biblioentry"', 'role="listitem"')
    # Jupyter Book adds the unused Thebe script twice, which is an error in the console.
    context["script_files"] = [
        script
        for script in context.get("script_files", [])
        if "thebe" not in f"{script.filename}{script.attributes}"
    ]


def setup(app: Sphinx) -> dict[str, bool]:
    """Register the extension."""
    app.connect("config-inited", _configure)
    app.connect("html-page-context", _mend_page, priority=900)
    register_plugin("pybtex.style.formatting", "author_year", ByAuthorAndYear)
    # Or pybtex searches every installed package for this one, at each citation.
    register_plugin("pybtex.backends", "plaintext", plaintext.Backend, force=True)
    app.add_css_file("book.css")
    app.add_js_file("book.js")
    app.add_js_file(None, body=_SEARCH_FROM_DISK)
    app.add_search_language(Search)
    app.add_directive("all-terms", AllTerms)
    app.add_post_transform(GatherTerms)
    return {"parallel_read_safe": True}
