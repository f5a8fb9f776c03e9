"""Dealing posts to be checked. Nothing here knows the scorer's guess."""

from __future__ import annotations

from dataclasses import dataclass

import pyarrow as pa

from topiclab.charts.style import GREY
from topiclab.features.emotions.charts import looks
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.store.workspace import Workspace
from topiclab.text.cleaning import own_comment
from topiclab.text.subset import Subset
from topiclab.ui.categories.code_state import looks_of
from topiclab.ui.emotions.emotion_state import reads_reposted_text
from topiclab.ui.shell.inputs.deck import Card, Choice, Hand, deck
from topiclab.ui.shell.visitor import workspace
from topiclab.workflow import coding
from topiclab.workflow.coding import CANNOT_TELL, EMOTION_SCHEME, Scheme

_IN_HAND = 60
_GOAL = 300
_LONGEST_TEXT = 10_000
_HINTS = {
    "joy": Message("amusement, relief"),
    "love": Message("praise, thanks, wishes"),
    "surprise": Message("puzzlement"),
    "sadness": Message("disappointment"),
    "disgust": Message("blame, suspicion"),
    "fear": Message("worry"),
    "anger": Message("swearing"),
    "none": Message("only facts"),
}


@dataclass(frozen=True)
class _Dealer:
    workspace: Workspace
    subset: Subset
    scheme: Scheme
    is_about_own_words: bool

    def deal(self) -> Hand:
        checks = coding.checks_of(self.workspace, self.subset.dataset, self.scheme)
        coming = coding.next_posts(self.workspace, self.subset, self.scheme, _IN_HAND)
        given = checks.on_page
        answered = zip(self._cards(given.rows[-_IN_HAND:]), given.categories[-_IN_HAND:], strict=True)
        return Hand(self._cards(coming), list(answered), len(checks))

    def record(self, row: int, answer: int) -> None:
        coding.record(self.workspace, self.subset.dataset, self.scheme, row, answer)

    def take_back(self, row: int) -> None:
        coding.undo(self.workspace, self.subset.dataset, self.scheme, row)

    def _cards(self, rows: list[int]) -> list[Card]:
        posts = self.subset.dataset.texts.iloc[rows]
        texts = [text[:_LONGEST_TEXT] + "…" * (len(text) > _LONGEST_TEXT) for text in posts]
        asked = own_comment(pa.array(texts, pa.string())).to_pylist() if self.is_about_own_words else texts
        return [
            Card(row, text[: len(own)], text[len(own) :]) for row, text, own in zip(rows, texts, asked, strict=True)
        ]


def show_deck(subset: Subset, scheme: Scheme) -> None:
    if scheme == EMOTION_SCHEME:
        question, shown, hints = t("What does the writer mainly feel?"), looks(scheme.categories), _HINTS
    else:
        question, shown, hints = t("{name}: which fits this post best?", name=scheme.name), looks_of(scheme), {}
    choices = [Choice(place, *look, t(hints.get(name, ""))) for place, (name, look) in enumerate(shown.items())]
    choices.append(Choice(CANNOT_TELL, t("Cannot tell"), GREY, key="0"))
    dealer = _Dealer(workspace(), subset, scheme, scheme == EMOTION_SCHEME and not reads_reposted_text())
    deck(f"{subset.dataset.texts_digest}.{scheme.id}", dealer, question, choices, min(_GOAL, len(subset)))
