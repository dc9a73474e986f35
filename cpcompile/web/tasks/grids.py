"""The tasks on a grid puzzle's picture: drawing it, and changing its clues or its size."""

from collections.abc import Iterable
from contextlib import suppress

from cpcompile.api.drawing import Plan
from cpcompile.api.grids import boards, clues, data_fields
from cpcompile.core.diagnostics import Diagnostic
from cpcompile.source.editing import as_read
from cpcompile.source.model import Source
from cpcompile.web.tasks.request import Request


def clue_board(plan: Plan, faults: Iterable[Diagnostic]) -> dict[str, object] | None:
    """The picture for editing clues on, with the entries that have errors. None with no clues."""
    if not (fields := data_fields(plan)):
        return None
    return {
        "picture": boards.drawn(plan, {}),
        "rows": plan.rows,
        "columns": plan.columns,
        "fields": fields,
        "faulty": _entries_at(plan.analysis.source, faults),
    }


def sketch(request: Request) -> dict[str, object]:
    """The picture with a player's values in it."""
    plan = _plan(request)
    picture = boards.drawn(plan, whole_numbers(request, "values"))
    return {"picture": picture, "rows": plan.rows, "columns": plan.columns}


def change_clues(request: Request) -> dict[str, object]:
    request.write_out()
    changes = {name: str(text) for name, text in request.required("changes", dict).items()}
    return {"text": clues.with_clues(request.text, _plan(request), changes)}


def resize(request: Request) -> dict[str, object]:
    request.write_out()
    size = request.required("rows", int), request.required("columns", int)
    is_emptied = bool(request.optional("emptied", bool))
    return {"text": clues.resized(request.text, _plan(request), *size, is_emptied)}


def whole_numbers(request: Request, name: str) -> dict[str, int]:
    """A player's values. What an edit to the text has made meaningless is left out."""
    numbers = {}
    for variable, value in (request.optional(name, dict) or {}).items():
        with suppress(ValueError):
            numbers[variable] = int(str(value))
    return numbers


def _plan(request: Request) -> Plan:
    plan = boards.sketch_of(as_read(request.document, request.budget), request.budget)
    if plan is None:
        raise ValueError("this puzzle has no grid")
    return plan


def _entries_at(source: Source, faults: Iterable[Diagnostic]) -> list[str]:
    spans = {each.span for each in faults if each.file == source.document.name}
    return [
        boards.entry_name(name, index)
        for name, block in source.data.items()
        for index, span in block.spans.items()
        if span in spans
    ]
