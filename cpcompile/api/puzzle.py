"""`load`, and the `Puzzle` that it returns."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Unpack

from cpcompile.compiler.frontend.fill import filled_in
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import Diagnostic, printable
from cpcompile.engines.instance import Instance
from cpcompile.questions.display import assignment as assignment
from cpcompile.questions.load import Grid, Overrides, loaded
from cpcompile.questions.load import document_of as document_of
from cpcompile.questions.load import is_pasted as is_pasted
from cpcompile.questions.solutions import by_entry as by_entry
from cpcompile.questions.solutions import solution_maker as solution_maker
from cpcompile.questions.solutions import table_of as table_of
from cpcompile.questions.solutions import variable_names
from cpcompile.setter.boards import board_lines as board_lines
from cpcompile.setter.boards import plan_of as plan_of
from cpcompile.setter.boards import solution_paragraphs as solution_paragraphs
from cpcompile.source.model import Document

_LINES_IN_A_NOTEBOOK = 100


class Puzzle:
    """A puzzle that has been read and checked. `load` makes one."""

    def __init__(self, instance: Instance) -> None:
        self._instance = instance

    @property
    def title(self) -> str:
        return self._instance.source.settings.title

    @property
    def description(self) -> str:
        return self._instance.source.settings.description

    @property
    def picture(self) -> Path | None:
        """The picture's file, if the puzzle names one and it exists."""
        return self._instance.source.picture

    @property
    def variables(self) -> list[str]:
        return variable_names(self._instance.analysis)

    @property
    def warnings(self) -> list[Diagnostic]:
        return list(self._instance.analysis.warnings)

    def fill(self, solution: Mapping[str, Any]) -> list[str]:
        """Each statement with the solution's digits written in: `9567 + 1085 = 10652`."""
        if missing := [name for name in self.variables if name not in solution]:
            raise ValueError(f"the solution has no value for {missing[0]}")
        return filled_in(
            self._instance.analysis,
            by_entry(self._instance.analysis, {name: solution[name] for name in self.variables}),
        )

    def _repr_html_(self) -> str:
        from cpcompile.core.notebook import puzzle_html

        if self._instance.source.drawing:
            from cpcompile.api.drawing import draw

            return puzzle_html(self.title, self.description, ()) + draw(self)
        lines = self._instance.source.document.lines[:_LINES_IN_A_NOTEBOOK]
        rules = (line for line in lines if not re.match(r"(?i)\s*(title|description)\s*:", line))
        return puzzle_html(self.title, self.description, map(printable, rules))

    def __repr__(self) -> str:
        return f"<Puzzle {self.title!r} with {len(self.variables)} variables>"


PuzzleLike = Puzzle | str | os.PathLike[str] | Sequence[str] | Grid | Document


def load(puzzle: PuzzleLike, **settings: Unpack[Overrides]) -> Puzzle:
    """Read a puzzle from its text, a list of lines, a file, or an example's name.

    A string names a file if it is one line and ends in `.prb`, or if it has none of the signs
    that an equation needs. It may also be a puzz.link address or one of Simon Tatham's game IDs.
    With `rules=`, it may be a bare grid: a text, a file, or a list of rows.
    Raises `PuzzleError` if the puzzle cannot be read.
    """
    return Puzzle(instance_of(puzzle, settings))


def pasted_text(puzzle: Puzzle) -> str | None:
    """A puzzle that came as a bare grid or a link, as the text of a .prb file."""
    source = puzzle._instance.source
    origins = (block.document for block in source.data.values())
    was_pasted = any(d.name == source.document.name and d != source.document for d in origins)
    return "\n".join(source.document.lines).strip() + "\n" if was_pasted else None


def instance_of(
    puzzle: PuzzleLike, settings: Overrides | None = None, budget: Budget | None = None
) -> Instance:
    given = puzzle._instance if isinstance(puzzle, Puzzle) else puzzle
    return loaded(given, settings or {}, budget or Budget())
