"""The methods section of a report, from the run's own settings, edits and counts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from topiclab.edits import EditedTopics
from topiclab.grouping import Grouping
from topiclab.language.prose import counted, listed
from topiclab.models import model_of
from topiclab.models.methods import C_TF_IDF, MARKING
from topiclab.periods import stray_dates
from topiclab.run import Run
from topiclab.text import Preparation
from topiclab.text.chinese import HAS_HAN
from topiclab.text.subset import Subset, conditions


def methods_of(run: Run) -> list[str]:
    """Paragraphs on the posts and their preparation, on the model and its scores, and on any edits."""
    preparation = Preparation().changed(run.info.preparation)
    paragraphs = [*_posts(run, preparation), *_words(run, preparation)], _model(run), _edits(run)
    return [text for sentences in paragraphs if (text := " ".join(sentences))]


def date_span(times: np.ndarray) -> str:
    days = times[~np.isnat(times)].astype("datetime64[D]")
    return f"{days.min()} to {days.max()}" if len(days) else ""


def _posts(run: Run, preparation: Preparation) -> Iterator[str]:
    dataset, stray = run.dataset, stray_dates(run.dataset.times)
    yield f"The data were {counted(len(dataset), 'post')}" + (
        f", dated {date_span(dataset.times[~stray])}." if dataset.is_dated else "."
    )
    if stray.any():
        yield f"That leaves out the dates of {counted(int(stray.sum()), 'post')}, which lie far from all the others."
    if skipped := sum(dataset.skipped.values()):
        yield f"Rows of the source that held no post ({skipped:,}) are not counted."
    if chosen := conditions(preparation):
        yield f"Only a subset was studied: the {counted(len(Subset.of(run)), 'post')} {chosen}."


def _words(run: Run, preparation: Preparation) -> Iterator[str]:
    p, corpus = preparation, run.fitted.corpus
    is_chinese = any(map(HAS_HAN.search, corpus.vocabulary[:200]))
    holders = np.bincount(corpus.distinct.counts.indices)
    least = p.min_posts or int(holders[holders > 0].min())
    yield "Links, handles and platform leftovers were removed."
    stop_lists = {"topiclab's lists": p.built_in_stop_words, f"a list of {len(p.stop_words):,}": p.stop_words}
    steps = {
        "of a repost only the user's own comment was read": p.reposts == "own",
        "traditional characters were converted to simplified ones": is_chinese and p.simplified,
        f"Chinese was segmented with {p.segmenter}": is_chinese,
        f"only Chinese {listed(p.parts_of_speech.split('-'))} were kept": p.parts_of_speech != "all",
        "the text was put in lower case" + ", but for names such as WHO and US" * p.keep_names: True,
        f"{counted(len(p.dictionary), 'term')} from the analyst's dictionary stayed whole": p.dictionary,
        f"{counted(len(p.synonyms), 'set')} of synonyms counted as one word each": p.synonyms,
        "hashtags were " + {"words": "read as words", "whole": "kept whole", "drop": "dropped"}[p.hashtags]: True,
        "English words were stemmed": p.stemming,
        "the inflected forms of an English word counted as one": p.word_forms and not p.stemming,
        "numbers were dropped": not p.numbers,
        f"stop words were removed ({' and '.join(n for n, used in stop_lists.items() if used)})": any(
            stop_lists.values()
        ),
        "words that often occur side by side were joined into phrases": p.phrases,
        f"words in fewer than {least} distinct posts were dropped": least > 1,
        f"words in more than {p.max_post_share * 100:g}% of them were dropped": p.max_post_share < 1,
    }
    done = "; ".join(step for step, applies in steps.items() if applies)
    yield f"{done[0].upper()}{done[1:]}."
    if reasons := [f"{reason}: {len(rows):,}" for reason, rows in corpus.left_out.items()]:
        yield f"This left out {counted(len(run.dataset) - len(corpus), 'post')} ({'; '.join(reasons)})."
    distinct = int(corpus.is_original.sum())
    if copies := len(corpus) - distinct:
        near = f"exact or near (similarity {p.duplicate_similarity:g} or more)" if p.duplicates == "near" else "exact"
        yield (
            f"Of the {len(corpus):,} posts with words, the {near} duplicates ({copies:,}) took no part in the fit; "
            "each got the topic of the post that it repeats, and counts in all shares."
        )
    if floods := corpus.learned.get("flood_copies"):
        yield f"So that floods of copies could form topics, {floods:,} other copies of them counted as distinct posts."
    yield f"The model was fitted to {counted(distinct, 'post')} over a vocabulary of {counted(corpus.n_words, 'word')}."


def _model(run: Run) -> Iterator[str]:
    info, result = run.info, run.fitted.result
    model = model_of(info)
    yield model.methods_behind(result)
    asked = model.topics
    chosen = "chosen by the model" if asked is None else "set by the analyst" if asked == info.topics else ""
    each = " in each window" if model.has_windows else ""
    how = chosen or f"{asked:,} were asked for{each}"
    yield f"The number of topics was {info.topics:,} ({how}), and the random seed {model.seed}."
    outliers = len(run.corpus) - int(result.sizes.sum())
    yield "Each post was counted under its largest topic" + (
        f", and {counted(outliers, 'post')} that fitted no topic under none." if outliers else "."
    )
    scores = {
        "npmi": "a mean NPMI of {:.3f} (Bouma, 2009)",
        "umass": "a mean UMass coherence of {:.1f} (Mimno et al., 2011)",
        "diversity": "a diversity of {:.2f}",
    }
    if known := [text.format(score) for name, text in scores.items() if (score := info.scores.get(name)) is not None]:
        yield f"Over each fitted topic's top 10 words, on the distinct posts, the topics have {listed(known)}."
    if (perplexity := info.scores.get("perplexity")) is not None:
        yield f"Fitted again without a tenth of the posts, the model has a perplexity of {perplexity:,.1f} on those."
    if (agreement := info.scores.get("nmi")) is not None:
        yield f"Normalised mutual information with the known categories is {agreement:.3f}."
    yield f"The analysis used topiclab {info.versions.get('topiclab', '')}."


def _level(run: Run, grouping: Grouping) -> Iterator[str]:
    fitted, level = run.info.topics, grouping.level
    if level == fitted:
        return
    change = f"Without a new fit, the analyst changed the level from the {counted(fitted, 'fitted topic')} to {level:,}"
    if level < fitted:
        yield (
            f"{change}. Topics were joined two at a time, by the cosine between the means of their posts' vectors, "
            "with small topics favoured."
        )
    else:
        yield (
            f"{change}. Topics were divided one at a time, those with the most distinct sides first: 2-means on the "
            "posts' vectors found two sides, and a naive Bayes classifier trained on those placed each post."
        )
    yield "The scores above are those of the fitted topics."


def _regroupings(grouping: Grouping) -> Iterator[str]:
    """Those that made the topics as they now are."""
    for before, after in grouping.regroupings_in_force():
        numbers = listed(sorted(topic.number for topic in before))
        yield f"merged topics {numbers}" if len(after) == 1 else f"split topic {after[1].number} off topic {numbers}"
    if hidden := sorted(grouping.hidden):
        yield f"hid topic{'s' * (len(hidden) > 1)} {listed(hidden)}"


def _edits(run: Run) -> Iterator[str]:
    if run.topics:
        yield from _changed_topics(run, run.topics)
    if run.glossary.is_used:
        yield f"The analyst's glossary gives the displayed form of {counted(len(run.glossary.entries), 'word')}."


def _changed_topics(run: Run, topics: EditedTopics) -> Iterator[str]:
    yield from _level(run, topics.grouping)
    if steps := "; ".join(_regroupings(topics.grouping)):
        yield f"After the fit, the analyst {steps}. This left {counted(run.result.n_topics, 'topic')}."
    if hidden := int(topics.hidden_posts.sum()):
        yield f"The posts of hidden topics ({hidden:,}) are in no topic's or theme's share."
    if topics.regrouped:
        ranking = C_TF_IDF if run.fitted.result.name_words is None else MARKING
        yield f"The words of merged and split topics were ranked anew by {ranking}."
    if named := sum(map(bool, run.names)):
        yield f"The analyst named {counted(named, 'topic')}."
    givers = [giver for giver in topics.grouping.themes().values() if giver.theme]
    for is_proposed, sentence in {
        False: "The analyst grouped {} into {}.",
        True: "A broader level of the tree of topics grouped {} into {}, named by their words.",
    }.items():
        if themes := [giver.theme for giver in givers if giver.theme_is_proposed == is_proposed]:
            yield sentence.format(counted(len(themes), "topic"), counted(len(set(themes)), "theme"))
