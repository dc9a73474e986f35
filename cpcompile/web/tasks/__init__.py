"""The tasks that a job can run. Each is a function from a `Request` to a result for the page."""

from typing import NamedTuple


class Task(NamedTuple):
    module: str
    function: str
    is_quick: bool = False
    """Whether it answers typing or dragging, and so must not wait behind a search."""


TASKS = {
    "inspect": Task("editor", "inspect", is_quick=True),
    "set": Task("editor", "change_setting", is_quick=True),
    "add": Task("editor", "add_clues", is_quick=True),
    "repair": Task("editor", "repair", is_quick=True),
    "decode": Task("editor", "decode", is_quick=True),
    "convert": Task("editor", "convert", is_quick=True),
    "solve": Task("equations", "solve"),
    "all": Task("equations", "list_all"),
    "count": Task("equations", "count"),
    "verify": Task("equations", "verify"),
    "compare": Task("equations", "compare"),
    "explain": Task("equations", "explain"),
    "guess": Task("guesses", "check_guesses"),
    "sketch": Task("grids", "sketch", is_quick=True),
    "clues": Task("grids", "change_clues", is_quick=True),
    "resize": Task("grids", "resize", is_quick=True),
    "blank": Task("creation", "blank", is_quick=True),
    "paste": Task("creation", "paste", is_quick=True),
    "sizes": Task("creation", "sizes", is_quick=True),
    "invent": Task("creation", "invent"),
    "game": Task("games", "start", is_quick=True),
    "judge": Task("games", "judge"),
    "steps": Task("games", "steps"),
    "fill": Task("equations", "fill", is_quick=True),
    "stage": Task("equations", "stage"),
    "export": Task("equations", "export"),
    "choices": Task("boards", "choices", is_quick=True),
    "picture": Task("boards", "picture", is_quick=True),
    "moves": Task("boards", "solve_moves"),
    "chess": Task("boards", "check_board", is_quick=True),
    "grid": Task("boards", "read_grid", is_quick=True),
    "sudoku": Task("boards", "solve_grid"),
}
