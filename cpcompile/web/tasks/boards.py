"""The boards' tasks: reading and solving the puzzles of moves, chess and Sudoku."""

from typing import Any, get_args

import cpcompile
from cpcompile.api.moves import StrategyName, check_chess, game_of, puzzle_examples, record
from cpcompile.api.sudoku import METHODS, ClashingClues, SudokuOptions, read_sudoku
from cpcompile.web.tasks.marks import marks
from cpcompile.web.tasks.request import Request

# Later solutions are counted, and not sent.
_MOST_SOLUTIONS_SHOWN = 200
_MOST_MOVES_SHOWN = 100_000
_MOST_CHESS_STEPS = 20_000


def choices(_: Request) -> dict[str, object]:
    strategies = get_args(StrategyName)
    return {"examples": puzzle_examples(), "strategies": strategies, "methods": METHODS}


def picture(request: Request) -> dict[str, object]:
    game = _game(request)
    found = marks(game.warnings, request)
    return {"scene": game.scene(), "state": game.frame(game.start), "marks": found}


def solve_moves(request: Request) -> dict[str, object]:
    kind, game = request.required("kind", str), _game(request)
    goal: Any = request.required("goal", str)
    strategy: Any = request.optional("strategy", str) or "auto"
    shown: list[dict[str, Any]] = []
    moves_found = 0
    replay = _ChessReplay()

    def keep_the_first(solution: Any) -> None:
        nonlocal moves_found
        if len(shown) < _MOST_SOLUTIONS_SHOWN and moves_found < _MOST_MOVES_SHOWN:
            shown.append(record(game, solution, steps=True))
        moves_found += len(solution.moves)

    outcome = cpcompile.solve_puzzle(
        kind,
        game,
        goal=goal,
        strategy=strategy,
        steps=True,
        on_solution=keep_the_first,
        on_step=replay.add,
        progress=request.progress,
        cancel=request.budget,
    )
    return outcome.to_dict() | {
        "solutions": shown,
        "steps": replay.steps(is_solved=bool(shown)),
        "is_abridged": replay.is_abridged,
    }


class _ChessReplay:
    """The steps of the chess search. Of a very long search, only those that reach the solution."""

    def __init__(self) -> None:
        self._every: list[dict[str, Any]] = []
        self._standing: list[dict[str, Any]] = []
        self.is_abridged = False

    def add(self, step: dict[str, Any], _board: object) -> None:
        self.is_abridged = len(self._every) == _MOST_CHESS_STEPS
        if not self.is_abridged:
            self._every.append(step)
        if step["action"] == "place":
            self._standing.append(step)
        elif step["action"] == "retract":
            self._standing.pop()

    def steps(self, is_solved: bool) -> list[dict[str, Any]]:
        if not self.is_abridged:
            return self._every
        return self._standing if is_solved else []


def check_board(request: Request) -> dict[str, object]:
    return check_chess(request.required("board", str), start=request.text).to_dict()


def read_grid(request: Request) -> dict[str, object]:
    """A grid whose clues clash is drawn all the same, so that the clash can be seen and mended."""
    try:
        grid = read_sudoku(request.text)
        found = grid.doubts
    except ClashingClues as error:
        grid, found = error.grid, error.diagnostics
    return {
        "cells": grid.cells,
        "symbols": grid.symbols,
        "box": grid.box,
        "candidates": grid.candidates,
        "marks": marks(found, request),
    }


def solve_grid(request: Request) -> dict[str, object]:
    method: Any = request.required("method", str)
    return cpcompile.solve_sudoku(
        read_sudoku(request.text),
        method=method,
        seed=request.optional("seed", int) or 0,
        trace=SudokuOptions(method).is_probabilistic,
        cancel=request.budget,
    ).to_dict()


def _game(request: Request) -> Any:
    gap: Any = request.optional("gap", str)
    return game_of(request.required("kind", str), request.text, gap, request.optional("seed", int))
