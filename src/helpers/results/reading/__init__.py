"""From files of results to the one table that `helpers.stats.compare` takes.

`files.py` reads each file, which `formats.py` opens.

- A table goes to `tables.py`, which learns which column is what from `columns.py` and `wide.py`.
  `gold.py` adds labels from another file, and `pairing.py` matches rows that have no id.
- A log of lm-evaluation-harness goes to `harness_log.py`, which checks it against
  `harness_totals.py`, and then to `harness.py`. One of Inspect's goes to `inspect_logs.py`.

What no column says is taken from the file's path, by `paths.py`, and `direction.py` settles whether
lower is better.
"""
