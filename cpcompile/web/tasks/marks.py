"""Errors and warnings, placed in the editor's text."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import Diagnostic, PuzzleError, Span
from cpcompile.source.editing import locator, outline, rules_named
from cpcompile.web.tasks.request import Request

# Advice that only a command line can follow.
_FLAG_ADVICE = re.compile(r"(?:, or give|;|,)?[^;,]*(?:--set|--values|`cpcompile )[^;]*")


def marks(diagnostics: Iterable[Diagnostic], request: Request) -> list[dict[str, object]]:
    """Offsets are counted as JavaScript does. A fault in a rules file is marked at `rules:`."""
    text = str(request.given.get("text", ""))
    locate, found = locator(text), list(diagnostics)
    headers = _headers_by_file(request, {each.file for each in found})

    def mark(found: Diagnostic) -> dict[str, object]:
        span = headers.get(found.file, found.span)
        ends = locate(span) if span else (0, 0)
        start, end = (len(text[:at].encode("utf-16-le", "surrogatepass")) // 2 for at in ends)
        is_elsewhere, hint = found.file in headers, found.hint or ""
        needs_rules = "--rules" in hint and not headers and "rules:" not in text
        return {
            "severity": found.severity,
            "message": found.message.replace(f"{request.folder.root}/", ""),
            "hint": None if needs_rules else _FLAG_ADVICE.sub("", hint).strip("; ") or None,
            "fix": None if is_elsewhere else _fix(found),
            "needs_rules": needs_rules,
            "file": _file_name(found.file, request.folder.root) if is_elsewhere else None,
            "line": found.span and found.span.line,
            "from": start,
            "to": end,
        }

    return list(map(mark, found))


def _headers_by_file(request: Request, files: set[str]) -> dict[str, Span]:
    """For each of these that is a rules file, the name in the text that takes it in."""
    try:
        document = request.document
    except (ValueError, OSError):
        return {}
    files, found = files - {document.name}, dict[str, Span]()
    named = rules_named(document, Budget()) if files else []
    for header in named:
        with suppress(PuzzleError):
            alone = outline(replace(document, lines=(f"rules: {header.text}",)), Budget())
            for file in files & alone.included.keys():
                found.setdefault(file, header.span(0, len(header.text)))
    # A rules file that cannot be read at all is in no list.
    return {file: named[0].span(0, len(named[0].text)) for file in files if named} | found


def _file_name(file: str, root: Path) -> str:
    if shipped := re.fullmatch("<rules (.*)>", file):
        return f"the shipped rules {shipped[1]}"
    path = Path(file).resolve()
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else file


def _fix(found: Diagnostic) -> str | None:
    """What to put in place of the underlined text, if the hint names just that."""
    meant = re.fullmatch(r"did you mean '(.+)'\?", found.hint or "")
    # A missing operator is underlined after the word that its hint is about.
    return meant[1] if meant and "operator" not in found.message else None
