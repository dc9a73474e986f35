"""A real server to talk to, and a real browser. The benchmark uses them too."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import psutil
import pytest

from cpcompile.core.budget import Budget
from cpcompile.web.folder import Folder
from cpcompile.web.tasks.request import Request
from cpcompile.web.worker import answer
from tests.helpers import ROOT

PATIENCE_SECONDS = 60
QUIET_BROWSER = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-gpu",
]
_WITH_LIMITS = """
import json, pathlib, sys
from cpcompile.web import jobs, server
limits = jobs.Limits(**json.loads(sys.argv[2]))
server.serve(pathlib.Path(sys.argv[1]), "127.0.0.1", 0, limits, lambda url: print(url, flush=True))
"""


class Workbench:
    """`cpcompile serve`, or the same with some of its limits changed."""

    def __init__(self, folder, **limits):
        self.folder = folder
        arguments = ["-m", "cpcompile", "serve", folder, "--port", "0", "--no-open"]
        if limits:
            arguments = ["-c", _WITH_LIMITS, folder, json.dumps(limits)]
        self.process = subprocess.Popen(
            [sys.executable, *arguments], cwd=ROOT, stdout=subprocess.PIPE, text=True
        )
        self.url = self.process.stdout.readline().strip()
        self.port = urlsplit(self.url).port

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.communicate()

    def workers(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def is_at_rest(self):
        """Whether its processes use no processor time, as none can while it searches."""

        def used():
            return {each.pid: sum(each.cpu_times()[:2]) for each in self.workers()}

        try:
            before = used()
            time.sleep(0.3)
            return used() == before
        except psutil.NoSuchProcess:
            return False

    def request(self, path, body=None, **headers):
        """A GET, or with a body a POST. Closing the response closes its connection."""
        connection = HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
        headers = {"Content_Type": "application/json", "Connection": "close", **headers}
        connection.request(
            "GET" if body is None else "POST",
            path,
            json.dumps(body) if isinstance(body, dict) else body,
            {name.replace("_", "-"): value for name, value in headers.items()},
        )
        return connection.getresponse()

    def status(self, path, body=None, **headers):
        with self.request(path, body, **headers) as response:
            return response.status

    def call(self, route, **fields):
        with self.request(f"/private/{route}", fields) as response:
            return response.status, json.load(response)

    @contextmanager
    def job(self, task, **fields):
        """The job's messages as they come. Leaving the block is like closing the page."""
        with self.request("/private/job", {"task": task, **fields}) as response:
            yield map(json.loads, response)

    def ending(self, task, **fields):
        with self.job(task, **fields) as messages:
            return list(messages)[-1]

    def result(self, task, **fields):
        ending = self.ending(task, **fields)
        assert "result" in ending, ending
        return ending["result"]


def task(name, folder=ROOT / "problems", **fields):
    """A task's result or its error, from this process. That is quicker than a server."""
    request = Request(
        json.dumps({"task": name, "seconds": PATIENCE_SECONDS, **fields}).encode(),
        Folder(folder),
        Budget(),
        lambda message: None,
    )
    (ending,) = json.loads(answer(request)).values()
    return ending


def eventually(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def require(program, package):
    if not (shutil.which(program) and importlib.util.find_spec(package)):
        reason = f"these browser tests need the program {program} and the package {package}"
        (pytest.fail if os.environ.get("CPCOMPILE_NEEDS_TOOLS") else pytest.skip)(reason)


@contextmanager
def chromium(*flags):
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=[*QUIET_BROWSER, *flags])


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()
