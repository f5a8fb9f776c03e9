"""Asking a language model for names and glossary entries, and accepting them."""

from __future__ import annotations

import dataclasses
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import chain, islice
from typing import Any

from topiclab.edits import Edit
from topiclab.export.sharing import Mask, Masks, Sharing
from topiclab.features.proposals.questions import (
    Asking,
    Kind,
    Proposal,
    Question,
    glossary_questions,
    name_question,
    proposals_in,
    topic_marks,
)
from topiclab.features.proposals.server import Connection, Server
from topiclab.features.proposals.store import change_proposals
from topiclab.features.topics.samples import in_random_order
from topiclab.features.topics.tables import typical_rows
from topiclab.glossary import Glossary
from topiclab.language.message import Message, sentences
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.store.workspace import Workspace


def handle_mask(run: Run) -> Mask:
    """It reads all posts, and serves the run whatever its edits."""
    return Masks.of(run, Sharing(mask_handles=True)).words


def questions_about(run: Run, kind: Kind, asking: Asking, mask: Mask, proposed: Collection[str] = ()) -> list[Question]:
    """For the topics that have no name, or the words that have no entry, unless they are among the `proposed`."""
    vocabulary = run.fitted.corpus.vocabulary
    ranked = [list(run.result.words_of(topic, vocabulary, asking.words)) for topic in range(len(run.numbers))]
    safe = set(mask(listed := list(chain(*ranked)))).intersection(listed)
    words = [[word for word in own if word in safe] for own in ranked]
    if kind == "glossary":
        return list(glossary_questions(words, {*run.glossary.entries, *proposed}, asking))
    marks = {topic: mark for topic, mark in enumerate(topic_marks(run)) if not (run.names[topic] or mark in proposed)}
    rows = {topic: _rows_to_quote(run, topic, asking.posts * run.info.has_text) for topic in marks}
    posts = iter(mask(run.dataset.texts.iloc[list(chain(*rows.values()))].tolist()))
    return [
        name_question(mark, words[topic], list(islice(posts, len(rows[topic]))), asking)
        for topic, mark in marks.items()
    ]


def whole_text(questions: Sequence[Question]) -> str:
    return "\n\n────────\n\n".join(question.text for question in questions)


def what_is_sent(questions: Sequence[Question], server: Server) -> str:
    """To stand with the questions' texts, before they are sent."""
    count = Message("Messages to send: {count:,}.").format(count=len(questions))
    masked = Message(
        "Handles, authors, links and mail addresses are masked or left out. Other names in the posts are not, and a "
        "quoted post can be found by searching."
    )
    return sentences([count, server.destination, masked])


def proposals_from(
    connection: Connection, questions: Sequence[Question], progress: Progress = SILENT
) -> Iterator[dict[str, Proposal]]:
    """Send the questions. Each one's proposals are given as they come, so that a failure loses none."""
    for done, question in enumerate(questions):
        progress(done / len(questions), "Asking the language model")
        yield proposals_in(connection.ask(question.text, question.fields), question)


def outcome(questions: Sequence[Question], proposed: int) -> str:
    asked = sum(len(question.subjects) for question in questions)
    came = Message("Proposals came for {proposed:,} of {asked:,}.").format(proposed=proposed, asked=asked)
    others = Message(
        "The other answers were too long, empty, untranslated or not in the form that was asked for. A larger model "
        "may do better."
    )
    return sentences([came, others if proposed < asked else ""])


def proposals_task(
    workspace: Workspace, progress: Progress, item: str, server: Mapping[str, Any], key: str, questions: Sequence[Any]
) -> str:
    """It is handed the very questions that the user saw."""
    asked, count = [Question(*question) for question in questions], 0
    for new in proposals_from(Connection(Server().changed(server), key), asked, progress):
        change_proposals(workspace, item, asked[0].kind, add=new)
        count += len(new)
    return outcome(asked, count)


def waiting(run: Run, kind: Kind, proposals: Mapping[str, Proposal]) -> dict[str, str]:
    """Subject → what to call it, for those of the proposals that would fill a gap in the run as it is now."""
    if kind == "glossary":
        return {word: word for word in proposals if word not in run.glossary.entries}
    topics = enumerate(topic_marks(run))
    return {mark: run.topic_name(topic) for topic, mark in topics if mark in proposals and not run.names[topic]}


def name_edits(run: Run, accepted: Mapping[str, Proposal]) -> list[Edit]:
    return [
        Edit("rename", (number,), proposal.text, description=proposal.description, proposed_by=proposal.model)
        for number, mark in zip(run.numbers, topic_marks(run), strict=True)
        if (proposal := accepted.get(mark))
    ]


def with_accepted(glossary: Glossary, accepted: Mapping[str, Proposal]) -> Glossary:
    """The user's own entries stay."""
    entries = {word: proposal.text for word, proposal in accepted.items()}
    credits = {word: proposal.model for word, proposal in accepted.items()}
    return glossary.filled_from(dataclasses.replace(glossary, entries=entries, proposed_by=credits))


def _rows_to_quote(run: Run, topic: int, count: int) -> list[int]:
    """Typical posts alone would make a topic look narrower than it is."""
    typical = typical_rows(run, topic)[: (count + 1) // 2].tolist() if count else []
    random = run.row_originals[in_random_order(run.row_labels == topic)]
    return list(dict.fromkeys([*typical, *random.tolist()]))[:count]
