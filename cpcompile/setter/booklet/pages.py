"""The pages: the puzzles, two to a page, and then their answers. Lengths are in points."""

import io
from collections.abc import Sequence
from typing import Literal, NamedTuple

from reportlab.lib import pagesizes
from reportlab.pdfgen.canvas import Canvas

from cpcompile.core.diagnostics import printable
from cpcompile.setter.booklet.entries import Entry
from cpcompile.setter.booklet.lettering import Lettering, Style
from cpcompile.setter.drawing.picture import Picture
from cpcompile.setter.drawing.strokes import INK, Circle, Path, Stroke, Words, page_of

Paper = Literal["a4", "letter"]
_GREY = "#666666"
_MARGIN, _GAP, _BANNER = 48, 16, 44
_ROUND, _SQUARE = 1, 2


class _Layout(NamedTuple):
    """Each is tried in turn, until a picture's cells have the least side."""

    grids: Sequence[tuple[int, int]]
    """Rows and columns of pictures."""
    least: float
    most: float


_PUZZLES = _Layout([(2, 1), (1, 1)], 20, 36)
_ANSWERS = _Layout([(3, 2), (2, 1), (1, 1)], 11, 22)


class _Box(NamedTuple):
    left: float
    top: float
    """From the foot of the page."""
    width: float
    height: float


class Booklet(NamedTuple):
    pdf: bytes
    missing: list[str]
    """The letters for which there was no font."""


def booklet_of(entries: Sequence[Entry], title: str, paper: Paper) -> Booklet:
    return _Book(title, paper).written(entries)


class _Book:
    def __init__(self, title: str, paper: Paper) -> None:
        self._file, self._title = io.BytesIO(), title
        self._width, self._height = size = getattr(pagesizes, paper.upper())
        # The same puzzles give the same bytes.
        self._canvas = canvas = Canvas(self._file, size, invariant=True)
        canvas.setTitle(printable(title))
        canvas.setCreator("cpcompile")
        canvas.setAuthor("")
        canvas.setSubject("")
        self._letters = Lettering(canvas)

    def written(self, entries: Sequence[Entry]) -> Booklet:
        canvas = self._canvas
        front = self._placed([entry.puzzle for entry in entries], _PUZZLES)
        back = self._placed([entry.answer for entry in entries], _ANSWERS)
        answered = {k: page for page, boxes in enumerate(back, len(front) + 1) for k in boxes}
        for page, boxes in enumerate([*front, *back], 1):
            if page in (1, len(front) + 1):
                self._banner(self._title if page == 1 else "Answers", f"page {page}")
            for k, box in boxes.items():
                if page <= len(front):
                    self._puzzle(k + 1, entries[k], box, answered[k])
                else:
                    self._answer(k + 1, entries[k], box)
            canvas.setFillColor(_GREY)
            self._centred(str(page), _MARGIN / 2, 9, "plain")
            canvas.showPage()
        canvas.save()
        return Booklet(self._file.getvalue(), list(self._letters.missing))

    def _placed(self, pictures: Sequence[Picture], layout: _Layout) -> list[dict[int, _Box]]:
        """For each page, the box of each picture on it."""
        pages: list[dict[int, _Box]] = []
        grid, width, height = (0, 0), self._width - 2 * _MARGIN, self._height - 2 * _MARGIN
        for number, picture in enumerate(pictures):
            _, _, wide, high, _ = page_of(picture)
            fitting = (
                (rows, columns)
                for rows, columns in layout.grids
                if min(width / columns / wide, (height / rows - 4 * _GAP) / high) >= layout.least
            )
            rows, columns = wanted = next(fitting, layout.grids[-1])
            # A small picture may take a larger box, but not the other way round.
            if not pages or len(pages[-1]) == grid[0] * grid[1] or wanted < grid:
                pages.append({})
                grid = wanted
            (rows, columns), banner = grid, _BANNER * (len(pages) == 1)
            row, column = divmod(len(pages[-1]), columns)
            across, down = (width + _GAP) / columns, (height - banner + _GAP) / rows
            top = self._height - _MARGIN - banner - row * down
            pages[-1][number] = _Box(_MARGIN + column * across, top, across - _GAP, down - _GAP)
        return pages

    def _banner(self, text: str, key: str) -> None:
        room = self._width - 2 * _MARGIN
        size = 22 if self._letters.width(text, 22, "bold") <= room else 14
        self._canvas.setFillColor(INK)
        for line in self._letters.wrapped(text, size, room + size, 1, "bold"):
            self._centred(line, self._height - _MARGIN - 18, size, "bold")
        self._canvas.bookmarkPage(key)
        self._canvas.addOutlineEntry(printable(text) or "Puzzles", key)

    def _puzzle(self, number: int, entry: Entry, box: _Box, answer_page: int) -> None:
        canvas, letters = self._canvas, self._letters
        grade = entry.difficulty.grade.capitalize() if entry.difficulty else "Not graded"
        grade = grade if entry.is_unique else "Several solutions"
        note = f"{grade}   ·   answer on page {answer_page}"
        canvas.setFillColor(_GREY)
        taken = letters.width(note, 9.5)
        letters.write(box.left + box.width - taken, box.top - 13, note, 9.5)
        y = self._lines(f"{number}. {entry.title}", box, box.top, 13, 3, "bold", taken + _GAP) - 5
        self._stroke(Path([(box.left, y), (box.left + box.width, y)], _GREY, 0.5))
        y = self._lines(entry.rules, box, y - 2, 9, 8, "plain") - 8
        canvas.bookmarkHorizontalAbsolute(key := f"puzzle {number}", box.top + _GAP)
        canvas.addOutlineEntry(printable(f"{number}. {entry.title}"), key, level=1)
        self._picture(entry.puzzle, box, y, _PUZZLES.most)

    def _answer(self, number: int, entry: Entry, box: _Box) -> None:
        heading = f"{number}. {entry.title}" + " (one solution of several)" * (not entry.is_unique)
        y = self._lines(heading, box, box.top, 10, 2, "bold") - 5
        self._picture(entry.answer, box, y, _ANSWERS.most, is_centred=False)

    def _lines(
        self, text: str, box: _Box, y: float, size: float, most: int, style: Style, less: float = 0
    ) -> float:
        """Returns the last baseline."""
        self._canvas.setFillColor(INK)
        for number, line in enumerate(
            self._letters.wrapped(text, size, box.width - less, most, style)
        ):
            y -= size * (1.25 if number or style == "plain" else 1)
            self._letters.write(box.left, y, line, size, style)
        return y

    def _centred(self, text: str, y: float, size: float, style: Style) -> None:
        x = (self._width - self._letters.width(text, size, style)) / 2
        self._letters.write(x, y, text, size, style)

    def _picture(
        self, picture: Picture, box: _Box, top: float, most: float, is_centred: bool = True
    ) -> None:
        canvas, page = self._canvas, page_of(picture)
        scale = min(box.width / page.width, (top - box.top + box.height) / page.height, most)
        left = box.left + (box.width - page.width * scale) / 2 * is_centred
        canvas.saveState()
        canvas.transform(scale, 0, 0, -scale, left - page.left * scale, top + page.top * scale)
        for _, strokes in page.strokes:
            for stroke in strokes:
                self._stroke(stroke)
        canvas.restoreState()

    def _stroke(self, stroke: Stroke) -> None:
        canvas = self._canvas
        if stroke.fill:
            canvas.setFillColor(stroke.fill)
        if isinstance(stroke, Words):
            self._words(stroke)
            return
        if stroke.stroke:
            canvas.setStrokeColor(stroke.stroke)
            canvas.setLineWidth(stroke.width)
        paint = {"stroke": int(bool(stroke.stroke)), "fill": int(bool(stroke.fill))}
        if isinstance(stroke, Circle):
            canvas.setDash([])
            canvas.circle(stroke.x, stroke.y, stroke.radius, **paint)
            return
        canvas.setDash([stroke.dash] if stroke.dash else [])
        canvas.setLineCap(_ROUND if stroke.is_round else 0 if stroke.is_closed else _SQUARE)
        canvas.setLineJoin(_ROUND if stroke.is_round else 0)
        path = canvas.beginPath()
        for number, point in enumerate(stroke.points):
            (path.lineTo if number else path.moveTo)(*point)
        if stroke.is_closed:
            path.close()
        canvas.drawPath(path, **paint)

    def _words(self, words: Words) -> None:
        """A picture is drawn with y downwards, which would turn its text over."""
        canvas, size, shrunk = self._canvas, 10, words.size / 10
        style: Style = "code" if words.is_monospaced else "bold" if words.is_bold else "plain"
        canvas.saveState()
        canvas.transform(shrunk, 0, 0, -shrunk, words.x, words.y)
        x = -self._letters.width(words.text, size, style) / 2 * words.is_centred
        self._letters.write(x, 0, words.text, size, style)
        canvas.restoreState()
