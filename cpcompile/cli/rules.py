"""The `rules` command."""

import textwrap
from typing import Annotated

import typer

from cpcompile.api.rules import Genre, genre, genres
from cpcompile.cli import options
from cpcompile.cli.exits import command
from cpcompile.cli.terminal import say, say_json
from cpcompile.core.diagnostics import did_you_mean, shortened
from cpcompile.core.tables import table
from cpcompile.source.grids.links import games_for, rules_of_game
from cpcompile.source.rules import example_of, shipped_name

Name = Annotated[str | None, typer.Argument(metavar="NAME", help="A genre or a variant.")]
Example = Annotated[bool, typer.Option("--example", help="Print only its example, to save.")]
Source = Annotated[bool, typer.Option("--source", help="Print only its rules, to save and change.")]

_WIDTH = 100


def rules(
    name: Name = None, example: Example = False, source: Source = False, json: options.Json = False
) -> None:
    """Try: cpcompile rules hitori, and then: cpcompile solve --rules hitori grid.txt"""
    with command():
        if example + source + json > 1 or (name is None and (example or source)):
            raise typer.BadParameter("give a NAME, and one of --example, --source and --json")
        chosen = list(genres().values()) if name is None else [_named(name)]
        if json:
            for each in chosen:
                say_json(_record(each))
        elif example or source:
            say((chosen[0].example if example else chosen[0].files[0]).read_text("utf-8").rstrip())
        else:
            say(*(_list(chosen) if name is None else _in_full(chosen[0])))


def _named(name: str) -> Genre:
    known = shipped_name(name) or rules_of_game(name)
    if not (known and example_of(known)):
        hint = did_you_mean(name, genres()) or "`cpcompile rules` lists them"
        raise typer.BadParameter(f"there are no rules called '{shortened(name)}'; {hint}")
    return genre(known)


def _record(each: Genre) -> dict[str, object]:
    return vars(each) | {
        "needs": [need._asdict() for need in each.needs],
        "files": list(map(str, each.files)),
        "example": str(each.example),
    }


def _list(every: list[Genre]) -> list[str]:
    width = max(len(each.name) for each in every) + 2

    def entries(are_variants: bool) -> list[str]:
        return [
            textwrap.fill(
                each.description,
                _WIDTH,
                initial_indent=each.name.ljust(width),
                subsequent_indent=" " * width,
            )
            for each in every
            if each.is_variant is are_variants
        ]

    return [
        *entries(False),
        "\nVariants add a rule to a Sudoku or a Latin square: --rules sudoku,anti-knight\n",
        *entries(True),
        "\n`cpcompile rules NAME` shows the rules, the data that they need, and an example.",
    ]


def _in_full(each: Genre) -> list[str]:
    lines = [each.title, textwrap.fill(each.description, _WIDTH), ""]
    groups: dict[tuple[str, bool], list[str]] = {}
    for need in each.needs:
        groups.setdefault((need.note, need.default is not None), []).append(need.name)
    rows = [
        (", ".join(names), "(optional) " * is_optional + note)
        for (note, is_optional), names in groups.items()
    ]
    lines += ["Data:", *(f"  {row}" for row in table(rows)), ""] if rows else []
    if games := games_for(each.name):
        sites = " and ".join(f"{site} ({game})" for site, game in games.items())
        lines += [f"Also reads puzzles from {sites}.", ""]
    for path in each.files:
        text = path.read_text("utf-8").splitlines()
        kept = "\n".join(line for line in text if not line.startswith(("title:", "description:")))
        heading = "Rules:" if path == each.files[0] else f"Rules taken in from {path.stem}:"
        lines += [heading, textwrap.indent(kept.strip(), "  "), ""]
    example = textwrap.indent(each.example.read_text("utf-8").rstrip(), "  ")
    return [*lines, f"Example (cpcompile solve {each.name}):", example]
