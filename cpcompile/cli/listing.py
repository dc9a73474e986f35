"""Solutions written out as they arrive, so that any number of them takes constant memory."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any

from cpcompile.api.engines import Instance
from cpcompile.api.puzzle import plan_of, solution_maker, table_of
from cpcompile.cli import report
from cpcompile.cli.terminal import say, warn, write
from cpcompile.core.diagnostics import display_width, printable
from cpcompile.core.outcome import Outcome, Row, name_order
from cpcompile.core.tables import padded


class Writer:
    """Writes each solution in full, with its equations filled in."""

    def __init__(self, instance: Instance, describe: bool) -> None:
        self.instance, self.describe = instance, describe
        self.plan = plan_of(instance.analysis) if type(self) in (Writer, CsvGridWriter) else None
        self.names = instance.program.names
        self.solution = solution_maker(instance.analysis)
        self.started = False

    def add(self, rows: list[Row]) -> None:
        self._start()
        say(*self.lines(rows))

    def finish(self, outcome: Outcome, summary: list[str]) -> None:
        self._start()
        say(*summary)

    def heading(self) -> list[str]:
        return report.about(self.instance, self.describe)

    def lines(self, rows: list[Row]) -> Iterable[str]:
        return (
            line
            for row in rows
            for line in report.solution_lines(self.instance, self.solution(row), self.plan)
        )

    def answers(self, rows: list[Row]) -> list[Row]:
        """The rows, each followed by the values of the `answer` line."""
        if not (program := self.instance.program).answer:
            return rows
        return [
            row + answer
            for row, answer in zip(rows, program.values(program.answer, rows), strict=True)
        ]

    @property
    def answer_names(self) -> list[str]:
        size = len(self.instance.analysis.answer)
        return [f"answer{k + 1 if size > 1 else ''}" for k in range(size)]

    def _start(self) -> None:
        if not self.started:
            self.started = True
            say(*self.heading())


class TableWriter(Writer):
    """A row for each solution."""

    def __init__(self, instance: Instance, describe: bool) -> None:
        super().__init__(instance, describe)
        position = {name: index for index, name in enumerate([*self.names, *self.answer_names])}
        self.widths = {}
        for name in name_order(self.names):
            domain = instance.program.domains[name]
            self.widths[name] = max(
                display_width(name), len(str(domain.low)), len(str(domain.high))
            )
        self.widths |= {name: len(name) for name in self.answer_names}
        self.template = " ".join(
            f"{{{position[name]}{'!s' * (name in self.answer_names)}:>{n}}}"
            for name, n in self.widths.items()
        )

    def finish(self, outcome: Outcome, summary: list[str]) -> None:
        say(*([""] if self.started else super().heading()), *summary)

    def heading(self) -> list[str]:
        names = (padded(name, width, right=True) for name, width in self.widths.items())
        return [*super().heading(), " ".join(names)]

    def lines(self, rows: list[Row]) -> Iterable[str]:
        return (self.template.format(*row) for row in self.answers(rows))


class CsvWriter(Writer):
    """A row for each solution. The summary goes to standard error."""

    def finish(self, outcome: Outcome, summary: list[str]) -> None:
        self._start()
        warn("\n".join([*super().heading(), *summary] if self.describe else summary))

    def heading(self) -> list[str]:
        return [_csv_line([*self.names, *self.answer_names])]

    def lines(self, rows: list[Row]) -> Iterable[str]:
        return (",".join(map(str, row)) for row in self.answers(rows))


class CsvGridWriter(CsvWriter):
    """A logic grid as its table, or each array as a grid, with an empty line between them."""

    _has_written = False

    def heading(self) -> list[str]:
        return []

    def lines(self, rows: list[Row]) -> Iterable[str]:
        for row in rows:
            solution, categories = self.solution(row), self.instance.source.categories
            helpers = self.plan.covered - self.plan.shown if self.plan else set()
            grids: dict[str, Any] = {n: v for n, v in solution.items() if n not in helpers}
            if table := table_of(self.instance.analysis, solution):
                grids = {"": [[each.name for each in categories], *table]}
            for name, grid in grids.items():
                yield from [""] * self._has_written + [_csv_line([name])] * (len(grids) > 1)
                yield from map(_csv_line, _rows_of(grid))
                self._has_written = True


class JsonWriter(Writer):
    """One object, with `solutions` first, because the other keys are known only at the end."""

    def add(self, rows: list[Row]) -> None:
        objects = json.dumps(list(map(self.solution, rows)))[1:-1]
        write((", " if self.started else '{"solutions": [') + objects)
        self.started = True

    def finish(self, outcome: Outcome, summary: list[str]) -> None:
        rest = outcome.to_dict()
        del rest["solutions"]
        if self.describe:
            source = self.instance.source
            rest["title"], rest["description"] = source.settings.title, source.settings.description
            rest["picture"] = source.picture and str(source.picture)
        say(("" if self.started else '{"solutions": [') + "], " + json.dumps(rest)[1:])


def writer_for(instance: Instance, form: str, describe: bool) -> Writer:
    """`form` is "json", "csv", "table" for many solutions, or "full"."""
    arrays = instance.analysis.declarations.arrays.values()
    has_grid = bool(instance.source.categories) or any(len(indexes) > 1 for indexes in arrays)
    has_grid |= bool(instance.source.drawing) and form != "csv"
    kinds = {"json": JsonWriter, "csv": CsvGridWriter if has_grid else CsvWriter}
    return kinds.get(form, TableWriter if form == "table" and not has_grid else Writer)(
        instance, describe
    )


def _rows_of(value: Any) -> list[list[Any]]:
    if not isinstance(value, list):
        return [[value]]
    return (
        [row for part in value for row in _rows_of(part)]
        if value and isinstance(value[0], list)
        else [value]
    )


def _csv_line(cells: Iterable[object]) -> str:
    """A spreadsheet would run a text such as =SUM(...) as a formula."""
    texts = (
        "'" * cell.lstrip().startswith(("=", "+", "-", "@")) + printable(cell)
        if isinstance(cell, str)
        else cell
        for cell in cells
    )
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(texts)
    return line.getvalue()
