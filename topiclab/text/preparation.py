"""The settings of text preparation."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from topiclab.settings import Settings, param
from topiclab.text.characters import fold_terms


@dataclass(frozen=True, kw_only=True)
class Preparation(Settings):
    """How posts become words. The defaults suit Chinese, English and both mixed."""

    stop_words: tuple[str, ...] = param(
        (), "Your stop words", help="Words to leave out, beside the built-in lists.", basic=True
    )
    dictionary: tuple[str, ...] = param(
        (),
        "Your dictionary",
        help="Terms that stay whole, such as 深港通, B站 or type 2 diabetes. They are kept even if they are on a "
        "built-in stop list, a number or one character long.",
        basic=True,
    )
    synonyms: tuple[str, ...] = param(
        (),
        "Synonyms",
        help="Words to count as one, joined by =. The first is shown: 新冠=新冠肺炎=covid-19.",
        entry=".[=＝].",
    )
    built_in_stop_words: bool = param(
        True, "Built-in stop words", help="Leave out function words, fillers and time words in Chinese and English."
    )
    min_posts: int | None = param(
        None,
        "Minimum posts per word",
        help="Rarer words are left out. If not set: 1 under 3,000 distinct posts, 2 under 30,000, then 3 or more.",
        range=(1, 1_000_000),
    )
    max_post_share: float = param(
        1.0,
        "Maximum share of posts per word",
        help="Words in a larger share of the distinct posts are left out. At 1, none are.",
        range=(0.001, 1.0),
    )
    one_character_words: Literal["nouns", "all", "none"] = param(
        "nouns",
        "One-character words",
        help="Which to keep: Chinese nouns such as 猫, all (also 涨 and single letters), or none.",
    )
    parts_of_speech: Literal["all", "nouns", "nouns-verbs", "nouns-verbs-adjectives"] = param(
        "all", "Chinese parts of speech", help="Which kinds of Chinese words to keep. Other languages are not filtered."
    )
    keep_names: bool = param(
        True, "Keep names", help="Keep WHO, US and IT apart from who, us and it, and names such as New York whole."
    )
    word_forms: bool = param(
        True,
        "English word forms as one",
        help="Count recipe and recipes, or smoke and smoking, as one word, shown in its commonest form.",
    )
    stemming: bool = param(
        False,
        "English stemming",
        help="Join more than word forms: vaccinate and vaccination, but also organ and organic.",
    )
    simplified: bool = param(True, "Traditional to simplified", help="Count 醫院 and 医院 as one word.")
    regional_characters: bool = param(
        True,
        "Taiwan's and Japan's characters",
        help="In simplifying, make 著 and 妳 着 and 你, and leave Japanese alone.",
    )
    numbers: bool = param(False, "Keep numbers", help="Keep 2020, 3.5 and 三百. Names such as 5G and N95 always stay.")
    emoticons: bool = param(False, "Keep bracket emoticons", help="Keep [捂脸] and the like, each as one word.")
    long_emoticons: bool = param(
        True, "Long bracket emoticons", help="Take [tv_doge] and other names with an underscore for emoticons too."
    )
    hashtags: Literal["words", "whole", "drop"] = param(
        "words",
        "Hashtags",
        help="Read #武汉加油# as ordinary words, keep it whole as one word, or drop it.",
    )
    reposts: Literal["chain", "own"] = param(
        "chain", "Reposts", help="Read the whole chain, or only the user's own comment before //@ or RT @."
    )
    duplicates: Literal["near", "exact", "keep"] = param(
        "near",
        "Duplicates",
        help="Which copies count once when topics are found: near and exact ones, exact ones only, or none (keep). "
        "Every copy still gets a topic and counts in trends.",
    )
    duplicate_similarity: float = param(
        0.6,
        "Similarity of near duplicates",
        help="The share of words and word pairs that two posts must have in common.",
        range=(0.5, 1.0),
    )
    floods: bool = param(
        True,
        "Floods of copies form topics",
        help="Let a much copied post, such as an advert, weigh enough to get its own topic and not swamp another.",
    )
    phrases: bool = param(True, "Find phrases", help="Join words that keep occurring side by side, such as 融资融券.")
    phrase_support: int | None = param(
        None,
        "Minimum posts per phrase",
        help="If not set: 5, or one in 2,000 distinct posts if that is more.",
        range=(2, 1_000_000),
    )
    phrase_confidence: float = param(
        0.4,
        "Phrase confidence",
        help="How surely the parts of a phrase must bring each other. Lower finds more phrases.",
        range=(0.01, 1.0),
    )
    struck_phrases: tuple[str, ...] = param((), "Struck-out phrases", help="Phrases whose words are to stay apart.")
    segmenter: Literal["rjieba", "jieba"] = param(
        "rjieba", "Chinese segmenter", help="They share one method. jieba is much slower; it repeats earlier studies."
    )
    from_date: str | None = param(None, "From date", help="Use posts from this day on, written as 2020-01-31.")
    to_date: str | None = param(None, "To date", help="Use posts up to and including this day.")
    keywords: tuple[str, ...] = param(
        (),
        "Only posts with",
        help="Use posts that hold any of these. English words match whole; vaccin* matches any ending.",
    )
    without_keywords: tuple[str, ...] = param((), "No posts with", help="Leave out posts that hold any of these.")
    where: tuple[str, ...] = param(
        (),
        "Only rows where",
        help="Conditions on any column, such as city=武汉, source!=advert or likes>=10. "
        "Several values of one column are alternatives.",
        entry=".[=<>]",
    )

    def folded(self, terms: Sequence[str]) -> list[str]:
        return fold_terms(terms, self.simplified, self.regional_characters)


DEFAULTS = Preparation()
SUBSET_SETTINGS = ("from_date", "to_date", "keywords", "without_keywords", "where")
