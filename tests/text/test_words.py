import pytest

from topiclab.errors import InputError
from topiclab.text import Preparation, prepare


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("C++ and C# on .NET, ASP.NET or node.js", "c++ c# .net asp.net node.js"),
        ("C#和F#教程", "c# f# 教程"),
        ("COVID-19, SARS-CoV-2 and 2019-nCoV", "covid-19 sars-cov-2 2019-ncov"),
        ("A股和B站，Amazon.com or example.com", "a股 b站 amazon.com"),
        ("打工人坐三号线和10号线", "打工人 三号线 10号线"),
        ("5G手机和N95口罩", "5g 手机 n95 口罩"),
        ("ＣＯＶＩＤ－１９ 𝐅𝐥𝐮", "covid-19 flu"),
        ("Children’s cancer-causing x-ray at AT&T", "children cancer causing x-ray at&t"),
        ("I don't know, it's the vaccine.Doctors agree", "vaccine doctors agree"),
        ("mod_rewrite apache redirect url", "mod_rewrite apache redirect url"),
        ("Café cafe\u0301 Москва 서울", "café café москва 서울"),
        ("醫院的口罩，乾隆", "医院 口罩 乾隆"),
        ("2020年 3.5 三百 21st 疫苗 😂❤️ 1️⃣ [捂脸] [doge] 哈哈哈哈哈", "疫苗"),
        ("转发微博 展开全文c 原图 [组图共9张] O网页链接 超话 RT via &amp; <phone>", ""),
        ("#武汉加油##维生素C# #flu", "武汉 加油 维生素 flu"),
        ("我的猫，涨了 x", "猫"),
    ],
)
def test_default_words(words_of, text, words):
    assert words_of(text) == words.split()


@pytest.mark.parametrize(
    ("text", "settings", "words"),
    [
        ("#武汉加油##北京# #Flu C#和F#", {"hashtags": "whole"}, ["#武汉加油#", "#北京#", "#flu", "c#", "f#"]),
        ("#武汉加油#口罩 #flu vaccine", {"hashtags": "drop"}, ["口罩", "vaccine"]),
        ("口罩[捂脸][笑cry]", {"emoticons": True}, ["口罩", "[捂脸]", "[笑cry]"]),
        ("2020 3.5 三百", {"numbers": True}, ["2020", "3.5", "三百"]),
        ("我的猫，涨了 x", {"one_character_words": "all"}, ["猫", "涨", "x"]),
        ("我的猫，口罩", {"one_character_words": "none"}, ["口罩"]),
        ("我們的醫院", {"simplified": False}, ["醫院"]),
        ("the 我们", {"built_in_stop_words": False}, ["the", "我们"]),
        ("医生购买漂亮口罩 buy", {"parts_of_speech": "nouns"}, ["医生", "口罩", "buy"]),
        ("医生购买漂亮口罩", {"parts_of_speech": "nouns-verbs"}, ["医生", "购买", "口罩"]),
        ("口罩//@张三:医院", {"reposts": "own"}, ["口罩"]),
        ("口罩//@张三:医院", {}, ["口罩", "医院"]),
        ("Flu 醫院 口罩", {"stop_words": ("FLU", "醫院")}, ["口罩"]),
        ("口罩涨价，口罩 bird flu, flu", {"stop_words": ("口罩涨价", "Bird Flu")}, ["口罩", "flu"]),
        ("vaccine vaccines flu", {"stop_words": ("vaccine",), "stemming": True}, ["flu"]),
    ],
)
def test_settings(words_of, text, settings, words):
    assert words_of(text, **settings) == words


@pytest.mark.parametrize(
    ("text", "terms", "words"),
    [
        (
            "Type 2  Diabetes in New York's kids",
            ("type 2 diabetes", "New York"),
            ["type 2 diabetes", "new york", "kids"],
        ),
        ("在P站上买维生素C", ("p站", "维生素C"), ["p站", "维生素c"]),
        ("深港通开通", ("深港通 5 n", "深港"), ["深港通", "开通"]),
        ("rust trust rusty", ("rust",), ["rust", "trust", "rusty"]),
        ("C or C++", ("c",), ["c", "c++"]),
        ("熊猫，涨", ("猫", "涨"), ["熊猫", "涨"]),
        ("WHO 996 (x)", ("who", "996", "(x)", " "), ["who", "996", "(x)"]),
    ],
)
def test_dictionary_terms_stay_whole(words_of, text, terms, words):
    assert words_of(text, dictionary=terms) == words


def test_synonyms_show_the_first_word(words_of):
    synonyms = ("新冠=新型冠状病毒=COVID-19", "sars cov 2=covid-19", "猫=猫咪")
    text = "新型冠状病毒 covid-19, SARS CoV 2 熊猫，猫咪"
    assert words_of(text, synonyms=synonyms) == ["新冠", "新冠", "新冠", "熊猫", "猫"]


def test_a_synonym_needs_two_words(words_of):
    with pytest.raises(InputError, match="fewer than two"):
        words_of("flu", synonyms=("flu",))


def test_stemming_shows_the_commonest_real_form(dataset_of):
    posts = dataset_of(["studies babies aids", "studies baby aid", "studying babies"])
    corpus = prepare(posts, Preparation(stemming=True, dictionary=("AIDS",)))
    assert corpus.vocabulary == ("babies", "studies", "aid", "aids")


def test_both_segmenters_agree(words_of):
    text = "钟南山院士表示，医护人员需要口罩和防护服 covid-19"
    assert words_of(text, segmenter="jieba") == words_of(text) != []


def test_sentences_survive_dropped_words(dataset_of):
    corpus = prepare(dataset_of(["The flu spreads, doctors warn. The vaccine works!口罩"]))
    assert [corpus.vocabulary[word] for word in corpus.words[corpus.opens_sentence]] == ["flu", "vaccine", "口罩"]


@pytest.mark.parametrize(
    "forms",
    [
        "recipe recipes",
        "smoke smokes smoked smoking",
        "study studies studied studying",
        "ban bans banned banning",
        "virus viruses",
        "calorie calories",
        "child children",
        "die dies died dying",
        "vaccinate vaccinated vaccinating",
        "building buildings",
        "US U.S. U.S",
        "FDA F.D.A",
    ],
)
def test_forms_of_a_word_are_one(words_of, forms):
    words = words_of(forms.replace(" ", ", "))
    assert (len(words), len(set(words))) == (len(forms.split()), 1)
    assert words[0].lower() in forms.lower().split()


@pytest.mark.parametrize(
    "pair",
    [
        "news new",
        "AIDS aid",
        "aids aid",
        "university universe",
        "organ organic",
        "windows window",
        "hoping hop",
        "staring star",
        "united unit",
        "training train",
        "economics economic",
        "cms cm",
        "loss los",
        "seed see",
    ],
)
def test_other_words_stay_apart(words_of, pair):
    assert len(set(words_of(pair.replace(" ", ", "), built_in_stop_words=False))) == 2


@pytest.mark.parametrize(
    ("text", "settings", "words"),
    [
        ("WHO's chief, who warns us: US-based IT staff", {}, "WHO, chief, warns, US, based, IT, staff"),
        ("WHO宣布，醫院的IT部门", {}, "WHO, 宣布, 医院, IT, 部门"),
        ("US FDA on HIV/AIDS, Aids and hearing aids", {}, "US, fda, hiv, AIDS, AIDS, hearing, aids"),
        ("LOVE IT! WHO IS she? JOIN US", {}, "love, join"),
        ("Exercise Aids Sleep", {}, "exercise, aids, sleep"),
        ("New York's new mayor, first aid", {}, "new york, mayor, first aid"),
        ("type 2 diabetes in new zealand", {"phrases": False}, "type 2 diabetes, new zealand"),
        ("WHO in New York", {"keep_names": False}, "york"),
        ("New York", {"struck_phrases": ("new york",)}, "york"),
        ("WHO, US flu", {"stop_words": ("who", "US")}, "flu"),
        ("WHO guidelines", {"dictionary": ("who guidelines",)}, "who guidelines"),
        ("who told WHO, 世卫", {"synonyms": ("WHO=世卫",)}, "WHO, WHO"),
        ("#WHO #US疫情#", {"hashtags": "whole"}, "#who, #us疫情#"),
    ],
)
def test_names_are_kept(words_of, text, settings, words):
    assert words_of(text, **settings) == words.split(", ")
