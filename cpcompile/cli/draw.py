"""The `draw` command."""

import importlib.util
import json as json_module
import os
from pathlib import Path
from typing import Annotated, Literal

import typer

import cpcompile
from cpcompile.api.drawing import Plan, svg_of, text_of
from cpcompile.api.engines import EngineOptions, unread
from cpcompile.api.puzzle import by_entry, instance_of
from cpcompile.cli import options, report
from cpcompile.cli.exits import command, exit_code
from cpcompile.cli.progress import shown
from cpcompile.cli.terminal import say, warn
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import Diagnostic
from cpcompile.core.outcome import Outcome
from cpcompile.runtime.files import write_atomically

Output = Annotated[
    Path | None,
    typer.Option(
        "-o",
        "--output",
        metavar="FILE",
        help="Write a .svg file or a .pdf booklet, or with - SVG on standard output.",
    ),
]
WithSolution = Annotated[bool, typer.Option("--solution", help="Solve it, and draw the answer.")]
Shapes = Annotated[bool, typer.Option("--json", help="Give the picture's shapes as JSON.")]
Title = Annotated[
    str | None, typer.Option(metavar="TEXT", help="A booklet's title. Default: the folder's name.")
]
Paper = Annotated[
    Literal["a4", "letter"], typer.Option(case_sensitive=False, help="A booklet's paper.")
]
Sort = Annotated[bool, typer.Option("--sort", help="Put a booklet's easiest puzzles first.")]


@options.with_settings
def draw(
    context: typer.Context,
    files: options.Files = None,
    text: options.Text = None,
    output: Output = None,
    solution: WithSolution = False,
    json: Shapes = False,
    title: Title = None,
    paper: Paper = "a4",
    sort: Sort = False,
    engine: options.Engine = "auto",
    time_limit: options.TimeLimit = None,
    workers: options.Workers = None,
) -> None:
    """Without -o, the picture is shown in the terminal. A booklet has grades and answers."""
    with command() as ctrl_c:
        path = None if str(output) == "-" else output
        endings = [".json"] if json else [".svg", ".pdf"]
        if path and path.suffix.lower() not in endings:
            message = f"the name must end in {' or '.join(endings)}"
            raise typer.BadParameter(message, param_hint="-o")
        inputs, is_batch = options.many_inputs(files, text)
        if path and path.suffix.lower() == ".pdf":
            _check_pdf(path)
            from cpcompile.cli.booklet import Editor

            editor = Editor(context, engine, workers, ctrl_c.budget)
            editor.take(inputs, time_limit)
            folder = Path(files[0]).resolve().name if files and is_batch and not files[1:] else ""
            title = folder or "Puzzles" if title is None else title
            raise typer.Exit(editor.write(path, title, paper, sort))
        if is_batch or title is not None or sort:
            asked = "several puzzles make" if is_batch else "--title and --sort are for"
            raise typer.BadParameter(f"{asked} a booklet: add -o book.pdf")
        budget = Budget(time_limit, parent=ctrl_c.budget)
        try:
            puzzle = options.read(inputs[0], context, budget)
        except Stopped as stop:
            raise _nothing(unread(EngineOptions(engine), stop)) from None
        instance = instance_of(puzzle)
        document = instance.source.document
        if path and document.path and path.exists() and path.samefile(document.path):
            raise typer.BadParameter("this is the puzzle's own file", param_hint="-o")
        plan, values = Plan(instance.analysis), {}
        if solution:
            outcome = cpcompile.solve(
                puzzle, limit=2, engine=engine, workers=workers, progress=shown(), cancel=budget
            )
            if not outcome.solutions or outcome.bound != outcome.objective:
                raise _nothing(outcome)
            if outcome.count > 1 or not outcome.complete:
                others = "are others" if outcome.count > 1 else "may be others"
                message = f"this is one solution, and there {others}"
                warn(str(Diagnostic("warning", message, document.name)))
            values = by_entry(instance.analysis, outcome.solutions[0])
        picture = plan.picture(values)
        if not (json or output):
            say(*report.about(instance, describe=False), *report.for_screen(text_of(picture)))
            return
        drawn = json_module.dumps(picture.to_dict()) + "\n" if json else svg_of(picture)
        write_atomically(path, drawn.encode()) if path else say(drawn.rstrip())


def _check_pdf(path: Path) -> None:
    """Refuse before the puzzles are solved, so that the work is not lost."""
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise typer.BadParameter(f"there is no folder {path.parent}", param_hint="-o")
    if not all(map(importlib.util.find_spec, ("reportlab", "uharfbuzz"))):
        hint = "install cpcompile with its pdf extra, or pip install reportlab uharfbuzz"
        raise typer.BadParameter(f"a PDF needs two more packages: {hint}", param_hint="-o")


def _nothing(outcome: Outcome) -> typer.Exit:
    meaning = f"{report.tally(outcome, exact=outcome.complete)}, so nothing was drawn"
    warn("\n".join(report.closing_lines(outcome, meaning)))
    return typer.Exit(exit_code(outcome, answer_is_yes=False))
