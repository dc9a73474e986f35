"""The engines agree with the oracle on the larger language, and the check can fail."""

from contextlib import suppress

import pytest

import cpcompile
from cpcompile.compiler.frontend import indexing, knowledge
from cpcompile.compiler.frontend.expand import Expander
from cpcompile.compiler.frontend.loops import Loop
from cpcompile.compiler.frontend.values import Misuse
from cpcompile.questions import knowledge as questions
from cpcompile.source.rules import prelude
from tests.differential.arrays.check import ENGINES, check
from tests.differential.arrays.expressions import CLUES, SHAPES
from tests.differential.arrays.generate import nestings_generated

CASES, CHUNK = 150, 50


@pytest.mark.parametrize("first", range(0, CASES, CHUNK))
def test_every_engine_agrees_with_the_oracle(first):
    results = [
        check(seed, ENGINES + ("sat",) * (seed % 4 == 0) + ("jit",) * (seed % 16 == 1))
        for seed in range(first, first + CHUNK)
    ]
    assert sum(result.startswith("agreed") for result in results) >= 0.85 * CHUNK
    assert results.count("agreed on some") >= 0.3 * CHUNK


def test_the_globals_and_the_clues_are_generated_under_not_and_or():
    wanted = {(a, b) for a in ("not", "or") for b in (*SHAPES, *CLUES)}
    wanted |= {("condition", name) for name in prelude()}
    assert wanted <= nestings_generated()


def changed(patch, owner, name, change):
    """`change` gets the method's arguments, and returns the ones to use."""
    method = getattr(owner, name)
    patch.setattr(owner, name, lambda *arguments: method(*change(*arguments)))


def while_only_skips(patch):
    test = Loop._test

    def skipping(self, node, holds, inner):
        run = test(self, node, holds, inner)
        return lambda frame: run(frame) and node.kind != "while"

    patch.setattr(Loop, "_test", skipping)


def loop_stops_early(patch):
    def shortened(self, node, source, *rest):
        def but_the_last(frame):
            items = source(frame)
            with suppress(Misuse):  # The digits of a variable are left whole.
                return self._g.walked(items)[:-1]
            return items

        return self, node, but_the_last, *rest

    changed(patch, Loop, "_for", shortened)


def range_lacks_its_end(patch):
    changed(patch, Expander, "_range", lambda self, low, high: (self, low, self.g.plus(high, -1)))


def branches_swapped(patch):
    changed(
        patch, Expander, "_choice", lambda s, n, parts, at: (s, n, parts[:1] + parts[:0:-1], at)
    )


def arguments_swapped(patch):
    def swapped(self, node, parts, statement):
        return self, node, parts[:1] + parts[:0:-1], statement

    changed(patch, Expander, "_call", swapped)


def variable_index_counts_from_zero(patch):
    def shifted(g, choice, *rest):
        return g, choice._replace(index=g.plus(choice.index, 1)), *rest

    changed(patch, indexing, "_selected_in_each", shifted)


def clue_sees_too_few_candidates(patch):
    def halved(clue, names, rows, *rest):
        return knowledge.learned(clue, names, rows[::2], *rest)

    patch.setattr(questions, "learned", halved)


# Each starts at a seed that is known to show its fault, only to save time.
PLANTS = {
    while_only_skips: 98,
    loop_stops_early: 11,
    range_lacks_its_end: 11,
    branches_swapped: 9,
    arguments_swapped: 36,
    variable_index_counts_from_zero: 1,
    clue_sees_too_few_candidates: 5,
}


@pytest.mark.parametrize("plant", PLANTS)
def test_the_differential_test_catches(plant, monkeypatch):
    plant(monkeypatch)
    with pytest.raises((AssertionError, cpcompile.InternalError)):
        for seed in range(PLANTS[plant], PLANTS[plant] + 2000):
            with suppress(cpcompile.PuzzleError):  # It must be caught as a wrong answer.
                check(seed, ["cpsat"])
