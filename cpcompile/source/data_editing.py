"""Changing a puzzle's data and its `given` defaults in its text, and nothing around them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import PuzzleError, shortened
from cpcompile.core.limits import MAX_DIGITS
from cpcompile.source import plain
from cpcompile.source.data import entry
from cpcompile.source.decode import LINE_END
from cpcompile.source.draft import Draft
from cpcompile.source.drawing import split
from cpcompile.source.editing import document_of_text, locator
from cpcompile.source.grammar import upper_case
from cpcompile.source.grids.needs import needs_of
from cpcompile.source.grids.writing import block_text
from cpcompile.source.model import Data, DataBlock, Entry, Label, Source, Statement

Index = tuple[int, ...]

_INTEGER = re.compile(rf"[-−+]?[0-9]{{1,{MAX_DIGITS}}}")


class Parameter(NamedTuple):
    """A `given` name that stands for a single value."""

    name: str
    value: str
    """Empty if it is left to a default in a rules file."""
    default: str
    note: str


def entries(value: Data, index: Index = ()) -> Iterator[tuple[Index, Entry]]:
    if isinstance(value, list):
        for k, part in enumerate(value, 1):
            yield from entries(part, (*index, k))
    else:
        yield index, value


def spelled(value: Entry) -> str:
    return value.written if isinstance(value, Label) else str(value)


def with_data(text: str, name: str, value: Data | None) -> str:
    """`text` with this data block changed or added. None removes it."""
    old = _blocks(text).get(upper_case(name))
    if old and value is not None and (changed := _in_place(text, old, value)):
        return changed
    lines = LINE_END.split(text)
    new = [] if value is None else block_text(name, value).split("\n")
    if not old:
        return f"{text.rstrip()}\n\n" + "\n".join([*new, ""]) if new else text
    first = old.span.line - 1
    last = _last_row(lines, first)
    if new[1:] and last > first:
        new[0] = lines[first].lstrip()
    if not new and first and not lines[first - 1].strip():
        first -= 1
    return "\n".join([*lines[:first], *new, *lines[last + 1 :]])


def parameters(source: Source) -> list[Parameter]:
    found, own = [], _own_defaults(source)
    for name, default, note in needs_of(source):
        block, is_simple = source.data.get(upper_case(name)), _INTEGER.fullmatch(default or "")
        if isinstance(block.value, list) if block else (default or "[")[0] in "[{":
            continue
        written, stated = own.get(upper_case(name), (name, None))
        value = spelled(block.value) if block and not isinstance(block.value, list) else ""
        value = value or (stated.text if stated and is_simple else "")
        found.append(Parameter(written, value, default if default and is_simple else "", note))
    return found


def with_parameter(text: str, source: Source, name: str, value: str) -> str:
    """A default that is a number in the text itself is changed. Otherwise a data line says it."""
    key, value = upper_case(name), value.strip()
    if key not in (upper_case(each.name) for each in parameters(source)):
        raise ValueError(f"the puzzle has no given value called '{shortened(name)}'")
    if value and not _INTEGER.fullmatch(value):
        raise ValueError(f"'{shortened(value)}' is not a whole number")
    _, stated = _own_defaults(source).get(key, (name, None))
    if stated and _INTEGER.fullmatch(stated.text) and key not in source.data and value:
        start, end = locator(text)(stated.span(0, len(stated.text)))
        return text[:start] + str(entry(value)) + text[end:]
    has_default = any(upper_case(n.name) == key and n.default for n in needs_of(source))
    if not value and not has_default:
        raise ValueError("it has no default, so it needs a value")
    return with_data(text, name, entry(value) if value else None)


def _own_defaults(source: Source) -> dict[str, tuple[str, Statement]]:
    """Each name that the puzzle's own text gives a default, as it is written, with that default."""
    found = {}
    for statement in source.outermost:
        if not statement.file and re.match(r"(?i)given\s", statement.text):
            for part in split(statement.part(len("given")), ","):
                if named := re.match(r"(\w+)\s*=", part.text):
                    found[upper_case(named[1])] = named[1], part.part(named.end())
    return found


def _blocks(text: str) -> dict[str, DataBlock]:
    draft = Draft(document_of_text(text))
    plain.read_plain(draft, Budget())
    return draft.data


def _in_place(text: str, old: DataBlock, value: Data) -> str | None:
    """The text with only the changed entries rewritten, if that keeps its rows lined up."""
    before, after = dict(entries(old.value)), dict(entries(value))
    if before.keys() != after.keys():
        return None
    locate = locator(text)
    for index in reversed([k for k in after if spelled(after[k]) != spelled(before[k])]):
        word, (start, end) = spelled(after[index]) or ".", locate(old.spans[index or (1,)])
        # A longer word may use the spaces before it, but for the last one.
        while end - start < len(word) and text[start - 2 : start] == "  " and index[-1:] != (1,):
            start -= 1
        if len(index) > 2 or (len(word) > end - start and len(index) > 1):
            return None
        text = text[:start] + word.rjust((end - start) * (len(index) > 1)) + text[end:]
    with suppress(PuzzleError):
        if _blocks(text)[old.name].value == value:
            return text
    return None


def _last_row(lines: list[str], header: int) -> int:
    def indent(line: str) -> int:
        return len(line) - len(line.lstrip())

    last = header
    if lines[header].partition(":")[2].strip()[:1] not in ("", "#"):
        return last
    for k in range(header + 1, len(lines)):
        if lines[k].strip() and indent(lines[k]) <= indent(lines[header]):
            break
        last = k if lines[k].strip() or lines[k].count("\t") > 2 else last
    return last
