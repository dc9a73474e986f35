"""Playing on a board or in a logic grid's table, and the worked solution of any puzzle."""

from functools import partial
from typing import Any, NamedTuple

import cpcompile
from cpcompile.api.grids import boards
from cpcompile.api.play import Game
from cpcompile.api.puzzle import by_entry
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.outcome import Solution
from cpcompile.web.tasks.grids import whole_numbers
from cpcompile.web.tasks.guesses import (
    Certainty,
    differing,
    explained,
    nearest_listed,
    wrong_guesses,
)
from cpcompile.web.tasks.layout import layout_of
from cpcompile.web.tasks.request import Request

_SECONDS_FOR_A_FULL_BOARD = 3.0


class _Judgement(NamedTuple):
    holds: bool | None
    wrong: list[str]
    certainty: Certainty | None
    is_solved: bool = False


_UNKNOWN = _Judgement(None, [], "unknown")


def start(request: Request) -> dict[str, object]:
    return _opening(request, Game(request.instance, request.budget))


def judge(request: Request) -> dict[str, object]:
    """Check the values, and on request give the next step. It tells nothing else of a solution."""
    game, analysis = Game(request.instance, request.budget), request.instance.analysis
    open_names = set(game.names) - game.fixed.keys()
    own = {n: value for n, value in whole_numbers(request, "guesses").items() if n in open_names}
    outcome = cpcompile.solve(request.puzzle, limit=2, cancel=request.budget)
    if outcome.stopped:
        return {**_UNKNOWN._asdict(), "steps": [], "guesses": own}
    solutions = [by_entry(analysis, each) for each in outcome.solutions]
    only = solutions[0] if len(solutions) == 1 else None
    has_tried_all = True
    if solutions[1:] and game.has_regions and own:
        # The numbers that a player's regions should have differ from one solution to another.
        nearest, _, has_tried_all = nearest_listed(request, partial(game.relabelled, own))
        solutions = [nearest, *solutions] if nearest else solutions
    guesses = game.relabelled(own, solutions[0]) if solutions else own
    found = _judged(request, game, guesses, solutions)
    if not (found.holds or has_tried_all):
        found = _UNKNOWN
    steps: list[dict[str, Any]] = []
    if found.holds and not found.is_solved and request.optional("hint", bool):
        steps = game.hint(guesses, only) or _searched(request, game, guesses, only)
    if steps:
        own = guesses | steps[-1]["sets"]
        found = _judged(request, game, own, solutions)
    return {**found._asdict(), "steps": steps, "guesses": own}


def steps(request: Request) -> dict[str, object]:
    found = cpcompile.explain(
        request.puzzle, steps=True, progress=request.progress, cancel=request.budget
    )
    told = {step["text"] for step in found.steps or ()}
    remarks = [
        line.replace("Without --steps, explain", "Explain")
        for line in found.text.split("\n")
        if line and line.partition(". ")[2] not in told and not line.startswith("Difficulty")
    ]
    # Not the request's budget: after a stop, the steps so far are still shown.
    game = Game(request.instance, Budget())
    return {
        **_opening(request, game),
        "status": found.status,
        "stopped": found.stopped,
        "difficulty": found.difficulty,
        "remarks": remarks,
        "givens": game.givens,
        "candidates": game.candidates(),
        "steps": game.told(found.steps or ()),
    }


def _opening(request: Request, game: Game) -> dict[str, object]:
    opening: dict[str, object] = {"layout": layout_of(request.instance), "fixed": game.fixed}
    if not (plan := game.plan):
        return opening | {"board": None}
    unasked = set(map(boards.array_of, request.instance.program.names)) - plan.covered
    board = {
        "picture": boards.drawn(plan, game.fixed),
        "rows": plan.rows,
        "columns": plan.columns,
        "fields": game.fields,
        "spots": boards.spots_of(plan.picture()),
        "unasked": sorted(unasked),
    }
    return opening | {"board": board}


def _judged(
    request: Request, game: Game, guesses: Solution, solutions: list[Solution]
) -> _Judgement:
    """`solutions` has two of them, or else all."""
    if not solutions:
        return _Judgement(False, list(guesses), "no solution")
    board = game.with_blanks(guesses)
    is_full = board.keys() >= set(game.names)
    if not solutions[1:]:
        wrong = differing(guesses, solutions[0])
        is_solved = is_full and board.items() <= solutions[0].items()
        return _Judgement(not wrong, wrong, "only solution", is_solved)
    if is_full and (
        any(board.items() <= each.items() for each in solutions)
        or explained(request, board, _SECONDS_FOR_A_FULL_BOARD, hint=False).holds
    ):
        return _Judgement(True, [], None, is_solved=True)
    if any(guesses.items() <= each.items() for each in solutions):
        return _Judgement(True, [], None)
    holds = explained(request, guesses, request.seconds / 4, hint=False).holds
    return _Judgement(holds, *(wrong_guesses(request, guesses) if holds is False else ([], None)))


def _searched(
    request: Request, game: Game, guesses: Solution, only: Solution | None
) -> list[dict[str, Any]]:
    """With no step to take, a value that every solution has."""
    known = game.fixed | guesses
    if only:
        name = next(name for name in game.names if name not in known)
        return game.told([game.bare_step({name: only[name]})])
    while hint := (found := explained(request, known, request.seconds / 2, hint=True)).hint:
        forced = {hint["variable"]: hint["value"]}
        if hint["variable"] in game.names:
            return game.told([game.bare_step(forced)])
        known |= forced
    if found.stopped:
        raise Stopped("time limit")  # No steps would mean that nothing more follows.
    return []
