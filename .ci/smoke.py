"""Runs each command and each kind of workbench job once, with the Python that runs this script.

`.ci/wine` uses it for Windows, and `.ci/run` for the lowest versions of the dependencies. It needs
only cpcompile. With `--everything`, a command or a job that has no line here is a failure.
"""

import importlib.util
import json
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
import urllib.request
from base64 import b64encode
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import psutil

MONEY, TWO = "SEND + MORE = MONEY", "TWO + TWO = FOUR"
GRID = "....6.2..5.....6..1...3...8.9..7..........98.63.8.9..2.2...7.9....1..57.....8.3.."
BOARD = ".. .. bB bR / wP .. .. .. / .. bK .. .. / .. bQ .. wN"
LATIN = "rules: latin-square\ndata clue:\n  1 .\n  . .\n"
FILES = {
    "money.prb": MONEY,
    "two.prb": f"expect: 7 solutions\n{TWO}",
    "words.txt": "send more money",
}
HAS_PDF_EXTRA = all(map(importlib.util.find_spec, ("reportlab", "uharfbuzz")))
BOOKLET = (0, "wrote 2 puzzles") if HAS_PDF_EXTRA else (2, "pdf extra")

# The arguments, the exit code, and some of the output. They run in order, in a folder with FILES.
COMMANDS = [
    ("examples", 0, "send-more-money"),
    ("solve money.prb --engine cpsat", 0, "9567 + 1085 = 10652"),
    ("solve -e 'Ω + Ω = 4' --engine incremental", 0, "Ω=2"),
    ("count magic-square-4 --up-to-symmetry --checkpoint count.json", 0, "220 up to symmetry"),
    (f"verify -e '{TWO}'", 1, "multiple"),
    ("verify money.prb --engine sat --proof proof", 0, "proof written"),
    (
        "count -e 'let a[5, 4], d[4, 5] in 0..1; loop(a, d)' --strict",
        0,
        "9349 solutions; a second count agrees",
    ),
    ("verify slitherlink", 0, "proved to have exactly one"),
    ("explain sudoku --steps", 0, "Difficulty: easy"),
    ("rules hitori", 0, "given clue"),
    ("compare two.prb --engines cpsat,jit,incremental", 0, "agree"),
    ("export money.prb --format lp", 0, "Subject To"),
    ("convert money.prb -o classic.prb", 0, ""),
    ("show classic.prb --stage jit", 0, "for "),
    ("explain two.prb", 1, "7 solutions"),
    ("invent words.txt --total money", 0, MONEY),
    ("invent --rules kenken --size 4 --limit 30 --workers 2 --save made", 0, "kenken-easy"),
    ("invent --like made/kenken-easy.prb --json", 0, '"difficulty"'),
    ("draw made/kenken-easy.prb money.prb -o book.pdf", *BOOKLET),
    ("puzzle sliding fifteen", 0, "optimal"),
    (f"sudoku -e {GRID}", 0, "4 7 3 | 5 6 8 | 2 1 9"),
]
WINDOWS_COMMANDS = [
    ("verify mon*.prb t?o.prb", 0, "two.prb"),
    ("solve -e ?????????", 2, "?????????"),  # As a pattern, it would match money.prb.
]

# The task, its fields, and some of its result as JSON.
JOBS = [
    ("explain", {"text": TWO}, "There are 7 solutions"),
    ("inspect", {"text": MONEY}, '"variables": ["D", "E"'),
    ("set", {"text": MONEY, "setting": "base", "value": "11"}, "base: 11"),
    ("repair", {"text": MONEY, "setting": "base", "value": "11"}, "base: 11"),
    ("add", {"text": TWO, "lines": "O = 4"}, "O = 4"),
    ("decode", {"name": "a.prb", "data": b64encode(MONEY.encode("utf-16")).decode()}, MONEY),
    ("convert", {"text": MONEY}, "Equations"),
    ("solve", {"text": MONEY}, '"S": 9'),
    ("all", {"text": TWO}, '"count": 7'),
    ("count", {"text": TWO, "symmetry": True, "engine": "jit"}, '"count": 7'),
    ("verify", {"text": MONEY}, '"unique"'),
    ("compare", {"text": TWO}, '"agree": true'),
    ("guess", {"text": MONEY, "guesses": {"M": "2"}, "hint": True}, '"M"'),
    ("sketch", {"text": LATIN, "values": {"CELL[1,2]": 2}}, "CELL[1,2]"),
    ("clues", {"text": LATIN, "changes": {"CLUE[2,2]": "1"}}, "1 .\\n  . 1"),
    ("resize", {"text": LATIN, "rows": 3, "columns": 3}, "1 . ."),
    ("blank", {"genre": "hitori", "rows": 2, "columns": 3}, ". . ."),
    ("paste", {"genre": "hitori", "text": "1 2\n2 2"}, "data clue:"),
    ("sizes", {"genre": "sudoku"}, '"usual": 9'),
    ("invent", {"genre": "sudoku", "rows": 4, "columns": 4}, "rules: sudoku"),
    ("game", {"text": LATIN}, '"fixed": {"CELL[1,1]": 1}'),
    ("judge", {"text": LATIN, "guesses": {"CELL[1,2]": "1"}}, '"wrong": ["CELL[1,2]"]'),
    ("steps", {"text": LATIN}, '"easy"'),
    ("fill", {"text": "A + B = 3", "row": "1 2"}, "1 + 2 = 3"),
    ("stage", {"text": MONEY, "stage": "jit"}, "for "),
    ("export", {"text": MONEY, "format": "minizinc"}, '"data": "JSB'),
    ("choices", {}, '"maze"'),
    ("picture", {"kind": "maze", "text": "H.X"}, '"exit": [0, 2]'),
    ("moves", {"kind": "maze", "text": "H.X", "goal": "best"}, '"optimal"'),
    ("chess", {"text": BOARD, "board": BOARD}, '"partial"'),
    ("grid", {"text": GRID}, GRID),
    ("sudoku", {"text": GRID, "method": "belief"}, "473568219"),
]

SECONDS = 60
CPCOMPILE = [sys.executable, "-m", "cpcompile"]


def expect(holds: object, detail: object) -> None:
    if not holds:
        raise AssertionError(detail)


def command(arguments: str, code: int, text: str) -> None:
    words = [*CPCOMPILE, *shlex.split(arguments)]
    done = subprocess.run(words, capture_output=True, encoding="utf-8", timeout=SECONDS)
    output = done.stdout + done.stderr
    is_right = done.returncode == code and text in output and "\x1b" not in output
    expect(is_right, f"exit {done.returncode}\n{output}")


def closed_pipe(arguments: str, code: int) -> None:
    unread, pipe = os.pipe()
    os.close(unread)
    words = [*CPCOMPILE, *shlex.split(arguments), "--engine", "incremental"]
    done = subprocess.run(words, stdout=pipe, stderr=subprocess.PIPE, timeout=SECONDS)
    os.close(pipe)
    expect((done.returncode, done.stderr) == (code, b""), done)


def file_held_open() -> None:
    """As a virus scanner holds a checkpoint."""
    from cpcompile.runtime.files import write_atomically

    path = Path("held.txt")
    path.write_text("old")
    threading.Timer(0.5, path.open().close).start()
    write_atomically(path, b"new")
    expect(path.read_text() == "new", "it was not replaced")


@contextmanager
def workbench() -> Iterator[str]:
    words = [*CPCOMPILE, "serve", "--port", "0", "--no-open"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip()
        finally:
            workers = psutil.Process(server.pid).children(recursive=True)
            server.kill()
            _, left = psutil.wait_procs(workers, SECONDS / 6)
            for worker in left:
                worker.kill()


def fetch(address: str, fields: dict[str, object] | None = None) -> str:
    expect(address.startswith("http://127.0.0.1:"), "the workbench did not start")
    headers = {"Content-Type": "application/json", "Origin": "/".join(address.split("/")[:3])}
    request = urllib.request.Request(address, fields and json.dumps(fields).encode(), headers)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(request, timeout=SECONDS) as response:
        return response.read().decode()


def job(address: str, task: str, fields: dict[str, object], text: str) -> None:
    lines = fetch(f"{address}private/job", {"task": task, "seconds": SECONDS / 2, **fields})
    ending = json.loads(lines.splitlines()[-1])
    result = json.dumps(ending.get("result"))
    expect(text in result and '"time limit"' not in result, str(ending)[:500])


def nothing_is_left_out() -> None:
    from cpcompile.cli.app import app_for
    from cpcompile.web.tasks import TASKS

    commands = {each.name for each in app_for([]).registered_commands} - {"serve"}
    missing = [*commands - {arguments.split()[0] for arguments, *_ in COMMANDS}]
    missing += TASKS.keys() - {task for task, *_ in JOBS}
    expect(not missing, f"add a line to COMMANDS or JOBS for: {', '.join(missing)}")


def checks() -> Iterator[tuple[str, Callable[[], None]]]:
    for case in COMMANDS + WINDOWS_COMMANDS * (sys.platform == "win32"):
        yield case[0][:70], partial(command, *case)
    yield "a verdict into a closed pipe", partial(closed_pipe, "verify -e 'A > 1'", 1)
    endless = "solve --all -e 'ABCDEFGHIJ > 0'"
    yield "a listing into a closed pipe", partial(closed_pipe, endless, 0)
    yield "replacing a file that is open", file_held_open
    with workbench() as address:
        yield "serve", lambda: expect("<title>" in fetch(address), "there is no page")
        for case in JOBS:
            yield f"job {case[0]}", partial(job, address, *case)
    if "--everything" in sys.argv:
        yield "every command and job is tried", nothing_is_left_out


def main() -> int:
    sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    passed = failed = 0
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.environ["CPCOMPILE_CACHE"] = str(Path(folder, "cache"))
        os.chdir(folder)
        for name, text in FILES.items():
            Path(name).write_text(text, encoding="utf-8")
        for name, check in checks():
            started = time.monotonic()
            try:
                check()
                passed += 1
                print(f"ok      {name} ({time.monotonic() - started:.1f} s)")
            except Exception as error:
                failed += 1
                print(f"FAILED  {name}: {type(error).__name__}: {error}")
        os.chdir(Path(folder).parent)
    print(f"{passed} passed and {failed} failed, on {sys.platform}")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
