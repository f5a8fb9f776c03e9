"""The emotions of more posts than fit in memory, or on a cluster."""

from __future__ import annotations

import dataclasses

import numpy as np

from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.scoring import EmotionScores, score_texts, texts_to_read
from topiclab.language.message import Message
from topiclab.progress import SILENT, Progress
from topiclab.text.copies_by_part import Copies, originals_across
from topiclab.text.lexicon import Lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.emotions import copies_read, emotions_from, is_filled
from topiclab.workflow.parts import fits_in_memory, map_parts


def emotions_in_parts(
    subset: Subset, lexicon: Lexicon, reposted_text: bool, progress: Progress = SILENT, *, is_whole: bool = False
) -> Emotions:
    """As `find_emotions`. Past what fits in memory, and unless `is_whole`, it lacks the chances that checks need."""
    is_whole = is_whole or fits_in_memory(subset.dataset)
    shared = lexicon, reposted_text, is_whole
    scores, has_words, copies = zip(
        *map_parts(_score, shared, subset, progress, Message("Reading emotions"), any_size=is_whole), strict=True
    )
    originals = copies_read(subset.dataset, reposted_text) if is_whole else originals_across(copies)
    return emotions_from(
        subset, lexicon, reposted_text, EmotionScores.joined(scores), np.concatenate(has_words), originals
    )


def _score(
    shared: tuple[Lexicon, bool, bool], part: Subset, _: Progress
) -> tuple[EmotionScores, np.ndarray, Copies | None]:
    lexicon, reposted_text, is_whole = shared
    texts = texts_to_read(part.dataset, reposted_text)
    scores, has_words = score_texts(part.emptied(texts), lexicon), part.holds & is_filled(texts)
    if is_whole:
        return scores, has_words, None
    # The scores are rounded, so they are written alike at half the size.
    scores = dataclasses.replace(scores, scores=scores.scores.astype(np.float32), chances=scores.chances[:, :0])
    return scores, has_words, Copies.in_texts(texts)
