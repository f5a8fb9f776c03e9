"""The report's section on how well the topics were checked, which also says what was not."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from topiclab.charts.section import Exhibit, Section, table_exhibit
from topiclab.features.experiments.ablation import ablation_titles
from topiclab.features.experiments.stability import Topics, stability_sentence, stability_table
from topiclab.features.judging.section import Judged
from topiclab.features.topics.tables import described_scores
from topiclab.language.prose import paragraph
from topiclab.language.translate import t
from topiclab.models import model_of
from topiclab.models.diagnostics import charts_in
from topiclab.result import STABILITY
from topiclab.run import Run


def quality_section(
    run: Run, studies: Sequence[Judged], other_seeds: Sequence[Topics], ablation: pd.DataFrame | None
) -> Section:
    in_shown_words = replace(run.fitted, corpus=run.corpus, unedited=run.fitted)
    stability = stability_table(in_shown_words, other_seeds) if other_seeds else None
    scores = pd.DataFrame(run.info.scores.items(), columns=["score", "value"]).dropna()
    judged = [(number, *map(t, row)) for number, study in enumerate(studies, 1) for row in study.measures]
    tables = {
        "scores": scores,
        "judges": pd.DataFrame(judged, columns=["study", "measure", "value", "interval", "basis"]),
        "stability": stability,
        "ablation": ablation,
    }
    exhibits = [table_exhibit(name, table) for name, table in tables.items() if table is not None and len(table)]
    facts = {
        "scores": described_scores(run),
        "studies": studies,
        "stability": [] if stability is None else list(stability.itertuples()),
        "ablation": None if ablation is None else _printed_ablation(run, ablation),
    }
    seeds = (
        t("The fit was not repeated with other seeds.")
        if stability is None
        else stability_sentence(stability, len(other_seeds))
    )
    methods = [*_convergence(run), *_searches(run), seeds, *_people(run, studies)]
    findings = [paragraph([seeds, _judges(studies)])]
    return Section("quality", t("Quality"), [*exhibits, *_charts(run)], "quality.html", facts, methods, findings)


def _charts(run: Run) -> Iterator[Exhibit]:
    titles = {
        "convergence": t("The log-likelihood during the fit. It levels off as the fit converges."),
        "ddeo": t("The search for the number of dimensions (DDEO)."),
        "information": t("The choice of the number of topics."),
        "separation": t("The choice of the number of topics."),
    }
    for name, figure, how_to_read, data in charts_in(model_of(run.info).grounds(run.fitted)):
        caption = paragraph([titles[name], how_to_read * (name != "convergence")])
        yield Exhibit(name, figure, data, caption)


def _printed_ablation(run: Run, table: pd.DataFrame) -> tuple[pd.DataFrame, str] | None:
    if (ablation := model_of(run.info).ablation()) is None:
        return None
    titles, columns = ablation_titles(), {ablation.title: table[ablation.column].map(t)}
    for name in table.columns.intersection(list(ablation.digits)):
        form = "{:.1%}" if name == "outlier_rate" else f"{{:z,.{ablation.digits[name]}f}}"
        columns[titles[name]] = table[name].map(form.format, na_action="ignore").fillna("–")
    return pd.DataFrame(columns), ablation.how_to_read


def _convergence(run: Run) -> Iterator[str]:
    if len(trace := run.fitted.result.tables.get("convergence", pd.DataFrame())) > 1:
        first, before, last = trace.iloc[[0, -2, -1]].itertuples()
        yield t(
            "The log-likelihood per word went from {first:.3f} after sweep {sweep:,} to {last:.3f}, and changed by "
            "{change:+z.3f} after sweep {late:,}. Convergence was not tested beyond that.",
            first=first.log_likelihood,
            sweep=first.sweep,
            last=last.log_likelihood,
            change=last.log_likelihood - before.log_likelihood,
            late=before.sweep,
        )
    else:
        yield t("No measure of convergence was recorded.")


def _searches(run: Run) -> Iterator[str]:
    if (table := run.fitted.result.tables.get(STABILITY)) is not None:
        yield t(
            "Within the fit, a single search kept together {mean:.0%} of a topic's posts on average, and {least:.0%} "
            "of the least stable topic's.",
            mean=table["stability"].mean(),
            least=table["stability"].min(),
        )


def _judges(studies: Sequence[Judged]) -> str:
    if not studies:
        return t("No judges assessed the topics.")
    if all(study.before_edits for study in studies):
        return t("Judges assessed an earlier state of the topics, before some were merged, split or hidden.")
    return t("Judges assessed the topics.")


def _people(run: Run, studies: Sequence[Judged]) -> Iterator[str]:
    yield _judges(studies)
    yield from (t(study.methods) for study in studies)
    if run.info.scores.get("nmi") is None:
        yield t("The topics of single posts were not compared with people's labels.")
