"""`verify --proof`: a CNF that denies the verdict, and a DRAT proof that it has no model."""

import os
import tempfile
import textwrap
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import EngineError, printable
from cpcompile.core.outcome import Number, Outcome, Row
from cpcompile.engines import registry
from cpcompile.engines.instance import Instance, Task
from cpcompile.engines.registry import PROVER
from cpcompile.engines.sat.cnf import Clause
from cpcompile.engines.sat.numbers import other_than, values_in
from cpcompile.engines.sat.solver import Solver
from cpcompile.exporters.dimacs import Formula
from cpcompile.questions.decision import Decision
from cpcompile.questions.display import paragraphs_of
from cpcompile.questions.run import Run
from cpcompile.questions.solutions import solution_maker
from cpcompile.runtime.collector import without_collecting

CNF, PROOF, NOTE = "puzzle.cnf", "proof.drat", "proof.txt"

_HOW_TO_CHECK = f"""\
To check it, run any DRAT checker in this folder. One is drat-trim, which prints "s VERIFIED":

    drat-trim {CNF} {PROOF}

Another is dratify (pip install dratify), which is slower. This prints True:

    python -c "import dratify as d; print(d.check_proof(d.parse_dimacs_file('{CNF}'), \
open('{PROOF}').read()).ok)"
"""
_LIMITS = f"""\
What this proves is that {CNF} has no model. It does not prove that {CNF} is a right translation \
of the puzzle: for that you still trust cpcompile. The comments at the top of the file say which \
clauses come from which line, and what the literals mean. A line with no clauses was settled \
by cpcompile's own reasoning on ranges, which the proof does not cover."""
_KNOWLEDGE = """\
The puzzle has knowledge clues. Each is in the file as a table, made from candidates that \
cpcompile listed first. The proof does not cover that listing, which may be most of the work."""


class Claim(NamedTuple):
    """With no solution, the claim is that there is none."""

    solution: Row | None
    is_unique: bool
    objective: Number | None


def with_proof(outcome: Outcome, decision: Decision, folder: Path) -> Outcome:
    """Write a proof of the verdict, if it claims that some solution does not exist."""
    if not outcome.complete or (outcome.status == "multiple" and outcome.objective is None):
        return outcome
    claim = Claim(
        next(iter(decision.witnesses), None), outcome.status == "unique", outcome.objective
    )
    started, run = time.perf_counter(), Run(decision.instance, decision.options, decision.budget)
    try:
        with run.running():
            _write(folder, registry.task_for(run.inform(), run.options), claim, run.budget)
    except EngineError as error:
        message = f"the verdict is {outcome.status}, but there can be no proof file: {error}"
        raise EngineError(message) from error
    outcome = replace(outcome, seconds=outcome.seconds | {"proof": time.perf_counter() - started})
    if run.stopped:
        reason = "the proof was not finished, so none was written"
        return replace(outcome, complete=False, stopped=run.stopped, reason=reason)
    # The proof of an optimum says nothing of a count that `expect:` asks for, and no proof checks
    # the candidates that the first engine listed for a knowledge clue.
    is_whole = outcome.status != "multiple" and not decision.instance.analysis.clues
    confirms = is_whole and outcome.engine != PROVER
    second = outcome.confirmed_by or (PROVER if confirms else None)
    return replace(outcome, proof=str(folder), confirmed_by=second)


def check_folder(folder: Path) -> None:
    """Before the search: raise `OSError` if no proof could be written there."""
    if folder.is_file():
        raise OSError(f"cannot write a proof in {folder}: it is a file, not a folder")
    with _staging(folder):
        pass


def _write(folder: Path, task: Task, claim: Claim, budget: Budget) -> None:
    """The folder gets all three files, or is left as it was."""
    instance = task.instance
    with without_collecting():
        formula = Formula(task.compiled(budget)[1], instance.source, budget)
    denial = _denial(formula, instance, claim)
    statement, opposite = _in_words(instance, claim)
    with _staging(folder) as staged:
        with (staged / CNF).open("w", encoding="utf-8", newline="\n") as stream:
            stream.writelines(formula.lines(denial, f"there is {opposite}"))
        # The solver gets the clauses just as they were written, since its proof deletes some.
        formula.cnf.clauses = formula.written
        with (staged / PROOF).open("w+b") as trace:
            with closing(Solver(formula.cnf, trace)) as solver:
                if model := solver.solve():
                    row = values_in(model, formula.encoding.outputs)
                    instance.check(PROVER, [row])
                    raise instance.fault(PROVER, row, "contradicts the verdict")
            # CaDiCaL does not report a failed write.
            trace.seek(max(trace.seek(0, os.SEEK_END) - 4096, 0))
            if b"\n0\n" not in b"\n" * (trace.tell() == 0) + trace.read().replace(b"\r", b""):
                raise OSError(0, "the proof was cut short; is the disk full?")
        note = _note(instance, claim, statement, opposite, len(denial))
        (staged / NOTE).write_text(note, encoding="utf-8")
        # An older proof goes first, and the new one comes last, so neither meets the other's CNF.
        (folder / PROOF).unlink(missing_ok=True)
        for file in (CNF, NOTE, PROOF):
            (staged / file).replace(folder / file)


def _denial(formula: Formula, instance: Instance, claim: Claim) -> list[Clause]:
    """Clauses that only a solution which the claim rules out could meet."""
    if claim.solution is None:
        return []
    cnf, encoding, flat = formula.cnf, formula.encoding, formula.encoding.flat
    keys = list(map(encoding.number, flat.answer)) or encoding.outputs
    score = flat.objective and encoding.number(flat.objective.digits[0])
    # A CNF that had lost the solution would make any such proof an empty one.
    pairs = zip(encoding.outputs, claim.solution, strict=True)
    assumptions = [number.equals(cnf, value) for number, value in pairs]
    with closing(Solver(cnf)) as solver:
        if not (model := solver.solve(assumptions)):
            raise instance.fault(PROVER, claim.solution, "is a solution, but no model of the CNF")
    differs = other_than(keys, values_in(model, keys))
    if score is None:
        return [differs]
    reaches, beats = (score.at_least(cnf, score.value(model) + more) for more in (0, 1))
    return [(reaches,), (beats, *differs)] if claim.is_unique else [(beats,)]


def _in_words(instance: Instance, claim: Claim) -> tuple[str, str]:
    """The claim, and what would refute it."""
    thing = "answer" if instance.program.answer else "solution"
    other = "a solution with another answer" if instance.program.answer else "another solution"
    if claim.solution is None:
        return "has no solution", "a solution"
    if claim.objective is None:
        return f"has exactly one {thing}", other
    optimum = f"has the optimum {claim.objective}"
    if not claim.is_unique:
        return optimum, "a better solution"
    return f"{optimum}, with one {thing}", f"a better solution, or {other} that is as good"


def _note(instance: Instance, claim: Claim, statement: str, opposite: str, clauses: int) -> str:
    analysis, document = instance.analysis, instance.source.document
    paragraphs = [_wrapped(f"The claim is that {document.name} {statement}.")]
    content = f"{CNF} is the puzzle as clauses."
    if claim.solution is not None:
        parts = paragraphs_of(analysis, solution_maker(analysis)(claim.solution))
        lines = [line for part in parts for line in part] or ["the empty one"]
        if answer := instance.program.answer:
            values = instance.program.values(answer, [claim.solution])[0]
            lines.append(f"answer: {', '.join(map(str, values))}")
        paragraphs.append(_quoted("The solution that was found is:", lines))
        last = "last clause says" if clauses == 1 else "last two clauses say"
        content += f" Its {last} that there is {opposite}; the rest allows the one above."
    limits = [_LIMITS, *[_KNOWLEDGE] * bool(analysis.clues)]
    paragraphs += map(
        _wrapped, [f"{content} {PROOF} shows that the clauses cannot all hold.", *limits]
    )
    settings = (f"(with {name}: {text})" for name, text in instance.supplied.settings.items())
    data = (f"(with {name} = {block.value})" for name, block in instance.supplied.data.items())
    puzzle = _quoted("The puzzle was:", [*document.lines, *settings, *data])
    return "\n\n".join([*paragraphs, puzzle.rstrip(), _HOW_TO_CHECK])


def _wrapped(paragraph: str) -> str:
    return textwrap.fill(printable(paragraph), 95, break_on_hyphens=False)


def _quoted(heading: str, lines: Iterable[str]) -> str:
    return "\n".join([heading, "", *(f"    {printable(line)}".rstrip() for line in lines)])


@contextmanager
def _staging(folder: Path) -> Iterator[Path]:
    """A hidden folder inside. Afterwards it is gone, and so is a new `folder` that is empty."""
    missing = [each for each in (folder, *folder.parents) if not each.exists()]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as name:
            yield Path(name)
    except OSError as error:
        raise OSError(f"cannot write a proof in {folder}: {error.strerror}") from error
    finally:
        for each in missing:
            with suppress(OSError):
                each.rmdir()
