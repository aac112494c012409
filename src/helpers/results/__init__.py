"""Files of systems' results, and the report that `stopword-bias compare` writes of them.

Start at `answer.py`, which joins three steps: `reading/` turns files into one table,
`helpers.stats.compare` tests it, and `reporting/` words what was found.
"""
