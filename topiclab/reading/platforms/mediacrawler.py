"""MediaCrawler's posts and comments, from Xiaohongshu, Douyin, Kuaishou, Bilibili, Weibo, Tieba and Zhihu."""

from __future__ import annotations

from topiclab.language.message import Message
from topiclab.reading.table import Platform, Table

# For Weibo, create_date_time has the local clock, where create_time is in UTC.
PLATFORM = Platform(
    name=Message("MediaCrawler's output"),
    time="create_date_time",
    authors=("user_id", "creator_hash", "user_link"),
    group="source_keyword",
)


def recognise(table: Table) -> None:
    if table.has("last_modify_ts"):
        table.platform = PLATFORM
