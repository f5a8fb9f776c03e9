"""The settings and notes that the models with word vectors share."""

from __future__ import annotations

from dataclasses import dataclass
from pathlib import PureWindowsPath

import numpy as np

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.language.translate import t
from topiclab.models.extension import CountModel
from topiclab.models.methods import encoder_methods
from topiclab.progress import Progress
from topiclab.settings import param
from topiclab.vectors.word_file import read_word_vectors
from topiclab.vectors.words import encode_words, train_word_vectors, training_seconds


@dataclass(frozen=True, kw_only=True)
class WordVectorModel(CountModel):
    """A model whose word vectors are trained on the posts, unless a file or an encoder is named."""

    word_vectors: str | None = param(
        None,
        "Word vector file",
        help="The path of pretrained vectors in word2vec's text format, perhaps as .gz or .bz2.",
        source="file",
    )
    encoder: str | None = param(
        None,
        "Sentence encoder",
        help="Take word vectors from this model, such as paraphrase-multilingual-MiniLM-L12-v2.",
        source="model",
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.word_vectors and self.encoder:
            raise InputError(
                "Word vectors can come from one place only. "
                "Leave out 'Word vector file' (--word-vectors) or 'Sentence encoder' (--encoder)."
            )

    @property
    def pretrained(self) -> bool:
        return bool(self.word_vectors or self.encoder)

    def vectors(self, corpus: Corpus, progress: Progress) -> tuple[np.ndarray, str]:
        """Unit vectors of the words that these posts use, and a note on where they came from."""
        used = corpus.word_counts > 0
        if self.word_vectors:
            vectors = read_word_vectors(self.word_vectors, corpus.vocabulary, progress)
            source = Message("came from the file")
        elif self.encoder:
            vectors, source = encode_words(corpus, self.encoder, progress), Message("came from the encoder")
        else:
            vectors = train_word_vectors(corpus, progress, seed=self.seed)
            source = Message("were trained on these posts")
        vectors[~used] = 0
        known = vectors.any(axis=1)
        share = corpus.word_counts[known].sum() / len(corpus.words)
        note = Message(
            "Word vectors {source}. They cover {count:,} of the {words:,} words, and {share:.1%} of the text."
        )
        return vectors, note.format(source=source, count=np.count_nonzero(known), words=used.sum(), share=share)

    def vector_seconds(self, tokens: int) -> float:
        """A file's size is not known here: ten seconds suit one of about a gigabyte."""
        return 10.0 if self.word_vectors else 3 + tokens**0.5 / 50 if self.encoder else training_seconds(tokens)

    def _source_methods(self) -> str:
        if self.word_vectors:
            return t("were read from the file {name}", name=PureWindowsPath(self.word_vectors).name)
        if self.encoder:
            return t("came from {encoder}", encoder=encoder_methods(self.encoder))
        return t("were trained on the posts with word2vec (Mikolov et al., 2013)")
