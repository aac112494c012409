"""The audit of a user's data and model, and the mending of the data.

Start at `examine.py`, which calls the rooms in this order. None imports a later one.

sampling/   from files to one `Sample`, which holds a `Split`; pairs and questions
markers/    the phrases and markers that give a class away, as typed values
probing/    each cue's test, the markers being one cue, and the rows' scores
models/     a user's predictions: association, use, comparisons and groups
cleaning/   which removals to suggest, removing them, and writing the splits
reporting/  findings to sentences, tables and next steps. No other room words a finding

`request.py` is what is asked, `findings.py` what was found, and `gate.py` passes or fails it.
`clean.py` has the stages of cleaning, `api.py` the two documented calls, and `result.py` what
they return.
"""

from helpers.audit.api import audit_data, clean_data
from helpers.audit.result import Audit, Cleaned

__all__ = ["Audit", "Cleaned", "audit_data", "clean_data"]
