"""The quick way to run a BERT, RoBERTa or XLM-R sentence encoder on a CPU. It does not import torch."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from safetensors import safe_open
from tokenizers import Tokenizer

from topiclab.kernels.threads import in_blocks, in_threads
from topiclab.vectors.encoder.files import modules_of, read_json
from topiclab.vectors.encoder.graph import transformer

_TOKENS_PER_BATCH = 384  # small enough for the widest layer to stay in the processor's cache
_TEXTS_PER_TASK = 128


def is_supported(folder: Path) -> bool:
    config = read_json(folder / "config.json")
    steps = [module["type"].rsplit(".", 1)[-1] for module in modules_of(folder)]
    return (
        config.get("model_type") in ("bert", "roberta", "xlm-roberta")
        and config.get("hidden_act") == "gelu"
        and steps in ([], ["Transformer", "Pooling"], ["Transformer", "Pooling", "Normalize"])
        and all((folder / file).is_file() for file in ("model.safetensors", "tokenizer.json"))
        and _pooling(folder) in ("mean", "cls")
        and not read_json(folder / "config_sentence_transformers.json").get("default_prompt_name")
    )


def _pooling(folder: Path) -> str:
    if not modules_of(folder):
        return "mean"
    config = read_json(folder / modules_of(folder)[1]["path"] / "config.json")
    flags = [key.split("_", 2)[2] for key, on in config.items() if key.startswith("pooling_mode_") and on]
    older = {"mean_tokens": "mean", "cls_token": "cls"}.get("+".join(flags), "other")
    return str(config.get("pooling_mode", older))


class Int8Encoder:
    def __init__(self, folder: Path) -> None:
        config = read_json(folder / "config.json")
        with safe_open(folder / "model.safetensors", "numpy") as weights:
            first = "embeddings.word_embeddings.weight"
            prefix = next(key for key in weights.keys() if key.endswith(first)).removesuffix(first)  # noqa: SIM118

            def weight(name: str) -> np.ndarray:
                return weights.get_tensor(prefix + name).astype(np.float32, copy=False)

            self.layers = transformer(weight, config)
            self.words = weight(first)
            first_position = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
            self.positions = weight("embeddings.position_embeddings.weight")[first_position:]
            self.positions = self.positions + weight("embeddings.token_type_embeddings.weight")[0]
        settings = read_json(folder / "sentence_bert_config.json")
        longest = settings.get("max_seq_length") or read_json(folder / "tokenizer_config.json").get("model_max_length")
        self.lower = bool(settings.get("do_lower_case"))
        self.first_token_only = _pooling(folder) == "cls"
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(int(min(longest or len(self.positions), len(self.positions))))

    def __call__(self, texts: Sequence[str]) -> np.ndarray:
        """Texts of one length go together, so nothing is padded."""
        parts = in_blocks(lambda part: self._tokenize(texts[part]), len(texts), _TEXTS_PER_TASK)
        tokens = [text for part in parts for text in part]
        lengths = np.array([len(text) for text in tokens])
        batches: list[np.ndarray] = []
        for length in np.unique(lengths)[::-1]:
            alike = np.flatnonzero(lengths == length)
            batches += np.array_split(alike, min(len(alike), -(-len(alike) * length // _TOKENS_PER_BATCH)))
        vectors = np.empty((len(texts), self.words.shape[1]), np.float32)

        def encode(batch: np.ndarray) -> None:
            ids = np.array([tokens[text] for text in batch])
            states = self.layers(self.words[ids] + self.positions[: ids.shape[1]])
            vectors[batch] = states[:, 0] if self.first_token_only else states.mean(axis=1)

        in_threads(encode, batches)
        return vectors

    def _tokenize(self, texts: Sequence[str]) -> list[list[int]]:
        texts = [text.strip().lower() if self.lower else text.strip() for text in texts]
        return [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts)]
