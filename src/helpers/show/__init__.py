"""Sentences, tables and figures in one theme. Nothing here computes a statistic."""

from helpers.show import explorables, plots
from helpers.show.prose import finding, interval, left_out, listed, passage, percent, say
from helpers.show.results import figure, table
from helpers.show.theme import COLOURS, label, palette, panels
from helpers.show.words import word_plot

__all__ = [
    "COLOURS",
    "explorables",
    "figure",
    "finding",
    "interval",
    "label",
    "left_out",
    "listed",
    "palette",
    "panels",
    "passage",
    "percent",
    "plots",
    "say",
    "table",
    "word_plot",
]
