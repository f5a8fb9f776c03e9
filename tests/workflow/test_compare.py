import numpy as np
import pytest

import topiclab
from topiclab.errors import InputError
from topiclab.features.experiments import comparison as comparing
from topiclab.features.experiments import results
from topiclab.features.experiments.charts import score_curves
from topiclab.features.experiments.comparison import plan_comparison, run_comparison
from topiclab.features.experiments.grid import cross, parse_topics
from topiclab.features.experiments.presets import PRESETS
from topiclab.features.experiments.run_findings import saved_finding
from topiclab.features.experiments.summary import curves, readable, summarise
from topiclab.models import registry
from topiclab.progress import Progress
from topiclab.reading import read_frame
from topiclab.scores.scoring import Scoring
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.compare import hand_to_judges, open_as_run
from topiclab.workflow.fit import fit_dataset
from topiclab.workflow.judging import open_study

QUICK = {"lda": {"sweeps": 30}}


@pytest.fixture
def posts(planted_posts):
    frame = planted_posts(300)
    return read_frame(frame.iloc[[*range(300), *range(20)]].reset_index(drop=True))


@pytest.fixture
def fitted(monkeypatch):
    """The trials that were really fitted."""
    monkeypatch.setenv("TOPICLAB_THREADS", "1")  # a pool's processes would not see the patches
    calls, fit = [], comparing.compared_fit
    monkeypatch.setattr(comparing, "compared_fit", lambda *arguments: (calls.append(arguments[0]), fit(*arguments))[1])
    return calls


def finished(posts, trials, **options):
    comparison = plan_comparison(Workspace.open(), posts, trials, **options)
    run_comparison(comparison)
    return comparison


def test_a_fit_of_the_grid_is_the_fit_that_one_gets_alone(posts):
    scoring = Scoring(perplexity=True, label_column="planted")
    comparison = finished(posts, cross(["lda", "fusion"], [3, 4], [0, 1], settings=QUICK), scoring=scoring)
    scores = results.score_table(comparison)
    assert len(scores) == 8 and scores[["npmi", "diversity", "perplexity", "stability", "nmi"]].notna().all(axis=None)
    row = scores.query("model == 'lda' and topics == 4 and seed == 1", engine="python").iloc[0]
    alone = fit_dataset(posts, "lda", {"topics": 4, "seed": 1, "sweeps": 30}, Preparation(), scoring)
    assert {name: row[name] for name in alone.info.scores} == alone.info.scores
    item = open_as_run(comparison, row["fit"])
    assert Workspace.open().run(item).posts().equals(alone.posts())
    assert Workspace.open().run(item).info.rows == alone.info.rows
    assert len(saved_finding(Workspace.open(), item, "other_seeds")) == 1
    for name in ("dataset.parquet", "corpus.npz"):
        assert len(list(comparison.folder.rglob(name))) == 1

    summary = summarise(scores)
    pair = scores.query("model == 'lda' and topics == 3", engine="python")["npmi"].to_numpy()
    assert summary.loc[0, ["seeds", "npmi", "npmi_sd"]].tolist() == pytest.approx([2, pair.mean(), pair.std(ddof=1)])
    assert list(readable(summary, ["npmi"])) == ["Model", "Topics", "Seeds", "NPMI", "Diversity"]


def test_it_resumes_where_it_stopped_and_a_wider_grid_repeats_nothing(posts, fitted):
    trials = cross(["lda"], [2, 3, 4], settings=QUICK)

    def stop(*_):
        if len(fitted) == 3:
            raise KeyboardInterrupt

    comparison = plan_comparison(Workspace.open(), posts, trials)
    with pytest.raises(KeyboardInterrupt):
        run_comparison(comparison, Progress(stop))
    assert results.score_table(comparison)["error"].tolist() == ["", "", results.NOT_YET]
    fitted.clear()
    assert finished(posts, trials) == comparison
    wider = finished(posts, cross(["lda"], [2, 3, 4, 5], settings=QUICK))
    assert [trial.settings["topics"] for trial in fitted] == [4, 5]
    Workspace.open().delete("comparisons", comparison.item)
    assert wider.as_run(1).result.n_topics == 2
    finished(posts, trials[:1], preparation=Preparation(stemming=not Preparation().stemming))
    assert len(fitted) == 3


def test_failures_sink_nothing_and_are_tried_again(posts, fitted, monkeypatch):
    trials = cross(["nmf", "lda"], [3, 900], settings=QUICK)
    with monkeypatch.context() as patch:
        patch.setattr(type(registry()["nmf"].defaults), "fit", lambda *_: 1 / 0)
        scores = results.score_table(finished(posts, trials))
    assert ["ZeroDivision" in error for error in scores["error"]] == [True, True, False, False]
    assert "fewer distinct posts" in scores["error"][3] and summarise(scores)["variant"].tolist() == ["lda"]
    comparison = finished(posts, trials)
    scores = results.score_table(comparison)
    assert (scores["error"] == "").tolist() == [True, False, True, False]
    [caution] = results.cautions(comparison, scores)
    assert caution.startswith("nmf: no likelihood")


def test_any_setting_can_be_varied_and_drawn(posts):
    vary = {"beta": ["0.5", "0.05"], "phrases": ["yes", "no"]}
    comparison = finished(posts, cross(["lda", "nmf"], [3, None], vary=vary, settings=QUICK), scoring=Scoring())
    scores = results.score_table(comparison)
    assert scores["model"].value_counts().to_dict() == {"lda": 8, "nmf": 4}
    run = comparison.as_run(scores.query("beta == '0.05' and phrases == 'False'")["fit"].iloc[0])
    assert (run.info.settings["beta"], run.info.preparation["phrases"]) == (0.05, False)
    points = curves(summarise(scores), "beta", ["beta", "phrases"])
    assert points.dropna(subset="x").groupby("line")["x"].agg(list).to_dict() == {
        f"lda (phrases={phrases}), K={count}": [0.05, 0.5] for phrases in (True, False) for count in (3, 20)
    }
    level = [line for line in score_curves(points, ["npmi"], "Beta").data if line.name.startswith("nmf")]
    assert len(level) == 4 and all(list(line.x) == [0.05, 0.5] and line.y[0] == line.y[1] for line in level)


def test_stability_has_a_spread_only_from_three_seeds(posts):
    scores = results.score_table(finished(posts, cross(["lda"], [9], range(3), settings=QUICK), scoring=Scoring()))
    two, three = (readable(summarise(scores[:seeds]), ["npmi", "stability"]).iloc[0] for seeds in (2, 3))
    assert "±" in two["NPMI"] and "±" not in two["Stability"] and "±" in three["Stability"]


def test_the_weighting_preset_goes_year_by_year_to_the_judges(planted_posts):
    frame = planted_posts(401)
    frame["time"] = ["2019-05-01"] * 200 + ["2021-06-01"] * 198 + ["2022-01-01"] * 2 + [""]
    preset = PRESETS["weighting"]
    comparison = finished(read_frame(frame), preset.trials(topics=[4]), period=preset.period, scoring=Scoring())
    scores = results.score_table(comparison)
    assert scores.groupby("period")["npmi"].count().to_dict() == {"2019": 5, "2021": 5, "2022": 0}
    assert set(curves(summarise(scores), "weighting", ["weighting"])["x"]) > {"lda", "bdc"}
    assert np.array_equal((run := comparison.as_run(6)).dataset.table.index[run.corpus.rows], np.arange(200, 398))
    assert list(results.cautions(comparison, scores))[-1].startswith("1 posts have no date")
    study = open_study(Workspace.open(), hand_to_judges(comparison, results.first_seeds(scores), {}))
    assert len(study.facts["models"]) == 10 and study.facts["models"]["2021 weighted-lda (weighting=bdc)"] == 4


@pytest.mark.parametrize(("name", "fits"), [("weighting", 5), ("clustering", 13), ("ps-wetm", 28)])
def test_presets_name_real_models_and_settings(name, fits):
    assert len(PRESETS[name].trials()) == fits


def test_lists_of_topics():
    assert parse_topics("20，5 10-30:10, auto") == [None, 5, 10, 20, 30]
    for typed in ("5–7", "５，６、７", "5 - 7", "5到7", "5至7", "5～7", "5~7", "5 to 7", "5——7", "5-7：1"):
        assert parse_topics(typed) == [5, 6, 7], typed
    assert parse_topics("自动") == parse_topics("Auto") == [None]
    assert cross(["lda"], vary={"beta": ["０．５"]})[0].settings["beta"] == 0.5
    for wrong in ("five", "30-10", "5.5", "1-9:0"):
        with pytest.raises(InputError, match="not a number of topics"):
            parse_topics(wrong)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((["lsa"],), "no model 'lsa'"),
        (([],), "nothing to compare"),
        ((["lda"], [0]), "between 1 and"),
        ((["lda"], [5], [0], {"kappa": [1]}), "cannot be varied"),
        ((["lda"], [5], [0], {"alpha": ["much"]}), "must be a number"),
        ((["lda"], range(1, 1000), range(3)), "the limit is 2,000"),
    ],
)
def test_a_wrong_grid_is_refused_before_any_work(arguments, message):
    with pytest.raises(InputError, match=message):
        cross(*arguments)


def test_a_visitor_cannot_name_an_encoder_by_varying_it(impose):
    impose(sources=False)
    with pytest.raises(InputError, match="only the teacher"):
        cross(["fusion"], vary={"encoder": ["theirs"]})


def test_a_chosen_and_a_given_number_of_topics_both_reach_the_judges(planted_posts):
    trials = cross(["fusion"], [None, 3])
    run_comparison(comparison := plan_comparison(Workspace.open(), topiclab.read(planted_posts(200)), trials))
    names = results.first_seeds(results.score_table(comparison))
    study = open_study(Workspace.open(), hand_to_judges(comparison, names, {}))
    assert study.facts["models"] == {"fusion K=4 (auto)": 4, "fusion K=3": 3}
