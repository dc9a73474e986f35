"""The `puzzle` command."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, NoReturn

import typer

import cpcompile
from cpcompile.api.moves import (
    BUILT_IN,
    Gap,
    MovesOptions,
    StrategyName,
    check_chess,
    game_of,
    puzzle_examples,
)
from cpcompile.cli import options
from cpcompile.cli.exits import Exit, command
from cpcompile.cli.progress import shown
from cpcompile.cli.puzzle_display import Display, closing_lines
from cpcompile.cli.terminal import (
    coloured,
    duration,
    end_when_unread,
    plural,
    say,
    say_json,
    warn,
)
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import EngineError, PuzzleError, printable
from cpcompile.core.tables import table
from cpcompile.search.model import Goal
from cpcompile.source.decode import read_text

_KINDS = f"{', '.join(BUILT_IN)}, or one that another package adds. Without it, list the examples."
_FILE = "A file, an example's name, or - for standard input. For queens, the number N."
# The arguments that are a puzzle's text, and not a file's name.
_SPELLED_OUT = {
    "queens": r"[-+]?[0-9.]+",
    "sudoku": r"[0-9.]{16,}",
    "chess": r"(?i)(?=.*[ ,])(?:[wb][a-z]|[.,/\s]){16,}",
}

Kind = Annotated[str | None, typer.Argument(metavar="KIND", help=_KINDS, show_default=False)]
File = Annotated[str | None, typer.Argument(metavar="FILE", help=_FILE, show_default=False)]
Wanted = Annotated[Goal, typer.Option(help="Which solutions. 'only' proves that there is one.")]
Strategy = Annotated[
    StrategyName,
    typer.Option(
        metavar="NAME",
        help="auto, depth-first, breadth-first, best-first, dijkstra, a-star, greedy, ida-star"
        " or brute.",
    ),
]
Steps = Annotated[
    bool, typer.Option("--steps", help="Show each state. For chess, tell the whole search.")
]
Animate = Annotated[bool, typer.Option("--animate", help="Play the steps in the terminal.")]
Delay = Annotated[
    float, typer.Option(metavar="SECONDS", min=0, max=60, help="The time for an animated step.")
]
GapPlace = Annotated[
    Gap | None, typer.Option(help="Sliding: where the goal has its gap.  [default: last]")
]
Seed = Annotated[int | None, typer.Option(metavar="N", help="Chess: try moves in a random order.")]
Check = Annotated[
    str | None,
    typer.Option(metavar="BOARD", help="Chess: name the rules that this file or text breaks."),
]
MaxStates = Annotated[
    int | None,
    typer.Option(metavar="N", min=1, help="Hold at most N states.  [default: about 1 GB of them]"),
]
MaxIterations = Annotated[
    int | None, typer.Option(metavar="N", min=1, help="Examine at most N candidates.")
]


def puzzle(
    kind: Kind = None,
    file: File = None,
    text: options.Text = None,
    goal: Wanted = "best",
    strategy: Strategy = "auto",
    steps: Steps = False,
    animate: Animate = False,
    delay: Delay = 0.2,
    gap: GapPlace = None,
    seed: Seed = None,
    check: Check = None,
    limit: options.Limit = None,
    json: options.Json = False,
    time_limit: options.TimeLimit = None,
    max_states: MaxStates = None,
    max_iterations: MaxIterations = None,
) -> None:
    """Try: cpcompile puzzle river --steps"""
    with command() as ctrl_c, _blaming_its_package(kind):
        if kind is None:
            _list_examples(json)
        if json and animate:
            raise typer.BadParameter("give --json or --animate, not both")
        if check is not None and kind != "chess":
            raise typer.BadParameter("--check is only for the chess puzzle")
        given = _given(kind, file, text)
        if check is not None:
            _check(_given(kind, check, None), given, json)
        try:
            MovesOptions(goal, strategy, steps, limit, max_states, max_iterations)
            game = game_of(kind, given, gap, seed)
        except PuzzleError:
            raise
        except ValueError as error:
            raise typer.BadParameter(str(error)) from None
        for warning in game.warnings:
            warn(str(warning))
        budget = Budget(time_limit, ctrl_c.budget)
        display = Display(game, goal, steps or animate, delay if animate else None, budget)
        draw = shown(lambda now: f"{duration(now.seconds)}, {now.trials:,} iterations")
        if goal in ("all", "all-best"):
            end_when_unread()
        ctrl_c.defer()
        outcome = cpcompile.solve_puzzle(
            kind,
            game,
            goal=goal,
            strategy=strategy,
            steps=steps or animate,
            limit=limit,
            max_states=max_states,
            max_iterations=max_iterations,
            on_solution=None if json else display.solution,
            on_step=None if json else display.step,
            progress=None if animate else draw,
            cancel=budget,
        )
        if json:
            say_json(outcome.to_dict())
        else:
            say(*closing_lines(outcome))
        if ctrl_c.budget.interrupted:
            raise typer.Exit(Exit.INTERRUPTED)
        if not outcome.complete:
            raise typer.Exit(Exit.STOPPED)
        is_no = not outcome.count or (goal == "only" and outcome.count > 1)
        raise typer.Exit(Exit.NO if is_no else Exit.ANSWERED)


@contextmanager
def _blaming_its_package(kind: str | None) -> Iterator[None]:
    """A kind that crashes must not be called a fault in cpcompile, unless it is built in."""
    try:
        yield
    except (typer.Exit, typer.BadParameter, PuzzleError, EngineError, OSError, MemoryError):
        raise
    except Exception as error:
        if kind is None or kind in BUILT_IN:
            raise
        detail = printable(f"{type(error).__name__}: {error}")
        raise EngineError(f"the kind '{kind}', from another package, failed: {detail}") from error


def _given(kind: str, file: str | None, text: list[str] | None) -> options.Input | None:
    if file is None and not text:
        return None
    given = options.one_input(file, text)
    if file and kind in _SPELLED_OUT and re.fullmatch(_SPELLED_OUT[kind], file):
        return read_text(file, "<argument>")
    return given


def _list_examples(json: bool) -> NoReturn:
    examples = puzzle_examples()
    if json:
        for kind, texts in examples.items():
            say_json({"kind": kind, "examples": list(texts)})
    else:
        rows = [(kind, ", ".join(texts)) for kind, texts in examples.items()]
        say(*table([("kind", "examples"), *rows]))
    raise typer.Exit(Exit.ANSWERED)


def _check(board: options.Input | None, start: options.Input | None, json: bool) -> NoReturn:
    checked = check_chess(board, start=start)
    if json:
        say_json(checked.to_dict())
    else:
        verdict = plural(len(checked.broken), "fault") if checked.broken else "no rule is broken"
        left = f"; still to place: {' '.join(checked.missing)}" if checked.missing else ""
        say(*(each["message"] for each in checked.broken))
        say(f"{coloured(checked.status)}: {verdict}{left}")
    raise typer.Exit(Exit.NO if checked.broken else Exit.ANSWERED)
