"""Why preparation leaves a post out. Saved runs and the `left_out` column hold these values, so they never change."""

from collections.abc import Mapping, Sized

from topiclab.language.message import Message, joined

UNDATED = Message("no date")
TOO_EARLY = Message("before the chosen dates")
TOO_LATE = Message("after the chosen dates")
NO_KEYWORD = Message("none of the chosen keywords")
EXCLUDED_KEYWORD = Message("an excluded keyword")
OTHER_ROWS = Message("not among the chosen rows")
OUTSIDE_SUBSET = frozenset({UNDATED, TOO_EARLY, TOO_LATE, NO_KEYWORD, EXCLUDED_KEYWORD, OTHER_ROWS})
"""The user left these posts out. For any other reason, a post was wanted but has no word to model."""

BARE_REPOST = Message("a repost without a comment")
NO_WORDS = Message("only links, handles or symbols")
STOP_WORDS = Message("only stop words")
RARE_WORDS = Message("only rare words")
RARE_OR_COMMON_WORDS = Message("only rare or very common words")
UNKNOWN_WORDS = Message("no word that the topics know")


def account(counts: Mapping[str, int]) -> str:
    """Each reason with its number of posts."""
    parts = (Message("{reason}: {count:,}").format(reason=Message(why), count=count) for why, count in counts.items())
    return joined(parts, Message("{first}; {next}"))


def tally(left_out: Mapping[str, Sized]) -> dict[str, int]:
    return {reason: len(rows) for reason, rows in left_out.items()}
