import dataclasses
import io
import json

import numpy as np
import pandas as pd
import pytest

import topiclab
from topiclab.edits import Edit, topics_left
from topiclab.export.methods import methods_of
from topiclab.export.sharing import Sharing
from topiclab.features.judging.identity import identity
from topiclab.features.topics.tree import tree_of
from topiclab.features.topics.tree_chart import tree_figure, tree_table
from topiclab.glossary import Glossary
from topiclab.scores.evaluator import nmi
from topiclab.store.edits import load_edits, save_edits
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import make_bundle, read_bundle
from topiclab.workflow.edit_history import EditHistory
from topiclab.workflow.edits import at_level, edited_run, level_edit, open_run, split_edit, themes_edit


@pytest.fixture(scope="module")
def frame(planted_posts):
    """Twelve subjects in six pairs in three families. A post has words of its subject, its pair and its family."""
    words = planted_posts(6000, topics=21, length=4, words=12)
    rng = np.random.default_rng(0)
    subjects = rng.integers(12, size=900)
    of_source = {int(source): posts["text"].to_numpy() for source, posts in words.groupby("planted")}
    texts = [" ".join(rng.choice(of_source[source]) for source in (s, 12 + s // 2, 18 + s // 4)) for s in subjects]
    return pd.DataFrame({"text": texts, "subject": subjects})


@pytest.fixture(scope="module")
def run(frame):
    return topiclab.fit(frame, topics=6)


def edited(run, *edits):
    return edited_run(run, [*run.edits, *edits])


def posts_of(run):
    return {n: frozenset(np.flatnonzero(run.row_labels == topic)) for topic, n in enumerate(run.numbers)}


def seen(run):
    return posts_of(run), run.topic_names, run.themes


@pytest.mark.parametrize("model", ["fusion", "nmf"])
def test_levels_find_what_was_planted_above_and_below_the_fit(frame, model):
    run, subjects = topiclab.fit(frame, model, topics=6), frame["subject"].to_numpy()
    assert nmi(at_level(run, 3).row_labels, subjects // 4) > 0.95
    assert nmi(at_level(run, 12).row_labels, subjects) > 0.9


def test_levels_are_nested_and_share_out_the_same_shares(run):
    broader = None
    for level in range(2, 25):
        now = at_level(run, level)
        assert now.result.n_topics == topics_left(6, now.edits) == level and now.result.sizes.all()
        assert now.result.post_topic.sum(axis=1) == pytest.approx(run.result.post_topic.sum(axis=1), abs=1e-4)
        if broader:
            before, after = posts_of(broader), posts_of(now)
            (whole,), parts = before.keys() - after.keys(), after.keys() - before.keys()
            assert before.pop(whole) == frozenset.union(*map(after.pop, parts)) and before == after
            assert len(set(now.topic_names) & set(broader.topic_names)) == len(after)
        broader = now
    back = at_level(broader, 6)
    assert back.posts().equals(run.posts()) and identity(back) == identity(run)
    with pytest.raises(topiclab.InputError, match="finest level has 24"):
        at_level(run, 25)


def test_a_division_of_one_subject_is_less_sure_than_one_between_two(run):
    real, arbitrary = (at_level(run, level).posts()["topic_share"] for level in (12, 24))
    assert real.mean() > arbitrary.mean() + 0.05


def test_the_same_tree_grows_each_time(run):
    assert tree_of(dataclasses.replace(run, unedited=None)) == tree_of(run)


def test_names_stay_with_their_own_topic(run):
    named = edited(run, *(Edit("rename", (number,), f"fitted {number}") for number in run.numbers))
    broad = at_level(named, 5)
    assert broad.names == [*(f"fitted {number}" for number in broad.numbers[:4]), ""]
    broad = edited(broad, Edit("rename", (broad.numbers[-1],), "both"))
    assert at_level(broad, 7).names[-2:] == ["", ""]
    assert seen(at_level(broad, 6)) == seen(named) and seen(at_level(at_level(broad, 20), 5)) == seen(broad)


def test_a_merge_or_split_that_the_tree_makes_too_is_the_same_topic(run):
    pair = tuple(set(run.numbers) - set(at_level(run, 5).numbers))
    (divided,) = set(run.numbers) - set(at_level(run, 7).numbers)
    for start in run, at_level(run, 6):
        merged = edited(start, Edit("merge", pair), Edit("rename", (min(pair),), "mine"))
        split = edited(start, split_edit(start, divided), Edit("rename", (divided,), "mine"))
        assert seen(at_level(merged, 5)) == seen(merged) and seen(at_level(split, 7)) == seen(split)


def test_a_topic_joined_only_with_a_hidden_one_stays_itself(run):
    gone, kept = set(run.numbers) - set(at_level(run, 5).numbers)
    hidden = edited(run, Edit("hide", (gone,)), Edit("rename", (kept,), "mine"))
    assert seen(at_level(hidden, 5)) == seen(hidden)


@pytest.mark.parametrize("seed", range(8))
def test_moving_the_level_loses_nothing_whatever_was_edited(run, seed):
    rng, level = np.random.default_rng(seed), 6
    for step in range(12):
        one, other = map(int, rng.choice(run.numbers, 2))
        hidden = tuple(run.topics.hidden)[:1] if run.topics else ()
        edits = [Edit("rename", (one,), f"name {step}"), Edit("theme", (one, other), f"theme {step}")]
        edits += [Edit("merge", (one, other)), Edit("hide", (one,))] * (one != other) + [Edit("unhide", hidden)] * len(
            hidden
        )
        edits += [split_edit(run, one)] if run.result.sizes[run.position(one)] > 30 else []
        run = edited(run, edits[rng.integers(len(edits))])
        elsewhere = at_level(run, other_level := int(rng.integers(3, 14)))
        assert seen(at_level(elsewhere, level)) == seen(run)
        assert np.array_equal(elsewhere.row_labels < 0, run.row_labels < 0)
        assert elsewhere.result.n_topics == topics_left(6, elsewhere.edits)
        if rng.random() < 0.4:
            run, level = elsewhere, other_level


def test_themes_reach_the_parts_of_a_topic_and_a_whole_whose_parts_agree(run):
    pair = tuple(set(run.numbers) - set(at_level(run, 5).numbers))
    themed = edited(run, Edit("theme", pair, "mine"))
    for level in 5, 18:
        assert at_level(themed, level).posts()["theme"].equals(themed.posts()["theme"])
    assert not any(at_level(edited(run, Edit("theme", pair[:1], "mine")), 5).themes)


def test_proposed_themes_are_the_families_and_leave_the_users_own(run, frame):
    proposed = edited(run, themes_edit(run, 3))
    assert nmi(pd.factorize(proposed.posts()["theme"])[0], frame["subject"].to_numpy() // 4) > 0.95
    own = edited(proposed, Edit("theme", (1,), "mine"))
    again = edited(own, themes_edit(own, 2))
    assert again.themes[0] == "mine" and len(set(again.themes[1:])) == 2
    assert "grouped 1 topic into 1 theme. A broader level" in methods_of(again)[-1]
    word = proposed.themes[0].split(" · ")[0]
    assert edited_run(proposed, proposed.edits, Glossary({word: "词"}, "alone")).themes[0].startswith("词 · ")


def test_a_level_is_saved_shared_and_given_to_new_posts(run, frame, tmp_path):
    fine = at_level(at_level(edited(run, Edit("hide", (2,))), 3), 15)
    topiclab.save(fine, tmp_path / "run")
    assert [bool(edit["tree"]) for edit in json.loads((tmp_path / "run/edits.json").read_text())] == [0, 1, 0]
    pd.testing.assert_frame_equal(topiclab.load(tmp_path / "run").posts(), fine.posts())
    assert topiclab.label(fine, frame[:40])["topic"].equals(topiclab.label(fine, frame)["topic"][:40])
    assert (topiclab.label(fine, frame)["topic"] == fine.posts()["topic"]).mean() > 0.98
    own = Workspace.open()
    received = read_bundle(io.BytesIO(make_bundle(fine, own, Sharing(mask_handles=True, text=False))), own)
    assert seen(received) == seen(fine) and seen(at_level(received, 20)) == seen(at_level(fine, 20))


def test_undo_and_redo_step_through_levels(run):
    workspace = Workspace.open()
    history = EditHistory(workspace, workspace.add_run(run), run)
    for level in 3, 9:
        history.add(level_edit(run, level))
    counts = []
    for step in history.undo, history.undo, history.redo, history.redo:
        step()
        counts.append(open_run(workspace.folder("runs", history.item)).result.n_topics)
    assert counts == [3, 6, 3, 9]


def test_a_split_of_the_first_release_still_gives_a_share_whole(run, tmp_path):
    split = split_edit(run, 1)
    old = {
        "action": "split",
        "topics": [1],
        "text": "",
        "word_weights": split.word_weights,
        "threshold": split.threshold,
    }
    (tmp_path / "edits.json").write_text(json.dumps([old]))
    save_edits(load_edits(tmp_path), tmp_path)
    assert edited_run(run, load_edits(tmp_path)).posts()["topic_share"].equals(run.posts()["topic_share"])


def test_a_tree_of_other_topics_is_refused(run):
    tree = tree_of(run)
    for wrong in (
        (),
        tree[1:],
        tree[:3],
        (*tree, tree[-1]),
        tree[::-1],
        (*tree[:5], dataclasses.replace(tree[5], division=None)),
    ):
        with pytest.raises(topiclab.InputError, match="without a tree"):
            edited(run, Edit("level", (), level=2, tree=wrong))


def test_methods_tell_the_level_and_only_the_edits_in_force(run):
    broad = at_level(run, 3)
    broad = edited(broad, Edit("merge", tuple(broad.numbers[:2])))
    assert all(fact in methods_of(broad)[-1] for fact in ("6 fitted topics to 3.", "were joined", "left 2 topics"))
    fine = methods_of(at_level(broad, 12))[-1]
    assert "6 fitted topics to 12." in fine and "were divided" in fine and "analyst merged" not in fine
    assert methods_of(at_level(broad, 6)) == methods_of(run)


def test_the_figure_has_a_row_for_each_topic_with_families_together(run):
    fine = at_level(run, 12)
    one, two, three = fine.numbers[:3]
    fine = edited(fine, Edit("hide", (one,)), split_edit(fine, two), Edit("rename", (three,), "<b>mine"))
    names, table = tree_figure(fine).layout.yaxis.ticktext, tree_table(fine)
    assert [int(name.split(".")[0]) for name in names] == table["topic"].tolist()
    assert sorted(table["topic"]) == fine.numbers and f"{three}. &lt;b&gt;mine" in names
    assert table["branch_of_3"].is_monotonic_increasing and table["branch_of_3"].max() == 3


@pytest.mark.parametrize("texts", [["rain falls"], ["rain falls"] * 30, ["rain falls", "trams run", "rain stops"]])
def test_a_run_too_small_to_divide_has_one_level(texts):
    run = topiclab.fit(texts, topics=1, duplicates="keep")
    assert tree_of(run) == () and at_level(run, 1).posts().equals(run.posts())
