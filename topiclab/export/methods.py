"""The methods section of a report, from the run's own settings, edits and counts."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from topiclab.dataset import NOT_SAMPLED, Dataset
from topiclab.edits import EditedTopics
from topiclab.features.proposals.credit import credit, named_by_models
from topiclab.grouping import Grouping
from topiclab.language.message import Message
from topiclab.language.prose import clauses, counted, listed, paragraph
from topiclab.language.translate import t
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
    paragraphs = [*_posts(run, preparation), *_words(run, preparation), *_fitted(run, preparation)], _model(run)
    return list(filter(None, map(paragraph, (*paragraphs, _edits(run)))))


def date_span(times: np.ndarray) -> str:
    days = times[~np.isnat(times)].astype("datetime64[D]")
    return t("{first} to {last}", first=days.min(), last=days.max()) if len(days) else ""


def _posts(run: Run, preparation: Preparation) -> Iterator[str]:
    dataset, stray = run.dataset, stray_dates(run.dataset.times)
    posts = counted(len(dataset), "post")
    if dataset.not_held:
        yield from _taken_from(dataset)
    if dataset.is_dated:
        yield t("The data were {posts}, dated {dates}.", posts=posts, dates=date_span(dataset.times[~stray]))
    else:
        yield t("The data were {posts}.", posts=posts)
    if count := int(stray.sum()):
        yield t("That leaves out the dates of {posts}, which lie far from the others.", posts=counted(count, "post"))
    if dataset.is_dated and (count := int(np.isnat(dataset.times).sum())):
        yield t("Posts without a date ({count:,}) are in no period.", count=count)
    if skipped := sum(dataset.skipped.values()):
        yield t("Rows of the source that held no post ({count:,}) are not counted.", count=skipped)
    if (chosen := conditions(preparation)) and dataset.not_held and len(Subset.of(run)) == len(dataset):
        yield t("The subset was the posts {conditions}.", conditions=chosen)
    elif chosen:
        posts = counted(len(Subset.of(run)), "post")
        yield t("Only a subset was studied: the {posts} {conditions}.", posts=posts, conditions=chosen)


def _taken_from(dataset: Dataset) -> Iterator[str]:
    """Of a large file."""
    total, wanted = len(dataset) + sum(dataset.not_held.values()), len(dataset) + dataset.not_held.get(NOT_SAMPLED, 0)
    yield t("The source held {posts}.", posts=counted(total, "post"))
    if wanted < total:
        yield t("A chosen subset held {count:,} of them.", count=wanted)
    if dataset.is_sample:
        yield t("A simple random sample of these was drawn, and every count and share here is that of the sample.")


def _words(run: Run, p: Preparation) -> Iterator[str]:
    corpus = run.fitted.corpus
    is_chinese = any(map(HAS_HAN.search, corpus.vocabulary[:200]))
    holders = np.bincount(corpus.distinct.counts.indices)
    least = p.min_posts or int(holders[holders > 0].min())
    hashtags = {
        "words": t("hashtags were read as words"),
        "whole": t("hashtags were kept whole"),
        "drop": t("hashtags were dropped"),
    }
    steps = {
        t("Links, handles and platform leftovers were removed"): True,
        t("of a repost only the user's own comment was read"): p.reposts == "own",
        t("traditional characters were converted to simplified ones"): is_chinese and p.simplified,
        t("Chinese was segmented with {segmenter}", segmenter=p.segmenter): is_chinese,
        t("of Chinese words, only {kinds} were kept", kinds=t(p.parts_of_speech)): p.parts_of_speech != "all",
        t("the text was put in lower case"): not p.keep_names,
        t("the text was put in lower case, but for names such as WHO and US"): p.keep_names,
        t("{terms} from the analyst's dictionary stayed whole", terms=counted(len(p.dictionary), "term")): p.dictionary,
        t("{sets} of synonyms counted as one word each", sets=counted(len(p.synonyms), "set")): p.synonyms,
        hashtags[p.hashtags]: True,
        t("English words were stemmed"): p.stemming,
        t("the inflected forms of an English word counted as one"): p.word_forms and not p.stemming,
        t("numbers were dropped"): not p.numbers,
        t("topiclab's stop words were removed"): p.built_in_stop_words,
        t("the analyst's stop words ({count:,}) were removed", count=len(p.stop_words)): p.stop_words,
        t("words that often occur side by side were joined into phrases"): p.phrases,
        t("words in fewer than {least} distinct posts were dropped", least=least): least > 1,
        t("words in more than {share:g}% of the posts were dropped", share=p.max_post_share * 100): (
            p.max_post_share < 1
        ),
    }
    yield t("{steps}.", steps=clauses(step for step, applies in steps.items() if applies))


def _fitted(run: Run, preparation: Preparation) -> Iterator[str]:
    corpus = run.fitted.corpus
    if reasons := [t("{reason}: {count:,}", reason=t(why), count=len(rows)) for why, rows in corpus.left_out.items()]:
        posts = counted(len(run.dataset) - len(corpus), "post")
        yield t("This left out {posts} ({reasons}).", posts=posts, reasons=clauses(reasons))
    distinct = int(corpus.is_original.sum())
    if copies := len(corpus) - distinct:
        near = t("exact or near (similarity {least:g} or more) duplicates", least=preparation.duplicate_similarity)
        yield t(
            "Of the {posts:,} posts with words, the {duplicates} ({copies:,}) took no part in the fit; each got the "
            "topic of the post that it repeats, and is counted in that topic's size.",
            posts=len(corpus),
            duplicates=near if preparation.duplicates == "near" else t("exact duplicates"),
            copies=copies,
        )
    if floods := corpus.learned.get("flood_copies"):
        yield t(
            "So that floods of copies could form topics, {count:,} other copies of them counted as distinct posts.",
            count=floods,
        )
    posts, words = counted(distinct, "post"), counted(corpus.n_words, "word")
    yield t("The model was fitted to {posts} over a vocabulary of {words}.", posts=posts, words=words)


def _model(run: Run) -> Iterator[str]:
    info, result = run.info, run.fitted.result
    model = model_of(info)
    yield model.methods_behind(result)
    if model.topics is None:
        how = Message("chosen by the model")
    elif model.has_windows:
        how = Message("{asked:,} were asked for in each window")
    elif model.topics != info.topics:
        how = Message("{asked:,} were asked for")
    else:
        how = Message("set before the fit, which did not test it")
    yield t("The number of topics was {count:,} ({how}).", count=info.topics, how=t(how, asked=model.topics))
    if model.topics is None:
        yield model.count_methods(result)
    yield t("The fit gave each of {posts} its largest topic.", posts=counted(placed := int(result.sizes.sum()), "post"))
    if outliers := len(run.corpus) - placed:
        yield t("Posts that fitted no topic ({count:,}) are in no topic's share.", count=outliers)
    scores = {
        "npmi": Message("a mean NPMI of {score:.3f} (Bouma, 2009)"),
        "umass": Message("a mean UMass coherence of {score:.1f} (Mimno et al., 2011)"),
        "diversity": Message("a diversity of {score:.2f}"),
    }
    if known := [t(text, score=score) for name, text in scores.items() if (score := info.scores.get(name)) is not None]:
        yield t(
            "Over their top 10 words, on the distinct posts, the fitted topics have {scores}.", scores=listed(known)
        )
    if (score := info.scores.get("perplexity")) is not None:
        yield t(
            "Fitted again without a tenth of the posts, the model has a perplexity of {score:,.1f} on those.",
            score=score,
        )
    if (score := info.scores.get("nmi")) is not None:
        yield t("Normalised mutual information with the known categories is {score:.3f}.", score=score)
    version = info.versions.get("topiclab", "")
    yield t("The analysis used topiclab {version}, with the random seed {seed}.", version=version, seed=model.seed)


def _level(run: Run, grouping: Grouping) -> Iterator[str]:
    fitted, level = run.info.topics, grouping.level
    if level == fitted:
        return
    topics = counted(fitted, "fitted topic")
    yield t(
        "Without a new fit, the analyst changed the level from the {topics} to {level:,}.", topics=topics, level=level
    )
    if level < fitted:
        yield t(
            "Topics were joined two at a time, by the cosine between the means of their posts' vectors, with small "
            "topics favoured."
        )
    else:
        yield t("Topics were divided one at a time, those with the most distinct sides first.")


def _regroupings(grouping: Grouping) -> Iterator[str]:
    """Those that made the topics as they now are."""
    for before, after in grouping.regroupings_in_force():
        numbers = listed(sorted(topic.number for topic in before))
        if len(after) == 1:
            yield t("merged topics {numbers}", numbers=numbers)
        else:
            yield t("split topic {new} off topic {old}", new=after[1].number, old=numbers)
    if hidden := sorted(grouping.hidden):
        yield t("hid topic{s} {numbers}", s="s" * (len(hidden) > 1), numbers=listed(hidden))


def _regrouped_posts(run: Run, grouping: Grouping) -> Iterator[str]:
    """Where they are counted, which need not be under the largest of the shares that edits leave them."""
    sizes, level = {len(after) for _, after in grouping.regroupings_in_force()}, grouping.level
    if 1 in sizes or level < run.info.topics:
        yield t("A merged topic holds the posts of its parts: no post was assigned anew.")
    if 2 in sizes or level > run.info.topics:
        yield t(
            "To split a topic, 2-means on its posts' vectors found two sides, and a naive Bayes classifier trained on "
            "those placed each of its posts."
        )


def _edits(run: Run) -> Iterator[str]:
    if run.topics:
        yield from _changed_topics(run, run.topics)
    if run.glossary.is_used:
        words = counted(len(run.glossary.entries), "word")
        yield t("The analyst's glossary gives the displayed form of {words}.", words=words)
    yield from credit(run)


def _changed_topics(run: Run, topics: EditedTopics) -> Iterator[str]:
    yield from _level(run, topics.grouping)
    if steps := clauses(_regroupings(topics.grouping)):
        left = counted(run.result.n_topics, "topic")
        yield t("After the fit, the analyst {steps}. This left {topics}.", steps=steps, topics=left)
    yield from _regrouped_posts(run, topics.grouping)
    if hidden := int(topics.hidden_posts.sum()):
        yield t("The posts of hidden topics ({count:,}) are in no topic's or theme's share.", count=hidden)
    if topics.regrouped:
        ranking = C_TF_IDF if run.fitted.result.name_words is None else MARKING
        yield t("The words of merged and split topics were ranked anew by {ranking}.", ranking=ranking)
    if topics.regrouped or topics.hidden:
        yield t("The model's scores and checks are those of the topics as they were fitted.")
    if named := sum(map(bool, run.names)) - named_by_models(run).total():
        yield t("The analyst named {topics}.", topics=counted(named, "topic"))
    givers = [giver for giver in topics.grouping.themes().values() if giver.theme]
    for is_proposed, sentence in {
        False: Message("The analyst grouped {topics} into {themes}."),
        True: Message("A broader level of the tree of topics grouped {topics} into {themes}, named by their words."),
    }.items():
        if themes := [giver.theme for giver in givers if giver.theme_is_proposed == is_proposed]:
            yield t(sentence, topics=counted(len(themes), "topic"), themes=counted(len(set(themes)), "theme"))
