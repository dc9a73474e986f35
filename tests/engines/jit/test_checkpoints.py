import json
import shutil
import sys
import time
from hashlib import sha256
from pathlib import Path

import pytest

import cpcompile
from cpcompile.core.budget import Stopped
from cpcompile.engines.jit.frontier import saved
from cpcompile.engines.jit.frontier.saved import SavedSweep
from cpcompile.engines.jit.run.checkpoint import Checkpoint, _seal
from tests import families, grids
from tests.helpers import run, run_json, spawn

QUEENS, QUEENS_COUNT = families.queens(16), 14_772_512
RELEASED = Path(__file__).with_name("queens-10-version-1.json")


def finished_jobs(path):
    parts = json.loads(path.read_text())["parts"] if path.exists() else []
    return sum(part["finished"] for part in parts), sum(part["jobs"] for part in parts)


def test_a_killed_count_resumes_to_the_exact_total(tmp_path):
    path = tmp_path / "count.json"
    with spawn("count", "-e", QUEENS, "--checkpoint", path, "--workers", 1) as process:
        while not finished_jobs(path)[0] and process.poll() is None:
            time.sleep(0.02)
        process.kill()
    finished, jobs = finished_jobs(path)
    assert 0 < finished < jobs
    code, result = run_json("count", "-e", QUEENS, "--checkpoint", path)
    assert (code, result["count"], result["complete"]) == (0, QUEENS_COUNT, True)
    assert finished_jobs(path) == (jobs, jobs)
    again = cpcompile.count(QUEENS, checkpoint=path)
    assert (again.count, again.trials) == (QUEENS_COUNT, 0)


def test_a_released_checkpoint_resumes(tmp_path):
    path = shutil.copy(RELEASED, tmp_path)
    assert 0 < finished_jobs(RELEASED)[0] < finished_jobs(RELEASED)[1]
    reworded = "title: Ten\n# queens\n" + families.queens(10).upper().replace(" + ", "+")
    assert cpcompile.count(reworded, checkpoint=path).count == 724


def test_a_job_is_what_the_manual_says():
    def job(solution, part):
        hashed = 0
        for name in part["split"]:
            hashed = (hashed * 0x9E3779B97F4A7C15 % 2**64 >> 32) + solution[name]
        return hashed % part["jobs"]

    def keeps(solution, rule):
        total = sum(weight * solution[name] for name, weight in rule["weights"].items())
        return total == rule["number"] if rule["is_equal"] else total < rule["number"]

    solutions = list(cpcompile.solutions(families.queens(10), engine="cpsat"))
    for part in json.loads(RELEASED.read_text())["parts"]:
        kept = (each for each in solutions if all(keeps(each, rule) for rule in part["rules"]))
        assert sum(job(each, part) < part["finished"] for each in kept) == part["solutions"]


@pytest.mark.parametrize(
    ("damage", "arguments", "complaint"),
    [
        (str, ["-e", families.queens(9)], "different puzzle"),
        (str, ["-e", families.queens(10), "--repeats"], "different puzzle"),
        (lambda text: text[:100], [], "not a checkpoint"),
        (lambda text: "SEND + MORE = MONEY", [], "not a checkpoint"),
        (lambda text: "[1]", [], "not a checkpoint"),
        (lambda text: text.replace('"weight": 4', '"weight": 5'), [], "changed or damaged"),
        (lambda text: text.replace('"version": 1', '"version": 2'), [], "later release"),
    ],
)
def test_another_file_is_refused_and_left_alone(damage, arguments, complaint, tmp_path):
    path, text = tmp_path / "count.json", damage(RELEASED.read_text())
    path.write_text(text)
    result = run("count", *(arguments or ["-e", families.queens(10)]), "--checkpoint", path)
    assert (result.exit_code, result.stdout, path.read_text()) == (2, "", text)
    assert complaint in result.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_an_editor_may_save_it_again(encoding, tmp_path):
    path = tmp_path / "count.json"
    path.write_text(
        json.dumps(json.loads(RELEASED.read_text()), indent=2), encoding, newline="\r\n"
    )
    assert cpcompile.count(families.queens(10), checkpoint=path).count == 724


def test_a_time_limit_saves_what_is_done(tmp_path, monkeypatch):
    path = tmp_path / "count.json"
    monkeypatch.setattr(Checkpoint, "save_now_and_then", lambda self, parts: budget_ends())

    def budget_ends():
        raise Stopped("time limit")

    outcome = cpcompile.count(families.queens(14), checkpoint=path, symmetry=False)
    assert (outcome.complete, finished_jobs(path)[0]) == (False, 1)


def test_a_count_with_more_digits_than_python_prints_is_saved_and_read(tmp_path):
    text, limit = "let a[300] in 1..1000", sys.get_int_max_str_digits()
    sys.set_int_max_str_digits(640)
    try:
        first, again = (cpcompile.count(text, checkpoint=tmp_path / "count.json") for _ in range(2))
    finally:
        sys.set_int_max_str_digits(limit)
    assert (first.count, again.count, again.trials) == (10**900, 10**900, 0)
    record = json.loads((tmp_path / "count.json").read_text())
    seal = record.pop("seal")
    assert seal == sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()


def test_it_needs_jit_and_a_place_to_write(tmp_path):
    assert "jit" in run("count", "six-queens", "--engine", "cpsat", "--checkpoint", "c").stderr
    assert "cannot read" in run("count", "six-queens", "--checkpoint", tmp_path).stderr
    result = run("count", "six-queens", "--checkpoint", tmp_path / "absent" / "count.json")
    assert (result.exit_code, "cannot write" in result.stderr) == (2, True)


def test_a_count_without_symmetry_refuses_a_checkpoint_made_with_it(tmp_path):
    released, fresh = Path(shutil.copy(RELEASED, tmp_path)), tmp_path / "fresh.json"
    cpcompile.count(families.queens(10), checkpoint=fresh)
    for path in (released, fresh):
        before = path.read_text()
        result = run("count", "-e", families.queens(10), "--no-symmetry", "--checkpoint", path)
        assert (result.exit_code, result.stdout, path.read_text()) == (2, "", before)
        assert "made with symmetry" in result.stderr


def test_a_checkpoint_made_without_symmetry_serves_either_count(tmp_path):
    path = tmp_path / "count.json"
    outcomes = [
        cpcompile.count(families.queens(10), checkpoint=path, symmetry=symmetry)
        for symmetry in (False, True, False)
    ]
    assert [(each.count, each.trials > 0) for each in outcomes] == [
        (724, True),
        *[(724, False)] * 2,
    ]


def test_the_search_with_propagation_finishes_what_the_loops_began(tmp_path):
    record = json.loads(RELEASED.read_text())
    del record["seal"]
    record["parts"][0]["method"] = "dynamic"
    (path := tmp_path / "count.json").write_text(json.dumps({**record, "seal": _seal(record)}))
    assert cpcompile.count(families.queens(10), checkpoint=path).count == 724


DOMINOES, DOMINOES_COUNT = grids.dominoes(16).text(), 2_444_888_770_250_892_795_802_079_170_816


@pytest.fixture
def stopped_sweep(tmp_path):
    """A checkpoint, and the states of a sweep that is more than half done."""
    path, save = tmp_path / "count.json", SavedSweep.save_now_and_then

    def save_and_stop(self, race):
        if race.leader.progress > 0.5:
            save(self, race)
            raise Stopped("time limit")

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(saved, "SAVE_SECONDS", 0)
        patch.setattr(SavedSweep, "save_now_and_then", save_and_stop)
        outcome = cpcompile.count(DOMINOES, checkpoint=path)
    assert not outcome.complete
    return path, tmp_path / "count.json.states", outcome.trials


def test_a_sweep_goes_on_from_its_saved_states(stopped_sweep):
    path, states, trials_so_far = stopped_sweep
    outcome = cpcompile.count(DOMINOES, checkpoint=path)
    assert (outcome.count, states.exists()) == (DOMINOES_COUNT, False)
    assert 0 < outcome.trials < trials_so_far
    again = cpcompile.count(DOMINOES, checkpoint=path, strict=True)
    assert (again.count, again.trials, again.confirmed_by) == (DOMINOES_COUNT, 0, "jit")


def test_damaged_states_cost_only_time(stopped_sweep):
    path, states, _ = stopped_sweep
    data = bytearray(states.read_bytes())
    data[-50] ^= 1
    states.write_bytes(data)
    assert cpcompile.count(DOMINOES, checkpoint=path).count == DOMINOES_COUNT


def test_another_file_with_the_name_of_the_states_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setattr(saved, "SAVE_SECONDS", 0)
    (notes := tmp_path / "count.json.states").write_text("my notes")
    result = run("count", "-e", DOMINOES, "--checkpoint", tmp_path / "count.json")
    assert (result.exit_code, notes.read_text()) == (2, "my notes")
    assert "another file" in result.stderr
