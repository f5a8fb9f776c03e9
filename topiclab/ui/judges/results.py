"""A study's results, which follow the answers as they come."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from topiclab.features.coding.checks import EMOTION_SCHEME
from topiclab.features.judging.charts import precision_bars
from topiclab.features.judging.measures import DEPTHS
from topiclab.features.judging.results import raw_answers, study_results
from topiclab.features.judging.study import Study
from topiclab.language.translate import t
from topiclab.ui.emotions.emotion_state import lexicon_title
from topiclab.ui.shares.basis import link_to
from topiclab.ui.shell import inputs, state
from topiclab.ui.shell.inputs import kept
from topiclab.ui.shell.plain import literal
from topiclab.ui.widgets.charts import explain, show_chart
from topiclab.ui.widgets.downloads import download, download_csv

Tables = Mapping[str, pd.DataFrame]


def results(study: Study) -> None:
    _follow(study, study.revision())
    tables = study_results(study)
    judges = tables["judges"]
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            t(
                "{finished} of {judges} judges have finished. The results follow their answers as they come.",
                finished=(judges["answered"] + judges["skipped"] == judges["items"]).sum(),
                judges=len(judges),
            )
        )
        download(t("Raw answers"), partial(raw_answers, study), "answers.csv")
    if judges["answered"][judges["counted"]].any():
        if "summary" in tables:
            _precision(tables)
        if "comparison" in tables:
            _comparison(tables["comparison"])
        if "intrusion" in tables:
            _intrusion(tables["intrusion"])
        if "lexicon" in tables:
            _lexicon(tables, study.facts["lexicon"])
        _agreement(tables["agreement"])
    _judges(judges)


@st.fragment(run_every=3)
def _follow(study: Study, shown: object) -> None:
    if study.revision() != shown:
        st.rerun()


def _precision(tables: Tables) -> None:
    summary, precision, topics = tables["summary"], tables["precision"], tables["topics"]
    st.subheader(t("Precision"))
    columns = {
        t("Model"): summary["model"],
        **{f"P@{n}": _ranges(summary, f"p{n}", f"p{n}_") for n in DEPTHS},
        t("Uninterpretable"): _fractions(summary["uninterpretable"], summary["topics_judged"]),
        t("Number of judges"): summary["judges"],
        t("Ratings"): summary["ratings"],
    }
    how = t(
        "P@n is the share of right words among a topic's first n, with a topic that a judge calls bad as 0. In "
        "brackets is the 95% interval. A topic is uninterpretable if more than half of its judges call it bad. "
        "Skipped questions and unknown words count neither way."
    )
    _show(columns, summary, "summary", how)
    ways = {"all": t("All topics, bad ones as 0"), "good": t("Good topics only")}
    chosen = precision[precision["over"] == inputs.buttons(t("Count"), ways, kept("precision.over"))]
    how = t(
        "The taller the bar, the more of a topic's words belong to it; the whiskers are 95% intervals. Counting good "
        "topics only flatters a model that has many bad ones."
    )
    show_chart(precision_bars(chosen), "precision", how, precision)
    with st.expander(t("The figures behind the bars")):
        names = {"topics": t("Number of topics"), "judges": t("Number of judges")}
        names |= {"ratings": t("Ratings"), "marked_words": t("Words marked")}
        columns = {t("Model"): chosen["model"], "n": chosen["n"], "P@n": _ranges(chosen, "precision")}
        st.dataframe(pd.DataFrame(columns | {title: chosen[name] for name, title in names.items()}), hide_index=True)
    with st.expander(t("Each topic")):
        columns = {
            t("Model"): topics["model"],
            t("Topic"): topics["topic"],
            t("Uninterpretable"): np.where(topics["uninterpretable"], "✗", ""),
            t("Called bad"): _fractions(topics["called_bad"], topics["verdicts"]),
            **{f"P@{n}": _ranges(topics, f"p{n}", f"p{n}_") for n in DEPTHS},
            t("Ratings"): topics["p20_ratings"],
            t("Words"): state.displayed(topics["words"]),
        }
        _show(columns, topics, "judged_topics", t("Intervals are over judges, and absent where all gave one score."))


def _comparison(table: pd.DataFrame) -> None:
    st.subheader(t("Model against model"))
    measures = {measure: _question(measure) for measure in table["measure"].unique()}
    measure = inputs.select(t("Measure"), measures, kept("judged_measure", "precision@10"), width=260)
    rows = table[table["measure"] == measure]
    columns = {
        t("First"): rows["first"],
        t("Second"): rows["second"],
        t("Difference"): _ranges(rows, "difference", style="+.1%"),
        t("p (Holm)"): ["<0.001" if p < 0.001 else _number(p, ".3f") for p in rows["p_holm"]],
        t("Judges with the first ahead"): _fractions(rows["first_ahead"], rows["judges"]),
    }
    how = t(
        "The first model's score less the second's, in percentage points, among the judges who rated both. If the "
        "interval holds 0, the study does not show which is better."
    )
    _show(columns, table, "comparison", how)


def _intrusion(table: pd.DataFrame) -> None:
    st.subheader(t("Intrusion"))
    columns = {
        t("Task"): table["task"].map(_question),
        t("Model"): table["model"],
        t("Intruders found"): _ranges(table, "score"),
        t("By chance"): [_number(chance, ".1%") for chance in table["chance"]],
        t("Right answers"): _fractions(table["found"], table["answers"]),
        t("Questions"): table["items"],
        t("Topic log odds"): [_number(odds, ".2f") for odds in table["log_odds"]],
    }
    how = t("The more often judges find the intruder, the clearer the topics. Log odds are better the nearer to 0.")
    _show(columns, table, "intrusion", how)


def _lexicon(tables: Tables, checked: Mapping[str, str]) -> None:
    st.subheader(t("The lexicon against the judges"))
    summary, emotions, confusion = tables["lexicon"], tables["lexicon_emotions"], tables["lexicon_confusion"]
    with st.container(horizontal=True):
        st.metric(t("Macro F1"), _number(summary["macro_f1"].item(), ".2f"))
        st.metric(t("Accuracy"), _ranges(summary, "accuracy", style=".0%")[0])
    counts = t(
        "The lexicon '{name}' on {scored:,} posts from {dataset}. Not scored: {tied:,} on which the judges are tied, "
        "and {unanswered:,} that nobody has answered.",
        **{**checked, "name": lexicon_title(checked["name"])},
        **summary.to_dict("records")[0],
    )
    st.caption(literal(counts))
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(
            t(
                "These are its labels from before any check. The judges' answers also count as checks of these posts: "
                "they teach the labels, and correct the shares on every page."
            )
        )
        link_to("check", EMOTION_SCHEME.id)
    columns = {
        t("Judges say"): emotions["emotion"].map(t),
        **{t(name): confusion[name] for name in emotions["emotion"]},
        t("Posts"): emotions["by_judges"],
        t("F1"): [_number(f1, ".2f") for f1 in emotions["f1"]],
    }
    how = t(
        "Rows are the emotion that most judges gave, and columns the lexicon's: they agree on the diagonal. An F1 "
        "that rests on a handful of posts says little."
    )
    _show(columns, emotions.join(confusion.drop(columns="judges_say").add_prefix("lexicon_says_")), "lexicon", how)


def _agreement(table: pd.DataFrame) -> None:
    st.subheader(t("Agreement"))
    columns = {
        t("Question"): table["question"].map(_question),
        t("Krippendorff's alpha"): _ranges(table, "alpha", style=".2f"),
        t("Units with two or more answers"): table["units"],
        t("Answers"): table["values"],
    }
    how = t(
        "Alpha is 1 if judges always agree and 0 if they agree only as often as chance would have it. It can be low "
        "though they mostly agree, if nearly all answers are the same, and it is undefined if all are."
    )
    _show(columns, table, "agreement", how)


def _judges(table: pd.DataFrame) -> None:
    st.subheader(t("Each judge"))
    columns = {
        t("Judge"): table["judge"],
        t("Done"): (table["answered"] + table["skipped"]) / table["items"],
        t("Answered"): _fractions(table["answered"], table["items"]),
        t("Skipped"): table["skipped"],
        t("Counted"): table["counted"],
    }
    for name in (column.removesuffix("_pairs") for column in table if column.endswith("_pairs")):
        columns[_question(name)] = [
            t("{share:.0%} of {pairs:,.0f}", share=share, pairs=pairs) if pairs > 0 else "–"
            for share, pairs in zip(table[name], table[f"{name}_pairs"], strict=True)
        ]
    how = t("Under each question is the share of the other judges' answers that equal this judge's.")
    _show(columns, table, "judges", how, {t("Done"): st.column_config.ProgressColumn(format="percent", max_value=1)})


def _show(columns: Mapping[str, Any], data: pd.DataFrame, name: str, how: str, config: Any = None) -> None:
    st.dataframe(pd.DataFrame(columns), hide_index=True, column_config=config)
    with st.container(horizontal=True):
        explain(how)
        download_csv(data, name)


def _question(name: str) -> str:
    titles = {
        "topic_verdict": t("Good or bad"),
        "word_mark": t("Right or wrong word"),
        "word_intrusion": t("Word intrusion"),
        "topic_intrusion": t("Topic intrusion"),
        "emotion": t("Emotion"),
    }
    return titles.get(name, name)


def _ranges(table: pd.DataFrame, column: str, prefix: str = "", style: str = ".1%") -> list[str]:
    return [
        _number(value, style) + ("" if np.isnan(low) else f" [{low:{style}}, {high:{style}}]".replace("%", ""))
        for value, low, high in zip(table[column], table[prefix + "low"], table[prefix + "high"], strict=True)
    ]


def _number(value: float, style: str) -> str:
    return "–" if np.isnan(value) else format(value, style)


def _fractions(parts: pd.Series, wholes: pd.Series) -> list[str]:
    return [t("{part:,} of {whole:,}", part=part, whole=whole) for part, whole in zip(parts, wholes, strict=True)]
