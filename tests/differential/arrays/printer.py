"""Writes a generated puzzle of the larger language, in varied spellings and with few brackets."""

from itertools import groupby

from tests.differential import generate as plain

LEVELS = plain.PRECEDENCE | {"if": -1, "then": -1, "<->": 0, "xor": 2, "range": 6, "div": 8}
LEVELS |= {"is": 5, "is not": 5, "names": 6}
SPELLINGS = {"div": ["div", "//", "DIV"], "<->": ["<->", "↔"]}
UNMARKED = ("settled", "picked")


class Printer(plain.Printer):
    def puzzle(self, case):
        self.case = case
        lines = [
            *self.settings(case),
            *[f"variables: {', '.join(case.letters)}"] * bool(case.letters),
        ]
        for name, values in case.variables.items():
            if name == "Y":
                lines.append(f"let Y in {values[0]}..{values[-1]}")
        for name, spans in case.arrays.items():
            sizes = [f"{s[0]}..{s[-1]}" if s[0] != 1 else str(len(s)) for s in spans]
            values = case.variables[name, *(span[0] for span in spans)]
            listed = self.chance.choice([f"{{{str(values)[1:-1]}}}", str(values)])
            lines.append(f"let {self.cased(name)}[{', '.join(sizes)}] in {listed}")
        used = repr([case.statements, case.objective, case.answer])
        lines += (
            self.data(name, value) for name, value in case.data.items() if f"'{name}')" in used
        )
        self.chance.shuffle(lines)
        for name, items in case.categories.items():
            lines.append(f"category {name.lower()}: {', '.join(map(self.item, items))}")
        lines += self.statements(case.statements, self.chance.choice(["  ", "\t"]))
        if case.objective:
            lines.append(f"{case.objective[0]} ({self.tree(case.objective[1])})")
        if case.answer:
            lines.append("answer " + ", ".join(f"({self.tree(tree)})" for tree in case.answer))
        return "\n".join(lines)

    def data(self, name, value):
        def row(entries):
            return " ".join(self.cased(str(entry)) or "." for entry in entries)

        given = self.chance.choice(["", f"given {name}\n", f"given {name} = 7\n"])
        if isinstance(value, list) and isinstance(value[0], list):
            return f"{given}data {name}:\n" + "\n".join(f"  {row(each)}" for each in value)
        return f"{given}data {name}: {row(value if isinstance(value, list) else [value])}"

    def statements(self, statements, indent):
        lines = []
        for line, group in groupby(statements, key=lambda statement: statement[1]):
            texts = [self.statement(statement, indent) for statement in group]
            lines += ("\n" if line in (0, 1000) else "; ").join(texts).split("\n")
        return lines

    def statement(self, statement, indent):
        kind, line, *parts = statement
        if kind == "block":
            head, body = self.clauses(parts[0]).replace("\n", ""), self.statements(parts[1], indent)
            if parts[1][0][1] == line:
                return f"{head}: " + "\n".join(body)
            return "\n".join([f"{head}:", *(indent + each for each in body)])
        if kind == "function":
            return f"let {parts[0]}{', '.join(map(self.cased, parts[1]))}) = {self.tree(parts[2])}"
        if kind in ("let", "local", "given"):
            keyword = "given" if kind == "given" else "let"
            return f"{keyword} {self.cased(parts[0])} = {self.tree(parts[1])}"
        name = ' as "rule {1 + 1}: why? # so; there"' * (self.chance.random() < 0.1)
        return (
            f"require 1 = 1 and {self.tree(parts[0], 4)}"
            if kind == "require"
            else self.tree(parts[0])
        ) + name

    def clauses(self, clauses):
        text = ""
        for kind, *names, tree in clauses:
            lead = self.chance.choice([", ", " for "]) if kind == "for" and text else f" {kind} "
            names = f"{', '.join(map(self.cased, names))} in " if names else ""
            text += lead + names + self.tree(tree, 0)
        return text.lstrip()

    def cased(self, name):
        return self.chance.choice([name, name.lower(), name.lower()])

    def item(self, item):
        is_quoted = " " in str(item) or (isinstance(item, str) and self.chance.random() < 0.2)
        return f'"{item.title()}"' if is_quoted else self.cased(str(item))

    def sign(self, operator):
        """A knowledge clue depends on its line, so no line of its puzzle is broken."""
        if operator in SPELLINGS:
            return f" {self.chance.choice(SPELLINGS[operator])} "
        text = super().sign(operator)
        return text.replace("\n", "") if self.case.has_clues else text

    def tree(self, tree, floor=-1):
        while tree[0] in UNMARKED:
            tree = tree[1]
        text, level = self.bare(tree), LEVELS.get(tree[0], 11)
        is_spare = self.chance.random() < 0.02 and tree[0] not in ("every", "names", "range")
        return f"({text})" if level < floor or is_spare else text

    def listed(self, trees):
        """A generator that comes last needs no brackets of its own."""
        texts = list(map(self.tree, trees))
        if trees and trees[-1][0] == "generator" and self.chance.random() < 0.8:
            texts[-1] = self.bare(trees[-1])[1:-1]
        return ", ".join(texts)

    def bare(self, tree):
        kind, *parts = tree
        if kind == "named":
            return self.cased(parts[0])
        if kind == "item":
            return self.item(parts[0])
        if kind == "text":
            return f'"{self.cased(parts[0]) or "."}"'
        if kind == "every":
            return "*"
        if kind == "letters":
            return f"letters({''.join(parts)})"
        if kind == "names":
            return f"{parts[0]}..{parts[-1]}"
        if kind == "range":
            return f"{self.tree(parts[0], 7)}..{self.tree(parts[1], 7)}"
        if kind in ("list", "set"):
            opening, closing = "[]" if kind == "list" else "{}"
            return opening + ", ".join(map(self.tree, parts)) + closing
        if kind == "each":
            return self.bare(("generator", parts[2], ("for", parts[0], parts[1])))
        if kind == "generator":
            opening, closing = self.chance.choice(["[]", "[]", "()"])
            return f"{opening}{self.tree(parts[0])} {self.clauses(parts[1:])}{closing}"
        if kind in ("index", "nth", "holds-at", "entries-at"):
            whole = self.tree(parts[0], 11)
            whole = f"({whole})" if whole[-1] == "}" else whole
            return f"{whole}[{', '.join(map(self.tree, parts[1:]))}]"
        if kind in ("if", "then"):
            words = zip(("if", "then", "else"), parts, (0, 0, -1), strict=False)
            return " ".join(f"{word} {self.tree(part, floor)}" for word, part, floor in words)
        if kind in ("is", "is not"):
            return f"{self.tree(parts[1], 6)} {kind} {parts[0]}"
        if kind in ("in", "not in"):
            return f"{self.tree(parts[0], 6)} {kind} {self.tree(parts[1], 6)}"
        if kind in ("div", "xor", "<->"):
            level = LEVELS[kind]
            return self.tree(parts[0], level) + self.sign(kind) + self.tree(parts[1], level + 1)
        if kind in ("number", "word") or kind in plain.PRECEDENCE:
            return super().bare(tree)
        name, arguments = (parts[0], parts[1:]) if kind == "call" else (kind, parts)
        return f"{name}({self.listed(arguments[:2] if kind in ('tells', 'proves') else arguments)})"
