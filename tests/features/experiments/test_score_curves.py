import pandas as pd

from topiclab.features.experiments.charts import score_curves


def test_on_a_phone_each_score_has_the_whole_width():
    scores = {name + ending: 0.1 for name in ("npmi", "diversity") for ending in ("", "_sd")}
    curves = pd.DataFrame({"line": "lda", "x": [5, 10], **scores})
    figure = score_curves(curves, ["npmi", "diversity"], "Topics", is_narrow=True)
    assert [axis.domain for axis in figure.select_xaxes()] == [(0, 1), (0, 1)]
