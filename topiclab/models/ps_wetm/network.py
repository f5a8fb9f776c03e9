"""The joint model in torch: context vector = attended word vector + post vector, which predicts the context words."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from topiclab.models.ps_wetm.reader import Reader
from topiclab.models.ps_wetm.skipgram import NEGATIVES, WordVectors

_ATTENTION_WIDTH = 32
_LEAST_LOG_WEIGHT = -10.0  # L_d has no lower bound of its own


class Batch(NamedTuple):
    """B pieces of one length, each split into P pivots, which the model sees, and T targets, which it predicts."""

    pivots: Tensor
    """Words, (B, P)."""
    targets: Tensor
    """Words, (B, T)."""
    offsets: Tensor
    """(B, P, T): how far to the right of the pivot the target is; 0 for a pair that is not used."""
    own_part: Tensor
    """(B, P): 0 where the post vector must predict alone, else 1."""
    negatives: Tensor
    """Words, (S,), shared by the batch."""

    def to(self, device: torch.device) -> Batch:
        return Batch(*(part.to(device) for part in self))


class Losses(NamedTuple):
    """Sums over the batch."""

    context: Tensor
    side: Tensor
    sparsity: Tensor
    """L_d for λ = 1."""


class Network(nn.Module):
    def __init__(
        self, words: WordVectors, start: Reader, topic_vectors: np.ndarray, attention: bool, rng: np.random.Generator
    ) -> None:
        super().__init__()
        width = words.inputs.shape[1]
        self.inputs, self.outputs = _learned(words.inputs), _learned(words.outputs.reshape(len(words.outputs), -1))
        self.sides = None if words.sides is None else _learned(words.sides)
        self.mean, self.topics = _learned(start.mean), _learned(topic_vectors)
        lengths = np.linalg.norm(start.anchors, axis=1, keepdims=True)
        self.directions = _learned(start.anchors / max(lengths.max(), 1e-6))
        self.sharpness = _learned(np.log(lengths.max(keepdims=True) + 1e-6))
        self.query = self.key = self.value = None
        if attention:
            # Equal at first, so that a word attends to words like itself. Small values leave the start as it was.
            projection = rng.normal(0, width**-0.5, (width, _ATTENTION_WIDTH))
            self.query, self.key, self.value = _learned(projection), _learned(projection), _learned(0.1 * np.eye(width))

    def attend(self, pivots: Tensor) -> Tensor:
        """(B, P, width). It is given no targets, so it cannot see them."""
        vectors = functional.embedding(pivots, self.inputs, sparse=True)
        if self.value is None:
            return vectors
        scores = (vectors @ self.query) @ (vectors @ self.key).mT / _ATTENTION_WIDTH**0.5
        return vectors + scores.softmax(-1) @ (vectors @ self.value)

    def anchors(self) -> Tensor:
        return self.sharpness.exp() * functional.normalize(self.directions)

    def weights(self, attended: Tensor) -> Tensor:
        """(B, K), before the softmax."""
        return functional.normalize(functional.normalize(attended.sum(1)) - self.mean) @ self.anchors().T

    def forward(self, batch: Batch) -> Losses:
        attended = self.attend(batch.pivots)
        log_shares = self.weights(attended).log_softmax(-1)
        contexts = attended * batch.own_part[..., None] + (log_shares.exp() @ self.topics)[:, None]
        n_topics, width = self.topics.shape
        planes, used = self.outputs.shape[1] // width, batch.offsets != 0
        plane = batch.offsets.abs().clamp(1, planes) - 1

        # Each pivot meets every target in every distance's matrix, and the right one is picked: one matrix product.
        outputs = functional.embedding(torch.cat([batch.targets.flatten(), batch.negatives]), self.outputs, sparse=True)
        targets, negatives = outputs.split([batch.targets.numel(), len(batch.negatives)])
        scores = (contexts @ targets.view(len(contexts), -1, width).mT).view(*plane.shape, planes)
        context = (functional.softplus(-scores.gather(-1, plane[..., None])[..., 0]) * used).sum()
        noise = functional.softplus(contexts @ negatives.view(-1, width).T).view(*plane.shape[:2], -1, planes).mean(2)
        context = context + NEGATIVES * (noise.gather(-1, plane) * used).sum()

        side = context.new_zeros(())
        if self.sides is not None:
            right = contexts @ functional.embedding(batch.targets, self.sides, sparse=True).mT
            side = (functional.softplus(-batch.offsets.sign() * right) * used).sum()
        sparsity = (1 - 1 / n_topics) * log_shares.clamp(min=_LEAST_LOG_WEIGHT).sum()
        return Losses(context, side, sparsity)

    def reader(self) -> Reader:
        attention = () if self.value is None else (self.query, self.key, self.value)
        return Reader(*(part.detach().cpu().numpy() for part in (self.inputs, self.mean, self.anchors(), *attention)))


def _learned(start: np.ndarray) -> nn.Parameter:
    return nn.Parameter(torch.tensor(start, dtype=torch.float32))
