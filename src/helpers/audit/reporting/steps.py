"""What to do after an audit, and after cleaning."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from helpers.audit.findings import Figures, Findings, Probe, Step
from helpers.audit.probing.unnamed_columns import UnnamedColumn
from helpers.audit.reporting.commands import Commands, NextStep, in_folder
from helpers.report import Block, Command, Heading

_MUCH = 0.4  # of the way from chance to no mistakes
_WORTH_A_SPLIT = 0.01  # the share of rows that are copies


def after_audit(figures: Figures, unnamed: Sequence[UnnamedColumn] = ()) -> list[NextStep]:
    stem = Path(figures.data.name or "data").stem.lstrip("-")
    steps = [_read_rows(stem)]
    if mending := _remove(figures, stem) or _split(figures, stem):
        steps.append(mending)
    allow = [marker.allow for marker in figures.markers]
    for probe in _leading_phrases(figures):
        allow += filter(None, [probe.text, *probe.others])
    if allow:
        why = "Allow whatever does belong to the task."
        steps.append(NextStep(why, "audit", {"allow": _once(allow)}))
    if unread := figures.duplicates.differ_in:
        steps.append(
            NextStep("Read each text with the rest of its row.", "audit", {"context": unread})
        )
    if telling := [column.name for column in unnamed if column.score is not None]:
        steps.append(NextStep("Probe the other columns.", "audit", {"metadata": telling}))
    if groups := [column.name for column in unnamed if column.may_be_a_group]:
        steps.append(NextStep("Group by the author.", "audit", {"group": groups[0]}))
    if not figures.shortcuts:
        why = "Check again whenever the data changes."
        steps.append(NextStep(why, "audit", {"fail_above": 0.05}))
    return steps


def after_cleaning(after: Figures, train: Path, test: Path, hard: Path | None) -> list[NextStep]:
    """Say how to mend what is left in the written files, and how to check a retrained model.

    There is no check while the training rows give their labels away outright. While they give a
    little away, as stop words nearly always do, it is on the `hard` set, and comes with no advice
    to train.
    """
    stem = train.parent.name or "data"
    remove = _remove(after, stem)
    steps = [remove] if remove else []
    steps.append(_read_rows(stem))
    if not after.shortcuts and not after.markers:
        steps.append(_check_a_model(f"Train on {train}.", hard or test))
    elif hard and not gives_labels_away(after):
        opening = (
            f"A model can still learn from {train} what is flagged, so test it where that fails."
        )
        steps.append(_check_a_model(opening, hard))
    return steps


def gives_labels_away(figures: Figures) -> bool:
    """Say whether a marker is left, or a probe other than the stop words' settles many rows."""
    gains = [one.gain for name, one in figures.shortcuts.items() if name != "stopwords"]
    return bool(figures.markers) or max(gains, default=0) > _MUCH * (1 - figures.chance)


def of_stored(findings: Findings) -> list[Step]:
    """Give a report's own next steps, or make some for one that an earlier release stored."""
    if findings.next:
        return findings.next
    data, test = findings.data, findings.test
    files = {"data": data.name or "data.csv"}
    if test:
        files["test"] = test.name or "test.csv"
    columns = {
        "text": data.text_column,
        "label": data.label_column,
        "group": findings.settings.group,
    }
    commands = Commands({**files, **columns})
    return commands.write(after_audit(findings), preface=in_folder(files.values()))


def _read_rows(stem: str) -> NextStep:
    return NextStep("Read the easiest and the hardest rows.", "audit", {"rows": f"{stem}-rows.csv"})


def _remove(figures: Figures, stem: str) -> NextStep | None:
    phrases = [phrase for marker in figures.markers for phrase in marker.remove]
    markers = sorted(figures.markers, key=lambda marker: -len(marker.text))  # one may hold another
    patterns = [pattern for marker in markers for pattern in marker.remove_pattern]
    if not phrases and not patterns:
        return None
    return NextStep(
        "Take these out, less any that belong to the task, and split with no copies across.",
        "clean",
        {"remove": _once(phrases), "remove_pattern": _once(patterns), "out": f"{stem}-clean"},
    )


def _split(figures: Figures, stem: str) -> NextStep | None:
    copies = figures.duplicates.extra_copies + figures.duplicates.near_copies
    if figures.duplicates.differ_in or max(copies / figures.rows, figures.leak) < _WORTH_A_SPLIT:
        return None
    return NextStep("Write a split with no copies across it.", "clean", {"out": f"{stem}-clean"})


def _check_a_model(opening: str, test: Path) -> NextStep:
    why = (
        f"{opening} Add your model's predictions to {test} as the column 'model', and see "
        "how it does there. Do not judge it on rows that were not cleaned, which reward a model "
        "for reading what was removed."
    )
    return NextStep(why, "audit", {"predictions": "model"}, replaces={"test": test})


def _leading_phrases(figures: Figures) -> list[Probe]:
    """The probe of the best phrase, if it is flagged and echoes no other."""
    return [probe for probe in figures.flagged.values() if probe.text and not probe.same_as]


def _once(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))


def as_blocks(steps: Iterable[Step]) -> list[Block]:
    """Put steps under their heading."""
    return [Heading("What to do next"), *(Command(step.command, step.why) for step in steps)]
