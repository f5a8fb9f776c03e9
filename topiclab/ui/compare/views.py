"""Reading a comparison."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import streamlit as st

from topiclab.features.experiments import results
from topiclab.features.experiments.charts import score_curves
from topiclab.features.experiments.grid import variable_settings
from topiclab.features.experiments.presets import PRESETS
from topiclab.features.experiments.stability import side_by_side
from topiclab.features.experiments.store import KIND, Comparison
from topiclab.features.experiments.summary import MAIN_SCORES, NEED_DIVERSITY, SCORES, curves, readable, summarise
from topiclab.features.experiments.topic_count import recommendations
from topiclab.features.topics.tables import topic_table
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.store.workspace import Workspace
from topiclab.text.subset import Subset
from topiclab.ui.compare.form import comparison_form, named_scheduler
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.browser import is_phone
from topiclab.ui.shell.coverage import show_coverage
from topiclab.ui.shell.frame import go_to
from topiclab.ui.shell.inputs import Slot, kept, kept_in, shared
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import is_owner, workspace
from topiclab.ui.widgets.charts import explain, show_chart
from topiclab.ui.widgets.controls import page_of, show_tabs
from topiclab.ui.widgets.downloads import download_csv, download_table
from topiclab.ui.widgets.forms import settings_form
from topiclab.ui.widgets.saved import delete_button, show_unreadable
from topiclab.ui.widgets.stability import show_stability_table
from topiclab.workflow.compare import hand_to_judges, open_as_run, resume_task
from topiclab.workflow.edits import edited_run

_MOST_REASONS = 4


def show_page() -> None:
    saved = Comparison.saved(workspace())
    show_unreadable(KIND, saved)
    if not saved:
        state.require_dataset()
    if state.dataset_id():
        with st.expander(t("New comparison"), expanded=not saved), show_errors():
            comparison_form()
    work.follow_job("compare")

    if saved:
        shown = pick_comparison(saved.values())
        if len(shown.finished):
            show_tabs(views(shown), "compare_tab", shown)
    elif len(workspace().items("runs")) > 1:
        st.subheader(t("Two runs side by side"))
        side_by_side_view(None)


@dataclass(frozen=True, eq=False)
class Shown:
    comparison: Comparison
    scores: pd.DataFrame

    @property
    def finished(self) -> pd.DataFrame:
        return self.scores[self.scores["error"] == ""]

    @property
    def cautions(self) -> list[str]:
        return list(map(t, results.cautions(self.comparison, self.scores)))

    def slot(self, name: str, default: Any = None) -> Slot:
        return kept_in(f"comparison.{self.comparison.item}", name, default)

    def fit_titles(self) -> dict[int, str]:
        return {
            fit["fit"]: t("{variant}, {topics_found} topics, seed {seed}", **fit)
            + (f" · {fit['period']}" if "period" in fit else "")
            + f" · #{fit['fit']}"
            for fit in self.finished.to_dict("records")
        }

    def run(self, number: int) -> Run:
        return edited_run(_run(workspace().root, self.comparison.item, number), (), state.glossary())


def pick_comparison(comparisons: Iterable[Comparison]) -> Shown:
    """The current comparison, with controls to pick another, to delete it, and to finish it."""
    saved = sorted(comparisons, key=lambda comparison: comparison.plan["created"], reverse=True)
    titles = {comparison.item: _title(comparison) for comparison in saved}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        item = inputs.select(t("Comparison"), titles, shared("comparison"))
        question = t("Delete this comparison and its fits? Those that you opened as runs are kept.")
        delete_button(KIND, item, question, disabled=work.is_busy("compare"))
    comparison = Comparison(workspace(), item)
    with show_errors():
        show_coverage(_subset(workspace().root, item))
    done = comparison.fits_done
    shown = Shown(comparison, _scores(workspace().root, item, comparison.plan["created"], done, comparison.failures()))
    _unfinished(shown)
    return shown


def scores_view(shown: Shown) -> None:
    summary = summarise(shown.finished)
    everything = inputs.toggle(t("All scores"), kept("all_scores"))
    table = readable(summary, list(SCORES) if everything else MAIN_SCORES)
    table = table.rename(columns={"Topics": "Number of topics"}).rename(columns=t)
    # Not st.dataframe, which would offer to sort these numbers as text.
    st.table(table[page_of(len(table), 40, "compared")].map(literal), hide_index=True)
    with st.container(horizontal=True):
        explain(
            t(
                "Mean ± standard deviation over seeds. NPMI and UMass rise when a topic's words occur together; read "
                "them with diversity, since copies of one good topic also score well. Lower perplexity predicts unseen "
                "posts better. Stability is the share of top words that come back with another seed, and has a "
                "spread from three seeds on. Seconds leave out the loading of libraries. A gap no larger than the "
                "spread may be chance."
            )
        )
        download_table(summary, table, "comparison", [t("Period"), t("Model")], shown.cautions)
        download_csv(shown.scores, "scores", t("Every fit"))
    for caution in shown.cautions:
        st.caption(literal(caution))


def curves_view(shown: Shown) -> None:
    summary, varied = summarise(shown.finished), results.varied_settings(shown.comparison)
    preset = PRESETS.get(shown.comparison.plan["preset"])
    labels = {name: s.label for model in summary["model"].unique() for name, s in variable_settings(model).items()}
    axes = {"topics": t("Number of topics"), **{name: t(labels[name]) for name in varied if name in labels}}
    offered = [name for name in SCORES if name in summary]
    usual = preset.coherence if preset else "npmi", "diversity", "perplexity", "stability"
    with st.container(horizontal=True):
        if "period" in summary:
            period = inputs.select(t("Period"), summary["period"].unique(), shown.slot("period"), width=200)
            summary = summary[summary["period"] == period]
        along, start = "topics", "topics" if summary["topics"].nunique() > 1 else list(axes)[len(axes) > 1]
        if len(axes) > 1:
            along = inputs.select(t("Along"), axes, shown.slot("along", start), width=260)
        titles = {name: t(SCORES[name].title) for name in offered}
        wanted = inputs.select_many(t("Scores"), titles, shown.slot("scores", usual))
    if NEED_DIVERSITY & set(wanted) and "diversity" not in wanted:
        wanted.insert(1, "diversity")
    advice = recommendations(summary) if along == "topics" else []
    with st.expander(t("Recommended numbers of topics")) if len(advice) > _MOST_REASONS else st.container():
        for item in advice:
            headline = t("{name}: {count} topics.", name=item.variant, count=item.topics)
            st.markdown(f"**{literal(headline)}** {literal(t(item.reason))}")
    if along == "topics" and not advice:
        st.caption(t("For a recommended number of topics, compare three numbers or more."))
    points = curves(summary, along, varied)
    if wanted and len(points):
        show_chart(
            score_curves(points, wanted, axes[along], {item.variant: item.topics for item in advice}, is_phone()),
            "score_curves",
            t(
                "Points are means over seeds, and bars one standard deviation. A ring marks a recommended number. "
                "Coherence always comes with diversity. Scores narrow the choice; read the topics before you settle."
            ),
            points.drop(columns=["x", "line"]),
        )
    for caution in shown.cautions:
        st.caption(literal(caution))


def fit_view(shown: Shown) -> None:
    titles = shown.fit_titles()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        number = inputs.select(t("Fit"), titles, shown.slot("fit"))
        if st.button(t("Open as a run"), help=t("Add this fit to the saved runs, with all their views.")):
            state.open_run(open_as_run(shown.comparison, number))
    run = shown.run(number)
    if others := results.other_seeds_of(shown.comparison, number):
        show_stability_table(run, others)
    else:
        names = {"topic": t("Topic"), "posts": t("Posts"), "words": t("Words")}
        st.dataframe(topic_table(run), hide_index=True, column_order=list(names), column_config=names)
        st.caption(t("To see how stable each topic is, compare with two seeds or more."))
    for note in run.info.notes:
        st.caption(literal(t(note)))


def side_by_side_view(shown: Shown | None) -> None:
    """Any two of this comparison's fits and the saved runs."""
    titles: dict[int | str, str] = dict(shown.fit_titles().items()) if shown else {}
    titles |= state.run_titles(workspace()).items()
    if len(titles) < 2:
        st.info(t("Two fits or saved runs are needed to set their topics side by side."))
        return
    first, second, *_ = titles
    starts = {"left": first, "right": _counterpart(shown.finished) if shown and len(shown.finished) > 1 else second}
    slot = shown.slot if shown else partial(kept_in, "side_by_side")
    runs: list[Any] = []
    for column, label, side in zip(st.columns(2), (t("Left"), t("Right")), starts, strict=True):
        with column:
            chosen = inputs.select(label, titles, slot(side, starts[side]))
        runs.append(shown.run(chosen) if shown and isinstance(chosen, int) else state.run(str(chosen)))
    table, number, text = side_by_side(*runs), st.column_config.NumberColumn, st.column_config.TextColumn
    columns: dict[str, Any] = {
        "first_topic": number(t("Left"), width=45),
        "first_words": text(t("Words"), width=380),
        "similarity": st.column_config.ProgressColumn(t("Similarity"), format="%.2f", max_value=1.0, width=110),
        "second_topic": number(t("Right"), width=45),
        "second_words": text(t("Words"), width=380),
        "shared_words": number(t("Shared"), width=55),
    }
    st.dataframe(
        table, hide_index=True, column_order=list(columns), column_config=columns, placeholder="", row_height=66
    )
    with st.container(horizontal=True):
        explain(
            t(
                "Topics are paired one to one so that the pairs are as alike as can be, and those left over come last. "
                "Similarity is 1 for the same words in the same proportions, and 0 for none in common. Shared counts "
                "the top 10 words that both have."
            )
        )
        download_table(table, table[list(columns)].round(2), "side_by_side", ["first_words", "second_words"])


def judges_view(shown: Shown) -> None:
    from topiclab.workflow.judging import StudyDesign

    st.write(t("Let people rate these topics blind. Each model is judged on its first seed, not its best."))
    names = results.first_seeds(shown.scores)
    chosen = inputs.select_many(t("Fits to judge"), names, shown.slot("to_judge", list(names)))
    design = settings_form(StudyDesign(), "compare.study", without=["emotion_posts", "edited"])
    topics = shown.finished.set_index("fit")["topics_found"][chosen].clip(upper=design.topics_per_run)
    with st.container(horizontal=True, vertical_alignment="center"):
        asked = st.button(t("Make the study"), type="primary", disabled=not chosen)
        st.caption(t("Each judge will see {count:,} topics.", count=int(topics.sum())))
    if asked:
        with st.spinner(t("Making the questions…")):
            hand_to_judges(shown.comparison, {fit: names[fit] for fit in chosen}, design.as_dict())
        go_to("judges")


def views(shown: Shown) -> dict[str, Any]:
    tabs = {
        t("Scores"): scores_view,
        t("Curves"): curves_view,
        t("One fit"): fit_view,
        t("Side by side"): side_by_side_view,
    }
    return tabs | ({t("Hand to judges"): judges_view} if is_owner() else {})


def _counterpart(finished: pd.DataFrame) -> int:
    """What one would first set beside the first fit: another model with as many topics."""
    first, others = finished.iloc[0], finished.iloc[1:]
    gap = (others["topics_found"] - first["topics_found"]).abs()
    ranked = others.assign(same=others["variant"] == first["variant"], gap=gap).sort_values(["same", "gap", "fit"])
    return int(ranked["fit"].iloc[0])


def _unfinished(shown: Shown) -> None:
    missing = shown.scores[shown.scores["error"] != ""]
    if missing.empty:
        return
    fits, failures = shown.comparison.plan["fits"], shown.comparison.failures()
    failed = missing[[fits[number - 1]["key"] in failures for number in missing["fit"]]]
    reasons = {reason: reason for reason in failures.values()}  # a table's cell has lost its template
    with st.container(horizontal=True, vertical_alignment="center"):
        counts = {"done": len(shown.finished), "all": len(shown.scores), "failed": len(failed)}
        st.warning(t("{done} of the {all} fits are done, and {failed} failed.", **counts))
        label = t("Go on") if len(failed) < len(missing) else t("Try again")
        if st.button(label, disabled=work.is_busy("compare")):
            work.start_job("compare", resume_task, comparison=shown.comparison.item, scheduler=named_scheduler())
    if len(failed):
        with st.expander(t("Why they failed"), expanded=shown.finished.empty):
            for error, alike in failed.groupby("error", sort=False):
                names = alike["period"] + " " + alike["variant"] if "period" in alike else alike["variant"]
                st.text(f"{', '.join(names.unique())} ({len(alike)}): {t(reasons.get(error, error))}")


def _title(comparison: Comparison) -> str:
    plan = comparison.plan
    models = ", ".join({fit["trial"]["model"]: None for fit in plan["fits"]})
    return t(
        "{name} · {fits} fits · {dataset} · {created:%Y-%m-%d %H:%M:%S}",
        name=t(PRESETS[plan["preset"]].title) if plan["preset"] in PRESETS else models,
        fits=len(plan["fits"]),
        dataset=plan["dataset"],
        created=datetime.fromisoformat(plan["created"]),
    )


@st.cache_data(max_entries=20, show_spinner=False)
def _scores(root: Path, item: str, created: str, done: int, failures: dict[str, str]) -> pd.DataFrame:
    return results.score_table(Comparison(Workspace(root), item))


@st.cache_resource(max_entries=2, show_spinner=False)
def _subset(root: Path, item: str) -> Subset:
    return Comparison(Workspace(root), item).subset


@st.cache_resource(max_entries=3, show_spinner=False)
def _run(root: Path, item: str, number: int) -> Run:
    return Comparison(Workspace(root), item).as_run(number)
