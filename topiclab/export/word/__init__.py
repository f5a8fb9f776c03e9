"""The report as a Word file. It is made from the HTML body, so that each section is worded once."""

from __future__ import annotations

from topiclab.export.report import Content


def report_docx(content: Content) -> bytes:
    from topiclab.export.word.writing import written

    return written(content)
