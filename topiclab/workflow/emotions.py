"""Finding the emotions of a dataset's posts."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from topiclab.dataset import Dataset
from topiclab.features.emotions.result import Emotions
from topiclab.features.emotions.scoring import score_texts, texts_to_read
from topiclab.progress import SILENT, Progress
from topiclab.text.lexicon import Lexicon, built_in_lexicon
from topiclab.text.subset import Subset


def find_emotions(
    posts: Dataset | Subset,
    lexicon: Lexicon | None = None,
    *,
    reposted_text: bool = False,
    progress: Progress = SILENT,
    texts: pa.Array | None = None,
) -> Emotions:
    """Score with `lexicon`, by default the built-in one. `texts` saves time if `texts_to_read` was already called."""
    subset, lexicon = Subset.of(posts), lexicon or built_in_lexicon()
    if texts is None:
        texts = texts_to_read(subset.dataset, reposted_text, progress.part(0, 0.4))
    silent_posts = int(np.count_nonzero(pc.binary_length(texts).to_numpy()[subset.holds] == 0))
    scores = score_texts(subset.emptied(texts), lexicon, progress.part(0.4, 1))
    return Emotions(subset, lexicon, reposted_text, scores, silent_posts)
