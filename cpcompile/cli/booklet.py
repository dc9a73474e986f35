"""`draw -o FILE.pdf`: a booklet of puzzles."""

import re
from pathlib import Path

import typer

import cpcompile
from cpcompile.api.booklet import Entry, Paper, booklet_of, entry_of
from cpcompile.api.engines import EngineName
from cpcompile.api.puzzle import instance_of
from cpcompile.cli import options
from cpcompile.cli.exits import Exit, reported, worst
from cpcompile.cli.progress import shown
from cpcompile.cli.terminal import plural, warn
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import Diagnostic, PuzzleError
from cpcompile.runtime.files import write_atomically

_MOST_LETTERS_NAMED = 10


class Editor:
    """A puzzle that cannot be read or solved is left out, and the exit code says so."""

    def __init__(
        self, context: typer.Context, engine: EngineName, workers: int | None, outer: Budget
    ) -> None:
        self._context, self._engine, self._workers, self._outer = context, engine, workers, outer
        self._entries: list[Entry] = []
        self._codes: list[Exit] = []

    def take(self, inputs: list[options.Input], time_limit: float | None) -> None:
        """Each puzzle has the whole time limit."""
        unread, rules = dict[options.Input, PuzzleError](), set[Path]()
        draw = shown(lambda _: f"{len(self._entries):,} of {plural(len(inputs), 'puzzle')} drawn")
        for given in sorted(inputs, key=_name_order):
            budget = Budget(time_limit, self._outer)
            try:
                puzzle = options.read(given, self._context, budget)
                instance = instance_of(puzzle)
                rules.update(d.path.resolve() for d in instance.source.included.values() if d.path)
                verdict = cpcompile.verify(
                    puzzle, engine=self._engine, workers=self._workers, progress=draw, cancel=budget
                )
                budget.check()
                if verdict.status in ("unique", "multiple"):
                    self._entries.append(entry_of(instance, verdict, budget))
                if verdict.status != "unique":
                    self._note(given, *_FAULTS.get(verdict.status, _UNDECIDED))
            except PuzzleError as error:
                unread[given] = error
            except Stopped as stop:
                if stop.reason == "interrupted":
                    raise KeyboardInterrupt from None
                self._note(given, *_UNDECIDED)
        # A genre's own rules may stand in the folder with its puzzles.
        for given, failure in unread.items():
            if not (isinstance(given, Path) and given.resolve() in rules):
                self._codes.append(reported(failure))

    def write(self, path: Path, title: str, paper: Paper, sort: bool) -> Exit:
        entries = self._entries
        if not entries:
            warn(f"there is no puzzle to draw, so {path} was not written")
            return worst(self._codes)
        if sort:
            entries.sort(key=lambda each: (not each.difficulty, each.difficulty or ()))
        pdf, missing = booklet_of(entries, title, paper)
        write_atomically(path, pdf)
        if missing:
            letters = " ".join(missing[:_MOST_LETTERS_NAMED])
            message = f"no TrueType font on this computer has {letters}, so each is drawn as ?"
            warn(str(Diagnostic("warning", message, str(path))))
        warn(f"wrote {plural(len(entries), 'puzzle')} to {path}")
        return worst(self._codes)

    def _note(self, given: options.Input, message: str, code: Exit) -> None:
        warn(str(Diagnostic("warning", message, options.name_of(given))))
        self._codes.append(code)


_FAULTS = {
    "none": ("it has no solution, so it is left out", Exit.NO),
    "multiple": ("it has several solutions, and the booklet says so", Exit.ANSWERED),
}
_UNDECIDED = "it was not finished in time, so it is left out", Exit.STOPPED


def _name_order(given: options.Input) -> str:
    """sudoku.prb, then sudoku-2.prb, and later sudoku-10.prb."""
    name = options.name_of(given).lower().removesuffix(".prb")
    return re.sub(r"[0-9]+", lambda number: number[0].zfill(12), name)
