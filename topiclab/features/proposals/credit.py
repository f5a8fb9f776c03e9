"""What the methods owe to a language model."""

from collections import Counter

from topiclab.language.message import Message
from topiclab.run import Run


def named_by_models(run: Run) -> Counter[str]:
    """Language model → how many of the topics that are shown bear a name of its proposing."""
    topics = run.topics.grouping.shown.values() if run.topics else ()
    return Counter(topic.named_by for topic in topics if topic.name and topic.named_by)


def credit(run: Run) -> list[str]:
    """A sentence for each language model whose names or glossary entries the run shows."""
    words = {word.lower() for word in run.fitted.corpus.vocabulary} if run.glossary.is_used else set()
    entries = Counter(model for word, model in run.glossary.proposed_by.items() if word in words)
    for_names = Message(
        "The language model {model} proposed the name and description of {count:,} of the topics, and the analyst "
        "accepted them; it assigned no post to a topic."
    )
    for_entries = Message(
        "The language model {model} proposed {count:,} of the glossary's entries, and the analyst accepted them."
    )
    return [
        sentence.format(model=model, count=count)
        for sentence, counts in ((for_names, named_by_models(run)), (for_entries, entries))
        for model, count in counts.items()
    ]
