"""Writing to the two streams: colour, tables, durations."""

import json
import os
import re
import sys
from typing import TextIO

import typer

from cpcompile.cli import streams

_SEVERITY = re.compile(r"(?m)^(\S.*?: )(error|warning|note|internal error)(?=: )")
_COLOURS = {
    **dict.fromkeys(["solved", "unique", "optimal", "agree", "ok"], "green"),
    **dict.fromkeys(["multiple", "unknown", "warning"], "yellow"),
    **dict.fromkeys(["none", "error", "internal error", "DISAGREE", "FAILED"], "red"),
    "note": "cyan",
}
_UNITS = ((31_557_600, "years"), (86_400, "days"), (3_600, "h"), (60, "min"))

_is_listing = False


def is_terminal(stream: TextIO) -> bool:
    """Whether it is a screen that obeys escape codes."""
    if not stream.isatty() or os.environ.get("TERM") == "dumb":
        return False
    if sys.platform == "win32":
        from cpcompile.cli.windows import takes_escape_codes

        return takes_escape_codes(stream.fileno())
    return True


def end_when_unread() -> None:
    """Let a listing end, as answered, once its reader has all that it wants."""
    global _is_listing
    _is_listing = True


def coloured(word: str, stream: TextIO | None = None) -> str:
    colour = _COLOURS.get(word.strip())
    if not colour or os.environ.get("NO_COLOR") or not is_terminal(stream or sys.stdout):
        return word
    return typer.style(word, fg=colour, bold=True)


def clear_progress() -> None:
    if is_terminal(sys.stderr):
        sys.stderr.write("\r\x1b[K")
        sys.stderr.flush()


def write(text: str) -> None:
    if sys.stdout.isatty():
        clear_progress()
    sys.stdout.write(text)
    sys.stdout.flush()
    if _is_listing and streams.is_output_wasted():
        raise typer.Exit


def say(*lines: str) -> None:
    write("".join(line + "\n" for line in lines))


def say_json(value: object) -> None:
    say(json.dumps(value))


def warn(text: str) -> None:
    clear_progress()
    text = _SEVERITY.sub(lambda found: found[1] + coloured(found[2], sys.stderr), text)
    print(text, file=sys.stderr, flush=True)


def duration(seconds: float) -> str:
    for size, unit in _UNITS:
        if seconds >= 2 * size:
            return (
                f"{seconds / size:,.0f} {unit}"
                if seconds < 1e6 * size
                else f"{seconds / size:.0e} {unit}"
            )
    return f"{seconds:.1f} s" if seconds >= 1 else f"{seconds * 1000:.{int(seconds < 0.01)}f} ms"


def percentage(share: float) -> str:
    return f"{share:.1%}" if share >= 0.001 else f"{share * 100:.1g}%"


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
