"""Rebuild assets/vectors, the word vectors that come with topiclab. It downloads about 1.2 GB, and takes minutes.

python tools/make_vectors.py
"""

from __future__ import annotations

import re
from importlib.resources import files

import numpy as np
import pyarrow as pa
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

from topiclab.vectors.encoder import encode
from topiclab.vectors.shipped import SHIPPED_FROM, VECTORS, WIDTH, WORDS

_CHINESE = "[\u4e00-\u9fff]+"
_WHOLE_WORDS = {
    SHIPPED_FROM: f"▁?({_CHINESE})",
    "sentence-transformers/all-MiniLM-L6-v2": "([a-z]{2,})",
    "FacebookAI/roberta-base": "Ġ([A-Za-z]{2,})",
}
_FROM_JIEBA = 60_000


def common_words() -> list[str]:
    """The whole words that three tokenisers know, and the commonest in the segmenter's dictionary."""
    words = set()
    for model, pattern in _WHOLE_WORDS.items():
        pieces = Tokenizer.from_file(hf_hub_download(model, "tokenizer.json")).get_vocab()
        words |= {found[1].lower() for piece in pieces if (found := re.fullmatch(pattern, piece))}
    entries = [line.split() for line in (files("jieba") / "dict.txt").read_text("utf-8").splitlines()]
    chinese = sorted((entry for entry in entries if re.fullmatch(_CHINESE, entry[0])), key=lambda entry: -int(entry[1]))
    return sorted(words | {entry[0] for entry in chinese[:_FROM_JIEBA]})


def compact(vectors: np.ndarray, is_english: np.ndarray) -> np.ndarray:
    """Without what all words of a language share, on the main axes, in 8 bits."""
    for language in (is_english, ~is_english):
        vectors[language] -= vectors[language].mean(axis=0)
    variances, axes = np.linalg.eigh((vectors.T @ vectors).astype(float))
    # Half whitened, or the first few axes would decide every cosine.
    reduced = vectors @ (axes / variances.clip(1e-9) ** 0.25)[:, ::-1][:, :WIDTH]
    return np.round(reduced * 127 / np.abs(reduced).max()).astype(np.int8)


def main() -> None:
    words = common_words()
    vectors = compact(encode(pa.array(words), SHIPPED_FROM), np.array([word.isascii() for word in words]))
    VECTORS.parent.mkdir(exist_ok=True)
    WORDS.write_text("\n".join([*words, ""]), "utf-8", newline="\n")
    np.save(VECTORS, vectors)
    print(f"{len(words):,} words, {vectors.nbytes / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
