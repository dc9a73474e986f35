"""The Equations view, in Chromium."""

import base64
import re
from itertools import product

from tests.helpers import ENDLESS, classic
from tests.web.pages import downloaded, expect, headline, lines, opened, type_at_the_end
from tests.web.workbench import Workbench, eventually, press

# Three pixels by two.
PICTURE = base64.b64decode("R0lGODdhAwACAIAAAAAAAAAAACwAAAAAAwACAAAIBgABCBwYEAA7")


def test_open_a_classic_file_with_its_picture_and_solve_it(visit, workbench):
    text = classic("TO+GO=OUT\nO>0") + "\x05Imagefile\r\nSum.BMP\r\n"
    (workbench.folder / "old.prb").write_bytes(text.encode("cp1252"))
    (workbench.folder / "sum.gif").write_bytes(PICTURE)
    page = visit()
    press(page, "old")
    expect(page.locator("h1")).to_have_text("Café sum")
    expect(page.locator(".description")).to_have_text("Two lines")
    expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 3)
    press(page, "Solve")
    expect(page.locator(".filled")).to_contain_text("21 + 81 = 102")

    page.get_by_role("tab", name="send-more-money").click()
    expect(page.locator("h1")).to_have_text("Send more money")
    expect(page.locator(".picture img, .filled")).to_have_count(0)
    page.get_by_role("tab", name="old").click()
    expect(page.locator(".picture img, .filled")).to_have_count(2)


def test_fix_a_typo_from_its_underline_then_use_the_settings(visit):
    page = visit()
    press(page, "New")
    expect(page.locator("h1")).to_have_text("Untitled")
    page.keyboard.type("valeus: 1-4\nA + B = 4")
    underline = page.locator(".cm-lintRange-error")
    expect(underline).to_have_text("valeus")
    underline.hover()
    page.get_by_text("Change to values").click()
    expect(underline).to_have_count(0)
    press(page, "Count")
    expect(headline(page)).to_have_text("2 solutions")

    page.get_by_text("Settings").click()
    page.get_by_label("Repeats").select_option("yes")
    expect(page.locator(".cm-line")).to_have_text(["values: 1-4", "repeats: yes", "A + B = 4"])
    expect(page.locator(".stale")).to_be_visible()
    press(page, "Convert to the classic dialect")
    expect(page.locator(".summary")).to_contain_text("classic")
    press(page, "Count")
    expect(headline(page)).to_have_text("3 solutions")


def test_solve_a_logic_file_and_convert_it(visit, workbench):
    text = "[DESCRIPTION]\nVAR1=Who,Ada,Bo\nVAR2=Age,8,9\n[ORIG]\nSTMT1=1,Ada,9,True,X\n"
    page = opened(visit, workbench, text)
    expect(page.locator(".summary")).to_contain_text("logic")
    press(page, "Count")
    expect(headline(page)).to_have_text("1 solution")
    page.get_by_text("Settings").click()
    press(page, "Convert to the plain dialect")
    expect(page.locator(".cm-line").first).to_have_text("category Who: Ada, Bo")


def start_counting(page):
    page.get_by_label("Engine").select_option("incremental")
    page.get_by_label("Time limit").select_option("1 hour")
    press(page, "Count")
    expect(page.locator(".activity")).to_contain_text(re.compile(r"\d\d found"))


def test_stop_a_long_count_while_another_tab_works(visit, workbench):
    page = opened(visit, workbench, ENDLESS)
    start_counting(page)
    page.get_by_role("tab", name="send-more-money").click()
    expect(page.locator(".tab .running")).to_have_text("puzzle")
    press(page, "Solve")
    expect(page.locator(".filled")).to_have_text("9567 + 1085 = 10652")
    page.get_by_role("tab", name="puzzle").click()
    press(page, "Stop")
    expect(page.locator(".verdict.unsure")).to_contain_text(re.compile("At least .*Stopped"))
    expect(page.locator(".running")).to_have_count(0)
    eventually(workbench.is_at_rest)

    start_counting(page)
    page.wait_for_timeout(1000)
    press(page, "Close puzzle")
    press(page, "Stop it")
    eventually(workbench.is_at_rest)


def test_a_closed_window_ends_its_search(window, tmp_path):
    with Workbench(tmp_path, linger=0.2) as workbench:
        with window.new_page() as page:
            page.goto(workbench.url)
            page.locator(".cm-content").fill(ENDLESS)
            start_counting(page)
        eventually(workbench.is_at_rest)


def test_save_and_reopen(visit, workbench):
    page, path = visit(), workbench.folder / "mine.prb"
    type_at_the_end(page, "S > 1")
    expect(page.locator(".unsaved")).to_be_visible()
    page.reload()
    expect(page.locator(".unsaved")).to_be_visible()
    expect(page.locator(".cm-line").last).to_have_text("S > 1")

    page.keyboard.press("Control+s")
    page.get_by_label("File name").fill("mine")
    page.keyboard.press("Enter")
    expect(page.locator(".unsaved")).to_have_count(0)
    assert path.read_text().endswith("expect: unique\nS > 1")
    press(page, "Close mine")
    press(page, "mine")
    expect(page.locator(".cm-line").last).to_have_text("S > 1")

    type_at_the_end(page, "\nE > 1")
    path.write_text("A = 1")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("mine.prb has changed on disk")
    assert path.read_text() == "A = 1"
    press(page, "Overwrite")
    expect(page.locator(".unsaved")).to_have_count(0)
    assert path.read_text().endswith("S > 1\nE > 1")

    type_at_the_end(page, "0")
    press(page, "Close mine")
    press(page, "Cancel")
    expect(page.locator(".cm-line").last).to_have_text("E > 10")


def test_markup_stays_text(visit, workbench):
    markup = "<img src=x onerror=alert(1)><i>"
    text = f"title: {markup}\ndescription: {markup}\nimage: {markup}\nA = 1"
    page = opened(visit, workbench, text, name=markup)
    expect(page.locator("h1")).to_have_text(markup)
    expect(page.locator(".description")).to_have_text(markup)
    expect(page.locator(".problems")).to_contain_text(markup)
    press(page, "Stages")
    press(page, "source")
    expect(page.locator(".stage")).to_contain_text(f"title: {markup}")
    expect(page.locator("main i, main img[src=x]")).to_have_count(0)


def test_a_hundred_thousand_rows_scroll_and_download(visit, workbench):
    page = opened(visit, workbench, "let A in 1..1000; let B in 1..100; A + B > 0")
    page.get_by_label("Engine").select_option("incremental")
    press(page, "All")
    expect(headline(page)).to_have_text("100,000 solutions")
    expect(page.locator(".detail h3")).to_have_text("Solution 1")
    page.locator(".solutions").evaluate("table => table.scrollTop = table.scrollHeight")
    expect(page.locator("tbody th").last).to_have_text("100000")
    assert page.locator("tbody tr").count() < 50
    name, csv = downloaded(page, page.get_by_text("Download CSV"))
    heading, *rows = csv.splitlines()
    assert (name, heading) == ("puzzle.csv", "A,B")
    assert sorted(rows) == sorted(f"{a},{b}" for a, b in product(range(1, 1001), range(1, 101)))
    page.locator("tbody tr").last.click()
    expect(page.locator(".detail .tile b")).to_have_text(rows[-1].split(","))


def test_integers_past_2_to_the_53_are_exact(visit, workbench):
    big = 2**53 + 1
    page = opened(visit, workbench, f"let X in {big - 3}..{big}; maximize X * X; answer X * 3")
    press(page, "Solve")
    expect(page.locator(".tile b")).to_have_text(str(big))
    expect(page.locator(".verdict")).to_contain_text(f"Objective: {big * big}, proved optimal")
    expect(page.locator(".answers")).to_have_text(f"Answer: {big * 3}")
    press(page, "All")
    expect(page.locator("tbody td")).to_have_text(str(big))


def test_another_tab_starts_at_its_title(visit, workbench):
    page = opened(visit, workbench, "A + B = 3")
    page.set_viewport_size({"width": 1000, "height": 400})
    page.get_by_label("Count up to symmetry").check()
    expect(page.locator("h1")).not_to_be_in_viewport()
    page.get_by_role("tab", name="send-more-money").click()
    expect(page.locator("h1")).to_have_text("Send more money")
    expect(page.locator("h1")).to_be_in_viewport()


def test_a_clue_for_a_blank_is_not_offered_as_a_line(visit, workbench):
    page = opened(visit, workbench, "?? * ? = 98")
    press(page, "Explain")
    expect(page.locator(".reasons")).to_contain_text("Fill in ?")
    expect(page.locator(".changes button")).to_have_count(0)


def test_explain_repairs_a_puzzle_and_the_other_panes_work(visit, workbench):
    page = opened(visit, workbench, "values: 1-2\nA + B = 3")
    press(page, "Verify")
    expect(headline(page)).to_have_text("Not unique")
    expect(page.locator(".verdict pre")).to_have_text("A↔B")
    page.get_by_label("Count up to symmetry").check()
    press(page, "Count")
    expect(headline(page)).to_have_text("2 solutions, 1 up to symmetry")
    press(page, "Explain")
    page.locator(".changes button").click()
    expect(page.locator(".cm-line")).to_have_count(3)
    press(page, "Verify")
    expect(headline(page)).to_have_text("Unique")

    press(page, "Compare")
    press(page, "Run the engines")
    expect(headline(page)).to_have_text("The engines agree")
    engines = workbench.call("catalogue")[1]["engines"]
    expect(page.locator(".chart .bar")).to_have_count(len(engines) - 1)
    press(page, "Stages")
    expect(page.locator(".stage")).to_contain_text("A B + 3 =")
    press(page, "Export")
    name, model = downloaded(page, page.get_by_text("MiniZinc"))
    assert name == "puzzle.mzn"
    assert "solve satisfy" in model


def test_try_it_yourself_on_a_phone(visit):
    page = visit(on_a_phone=True)
    press(page, "Try it yourself")
    press(page, "Hide the equations")
    press(page, "Hint")
    expect(page.locator("input[name=M]")).to_have_value("1")
    page.locator("input[name=S]").fill("8")
    press(page, "Check")
    expect(page.locator("[data-mark=wrong] small")).to_have_text("S")
    assert "SEND" not in page.locator("main").inner_text()

    press(page, "Show the equations")
    expect(page.locator(".column-sum small")).to_have_text(list("SENDMOREMONEY"))
    for letter, digit in zip("SENDORY", "9567082", strict=True):
        page.locator(f"input[name={letter}]").last.fill(digit)
    press(page, "Check")
    expect(headline(page)).to_have_text("Solved!")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360

    press(page, "☰ Puzzles")
    press(page, "Olympic rings")
    expect(page.locator("h1")).to_have_text("Olympic rings")
    expect(page.locator(".guesses input")).to_have_count(9)
    assert "A + B" not in page.locator("main").inner_text()


def test_open_a_file_from_elsewhere_on_the_computer(visit):
    page = visit()
    with page.expect_file_chooser() as choosing:
        press(page, "Open…")
    data = "title: Über\r\nA = 7".encode("utf-16")
    choosing.value.set_files({"name": "far.prb", "mimeType": "text/plain", "buffer": data})
    expect(page.locator("h1")).to_have_text("Über")


def test_a_clue_is_added_once_and_the_expectation_follows(visit, workbench):
    page = opened(visit, workbench, "values: 1-2\nA + B = 3\nexpect: 2 solutions")
    press(page, "Explain")
    page.locator(".changes button").evaluate("button => (button.click(), button.click())")
    expect(page.locator(".stale")).to_be_visible()
    press(page, "Verify")
    expect(page.locator(".verdict")).to_contain_text("As the file expects: unique")
    expect(lines(page)).to_have_count(4)


def test_the_csv_is_in_the_tables_order_and_says_if_it_is_incomplete(visit, workbench):
    page = opened(visit, workbench, "names: words\nX10 = 1; X2 = 5; Ω = 7")
    press(page, "All")
    expect(headline(page)).to_have_text("1 solution")
    expect(page.locator("thead th")).to_have_text(["#", "X2", "X10", "Ω"])
    csv = downloaded(page, page.get_by_text("Download CSV"))
    assert csv == ("puzzle.csv", "\ufeffX2,X10,Ω\n5,1,7\n")

    page.locator(".cm-content").fill("let X in 1..10^3999; X > 0")
    page.get_by_label("Engine").select_option("incremental")
    press(page, "All")
    expect(headline(page)).to_contain_text("At least")
    expect(page.locator(".tally")).to_contain_text("incomplete")
    assert downloaded(page, page.get_by_text("Download CSV"))[0] == "puzzle (incomplete).csv"


def test_finding_puzzles_and_reading_answers_with_few_keys_or_little_room(visit, workbench):
    (workbench.folder / "Énigme.prb").write_text("A = 1")
    page = visit()
    expect(page.locator("h1")).to_have_text("Send more money")
    page.keyboard.press("Tab")
    expect(page.locator("#skip")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".cm-content")).to_be_focused()
    find = page.get_by_role("searchbox")
    find.focus()
    for key in ("Tab", "Tab", "ArrowDown", "Tab"):
        page.keyboard.press(key)
    expect(page.get_by_role("tab")).to_be_focused()

    for typed, found in [("enigme.prb", "Énigme"), ("fewest-stamps", "The fewest stamps")]:
        find.fill(typed)
        expect(page.locator(".lists button")).to_have_text([found])
    press(page, "The fewest stamps")
    expect(page.locator("h1")).to_have_text("The fewest stamps")
    page.set_viewport_size({"width": 360, "height": 700})
    press(page, "Count")
    expect(page.locator(".verdict")).to_contain_text("Count ignores the objective")
    press(page, "Solve")
    expect(page.locator(".filled")).to_be_in_viewport(ratio=1)


def test_an_export_refusal_names_the_puzzle_and_quotes_its_line(visit):
    page = visit()
    press(page, "Greek letters and pasted signs")
    expect(page.locator("h1")).to_contain_text("Greek")
    press(page, "Export")
    page.get_by_text("Linear program").click()
    expect(page.locator(".verdict")).to_contain_text(re.compile("greek-letters as lp.*line 4"))


def test_the_page_recovers_when_the_server_answers_again(visit):
    page = visit()
    expect(page.locator("h1")).to_have_text("Send more money")
    page.route("**", lambda route: route.abort())
    type_at_the_end(page, "valeus: 1")
    expect(page.get_by_text("does not answer")).to_be_visible()
    page.unroute("**")
    expect(page.get_by_text("does not answer")).to_be_hidden()
    expect(page.locator(".problems")).to_contain_text("did you mean 'values'", ignore_case=True)
