import dataclasses

import topiclab
from topiclab.store.workspace import Workspace
from topiclab.ui.shell.state import run_titles


def test_runs_that_differ_in_a_setting_or_a_subset_say_so(planted_posts):
    run, own = topiclab.fit(planted_posts(100), "weighted-lda", topics=2, sweeps=2), Workspace.open()

    def add(settings=None, **preparation):
        changed = {"settings": run.info.settings | (settings or {}), "preparation": run.info.preparation | preparation}
        return own.add_run(dataclasses.replace(run, info=dataclasses.replace(run.info, **changed)))

    first = add()
    assert "Sweeps" not in run_titles(own)[first]
    common = ["a", "b", "c", "d"]
    others = {
        add({"weighting": "bdc"}): "Weighting: bdc",
        add(keywords=["稀土"], from_date="2018-04-25"): "From date: 2018-04-25; Only posts with: 稀土",
        add(stop_words=[*common, "e"]): "Your stop words: e, a, b, … (5)",
        add(stop_words=[*common, "f"]): "Your stop words: f, a, b, … (5)",
        add(phrases=False): "Find phrases: No",
    }
    titles = run_titles(own)
    assert all(words in titles[item] for item, words in others.items()), titles
    assert len(set(titles.values())) == 6 and "Sweeps" not in str(titles)
