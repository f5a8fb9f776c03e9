"""How the tasks are put to judges, in the language that is being spoken."""

from typing import NamedTuple

from topiclab.features.judging.items import EMOTION, PRECISION, TOPIC_INTRUSION, WORD_INTRUSION
from topiclab.language.translate import for_judges


class Task(NamedTuple):
    """From `options` on, a worked example."""

    name: str
    question: str
    how: str
    options: list[str]
    picked: list[int]
    why: str
    post: str = ""


def tasks() -> dict[str, Task]:
    return {
        EMOTION: Task(
            for_judges("Emotions"),
            for_judges("What does the writer mainly feel?"),
            for_judges(
                "Read the post, and pick the emotion that its writer shows most. If it only states facts, pick “No "
                "emotion”."
            ),
            for_judges("Joy | Fear | Anger | No emotion").split(" | "),
            [2],
            for_judges("The writer is angry at the airline."),
            for_judges("Waited two hours and they cancelled my flight. Never again!"),
        ),
        WORD_INTRUSION: Task(
            for_judges("The odd word"),
            for_judges("Which word does not belong?"),
            for_judges(
                "Five of the six words should share a theme. Pick the one that fits least. If it is hard to tell, "
                "give your best guess."
            ),
            for_judges("violin | piano | concert | onion | orchestra | melody").split(" | "),
            [3],
            for_judges("The other five are about music."),
        ),
        TOPIC_INTRUSION: Task(
            for_judges("The odd topic"),
            for_judges("Which group of words fits this post least?"),
            for_judges(
                "Read the post. Each group of words stands for a theme. Pick the group that has least to do with "
                "the post. If several fit badly, give your best guess."
            ),
            for_judges(
                "oven · flour · bake · recipe | stocks · bank · price · fund | snow · cold · winter · wind | kids ·"
                " family · mum · home"
            ).split(" | "),
            [1],
            for_judges("The post touches on baking, weather and family, but not on money."),
            for_judges("Baked bread with the kids while we waited for the snow to stop."),
        ),
        PRECISION: Task(
            for_judges("Good and bad topics"),
            for_judges("Do at least half of these words belong together?"),
            for_judges(
                "You see up to 20 words. If at least half of them share one theme, the topic is good; otherwise it "
                "is bad. For a good topic, then tap the words that do not belong to its theme."
            ),
            for_judges(
                "violin | piano | concert | Tuesday | orchestra | melody | singer | onion | choir | stage"
            ).split(" | "),
            [3, 7],
            for_judges(
                "Eight of these ten words are about music, so the topic is good. “Tuesday” and “onion” do not belong."
            ),
        ),
    }


def emotion_names() -> dict[str, str]:
    return {
        "joy": for_judges("Joy"),
        "love": for_judges("Love, praise"),
        "surprise": for_judges("Surprise"),
        "sadness": for_judges("Sadness"),
        "disgust": for_judges("Disgust, blame"),
        "fear": for_judges("Fear"),
        "anger": for_judges("Anger"),
        "none": for_judges("No emotion"),
    }
