"""Tokens to a syntax tree, by precedence climbing.

Where a recursive parser would call itself, a method here yields the call and is sent its result.
`_run` keeps those calls on a list, so no input can overflow Python's stack.
"""

import re
from collections.abc import Generator
from typing import Any

from cpcompile.compiler.frontend import mistakes
from cpcompile.compiler.frontend.syntax import Binding, Clause, Node
from cpcompile.compiler.frontend.tokens import Token, tokenize
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import TextError
from cpcompile.core.limits import MAX_DIGITS, TOO_MANY_DIGITS
from cpcompile.source import grammar
from cpcompile.source.model import Statement

Call = Generator[Any, Any, Any]

_IFF, _IMPLIES, _OR, _AND, _NOT, _COMPARE, _RANGE, _ADD, _MULTIPLY, _SIGN, _POWER = range(1, 12)
_LEVELS = {
    "<->": _IFF,
    "->": _IMPLIES,
    "or": _OR,
    "xor": _OR,
    "and": _AND,
    "..": _RANGE,
    "+": _ADD,
    "-": _ADD,
    "^": _POWER,
    **dict.fromkeys(["=", "<>", "<", "<=", ">", ">=", "in", "not in", "is"], _COMPARE),
    **dict.fromkeys(["*", "/", "mod", "div"], _MULTIPLY),
}
_LATER_WORDS = re.compile(
    rf"(?i)\b({'|'.join([*grammar.LATER_KEYWORDS, *grammar.LATER_OPERATOR_WORDS])})\b"
)
_BRACKETED = {"(": "group", "[": "list", "{": "set"}
_PLACEHOLDER = re.compile(r"\{([^{}]+)\}")


def parse(statement: Statement, budget: Budget, opens_block: bool = False) -> Clause:
    """If it could read on past its mistakes, the first body is a `mistaken` node that has them.

    The names in the rest of such a statement can then be checked too.
    """
    tokens = list(budget.watching(tokenize(statement.text)))
    try:
        mistakes.check_brackets(grammar.masked(statement.text))
    except TextError as error:
        raise mistakes.Mistakes([error, *mistakes.strange_signs(tokens)]) from None
    found: list[TextError] = []
    for _ in range(2 * mistakes.MOST_ON_A_LINE):
        try:
            clause = _clause(statement, tokens, budget, opens_block)
        except TextError as error:
            # A mistake that touches the one before is a part of it.
            if not found or statement.text[found[-1].end : error.start].strip():
                found.append(error)
            if not (isinstance(error, mistakes.Mendable) and error.is_among(tokens)):
                break
            tokens = error.mended(tokens)
        else:
            if found:
                first, *others = clause.bodies
                clause.bodies = (_over("mistaken", [first], found), *others)
            return clause
    raise mistakes.Mistakes(found)


def _clause(statement: Statement, tokens: list[Token], budget: Budget, opens_block: bool) -> Clause:
    """No word is reserved, so the later keywords count only if it cannot be read without them."""
    failures = []
    # `require (A < B)` would read as a call, but there is no such function.
    is_requirement = re.match(r"(?i)require\s*\(", statement.text)
    for has_later_words in (True, False) if is_requirement else (False, True):
        parser = _Parser(statement, tokens, budget, has_later_words or opens_block)
        try:
            clause: Clause = _run(parser.block() if opens_block else parser.clause())
            return clause
        except TextError as error:
            failures.append((parser.position, error))
            if not _LATER_WORDS.search(statement.text):
                break
    raise max(failures, key=lambda failure: failure[0])[1]


def parse_expression(statement: Statement, budget: Budget) -> Clause:
    """An expression that stands alone."""
    mistakes.check_brackets(grammar.masked(statement.text))
    parser = _Parser(statement, list(tokenize(statement.text)), budget, has_later_words=True)
    body = _run(parser.expression(_IFF))
    parser.expect("")
    return Clause("expression", statement, (), (body,), [])


def _run(step: Call) -> Any:
    calls, result = [step], None
    while calls:
        try:
            calls.append(calls[-1].send(result))
            result = None
        except StopIteration as returned:
            calls.pop()
            result = returned.value
    return result


def _over(kind: str, children: list[Node], value: object = None) -> Node:
    return Node(kind, children[0].start, children[-1].end, tuple(children), value)


class _Parser:
    def __init__(
        self, statement: Statement, tokens: list[Token], budget: Budget, has_later_words: bool
    ) -> None:
        self.statement, self.text, self.budget = statement, statement.text, budget
        self.has_later_words = has_later_words
        last = tokens[-1].end if tokens else len(self.text)
        end = Token("end", "", last, last)
        self.tokens = [*tokens, end, end, end]
        self.position = 0
        self.infixes: list[Token] = []

    def clause(self) -> Call:
        kind = self.peek().text.replace("mise", "mize") if self.is_keyword() else ""
        names: list[Node] = []
        label: list[str | Node] = []
        if kind not in (*grammar.KEYWORDS, *grammar.LATER_KEYWORDS * self.has_later_words):
            kind = "condition"
        else:
            self.take()
        if kind == "let":
            kind, names, bodies = yield self.let()
        elif kind == "given":
            names, bodies = yield self.given()
        elif kind == "answer":
            bodies = yield self.arguments()
        else:
            bodies = [(yield self.expression(_IFF))]
        if kind in ("condition", "require") and self.peek().text == "as":
            label = yield self.label()
        self.expect("")
        return Clause(kind, self.statement, tuple(names), tuple(bodies), self.infixes, tuple(label))

    def block(self) -> Call:
        clauses = yield self.clauses()
        self.expect("")
        return Clause("block", self.statement, (), tuple(clauses), self.infixes)

    def let(self) -> Call:
        hint = "write 'let X in 1..9' for a variable, or 'let P = A*B' for an expression"
        if self.peek(1).text == "[":
            hint = "write 'let a[3, 4] in 1..9' for an array, or 'let L = [3, 5]' for a list"
        items: list[Node] = yield self.separated(_RANGE)
        token = self.take()
        if token.text == "in":
            arrays = [item for item in items if item.kind == "index"]
            names = [item.children[0] if item in arrays else item for item in items]
            for item, name in zip(items, names, strict=True):
                parts = name.children if name.kind == "range" and item is name else [name]
                if item.kind != "letters" and any(part.kind != "name" for part in parts):
                    raise name.error("let needs a name here", hint)
            sizes = [
                _over("list", list(each.children[1:]), each.children[0].value) for each in arrays
            ]
            return "declare", names, [(yield self.collection()), *sizes]
        if token.text != "=" or items[1:]:
            raise TextError("let needs 'in', or one name and '='", token.start, token.end, hint)
        self.infixes.append(token)
        (head,) = names = items
        if head.kind == "apply":
            names = [Node("name", head.start, head.start + len(head.value), (), head.value)]
            names += head.children
        if stray := next((name for name in names if name.kind != "name"), None):
            raise stray.error("let needs a name here", hint)
        return (
            "function" if head.kind == "apply" else "define",
            names,
            [(yield self.expression(_IFF))],
        )

    def given(self) -> Call:
        """Each name's body is its default, or an empty `every` node."""
        names, defaults = list[Node](), []
        while not names or self.accept(","):
            names.append(self.name("given needs a name here"))
            has_default = self.accept("=")
            defaults.append((yield self.expression(_IFF)) if has_default else Node("every", 0, 0))
        return names, defaults

    def label(self) -> Call:
        self.take()
        if (token := self.take()).kind != "text":
            hint = 'write as "the rule for row {r}"'
            raise TextError("a rule's name needs quotation marks", token.start, token.end, hint)
        pieces: list[str | Node] = []
        done = token.start + 1
        for found in _PLACEHOLDER.finditer(self.text, done, token.end):
            mistakes.check_brackets(" " * found.start(1) + found[1])
            tokens = list(tokenize(self.text, *found.span(1)))
            inner = _Parser(self.statement, tokens, self.budget, True)
            pieces += [self.text[done : found.start()], (yield inner.expression(_IFF))]
            inner.expect("")
            done = found.end()
        return [*pieces, self.text[done : token.end - 1]]

    def expression(self, floor: int) -> Call:
        """An expression whose loosest operator binds at least as tightly as `floor`."""
        self.budget.check()
        left = yield from self.operand(floor)
        while (level := _LEVELS.get(operator := self.infix(), 0)) >= floor:
            if operator == "is":
                left = self.test(left)
            elif level in (_OR, _AND, _COMPARE, _ADD) and operator != "xor":
                left = yield from self.chain(left, level)
            else:
                self.take_infix()
                right = yield self.expression(level if level in (_IMPLIES, _POWER) else level + 1)
                left = _over("range" if operator == ".." else operator, [left, right])
        return left

    def chain(self, first: Node, level: int) -> Call:
        """A run of operators of one level, as one node."""
        operands, operators = [first], []
        while _LEVELS.get(self.infix()) == level and self.infix() not in ("xor", "is"):
            operators.append(self.take_infix())
            is_membership = operators[-1].endswith("in")
            operand = yield self.collection() if is_membership else self.expression(level + 1)
            operands.append(_over("neg", [operand]) if operators[-1] == "-" else operand)
        if level == _COMPARE:
            return _over("compare", operands, tuple(operators))
        return _over("+" if level == _ADD else operators[0], operands)

    def test(self, subject: Node) -> Node:
        """`AB is not prime`."""
        self.take_infix()
        is_denied = self.peek(1).kind == "name" and self.accept("not")
        name = self.name("'is' needs a test such as prime; to compare, write =")
        node = Node(
            "apply", subject.start, name.end, (_over("group", [subject]),), name.value.lower()
        )
        return _over("not", [node]) if is_denied else node

    def collection(self) -> Call:
        if self.peek().text == "{":
            return (yield self.bracketed(self.take(), "set"))
        node = yield self.expression(_RANGE)
        return _over("set", [node]) if node.kind == "range" else node

    def operand(self, floor: int) -> Call:
        if self.peek().text == "not" and floor <= _NOT and self.is_keyword():
            start = self.take().start
            inner = yield self.expression(_NOT)
            return Node("not", start, inner.end, (inner,))
        token = self.take()
        kind, text, start, end = token
        if kind == "number":
            if len(text.lstrip("0")) > MAX_DIGITS:
                raise TextError(f"this number is {TOO_MANY_DIGITS}", start, end)
            return Node("number", start, end, value=int(text.lstrip("0") or "0"))
        if kind == "text":
            return Node("text", start, end, value=text[1:-1])
        if text in ("-", "+"):
            inner = yield self.expression(_SIGN)
            return Node("neg" if text == "-" else "+", start, inner.end, (inner,))
        if (
            text == "if"
            and self.has_later_words
            and "then" in (t.text for t in self.tokens[self.position :])
        ):
            return (yield self.choice(start))
        if kind == "name":
            node = Node("name", start, end, value=self.text[start:end])
            if self.peek().text == "(" and not text[0].isdigit():
                node = yield self.call(token)
        elif text in grammar.BRACKETS:
            node = self.word(token) or (yield self.bracketed(token, _BRACKETED[text]))
        else:
            raise mistakes.missing_value(self.text, token, self.peek())
        while self.accept("["):
            indexes = yield self.separated(_IFF, allows_every=True)
            node = Node("index", start, self.expect("]").end, (node, *indexes))
        return node

    def choice(self, start: int) -> Call:
        parts = [(yield self.expression(_IFF))]
        self.expect("then")
        parts.append((yield self.expression(_IFF)))
        if self.accept("else"):
            parts.append((yield self.expression(_IFF)))
        return Node("if" if parts[2:] else "->", start, parts[-1].end, tuple(parts))

    def word(self, opener: Token) -> Node | None:
        """Braces hold a word, unless there is a sign or a loop in them."""
        size = 0
        while opener.text == "{" and self.peek(size).kind in ("name", "number"):
            size += 1
        inside = {token.text for token in self.tokens[self.position : self.position + size]}
        if (
            opener.text != "{"
            or self.peek(size).text != "}"
            or (self.has_later_words and {"for", "in"} <= inside)
        ):
            return None
        self.position += size
        closer = self.take()
        return Node("braces", opener.start, closer.end, value=self.text[opener.end : closer.start])

    def bracketed(self, opener: Token, kind: str) -> Call:
        closer = grammar.BRACKETS[opener.text]
        if kind == "set" and self.peek().text == closer:
            raise TextError(
                "this set is empty", opener.start, self.peek().end, "write {1, 3, 5..9}"
            )
        items = [] if kind == "list" and self.peek().text == closer else (yield self.arguments())
        if kind == "group" and items[1:]:
            raise TextError(
                "round brackets hold one value",
                opener.start,
                items[-1].end,
                "a list has square brackets: [1, 2]",
            )
        node = Node(kind, opener.start, self.expect(closer).end, tuple(items))
        if len(items) == 1 and items[0].kind == "generator":
            return _over("group", items)
        # In brackets a name is only a value: it cannot be declared, or end a range of names.
        needs_group = kind != "group" or items[0].kind in (
            "name",
            "range",
            "apply",
            "index",
            "letters",
        )
        return node if needs_group else items[0]

    def call(self, name: Token) -> Call:
        self.take()
        arguments = [] if self.peek().text == ")" else (yield self.arguments())
        end = self.expect(")").end
        if name.text != "letters":
            return Node("apply", name.start, end, tuple(arguments), name.text)
        if [argument.kind for argument in arguments] not in (["name"], ["braces"]):
            raise TextError("letters takes one word", name.start, end, "write letters(BALLET)")
        return Node("letters", name.start, end, value=arguments[0])

    def arguments(self) -> Call:
        """The last of them may be a generator."""
        items = yield self.separated(_IFF)
        if self.peek().text == "for":
            clauses = yield self.clauses()
            items[-1] = Node("generator", items[-1].start, clauses[-1].end, (*clauses, items[-1]))
        return items

    def clauses(self) -> Call:
        clauses: list[Node] = []
        while (token := self.peek()).text in ("for", "if", "while") or (
            token.text == "," and clauses
        ):
            self.take()
            if token.text in ("if", "while"):
                test = yield self.expression(_IFF)
                clauses.append(_over("only-if" if token.text == "if" else "while", [test]))
                continue
            if token.text == "," and self.peek(1).text not in ("in", ","):
                self.accept("for")
            names: list[Node] = []
            while not names or self.accept(","):
                names.append(self.name("for needs a name here"))
            self.expect("in")
            is_set = self.peek().text == "{"
            source = yield self.collection() if is_set else self.expression(_RANGE)
            clauses.append(
                Node("for", names[0].start, source.end, (source,), Binding(tuple(names)))
            )
        return clauses

    def separated(self, floor: int, allows_every: bool = False) -> Call:
        items: list[Node] = []
        while not items or self.accept(","):
            if allows_every and self.peek().text == "*":
                items.append(Node("every", *self.take()[2:]))
            else:
                items.append((yield self.expression(floor)))
        return items

    def name(self, complaint: str) -> Node:
        if (token := self.take()).kind != "name":
            raise TextError(complaint, min(token.start, len(self.text) - 1), token.end)
        return Node("name", token.start, token.end, value=self.text[token.start : token.end])

    def is_keyword(self) -> bool:
        """Whether the next word stands before a value, and is not itself one: NOT mod 2."""
        following, after = self.peek(1), self.peek(2)
        if following.kind not in ("name", "number", "text"):
            return following.text in grammar.BRACKETS
        value_is_next = after.kind in ("name", "number") or after.text in ("(", "{")
        operators = (
            *grammar.OPERATOR_WORDS,
            "not",
            *grammar.LATER_OPERATOR_WORDS * self.has_later_words,
        )
        return not (
            following.text in grammar.OPERATOR_WORDS
            and value_is_next
            and after.text not in operators
        )

    def accept(self, text: str) -> bool:
        is_next = self.tokens[self.position].text == text
        self.position += is_next
        return is_next

    def infix(self) -> str:
        """The next token, read as an operator."""
        text = self.tokens[self.position].text
        if text == "not" and self.peek(1).text == "in":
            return "not in"
        return "*" if text == "x" else text

    def take_infix(self) -> str:
        operator = self.infix()
        if operator == "not in":
            self.take()
        self.infixes.append(self.take())
        return operator

    def expect(self, text: str) -> Token:
        if self.peek().text != text:
            raise mistakes.missing_operator(self.text, self.tokens, self.position, text)
        return self.take()

    def peek(self, ahead: int = 0) -> Token:
        return self.tokens[self.position + ahead]

    def take(self) -> Token:
        self.position += 1
        return self.tokens[self.position - 1]
