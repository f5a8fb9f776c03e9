"""The three online models side by side."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from topiclab.corpus import Corpus
from topiclab.features.experiments.grid import Trial
from topiclab.features.experiments.run_findings import keep_finding
from topiclab.features.experiments.runner import Experiment, Posts
from topiclab.features.experiments.windows import ONLINE_MODELS, held_out_windows, online_variant, score_windows
from topiclab.progress import SILENT, Progress
from topiclab.store.workspace import Workspace


def perplexity_by_window(
    corpus: Corpus,
    settings: Mapping[str, Any],
    progress: Progress = SILENT,
    models: Sequence[str] = ONLINE_MODELS,
) -> pd.DataFrame:
    """A row per model and window: model, window, start, end, posts, held_out (posts), c and perplexity.

    The seed holds out one tenth of the distinct posts. They are the same for every model, and stay out of every
    window and of the word vectors. Perplexity is NaN in a window that has none of them.
    """
    trials = [Trial(name, online_variant(name, settings).as_dict()) for name in models]
    windows = held_out_windows(online_variant(models[0], settings), corpus)[0].table.to_dict("records")
    with Experiment(corpus.cache) as experiment:
        outcomes = experiment.run(score_windows, trials, Posts(corpus), progress)
    return pd.DataFrame(
        {"model": name, **window, **scores}
        for name, rows in zip(models, outcomes, strict=True)
        for window, scores in zip(windows, rows, strict=True)
    )


def window_scores_task(workspace: Workspace, progress: Progress, *, run: str) -> None:
    """The job behind the Evolution page's comparison."""
    saved = workspace.run(run)
    keep_finding(workspace, run, "window_scores", perplexity_by_window(saved.corpus, saved.info.settings, progress))
