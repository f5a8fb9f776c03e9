import io
import json
from typing import NamedTuple

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading import exports
from tests.reading.exports import WHEN, WHOLE, lines, written, zipped
from topiclab.errors import InputError
from topiclab.reading import Upload, decoding, guards, read_files, read_frame
from topiclab.text import prepare

NOTICE, MEDIA, HEADING = "notice or deleted message", "media without text", "the survey's own heading"
EVENT = "like, follow, deletion or other event"
TOOT, SKEET = "@ada seeds & pots \nhttps://b.example/x", "Café map https://b.example/seeds"


class Export(NamedTuple):
    kind: str
    content: str
    texts: list[str]
    authors: list[int]
    skipped: dict[str, int]


EXPORTS = {
    "android": Export(
        "WhatsApp",
        exports.ANDROID,
        ["Seeds, pots, soil: all sold out\n\nso I came home", "My first radish", "@Ada_Quill try the market"],
        [0, 1, 2],
        {NOTICE: 4, MEDIA: 1},
    ),
    "iphone": Export(
        "WhatsApp",
        exports.IPHONE,
        ["Seeds are sold out", "My first radish", "Try the market"],
        [0, 1, 1],
        {NOTICE: 2, MEDIA: 2},
    ),
    "qq": Export(
        "QQ", exports.QQ, ["种子卖完了\n只好回家", "明早跑五公里", "下雨就不去了"], [0, 1, 0], {NOTICE: 2, MEDIA: 1}
    ),
    "danmaku": Export(
        "Bilibili", exports.DANMAKU, ["前方高能 & 好看", "又来看一遍"], [0, 1], {"script or animation": 1, "no text": 1}
    ),
    "telegram chat": Export(
        "Telegram",
        json.dumps(exports.TELEGRAM_CHAT, indent=1),
        ["Seeds are sold out", "@Ada_Quill try the market"],
        [0, 1],
        {NOTICE: 1, MEDIA: 1},
    ),
    "telegram account": Export(
        "Telegram",
        json.dumps(exports.TELEGRAM),
        ["Seeds are sold out", "@Ada_Quill try the market", "Five miles at dawn"],
        [0, 1, 1],
        {NOTICE: 1, MEDIA: 1},
    ),
    "twarc": Export(
        "tweets",
        lines(exports.TWARC, {"meta": {"result_count": 0}}),
        [f"RT @ada: {WHOLE}", "RT @ada: The bus was la…", "A long one, to its end"],
        [0, 1, 0],
        {},
    ),
    "stream": Export("tweets", lines(*exports.STREAM), [f"RT @ada: {WHOLE}", WHOLE], [0, 1], {"no text": 1}),
    "youtube": Export(
        "YouTube", json.dumps(exports.YOUTUBE), ["Don't skip\nthe end", "@Ada_Quill too late"], [0, 1], {}
    ),
    "statuses": Export("Mastodon", json.dumps(exports.STATUSES), [TOOT, f"RT @bo: {TOOT}"], [0, 1], {}),
    "outbox": Export("Mastodon", json.dumps(exports.OUTBOX), ["Seeds"], [-1], {"repost without its text": 1}),
    "reddit": Export(
        "Reddit",
        json.dumps(exports.REDDIT),
        ["Where to buy seeds", "Try the market", "Thanks"],
        [0, 1, 0],
        {"no text": 1},
    ),
    "discord": Export(
        "Discord",
        json.dumps(exports.DISCORD),
        ["Seeds at 10:30:00 ", "@Ada_Quill thanks"],
        [0, 1],
        {NOTICE: 1, MEDIA: 1},
    ),
    "discord table": Export(
        "Discord", exports.DISCORD_TABLE, ["Seeds are sold out", "Try the market"], [0, 1], {"no text": 1}
    ),
    "bluesky": Export("Bluesky", json.dumps(exports.BLUESKY), [SKEET, "Thanks"], [0, 1], {EVENT: 1}),
    "jetstream": Export("Bluesky", lines(*exports.JETSTREAM), [SKEET], [-1], {EVENT: 2}),
    "qualtrics": Export(
        "Qualtrics",
        written(exports.QUALTRICS),
        ["The bus is cheap and warm", "There is nowhere to park"],
        [-1, -1],
        {HEADING: 2, "no text": 1},
    ),
    "wenjuanxing": Export(
        "Wenjuanxing", written(exports.WENJUANXING), ["希望多开几个窗口", "晚上灯太暗"], [-1, -1], {"no text": 1}
    ),
    "wechat": Export("WeChat", exports.WECHAT, ["种子卖完了", "去市场看看"], [0, 1], {"not a text message": 1}),
    "mediacrawler": Export(
        "MediaCrawler",
        exports.MEDIACRAWLER,
        ["阳台种菜\n种子卖完了", "明早跑五公里，有人一起吗", "第一根萝卜"],
        [0, 1, 0],
        {},
    ),
}
each_export = pytest.mark.parametrize("export", EXPORTS.values(), ids=EXPORTS)


@each_export
@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-16")])
def test_posts_times_and_authors_and_every_other_row_counted(read, export, saved):
    dataset = read(saved(export.content), "export.txt")
    assert export.kind in dataset.notes[0]
    assert list(dataset.texts) == export.texts
    assert dataset.authors.tolist() == export.authors
    assert dataset.skipped == export.skipped
    assert str(dataset.times[0]) == WHEN
    assert not {"ada", "quill", "fenn", "example", "小禾", "小竹"} & set(" ".join(prepare(dataset).vocabulary).split())


@pytest.mark.parametrize(
    ("name", "groups"),
    [
        ("qq", ["阳台种菜", "周末跑步", "周末跑步"]),
        ("telegram account", ["Allotments", "Allotments", "Runners"]),
        ("mediacrawler", ["种菜", "跑步", "种菜"]),
    ],
)
def test_groups(read, name, groups):
    assert list(read(EXPORTS[name].content).groups) == groups


@pytest.mark.parametrize(
    ("name", "note"),
    [
        ("twarc", "stay cut short, since the file lacks their whole text: 1."),
        ("youtube", "does not hold: 6."),
        ("reddit", "does not hold: 4."),
        ("qualtrics", "'Q2' asks: Why, in short?"),
    ],
)
def test_notes(read, name, note):
    assert any(note in said for said in read(EXPORTS[name].content).notes)


@pytest.mark.parametrize(
    "heading",
    [
        "3/13/24, 9:05 PM - ",
        "13/03/24, 9:05\u202fpm - ",
        "13.03.24, 21:05 - ",
        "13-03-2024 21.05 - ",
        "2024-03-13, 9:05 p.m. - ",
        "13/3/24 9:05\u00a0p.\u00a0m. - ",
        "13.03.24 um 21:05 - ",
        "2024/3/13 21:05 - ",
        "2024/3/13 晚上9:05 - ",
        "13/3/2024 下午9:05 - ",
        "[2024/3/13 下午9:05:00] ",
        "[2024/3/13, 9:05:00 下午] ",
        "[2024年3月13日 21:05:00] ",
        "[13/03/2024, 21:05:00] ",
        "13/03/24 21:05:00: ",
    ],
)
def test_whatsapp_in_each_region(read, heading):
    chat = [
        "云小禾: 种子卖完了",
        "石小竹: <省略影音内容>",
        "石小竹: 图像已忽略",
        "石小竹: 此訊息已刪除",
        "石小竹: 去市场看看 <此訊息已編輯>",
    ]
    dataset = read("".join(f"{heading}{line}\n" for line in chat), "chat.txt")
    assert list(dataset.texts) == ["种子卖完了", "去市场看看"]
    assert set(map(str, dataset.times)) == {"2024-03-13T21:05:00"}


def test_whatsapp_guesses_no_order_of_day_and_month(read):
    chat = "01/02/24, 09:05 - Ada: one post\n03/02/24, 09:05 - Bo: another\n"
    assert not read(chat).is_dated
    assert str(read(chat, date_order="day-first").times[1]) == "2024-02-03T09:05:00"


def test_dated_lines_without_senders_are_no_chat(read):
    posts = [
        "2024-03-13 09:05 - The bus is late",
        "2024-03-14 09:05 - Note: it rains",
        "2024-03-15 09:05 - Sun at last",
    ]
    assert list(read("\n".join(posts), "posts.txt").texts) == posts


def test_a_chat_that_is_cut_off_or_has_no_messages(read):
    dataset = read(exports.ANDROID.removesuffix(":10 - Bo Fenn left\n"))
    assert dataset.texts.iloc[-1].endswith("market")
    assert dataset.skipped["cut off at the end of the file"] == 1
    with pytest.raises(InputError, match=r"WhatsApp chat, but holds no posts \(notice or deleted message\)"):
        read(exports.ANDROID.splitlines()[0])


def archived(kind, values):
    return f"window.YTD.{kind}.part0 = {json.dumps(values, indent=1)}"


def test_a_twitter_archive_has_its_long_tweets_and_its_media_do_not_count(read, impose):
    long = "Seeds & pots are sold out at every shop in town, "
    texts = ["Posted in the same second", f"@bo {long.replace('&', '&amp;')}… https://t.co/x"]
    tweets = [{"tweet": {"full_text": text, "created_at": "Wed Mar 13 09:05:00 +0000 2024"}} for text in texts]
    notes = [{"noteTweet": {"createdAt": f"{WHEN}.000Z", "core": {"text": text}}} for text in (long + "alas", "Gone")]
    files = {"data/tweets.js": archived("tweets", tweets), "data/note-tweet.js": archived("note_tweet", notes)}
    impose(size=2000, files=2)
    whole = read(zipped(files | {f"data/tweets_media/{n}.mp4": str(3**n) for n in range(200)}), "archive.zip")
    for dataset in whole, read_files([Upload(name, content.encode()) for name, content in files.items()]):
        assert list(dataset.texts) == [texts[0], long + "alas"]
        assert dataset.skipped == {"long text without its tweet": 1}
    assert any("200 files" in note for note in whole.notes)


@pytest.mark.parametrize(
    ("name", "file", "others"),
    [
        ("iphone", "_chat.txt", "shared notes.txt"),
        ("outbox", "outbox.json", "likes.json"),
        ("telegram chat", "ChatExport_2024-03-15/result.json", "ChatExport_2024-03-15/files/list.csv"),
        ("danmaku", "1.xml", "about.xml"),
    ],
)
def test_only_the_posts_of_an_archive_are_read(read, name, file, others):
    other = '<?xml version="1.0"?><a/>' if others.endswith(".xml") else '["not a post"]'
    assert list(read(zipped({file: EXPORTS[name].content, others: other}), "a.zip").texts) == EXPORTS[name].texts


def test_a_long_weibo_post(read):
    posts = [{"text": "开头...全文", "longText": {"longTextContent": "开头和结尾"}}, {"text": "短的一条"}]
    assert list(read(json.dumps({"statuses": posts})).texts) == ["开头和结尾", "短的一条"]


def test_reddit_comments_beside_their_thread(read):
    rows = [["title", "selftext", "comment_body"], *(["Seeds", "Where to buy?", f"Try shop {n}"] for n in range(5))]
    assert read(written(rows)).text_column == "comment_body"


def test_qualtrics_in_its_other_layouts(read, xlsx):
    names, questions, _, *responses = exports.QUALTRICS
    old = [["V8", "V9", "V1", *names[3:]], ["StartDate", "EndDate", "ResponseID", *questions[3:]], *responses]
    for dataset in (
        read(xlsx(Sheet0=[names, questions, *responses]), "survey.xlsx"),
        read(written(exports.QUALTRICS, delimiter="\t").encode("utf-16"), "survey.tsv"),
        read(written([names, *responses])),
        read(written([[row[0], "7", row[5]] for row in (names, questions, *responses)])),
        read(written(old)),
        read(written([row[3:] for row in exports.QUALTRICS])),
        read_frame(pd.read_csv(io.StringIO(written(exports.QUALTRICS)))),
    ):
        assert (dataset.text_column, list(dataset.texts)) == ("Q2", EXPORTS["qualtrics"].texts)
        assert dataset.time_column is None or str(dataset.times[0]) == WHEN


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ('<!DOCTYPE i [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><i><d p="1">&b;</d></i>', "document type"),
        ('<!DOCTYPE i SYSTEM "{file}"><i><d p="1">hello</d></i>', "document type"),
        ('<i><d p="1">&other;</d></i>', "undefined entity"),
        (exports.DANMAKU[:-20], "damaged or incomplete"),
        ('<i><d p="1">a</d>' + "<a>" * 200, "deeper than the limit"),
        ('<i><d p="1">' + "a" * 500_000, "longer than the limit"),
        ("<i><chatid>7</chatid></i>", "holds no posts"),
        ('<?xml version="1.0"?><rss></rss>', "web page or XML"),
    ],
    ids=range(8),
)
def test_odd_xml_is_refused_with_its_cause(read, tmp_path, xml, cause):
    with pytest.raises(InputError, match=cause):
        read(xml.replace("{file}", (tmp_path / "own.dtd").as_uri()), "a.xml")


def test_xml_may_straddle_blocks(read, monkeypatch):
    monkeypatch.setattr(decoding.Text.pieces, "__defaults__", (1000,))
    body = "".join(f'<d p="1,1,25,0,1710320700,0,a,{n}">第{n}条弹幕</d>' for n in range(9000))
    assert list(read(f"<i>{body}</i>", "a.xml").texts) == [f"第{n}条弹幕" for n in range(9000)]


@pytest.mark.parametrize("name", ["android", "qq", "danmaku", "telegram account", "twarc", "youtube", "reddit"])
def test_the_limit_on_rows_holds(read, impose, name):
    impose(rows=1)
    with pytest.raises(guards.LimitError):
        read(EXPORTS[name].content)


def gives_posts_or_a_message(read, content):
    try:
        dataset = read(content, "export.txt")
    except InputError:
        return True
    return len(dataset) == len(dataset.times) > 0


@each_export
@settings(max_examples=15, derandomize=True, deadline=None)
@given(
    start=st.floats(0, 1), length=st.sampled_from([0, 1, 5, 40, 10**6]), junk=st.text('\n,:"<>[]&\u200e1猫', max_size=3)
)
def test_any_damage_gives_posts_or_a_message(read, export, start, length, junk):
    cut = int(start * len(export.content))
    assert gives_posts_or_a_message(read, export.content[:cut] + junk + export.content[cut + length :])


def scrambled(value, chance):
    if chance.random() < 0.06:
        return chance.choice([None, True, -1, 2.5, "", "\ud83d", [], [[1]], [None], {}, {"text": 1}])
    if isinstance(value, dict):
        return {key: scrambled(inner, chance) for key, inner in value.items() if chance.random() > 0.03}
    return [scrambled(inner, chance) for inner in value] if isinstance(value, list) else value


@pytest.mark.parametrize(
    "name", [name for name, export in EXPORTS.items() if export.content[0] in "[{" and name != "iphone"]
)
@settings(max_examples=20, derandomize=True, deadline=None)
@given(chance=st.randoms(use_true_random=True))
def test_any_value_in_any_place_gives_posts_or_a_message(read, name, chance):
    content = EXPORTS[name].content
    values = map(json.loads, content.splitlines() if content.endswith("\n") else [content])
    assert gives_posts_or_a_message(read, lines(*(scrambled(value, chance) for value in values)))
