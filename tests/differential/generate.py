"""Random puzzles, each as a text and as a tree that `oracle` solves without any parser."""

import random
from dataclasses import dataclass, field

# A tree is a tuple: its operator, then its operands.
PRECEDENCE = {"->": 1, "or": 2, "and": 3, "not": 4, "chain": 5, "in": 5, "not in": 5}
PRECEDENCE |= {"+": 7, "-": 7, "*": 8, "/": 8, "mod": 8, "neg": 9, "^": 10}
SPELLINGS = {
    "*": ["*", "*", "×", "·", "x"],
    "/": ["/", "/", "÷"],
    "-": ["-", "-", "−", "–"],
    "mod": ["mod", "%", "MOD"],
    "^": ["^", "**"],
    "=": ["=", "=="],
    "<>": ["<>", "!=", "≠"],
    "<=": ["<=", "≤"],
    ">=": [">=", "≥"],
}
NUMBER_FUNCTIONS = ["abs", "min", "max", "gcd", "lcm", "sum", "digitsum", "factorial", "occurs"]
TESTS = ["prime", "square", "cube", "triangular"]
COMPARISONS = ["=", "<>", "<", "<=", ">", ">="]
MOST_CANDIDATES = 400


@dataclass
class Case:
    base: int
    values: list
    repeats: bool
    division: str
    leading_zeros: bool
    letters: list
    declared: dict = field(default_factory=dict)
    blanks: list = field(default_factory=list)
    definitions: dict = field(default_factory=dict)
    conditions: list = field(default_factory=list)
    objective: tuple | None = None
    answer: list = field(default_factory=list)
    text: str = ""


def generate(seed):
    return Generator(random.Random(seed)).case()


class Generator:
    def __init__(self, chance):
        self.chance = chance
        self.is_wide = chance.random() < 0.35

    def case(self):
        chance = self.chance
        start = chance.choice([0, 0, 0, 1, -2, -4])
        values = chance.sample(range(start, start + 9), chance.randint(2, 6))
        if chance.random() < 0.25:
            values += chance.choices(values, k=chance.randint(1, 3))
        case = self.puzzle = Case(
            base=chance.choice([10, 10, 10, 2, 3, 16, 36]),
            values=values,
            repeats=chance.random() < 0.4,
            division=chance.choice(["exact", "truncate", "rational"]),
            leading_zeros=chance.random() < 0.5,
            letters=chance.sample("ABCSENIΩß", chance.randint(1, 3)),
        )
        if chance.random() < 0.35 and self.has_room(4):
            case.declared[chance.choice(["Y", "TOTAL", "Y12"])] = self.own_values()
        if chance.random() < 0.25:
            case.definitions["PART"] = self.number(2)
        case.conditions = [
            self.condition(chance.randint(1, 3)) for _ in range(chance.randint(1, 2))
        ]
        if chance.random() < 0.15:
            case.objective = (chance.choice(["maximize", "minimize"]), self.number(2))
        if chance.random() < 0.1:
            case.answer = [self.number(1) for _ in range(chance.randint(1, 2))]
        case.text = Printer(chance).puzzle(case)
        return case

    def has_room(self, factor):
        case = self.puzzle
        size = len(set(case.values)) ** (len(case.letters) + len(case.blanks))
        return size * 4 ** len(case.declared) * factor <= MOST_CANDIDATES

    def own_values(self):
        chance = self.chance
        if self.is_wide and chance.random() < 0.3:
            return sorted({self.constant() * chance.choice([1, -1]) for _ in range(4)})
        low = self.constant() if self.is_wide and chance.random() < 0.5 else chance.randint(-5, 5)
        return list(range(low, low + chance.randint(1, 4)))

    def constant(self):
        chance = self.chance
        if self.is_wide and chance.random() < 0.5:
            scale = chance.choice([10**4, 10**8, 2**31, 2**32, 10**12, 2**53, 2**62, 2**64, 10**24])
            return chance.choice([scale, chance.randint(scale // 4, scale * 2)]) + chance.randint(
                -2, 2
            )
        return chance.choice([0, 1, 1, 2, 2, 3, 4, 5, 7, 10, 12, 36, 100])

    def letter(self):
        return ("word", self.chance.choice(self.puzzle.letters))

    def word(self):
        chance, case = self.chance, self.puzzle
        length = chance.choice([2, 2, 3, 4] + [9, 12, 21] * self.is_wide)
        places = chance.choices(case.letters, k=length)
        if chance.random() < 0.25:
            places[chance.randrange(length)] = chance.randrange(min(case.base, 10))
        elif chance.random() < 0.2 and self.has_room(len(set(case.values))):
            case.blanks.append(f"?{len(case.blanks) + 1}")
            places[chance.randrange(length)] = case.blanks[-1]
        return ("word", *places)

    def small(self):
        """An exponent, or the argument of a factorial: small enough to be within the limits."""
        letter, number = self.letter(), ("number", self.chance.randint(0, 3))
        return self.chance.choice(
            [letter, number, ("number", 2), ("-", letter, number), ("/", letter, ("number", 2))]
        )

    def leaf(self):
        chance, case = self.chance, self.puzzle
        kind = chance.choices(["letter", "number", "word", "own", "named"], [5, 3, 1.5, 2, 2])[0]
        if kind == "own" and case.declared:
            return ("word", *case.declared)
        if kind == "named" and case.definitions:
            return ("named", *case.definitions)
        if kind == "number":
            return ("number", self.constant())
        return self.word() if kind == "word" else self.letter()

    def number(self, depth):
        chance = self.chance
        if depth <= 0 or chance.random() < 0.2:
            return self.leaf()
        operators = ["+", "+", "-", "-", "*", "*", "*", "/", "/", "/", "mod", "mod", "neg", "^"]
        kind = chance.choice([*operators, "count", *NUMBER_FUNCTIONS])
        if kind == "^":
            return ("^", self.number(min(depth - 1, 1)), self.small())
        if kind == "factorial":
            return (kind, self.small())
        if kind == "count":
            return (kind, *(self.condition(depth - 1) for _ in range(chance.randint(1, 3))))
        if kind in ("gcd", "lcm"):
            return (kind, *(self.number(min(depth - 1, 1)) for _ in range(chance.randint(1, 3))))
        arity = 1 if kind in ("neg", "abs", "digitsum") else 2
        arity += chance.randint(0, 1) if kind in ("min", "max", "sum", "occurs") else 0
        return (kind, *(self.number(depth - 1) for _ in range(arity)))

    def condition(self, depth):
        chance = self.chance
        kinds = ["chain"] * 8 + ["in", "not in", "distinct", *TESTS]
        kind = chance.choice(kinds + ["not", "not", "and", "or", "or", "or", "->"] * (depth > 0))
        if kind in ("not", "and", "or", "->"):
            return (kind, *(self.condition(depth - 1) for _ in range(1 + (kind != "not"))))
        if kind in TESTS:
            return (kind, self.number(min(depth, 2)))
        if kind == "distinct":
            return (kind, *(self.number(depth - 1) for _ in range(chance.randint(1, 4))))
        if kind == "chain":
            links = chance.choices(COMPARISONS, k=chance.choice([1, 1, 1, 1, 2]))
            return (kind, links, *(self.number(depth) for _ in range(len(links) + 1)))
        return (kind, self.number(depth), *(self.member() for _ in range(chance.randint(1, 3))))

    def member(self):
        chance = self.chance
        if chance.random() < 0.4:
            return self.number(1)
        if chance.random() < 0.3:
            return ("range", self.number(1), ("+", self.letter(), self.leaf()))
        low = chance.randint(0, 6)
        return ("range", ("neg", ("number", low)), ("number", self.constant()))


class Printer:
    """Writes a tree with as few brackets as the language needs, and in varied spellings."""

    def __init__(self, chance):
        self.chance = chance

    def settings(self, case):
        yes_no = {True: "yes", False: "no"}
        return [
            f"base: {case.base}",
            f"values: {', '.join(map(str, case.values))}",
            f"repeats: {yes_no[case.repeats]}",
            f"division: {case.division}",
            f"leading zeros: {yes_no[case.leading_zeros]}",
        ]

    def puzzle(self, case):
        lines = [
            *self.settings(case),
            f"variables: {', '.join(case.letters)}",
        ]
        for name, values in case.declared.items():
            is_range = values[-1] - values[0] == len(values) - 1
            listed = f"{values[0]}..{values[-1]}" if is_range else f"{{{str(values)[1:-1]}}}"
            lines.append(f"let {name} in {listed}")
        self.chance.shuffle(lines)
        lines += [f"let {name} = {self.tree(tree)}" for name, tree in case.definitions.items()]
        lines += [self.chance.choice(["\n", "; "]).join(map(self.tree, case.conditions))]
        if case.objective:
            lines.append(f"{case.objective[0]} ({self.tree(case.objective[1])})")
        if case.answer:
            lines.append("answer " + ", ".join(f"({self.tree(tree)})" for tree in case.answer))
        return "\n".join(lines)

    def sign(self, operator):
        spelled = self.chance.choice(SPELLINGS.get(operator, [operator]))
        if self.chance.random() < 0.02:
            return f" {spelled}\n  "
        return f" {spelled} " if spelled[0].isalpha() or self.chance.random() < 0.7 else spelled

    def tree(self, tree, floor=0):
        text, level = self.bare(tree), PRECEDENCE.get(tree[0], 11)
        return f"({text})" if level < floor or self.chance.random() < 0.03 else text

    def bare(self, tree):
        kind, *parts = tree
        level = PRECEDENCE.get(kind)
        if kind in ("number", "named"):
            return str(parts[0])
        if kind == "word":
            text = "".join("?" if str(place)[0] == "?" else str(place) for place in parts)
            text = self.chance.choice([text, text.lower().replace("ς", "σ")])
            return f"{{{text}}}" if any(isinstance(place, int) for place in parts) else text
        if kind == "chain":
            links, first, *rest = parts
            pairs = zip(links, rest, strict=True)
            return self.tree(first, 6) + "".join(self.sign(a) + self.tree(b, 6) for a, b in pairs)
        if kind in ("in", "not in"):
            return f"{self.tree(parts[0], 6)} {kind} {self.members(parts[1:])}"
        if kind == "neg":
            return "-" + self.tree(parts[0], level)
        if kind == "not":
            inner = self.tree(parts[0], level)
            return f"not ({inner})" if inner[0] == "-" else f"not {inner}"
        if level is None:
            return f"{kind}({', '.join(map(self.tree, parts))})"
        right_first = kind in ("->", "^")
        left = self.tree(parts[0], level + right_first)
        return left + self.sign(kind) + self.tree(parts[1], level + (not right_first))

    def members(self, members):
        texts = [
            f"{self.tree(each[1], 7)}..{self.tree(each[2], 7)}"
            if each[0] == "range"
            else self.tree(each, 7)
            for each in members
        ]
        is_bare = len(members) == 1 and members[0][0] == "range" and texts[0][0] != "{"
        return texts[0] if is_bare else f"{{{', '.join(texts)}}}"
