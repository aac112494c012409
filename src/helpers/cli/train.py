"""The command train."""

import argparse
from typing import Any

from helpers.cli.options import parameter_options, parameter_values
from helpers.errors import BuildError, InputError


def add_commands(commands: Any) -> None:
    """Add the command to the parser's subcommands."""
    train = commands.add_parser(
        "train", parents=[parameter_options()], help="do a grid of runs; resumes"
    )
    train.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")
    train.add_argument("--dry-run", action="store_true", help="only list what is done and left")
    train.set_defaults(action=_train)


def _train(given: argparse.Namespace) -> None:
    """List what is done and what is left, and do the rest."""
    from helpers.runs import grid
    from helpers.study.grids import SETTINGS, plan, refuse_recipe

    values, scheduler, dry_run = (
        parameter_values(given, set(SETTINGS)),
        given.scheduler,
        given.dry_run,
    )
    if "study" in values:
        refuse_recipe(dict(given.parameter))
    runs, options = plan(values)
    # On a cluster the device is the workers' to find.
    store = grid.grid_store(options | {"device": "auto"} if scheduler or dry_run else options)
    left = []
    for run in runs:
        done = grid.is_done(store, run)
        left += [] if done else [run]
        print(f"{'done' if done else 'left'}  {grid.describe(run.training)}")
    print(f"{len(runs) - len(left)} done, {len(left)} left", flush=True)
    if dry_run or not left:
        return

    if store.corpora.mirror:
        options["data_dir"] = str(store.corpora.mirror)
    outcomes = (
        grid.run_on_cluster(left, options, scheduler) if scheduler else grid.run_here(left, options)
    )
    failed = []
    for number, outcome in enumerate(outcomes, 1):
        failed += [outcome] if outcome.error else []
        state = "FAILED" if outcome.error else "finished"
        print(f"[{number}/{len(left)}] {state}  {grid.describe(outcome.run.training)}", flush=True)
        if outcome.error:  # the last run may be hours away
            print(f"  {outcome.error}", flush=True)
    if failed:
        causes = "\n".join(dict.fromkeys(str(outcome.error) for outcome in failed))
        kind = InputError if all(outcome.bad_input for outcome in failed) else BuildError
        raise kind(f"{len(failed)} of {len(left)} runs failed.\n{causes}")
