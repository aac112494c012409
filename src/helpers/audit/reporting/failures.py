"""Why the gate fails, in words."""

from collections.abc import Iterator

from helpers.audit.findings import Findings
from helpers.audit.gate import Failures
from helpers.audit.reporting.wording import subject
from helpers.report import printable


def reasons(findings: Findings, failures: Failures) -> Iterator[str]:
    for name, gain in failures.gains.items():
        probe = findings.probes[name]
        where = "" if probe.worst is probe else " in the training rows"
        seen = subject(findings, name)
        if probe.rests_on:
            seen += f", above all {probe.rests_on[0].text}"
        yield printable(
            f"above chance by over {failures.limit:g}: {name!r} ({gain:.3f}{where}), "
            f"which sees {seen}"
        )
    if failures.leak is not None:
        yield (
            f"{failures.leak:.1%} of the test rows have a copy or a near-copy in the training "
            f"data, which is over {failures.limit:g}"
        )
