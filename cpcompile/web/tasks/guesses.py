"""Checking a player's guesses. It tells nothing of a solution but a hint's one value."""

import re
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Literal

import cpcompile
from cpcompile.api.puzzle import by_entry
from cpcompile.api.setter import Explanation
from cpcompile.core.diagnostics import shortened
from cpcompile.core.limits import MAX_DIGITS
from cpcompile.core.outcome import Solution
from cpcompile.web.tasks.request import Request

# How long to list solutions once there are two, and to try each other way to a nearer one.
_PHASE_SECONDS = 1.5

Certainty = Literal["no solution", "only solution", "nearest", "near", "unknown"]


def check_guesses(request: Request) -> dict[str, object]:
    guesses, unreadable = _read(request)
    wants_hint = bool(request.optional("hint", bool)) and not unreadable
    found = explained(request, guesses, request.seconds / 2, wants_hint)
    holds = False if unreadable else found.holds
    wrong, certainty = wrong_guesses(request, guesses) if found.holds is False else ([], None)
    is_full = len(guesses) + bool(found.hint) == len(request.instance.program.names)
    reasons = [f"{name}: '{shortened(text)}' is not a whole number." for name, text in unreadable]
    if found.holds is False or not unreadable:
        # The optimum is part of the answer.
        reasons.append(re.sub(r": the objective can reach .*", ".", found.text))
    return {
        "holds": holds,
        "is_solved": bool(holds) and is_full,
        "wrong": [name for name, _ in unreadable] + wrong,
        "certainty": certainty,
        "hint": found.hint,
        "text": "\n".join(reasons),
        "quotes_equations": bool(found.hint or found.broken or found.conflict),
    }


def _read(request: Request) -> tuple[Solution, list[tuple[str, str]]]:
    """The guesses that are numbers, and the others. In base 16, a guess of C is 12."""
    guesses, unreadable = {}, []
    for name, typed in request.required("guesses", dict).items():
        text = re.sub("[−–]", "-", str(typed))
        is_letter = len(text) == 1 and text.isalpha()
        try:
            if len(text) > MAX_DIGITS:
                raise ValueError
            guesses[name] = int(text, request.instance.source.settings.base if is_letter else 10)
        except ValueError:
            unreadable.append((name, text))
    return guesses, unreadable


def explained(request: Request, guesses: Solution, seconds: float, hint: bool) -> Explanation:
    return cpcompile.explain(
        request.puzzle, check=guesses, hint=hint, time_limit=seconds, cancel=request.budget
    )


def wrong_guesses(request: Request, guesses: Solution) -> tuple[list[str], Certainty]:
    """The guesses that differ from the solution that keeps the most of them."""
    domains = request.instance.program.domains
    impossible = [name for name, value in guesses.items() if value not in domains[name]]
    possible = {name: value for name, value in guesses.items() if name not in impossible}
    nearest, listed, has_listed_all = nearest_listed(request, lambda _: possible)
    if nearest is None:
        return (list(guesses), "no solution") if has_listed_all else (impossible, "unknown")
    wrong = differing(possible, nearest)
    if has_listed_all:
        return impossible + wrong, "only solution" if listed == 1 else "nearest"
    if (fewest := _fewest(request, possible, wrong)) is not None:
        return impossible + fewest, "nearest"
    return impossible + _narrowed(request, possible, wrong), "near"


def differing(guesses: Solution, solution: Solution) -> list[str]:
    return [name for name, value in guesses.items() if solution[name] != value]


def nearest_listed(
    request: Request, guesses_beside: Callable[[Solution], Solution]
) -> tuple[Solution | None, int, bool]:
    """The listed solution that keeps most guesses, how many were listed, and if that was all."""
    nearest, listed, fewest, deadline = None, 0, float("inf"), float("inf")
    stream = cpcompile.solutions(
        request.puzzle, time_limit=request.seconds / 4, cancel=request.budget
    )
    with suppress(TimeoutError, InterruptedError):
        for listed, nested in enumerate(stream, 1):
            solution = by_entry(request.instance.analysis, nested)
            if (changes := len(differing(guesses_beside(solution), solution))) < fewest:
                nearest, fewest = solution, changes
            if listed == 2:
                deadline = time.monotonic() + _PHASE_SECONDS
            if time.monotonic() > deadline:
                return nearest, listed, False
        return nearest, listed, True
    return nearest, listed, False


def _fewest(request: Request, guesses: Solution, known: list[str]) -> list[str] | None:
    """The fewest guesses to change, or None if time runs out. Changing those in `known` works.

    Each check that fails names some guesses that cannot all stay, so one of them must go.
    """
    deadline = time.monotonic() + _PHASE_SECONDS
    pending = deque([frozenset[str]()])
    seen = set(pending)
    while pending and len(dropped := pending.popleft()) < len(known):
        kept = {name: value for name, value in guesses.items() if name not in dropped}
        found = explained(request, kept, max(deadline - time.monotonic(), 0), hint=False)
        if found.holds:
            return sorted(dropped)
        if found.holds is None or time.monotonic() > deadline:
            return None
        # Later guesses first: of two that clash, a player expects the new one to be marked.
        larger = (dropped | {name} for name in reversed(kept) if name in (found.wrong or kept))
        pending += (fresh := [each for each in larger if each not in seen])
        seen.update(fresh)
    return known


def _narrowed(request: Request, guesses: Solution, known: list[str]) -> list[str]:
    """`known`, less each guess that turns out to fit with those that stay."""
    wrong = list(known)
    for name in known:
        kept = {each: guesses[each] for each in guesses if each == name or each not in wrong}
        if explained(request, kept, 2 * _PHASE_SECONDS / len(known), hint=False).holds:
            wrong.remove(name)
    return wrong
