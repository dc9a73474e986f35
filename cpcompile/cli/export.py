"""The commands that only print: `export`, `convert`, `show` and `examples`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

import cpcompile
from cpcompile.api.exports import WRITERS, Format, Stage, cautions
from cpcompile.api.puzzle import Puzzle, instance_of, pasted_text
from cpcompile.cli import options
from cpcompile.cli.exits import command
from cpcompile.cli.terminal import say, say_json, warn
from cpcompile.core.diagnostics import Diagnostic
from cpcompile.core.tables import table
from cpcompile.runtime.files import write_atomically

Output = Annotated[
    Path | None,
    typer.Option("-o", "--output", metavar="FILE", help="Write here, not to standard output."),
]
FormatOption = Annotated[
    Format | None, typer.Option(help="The format. By default, -o's extension decides.")
]
Force = Annotated[bool, typer.Option("--force", help="Overwrite the file if it exists.")]
StageOption = Annotated[Stage, typer.Option(help="The stage to print.")]


def examples(json: options.Json = False) -> None:
    """Other commands take an example's name in place of a file."""
    with command():
        rows = [
            (name, cpcompile.load(path).title, str(path))
            for name, path in cpcompile.examples().items()
        ]
        if json:
            for name, title, path in rows:
                say_json({"name": name, "title": title, "file": path})
        else:
            say(*table([row[:2] for row in rows]))


@options.with_settings
def export(
    context: typer.Context,
    file: options.File = None,
    text: options.Text = None,
    format: FormatOption = None,
    output: Output = None,
) -> None:
    with command():
        chosen = format or _format_of(output)
        if chosen == "cpsat-binary" and output is None and sys.stdout.isatty():
            raise typer.BadParameter("a binary format needs -o FILE, or a pipe")
        puzzle = _read(context, file, text)
        document = instance_of(puzzle).source.document
        if output and document.path and output.exists() and output.samefile(document.path):
            raise typer.BadParameter("this is the puzzle's own file", param_hint="-o")
        with cautions() as messages:
            model = cpcompile.export(puzzle, chosen)
        for message in messages:
            warn(str(Diagnostic("warning", message, document.name)))
        _deliver(model if isinstance(model, bytes) else model.encode(), output, overwrite=True)


@options.with_settings
def convert(
    context: typer.Context,
    file: options.File = None,
    text: options.Text = None,
    output: Output = None,
    force: Force = False,
) -> None:
    with command():
        puzzle = _read(context, file, text)
        pasted = pasted_text(puzzle)
        _deliver(pasted.encode() if pasted else cpcompile.convert(puzzle), output, overwrite=force)


@options.with_settings
def show(
    context: typer.Context,
    file: options.File = None,
    text: options.Text = None,
    stage: StageOption = "source",
) -> None:
    with command():
        say(cpcompile.show(_read(context, file, text), stage))


def _read(context: typer.Context, file: str | None, text: list[str] | None) -> Puzzle:
    return options.read(options.one_input(file, text), context)


def _format_of(output: Path | None) -> Format:
    for name, writer in WRITERS.items():
        if output and output.suffix.lower() in writer.extensions:
            return name
    known = ", ".join(writer.extensions[0] for writer in WRITERS.values())
    raise typer.BadParameter(f"give --format, or -o with one of these extensions: {known}")


def _deliver(data: bytes, output: Path | None, overwrite: bool) -> None:
    if output and str(output) != "-":
        write_atomically(output, data, overwrite)
    else:
        sys.stdout.buffer.write(data)
