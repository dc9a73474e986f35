"""The editor's tasks: reading the text as it is typed, and making changes to it."""

import posixpath
import re
from base64 import b64decode
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from hashlib import sha256
from urllib.parse import quote

import cpcompile
from cpcompile.api.engines import Instance
from cpcompile.api.grids import boards, own_statements
from cpcompile.core.diagnostics import MAX_ERRORS, Diagnostic, PuzzleError, TextError, shortened
from cpcompile.source.data_editing import parameters, with_parameter
from cpcompile.source.editing import (
    as_read,
    outline,
    rules_named,
    text_of,
    with_setting,
    with_statements,
)
from cpcompile.source.grids.writing import block_text
from cpcompile.source.model import Source, Statement
from cpcompile.source.rules import find_rules
from cpcompile.web.folder import PICTURES, Folder, is_plain_path
from cpcompile.web.tasks.grids import clue_board
from cpcompile.web.tasks.layout import layout_of
from cpcompile.web.tasks.marks import marks
from cpcompile.web.tasks.request import Request
from cpcompile.web.tasks.rules import is_described, stated_rules

_MOST_STATEMENTS_SHOWN = 500
_MOST_BOXES = 400


def inspect(request: Request) -> dict[str, object]:
    source = instance = plan = None
    try:
        instance = request.instance
        source, found = instance.source, list(instance.analysis.warnings[:MAX_ERRORS])
    except PuzzleError as error:
        found = list(error.diagnostics)
        with suppress(PuzzleError):
            source = as_read(request.document, request.budget)
    if source is None:
        return {"marks": marks(found, request), "variables": []}
    try:
        if instance:
            plan = boards.board_of(instance.analysis)
        elif source.data:
            plan = boards.sketch_of(source, request.budget)
    except PuzzleError as error:
        found += error.diagnostics
    picture = _picture(source, request.folder)
    if source.settings.image and not picture:
        message = f"the picture '{shortened(source.settings.image)}' is not in the folder"
        found.append(Diagnostic("warning", message, source.document.name))
    return {
        "marks": marks(found, request),
        **(_for_a_player(instance, bool(picture)) if instance else {"variables": []}),
        "dialect": source.dialect,
        "is_pasted": source.document.lines != request.document.lines and bool(source.data),
        "settings": spelled_settings(source),
        "stated": sorted(source.stated),
        "parameters": [each._asdict() for each in parameters(source)],
        "statements": _as_written(source),
        "picture": picture and f"private/picture?path={quote(picture, errors='replace')}",
        "board": plan and clue_board(plan, found),
        **_about_its_rules(source, request),
    }


def change_setting(request: Request) -> dict[str, object]:
    """A setting's name, or `given` and the name of a value."""
    name, value = request.required("setting", str), request.required("value", str)
    with suppress(PuzzleError):
        request.write_out()
    if not name.startswith("given "):
        return {"text": with_setting(request.text, name, value)}
    source = outline(request.document, request.budget)
    return {"text": with_parameter(request.text, source, name.removeprefix("given "), value)}


def repair(request: Request) -> dict[str, object]:
    """Change a setting so that there is a solution. The file must then not expect none."""
    name, value = request.required("setting", str), request.required("value", str)
    request.write_out()
    text, source = with_setting(request.text, name, value), request.instance.source
    return {"text": _expecting("", text, source) if source.settings.expect == "none" else text}


def add_clues(request: Request) -> dict[str, object]:
    """Add the statements that make the puzzle unique, and have the file expect that."""
    request.write_out()
    text = with_statements(request.text, request.required("lines", str).split("\n"))
    source = request.instance.source
    return {"text": text if source.settings.expect is None else _expecting("unique", text, source)}


def decode(request: Request) -> dict[str, object]:
    """A file that the user picked or dropped on the page."""
    data = b64decode(request.required("data", str))
    return {"text": text_of(data, request.required("name", str))}


def convert(request: Request) -> dict[str, object]:
    """To the other dialect. A link or a bare grid becomes a puzzle with data blocks."""
    pasted = request.text
    request.write_out()
    if request.text != pasted:
        return {"text": request.text}
    return {"text": text_of(cpcompile.convert(request.puzzle), request.document.name)}


def spelled_settings(source: Source) -> dict[str, str]:
    """Each as a header would give it."""
    return {name: _spelled(value) for name, value in vars(source.settings).items()}


def _for_a_player(instance: Instance, has_picture: bool) -> dict[str, object]:
    program = instance.program
    return {
        "variables": program.names if len(program.names) <= _MOST_BOXES else [],
        "has_too_many": len(program.names) > _MOST_BOXES,
        "has_board": boards.playing_board(instance.analysis) is not None,
        "uses_values": not instance.analysis.declarations.domains.keys() >= set(program.names),
        "layout": layout_of(instance),
        "clues": own_statements(instance.analysis)[:_MOST_STATEMENTS_SHOWN],
        "rules": stated_rules(instance),
        "is_described": is_described(instance, has_picture),
        "takes_digits_only": all(each.low >= 0 for each in program.domains.values() if each),
    }


def _about_its_rules(source: Source, request: Request) -> dict[str, object]:
    """What the files that it names in `rules:` say of themselves, and a digest of the user's."""
    described = []
    for header in rules_named(source.document, request.budget) if source.included else ():
        with suppress(TextError, PuzzleError):
            document = find_rules(header.text, request.document, request.folder.root)
            rules = outline(replace(document, within=request.folder.root), request.budget)
            described.append({"title": rules.settings.title, "text": rules.settings.description})
    own = [each.lines for name, each in source.included.items() if not name.startswith("<")]
    return {
        "genres": described,
        "rules_version": sha256(ascii(own).encode()).hexdigest() if own else None,
    }


def _expecting(result: str, text: str, source: Source) -> str:
    """`text` with another expected result, or with none. A classic file has it in a comment."""
    if source.dialect == "plain":
        return with_setting(text, "expect", result)
    comment = re.compile(r"^[ \t]*;[ \t]*expect[ \t]*:.*(\n?)", re.IGNORECASE | re.MULTILINE)
    return comment.sub(rf";expect: {result}\1" if result else "", text)


def _as_written(source: Source) -> list[str]:
    """The statements without their comments. A sum in columns stays in columns."""
    shown: dict[Statement, str] = {}

    def add(statements: Iterable[Statement], indent: str) -> None:
        for each in statements:
            shown[each] = indent + each.text + ":" * (each in source.blocks)
            add(source.blocks.get(each, ()), f"{indent}  ")

    add(source.outermost, "")
    for layout in source.layouts:
        lines = (source.document.lines[number - 1].partition("#")[0] for number in layout.lines)
        shown |= dict.fromkeys(layout.statements, "") | {layout.statements[0]: "\n".join(lines)}
    texts = list(filter(None, shown.values()))
    for name, block in source.data.items():
        with suppress(ValueError):
            texts.append(block_text(name, block.value))
    return [*texts[:_MOST_STATEMENTS_SHOWN], *["…"] * (len(texts) > _MOST_STATEMENTS_SHOWN)]


def _spelled(value: object) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else "" if value is None else str(value)


def _picture(source: Source, folder: Folder) -> str | None:
    """The picture's name in the folder. Of a path that could lead outside, only the end counts."""
    image = (source.settings.image or "").replace("\\", "/")
    assert source.document.path
    here = source.document.path.parent.relative_to(folder.root).as_posix()
    if not is_plain_path(posixpath.normpath(posixpath.join(here, image))):
        image = posixpath.basename(image).rpartition(":")[2]
    path = replace(source, settings=replace(source.settings, image=image)).picture
    if path and path.is_relative_to(folder.root):
        name = posixpath.normpath(path.relative_to(folder.root).as_posix())
        with suppress(OSError):
            folder.place(name, PICTURES)
            return name
    return None
