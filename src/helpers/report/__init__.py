"""A result as a list of blocks, which print as text and as one HTML page."""

from helpers.report.blocks import Block, Bullets, Command, Figure, Heading, Paragraph, Quote, Table
from helpers.report.page import as_html
from helpers.report.terminal import as_text, printable

__all__ = [
    "Block",
    "Bullets",
    "Command",
    "Figure",
    "Heading",
    "Paragraph",
    "Quote",
    "Table",
    "as_html",
    "as_text",
    "printable",
]
