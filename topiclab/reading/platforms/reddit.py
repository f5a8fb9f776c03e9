"""Reddit's listings and threads in JSON, and tables of submissions or comments, as from Pushshift or PRAW."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any

from topiclab.language.message import Message
from topiclab.reading import columns, names
from topiclab.reading.platforms.rows import REPLIES_MISSING, Row, Tally, at, list_at, number_at, without
from topiclab.reading.table import Platform, Table

PLATFORM = Platform(
    name=Message("Reddit posts"),
    text=("title", "selftext", "body"),
    time="created_utc",
    authors=("author",),
    blanks=("[deleted]", "[removed]", "[ Removed by Reddit ]", "[deleted by user]"),
)


def is_value(value: Any) -> bool:
    return at(value, "kind") in ("Listing", "t1", "t3") and isinstance(value.get("data"), dict)


def posts(value: Any, tally: Tally) -> Iterator[Row]:
    if isinstance(value, list) or at(value, "kind") == "Listing":
        for child in value if isinstance(value, list) else list_at(value, "data.children"):
            yield from posts(child, tally)
    elif at(value, "kind") == "more":
        tally.remarks[REPLIES_MISSING] += number_at(value, "data.count")
    else:
        # The keys of media_metadata are ids, and would each become a column.
        yield without(at(value, "data"), "replies", "media_metadata")
        if replies := at(value, "data.replies"):
            yield from posts(replies, tally)


def recognise(table: Table) -> None:
    """A table of comments may repeat the title and text of their thread on every row. Those are not their text."""
    if not (table.has("selftext") or table.has("body", "subreddit")):
        return
    others = [name for name in table.cells.column_names if names.text_rank(name) < 3 and name != "selftext"]
    others = others if table.has("title") else []
    comments = [name for name in others if not columns.have_own_titles(table.cells, "title", name)]
    text = [columns.most_written(columns.sample_of(table.cells.select(comments)))] if comments else PLATFORM.text
    table.platform = dataclasses.replace(PLATFORM, text=tuple(text))
