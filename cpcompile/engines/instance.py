"""What an engine is given: the puzzle as the compiler and the reference read it, and options."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cpcompile.compiler.flat import Flat, Linear
from cpcompile.compiler.frontend.analysis import Analysis
from cpcompile.compiler.problem import Problem
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import InternalError, PuzzleError, printable
from cpcompile.core.domain import Domain
from cpcompile.core.outcome import Knowledge, Row
from cpcompile.reference.program import Program
from cpcompile.runtime.machine import Cores, usable_cores
from cpcompile.source.model import Source
from cpcompile.source.origin import ADDED
from cpcompile.source.reader import Supplied

_LINES_IN_A_REPORT = 200
_DOTLESS_I = "\u0131"  # `str.upper` would make it the same as i.


@dataclass(frozen=True)
class Instance:
    """One puzzle, read twice."""

    analysis: Analysis
    program: Program
    supplied: Supplied
    seconds: float
    """The time that reading took."""
    varied: Callable[[], Problem] | None = None
    """For a variant of the puzzle, its own `Problem`. `program` is then the variant's too."""
    uninformed: "Instance | None" = None
    """Once the knowledge clues have been worked out, the instance as it was read."""
    informed_by: str | None = None
    knowledge: list[Knowledge] | None = None

    @property
    def source(self) -> Source:
        return self.analysis.source

    def problem(self, budget: Budget) -> Problem:
        with budget.paused():
            from cpcompile.compiler.frontend.translate import translate
        return self.varied() if self.varied else translate(self.analysis, budget)

    @property
    def fingerprint(self) -> str:
        """For checkpoints. The title, the comments and the spacing do not change it."""
        from hashlib import sha256

        settings = self.source.settings
        values = [f"{times} x {some}" for times, some in settings.values.by_multiplicity().items()]
        rules = ("names", "repeats", "division", "leading_zeros", "base")
        lines = [str(getattr(settings, rule)) for rule in rules]
        lines += ["; ".join(values), " ".join(self.program.names)]
        for statement in self.source.statements:
            text = _DOTLESS_I.join(part.upper() for part in statement.text.split(_DOTLESS_I))
            lines.append(" ".join(re.findall(r"\w+|\S", text)))
            if body := self.source.blocks.get(statement):
                lines.append(f"governs {len(body)}")
            lines += [f"sees {len(self.source.above(statement))}"] if self.analysis.clues else []
        lines += (f"{name} {block.value}" for name, block in sorted(self.source.data.items()))
        lines += (f"{name} {items}" for name, items, _ in self.source.categories)
        return sha256("\n".join(lines).encode()).hexdigest()

    def check(self, engine: str, rows: list[Row]) -> None:
        """Have the reference check what an engine found."""
        if rows and (failure := self.program.first_fault(rows)):
            raise self.fault(engine, failure[0], f"fails the reference check, as {failure[1]}")

    def fault(self, engine: str, row: Row | None, complaint: str) -> InternalError:
        """An error that shows the puzzle and the assignment, for a bug report."""
        document, lines = self.source.document, [f"{engine}: {complaint}"]
        if row is not None:
            pairs = zip(self.program.names, row, strict=True)
            lines = [f"{engine}: this assignment {complaint}:"]
            lines.append("  " + " ".join(f"{name}={value}" for name, value in pairs))
        lines.append(f"in {document.name}:")
        lines += (f"  {line}" for line in document.lines[:_LINES_IN_A_REPORT] if line.strip())
        lines += (f"  (with {name}: {text})" for name, text in self.supplied.settings.items())
        return InternalError("\n".join(map(printable, lines)))


def reference_for(analysis: Analysis, budget: Budget) -> Program:
    """The reference's reading of a source that the compiler has accepted."""
    try:
        return Program(analysis.source, budget, [clue.data.statement for clue in analysis.clues])
    except PuzzleError as error:
        raise InternalError(f"the compiler read what the reference cannot:\n{error}") from error


@dataclass(frozen=True)
class EngineOptions:
    name: str = "auto"
    workers: int | None = None
    """None gives `jit` every core, and CP-SAT one."""
    keep_order: bool = False
    symmetry: bool = True
    checkpoint: Path | None = None
    scheduler: str | None = None
    wants_all: bool = False
    """Whether every solution is to be listed or counted."""
    favourite: str | None = None
    """The engine that gets the head start in a race."""
    ordered: Sequence[tuple[int, int]] = ()
    """An engine may leave out a solution in which the first variable of a pair is the greater."""

    @property
    def resumes(self) -> bool:
        return self.checkpoint is not None or self.scheduler is not None


@dataclass
class Task:
    """What an engine is built from. The engines of a race share one, and so one lowering."""

    instance: Instance
    options: EngineOptions
    cores: Cores = field(init=False)
    _compiled: tuple[Problem, Flat] | None = None

    def __post_init__(self) -> None:
        self.cores = Cores(self.options.workers or usable_cores())

    def compiled(self, budget: Budget) -> tuple[Problem, Flat]:
        """The `Flat` has numbers of any size, and every kind of global constraint."""
        from cpcompile.compiler.lower.passes import lower_exactly

        if self._compiled is None:
            problem = self.instance.problem(budget)
            flat = lower_exactly(problem, budget)
            rules = []
            for less, more in self.options.ordered:
                gap = flat.outputs[more][1] - flat.outputs[less][1]
                allowed = Domain.between(0, max(gap.bounds(flat.domains)[1], 0))
                rules.append(Linear(ADDED, gap, allowed))
            self._compiled = problem, replace(flat, constraints=(*flat.constraints, *rules))
        return self._compiled
