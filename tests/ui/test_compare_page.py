import dataclasses

from streamlit.testing.v1 import AppTest

from topiclab.bundled import APP_FOLDER
from topiclab.features.experiments.grid import cross
from topiclab.progress import SILENT
from topiclab.reading import read_frame
from topiclab.store.workspace import Workspace
from topiclab.workflow.compare import compare_task
from topiclab.workflow.findings import stability_task
from topiclab.workflow.fit import fit_task


def show(**state):
    app = AppTest.from_file(str(APP_FOLDER / "pages" / "compare.py"), default_timeout=600)
    for key, value in state.items():
        app.session_state[key] = value
    app.run()
    assert not app.exception and not app.error
    return app


def load(posts):
    workspace = Workspace.open()
    dataset = workspace.add_dataset(read_frame(posts))
    workspace.remember(dataset=dataset)
    return workspace, dataset


def test_the_form_counts_the_fits(planted_posts):
    load(planted_posts(200))
    assert any("Fits: 30." in caption.value for caption in show().caption)
    Workspace.open().remember(preset="weighting")
    assert any("Fits: 5." in caption.value for caption in show().caption)


def test_every_tab_draws_beside_failed_fits(planted_posts):
    workspace, dataset = load(planted_posts(200))
    trials = cross(["lda", "fusion"], [2, 4, 6, 900], [0, 1], {"kappa": [0, 20]}, {"lda": {"sweeps": 20}})
    trials = [dataclasses.asdict(trial) for trial in trials]
    compare_task(workspace, SILENT, dataset=dataset, trials=trials, preparation={}, scoring={"perplexity": True})
    app = show()
    assert "18 of the 24 fits are done, and 6 failed" in app.warning[0].value
    assert len(app.table[0].value) == 9 and "±" in app.table[0].value["NPMI"][0]
    app = show(compare_tab="Curves")
    assert len(app.get("plotly_chart")) == 1 and sum("topics" in text.value for text in app.markdown) >= 3
    assert len(show(compare_tab="One fit").dataframe[0].value["stability"]) == 2
    assert show(compare_tab="Side by side").dataframe[0].value["similarity"].notna().sum() == 2
    assert any("see 36 topics" in caption.value for caption in show(compare_tab="Hand to judges").caption)


def test_stability_of_a_saved_run(planted_posts):
    workspace, dataset = load(planted_posts(200))
    run = fit_task(workspace, SILENT, dataset=dataset, model="fusion", settings={"topics": 4}, preparation={})
    script = "from topiclab.ui.widgets.stability import show_stability, state; show_stability(state.run())"
    assert "4 other seeds" in AppTest.from_string(script, default_timeout=600).run().button[0].label
    stability_task(workspace, SILENT, run=run)
    assert AppTest.from_string(script, default_timeout=600).run().dataframe[0].value["stability"].min() > 0.8
