"""Walking through the report's HTML, and writing each part as Word has it. Text is only ever written as text."""

from __future__ import annotations

import io
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import Any, NamedTuple

import lxml.html
import numpy as np
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.shared import Mm, Pt
from docx.text.paragraph import Paragraph
from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from lxml.html import HtmlElement
from PIL import Image, ImageDraw

from topiclab.charts.clouds import printed_cloud_png
from topiclab.export.pictures import picture
from topiclab.export.pictures.lettering import width_of
from topiclab.export.pictures.properties import rgba
from topiclab.export.report import Content
from topiclab.export.word.blank import GREY, TALLEST_PICTURE, WIDTH, add_field, blank_document, element
from topiclab.language.translate import speaking, t

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
_ONLY_ON_SCREEN = "//nav | //button | //noscript | //footer | //*[@class='kicker']"
_PIECES = "descendant::text() | descendant-or-self::br"
_INLINE = {"a", "b", "strong", "i", "em", "span", "br", "code"}
_STYLES = {"h1": "Title", "h2": "Heading 1", "h3": "Heading 2", "h4": "Heading 3"}
_STYLES |= {"li": "List Bullet", "blockquote": "Quote", ".quiet": "Note", ".references": "Bibliography"}
_DPI, _CLOUD_PIXELS, _STRIP_PIXELS = 300, 900, (900, 90)
_CLOUD_WIDTH, _BESIDE_POSTS, _CELL_MARGINS = 76, 62, 4  # millimetres
_MM_IN_PIXEL = 25.4 / 96


class _Place(NamedTuple):
    """Where writing goes on: the document or a cell, its width in millimetres, and the style of its text."""

    holder: Any
    width: float
    style: str = "Normal"


def written(content: Content) -> bytes:
    writer, file = _Writer(content), io.BytesIO()
    body = lxml.html.fragment_fromstring(_NOT_IN_XML.sub(" ", content.body), create_parent="div")
    for part in body.xpath(_ONLY_ON_SCREEN):
        part.drop_tree()
    with speaking(content.language):
        writer.write(body, _Place(writer.document, WIDTH))
    writer.document.save(file)
    return file.getvalue()


class _Writer:
    def __init__(self, content: Content) -> None:
        self.document = blank_document(_NOT_IN_XML.sub(" ", content.title))
        self._figures = {exhibit.name: exhibit.figure for exhibit in content.exhibits}
        self._clouds = {name: words for section in content.sections for name, words in section.clouds.items()}
        self._style_ids = {style.name: style.style_id for style in self.document.styles}
        self._numbers, self._heading = Counter[str](), ""

    def write(self, part: HtmlElement, place: _Place) -> None:
        names = [part.tag, *(f".{name}" for name in part.classes)]
        writers = {"table": self._table, "figure": self._figure, "dl": self._facts, "svg": self._strip}
        writers |= {".cloud": self._cloud, ".grid": self._grid, ".scale": self._scale}
        style = next((_STYLES[name] for name in names if name in _STYLES), place.style)
        if part.tag in ("h2", "h3"):
            self._heading = _text(part)
        if own := next((writers[name] for name in names if name in writers), None):
            own(part, place)
        elif len(part) == 2 and "picture" in part[0].classes:
            self._side_by_side(part, place, [_BESIDE_POSTS, place.width - _BESIDE_POSTS])
        else:
            self._flow(part, place._replace(style=style))

    def _flow(self, part: HtmlElement, place: _Place) -> None:
        """Each stretch of text between blocks is a paragraph."""
        for is_text, nodes in groupby(part.xpath("text() | *"), lambda n: isinstance(n, str) or n.tag in _INLINE):
            if not is_text:
                for node in nodes:
                    self.write(node, place)
            elif any(map(_text, stretch := list(nodes))):
                _add_text(self._paragraph(place), stretch)

    def _paragraph(self, place: _Place, style: str | None = None) -> Paragraph:
        paragraph = place.holder.add_paragraph()
        paragraph._p.style = self._style_ids[style or place.style]  # by name, each would search all styles
        return paragraph

    def _caption(self, place: _Place, kind: str, text: str) -> Paragraph:
        """Numbered by a field, so that Word can refer to it, and number it anew in the user's own paper."""
        self._numbers[kind] += 1
        paragraph = self._paragraph(place, "Caption")
        paragraph.add_run(f"{kind} ")
        add_field(paragraph, f"SEQ {kind} \\* ARABIC", str(self._numbers[kind]))
        paragraph.add_run(f". {text}")
        for run in paragraph._p.xpath(".//w:r")[:2]:
            run.get_or_add_rPr().append(element("b"))
        return paragraph

    def _picture(self, place: _Place, png: bytes, width: float, description: str) -> Paragraph:
        across, down = Image.open(io.BytesIO(png)).size
        paragraph = self._paragraph(place, "Figure")
        width = min(width, place.width, TALLEST_PICTURE * across / down)
        paragraph.add_run().add_picture(io.BytesIO(png), Mm(width))._inline.docPr.set("descr", description)
        return paragraph

    def _figure(self, part: HtmlElement, place: _Place) -> None:
        png, caption = picture(self._figures[part.get("data-name")], "png", _DPI), _text(part)
        self._picture(place, png, WIDTH, caption).paragraph_format.keep_with_next = True
        self._caption(place, t("Figure"), caption)

    def _cloud(self, part: HtmlElement, place: _Place) -> None:
        words, size = self._clouds[part.get("data-name")], {n: int(part[0].get(n)) for n in ("width", "height")}
        png = printed_cloud_png(words, **size, pixels=_CLOUD_PIXELS)
        self._picture(place, png, _CLOUD_WIDTH, _NOT_IN_XML.sub(" ", ", ".join(words)))

    def _strip(self, part: HtmlElement, place: _Place) -> None:
        """The bars under a cloud: one path of straight lines."""
        (path,), pen = part, RecordingPen()
        parse_path(path.get("d"), pen)
        scale = np.divide(_STRIP_PIXELS, [float(side) for side in part.get("viewbox").split()[2:]])
        image, corners = Image.new("RGB", _STRIP_PIXELS, "white"), list[float]()
        for step, points in pen.value:
            corners += [number for point in points for number in scale * point]
            if step == "closePath":
                ImageDraw.Draw(image).polygon(corners, path.get("fill"))
                corners = []
        image.save(file := io.BytesIO(), "PNG")
        self._picture(place, file.getvalue(), _CLOUD_WIDTH, "")

    def _scale(self, part: HtmlElement, place: _Place) -> None:
        paragraph = self._paragraph(place, "Note")
        paragraph.add_run("\t".join(map(_text, part))).font.size = Pt(7.5)
        width = min(place.width, _CLOUD_WIDTH)
        for share, side in ((0.5, WD_TAB_ALIGNMENT.CENTER), (1, WD_TAB_ALIGNMENT.RIGHT)):
            paragraph.paragraph_format.tab_stops.add_tab_stop(Mm(share * width), side)

    def _grid(self, part: HtmlElement, place: _Place) -> None:
        if len(part):  # Word cannot open a table without rows.
            self._side_by_side(part, place, [place.width / 2] * 2)

    def _side_by_side(self, parts: Sequence[HtmlElement], place: _Place, widths: Sequence[float]) -> None:
        table = self._new_table(place, widths)
        for start in range(0, len(parts), len(widths)):
            for part, cell, width in zip(parts[start:], _new_row(table).cells, widths, strict=False):
                self.write(part, _Place(cell, width - _CELL_MARGINS))
                _drop_first_paragraph(cell)
                cell.paragraphs[0].paragraph_format.keep_with_next = False  # or headings tie all rows to one page

    def _facts(self, part: HtmlElement, place: _Place) -> None:
        self._rows([part.xpath(".//dt"), part.xpath(".//dd")], place)

    def _table(self, part: HtmlElement, place: _Place) -> None:
        rows = [list(row) for row in part.iter("tr")]
        if part.find(".//th") is not None:
            own = part.find("caption")
            caption = self._caption(place, t("Table"), self._heading if own is None else _text(own))
            caption.paragraph_format.keep_with_next, caption.paragraph_format.space_after = True, Pt(3)
        self._rows(rows, place)

    def _rows(self, rows: list[list[HtmlElement]], place: _Place) -> None:
        """A column without text, such as one of bars, is left out."""
        columns = [column for column in zip(*rows, strict=True) if any(map(_text, column))]
        if not columns:
            return
        widths = _widths(columns, place.width)
        table = self._new_table(place, widths)
        table.style = "Report Table"
        for parts in zip(*columns, strict=True):
            row, is_head = _new_row(table), all(part.tag in ("th", "dt") for part in parts)
            row._tr.trPr.extend([element("tblHeader")] * is_head)
            for part, cell, width in zip(parts, row.cells, widths, strict=True):
                self._cell(part, _Place(cell, width - _CELL_MARGINS, "Table Text"), is_head)

    def _cell(self, part: HtmlElement, place: _Place, is_head: bool) -> None:
        self._flow(part, place)
        _drop_first_paragraph(place.holder)
        for paragraph in place.holder.paragraphs:
            if "number" in part.classes:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
            if is_head:
                paragraph.paragraph_format.keep_with_next = True
                for run in paragraph.runs:
                    run.bold = True
        if shade := re.search(r"background:(#\w+)", part.get("style", "")):
            *color, opacity = rgba(shade[1])
            on_white = bytes(round(255 * (1 - opacity * (1 - channel))) for channel in color)
            place.holder._tc.get_or_add_tcPr().append(element("shd", val="clear", fill=on_white.hex()))

    def _new_table(self, place: _Place, widths: Sequence[float]) -> Any:
        table = place.holder.add_table(0, len(widths))
        table.autofit = False
        for column, width in zip(table.columns, widths, strict=True):
            column.width = Mm(width)
        return table


def _text(node: HtmlElement | str) -> str:
    return " ".join((node if isinstance(node, str) else node.text_content()).split())


def _add_text(paragraph: Paragraph, nodes: Sequence[Any]) -> None:
    """With white space as a browser has it."""
    pieces = [own for node in nodes for own in ([node] if isinstance(node, str) else node.xpath(_PIECES))]
    last = "\n"
    for piece in pieces:
        text = re.sub(r"[ \t\r\n]+", " ", piece) if isinstance(piece, str) else "\n"
        text = text.lstrip(" ") if last in " \n" else text
        if not text:
            continue
        run, last = paragraph.add_run(text), text[-1]
        around = _around(piece) if isinstance(piece, str) else set()
        if around & {"b", "strong", "badge"}:
            run.bold = True
        if around & {"i", "em"}:
            run.italic = True
        if "quiet" in around:
            run.bold, run.font.color.rgb = False, GREY
    run.text = run.text.rstrip(" ")


def _around(text: Any) -> set[str]:
    """The tags and classes of the inline elements that hold a piece of text."""
    parent = text.getparent().getparent() if text.is_tail else text.getparent()
    holders = [own for own in (parent, *parent.iterancestors()) if own.tag in _INLINE]
    return {name for own in holders for name in (own.tag, *own.classes)}


def _widths(columns: Sequence[Sequence[HtmlElement]], room: float) -> list[float]:
    """Narrow columns get what they need, and wide ones share the rest. A heading may take two lines."""

    def unbroken(cell: HtmlElement) -> str:
        return _text(cell).replace(" ", "\n") if cell.tag == "th" else _text(cell)

    pixels = np.array([max(width_of(unbroken(cell)) for cell in column) for column in columns])
    needs = pixels * _MM_IN_PIXEL + _CELL_MARGINS + 1
    widths = np.zeros(len(needs))
    for left, column in zip(range(len(needs), 0, -1), np.argsort(needs), strict=True):
        widths[column] = min(needs[column], (room - widths.sum()) / left)
    return list(widths * room / widths.sum())


def _new_row(table: Any) -> Any:
    row = table.add_row()
    row._tr.get_or_add_trPr().append(element("cantSplit"))
    return row


def _drop_first_paragraph(cell: Any) -> None:
    """A new cell comes with an empty one, which only an empty cell needs."""
    if len(paragraphs := cell.paragraphs) > 1:
        cell._tc.remove(paragraphs[0]._p)
