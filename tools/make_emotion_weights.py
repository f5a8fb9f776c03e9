"""Rebuild assets/lexicons/learned.npz, the weights of the learned emotion scorer. It takes a minute or two.

python tools/make_emotion_weights.py DATA_FOLDER

tools/emotion_posts/README.md says which corpora the folder must hold.
"""

from __future__ import annotations

import argparse
import re
from collections import Counter
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import rjieba
from emotion_regression import fit
from scipy import sparse

from topiclab.features.emotions.mentions import as_codes, mentions_in
from topiclab.features.emotions.scoring import LABELS
from topiclab.features.emotions.terms import grammar, terms_of
from topiclab.features.emotions.vocabulary import Vocabulary
from topiclab.features.emotions.weights import FILE, Weights
from topiclab.text import clean, own_comment
from topiclab.text.characters import fold_terms
from topiclab.text.lexicon import EMOTIONS, built_in_lexicon
from topiclab.vectors.shipped import WORDS, shipped_vectors

POSTS = Path(__file__).with_name("emotion_posts")
REDDIT, HEADLINES = "emotion_goemotions", "labelled_thucnews_titles"
REDDIT_FOR_TRAINING = 40_000
"""The rows after these are kept for measuring."""
REDDIT_LABELS = {"joy": "joy love", "anger": "anger disgust", "neutral": "none"}
"""Ekman's classes are wider than ours, so any of these is right."""
SAY = {REDDIT: 0.15, HEADLINES: 0.1}
"""What a post counts for whose label was given by other rules than ours."""

# How far each kind of weight may go from 0: the standard deviation of its prior.
WORD, PAIR, VECTOR, PIECE, MENTION = 0.5, 0.3, 0.5, 0.35, 0.2
FEWEST = 2
"""Of the uses of a new word, and of the posts with a pair."""
_HAN = "[\u3400-\u9fff]"
_LATIN_PIECE = 5


def training_posts(data: Path) -> pd.DataFrame:
    """text, emotion (those that are right, with spaces between), and source."""

    def table(path: Path) -> pd.DataFrame:
        is_own = path.suffix == ".tsv"
        return pd.read_csv(path, dtype=str, keep_default_na=False, **({"sep": "\t", "quoting": 3} if is_own else {}))

    parts = [table(path).assign(source=path.stem) for path in sorted(POSTS.glob("written/*.tsv"))]
    for path in sorted(POSTS.glob("labelled/*.tsv")):
        labels, texts = table(path), table(data / f"{path.stem}.csv.gz")["text"]
        spans = labels[["row", "start", "end"]].itertuples(index=False)
        passages = [texts[int(row)][slice(int(start), int(end)) if end else slice(None)] for row, start, end in spans]
        parts.append(labels.assign(text=passages, source=f"labelled {path.stem}"))
    reddit = table(data / f"{REDDIT}.csv.gz")[:REDDIT_FOR_TRAINING]
    parts.append(reddit.assign(emotion=reddit["label"].replace(REDDIT_LABELS), source=REDDIT))
    parts.append(table(data / f"{HEADLINES}.csv.gz").assign(emotion="none", source=HEADLINES))
    posts = pd.concat(parts).drop_duplicates("text", ignore_index=True)[["text", "emotion", "source"]]
    return posts.assign(text=clean(own_comment(pa.array(posts["text"].tolist()))).to_pylist())


def vocabulary_of(codes: np.ndarray) -> Vocabulary:
    """The words of the shipped vectors, the lexicon and the posts, as common as in the posts and in jieba's list.

    Most punctuation is left out: it tells the sources apart, and not the emotions.
    """
    text = codes.tobytes().decode("utf-32-le")
    uses = Counter(
        re.findall(r"[a-z]+(?:'[a-z]+)?|\[[^\]\s\0]{1,6}\]|[!?~…]|[\u2600-\u27bf\U0001f000-\U0001faff]", text)
    )
    uses.update(word for run in re.findall(f"{_HAN}+", text) for word in rjieba.cut(run))
    common = WORDS.read_text("utf-8")
    listed = {*fold_terms(terms_of(built_in_lexicon()).words, simplified=True), *grammar()}
    words = {word for word, count in uses.items() if count >= FEWEST} | {*common.split(), *re.findall(_HAN, common)}
    spellings = ["", *sorted(words | listed)]
    lines = (line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines())
    usual = Counter({word: int(count) for word, count, _ in lines})
    here = np.array([uses[word] + 0.3 + (word in listed) for word in spellings]) / uses.total()
    return Vocabulary(spellings, -np.log(here + np.array([usual[word] for word in spellings]) / usual.total() / 2))


def pieces_of(spellings: list[str]) -> sparse.csr_array:
    """(words, pieces), with rows of length 1: a Chinese word's characters, and the runs of five letters in another."""
    numbers: dict[str, int] = {}
    cells = [
        (row, numbers.setdefault(piece, len(numbers)))
        for row, word in enumerate(spellings)
        for piece in re.findall(_HAN, word) or re.findall(f"(?=([a-z^$]{{{_LATIN_PIECE}}}))", f"^{word}$")
    ]
    rows, columns = np.array(cells).T
    return sparse.csr_array((np.bincount(rows)[rows] ** -0.5, (rows, columns)), (len(spellings), len(numbers)), "f")


def learn(posts: pd.DataFrame) -> Weights:
    """A word's weight is a part of its own, one from its vector, and one from its pieces. So a word that no post
    holds gets the weight of those like it."""
    codes = as_codes(pa.array(posts["text"].tolist()))
    vocabulary = vocabulary_of(codes)
    words, found = vocabulary.read(codes), mentions_in(codes, terms_of(built_in_lexicon()))
    pairs = np.unique(words.neighbours()[1])
    pairs = pairs[np.bincount(words.pairs(pairs).indices) >= FEWEST]
    cells = found.posts, 2 * found.emotions + found.negated
    points = sparse.csr_array((found.weights * words.scales[found.posts], cells), (len(posts), 2 * len(EMOTIONS)))
    # The other sources get a start of their own, so that their mix of labels is not taken for everyone's.
    starts = sparse.csr_array(np.column_stack([np.ones(len(posts)), *(posts["source"] == name for name in SAY)]))
    # These only look like emotion words (开心果, happy hour), so they take nothing from their parts.
    lookalikes = {entry.word for entry in built_in_lexicon().entries if not entry.intensity}
    spellings = ["" if word in lookalikes else word for word in vocabulary.spellings]
    vectors = shipped_vectors([word if re.fullmatch(r"[\w' ]+", word) else "" for word in spellings])
    vectors /= np.linalg.norm(vectors, axis=1).mean()
    of_senses, (of_pairs, of_mentions, start) = fit(
        words.senses(len(spellings)),
        (WORD, VECTOR * vectors, PIECE * pieces_of(spellings)),
        [(words.pairs(pairs), PAIR), (points, MENTION), (starts, 3)],
        posts["emotion"].str.get_dummies(" ")[list(LABELS)].to_numpy(),
        posts["source"].map(SAY).fillna(1).to_numpy(),
    )
    of_senses[:2] = 0
    return Weights(vocabulary, pairs, of_senses, of_pairs, of_mentions.reshape(len(EMOTIONS), 2, -1), start[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    posts = training_posts(parser.parse_args().data)
    weights = learn(posts)
    weights.save()
    print(posts["source"].value_counts().to_string())
    print(f"{len(weights.vocabulary.spellings):,} words, {len(weights.pairs):,} pairs, {FILE.stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
