"""A `Comparison` in words and tables. Nothing here computes a statistic.

`summary.py` lays out the report, and `latex.py` the table for a paper. Both take their rows from
`rankings.py`, their sentences from `headlines.py` and `sentences.py`, and their figures from
`scale.py`.
"""
