"""The race between engines. A stuck engine stands in for a puzzle that is hard for it."""

import threading
import time

import pytest

import cpcompile
from cpcompile.core.budget import Stopped
from cpcompile.engines.auto import race
from cpcompile.engines.cpsat.engine import CpSatEngine
from cpcompile.engines.jit.engine import JitEngine
from cpcompile.engines.sat.engine import SatEngine
from tests import families
from tests.differential.check import check_engine
from tests.differential.generate import generate
from tests.differential.oracle import Oracle
from tests.helpers import ENDLESS, HOPELESS, UNCOUNTABLE

CLASSES = {"cpsat": CpSatEngine, "jit": JitEngine}
BEST = "SEND + MOST = MONEY; maximize MONEY"


def replace_questions(monkeypatch, name, generator):
    for question in ("solutions", "improving", "one_for_each_answer", "counting"):
        if hasattr(CLASSES[name], question):
            monkeypatch.setattr(CLASSES[name], question, generator)


def stuck(engine, *_):
    while True:
        (engine._cnf.budget if isinstance(engine, SatEngine) else engine._budget).check()
        time.sleep(0.005)
    yield


def declining(engine, *_):
    raise cpcompile.EngineError("not this one")
    yield


@pytest.mark.parametrize("trouble", [stuck, declining])
@pytest.mark.parametrize(("loser", "winner"), [("cpsat", "jit"), ("jit", "cpsat")])
def test_the_other_engine_answers(loser, winner, trouble, monkeypatch):
    replace_questions(monkeypatch, loser, trouble)
    outcomes = [
        cpcompile.solve("six-queens"),
        cpcompile.solve("six-queens", all=True),
        cpcompile.count("six-queens"),
        cpcompile.solve(BEST),
        cpcompile.verify("one-answer"),
    ]
    assert [(each.engine, each.complete) for each in outcomes] == [(winner, True)] * 5
    assert [each.count for each in outcomes[:3]] == [1, 4, 4]
    assert (outcomes[3].objective, outcomes[4].status) == (10876, "unique")


def test_incremental_answers_if_both_decline(monkeypatch):
    for name in CLASSES:
        replace_questions(monkeypatch, name, declining)
    outcomes = [cpcompile.count("six-queens"), cpcompile.solve("six-queens", all=True)]
    assert [(each.engine, each.count) for each in outcomes] == [("incremental", 4)] * 2


def test_a_slow_engine_that_found_more_exposes_a_wrong_count(monkeypatch):
    has_found = threading.Event()

    def finds_then_sticks(engine, *_):
        yield [(2, 4, 6, 1, 3, 5), (3, 6, 2, 5, 1, 4)]
        time.sleep(0.5)
        has_found.set()
        yield from stuck(engine)

    def counts_too_few(engine, *_):
        has_found.wait(60)
        yield 1

    replace_questions(monkeypatch, "cpsat", finds_then_sticks)
    replace_questions(monkeypatch, "jit", counts_too_few)
    with pytest.raises(cpcompile.InternalError, match="another engine reached 2"):
        cpcompile.count("six-queens")


def test_an_engine_that_lost_stays_out(monkeypatch):
    def trickles(engine, *_):
        for value in range(3000):
            time.sleep(0.2 * (value in (1, 2)))
            yield [(value,)]

    def floods_once_stopped(engine, *_):
        with pytest.raises(Stopped):
            yield from stuck(engine)
        yield [(value,) for value in range(3000)]

    replace_questions(monkeypatch, "cpsat", trickles)
    replace_questions(monkeypatch, "jit", floods_once_stopped)
    monkeypatch.setattr(race, "_SILENT_SECONDS", 0)
    outcome = cpcompile.solve("let X in 0..2999; X >= 0", all=True)
    assert (outcome.engine, [each["X"] for each in outcome.solutions]) == ("cpsat", [*range(3000)])


def test_close_races_agree_with_the_oracle(monkeypatch):
    monkeypatch.setattr(race, "_LONGEST_HEAD_START", 0)
    monkeypatch.setattr("tests.differential.check.SECONDS_EACH", 60)
    for case in map(generate, range(40)):
        check_engine(cpcompile.load(case.text), case, Oracle(case).solutions(), "auto")


def test_a_long_listing_has_each_solution_once():
    found = [tuple(each.values()) for each in cpcompile.solutions(families.queens(12))]
    assert len(found) == len(set(found)) == 14_200


@pytest.mark.parametrize(
    ("ask", "text", "status"),
    [
        (cpcompile.count, UNCOUNTABLE, "multiple"),
        (lambda text, **limit: cpcompile.solve(text, all=True, **limit), ENDLESS, "multiple"),
        (cpcompile.verify, HOPELESS, "unknown"),
    ],
)
def test_a_time_limit_keeps_what_was_found(ask, text, status):
    outcome = ask(text, time_limit=2)
    assert (outcome.complete, outcome.stopped) == (False, "time limit")
    assert outcome.status == status


def test_verify_counts_a_large_expectation():
    assert cpcompile.verify(f"{ENDLESS}; expect: {392 * 24**5} solutions").as_expected is True
    assert cpcompile.verify(f"{ENDLESS}; expect: 1000000 solutions").as_expected is False
    few = cpcompile.verify("A = 1; expect: 1000000 solutions")
    assert (few.status, few.as_expected, few.confirmed_by) == ("unique", False, "incremental")


GRID = "let q[6, 6] in 0..1\nfor line in lines(q): sum(line) = 1\nq[1, 1] = 1"


def test_sat_comes_first_on_a_grid_unless_one_solution_is_enough():
    assert cpcompile.solve(GRID, limit=2).engine == "sat"
    assert cpcompile.solve(GRID).engine == "cpsat"


@pytest.mark.parametrize("trouble", [stuck, declining])
def test_the_others_answer_on_a_grid_where_sat_does_not(trouble, monkeypatch):
    monkeypatch.setattr(SatEngine, "solutions", trouble)
    outcome = cpcompile.solve(GRID, limit=200)
    assert (outcome.engine in CLASSES, outcome.count) == (True, 120)


def test_incremental_races_on_wide_numbers(monkeypatch):
    for name in CLASSES:
        replace_questions(monkeypatch, name, stuck)
    outcome = cpcompile.count("let X in 1..200000; X^5 mod 10^22 = 32")
    assert (outcome.engine, outcome.complete) == ("incremental", True)
    assert outcome.count == sum(x**5 % 10**22 == 32 for x in range(1, 200_001))
