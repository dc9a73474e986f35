"""The tasks that start a grid puzzle of a shipped genre: a new one, an empty one, or a paste."""

from contextlib import closing
from typing import Any

import cpcompile
from cpcompile.core.budget import Stopped
from cpcompile.source.editing import as_read, document_of_text, rules_named, text_of
from cpcompile.source.grids.links import is_link
from cpcompile.source.grids.paste import completed
from cpcompile.source.rules import example_of
from cpcompile.web.tasks.grids import resize
from cpcompile.web.tasks.request import Request

# The generator must reach its own limit first, since it then says what it did find.
_SHARE_OF_THE_TIME = 0.95


def sizes(request: Request) -> dict[str, object]:
    """The sizes and the grades in which a new puzzle can be asked for."""
    from cpcompile.api.play import GRADES
    from cpcompile.api.setter import sizes_of

    found = sizes_of(_rules(request))
    return {
        "usual": found.usual,
        "allowed": found.allowed,
        "is_square": len(found.names) == 1,
        "grades": list(GRADES),
    }


def invent(request: Request) -> dict[str, object]:
    rows, columns = request.required("rows", int), request.required("columns", int)
    grade: Any = request.optional("grade", str) or None
    finds = cpcompile.invent(
        rules=_rules(request),
        size=rows if rows == columns else (rows, columns),
        difficulty=grade,
        seed=request.optional("seed", int),
        limit=1,
        workers=1,
        time_limit=request.seconds * _SHARE_OF_THE_TIME,
        progress=request.progress,
        cancel=request.budget,
    )
    with closing(finds):
        try:
            found = next(finds)
        except InterruptedError:
            raise Stopped("interrupted") from None
    return {"text": found.text, "difficulty": found.difficulty}


def blank(request: Request) -> dict[str, object]:
    """The genre's example in another size, without its clues or any statements of its own."""
    request.use_text(_example(request))
    source = as_read(request.document, request.budget)
    stated = {anchor.line for each in source.statements if not each.file for anchor in each.anchors}
    lines = (line for number, line in enumerate(source.document.lines, 1) if number not in stated)
    request.use_text("\n".join(lines).rstrip() + "\n")
    request.given["emptied"] = True
    return resize(request)


def paste(request: Request) -> dict[str, object]:
    """A bare grid of the genre as a puzzle with data blocks. A link may name another genre."""
    if not request.text.strip():
        raise ValueError("paste a grid, a game ID or a link first")
    document, budget = request.document, request.budget
    names_its_genre = rules_named(document, budget) or (
        is_link(request.text) and not request.text.strip()[0].isdigit()
    )
    whole, _ = completed(document, [] if names_its_genre else _rules(request), (), budget)
    named = rules_named(whole, budget)
    return {"text": "\n".join(whole.lines).rstrip() + "\n", "name": named[0].text}


def _example(request: Request) -> str:
    name = request.required("genre", str)
    if not (path := example_of(name)):
        raise ValueError(f"there is no genre called '{name}'")
    return text_of(path.read_bytes(), name)


def _rules(request: Request) -> list[str]:
    """A variant comes with the genre that its example adds it to."""
    return [each.text for each in rules_named(document_of_text(_example(request)), request.budget)]
