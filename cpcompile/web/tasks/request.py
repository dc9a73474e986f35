"""What a task is given: the page's fields, the puzzle in them, and a way to send messages."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property

from cpcompile.api.engines import Instance
from cpcompile.api.puzzle import Puzzle, instance_of
from cpcompile.core.budget import Budget
from cpcompile.core.outcome import Progress
from cpcompile.source.editing import document_of_text, written_out
from cpcompile.source.model import Document
from cpcompile.web import wire
from cpcompile.web.folder import Folder


class Request(wire.Fields):
    def __init__(
        self, line: bytes, folder: Folder, stop: Budget, send: Callable[[bytes], None]
    ) -> None:
        super().__init__(line)
        self.folder, self._send = folder, send
        self.seconds = self.required("seconds", float)
        self.budget = Budget(self.seconds, parent=stop)

    def tell(self, **message: object) -> None:
        self._send(wire.encoded(message))

    @property
    def text(self) -> str:
        return self.required("text", str)

    @cached_property
    def document(self) -> Document:
        """The editor's text, as if it were saved at `path`. It is never taken for a file's name."""
        path = self.folder.place(self.optional("path", str) or "Untitled.prb")
        document = document_of_text(self.text, path)
        return replace(
            document, name=self.optional("name", str) or document.name, within=self.folder.root
        )

    def write_out(self) -> None:
        """Before a change to the text: a link or a bare grid becomes a puzzle with data blocks."""
        self.use_text(written_out(self.text, self.document, self.budget))

    def use_text(self, text: str) -> None:
        self.given["text"] = text
        for outdated in ("document", "instance"):
            vars(self).pop(outdated, None)

    @cached_property
    def instance(self) -> Instance:
        return instance_of(self.document, {}, self.budget)

    @property
    def puzzle(self) -> Puzzle:
        return Puzzle(self.instance)

    def progress(self, progress: Progress) -> None:
        self.tell(progress=progress)
