"""Word clouds. The same words and size always get the same layout, on the screen and in print."""

from __future__ import annotations

import functools
import html
import io
import re
from collections.abc import Mapping
from typing import Any

from topiclab.charts.font import PRINT_FAMILY, font_face, pillow_font

_PRINT_DPI = 600
_PRINT_PIXELS = 3600
_NOT_IN_XML = re.compile("[\x00-\x1f\ufffe\uffff]")
_SLATE = "#6888ab"


class Inked(dict[str, float]):
    """Words and their weights, to be drawn in their category's colour. Other words get one that no topic has."""

    def __init__(self, weights: Mapping[str, float], ink: str) -> None:
        super().__init__(weights)
        self.ink = ink


def ink_of(weights: Mapping[str, float]) -> str:
    return weights.ink if isinstance(weights, Inked) else _SLATE


def cloud_png(weights: Mapping[str, float], *, width: int = 450, height: int = 280, scale: int = 2) -> bytes | None:
    """A PNG with a clear background, `scale` times the size at which it is laid out; None without words."""
    if (cloud := _lay_out(weights, ink_of(weights), width, height)) is None:
        return None
    cloud.scale, image = scale, io.BytesIO()
    cloud.to_image().save(image, "PNG", compress_level=2)
    return image.getvalue()


def printed_cloud_png(
    weights: Mapping[str, float], *, width: int = 450, height: int = 280, pixels: int = _PRINT_PIXELS
) -> bytes:
    """On white, and as a rule six inches wide at 600 dots an inch."""
    from PIL import Image, ImageDraw, ImageFont

    scale = pixels / width
    image, file = Image.new("RGB", (pixels, round(height * scale)), "white"), io.BytesIO()
    for word, size, x, y, ink in _placed_words(tuple(weights.items()), ink_of(weights), width, height):
        font = ImageFont.truetype(pillow_font(), size * scale)
        ImageDraw.Draw(image).text((x * scale, y * scale), word, ink, font, anchor="ls")
    image.save(file, "PNG", compress_level=3, dpi=(_PRINT_DPI, _PRINT_DPI))
    return file.getvalue()


def cloud_svg(weights: Mapping[str, float], *, width: int = 450, height: int = 280, with_font: bool = True) -> str:
    """On white. Leave out the font only for a page that embeds it."""
    words = "".join(
        f'<text x="{x}" y="{y}" font-size="{size}" fill="{ink}">{html.escape(_NOT_IN_XML.sub(" ", word))}</text>'
        for word, size, x, y, ink in _placed_words(tuple(weights.items()), ink_of(weights), width, height)
    )
    style = f"<style>{font_face(''.join(weights))}</style>" if with_font else ""
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" '
        f'font-family="{PRINT_FAMILY}">{style}<rect width="100%" height="100%" fill="white"/>{words}</svg>'
    )


@functools.lru_cache(256)  # A report's clouds are drawn for the page, and again for Word.
def _placed_words(weights: tuple, ink: str, width: int, height: int) -> list[tuple[str, int, int, int, str]]:
    """Each word with its size, the start of its baseline and its colour."""
    from PIL import ImageFont

    cloud, placed = _lay_out(dict(weights), ink, width, height), []
    for (word, _), size, (top, left), _, shade in cloud.layout_ if cloud else ():
        # wordcloud gives the corner of the word's ink.
        before, above, *_ = ImageFont.truetype(pillow_font(), size).getbbox(word, anchor="ls")
        placed.append((word, size, int(left - before), int(top - above), shade))
    return placed


def _lay_out(weights: Mapping[str, float], ink: str, width: int, height: int) -> Any:
    from wordcloud import WordCloud

    words = {" ".join(word.split()): weight for word, weight in weights.items() if weight > 0}
    if not words:
        return None
    shades = _shades(words, ink)
    cloud = WordCloud(
        font_path=pillow_font(),
        width=width,
        height=height,
        mode="RGBA",
        background_color=None,
        prefer_horizontal=1.0,
        # The heaviest word must fit at this size, or it is shrunk and the sizes no longer follow the weights.
        max_font_size=min(
            height // 4, int(0.9 * width / max(map(_width_in_ems, sorted(words, key=words.__getitem__)[-2:])))
        ),
        min_font_size=7,
        font_step=2,
        relative_scaling=0.5,
        random_state=0,
        margin=6,
        color_func=lambda word, **_: shades[word],
    )
    return cloud.generate_from_frequencies(words)


def _shades(words: Mapping[str, float], ink: str) -> dict[str, str]:
    """The ink itself, a darker and a lighter one in turn, or neighbours in Chinese would read as one word."""
    own = bytes.fromhex(ink[1:])
    shades = own, bytes(round(0.83 * part) for part in own), bytes(round(0.76 * part + 0.24 * 255) for part in own)
    ranked = sorted(words, key=lambda word: -words[word])
    return {word: f"#{shades[rank % len(shades)].hex()}" for rank, word in enumerate(ranked)}


def _width_in_ems(word: str) -> float:
    return min(sum(0.6 if character.isascii() else 1.0 for character in word), 20)
