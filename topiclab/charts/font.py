"""The font that shows Chinese and English on any machine."""

import base64
import functools
import io
import string
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import platformdirs

from topiclab.store.files import written_aside

FONT_URL = "/fonts/cjk.otf"
PRINT_FAMILY = "topiclab-print, 'Noto Sans CJK SC', 'PingFang SC', 'Microsoft YaHei', Arial, sans-serif"
"""The embedded font first, then others for the programs that ignore embedded fonts."""
_SIMPLIFIED_CHINESE_FACE = 2
# Plotly writes some text itself: numbers, months, a minus sign.
_ALWAYS = string.printable + "−–—…·×µ\u00a0"


@functools.cache
def cjk_font() -> Path:
    """Noto Sans CJK SC as a file of its own: given the collection, wordcloud and browsers take the Japanese face."""
    path = platformdirs.user_cache_path("topiclab", False) / "NotoSansCJKsc.otf"
    if not path.exists():
        from fontTools.ttLib import TTFont
        from noto_cjk_sans_otc import FONT_PATH

        with written_aside(path) as aside:
            TTFont(FONT_PATH, fontNumber=_SIMPLIFIED_CHINESE_FACE, recalcBBoxes=False).save(aside)
    return path


def pillow_font() -> Any:
    """On Windows, Pillow reads the whole file again for each word if its path is not ASCII, as under a Chinese name."""
    return str(cjk_font()) if str(cjk_font()).isascii() else SimpleNamespace(read=_font_bytes)


@functools.cache
def _font_bytes() -> bytes:
    return cjk_font().read_bytes()


def font_face(text: str) -> str:
    """A CSS rule that embeds the first font of PRINT_FAMILY, cut down to the characters of `text`."""
    data = _subset("".join(sorted(set(text + _ALWAYS))))
    return f"@font-face{{font-family:topiclab-print;src:url(data:font/woff;base64,{data})}}"


@functools.lru_cache(32)
def _subset(characters: str) -> str:
    from fontTools import subset

    options = subset.Options(flavor="woff", layout_features=[], hinting=False, desubroutinize=True)
    options.drop_tables += ["GSUB", "GPOS", "BASE", "vhea", "vmtx", "VORG"]
    subsetter, file = subset.Subsetter(options), io.BytesIO()
    subsetter.populate(text=characters)
    with subset.load_font(cjk_font(), options, dontLoadGlyphNames=True) as font:
        subsetter.subset(font)
        subset.save_font(font, file, options)
    return base64.b64encode(file.getvalue()).decode()
