"""A worker process. It runs the server's requests one at a time, and writes back their messages."""

import gc
import os
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from queue import SimpleQueue
from typing import BinaryIO

import psutil  # type: ignore[import-untyped]

from cpcompile.core.budget import Budget, Stopped
from cpcompile.core.diagnostics import EngineError, InternalError, PuzzleError
from cpcompile.runtime.processes import private_stdin
from cpcompile.web import wire
from cpcompile.web.folder import Folder
from cpcompile.web.tasks import TASKS
from cpcompile.web.tasks.marks import marks
from cpcompile.web.tasks.request import Request

# A process that has grown past this is replaced, so that no job pays for an earlier one.
_MOST_MEMORY_KEPT = 400 << 20
_THREAD_WAIT_SECONDS = 0.1
_LISTENER = "listener"

Requests = SimpleQueue[tuple[bytes, Budget]]


def main() -> None:
    sys.set_int_max_str_digits(0)
    # Whatever a library prints must not be taken for a message.
    output = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())

    def send(message: bytes) -> None:
        try:
            output.write(message)
            output.flush()
        except OSError:
            os._exit(0)

    folder, requests = Folder(Path(sys.argv[1])), Requests()
    threading.Thread(
        target=_listen, args=[private_stdin(), requests], name=_LISTENER, daemon=True
    ).start()
    chores = _warming_up()
    while True:
        while chores and requests.empty():
            chores.pop(0)()
        line, stop = requests.get()
        send(answer(Request(line, folder, stop, send)))
        if not _is_as_new():
            os._exit(0)
        send(wire.READY)


def _listen(server: BinaryIO, requests: Requests) -> None:
    stop = Budget()
    for line in server:
        if line == wire.STOP:
            stop.interrupted = True
        else:
            stop = Budget()
            requests.put((line, stop))
    os._exit(0)  # The server has gone, however it went.


def _warming_up() -> list[Callable[[], object]]:
    """In small steps, since a request may come at any moment."""
    return [
        lambda: import_module("sympy"),
        lambda: import_module("cpcompile.engines.cpsat.engine"),
        lambda: import_module("cpcompile").verify("A + B = 3; A * B = 2; A < B"),
        lambda: import_module("cpcompile.engines.jit.engine"),
        gc.freeze,
    ]


def answer(request: Request) -> bytes:
    """The last message of its job."""
    try:
        task = TASKS[request.required("task", str)]
        module = import_module(f"cpcompile.web.tasks.{task.module}")
        return wire.encoded({"result": getattr(module, task.function)(request)})
    except PuzzleError as error:
        found = marks(error.diagnostics, request)
        return wire.failure(error.diagnostics[0].message, marks=found)
    except (ValueError, EngineError, OSError) as error:
        return wire.failure(str(error))
    except Stopped as stop:
        cause = " by the time limit" if stop.reason == "time limit" else ""
        return wire.failure(f"stopped{cause} before there was an answer", stopped=True)
    except MemoryError:
        return wire.failure("out of memory", stopped=True)
    except Exception as error:
        detail = error if isinstance(error, InternalError) else f"{type(error).__name__}: {error}"
        return wire.failure(f"{detail}\nThis is a fault in cpcompile, not in the puzzle.")


def _is_as_new() -> bool:
    """A solver's thread that was slow to stop would run on beside the next job."""
    for thread in threading.enumerate():
        if thread is not threading.main_thread() and thread.name != _LISTENER:
            thread.join(_THREAD_WAIT_SECONDS)
            if thread.is_alive():
                return False
    return bool(psutil.Process().memory_info().rss < _MOST_MEMORY_KEPT)


if __name__ == "__main__":
    main()
