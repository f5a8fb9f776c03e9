"""topiclab compare"""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

import click
import pandas as pd

from topiclab.cli import _models as models
from topiclab.cli import _options as options
from topiclab.errors import InputError
from topiclab.executor import on_cluster
from topiclab.export.latex import latex_table
from topiclab.export.tables import write_csv
from topiclab.features.experiments import results
from topiclab.features.experiments.comparison import plan_comparison, run_comparison
from topiclab.features.experiments.grid import Trial, check_size, cross, parse_topics, split_list
from topiclab.features.experiments.presets import PRESETS
from topiclab.features.experiments.store import Comparison
from topiclab.features.experiments.summary import MAIN_SCORES, readable, summarise
from topiclab.features.experiments.topic_count import recommendations
from topiclab.models import DEFAULT_MODEL
from topiclab.scores.scoring import Scoring
from topiclab.store.output import output_folder
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.compare import hand_to_judges


@click.command()
@options.posts
@options.out("The folder to write scores.csv, a row per fit, and the summaries to.")
@click.option("--models", metavar="A,B", help=f"The models to compare.  [default: {DEFAULT_MODEL}]")
@click.option("--topics", metavar="5,10", help="Numbers of topics; a range and its step, 10-50:10; or auto.")
@click.option("--seeds", metavar="N|S,S", default="1", help="How many seeds, counted from --seed; or a list of them.")
@click.option("--seed", type=int, default=0, help="The first seed.")
@click.option("--vary", metavar="NAME=A,B", multiple=True, help="Try these values of a setting. May be repeated.")
@click.option("--period", help="Compare within each year, quarter, month, … on its own.")
@click.option("--preset", type=click.Choice(list(PRESETS)), help="A published comparison, instead of --models.")
@click.option("--judges", type=click.IntRange(1, 500), help="Also make a judging study for this many judges.")
@options.scheduler
@options.settings(preparation=Preparation())
@options.flags_for(Scoring)
@models.flags(without=("topics", "seed"))
def command(
    read: options.Reader,
    out: Path,
    period: str | None,
    preset: str | None,
    judges: int | None,
    scheduler: str | None,
    preparation: Preparation,
    **flags: Any,
) -> None:
    """Fit several models, numbers of topics and seeds to the posts in FILES, and score them alike.

    A model's flag applies to every model that has that setting. Run the same command again to resume it.
    """
    study = PRESETS[preset] if preset else None
    scoring = Scoring(perplexity=study.perplexity if study else True).changed(options.take_flags(Scoring, flags))
    trials, period = _trials(preset, flags), period or (study.period if study else None)

    dataset = read()
    with on_cluster(scheduler), options.progress_bar() as progress:
        comparison = plan_comparison(Workspace.open(), dataset, trials, preparation, scoring, period, preset)
        if done := comparison.fits_done:
            click.echo(f"{done} of the {len(comparison.plan['fits'])} fits were made earlier.", err=True)
        run_comparison(comparison, progress)
    scores = results.score_table(comparison)
    if scores["error"].ne("").all():
        raise InputError(f"No fit succeeded. {scores['variant'][0]}: {scores['error'][0]}")
    _report(comparison, scores, out)
    if judges:
        made = hand_to_judges(comparison, results.first_seeds(scores), {"judges": judges})
        click.echo(f"Made the study {made}. `topiclab judge serve` serves its forms.", err=True)


def _trials(preset: str | None, flags: dict[str, Any]) -> list[Trial]:
    names, topics, vary = flags.pop("models"), flags.pop("topics"), flags.pop("vary")
    counts, seeds = parse_topics(topics or ""), _seeds(flags.pop("seeds"), flags.pop("seed"))
    if preset:
        if names or vary or any(value is not None for value in flags.values()):
            raise InputError("A preset fixes the models and their settings. Leave out --preset, or those flags.")
        return PRESETS[preset].trials(seeds, counts if topics else None)
    settings = models.chosen(split_list(DEFAULT_MODEL if names is None else names), flags)
    varied: dict[str, list[str]] = {}
    for name, _, values in (text.partition("=") for text in vary):
        varied.setdefault(name.strip().replace("-", "_"), []).extend(split_list(values))
    return cross(list(settings), counts, seeds, varied, settings)


def _seeds(text: str, first: int) -> list[int]:
    parts = split_list(text)
    if not parts or parts == [text.strip()] == ["0"] or not all(re.fullmatch(r"\d{1,10}", part) for part in parts):
        raise InputError(f"--seeds must be a count such as 3, or a list such as 0,1,2, not '{text}'.")
    if parts != [text.strip()]:
        return list(map(int, parts))
    check_size(int(parts[0]))
    return list(range(first, first + int(parts[0])))


def _report(comparison: Comparison, scores: pd.DataFrame, out: Path) -> None:
    summary = summarise(scores)
    shown, advice = readable(summary, MAIN_SCORES), recommendations(summary)
    notes = list(results.cautions(comparison, scores))
    with output_folder(out) as staging:
        write_csv(scores, staging / "scores.csv")
        write_csv(summary, staging / "summary.csv")
        (staging / "summary.tex").write_text(latex_table(shown, ("Period", "Model"), notes), encoding="utf-8")
        if advice:
            write_csv(
                pd.DataFrame(advice).drop(columns=[] if "period" in scores else "period"), staging / "recommended.csv"
            )
    click.echo(shown.to_string(index=False))
    for period, variant, topics, reason in advice:
        click.echo(f"\nRecommended for {f'{period} {variant}'.strip()}: {topics} topics. {reason}")
    for note in notes:
        click.echo(note, err=True)
    failed = scores[scores["error"] != ""]
    for fit in failed.itertuples():
        click.echo(f"Fit {fit.fit}, {fit.variant}, failed: {fit.error}", err=True)
    click.echo(f"Wrote the scores of {len(scores) - len(failed)} of {len(scores)} fits to {out}", err=True)
