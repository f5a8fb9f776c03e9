"""Judges' links as QR codes."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import jinja2
import segno

from topiclab.features.judging.items import Judge
from topiclab.features.judging.web.serving import link


def qr_image(address: str, scale: int = 6) -> str:
    """A PNG as a data address, on white so that it scans from a dark page too."""
    return segno.make_qr(address, error="m").png_data_uri(scale=scale)


def cards_page(address: str, judges: Sequence[Judge]) -> str:
    """A page to print and cut up, with a card for each judge whose link is open."""
    template = (Path(__file__).parent / "templates" / "cards.html").read_text(encoding="utf-8")
    cards = [(judge.name, link(address, judge), qr_image(link(address, judge))) for judge in judges if judge.token]
    return jinja2.Template(template, autoescape=True).render(cards=cards)
