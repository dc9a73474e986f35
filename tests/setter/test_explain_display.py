"""What `explain` says of grids, logic puzzles, knowledge clues and likely misreadings."""

import cpcompile


def test_a_logic_grid_is_shown_as_its_table():
    puzzle = ["category owner: Ann, Bob", "category pet: cat, dog", "Ann = dog"]
    assert cpcompile.explain(puzzle).text.startswith(
        "There is exactly one solution:\n  owner  pet\n  Ann    dog\n  Bob    cat\n"
    )


def test_lines_above_a_knowledge_clue_are_among_those_that_suffice():
    lines = ["let X, Y in 1..9", "X <= Y", "not tells(X * Y, [X, Y])", "X = Y", "X > 4", "Y > 1"]
    found = cpcompile.explain(lines)
    assert {2, 3, 5} <= set(found.sufficient)
    enough = [lines[0], *(lines[number - 1] for number in found.sufficient)]
    assert list(cpcompile.solutions(enough)) == [{"X": 6, "Y": 6}]
    assert "kept and not tested:\n  line 2: X <= Y" in found.text


def test_words_as_variables_are_offered_as_a_repair():
    found = cpcompile.explain("apple + pear = 30; apple - pear = 10")
    (repair,) = found.repairs
    assert (repair["setting"], repair["value"]) == ("names", "words")
    assert repair["solution"] == {"APPLE": 20, "PEAR": 10}
    assert list(repair["together_with"]) == ["values"]


def test_rules_that_conflict_are_called_by_their_own_names():
    text = cpcompile.explain([[1, 1], [1, 1]], rules="hitori").text
    assert "the repeated 1 in " in text
    assert "{" not in text


def test_steps_use_the_words_of_the_picture():
    first, *_ = cpcompile.explain("hitori", hint=True).hint["steps"]
    assert "shaded" in first["text"].rpartition(" so ")[2]


def test_a_helper_of_the_rules_is_no_hint():
    assert cpcompile.explain("tents", hint=True).hint["variable"].startswith("CELL[")
    found = cpcompile.explain("tents", steps=True)
    filled = {name for step in found.steps for name in step["sets"]}
    assert not any(name.startswith("TWIST") for name in filled)
    assert found.difficulty["grade"] == "easy"


def test_a_guess_may_name_a_cell_as_steps_do():
    assert cpcompile.explain("sudoku", check="r3c1=1").holds is True
    assert cpcompile.explain("sudoku", check="r1c3=9").wrong == {"CELL[1,3]": 9}


def test_a_rule_with_no_name_is_called_after_its_clue():
    rules = ["given clue", "let x[1, 2] in 1..3", "for r, c in clues(clue): sum(x[r]) = clue[r, c]"]
    (step,) = cpcompile.explain(rules, data={"clue": [[6, None]]}, steps=True).steps
    assert step["text"].startswith("The 6 at row 1, column 1")
