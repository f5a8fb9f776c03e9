"""Lexicons as tables: the workbook of the DUTIR ontology, and plain tables of word and emotion."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from topiclab.errors import InputError
from topiclab.language.message import Message, sentences
from topiclab.reading import ReadOptions, Upload, read_table
from topiclab.text.lexicon import EMOTIONS, NO_EMOTION, POLARITIES, POLARITY_OF, USUAL_INTENSITY, Entry, Lexicon

COLUMNS = ("word", "emotion", "intensity", "polarity", "muted")
LONGEST_WORD = 100


def _meanings(names: Mapping[str, str]) -> dict[str, str]:
    return {name: meaning for meaning, others in names.items() for name in (meaning, *others.split())}


_HEADERS = _meanings(
    {
        "word": "words term 词语 词 词汇 情感词 詞語",
        "emotion": "emotions label category 情感分类 情感 情绪 类别 情感分類",
        "intensity": "strength weight 强度 強度",
        "polarity": "极性 極性",
        "muted": "",
    }
)
# The two-letter names are DUTIR's 21 classes.
_EMOTIONS = _meanings(
    {
        "joy": "pa pe 乐 樂 快乐 喜悦 happy happiness",
        "love": "pd ph pg pb pk 好 喜爱 喜好 like good",
        "surprise": "pc 惊 驚 惊讶 惊奇",
        "sadness": "nb nj nh pf 哀 悲伤 悲哀 sad",
        "disgust": "ne nd nn nk nl 恶 惡 厌恶",
        "fear": "ni nc ng 惧 懼 恐惧",
        "anger": "na 怒 愤怒 angry",
        NO_EMOTION: "neutral 无",
    }
)
_DUTIR_CODE = re.compile("P[A-HK]|N[B-EG-LN]")
# DUTIR writes 2 for negative, and 3 for both.
_POLARITIES = _meanings(
    {"positive": "1 1.0 +1 褒义 正面", "neutral": "0 0.0 3 3.0 中性", "negative": "-1 -1.0 2 2.0 贬义 负面"}
)
_POLARITY_NAMES = {sign: name for name, sign in POLARITIES.items()}
_EXPECTED = Message(
    "A lexicon is DUTIR's workbook, or a table with the columns word and emotion ({emotions}), and perhaps "
    "intensity (1 to 9) and polarity."
).format(emotions=", ".join(EMOTIONS))


def read_lexicon(source: Path | Upload) -> tuple[Lexicon, list[str]]:
    """The file's lexicon, and sentences on what was read and what was not."""
    cells = read_table(source, ReadOptions(header_row=0))
    rows = [[cell.strip() for cell in row] for row in cells.to_numpy().tolist()]
    header, columns = _columns(rows)
    entries: dict[tuple[str, str], Entry] = {}
    faults: list[str] = []
    for row in filter(any, rows[header:]):
        try:
            entry = entry_of(**{name: row[place] for name, place in columns.items() if place < len(row)})
        except InputError as fault:
            faults.append(str(fault))
            continue
        # Several senses of a word may share an emotion, which then counts once.
        known = entries.setdefault(entry[:2], entry)
        entries[entry[:2]] = max(known, entry, key=lambda entry: entry.intensity)
    if not entries:
        raise InputError(
            sentences([Message("'{name}' holds no entries.").format(name=source.name), *faults[:1], _EXPECTED])
        )
    words = len({word for word, _ in entries})
    notes: list[str] = [
        Message("Read {words:,} words from the lexicon '{name}'.").format(words=words, name=source.name)
    ]
    if faults:
        notes.append(sentences([Message("{rows:,} of its rows were left out.").format(rows=len(faults)), *faults[:3]]))
    found = tuple(entries.values())
    has_its_codes = any(_DUTIR_CODE.fullmatch(cell) for row in rows[header:] for cell in row[1:])
    return Lexicon(source.name, found, not (has_its_codes or resembles_dutir(source.name, found))), notes


def resembles_dutir(name: str, entries: Sequence[Entry]) -> bool:
    """By name or by size, for a copy that has lost its codes. It has some 27,000 words."""
    chinese = sum(not entry.word.isascii() for entry in entries)
    return chinese > 20_000 or bool(re.search("(?i)dutir|词汇本体|詞彙本體|大连理工", name))


def entry_of(word: str, emotion: str = "", intensity: str = "", polarity: str = "", muted: str = "") -> Entry:
    """The entry in a table's cells. Empty cells get the usual intensity, and the emotion's polarity."""
    word = " ".join(re.sub(r"^'(?=[-+=@])", "", word).split())  # Our exports guard such words against spreadsheets.
    if not 0 < len(word) <= LONGEST_WORD:
        raise InputError("A word must have 1 to {limit} characters, not {length:,}.").format(
            limit=LONGEST_WORD, length=len(word)
        )
    cells = {"word": word, "emotion": emotion, "intensity": intensity, "polarity": polarity}
    quoted = {name: cell[:LONGEST_WORD] for name, cell in cells.items()}
    if (known := _EMOTIONS.get(emotion.casefold())) is None:
        raise InputError("'{word}' has the unknown emotion '{emotion}'.").format(**quoted)
    try:
        strength = float(intensity or USUAL_INTENSITY)
    except ValueError:
        strength = -1
    if not (0 < strength <= 9 or (strength == 0 and known == NO_EMOTION)):
        raise InputError("'{word}' has the intensity '{intensity}', and needs one from 1 to 9.").format(**quoted)
    # DUTIR has numbers that name no single polarity, such as 3 for both.
    if polarity and polarity.casefold() not in _POLARITIES and not polarity.isdecimal():
        raise InputError("'{word}' has the unknown polarity '{polarity}'.").format(**quoted)
    sign = POLARITIES[_POLARITIES.get(polarity.casefold(), POLARITY_OF[known])]
    return Entry(word, known, strength, sign, muted.casefold() in ("true", "yes", "1"))


def lexicon_table(entries: Iterable[Entry]) -> pd.DataFrame:
    """A table that `read_lexicon` reads back."""
    table = pd.DataFrame(list(entries), columns=list(COLUMNS))
    table["polarity"] = table["polarity"].map(_POLARITY_NAMES)
    return table.astype({"word": "str", "emotion": "str", "intensity": float, "polarity": "str", "muted": bool})


def changed_entry(entry: Entry, part: str, value: object) -> Entry:
    """With one of COLUMNS changed, as if in a file. A polarity that was the emotion's usual one follows the emotion."""
    cells = lexicon_table([entry]).astype("str").iloc[0].to_dict()
    if cells["polarity"] == POLARITY_OF[entry.emotion]:
        cells["polarity"] = ""
    if not entry.intensity:
        cells["intensity"] = ""
    return entry_of(**cells | {part: "" if value is None else str(value)})


def _columns(rows: list[list[str]]) -> tuple[int, dict[str, int]]:
    """The first row of entries, and where each column is. Without a header they come in the order of COLUMNS."""
    for number, row in enumerate(rows[:20]):
        columns: dict[str, int] = {}
        for place, cell in enumerate(row):
            # DUTIR names 强度 and 极性 twice. The second pair is of an auxiliary emotion, which is not read.
            if name := _HEADERS.get(cell.casefold()):
                columns.setdefault(name, place)
        if {"word", "emotion"} <= set(columns):
            return number + 1, columns
    return 0, {name: place for place, name in enumerate(COLUMNS)}
