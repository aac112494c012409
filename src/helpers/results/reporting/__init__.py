"""A `Comparison` in words and tables. Nothing here computes a statistic.

`summary.py` lays out the report, and `latex.py` the table for a paper. Both take their rows from
`rankings.py`, their sentences from `sentences.py`, and their figures from `scale.py`.
"""
