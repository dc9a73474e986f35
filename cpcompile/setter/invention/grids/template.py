"""The text of new puzzles: a sample or a genre without its data, and with its own rules written in.

A new puzzle's text stands alone, so it can be saved anywhere.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from cpcompile.core.budget import Budget
from cpcompile.setter.invention.grids.entries import STATEMENTS, Values
from cpcompile.source.decode import read_file
from cpcompile.source.draft import Draft
from cpcompile.source.grammar import masked
from cpcompile.source.grids.writing import block_text
from cpcompile.source.included import headers_of, named_rules
from cpcompile.source.model import Document, Source, Statement
from cpcompile.source.plain import take_data
from cpcompile.source.rules import find_rules, recipe_of, shipped_name

_PROSE = re.compile(r"(?i)\s*(title|description|image)\s*:")
_HEADER = re.compile(r"\s*([^\W\d][\w\s-]*):(?!=)(.*)")


class Template:
    def __init__(self, source: Source, budget: Budget) -> None:
        self._source, self._budget, self._seen = source, budget, set[str]()
        self.recipe: list[Statement] = []
        """Every `invent:` line, with those of a file after those of the files that it takes in."""
        self.documents: dict[str, Document] = {}
        """The files of shipped rules' recipes."""
        self._stated: set[str] = set()
        self._gather(source.document, "")

    def source(self) -> Source:
        """One that can place an error in any recipe."""
        return replace(self._source, included={**self._source.included, **self.documents})

    def title(self) -> str:
        """A genre's comes last, after those of its variants."""
        named = named_rules(self._source.document, self._budget)[::-1]
        titles = (each.settings["title"] for each in named if "title" in each.settings)
        own = self._source.settings.title
        is_untitled = own == self._source.document.name
        after = "New puzzle" if is_untitled else f"After {own.removeprefix('After ')}"
        return " ".join(titles) or after

    def head(self, keeps_statements: bool, overrides: Mapping[str, str]) -> str:
        """All but the data. Overridden settings become headers, in place of the text's own."""
        source, self._seen, self._stated = self._source, set(), set(overrides)
        headers = [f"{name.replace('_', ' ')}: {text}" for name, text in overrides.items()]
        has_rules = bool(source.included)
        own = () if keeps_statements else (each for each in source.statements if not each.file)
        dropped = {anchor.line for statement in own for anchor in statement.anchors}
        lines = self._lines(source.document, dropped, keeps_description=not has_rules)
        title = " ".join(self.title().split()).replace("#", "\\#")
        text = "\n".join([f"title: {title}", "expect: unique", *headers, *lines])
        return re.sub(r"\n{3,}", "\n\n", text).rstrip()

    def _gather(self, document: Document, file: str) -> None:
        draft = headers_of(document, self._budget)
        for header in draft.rules:
            inner = find_rules(header.text, document, self._source.document.within)
            if self._is_new(inner):
                self._gather(inner, inner.name)
                if path := recipe_of(shipped_name(header.text)):
                    lines = self.documents[str(path)] = read_file(path)
                    self.recipe += (
                        e._replace(file=str(path)) for e in headers_of(lines, self._budget).recipe
                    )
        self.recipe += (line._replace(file=file) for line in draft.recipe)

    def _lines(
        self, document: Document, dropped: set[int], keeps_description: bool = True
    ) -> Iterator[str]:
        lines = list(document.lines)
        take_data(Draft(document), lines, self._budget)
        self._stated |= (own := headers_of(document, self._budget).settings.keys() - self._stated)
        for number, line in enumerate(lines, 1):
            if prose := _PROSE.match(line):
                yield from [line] * (keeps_description and prose[1].lower() == "description")
            elif number not in dropped:
                yield from self._statements(line, document, own)

    def _statements(self, line: str, document: Document, own: set[str]) -> Iterator[str]:
        """The line, with the rules files that it names in place of their names."""
        code, start, kept, before = masked(line).partition("#")[0], 0, [], list[str]()
        for part in code.split(";"):
            text, start = line[start : start + len(part)], start + len(part) + 1
            header = _HEADER.match(text)
            name = "_".join(header[1].lower().split()) if header else ""
            if header and name == "rules":
                before += self._taken_in(header[2], document)
            elif name != "expect" and (name in own or name not in self._stated):
                kept.append(text)
        yield from before
        if kept:
            yield (";".join(kept) + line[len(code) :]).rstrip()

    def _taken_in(self, names: str, document: Document) -> Iterator[str]:
        written = [name.strip() for name in names.split(",")]
        if all(shipped := list(map(shipped_name, written))):
            yield f"rules: {', '.join(map(str, shipped))}"
            return
        for name, known in zip(written, shipped, strict=True):
            inner = find_rules(name, document, self._source.document.within)
            if known:
                yield f"rules: {known}"
            elif self._is_new(inner):
                yield from self._lines(inner, set())

    def _is_new(self, document: Document) -> bool:
        key = str(document.path.resolve()) if document.path else document.name
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new


def text_of(head: str, data: Values) -> str:
    blocks = [block_text(name, value) for name, value in data.items() if name != STATEMENTS]
    return "\n\n".join(filter(None, [head, *blocks, "\n".join(data.get(STATEMENTS, ()))])) + "\n"
