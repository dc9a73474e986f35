"""The `verify` command."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

import cpcompile
from cpcompile.api.engines import EngineOptions, Instance, unread
from cpcompile.api.puzzle import Puzzle, board_lines, by_entry, instance_of, plan_of
from cpcompile.cli import options, report
from cpcompile.cli.exits import CtrlC, Exit, command, exit_code, reported, worst
from cpcompile.cli.progress import shown
from cpcompile.cli.terminal import coloured, duration, plural, say, say_json
from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import EngineError, PuzzleError, display_width, printable
from cpcompile.core.outcome import Outcome, name_order
from cpcompile.core.tables import padded

if TYPE_CHECKING:
    from cpcompile.api.drawing import Plan

Strict = Annotated[
    bool, typer.Option("--strict", help="Wait for the second engine, however long it takes.")
]
Proof = Annotated[
    str | None,
    typer.Option(metavar="FOLDER", help="Write a proof there that any DRAT checker can check."),
]
Verdict = tuple[Instance | None, Outcome]

_CONFLICT_SECONDS = 3.0
_MOST_CLUES = 20
_MOST_CHANGES = 100
_MARKS = {Exit.ANSWERED: "ok", Exit.NO: "FAILED", Exit.BAD_INPUT: "error", Exit.FAULT: "error"}


@options.with_settings
def verify(
    context: typer.Context,
    files: options.Files = None,
    text: options.Text = None,
    strict: Strict = False,
    proof: Proof = None,
    symmetry: options.Symmetry = True,
    json: options.Json = False,
    engine: options.Engine = "auto",
    time_limit: options.TimeLimit = None,
    workers: options.Workers = None,
    keep_order: options.KeepOrder = False,
) -> None:
    """A file with an expect: header passes if it is as expected. Any other passes if it is unique.

    The time limit is for each file.
    """
    with command() as ctrl_c:
        if proof == "":
            raise typer.BadParameter("give a folder's name", param_hint="--proof")
        inputs, is_batch = options.many_inputs(files, text)
        folders = _proof_folders(proof, inputs, is_batch)

        def decide(given: options.Input) -> Verdict:
            budget = Budget(time_limit, parent=ctrl_c.budget)
            try:
                puzzle = options.read(given, context, budget)
            except Stopped as stop:
                return None, unread(EngineOptions(engine), stop)
            outcome = cpcompile.verify(
                puzzle,
                strict=strict,
                proof=folders.get(options.name_of(given)),
                symmetry=symmetry,
                engine=engine,
                workers=workers,
                keep_order=keep_order,
                progress=shown(),
                cancel=budget,
            )
            return instance_of(puzzle), options.warn_of_later_findings(puzzle, outcome)

        if is_batch:
            raise typer.Exit(_batch(inputs, decide, json, ctrl_c))
        instance, outcome = decide(inputs[0])
        if json:
            say_json({"file": options.name_of(inputs[0]), **outcome.to_dict()})
        else:
            say(
                *_in_full(instance, outcome), *(_about_proof(outcome, Path(proof)) if proof else [])
            )
        raise typer.Exit(_code(outcome))


def _proof_folders(
    proof: str | None, inputs: list[options.Input], is_batch: bool
) -> dict[str, Path]:
    """In a batch, each file has a folder inside `proof`, named after it."""
    folders, taken = {}, set()
    for name in dict.fromkeys(map(options.name_of, inputs)) if proof else ():
        # Without what Windows forbids in a name. It also ignores letter case.
        stem = own = re.sub(r'[<>:"/\\|?*\0-\x1f]', "", Path(name).stem).strip(". ") or "puzzle"
        for copy in count(2):
            if own.lower() not in taken:
                break
            own = f"{stem}-{copy}"
        taken.add(own.lower())
        folders[name] = Path(proof or "", own if is_batch else "")
    return folders


def _about_proof(outcome: Outcome, folder: Path) -> list[str]:
    where, is_several = printable(str(folder)), outcome.status == "multiple"
    if outcome.proof:
        proof = "proof of the optimum" if is_several else "proof"
        return [f"{proof} written to {where}; see proof.txt there to check it"]
    why = "two solutions need none" + ", and a count can have none" * ("confirm" in outcome.seconds)
    lines = [f"no proof written: {why}"] * outcome.complete
    return lines + [f"{where} still holds an earlier proof"] * (folder / "proof.drat").exists()


def _code(outcome: Outcome) -> Exit:
    passed = outcome.status == "unique" if outcome.as_expected is None else outcome.as_expected
    return exit_code(outcome, passed)


def _in_full(instance: Instance | None, outcome: Outcome) -> list[str]:
    if instance is None:
        return report.closing_lines(outcome, "the puzzle was still being read")
    lines = report.about(instance, describe=False)
    plan = plan_of(instance.analysis)
    if len(outcome.solutions) == 2:
        lines += _two_solutions(instance, outcome, plan)
    elif outcome.solutions:
        lines += report.solution_lines(instance, outcome.solutions[0], plan)
    elif outcome.status == "none" and instance.source.data and not outcome.as_expected:
        lines += _conflict(instance)
    # A board's symmetries would be listed cell by cell.
    told = replace(outcome, symmetry=None) if plan else outcome
    lines += report.closing_lines(told, _meaning(instance, told))
    return [*lines, *filter(None, [_confirmation(outcome), _expectation(instance, outcome)])]


def _two_solutions(instance: Instance, outcome: Outcome, plan: "Plan | None") -> list[str]:
    first, second = (by_entry(instance.analysis, each) for each in outcome.solutions)
    names = name_order(name for name in first if first[name] != second[name])
    if plan and (marked := {name for name in names if name.partition("[")[0] in plan.shown}):
        boards = (report.for_screen(board_lines(plan, each, marked)) for each in outcome.solutions)
        lines = [
            *report.side_by_side(*boards),
            "",
            f"they differ in the {plural(len(marked), 'place')} marked",
        ]
        names = [name for name in names if name.partition("[")[0] not in plan.covered]
    else:
        lines = [
            line for s in outcome.solutions for line in report.solution_lines(instance, s, plan)
        ]
    changes = [f"{name} ({first[name]} or {second[name]})" for name in names[:_MOST_CHANGES]]
    more = f" and {len(names) - len(changes):,} more" if names[_MOST_CHANGES:] else ""
    return lines + [f"they differ in {', '.join(changes)}{more}"] * bool(names)


def _conflict(instance: Instance) -> list[str]:
    """The clues that cannot all hold, if they are found quickly."""
    try:
        found = cpcompile.explain(Puzzle(instance), time_limit=_CONFLICT_SECONDS)
    except EngineError:
        return []
    if not (clues := found.conflict_clues):
        # Where no clue is to blame, the explanation's second paragraph has the rules that are.
        paragraphs = found.text.split("\n\n")
        hint = "`cpcompile explain` looks longer for what conflicts"
        return [paragraphs[1] if found.conflict and paragraphs[1:] else hint, ""]
    heading = "these clues cannot all hold:" if clues[1:] else "this clue cannot hold:"
    more = [f"  and {len(clues) - _MOST_CLUES} more"] * (len(clues) > _MOST_CLUES)
    return [heading, *(f"  {printable(clue)}" for clue in clues[:_MOST_CLUES]), *more, ""]


def _meaning(instance: Instance, outcome: Outcome) -> str:
    thing = "answer" if instance.program.answer else "solution"
    thing = f"optimal {thing}" if instance.program.objective else thing
    meanings = {
        "unique": f"proved to have exactly one {thing}",
        "multiple": report.classes_in_words(outcome.symmetry, thing) or f"more than one {thing}",
        "none": "proved to have no solution",
        "unknown": "no solution found so far",
    }
    return meanings.get(outcome.status, "uniqueness is not settled")


def _confirmation(outcome: Outcome) -> str:
    if outcome.confirmed_by:
        return f"confirmed by {outcome.confirmed_by}"
    was_tried = "confirm" in outcome.seconds and outcome.complete
    return "not confirmed: the second engine did not finish (--strict waits)" if was_tried else ""


def _expectation(instance: Instance, outcome: Outcome) -> str:
    expected = instance.source.settings.expect
    if expected is None:
        return ""
    wanted = plural(expected, "solution") if isinstance(expected, int) else expected
    if outcome.as_expected is None:
        return f"expected {wanted}, which is not settled"
    if outcome.as_expected:
        return f"as expected: {wanted}"
    if not isinstance(expected, int):
        return f"expected {wanted}, but found {outcome.status}"
    return f"expected {wanted}, but found {'more' if outcome.count > expected else outcome.count}"


def _batch(
    inputs: list[options.Input],
    decide: Callable[[options.Input], Verdict],
    json: bool,
    ctrl_c: CtrlC,
) -> Exit:
    width = max(display_width(printable(options.name_of(given))) for given in inputs)
    codes: list[Exit] = []
    for given in inputs:
        name = options.name_of(given)
        try:
            instance, outcome = decide(given)
        except Exception as error:
            if ctrl_c.budget.interrupted:
                raise
            codes.append(reported(error))
            message = error.diagnostics[0].message if isinstance(error, PuzzleError) else str(error)
            record: dict[str, object] = {
                "status": "unknown",
                "complete": False,
                "error": str(error),
            }
            details = printable(message.partition("\n")[0])
        else:
            codes.append(_code(outcome))
            record, details = outcome.to_dict(), _row(instance, outcome)
        if json:
            say_json({"file": name, **record})
        else:
            mark = coloured(padded(_MARKS.get(codes[-1], "unknown"), 7))
            say(f"{mark}  {padded(printable(name), width)}  {details}")
        if codes[-1] == Exit.INTERRUPTED:
            break
    if not json:
        marks = Counter(_MARKS.get(code, "unknown").lower() for code in codes)
        say("", f"{plural(len(codes), 'file')}: {', '.join(f'{n} {m}' for m, n in marks.items())}")
    return worst(codes)


def _row(instance: Instance | None, outcome: Outcome) -> str:
    notes = [
        _expectation(instance, outcome) if instance else "",
        _confirmation(outcome).partition(":")[0],
        outcome.proof and f"proof in {printable(outcome.proof)}",
        report.classes_in_words(outcome.symmetry),
        outcome.reason,
        outcome.stopped,
    ]
    seconds = duration(sum(outcome.seconds.values()))
    said = "; ".join(filter(None, notes))
    return f"{outcome.status:8}  {outcome.engine}  {seconds:>7}  {said}".rstrip()
