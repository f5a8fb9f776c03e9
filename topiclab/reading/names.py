"""What the name of a column says about it, in English and in simplified and traditional Chinese."""

from __future__ import annotations

import functools
import re
import unicodedata

# Names, written without spaces or underscores, from the surest to the least sure.
_TITLES = (
    "title headline posttitle notetitle displaytitle reviewtitle 标题 標題 笔记标题 视频标题 作品标题 帖子标题 文章标题"
)
_TEXT = (
    "fulltext textraw rawcontent 微博正文 正文 全文",
    "text content tweet post body selftext 内容 內容 文本 內文 微博内容 博文 推文 评论内容 評論內容 貼文",
    "message comment comments review desc caption sentence weibo textoriginal textdisplay posts tweets texts contents "
    "评论 評論 留言 微博 帖子 评价 評價 弹幕 文案 回答 短评 句子 文字",
    f"description summary abstract answer response feedback question document 摘要 描述 {_TITLES} "
    "notedesc videodesc 笔记描述 笔记详情 视频描述 视频文案 作品描述 作品文案",
)
_TIME = (
    "createdat createdutc createtime createdtime created publishedat publishtime published pubdate posted postedat "
    "creationtime 发布时间 發布時間 發佈時間 發文時間 发表时间 发帖时间 评论时间 創建時間 创建时间 发布日期 "
    "提交答卷时间",
    "time date datetime timestamp timestampms ctime ts epoch dates day when datum 时间 時間 日期 时间戳",
    "month week year 月份 年份",
)
_GROUP = (
    "group 分组 组别 分組 組別",
    "account category source platform channel subreddit brand outlet party 账号 帳號 类别 類別 分类 平台 品牌",
    "author user username screenname nickname 作者 用户 用戶 用户名 用户昵称 昵称",
)
_AUTHOR = (
    "authorid userid uid senderid fromid posterid accountid secuid authorchannelid authordid authoruid "
    "用户id 用戶id 作者id 博主id 达人id",
    "author user username screenname handle sender poster authorname sendername userscreenname authorusername "
    "authorhandle accountacct uname reviewer commenter "
    "作者 用户 用戶 用户名 用戶名 博主 发布者 发帖人 发送人 评论人 评论者 楼主",
    "nickname usernickname account accountname displayname authordisplayname "
    "昵称 暱稱 用户昵称 用戶暱稱 用户名称 博主昵称 作者昵称 作者名称 达人昵称 达人名称 账号 帳號",
)
_OTHERS_ACCOUNT = re.compile(
    r"\b(quoted?|retweet\w*|reblog|repl\w+|parent|referenced|original|mention\w*|source|to|music|embed)\b"
)
_TAGS = re.compile(r"\b((hash)?tags?|keywords?)( list)?$|(标签|標籤|关键词|關鍵詞|关键字|话题|話題)(列表)?$")
_COMMENTS = re.compile(r"comment|repl|评论|評論|回复|弹幕")
_OTHER = (
    "id url link label likes retweets score rating name location lang language topic word words term emotion polarity "
    "value count weight startdate enddate responseid "
    "编号 編號 序号 链接 标签 点赞数 转发数 评论数 词 词语 词汇 情感 情绪"
)
_TEXT_PARTS = re.compile(r"(\b(text|content|body|message|comment|tweet|review|post)|正文|内容|內容|文本|評論|评论)$")
_TIME_PARTS = re.compile(r"\b(time|date|datetime|timestamp|created|posted|published|ts|utc)\b|时间|時間|日期")
_ASIDES = re.compile(
    r"\b(user|author|account|profile|owner|quoted|retweeted|parent|referenced|original|translated|last|updated?|"
    r"modif\w+|edit\w*|crawl\w*|scrap\w+|collect\w*|retriev\w+|fetch\w*|export\w*|insert\w*|add|join\w*|birth\w*|"
    r"regist\w+|zone|duration)\b|用户|作者|更新|修改|采集|爬取|抓取|注册|导出|入库|源微博|原微博|时长"
)
_OTHER_TIMES = re.compile(
    r"(user|author|account|profile) ?(creat|join)|joined|regist|birth|crawl|scrap|export|version|"
    r"注册|生日|采集|爬取|抓取|导出|版本"
)
UNKNOWN = 9


@functools.lru_cache(4096)
def _words(name: str) -> str:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", unicodedata.normalize("NFKC", name))
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"\(.*\)", "", spaced).lower()))


def _rank(name: str, tiers: tuple[str, ...], parts: re.Pattern[str] | None) -> float:
    """Lower is surer. Of a nested name such as 'tweet.full_text', the last part counts most."""
    if len(name) > 100:
        return UNKNOWN
    words, last = _words(name), _words(name.rsplit(".", 1)[-1])
    exact = next((place for place, tier in enumerate(tiers) if last.replace(" ", "") in tier.split()), None)
    if exact is None and not (parts and is_label(last) and parts.search(last)):
        return UNKNOWN
    aside = parts is not None and _ASIDES.search(words) is not None
    return (2.5 if exact is None else exact) + 4 * aside + min(name.count("."), 2) * 0.6


def text_rank(name: str) -> float:
    return _rank(name, _TEXT, _TEXT_PARTS)


def is_title(name: str) -> bool:
    return _rank(name, (f"{_TITLES} subject",), None) < UNKNOWN and not _ASIDES.search(_words(name))


def is_comment(name: str) -> bool:
    return _COMMENTS.search(_words(name[:100])) is not None


def is_tags(name: str) -> bool:
    return _TAGS.search(_words(name[:100])) is not None


def time_rank(name: str) -> float:
    return _rank(name, _TIME, _TIME_PARTS)


def is_another_time(name: str) -> bool:
    """Whether the name is of something that looks like a date but is surely not when a post was written."""
    return _OTHER_TIMES.search(_words(name[:100])) is not None


def group_rank(name: str) -> float:
    return _rank(name, _GROUP, None)


def author_rank(name: str) -> float:
    """Ids come first, since names can be shared or changed. 'user.id' is read whole, and then by its last part."""
    if _OTHERS_ACCOUNT.search(_words(name[:100])):
        return UNKNOWN
    whole = " ".join(name.split(".")[-2:]).removesuffix("_str")
    return min(_rank(whole, _AUTHOR, None), _rank(name, _AUTHOR, None))


_USUAL = frozenset(" ".join((*_TEXT, *_TIME, *_GROUP, *_AUTHOR, _OTHER)).split())


def is_usual(name: str) -> bool:
    """Whether tables of posts, or of words, often have a column of just this name."""
    return is_label(name) and _words(name).replace(" ", "") in _USUAL


def is_label(cell: str) -> bool:
    """Whether the cell could be the name of a column, rather than a sentence or a number."""
    return (
        len(cell) <= 40
        and len(cell.split()) <= 4
        and len(re.findall(r"[\u4e00-\u9fff]", cell)) <= 8
        and re.search(r"[^\W\d_]", cell) is not None
        and re.search(r"[,!?，。！？]|://|[.:：]$", cell) is None
        and not is_data(cell)
    )


def is_data(cell: str) -> bool:
    """Whether the cell is a number, a date or a link."""
    return len(cell) < 500 and _DATA.fullmatch(cell.strip()) is not None


_DATA = re.compile(
    r"https?://\S+|(?=.*\d)(?:[\d\s.,:/+%TZEe年月日时分秒-]|UTC|GMT|[AP]M|[上下]午|"
    r"Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)+"
)
