"""From files of results to the one table that `helpers.stats.compare` takes.

`files.py` reads each file, by `harness.py` if it is a log and otherwise by `tables.py`. They learn
which column is what from `columns.py`, and read its cells with `parts.py`. What no column says is
taken from the file's path, by `paths.py`.
"""
