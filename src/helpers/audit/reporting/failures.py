"""Why the gate fails, in words."""

from collections.abc import Iterator

from helpers.audit.gate import Failures


def reasons(failures: Failures) -> Iterator[str]:
    if failures.gains:
        probes = ", ".join(f"{name!r} ({gain:.3f})" for name, gain in failures.gains.items())
        yield f"above chance by over {failures.limit:g}: {probes}"
    if failures.leak is not None:
        yield (
            f"{failures.leak:.1%} of the test rows have a copy or a near-copy in the training "
            f"data, which is over {failures.limit:g}"
        )
