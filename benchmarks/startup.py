"""Whole-process times, beside MiniZinc's and the imports that any such tool must pay for."""

import sys
import tempfile
from pathlib import Path

from benchmarks.timing import CPCOMPILE, medians, process, report

SOLVING_MODULES = [
    "cpcompile.cli.solve",
    "cpcompile.compiler.frontend.translate",
    "cpcompile.compiler.lower.passes",
    "cpcompile.engines.cpsat.engine",
]
MINIZINC_MODEL = """
include "alldifferent.mzn";
var 1..9: S; var 0..9: E; var 0..9: N; var 0..9: D;
var 1..9: M; var 0..9: O; var 0..9: R; var 0..9: Y;
constraint alldifferent([S, E, N, D, M, O, R, Y]);
constraint 1000 * (S + M) + 100 * (E + O) + 10 * (N + R) + D + E
    = 10000 * M + 1000 * O + 100 * N + 10 * E + Y;
solve satisfy;
"""


def main(folder):
    (model := Path(folder, "money.mzn")).write_text(MINIZINC_MODEL)
    minizinc, sympy, ours, solve, peer, help_page, typer, bare = medians(
        process("minizinc", "--solver", "gecode", str(model)),
        process(sys.executable, "-c", "import sympy"),
        process(sys.executable, "-c", f"import {', '.join(SOLVING_MODULES)}"),
        process(*CPCOMPILE, "solve", "-e", "SEND + MORE = MONEY"),
        process(sys.executable, "-c", "import sympy, ortools.sat.python.cp_model"),
        process(*CPCOMPILE, "--help"),
        process(sys.executable, "-c", "import typer"),
        process(sys.executable, "-c", "pass"),
        runs=15,
    )
    print(f"Python alone {bare:.3f} s; importing cpcompile, sympy and CP-SAT {ours:.3f} s")
    print(f"solve {solve:.3f} s; importing sympy and cp_model {peer:.3f} s")
    print(f"--help {help_page:.3f} s; importing typer {typer:.3f} s")
    print(f"MiniZinc {minizinc:.3f} s; a process that only imports sympy {sympy:.3f} s")
    report("solve / MiniZinc", solve / minizinc, at_most=4)
    report("solve / imports", solve / peer, at_most=1.25)
    report("--help / typer", help_page / typer, at_most=2.5)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(scratch)
