"""The two kinds of invention, word sums and puzzles from rules, behind one set of options."""

from collections.abc import Generator, Mapping
from contextlib import closing
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal, Protocol

from cpcompile.core.budget import Budget
from cpcompile.core.diagnostics import Diagnostic, did_you_mean, shortened
from cpcompile.runtime.machine import MOST_WORKERS, usable_cores
from cpcompile.setter.invention.finds import Invention, easiest_first
from cpcompile.setter.invention.inventor import Inventor, between
from cpcompile.setter.invention.words import refusal

if TYPE_CHECKING:
    from cpcompile.setter.invention.grids.recipe import Sizes

Wanted = Literal["easy", "medium", "hard", "expert", "any"]
_FOR_WORDS = {
    "words": None,
    "addends": None,
    "total": None,
    "base": 10,
    "ideal": False,
    "reuse": False,
    "doubly_true": False,
    "up_to": None,
}
_FOR_RULES = {"size": None, "vary": None, "data": None, "symmetric": False}


class Maker(Protocol):
    checked: int
    warnings: list[Diagnostic]

    @property
    def awaited(self) -> str:
        """What a stop comes before."""

    def results(self) -> Generator[Invention | None, None, None]: ...


def maker_for(asked: Mapping[str, Any], budget: Budget) -> Maker:
    """`asked` has the arguments of `invent`."""
    wanted, grades = asked["difficulty"], ("easy", "medium", "hard", "expert", "any")
    if wanted is not None and wanted not in grades:
        hint = did_you_mean(str(wanted), grades) or f"the grades are {', '.join(grades)}"
        raise refusal(f"'{shortened(str(wanted))}' is not a grade", "difficulty", hint)
    if asked["limit"] is not None and asked["limit"] < 1:
        raise ValueError(f"limit must be at least 1, not {asked['limit']}")
    workers = min(usable_cores(), MOST_WORKERS) if asked["workers"] is None else asked["workers"]
    between(workers, 1, MOST_WORKERS, "workers")
    has_rules = asked["rules"] is not None or asked["like"] is not None
    for name, default in (_FOR_WORDS if has_rules else _FOR_RULES).items():
        if asked[name] is not default and asked[name] != default:
            kind = "word sums" if has_rules else "puzzles from rules, or like a sample"
            raise refusal(f"this applies only to {kind}", name)
    if not has_rules:
        sums = Inventor(budget, asked["base"], asked["total"], asked["addends"], workers)
        sums.take(asked["words"], asked["doubly_true"], asked["up_to"])
        sums.choose(
            asked["ideal"], asked["reuse"], asked["seed"], wanted or (asked["sort"] and "any")
        )
        return sums
    is_timed = asked["time_limit"] is not None
    if asked["sort"] and asked["limit"] is None and not is_timed:
        raise refusal("there is no last puzzle to wait for", "sort", "give a limit")
    with budget.paused():
        from cpcompile.setter.invention.grids.inventor import GridInventor
    grids = GridInventor(budget, workers, is_timed)
    grids.take(
        **{name: asked[name] for name in ("rules", "like", "size", "vary", "data", "seed")},
        grade=None if wanted == "any" else wanted,
        is_symmetric=asked["symmetric"],
    )
    return grids


def sizes_of(rules: Any) -> "Sizes":
    """The sizes in which puzzles with these rules can be made."""
    from cpcompile.setter.invention.grids.inventor import document_naming
    from cpcompile.setter.invention.grids.setter import sizes_for

    return sizes_for(document_naming(rules, Budget()), Budget())


def finds_of(maker: Maker, limit: int | None, sort: bool) -> Generator[Invention, None, None]:
    def first_ones() -> Generator[Invention, None, None]:
        with closing(maker.results()) as results:
            yield from islice(filter(None, results), limit)

    return easiest_first(first_ones()) if sort else first_ones()
