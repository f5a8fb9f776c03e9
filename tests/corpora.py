from collections import Counter

import numpy as np
import pyarrow as pa

from topiclab.corpus import Corpus


def corpus_from_tokens(posts, times=None):
    """A corpus of posts that are already split into words. Empty ones are left out."""
    counts = Counter(word for post in posts for word in post)
    numbers = {word: number for number, (word, _) in enumerate(counts.most_common())}
    lengths = np.array([len(post) for post in posts], np.int64)
    rows = np.flatnonzero(lengths)
    starts = np.concatenate([[0], np.cumsum(lengths[rows])])
    opens_sentence = np.zeros(starts[-1], bool)
    opens_sentence[starts[:-1]] = True
    return Corpus(
        vocabulary=tuple(numbers),
        words=np.array([numbers[word] for post in posts for word in post], np.int32),
        starts=starts,
        opens_sentence=opens_sentence,
        texts=pa.array([" ".join(posts[row]) for row in rows.tolist()], pa.large_string()),
        times=np.full(len(rows), "NaT", "datetime64[s]") if times is None else times.astype("datetime64[s]")[rows],
        rows=rows,
        originals=np.arange(len(rows)),
        left_out={"no words": np.flatnonzero(lengths == 0)} if len(rows) < len(posts) else {},
    )
