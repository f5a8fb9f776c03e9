"""Joint training: minimise L_w + L_d over the word vectors, the attention and the topic vectors."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
import pandas as pd
import torch

from topiclab.corpus import Corpus
from topiclab.models.extension import NO_WORD
from topiclab.models.ps_wetm.network import Batch, Network
from topiclab.models.ps_wetm.reader import piece_starts
from topiclab.models.ps_wetm.skipgram import ADDED_SHARE, keep_chances, noise_table
from topiclab.progress import Progress
from topiclab.vectors.encoder.in_torch import graphics_card

_BATCH_TOKENS = 2048
_SHARED_NEGATIVES = 32
_TRACE_POINTS = 16
_PROBES = 8
# Higher rates undo what the skip-gram has learned.
_WORD_RATE = 0.005
_DENSE_RATE = 0.007
# Quick enough to settle where L_w and L_d balance, so that λ decides how sparse the weights are.
_SHARPNESS_RATE = 0.07
# A word predicts its neighbours so well that the topics would learn little, so some pivots lose their own part.
_POST_ALONE = 0.5


@dataclass(frozen=True, eq=False)
class Batches:
    """Random batches of pieces of one length, so that nothing is padded or cut short."""

    corpus: Corpus
    added: np.ndarray
    window: int
    rng: np.random.Generator

    def __iter__(self) -> Iterator[Batch]:
        """Pass after pass, without end, unless no post has two words."""
        starts, keep, noise = piece_starts(self.corpus), keep_chances(self.corpus), noise_table(self.corpus)
        lengths = np.diff(starts)
        groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths[lengths > 1])]
        while groups:
            batches = [
                pieces
                for group in groups
                for pieces in np.array_split(self.rng.permutation(group), -(-lengths[group].sum() // _BATCH_TOKENS))
            ]
            for number in self.rng.permutation(len(batches)):
                yield self._split(starts[batches[number]], lengths[batches[number][0]], keep, noise)

    def _split(self, starts: np.ndarray, length: int, keep: np.ndarray, noise: np.ndarray) -> Batch:
        rng = self.rng
        places = rng.permuted(np.tile(np.arange(length), (len(starts), 1)), axis=1)
        pivot_places, target_places = np.split(places, [(length + 1) // 2], axis=1)
        pivots, targets = (self.corpus.words[starts[:, None] + part] for part in (pivot_places, target_places))
        if self.added.shape[1]:
            others = self.added[targets, rng.integers(self.added.shape[1], size=targets.shape)]
            targets = np.where((rng.random(targets.shape) < ADDED_SHARE) & (others != NO_WORD), others, targets)
        offsets = target_places[:, None, :] - pivot_places[:, :, None]
        offsets *= (np.abs(offsets) <= self.window) & (rng.random(targets.shape) < keep[targets])[:, None, :]
        own_part = (rng.random(pivots.shape) >= _POST_ALONE).astype(np.float32)
        negatives = rng.choice(noise, _SHARED_NEGATIVES)
        pivots, targets, negatives = (words.astype(np.int64) for words in (pivots, targets, negatives))
        return Batch(*map(torch.from_numpy, (pivots, targets, offsets, own_part, negatives)))


def train_jointly(network: Network, batches: Batches, tokens: int, sparsity: float, progress: Progress) -> pd.DataFrame:
    """Train on about `tokens` tokens, on the network's device, and return the `losses` table.

    Losses are measured on the same few batches each time, as they vary more between batches than training lowers them.
    """
    optimiser, device, seen = Adagrad(network), network.inputs.device, 0
    probes = [batch.to(device) for batch in islice(replace(batches, rng=np.random.default_rng(0)), _PROBES)]
    with _one_thread():
        rows = [{"tokens": 0, **_measure(network, probes, sparsity)}]
        for batch in batches:
            progress(seen / tokens, "Training words, attention and topics together")
            losses = network(batch.to(device))
            (losses.context + losses.side + sparsity * losses.sparsity).backward()
            optimiser.step(1 - seen / tokens)
            seen += batch.pivots.numel() + batch.targets.numel()
            if seen >= tokens * len(rows) / _TRACE_POINTS:
                rows.append({"tokens": seen, **_measure(network, probes, sparsity)})
                progress.preview("losses", pd.DataFrame(rows))
            if seen >= tokens:
                break
    return pd.DataFrame(rows)


@torch.no_grad()
def _measure(network: Network, probes: list[Batch], sparsity: float) -> dict[str, float]:
    """L_w and the side's part of it, per pair of words, and L_d per post."""
    context, side, spread = np.sum([[loss.item() for loss in network(batch)] for batch in probes], axis=0)
    pairs = max(sum(int(batch.offsets.count_nonzero()) for batch in probes), 1)
    posts = sum(len(batch.pivots) for batch in probes)
    return {"word_loss": (context + side) / pairs, "side_loss": side / pairs, "post_loss": sparsity * spread / posts}


class Adagrad:
    """Adagrad with one sum of squares for each row, so that a step touches only the words of its batch."""

    def __init__(self, network: Network) -> None:
        self._squares = {parameter: parameter.new_zeros(len(parameter)) for parameter in network.parameters()}
        self._sharpness = network.sharpness

    @torch.no_grad()
    def step(self, scale: float) -> None:
        for parameter, squares in self._squares.items():
            gradient, parameter.grad = parameter.grad, None
            if gradient.is_sparse:
                gradient = gradient.coalesce()
                rows, values, rate = gradient.indices()[0], gradient.values(), _WORD_RATE
            else:
                rows, values = torch.arange(len(squares), device=squares.device), gradient
                rate = _SHARPNESS_RATE if parameter is self._sharpness else _DENSE_RATE
            flat = values.view(len(rows), -1)
            squares[rows] += flat.square().mean(1)
            flat *= (-rate * scale / (squares[rows].sqrt() + 1e-6))[:, None]
            parameter.index_add_(0, rows, values)


def best_device() -> str:
    return "cuda" if graphics_card() == "cuda" else "cpu"


@contextmanager
def _one_thread() -> Iterator[None]:
    """torch's sums depend on its number of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)
