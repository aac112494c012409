"""What to do after an audit, as commands that can be pasted."""

import shlex
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from helpers.audit.inputs import as_typed
from helpers.audit.summary import Report, printable, wrapped

Steps = list[dict[str, str]]


def plan(
    report: Report,
    options: Mapping[str, Any],
    predictions: Sequence[str] = (),
    extras: Sequence[Mapping[str, str]] = (),
    *,
    portable: bool = True,
    removals: Sequence[str] = (),
) -> Steps:
    """Say what to do next. Each command repeats the audit's `options`; `extras` add to them.

    `removals` spell a flagged phrase as the texts do.
    """
    stem = Path(report["data"]["name"] or "data").stem.lstrip("-")
    flagged = {name: one for name, one in report["probes"].items() if one["flagged"]}
    phrases = [one["text"] for one in flagged.values() if "text" in one]
    copied = any(count for count in report["duplicates"].values() if isinstance(count, int))

    def step(why: str, action: str, **more: Any) -> dict[str, str]:
        own = {"predictions": list(predictions)} if action == "audit" else {}
        again = [
            word for given in (options, own, more) for word in as_typed(given, portable=portable)
        ]
        return {"why": why, "command": shlex.join(["stopword-bias", action, *again])}

    steps = [step("Read the easiest and the hardest rows.", "audit", rows=f"{stem}-rows.csv")]
    if flagged or copied:
        why = "a split with no copies across it, and a hard test set."
        why = f"Take the phrase out, and write {why}" if phrases else f"Write {why}"
        steps.append(step(why, "clean", remove=list(removals) or phrases, out=f"{stem}-clean"))
    if phrases:
        steps.append(
            step("Or, if the phrase belongs to the task, allow it.", "audit", allow=phrases)
        )
    for option, why in (
        ("metadata", "Probe the other columns."),
        ("group", "Group by the author."),
    ):
        if names := [extra[option] for extra in extras if option in extra]:
            steps.append(
                step(why, "audit", **{option: names if option == "metadata" else names[0]})
            )
    if not flagged:
        steps.append(step("Check again whenever the data changes.", "audit", fail_above=0.05))
    if report["data"]["name"] is None:
        steps[0]["why"] = (
            f"Save the table as data.csv{' and test.csv' * bool(report['test'])}. "
            + steps[0]["why"]
        )
    return steps


def plan_after_cleaning(
    report: Report, options: Mapping[str, Any], hard: Path, removals: Sequence[str]
) -> Steps:
    """Say how to read what is left in the mended files, and how to check a retrained model."""
    mended = {**report, "data": {"name": hard.parent.name or "data"}}
    rows, *others = plan(mended, options, portable=False, removals=removals)
    check = as_typed({**options, "test": hard, "predictions": "model"}, portable=False)
    retrain = {
        "why": f"Train on {options['data']}. Add your model's predictions to {hard} as the column "
        "'model', and see how it does there.",
        "command": shlex.join(["stopword-bias", "audit", *check]),
    }
    return [*(step for step in others if " --remove" in step["command"]), rows, retrain]


def next_steps(report: Report) -> Steps:
    """Give a report's own next steps, or make some for one that an earlier release stored."""
    data, test = report["data"], report["test"]
    options = {"data": data["name"] or "data.csv", "test": test and (test["name"] or "test.csv")}
    options |= {role: data[f"{role}_column"] for role in ("text", "label")}
    return report.get("next") or plan(report, options | {"group": report["settings"]["group"]})


def write_steps(steps: Steps) -> str:
    """Write each command on one line, however long, so that it can be pasted."""
    lines = (f"{wrapped([step['why']])}\n  {printable(step['command'])}" for step in steps)
    return "\n".join(["What to do next:", *lines])
