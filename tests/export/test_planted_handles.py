"""Masking takes out people, in whatever form and place, and nothing else."""

import dataclasses
import io
import random
import re

import pandas as pd
import pytest

import topiclab
from tests.export.test_sharing import everything_in, everything_on
from topiclab.edits import Edit
from topiclab.export.people import may_name_people
from topiclab.export.sharing import Sharing, names_with_accounts
from topiclab.features.emotions import saved_lexicons
from topiclab.features.experiments.run_findings import keep_finding
from topiclab.features.experiments.stability import first_words
from topiclab.features.trends.overlays import Series, add_events, add_series
from topiclab.glossary import Glossary
from topiclab.text import cleaning
from topiclab.text.lexicon import BUILT_IN, Entry
from topiclab.workflow.bundle import make_bundle, read_bundle
from topiclab.workflow.edits import edited_run, level_edit, split_edit
from topiclab.workflow.report import report_content, report_file
from topiclab.workflow.surroundings import surroundings_in

FORMS = "{a}", "{a}_{b}", "{a}-{b}", "{a}99", "{c}", "{c}{d}", "{a}{c}", "{c}{a}", "{a}_{c}", "{a}-{c}", "{a}é{b}"
IN_A_POST = (
    *(
        "@{} ",
        " ＠{} ",
        "//@{}:rain",
        " 回复@{}:rain",
        "，@{}，",
        " RT @{}: rain",
        "@{}今天医院门口排队的人比昨天还要多 ",
    ),
    *(" @{0} {0} ", " L{}的微博视频 "),
)
OWN_NAME, OWN_THEME, OWN_DISPLAY = "NIH funding", "人民日报 coverage", "NIH grants"
KEPT_THE_CHINESE_HALF = (rf"[@＠][A-Za-z0-9_]{{3,}}[A-Za-z0-9]([{cleaning.HAN}])", r" \1")


class Planter:
    def __init__(self, seed):
        self.random, self.pieces = random.Random(seed), []

    def handle(self, form=None):
        form, pick = form or self.random.choice(FORMS), self.random.choice
        parts = {part: "".join(pick("qzxvk") + pick("uei") for _ in range(4)).title() for part in "ab"}
        parts |= {part: pick("陈霍赵邹") + pick("思婉梓昊") + pick("娅萱涵霖") for part in "cd"}
        used = [text.lower() for part, text in parts.items() if f"{{{part}}}" in form]
        self.pieces += [piece for text in used for piece in ([text] if text.isascii() else [text[:2], text[1:]])]
        return form.format(**parts)


def planted(seed, planted_posts):
    planter, frame = Planter(seed), planted_posts(120, seed=seed).drop(columns="planted")
    pick = planter.random.choice
    mentioned, authors, replied = ([planter.handle(form) for form in FORMS] for _ in range(3))
    frame["text"] += [pick(IN_A_POST).format(mentioned[row % len(FORMS)]) for row in range(len(frame))]
    frame.loc[0, "text"] += " happy @NIH @人民日报 @武汉 https://example.org/" + planter.handle("{a}")
    frame.loc[1:22, "text"] += [f"，{name}，" for name in (*authors, *replied)]
    frame = frame.assign(
        screen_name=[authors[row % len(FORMS)] for row in frame.index],
        anything=[f"to @{replied[row % len(FORMS)]} " for row in frame.index],
        source=[planter.handle(), planter.handle()] * 60,
        stars=list("5551324555") * 12,
        city=["武汉", "Leeds", "北京"] * 40,
        likes=[str(row % 40) for row in frame.index],
    )
    return frame, planter.pieces, mentioned, authors


@pytest.mark.parametrize("seed", range(4))
def test_no_piece_of_a_handle_is_left_and_nothing_else_changes(seed, planted_posts, workspace, monkeypatch):
    frame, pieces, mentioned, authors = planted(seed, planted_posts)
    group = ("stars", "screen_name", "city", "source")[seed % 4]
    dataset = topiclab.read(frame, text_column="text", time_column="time", group_column=group)
    lists = {"stop_words": [mentioned[6][-2:], authors[0]], "dictionary": [mentioned[4]]}
    with monkeypatch.context() as patch:
        if seed % 2:  # as the first release cleaned
            patch.setattr(cleaning, "_HANDLE_STEPS", (KEPT_THE_CHINESE_HALF, *cleaning._HANDLE_STEPS))
        where = ["likes>=1", f"screen_name!={authors[1]}", "city!=NIH"]
        run = topiclab.fit(dataclasses.replace(dataset, name=authors[2]), topics=3, min_posts=1, where=where, **lists)
    names = Edit("rename", (1,), OWN_NAME), Edit("theme", (1,), OWN_THEME), Edit("rename", (2,), f"@{mentioned[0]}")
    plain = next(word for word in run.corpus.vocabulary if len(word) == 8 and word[1] == "a")
    glossary = {word: f"see {word}" for word in run.corpus.vocabulary} | {plain: OWN_DISPLAY}
    proposal = Edit("propose", (3,), theme_words=(run.corpus.vocabulary,))
    run = edited_run(run, [level_edit(run, 3), split_edit(run, 1), *names, proposal], Glossary(glossary))
    item = workspace.add_run(run)
    workspace.remember(**{f"marks.{item}": {mentioned[4]: 1}, f"report.{item}.title": f"By @{authors[3]}"})
    keep_finding(workspace, item, "other_seeds", [first_words(run.fitted.result, run.fitted.corpus.vocabulary)])
    add_events(workspace, [("2024-02-01", f"@{mentioned[1]} posts"), ("2024-02-02", OWN_NAME)])
    own_word = Entry(mentioned[4], "joy", 9, 1)
    saved_lexicons.change_lexicon(workspace, BUILT_IN, lambda lexicon: lexicon.replacing([], [own_word]))
    lexicon = saved_lexicons.load_lexicon(workspace, BUILT_IN)
    points = pd.DataFrame({"time": pd.date_range("2024-01-01", periods=60), "value": 1.0})
    add_series(workspace, Series(f"@{mentioned[2]}", points))
    seen = surroundings_in(workspace, run, item)
    whole = everything_in(make_bundle(run, workspace))
    assert all(piece in whole for piece in pieces)

    for text in (True, False):
        sharing = Sharing(mask_handles=True, text=text, keep_columns=("anything",))
        made = report_content(run, sharing, lexicon=lexicon, seen=seen, language="en" if text else "zh")
        tables = "".join(exhibit.data.to_csv() for exhibit in made.exhibits).lower()
        bundle, report = make_bundle(run, workspace, sharing), everything_on(report_file(made)) + tables
        for content in (everything_in(bundle), report):
            assert not [found[0] for piece in pieces if (found := re.search(f".{{,25}}{piece}.{{,25}}", content))]
            assert all(own.lower() in content for own in (OWN_NAME, OWN_THEME, OWN_DISPLAY, "city!=NIH"))
        assert "likes&gt;=1" in report
        opened = read_bundle(io.BytesIO(bundle), workspace)
        assert opened.dataset.groups.equals(dataset.groups) == (group in ("stars", "city"))
        assert opened.dataset.groups.nunique() == dataset.groups.nunique()
        assert (opened.row_labels == run.row_labels).all()
        assert {word for word in run.fitted.corpus.vocabulary if word[1:2] == "a"} <= {*opened.fitted.corpus.vocabulary}


def test_she_is_shown_her_names_that_name_an_account_and_can_mask_them(planted_posts, workspace):
    frame = planted_posts(60)
    frame.loc[0, "text"] += " @QuillFox"
    names = [Edit("rename", (1,), "Fans of QuillFox"), Edit("rename", (2,), "Rain")]
    run = edited_run(topiclab.fit(frame, topics=2, text_column="text"), names)
    assert names_with_accounts(run, Sharing(mask_handles=True)) == ["Fans of QuillFox"]
    bundle = make_bundle(run, workspace, Sharing(mask_handles=True, mask_own_names=True))
    assert read_bundle(io.BytesIO(bundle), workspace).names == ["Fans of user1", "Rain"]


@pytest.mark.parametrize("mask_groups", [True, False])
@pytest.mark.parametrize("column", ["planted", "author"])
def test_she_decides_about_the_groups(planted_posts, workspace, column, mask_groups):
    frame = planted_posts(60).assign(author=["bbc_health", "cnn_health"] * 30)
    run = topiclab.fit(frame, topics=2, text_column="text", group_column=column)
    bundle = make_bundle(run, workspace, Sharing(mask_handles=True, mask_groups=mask_groups))
    assert read_bundle(io.BytesIO(bundle), workspace).dataset.groups.equals(run.dataset.groups) != mask_groups


@pytest.mark.parametrize(
    ("heading", "values", "are_people"),
    [
        *[(heading, "5,1,4.5", False) for heading in ("rating", "group", "user_rating", "x")],
        ("group", "5 stars,1 star,Q1,2020-01,A,3星,第一组", False),
        ("group", "treatment,Control", False),
        ("分组", "武汉,北京,实验组,男", False),
        ("userLocation", "Leeds,Paris", False),
        ("category_name", "Sports,Arts", False),
        ("category", "@ann,@bob", True),
        ("group", "Leeds,marlowvane", True),
        ("group", "武汉,陈思思", True),
        ("group", "1234567890,138-1234-5678", True),
        ("blocked_user", "good,north", True),
        ("platform_username", "ann,bob", True),
        ("本地用户", "小猫,阳光", True),
        ("profile_name", "ann,bob", True),
        ("作者", "武汉,大学生", True),
    ],
)
def test_columns_of_people_are_told_from_categories(heading, values, are_people):
    dataset = topiclab.read(pd.DataFrame({"text": "a post", heading: values.split(",")}), text_column="text")
    assert may_name_people(dataset, heading) == are_people
