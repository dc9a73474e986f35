"""The command line: arguments and rendering, with no solving logic."""

import gc
import os
import sys
import threading

from cpcompile.cli import streams, terminal
from cpcompile.cli.app import app_for
from cpcompile.cli.exits import Exit

# The exit code of these is their answer. That of the others also says that the output is whole.
_VERDICTS = ("verify", "compare", "explain")
# These print what they find as they go, perhaps for ever, and have answered once they print.
_LISTINGS = ("solve", "invent")


def main() -> None:
    # The limits on input bound every number, and some pass Python's default for printing.
    sys.set_int_max_str_digits(0)
    # Each full collection walks all of sympy, which takes longer than most puzzles do.
    gc.set_threshold(200_000, 5, 100)
    # typer's pydantic would otherwise look through every installed package for plug-ins.
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
    streams.guard()
    name = next((word for word in sys.argv[1:] if not word.startswith("-")), None)
    if name in _LISTINGS:
        terminal.end_when_unread()
    code = _run(sys.argv[1:])
    sys.stdout.flush()
    if fault := streams.output_fault():
        terminal.warn(f"cpcompile: error: cannot write the output: {fault.strerror}")
        code = code or (Exit.ANSWERED if name in _VERDICTS else Exit.BAD_INPUT)
    # A stop must be prompt: wait neither for a slow solver thread nor for a last collection.
    if code == Exit.INTERRUPTED or threading.active_count() > 1:
        os._exit(code)
    gc.freeze()
    sys.exit(code)


def _run(arguments: list[str]) -> int:
    try:
        app = app_for(arguments)
        if sys.platform == "win32":
            from cpcompile.cli.windows import with_patterns_expanded

            arguments = with_patterns_expanded(arguments, app)
        app(arguments, prog_name="cpcompile")
    except KeyboardInterrupt:
        return Exit.INTERRUPTED
    except SystemExit as leaving:
        return leaving.code if isinstance(leaving.code, int) else Exit.ANSWERED
    return Exit.ANSWERED
