"""`explain` against brute force. SETTER_CASES=1000 makes a long run."""

import os
import random
from dataclasses import replace
from itertools import combinations

import pytest

import cpcompile
from cpcompile.setter.explanation import possible_values
from tests.differential.generate import Generator, Printer
from tests.helpers import rows
from tests.setter.brute import small_puzzle

SEEDS = range(int(os.environ.get("SETTER_CASES", "25")))


def explained(puzzle, seed, **options):
    engine = {3: "cpsat", 4: "incremental", 5: "jit"}.get(seed % 7, "auto")
    return cpcompile.explain(puzzle.text, engine=engine, time_limit=60, **options)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_conflict_has_no_solution_and_needs_each_of_its_lines_and_rules(seed):
    puzzle = small_puzzle(seed, "none")
    found = explained(puzzle, seed)
    assert (found.status, found.complete) == ("none", True)
    conflict = puzzle.only(found.conflict)
    for number in conflict.numbers:
        assert conflict.without(number).solutions()
    unneeded = {"repeats", "leading_zeros"} - set(found.conflict_rules)
    conflict = replace(conflict, **dict.fromkeys(unneeded, True))
    assert not conflict.solutions()
    for rule in found.conflict_rules:
        assert replace(conflict, **{rule: True}).solutions()

    repairs = {each["setting"]: each for each in found.repairs}
    for rule in ("repeats", "leading_zeros"):
        assert bool(replace(puzzle, **{rule: True}).solutions()) == (rule in repairs)
    for setting, repair in repairs.items():
        repaired = replace(puzzle, **{setting: repair["value"]})
        assert all(repaired.value(line, repair["solution"]) for line in puzzle.lines)


@pytest.mark.parametrize("seed", SEEDS)
def test_exactly_the_redundant_lines_change_nothing(seed):
    puzzle = small_puzzle(seed, "unique")
    found, outcome = explained(puzzle, seed), puzzle.outcomes()
    assert (found.status, found.complete) == ("unique", True)
    assert found.redundant == [n for n in puzzle.numbers if puzzle.without(n).outcomes() == outcome]
    enough = puzzle.only(found.sufficient)
    assert enough.outcomes() == outcome
    assert all(enough.without(number).outcomes() != outcome for number in enough.numbers)


def check_clues(puzzle, found, aim):
    left = puzzle.plus(found.clues).solutions()
    assert len({puzzle.identity(each) for each in left}) == 1
    assert found.intended in left
    assert found.intended in puzzle.solutions()
    assert aim.items() <= found.intended.items()
    assert not puzzle.fewer_clues_do(len(found.clues), aim)


def check_values(puzzle, found):
    solutions = puzzle.solutions()
    values = {name: sorted({each[name] for each in solutions}) for name in solutions[0]}
    assert found.fixed == {name: each[0] for name, each in values.items() if len(each) == 1}
    assert found.possible == {name: each for name, each in values.items() if len(each) > 1}


@pytest.mark.parametrize("seed", SEEDS)
def test_clues_give_uniqueness_and_no_fewer_do(seed):
    puzzle = small_puzzle(seed, "multiple")
    solution = random.Random(seed).choice(puzzle.solutions())
    aim = dict(list(solution.items())[: [0, 1, 5][seed % 3]])
    found = explained(puzzle, seed, aim=aim)
    assert (found.status, found.complete) == ("multiple", True)
    assert found.solutions == puzzle.solutions()
    check_values(puzzle, found)
    check_clues(puzzle, found, aim)
    assert sorted(k for family in found.copies for k in family) == list(range(found.count))
    for family in found.copies:
        assert len({tuple(sorted(found.solutions[k].values())) for k in family}) == 1


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_the_same_when_the_solutions_are_too_many_to_list(seed, monkeypatch):
    monkeypatch.setattr(possible_values, "_MOST_KEPT", 0)
    puzzle = small_puzzle(seed, "multiple")
    aim = random.Random(seed).choice(puzzle.solutions())
    found = explained(puzzle, seed, aim=aim)
    assert found.complete
    check_values(puzzle, found)
    check_clues(puzzle, found, aim)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_guess_holds_exactly_when_a_solution_has_it(seed):
    puzzle, chance = small_puzzle(seed, "multiple"), random.Random(seed)
    solutions = puzzle.solutions()

    def is_possible(pairs):
        return any(set(pairs) <= each.items() for each in solutions)

    for size in range(1, len(solutions[0]) + 1):
        guess = dict(chance.sample(list(chance.choice(solutions).items()), size))
        if chance.random() < 0.7:
            guess[chance.choice(list(guess))] = chance.randrange(puzzle.base)
        found = explained(puzzle, seed, check=guess)
        assert found.holds == is_possible(guess.items())
        if size == len(solutions[0]):
            lines = zip(puzzle.numbers, puzzle.lines, strict=True)
            assert found.broken == next((n for n, e in lines if not puzzle.value(e, guess)), None)
        else:
            assert found.solutions == []
        if found.wrong and not puzzle.question:
            assert not is_possible(found.wrong.items())
            assert all(map(is_possible, combinations(found.wrong.items(), len(found.wrong) - 1)))


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_hints_are_forced_by_their_lines_and_reach_every_fixed_letter(seed):
    puzzle = small_puzzle(seed, "multiple" if seed % 3 == 0 else "unique")
    solutions, known = puzzle.solutions(), {}
    # These lines keep the letters and the words, and say nothing else.
    words = {word for line in puzzle.lines for word in line.split() if word.isupper()}
    bare = [f"{word} >= 0" for word in sorted(words)]
    while hint := explained(puzzle, seed, check=known, hint=True).hint:
        name, value = hint["variable"], hint["value"]
        given = [*bare, *(f"{letter} = {digit}" for letter, digit in known.items())]
        if not puzzle.question.startswith("m"):
            cited = puzzle.only(hint["lines"]).plus(given)
            unneeded = {"repeats", "leading_zeros"} - set(hint["rules"])
            cited = replace(cited, **dict.fromkeys(unneeded, True))
            assert {each[name] for each in cited.solutions()} == {value}
        assert name not in known
        known[name] = value
    assert known.items() == set.intersection(*(set(each.items()) for each in solutions))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_whole_language(seed):
    """Edits the text as a setter would, and has the brute engine solve the result."""
    chance = random.Random(seed)
    maker, printer = Generator(chance), Printer(chance)
    maker.is_wide = False
    case = maker.case()
    case.answer, case.objective = [], None
    lines = [printer.tree(each) for each in (*case.conditions, maker.condition(1))]
    lines = [" ".join(line.split()) for line in lines]
    head = printer.puzzle(replace(case, conditions=[])).rstrip()
    numbered = dict(enumerate(lines, head.count("\n") + 2))

    def solved(numbers, extra=()):
        return rows("\n".join([head, *(numbered[n] for n in numbers), *extra]), "brute")

    try:
        everything = solved(numbered)
    except cpcompile.PuzzleError:
        pytest.skip("past a limit of the language")
    found = cpcompile.explain("\n".join([head, *lines]), time_limit=60)
    assert found.status == ["none", "unique", "multiple"][min(len(everything), 2)]
    if found.status == "none":
        assert not solved(found.conflict)
        assert all(solved([n for n in found.conflict if n != gone]) for gone in found.conflict)
    elif found.status == "unique":
        spare = [gone for gone in numbered if solved(sorted({*numbered} - {gone})) == everything]
        assert found.redundant == spare
    elif "?" not in "".join(found.clues):
        assert solved(numbered, found.clues) == [tuple(found.intended.values())]
