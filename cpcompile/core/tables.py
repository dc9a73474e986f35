"""Text in columns that line up on a terminal."""

from collections.abc import Iterable, Sequence

from cpcompile.core.diagnostics import display_width


def padded(text: str, width: int, right: bool = False) -> str:
    padding = " " * (width - display_width(text))
    return padding + text if right else text + padding


def table(rows: Sequence[Sequence[str]], right: Iterable[int] = ()) -> list[str]:
    """Aligned lines. `right` lists the columns that hold numbers."""
    widths = [max(map(display_width, column)) for column in zip(*rows, strict=True)]
    numeric = set(right)
    return [
        "  ".join(padded(cell, widths[i], i in numeric) for i, cell in enumerate(row)).rstrip()
        for row in rows
    ]
