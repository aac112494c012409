"""What an audit found out about models, in plain words."""

from collections.abc import Iterator

from helpers.audit.findings import Findings, Pushed, Use
from helpers.audit.reporting.wording import measure, subject, subjects
from helpers.report import Block, Paragraph, Table
from helpers.stats import format_pvalue
from helpers.wording import estimate, listing, points

_MOSTLY = 0.5
_LISTED_GROUPS = 12


def answers(findings: Findings) -> Iterator[Block]:
    """Answer each question that applies."""
    if findings.models:
        text = " ".join(_association(findings))
        yield Paragraph(text, "Are the predictions associated with a probe?")
    if findings.use:
        yield from _use(findings, findings.use)
        yield from _asked_again(findings, findings.use)
    if findings.comparisons:
        yield Paragraph(" ".join(_comparisons(findings)), "Is one model better?")
    if findings.by_group:
        yield Paragraph(_groups(findings), "Is every group served equally well?")
        yield _group_table(findings)


def _association(findings: Findings) -> Iterator[str]:
    for model, probes in findings.association.items():
        opening = f"{listing([model])} ({findings.models[model].accuracy:.1%} accurate)"
        flagged = {name: one.auc or 0.0 for name, one in probes.items() if one.flagged}
        if flagged:
            is_echo = {name: bool(findings.probes[name].same_as) for name in flagged}
            names = sorted(flagged, key=lambda name: (is_echo[name], -abs(flagged[name] - 0.5)))
            control = probes[names[0]].control_auc
            auc = "the AUC for the first" if len(names) > 1 else "the AUC"
            yield (
                f"{opening} is associated with {subjects(findings, names)}. Within gold classes, "
                f"{auc} is {flagged[names[0]]:.2f}"
                + ("." if control is None else f", against {control:.2f} for a blind control.")
            )
        elif all(probe.auc is None for probe in probes.values()):
            yield f"{opening} cannot be tested: no held-out class has right and wrong predictions."
        else:
            yield f"{opening} shows no clear association."
    yield "Association is not reliance: predictions alone cannot show why a model chose them."


def _use(findings: Findings, use: Use) -> Iterator[Block]:
    if use.unedited and not use.able:
        yield Paragraph(
            f"No: on these rows it cannot do this task. Its {measure(findings)} is "
            f"{use.unedited.balanced_accuracy:.1%}, which is no better than chance "
            f"({findings.chance:.1%}; {format_pvalue(use.unedited.pvalue)}). Check that it suits "
            "these texts and classes, and any prompt.",
            "Can the model do the task?",
        )
    if use.answers_hold is not None:
        text = f"{use.answers_hold:.1%}, on average, before they are rescaled to add up to 1."
        if use.answers_hold < _MOSTLY:
            text += " The model would mostly say something else: change the prompt or the answers."
        yield Paragraph(text, "How much of its probability do the answers hold?")
    if use.cues.keys() - {"stopwords"}:
        said = (
            f"{_answer(use, push)} for {subject(findings, name)}: an edit {_moves(findings, push)}"
            for name, push in use.cues.items()
        )
        yield Paragraph(" ".join(said), "Does the model use what was flagged?")
    text = "The push, which would tell, was not measured."
    if push := use.push or use.cues.get("stopwords"):
        answer = "Yes, it uses them" if push.flagged else _answer(use, push)
        text = f"{answer}: redrawing them {_moves(findings, push)}"
    alone = f"On shuffled stop words its {measure(findings)} is {use.ssw.balanced_accuracy:.1%}."
    yield Paragraph(f"{text} {alone}", "Does the model use the stop words?")


def _answer(use: Use, push: Pushed) -> str:
    """That a model which cannot do the task is unmoved says nothing in its favour."""
    if push.flagged:
        return "Yes"
    return "No clear sign" if use.able else "There is no telling"


def _moves(findings: Findings, push: Pushed) -> str:
    return (
        f"moves its probability of {listing([push.label or list(findings.classes)[-1]])} by "
        f"{points(push.effect, signed=True)} points ({format_pvalue(push.pvalue)})."
    )


def _asked_again(findings: Findings, use: Use) -> Iterator[Block]:
    whole = list(findings.models.values())[-1].balanced_accuracy
    for found, question, how in (
        (use.without_context, "Does the model need the context?", "Without it"),
        (use.reordered, "Does the order of the options matter to it?", "With each moved a place"),
    ):
        if found:
            yield Paragraph(
                f"{how}, {found.changed:.0%} of its answers change, and its {measure(findings)} "
                f"goes from {whole:.1%} to {found.balanced_accuracy:.1%}. Chance is "
                f"{findings.chance:.1%}.",
                question,
            )


def _comparisons(findings: Findings) -> Iterator[str]:
    for one in findings.comparisons:
        ahead, behind = one.first, one.second
        if one.difference < 0:
            ahead, behind = behind, ahead
        yield (
            f"{listing([ahead])} leads {listing([behind])} by {points(abs(one.difference))} points "
            f"of accuracy ({format_pvalue(one.pvalue)})"
            + ("." if one.pvalue < findings.settings.alpha else ", which could be luck.")
        )


def _group_table(findings: Findings) -> Table:
    groups = sorted(findings.by_group, key=lambda one: (not one.flagged, one.gap))
    rows = [
        {
            "group": f"{one.column}: {one.group}",
            "model": one.model,
            "rows": f"{one.rows:,}",
            "accuracy (95% interval)": estimate(one.accuracy, one.interval),
            "gap": points(one.gap, signed=True),
            "corrected": format_pvalue(one.pvalue),
        }
        for one in groups[:_LISTED_GROUPS]
    ]
    caption = "The gap is against all the other rows, in points."
    if len(groups) > _LISTED_GROUPS:
        caption += f" The page and the JSON list all {len(groups)}."
    return Table.of(rows, caption)


def _groups(findings: Findings) -> str:
    apart = [one for one in findings.by_group if one.flagged]
    behind = [one for one in apart if one.gap < 0]
    if not apart:
        return "No clear gap was found, though a small group can hide a large one."
    gaps = "; ".join(
        f"{listing([one.model])} is {points(abs(one.gap))} points {'less' if behind else 'more'} "
        f"accurate where {listing([one.column])} is {listing([one.group])} than elsewhere "
        f"({format_pvalue(one.pvalue)})"
        for one in sorted(behind or apart, key=lambda one: -abs(one.gap))[:3]
    )
    return f"No: {gaps}."
