"""The sentence encoder and BERTopic_Teen beside sentence-transformers and BERTopic.

    python benchmarks/embedding.py DATA_FOLDER COMMAND [--encoder NAME] [--cache FOLDER] [--avx2]

Times are given as seconds on the clock and of CPU. On a busy machine give both sides one thread (TOPICLAB_THREADS,
OMP_NUM_THREADS and NUMBA_NUM_THREADS) and compare CPU seconds. `--cache` keeps vectors for the commands that do not
time encoding. `--avx2` holds both sides to AVX2 without VNNI.
"""

import argparse
import dataclasses
import itertools
import resource
import time
import warnings
from contextlib import contextmanager
from pathlib import Path

import avx2
import numpy as np
import pandas as pd
import pyarrow as pa
from sets import LABELLED
from threadpoolctl import threadpool_limits

from topiclab.features.experiments.ablation import ablate
from topiclab.features.experiments.runner import Posts
from topiclab.models import make_model
from topiclab.models.base import Stages
from topiclab.models.clustering.base import usual_cluster_size
from topiclab.models.clustering.bertopic_teen import BertopicTeen
from topiclab.models.clustering.ddeo import DIMENSIONS, search_dimensions
from topiclab.models.clustering.space import Space
from topiclab.models.fitting import fit_corpus
from topiclab.progress import SILENT
from topiclab.reading import ReadOptions, read_frame
from topiclab.scores.evaluator import nmi
from topiclab.text import Preparation, prepare
from topiclab.vectors.encoder import DEFAULT_ENCODER, encode
from topiclab.workflow.fit import fit_dataset

HEALTH = "tweets_health_2011_2015"
DOMAIN = ("vaccine", "diabetes", "obesity", "depression", "autism", "asthma", "insurance", "stroke", "dementia", "hiv")
ONE_SUBJECT = "reviews_jd_phones", "finance_guba_2017_2018", "weibo_covid_short_10k"
PLAIN = BertopicTeen(pdr=False, ddeo=False, prm=False)


def table_of(name):
    return pd.read_csv(ARGS.data / f"{name}.csv.gz", keep_default_na=False, dtype=str)


def dataset_of(table):
    return read_frame(table, ReadOptions(text_column="text"))


def corpus_of(table):
    return prepare(dataset_of(table), cache=ARGS.cache).distinct


def encoder_for(name):
    return DEFAULT_ENCODER if "thucnews" in name else "all-MiniLM-L6-v2"


@contextmanager
def stopwatch():
    seconds, start = np.zeros(2), np.array([time.perf_counter(), time.process_time()])
    yield seconds
    seconds[:] = [time.perf_counter(), time.process_time()] - start


def compare_times(what, ours, theirs):
    for kind, mine, peer in zip(("clock", "CPU"), ours, theirs, strict=True):
        print(f"{what}, {kind}: ours {mine:.1f} s, stock {peer:.1f} s, {peer / mine:.1f} times", flush=True)


def stock_umap(dimensions, seed):
    from umap import UMAP

    return UMAP(n_neighbors=30, n_components=dimensions, min_dist=0.0, metric="cosine", random_state=seed)


def encoder():
    """Speed and cosine beside sentence-transformers, on short and on long posts."""
    from sentence_transformers import SentenceTransformer

    stock = SentenceTransformer(ARGS.encoder, device="cpu")
    for name, count in ((HEALTH, 1200), ("weibo_covid_2020", 300)):
        texts = corpus_of(table_of(name).sample(2 * count, random_state=0)).texts[:count]
        stock.encode(["warm"])
        encode(pa.array(["warm"]), ARGS.encoder)
        with stopwatch() as theirs:
            exact = stock.encode(texts.to_pylist(), normalize_embeddings=True)
        with stopwatch() as ours:
            quick = encode(texts, ARGS.encoder)
        compare_times(f"{name}, {len(texts)} posts", ours, theirs)
        cosines = (exact * quick).sum(axis=1)
        alone = all((encode(texts[post : post + 1], ARGS.encoder) == quick[post]).all() for post in range(30))
        print(f"  cosine: mean {cosines.mean():.4f}, least {cosines.min():.4f}; identical when encoded alone: {alone}")


def encoder_nmi():
    """NMI of k-means on our vectors and on sentence-transformers', over 3,000 posts of each set and ten seeds."""
    from sentence_transformers import SentenceTransformer
    from sklearn.cluster import KMeans

    for name in LABELLED:
        table = table_of(name).sample(frac=1, random_state=0).head(3000)
        texts, scores = table["text"].tolist(), []
        exact = SentenceTransformer(encoder_for(name), device="cpu").encode(texts, normalize_embeddings=True)
        for vectors in (encode(pa.array(texts), encoder_for(name), ARGS.cache), exact):
            fits = [KMeans(table["label"].nunique(), random_state=seed).fit_predict(vectors) for seed in range(10)]
            found = [nmi(table["label"], labels) for labels in fits]
            scores.append(f"{np.mean(found):.3f} ± {np.std(found):.3f}")
        print(f"{name}: ours {scores[0]}, stock {scores[1]}", flush=True)


def agreement():
    """With the modules off, NMI between our clusters and stock BERTopic's, and between stock seeds."""
    from bertopic import BERTopic

    for name in ("labelled_tweet", "labelled_searchsnippets", "labelled_thucnews_titles"):
        corpus = corpus_of(table_of(name))
        model = PLAIN.changed({"encoder": encoder_for(name), "duplicate_cosine": 1.0, "avoid_giants": False})
        texts, vectors = corpus.texts.to_pylist(), encode(corpus.texts, model.encoder, ARGS.cache)
        stock, ours = [], []
        for seed in range(3):
            peer = BERTopic(
                "multilingual", umap_model=stock_umap(5, seed), min_topic_size=model.cluster_size(len(texts))
            )
            stock.append(np.array(peer.fit_transform(texts, vectors)[0]))
            ours.append(fit_corpus(model.changed({"seed": seed}), corpus).labels)
        for what, pairs in (("stock", itertools.combinations(stock, 2)), ("ours", itertools.product(stock, ours))):
            found = [nmi(*pair) for pair in pairs]
            print(f"{name}: {what} with stock, median {np.median(found):.3f} ({min(found):.3f} to {max(found):.3f})")
        print(
            "  topics:",
            [int(labels.max() + 1) for labels in stock],
            [int(labels.max() + 1) for labels in ours],
            flush=True,
        )


def ablation():
    """The eight combinations on the health tweets."""
    dataset = dataset_of(table_of(HEALTH))
    model = BertopicTeen(encoder=ARGS.encoder, domain_words=DOMAIN if ARGS.domain else ())
    posts = Posts(prepare(dataset, cache=ARGS.cache), dataset)
    print(ablate("bertopic-teen", model.as_dict(), posts).round(3).to_string(index=False))


def fit_variants(models, corpus):
    stages = Stages(corpus)
    with threadpool_limits(1, "blas"):
        return [model.fit_variant(stages, SILENT) for model in models]


def off_topic():
    """The share of planted posts that HDBSCAN rejects and PRM leaves alone: 50 from each of five other corpora."""
    sources = ["labelled_stackoverflow_full", "labelled_googlenews", "emotion_goemotions", "labelled_searchsnippets"]
    sources.append("reviews_jd_phones")
    planted = [table_of(name)[["text"]].sample(50, random_state=1).assign(source=name) for name in sources]
    table = pd.concat([table_of(HEALTH)[["text"]].assign(source=HEALTH), *planted], ignore_index=True)
    corpus, model = corpus_of(table), PLAIN.changed({"encoder": ARGS.encoder})
    before, after = fit_variants([model, model.changed({"prm": True})], corpus)
    counts = pd.DataFrame({"posts": 1, "rejected": before.labels < 0, "left": after.labels < 0})
    counts = counts.groupby(table["source"].to_numpy()[corpus.rows]).sum()
    counts.loc["all planted"] = counts.loc[sources].sum()
    print(counts.assign(of_rejected=counts["left"] / counts["rejected"], of_posts=counts["left"] / counts["posts"]))


def labelled():
    """NMI with the known categories under DDEO and PRM. Outliers count as one class."""
    for name in LABELLED:
        table = table_of(name)
        corpus, switches = corpus_of(table), list(itertools.product((False, True), repeat=2))
        models = [BertopicTeen(encoder=encoder_for(name), ddeo=ddeo, prm=prm) for ddeo, prm in switches]
        results = fit_variants(models, corpus)
        for (ddeo, prm), result in zip(switches, results, strict=True):
            score = nmi(table["label"].to_numpy()[corpus.rows], result.labels)
            outliers = np.mean(result.labels < 0)
            print(
                f"{name} {ddeo=} {prm=}: NMI {score:.3f}, {result.n_topics} topics, {outliers:.1%} outliers", flush=True
            )


def collapse():
    """Each model under three seeds, on each corpus and on single subjects with 100 foreign posts."""
    names = sorted(path.name.removesuffix(".csv.gz") for path in ARGS.data.glob("*.csv.gz"))
    tables = {name: table_of(name)[["text"]].sample(frac=1, random_state=0).head(ARGS.posts) for name in names}
    health = table_of(HEALTH)[["text"]]
    ebola = health[health["text"].str.contains("ebola", case=False)].head(ARGS.posts)
    island = tables["labelled_stackoverflow_full"].head(100)
    for name, table in {**{name: tables[name] for name in ONE_SUBJECT}, "ebola": ebola}.items():
        tables[f"{name} + island"] = pd.concat([table, island], ignore_index=True)
    collapsed = 0
    print("corpus,model,seed,posts,topics,largest_share,outlier_share,collapsed")
    for name in ARGS.corpora or tables:
        corpus = corpus_of(tables[name])
        for model, seed in itertools.product(("bertopic", "bertopic-teen", "top2vec"), range(3)):
            settings = {"encoder": ARGS.encoder, "seed": seed, "avoid_giants": not ARGS.published}
            result = fit_corpus(make_model(model, settings), corpus)
            outliers, *shares = np.bincount(result.labels + 1) / len(corpus)
            is_collapsed = len(shares) < 5 or max(shares) > 0.5 or outliers > 0.75
            collapsed += is_collapsed
            facts = name, model, seed, len(corpus), len(shares), f"{max(shares):.3f}", f"{outliers:.3f}", is_collapsed
            print(*facts, sep=",", flush=True)
    if collapsed:
        raise SystemExit(f"{collapsed} fits collapsed.")


def ddeo():
    """DDEO beside 39 plain runs of UMAP, HDBSCAN and the silhouette, on 10,000 health tweets."""
    from hdbscan import HDBSCAN
    from sklearn.metrics import silhouette_score

    corpus = corpus_of(table_of(HEALTH))
    corpus = corpus.select(np.sort(np.random.default_rng(0).permutation(len(corpus))[:10_000]))
    space = Space.of(BertopicTeen(encoder=ARGS.encoder), corpus, SILENT)

    def plain(dimensions, seed, vectors=space.vectors):
        points = stock_umap(dimensions, seed).fit_transform(vectors)
        labels = HDBSCAN(usual_cluster_size(len(points)), core_dist_n_jobs=1).fit(points).labels_
        score = silhouette_score(points[labels >= 0], labels[labels >= 0])
        print(f"  {dimensions} dimensions, seed {seed}: {score:.3f}, {labels.max() + 1} clusters", flush=True)
        return score

    search_dimensions(dataclasses.replace(space, vectors=space.vectors[:200]), SILENT)  # both sides compile first
    with threadpool_limits(1, "blas"), stopwatch() as ours:
        curve = search_dimensions(space, SILENT)[1]
    print(curve[curve["trial"] == "final"].round(3).to_string(index=False), ours.round(1), flush=True)
    plain(2, 0, space.vectors[:4200])
    with stopwatch() as theirs:
        scores = pd.Series({dimensions: plain(dimensions, 0) for dimensions in DIMENSIONS})
    compare_times("DDEO", ours, theirs)
    pick = curve[curve["chosen"]].iloc[0]
    seeds = {d: [scores[d], plain(d, 1), plain(d, 2)] for d in {int(scores.idxmax()), int(pick["dimensions"])}}
    print(
        f"best of 39: {scores.max():.3f} at {scores.idxmax()}; ours: {pick['silhouette']:.3f} at {pick['dimensions']}"
    )
    for dimensions, found in seeds.items():
        print(f"stock at {dimensions}, three seeds: {np.mean(found):.3f} ± {np.std(found, ddof=1):.3f}")


def whole():
    """All of bertopic-teen beside one default BERTopic fit with the same encoder, on the health tweets. No cache."""
    table = table_of(HEALTH)
    fit_dataset(dataset_of(table.head(300)), "bertopic-teen", {"encoder": ARGS.encoder}, Preparation())
    with stopwatch() as ours:
        run = fit_dataset(dataset_of(table), "bertopic-teen", {"encoder": ARGS.encoder}, Preparation())
    print(f"ours: {run.info.topics} topics, {np.mean(run.result.labels < 0):.1%} outliers", ours.round(1), flush=True)

    from bertopic import BERTopic
    from sentence_transformers import SentenceTransformer

    texts, stock = run.corpus.distinct.texts.to_pylist(), SentenceTransformer(ARGS.encoder, device="cpu")
    BERTopic(embedding_model=stock).fit(texts[:4200])  # enough posts to compile pynndescent
    with stopwatch() as theirs:
        labels = np.array(BERTopic(embedding_model=stock).fit_transform(texts)[0])
    print(f"stock: {labels.max() + 1} topics, {np.mean(labels < 0):.1%} outliers")
    compare_times("Whole fit", ours, theirs)


def memory():
    """Peak memory of a default fit of 100,000 distinct posts."""
    tables = [table_of(name)[["text"]] for name in (HEALTH, *LABELLED)]
    dataset = dataset_of(pd.concat(tables, ignore_index=True).head(108_000))
    with stopwatch() as seconds:
        run = fit_dataset(dataset, "bertopic-teen", {"encoder": ARGS.encoder}, Preparation(), cache=ARGS.cache)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(f"{len(run.corpus.distinct):,} distinct posts, {run.info.topics} topics: {peak:.2f} GB", seconds.round())


if __name__ == "__main__":
    commands = encoder, encoder_nmi, agreement, ablation, off_topic, labelled, collapse, ddeo, whole, memory
    by_name = {command.__name__.replace("_", "-"): command for command in commands}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("command", choices=by_name)
    parser.add_argument("--encoder", default=DEFAULT_ENCODER)
    parser.add_argument("--cache", type=Path)
    parser.add_argument("--domain", action="store_true", help="Give the ablation ten health words as its domain.")
    parser.add_argument("--posts", type=int, default=100_000, help="Look for collapse in samples of this size.")
    parser.add_argument("--corpora", nargs="+", help="Look for collapse in these corpora only.")
    parser.add_argument("--published", action="store_true", help="Look for collapse with --no-avoid-giants.")
    parser.add_argument("--avx2", action="store_true")
    ARGS = parser.parse_args()
    if ARGS.avx2:
        avx2.restart_with_switches()
        avx2.hide_later_instructions()
    warnings.simplefilter("ignore")
    by_name[ARGS.command]()
