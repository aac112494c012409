"""An audit as one HTML file that needs nothing beside it."""

from collections.abc import Mapping
from typing import Any

from helpers.audit import Audit
from helpers.audit.reporting import steps, summary
from helpers.report import as_html
from helpers.show.audit import details


def render_report(report: Mapping[str, Any]) -> str:
    """Write the figures of `Audit.to_dict` as a page: the terminal's summary, and then more."""
    audit = Audit(report)
    opening = [*summary.summarise(audit.findings), *steps.as_blocks(audit.steps)]
    return as_html(audit.title, [*opening, *details(audit.findings)])
