"""The three models from posts to labels, with the real encoder on a small synthetic corpus."""

import dataclasses
import sys

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from streamlit.testing.v1 import AppTest

from tests.corpora import corpus_from_tokens
from tests.downloads import downloaded
from topiclab.cli import topiclab
from topiclab.errors import InputError
from topiclab.features.experiments.run_findings import saved_finding
from topiclab.models import make_model, model_of
from topiclab.models.clustering import space
from topiclab.models.clustering.diagnostics import keyword_changes, seed_noise, size_sweep
from topiclab.models.fitting import fit_corpus
from topiclab.progress import SILENT, Progress
from topiclab.reading import read_frame
from topiclab.result import TopicResult
from topiclab.scores.evaluator import lexical_diversity
from topiclab.scores.scoring import Scoring
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.vectors.encoder import DEFAULT_ENCODER
from topiclab.workflow.findings import ablation_task
from topiclab.workflow.fit import fit_dataset, refit_task
from topiclab.workflow.label import label_dataset

THEMES = {
    "sport": "football goal coach league striker match stadium referee penalty team season champion",
    "health": "vaccine doctor hospital virus fever nurse patient clinic surgery medicine flu infection",
    "food": "面条 饺子 米饭 餐厅 厨师 火锅 味道 豆腐 牛肉 蔬菜 烧烤 点心",
    "money": "股票 银行 利率 基金 投资 债券 汇率 贷款 证券 期货 股市 融资",
}
SIZES = {"sport": 40, "health": 55, "food": 70, "money": 85}
SHOW = "from topiclab.ui.topics.diagnostics import show_diagnostics, state; show_diagnostics(state.run())"
AS_THEY_ARE = Preparation(duplicates="exact", floods=False, phrases=False)


def posts(seed=0):
    rng = np.random.default_rng(seed)
    themes = [theme for theme, size in SIZES.items() for _ in range(size)]
    texts = [" ".join(["bulletin", *rng.choice(THEMES[theme].split(), 4, replace=False)]) for theme in themes]
    return pd.DataFrame({"text": texts, "theme": themes})


@pytest.fixture(scope="module")
def fit(tmp_path_factory):
    cache = tmp_path_factory.mktemp("cache")
    downloaded(DEFAULT_ENCODER)

    def fit(model, table=None, progress=SILENT, **settings):
        dataset = read_frame(posts() if table is None else table)
        settings = {"min_cluster_size": 20, **settings}
        return fit_dataset(dataset, model, settings, AS_THEY_ARE, Scoring(label_column="theme"), progress, cache)

    return fit


@pytest.fixture(scope="module")
def teen(fit):
    return fit("bertopic-teen")


@pytest.mark.parametrize("model", ["bertopic", "top2vec", "bertopic-teen"])
def test_planted_themes_are_found_named_and_given_to_new_posts(fit, model):
    run = fit(model, dimensions=5)
    assert run.info.scores["nmi"] > 0.95
    for topic, theme in enumerate(reversed(SIZES)):
        assert len(set(run.topic_words(topic, 5)) & set(THEMES[theme].split())) >= 4
    new = posts(seed=1)
    assert (
        label_dataset(run, read_frame(new))["topic"] == new["theme"].map(dict(zip(SIZES, (4, 3, 2, 1), strict=True)))
    ).sum() > 240
    merged = fit(model, dimensions=5, topics=2)
    assert merged.result.n_topics == 2
    assert label_dataset(merged, merged.dataset)["topic"].equals(merged.posts()["topic"])


def test_with_the_modules_off_the_weights_are_the_librarys(fit):
    ours, library = fit("bertopic-teen", pdr=False, ddeo=False, prm=False).result, fit("bertopic").result
    np.testing.assert_array_equal(ours.labels, library.labels)
    np.testing.assert_allclose(ours.top_weights, library.top_weights, rtol=0.01)


def test_pdr_drops_the_word_that_every_post_has_and_lifts_domain_words(fit, teen):
    table = keyword_changes(teen.result)
    assert table["left"].str.contains("bulletin").sum() >= 2
    assert not table["after"].str.contains("bulletin").any()
    run = fit("bertopic-teen", ddeo=False, domain_words=("Referee", "unheard"), domain_boost=3.0)
    assert next(iter(run.topic_words(3))) == "referee"
    assert run.result.tables["pdr_effect"]["domain_weight"].item() == pytest.approx(3)
    assert any("unheard" in note for note in run.info.notes)


def test_ddeo_shows_its_curve_as_it_grows_and_its_choice_can_be_set_by_hand(fit, teen, monkeypatch):
    monkeypatch.setenv("TOPICLAB_THREADS", "3")
    shown, done = [], []
    again = fit(
        "bertopic-teen", progress=Progress(lambda share, _: done.append(share), lambda _, t: shown.append(len(t)))
    )
    curve = teen.result.tables["ddeo"]
    pd.testing.assert_frame_equal(again.result.tables["ddeo"], curve)
    assert shown == sorted(set(shown)) and len(shown) > 5 and shown[-1] == len(curve)
    assert np.diff(done).min() > -1e-9
    assert curve.loc[curve["trial"] == "screening", "dimensions"].tolist() == list(range(2, 41))
    chosen = curve[curve["chosen"]].iloc[0]
    assert chosen["silhouette"] == curve.loc[curve["trial"] == "final", "silhouette"].max()
    assert 0 < seed_noise(curve) < 0.1
    by_hand = fit("bertopic-teen", dimensions=int(chosen["dimensions"]))
    np.testing.assert_array_equal(by_hand.result.arrays["layout"], teen.result.arrays["layout"])


def test_a_reloaded_run_keeps_its_labels_and_its_sweep_predicts_a_refit(teen):
    workspace = Workspace.open()
    item = workspace.add_run(teen)
    run = workspace.run(item)
    assert label_dataset(run, run.dataset)["topic"].equals(teen.posts()["topic"])
    row = size_sweep(run.result, model_of(run.info).giant_share).iloc[0]
    changes = {"min_cluster_size": int(row["min_size"]), "dimensions": run.result.arrays["layout"].shape[1]}
    assert workspace.run(refit_task(workspace, SILENT, run=item, changes=changes)).result.n_topics == row["topics"]


def test_reposts_share_a_topic_and_do_not_make_one(fit):
    table = posts()
    reposts = pd.DataFrame({"text": [table["text"][0], table["text"][0] + " bulletin"] * 1500, "theme": "sport"})
    run = fit("bertopic-teen", pd.concat([table, reposts], ignore_index=True), ddeo=False)
    assert run.result.n_topics == 4
    assert set(run.row_labels[len(table) :]) == {run.row_labels[0]}


@pytest.mark.parametrize("model", ["bertopic", "bertopic-teen"])
def test_too_few_posts_one_post_in_many_copies_and_no_clusters_get_plain_messages(model, monkeypatch):
    rng = np.random.default_rng(0)
    corpus = corpus_from_tokens([["word", f"own{post}"] for post in range(60)])
    monkeypatch.setattr(space, "encode", lambda *_: pytest.fail("Encoded what could be refused at once."))
    with pytest.raises(InputError, match=r"at least 10 posts .* there are 5"):
        fit_corpus(make_model(model, {}), corpus.select(np.arange(5)))
    monkeypatch.setattr(space, "encode", lambda texts, *_: np.full((len(texts), 16), 0.25, np.float32))
    with pytest.raises(InputError, match="there are 1"):
        fit_corpus(make_model(model, {}), corpus)
    cloud = rng.normal(size=(60, 300)).astype(np.float32)
    monkeypatch.setattr(space, "encode", lambda *_: cloud / np.linalg.norm(cloud, axis=1, keepdims=True))
    with pytest.raises(InputError, match="All 60 distinct posts are outliers"):
        fit_corpus(make_model(model, {"min_cluster_size": 30}), corpus)


def test_lexical_diversity_of_a_worked_case():
    rare = ["vaccine", "vaccines", "flu vaccine", "ear", "heart", "肺炎", "新冠肺炎"]
    corpus = corpus_from_tokens([[f"common{word}" for word in range(100)]] * 2 + [rare])
    weights = np.zeros((1, 107))
    weights[0, 99:] = np.arange(8, 0, -1)
    result = TopicResult.ranked_by(weights, topic_word=weights, post_topic=np.ones((3, 1)))
    assert lexical_diversity(result, corpus) == 4 / 8


def test_the_ablation_is_the_same_from_the_command_and_the_app_and_matches_single_fits(
    fit, teen, tmp_path, monkeypatch
):
    posts().to_csv(tmp_path / "posts.csv", index=False)
    flags = ["--min-cluster-size", "20", "--duplicates", "exact", "--no-phrases", "--out", str(tmp_path / "out")]
    done = CliRunner().invoke(topiclab, ["ablation", str(tmp_path / "posts.csv"), *flags])
    assert done.exit_code == 0, done.output
    table = pd.read_csv(tmp_path / "out" / "ablation.csv")
    assert table["modules"].nunique() == 8
    assert table["npmi"].iloc[-1] == pytest.approx(teen.info.scores["npmi"])
    plain = fit("bertopic-teen", pdr=False, ddeo=False, prm=False)
    assert table["diversity"].iloc[0] == pytest.approx(plain.info.scores["diversity"])
    workspace = Workspace.open()
    item = ablation_task(workspace, SILENT, run=workspace.add_run(teen))
    pd.testing.assert_frame_equal(saved_finding(workspace, item, "ablation"), table, check_dtype=False)
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    app = AppTest.from_string(SHOW, default_timeout=300)
    app.session_state["cluster_views"] = "Ablation"
    assert app.run().dataframe[0].value["modules"].tolist() == table["modules"].tolist()


@pytest.mark.parametrize(
    "tab", ["Map of posts", "Dimensions (DDEO)", "Outliers (PRM)", "Keywords (PDR)", "Cluster size"]
)
def test_each_view_draws(teen, tab, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])  # AppTest leaves its script there
    table = teen.dataset.table.assign(text="<b>bold</b> " + teen.dataset.texts)
    Workspace.open().add_run(dataclasses.replace(teen, dataset=dataclasses.replace(teen.dataset, table=table)))
    app = AppTest.from_string(SHOW, default_timeout=300)
    app.session_state["cluster_views"] = tab
    app.run()
    assert not app.exception and not app.error
    [drawn] = [*app.get("plotly_chart"), *app.dataframe]
    assert "bold\\u003c" not in str(drawn.proto).replace("\\\\", "\\") and "bold</b>" not in str(drawn.proto)


def test_overriding_ddeo_keeps_its_curve_and_does_not_claim_its_choice(teen, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    workspace, other = Workspace.open(), int(teen.result.tables["clusters"]["dimensions"].item()) % 30 + 2
    item = refit_task(workspace, SILENT, run=workspace.add_run(teen), changes={"dimensions": other}, keeps=["ddeo"])
    app = AppTest.from_string(SHOW, default_timeout=300)
    app.session_state["cluster_views"] = "Dimensions (DDEO)"
    assert "this run" in app.run().get("plotly_chart")[0].proto.spec and app.text_input[0].value == str(other)
    methods = make_model("bertopic-teen", workspace.run(item).info.settings).methods()
    assert f"to {other} dimensions" in methods and "DDEO" not in methods


def test_a_run_shows_one_outlier_rate_and_it_counts_copies(fit, monkeypatch):
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])
    run = fit("bertopic-teen", posts().iloc[[*range(250), *[0] * 50]].reset_index(drop=True), ddeo=False)
    without_the_first = run.result.post_topic * (run.corpus.originals != 0)[:, None]
    result = dataclasses.replace(run.result, post_topic=without_the_first)
    Workspace.open().add_run(dataclasses.replace(run, result=result))
    app = AppTest.from_string(SHOW, default_timeout=300)
    app.session_state["cluster_views"] = "Outliers (PRM)"
    rates = {metric.label: metric.value for metric in app.run().metric if metric.value.endswith("%")}
    assert rates == {"Outlier rate": f"{51 / 300:.1%}"}
