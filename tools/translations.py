"""Keep the Chinese catalogue in step with the source.

python tools/translations.py           print what is missing, ready to fill in, and what is wrong or unused
python tools/translations.py --prune   also delete the unused entries
"""

from __future__ import annotations

import argparse
import ast
import json
import re
import string
import sys
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CATALOGUE = ROOT / "assets" / "translations" / "zh"

# Each file of the catalogue, and the source paths whose text goes there. The first that fits wins.
AREAS = {
    "judging": "judg",
    "classroom": "classroom|gate",
    "emotions": "emotion|lexicon|dictionary",
    "reading": "reading/|upload|value_tables",
    "preparation": "text/|preparing|corpus|pages/data",
    "time": "evolution|online|window|period|time|overlay|place|shares",
    "comparing": "compar|stability|grid|presets|topic_count",
    "export": "export|bundle|sharing|repeat",
    "models": "models/|vectors/|diagnostics/|clusters|wetm|ablation|word_weights",
    "libraries": "charts/wording|streamlit_words",
    "app": "",
}
# The command line and the report stay English, and the judges' forms have their own wording.
_ENGLISH_ONLY = re.compile(
    r"topiclab/(cli/|features/judging/(web/|section)|ui/shell/server|reading/(names|marks)|language/(catalogue|prose)|workflow/report"
    r"|export/(report|methods|model_methods|references|latex))"
)
_WORDS = re.compile(r"[A-Za-z]{2}[,:.]? [\w{(']|[}\d,:] [A-Za-z]{2}|^ [a-z]{2}")
_CODE = re.compile(r"\(\?|\\[sdw]|</?[a-z!]+[ >]|\b(SELECT|INSERT|UPDATE|PRAGMA|WHERE|BEGIN)\b|\d(px|rem)\b")
_NOT_FOR_USERS = {"AssertionError", "AttributeError", "NotImplementedError", "RuntimeError", "TypeError", "query"}


@dataclass(frozen=True)
class Text:
    """A string of the source. In an f-string's `english`, the fields have become {0}, {1}, ..."""

    english: str
    path: str
    fields: tuple[str, ...]
    is_shown: bool


def source_texts() -> list[Text]:
    paths = [path.relative_to(ROOT).as_posix() for top in ("pages", "topiclab") for path in (ROOT / top).rglob("*.py")]
    return [
        text
        for path in sorted(paths)
        if not _ENGLISH_ONLY.match(path)
        for text in texts_in(ast.parse((ROOT / path).read_text("utf-8")), path)
    ]


def texts_in(node: ast.AST, path: str, is_shown: bool | None = None) -> Iterator[Text]:
    """Every string under `node`. Unless its position tells, one counts as shown if it reads like words, not code."""
    match node:
        case ast.Expr(value=ast.Constant()):
            return
        case ast.Constant(value=str(english)):
            yield Text(english, path, (), _reads_like_words(english) if is_shown is None else is_shown)
        case ast.JoinedStr(values=parts):
            fields = [part.value for part in parts if isinstance(part, ast.FormattedValue)]
            numbers = iter(range(len(fields)))
            english = "".join(
                re.sub("[{}]", r"\g<0>\g<0>", str(part.value))
                if isinstance(part, ast.Constant)
                else f"{{{next(numbers)}}}"
                for part in parts
            )
            is_wording = is_shown is not False and _reads_like_words(english)
            yield Text(english, path, tuple(map(ast.unparse, fields)), is_wording)
            for field in fields:
                yield from texts_in(field, path)
        case _:
            for child, child_is_shown in _children(node, is_shown):
                yield from texts_in(child, path, child_is_shown)


def _children(node: ast.AST, is_shown: bool | None) -> Iterator[tuple[ast.AST, bool | None]]:
    wording: list[ast.AST] = []
    others: bool | None = False if is_shown is False else None
    match node:
        case ast.Call(func=ast.Name(id=name) | ast.Attribute(attr=name), args=arguments):
            wording = {"t": arguments[:1], "param": arguments[1:2], "progress": arguments[1:2]}.get(name, [])
            others = False if name in _NOT_FOR_USERS else others
        case ast.AnnAssign(annotation=choices, value=ast.Call(func=ast.Name(id=name))) if name.endswith("param"):
            wording = [choices]
        case ast.IfExp(body=first, orelse=second) | ast.BinOp(left=first, right=second) if is_shown:
            wording = [first, second]
        case ast.Subscript(value=ast.Name(id="Literal"), slice=choices) if is_shown:
            wording = [choices]
        case ast.Tuple(elts=choices) if is_shown:
            wording = list(choices)
    for child in ast.iter_child_nodes(node):
        yield child, True if child in wording else others


def _reads_like_words(text: str) -> bool:
    return bool(_WORDS.search(text)) and not _CODE.search(text)


def read_catalogue() -> dict[Path, dict[str, str | bool]]:
    return {path: tomllib.loads(path.read_text("utf-8")) for path in sorted(CATALOGUE.glob("*.toml"))}


def area_of(text: Text) -> str:
    return next(area for area, paths in AREAS.items() if re.search(paths, text.path))


def entry(english: str, chinese: str | bool) -> str:
    return f"{json.dumps(english, ensure_ascii=False)} = {json.dumps(chinese, ensure_ascii=False)}"


def missing(texts: list[Text], entries: Mapping[str, str | bool]) -> list[Text]:
    lacking: dict[str, Text] = {}
    for text in texts:
        if text.is_shown and entries.get(text.english, "") == "":
            lacking.setdefault(text.english, text)
    return sorted(lacking.values(), key=area_of)


def _places(text: str) -> set[str]:
    return {name for _, name, _, _ in string.Formatter().parse(text) if name is not None}


def _has_other_places(english: str, chinese: str) -> bool:
    try:
        # A place marked !x is dropped on purpose, such as the s of a plural.
        return _places(english) != _places(chinese)
    except ValueError:
        return True


def problems(texts: list[Text], files: Mapping[Path, Mapping[str, str | bool]]) -> list[str]:
    """Lines for a person to act on. Those of missing entries can be pasted into the catalogue."""
    used = {text.english for text in texts}
    lines: list[str] = []
    entries: dict[str, str | bool] = {}
    for path, own in files.items():
        for english, chinese in own.items():
            if english in entries:
                lines.append(f"# Twice, the second time in {path.name}: {english!r}")
            elif english not in used:
                lines.append(f"# Unused, in {path.name} (--prune deletes it): {english!r}")
            elif isinstance(chinese, str) and chinese and _has_other_places(english, chinese):
                lines.append(f"# The places differ, in {path.name}: {entry(english, chinese)}")
        entries |= own
    area = None
    for text in missing(texts, entries):
        if area != (area := area_of(text)):
            lines.append(f"\n# Missing from assets/translations/zh/{area}.toml (write false if no user sees it):")
        fields = ", ".join(f"{{{place}}} is {field}" for place, field in enumerate(text.fields))
        lines.append(entry(text.english, "") + (f"  # {fields}" if fields else ""))
    return lines


def prune(texts: list[Text]) -> None:
    """The catalogue has one entry on each line, so comments and order are kept."""
    used = {text.english for text in texts}
    for path in CATALOGUE.glob("*.toml"):
        lines = path.read_text("utf-8").splitlines(keepends=True)
        path.write_text("".join(line for line in lines if tomllib.loads(line).keys() <= used), "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--prune", action="store_true")
    texts = source_texts()
    if parser.parse_args().prune:
        prune(texts)
    found = problems(texts, read_catalogue())
    print("\n".join(found) or "The catalogue is complete.")
    sys.exit(bool(found))


if __name__ == "__main__":
    main()
