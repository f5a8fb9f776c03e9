"""A survey from 问卷星, whose columns are named by their questions."""

from __future__ import annotations

import dataclasses

from topiclab.language.message import Message
from topiclab.reading import columns
from topiclab.reading.table import Platform, Table

PLATFORM = Platform(
    name=Message("a Wenjuanxing survey"),
    blanks=("(空)", "(跳过)", "（空）", "（跳过）", "-2", "-3"),
)

_OWN_NAMES = "序号", "提交答卷时间", "所用时间", "来源", "来源详情", "来自IP", "总分"
_BETWEEN_CHOICES = "┋", "→"


def recognise(table: Table) -> None:
    asked = [name for name in table.cells.column_names if name not in _OWN_NAMES]
    if table.has("提交答卷时间") and asked:
        sample = columns.sample_of(table.cells.select(asked))
        typed = {name: [c for c in sample[name] if not any(mark in c for mark in _BETWEEN_CHOICES)] for name in asked}
        table.platform = dataclasses.replace(PLATFORM, text=(columns.most_written(typed),))
