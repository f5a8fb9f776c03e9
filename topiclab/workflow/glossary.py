"""Filling a glossary."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from topiclab.errors import InputError
from topiclab.glossary import Glossary
from topiclab.reading import ReadOptions, Upload, read_table
from topiclab.run import Run

COLUMNS = ["word", "display"]
_HEADINGS = (
    r"(?:(?:original|source) )?(?:word|term)s?|original|source|[原单]?词|词[语汇]|原文",
    r"chinese(?: \w+)?|zh|(?:中文|汉语)(?:原?词|词[语汇])?",
    r"english(?: \w+)?|en|英[文语](?:单?词|名称?)?",
    r".*(?:display|translation|shown).*|.*(?:译[文名]?|显示[为词]?)",
)
"""By meaning. Of two columns, the one whose heading comes first here holds the words of the posts."""


def with_entries(glossary: Glossary, pairs: Iterable[tuple[str, str]]) -> Glossary:
    """Add or change these entries. An empty display takes the word's entry away."""
    changes = {" ".join(word.lower().split()): " ".join(display.split()) for word, display in pairs}
    entries = {word: display for word, display in {**glossary.entries, **changes}.items() if word and display}
    unchanged = {word for word, display in entries.items() if display == glossary.entries.get(word)}
    return Glossary(
        entries, glossary.show, {word: by for word, by in glossary.proposed_by.items() if word in unchanged}
    )


def read_glossary(file: Path | Upload) -> list[tuple[str, str]]:
    """The filled rows of a table whose first two columns are the word and the word to display, headed or not."""
    table = read_table(file, ReadOptions(header_row=0))
    table = table.loc[:, (table != "").any()]
    if table.shape[1] < 2:
        raise InputError("{name}: a glossary needs two columns, the word and the word to display.").format(
            name=file.name
        )
    pairs = [(word.strip(), display.strip()) for word, display in table.iloc[:, :2].itertuples(index=False)]
    pairs = [pair for pair in pairs if all(pair)]
    # Only the first filled row can be the header, and 中文,Chinese is an entry.
    left, right = map(_heading, pairs[0] if pairs else ("", ""))
    if left and right and left != right:
        pairs = pairs[1:] if left < right else [(word, display) for display, word in pairs[1:]]
    displays: dict[str, str] = {}
    for word, display in pairs:
        if displays.setdefault(word.lower(), display) != display:
            raise InputError("{name} shows '{word}' both as '{displays}' and as '{display}'. Keep one.").format(
                name=file.name, word=word, displays=displays[word.lower()], display=display
            )
    if not displays:
        raise InputError("{name} has no row with both a word and a word to display.").format(name=file.name)
    return list(displays.items())


def _heading(cell: str) -> int:
    """Its meaning's place, from 1; 0 if it is no heading."""
    return next((place for place, names in enumerate(_HEADINGS, 1) if re.fullmatch(names, cell.lower())), 0)


def glossary_table(glossary: Glossary, run: Run, words_per_topic: int = 10) -> pd.DataFrame:
    """The run's top words, filled in or not, and then the glossary's other words."""
    fitted = run.fitted.corpus.vocabulary
    top = [word for topic in range(run.result.n_topics) for word in run.result.words_of(topic, fitted, words_per_topic)]
    words = dict.fromkeys([*(word.lower() for word in top), *glossary.entries])
    return pd.DataFrame([(word, glossary.entries.get(word, "")) for word in words], columns=COLUMNS)
