"""The `compare` command."""

import csv as csv_format
import io
from pathlib import Path
from typing import Annotated

import typer

import cpcompile
from cpcompile import Comparison, EngineRun
from cpcompile.api.engines import ENGINES, EngineOptions, checked
from cpcompile.api.puzzle import assignment
from cpcompile.api.questions import COMPARE_SECONDS
from cpcompile.cli import options
from cpcompile.cli.exits import Exit, command, reported, worst
from cpcompile.cli.plot import check_plot_path, write_plot
from cpcompile.cli.progress import shown
from cpcompile.cli.terminal import coloured, duration, percentage, say, say_json, warn, write
from cpcompile.core.diagnostics import printable
from cpcompile.core.tables import table

Engines = Annotated[
    str, typer.Option(metavar="LIST", help="With commas. Also minizinc:SOLVER and z3.")
]
Repeat = Annotated[int, typer.Option(metavar="N", min=1, help="Report the fastest of N runs.")]
First = Annotated[bool, typer.Option("--first", help="Time the first solution only.")]
Plot = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Draw a log-scale chart: .png, .svg or .pdf.")
]

_ALL_ENGINES = ",".join(ENGINES)
_CSV_COLUMNS = (
    "file engine status complete count compile_seconds search_seconds trials ratio progress "
    "estimate_seconds agree"
)


@options.with_settings
def compare(
    context: typer.Context,
    files: options.Files = None,
    text: options.Text = None,
    engines: Engines = _ALL_ENGINES,
    repeat: Repeat = 1,
    first: First = False,
    plot: Plot = None,
    csv: options.Csv = False,
    json: options.Json = False,
    time_limit: options.TimeLimit = COMPARE_SECONDS,
    workers: options.Workers = None,
    keep_order: options.KeepOrder = False,
) -> None:
    """The time limit is for each run of each engine."""
    with command() as ctrl_c:
        options.refuse_both(json, csv)
        try:
            names = dict.fromkeys(engines.lower().replace(",", " ").split() or [""])
            for name in names:
                checked(EngineOptions(name), allow_external=True)
        except ValueError as error:
            raise typer.BadParameter(str(error), param_hint="--engines") from None
        if plot:
            check_plot_path(plot)
        inputs, _ = options.many_inputs(files, text)
        if csv:
            say(_CSV_COLUMNS.replace(" ", ","))
        comparisons, codes = [], []
        for given in inputs:
            try:
                comparison = cpcompile.compare(
                    options.read(given, context),
                    engines=list(names),
                    repeat=repeat,
                    first=first,
                    time_limit=time_limit,
                    workers=workers,
                    keep_order=keep_order,
                    progress=shown(),
                    cancel=ctrl_c.budget,
                )
            except Exception as error:
                if ctrl_c.budget.interrupted:
                    raise
                codes.append(reported(error))
                if json:
                    say_json({"file": options.name_of(given), "agree": None, "error": str(error)})
                continue
            comparisons.append(comparison)
            codes.append(_code(comparison))
            (_as_json if json else _as_csv if csv else _as_table)(comparison)
            if ctrl_c.budget.interrupted:
                raise typer.Exit(Exit.INTERRUPTED)
        if plot and comparisons:
            write_plot(comparisons, plot)
        raise typer.Exit(worst(codes))


def _code(comparison: Comparison) -> Exit:
    if comparison.agree is False:
        return Exit.NO
    return Exit.ANSWERED if any(run.complete for run in comparison.engines) else Exit.STOPPED


def _as_json(comparison: Comparison) -> None:
    say_json(comparison.to_dict())


def _as_csv(comparison: Comparison) -> None:
    # A spreadsheet would run a name such as =SUM(...).prb as a formula.
    file = printable(comparison.file)
    file = f"'{file}" if file.lstrip().startswith(("=", "+", "-", "@")) else file
    text = io.StringIO()
    csv_format.writer(text, lineterminator="\n").writerows(
        [
            *(file, run.engine, run.status, run.complete, run.count),
            *(run.seconds["compile"], run.seconds["search"], run.trials, run.ratio),
            *(run.progress, run.estimate, comparison.agree if run.complete else None),
        ]
        for run in comparison.engines
    )
    write(text.getvalue())
    if comparison.disagreement:
        warn("\n".join([f"{file}:", *_conclusion(comparison)]))


def _as_table(comparison: Comparison) -> None:
    heading = ["engine", "status", "solutions", "compile", "search", "trials", "ratio", ""]
    lines = table([heading, *map(_row, comparison.engines)], right=range(2, 7))
    say(printable(comparison.file), *lines, *_conclusion(comparison), "")


def _row(run: EngineRun) -> list[str]:
    note = run.reason or ""
    if run.progress is not None:
        note += f" at {percentage(run.progress)}"
    if run.estimate is not None:
        note += f"; estimate {duration(run.estimate)} in all"
    return [
        run.engine,
        run.status,
        f"{run.count}{'' if run.complete else '+'}",
        duration(run.seconds["compile"]),
        duration(run.seconds["search"]),
        f"{run.trials:,}" if run.engine in ENGINES else "-",
        "-" if run.ratio is None else f"{run.ratio:,.1f}",
        note,
    ]


def _conclusion(comparison: Comparison) -> list[str]:
    finished = [run.engine for run in comparison.engines if run.complete]
    if comparison.witness is not None:
        witness = assignment(comparison.witness)
        return [f"{coloured('DISAGREE')}: {comparison.disagreement}:", *witness]
    if comparison.agree:
        return [f"{coloured('agree')}: {', '.join(finished)}"]
    return [f"not compared: {f'only {finished[0]}' if finished else 'no engine'} finished"]
