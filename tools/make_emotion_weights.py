"""Rebuild assets/lexicons/learned.npz, the weights of the learned emotion scorer. It takes a minute or two.

python tools/make_emotion_weights.py DATA_FOLDER

tools/emotion_posts/README.md says which corpora the folder must hold.
"""

from __future__ import annotations

import argparse
import csv
import dataclasses
import re
from collections import Counter
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import rjieba
from emotion_regression import fit
from scipy import sparse

from topiclab.features.emotions.cutting import UNKNOWN
from topiclab.features.emotions.mentions import as_codes, mentions_in
from topiclab.features.emotions.scoring import LABELS
from topiclab.features.emotions.terms import grammar, terms_of
from topiclab.features.emotions.vocabulary import Pairs, Vocabulary
from topiclab.features.emotions.weights import FILE, Weights
from topiclab.text import clean, own_comment
from topiclab.text.characters import fold_terms
from topiclab.text.lexicon import EMOTIONS, POLARITY_OF, built_in_lexicon
from topiclab.vectors.shipped import WORDS, shipped_vectors

POSTS = Path(__file__).with_name("emotion_posts")
REDDIT, HEADLINES = "emotion_goemotions", "labelled_thucnews_titles"
REDDIT_FOR_TRAINING = 40_000
"""The rows after these are kept for measuring."""
REDDIT_LABELS = {"joy": "joy love", "anger": "anger disgust", "neutral": "none"}
"""Ekman's classes are wider than ours, so any of these is right."""
SAY = {REDDIT: 0.15, HEADLINES: 0.1}
"""What a post counts for whose label was given by other rules than ours."""
SCARCE = {"mourning": 4, "en-plain": 2}
"""And one of a kind that is rare in the other sources."""

# How far each kind of weight may go from 0: the standard deviation of its prior.
WORD, PAIR, VECTOR, LEANING, PIECE, MENTION = 0.4, 0.25, 0.35, 0.5, 0.25, 0.2
TRUST = 0.85
"""Weights are shrunk to this part after the fit, since users' posts are unlike ours."""
NAMED_FEELING, ANY_FEELING, BAD_FEELING = 0.22, 0.15, 0.15
"""Then these are added: for each point of the lexicon, to every emotion, and to all but joy and love. People go more by
the feeling that a post names than our labels do, and less often say `none`, least of all of a complaint."""
FEWEST = 2
"""Of the uses of a new word, and of the posts with a pair."""
_HAN = "[\u3400-\u9fff]"
_EPIDEMIC = re.compile("疫|肺炎|病毒|冠状|新冠|新型|确诊|口罩|隔离")
"""The subject of the real Chinese posts."""
_NAME_KINDS = "nr", "nrfg", "nrt", "ns", "nt"
_LATIN_PIECE = 5


def table(path: Path) -> pd.DataFrame:
    form = {"sep": "\t", "quoting": csv.QUOTE_NONE} if path.suffix == ".tsv" else {}
    return pd.read_csv(path, dtype=str, keep_default_na=False, **form)


def training_posts(data: Path) -> pd.DataFrame:
    """text, emotion (those that are right, with spaces between), and source."""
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
    posts = posts.assign(text=clean(own_comment(pa.array(posts["text"].tolist()))).to_pylist())
    return pd.concat([posts, with_plain_endings(posts)], ignore_index=True)


def with_plain_endings(posts: pd.DataFrame) -> pd.DataFrame:
    """Some short Chinese posts again, each followed by a notice, whose wording would otherwise cancel any feeling."""
    chinese = posts[posts["text"].str.contains(_HAN)]
    is_felt = chinese["emotion"] != "none"
    notices = chinese["text"][~is_felt & chinese["source"].isin(["zh-plain", "zh-public"])]
    felt = chinese[is_felt & (chinese["text"].str.len() < 60)].sample(frac=0.2, random_state=0)
    return felt.assign(text=felt["text"] + " " + np.random.default_rng(0).choice(notices.to_numpy(), len(felt)))


def chinese_dictionary() -> list[list[str]]:
    """jieba's words, each with its count and its part of speech."""
    return [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]


def weightless(texts: pd.Series, spellings: Sequence[str], is_felt: np.ndarray) -> np.ndarray:
    """A mask of the words that name a subject: a scorer that took sides on them would find what it brought.

    They are the listed ones, those of the epidemic, and names: English words that mostly have a capital inside a
    sentence, and Chinese ones by the dictionary, which takes many words of feeling for names too.
    """
    inside = Counter(re.findall(r"(?<=[a-z,] )[A-Za-z][a-z]+\b", "\n".join(texts)))
    names = {word.lower() for word, count in inside.items() if word.istitle() and count > 2 * inside[word.lower()]}
    names |= {word for word, _, kind in chinese_dictionary() if kind in _NAME_KINDS and len(word) > 1}
    listed = {"", *(POSTS / "weightless.txt").read_text("utf-8").split()}
    is_name = np.array([word.removesuffix("'s") in names for word in spellings])
    return is_name & ~is_felt | [
        word.removesuffix("'s") in listed or bool(_EPIDEMIC.search(word)) for word in spellings
    ]


def vocabulary_of(codes: np.ndarray) -> Vocabulary:
    """The words of the shipped vectors, the lexicon and the posts, as common as in the posts and in jieba's list.

    Most punctuation is left out: it tells the sources apart, and not the emotions.
    """
    text = codes.tobytes().decode("utf-32-le")
    uses = Counter(
        re.findall(r"[a-z]+(?:'[a-z]+)?|\[[^\]\s\0]{1,8}\]|[!?~…]|[\u2600-\u27bf\U0001f000-\U0001faff]", text)
    )
    uses.update(word for run in re.findall(f"{_HAN}+", text) for word in rjieba.cut(run))
    common = WORDS.read_text("utf-8")
    listed = {*fold_terms(terms_of(built_in_lexicon()).words, simplified=True), *grammar()}
    words = {word for word, count in uses.items() if count >= FEWEST} | {*common.split(), *re.findall(_HAN, common)}
    spellings = ["", *sorted(words | listed)]
    usual = Counter({word: int(count) for word, count, _ in chinese_dictionary()})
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


def leanings_of(spellings: Sequence[str]) -> np.ndarray:
    """(words, leanings): how strongly each was marked as leaning to each emotion and polarity."""
    marks = table(POSTS / "leanings.tsv")
    marks = marks.assign(words=marks["words"].str.split(), strength=marks["strength"].astype(int)).explode("words")
    by_word = marks.pivot(index="words", columns="leaning", values="strength")
    return by_word.reindex(index=spellings).fillna(0).to_numpy(np.float32)


def right_labels(posts: pd.DataFrame, points: np.ndarray) -> np.ndarray:
    """(posts, 8). The lexicon draws the lines within a pair as DUTIR does, where being fed up is disgust, not anger.
    So where it does not bear a label out, the other of the pair is right too."""
    is_right = posts["emotion"].str.get_dummies(" ")[list(LABELS)].to_numpy(bool, copy=True)
    joy, love, disgust, anger = map(LABELS.index, ("joy", "love", "disgust", "anger"))
    is_right[:, disgust] |= (
        is_right[:, anger] & posts["text"].str.contains(_HAN).to_numpy() & (points[:, anger] <= points[:, disgust])
    )
    is_right[:, love] |= is_right[:, joy] & (points[:, love] > points[:, joy])
    is_right[:, joy] |= is_right[:, love] & (points[:, joy] > points[:, love])
    return is_right


def learn(posts: pd.DataFrame) -> Weights:
    """A word's weight is a part of its own, one from its vector, and one from its pieces. So a word that no post
    holds gets the weight of those like it."""
    codes = as_codes(pa.array(posts["text"].tolist()))
    vocabulary = vocabulary_of(codes)
    terms, leanings = terms_of(built_in_lexicon()), leanings_of(vocabulary.spellings)
    is_felt = leanings.any(axis=1) | [word in terms.numbers for word in vocabulary.spellings]
    is_silent = weightless(posts["text"], vocabulary.spellings, is_felt)
    words, found = vocabulary.read(codes), mentions_in(codes, terms)
    words = dataclasses.replace(words, numbers=np.where(is_silent[words.numbers], UNKNOWN, words.numbers))
    pairs = np.unique(words.neighbours()[1])
    pairs = pairs[np.bincount(words.pairs(Pairs.of(pairs)).indices) >= FEWEST]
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
        (WORD, np.hstack([VECTOR * vectors, LEANING * leanings]), PIECE * pieces_of(spellings)),
        [(words.pairs(Pairs.of(pairs)), PAIR), (points, MENTION), (starts, 3)],
        right_labels(posts, points.toarray().reshape(len(posts), -1, 2).sum(axis=2)),
        posts["source"].map(SAY | SCARCE).fillna(1).to_numpy(),
    )
    of_senses[is_silent.repeat(2)] = 0
    of_mentions = TRUST * of_mentions.reshape(len(EMOTIONS), 2, -1) + NAMED_FEELING * np.eye(len(EMOTIONS))[:, None]
    start = TRUST * start[0] + ANY_FEELING + BAD_FEELING * np.array([POLARITY_OF[e] != "positive" for e in EMOTIONS])
    return Weights(vocabulary, pairs, TRUST * of_senses, TRUST * of_pairs, of_mentions, start)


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
