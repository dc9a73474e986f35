"""The tasks behind grid puzzles and the larger language, without a browser."""

import random
import re
from itertools import product

import pytest

import cpcompile
from cpcompile.api.puzzle import by_entry, instance_of
from cpcompile.web.tasks import games
from tests.web.pages import GRID, SOLVED
from tests.web.workbench import task

GENRES = {name: genre.example.read_text("utf-8") for name, genre in cpcompile.genres().items()}
LATIN = "rules: latin-square\n\ndata clue:\n  1 . .\n  . . .\n  . . 2\n"
# Its two rectangles must lie side by side.
SHIKAKU = "rules: shikaku\ndata clue:\n  4 . .\n  . . 2\n"


def clues_of(text):
    fields = task("inspect", text=text)["board"]["fields"]
    return {name: value for field in fields for name, value in field["values"].items()}


@pytest.mark.parametrize("genre", GENRES)
def test_each_example_can_be_entered_on_an_empty_grid(genre):
    board = task("inspect", text=GENRES[genre])["board"]
    clues = {name: value for field in board["fields"] for name, value in field["values"].items()}
    blank = task("blank", genre=genre, rows=board["rows"], columns=board["columns"])["text"]
    assert set(clues_of(blank).values()) <= {"0", "r1c1 r1c2"}
    entered = task("clues", text=blank, changes=clues)["text"]
    data = [instance_of(text).source.data for text in (entered, GENRES[genre])]
    assert {n: b.value for n, b in data[0].items()} == {n: b.value for n, b in data[1].items()}


@pytest.mark.parametrize(
    ("before", "changes", "after"),
    [
        ("  1 . | . .  \n  . . | . .\n", {"CLUE[2,3]": "4"}, "  1 . | . .  \n  . . | 4 .\n"),
        ("  1...\n  ....\n", {"CLUE[1,1]": "", "CLUE[2,4]": "x"}, "  ....\n  ...x\n"),
        ("  1...\n  ....\n", {"CLUE[2,1]": "12"}, "   1  .  .  .\n  12  .  .  .\n"),
        ("  10  .\n   .  .\n", {"CLUE[1,1]": "9", "CLUE[2,2]": "11"}, "   9  .\n   . 11\n"),
        ("  1.\n  21\n", {"CLUE[1,2]": "2"}, "  1 2\n  2 1\n"),
        ("  1,,\n  ,,2\n", {"CLUE[2,2]": "3"}, "  1 . .\n  . 3 2\n"),
    ],
)
def test_a_clue_changes_the_text_as_little_as_it_can(before, changes, after):
    text = "rules: hidato\ndata clue:  # from Sunday\n{}\n# the end"
    assert task("clues", text=text.format(before), changes=changes)["text"] == text.format(after)


def test_a_clue_in_default_data_or_in_a_link_gets_a_block():
    text = task("clues", text=GENRES["skyscrapers"], changes={"CLUE[2,1]": "4"})["text"]
    assert text.startswith(GENRES["skyscrapers"])
    assert clues_of(text) == clues_of(GENRES["skyscrapers"]) | {"CLUE[2,1]": "4"}
    for pasted in ("solo:2x2:1o", "rules: sudoku\n1...\n....\n....\n...."):
        text = task("clues", text=pasted, changes={"CLUE[4,4]": "2"})["text"]
        assert clues_of(text) == {"CLUE[1,1]": "1", "CLUE[4,4]": "2"}
        text = task("set", text=pasted, setting="repeats", value="yes")["text"]
        assert cpcompile.count(text).count == 288 // 4


@pytest.mark.parametrize(
    "changes",
    [
        {"CLUE[1,1]": "1 2"},
        {"CLUE[1,1]": "1\nA = 1"},
        {"CLUE[1,1]": "1.5"},
        {"CLUE[0,1]": "1"},
        {"X": "1"},
    ],
)
def test_a_clue_that_would_spoil_the_text_is_refused(changes):
    assert re.search(
        "is not one|has a dot|no place|no data",
        task("clues", text=LATIN, changes=changes)["message"],
    )


def test_a_resized_grid_keeps_the_clues_that_fit():
    text = task("resize", text=GENRES["tents"], rows=2, columns=3)["text"]
    kept = {"TREE[2,1]", "TREE[2,3]", "TOP[1]", "TOP[2]", "TOP[3]", "LEFT[1]", "LEFT[2]"}
    assert clues_of(text) == {name: clues_of(GENRES["tents"])[name] for name in kept}
    assert "at most 10,000 cells" in task("resize", text=LATIN, rows=200, columns=200)["message"]


def test_a_clue_that_the_rules_refuse_is_still_drawn_and_is_marked():
    facts = task("inspect", text=LATIN.replace("2", "7"))
    assert (facts["board"]["faulty"], facts["marks"][0]["line"]) == (["CLUE[3,3]"], 6)


@pytest.mark.parametrize("genre", ["akari", "futoshiki", "kenken", "masyu", "shikaku", "tents"])
def test_hints_lead_to_the_solution_and_name_only_what_is_on_the_board(genre):
    instance = instance_of(text := GENRES[genre])
    solution = by_entry(instance.analysis, cpcompile.solve(text).solutions[0])
    game = task("game", text=text)
    assert game["fixed"].items() <= solution.items()
    places = [name for field in game["board"]["fields"] for name in field["places"]]
    marked = [name for name in places if name not in game["fixed"] and solution[name]]
    missing = random.Random(1).sample(marked, 2)
    guesses = {name: solution[name] for name in places if name not in missing}
    for _ in missing:
        found = task("judge", text=text, guesses=guesses, hint=True)
        assert not re.search("WAY|TWIST", str(found["steps"]))
        guesses = found["guesses"]
        assert guesses.items() <= solution.items()
    assert found["is_solved"]


def test_the_steps_on_a_board_leave_out_helper_arrays_and_fill_in_every_cell():
    found = task("steps", text=GENRES["tents"])
    assert not re.search("WAY|TWIST", str([found["steps"], found["givens"], found["candidates"]]))
    values = found["givens"] | {k: v for step in found["steps"] for k, v in step["sets"].items()}
    tents = cpcompile.solve(GENRES["tents"]).solutions[0]["CELL"]
    assert [[values[f"CELL[{r},{c}]"] for c in range(1, 9)] for r in range(1, 9)] == tents
    assert found["fixed"]["CELL[2,1]"] == 0  # A tree stands there.


def test_a_conflict_marks_clues_whose_rules_have_no_name_or_else_quotes_the_rules():
    text = """given clue; let cell[2, 2] in 1..2; distinct(cell[1, *])
for r in 1..2, c in 1..2:
  if clue[r, c] <> "":
    cell[r, c] = clue[r, c]
data clue:
  1 1
  2 ."""
    picture = task("verify", text=text)["conflict"]["picture"]
    assert re.findall('"highlight" data-name="(.*?)"', picture) == ["CLUE[1,1]", "CLUE[1,2]"]
    found = task("verify", text="rules: hitori\ndata clue:\n  1 1\n  1 1")
    assert "the repeated 1" in found["conflicting_rules"]


def test_a_players_regions_may_have_any_numbers():
    def judged(*rows):
        guesses = {
            f"CELL[{r},{c}]": n for r in (1, 2) for c, n in enumerate(rows[r - 1], 1) if n != "."
        }
        found = task("judge", text=SHIKAKU, guesses=guesses)
        return found["is_solved"], found["wrong"]

    assert judged("771", "771") == (True, [])
    assert judged("22.", "...") == (False, [])
    assert judged("555", "55.") == (False, ["CELL[1,3]"])
    assert judged("11.", "2..") == (False, ["CELL[2,1]"])
    assert judged("1..", ".2.") == (False, [])  # They may yet be joined.


def test_regions_are_judged_by_the_solution_that_is_most_like_them():
    def judged(*rows):
        guesses = {
            f"CELL[{r},{c}]": n
            for r, row in enumerate(rows, 1)
            for c, n in enumerate(row, 1)
            if n != "."
        }
        found = task("judge", text=text, guesses=guesses)
        return found["holds"], found["is_solved"], found["wrong"]

    # It is cut into its rows, or into its columns.
    text = "rules: shikaku\ndata clue:\n  . . 3\n  3 . .\n  . 3 ."
    assert judged("777", "555", "666") == judged("756", "756", "756") == (True, True, [])
    assert judged("11.") == judged("1..", "1..") == (True, False, [])
    assert judged("122", "1..", "1..") == (False, False, ["CELL[1,3]"])


@pytest.mark.parametrize(
    ("aim", "solved"),
    [("maximize sum(a)", {"1001", "0110", "1010", "0101"}), ("minimize sum(a)", {"0000"})],
)
def test_only_an_optimal_grid_is_solved(aim, solved):
    text = f"let a[2, 2] in 0..1\nsum(a[1, *]) <= 1; sum(a[2, *]) <= 1\n{aim}"
    for grid in ("0000", "1000", "1001", "0110", "1100"):
        guesses = dict(zip(["A[1,1]", "A[1,2]", "A[2,1]", "A[2,2]"], grid, strict=True))
        found = task("judge", text=text, guesses=guesses)
        assert found["is_solved"] == found["holds"] == (grid in solved)


def test_a_hint_that_needs_a_search_is_on_the_board_or_says_that_time_ran_out(monkeypatch):
    text = "let X in 0..9; let a[2, 2] in 0..1\ndraw: cells a\nmaximize 2 * X + a[2, 1]"
    found = task("judge", text=text, guesses={}, hint=True)
    assert found["guesses"] == {"A[2,1]": 1}

    explained = games.explained
    monkeypatch.setattr(
        games, "explained", lambda request, known, _, hint: explained(request, known, 0, hint)
    )
    assert task("judge", text=text + " + a[1, 1]", guesses={"A[1,1]": 1}, hint=True)["stopped"]


def test_any_of_several_solutions_solves_it_and_cells_left_empty_count_as_empty():
    text = "let cell[2, 3] in 0..1\nsum(cell) = 2\ncell[1, 1] = cell[2, 3]"
    for shaded in (["1,1", "2,3"], ["1,2", "2,2"], ["1,3", "2,1"], ["1,2", "1,3"]):
        assert task("judge", text=text, guesses={f"CELL[{at}]": 1 for at in shaded})["is_solved"]
    found = task("judge", text=text, guesses={"CELL[1,1]": 1})
    assert (found["holds"], found["is_solved"]) == (True, False)
    found = task("judge", text=text, guesses={"CELL[1,1]": 1, "CELL[2,3]": 1, "CELL[2,2]": 1})
    assert (found["wrong"], found["certainty"]) == (["CELL[2,2]"], "nearest")


@pytest.mark.parametrize("extra", ["", "answer a[1, 1]", "let X in 0..1; X >= a[1, 1]"])
def test_check_agrees_with_brute_force(extra):
    chance, names = random.Random(extra), [f"A[{r},{c}]" for r in (1, 2) for c in (1, 2, 3)]
    grids = [dict(zip(names, values, strict=True)) for values in product((0, 1), repeat=6)]
    for _ in range(4):
        sums = [(chance.sample(names, 3), chance.randint(1, 2)) for _ in range(3)]
        rules = [f"{' + '.join(terms)} = {total}" for terms, total in sums]
        text = "\n".join(["let a[2, 3] in 0..1", "draw: cells a", *rules, extra])
        solutions = [g for g in grids if all(sum(map(g.get, terms)) == k for terms, k in sums)]
        guesses = dict(chance.sample(list(chance.choice(solutions or grids).items()), 5))
        guesses[chance.choice(names)] = 1
        found = task("judge", text=text, guesses=guesses)
        changes = [{n for n in guesses if each[n] != guesses[n]} for each in solutions]
        assert found["holds"] == any(guesses.items() <= each.items() for each in solutions)
        assert found["is_solved"] == (dict.fromkeys(names, 0) | guesses in solutions)
        if solutions:
            assert set(found["wrong"]) in changes
            assert len(found["wrong"]) == min(map(len, changes))


def test_a_check_that_runs_out_of_time_says_nothing_of_the_values():
    text = task("paste", genre="sudoku", text=GRID)["text"]
    found = task("judge", text=text, guesses={"CELL[1,3]": SOLVED[2]}, seconds=0)
    assert found.get("stopped") or found["holds"] is None


def test_arrays_with_no_board_are_guessed_entry_by_entry():
    text = "let a[2] in 1..3; let X in 0..9\na[1] < a[2]; X = sum(a); X = 5"
    facts = task("inspect", text=text)
    assert (facts["has_board"], facts["rules"][:2]) == (
        False,
        ["Values of A: 1..3.", "Values of X: 0..9."],
    )
    assert task("guess", text=text, guesses={"A[1]": 1, "A[2]": 3})["wrong"] == ["A[1]"]


@pytest.mark.parametrize(
    ("text", "name", "value", "after"),
    [
        (
            "given H = 2, W = 3  # wide\nA = H + W",
            "W",
            "4",
            "given H = 2, W = 4  # wide\nA = H + W",
        ),
        ("given N = 2\ndata n: 3\nA = N", "N", "5", "given N = 2\ndata n: 5\nA = N"),
        ("given N = 2\n\ndata n: 3\nA = N", "N", "", "given N = 2\nA = N"),
        ("given N = 1 + 1\nA = N", "N", "7", "given N = 1 + 1\nA = N\n\ndata n: 7\n"),
        ("rules: star-battle", "stars", "2", "rules: star-battle\n\ndata stars: 2\n"),
    ],
)
def test_a_given_value_changes_where_it_is_written(text, name, value, after):
    assert task("set", text=text, setting=f"given {name}", value=value)["text"] == after


def test_only_single_given_values_are_settings():
    parameters = task("inspect", text=GENRES["minesweeper"])["parameters"]
    assert [(each["name"], each["value"]) for each in parameters] == [("mines", "13")]
    assert "no given value" in task("set", text=LATIN, setting="given clue", value="1")["message"]
    refusal = task("set", text="given N = 2\nA = N", setting="given N", value="2\nA = 3")
    assert "not a whole number" in refusal["message"]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "folder" / "sub").mkdir(parents=True)
    return tmp_path / "folder"


def test_an_error_in_a_rules_file_names_it_and_is_marked_at_the_rules_line(folder):
    (folder / "fine.prb").write_text("A > 1")
    (folder / "sub" / "outer.prb").write_text("rules: inner")
    (folder / "sub" / "inner.prb").write_text("A < 5\n\n\nA < (4")
    text = "title: T\nrules: fine, sub/outer.prb"
    for name in ("inspect", "solve"):
        (mark,) = task(name, folder, text=text)["marks"]
        assert (mark["file"], mark["line"]) == ("sub/inner.prb", 4)
        assert text[mark["from"] : mark["to"]] == "sub/outer.prb"


def test_rules_are_read_only_inside_the_folder(folder):
    outside = folder.parent
    (outside / "folder2").mkdir()
    for place in (outside, outside / "folder2"):
        (place / "private.prb").write_text("description: SECRET\n" + LATIN)
    (folder / "door").symlink_to(outside)
    (folder / "link.prb").symlink_to(outside / "private.prb")
    (folder / "relay.prb").write_text("rules: ../private.prb")
    (folder / "sub" / "inside.prb").write_text(LATIN)
    (folder / "alias.prb").symlink_to(folder / "sub" / "inside.prb")
    names = [
        "../private.prb",
        "..\\private.prb",
        "../folder2/private.prb",
        f"{outside}/private.prb",
    ]
    fields = {"changes": {}, "rows": 3, "columns": 3, "genre": "sudoku", "stage": "source"}
    for name in [*names, "door/private.prb", "link", "link.prb", "sub/../../private.prb", "relay"]:
        for text in (f"rules: {name}", f"rules: {name}\n1 .\n. ."):
            for each in ("inspect", "solve", "stage", "game", "sketch", "clues", "paste"):
                answer = task(each, folder, text=text, **fields)
                assert not re.search("SECRET|<svg|solutions", str(answer))
            assert "outside the workbench's folder" in str(task("inspect", folder, text=text))
    assert task("count", folder, text="rules: alias")["count"] == 1
    assert task("count", folder, text="rules: ../alias.prb", path="sub/new.prb")["count"] == 1


def test_a_new_puzzle_has_its_size_and_grade_and_one_solution():
    found = task("invent", genre="thermometers", rows=4, columns=4, grade="easy", seed=1)
    explanation = cpcompile.explain(found["text"], steps=True)
    assert (explanation.status, explanation.difficulty["grade"]) == ("unique", "easy")
    assert len(explanation.solutions[0]["CELL"]) == 4
    refusal = task("invent", genre="latin-square", rows=4, columns=4, grade="expert", seconds=0.5)
    assert "time limit" in refusal["message"]
