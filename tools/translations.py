"""Keep the Chinese catalogue in step with the source.

python tools/translations.py    add new text to the catalogue, drop what is unused, and print what is left to do
"""

from __future__ import annotations

import ast
import io
import re
import string
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from babel.messages import Catalog, extract, pofile

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "assets" / "translations" / "zh.po"

JUDGES = "for_judges"
_WORDED = re.compile(rf"t|Message|{JUDGES}|(Input|Limit|NoPosts)Error|_Refusal|DownloadFailed")
_STAGED = {"progress": 1, "run_tasks": 4, "map_tasks": 4}
_MAY_BE_LEFT_OUT = {"flag", "noun", "s", "every_sheet"}
"""Places that Chinese has no use for."""


def in_python(file: BinaryIO, *_: Any, **__: Any) -> Iterator[tuple[int, str, Any, list[str]]]:
    """An extractor for Babel, whose own knows neither keyword arguments nor a setting's choices."""
    for node in ast.walk(ast.parse(file.read())):
        for worded in _worded_parts(node):
            for text in _literals(worded):
                if _name(node) == JUDGES:
                    yield text.lineno, "pgettext", ("judges", text.value), []
                else:
                    yield text.lineno, "gettext", text.value, []


def _name(node: ast.AST | None) -> str:
    return ast.unparse(node.func).rpartition(".")[2] if isinstance(node, ast.Call) else ""


def _worded_parts(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.AnnAssign) and _name(node.value).endswith("param"):
        return [node.annotation]
    if isinstance(node, ast.FunctionDef) and node.name.endswith("param"):
        return node.args.defaults
    if not isinstance(node, ast.Call):
        return []
    if (name := _name(node)).endswith("param"):
        return [*node.args[1:2], *(keyword.value for keyword in node.keywords if keyword.arg == "help")]
    return node.args[:1] if _WORDED.fullmatch(name) else node.args[_STAGED[name] :][:1] if name in _STAGED else []


def _literals(node: ast.expr) -> Iterator[ast.Constant]:
    match node:
        case ast.Constant(value=str()) if node.value:
            yield node
        case ast.JoinedStr():
            raise ValueError(f"Give a template and its values, not an f-string: {ast.unparse(node)}")
        case ast.IfExp() | ast.BinOp() | ast.Tuple() | ast.Subscript(value=ast.Name(id="Literal")):
            for field in ("body", "orelse", "left", "right", "elts", "slice"):
                found = getattr(node, field, [])
                for part in found if isinstance(found, list) else [found]:
                    yield from _literals(part)


def in_source() -> Catalog:
    """The commands speak English only."""
    found, keywords = Catalog("zh"), {"gettext": None, "pgettext": ((1, "c"), 2), "t": None, JUDGES: None}
    for path in sorted([*(ROOT / "pages").glob("*.py"), *(ROOT / "topiclab").rglob("*.*")]):
        method = {".py": in_python, ".html": "jinja2.ext:babel_extract"}.get(path.suffix)
        if method and path.parent.name != "cli":
            for _, text, _, context in extract.extract(method, io.BytesIO(path.read_bytes()), keywords):
                where = [(path.relative_to(ROOT).as_posix(), None)]
                found.add(
                    text,
                    locations=where,
                    context="judges" if path.suffix == ".html" and "web" in path.parts[-3:] else context,
                )
    return found


def saved() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return pofile.read_po(file)


def problems(source: Catalog, catalogue: Catalog) -> list[str]:
    lines = [f"Unused: {entry.id!r}" for entry in catalogue if entry.id and source.get(entry.id, entry.context) is None]
    for text in filter(lambda text: text.id, source):
        entry = catalogue.get(text.id, text.context)
        if entry is None or not entry.string or entry.fuzzy:
            lines.append(f"Not translated: {text.id!r}")
        elif not _places(text.id) - _MAY_BE_LEFT_OUT <= _places(entry.string) <= _places(text.id):
            lines.append(f"The places differ: {text.id!r}")
    return lines


def _places(text: Any) -> set[str]:
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


def main() -> None:
    source, catalogue = in_source(), saved()
    catalogue.update(source, no_fuzzy_matching=True, update_creation_date=False)
    for entry in catalogue:
        entry.flags -= {"python-format", "python-brace-format"}
    with CATALOGUE.open("wb") as file:
        pofile.write_po(file, catalogue, width=0, ignore_obsolete=True, include_lineno=False)
    found = problems(source, catalogue)
    print("\n".join(found) or "The catalogue is complete.")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
