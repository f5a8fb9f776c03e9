"""A run's posts by any kind of label: topics, themes, emotions, polarities or the user's own categories."""

from __future__ import annotations

from topiclab.charts.style import Looks, looks_in_order
from topiclab.errors import InputError
from topiclab.export.surroundings import Coding, Surroundings
from topiclab.features.emotions import charts as emotion_charts
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.saved_lexicons import unedited_lexicons
from topiclab.features.topics.labels import theme_labels, theme_looks, topic_labels, topic_looks
from topiclab.labels import Labels
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import Lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.coding import EMOTION_SCHEME, Coded, code_posts
from topiclab.workflow.emotions import find_emotions
from topiclab.workflow.surroundings import coding_of

KINDS = "topic", "theme", "emotion", "polarity"


def labels_of(run: Run, kind: str = "topic", workspace: Workspace | None = None) -> Labels:
    """`kind` is one of KINDS, or the name of the user's categories. Checks come with the run or from `workspace`."""
    if kind == "topic":
        return topic_labels(run)
    if kind == "theme":
        require_themes(run)
        return theme_labels(run, t("No theme"))
    subset, coding = Subset.of(run), coding_of(run, workspace)
    own = {checks.scheme.name: checks for checks in coding.checks if checks.given and checks.scheme != EMOTION_SCHEME}
    if kind not in (kinds := [*KINDS, *own]):
        raise InputError("There are no labels called '{kind}'. Choose from: {kinds}.").format(
            kind=kind, kinds=", ".join(kinds)
        )
    if not run.info.has_text:
        raise InputError("The bundle has no text, so it gives no emotions, codes, typical posts or search.")
    if kind not in KINDS:
        return code_posts(subset, own[kind]).labels
    emotions = emotions_of(subset, run, lexicon_of(run, workspace), None, coding)
    return emotions.labels if kind == "emotion" else emotions.polarities


def require_themes(run: Run) -> None:
    if not any(run.themes):
        raise InputError("This run's topics are in no themes. Group them on the Topics page first.")


def lexicon_of(run: Run, workspace: Workspace | None) -> Lexicon:
    return Surroundings.of(run).lexicon.edited(unedited_lexicons(workspace) if workspace else ())


def looks_of(labels: Labels, run: Run | None) -> Looks:
    """Each category's title and colour, as on every page. Only topics and themes need their run."""
    if labels.kind in ("emotion", "polarity"):
        return emotion_charts.looks(labels.names)
    if run and labels.kind == "topic":
        return topic_looks(run, range(len(labels.names)))
    return theme_looks(run, labels) if run and labels.kind == "theme" else looks_in_order(labels.names)


def emotions_of(
    posts: Subset, run: Run, lexicon: Lexicon | None, reposted_text: bool | None, coding: Coding
) -> Emotions:
    """What is not given is as the run's sender had it."""
    if lexicon is None or reposted_text is None:
        came = Surroundings.of(run)
        lexicon = lexicon or came.lexicon.edited()
        reposted_text = came.reposted_text if reposted_text is None else reposted_text
    checks = coding.checks_in(EMOTION_SCHEME)
    return find_emotions(posts, lexicon, reposted_text=reposted_text, checks=checks, from_column=coding.from_column)


def codes_of(posts: Subset, coding: Coding) -> list[Coded]:
    """In each of the user's own schemes that has an answer."""
    coded = (code_posts(posts, checks) for checks in coding.checks if checks.scheme != EMOTION_SCHEME)
    return [own for own in coded if (own.labels.of_post >= 0).any()]
