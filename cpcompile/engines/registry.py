"""Every engine, and what it can do. Nothing outside this file compares an engine's name.

To add one, write an `Engine` that is built from a `Task` and a `Budget`, and list it here.
"""

import re
import shutil
from dataclasses import dataclass, field, replace
from functools import partial
from importlib import import_module
from typing import Literal

from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import EngineError
from cpcompile.core.engine import Engine
from cpcompile.engines.auto.race import AutoEngine
from cpcompile.engines.auto.racer import Entrant
from cpcompile.engines.instance import EngineOptions, Instance, Task
from cpcompile.runtime.collector import without_collecting
from cpcompile.runtime.machine import MOST_WORKERS

EngineName = Literal["auto", "cpsat", "jit", "sat", "incremental", "brute"]
AUTO: EngineName = "auto"
# For wide numbers, trying this many candidates is quicker than building limbs for CP-SAT.
_FEW_CANDIDATES = 100_000
_QUICKLY_LISTED = 50_000_000
# A grid has many variables, each with few values, and no large numbers.
_MANY_VARIABLES, _FEW_VALUES, _LARGE = 36, 400, 10**7
_SOON_SECONDS, _LATE_SECONDS = 0.3, 1.0


@dataclass(frozen=True)
class Entry:
    builder: str
    """The module and function, by name, because most engines are slow to import."""
    is_reference: bool = False
    """It shares no parser with the compiler, and its solutions need no further check."""
    resumes: bool = False
    """It can count with a checkpoint, or on a cluster."""
    counts_trials: bool = True
    """Its trials are assignments tried, and it knows its progress once it has compiled."""
    holds_lock: bool = False
    """It keeps Python's lock while it searches."""
    program: str | None = None
    """The outside program that it runs. Only `compare` offers such an engine."""

    def load(self) -> partial[Engine]:
        module, function = self.builder.split(":")
        return partial(getattr(import_module(f"cpcompile.engines.{module}"), function))


@dataclass(frozen=True)
class LinkedOptions(EngineOptions):
    """For the runs of one verification. They lower the puzzle once between them."""

    without: str | None = None
    """For a second opinion: the race leaves out this engine, and the reference."""
    tasks: list[Task] = field(default_factory=list, compare=False, repr=False)


ENGINES = {
    "cpsat": Entry("cpsat.engine:CpSatEngine", counts_trials=False),
    "jit": Entry("jit.engine:JitEngine", resumes=True),
    "sat": Entry("sat.engine:build", counts_trials=False, holds_lock=True),
    "incremental": Entry("reference:incremental", is_reference=True, holds_lock=True),
    "brute": Entry("reference:brute", is_reference=True, holds_lock=True),
}
_EXTERNAL = {
    r"minizinc:\w[\w.-]*": Entry(
        "external.solvers:build_minizinc", counts_trials=False, program="minizinc"
    ),
    "z3": Entry("external.solvers:build_z3", counts_trials=False, program="z3"),
}
# The best at finding one solution, at finding all, and at grids; and one that never declines.
FINDER, LISTER, PROVER, RESERVE = "cpsat", "jit", "sat", "incremental"


def entry(name: str) -> Entry:
    external = (found for pattern, found in _EXTERNAL.items() if re.fullmatch(pattern, name))
    if found := ENGINES.get(name) or next(external, None):
        return found
    raise ValueError(f"unknown engine '{name}': choose from {', '.join(ENGINES)}")


def checked(options: EngineOptions, allow_external: bool = False) -> EngineOptions:
    """Raises `ValueError` for options that no engine can follow."""
    name, chosen = options.name, entry(first_try(options))
    if chosen.program and not allow_external:
        raise ValueError(f"the engine '{name}' is only for compare")
    if chosen.program and not shutil.which(chosen.program):
        raise ValueError(f"the engine '{name}' needs the program {chosen.program} on the PATH")
    if options.workers is not None and not 1 <= options.workers <= MOST_WORKERS:
        raise ValueError(f"workers must be from 1 to {MOST_WORKERS}, not {options.workers}")
    if options.scheduler == "":
        raise ValueError("the scheduler's address is empty")
    if options.resumes and not chosen.resumes:
        raise ValueError(f"a checkpoint or a scheduler needs the {LISTER} engine, not {name}")
    return options


def line_up(options: EngineOptions, instance: Instance | None) -> dict[str, float | None]:
    """The engines of a race, likeliest first, each with the seconds until it joins.

    None is for as soon as the first has had its head start.
    """
    without = options.without if isinstance(options, LinkedOptions) else None
    delays: dict[str, float | None] = {FINDER: None, LISTER: None}
    if instance and _is_like_a_grid(instance):
        delays = {PROVER: _SOON_SECONDS, FINDER: _SOON_SECONDS, LISTER: _LATE_SECONDS}
        if instance.program.objective:
            delays = {FINDER: None} | delays
    elif without:
        delays[PROVER] = _SOON_SECONDS if without == FINDER else _LATE_SECONDS
    elif instance and _is_wide(instance):
        delays[RESERVE] = None
    elif options.favourite == LISTER and not options.wants_all:
        # There is a reason to expect jit to win, and alone it has every core.
        delays[FINDER] = 2 * _SOON_SECONDS
    favourite = LISTER if options.resumes or options.wants_all else options.favourite
    names = sorted(delays, key=lambda name: name != favourite)
    return {name: delays[name] for name in names if name != without}


def first_try(options: EngineOptions, instance: Instance | None = None) -> str:
    return next(iter(line_up(options, instance))) if options.name == AUTO else options.name


def load_libraries(
    options: EngineOptions, budget: Budget, instance: Instance | None = None
) -> None:
    """Import what the first engine needs, off the clock."""
    with budget.paused(), without_collecting():
        chosen = entry(first_try(options, instance))
        chosen.load()
        if not chosen.is_reference:
            import cpcompile.compiler.frontend.translate
            import cpcompile.compiler.lower.passes  # noqa: F401


@without_collecting()
def build(instance: Instance, options: EngineOptions, budget: Budget) -> tuple[str, Engine]:
    """The engine and its name. `auto` falls back on one that takes any puzzle."""
    task, first = task_for(instance, options), first_try(options, instance)
    is_race = options.name == AUTO and not options.resumes
    has_reserve = not (isinstance(options, LinkedOptions) and options.without)
    try:
        if not is_race:
            return first, _built(first, task, budget)
        if not (has_reserve and _is_wide(instance) and _candidates(instance) <= _FEW_CANDIDATES):
            task.compiled(budget)
            delays = line_up(options, instance)
            entrants = [_entrant(name, task, delay) for name, delay in delays.items()]
            reserve = _entrant(RESERVE, task, None) if has_reserve else None
            return first, AutoEngine(entrants, reserve, LISTER, task.cores, instance, budget)
    except EngineError as error:
        if entry(first).program or not has_reserve:
            raise
        if not is_race:
            message = f"{first} cannot take this puzzle: {error}; the {RESERVE} engine can"
            raise EngineError(message) from error
    return RESERVE, _built(RESERVE, task, budget)


def task_for(instance: Instance, options: EngineOptions) -> Task:
    tasks = options.tasks if isinstance(options, LinkedOptions) and not options.ordered else []
    earlier = [task for task in tasks if task.instance is instance]
    tasks.append(replace(earlier[-1], options=options) if earlier else Task(instance, options))
    return tasks[-1]


def suits_the_lister(instance: Instance) -> bool:
    """Whether jit is sure to try every candidate in moments."""
    return not _is_wide(instance) and _candidates(instance) <= _QUICKLY_LISTED


def _entrant(name: str, task: Task, delay: float | None) -> Entrant:
    return Entrant(name, partial(_built, name, task), delay, entry(name).holds_lock)


def _built(name: str, task: Task, budget: Budget) -> Engine:
    return entry(name).load()(task, budget)


def _is_like_a_grid(instance: Instance) -> bool:
    variables = instance.analysis.variables
    return (
        len(variables) >= _MANY_VARIABLES
        and instance.analysis.widest < _LARGE
        and all(variable.domain.size <= _FEW_VALUES for variable in variables)
    )


def _is_wide(instance: Instance) -> bool:
    return instance.analysis.widest >> 63 > 0


def _candidates(instance: Instance) -> int:
    """About how many assignments there are to try, or some number past every threshold."""
    candidates, pooled = 1, 0
    listings = instance.source.settings.values.listings
    for variable in instance.analysis.variables:
        choices = (
            min(variable.domain.size, listings - pooled)
            if variable.pooled
            else variable.domain.size
        )
        candidates = min(candidates * max(choices, 1), _QUICKLY_LISTED + 1)
        pooled += variable.pooled
    return candidates
