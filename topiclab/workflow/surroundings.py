"""Taking a run's surroundings out of one workspace and putting them into another, where nothing is overwritten."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator

import numpy as np

from topiclab.dataset import Dataset
from topiclab.export.sharing import with_note
from topiclab.export.surroundings import (
    CHOICES,
    MARKS,
    POSTS,
    PREPARATION,
    RUN,
    Coding,
    Surroundings,
    UsedLexicon,
    table_text,
)
from topiclab.features.coding.store import add_checks
from topiclab.features.emotions import saved_lexicons as saved
from topiclab.features.experiments.run_findings import keep_finding, saved_finding
from topiclab.features.judging.identity import identity
from topiclab.features.judging.section import Judged, judged_in
from topiclab.features.trends import overlays
from topiclab.language.message import Message
from topiclab.run import Run
from topiclab.store.edits import load_glossary
from topiclab.store.workspace import Workspace
from topiclab.text.lexicon import BUILT_IN, Lexicon, built_in_lexicon
from topiclab.text.subset import Subset
from topiclab.workflow.coding import all_checks
from topiclab.workflow.emotions import chosen_column, column_key, find_emotions
from topiclab.workflow.polarity import marks_for

_CHANGED = Message(
    "Masking changed the emotion of some posts ({count:,}), so the shares of emotions differ from the sender's."
)


def surroundings_in(workspace: Workspace, run: Run, item: str | None) -> Surroundings:
    """As the app shows the run that is saved as `item`."""
    posts = run.dataset.digest
    lexicon, series = (
        saved.chosen_id(workspace, posts),
        overlays.shown_series(workspace) if run.dataset.is_dated else None,
    )
    choices = {key: workspace.recall(_key(key, item or "", posts)) for key in CHOICES}
    choices[MARKS] = marks_for(workspace, run.dataset) or None
    if prepared := choices[PREPARATION]:
        choices[PREPARATION] = {name: value for name, value in prepared.items() if value not in (None, "")}
    seen = Surroundings(
        lexicon=UsedLexicon.of(saved.unedited(workspace, lexicon), saved.load_lexicon(workspace, lexicon)),
        reposted_text=saved.reads_reposted_text(workspace, posts),
        coding=coding_of(run, workspace),
        events=[(day, label) for day, label in overlays.saved_events(workspace) if _is_near(day, run.dataset)],
        series=series and (series.name, table_text(series.points)),
        choices={key: value for key, value in choices.items() if value is not None},
    )
    if item is None:
        return seen
    tables = {name: saved_finding(workspace, item, name) for name in ("ablation", "window_scores")}
    findings = {name: table_text(table) for name, table in tables.items() if table is not None}
    return dataclasses.replace(seen, other_seeds=saved_finding(workspace, item, "other_seeds") or [], findings=findings)


def coding_of(run: Run, workspace: Workspace | None) -> Coding:
    """What came with a bundle that has not been kept, or else what the workspace has for the run's posts."""
    came = Surroundings.of(run).coding
    if workspace is None or came != Coding():
        return came
    return Coding(all_checks(workspace, run.dataset), chosen_column(workspace, run.dataset) or "")


def with_coding_kept(workspace: Workspace, run: Run) -> Run:
    """Move the checks that came with a run into the workspace, where the user can go on with them."""
    came = Surroundings.of(run)
    if came.coding == Coding():
        return run
    for checks in came.coding.checks:
        add_checks(workspace, run.dataset, checks)
    workspace.remember(**{column_key(run.dataset.digest): came.coding.from_column or None})
    return dataclasses.replace(came, coding=Coding()).around(run)


def all_judged(run: Run, workspace: Workspace | None) -> list[Judged]:
    """What the studies of the workspace found about the run, and those of its sender."""
    own, came = judged_in(workspace, run) if workspace else [], Surroundings.of(run)
    is_edited_since = bool(came.judged) and came.judged_as != identity(run)
    sent = (dataclasses.replace(study, before_edits=study.before_edits or is_edited_since) for study in came.judged)
    return [*(study for study in sent if study.measures not in [mine.measures for mine in own]), *own]


def with_judges(seen: Surroundings, run: Run, workspace: Workspace) -> Surroundings:
    return dataclasses.replace(seen, judged=all_judged(run, workspace), judged_as=identity(run))


def with_changed_emotions(masked: Run, run: Run, lexicon: Lexicon) -> Run:
    """The masked run, with a count of the posts in which the receiver will find another emotion than in `run`."""
    sent = Surroundings.of(masked)
    theirs = sent.lexicon.found_among([lexicon])
    rows = Subset.of(run).holds & (masked.dataset.texts != run.dataset.texts).to_numpy()
    if theirs is None or sent.coding.from_column or not rows.any():
        return masked

    def labels(posts: Dataset, words: Lexicon) -> np.ndarray:
        some = dataclasses.replace(posts, table=posts.table[rows])
        return find_emotions(some, words, reposted_text=sent.reposted_text).scores.labels

    before, after = labels(run.dataset, lexicon), labels(masked.dataset, theirs.with_edits(sent.lexicon.edits))
    if not (changed := int((before != after).sum())):
        return masked
    return dataclasses.replace(sent, changed_emotions=changed).around(with_note(masked, _CHANGED.format(count=changed)))


def settle_in(workspace: Workspace, run: Run, item: str) -> None:
    """The run is saved as `item`. Its lexicon will hold for its own posts alone, which must be new here."""
    came, posts = Surroundings.of(run), run.dataset.digest
    choices = {
        key: value for key, value in came.choices.items() if run.info.has_text or key == MARKS or POSTS not in key
    }
    if run.info.is_whole:
        choices.setdefault(PREPARATION, dict(run.info.preparation))
    workspace.remember(**{_key(key, item, posts): value for key, value in choices.items()})
    if run.info.has_text and run.fitted.surroundings:
        saved.choose_for(workspace, posts, _kept_lexicon(came.lexicon, run.dataset.name, workspace), came.reposted_text)
    keep_finding(workspace, item, "other_seeds", came.other_seeds)
    for name, table in came.tables():
        keep_finding(workspace, item, name, table)
    if came.events and _has_room_for(came, workspace):
        overlays.add_events(workspace, came.events)
    if (series := came.shown_series) and not _is_shown(came, workspace):
        overlays.add_series(workspace, series, show=overlays.shown_series(workspace) is None)


def differences(run: Run, workspace: Workspace | None) -> Iterator[str]:
    """What will not be as the sender saw it, in a run that is yet to be opened in this workspace or in none."""
    came = Surroundings.of(run)
    if not run.info.has_text:
        yield Message("The bundle has no text, so it gives no emotions, codes, typical posts or search.")
    elif not run.fitted.surroundings:
        yield Message("This older bundle does not say which lexicon its sender used, so the emotions may differ.")
    elif came.lexicon.found_among(saved.unedited_lexicons(workspace) if workspace else ()) is None:
        yield missing_lexicon(came.lexicon)
    if came.changed_emotions:
        yield _CHANGED.format(count=came.changed_emotions)
    if workspace is None:
        return
    own, sent = load_glossary(workspace.root), run.glossary
    if sent.is_used and own.entries and own.show != sent.show:
        yield Message("The glossary is shown in your way, which is not the sender's.")
    if words := [word for word, display in sent.entries.items() if own.entries.get(word, display) != display]:
        yield Message("Your glossary and the sender's differ on these words, and yours is kept: {words}.").format(
            words=", ".join(words[:10]) + "…" * (len(words) > 10)
        )
    if not _has_room_for(came, workspace):
        yield Message("The sender's {count:,} events are left out: with yours they would be too many.").format(
            count=len(came.events)
        )
    if came.series and overlays.shown_series(workspace) and not _is_shown(came, workspace):
        yield Message("The charts keep your outside series. The sender's, “{name}”, is saved beside it.").format(
            name=came.series[0]
        )


def missing_lexicon(used: UsedLexicon) -> str:
    if not used.is_only_named:
        return Message("The sender's topiclab has another built-in lexicon, so the emotions may differ.")
    return Message(
        "The sender read emotions with the lexicon “{name}”, which did not come with the run, so these emotions are "
        "not the sender's. For those, import your own copy (--lexicon) and open the bundle again."
    ).format(name=used.name)


def _key(key: str, run: str, posts: str) -> str:
    return key.replace(RUN, run).replace(POSTS, posts)


def _is_near(day: str, posts: Dataset) -> bool:
    """Events belong to the workspace, so those of other years are another study's. A chart's period can be a year."""
    year = np.timedelta64(366, "D")
    return posts.is_dated and np.nanmin(posts.times) - year <= np.datetime64(day) <= np.nanmax(posts.times) + year


def _kept_lexicon(used: UsedLexicon, posts: str, workspace: Workspace) -> str:
    """The id of a lexicon that is the same as the sender's. A copy is made, unless one is."""
    found = used.found_among(saved.unedited_lexicons(workspace))
    unedited = found or built_in_lexicon()
    edited = unedited.with_edits(used.edits)
    if found is None and used.is_only_named:
        title = Message("built-in, in place of the sender's {name}").format(name=used.name)
    else:
        for item in saved.lexicon_names(workspace):
            own = saved.load_lexicon(workspace, item)
            if (own.entries, own.scorer) == (edited.entries, edited.scorer):
                return item
        name = Message("built-in") if unedited.name == BUILT_IN else unedited.name
        title = Message("{name}, as it came with {posts}").format(name=name, posts=posts)
    item = saved.add_lexicon(workspace, unedited, title)
    saved.save_edits(workspace, item, edited)
    return item


def _has_room_for(came: Surroundings, workspace: Workspace) -> bool:
    return len({*map(tuple, overlays.saved_events(workspace)), *came.events}) <= overlays.MAX_EVENTS


def _is_shown(came: Surroundings, workspace: Workspace) -> bool:
    shown = overlays.shown_series(workspace)
    return shown is not None and (shown.name, table_text(shown.points)) == came.series
