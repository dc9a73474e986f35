import _thread
import gc
import itertools
import pickle
import signal
import threading
import tracemalloc

import pytest

import cpcompile
from cpcompile.questions import verify
from tests.helpers import ENDLESS, HOPELESS

ENGINES = ["cpsat", "jit", "incremental", "brute"]
# CP-SAT settles this at once, and the other engines would need years.
UNCONFIRMABLE = (
    "let A..H in 0..10^6; let LEFT = 13*A + 29*B + 47*C + 61*D; let RIGHT = 37*E + 53*F + 71*G + H;"
    "LEFT = RIGHT; LEFT > RIGHT"
)


def test_one_line():
    outcome = cpcompile.solve("SEND+MORE=MONEY")
    assert (outcome.status, outcome.complete, outcome.engine) == ("solved", True, "cpsat")
    assert outcome.solutions == [dict(zip("DEMNORSY", (7, 5, 1, 6, 0, 8, 9, 2), strict=True))]


@pytest.mark.parametrize("name", cpcompile.examples())
def test_every_example_is_as_expected(name):
    if name == "magic-square-5":
        assert cpcompile.solve(name).count == 1  # benchmarks/counting_limits.py counts them all.
    else:
        assert cpcompile.verify(name).as_expected is True


def test_a_string_is_text_a_file_or_an_example(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("4A=B.prb", "notes", "send-more-money"):
        (tmp_path / name).write_text("Z = 1")
        assert cpcompile.load(name).variables == ["Z"]
    assert cpcompile.load("A in 1..3").variables == ["A"]
    assert cpcompile.load("prime(B)").variables == ["B"]
    assert cpcompile.load("six-queens").title == "Six queens"


def test_overrides():
    puzzle = cpcompile.load("values: 1-9; A + B = 4", values=range(4))
    assert cpcompile.count(puzzle).count == 2
    assert cpcompile.count(puzzle, repeats=True).count == 3
    assert cpcompile.count(puzzle, values=[0, 2, 2, 4]).count == 3
    assert cpcompile.solve("AB = 250", base=16).solutions == [{"A": 15, "B": 10}]


@pytest.mark.parametrize(
    ("options", "error"),
    [
        ({"engine": "quick"}, ValueError),
        ({"limit": 0}, ValueError),
        ({"workers": 0}, ValueError),
        ({"time_limit": -1}, ValueError),
        ({"time_limit": float("nan")}, ValueError),
        ({"base": 1}, cpcompile.PuzzleError),
        ({"valeus": "1-9"}, TypeError),
    ],
)
def test_bad_arguments(options, error):
    with pytest.raises(error):
        cpcompile.solve("A = 1", **options)


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize(
    ("options", "status", "count", "complete"),
    [
        ({}, "solved", 1, True),
        ({"limit": 3}, "multiple", 3, True),
        ({"limit": 9}, "multiple", 4, True),
        ({"all": True}, "multiple", 4, True),
        ({"all": True, "limit": 3}, "multiple", 3, False),
        ({"all": True, "limit": 1}, "solved", 1, False),
    ],
)
def test_a_listing_claims_only_what_it_knows(engine, options, status, count, complete):
    outcome = cpcompile.solve("A + B = 3", engine=engine, **options)
    assert (outcome.status, outcome.count, outcome.complete) == (status, count, complete)
    assert len(outcome.solutions) == count


@pytest.mark.parametrize("engine", ENGINES)
def test_too_few_values_is_none_with_the_reason(engine):
    outcome = cpcompile.verify("ABCDEF + GHIJK = FEDCBA", engine=engine)
    assert outcome.status == "none"
    assert "11 variables but only 10 values" in outcome.reason


@pytest.mark.parametrize(
    ("engine", "second"), [("auto", "incremental"), ("incremental", "cpsat"), ("brute", "cpsat")]
)
def test_a_proof_is_confirmed_by_an_independent_engine(engine, second):
    assert cpcompile.verify("A + B = 1; A < B", engine=engine, strict=True).confirmed_by == second
    assert cpcompile.verify("A + B = 30", engine=engine, strict=True).confirmed_by == second
    assert cpcompile.verify("A + B = 3", engine=engine).confirmed_by is None


def test_strict_waits_for_the_second_engine(monkeypatch):
    monkeypatch.setattr(verify, "CONFIRMATION_SECONDS", 0)
    relaxed = cpcompile.verify("A = 1")
    assert (relaxed.status, relaxed.complete, relaxed.confirmed_by) == ("unique", True, None)
    assert cpcompile.verify("A = 1", strict=True).confirmed_by == "jit"
    strict = cpcompile.verify(UNCONFIRMABLE, strict=True, engine="cpsat", time_limit=1.5)
    assert (strict.status, strict.complete, strict.confirmed_by) == ("unknown", False, None)
    assert "no second engine" in strict.reason


@pytest.mark.parametrize(
    ("expect", "met"),
    [
        ("4 solutions", True),
        ("3 solutions", False),
        ("5", False),
        ("unique", False),
        ("none", False),
    ],
)
def test_expectations(expect, met):
    assert cpcompile.verify(f"A + B = 3\nexpect: {expect}").as_expected is met


def test_a_stopped_optimisation_keeps_the_best_so_far_and_a_true_bound():
    text = "let X, Y, Z in 1..9999; minimize abs(X^3 + Y^3 - Z^3) + 5"
    outcome = cpcompile.solve(text, time_limit=1.5)
    assert (outcome.status, outcome.complete, len(outcome.solutions)) == ("solved", False, 1)
    assert outcome.bound == 5 < outcome.objective


@pytest.mark.parametrize("engine", ["cpsat", "incremental"])
def test_the_iterator_is_lazy_and_keeps_nothing(engine):
    stream = cpcompile.solutions(ENDLESS, engine=engine)
    assert sum(next(stream).values()) == 4 * 34
    tracemalloc.start()
    try:
        assert sum(1 for _ in itertools.islice(stream, 12_000)) == 12_000
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
        stream.close()
    assert held < 12_000 * 16 * 8


def test_the_iterator_never_ends_quietly_at_a_time_limit():
    with pytest.raises(TimeoutError):
        list(cpcompile.solutions(HOPELESS, time_limit=0.05))
    assert list(cpcompile.solutions("A < 3; maximize A")) == [{"A": 2}]


def test_ctrl_c_raises_with_what_was_found():
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
    cpcompile.solve("A = 1")
    gc.collect()  # Python drops a Ctrl-C that lands in the finaliser of an earlier test's thread.
    threading.Timer(1, _thread.interrupt_main).start()
    with pytest.raises(KeyboardInterrupt) as raised:
        cpcompile.solve(ENDLESS, all=True, time_limit=60)
    outcome = raised.value.outcome
    assert (outcome.stopped, outcome.complete) == ("interrupted", False)
    assert outcome.solutions


def test_results_and_errors_cross_between_processes():
    outcome = cpcompile.solve("A / B = 2")
    assert pickle.loads(pickle.dumps(outcome)) == outcome
    with pytest.raises(cpcompile.PuzzleError) as raised:
        cpcompile.load("A + = 1")
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)
