"""`verify --proof`, checked by dratify, which shares no code with cpcompile or CaDiCaL."""

import shlex
import signal
import subprocess
import sys

import dratify
import pytest

import cpcompile
from cpcompile.engines.sat import relations
from cpcompile.engines.sat.solver import Solver
from cpcompile.questions import proof, verify
from tests.exporters import solvers
from tests.helpers import run, run_json

FILES = ["proof.drat", "proof.txt", "puzzle.cnf"]


def is_accepted(cnf, drat):
    result = dratify.check_proof(dratify.parse_dimacs(cnf), drat)
    return result.ok and result.reached_empty


def proved(text, folder):
    outcome = cpcompile.verify(text, proof=folder)
    assert outcome.proof == str(folder)
    assert sorted(path.name for path in folder.iterdir()) == FILES
    return [(folder / name).read_text(encoding="utf-8") for name in ("puzzle.cnf", "proof.drat")]


def without_the_denial(cnf, clauses):
    lines = cnf.splitlines()[: -clauses or None]
    header = next(k for k, line in enumerate(lines) if line.startswith("p cnf"))
    lines[header] = f"p cnf {lines[header].split()[2]} {len(lines) - header - 1}"
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("text", "claim", "denial", "solutions"),
    [
        ("send-more-money", "has exactly one solution", 1, 1),
        ("no-solution", "has no solution", 0, 0),
        ("2 + 2 = 4", "has exactly one solution", 1, 1),
        ("2 + 2 = 5", "has no solution", 0, 0),
        ("let X, Y in 0..3; X + Y = 3; answer X + Y", "has exactly one answer", 1, 4),
        ("let X, Y in 0..3; X < Y; maximize X + Y", "has the optimum 5, with one solution", 2, 6),
        ("let X, Y in 0..3; X < Y; minimize X", "has the optimum 0.", 1, 6),
        ("let X in 1..3; let Y in 2..4; maximize X / Y; division: rational", "3/2", 2, 9),
        ("let a[3, 2], d[2, 3] in 0..1; loop(a, d); maximize sum(a, d)", "optimum 8.", 1, 13),
        ("let X, Y in 1..3; X <= Y\nnot tells(X + Y, X); X < Y", "exactly one solution", 1, 1),
    ],
)
def test_a_proof_denies_just_what_the_verdict_denies(text, claim, denial, solutions, tmp_path):
    cnf, drat = proved(text, tmp_path)
    assert is_accepted(cnf, drat)
    assert claim in " ".join((tmp_path / "proof.txt").read_text(encoding="utf-8").split())
    assert len(solvers.dimacs(without_the_denial(cnf, denial), None)) == solutions


def test_a_cut_proof_and_another_puzzles_are_rejected(tmp_path):
    cnf, drat = proved("send-more-money", tmp_path / "one")
    other_cnf, other_drat = proved("CROSS + ROADS = DANGER", tmp_path / "other")
    steps = drat.splitlines(keepends=True)
    assert not is_accepted(cnf, "".join(steps[: len(steps) // 2]))
    assert not is_accepted(cnf, "0\n")
    assert not is_accepted(cnf, other_drat)
    assert not is_accepted(other_cnf, drat)
    assert not is_accepted(without_the_denial(cnf, 1), drat)


def test_the_notes_own_command_checks_the_proof(tmp_path):
    result = run("verify", "send-more-money", "--proof", tmp_path)
    assert (result.exit_code, f"proof written to {tmp_path}" in result.stdout) == (0, True)
    command = shlex.split((tmp_path / "proof.txt").read_text().splitlines()[-1])
    assert subprocess.check_output([sys.executable, *command[1:]], cwd=tmp_path).split() == [
        b"True"
    ]


def test_two_solutions_need_no_proof(tmp_path):
    result = run("verify", "six-queens", "--proof", tmp_path / "new")
    assert "no proof written" in result.stdout
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("code", [130, 3])
def test_a_stopped_run_leaves_no_proof(code, tmp_path, monkeypatch):
    earlier = proved("A = 1", tmp_path / "old")

    class Stopping(Solver):
        def solve(self, assumptions=()):
            if self._proof and code == 130:
                signal.raise_signal(signal.SIGINT)
            if self._proof:
                self._cnf.budget.restart(0)
            return super().solve(assumptions)

    monkeypatch.setattr(proof, "Solver", Stopping)
    for folder in (tmp_path / "new" / "deeper", tmp_path / "old"):
        found, outcome = run_json("verify", "send-more-money", "--proof", folder)
        assert (found, outcome["complete"], outcome["proof"]) == (code, False, None)
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["old", *FILES]
    assert (tmp_path / "old" / "puzzle.cnf").read_text(encoding="utf-8") == earlier[0]


def test_a_wrong_cnf_gives_a_fault_and_no_proof(tmp_path, monkeypatch):
    arguments = ("verify", "--engine", "cpsat", "send-more-money", "--proof", tmp_path)
    monkeypatch.setattr(relations, "all_different", lambda *_: None)
    assert "fails the reference check" in run(*arguments).stderr
    monkeypatch.setattr(relations, "all_different", lambda cnf, *_: cnf.require([(-1,)]))
    assert "no model of the CNF" in run(*arguments).stderr
    assert list(tmp_path.iterdir()) == []


def test_each_file_of_a_batch_has_a_folder(tmp_path):
    for name, text in {"a/sum": "A = 1", "b/Sum": "A = 2", "b/two": "A < 2"}.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / f"{name}.prb").write_text(text)
    run("verify", tmp_path / "a", tmp_path / "b", "--proof", tmp_path / "proofs")
    assert sorted(path.name for path in (tmp_path / "proofs").iterdir()) == ["Sum-2", "sum"]
    assert "A=2" in (tmp_path / "proofs" / "Sum-2" / "proof.txt").read_text()


def test_what_cannot_be_proved_or_written_says_why(tmp_path):
    (tmp_path / "file").write_text("mine")
    result = run("verify", "send-more-money", "--proof", tmp_path / "file")
    assert (result.exit_code, "cannot write a proof in" in result.stderr) == (2, True)
    text = "let X in 0..10^12; X mod 10^11 = 39; X > 9 * 10^11; prime(X + 10^11)"
    result = run("verify", "-e", text, "--proof", tmp_path / "new")
    assert (result.exit_code, "the verdict is unique, but" in result.stderr) == (2, True)
    assert [path.name for path in tmp_path.iterdir()] == ["file"]


KNOWING = ["let X, Y in 1..9", "X <= Y", "not tells(X * Y, [X, Y])", "X = Y", "X > 4"]


def test_a_proof_is_no_second_opinion_on_a_knowledge_clue(tmp_path, monkeypatch):
    monkeypatch.setattr(verify.Verification, "_confirmer", lambda *_: None)
    outcome = cpcompile.verify(KNOWING, engine="cpsat", proof=tmp_path)
    assert (outcome.solutions, outcome.confirmed_by) == ([{"X": 6, "Y": 6}], None)
    assert "does not cover that listing" in " ".join((tmp_path / "proof.txt").read_text().split())


def test_the_note_has_the_puzzle_and_its_answer(tmp_path):
    cpcompile.verify("A + B = 1\nanswer 7 * (A + B)", proof=tmp_path)
    note = (tmp_path / "proof.txt").read_text()
    assert "answer: 7\n" in note
    assert "    A + B = 1\n    answer 7 * (A + B)\n" in note


def test_an_earlier_proof_is_not_taken_for_a_new_one(tmp_path):
    cpcompile.verify("TO + GO = OUT", proof=tmp_path)
    result = run("verify", "-e", "A + B = 3", "--proof", str(tmp_path))
    assert "still holds an earlier proof" in result.stdout
    assert run("verify", "-e", "A = 3", "--proof", "").exit_code == 2
