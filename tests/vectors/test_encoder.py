"""These run the real encoders, which are downloaded on first use."""

import json
import shutil
import sys

import numpy as np
import pyarrow as pa
import pytest

import topiclab
from tests.downloads import SMALL_ENCODER, downloaded
from topiclab.errors import InputError
from topiclab.progress import Progress
from topiclab.vectors import encoder
from topiclab.vectors.encoder import DEFAULT_ENCODER, encode, graph
from topiclab.vectors.encoder.files import model_folder
from topiclab.vectors.encoder.in_torch import graphics_card

TEXTS = [
    "Flu shots arrive early this year",
    "Flu shots arrive late this year",
    "The goalkeeper saved two penalties",
    "新地铁线今天开通，早高峰人很多",
    "这家小店的馄饨真好吃 yummy!!",
    "  Spaces, <b>tags</b> and </s> 😀 ",
    "",
    "A long post about rain. " * 40 + "结尾会被截掉" * 100,
]


def stock(folder):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder), device="cpu").encode(TEXTS, normalize_embeddings=True)


@pytest.fixture(autouse=True)
def on_the_cpu(monkeypatch, tmp_path):
    monkeypatch.setenv("TOPICLAB_DEVICE", "cpu")
    monkeypatch.setattr("platformdirs.user_cache_path", lambda name: tmp_path / "user-cache")


@pytest.mark.parametrize("name", [DEFAULT_ENCODER, SMALL_ENCODER])
def test_eight_bits_say_what_the_library_says(name):
    expected, usual = stock(model_folder(downloaded(name), Progress())), encode(pa.array(TEXTS), name)
    assert usual.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(usual, axis=1), 1, atol=1e-5)
    cosines = (usual * expected).sum(axis=1)
    assert cosines.min() > 0.985 and cosines.mean() > 0.99


def test_rounded_weights_stay_close_and_are_never_clipped_by_avx2():
    rng = np.random.default_rng(0)
    extremes = [np.ones(64), -np.ones(64), np.zeros(64), np.tile([1, -1], 32), np.tile([63.5, 63.5, 0, 127], 16)]
    matrix = np.vstack([rng.standard_normal((200, 64)), *extremes]).astype(np.float32)
    rounded, steps = graph.rounded_weights(matrix)
    assert (np.abs(rounded * steps[:, None] - matrix) <= 0.501 * steps[:, None]).all()
    assert np.median(np.abs(rounded[:200]).max(axis=1)) > 85

    pairs = rounded.astype(int).reshape(len(matrix), -1, 2)
    for inputs in ([255, 255], [255, 0], [0, 255]):
        assert np.abs(pairs @ inputs).max() <= np.iinfo(np.int16).max


def test_a_vector_is_the_same_alone_in_a_batch_on_threads_and_from_the_cache(tmp_path, monkeypatch):
    downloaded(DEFAULT_ENCODER)
    texts = pa.array(
        [*TEXTS, *(f"Flu shots arrive early this {word}" for word in ["week", "month", "day", "time"])] * 2
    )
    alone = np.vstack([encode(texts[post : post + 1], DEFAULT_ENCODER) for post in range(len(texts))])
    monkeypatch.setenv("TOPICLAB_THREADS", "3")
    np.testing.assert_array_equal(encode(texts[3:6], DEFAULT_ENCODER, tmp_path), alone[3:6])
    np.testing.assert_array_equal(encode(texts, DEFAULT_ENCODER, tmp_path), alone)
    monkeypatch.setattr(encoder, "_load", lambda *_: pytest.fail("A cached text was encoded again."))
    np.testing.assert_array_equal(encode(texts[::-1], DEFAULT_ENCODER, tmp_path), alone[::-1])


def test_a_damaged_cache_is_only_a_miss(tmp_path):
    first = encode(pa.array(TEXTS), downloaded(DEFAULT_ENCODER), tmp_path)
    [file] = tmp_path.rglob("*.npz")
    file.write_bytes(file.read_bytes()[:500])
    np.testing.assert_array_equal(encode(pa.array(TEXTS), DEFAULT_ENCODER, tmp_path), first)


def save_tiny_model(folder, pooling, seed=0):
    import torch
    from sentence_transformers import SentenceTransformer, models
    from transformers import AutoTokenizer, BertConfig, BertModel

    torch.manual_seed(seed)
    config = BertConfig(
        hidden_size=32, num_hidden_layers=1, num_attention_heads=2, intermediate_size=64, initializer_range=0.2
    )
    BertModel(config).save_pretrained(folder / "bare")
    AutoTokenizer.from_pretrained(model_folder(downloaded(SMALL_ENCODER), Progress())).save_pretrained(folder / "bare")
    steps = [models.Transformer(str(folder / "bare"), max_seq_length=40), models.Pooling(32, pooling)]
    SentenceTransformer(modules=steps, device="cpu").save(str(folder / "model"), create_model_card=False)
    return folder / "model"


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
@pytest.mark.parametrize(("pooling", "back_end"), [("cls", "int8"), ("max", "cpu")])
def test_a_folder_keeps_its_own_pooling_and_a_changed_model_misses_the_cache(tmp_path, pooling, back_end):
    for seed in (0, 1):
        folder = save_tiny_model(tmp_path, pooling, seed)
        vectors = encode(pa.array(TEXTS), str(folder), tmp_path / "cache")
        assert (vectors * stock(folder)).sum(axis=1).min() > 0.995
    np.testing.assert_array_equal(encode(pa.array(TEXTS[1:2]), str(folder)), vectors[1:2])
    assert [back_end in kept.name for kept in (tmp_path / "cache" / "embeddings").iterdir()] == [True, True]


def test_folders_that_are_no_encoder_or_bring_code_are_refused(tmp_path):
    with pytest.raises(InputError, match="holds no sentence encoder"):
        encode(pa.array(TEXTS), str(tmp_path))
    (tmp_path / "modules.json").write_text(json.dumps([{"path": "", "type": "own_code.Model"}]))
    with pytest.raises(InputError, match="program code of its own"):
        encode(pa.array(TEXTS), str(tmp_path))
    with pytest.raises(InputError, match="not a folder on this computer"):
        encode(pa.array(TEXTS), str(tmp_path / "absent"))


def test_e5_gets_its_prefix_but_not_in_a_run_that_was_fitted_without(planted_posts, monkeypatch):
    from sentence_transformers import SentenceTransformer

    name = downloaded("intfloat/e5-small-v2")
    model = SentenceTransformer(str(model_folder(name, Progress())), device="cpu")
    for prefixed in (True, False):
        expected = model.encode(TEXTS[:3], prompt="query: " * prefixed, normalize_embeddings=True)
        assert (encode(pa.array(TEXTS[:3]), name, prefixed=prefixed) * expected).sum(axis=1).min() > 0.995

    run, read = topiclab.fit(planted_posts(40), topics=2, encoder=name), []
    step = encoder._encode_step
    monkeypatch.setattr(encoder, "_encode_step", lambda *given: read.extend(given[1]) or step(*given))
    topiclab.label(run, planted_posts(1))
    del run.result.arrays[encoder.PREFIXED]
    topiclab.label(run, planted_posts(1))
    assert read == ["query: " + read[1], read[1]]


def test_a_mac_uses_its_gpu_only_when_asked(monkeypatch):
    import torch

    monkeypatch.setattr(shutil, "which", lambda _: None)
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: True)
    monkeypatch.delenv("TOPICLAB_DEVICE")
    assert graphics_card() is None
    monkeypatch.setenv("TOPICLAB_DEVICE", "mps")
    assert graphics_card() == "mps"
