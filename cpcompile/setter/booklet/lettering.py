"""Text in any script. Each letter is set in the first font that has it.

Western letters use PDF's own Helvetica and Courier, and others the fonts of this computer.
"""

import os
import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfbase.cidfonts import UnicodeCIDFont
from reportlab.pdfgen.canvas import Canvas

from cpcompile.core.diagnostics import printable

Style = Literal["plain", "bold", "code"]
_BUILT_IN = {"plain": "Helvetica", "bold": "Helvetica-Bold", "code": "Courier"}
# The starts of file names, likeliest first. After them, any font will do.
_PREFERRED = (
    *("arial", "liberationsans", "dejavusans", "segoeui", "msyh", "yugoth", "malgun", "nirmala"),
    *("leelaw", "seguisym", "notosans", "droidsans", "wqy", "freesans"),
)
_BOLD, _OTHER_STYLE = (
    r"bold|bd$|uib$",
    r"italic|oblique|condensed|narrow|light|thin|black|mono|b?i$",
)
_MOST_FONT_FILES = 400
# A PDF reader supplies these, so they serve where no font here has the letter.
_ASIAN = {"gb2312": "STSong-Light", "cp932": "HeiseiKakuGo-W5", "euc_kr": "HYGothic-Medium"}
_ASIAN |= {"gbk": "STSong-Light"}
_JOINED_SCRIPTS = re.compile("[\u0300-\u036f\u0590-\u1dff\ufb1d-\ufdff\ufe70-\ufefc]")


class _Run(NamedTuple):
    font: str
    text: str
    """As it is drawn, from left to right."""


class Lettering:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self.missing: dict[str, None] = {}
        """The letters that no font has. They are drawn as question marks."""

    def width(self, text: str, size: float, style: Style = "plain") -> float:
        return sum(pdfmetrics.stringWidth(t, font, size) for font, t in self._runs(text, style))

    def write(self, x: float, y: float, text: str, size: float, style: Style = "plain") -> None:
        canvas, runs = self._canvas, self._runs(text, style)
        # What is searched and copied is the text as written, however its letters are drawn.
        if is_changed := "".join(run.text for run in runs) != text or len(runs) > 1:
            spelled = printable(text).encode("utf-16-be", "replace").hex()
            canvas.addLiteral(f"/Span <</ActualText <feff{spelled}>>> BDC")
        for font, drawn in runs:
            canvas.setFont(font, size)
            canvas.drawString(x, y, drawn)
            x += pdfmetrics.stringWidth(drawn, font, size)
        if is_changed:
            canvas.addLiteral("EMC")

    def wrapped(self, text: str, size: float, room: float, most: int, style: Style) -> list[str]:
        """A line breaks at a space if it has one. Past `most` lines, the last ends in dots."""
        lines, rest = list[str](), " ".join(text.split())
        while rest and len(lines) < most:
            end, used, limit = 1, 0.0, room - size * (len(lines) + 1 == most)
            for end, letter in enumerate(rest, 1):  # noqa: B007
                if (used := used + self.width(letter, size, style)) > limit:
                    break
            if end < len(rest) or used > room:
                end = max(rest.rfind(" ", 0, end), 0) or max(end - 1, 1)
            lines.append(rest[:end])
            rest = rest[end:].lstrip()
        return [*lines[:-1], lines[-1] + "…"] if rest else lines

    def _runs(self, text: str, style: Style) -> list[_Run]:
        text = unicodedata.normalize("NFC", printable(text))
        if text.isascii():
            return [_Run(_BUILT_IN[style], text)]
        levels = _levels(text)
        fonts = [_font_for(letter, style) for letter in text]
        self.missing |= {letter: None for letter, font in zip(text, fonts, strict=True) if not font}
        runs: list[tuple[int, _Run]] = []
        for (font, level), group in groupby(range(len(text)), lambda k: (fonts[k], levels[k])):
            part = "".join(text[k] if font else "?" for k in group)
            if font and _JOINED_SCRIPTS.search(part):
                part = ttfonts.shapeStr(part, font, 10, force=True)
            elif level % 2:
                part = part[::-1].translate(str.maketrans("()[]<>", ")(][><"))
            runs.append((level, _Run(font or _BUILT_IN[style], part)))
        runs = _turned(_turned(runs, 2), 1)
        return [run for _, run in runs]


def _turned(runs: list[tuple[int, _Run]], least: int) -> list[tuple[int, _Run]]:
    """With each stretch of at least this level in reverse."""
    groups = groupby(runs, lambda each: each[0] >= least)
    return [run for turns, group in groups for run in list(group)[:: -1 if turns else 1]]


def _levels(text: str) -> list[int]:
    """Odd for what runs from right to left. This is the core of Unicode's rule for mixed text."""
    kinds = [unicodedata.bidirectional(letter) for letter in text]
    ways = "".join(
        "R" if k in ("R", "AL") else k if k == "L" else "D" if k in ("EN", "AN") else "-"
        for k in kinds
    )
    is_leftward = ways.lstrip("-D").startswith("R")
    if is_leftward:
        ways = re.sub(r"L[-LD]*[LD]|L", lambda run: "D" * len(run[0]), ways)
        return [2 if way == "D" else 1 for way in ways]
    levels = [0] * len(text)
    for run in re.finditer(r"R(?:[-RD]*[RD])?", ways):
        levels[run.start() : run.end()] = (2 if way == "D" else 1 for way in run[0])
    return levels


@cache
def _font_for(letter: str, style: Style) -> str | None:
    if _can_encode(letter, "cp1252"):
        return _BUILT_IN[style]
    for path in _font_files(style == "bold"):
        if (font := _loaded(path)) and font.face.charToGlyph.get(ord(letter)):
            pdfmetrics.registerFont(font)
            return str(font.fontName)
    if _can_encode(letter, "symbol"):
        return "Symbol"
    for encoding, name in _ASIAN.items():
        if _can_encode(letter, encoding):
            pdfmetrics.registerFont(UnicodeCIDFont(name))
            return name
    return None


def _can_encode(letter: str, encoding: str) -> bool:
    return bool(letter.encode(encoding, "ignore"))


@cache
def _loaded(path: Path) -> ttfonts.TTFont | None:
    """None for a font that is damaged, has no TrueType outlines, or may not be embedded."""
    with suppress(Exception):
        return ttfonts.TTFont(str(path), str(path))
    return None


@cache
def _font_files(is_bold: bool) -> list[Path]:
    def rank(path: Path) -> tuple[bool, int, bool, int, str]:
        name = path.stem.lower()
        starts = (k for k, start in enumerate(_PREFERRED) if name.startswith(start))
        is_other_weight = bool(re.search(_BOLD, name)) != is_bold
        family = next(starts, len(_PREFERRED))
        return bool(re.search(_OTHER_STYLE, name)), family, is_other_weight, len(name), name

    found = (path for folder in _font_folders() for path in folder.rglob("*.[tT][tT][fFcC]"))
    return sorted(found, key=rank)[:_MOST_FONT_FILES]


def _font_folders() -> Iterator[Path]:
    yield from (Path(os.environ[name], part) for name, part in _WINDOWS if name in os.environ)
    for folder in _ELSEWHERE:
        yield Path(os.path.expanduser(folder))  # noqa: PTH111


_WINDOWS = (("WINDIR", "Fonts"), ("LOCALAPPDATA", "Microsoft/Windows/Fonts"))
_ELSEWHERE = (
    *("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/.fonts"),
    *("/System/Library/Fonts", "/Library/Fonts", "~/Library/Fonts"),
)
