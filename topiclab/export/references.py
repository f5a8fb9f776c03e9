"""The works that a report may cite, as a list and as BibTeX."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterable

from topiclab.bundled import ASSETS

REFERENCES: dict[str, dict[str, str]] = tomllib.loads((ASSETS / "references.toml").read_text("utf-8"))


def cited_in(text: str) -> list[str]:
    """In alphabetical order."""
    return [citation for citation in REFERENCES if citation in text]


def reference(citation: str) -> str:
    """In the APA's style."""
    work = REFERENCES[citation]
    *first, last = work["author"].split(" and ")
    authors = ", ".join([*first, "et al." if last == "others" else f"& {last}" if first else last])
    issue = work.get("volume", "") + (f"({work['number']})" if "number" in work else "")
    place = ", ".join(
        filter(None, [*map(work.get, ("journal", "booktitle", "howpublished")), issue, work.get("pages")])
    )
    return f"{authors} ({citation[-4:]}). {work['title']}. {place}." + (f" doi:{work['doi']}" if "doi" in work else "")


def bibtex(citations: Iterable[str]) -> str:
    return "\n".join(map(_entry, citations))


def _entry(citation: str) -> str:
    work, year = REFERENCES[citation], citation[-4:]
    kind = "article" if "journal" in work else "inproceedings" if "booktitle" in work else "misc"
    fields = work | {"title": "{" + work["title"] + "}", "year": year}  # The braces keep its capitals.
    lines = [f"{re.split('[ ,]', citation)[0].lower()}{year}"]
    for name, value in fields.items():
        escaped = value if name == "doi" else re.sub("[#_&]", r"\\\g<0>", value).replace("–", "--")
        lines.append(f"  {name} = {{{escaped}}}")
    return f"@{kind}{{" + ",\n".join(lines) + "\n}\n"
