"""Plotly's texts as matplotlib's, in our font."""

from __future__ import annotations

import functools
import html
import re
import unicodedata
from typing import Any

from matplotlib import font_manager
from matplotlib.offsetbox import TextArea, VPacker
from matplotlib.patheffects import withStroke

from topiclab.charts.font import cjk_font
from topiclab.export.pictures.properties import POINTS, Undrawable

SIZE, LINE_HEIGHT, SPACING, INK = 12, 16, 1.3, "#1c2126"
_PIECES = re.compile(r"[\u2e80-\uffef][，。、；：！？）]? *|[^ \u2e80-\uffef]+ *| +")


@functools.cache
def families() -> list[str]:
    """Ours, under a name that no installed font has, and then matplotlib's own for other scripts."""
    font_manager.fontManager.ttflist.append(font_manager.FontEntry(fname=str(cjk_font()), name="topiclab"))
    return ["topiclab", "DejaVu Sans"]


def unmarked(text: object) -> str:
    """Undoes `charts.style.plain`, with a new line for each <br>."""
    lines = str(text).split("<br>")
    if any(re.search("</?[a-z]+[ >]", line) for line in lines):
        raise Undrawable(f"the tags of {text!r}")
    return "\n".join("".join(map(_drawable, html.unescape(line))) for line in lines)


def width_of(text: str) -> float:
    """In pixels, at the usual size."""
    return max(sum(map(_advance, line)) for line in text.split("\n"))


def wrapped(text: str, width: float) -> str:
    lines = []
    for line in text.split("\n"):
        lines.append("")
        for word in _PIECES.findall(line):
            for piece in [word] if width_of(word) <= width else word:
                if width_of(lines[-1] + piece.rstrip()) > width:
                    lines.append("")
                lines[-1] += piece
    return "\n".join(line.rstrip() for line in lines)


def text_box(text: str, width: float, size: float, color: Any, align: Any) -> VPacker:
    """A whole line may be bold. Our font has one weight, so its outline is thickened."""
    boxes: list[Any] = []
    for line in text.split("<br>"):
        bold = re.fullmatch("<b>(.*)</b>", line, re.DOTALL)
        style = {"size": POINTS * size, "color": color, "multialignment": align, "linespacing": SPACING}
        style["path_effects"] = [withStroke(linewidth=0.35, foreground=color)] if bold else []
        boxes.append(TextArea(wrapped(unmarked(bold[1] if bold else line), width * SIZE / size), textprops=style))
    return VPacker(children=boxes, align=align, pad=0, sep=2)


@functools.cache
def _drawable(character: str) -> str:
    """An emoji that the fonts lack is given by name, where there would be an empty box."""
    kind = unicodedata.category(character)
    if kind in ("Cc", "Cs", "Cn", "Zl", "Zp"):
        return " "
    if any(font.get_char_index(ord(character)) for font in _fonts()):
        return character
    return f"[{unicodedata.name(character).lower()}]" if kind == "So" else "" if kind in ("Cf", "Sk") else character


@functools.cache
def _advance(character: str) -> float:
    font = next((font for font in _fonts() if font.get_char_index(ord(character))), None)
    if font is None:
        return 1.2 * SIZE
    font.set_size(SIZE, 72)
    return font.load_char(ord(character)).linearHoriAdvance / 2**16


def _fonts() -> list[Any]:
    return [
        font_manager.get_font(font_manager.findfont(font_manager.FontProperties(family=[name]))) for name in families()
    ]
