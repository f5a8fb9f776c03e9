"""Telling the columns and words that may name people from ordinary ones. What cannot be told counts as people."""

from __future__ import annotations

import functools
import re

from topiclab.dataset import Dataset
from topiclab.text import word_lists
from topiclab.text.characters import fold_terms
from topiclab.text.chinese import HAS_HAN, has_a_name, is_known
from topiclab.text.lexicon import built_in_lexicon

_ACCOUNT_HEADING = re.compile(
    r"(?i)user|author|name|handle|nick|account|poster|sender|owner|creator|reviewer|commenter|^from$"
    r"|用户|用戶|昵称|作者|博主|账号|帳號|发布者|姓名|评论[人者]|发帖人|楼主"
)
_ORDINARY_HEADING = re.compile(
    r"(?i)(?<![a-z])(?:loc|place|cit[iy]|countr|province|region|state|district|lang|gender|sex|age(?!n)|type|verif|topic"
    r"|product|brand|rating|stars?(?![a-z])|score|level|categor|class|label|sentiment|emotion|polarity|platform|device"
    r"|party|condition|phase|wave|year|month|week)"
    r"|地|省|城市|国家|语言|性别|年龄|类|類|认证|评分|星级|等级|标签|情感|情绪|平台|品牌|产品|商品|型号|阶段"
)
_FREE_HEADING = re.compile(r"(?i)desc|(?<!pro)file|简介")
_WORDS_OF_A_HEADING = re.compile(r"(?<=[a-z])(?=[A-Z])")
# Longer numbers can be those of accounts or telephones.
_NUMBER = re.compile(r"(?!.*\d{5})[\W_]*(?:\d[\W_]*){0,8}")
_RANK = re.compile(r"[a-z]\d{0,2}|\d{1,4}s|第?[\d.a-z一二三四五六七八九十]{1,4}[星分级岁年月组期]")
_CATEGORY_WORDS = """
    yes no true false none other unknown male female men women positive negative neutral mixed good bad high medium low
    very star stars group control treatment treated placebo test train before during after pre post early late old new
    young north south east west central urban rural left right spring summer autumn winter weekday weekend original
    repost reply news media government public official expert twitter weibo reddit facebook web android iphone ios
"""


def names_accounts(heading: str) -> bool:
    """Whether the heading alone says that its column holds people."""
    return bool(_ACCOUNT_HEADING.search(heading)) and not (_is_ordinary(heading) or _FREE_HEADING.search(heading))


def may_name_people(dataset: Dataset, column: str) -> bool:
    """False for ratings, places, languages and other categories, known by the heading or by all the values."""
    values = [value for value in dataset.table[column].unique() if value.strip()]
    is_author = column == dataset.author_column
    if _is_ordinary(column) and not is_author:
        return 2 * sum(value.startswith(("@", "＠")) for value in values) > len(values)
    is_plain = _NUMBER.fullmatch if is_author or names_accounts(column) else _is_category
    return not all(map(is_plain, fold_terms(values, True)))


def is_common_word(word: str) -> bool:
    """Whether one of our word lists has it, or the segmenter's as other than a person's name. It must be folded."""
    return word in _listed_words() or (bool(HAS_HAN.search(word)) and is_known(word) and not has_a_name(word))


def _is_ordinary(heading: str) -> bool:
    """The last telling word decides: user_rating holds ratings and verified_user people, but city_name cities."""
    _, *after = _ORDINARY_HEADING.split(_WORDS_OF_A_HEADING.sub(" ", heading))
    return bool(after) and not _ACCOUNT_HEADING.search(after[-1].lower().replace("name", ""))


def _is_category(value: str) -> bool:
    def is_plain(part: str) -> bool:
        is_word = part in _CATEGORY_WORDS.split() if part.isascii() else is_common_word(part)
        return is_word or bool(_RANK.fullmatch(part))

    parts = re.split(r"[\s_/-]+", value)
    numbers = [part for part in parts if not is_plain(part)]
    return bool(_NUMBER.fullmatch(" ".join(numbers)))


@functools.cache
def _listed_words() -> frozenset[str]:
    return word_lists.listed(word_lists.STOP_WORDS).union(entry.word for entry in built_in_lexicon().entries)
