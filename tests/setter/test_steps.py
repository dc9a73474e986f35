"""Worked solutions and hints, against brute force and against steps worked out on paper."""

import os
import random
import re
from itertools import product

import pytest

import cpcompile
from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import InternalError
from cpcompile.questions.load import loaded
from cpcompile.questions.solutions import by_entry
from cpcompile.setter.deduction import sums, suppose, walkthrough
from cpcompile.setter.deduction.board import Board
from cpcompile.setter.deduction.check import audit, referee
from cpcompile.setter.deduction.deducer import Deducer, grade
from cpcompile.setter.deduction.rulebook import Rulebook
from cpcompile.setter.deduction.walkthrough import Walkthrough, next_steps
from cpcompile.source.rules import example_of
from tests.differential.generate import generate
from tests.differential.oracle import Oracle
from tests.helpers import ROOT, corpus_answers, run, run_json
from tests.setter.brute import small_puzzle

CASES = int(os.environ.get("STEP_CASES", "150"))
MONEY = "SEND + MORE = MONEY"
SMALL_SUDOKU = "rules: sudoku\ndata clue:\n  1 . . .\n  . . 2 .\n  . 3 . .\n  . . . 4"
CHILDREN = """
category child: Mary, John, Pete
category hair: red, brown, blonde
category age: 13, 14, 15
age[blonde] = 13
age[John] > age[Pete]
John <> red; Pete <> blonde
"""


def worked(puzzle, known=None, solution=None):
    """The steps and the board that they leave, with no engine. The reference checks each."""
    instance = loaded(puzzle, {}, Budget())
    start = Board(Rulebook(instance.analysis, Budget(120)), known or {})
    solution = solution and by_entry(instance.analysis, solution)
    deductions = list(Deducer(start.copy(), solution).deductions())
    telling = Walkthrough(start, instance.program)
    steps = list(telling.steps(deductions))
    assert all(step.is_checked for step in steps)
    return steps, telling.board


def first_hint(puzzle, known=None):
    instance = loaded(puzzle, {}, Budget())
    return next_steps(Rulebook(instance.analysis, Budget()), instance.program, known or {})


def check_reaches(puzzle, nested):
    steps, board = worked(puzzle, solution=nested)
    book = board.book
    solution, given = by_entry(book.analysis, nested), book.stated_values()
    filled = [name for step in steps for name in step.sets]
    assert sorted([*filled, *given]) == sorted(solution)
    for step in steps:
        assert step.sets or step.removes
        assert step.sets.items() <= solution.items()
        for name, values in [*step.removes.items(), *step.crossed_off.items()]:
            assert solution[name] not in values
        assert {*step.sets, *step.removes} <= set(step.variables)
        assert step.text.endswith(".")
        assert "no word starts with 0" not in step.rules
    return steps


@pytest.mark.parametrize(("path", "answer"), corpus_answers("graded"))
def test_graded_puzzles_are_stepped_to_their_solutions(path, answer):
    steps = check_reaches(path, answer["solution"])
    if answer["genre"] == "sudoku" and answer["level"] <= 2:
        assert {step.technique for step in steps} <= {"one place", "last candidate"}


def one_grid_of_each_genre():
    """The smallest. STEP_GRIDS=all takes every one."""
    cases = corpus_answers("grids")
    if os.environ.get("STEP_GRIDS") == "all" or not cases[0].values[0]:
        return cases
    cases.sort(key=lambda case: -len(str(case.values[1]["solution"])))
    return list({re.sub(r"-\d.*", "", case.id): case for case in cases}.values())


@pytest.mark.parametrize(("path", "answer"), one_grid_of_each_genre())
def test_published_grids_are_stepped_to_their_solutions(path, answer):
    check_reaches(path, answer["solution"])


@pytest.mark.parametrize(
    "name", sorted(path.stem for path in (ROOT / "cpcompile/rules/examples").glob("*.prb"))
)
def test_each_shipped_example_is_stepped_to_a_solution(name):
    puzzle = example_of(name)
    steps, board = worked(puzzle)
    book, filled = board.book, set(board.book.stated_values())
    for step in steps:
        # A value that is filled in is cited as it is, not by what it cannot be.
        cells = re.findall(r"r(\d+)c(\d+) cannot be [^.]*, so", step.text)
        assert not filled & {f"CELL[{r},{c}]" for r, c in cells}, step.text
        filled |= step.sets.keys()
    solution = by_entry(book.analysis, cpcompile.solve(puzzle).solutions[0])
    for variable in book.without_helpers(range(book.size)):
        assert board.is_filled[variable]
        assert board.marks[variable] == book.scale.bit[solution[book.names[variable]]]


@pytest.mark.parametrize("first", range(0, CASES, 50))
def test_steps_hold_in_every_solution_of_any_text(first):
    told = 0
    for seed in range(first, first + 50):
        case = generate(seed)
        try:
            book = Rulebook(loaded(case.text, {}, Budget()).analysis, Budget())
        except cpcompile.PuzzleError:
            continue
        oracle = Oracle(case)
        solutions = [dict(zip(oracle.names, row, strict=True)) for row in oracle.solutions()]
        if not (case.objective or case.answer):
            assert (grade(book) is not None) == (len(solutions) == 1), case.text
        for step in worked(case.text)[0] if solutions else ():
            told += 1
            for solution in solutions:
                assert step.sets.items() <= solution.items(), case.text
                assert all(solution[name] not in step.removes[name] for name in step.removes)
    assert told


@pytest.mark.parametrize("seed", range(CASES // 6))
def test_a_step_follows_from_its_rules_and_the_steps_before_it(seed):
    """With candidates kept from `sets` and `removes` alone, by trying every assignment."""
    puzzle = small_puzzle(seed, "unique")
    lines = dict(zip(puzzle.numbers, puzzle.lines, strict=True))
    steps, board = worked(puzzle.text)
    letters = board.book.names[: board.book.size]
    left = {name: set(range(puzzle.base)) for name in letters}
    firsts = {word[0] for word in re.findall(r"[A-Z]{2,}", " ".join(puzzle.lines))}
    on_carries = set()
    for step in steps:
        # What is known of a carry is no part of the candidates, so its rules stay in force.
        rules = {*step.rules, *on_carries}
        on_carries |= set(step.rules) if "carry" in step.text else set()
        cited = [lines[int(match[1])] for rule in rules if (match := re.match(r"line (\d+)", rule))]
        for values in product(*left.values()):
            each = dict(zip(letters, values, strict=True))
            if (
                ("no two letters have the same value" not in rules or len(set(values)) == len(each))
                and ("no word starts with 0" not in rules or all(each[name] for name in firsts))
                and all(puzzle.value(line, each) for line in cited)
            ):
                assert step.sets.items() <= each.items(), step
                assert all(each[name] not in step.removes[name] for name in step.removes), step
        left |= {name: {value} for name, value in step.sets.items()}
        left |= {name: left[name] - set(values) for name, values in step.removes.items()}


SHAPES = {
    "runs": "let x[7] in 0..1; runs(x, [2, 1])",
    "connected": "let x[3, 3] in 0..1; connected(x, 1)",
    "loop": "let a[3, 2], b[2, 3] in 0..1; loop(a, b)",
    "circuit": "let x[5] in 0..6; circuit(x)",
    "rows": "let x[4] in 0..8; x in [[1, 2, 3, 4], [1, 5, 3, 0], [7, 5, 3, 9], [7, 2, 8, 0]]",
    "differ": "let x[2, 6] in 0..1; x[1] <> x[2]",
    "choice": "let x[4] in 0..7; x[1] + 1 = x[2] or (x[3] > x[1] and x[4] = 2 * x[1])",
    "queens": "let q[5] in 1..5; distinct(q); distinct(q[i] + i for i in 1..5)",
}


@pytest.mark.parametrize("text", SHAPES.values(), ids=SHAPES)
def test_global_rules_from_random_states(text):
    chance, instance = random.Random(text), loaded(text, {}, Budget())
    found = cpcompile.solve(text, all=True, engine="brute").solutions
    solutions = [by_entry(instance.analysis, each) for each in found]
    for _ in range(25):
        items = list(chance.choice(solutions).items())
        known = dict(chance.sample(items, chance.randrange(len(items))))
        steps, _ = worked(instance, known)
        fitting = [set(each.items()) for each in solutions if known.items() <= each.items()]
        assert set(known.items()).union(*(s.sets.items() for s in steps)) == set.intersection(
            *fitting
        )


def lose_a_candidate(kind, method):
    def plant(patch):
        true = getattr(kind, method)

        def faulty(self, marks):
            changes = true(self, marks)
            return changes and {v: mask & mask - 1 or mask for v, mask in changes.items()}

        patch.setattr(kind, method, faulty)

    return plant


def cite_too_little(patch):
    true = walkthrough.Walkthrough._crossing
    patch.setattr(
        walkthrough.Walkthrough, "_crossing", lambda *arguments: ([], true(*arguments)[1])
    )


def skip_links(patch):
    patch.setattr(referee, "Case", lambda name, value, lines: audit.Case(name, value, lines[-1:]))


@pytest.mark.parametrize(
    ("plant", "puzzle"),
    [
        (lose_a_candidate(sums.Sum, "work_out"), "let A, B in 1..9; A + B = 4; A > B"),
        (cite_too_little, SMALL_SUDOKU),
        (cite_too_little, MONEY),
        (skip_links, "DONALD + GERALD = ROBERT"),
    ],
)
def test_the_reference_refuses_a_step_that_does_not_follow(plant, puzzle, monkeypatch):
    plant(monkeypatch)
    with pytest.raises(InternalError, match="does not follow"):
        cpcompile.explain(puzzle, steps=True)


def test_a_check_that_gives_up_is_reported(monkeypatch):
    monkeypatch.setattr(audit, "_MOST_TRIALS", 0)
    found = cpcompile.explain(MONEY, steps=True)
    assert (found.complete, found.unproved) == (False, ["steps"])
    assert "gave up on checking step" in found.text


@pytest.mark.parametrize(
    ("puzzle", "sentence"),
    [
        (SMALL_SUDOKU, "Box 1 needs a 2, and only r1c2 can take it."),
        (
            'let A, B in 1..9; A + B = 16 as "the pair"; distinct(A, B); A < B',
            "The pair, with no repeats: A + B must make 16, and only 7 + 9 fits, so A and B are 7",
        ),
        (
            "let A, B in 1..2; let C in 1..3; let D in 1..9; distinct(A, B, C, D)",
            "A and B must share 1 and 2, so C and D cannot be 1 or 2. Then C is 3.",
        ),
        (
            "let A, B in 0..9; let C in 1..2; 2 * A + 4 * B + C = 19",
            "the other open terms are even, which makes C odd, so",
        ),
        (MONEY, "We know that no word starts with 0. So M and the carry in are 1."),
        (CHILDREN, "Some hair must go with John, and only brown can."),
    ],
)
def test_sentences(puzzle, sentence):
    assert sentence in " ".join(step.text for step in worked(puzzle)[0])


def test_a_single_cites_only_the_rules_that_it_needs():
    """The 2 in row 2 leaves row 1 for the 2 of box 1, and the 1 has the other cell there."""
    (step,) = first_hint(SMALL_SUDOKU)
    assert (step.sets, step.rules) == ({"CELL[1,2]": 2}, ["box 1", "row 2"])
    assert step.variables == ["CELL[1,1]", "CELL[1,2]", "CELL[2,1]", "CELL[2,2]"]


def test_a_hint_starts_from_the_players_pencil_marks():
    text = "let A, B, C in 1..9; A + B = 10; B + C = 12"
    assert first_hint(text) == []
    assert first_hint(text, {"A": [3, 4], "C": [5, 9]})[-1].sets.items() <= {
        ("A", 3),
        ("B", 7),
        ("C", 5),
    }


def test_hints_offer_no_given_until_nothing_else_is_left():
    text, known = "let A, B, C in 1..3; A = 2; distinct(A, B, C); B < C", {}
    while hint := cpcompile.explain(text, check=known, hint=True).hint:
        known[hint["variable"]] = hint["value"]
    assert list(known.items()) == [("B", 1), ("C", 3), ("A", 2)]


def test_the_hint_is_the_first_step_that_sets_a_value():
    _, whole = run_json("explain", "-e", SMALL_SUDOKU, "--steps")
    _, found = run_json("explain", "-e", SMALL_SUDOKU, "--hint")
    assert found["hint"]["steps"] == whole["steps"][:1]
    assert {found["hint"]["variable"]: found["hint"]["value"]} == whole["steps"][0]["sets"]
    assert whole["difficulty"]["grade"] == "easy"
    assert len(whole["steps"]) == 12


def test_steps_go_on_from_the_values_in_check():
    found = cpcompile.explain(MONEY, check="SEND=9567", steps=True)
    assert {k: v for step in found.steps for k, v in step["sets"].items()} == {
        "M": 1,
        "O": 0,
        "R": 8,
        "Y": 2,
    }
    assert found.difficulty is None
    wrong = cpcompile.explain(MONEY, check="S=8", steps=True)
    assert (wrong.holds, wrong.steps) == (False, None)


@pytest.mark.parametrize(
    ("text", "code", "sets", "message"),
    [
        ("let A, B, C in 1..3; A * A = 4; B < C", 1, {"A": 2}, "with B and C still open"),
        ("A < B; B < A", 1, None, "There is no solution."),
        ("let A, B in 1..5; A + B = 6; maximize A", 0, {}, "and not the objective"),
        ("let A, B in 1..5; A + B = 6; answer A + B", 0, {}, "Only the answer"),
        ("let X in 1..10^9; X * X = 144", 0, None, "more than 10,000 values"),
        ("let A, B in 1..2; A <= B\nnot tells(A, B)\nA < B", 0, {"A": 1, "B": 2}, "knowledge clue"),
    ],
)
def test_puzzles_that_steps_cannot_finish_or_grade(text, code, sets, message):
    exit_code, found = run_json("explain", "-e", text, "--steps")
    assert (exit_code, found["difficulty"]) == (code, None)
    steps = found["steps"]
    assert sets == (None if steps is None else {k: v for s in steps for k, v in s["sets"].items()})
    assert message in found["text"]


def test_a_search_stands_in_where_there_is_no_chain(monkeypatch):
    monkeypatch.setattr(suppose.Supposer, "find", lambda *_: None)
    found = cpcompile.explain("DONALD + GERALD = ROBERT", steps=True)
    assert "search" in {step["technique"] for step in found.steps}
    assert {k: v for s in found.steps for k, v in s["sets"].items()} == found.solutions[0]
    assert found.difficulty["grade"] == "expert"


def test_a_hint_for_a_range_too_long_for_candidates():
    hint = cpcompile.explain("let X, Y in 1..10^9\nX < Y\nX * X = 144", hint=True).hint
    assert (hint["variable"], hint["value"], hint["lines"]) == ("X", 12, [3])


def test_steps_exclude_aim_and_hint():
    for other in (["--hint"], ["--aim", "M=1"]):
        assert run("explain", "-e", MONEY, "--steps", *other).exit_code == 2
    with pytest.raises(ValueError, match="cannot be combined"):
        cpcompile.explain(MONEY, steps=True, hint=True)
