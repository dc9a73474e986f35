"""Settings changed in the text, and errors placed in it."""

import pytest

from cpcompile import examples
from cpcompile.core.budget import Budget
from cpcompile.source.editing import document_of_text, outline, with_setting, with_statements
from cpcompile.web.tasks.editor import spelled_settings
from tests.helpers import classic

CLASSIC = classic("A+B=3\n;note", letters=1).replace("\r", "")
STRIPPED = CLASSIC.translate(dict.fromkeys(range(1, 9)))
IN_BOTH = {
    "title": "No. #7; a # b: c",
    "description": "One\n  two # three",
    "image": "a b.png",
    "values": "1..5, 7",
    "names": "words",
    "repeats": "yes",
    "division": "exact",
}
IN_PLAIN = {"division": "rational", "leading_zeros": "yes", "base": "16", "expect": "none"}


def meaning(text):
    source = outline(document_of_text(text), Budget())
    statements = [statement.text for statement in source.statements]
    return source.dialect, statements, source.errors, spelled_settings(source)


@pytest.mark.parametrize(
    "text",
    [
        *(path.read_text(encoding="utf-8") for path in examples().values()),
        "values: 0-9; A + B = 3; Repeats : no # why\nleading-zeroes: no",
        " SEND\n+MORE\n-----\nMONEY\nvalues: 0-9",
        "A + B =\n3",
        "",
        CLASSIC,
        STRIPPED,
    ],
    ids=lambda text: text[7:20],
)
def test_each_setting_changes_and_nothing_else_does(text):
    dialect, statements, _, settings = meaning(text)
    for name, value in (IN_BOTH | IN_PLAIN if dialect == "plain" else IN_BOTH).items():
        text, settings[name] = with_setting(text, name, value), value
        assert meaning(text) == (dialect, statements, (), settings)


@pytest.mark.parametrize(
    ("before", "name", "value", "after"),
    [
        ("A = 1", "base", "8", "base: 8\nA = 1"),
        ("title: T\n\nA = 1", "base", "8", "title: T\nbase: 8\n\nA = 1"),
        ("A = 1\nbase: 9   # odd", "base", "8", "A = 1\nbase: 8   # odd"),
        ("base: 9\nA = 1", "base", "", "A = 1"),
        ("data n:\n  1 2", "base", "8", "base: 8\ndata n:\n  1 2"),
        ("for n in ns:\n  A > n", "base", "8", "base: 8\nfor n in ns:\n  A > n"),
        ("if 1 = 1:\n  A = 1; base: 9", "base", "", "if 1 = 1:\n  A = 1"),
        ('A = 1 as "#1; base: 3"', "base", "", 'A = 1 as "#1; base: 3"'),
        ("# base: 9\nA = 1", "base", "", "# base: 9\nA = 1"),
        ("description: a\nA = 1\ndescription: b", "description", "c", "description: c\nA = 1"),
    ],
)
def test_a_header_changes_where_it_stands(before, name, value, after):
    assert with_setting(before, name, value) == after


@pytest.mark.parametrize(
    ("text", "name", "value", "cause"),
    [
        ("A = 1", "values", "9-1", "runs backward"),
        ("A = 1", "base", "8\nA = 2", "from 2 to 36"),
        ("A = 1", "colour", "red", "no setting"),
        (CLASSIC, "base", "8", "classic dialect cannot"),
        (CLASSIC, "division", "rational", "classic dialect cannot"),
    ],
)
def test_a_bad_setting_is_refused(text, name, value, cause):
    with pytest.raises(ValueError, match=cause):
        with_setting(text, name, value)


@pytest.mark.parametrize("text", ["A+B=3", "A+B=3\nexpect: unique\n\n", CLASSIC, STRIPPED])
def test_added_statements_join_the_equations(text):
    assert meaning(with_statements(text, ["A = 1", "B = 2"]))[1:3] == (
        ["A+B=3", "A = 1", "B = 2"],
        (),
    )


@pytest.mark.parametrize(
    "before", ["", "title: 😀\n", "𝐀 = 1; ", "E\u0301 = 1;\u200b ", "A = 1\u2028", "Ａ = 1\n\n\t"]
)
def test_an_underline_covers_the_typo_as_javascript_counts(workbench, before):
    text = f"{before}valeus: 1-9\nB = 2"
    (mark,) = [each for each in workbench.result("inspect", text=text)["marks"] if each["fix"]]
    units = text.encode("utf-16-le")
    assert units[2 * mark["from"] : 2 * mark["to"]].decode("utf-16-le") == "valeus"
    assert mark["fix"] == "values"


def test_no_fix_is_offered_for_a_word_that_is_not_underlined(workbench):
    (mark,) = workbench.result("inspect", text="maximise2 A\nA = 1")["marks"]
    assert "did you mean" in mark["hint"]
    assert mark["fix"] is None


@pytest.mark.parametrize("text", ["\x0eA = 1", "{\\rtf1 A = 1}", "", "é\x10"])
def test_text_that_is_no_puzzle_gets_one_error(workbench, text):
    (mark,) = workbench.result("inspect", text=text)["marks"]
    assert (mark["severity"], mark["line"], mark["from"]) == ("error", 1, 0)


def test_a_player_sees_the_statements_as_written_and_no_comment(workbench):
    text = "T > 1 # T is 2\n TO\n+GO\n---\nOUT\ntitle: Go"
    assert workbench.result("inspect", text=text)["statements"] == ["T > 1", " TO\n+GO\n---\nOUT"]


@pytest.mark.parametrize(
    "text", ["A+B=3\nexpect: 4 solutions", classic(";expect: 4 solutions\nA+B=3")]
)
def test_clues_make_the_file_expect_a_unique_solution(workbench, text):
    changed = workbench.result("add", text=text.replace("\r", ""), lines="A = 1")["text"]
    assert meaning(changed)[1] == ["A+B=3", "A = 1"]
    assert meaning(changed)[3]["expect"] == "unique"


@pytest.mark.parametrize(("before", "after"), [("none", ""), ("unique", "unique")])
def test_a_repair_drops_only_an_expectation_that_it_makes_false(workbench, before, after):
    for text in (f"A=B\nexpect: {before}", classic(f";expect: {before}\nA=B").replace("\r", "")):
        changed = workbench.result("repair", text=text, setting="repeats", value="yes")["text"]
        assert meaning(changed)[3]["expect"] == after
