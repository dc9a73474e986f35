"""A `Decision` in a child process, so that it has a core and a Python lock of its own.

The child gets the `Source`. It reports ten times a second, and so ends soon after its parent.
"""

import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from cpcompile.compiler.frontend.analysis import analyse
from cpcompile.core.budget import Budget
from cpcompile.core.outcome import Row
from cpcompile.engines.instance import EngineOptions, Instance, reference_for
from cpcompile.questions.decision import Decision, Opinion
from cpcompile.runtime.processes import OWN_GROUP
from cpcompile.runtime.threads import POLL_SECONDS

# With -P, a file in the current folder cannot stand in for a module.
_COMMAND = ["-P", "-m", __name__]
_MOST_SLOWDOWN = 4


class Beside:
    """If the child cannot start or dies, `has_failed` says so, and nothing is raised."""

    def __init__(self, instance: Instance, options: EngineOptions) -> None:
        self.opinion: Opinion | None = None
        self.seconds = 0.0
        """The processor time that the child has had."""
        self._ended = threading.Event()
        self._on_finish: Callable[[], None] = lambda: None
        self._process: subprocess.Popen[bytes] | None = None
        job = pickle.dumps((instance.source, instance.supplied, instance.program.settings, options))
        # In a frozen application, the executable is not Python.
        if sys.executable and not getattr(sys, "frozen", False):
            with suppress(OSError):
                self._process = subprocess.Popen(
                    [sys.executable, *_COMMAND],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, sys.path))},
                    **OWN_GROUP,
                )
        self._listener = threading.Thread(target=self._listen, args=[job], daemon=True)
        self._listener.start()

    @property
    def is_finished(self) -> bool:
        return bool(self.opinion and self.opinion.outcome)

    @property
    def has_failed(self) -> bool:
        return self._ended.is_set() and not self.is_finished

    def when_finished(self, action: Callable[[], None]) -> None:
        """It may be called from another thread, and twice."""
        self._on_finish = action
        if self.is_finished:
            action()

    def wait(self, seconds: float, budget: Budget) -> None:
        """Until it ends, or has had so much processor time in all. A busy machine takes longer."""
        deadline = time.monotonic() + _MOST_SLOWDOWN * (seconds - self.seconds)
        while self.seconds < seconds and time.monotonic() < deadline and not budget.is_spent():
            if self._ended.wait(POLL_SECONDS):
                return

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        self._listener.join(10 * POLL_SECONDS)

    def _listen(self, job: bytes) -> None:
        process = self._process
        # A message that was cut short can fail to load in many ways.
        with suppress(Exception):
            if process and process.stdin and process.stdout:
                with process.stdout as reports:
                    with process.stdin as stream:
                        stream.write(job)
                    while not self.is_finished:
                        self.seconds, self.opinion = pickle.load(reports)
                self._on_finish()
        self._ended.set()


def _serve() -> None:
    def report(opinion: Opinion) -> None:
        pickle.dump((time.process_time(), opinion), sys.stdout.buffer)
        sys.stdout.buffer.flush()

    sys.set_int_max_str_digits(0)
    source, supplied, settings, options = pickle.load(sys.stdin.buffer)
    budget, witnesses = Budget(), list[Row]()
    budget.on_tick = lambda: report(Opinion(options.name, witnesses))
    analysis = analyse(source, budget)
    instance = Instance(analysis, reference_for(analysis, budget), supplied, 0.0)
    instance.program.settings = settings
    decision = Decision(instance, options, budget)
    witnesses = decision.witnesses
    decision.decide()
    report(decision.opinion())


if __name__ == "__main__":
    _serve()
