"""Located messages about a puzzle's text, and the exceptions that users can meet."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, NamedTuple

Severity = Literal["error", "warning", "note"]

MAX_ERRORS = 20
_EXCERPT_WIDTH = 100


class Span(NamedTuple):
    """A run of characters on one line. Lines and columns count from 1."""

    line: int
    column: int
    length: int = 1


@dataclass(frozen=True)
class Diagnostic:
    """An error, warning or note. `str()` gives it with its source line and a caret."""

    severity: Severity
    message: str
    file: str
    span: Span | None = None
    hint: str | None = None
    source_line: str = ""

    def __str__(self) -> str:
        place = f":{self.span.line}:{self.span.column}" if self.span else ""
        lines = [f"{self.file}{place}: {self.severity}: {self.message}"]
        if self.span and self.source_line.strip() and self.severity != "note":
            lines += _excerpt(self.source_line, self.span)
        if self.hint:
            lines.append(f"  hint: {self.hint}")
        return "\n".join(map(printable, lines))


class PuzzleError(ValueError):
    """The puzzle cannot be read. `diagnostics` lists what is wrong, and where."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = in_reading_order(diagnostics)[:MAX_ERRORS]
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return "\n".join(map(str, self.diagnostics))


class EngineError(RuntimeError):
    """The chosen engine cannot take this puzzle."""


class InternalError(RuntimeError):
    """cpcompile caught itself in a fault, such as a solution that fails the reference check."""


class TextError(Exception):
    """A fault at some offsets of a piece of text, for the caller to place in the file."""

    def __init__(self, message: str, start: int, end: int, hint: str | None = None) -> None:
        super().__init__(message)
        self.message, self.start, self.end, self.hint = message, start, end, hint


def in_reading_order(diagnostics: Iterable[Diagnostic]) -> tuple[Diagnostic, ...]:
    return tuple(sorted(dict.fromkeys(diagnostics), key=lambda found: found.span or (0, 0, 0)))


def did_you_mean(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    matches = difflib.get_close_matches(word[:100].lower(), list(choices), n=1, cutoff=cutoff)
    return f"did you mean '{matches[0]}'?" if matches else None


def listed(items: Iterable[object], conjunction: str = "and") -> str:
    *most, last = map(str, items)
    return f"{', '.join(most)} {conjunction} {last}" if most else last


def shortened(text: str, width: int = 40) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[: width - 3] + "..."


def printable(text: str) -> str:
    """`text` without the control characters that could drive a terminal."""
    if text.isprintable():
        return text
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def display_width(text: str) -> int:
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return int(wcswidth(printable(text)))


def _excerpt(line: str, span: Span) -> list[str]:
    start = span.column - 1
    first = max(0, start - _EXCERPT_WIDTH // 2) if len(line) > _EXCERPT_WIDTH else 0
    last = first + _EXCERPT_WIDTH
    lead = "..." if first else ""
    shown = lead + line[first:last] + ("..." if len(line) > last else "")
    indent = display_width(lead + line[first:start])
    carets = max(1, display_width(line[start : min(start + span.length, last)]))
    return [f"  {shown.rstrip()}", f"  {' ' * indent}{'^' * carets}"]
