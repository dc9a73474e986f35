"""The larger language. Each expected set of solutions comes from a plain loop written here."""

import json
import math
import pickle
from itertools import groupby, permutations, product

import numpy
import pytest

import cpcompile
from tests.helpers import errors, run, run_json

ENGINES = ("cpsat", "jit", "sat", "incremental")


def found(text, engine, **options):
    rows = []
    outcome = cpcompile.solve(
        text, all=True, engine=engine, on_solutions=lambda batch: rows.extend(batch.rows), **options
    )
    assert outcome.complete
    return sorted(rows)


def is_one_piece(cells):
    left = set(cells)
    reached = [left.pop()] if left else []
    for r, c in reached:
        near = left & {(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
        left -= near
        reached += near
    return not left


def cells_with(flat, width, value):
    return [divmod(k, width) for k, each in enumerate(flat) if each == value]


def run_lengths(line):
    return [len(list(group)) for value, group in groupby(line) if value == 1]


def is_tour(following):
    node, seen = 1, []
    while node not in seen and 1 <= node <= len(following):
        seen.append(node)
        node = following[node - 1]
    return node == 1 and len(seen) == len(following)


def prime_factors(n):
    least = next((d for d in range(2, n + 1) if n % d == 0), None)
    return [least, *prime_factors(n // least)] if least else []


def divisors(n):
    return [d for d in range(1, n + 1) if n % d == 0]


Q = "let q[4] in 1..4\n", [range(1, 5)] * 4
GRID = "let a[3, 3] in 0..1\n", [range(2)] * 9
N = "let N in -3..130\n", [range(-3, 131)]
XY = "let X, Y in -1..5\n", [range(-1, 6)] * 2
FROM_0 = "let b[0..1] in 0..1; let X in 0..3\n", [range(2), range(2), range(4)]
CASES = [
    (Q, "for i in 1..4, j in 1..i - 1 if i + j <> 5: q[i] <> q[j]", lambda *q: all(
        q[i] != q[j] for i in range(4) for j in range(i) if i + j != 3)),
    (Q, "for i in 1..4:\n  let d = q[i] - i\n  if odd(i): d > 0\n  d < 3", lambda a, b, c, d: (
        1 < a < 4 and c > 3)),
    (Q, "sum(k * q[k] for k in 1..4 while k * k < 9) = 7", lambda a, b, c, d: a + 2 * b == 7),
    (Q, "q[q[1]] = 2", lambda *q: q[q[0] - 1] == 2),
    (Q, "not q[q[1] + 2] = 2", lambda *q: q[0] > 2 or q[q[0] + 1] != 2),
    (Q, "q[1..2] < q[[4, 3]]", lambda a, b, c, d: (a, b) < (d, c)),
    (Q, "sum(q[3..9]) = 3; q = reverse(q)", lambda a, b, c, d: c + d == 3 and (a, b) == (d, c)),
    (Q, "q[1..2] in [[1, 2], [2, 4], [9, 9]] xor q[3] = 1", lambda a, b, c, d: (
        ((a, b) in [(1, 2), (2, 4)]) != (c == 1))),
    (Q, "increasing(q[1..3]) <-> q[4] is prime", lambda a, b, c, d: (a < b < c) == (d in (2, 3))),
    (Q, "circuit(q)", lambda *q: is_tour(q)),
    (Q, "not circuit(q); distinct(q)", lambda *q: len(set(q)) == 4 and not is_tour(q)),
    (Q, "anagram(q[1..2], q[3..4])", lambda *q: sorted(q[:2]) == sorted(q[2:])),
    (Q, "let f(a, b) = a * b + 1\nf(q[1], q[2]) = f(q[3], 2)", lambda a, b, c, d: a * b == 2 * c),
    (GRID, "connected(a, 1)", lambda *a: is_one_piece(cells_with(a, 3, 1))),
    (GRID, "not connected(a, 0) or a[1, 1] = 1", lambda *a: (
        a[0] or not is_one_piece(cells_with(a, 3, 0)))),
    (GRID, "connected(a, 0); connected(a, 1)", lambda *a: all(
        is_one_piece(cells_with(a, 3, value)) for value in (0, 1))),
    (GRID, "runs(a, [2, 0, 1])", lambda *a: run_lengths(a) == [2, 1]),
    (GRID, "not runs(a[1], [1, 1]); runs(a[*, 2], [a[3, 3] + 1])", lambda *a: (
        run_lengths(a[:3]) != [1, 1] and run_lengths(a[1::3]) == [a[8] + 1])),
    (GRID, "a[1] <> a[2]; a[*, 1] <> a[3]", lambda *a: a[:3] != a[3:6] and a[::3] != a[6:]),
    (GRID, "sum(around(a, 1, 2)) = 4; sum(beside(a, 3, 3)) = 1", lambda *a: (
        a[0] + a[2] + sum(a[3:6]) == 4 and a[5] + a[7] == 1)),
    (GRID, "for d in diagonals(a): sum(d) = 1\nfor b in blocks(a, 2, 3): sum(b) = 2", lambda *a: (
        sum(a[::4]) == sum(a[2:7:2]) == 1 and sum(a[:6]) == sum(a[3:]) == 2)),
    (GRID, "rays(a, 3, 2)[1] = [1, 0]; rays(a, 3, 2)[4] = [1]", lambda *a: (
        (a[4], a[1], a[8]) == (1, 0, 1))),
    (N, "reverse(N) = 21", lambda n: n in (12, 120)),
    (N, "palindrome(N)", lambda n: str(n) == str(n)[::-1]),
    (N, "concat(N, 5) mod 7 = 0", lambda n: n >= 0 and int(f"{n}5") % 7 == 0),
    (N, "anagram(N, 120 - N)", lambda n: n >= 0 and sorted(str(n)) == sorted(str(120 - n))),
    (N, "product(digits(N)) = 2 * length(digits(N))", lambda n: (
        n >= 0 and math.prod(map(int, str(n))) == 2 * len(str(n)))),
    (N, "digits(N)[2] = min(digits(N))", lambda n: n > 9 and str(n)[1] == min(str(n))),
    (N, "not distinct(digits(N))", lambda n: n < 0 or len(set(str(n))) < len(str(n))),
    (N, "sum(divisors(N)) = 2 * N", lambda n: n in (6, 28)),
    (N, "distinct(factors(N))", lambda n: n > 0 and all(n % (d * d) for d in range(2, 12))),
    (N, "factors(N)[2] = 3", lambda n: prime_factors(n)[1:2] == [3]),
    (N, "sum(d^2 for d in digits(N)) < 6", lambda n: (
        n >= 0 and sum(int(d) ** 2 for d in str(n)) < 6)),
    (N, "not all(N mod d = 0 for d in digits(N))", lambda n: (
        n < 0 or any(d == "0" or n % int(d) for d in str(n)))),
    (N, "sum(6 / d for d in digits(N)) > 4", lambda n: (
        n > 0 and set(str(n)) <= set("1236") and sum(6 // int(d) for d in str(n)) > 4)),
    (N, "3 not in [6 div d for d in reverse(digits(N))]", lambda n: (
        n > 0 and not set(str(n)) & set("02"))),
    (N, "sum(digitsum(p) for p in factors(N)) = digitsum(N)", lambda n: n > 0 and (
        sum(map(int, "".join(map(str, prime_factors(n))))) == sum(map(int, str(n))))),
    (N, "any(count(a = b for a in digits(N)) = 2 for b in digits(N))", lambda n: (
        n > 0 and 2 in map(str(n).count, str(n)))),
    (N, "distinct(d mod 3 for d in digits(N))", lambda n: (
        n >= 0 and len({int(d) % 3 for d in str(n)}) == len(str(n)))),
    (N, "digits(N) <> reverse(digits(N))", lambda n: n > 0 and str(n) != str(n)[::-1]),
    (N, "factors(N) = digits(N) or [1, 2] = digits(N)", lambda n: n in (2, 3, 5, 7, 12)),
    (XY, "count(d > X for d in divisors(Y)) = 1", lambda x, y: (
        sum(d > x for d in divisors(y)) == 1)),
    (XY, "factors(Y) = [X, X]", lambda x, y: (x, y) == (2, 4)),
    (N, "sqrt(N) is not even", lambda n: n not in (0, 4, 16, 36, 64, 100)),
    (XY, "X in divisors(Y)", lambda x, y: x in divisors(y)),
    (XY, "choose(X, Y) < 2", lambda x, y: min(x, y) >= 0 and math.comb(x, y) < 2),
    (XY, "X div Y = -1 or X // 2 = 2", lambda x, y: (y and int(x / y) == -1) or x >= 4),
    (XY, "(if X > 0 then 6 / X else Y) = 3", lambda x, y: x == 2 or (x <= 0 and y == 3)),
    (XY, "sum([[1], [2, 3], []][X]) = Y", lambda x, y: (x, y) in [(1, 1), (2, 5), (3, 0)]),
    (XY, 'data t: a 2 . a\nt[X] = "A" and t[Y] = 2', lambda x, y: x in (1, 4) and y == 2),
    (XY, "count([[Y = 1]][X]) = 0", lambda x, y: x == 1 and y != 1),
    (XY, "[[Y = 1]][X] = [0]", lambda x, y: x == 1 and y != 1),
    (XY, "length([[5, 6]][X][*]) = length(reverse([[5, 6]][Y]))", lambda x, y: x == y == 1),
    (XY, "any([[Y = 1], [Y = 2, Y = 3]][X])", lambda x, y: (x, y) in [(1, 1), (2, 2), (2, 3)]),
    (XY, "[p for p in factors(X + 2)][1] = Y", lambda x, y: y == [None, 2, 3, 2, 5, 2, 7][x + 1]),
    (XY, "min([d for d in digits(X + 9)], Y) = 1",
     lambda x, y: min(*map(int, str(x + 9)), y) == 1),
    (XY, "division: rational\nsum(divisors(X), Y / 2) = 7 / 2",
     lambda x, y: (x, y) in [(1, 5), (2, 1), (3, -1)]),
    (XY, "division: rational\ndivisors(X)[Y / 2] = 2", lambda x, y: x in (2, 4) and y == 4),
    (XY, "sum(factors(X), digits(Y + 9)) = 3", lambda x, y: (x, y) in [(1, 3), (2, 1)]),
    (XY, "1 in [1, X] or tells(X, Y)\nX = Y", lambda x, y: x == y),
    (XY, "require (1 < 2 or 2 < 1) and 1 = 1\nX = Y", lambda x, y: x == y),
    (FROM_0, "[b, [7]][X][0] = 1", lambda b0, b1, x: x == b0 == 1),
    (FROM_0, "[b, [1, 7]][X][1] = 1", lambda b0, b1, x: x == 2 or x == b1 == 1),
]  # fmt: skip


@pytest.mark.parametrize(("setting", "text", "holds"), CASES, ids=[case[1] for case in CASES])
def test_every_engine_finds_what_a_plain_loop_does(setting, text, holds):
    expected = [row for row in product(*setting[1]) if holds(*row)]
    assert expected
    puzzle = cpcompile.load(setting[0] + text)
    for engine in ENGINES:
        assert found(puzzle, engine) == expected, engine


@pytest.mark.parametrize("engine", ENGINES)
def test_loops_on_a_grid_of_points(engine):
    # OEIS A140517: 13 cycles on 3 by 3 points.
    text = "let across[3, 2], down[2, 3] in 0..1\n"
    assert cpcompile.count(text + "loop(across, down)", engine=engine).count == 13
    assert cpcompile.count(text + "not loop(across, down)", engine=engine).count == 2**12 - 13


def test_a_large_piece_is_found_by_cuts_and_by_distances():
    text = "let a[7, 7] in 0..1; connected(a, 1); a[1, 1] + a[1, 7] = 2; sum(a) = 7 + 2 * a[2, 4]\n"
    text += "a[1, 4] <> a[2, 4]; sum(a[3..7]) = 0"
    # Along the top, or round its middle by one of three places to leave it and three to return.
    assert len(found(text, "cpsat")) == 1 + 3 * 3
    assert (
        len({str(each) for each in cpcompile.solve(text, limit=9, engine="cpsat").solutions}) == 9
    )


def test_two_pieces_that_fill_a_wider_grid():
    grids = product((0, 1), repeat=12)
    expected = [a for a in grids if all(is_one_piece(cells_with(a, 4, v)) for v in (0, 1))]
    assert found("let a[3, 4] in 0..1; connected(a, 0); connected(a, 1)", "cpsat") == expected


@pytest.mark.parametrize("engine", ENGINES)
def test_knowledge_clues(engine):
    pairs = [(x, y) for x in range(1, 10) for y in range(x, 10)]
    unsure = [(x, y) for x, y in pairs if sum(a * b == x * y for a, b in pairs) > 1]
    sure = [(x, y) for x, y in unsure if sum(a + b == x + y for a, b in unsure) == 1]
    text = "let X, Y in 1..9\nX <= Y\nnot tells(X * Y, [X, Y])\ntells(X + Y, [X, Y])"
    assert found(text, engine) == sure
    assert cpcompile.count(text, engine=engine).knowledge == [
        {"line": 3, "before": len(pairs), "after": len(unsure)},
        {"line": 4, "before": len(unsure), "after": len(sure)},
    ]


def test_a_clue_sees_nothing_below_it_and_symmetry_does_not_spoil_it():
    assert found("values: 0-2; A + B = 2\nproves(0, A > 0)\nAB > 0", "auto") == []
    assert found("values: 0-2; AB > 0; A + B = 2\nproves(0, A > 0)", "auto") == [(2, 0)]
    text = "let X, Y in 1..3\nX + Y = 4\ntells(X * Y, X)"
    assert cpcompile.count(text, up_to_symmetry=True).symmetry["solutions"] == 1


def test_explain_never_deletes_a_line_above_a_knowledge_clue():
    text = "let X, Y in 1..3\nX <= Y\nX + Y = 4\ntells(X * Y, X)\nX = 1"
    assert cpcompile.explain(text).redundant == [4]


def test_a_logic_grid_is_a_table():
    text = """category child: Mary, John, "Anne Marie"
category hair: red, brown, blonde
category age: 13, 14, 15
age[blonde] = 13; age[John] > age["anne marie"]; John <> red; "Anne Marie" <> blonde"""
    table = [["Mary", "blonde", 13], ["John", "brown", 15], ["Anne Marie", "red", 14]]
    assert run_json("verify", "-e", text)[1]["table"] == table
    assert "John        brown   15" in run("solve", "-e", text).stdout
    assert run("solve", "--csv", "-e", text).stdout.splitlines()[:2] == [
        "child,hair,age",
        "Mary,blonde,13",
    ]


def test_grids_print_as_grids():
    text = "let a[2, 2] in 9..12; increasing(flatten(a))"
    assert "A =\n   9 10\n  11 12\n" in run("solve", "-e", text).stdout
    assert run("solve", "--csv", "-e", text).stdout == "9,10\n11,12\n"
    result = run_json("solve", "-e", text)[1]
    assert (result["variables"], result["solutions"]) == (["A"], [{"A": [[9, 10], [11, 12]]}])


def test_the_answer_is_filled_in_and_has_a_column():
    text = "let P = A * B; A + B = 5; A < B; answer P"
    assert "answer 6" in run("solve", "-e", f"{text}; A = 2").stdout
    lines = run("solve", "--all", "--csv", "-e", text).stdout.splitlines()
    assert sorted(lines) == ["0,5,0", "1,4,4", "2,3,6", "A,B,answer"]
    assert "exactly one answer, 6," in cpcompile.explain(f"{text}; A = 2").text


def test_data_can_come_from_anywhere(tmp_path):
    text = "given clue, K = 1\nlet X in 0..99\nX = K * sum(clue[r, c] for r, c in clues(clue))"
    (tmp_path / "grid.csv").write_text("1,,2\r\n,3,\r\n")
    (tmp_path / "data.json").write_text(json.dumps({"clue": [[1, None], [2, 3]], "k": 2}))
    from_csv = run_json(
        "solve", "-e", text, "--set", f"clue=@{tmp_path / 'grid.csv'}", "--set", "K=3"
    )
    assert from_csv[1]["solutions"] == [{"X": 18}]
    assert run_json("solve", "-e", text, "--data", tmp_path / "data.json")[1]["solutions"] == [
        {"X": 12}
    ]
    assert cpcompile.solve(text, data={"clue": numpy.eye(3)}).solutions == [{"X": 3}]
    assert cpcompile.solve(f"{text}\ndata clue:\n  4.\n  .5").solutions == [{"X": 9}]


def test_a_solution_can_be_asked_for_more_than_its_keys():
    lines = ["SEND + MORE = MONEY", "let GAIN = MONEY - SEND", "let q[2] in 1..2; q[1] < q[2]"]
    (solution,) = cpcompile.solve(lines).solutions
    assert [solution[name] for name in ("MONEY", "gain", "y", "q[2]")] == [10652, 1085, 2, 2]
    assert solution.get("JAZZ") is None
    assert pickle.loads(pickle.dumps(solution)) == solution


def test_a_notebook_shows_text_as_text():
    puzzle = cpcompile.load("title: <b>x\ncategory a: <i>, y\nlet X in 1..1")
    assert "&lt;b&gt;x" in puzzle._repr_html_()
    assert "&lt;i&gt;</td>" in cpcompile.solve(puzzle)._repr_html_()


def test_a_checkpoint_belongs_to_its_data(tmp_path):
    text, path = "given N = 4; let q[N] in 1..N; distinct(q); q[1] < N", tmp_path / "count.json"
    assert cpcompile.count(text, checkpoint=path).count == sum(
        p[0] < 3 for p in permutations(range(4))
    )
    with pytest.raises(cpcompile.PuzzleError):
        cpcompile.count(
            text.replace("q[1] < N", "q[1] < K; given K"), data={"K": 2}, checkpoint=path
        )
    text = "given K = 4; let q[4] in 1..4; distinct(q); q[1] < K"
    cpcompile.count(text, checkpoint=(path := tmp_path / "other.json"))
    with pytest.raises(cpcompile.PuzzleError):
        cpcompile.count(text, data={"K": 2}, checkpoint=path)


def test_the_expanded_stage():
    shown = cpcompile.show(
        'let q[3] in 1..3\nfor i in 2..3: q[i - 1] < q[i] as "step {i}"', "expanded"
    )
    assert 'line 2, where i = 3: Q[2] < Q[3] as "step 3"' in shown


@pytest.mark.parametrize(
    ("text", "line", "column", "message"),
    [
        ("let q[3] in 1..3\nfor i in 1..3: q[i + 1] > 0", 2, 16, "1 to 3 (where i = 3)"),
        ("let f(k) = [1][k]\nlet X in 1..2\nX = f(2)", 1, 12, "k = 2; in f, called on line 3"),
        ("given N = 3\nfor n in 1..N: A > n", 2, 13, "letter case does not matter"),
        ("let X in 1..3\nfor i in 1..3 if X > i: X > 0", 2, 18, "must be known before solving"),
        ("let X in 1..3\nfor i in 1..X: X > 0", 2, 10, "must be known before solving"),
        ("let a[2, 2], X in 1..2\nsum(beside(a, X, 1)) = 2", 2, 5, "must be known before solving"),
        ("let a[2, 2], X in 1..2\nsum(beside(a, 1, X)) = 2", 2, 5, "must be known before solving"),
        ("let a[2, 2], X in 1..2\nsum(around(a, X, 1)) = 3", 2, 5, "must be known before solving"),
        ("let f(a) = g(a)\nlet g(a) = f(a)\nA = f(1)", 1, 5, "calls itself"),
        ("data t: 1 x\nfor v in t: A > v + 1", 2, 17, "'x', not a number (T[2]; where"),
        ("data t:\n  1 2\n  3\nfor r, c in cells(t): A > r", 3, 3, "but others have 2"),
        ("data t:\n  12\n  34\nA = t[1, 1]", 2, 3, "one number, or one entry a digit"),
        ("data t: 1 2\nA = 1", 1, 6, "no statement uses the data T"),
        ("given clue\nA = clue", 1, 7, "needs data for clue"),
        ("for i in 1..3:\nA = 1", 1, 1, "governs no statement"),
        ("for i in 1..3:\n\tfor j in 1..2:\n  A > j", 3, 3, "tabs and spaces"),
        ("for i in 1..3: let X in 1..2", 1, 16, "cannot stand inside"),
        ("let a[2, 2], b[2, 2] in 0..1\nloop(a, b)", 2, 1, "do not fit"),
        ("category a: x, y\ncategory b: p, q, r", 2, 10, "has 3 items, but the first has 2"),
        ("rules: sudko", 1, 8, "no rules called"),
        ("for i in 1..10^12: A > 0", 1, 10, "limit of 10,000,000 loop steps"),
        ("for i in 1..10^5, j in 1..i: A <> i + j", 1, 24, "limit of 10,000,000 loop steps"),
        ("for i in 1..999:\n for j in 1..999:\n  for k in 1..999: A <> i+j+k", 3, 12, "steps"),
        ("let a[1001, 1000] in 0..1", 1, 7, "limit of 1,000,000 variables"),
    ],
)  # fmt: skip
def test_an_error_has_its_place(text, line, column, message):
    first = next(
        each
        for each in errors(text + "\n")
        if "governs" not in each.message or "governs" in message
    )
    assert message in first.message
    assert (first.span.line, first.span.column) == (line, column)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("for i in 1..N: q[i] > 1", "given N = 8"),
        ("let r[N] in 1..N", "given N = 8"),
        ("data a: 1 2 # two\nq[1] = sum(a)", "starts no comment"),
        ("for i in 1-8: q[i] > 1", "write 1..8"),
        ("for i, j in 1..8: q[i] > j", "i in 1..8, j in 1..8"),
        ("unique(q)", "distinct"),
        ("count(q, 1) = 2", "occurs(1, q)"),
        ("occurs(q, 1) = 2", "occurs(1, q)"),
        ("sum(x > 2 for x in q) = 2", "write count"),
        ("data a: w b\nfor i in 1..2 if a[i] = w: q[i] = 1", '"w"'),
        ("category p: Ann, Bo\ncategory pet: cat, dog\nAnn = cat or dog", "Ann in [cat, dog]"),
        ("category p: Ann, Bo\ncategory pet: cat, dog\npet[Bo] = cat", "one = other"),
        ("increasing(digits(q[1] * 99))", "as a word"),
    ],
)
def test_a_newcomers_mistake_gets_the_fix(text, hint):
    assert hint in errors(f"let q[8] in 1..8\n{text}\n")[0].hint


def test_digits_start_at_index_one():
    assert "starts at 1" in errors("let N in 100..999\ndigits(N)[0] = 1")[0].message


def test_too_many_candidates_are_refused():
    with pytest.raises(cpcompile.PuzzleError, match="over the limit of 10,000,000"):
        cpcompile.solve("let X, Y in 1..100000\nX <> Y\ntells(X + Y, X)")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("let cell[2] in 1..2; let total = 3\nsum(cell) = totl + total", 2, "totl is not declared"),
        ("data top: 1 2 3\nfor k in 1..2: A > top[k]", 1, "no rule reads this entry of TOP"),
        ("let a[3,3] in 1..2\nfor r,c in clues(t): a[r,c] = 1\ndata t:\n 1 .\n . 2", 3, "2 by 2"),
    ],
)  # fmt: skip
def test_a_likely_slip_gets_a_warning(text, line, message):
    (warning,) = cpcompile.load(text).warnings
    assert (warning.span.line, message in warning.message) == (line, True)


def test_shared_rules(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "mine.prb").write_text("given N\nlet q[N] in 1..N\nincreasing(q); q[3] > 0")
    puzzle = tmp_path / "puzzle.prb"
    puzzle.write_text("rules: sub/mine.prb\ndata N: 3")
    assert cpcompile.solve(puzzle).solutions == [{"Q": [1, 2, 3]}]
    with pytest.raises(cpcompile.PuzzleError, match=r"mine\.prb:3:16: error: the index 3"):
        cpcompile.load(puzzle, data={"N": 2})
    (tmp_path / "sub" / "mine.prb").write_text("rules: ../puzzle.prb\nA = 1")
    with pytest.raises(cpcompile.PuzzleError, match="take themselves in"):
        cpcompile.load(puzzle)
