import pytest
from streamlit.testing.v1 import AppTest

from topiclab.bundled import APP_FOLDER
from topiclab.errors import InputError
from topiclab.features.experiments.run_findings import saved_finding
from topiclab.models.ps_wetm import PSWETM, VARIANTS
from topiclab.models.ps_wetm.charts import attention_in
from topiclab.progress import SILENT
from topiclab.reading import read_frame
from topiclab.store.workspace import Workspace
from topiclab.workflow.findings import ablation_task
from topiclab.workflow.fit import fit_task


def fit(posts, **settings):
    workspace = Workspace.open()
    dataset = workspace.add_dataset(read_frame(posts))
    workspace.remember(dataset=dataset)
    settings |= {"topics": 7, "sweeps": 10, "dimensions": 16}
    return workspace, fit_task(workspace, SILENT, dataset=dataset, model="ps-wetm", settings=settings, preparation={})


def show(**tabs):
    app = AppTest.from_file(str(APP_FOLDER / "pages" / "topics.py"), default_timeout=300)
    for key, value in {"topics_tab": "About this fit", **tabs}.items():
        app.session_state[key] = value
    app.run()
    assert not app.exception and not app.error
    return app


def test_losses_attention_extension_and_ablation_are_shown(planted_posts):
    workspace, item = fit(planted_posts(300))
    run = workspace.run(item)
    app, words = show(), run.corpus.tokens(0)
    assert len(app.get("plotly_chart")) == 3
    before, after = (text.value for text in app.text)
    assert before.split(" · ") == words == [group.split(" [")[0] for group in after.split(" · ")]

    (shares,) = attention_in(run, 0)
    assert shares.index.tolist() == words and shares.sum(axis=1).round(4).eq(1).all()
    app = show(ps_wetm_views="Attention", extension_views="A word's nearest words")
    assert len(app.get("plotly_chart")) == 3
    workspace.remember(**{f"attention.{item}.search": "(no such words"})
    app = show(ps_wetm_views="Attention")
    assert "No post holds that." in [caption.value for caption in app.caption]

    assert show(ps_wetm_views="Ablation").button[0].label == "Run the ablation"
    ablation_task(workspace, SILENT, run=item)
    table = saved_finding(workspace, item, "ablation")
    assert table["variant"].tolist() == list(VARIANTS) and table["perplexity"].nunique() == len(VARIANTS)
    assert len(show(ps_wetm_views="Ablation").dataframe[-1].value) == len(VARIANTS)


def test_a_run_without_its_parts_offers_only_the_ablation(planted_posts):
    workspace, item = fit(planted_posts(300), joint_training=False, added_words=0)
    ours = {"Losses", "Attention", "Ablation", "A post before and after"}
    assert ours & {tab.label for tab in show().tabs} == {"Ablation"}
    with pytest.raises(InputError, match="without attention"):
        attention_in(workspace.run(item), 0)


def test_the_ablation_starts_from_the_whole_model():
    assert PSWETM(attention=False, added_words=0, seed=4).ablation().variants["whole"] == PSWETM(seed=4)
    assert PSWETM(added_words=5).ablation().variants["without attention"] == PSWETM(added_words=5, attention=False)


def test_the_losses_are_drawn_as_they_grow():
    def page():
        import pandas as pd

        from topiclab.ui.topics.diagnostics import show_preview

        for name in ("losses", "of no model"):
            show_preview(name, pd.DataFrame({"tokens": [0, 9], "word_loss": [2.0, 1.0]}))

    assert len(AppTest.from_function(page, default_timeout=300).run().get("plotly_chart")) == 1
