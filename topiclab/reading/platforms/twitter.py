"""Tweets of API v1.1 and v2, twarc's pages, and an account's archive. Long ones are cut, and whole in another place."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from typing import Any

from topiclab.language.message import Message
from topiclab.reading.dates import parse_times
from topiclab.reading.platforms.rows import MADE_WHOLE, Row, Tally, at, list_at, text_at, without
from topiclab.reading.table import Platform, Table, text_array

PLATFORM = Platform(name=Message("tweets"))
IN_ARCHIVE = r"(^|(^|/)data/)(tweets?|note-tweet)(-part\d+)?\.js$|data/js/tweets/\d+_\d+\.js$"

_TEXTS = "note_tweet.text", "extended_tweet.full_text", "full_text", "text"
_MARKS = "id_str", "extended_tweet", "note_tweet", "referenced_tweets", "edit_history_tweet_ids"
_RETWEET = re.compile(r"RT @\w+: ")
_STILL_CUT = Message("Retweets that stay cut short, since the file lacks their whole text: {count:,}.")
_ARCHIVED, _LONG = ("tweet.full_text", "tweet.created_at"), ("noteTweet.core.text", "noteTweet.createdAt")


def is_value(value: Any) -> bool:
    is_page = bool(list_at(value, "includes.users") or list_at(value, "includes.tweets"))
    return is_page or bool(text_at(value, "tweet.full_text")) or any(map(_is_tweet, _tweets(value)[:100]))


def posts(value: Any, tally: Tally) -> Iterator[Row]:
    if text_at(value, "tweet.full_text"):
        yield value | {"tweet": _whole(value["tweet"], {}, tally)}
        return
    tweets = _tweets(value)
    known = {str(at(tweet, "id")): tweet for tweet in (*tweets, *list_at(value, "includes.tweets"))}
    users = {str(at(user, "id")): text_at(user, "username") for user in list_at(value, "includes.users")}
    for tweet in tweets:
        name = users.get(str(at(tweet, "author_id")))
        yield _whole(tweet, known, tally) | ({"author.username": name} if name else {})


def _is_tweet(value: Any) -> bool:
    text = text_at(value, *_TEXTS)
    return bool(text and (any(mark in value for mark in _MARKS) or ("retweeted_status" in value and text[:3] == "RT ")))


def _tweets(value: Any) -> list[Any]:
    """Those of a page, the one of a stream's line, or the value itself."""
    if not isinstance(value, dict) or text_at(value, *_TEXTS) or not value.keys() & {"data", "meta"}:
        return [value]
    return [value["data"]] if isinstance(value.get("data"), dict) else list_at(value, "data")


def _whole(tweet: Any, known: dict[str, Any], tally: Tally) -> Row:
    key, text = "full_text" if text_at(tweet, "full_text") else "text", text_at(tweet, *_TEXTS)
    if opening := _RETWEET.match(text):
        cited = (one for one in list_at(tweet, "referenced_tweets") if at(one, "type") == "retweeted")
        originals = (at(tweet, "retweeted_status"), *(known.get(str(at(one, "id")), one) for one in cited))
        if original := max((text_at(one, *_TEXTS) for one in originals), key=len):
            text = opening[0] + original
        else:
            tally.remarks[_STILL_CUT] += text.endswith("…")
    tally.remarks[MADE_WHOLE] += text != text_at(tweet, key)
    return without(tweet, "extended_tweet", "note_tweet") | ({key: text} if text else {})


def with_long_tweets(tables: list[Table]) -> list[Table]:
    """An archive keeps their text in note-tweet.js, with nothing but its time and its start to say whose it is."""
    archived, notes = ([table for table in tables if table.has(*columns)] for columns in (_ARCHIVED, _LONG))
    if not archived or not notes:
        return tables
    long = [entry for table in notes for entry in _keyed(table, *_LONG)]
    nearby = {(second + gap, start): text for gap in (2, -2, 1, -1, 0) for second, start, text in long}
    used = set()
    for table in archived:
        texts = [(nearby.get((second, start)), text) for second, start, text in _keyed(table, *_ARCHIVED)]
        table.replace(_ARCHIVED[0], text_array([whole or text for whole, text in texts]))
        if found := [whole for whole, _ in texts if whole]:
            table.notes.append(MADE_WHOLE.format(count=len(found)))
            used.update(found)
    if spare := sum(text not in used for _, _, text in long):
        archived[0].skipped[Message("long text without its tweet")] = spare
    archived[0].notes += [note for table in notes for note in table.notes]
    return [table for table in tables if table not in notes]


def _keyed(table: Table, text: str, time: str) -> list[tuple[int, str, str]]:
    """Each text after its second and its first letters. Only the tweet has the handles of those it replies to."""
    texts, seconds = table.cells[text].to_pylist(), parse_times(table.cells[time]).times.astype("int64").tolist()
    starts = (re.sub(r"@\w+|https?://\S+|\W", "", html.unescape(text[:1000]))[:30] for text in texts)
    return list(zip(seconds, starts, texts, strict=True))
