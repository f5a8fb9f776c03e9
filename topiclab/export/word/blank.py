"""An empty A4 document with the report's styles, and the few things for which python-docx has no call."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any

import docx
from docx.document import Document
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

WIDTH, TALLEST_PICTURE = 170, 225
"""In millimetres. A picture leaves room for its caption."""
GREY = RGBColor(0x59, 0x63, 0x6D)
_STYLES = {  # the size, and the space before and after, in points
    "Normal": (10.5, 0, 6),
    "Title": (20, 0, 8),
    "Heading 1": (15, 20, 6),
    "Heading 2": (11.5, 12, 4),
    "Heading 3": (10.5, 8, 3),
    "Caption": (9, 4, 8),
    "Quote": (9, 0, 5),
    "Note": (9, 4, 6),
    "Table Text": (9, 2, 2),
    "Figure": (10.5, 4, 0),
    "Bibliography": (9.5, 0, 4),
}
_LONGEST_PROPERTY = 255


def blank_document(title: str) -> Document:
    document = docx.Document()
    about, page = document.core_properties, document.sections[0]
    about.title, about.author, about.comments = title[:_LONGEST_PROPERTY], "", ""
    about.created = about.modified = datetime.now(UTC)
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm((210 - WIDTH) / 2)
    page.footer.paragraphs[0].alignment = WD_ALIGN_PARAGRAPH.CENTER
    add_field(page.footer.paragraphs[0], "PAGE", "1")
    for setting in document.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        setting.set(qn("w:val"), "15")
    _set_fonts(document)
    _set_styles(document)
    return document


def element(tag: str, *children: Any, **attributes: object) -> Any:
    made = OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made


def add_field(paragraph: Paragraph, code: str, shown: str) -> None:
    """`code` is run by Word, so it is never a user's text."""
    paragraph._p.append(element("fldSimple", paragraph.add_run(shown)._r, instr=code))


def _set_fonts(document: Document) -> None:
    """One pair for all styles. Without the language, a stand-in font may give characters their Japanese forms."""
    styles = document.styles.element
    for fonts in styles.xpath("w:style//w:rFonts"):
        fonts.getparent().remove(fonts)
    latin = dict.fromkeys(["ascii", "hAnsi", "cs"], "Times New Roman")
    spoken = element("lang", val="en-GB", eastAsia="zh-CN")
    styles.xpath("w:docDefaults//w:rPr")[0][:] = [element("rFonts", **latin, eastAsia="SimSun"), spoken]


def _set_styles(document: Document) -> None:
    styles = document.styles
    for name, (size, before, after) in _STYLES.items():
        if name not in styles:
            styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH).base_style = styles["Normal"]
        font, spacing = styles[name].font, styles[name].paragraph_format
        font.size, font.italic, font.color.rgb = Pt(size), None, GREY if name == "Note" else None
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1.1
    styles["Caption"].font.bold = None
    styles["Figure"].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    bar = element("pBdr", element("left", val="single", sz=12, space=4, color="C9CED3"))
    styles["Quote"].element.pPr.insert(0, bar)
    styles["Quote"].paragraph_format.left_indent = Mm(3)
    hanging = styles["Bibliography"].paragraph_format
    hanging.left_indent, hanging.first_line_indent = Mm(8), Mm(-8)

    ruled = styles.add_style("Report Table", WD_STYLE_TYPE.TABLE)
    ruled.base_style = styles["Normal Table"]
    rules = [element(side, val="single", sz=8, color="000000") for side in ("top", "bottom")]
    between = element("insideH", val="single", sz=2, color="C9CED3")
    ruled.element.append(element("tblPr", element("tblBorders", *rules, between)))
