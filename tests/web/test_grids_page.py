"""Grid puzzles and the larger language, in Chromium."""

import re

from tests.web.pages import (
    click_cell,
    downloaded,
    drag,
    expect,
    headline,
    lines,
    opened,
    point,
    shows_names,
    type_at_the_end,
)
from tests.web.workbench import eventually, press

# Its solution is 1 2 3 / 2 3 1 / 3 1 2.
LATIN = "rules: latin-square\n\ndata clue:\n  1 . .\n  . . .\n  . . 2"
PETS = """category child: Ann, Bob, Cy
category pet: "<b>cat</b>", =dog, eel
category age: 7, 8, 9
Ann = eel as "Ann has the eel"
age["<b>cat</b>"] = 9; age[Bob] = 7"""


def cells(*places):
    return [f"CELL[{place // 10},{place % 10}]" for place in places]


def has_rows(page, *rows):
    eventually(
        lambda: [each.strip() for each in lines(page).all_inner_texts()][-len(rows) :] == [*rows]
    )


def test_write_arrays_and_loops_then_set_n_and_list_the_grids(visit):
    page = visit()
    press(page, "New")
    page.keyboard.type("for r in 1..N:\ndistinct(a[r, *]); distinct(a[*, r])\n")
    page.keyboard.press("Backspace")
    page.keyboard.type("given N = 3\nlet a[N, N] in 1..N\nFOR + 0 = 123\ndata wall:\n")
    page.evaluate("navigator.clipboard.writeText('# 1\\n. #')")
    page.keyboard.press("Control+v")
    expect(lines(page)).to_have_count(8)
    indented = [text.startswith("  ") for text in lines(page).all_text_contents()]
    assert indented == [False, True, False, False, False, False, True, True]
    expect(page.locator(".tok-keyword")).to_have_text(["for", "in", "given", "let", "in"])
    expect(page.locator(".tok-labelName")).to_have_text(["#", "#"])

    for _ in range(3):
        page.keyboard.press("Shift+ArrowUp")
    page.keyboard.press("Shift+Home")
    page.keyboard.press("Delete")
    page.get_by_text("Settings").click()
    page.get_by_label("N", exact=True).fill("2")
    press(page, "All")
    expect(headline(page)).to_have_text("2 solutions")
    expect(lines(page).nth(2)).to_have_text("given N = 2")
    first = page.locator("table.array td").all_inner_texts
    eventually(first)
    before = first()
    press(page, "Next solution")
    eventually(lambda: {"".join(before), "".join(first())} == {"1221", "2112"})
    _, text = downloaded(page, page.get_by_text("Download CSV"))
    assert sorted(text.strip().split("\n\n")) == ["1,2\n2,1", "2,1\n1,2"]


def test_a_logic_puzzle_is_a_table_to_read_and_to_fill_in(visit, workbench):
    page = opened(visit, workbench, PETS)
    press(page, "Solve")
    rows = ["childpetage", "Anneel8", "Bob=dog7", "Cy<b>cat</b>9"]
    expect(page.locator("table.logic tr")).to_have_text(rows)
    _, text = downloaded(page, page.get_by_role("button", name="CSV"))
    assert text == "child,pet,age\nAnn,eel,8\nBob,'=dog,7\nCy,<b>cat</b>,9\n"

    press(page, "Try it yourself")
    expect(page.locator(".game .rules")).to_contain_text("Ann has the eel.")
    page.get_by_label("pet of Bob").select_option("eel")
    page.get_by_label("age of Bob").select_option("7")
    press(page, "Check")
    expect(page.locator("[data-mark=wrong]")).to_have_attribute("aria-label", "pet of Bob")
    page.get_by_label("pet of Ann").select_option("eel")
    expect(page.get_by_label("pet of Bob")).to_have_value("")
    for label, item in {"pet of Bob": "=dog", "age of Ann": "8", "age of Cy": "9"}.items():
        page.get_by_label(label).select_option(item)
    press(page, "Hint")
    expect(headline(page)).to_have_text("Solved!")


def test_knowledge_clues_and_a_rules_file_that_changes(visit, workbench):
    (rules := workbench.folder / "<i>.prb").write_text(
        "description: <i>Two\nlet X, Y in 1..3\nX <= (Y"
    )
    # Of the six pairs, only 1 + 3 and 2 + 2 share their sum.
    page = opened(visit, workbench, "title: Sums\nrules: <i>.prb\nnot tells(X + Y, X)")
    expect(page.locator(".cm-lintRange-error")).to_have_text("<i>.prb")
    expect(page.locator(".problems .error")).to_contain_text("In <i>.prb, line 3")
    rules.write_text(rules.read_text() + ")")
    press(page, "Count")
    expect(page.locator(".verdict")).to_contain_text("Line 3 leaves 2 of 6 candidates.")
    expect(page.locator(".genre-rules")).to_have_text("<i>Two")
    rules.write_text(rules.read_text().replace("<=", "<"))
    page.get_by_role("tab", name="puzzle").click()
    expect(page.locator(".stale")).to_be_visible()


def test_fill_in_clues_and_see_two_solutions_or_a_conflict(visit, workbench):
    page = opened(visit, workbench, LATIN)
    click_cell(page, 3, 3)
    for key in ("Delete", "ArrowLeft", "ArrowUp", "3", "ArrowUp", "3"):
        page.keyboard.press(key)
    has_rows(page, "1 3 .", ". 3 .", ". . .")
    press(page, "Verify")
    shows_names(page, ".conflict .highlight", ["CLUE[1,2]", "CLUE[2,2]"])
    click_cell(page, 1, 1)
    page.keyboard.press("Control+z")
    press(page, "Undo")
    has_rows(page, "1 . .", ". . .", ". . .")

    expect(page.locator(".clues.outdated")).to_have_count(0)
    click_cell(page, 1, 2)
    press(page, "2")
    has_rows(page, "1 2 .", ". . .", ". . .")
    press(page, "Verify")
    expect(page.locator(".pair .grid-picture")).to_have_count(2)
    shows_names(page, ".pair .highlight", cells(21, 22, 23, 31, 32, 33))


def test_a_stale_picture_writes_nothing(visit, workbench):
    page = opened(visit, workbench, LATIN)
    click_cell(page, 2, 2)
    type_at_the_end(page, " 1.5")
    expect(page.locator(".problems .error")).to_be_visible()
    expect(page.locator(".clues.outdated")).to_have_count(1)
    page.locator("[role=application]").dispatch_event("keydown", {"key": "3"})

    # An edit that is on its way when the text changes is dropped too.
    page.keyboard.press("Control+z")
    expect(page.locator(".clues.outdated")).to_have_count(0)
    held = []
    page.route(
        "**/job",
        lambda it: held.append(it) if '"clues"' in it.request.post_data else it.continue_(),
    )
    click_cell(page, 2, 2)
    page.keyboard.press("3")
    type_at_the_end(page, "\n# mine")
    eventually(lambda: page.wait_for_timeout(20) or held)
    with page.expect_response(lambda response: response.request == held[0].request):
        held[0].continue_()
    expect(page.locator(".clues .notes text")).to_have_count(0)
    has_rows(page, "1 . .", ". . .", ". . 2", "# mine")


def test_a_picture_of_another_size_writes_nothing_and_an_edit_under_way_guards_the_page(
    visit, workbench
):
    page = opened(visit, workbench, LATIN)
    click_cell(page, 2, 2)
    held, task = [], '"inspect"'
    page.route(
        "**/job", lambda it: held.append(it) if task in it.request.post_data else it.continue_()
    )
    press(page, "Clear the grid")
    has_rows(page, ". . .", ". . .", ". . .")
    expect(page.locator(".clues.outdated")).to_have_count(1)
    page.locator("[role=application]").press("3")
    eventually(lambda: page.wait_for_timeout(20) or held)
    task = '"clues"'
    held.pop().continue_()
    expect(page.locator(".clues.outdated, .clues .text")).to_have_count(0)
    assert not held

    click_cell(page, 1, 1)
    page.keyboard.press("2")
    with page.expect_event("dialog") as asking:
        page.close(run_before_unload=True)
    asking.value.dismiss()
    eventually(lambda: page.wait_for_timeout(20) or held)
    held.pop().continue_()
    has_rows(page, "2 . .", ". . .", ". . .")


def test_start_from_an_empty_grid_a_bare_grid_or_a_link(visit):
    page = visit()
    press(page, "New grid puzzle…")
    page.get_by_label("Genre").select_option("killer-sudoku")
    expect(page.get_by_role("dialog")).to_contain_text("add up to its total")
    press(page, "Empty grid")
    page.get_by_label("Size").select_option("4")
    press(page, "Start")
    press(page, "area")
    drag(page, (0.5, 0.5), (2.5, 0.5))
    drag(page, (3.5, 0.5), (3.5, 1.5))
    page.keyboard.press("Shift+ArrowLeft")
    press(page, "clue")
    page.keyboard.type("10")
    has_rows(page, "A A A B", ". . B B", ". . . .", ". . . .", "")
    expect(lines(page).nth(5)).to_have_text(".  . 10  .")
    press(page, "Close Killer Sudoku")
    expect(page.get_by_role("dialog")).to_contain_text("Save before closing?")
    press(page, "Discard")

    press(page, "New")
    page.keyboard.insert_text("1 1 2\n2 3 1\n3 2 3")
    page.get_by_label("Its genre").select_option("hitori")
    expect(page.locator(".clues .text")).to_have_text(list("112231323"))
    page.locator(".cm-content").press("Control+a")
    page.keyboard.insert_text("https://puzz.link/p?mashu/3/3/i02")
    shows_names(page, ".clues .circle", ["CLUE[1,1]", "CLUE[3,3]"])
    click_cell(page, 1, 2)
    has_rows(page, "b w .", ". . .", ". . b", "")


def test_play_with_pencil_marks_undo_a_reload_check_and_hints(visit, workbench):
    page = opened(visit, workbench, LATIN)
    press(page, "Try it yourself")
    click_cell(page, 1, 1)
    for key in ("2", "ArrowRight", "3", "ArrowDown", " ", "1", "2", "3", "2", "Control+z"):
        page.keyboard.press(key)
    page.reload()
    expect(page.locator(".pencil text")).to_have_text(["1", "2", "3"])
    shows_names(page, ".game .text[data-name^=CELL]", cells(12))
    press(page, "Hint")
    shows_names(page, ".outlines .wrong", cells(12))

    click_cell(page, 1, 2, button="right")
    expect(page.locator(".verdict, .wrong")).to_have_count(0)
    press(page, "Hint")
    expect(page.locator(".cited")).to_contain_text(re.compile(r"(row|column) \d"))
    expect(page.locator(".outlines .hinted")).to_have_count(1)
    assert page.locator(".lights :is(.ruled, .used)").count() >= 2
    press(page, "Undo")
    shows_names(page, ".game .text[data-name^=CELL]", [])
    for place, digit in {12: 2, 13: 3, 21: 2, 22: 3, 23: 1, 31: 3, 32: 1}.items():
        click_cell(page, *divmod(place, 10))
        press(page, str(digit))
    expect(headline(page)).to_have_text("Solved!")

    press(page, "Step by step")
    expect(headline(page)).to_have_text("Grade: easy")
    page.get_by_role("slider").press("End")
    expect(page.locator(".walkthrough .text[data-name^=CELL]")).to_have_text(list("2323131"))
    page.get_by_role("slider").fill("1")
    expect(page.locator(".walkthrough .text[data-name^=CELL]")).to_have_count(1)
    press(page, "Edit and solve")
    has_rows(page, "1 . .", ". . .", ". . 2")


def test_draw_a_loop_by_mouse_keyboard_and_touch_on_a_phone(visit, workbench):
    (workbench.folder / "loop.prb").write_text("rules: slitherlink\ndata clue:\n  3 3\n  1 1")
    page = visit(on_a_phone=True)
    press(page, "☰ Puzzles")
    press(page, "loop")
    press(page, "Try it yourself")
    drag(page, (0, 1), (0, 0), (2, 0), (2, 1))
    for key in ("ArrowDown", "Space", "ArrowLeft", "ArrowLeft"):
        page.keyboard.press(key)
    shows_names(
        page, ".game .line", ["DOWN[1,1]", "ACROSS[1,1]", "ACROSS[1,2]", "DOWN[1,3]", "ACROSS[2,2]"]
    )
    press(page, "Check")
    expect(headline(page)).to_have_text("So far, so good")
    page.touchscreen.tap(*point(page, 0.5, 1))
    press(page, "Check")
    expect(headline(page)).to_have_text("Solved!")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    press(page, "Clear")
    page.set_viewport_size({"width": 360, "height": 340})
    press(page, "Hint")
    expect(headline(page)).to_have_text("Hint")
    expect(page.locator(".game .grid-picture")).to_be_in_viewport(ratio=0.95)


def test_a_new_puzzle_opens_ready_to_play(visit):
    page = visit()
    press(page, "New grid puzzle…")
    page.get_by_label("Size").select_option("4")
    page.get_by_label("Grade").select_option("easy")
    press(page, "Start")
    expect(page.get_by_role("tab", selected=True)).to_contain_text("Sudoku, easy")
    press(page, "Hint")
    expect(headline(page)).to_have_text("Hint")


def test_markup_in_a_picture_stays_text(visit, workbench):
    markup = "<image/onerror=alert(1)>"
    text = (
        f"title: {markup}\nlet a[2, 2] in 0..1\n"
        f'draw: text clue; draw: caption "{markup}"\ndata clue:\n  {markup} 2\n  2 1'
    )
    page = opened(visit, workbench, text)
    expect(page.locator(".clues .text").first).to_have_text(markup)
    press(page, "Solve")
    expect(page.locator(".solution .caption")).to_contain_text(markup[:10])
    expect(page.locator("image")).to_have_count(0)
