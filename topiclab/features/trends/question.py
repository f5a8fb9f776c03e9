"""What the user asks about change over time."""

from __future__ import annotations

from dataclasses import dataclass

from topiclab.settings import Settings, param

MOST_DAYS = 36_500


@dataclass(frozen=True, kw_only=True)
class TrendQuestion(Settings):
    period: str | None = param(
        None,
        "Period",
        help="hour, day, week, month, quarter, year, a length such as '10 days', or the days on which new periods "
        "begin. If not set, by the span.",
    )
    hold_mix: bool = param(
        True,
        "Hold constant who posts",
        help="Judge change within authors or groups, and count a flood of copies once. Off, all posts are pooled.",
    )
    event: str | None = param(None, "Day of the event", help="Also compare the posts before this day with the later.")
    event_days: int | None = param(
        None, "Days on each side", range=(1, MOST_DAYS), help="If not set, as many as the shorter side has."
    )
