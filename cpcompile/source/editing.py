"""What an editor needs: a file's own text, places in it, and settings changed where they stand."""

import re
from bisect import bisect_right
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise
from pathlib import Path

from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import PuzzleError, Span, TextError, printable
from cpcompile.source import classic, logic, plain
from cpcompile.source.decode import LINE_END, decode, read_text
from cpcompile.source.draft import Draft
from cpcompile.source.fields import PARSERS
from cpcompile.source.grammar import masked
from cpcompile.source.grids.links import is_link
from cpcompile.source.grids.paste import completed
from cpcompile.source.model import Document, Source, Statement
from cpcompile.source.reader import Supplied, read

_PROSE = ("title", "description", "image")
_PROSE_HEADER = re.compile(rf"\s*({'|'.join(_PROSE)})\s*:", re.IGNORECASE)
_RULES_HEADER = re.compile(r"(?i)(?:^|;)\s*rules\s*:")
# A header that no indented lines belong to.
_WHOLE_HEADER = re.compile(r"(?i)(?!(?:data|for|if)\s|.*\s(?:in|if)\s.*:)[^\W\d][\w\s-]*:[^;]*$")
# Each setting's section in a classic file, and for a flag, the values that 0 and 1 stand for.
_SECTIONS = {
    "title": ("\x01Title", ()),
    "description": ("\x02Description", ()),
    "values": ("\x03Numbers", ()),
    "image": ("\x05Imagefile", ()),
    "names": ("\x06SingleCharacterVariables?", ("words", "letters")),
    "repeats": ("\x07DuplicateVarValuesOK?", ("no", "yes")),
    "division": ("\x08Divides must be exact?", ("truncate", "exact")),
}


def text_of(data: bytes, name: str) -> str:
    """A file's text with its line ends made alike, and nothing else cleaned away."""
    try:
        text = decode(data)
    except UnicodeDecodeError as error:
        raise ValueError(f"{name} is damaged: it is not valid {error.encoding.upper()}") from None
    read_text(text, name)  # Refuses what is not text.
    return re.sub("(?<!\r)\r*+\n|\r", "\n", text.removeprefix("\ufeff").rstrip("\x00"))


def bytes_of(text: str, replacing: bytes) -> bytes:
    """The old file's line ends are kept. Another program's file is as that program wants it."""
    try:
        document = document_of_text(text)
        is_foreign = bool(classic.find_sections(document)) or logic.is_logic(document)
    except PuzzleError:
        is_foreign = False
    if b"\r\n" in replacing.replace(b"\0", b"") or (is_foreign and not replacing):
        text = text.replace("\n", "\r\n")
    old_style = text.encode("cp1252", "replace")
    return old_style if is_foreign and decode(old_style) == text else text.encode()


def document_of_text(text: str, path: Path | None = None) -> Document:
    return read_text(text, path.name if path else "<text>", path)


def outline(document: Document, budget: Budget) -> Source:
    """The settings and statements, even if they have errors or there is no equation yet."""
    lines = list(document.lines)
    starts = {label: index for index, label in classic.find_sections(document).items()}
    with suppress(PuzzleError):
        return read(document, Supplied(), budget)
    lines.insert(starts.get("equations", -1) + 1, "0 = 0")
    return read(replace(document, lines=tuple(lines)), Supplied(), budget)


def as_read(document: Document, budget: Budget) -> Source:
    """The `outline`, with a link or a bare grid as its data. Each entry knows its place."""
    if not _may_be_pasted(document):
        return outline(document, budget)
    whole, data = completed(document, [], (), budget)
    return read(whole, Supplied(data=data), budget) if data else outline(document, budget)


def written_out(text: str, document: Document, budget: Budget) -> str:
    """A link or a bare grid as a puzzle with `data` blocks, which can take other changes.

    Any other text is as it was. `document` is the same text, with its place in a folder.
    """
    if not _may_be_pasted(document):
        return text
    whole, data = completed(document, [], (), budget)
    return "\n".join([*whole.lines, ""]) if data else text


def _may_be_pasted(document: Document) -> bool:
    last = next((line for line in reversed(document.lines) if line.strip()), "")
    return is_link(last) or any(map(_RULES_HEADER.match, document.lines))


def rules_named(document: Document, budget: Budget) -> list[Statement]:
    """Each name in the document's own `rules:` headers, even if its other lines have errors."""
    lines = (line if _RULES_HEADER.search(line) else "" for line in document.lines)
    draft = Draft(replace(document, lines=tuple(lines)))
    with suppress(PuzzleError):
        plain.read_plain(draft, budget)
    return draft.rules


def locator(text: str) -> Callable[[Span], tuple[int, int]]:
    """Finds a span's offsets in `text`, though the reader drops and joins some characters."""
    lines = LINE_END.split(text)
    starts = [0, *(end.end() for end in LINE_END.finditer(text))]

    @cache
    def cleaned_length(line: int, length: int) -> int:
        start = lines[line][:length]
        if not (start.isascii() and start.isprintable()):
            with suppress(PuzzleError):
                return len(read_text(start, "").lines[0])
        return length

    def offset(line: int, column: int) -> int:
        lengths = range(len(lines[line]) + 1)
        within = bisect_right(lengths, column, key=lambda length: cleaned_length(line, length))
        return starts[line] + within - 1

    def locate(span: Span) -> tuple[int, int]:
        line = min(span.line, len(lines)) - 1
        return offset(line, span.column - 1), offset(line, span.column - 1 + span.length)

    return locate


def with_setting(text: str, name: str, value: str) -> str:
    """`text` with one setting changed, in its own dialect. An empty value removes the setting."""
    if name not in PARSERS:
        raise ValueError(f"there is no setting called '{name}'")
    value = value.rstrip() if name == "description" else value.strip()
    values = [printable(line) for line in value.splitlines()]
    if values and name != "description":
        values = [" ".join(values)]
        try:
            PARSERS[name](values[0])
        except TextError as error:
            raise ValueError("; ".join(filter(None, [error.message, error.hint]))) from None
    lines = LINE_END.split(text)
    if sections := _sections(text):
        return "\n".join(_with_section(lines, sections, name, values))
    return "\n".join(_with_header(lines, name, values))


def with_statements(text: str, statements: list[str]) -> str:
    """`text` with more statements after its last one."""
    lines = LINE_END.split(text)
    sections = _sections(text)
    start = next((index for index, label in sections.items() if label == "equations"), 0)
    end = min((index for index in sections if index > start), default=len(lines))
    while end > start + 1 and not lines[end - 1].strip():
        end -= 1
    return "\n".join([*lines[:end], *statements, *lines[end:]])


def _sections(text: str) -> classic.Sections:
    """Those of a classic file that is to be changed. A logic file has no place for a change."""
    document = document_of_text(text)
    if not (sections := classic.find_sections(document)) and logic.is_logic(document):
        raise ValueError("the logic dialect cannot say this: convert the file to plain first")
    return sections


def _with_header(lines: list[str], name: str, values: list[str]) -> list[str]:
    if name in _PROSE:
        values = [re.sub(r"(?<![^\s\\])#(?!\S)|(?<=\\)#", r"\\#", value) for value in values]
    pending = [f"{name.replace('_', ' ')}: {value}".rstrip() for value in values]
    spelling = name.replace("_", r"[\s_-]+").replace("zeros", "zeroe?s")
    header = re.compile(rf"\s*{spelling}\s*:(?!=)", re.IGNORECASE)
    changed: list[str] = []
    for line in lines:
        code, parts, comment = _taken_apart(line)
        others = [part for part in parts if not header.match(part)]
        if len(others) == len(parts):
            changed.append(line)
            continue
        new, pending = pending, []
        if rest := ";".join(others).strip():
            new.append(code[: len(code) - len(code.lstrip())] + rest)
        if comment:
            gap = code[len(code.rstrip()) :] or " "
            new[-1:] = [(new[-1] + gap if new else "") + comment]
        changed += new
    return _after_the_headers(changed, pending)


def _taken_apart(line: str) -> tuple[str, list[str], str]:
    """A plain line before its comment, that text's statements, and the comment."""
    is_prose = _PROSE_HEADER.match(line)
    signs = line if is_prose else masked(line)
    comment = re.search(r"(?<=\s)#(?!\S)" if is_prose else r"^\s*;|#", signs)
    end = comment.start() if comment else len(line)
    cuts = [-1, *(k for k in range(end) if signs[k] == ";" and not is_prose), end]
    return line[:end], [line[after + 1 : to] for after, to in pairwise(cuts)], line[end:]


def _after_the_headers(lines: list[str], headers: list[str]) -> list[str]:
    """Only the opening headers count: a later one may stand next to a sum in columns."""
    is_header = [
        bool(_PROSE_HEADER.match(line) or _WHOLE_HEADER.match(line.strip())) for line in lines
    ]
    opening = accumulate(
        (header or not line.strip() for header, line in zip(is_header, lines, strict=True)), min
    )
    place = max((n + 1 for n, opens in enumerate(opening) if opens and is_header[n]), default=0)
    return [*lines[:place], *headers, *lines[place:]]


def _with_section(
    lines: list[str], sections: classic.Sections, name: str, values: list[str]
) -> list[str]:
    heading, meanings = _SECTIONS.get(name, ("", ()))
    if not heading or (meanings and values and values[0].lower() not in meanings):
        raise ValueError("the classic dialect cannot say this: convert the file to plain first")
    if meanings and values:
        values = [str(meanings.index(values[0].lower()))]
    starts = [*sections, len(lines) - (lines[-1] == "")]
    for start, stop in zip(sections, starts[1:], strict=True):
        if sections[start] == heading[1:].lower():
            return [*lines[:start], *([lines[start], *values] if values else []), *lines[stop:]]
    # A file that has lost its control bytes must start with a label, so this one goes last.
    return [*lines[: starts[-1]], *([heading, *values] if values else []), *lines[starts[-1] :]]
