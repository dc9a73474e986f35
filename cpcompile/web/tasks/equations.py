"""The tasks that solve, count, explain and export a puzzle of equations."""

import re
import time
from base64 import b64encode
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import cpcompile
from cpcompile.api.engines import ENGINES
from cpcompile.api.exports import cautions
from cpcompile.api.grids import boards
from cpcompile.api.puzzle import solution_maker
from cpcompile.api.questions import COMPARE_SECONDS
from cpcompile.core.diagnostics import EngineError
from cpcompile.core.outcome import Batch, Outcome, Progress
from cpcompile.web.tasks.layout import csv_layout, picture_plan, shown
from cpcompile.web.tasks.request import Request

if TYPE_CHECKING:
    from cpcompile.api.setter import Explanation

# What a page can hold. The command line lists any number.
_MOST_ROWS = 1_000_000
_MOST_CHARACTERS = 64_000_000
_MOST_ANSWERS = 100
_MOST_STAGE_CHARACTERS = 500_000
_BATCH_SECONDS = 0.05
_CONFLICT_SECONDS = 3.0
_VALUES = re.compile(r"\A(There is exactly one .*?)(?::|, as in) .*")


def solve(request: Request) -> dict[str, object]:
    outcome = cpcompile.solve(request.puzzle, **_controls(request))
    return _report(request, outcome) | _quick_conflict(request, outcome)


def list_all(request: Request) -> dict[str, object]:
    table = _Table(request)

    def progress(now: Progress) -> None:
        table.flush()
        request.progress(now)

    controls = _controls(request)
    controls.update(progress=progress, on_solutions=table.add)
    outcome = cpcompile.solve(request.puzzle, all=True, limit=table.room, **controls)
    table.flush()
    return _report(request, outcome)


def count(request: Request) -> dict[str, object]:
    classes = bool(request.optional("symmetry", bool))
    outcome = cpcompile.count(request.puzzle, up_to_symmetry=classes, **_controls(request))
    return _report(request, outcome)


def verify(request: Request) -> dict[str, object]:
    outcome = cpcompile.verify(request.puzzle, **_controls(request))
    return _report(request, outcome) | _quick_conflict(request, outcome)


def compare(request: Request) -> dict[str, object]:
    each = min(COMPARE_SECONDS, request.seconds / (len(ENGINES) + 1))
    return cpcompile.compare(
        request.puzzle, time_limit=each, progress=request.progress, cancel=request.budget
    ).to_dict()


def explain(request: Request) -> dict[str, object]:
    found = cpcompile.explain(request.puzzle, **_controls(request))
    keys = ("status", "stopped", "text", "clues", "repairs", "difficulty")
    result, analysis = {key: getattr(found, key) for key in keys}, request.instance.analysis
    if not (analysis.declarations.arrays or analysis.source.categories):
        return result
    # A grid is hard to read as one line of values, so the page shows it below the text.
    text = _VALUES.sub(r"\1.", found.text, count=1)
    return (
        result
        | {"text": text}
        | shown(request.instance, found.solutions[:2])
        | _conflict(request, found)
    )


def fill(request: Request) -> dict[str, object]:
    """One row of the table, written into the equations."""
    row = tuple(map(int, request.required("row", str).replace(",", " ").split()))
    if len(row) != len(request.instance.program.names):
        raise ValueError("this row is not of this puzzle")
    return shown(request.instance, [solution_maker(request.instance.analysis)(row)])


def stage(request: Request) -> dict[str, object]:
    text = cpcompile.show(request.puzzle, request.required("stage", str))  # type: ignore[arg-type]
    return {"text": text[:_MOST_STAGE_CHARACTERS], "is_cut": len(text) > _MOST_STAGE_CHARACTERS}


def export(request: Request) -> dict[str, object]:
    format: Any = request.required("format", str)
    with cautions() as messages:
        model = cpcompile.export(request.puzzle, format)
    data = model if isinstance(model, bytes) else model.encode()
    return {"data": b64encode(data).decode(), "cautions": messages}


class _Table:
    """Sends solutions as lines of CSV, which keeps every digit and takes the page little memory."""

    def __init__(self, request: Request) -> None:
        self._request = request
        program = request.instance.program
        domains = (program.domains[name] for name in program.names)
        widest = sum(max(len(str(each.low)), len(str(each.high))) + 1 for each in domains)
        self.room = max(2, min(_MOST_ROWS, _MOST_CHARACTERS // max(widest, 1)))
        self._template = ",".join(["%d"] * len(program.names))
        self._lines: list[str] = []
        self._flushed = 0.0
        instance = request.instance
        request.tell(columns=program.names, csv_layout=csv_layout(instance, picture_plan(instance)))

    def add(self, batch: Batch) -> None:
        self._lines += [self._template % row for row in batch.rows]
        if time.monotonic() - self._flushed > _BATCH_SECONDS:
            self.flush()

    def flush(self) -> None:
        if self._lines:
            self._request.tell(rows="\n".join(self._lines))
            self._lines, self._flushed = [], time.monotonic()


def _controls(request: Request) -> dict[str, Any]:
    engine = request.optional("engine", str) or "auto"
    return {"engine": engine, "progress": request.progress, "cancel": request.budget}


def _report(request: Request, outcome: Outcome) -> dict[str, object]:
    instance, answers = request.instance, outcome.answers
    brief = replace(outcome, warnings=[], answers=answers and answers[:_MOST_ANSWERS])
    return {
        **brief.to_dict(),
        "answer_count": len(answers or ()),
        "expected": instance.source.settings.expect,
        "has_objective": bool(instance.program.objective),
        **shown(instance, outcome.solutions),
    }


def _quick_conflict(request: Request, outcome: Outcome) -> dict[str, object]:
    """For a grid with no solution, the clues that cannot all hold, if they are found quickly."""
    if outcome.status != "none" or not picture_plan(request.instance):
        return {}
    with suppress(EngineError):
        found = cpcompile.explain(
            request.puzzle,
            time_limit=_CONFLICT_SECONDS,
            progress=request.progress,
            cancel=request.budget,
        )
        # Where no clue is to blame, the explanation's second paragraph has the rules that are.
        rules = found.text.split("\n\n")[1:2] if found.conflict else []
        return _conflict(request, found) or {"conflicting_rules": "".join(rules)}
    return {}


def _conflict(request: Request, found: "Explanation") -> dict[str, object]:
    if not (found.conflict_clues and (plan := picture_plan(request.instance))):
        return {}
    from cpcompile.api.play import Game

    marked = Game(request.instance, request.budget).clues_called(found.conflict_clues)
    return {"conflict": {"clues": found.conflict_clues, "picture": boards.drawn(plan, {}, marked)}}
