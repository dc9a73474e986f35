"""The list of commands. Only the one that runs is imported."""

import inspect
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated

import typer

from cpcompile import __version__

# Each command's module and summary. Its function has its name, and a docstring adds to the help.
_COMMANDS = {
    "solve": ("solve", "Find one solution, the optimum, or all solutions."),
    "count": ("solve", "Count the solutions exactly, whatever the objective."),
    "verify": ("verify", "Prove that there is one solution or none, or show two."),
    "compare": ("compare", "Run engines side by side: the same solutions? how long?"),
    "export": ("export", "Write the model in another solver's language."),
    "convert": ("export", "Turn a classic file into a plain one, or the other way."),
    "show": ("export", "Print the puzzle at one stage of the compiler."),
    "explain": ("explain", "Say why a puzzle is unique or not, and what to change."),
    "invent": ("invent", "Make new puzzles of any genre, each with one solution."),
    "rules": ("rules", "List the shipped genres, or show one's rules and an example."),
    "draw": ("draw", "Draw a puzzle or its solution, or make a PDF booklet of many."),
    "puzzle": ("puzzle", "Solve a puzzle of moves, such as a maze or a sliding puzzle."),
    "sudoku": ("sudoku", "Solve a Sudoku, or a list of them."),
    "serve": ("serve", "Open the workbench in a browser."),
    "examples": ("export", "List the example puzzles."),
}


def app_for(arguments: Sequence[str]) -> typer.Typer:
    # Plain help, because the rich kind doubles the time that --help takes.
    app = typer.Typer(
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback()(_root)
    chosen = next((word for word in arguments if not word.startswith("-")), None)
    for name, (module, summary) in _COMMANDS.items():
        function = _only_listed
        if name == chosen:
            function = getattr(import_module(f"cpcompile.cli.{module}"), name)
        app.command(name, help=f"{summary}\n\n{inspect.getdoc(function) or ''}")(function)
    return app


def _only_listed() -> None:
    raise AssertionError("only the chosen command can run")


def _version(wanted: bool) -> None:
    if wanted:
        print(f"cpcompile {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A compiler for equation puzzles.

    Try: cpcompile solve -e 'SEND + MORE = MONEY'
    """
