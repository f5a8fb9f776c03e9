import io
import re

import pytest
from PIL import Image

import topiclab
from topiclab.charts.clouds import Inked, cloud_png, cloud_svg, printed_cloud_png
from topiclab.charts.style import COLORS
from topiclab.edits import Edit
from topiclab.features.topics.intertopic import intertopic_page
from topiclab.features.topics.labels import theme_labels, theme_looks, theme_words
from topiclab.features.topics.section import details_section
from topiclab.features.topics.tables import topic_table
from topiclab.workflow.edits import edited_run

WORDS = {"flood": 5.0, "river": 2.0, "雨": 1.0}


def first_ink(words):
    return re.search('<text [^>]*fill="(.*?)"', cloud_svg(words, with_font=False))[1]


@pytest.mark.parametrize("draw", [cloud_png, lambda words: printed_cloud_png(words, pixels=450)])
def test_the_same_words_take_the_colour_of_each_topic(draw):
    for ink, other in (((232, 130, 42), (47, 158, 110)), ((47, 158, 110), (232, 130, 42))):
        image = Image.open(io.BytesIO(draw(Inked(WORDS, f"#{bytes(ink).hex()}")))).convert("RGB")
        used = {color for _, color in image.getcolors(10**6)}
        assert ink in used and other not in used


def test_words_of_no_topic_have_no_topics_colour():
    assert first_ink(WORDS) not in COLORS


def test_clouds_and_the_map_keep_a_topics_colour_when_an_earlier_topic_is_hidden(planted_posts):
    fitted = topiclab.fit(topiclab.read(planted_posts(200)), "nmf", topics=3)
    run = edited_run(fitted, [Edit("hide", (1,)), Edit("theme", (3,), "Mine")])
    clouds = details_section(run, topic_table(run), None, False).clouds
    assert {name: first_ink(words) for name, words in clouds.items()} == {
        "cloud_topic_2": "#e8822a",
        "cloud_topic_3": "#2f9e6e",
    }
    assert re.findall(r"#map-topic(\d) { fill: (\S+)", intertopic_page(run)) == [("1", "#e8822a"), ("2", "#2f9e6e")]
    themes = theme_labels(run, "Rest")
    assert [*map(first_ink, theme_words(run, themes))] == [look.color for look in theme_looks(run, themes).values()]
