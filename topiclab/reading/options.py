"""What the user can tell the reader."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from topiclab.settings import Settings, param

NO_COLUMN = "none"
"""As the time, group or author column: use none, even where one could be proposed. So does an empty name."""
ALL_SHEETS = "all"


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Settings):
    """How to read a file of posts. Whatever is left at None is proposed from the file."""

    text_column: str | None = param(
        None, "Text column", help="The column that holds the posts, or several with commas between.", basic=True
    )
    time_column: str | None = param(
        None, "Time column", help="The column that says when each was posted, or 'none'.", basic=True
    )
    group_column: str | None = param(
        None, "Group column", help="A column to compare groups by, such as the account, or 'none'.", basic=True
    )
    author_column: str | None = param(
        None, "Author column", help="Who wrote each post, or 'none'. Intervals allow for busy authors.", basic=True
    )
    encoding: str | None = param(None, "Encoding", help="The encoding of a text file, such as utf-8, gb18030 or big5.")
    separator: Literal["comma", "tab", "semicolon", "pipe", "none"] | None = param(
        None, "Separator", help="What separates the columns of a text file. With 'none', each line is one post."
    )
    sheet: str | None = param(None, "Sheet", help="The sheet of a workbook, by name or by number from 1, or 'all'.")
    header_row: int | None = param(
        None, "Header row", help="The row that names the columns, from 1; 0 if there is none.", range=(0, 1000)
    )
    date_order: Literal["day-first", "month-first", "year-first"] | None = param(
        None, "Date order", help="How to read dates such as 01/02/2024 where the file itself does not settle it."
    )
    year: int | None = param(None, "Year", help="The year of dates that are written without one.", range=(1900, 2100))
    time_zone: str | None = param(
        None, "Time zone", help="Count periods in this zone, such as Asia/Shanghai or +08:00, not by the file's clock."
    )
