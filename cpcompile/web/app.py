"""The server's routes. They are private to the page, and may change in any release."""

import mimetypes
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import get_args

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

from cpcompile import __version__, examples, genres
from cpcompile.api.engines import EngineName
from cpcompile.api.exports import WRITERS, Stage
from cpcompile.api.puzzle import document_of
from cpcompile.core.budget import Budget
from cpcompile.core.limits import MAX_FILE_BYTES
from cpcompile.source import grammar
from cpcompile.source.editing import outline, rules_named, text_of
from cpcompile.source.rules import example_of
from cpcompile.web import wire
from cpcompile.web.folder import PICTURES, ChangedOnDisk, Folder
from cpcompile.web.jobs import Job, Jobs
from cpcompile.web.tasks import TASKS

# Room for the largest puzzle, with the escapes that JSON adds.
MAX_REQUEST_BYTES = MAX_FILE_BYTES * 3 // 2
_DEFAULT_SECONDS = 60.0
_JSON = "application/json"
_GRAMMAR = {
    "brackets": grammar.BRACKETS,
    "raised_digits": grammar.RAISED_DIGITS,
    "signs": list(grammar.OPERATOR_SIGNS),
    "operator_words": (*grammar.OPERATOR_WORDS, *grammar.LATER_OPERATOR_WORDS),
    "keywords": (*grammar.KEYWORDS, *grammar.LATER_KEYWORDS),
    "block_keywords": grammar.BLOCK_KEYWORDS,
    "quoted": grammar.QUOTED.pattern,
}


def application(folder: Folder, jobs: Jobs) -> Starlette:
    # On Windows the registry may call these plain text, and a browser then refuses them.
    mimetypes.add_type("text/javascript", ".js")
    mimetypes.add_type("text/css", ".css")

    def catalogue(_: wire.Fields) -> dict[str, object]:
        files, is_whole = folder.listing()
        return {
            "version": __version__,
            "folder": str(folder.root),
            "files": files,
            "listed_all": is_whole,
            "examples": _example_titles(),
            "genres": _genres(),
            "grammar": _GRAMMAR,
            "engines": get_args(EngineName),
            "stages": get_args(Stage),
            "formats": {name: writer.extensions[0] for name, writer in WRITERS.items()},
        }

    def open_file(fields: wire.Fields) -> dict[str, object]:
        if (name := fields.optional("example", str)) is not None:
            shipped = examples() | {each: path for each in _genres() if (path := example_of(each))}
            if name not in shipped:
                raise FileNotFoundError(f"there is no example called '{name}'")
            return {"text": text_of(shipped[name].read_bytes(), name), "version": None}
        text, version = folder.read(fields.required("path", str))
        is_known = version == fields.optional("known", str)
        return {"text": None if is_known else text, "version": version}

    def save_file(fields: wire.Fields) -> dict[str, object]:
        name, text = fields.required("path", str), fields.required("text", str)
        return {"version": folder.save(name, text, fields.optional("version", str))}

    def picture(request: Request) -> Response:
        name = request.query_params.get("path", "")
        data = folder.contents(name, PICTURES)
        return Response(data, media_type=PICTURES[folder.place(name, PICTURES).suffix.lower()])

    async def start_job(request: Request) -> Response:
        fields = wire.Fields(await request.body())
        if (task := TASKS.get(fields.required("task", str))) is None:
            raise ValueError("there is no such task")
        seconds = fields.optional("seconds", float)
        seconds = _DEFAULT_SECONDS if seconds is None else seconds
        is_resumable = bool(fields.optional("resumable", bool))
        return _JobStream(jobs.start(fields.given, seconds, task.is_quick, is_resumable))

    async def resume_job(request: Request) -> Response:
        return _JobStream(jobs.find(wire.Fields(await request.body()).required("job", str)))

    async def stop_job(request: Request) -> Response:
        jobs.stop(wire.Fields(await request.body()).required("job", str))
        return Response(b"{}", media_type=_JSON)

    return Starlette(
        routes=[
            _folder_route("/private/catalogue", folder, catalogue),
            _folder_route("/private/open", folder, open_file),
            _folder_route("/private/save", folder, save_file),
            Route("/private/picture", picture),
            Route("/private/job", start_job, methods=["POST"]),
            Route("/private/resume", resume_job, methods=["POST"]),
            Route("/private/stop", stop_job, methods=["POST"]),
            Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
        ],
        exception_handlers=dict.fromkeys(
            (ValueError, OSError, RecursionError, ChangedOnDisk, ClientDisconnect), _refusal
        ),
        max_body_size=MAX_REQUEST_BYTES,
    )


class _JobStream(StreamingResponse):
    """A job's messages. The job is told when the page stops listening."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.messages(), media_type="application/x-ndjson")
        self._job = job

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # From ASGI 2.4 on, Starlette would notice a closed page only at the job's next message.
        watchful = {**scope, "asgi": {**scope["asgi"], "spec_version": "2.3"}}
        with self._job.listened_to():
            await super().__call__(watchful, receive, send)


def _folder_route(
    path: str, folder: Folder, answer: Callable[[wire.Fields], dict[str, object]]
) -> Route:
    async def endpoint(request: Request) -> Response:
        fields = wire.Fields(await request.body())
        # A window may outlive its server, and the next one on this port may have another folder.
        if (meant := fields.optional("folder", str)) not in (None, str(folder.root)):
            raise ValueError(
                f"this page is for {meant}, but the workbench now serves {folder.root}"
            )
        result = await run_in_threadpool(answer, fields)
        return Response(wire.encoded(result), media_type=_JSON)

    return Route(path, endpoint, methods=["POST"])


def _refusal(_: Request, error: Exception) -> Response:
    if isinstance(error, ChangedOnDisk):
        return Response(
            wire.failure(str(error), conflict={"version": error.version}), 409, {}, _JSON
        )
    codes: dict[type, int] = {PermissionError: 403, FileNotFoundError: 404}
    return Response(wire.failure(str(error)), codes.get(type(error), 400), media_type=_JSON)


@cache
def _genres() -> dict[str, dict[str, object]]:
    """A variant is called by its example's title, which names the genre that it adds to."""
    return {
        name: {
            "title": outline(example, Budget()).settings.title,
            "own_title": genre.title,
            "description": genre.description,
            "rules": ", ".join(each.text for each in rules_named(example, Budget())),
        }
        for name, genre in genres().items()
        for example in [document_of(genre.example)]
    }


@cache
def _example_titles() -> dict[str, str]:
    return {
        name: outline(document_of(path), Budget()).settings.title
        for name, path in examples().items()
    }
