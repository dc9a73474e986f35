"""Random trees of each type: numbers, conditions, labels, lists and loops.

A tree is a tuple: its kind, then its parts. A few kinds leave no mark in the text, and tell the
oracle what is known before solving: `settled` is a known test, `picked` is an index that is not
known, and `nth` indexes a list of uncertain length.
"""

from itertools import chain, count, product

from tests.differential.generate import COMPARISONS

OF_ONE = ["neg", "abs", "digitsum", "sqrt", "reverse"]
OF_MANY = ["sum", "sum", "product", "min", "max", "gcd", "lcm", "concat", "occurs"]
TESTS = ["prime", "square", "cube", "triangular", "even", "odd", "palindrome"]
SHAPES = ["connected", "loop", "runs", "circuit"]
CLUES = ["tells", "proves"]
LABELS = ["", "", "W", "B", "WALL", 0, 1, 2]


def loop_names():
    return chain(["I", "J", "K", "STEP"], (f"V{k}" for k in count()))


def number(value):
    return ("neg", ("number", -value)) if value < 0 else ("number", value)


def written(value):
    if isinstance(value, list):
        return ("list", *map(written, value))
    return ("text", value) if isinstance(value, str) else number(value)


class Expressions:
    """The scope gives each name's type, which starts with "known" if no variable affects it."""

    def __init__(self, chance):
        self.chance, self.scope = chance, {}
        self.locals, self.functions, self.is_known = [], {}, False
        self.may_tell, self.fresh_names = False, loop_names()

    def new_local(self, kind):
        name = next(self.fresh_names)
        self.scope, self.locals = self.scope | {name: kind}, [*self.locals, name]
        return name

    def clauses(self, depth):
        chance, clauses = self.chance, []
        for _ in range(chance.choice([1, 1, 1, 2])):
            options = [
                (4, lambda: (self.known(self.row, depth - 1), "known number")),
                (2, lambda: (("indexes", self.row(0)), "known number")),
                (3, lambda: (self.row(depth), "number")),
                (3, lambda: (self.rows_of(depth), "row")),
                (2, lambda: (self.places(), "known number", "known number")),
                (1, lambda: (("windows", self.row(0), number(2)), "number", "number")),
                (1, lambda: (("unique", self.labels()), "known entry")),
                (
                    not self.is_known,
                    lambda: (("entries-at", self.grid(0), self.picked()), "number"),
                ),
            ]
            listed, *kinds = self.one_of(options)
            kinds = [f"known {k}" if self.is_known and k[:5] != "known" else k for k in kinds]
            clauses.append(("for", *map(self.new_local, kinds), listed))
            for kind in chance.choices(["if", "while"], k=chance.choice([0, 0, 0, 1, 1, 2])):
                clauses.append((kind, self.known(self.condition, 0)))
        return clauses

    def generator(self, element, depth):
        outer = self.scope, self.locals
        clauses = self.clauses(depth - 1)
        tree = ("generator", element(depth - 1), *clauses)
        self.scope, self.locals = outer
        return tree

    def one_of(self, options):
        weights, makers = zip(*options, strict=True)
        return self.chance.choices(makers, weights)[0]()

    def known(self, make, *arguments):
        before, self.is_known = self.is_known, True
        tree, self.is_known = make(*arguments), before
        return tree

    def of_kind(self, kind, depth):
        make = getattr(self, kind.removeprefix("known "))
        return self.known(make, depth) if kind[:5] == "known" else make(depth)

    def name(self, kind, weight):
        """An option for `one_of`. The latest names are the likeliest."""
        kinds = [f"known {kind}", *[kind] * (not self.is_known)]
        names = [name for name, each in self.scope.items() if each in kinds]
        names += [name for name in names if name in self.locals] * 3
        return weight * bool(names), lambda: ("named", self.chance.choice(names))

    def call(self, gives, depth):
        names = [name for name, (kind, _) in self.functions.items() if kind == gives]

        def make():
            name = self.chance.choice(names)
            return ("call", name, *(self.of_kind(k, depth - 1) for k in self.functions[name][1]))

        return 4 * bool(names and not self.is_known and depth > 0), make

    def several(self, make, depth, least=1, most=3):
        return [make(depth) for _ in range(self.chance.randint(least, most))]

    def constant(self, _=0):
        return number(self.chance.choice([0, 1, 1, 1, 2, 2, 2, 3, 3, 4, -1, 12]))

    def variable(self):
        case = self.puzzle
        keys = list(case.variables)
        for name, items in case.categories.items():
            keys += [(name, k + 1) if isinstance(e, int) else e for k, e in enumerate(items)]
        key = self.chance.choice(keys)
        if isinstance(key, tuple):
            return ("index", ("named", key[0]), *map(number, key[1:]))
        return ("word" if key in case.variables else "item", key)

    def picked(self):
        variable, chance = self.variable(), self.chance
        offset = ("+", variable, number(chance.choice([1, 1, -1])))
        options = [variable, variable, offset, offset, ("mod", variable, number(3))]
        return ("picked", chance.choice([*options, ("/", variable, number(2))]))

    def index(self):
        return self.one_of(
            [
                (3, lambda: number(self.chance.choice([1, 1, 1, 2, 2, 0, 3]))),
                self.name("number", 4) if self.is_known else (4, lambda: self.known(self.index)),
                (1, lambda: (self.chance.choice("+-"), self.known(self.index), number(1))),
                (3 * (not self.is_known), self.picked),
            ]
        )

    def some_indexes(self):
        return self.one_of(
            [
                (2, lambda: ("every",)),
                (4, lambda: ("range", self.known(self.index), self.known(self.index))),
                (2, lambda: ("list", *self.several(lambda _: self.index(), 0))),
            ]
        )

    def leaf(self, _=0):
        letters, is_open = self.puzzle.letters, not self.is_known
        return self.one_of(
            [
                (3, self.constant),
                self.name("number", 5),
                (5 * is_open, self.variable),
                (
                    0.7 * is_open * bool(letters),
                    lambda: ("word", *self.chance.choices(letters, k=2)),
                ),
            ]
        )

    def test(self, depth):
        """A condition, which may be marked as known."""
        if self.is_known or self.chance.random() < 0.3:
            return ("settled", self.known(self.condition, depth))
        return self.condition(depth)

    def number(self, depth):
        if depth <= 0:
            return self.leaf()
        choice, less, is_open = self.chance.choice, depth - 1, not self.is_known
        small = lambda: ("mod", self.leaf(), number(7))  # noqa: E731
        return self.one_of(
            [
                (2, self.leaf),
                (
                    5,
                    lambda: (
                        choice([*"++--*/", "mod", "div"]),
                        self.number(less),
                        self.number(less),
                    ),
                ),
                (2, lambda: (choice(OF_ONE), self.number(less))),
                (1, lambda: (choice(["choose", "^"]), self.leaf(), small())),
                (0.3, lambda: ("factorial", small())),
                (5, lambda: self.over_many(choice(OF_MANY), less)),
                (2, lambda: ("count", *self.conditions(depth))),
                (2, lambda: ("index", self.row(less), self.index())),
                (2, lambda: ("index", self.grid(less), self.index(), self.index())),
                (
                    1,
                    lambda: (
                        ("index", ("index", self.grid(0), self.index()), self.picked())
                        if is_open
                        else self.leaf()
                    ),
                ),
                (1.5 * is_open, lambda: ("nth", self.uncertain(less), self.index())),
                (1.5, lambda: ("length", choice([self.row, self.rows_of, self.uncertain])(less))),
                (0.5, lambda: (choice(["height", "width"]), self.grid(less))),
                (2, lambda: ("if", self.test(less), self.number(less), self.number(less))),
                (0.7, lambda: ("occurs", self.entry(less), self.labels(), self.entry(less))),
                self.call("number", depth),
            ]
        )

    def over_many(self, kind, depth):
        makers = [self.number, self.row, self.row, self.rows_of, self.uncertain]
        if kind in ("gcd", "lcm", "concat"):
            makers[-1] = self.leaf
        if kind in ("product", "lcm", "concat"):
            makers, depth = [self.leaf, self.row, makers[-1]], 0
        if depth >= 0 and self.chance.random() < 0.3 and kind not in ("product", "lcm", "concat"):
            parts = [self.generator(self.number, depth + 1)]
        else:
            parts = self.several(lambda d: self.chance.choice(makers)(d), depth, 1, 2)
        return (kind, *[self.leaf()] * (kind == "occurs"), *parts)

    def conditions(self, depth):
        """Arguments for count, all and any."""
        listed = lambda _=0: ("list", *self.several(self.condition, depth - 1, 1, 2))  # noqa: E731
        return self.one_of(
            [
                (3, lambda: [self.generator(self.condition, depth)]),
                (1, lambda: [listed(), self.condition(depth - 1)]),
                (0.7 * (not self.is_known), lambda: [self.each(self.element_test, 0)]),
                (
                    0.5 * (not self.is_known),
                    lambda: [("index", ("list", *self.several(listed, 0)), self.picked())],
                ),
            ]
        )

    def element_test(self, _):
        return ("chain", [self.chance.choice(COMPARISONS)], self.number(1), self.leaf())

    def row(self, depth):
        """A list of numbers, whose length is known."""
        letters, choice, less = (
            self.puzzle.letters * (not self.is_known),
            self.chance.choice,
            depth - 1,
        )
        index, deep = lambda: self.known(self.index), depth > 0
        span = lambda: (  # noqa: E731
            "range",
            choice([number(1), number(0), index()]),
            choice([number(3), index()]),
        )
        return self.one_of(
            [
                self.name("row", 8),
                (
                    3,
                    lambda: (
                        "list",
                        *self.several(self.number, max(less, 0), self.chance.random() > 0.1),
                    ),
                ),
                (2 + 4 * self.is_known, span),
                (0.7, lambda: ("set", span(), self.leaf())),
                (0.7 * bool(letters), lambda: ("letters", *self.chance.choices(letters, k=3))),
                (0.7 * bool(letters[1:]), lambda: ("list", ("names", *letters), self.leaf())),
                (3 * deep, lambda: self.generator(self.number, depth)),
                (3 * deep, lambda: ("index", self.row(less), self.some_indexes())),
                (
                    2 * deep,
                    lambda: (
                        "index",
                        self.grid(less),
                        index(),
                        *[self.some_indexes()] * choice([0, 1, 1]),
                    ),
                ),
                (2 * deep, lambda: ("index", self.grid(less), self.some_indexes(), self.index())),
                (1 * deep, lambda: ("reverse", self.row(less))),
                (1 * deep, lambda: ("flatten", self.rows_of(less), self.leaf())),
                (0.5 * deep, lambda: ("unique", self.known(self.row, less), self.constant())),
                (2 * deep, lambda: (choice(["beside", "around"]), self.grid(0), index(), index())),
                (0.7 * deep, lambda: ("region", self.grid(0), self.map(), index(), index())),
                (0.5 * deep, lambda: (choice(["cells", "clues"]), self.labels())),
                (0.5 * deep, lambda: ("where", self.labels(), self.known(self.entry, 0))),
                (
                    0.5 * deep,
                    lambda: (
                        choice(["digits", "divisors", "factors"]),
                        number(choice([1, 7, 12, 90])),
                    ),
                ),
                (
                    0.7 * deep,
                    lambda: (
                        "if",
                        ("settled", self.known(self.condition, 0)),
                        self.row(less),
                        self.row(less),
                    ),
                ),
                self.call("row", depth),
            ]
        )

    def grid(self, depth):
        """Rows of one length, and at least one of each."""
        width = self.chance.randint(1, 3)
        one_row = lambda _: ("list", *self.several(self.number, max(depth - 1, 0), width, width))  # noqa: E731
        return self.one_of(
            [
                self.name("grid", 8),
                (3, lambda: ("list", *self.several(one_row, 0))),
                (
                    depth > 0,
                    lambda: (
                        self.chance.choice(["rows", "columns", "reverse"]),
                        self.grid(depth - 1),
                    ),
                ),
            ]
        )

    def rows_of(self, depth):
        """A list of lists of numbers."""
        choice, less, index = self.chance.choice, depth - 1, lambda: self.known(self.index)
        size = lambda: number(choice([1, 2, 2]))  # noqa: E731
        tiles = lambda: (choice(["blocks", "boxes"]), self.grid(0), size(), size())  # noqa: E731
        pair = lambda _: ("list", self.leaf(), self.leaf())  # noqa: E731
        return self.one_of(
            [
                (3, lambda: self.grid(depth)),
                (2, lambda: ("list", *self.several(self.row, max(less, 0)))),
                (2, lambda: ("lines", self.grid(less))),
                (1, lambda: ("diagonals", ("list", pair(0), pair(0)))),
                (1, lambda: ("windows", self.row(less), size())),
                (1, lambda: ("index", tiles(), index())),
                (1, lambda: ("rays", self.grid(0), index(), index())),
                (1, lambda: ("regions", self.grid(0), self.map())),
                (
                    2,
                    lambda: (
                        "index",
                        self.grid(less),
                        self.some_known_indexes(),
                        self.some_indexes(),
                    ),
                ),
                (depth > 0, lambda: self.generator(self.row, depth)),
            ]
        )

    def some_known_indexes(self):
        return self.known(self.some_indexes)

    def picked_row(self, depth):
        """A row of a grid, or an undefined list."""
        grid = self.grid(depth)
        if self.is_known:
            return self.row(depth)
        row = ("index", grid, self.picked(), *[self.some_indexes()] * self.chance.choice([0, 0, 1]))
        return self.chance.choice(
            [row, row, row, ("reverse", row), ("nth", row, self.some_known_indexes())]
        )

    def uncertain(self, depth):
        """A list whose length may depend on the solution."""
        if self.is_known:
            return self.row(depth)
        return self.one_of(
            [
                (5, lambda: self.parts(depth)),
                (2, lambda: self.picked_row(depth)),
                (2, lambda: ("index", ("list", *self.several(self.row, 0, 2, 3)), self.picked())),
                (1, lambda: ("if", self.condition(0), self.row(depth), self.row(depth))),
            ]
        )

    def parts(self, depth):
        """The digits, divisors or factors of a number that is not known, or a loop over them."""
        choice = self.chance.choice
        if depth >= 0 and self.chance.random() < 0.3:
            return self.each(self.number, depth)
        kind = choice(["digits", "digits", "divisors", "factors"])
        if kind == "digits" and self.chance.random() < 0.5:
            return (kind, ("+", self.variable(), self.number(depth)))
        return (kind, ("+", ("*", self.variable(), number(choice([1, 1, 4, 6]))), self.constant()))

    def each(self, element, depth):
        outer, listed = (self.scope, self.locals), self.parts(-1)
        tree = ("each", self.new_local("number"), listed, element(max(depth, 1)))
        self.scope, self.locals = outer
        return tree

    def labels(self):
        """A known list of labels, numbers and empty entries."""
        return self.one_of(
            [self.name("labels", 3), (1, lambda: written(self.chance.choices(LABELS, k=3)))]
        )

    def map(self):
        other = lambda: written([self.chance.choices(LABELS, k=2) for _ in "ab"])  # noqa: E731
        return self.one_of([self.name("map", 5), (1, other)])

    def places(self):
        return self.one_of(
            [
                (2, lambda: ("cells", self.grid(0))),
                (2, lambda: ("clues", self.map())),
                (1, lambda: ("where", self.map(), self.known(self.entry, 0))),
            ]
        )

    def entry(self, depth):
        """A number, a label or the empty entry."""
        return self.one_of(
            [
                self.name("entry", 5),
                (2, lambda: written(self.chance.choice(LABELS))),
                (3, lambda: ("index", self.labels(), self.index())),
                (2, lambda: ("index", self.map(), self.index(), self.index())),
                (
                    depth > 0,
                    lambda: ("if", self.test(0), self.entry(depth - 1), self.entry(depth - 1)),
                ),
            ]
        )

    def condition(self, depth):
        choice, less, is_open, deep = (
            self.chance.choice,
            max(depth - 1, 0),
            not self.is_known,
            depth > 0,
        )
        links = self.chance.choices(COMPARISONS, k=choice([1, 1, 1, 1, 2]))
        member, same = choice(["in", "in", "not in"]), [choice(["=", "<>"])]
        lists = [self.row, self.row, self.picked_row]
        listed = lambda make, n=3: ("list", *self.several(make, less, 1, n))  # noqa: E731
        test = choice(TESTS)
        return self.one_of(
            [
                (10, lambda: ("chain", links, *(self.number(depth) for _ in [0, *links]))),
                (2, lambda: (test, self.number(depth))),
                (1.5, lambda: (choice(["is", "is not"]), test, self.number(depth))),
                self.name("condition", 5),
                (
                    2 * deep,
                    lambda: (
                        member,
                        self.number(less),
                        choice([self.row, self.rows_of, self.uncertain])(depth),
                    ),
                ),
                (
                    0.5 * deep,
                    lambda: (
                        member,
                        self.leaf(),
                        (
                            "set",
                            ("range", self.leaf(), ("+", self.leaf(), self.leaf())),
                            self.leaf(),
                        ),
                    ),
                ),
                (
                    1.5 * deep,
                    lambda: (
                        member,
                        choice(lists)(less),
                        choice([self.rows_of(less), self.known(self.grid, 0)]),
                    ),
                ),
                (3 * deep, lambda: ("chain", links, *(choice(lists)(depth) for _ in [0, *links]))),
                (0.7 * deep, lambda: ("chain", links[:1], self.rows_of(less), self.rows_of(less))),
                (0.5 * deep, lambda: ("chain", same, listed(self.condition, 2), self.row(0))),
                (
                    deep * is_open,
                    lambda: ("chain", same, self.parts(less), choice([self.row, self.parts])(0)),
                ),
                (2 * deep, lambda: self.over_many("distinct", less)),
                (2 * deep, lambda: (choice(["all", "any"]), *self.conditions(depth))),
                (1 * deep, lambda: (choice(["increasing", "palindrome"]), self.row(depth))),
                (
                    1 * deep,
                    lambda: ("anagram", *map(choice([self.number, self.row]), [less, less])),
                ),
                (3 * deep, lambda: ("not", self.condition(depth - choice([0, 1])))),
                (
                    7 * deep,
                    lambda: (
                        choice(["and", "or", "or", "or", "->", "xor", "<->", "then"]),
                        self.test(depth - choice([0, 1, 1])),
                        self.condition(less),
                    ),
                ),
                (
                    0.7 * deep,
                    lambda: ("if", self.test(less), self.condition(less), self.condition(less)),
                ),
                (0.7 * deep * is_open, lambda: ("holds-at", listed(self.condition), self.picked())),
                (1.5, lambda: ("chain", same, self.entry(depth), self.entry(depth))),
                (1, lambda: (choice(["known", "numeric"]), self.sure_entry())),
                (
                    0.7 * deep,
                    lambda: (member, self.entry(less), choice([self.labels(), listed(self.entry)])),
                ),
                (0.5 * deep, lambda: ("distinct", listed(self.entry), self.leaf())),
                (0.5 * deep, lambda: ("chain", same, listed(self.entry, 2), listed(self.entry, 2))),
                (5 * deep, lambda: getattr(self, choice(SHAPES))()),
                (8 * self.may_tell * is_open * deep, lambda: self.clue(depth)),
                self.call("condition", depth),
            ]
        )

    def sure_entry(self):
        """One that is defined, or that may be a label: `known(1 / A)` holds even if A is 0."""
        options = [(1, lambda: self.known(self.entry, 0))]
        if not self.is_known:
            mixed = written(["W", *self.chance.choices(LABELS, k=2)])
            options += [(1, self.variable), (2, lambda: ("index", mixed, self.picked()))]
        return self.one_of(options)

    def clue(self, depth):
        outer = self.scope
        self.scope = {n: k for n, k in outer.items() if n not in self.locals or k[:5] == "known"}
        used = [name for name in self.locals if name in self.scope]
        mixed = lambda d: ("list", self.condition(d), self.number(d))  # noqa: E731
        makers = [
            self.number,
            self.number,
            self.row,
            self.condition,
            self.entry,
            self.uncertain,
            mixed,
        ]
        kind, less = self.chance.choice(CLUES), self.chance.choice([0, max(depth - 1, 1)])
        self.may_tell, may_tell = depth > 1, self.may_tell
        told = self.chance.choice(makers)(less)
        wanted = (self.condition if kind == "proves" else self.chance.choice(makers))(less)
        self.scope, self.may_tell = outer, may_tell
        return (kind, told, wanted, used)

    def blurred(self, value):
        """A known list that meets a condition, with variables for a few of its entries."""
        if isinstance(value, list):
            return ("list", *map(self.blurred, value))
        if self.is_known or self.chance.random() < 0.7:
            return number(value)
        variable = self.variable()
        return self.chance.choice(
            [variable, variable, ("mod", variable, number(2)), self.number(1)]
        )

    def connected(self):
        chance = self.chance
        pattern = [chance.choices([0, 1], k=3) for _ in range(3)]
        grid = self.one_of(
            [
                (2, lambda: self.grid(0)),
                (1, lambda: self.row(0)),
                (2, lambda: self.blurred(pattern)),
            ]
        )
        return ("connected", grid, chance.choice([number(1), number(0), self.leaf()]))

    def loop(self):
        """The outline of some cells: no loop, one, several, or one that touches itself."""
        height, width = self.chance.choice([(1, 1), (1, 3), (2, 2), (2, 3)])
        inside = {
            cell for cell in product(range(height), range(width)) if self.chance.random() < 0.6
        }

        def edges(dr, dc):
            return [
                [int(((r, c) in inside) != ((r - dr, c - dc) in inside)) for c in range(width + dc)]
                for r in range(height + dr)
            ]

        return ("loop", self.blurred(edges(1, 0)), self.blurred(edges(0, 1)))

    def runs(self):
        chance = self.chance
        pattern = chance.choices([0, 1, 1], k=chance.randint(2, 6))
        true = list(map(len, "".join(" #"[bit] for bit in pattern).split()))
        line = self.one_of(
            [
                (1, lambda: self.row(1)),
                (0.3, lambda: self.grid(0)),
                (1, lambda: self.blurred(pattern)),
            ]
        )
        lengths = [self.blurred(true), self.leaf(), written(chance.choices([0, 1, 1, 2, ""], k=2))]
        return ("runs", line, chance.choice(lengths))

    def circuit(self):
        size = self.chance.randint(1, 5)
        order = self.chance.sample(range(1, size + 1), size)
        following = [
            order[(order.index(k + 1) + self.chance.choice([1, 1, 1, 2])) % size]
            for k in range(size)
        ]
        return ("circuit", self.one_of([self.name("row", 1), (1, lambda: self.blurred(following))]))
