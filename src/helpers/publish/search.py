"""The book's search, in which the name of a table or a figure of the paper is one word."""

import re

from sphinx.search.en import SearchEnglish

# Sphinx drops numbers from a query, so that "Table 3" would find every page that says "table".
_NUMBERED = r"\b(?:table|figure)\s+(?:[a-z]\.)?\d+"


class Search(SearchEnglish):
    """English, with the same rule for a page's words and for a query's.

    >>> Search({}).split("See Figure B.1.")
    ['See', 'Figure', 'B', '1', 'figure b.1']
    """

    js_splitter_code = rf"""
var splitQuery = (query) =>
  query.replace(/\s+/g, " ").match(/{_NUMBERED}|[\p{{L}}\p{{N}}_]+/giu) ?? [];
"""

    def split(self, input: str) -> list[str]:
        return [*super().split(input), *re.findall(_NUMBERED, " ".join(input.lower().split()))]
