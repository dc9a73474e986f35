"""The `explain` command."""

from typing import Annotated

import typer

import cpcompile
from cpcompile.api.engines import EngineOptions
from cpcompile.api.puzzle import instance_of
from cpcompile.api.setter import Explanation, unread_explanation
from cpcompile.cli import options, report
from cpcompile.cli.exits import command, exit_code
from cpcompile.cli.progress import shown
from cpcompile.cli.terminal import coloured, duration, say, say_json
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import printable

Aim = Annotated[
    str | None,
    typer.Option(
        metavar="VALUES", help="The solution that added clues must keep, as in 'S=9 E=5'."
    ),
]
Check = Annotated[
    str | None,
    typer.Option(metavar="VALUES", help="Test a solution or part of one, as in 'S=9 E=5'."),
]
Hint = Annotated[
    bool, typer.Option("--hint", help="Give the next value and its steps, after those in --check.")
]
Steps = Annotated[
    bool, typer.Option("--steps", help="Tell the whole solution step by step, and grade it.")
]

_STOPS = {
    "time limit": "stopped by the time limit",
    "interrupted": "interrupted",
    "limit": "gave up on part of this",
}


@options.with_settings
def explain(
    context: typer.Context,
    file: options.File = None,
    text: options.Text = None,
    aim: Aim = None,
    check: Check = None,
    hint: Hint = False,
    steps: Steps = False,
    json: options.Json = False,
    engine: options.Engine = "auto",
    time_limit: options.TimeLimit = None,
    workers: options.Workers = None,
) -> None:
    """The exit code is 0 if the puzzle is unique, or if the values that were given hold.

    Without a time limit, a search that is far harder than the verdict gives up after 10 seconds.
    """
    with command() as ctrl_c:
        if aim is not None and (check is not None or hint or steps):
            raise typer.BadParameter("--aim cannot be combined with --check, --hint or --steps")
        if hint and steps:
            raise typer.BadParameter("--hint cannot be combined with --steps")
        budget, title = Budget(time_limit, parent=ctrl_c.budget), []
        given = options.one_input(file, text)
        try:
            puzzle = options.read(given, context, budget)
        except Stopped as stop:
            found = unread_explanation(EngineOptions(engine), stop)
        else:
            title = report.about(instance_of(puzzle), describe=False)
            found = cpcompile.explain(
                puzzle,
                aim=aim,
                check=check,
                hint=hint,
                steps=steps,
                engine=engine,
                time_limit=time_limit,
                workers=workers,
                progress=shown(lambda now: f"explaining: {duration(now.seconds)}"),
                cancel=budget,
            )
        if json:
            say_json({"file": options.name_of(given), **found.to_dict()})
        else:
            lines = report.for_screen(found.text.split("\n"))
            say(*title, *lines, *_next_step(found, check), "", _closing_line(found))
        is_yes = found.status in ("unique", "solved") and found.holds is not False
        raise typer.Exit(exit_code(found, is_yes))


def _next_step(found: Explanation, check: str | None) -> list[str]:
    if not found.hint:
        return []
    known = " ".join(
        [*(check or "").replace("'", "").split(), "{variable}={value}".format(**found.hint)]
    )
    return [f"For the next one, give --hint --check '{printable(known)}'"]


def _closing_line(found: Explanation) -> str:
    clauses = [_STOPS.get(found.stopped or "", "all of this is proved")]
    if found.unproved:
        clauses.append(f"not settled: {', '.join(found.unproved)}")
    seconds = duration(sum(found.seconds.values()))
    return f"{coloured(found.status)}: {'; '.join(clauses)} ({found.engine}, {seconds})"
