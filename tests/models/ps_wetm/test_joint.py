import functools
import itertools
import math

import numpy as np
import pytest
import torch
from scipy.special import softmax

from tests.corpora import corpus_from_tokens
from topiclab.models.ps_wetm.joint import Batches, train_jointly
from topiclab.models.ps_wetm.network import Network
from topiclab.models.ps_wetm.reader import LONGEST_PIECE, Reader, piece_starts
from topiclab.models.ps_wetm.skipgram import NEGATIVES, WordVectors, train_skipgram
from topiclab.models.ps_wetm.start import cluster_posts
from topiclab.progress import SILENT

WINDOW = 3


def batches_of(corpus, seed=0):
    return Batches(corpus, np.zeros((corpus.n_words, 0), np.int32), WINDOW, np.random.default_rng(seed))


def numbered(lengths):
    """Every token is a word of its own, whose number is its place."""
    return corpus_from_tokens(
        [part.astype(str).tolist() for part in np.split(np.arange(sum(lengths)), np.cumsum(lengths)[:-1])]
    )


def random_network(n_words, width=8, topics=3):
    rng = np.random.default_rng(0)

    def draw(*shape):
        return rng.normal(0, 0.5, shape).astype(np.float32)

    words = WordVectors(draw(n_words, width), draw(n_words, WINDOW, width), draw(n_words, width))
    network = Network(words, Reader(words.inputs, draw(width) / 5, draw(topics, width)), draw(topics, width), True, rng)
    network.key.data, network.value.data = torch.tensor(draw(*network.key.shape)), torch.tensor(draw(width, width))
    return network


def test_a_pass_holds_every_word_once_and_offsets_are_true_distances():
    corpus = numbered([2, 5, 5, 9, 300])
    pieces = np.diff(piece_starts(corpus))
    assert pieces.tolist() == [2, 5, 5, 9, 100, 100, 100] and pieces.max() <= LONGEST_PIECE
    batches = list(itertools.islice(batches_of(corpus), 4))
    seen = torch.cat([part.flatten() for batch in batches for part in (batch.pivots, batch.targets)])
    assert sorted(seen.tolist()) == list(range(321))
    for batch in batches:
        distances, used = batch.targets[:, None, :] - batch.pivots[:, :, None], batch.offsets != 0
        assert (batch.offsets == distances)[used].all() and distances[used].abs().max() <= WINDOW


def test_attention_and_the_post_vector_cannot_see_the_targets():
    """With every token a word of its own, whatever looked at a target would leave a gradient on its input vector."""
    corpus = numbered([12] * 5)
    network, batch = random_network(corpus.n_words), next(iter(batches_of(corpus)))
    sum(network(batch)).backward()
    touched = network.inputs.grad.to_dense().abs().sum(1) > 0
    assert touched[batch.pivots].all() and not touched[batch.targets].any()
    # It does see the other pivots.
    other = batch.pivots.clone()
    other[:, -1] = batch.targets[:, 0]
    assert (network.attend(other)[:, 0] != network.attend(batch.pivots)[:, 0]).all()


@torch.no_grad()
def test_the_losses_are_the_formulas_written_as_loops():
    corpus = numbered([7, 7])
    network, batch = random_network(corpus.n_words), next(iter(batches_of(corpus)))
    batch = batch._replace(offsets=batch.targets[:, None, :] - batch.pivots[:, :, None])
    batch.offsets[batch.offsets.abs() > WINDOW] = 0
    u, q, k, v, topics, sides = (
        getattr(network, name).numpy() for name in ["inputs", "query", "key", "value", "topics", "sides"]
    )
    outputs = network.outputs.numpy().reshape(corpus.n_words, WINDOW, -1)

    def surprise(score):
        return math.log1p(math.exp(-score))

    context = side = sparsity = 0
    for piece, pivots in enumerate(batch.pivots.numpy()):
        attended = u[pivots] + softmax(u[pivots] @ q @ (u[pivots] @ k).T / q.shape[1] ** 0.5, axis=1) @ u[pivots] @ v
        centred = attended.sum(0) / np.linalg.norm(attended.sum(0)) - network.mean.numpy()
        shares = softmax(network.anchors().numpy() @ centred / np.linalg.norm(centred))
        sparsity += -(1 / 3 - 1) * np.log(shares).sum()
        for (i, pivot), target in itertools.product(enumerate(pivots), batch.targets[piece].numpy()):
            if (distance := abs(target - pivot)) <= WINDOW:
                vector = attended[i] * batch.own_part[piece, i].item() + shares @ topics
                noise = [surprise(-vector @ outputs[word, distance - 1]) for word in batch.negatives]
                context += surprise(vector @ outputs[target, distance - 1]) + NEGATIVES * np.mean(noise)
                side += surprise(vector @ sides[target] * np.sign(target - pivot))
    np.testing.assert_allclose([loss.item() for loss in network(batch)], [context, side, sparsity], rtol=1e-4)


def test_the_reader_gives_the_weights_of_the_network():
    corpus = numbered([6] * 4)
    network, words = random_network(corpus.n_words), torch.arange(24).view(4, 6)
    expected = network.weights(network.attend(words)).detach().numpy()
    np.testing.assert_allclose(network.reader().post_weights(corpus), expected, atol=1e-5)
    np.testing.assert_allclose(network.reader().attention(corpus.words[:6]).sum(axis=1), 1, atol=1e-6)
    alone = network.weights(network.attend(words.view(-1, 1))).detach().numpy()
    np.testing.assert_allclose(network.reader().word_weights(), alone, atol=1e-5)


@functools.cache
def started():
    """Posts that mix two of four themes in any proportion, so that sparse weights are not a given."""
    rng = np.random.default_rng(0)
    themes = np.where(rng.random((1500, 8)) < rng.random((1500, 1)), *rng.integers(4, size=(2, 1500, 1)))
    corpus = corpus_from_tokens((themes * 50 + rng.integers(50, size=themes.shape)).astype(str).tolist())
    settings = {"width": 16, "window": WINDOW, "positions": True, "tokens": 200_000, "seed": 0}
    words = train_skipgram(corpus, batches_of(corpus).added, progress=SILENT, **settings)
    return corpus, words, *cluster_posts(corpus, words.inputs, 4, rng)


def trained(sparsity, tokens=60_000):
    corpus, words, start, topic_vectors = started()
    soft = Reader(start.inputs, start.mean, start.anchors / 4)  # these themes would start as sparse as can be
    network = Network(words, soft, topic_vectors, True, np.random.default_rng(0))
    losses = train_jointly(network, batches_of(corpus), tokens, sparsity, SILENT)
    return softmax(network.reader().post_weights(corpus), axis=1), losses


def test_gradients_of_the_word_loss_reach_and_move_every_parameter():
    corpus, *start = started()
    network = Network(*start, True, np.random.default_rng(0))
    before = {name: parameter.detach().clone() for name, parameter in network.named_parameters()}
    assert set(before) == {
        *["inputs", "outputs", "sides", "mean", "topics", "directions", "sharpness", "query", "key", "value"]
    }
    train_jointly(network, batches_of(corpus), 1, 0.0, SILENT)
    for name, parameter in network.named_parameters():
        assert parameter.isfinite().all() and (parameter != before[name]).any(), name
    moved = (network.outputs != before["outputs"]).view(corpus.n_words, WINDOW, -1)
    assert moved.any(dim=(0, 2)).all()


def test_the_sparsity_loss_makes_the_weights_sparser():
    (loose, without), (sparse, table) = trained(0.0), trained(0.25)
    entropies = [-(shares * np.log(shares + 1e-12)).sum(axis=1).mean() for shares in (loose, sparse)]
    assert entropies[1] < 0.7 * entropies[0]
    assert (without["post_loss"] == 0).all() and table["post_loss"].iloc[-1] < table["post_loss"].iloc[0] < 0
    assert np.bincount(sparse.argmax(axis=1), minlength=4).min() > 200


@pytest.mark.parametrize("threads", [1, 3])
def test_training_leaves_the_number_of_threads_as_it_was_and_ignores_it(threads):
    usual = torch.get_num_threads()
    expected, _ = trained(0.025, 5000)
    torch.set_num_threads(threads)
    try:
        np.testing.assert_array_equal(trained(0.025, 5000)[0], expected)
        assert torch.get_num_threads() == threads
    finally:
        torch.set_num_threads(usual)
