"""What a comparison has found so far."""

from __future__ import annotations

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import pandas as pd

from topiclab.features.experiments.stability import Topics, topic_stability
from topiclab.features.experiments.store import Comparison
from topiclab.features.experiments.summary import SCORES, variant_name
from topiclab.language.message import Message
from topiclab.models import registry
from topiclab.text import Preparation

NOT_YET = Message("Not fitted yet.")


def score_table(comparison: Comparison) -> pd.DataFrame:
    """A row per fit, finished or not. A score that no fit has is left out."""
    plan, failures = comparison.plan, comparison.failures()
    done = {n: found for n, fit in enumerate(plan["fits"], 1) if (found := comparison.summary(fit["key"]))}
    peers, varied, rows = _peers(comparison), varied_settings(comparison), []
    for number, fit in enumerate(plan["fits"], 1):
        trial = fit["trial"]
        row = {
            "fit": number,
            "period": trial["period"],
            "model": trial["model"],
            "variant": variant_name(trial["model"], trial["varied"]),
            **{name: _shown(trial["varied"].get(name, "")) for name in varied},
            "topics": trial["settings"].get("topics"),
            "seed": trial["settings"]["seed"],
        }
        if number in done:
            (info, words), others = done[number], [done[peer][1] for peer in peers[number] if peer in done]
            row |= {**info.scores, "topics_found": info.topics, "seconds": info.seconds["fit"]}
            row["stability"] = topic_stability(words, others).mean() if others else None
            row["notes"] = " ".join(info.notes)
        else:
            row["error"] = failures.get(fit["key"], NOT_YET)
        rows.append(row)
    table = pd.DataFrame(rows)
    scores = [name for name in SCORES if name in table and table[name].notna().any()]
    period = ["period"] if table["period"].any() else []
    facts = ["fit", *period, "model", "variant", *varied, "topics", "seed", "topics_found"]
    table = table.reindex(columns=[*facts, *scores, "notes", "error"])
    texts = {name: table[name].astype("str").fillna("") for name in ("notes", "error")}
    return table.assign(**texts).astype({"topics": "Int64", "topics_found": "Int64", **dict.fromkeys(scores, float)})


def varied_settings(comparison: Comparison) -> list[str]:
    return list({name: None for fit in comparison.plan["fits"] for name in fit["trial"]["varied"]})


def cautions(comparison: Comparison, scores: pd.DataFrame) -> Iterator[str]:
    """What a reader of the scores must know."""
    without = [name for name in scores["model"].unique() if not registry()[name].defaults.has_likelihood]
    if "perplexity" in scores and without:
        yield Message(
            "{models}: no likelihood of their own. The perplexity shown is that of their topics' word frequencies, "
            "used as LDA's would be."
        ).format(models=", ".join(without))
    if "period" in scores or set(varied_settings(comparison)) & set(Preparation().as_dict()):
        yield Message(
            "Each period, and each way of preparing the text, has its own posts and words. Scores can be compared "
            "within one, but perplexity and coherence not between two."
        )
    if undated := comparison.plan["undated"]:
        yield Message("{count:,} posts have no date, and are in no period.").format(count=undated)


def other_seeds_of(comparison: Comparison, number: int) -> list[Topics]:
    keys = [comparison.plan["fits"][peer - 1]["key"] for peer in _peers(comparison)[number]]
    return [words for _, words in filter(None, map(comparison.summary, keys))]


def first_seeds(scores: pd.DataFrame) -> dict[int, str]:
    """For judges: one finished fit of each kind by its number, named by what tells it from the others.

    It is the first seed, not the best, which would flatter the models that vary most.
    """
    fits = scores[scores["error"] == ""].sort_values(["seed", "fit"])
    fits = fits.drop_duplicates([name for name in ("period", "variant", "topics") if name in fits]).sort_values("fit")
    counts = " K=" + fits["topics_found"].astype(str) + fits["topics"].isna().map({True: " (auto)", False: ""})
    names = fits["variant"] + (counts if fits["topics"].nunique(dropna=False) > 1 else "")
    return dict(zip(fits["fit"], fits["period"] + " " + names if "period" in fits else names, strict=True))


def _peers(comparison: Comparison) -> dict[int, Sequence[int]]:
    """For each fit, those that differ from it in their seed alone."""
    groups = defaultdict(list)
    for number, fit in enumerate(comparison.plan["fits"], 1):
        trial = fit["trial"]
        groups[json.dumps([trial | {"settings": trial["settings"] | {"seed": 0}}])].append(number)
    return {number: [peer for peer in group if peer != number] for group in groups.values() for number in group}


def _shown(value: Any) -> str:
    return "auto" if value is None else str(value)
