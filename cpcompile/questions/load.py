"""Loading a puzzle: find its text, and have the compiler and the reference each read it."""

import os
import re
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypedDict

from cpcompile.compiler.frontend.analysis import analyse
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import InternalError, PuzzleError, did_you_mean
from cpcompile.core.settings import Division
from cpcompile.engines.instance import Instance, reference_for
from cpcompile.runtime.collector import without_collecting
from cpcompile.source.data import from_python
from cpcompile.source.decode import read_file, read_text
from cpcompile.source.grammar import upper_case
from cpcompile.source.model import DataBlock, Document
from cpcompile.source.reader import Supplied, read
from cpcompile.source.rules import example_of, shipped_rules

Grid = Sequence[Sequence[int | str | None]]
Given = str | os.PathLike[str] | Sequence[str] | Grid | Document | Instance

# A `rules:` header, or a line with no spaces that may be a link. Equations import no more.
_MAY_BE_PASTED = re.compile(
    r"(?i)\s*+(?:rules\s*:|(?=\S++\s*+$).?(?:http|www\.|[^=]{0,200}[0-9][a-z]{0,9}[:#/]))"
)


class Overrides(TypedDict, total=False):
    """Settings that replace those in the file. None leaves a setting as it is."""

    values: str | Iterable[int] | None
    repeats: bool | None
    division: Division | None
    base: int | None
    leading_zeros: bool | None
    data: Mapping[str, object] | None
    """Values for `given` names and `data` blocks: integers, labels, lists or numpy arrays."""
    rules: str | os.PathLike[str] | Sequence[str | os.PathLike[str]] | None
    """Shipped rules or rules files to add. The puzzle may then be a bare grid."""


def examples() -> dict[str, Path]:
    """Each example's file, by name. Any function that takes a puzzle takes one of these names."""
    package = Path(__file__).resolve().parent.parent
    # A wheel holds them inside the package, and a checkout beside it.
    folder = (
        package / "problems" if (package / "problems").is_dir() else package.parent / "problems"
    )
    return {path.stem: path for path in sorted(folder.glob("*.prb"))}


@without_collecting()
def loaded(puzzle: Given, settings: Overrides, budget: Budget) -> Instance:
    started, overrides = time.perf_counter(), _as_text(settings)
    data = supplied_data(settings.get("data"))
    rules = rule_names(settings.get("rules"))
    if isinstance(puzzle, Instance):
        if not (overrides or data or rules):
            return puzzle
        overrides, data = (
            {**puzzle.supplied.settings, **overrides},
            {**puzzle.supplied.data, **data},
        )
        puzzle = puzzle.source.document
    document, pasted = _whole_puzzle(puzzle, rules, data, budget)
    supplied = Supplied(overrides, pasted | data)
    source = read(document, supplied, budget)
    try:
        analysis = analyse(source, budget)
    except PuzzleError as error:
        from cpcompile.source.grids.blame import blamed

        raise blamed(error, source) from None
    program = reference_for(analysis, budget)
    if program.names != (names := [variable.name for variable in analysis.variables]):
        differing = min(set(program.names) ^ set(names), default="the order of the variables")
        name = analysis.source.document.name
        raise InternalError(f"{name}: the compiler and the reference differ on {differing}")
    return Instance(analysis, program, supplied, time.perf_counter() - started)


def supplied_data(data: Mapping[str, object] | None) -> dict[str, DataBlock]:
    return {
        upper_case(name): value if isinstance(value, DataBlock) else from_python(name, value)
        for name, value in (data or {}).items()
    }


def _whole_puzzle(
    puzzle: Any, rules: list[str], data: Mapping[str, DataBlock], budget: Budget
) -> tuple[Document, dict[str, DataBlock]]:
    """Its text, and its data if it came as a bare grid or a link."""
    is_text = isinstance(puzzle, str | os.PathLike | Document)
    grid = None if is_text or not rules or all(isinstance(row, str) for row in puzzle) else puzzle
    document = document_of(puzzle if grid is None else "", bool(rules))
    lines = (line for line in document.lines if ":" in line or "/" in line or "#" in line)
    if not rules and not any(map(_MAY_BE_PASTED.match, lines)):
        return document, {}
    from cpcompile.source.grids.paste import completed

    return completed(document, rules, data, budget, grid)


def rule_names(rules: Any) -> list[str]:
    if isinstance(rules, os.PathLike) or (isinstance(rules, str) and os.path.isfile(rules)):  # noqa: PTH113
        return [os.fspath(rules)]
    if isinstance(rules, str):
        return [name.strip() for name in rules.split(",")]
    return [name for each in rules or () for name in rule_names(each)]


def is_pasted(text: str, has_rules: bool) -> bool:
    """Whether a text that might name a file is a link, a game ID, or a grid on one line."""
    if os.path.lexists(text):
        return False
    if has_rules and re.fullmatch(r"[0-9.,_\s-]{16,}|[^\n]*\n.*", text, re.DOTALL):
        return True
    if not re.search("[:/]", text) or not _MAY_BE_PASTED.match(text):
        return False
    from cpcompile.source.grids.links import is_link

    return is_link(text)


def document_of(
    puzzle: str | os.PathLike[str] | Sequence[str] | Document, has_rules: bool = False
) -> Document:
    if isinstance(puzzle, Document):
        return puzzle
    if isinstance(puzzle, str) and (not _names_a_file(puzzle) or is_pasted(puzzle, has_rules)):
        return read_text(puzzle, "<text>")
    if not isinstance(puzzle, str | os.PathLike):
        return read_text("\n".join(puzzle), "<text>")
    if os.path.lexists(puzzle):
        return read_file(Path(puzzle))
    known = {name: file for name in shipped_rules() if (file := example_of(name))} | examples()
    path = Path(puzzle)
    try:
        return read_file(known.get(str(path).removesuffix(".prb"), path))
    except PuzzleError as error:
        (missing,) = error.diagnostics
        hint = did_you_mean(str(path), known, cutoff=0.75) or missing.hint
        raise PuzzleError([replace(missing, hint=hint)]) from None


def _names_a_file(text: str) -> bool:
    if not text.strip() or re.search(r"[\r\n\0]", text):
        return False
    return text.lower().endswith(".prb") or not re.search(r"[=<>≤≥≠＝({+*]|\s\w+\s|:\s", text)


def _as_text(settings: Overrides) -> dict[str, str]:
    """Each override as a header would give it, so that one reader checks both."""
    texts = {}
    for name, value in settings.items():
        if name not in Overrides.__annotations__:
            raise TypeError(f"unexpected keyword argument '{name}'")
        if name in ("data", "rules"):
            continue
        if isinstance(value, range) and value.step == 1 and value:
            texts[name] = f"{value.start}..{value.stop - 1}"
        elif isinstance(value, Iterable) and not isinstance(value, str):
            texts[name] = ", ".join(map(str, value))
        elif value is not None:
            texts[name] = str(value)
    return texts
