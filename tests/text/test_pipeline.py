import dataclasses
import json
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from topiclab.bundled import APP_FOLDER, ASSETS
from topiclab.errors import InputError
from topiclab.reading import read_frame
from topiclab.text import Preparation, chinese, inspection, pipeline, prepare, prepare_like, tokenising


@pytest.fixture(scope="module")
def mixed(dataset_of):
    files = sorted((ASSETS / "demo").glob("*.csv"))
    return dataset_of([text for file in files for text in pd.read_csv(file)["text"][:600]])


def posts_of(corpus):
    return {row: corpus.tokens(post) for post, row in enumerate(corpus.rows.tolist())}


def test_every_row_is_accounted_for(dataset_of):
    texts = ["flu shot", "flu shot", "😂 http://t.cn/a", "the 我们", "//@a:flu", "zebra", "flu clinic", "flu advert"]
    dataset = dataclasses.replace(dataset_of(texts), skipped={"no text": 2})
    corpus = prepare(dataset, Preparation(min_posts=2, reposts="own", without_keywords=("advert",)))
    assert list(inspection.fates(dataset, corpus)) == [
        inspection.KEPT,
        inspection.COPY,
        "only links, handles or symbols",
        "only stop words",
        "a repost without a comment",
        "only rare words",
        inspection.KEPT,
        "an excluded keyword",
    ]
    assert inspection.account(dataset, corpus)["rows"].sum() == 10
    assert inspection.before_and_after(dataset, corpus, np.array([3, 6]))["words"].tolist() == ["", "flu"]
    assert inspection.most_copied(corpus).to_numpy().tolist() == [[1, "flu shot", "flu shot"]]
    assert inspection.commonest_words(corpus).to_numpy().tolist() == [["flu", 2]]


@pytest.mark.parametrize(
    "texts", [["flu", "口罩", "cats", "医院", "dogs"], ["flu shot"] * 51, [f"w{n}x" for n in range(200)]]
)
def test_tiny_corpora_keep_their_words(dataset_of, texts):
    assert len(prepare(dataset_of(texts))) == len(texts)


@pytest.mark.parametrize(
    ("texts", "settings"),
    [(["the", "我们的"], {}), (["😂"], {}), ([], {}), (["flu"], {"min_posts": 2}), (["flu"], {"max_post_share": 0.5})],
)
def test_no_words_is_a_plain_message(dataset_of, texts, settings):
    with pytest.raises(InputError, match="No words are left"):
        prepare(dataset_of(texts), Preparation(**settings))


def test_maximum_share(dataset_of):
    corpus = prepare(dataset_of(["flu shot", "flu clinic", "flu shot queue", "zoo"]), Preparation(max_post_share=0.5))
    assert corpus.vocabulary == ("shot", "clinic", "queue", "zoo")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {
            "stemming": True,
            "hashtags": "whole",
            "synonyms": ("AI=人工智能",),
            "keywords": ("的", "the"),
            "min_posts": 1,
        },
    ],
)
def test_a_post_gets_the_same_words_alone_in_a_batch_and_when_fitted(dataset_of, mixed, settings):
    preparation = Preparation(**settings)
    fitted = prepare(mixed, preparation)
    assert fitted.learned["phrases"]
    saved = dataclasses.replace(fitted, learned=json.loads(json.dumps(fitted.learned)))
    batch = posts_of(prepare_like(mixed, preparation, saved))
    assert posts_of(fitted).items() <= batch.items()
    for row in range(0, len(mixed), 37):
        assert posts_of(prepare_like(dataset_of([mixed.texts[row]]), preparation, saved)).get(0) == batch.get(row)


def test_new_forms_of_a_known_stem_are_recognised(dataset_of):
    preparation = Preparation(stemming=True)
    fitted = prepare(dataset_of(["studies"]), preparation)
    assert prepare_like(dataset_of(["studying"]), preparation, fitted).tokens(0) == ["studies"]


@pytest.mark.parametrize("texts", [[], ["zebra", "the"]])
def test_new_posts_may_all_be_left_out(dataset_of, texts):
    new = prepare_like(dataset_of(texts), Preparation(), prepare(dataset_of(["flu"])))
    assert (len(new), sum(map(len, new.left_out.values())), new.vocabulary) == (0, len(texts), ("flu",))


def test_batches_and_threads_change_nothing(mixed, monkeypatch):
    whole = prepare(mixed)
    monkeypatch.setattr(tokenising, "BATCH_BYTES", 3000)
    monkeypatch.setenv("TOPICLAB_THREADS", "3")
    cut = prepare(mixed)
    assert (cut.vocabulary, posts_of(cut)) == (whole.vocabulary, posts_of(whole))
    assert cut.originals.tolist() == whole.originals.tolist()


def test_a_sample_finds_the_common_phrases_of_a_large_corpus(dataset_of, monkeypatch):
    monkeypatch.setattr(pipeline, "MINED_TOKENS", 1000)
    texts = [f"w{n}x, " + ("sierra leone" if n < 100 else f"v{n}x") for n in range(2000)]
    assert inspection.phrase_table(prepare(dataset_of(texts)))[["phrase", "posts"]].to_numpy().tolist() == [
        ["sierra leone", 100]
    ]


def test_a_changed_stop_word_or_subset_does_not_segment_again(mixed, tmp_path, monkeypatch):
    first = prepare(mixed, cache=tmp_path)
    word = next(word for word in first.vocabulary if not word.isascii())
    changed = Preparation(stop_words=(word,), without_keywords=("the",))
    expected = posts_of(prepare(mixed, changed))
    segmented, segment = [], chinese.word_lengths
    monkeypatch.setattr(chinese, "word_lengths", lambda text, name: segmented.append(text) or segment(text, name))
    again = prepare(mixed, changed, cache=tmp_path)
    assert word not in again.vocabulary
    assert posts_of(again) == expected
    assert "".join(segmented).split() == [word]


def test_the_cache_follows_the_text_and_the_dictionary(dataset_of, tmp_path):
    filler = ["padding " * 2000]
    assert prepare(dataset_of(["bird flu", *filler]), cache=tmp_path).tokens(0) == ["bird", "flu"]
    assert prepare(dataset_of(["bird fly", *filler]), cache=tmp_path).tokens(0) == ["bird", "fly"]
    whole = prepare(dataset_of(["bird flu", *filler]), Preparation(dictionary=("bird flu",)), cache=tmp_path)
    assert whole.tokens(0) == ["bird flu"]
    assert len(list(tmp_path.rglob("tokens/*.npz"))) == 3


@pytest.mark.parametrize(
    "changes", [{}, {"reposts": "own"}, {"stop_words": ["flu"]}, {"keywords": ["flu"]}, {"where": ["kind=a"]}]
)
def test_a_cached_corpus_is_the_one_that_was_prepared(tmp_path, changes):
    texts = ["bird flu spreads", "//@someone: bird flu", "the", "bird flu spreads", "流感来了", "padding " * 2000]
    for kinds in ("aaabbb", "babaab"):
        dataset = read_frame(pd.DataFrame({"text": texts, "kind": list(kinds)}))
        prepare(dataset, cache=tmp_path)
        fresh, _, kept = (prepare(dataset, Preparation().changed(changes), cache=c) for c in (None, tmp_path, tmp_path))
        for field in dataclasses.fields(fresh):
            if field.name != "cache":
                np.testing.assert_equal(getattr(kept, field.name), getattr(fresh, field.name))


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:5000], lambda data: data[:5000] + b"x" + data[5001:]]
)
def test_a_damaged_cache_changes_nothing(mixed, tmp_path, damage):
    expected = posts_of(prepare(mixed, cache=tmp_path))
    for file in tmp_path.rglob("*.npz"):
        file.write_bytes(damage(file.read_bytes()))
    assert posts_of(prepare(mixed, cache=tmp_path)) == expected
    assert posts_of(prepare(mixed, cache=file)) == expected, "a cache that cannot be written"


@pytest.mark.parametrize("hashtags", ["words", "whole", "drop"])
def test_any_text_gives_a_sound_corpus(dataset_of, hashtags):
    rng = np.random.default_rng(0)
    pieces = [
        *"\x00\x01\x02\x03\n\r .-'&_#+@[]/:…＃々〇ーİßﬁ½\u0301\u200d\ufe0f😂𠀀猫貓医院acn1",
        "net",
        "'s",
        "&#1;",
        "&#xD800;",
        "http://",
    ]
    texts = ["".join(rng.choice(np.array(pieces, object), rng.integers(0, 12))) for _ in range(4000)]
    settings = Preparation(
        hashtags=hashtags, min_posts=1, one_character_words="all", dictionary=("a.", "#猫"), phrases=False
    )
    corpus = prepare(dataset_of(texts), settings)
    assert sorted(np.concatenate([corpus.rows, *corpus.left_out.values()])) == list(range(len(texts)))
    assert corpus.lengths.min() > 0
    assert len(set(corpus.vocabulary)) == corpus.n_words
    assert all(word and word == word.strip() and min(word) >= " " for word in corpus.vocabulary)
    backwards = posts_of(prepare_like(dataset_of(texts[::-1]), settings, corpus))
    assert {len(texts) - 1 - row: words for row, words in backwards.items()} == posts_of(corpus)


def test_english_loads_no_segmenter():
    code = (
        "import sys; from topiclab.reading import read_pasted; from topiclab.text import prepare;"
        "prepare(read_pasted('flu shots\\nbird flu'));"
        "assert not {'rjieba', 'jieba', 'opencc'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], cwd=APP_FOLDER, check=True)
