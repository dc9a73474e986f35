"""A count as weighted parts, and their progress in a file. docs/counting.md gives the format.

A part is described by the puzzle's own names, not by a plan, so that another machine or a later
release can finish the count.
"""

import json
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from cpcompile.compiler.flat import Flat, Linear, Sum
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import Diagnostic, PuzzleError
from cpcompile.core.domain import Domain
from cpcompile.engines.jit.dynamic.kernel import DynamicKernel
from cpcompile.engines.jit.method import Method
from cpcompile.engines.jit.plan.assembly import planned
from cpcompile.engines.jit.plan.order import Planner
from cpcompile.engines.jit.plan.system import RELATIONS, System, in_machine_words
from cpcompile.engines.jit.run.kernel import Kernel, LoopKernel
from cpcompile.engines.jit.run.sampling import Deal
from cpcompile.runtime.files import write_atomically
from cpcompile.source.origin import ADDED

_FORMAT, _VERSION = "cpcompile-checkpoint", 1
_SAVE_SECONDS = 1.0
_MOST_BYTES = 10_000_000
_START_AFRESH = "choose another file, or delete this one to start afresh"


class Rule(NamedTuple):
    """The weighted sum of the variables is below, or equal to, the number."""

    weights: dict[str, int]
    is_equal: bool
    number: int


@dataclass
class Part:
    weight: int
    """How many of the puzzle's solutions each of this part's stands for."""
    rules: list[Rule]
    order: list[str]
    """Advice for the planner."""
    deal: Deal
    finished: int = 0
    """How many of the jobs are done. They are the first ones."""
    solutions: int = 0
    """In the finished jobs."""
    method: Method = "loops"
    """Advice too: the jobs mean the same to each search."""

    def kernel(self, flat: Flat, budget: Budget) -> Kernel:
        flat = restricted(flat, self.rules)
        if self.method == "dynamic":
            return DynamicKernel(in_machine_words(flat, budget, RELATIONS), budget).with_split(
                self.deal.split
            )
        planner = Planner(System(in_machine_words(flat, budget), budget), budget)
        numbers = planner.system.numbers
        order = planner.following([numbers[name] for name in self.order if name in numbers]).order
        return LoopKernel(planned(planner, order, split=self.deal.split), budget, is_thorough=True)


def restricted(flat: Flat, rules: Sequence[Rule]) -> Flat:
    outputs, domains, linears = dict(flat.outputs), list(flat.domains), []
    for weights, is_equal, number in rules:
        total = Sum.weighted((outputs[name], weight) for name, weight in weights.items())
        least = min(total.bounds(flat.domains)[0], number - 1)
        allowed = Domain.of([number]) if is_equal else Domain.between(least, number - 1)
        linears.append(Linear(ADDED, total, allowed))
        if is_equal and total.is_variable and number in domains[total.terms[0][0]]:
            domains[total.terms[0][0]] = allowed
    return replace(flat, domains=tuple(domains), constraints=(*flat.constraints, *linears))


@dataclass
class Checkpoint:
    path: Path
    puzzle: str
    """The fingerprint of the puzzle that is being counted."""
    symmetry: bool = True
    """Whether the count may use symmetry. After `load`, whether the saved one did."""
    _next_save: float = 0.0

    def load(self) -> list[Part] | None:
        """None if there is nothing to resume."""
        try:
            with self.path.open("rb") as stream:
                data = stream.read(_MOST_BYTES)
        except FileNotFoundError:
            return None
        except OSError as error:
            raise OSError(f"cannot read the checkpoint {self.path}: {error.strerror}") from error
        if not data.strip():
            return None
        try:
            record = json.loads(data, parse_int=lambda digits: int(Decimal(digits)))
            is_ours = record["format"] == _FORMAT
        except (ValueError, TypeError, KeyError, RecursionError):
            is_ours = False
        if not is_ours:
            raise self._error("this is not a checkpoint, or not a whole one")
        if record.get("version") != _VERSION:
            raise self._error("this checkpoint is from a later release of cpcompile")
        if record.pop("seal", None) != _seal(record):
            raise self._error("this checkpoint was changed or damaged after it was written")
        if record["puzzle"] != self.puzzle:
            raise self._error("this checkpoint is from a different puzzle, or different settings")
        # In a file without the key, only symmetry adds rules.
        had_symmetry = record.get("symmetry", any(part["rules"] for part in record["parts"]))
        if had_symmetry and not self.symmetry:
            raise self._error(
                "this checkpoint was made with symmetry, so a count without symmetry cannot use it"
            )
        if not any(part["finished"] for part in record["parts"]):
            return None
        self.symmetry = had_symmetry
        return [
            Part(
                weight=part["weight"],
                rules=[Rule(**rule) for rule in part["rules"]],
                order=part["order"],
                deal=Deal(part["split"], part["jobs"]),
                finished=part["finished"],
                solutions=part["solutions"],
                method=part.get("method", "loops"),
            )
            for part in record["parts"]
        ]

    def save(self, parts: list[Part]) -> None:
        record: dict[str, Any] = {"format": _FORMAT, "version": _VERSION, "puzzle": self.puzzle}
        record["symmetry"] = self.symmetry
        record["parts"] = [
            {
                "weight": part.weight,
                "rules": [rule._asdict() for rule in part.rules],
                "order": part.order,
                **part.deal._asdict(),
                "finished": part.finished,
                "solutions": part.solutions,
                "method": part.method,
            }
            for part in parts
        ]
        write_atomically(self.path, f"{_as_json({**record, 'seal': _seal(record)})}\n".encode())
        self._next_save = time.monotonic() + _SAVE_SECONDS

    def save_now_and_then(self, parts: list[Part]) -> None:
        if time.monotonic() >= self._next_save:
            self.save(parts)

    def _error(self, message: str) -> PuzzleError:
        return PuzzleError([Diagnostic("error", message, str(self.path), hint=_START_AFRESH)])


def _seal(record: dict[str, Any]) -> str:
    return sha256(_as_json(record, sort_keys=True).encode()).hexdigest()


def _as_json(record: dict[str, Any], sort_keys: bool = False) -> str:
    """As `json.dumps` writes it, but without Python's limit on the digits of an integer."""

    def marked(value: object) -> object:
        if isinstance(value, dict):
            return {key: marked(each) for key, each in value.items()}
        if isinstance(value, list):
            return list(map(marked, value))
        return f"\0{Decimal(value)}" if type(value) is int else value

    return re.sub(r'"\\u0000(-?\d+)"', r"\1", json.dumps(marked(record), sort_keys=sort_keys))
