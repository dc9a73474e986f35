"""One try at a puzzle: make a draft, mend it until it has one solution, and thin out its clues."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from cpcompile.compiler.frontend.statements import GroundRule
from cpcompile.core.diagnostics import PuzzleError
from cpcompile.setter.deduction.deducer import GRADES, Difficulty, Grade
from cpcompile.setter.deduction.techniques import CASES
from cpcompile.setter.invention.grids.bench import Bench, Steps, conditions_of, doubt_of, steps_of
from cpcompile.setter.invention.grids.drafts import Clue, Draft, Maker
from cpcompile.setter.invention.grids.entries import Place, Values, place_of
from cpcompile.setter.invention.grids.model import Assignment, Conflict, Undecided
from cpcompile.setter.invention.grids.solutions import EFFORT, blamed
from cpcompile.setter.invention.grids.thinning import Thinning

_GUIDING = GRADES["medium"]
"""Steps below this cost are quick to find, so they measure how far a draft is from unique."""
_MUCH_NEARER = 0.85
_AMBIGUOUS = 1e6
"""A draft with several solutions is further from sound than any with one."""
_VAGUE, _MANY_DIFFERING = 2e6, 20
"""Where so many variables differ, a small change leaves as many. The candidates left show more."""
_LEAST_PATIENCE, _DETOUR, _WANDERINGS_FOR_A_VARIABLE = 40, 3, 5


class Band(NamedTuple):
    """The scores that are wanted."""

    low: float
    high: float

    @staticmethod
    def of(grade: Grade | None) -> "Band":
        """With no grade, any puzzle that needs no suppositions inside suppositions."""
        if grade is None:
            return Band(0, CASES)
        return Band(
            max([0, *(top for top in GRADES.values() if top < GRADES[grade])]), GRADES[grade]
        )


class Trial(NamedTuple):
    """A draft with all of its clues, and what came of it."""

    draft: Draft
    doubts: Sequence[Place]
    """Where it should be changed. There is nowhere if it has one solution, and is easy enough."""
    distance: float = math.inf
    data: Values = {}  # noqa: RUF012
    groups: Sequence[list[Clue]] = ()
    solution: Assignment = {}  # noqa: RUF012
    score: float = 0

    @property
    def is_sound(self) -> bool:
        return self.distance == 0


class Search:
    """`own_steps` takes the steps of the data's own text, which has the last word on its grade."""

    def __init__(
        self,
        maker: Maker,
        bench: Bench,
        band: Band,
        own_steps: Callable[[Values, Assignment], Steps],
        rng: Random,
    ) -> None:
        self._maker, self._bench, self._band, self._rng = maker, bench, band, rng
        self._own_steps = own_steps
        self._odds = {k: [1, 2] for k, step in enumerate(maker.steps) if step.can_vary}
        """How often changing each step has helped, and how often it was tried."""
        self._too_hard = math.inf
        self._complaint: str | None = None
        self._is_any_taken = False

    @property
    def complaint(self) -> str | None:
        """What the rules last had against a draft, if they took none."""
        return None if self._is_any_taken else self._complaint

    def run(self, sample: Assignment | None) -> tuple[Values, Difficulty] | None:
        """The puzzle that came nearest to the band. `sample` is the sample's solution."""
        self._bench.restart()
        trial = self._mended(self._tried(self._maker.fresh(self._rng), False), False)
        if sample and not trial.is_sound:
            trial = self._wandered(sample)
        if trial.is_sound and trial.groups:
            if found := self._thinned(trial):
                return found
            trial = self._mended(self._tried(trial.draft, True), True)
            return self._thinned(trial) if trial.is_sound else None
        if not trial.is_sound:
            return None
        trial = self._hardened(trial)
        steps = self._own_steps(trial.data, trial.solution)
        return None if steps.open else (trial.data, steps.difficulty)

    def _thinned(self, trial: Trial) -> tuple[Values, Difficulty] | None:
        thinning = Thinning(self._bench, trial.data, trial.groups, trial.solution, self._rng)
        return thinning.run(*self._band, self._own_steps)

    def _mended(self, trial: Trial, is_graded: bool, patience: int = 0) -> Trial:
        """Change it where it is in doubt, and keep each change that leaves no more doubt."""
        idle = 0
        while not trial.is_sound and trial.doubts and idle < (patience or self._patience(trial)):
            step, draft = self._varied(trial.draft, self._rng.choice(trial.doubts))
            new = self._tried(draft, is_graded, trial) if draft else None
            if is_better := new is not None and new.distance < trial.distance:
                self._odds[step][0] += 1
            idle = 0 if is_better else idle + 1
            if new and new.doubts is not None and new.distance <= trial.distance:
                trial = new if new.doubts or new.is_sound else trial
        return trial

    def _wandered(self, sample: Assignment) -> Trial:
        """Go from the sample through sound drafts, until much of the solution is new."""
        trial = self._mended(self._tried(self._maker.like_sample(self._rng), False), False)
        (commonest, _), *_ = Counter(sample.values()).most_common(1)
        telling = [name for name, value in sample.items() if value != commonest] or list(sample)
        for _ in range(_WANDERINGS_FOR_A_VARIABLE * len(sample) if trial.is_sound else 0):
            same = [name for name in telling if trial.solution.get(name) == sample[name]]
            if 2 * len(same) <= len(telling):
                break
            _, draft = self._varied(trial.draft, place_of(self._rng.choice(same)))
            if draft and (new := self._tried(draft, False, trial, True)).solution:
                new = self._mended(new, False, _DETOUR)
                trial = new if new.is_sound else trial
        return trial

    def _hardened(self, trial: Trial) -> Trial:
        """Change it anywhere, and keep each change that leaves it sound and no easier."""
        places, idle = list(map(place_of, trial.solution)), 0
        while trial.score < self._band.low and idle < self._patience(trial):
            step, draft = self._varied(trial.draft, self._rng.choice(places))
            new, idle = self._tried(draft, True, trial) if draft else None, idle + 1
            if new and new.is_sound and new.score >= trial.score:
                if new.score > trial.score:
                    self._odds[step][0], idle = self._odds[step][0] + 1, 0
                trial = new
        return trial

    def _patience(self, trial: Trial) -> int:
        return max(len(trial.solution), _LEAST_PATIENCE) if trial.solution else 3 * _LEAST_PATIENCE

    def _varied(self, draft: Draft, at: Place) -> tuple[int, Draft | None]:
        self._bench.budget.check()
        if not (
            odds := {k: wins / n for k, (wins, n) in self._odds.items() if k < len(draft.made)}
        ):
            return 0, None
        (step,) = self._rng.choices(list(odds), list(odds.values()))
        self._odds[step][1] += 1
        new = self._maker.varied(draft, step, at, self._rng)
        return step, new if len(new.made) > step else None

    def _tried(
        self, draft: Draft, is_graded: bool, last: Trial | None = None, is_lenient: bool = False
    ) -> Trial:
        """If it has clues to thin out, and `is_graded` is false, one solution is enough."""
        if draft.unfit:
            self._complaint = draft.unfit.complaint or self._complaint
            return Trial(draft, draft.unfit.places)
        data, groups = self._maker.fullest(draft)
        bench = self._bench
        try:
            rules = bench.rules(data, checks=True)
        except PuzzleError as error:
            self._complaint = error.diagnostics[0].message
            return Trial(draft, ())
        self._is_any_taken = True
        model, conditions, differing = bench.model, conditions_of(rules), list[str]()
        worst = last.distance if last else math.inf
        vagueness = self._vagueness(rules) if _VAGUE <= worst < math.inf else 0
        if vagueness > worst:
            return Trial(draft, ())
        try:
            wishes = [each for each in draft.solution.items() if each[0] in model.variables]
            solution = model.solution(conditions, wishes, EFFORT)
            for names in model.rivals(conditions, solution, EFFORT):
                if _AMBIGUOUS + len(differing := differing + names) > worst and not is_lenient:
                    return Trial(draft, ())
                if len(differing) > _MANY_DIFFERING and worst >= _VAGUE and not groups:
                    distance = vagueness or self._vagueness(rules)
                    doubts = list(map(place_of, differing))
                    return Trial(draft, doubts, distance, data, groups, solution)
        except Conflict as conflict:
            is_wanted = not (last and last.solution)
            return Trial(draft, blamed(model, conflict) if is_wanted else ())
        except Undecided:
            return Trial(draft, ())
        trial = Trial(draft, (), 0, data, groups, solution)
        if differing:
            doubts = list(map(place_of, differing))
            return trial._replace(doubts=doubts, distance=_AMBIGUOUS + len(differing))
        return trial if groups and not is_graded else self._graded(trial, rules, worst)

    def _vagueness(self, rules: list[GroundRule]) -> float:
        return _VAGUE + doubt_of(self._bench.book(rules), _GUIDING)

    def _graded(self, trial: Trial, rules: list[GroundRule], worst: float) -> Trial:
        """Slow steps are tried only if the quick ones get much further than at the last failure."""
        high = self._band.high
        steps = quick = steps_of(self._bench.book(rules), trial.solution, min(high, _GUIDING))
        # Of drafts that the steps finish with too high a score, the lower scores are nearer.
        distance = quick.doubt + 1 if quick.open else 1 - 1 / (2 + quick.difficulty.score)
        if quick.open and high > _GUIDING and (distance < self._too_hard or not worst):
            steps = self._own_steps(trial.data, trial.solution)
            self._too_hard = distance * _MUCH_NEARER if worst else self._too_hard
        if steps.are_within(high):
            return trial._replace(score=steps.difficulty.score)
        doubts = list(map(place_of, quick.open or trial.solution))
        return trial._replace(doubts=doubts, distance=distance)
