"""Reading an assignment such as `S=9 E=5` or `SEND=9567`."""

import operator
import re
from collections.abc import Iterator, Mapping
from typing import Any

from cpcompile.core.diagnostics import PuzzleError, Span, TextError, shortened
from cpcompile.core.limits import MAX_DIGITS, TOO_MANY_DIGITS
from cpcompile.core.outcome import Solution, name_order
from cpcompile.questions.solutions import by_entry
from cpcompile.setter.explanation.outline import Outline
from cpcompile.source.decode import read_text
from cpcompile.source.grammar import upper_case

Guesses = str | Mapping[str, Any]

_ITEM = re.compile(
    r"""["']?(?P<name>[\w?]+(?:\[[-0-9,\s]+\])?)["']?\s*(?:==?|:)\s*(?P<value>[-−–+]?\w+)(?![^\s,;}])|[^\s,;{}]+"""
)
_HINT = "write letters and their values, as in 'S=9 E=5' or 'SEND=9567'"


def read_guesses(guesses: Guesses, outline: Outline, label: str) -> Solution:
    """Raises `PuzzleError`, naming the text by `label`."""
    if not isinstance(guesses, str):
        entries = by_entry(
            outline.analysis, {upper_case(name): value for name, value in guesses.items()}
        )
        if entries.keys() <= outline.program.domains.keys():
            return {name: operator.index(value) for name, value in entries.items()}
        guesses = " ".join(f"{name}={operator.index(value)}" for name, value in entries.items())
    document = read_text(guesses, f"<{label}>")
    found: Solution = {}
    for number, line in enumerate(document.lines, 1):
        for item in _ITEM.finditer(line):
            try:
                for name, value in _pairs(item, outline):
                    if found.setdefault(name, value) != value:
                        message = f"{name} was already given as {found[name]}"
                        raise TextError(message, *item.span(), "keep one of the two")
            except TextError as error:
                span = Span(number, error.start + 1, error.end - error.start)
                diagnostic = document.diagnostic("error", error.message, span, error.hint)
                raise PuzzleError([diagnostic]) from None
    return found


def _pairs(item: re.Match[str], outline: Outline) -> Iterator[tuple[str, int]]:
    if not item["name"]:
        raise TextError(f"'{shortened(item[0])}' is not a letter with a value", *item.span(), _HINT)
    name, text = upper_case(item["name"]).replace(" ", ""), re.sub("[−–]", "-", item["value"])
    variables, base = outline.program.domains, outline.settings.base
    if cell := re.fullmatch(r"R([0-9]+)C([0-9]+)", name) if name not in variables else None:
        # As steps write a cell, if just one array has such an entry.
        entries = [each for each in variables if each.endswith(f"[{cell[1]},{cell[2]}]")]
        name = entries[0] if len(entries) == 1 else name
    if len(text) > MAX_DIGITS:
        raise TextError(f"this number is {TOO_MANY_DIGITS}", *item.span("value"))
    if name in variables:
        is_digit = len(text) == 1 and _is_digits(text, base)
        if not is_digit and not re.fullmatch("[-+]?[0-9]+", text):
            raise TextError(f"'{shortened(text)}' is not a whole number", *item.span("value"))
        yield name, int(text, base if is_digit else 10)
    elif outline.settings.names == "letters" and all(letter in variables for letter in name):
        if len(text) != len(name) or not _is_digits(text, base):
            message = f"{shortened(name)} needs {len(name)} digits in base {base}"
            raise TextError(message, *item.span("value"))
        yield from ((letter, int(digit, base)) for letter, digit in zip(name, text, strict=True))
    else:
        hint = shortened(f"its variables are {' '.join(name_order(variables))}", 100)
        raise TextError(f"the puzzle has no variable {shortened(name)}", *item.span("name"), hint)


def _is_digits(text: str, base: int) -> bool:
    return text.isascii() and text.isalnum() and all(int(digit, 36) < base for digit in text)
