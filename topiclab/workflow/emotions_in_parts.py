"""The emotions of more posts than fit in memory, or on a cluster."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.scoring import EmotionScores, score_texts, texts_to_read
from topiclab.language.message import Message
from topiclab.progress import SILENT, Progress
from topiclab.text.copies_by_part import Copies, originals_across
from topiclab.text.lexicon import Lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.emotions import copies_read, emotions_from, is_filled
from topiclab.workflow.parts import map_parts


def emotions_in_parts(
    subset: Subset, lexicon: Lexicon, reposted_text: bool, progress: Progress = SILENT, *, is_large: bool
) -> Emotions:
    """As `find_emotions`. If `is_large`, copies are found part by part, and the chances that checks need are lost."""
    shared, stage = (lexicon, reposted_text, is_large), Message("Reading emotions")
    parts, has_words, copies = zip(
        *map_parts(_score, shared, subset, progress, stage, any_size=not is_large), strict=True
    )
    originals = originals_across(copies) if is_large else copies_read(subset.dataset, reposted_text)
    words = score_texts(subset.dataset.part(slice(1)).text_array, lexicon).vocabulary
    scores = EmotionScores.joined(parts, words)
    return emotions_from(subset, lexicon, reposted_text, scores, np.concatenate(has_words), originals)


def _score(
    shared: tuple[Lexicon, bool, bool], part: Subset, _: Progress
) -> tuple[EmotionScores, np.ndarray, Copies | None]:
    lexicon, reposted_text, is_large = shared
    texts = texts_to_read(part.dataset, reposted_text)
    found = replace(score_texts(part.emptied(texts), lexicon), vocabulary=())  # It weighs more than the scores.
    if is_large:  # The scores are rounded, so they are written alike at half the size.
        found = replace(found, scores=found.scores.astype(np.float32), chances=np.empty((len(texts), 0)))
    return found, part.holds & is_filled(texts), Copies.in_texts(texts) if is_large else None
