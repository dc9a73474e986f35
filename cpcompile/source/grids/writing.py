"""Data as the text of `data` blocks, which reads back as the same data."""

import re

from cpcompile.source.model import Data, Label


def block_text(name: str, value: Data) -> str:
    header = f"data {name.lower()}:"
    if not isinstance(value, list):
        return f"{header} {_word(value)}"
    if value and not any(isinstance(part, list) for part in value):
        return f"{header} {' '.join(map(_word, value))}" + "," * (len(value) == 1)
    rows = [list(map(_word, row)) for row in value if isinstance(row, list) and row]
    if not rows or len(rows) < len(value):
        raise ValueError(f"{name} is not a list of entries, or of rows of entries")
    width = max(len(word) for row in rows for word in row)
    # Rows of one long word each would be read as one entry a character.
    end = "," * (width > 1 and all(len(row) == 1 for row in rows))
    lines = (" ".join(word.rjust(width) for word in row) for row in rows)
    return "\n".join([header, *(f"  {line}{end}" for line in lines)])


def _word(value: Data) -> str:
    if isinstance(value, Label):
        needs_quotes = re.search(r"[\s,|]", value.written)
        return f'"{value.written}"' if needs_quotes else value.written or "."
    if isinstance(value, int):
        return str(value)
    if list(map(type, value)) != [int, int]:
        raise ValueError("a list in a row must be a cell")
    return f"r{value[0]}c{value[1]}"
