"""Finding out more about a saved run by fitting it again: with other seeds, or with parts of its model switched off."""

from __future__ import annotations

from topiclab.features.experiments.ablation import ablate
from topiclab.features.experiments.grid import Trial
from topiclab.features.experiments.run_findings import keep_finding
from topiclab.features.experiments.runner import Experiment, Posts
from topiclab.features.experiments.stability import Topics, first_words
from topiclab.language.message import Message
from topiclab.models.fitting import fit_corpus
from topiclab.progress import SILENT, Progress
from topiclab.run import Run
from topiclab.store.workspace import Workspace

OTHER_SEEDS = 4


def refit_with_other_seeds(run: Run, count: int = OTHER_SEEDS, progress: Progress = SILENT) -> list[Topics]:
    """The top words of `count` fits that differ from the run in their seed alone."""
    info, posts = run.info, Posts(run.fitted.corpus.distinct)
    seeds = [(info.settings["seed"] + step) % 2**32 for step in range(1, count + 1)]
    trials = [Trial(info.model, {**info.settings, "seed": seed}) for seed in seeds]
    with Experiment(posts.corpus.cache) as experiment:
        return experiment.run(_top_words, trials, posts, progress, Message("Fitting with other seeds"))


def stability_task(workspace: Workspace, progress: Progress, *, run: str) -> str:
    keep_finding(workspace, run, "other_seeds", refit_with_other_seeds(workspace.run(run), progress=progress))
    return run


def ablation_task(workspace: Workspace, progress: Progress, *, run: str) -> str:
    """The job behind the button: the ablation of a saved run, under its settings, kept for it."""
    saved = workspace.run(run)
    table = ablate(saved.info.model, saved.info.settings, Posts(saved.corpus, saved.dataset), progress)
    keep_finding(workspace, run, "ablation", table)
    return run


def _top_words(trial: Trial, posts: Posts, progress: Progress) -> Topics:
    return first_words(fit_corpus(trial.make(), posts.corpus, progress), posts.corpus.vocabulary)
