"""Small synthetic exports, in each platform's layout. Every name and post is invented."""

import csv
import io
import json
import zipfile

WHEN = "2024-03-13T09:05:00"


def zipped(files):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


def written(rows, **dialect):
    out = io.StringIO()
    csv.writer(out, **dialect).writerows(rows)
    return out.getvalue()


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


ANDROID = """\
13/03/2024, 09:00 - Messages and calls are end-to-end encrypted. Tap to learn more.
13/03/2024, 09:01 - Ada Quill created group "Allotments: plot talk"
13/03/2024, 09:05 - Ada Quill: Seeds, pots, soil: all sold out

so I came home <This message was edited>
13/03/2024, 09:06 - +44 7700 900123: <Media omitted>
13/03/2024, 09:07 - +44 7700 900123: IMG-20240313-WA0001.jpg (file attached)
My first radish
14/03/2024, 21:08 - Bo Fenn: This message was deleted
14/03/2024, 21:09 - Bo Fenn: @\u2068Ada Quill\u2069 try the market
14/03/2024, 21:10 - Bo Fenn left
"""

IPHONE = """\
[3/13/24, 9:00:00\u202fAM] Allotments: \u200eMessages and calls are end-to-end encrypted.
[3/13/24, 9:05:00\u202fAM] ~\u202fAda Quill: Seeds are sold out\r
\u200e[3/13/24, 9:06:00\u202fAM] Bo Fenn: \u200eimage omitted
\u200e[3/13/24, 9:07:00\u202fAM] Bo Fenn: My first radish \u200e<attached: 00000012-PHOTO-2024-03-13.jpg>
\u200e[3/13/24, 9:08:00\u202fAM] Bo Fenn: Rota.pdf • \u200e2 pages \u200edocument omitted
[3/14/24, 9:09:00\u202fPM] Bo Fenn: \u200eBo Fenn ist der Gruppe beigetreten
[3/14/24, 9:10:00\u202fPM] Bo Fenn: Try the market \u200e<This message was edited>
"""

QQ = """\
消息记录（此消息记录为文本格式，不支持重新导入）

================================================================
消息分组:我的群聊
================================================================
消息对象:阳台种菜
================================================================

2024-03-13 9:05:00 云小禾(20001)
种子卖完了
只好回家

2024-03-13 9:06:00 系统消息(10000)
石小竹加入本群。

2024-03-13 9:07:00 石小竹<zhu@example.org>
[图片][表情]

2024-03-13 9:08:00 石小竹<zhu@example.org>
石小竹撤回了一条消息

================================================================
消息对象:周末跑步
================================================================

2024-03-14 21:09:00 石小竹<zhu@example.org>
明早跑五公里

2024-03-14 21:10:00 禾禾(20001)
下雨就不去了
"""

DANMAKU = (
    '<?xml version="1.0" encoding="UTF-8"?><i><chatserver>chat.example</chatserver><chatid>7</chatid>'
    '<d p="1.5,1,25,16777215,1710320700,0,a1b2,11,10">前方\x08高能 &amp; 好看</d>'
    '<d p="2.5,7,25,16777215,1710320760,0,a1b2,12,10">[0,0,"1-1",4.5,"飘过"]</d>'
    '<d p="3.5,5,25,16777215,1710320820,0,c3d4,13,10">又来看一遍</d><d p="4,1,25,0,1710320880,0,c3d4,14"/></i>'
)


def _message(sender, text, **more):
    return {"type": "message", "date": WHEN, "from": sender, "from_id": f"user{len(sender)}", "text": text, **more}


_FORMATTED = [{"type": "mention_name", "text": "Ada Quill"}, "try ", {"type": "bold", "text": "the market"}]
TELEGRAM_CHAT = {
    "name": "Allotments",
    "type": "private_group",
    "messages": [
        {"type": "service", "date": WHEN, "actor": "Ada Quill", "action": "create_group", "text": ""},
        _message("Ada Quill", "Seeds are sold out"),
        _message("Bo Fenn", "", photo="photos/1.jpg"),
        _message("Bo Fenn", _FORMATTED, text_entities=_FORMATTED),
    ],
}
TELEGRAM = {
    "about": "Here is the data you requested.",
    "contacts": {"list": [{"first_name": "Bo", "date": WHEN}]},
    "chats": {"list": [{"type": "saved_messages", "messages": []}, TELEGRAM_CHAT]},
    "left_chats": {"list": [{"name": "Runners", "messages": [_message("Bo Fenn", "Five miles at dawn")]}]},
}

WHOLE = "The bus was late again and so were we all"
_CUT = {"id": "1", "author_id": "8", "created_at": WHEN + "Z", "text": "RT @ada: The bus was la…"}
TWARC = {
    "data": [
        _CUT | {"referenced_tweets": [{"type": "quoted", "id": "6"}, {"type": "retweeted", "id": "5"}]},
        _CUT | {"id": "2", "author_id": "9", "referenced_tweets": [{"type": "retweeted", "id": "404"}]},
        _CUT | {"id": "3", "text": "A long one…", "note_tweet": {"text": "A long one, to its end"}},
    ],
    "includes": {
        "tweets": [{"id": "5", "text": WHOLE}, {"id": "6", "text": "A quoted post that is longer than the other one"}],
        "users": [{"id": "8", "username": "bo"}],
    },
    "meta": {"result_count": 3},
}
_OLD = {"id_str": "1", "created_at": "Wed Mar 13 09:05:00 +0000 2024", "user": {"id_str": "8"}}
_EXTENDED = {"text": "The bus was late…", "extended_tweet": {"full_text": WHOLE}}
STREAM = [
    {"limit": {"track": 4}},
    _OLD | {"text": "RT @ada: The bus was la…", "retweeted_status": _OLD | _EXTENDED},
    _OLD | _EXTENDED | {"user": {"id_str": "9"}},
]


def _comment(name, **text):
    author = {"authorDisplayName": name, "authorChannelId": {"value": f"UC{len(name)}"}}
    return {"kind": "youtube#comment", "snippet": {**text, **author, "publishedAt": WHEN + "Z"}}


_TOP = _comment("Ada Quill", textDisplay="Don&#39;t <b>skip</b><br>the end")
YOUTUBE = {
    "kind": "youtube#commentThreadListResponse",
    "items": [
        {
            "snippet": {"videoId": "v", "topLevelComment": _TOP, "totalReplyCount": 7},
            "replies": {"comments": [_comment("@bo", textOriginal="@Ada Quill too late", textDisplay="x")]},
        }
    ],
}

TOOT = (
    '<p><span class="h-card"><a href="https://a.example/@ada">@<span>ada</span></a></span> seeds &amp; pots :leaf:</p>'
    '<p><a href="https://b.example/x"><span class="invisible">https://</span><span>b.example/x</span></a></p>'
)
_STATUS = {"created_at": WHEN + "Z", "content": TOOT, "account": {"acct": "bo@a.example", "note": "<p>On me</p>"}}
STATUSES = [_STATUS | {"reblog": None}, _STATUS | {"content": "", "account": {"acct": "cy"}, "reblog": _STATUS}]
OUTBOX = {
    "orderedItems": [
        {"type": "Announce", "published": WHEN + "Z", "object": "https://a.example/1"},
        {"type": "Create", "published": WHEN + "Z", "object": {"type": "Note", "content": "<p>Seeds</p>"}},
    ]
}


def _thing(kind, author, **fields):
    return {"kind": kind, "data": {"author": author, "created_utc": 1710320700.0, "subreddit": "plots", **fields}}


def _listing(*children):
    return {"kind": "Listing", "data": {"children": list(children)}}


_REPLIES = _listing(_thing("t1", "[deleted]", body="[removed]"), _thing("t1", "ada", body="Thanks", replies=""))
REDDIT = [
    _listing(_thing("t3", "ada", title="Where to buy seeds", selftext="[deleted]")),
    _listing(_thing("t1", "bo", body="Try the market", replies=_REPLIES), {"kind": "more", "data": {"count": 4}}),
]


def _discord(kind, author, content, **more):
    return {"type": kind, "timestamp": WHEN + "+01:00", "content": content, "author": {"id": author}, **more}


DISCORD = {
    "guild": {"id": "1"},
    "channel": {"id": "2", "name": "plots"},
    "messages": [
        _discord("GuildMemberJoin", "8", "Joined the server."),
        _discord("Default", "8", "Seeds at 10:30:00 :leaf::pot:"),
        _discord("Default", "9", "", attachments=[{"url": "a.png"}]),
        _discord("Reply", "9", "@Ada Quill thanks", mentions=[{"name": "ada", "nickname": "Ada Quill"}]),
    ],
}

DISCORD_TABLE = """\
AuthorID,Author,Date,Content,Attachments,Reactions
"8","ada","2024-03-13T09:04:00.0000000+01:00","Joined the server.","",""
"8","ada","2024-03-13T09:05:00.1230000+01:00","Seeds are sold out","","👍 (2)"
"9","bo","2024-03-13T09:06:00.0000000+01:00","Try the market","",""
"""

_LINK = {"index": {"byteStart": 10, "byteEnd": 26}, "features": [{"uri": "https://b.example/seeds"}]}
_SKEET = {"text": "Café map b.example/see...", "createdAt": WHEN + "Z", "facets": [_LINK]}
_VIEW = {"uri": "at://did:plc:a/app.bsky.feed.post/1", "author": {"did": "did:plc:a"}, "record": _SKEET}
_ANSWER = _VIEW | {"author": {"did": "did:plc:b"}, "record": {"text": "Thanks", "createdAt": WHEN + "Z"}}
BLUESKY = {"thread": {"post": _VIEW, "replies": [{"post": _ANSWER}, {"notFound": True}]}}
JETSTREAM = [
    {"did": "did:plc:a", "commit": {"operation": "create", "collection": "app.bsky.feed.like", "record": {"a": 1}}},
    {"did": "did:plc:a", "commit": {"operation": "create", "collection": "app.bsky.feed.post", "record": _SKEET}},
    {"did": "did:plc:b", "commit": {"operation": "delete", "collection": "app.bsky.feed.post"}},
]

QUALTRICS = [
    ["StartDate", "EndDate", "ResponseId", "Q1", "Q1_4_TEXT", "Q2"],
    ["Start Date", "End Date", "Response ID", "How do you travel?", "How do you travel? - Other", "Why, in short?"],
    [
        json.dumps({"ImportId": name})
        for name in ("startDate", "endDate", "_recordId", "QID1", "QID1_4_TEXT", "QID2_TEXT")
    ],
    ["2024-03-13 09:05:00", "2024-03-13 09:09:00", "R_1", "By bus", "", "The bus is cheap and warm"],
    ["2024-03-14 09:05:00", "2024-03-14 09:09:00", "R_2", "Other", "on a horse", ""],
    ["2024-03-15 09:05:00", "2024-03-15 09:09:00", "R_3", "By bus", "", "There is nowhere to park"],
]
_CHOICES = "图书馆的自习室┋学生食堂的二楼", "学生食堂的二楼┋体育馆的游泳池", "图书馆的自习室┋体育馆的游泳池"
WENJUANXING = [
    ["序号", "提交答卷时间", "所用时间", "来源", "来源详情", "来自IP", "1、您常去哪里？", "2、您还有什么建议,请写下"],
    *(
        [str(n + 1), f"2024/3/1{n + 3} 9:05:00", "80秒", "微信", "N/A", f"192.0.2.{n}(某省-某市)", _CHOICES[n], answer]
        for n, answer in enumerate(["希望多开几个窗口", "(空)", "晚上灯太暗"])
    ),
]
WECHAT = """\
localId,TalkerId,Type,SubType,IsSender,CreateTime,Status,StrContent,StrTime,Remark,NickName,Sender
1,3,1,0,0,1710291900,2,种子卖完了,2024-03-13 09:05:00,,云小禾,wxid_a
2,3,3,0,0,1710291960,2,<msg><img /></msg>,2024-03-13 09:06:00,,云小禾,wxid_a
3,3,1,0,1,1710292020,2,去市场看看,2024-03-13 09:07:00,,石小竹,wxid_b
"""
MEDIACRAWLER = """\
note_id,title,desc,time,user_id,nickname,tag_list,last_modify_ts,source_keyword
a,阳台种菜,种子卖完了,1710320700000,u1,云小禾,"阳台,种菜,日常,分享,生活记录",1725000000000,种菜
b,明早跑五公里,明早跑五公里，有人一起吗,1710320760000,u2,云小禾,"跑步,晨跑,日常,分享,生活记录",1725000000000,跑步
c,第一根萝卜,,1710320820000,u1,禾禾,"萝卜,种菜,日常,分享,生活记录",1725000000000,种菜
"""
