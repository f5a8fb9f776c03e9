"""PS-WETM with each of its parts switched off, and what it makes of one post."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from topiclab.corpus import Corpus
from topiclab.errors import InputError
from topiclab.features.experiments.ablations import save_ablation
from topiclab.models.ps_wetm import PSWETM
from topiclab.models.ps_wetm.reader import Reader, piece_starts
from topiclab.models.ps_wetm.stages import Stages
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.scores.evaluator import perplexity, score_topics, split_held_out
from topiclab.store.workspace import Workspace

VARIANTS: dict[str, dict[str, Any]] = {
    "whole": {},
    "without attention": {"attention": False},
    "without joint training": {"joint_training": False},
    "without position sensitivity": {"position_sensitivity": False},
    "without extension": {"added_words": 0},
}


def variants_of(model: PSWETM) -> dict[str, PSWETM]:
    """The parts that `model` has switched off are put back first, so that "whole" is whole."""
    parts = {name: getattr(model, name) or getattr(PSWETM(), name) for off in VARIANTS.values() for name in off}
    return {name: model.changed(parts | off) for name, off in VARIANTS.items()}


def ablation_rows(corpus: Corpus, model: PSWETM, progress: Progress = SILENT) -> Iterator[dict[str, Any]]:
    """Each variant is fitted on nine tenths of the distinct posts; perplexity is that of the other tenth."""
    fitted, held_out = split_held_out(corpus.distinct)
    stages, variants = Stages(fitted), variants_of(model)
    for place, (name, variant) in enumerate(variants.items()):
        with threadpool_limits(1, "blas"):
            result = stages.fit(variant, progress.part(place / len(variants), (place + 1) / len(variants)))
        yield {
            "variant": name,
            "perplexity": perplexity(result.topic_word, fitted, held_out),
            **score_topics(result, fitted),
        }


def ablation_task(workspace: Workspace, progress: Progress, *, run: str) -> str:
    """The job behind the button: the ablation of a saved run, under its settings, kept beside it."""
    saved = workspace.run(run)
    table = pd.DataFrame(ablation_rows(saved.corpus, PSWETM().changed(saved.info.settings), progress))
    save_ablation(workspace, run, table)
    return run


def attention_in(run: Run, post: int) -> list[pd.DataFrame]:
    """For a post of `run.corpus`, a square table for each piece: how each row's word shares out its attention."""
    reader = Reader.of(run.result)
    if reader.value is None:
        raise InputError("This run was fitted without attention. Fit ps-wetm with self-attention and joint training.")
    alone = run.corpus.select(np.array([post]))
    names = np.array(alone.tokens(0), object)
    pieces = np.split(np.arange(len(names)), piece_starts(alone)[1:-1])
    return [pd.DataFrame(reader.attention(alone.words[piece]), names[piece], names[piece]) for piece in pieces]
