"""Posts that were saved as source code, HTML or Python's byte literals, back to what their authors wrote."""

from __future__ import annotations

import html
import re

BYTE_LITERAL = r"""(?s)^b(?:'[ -~]*'\s*$|"[ -~]*"\s*$|['"‘’“”].*\\x[0-9a-f]{2})"""
"""An escaped byte shows one that was cut short or edited."""
_ESCAPE = re.compile(rb"""\\(?:x([0-9a-f]{2})|([nrt\\'"]))""")
_CONTROLS = {b"n": b"\n", b"r": b"\r", b"t": b"\t"}
_LINE_END = re.compile(r"(?i)<br ?/?>|</(?:p|div|li|blockquote|h\d)>")
_TAG = re.compile(r"</?[A-Za-z][^<>]*>")


def is_html(cell: str) -> bool:
    return re.match(r'<p[ >]|.*<span class="(?:h-card|invisible)', cell) is not None


def from_html(source: str) -> str:
    """Tags leave no space behind, since one handle or link may be spread over several."""
    return html.unescape(_TAG.sub("", _LINE_END.sub("\n", source))).strip()


def from_byte_literal(literal: str) -> str:
    escaped = literal.strip()[2:].removesuffix(literal[1]).encode()
    data = _ESCAPE.sub(lambda m: bytes([int(m[1], 16)]) if m[1] else _CONTROLS.get(m[2], m[2]), escaped)
    return data.decode(errors="replace").replace("\r\n", "\n")
