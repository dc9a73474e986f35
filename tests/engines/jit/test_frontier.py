"""Counts that no search could visit. The figures are from the OEIS, or from formulas."""

import math
from fractions import Fraction
from itertools import product

import pytest

import cpcompile
from cpcompile.engines.jit.frontier import sweep
from cpcompile.engines.jit.frontier.sweep import Sweep
from cpcompile.engines.jit.run import choice
from tests import grids
from tests.differential.check_methods import only

LINES = "let a[{0}, {0}] in {1}\nfor line in lines(a)"
TOUR = (
    "let next[36] in 1..36; circuit(next)\nfor a in 1..36: next[a] in [b for b in 1..36 if "
    "abs((a - 1) div 6 - (b - 1) div 6) + abs((a - 1) mod 6 - (b - 1) mod 6) = 1]"
)


def is_near(one, other):
    return abs(one - other) < 2


def count(text, **options):
    outcome = cpcompile.count(text, engine="jit", time_limit=120, **options)
    assert outcome.complete
    return outcome


@pytest.mark.parametrize(
    ("grid", "published"),
    [
        pytest.param(grids.apart(12), 162_481_813_349_792_588_536_582_997, id="A006506"),
        pytest.param(grids.apart(8, grids.KING), 1_355_115_601, id="A063443"),
        pytest.param(grids.apart(8, grids.KNIGHT), 101_693_175_442, id="A141243"),
        pytest.param(grids.dominoes(12), 53_060_477_521_960_000, id="A004003"),
        pytest.param(grids.matchings(8), 179_788_343_101_980_135, id="A028420"),
        pytest.param(grids.two_factors(8), 360_783_593, id="A222202"),
        pytest.param(grids.colourings(8), 40_724_629_633_188, id="A068253"),
        pytest.param(grids.line_sums(10, 5), 6_736_218_287_430_460_752, id="A058527"),
        pytest.param(grids.regular_graphs(12, 3), 11_555_272_575, id="A002829"),
        pytest.param(grids.latin_squares(7), 61_479_419_904_000, id="A002860"),
        pytest.param(grids.sudoku_grids(2, 4), 29_136_487_207_403_520, id="Sudoku 8x8"),
    ],
)
def test_published_counts_with_shuffled_lines(grid, published):
    outcome = count(grid.text(seed=1))
    assert outcome.count == published
    # A poor order would make many times as many states.
    assert outcome.trials < 5_000_000


@pytest.mark.parametrize(
    ("text", "published"),
    [
        pytest.param(
            "let a[9, 8], d[8, 9] in 0..1; loop(a, d)", 2_318_527_339_461_265, id="A140517"
        ),
        pytest.param("let a[6, 6] in 0..1; connected(a, 1)", 1 + 1_732_082_741, id="A059525"),
        pytest.param(TOUR, 2 * 1_072, id="A003763"),
        pytest.param(LINES.format(7, "0..1") + ": sum(line) mod 2 = 0", 2**36, id="even lines"),
        pytest.param(
            LINES.format(7, "0..1") + ": max(line) = 1",
            sum((-1) ** k * math.comb(7, k) * (2 ** (7 - k) - 1) ** 7 for k in range(8)),
            id="no empty line",
        ),
        pytest.param(
            LINES.format(6, "0..6") + ", two in windows(line, 2): two[1] <= two[2]",
            math.prod(Fraction(i + j + 7, i + j + 1) for i in range(6) for j in range(6)),
            id="plane partitions",
        ),
        pytest.param(
            LINES.format(7, "-1..1")
            + ":\n  sum(line) = 1\n  for k in 1..6: 0 <= sum(line[1..k]) <= 1",
            218_348,
            id="A005130",
        ),
        pytest.param("let a[50] in 0..1; runs(a, [3, 1, 4, 1, 5])", math.comb(37, 5), id="runs"),
    ],
)
def test_published_counts_in_arrays(text, published):
    assert count(text).count == published


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let A in 1..10^12; A != 5", 10**12 - 1),
        ("let A, B in 1..10^40; let C in 1..9; C * C > 50", 2 * 10**80),
        ("let A, B in 0..10^18; A + B = 10^18; A mod 7 = 3", (10**18 - 3) // 7 + 1),
        ("let A in 1..10^18; A mod 1000000007 = 5", (10**18 - 5) // 1_000_000_007 + 1),
        (
            "let A in 1..10^12; digitsum(A) = 50",
            sum((-1) ** k * math.comb(12, k) * math.comb(61 - 10 * k, 11) for k in range(6)),
        ),
        ("let a[20] in 0..10^6; sum(a) = 10^6", math.comb(10**6 + 19, 19)),
        ("let a[20] in 5..10^6; sum(a) <= 10^6", math.comb(10**6 - 80, 20)),
        ("let A, B, C in 0..10^12; A + B + C = 10^12 + 1", math.comb(10**12 + 3, 2) - 3),
        ("let A in 1..10^12; A mod 3 = 2; let B, C in 1..5000; B * C = 720", 30 * (10**12 // 3)),
        ("let A, B, C in 1..10^30; A < B < C", math.comb(10**30, 3)),
        ("let A, B, C in 1..10^30; A <= B <= C; A + B + C = 10^30", (10**60 + 6) // 12),
        ("let A, B in 1..10^15; abs(A - B) > 1000", (10**15 - 1000) * (10**15 - 1001)),
        ("let A in -10^12..10^12; A mod 10 = -3 or A > 10^12 - 5", 10**11 + 5),
        ("values: 1-1000000000; variables: A, B, C; A > B", math.perm(10**9, 3) // 2),
    ],
)
def test_long_ranges_are_not_walked(text, expected):
    outcome = count(text)
    assert (outcome.count, outcome.trials < 1_000_000) == (expected, True)


def test_a_layer_that_is_dealt_among_threads_has_counts_of_many_words():
    """Hard squares on a strip, against a plain transfer matrix."""
    width, height = 12, 30
    rows = [row for row in range(1 << width) if not row & row >> 1]
    ways = dict.fromkeys(rows, 1)
    fitting = {row: [other for other in rows if not other & row] for row in rows}
    for _ in range(height - 1):
        ways = {row: sum(map(ways.get, fitting[row])) for row in rows}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sweep, "_LARGEST_WHOLE", 100)
        patch.setattr(sweep, "_BUCKET", 50)
        assert count(grids.apart(height, width=width).text(), workers=3).count == sum(ways.values())


def test_past_the_bound_on_memory_states_wait(monkeypatch):
    bound, held, advance = 600_000, [], Sweep.advance

    def watched(self, quota):
        advance(self, quota)
        held.append((sum(block.size for block in self.blocks), len(self.blocks)))

    monkeypatch.setattr(Sweep, "advance", watched)
    monkeypatch.setattr(sweep, "MOST_BYTES", bound)
    monkeypatch.setattr(sweep, "_LEAST_ROOM", 10_000)
    monkeypatch.setattr(sweep, "_LARGEST_WHOLE", 1_000)
    monkeypatch.setattr(sweep, "_BUCKET", 500)
    with only("frontier"):
        assert count(grids.line_sums(8, 4).text(), symmetry=False).count == 116_963_796_250
    assert max(blocks for _, blocks in held) > 1
    assert max(size for size, _ in held) < 2 * bound


def test_a_sweep_that_explodes_soon_gives_way_to_a_search():
    outcome = count("let a[70] in 1..70; distinct(a)")
    assert (outcome.count, outcome.trials < 20_000_000) == (math.factorial(70), True)


@pytest.mark.parametrize("smallest", [choice._SMALLEST_GRID, 99], ids=["at once", "after loops"])
def test_a_small_grid_is_swept_though_the_loops_look_short(smallest, monkeypatch):
    monkeypatch.setattr(choice, "_SMALLEST_GRID", smallest)
    rows = [row for row in product(range(6), repeat=5) if all(map(is_near, row, row[1:]))]
    fitting = {row: [other for other in rows if all(map(is_near, row, other))] for row in rows}
    ways = dict.fromkeys(rows, 1)
    for _ in range(4):
        ways = {row: sum(map(ways.get, fitting[row])) for row in rows}
    outcome = count(LINES.format(5, "0..5") + ", two in windows(line, 2): abs(two[1] - two[2]) < 2")
    assert (outcome.count, outcome.trials < 5_000_000) == (sum(ways.values()), True)


def test_a_sweep_that_gets_no_memory_gives_way_to_a_search(monkeypatch):
    def refuse(*_):
        raise MemoryError

    monkeypatch.setattr(Sweep, "advance", refuse)
    assert count(grids.dominoes(6).text()).count == 6_728


def test_a_stopped_sweep_reports_progress_and_a_lower_bound():
    reports, cancel = [], cpcompile.Cancel()

    def watch(progress):
        reports.append(progress)
        if progress.count and progress.share:
            cancel.set()

    text = "let a[28, 28] in 0..1\nfor line in lines(a), two in windows(line, 2): sum(two) <= 1"
    outcome = cpcompile.count(text, engine="jit", progress=watch, cancel=cancel, time_limit=120)
    assert (outcome.complete, outcome.status) == (False, "multiple")
    assert 10**20 < outcome.count < 1.51**784 * 1.07**112
    assert 0 < reports[-1].share < 1


def test_the_plan_shows_the_order_of_a_sweep():
    lines = cpcompile.show("let a[3, 3], b[2, 4] in 0..1; loop(a, b)", "jit").split("\n")
    assert lines[0].startswith("# a sweep of 17 steps")
    assert "".join(lines[2:]).count("[") == 17
    small = cpcompile.show(LINES.format(4, "0..1") + ": sum(line) = 2", "jit")
    assert small.startswith("# a sweep of 16 steps")
