"""Each number in the methods is the run's, in both languages. A number that no claim here accounts for fails."""

import dataclasses
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import topiclab
from tests.models.test_every_model import every_model, fitted
from topiclab.curves.held import FLOOD_COPIES, FLOOD_SHARE
from topiclab.edits import Edit
from topiclab.export.methods import methods_of
from topiclab.export.quality import quality_section
from topiclab.export.references import REFERENCES, bibtex, cited_in, reference
from topiclab.export.surroundings import Surroundings
from topiclab.features.emotions.methods import ACCURACY
from topiclab.glossary import Glossary
from topiclab.language.prose import paragraph
from topiclab.language.translate import CHINESE, speaking
from topiclab.models.fusion.consensus import SEARCHES
from topiclab.workflow.edits import at_level, edited_run, split_edit
from topiclab.workflow.report import report_content

CITATION = r"[A-Z]\w+(?: et al\.| & \w+)?, \d{4}"
NUMBER = r"[-+]?\d+(?:[,.]\d+)*"
NAMES = r"2-means|top 10|95% score|at 5%|word2vec|Top2Vec|not as 1|\(1 − its share\) / 5|encoder \S+"
SETTINGS = {
    "α = #": "alpha",
    "β = #": "beta",
    "κ = #": "kappa",
    "λ = #": "spread",
    "regrouped every # sweeps": "regroup_every",
    "pilot fit of # sweeps": "pilot_sweeps",
    ", # sweeps": "sweeps",
    "#-dimensional": "dimensions",
    "also adds #": "promotion",
    "at most # iterations": "iterations",
    "at most # pseudo-documents": "pseudo_documents",
    "window of # time slices": "window_slices",
    "the last # windows": "history",
    "contribution factor of #": "contribution",
    "less similar than #": "new_below",
    "likelier than #": "prm_threshold",
    "cosine of # or more": "duplicate_cosine",
    "followed by up to #": "added_words",
    "# were asked for": "topics",
    "random seed #": "seed",
}


def claims_on(run):
    """The wording around numbers → their values, counted anew from the run's tables wherever those have them."""
    info, tables, before, now = run.info, run.fitted.result.tables, run.fitted.posts(), run.posts()
    corpus, distinct = run.fitted.corpus, int(run.fitted.corpus.is_original.sum())
    dates, fates = pd.to_datetime(before["time"]), Counter(before["left_out"])
    wordless = {why: count for why, count in fates.items() if why not in ("", "fits no topic")}
    yield from ((wording, [info.settings.get(name)]) for wording, name in SETTINGS.items())
    yield from ((f"{why}: #", [count]) for why, count in wordless.items())
    yield f"were # posts, dated {dates.min():%Y-%m-%d} to {dates.max():%Y-%m-%d}", [len(before)]
    yield "without a date (#)", [dates.isna().sum()]
    yield "fewer than # distinct", [info.preparation["min_posts"] or np.bincount(corpus.distinct.counts.indices).min()]
    yield "more than #% of the posts", [100 * info.preparation["max_post_share"]]
    yield "similarity # or more", [info.preparation["duplicate_similarity"]]
    yield "left out # post", [sum(wordless.values())]
    yield "Of the # posts with words", [with_words := len(before) - sum(wordless.values())]
    yield "duplicates (#)", [with_words - distinct]
    yield "fitted to # posts over a vocabulary of #", [distinct, len(corpus.vocabulary)]
    yield "number of topics was #", [run.fitted.result.post_topic.shape[1]]
    yield "each of # posts its", [before["topic"].count()]
    yield "fitted no topic (#)", [fates["fits no topic"]]
    for wording, name in ("NPMI of #", "npmi"), ("coherence of #", "umass"), ("diversity of #", "diversity"):
        yield wording, [info.scores[name]]
    yield f"topiclab {topiclab.__version__}", []
    yield "# searches", [SEARCHES]
    yield "global (#%)", [100 * info.settings.get("global_share", 0)]
    yield "over #% of the posts", [100 * max(1 / 4, 2 / (info.settings["topics"] or 1000))]
    if (trace := tables.get("convergence")) is not None:
        sweeps, values = trace["sweep"].tolist(), trace["log_likelihood"].tolist()
        yield "from # after sweep # to #", [values[0], sweeps[0], values[-1]]
        yield "by # after sweep #", [values[-1] - values[-2], sweeps[-2]]
    if (steady := tables.get("stability")) is not None:
        yield "#% of a topic's posts on average, and #%", 100 * steady["stability"].agg(["mean", "min"])
    if (tried := tables.get("topic_count")) is not None:
        yield "merged # candidate topics down to #", tried["topics"].iloc[[-1, 0]]
    if (clusters := tables.get("clusters")) is not None:
        posts, dimensions, least = clusters.loc[0, ["posts", "dimensions", "min_size"]]
        yield "# posts were clustered in # dimensions, with # neighbours", [posts, dimensions, min(30, posts // 10)]
        yield "cluster size of #", [least]
        yield "reduced to # dimensions", [dimensions]
    yield "This left # topic", [run.words()["topic"].nunique()]
    yield "hidden topics (#)", [before["topic"].count() - now["topic"].count()]


def check(text, claims):
    assert set(re.findall(CITATION, text)) <= REFERENCES.keys()
    text = re.sub(f"{CITATION}|{NAMES}", "", text)
    for wording, values in claims:
        pattern = re.escape(wording).replace(r"\#", f"({NUMBER})")
        for found in re.finditer(pattern, text):
            for said, value in zip(found.groups(), values, strict=True):
                rounding = 0.501 * 10 ** -len(said.partition(".")[2])
                assert float(said.replace(",", "")) == pytest.approx(value, abs=rounding), found[0]
        text = re.sub(pattern, "", text)
    assert not re.findall(r".{,30}\d.{,30}", text)


def check_chinese(chinese, english):
    numbers = (Counter(re.findall(NUMBER, text)) for text in (chinese, english))
    assert next(numbers) == next(numbers) and cited_in(chinese) == cited_in(english)
    assert not re.findall(r"\b(?:the|were|was|posts?|topics?|and)\b", chinese)


def said_of(run):
    return paragraph([*methods_of(run), *quality_section(run, [], [], None).methods])


@every_model
def test_every_model_before_and_after_edits(model):
    run = fitted(model)
    # Settings that differ from each other and from the usual ones, so that none can stand in for another.
    floats = [name for name in SETTINGS.values() if isinstance(run.info.settings.get(name), float)]
    odd = {name: round(run.info.settings[name] * (0.99 - place / 50), 4) for place, name in enumerate(floats)}
    run = dataclasses.replace(run, info=dataclasses.replace(run.info, settings=run.info.settings | odd))
    last = run.result.n_topics
    edits = [split_edit(run, 1), Edit("merge", (2, last)), Edit("hide", (1,)), Edit("rename", (2,), "A")]
    own = [(f"split topic {last + 1} off topic 1; merged topics 2 and {last}; hid topic 1", []), ("named #", [1])]
    for shown in run, edited_run(run, edits):
        check(english := said_of(shown), [*own, *claims_on(shown)])
        assert ("holds the posts of its parts" in english) == ("naive Bayes" in english) == bool(shown.edits)
        with speaking(CHINESE):
            check_chinese(said_of(shown), english)


def test_the_whole_methods_with_a_chosen_number_a_level_themes_and_other_seeds(planted_posts):
    frame = planted_posts(240)
    run = topiclab.fit(pd.concat([frame, frame.head(7), frame.head(2).assign(text="the of")]), seed=5)
    count = run.result.n_topics
    words = [list(run.topic_words(topic)) for topic in range(count)]
    seen = Surroundings(other_seeds=[words, words[1:]], events=[("2024-02-15", "")])
    broad = at_level(run, 3)
    run = edited_run(
        run, [*broad.edits, Edit("theme", tuple(broad.numbers[:2]), "Both")], Glossary({words[0][0]: "Shown"})
    )
    claims = [
        ("from the # fitted topics to #", [count, 3]),
        ("other seeds (#). On average #%", [2, 100 - 50 / count]),
        ("# of the # fitted", [count - 1, count]),
        *claims_on(run),
        ("grouped # topics into # theme", [2, 1]),
        ("form of # word", [1]),
        ("gave #% to #%", 100 * np.array(ACCURACY["learned"])),
        ("copies are #% of a period, and # or more", [100 * FLOOD_SHARE, FLOOD_COPIES]),
    ]
    english, chinese = (" ".join(report_content(run, seen=seen, language=own).methods) for own in ("en", "zh"))
    check(english, claims)
    check_chinese(chinese, english)
    for fact in ("It chose the number", "model-labelled", "word list was not used", "No judges", "are unchecked"):
        assert fact in english


@pytest.mark.parametrize(("model", "doi"), [("weighted-lda", "10.3934/QFE.2018.2.279"), ("psolda", "wujns/2021266464")])
def test_sources_are_credited(model, doi):
    cited = cited_in(said_of(fitted(model)))
    assert doi in bibtex(cited) and any(doi in reference(citation) for citation in cited)


def test_the_scorers_accuracy_is_the_one_that_the_manual_reports():
    manual = (Path(__file__).parents[2] / "docs" / "emotions.md").read_text("utf-8")
    right = [int(percent) / 100 for percent in re.findall(r"\| (\d+)% \|", manual)]
    assert len(right) == 4 and (min(right), max(right)) == ACCURACY["learned"]
    assert "right on {:.0%} to {:.0%}".format(*ACCURACY["lexicon"]) in manual


def test_a_reference_in_both_forms():
    assert reference("Lee & Seung, 1999") == (
        "Lee, D. D., & Seung, H. S. (1999). Learning the parts of objects by non-negative matrix factorization. "
        "Nature, 401(6755), 788–791."
    )
    text = bibtex(REFERENCES)
    assert len(set(re.findall(r"^@\w+\{(\w+),$", text, re.M))) == len(REFERENCES)
    assert text.count("{") == text.count("}") and not re.search(r"[^\\][#&_]", text)
    assert "author = {Huang, B. and others}" in text and "pages = {788--791}" in text
