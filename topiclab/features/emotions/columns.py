"""Emotions and polarities as people and classifiers write them in a column."""

from __future__ import annotations

from collections.abc import Mapping

from topiclab.errors import InputError
from topiclab.features.emotions.scoring import LABELS, POLARITY_LABELS
from topiclab.text.lexicon import NO_EMOTION, POLARITY_OF

_SPELLINGS = {
    "joy": "happy happiness joyful glad 乐 樂 喜 快乐 快樂 喜悦 喜悅 高兴 高興 开心 開心",
    "love": "like liking 好 爱 愛 喜爱 喜愛 喜好 喜欢 喜歡",
    "surprise": "surprised 惊 驚 惊讶 驚訝 惊奇 驚奇 吃惊",
    "sadness": "sad sorrow 哀 悲 悲伤 悲傷 悲哀 伤心 傷心 难过 難過",
    "disgust": "disgusted 恶 惡 厌恶 厭惡 讨厌 反感",
    "fear": "afraid fearful scared 惧 懼 恐惧 恐懼 害怕",
    "anger": "angry 怒 愤怒 憤怒 生气 生氣",
    NO_EMOTION: "no_emotion 无 無 无情绪 無情緒 无情感",
    "positive": "pos 1 +1 正 正面 正向 积极 積極 褒义 好评",
    "neutral": "neu 0 中性 中立 中评",
    "negative": "neg -1 负 負 负面 負面 负向 負向 消极 消極 贬义 差评",
}
_MEANINGS = {word.replace("_", " "): name for name, words in _SPELLINGS.items() for word in (name, *words.split())}


def meanings_of(values: Mapping[str, str], column: str) -> tuple[dict[str, int], bool]:
    """The place of each key of `values` (key → spelling) in LABELS, or else in POLARITY_LABELS, and which it is.

    A column that has both emotions and polarities gives polarities.
    """
    if unknown := [spelling for key, spelling in values.items() if key not in _MEANINGS]:
        raise InputError(
            "The column '{column}' holds {values}, which is no emotion or polarity. Use {emotions}; or {polarities}. "
            "For categories of your own, use `topiclab code` or the page Check posts."
        ).format(
            column=column,
            values=", ".join(f"'{value[:40]}'" for value in unknown[:5]) + "…" * (len(unknown) > 5),
            emotions=", ".join(LABELS),
            polarities=", ".join(POLARITY_LABELS) + " (1, 0, -1)",
        )
    if set(values) == {"0", "1"}:
        raise InputError(
            "The column '{column}' holds only 0 and 1, so 0 could mean negative or neutral. Write the names instead."
        ).format(column=column)
    names = {key: _MEANINGS[key] for key in values}
    if {"positive", "negative"} & set(names.values()) or set(names.values()) == {"neutral"}:
        return {key: POLARITY_LABELS.index(POLARITY_OF.get(name, name)) for key, name in names.items()}, True
    return {key: LABELS.index(NO_EMOTION if name == "neutral" else name) for key, name in names.items()}, False
