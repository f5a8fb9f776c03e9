import pyarrow as pa
import pytest

from topiclab.text import clean, own_comment


@pytest.mark.parametrize(
    ("text", "cleaned"),
    [
        ("口罩http://t.cn/A6PiQSm8涨价了", "口罩 涨价了"),
        ("口罩https://example.com/a?b=1&c=2，涨价了", "口罩 ，涨价了"),
        ("见http://t.cn/A6PiQSm8#武汉加油#", "见 #武汉加油#"),
        ("see https://example.com/a#part and www.example.org/x or bit.ly/1aB", "see and or"),
        ("flu shots http:/…", "flu shots"),
        ("write to a.b@example.com or <email>, call <phone>", "write to or , call"),
        ("RT @cdc: wash hands via @the.who", "wash hands"),
        ("sent via ajax", "sent via ajax"),
        ("salt &amp; sugar &amp;gt; fat&hellip; R&D;", "salt & sugar > fat… R&D;"),
        ("@人民日报 口罩涨价", "口罩涨价"),
        ("@Dear-迪丽热巴 生日快乐", "生日快乐"),
        ("@Vicky陈思思 生日快乐", "生日快乐"),
        ("@JoséGarcía hola", "hola"),
        ("@Vicky今天医院门口排队的人比昨天还要多", "今天医院门口排队的人比昨天还要多"),
        ("@user今天医院开门", "今天医院开门"),
        ("回复@小明的猫:医院开门", "医院开门"),
        ("@小明今天医院门口排队的人比昨天还要多", "小明今天医院门口排队的人比昨天还要多"),
        ("加油//@Tom的猫:平安//@张三:转发微博", "加油\n平安"),
        ("封城了 [组图共9张]\xa0原图", "封城了"),
        ("封城了?展开全文c", "封城了?"),
        ("封城了O网页链接", "封城了"),
        ("封城了L人民日报的微博视频", "封城了"),
        ("封城了@user 的秒拍视频", "封城了"),
        ("#北京[超话]#下雪", "#北京 #下雪"),
        ("[NAME] is here<br/>now", "is here now"),
        ("好[泪]😂 :) <3 #tag asp.net/MVC", "好[泪]😂 :) <3 #tag asp.net/MVC"),
        ("a\x01b\x03c\x00", "a b c"),
    ],
)
def test_clean(text, cleaned):
    assert clean(pa.array([text])).to_pylist() == [cleaned]


@pytest.mark.parametrize(
    ("text", "own"),
    [
        ("太难过了//@张三:好开心\n//@李四:哈哈", "太难过了"),
        ("so sad RT @bob: so glad", "so sad "),
        ("RT @bob: so glad", ""),
        ("great ART @museum http://a.com//b", "great ART @museum http://a.com//b"),
    ],
)
def test_own_comment(text, own):
    assert own_comment(pa.array([text])).to_pylist() == [own]
