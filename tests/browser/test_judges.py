import socket

import pandas as pd
import pytest
from playwright.sync_api import expect

from tests.features.judging.worked_case import answer_of, check_results, make_study, planted_run
from topiclab.features.judging.items import BAD, GOOD, PRECISION, UNSURE, WRONG, Answer, marks_of
from topiclab.features.judging.results import study_results
from topiclab.features.judging.web.serving import BackgroundServer
from topiclab.store.workspace import Workspace
from topiclab.workflow.judging import StudyDesign, create_study, open_study

WORDS = {
    "en-GB": {"start": "Start", "go_on": "Go on", GOOD: "Good", BAD: "Bad", "skip": "Skip", "end": "All done"},
    "zh-CN": {"start": "开始", "go_on": "继续", GOOD: "好", BAD: "差", "skip": "跳过", "end": "全部完成"},
}
LINES_OF_EACH = """(words) => words.map((word) => {
    const text = new Range();
    text.selectNodeContents(word);
    return text.getClientRects().length;
})"""


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


def phone(browser, locale="en-GB"):
    tab = browser.new_page(viewport={"width": 360, "height": 680}, locale=locale, has_touch=True, is_mobile=True)
    tab.set_default_timeout(120_000)
    tab.route("**/chinese.otf", lambda route: route.abort())
    return tab


def press(tab, control):
    with tab.expect_navigation():
        control.tap()
    tab.evaluate("document.getAnimations().forEach((pause) => pause.finish())")


def give(tab, item, answer, words):
    """Answer by what is written on the page."""
    if tab.url.endswith("/help"):
        press(tab, tab.get_by_role("link", name=words["go_on"]))
    assert tab.evaluate("document.documentElement.scrollWidth") <= 360
    if answer.choice is None:
        press(tab, tab.get_by_role("button", name=words["skip"]))
    elif item.task != PRECISION:
        press(tab, tab.get_by_role("button", name=item.options[answer.choice], exact=True))
    else:
        assert tuple(tab.locator(".words li").all_inner_texts()) == item.options
        press(tab, tab.get_by_role("button", name=words[answer.choice]))
        for word, mark in zip(item.options, answer.marks, strict=False):
            if mark in (WRONG, UNSURE):
                row = tab.locator(".marks div", has=tab.get_by_text(word, exact=True))
                row.locator(".word" if mark == WRONG else ".unsure").tap()
        if answer.marks:
            press(tab, tab.locator("[name=confirm]"))


def test_three_judges_finish_a_study_and_the_results_equal_the_worked_case(browser, page, start_app, port):
    study = make_study(Workspace.open())
    page.goto(start_app() + "/judges")
    page.get_by_label("Port", exact=True).fill(str(port))
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Start the server").click()
    expect(page.locator("code")).to_have_count(3)
    links = page.locator("code").all_inner_texts()
    page.get_by_role("tab", name="Results").click()
    expect(page.get_by_text("0 of 3 judges have finished")).to_be_visible()

    for number, (judge, locale) in enumerate(zip(study.judges(), ("en-GB", "zh-CN", "en-GB"), strict=True)):
        words, tab = WORDS[locale], phone(browser, locale)
        if number == 2:
            tab.route("**/form.js", lambda route: route.abort())  # the forms must work without it
        tab.goto(links[number])
        press(tab, tab.get_by_role("link", name=words["start"]))
        for place, item in enumerate((study.items[item] for item in judge.order(study.items)), 1):
            if (number, place) == (0, 2):
                give(tab, item, Answer(1), words)
                press(tab, tab.get_by_role("link", name="Back"))
                expect(tab.get_by_role("button", pressed=True)).to_have_text(item.options[1])
            if (number, place) == (1, 9):
                tab.close()
                tab = phone(browser, locale)
                tab.goto(links[number])
                press(tab, tab.get_by_role("link", name=words["go_on"]))
            give(tab, item, answer_of(number, item), words)
        expect(tab.get_by_role("heading", name=words["end"])).to_be_visible()
        tab.close()

    check_results(study_results(study))
    expect(page.get_by_text("3 of 3 judges have finished")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Data").first.click()
    assert list(pd.read_csv(download.value.path())["p10"]) == pytest.approx([2 / 3, 296 / 540])

    page.get_by_role("tab", name="Invite").click()
    page.get_by_role("button", name="Manage").first.click()
    page.get_by_role("button", name="Revoke the link").click()
    page.get_by_role("button", name="Yes, revoke").click()
    expect(page.get_by_text("The link is revoked")).to_be_visible()
    assert [page.request.get(link).status for link in links] == [404, 200, 200]


def test_on_a_phone_a_double_tap_answers_once_and_all_is_readable(browser, port):
    workspace, server, long = Workspace.open(), BackgroundServer(), "telecommunications"
    design = StudyDesign(judges=1, intrusion_posts=0)
    study = open_study(workspace, create_study(workspace, [planted_run("m", [long, "sea"])], design))
    judge = study.judges()[0]
    server.start(workspace, "127.0.0.1", port)
    try:
        tab, home = phone(browser), f"http://127.0.0.1:{port}/j/{judge.token}"
        study.record(judge, {n: Answer(GOOD) for n, item in enumerate(study.items) if item.task == PRECISION})
        for page in ("3", "4", "3/words", "4/words", "2", "1"):
            tab.goto(f"{home}/{page}")
            assert tab.evaluate("document.documentElement.scrollWidth") <= 360
            assert set(tab.get_by_text(long).evaluate_all(LINES_OF_EACH)) <= {1}
        tab.locator(".choices button").first.tap(trial=True)  # waits until the page takes taps
        # Time stands still from here, so that on a busy machine too the second tap comes at once.
        tab.context.new_cdp_session(tab).send("Animation.setPlaybackRate", {"playbackRate": 0})
        with tab.expect_navigation():
            tab.locator(".choices button").first.tap()
        tab.locator(".choices button").first.tap(force=True)
        tab.wait_for_timeout(700)
        assert tab.url == f"{home}/2" and len(study.answers()) == 3
        study.revoke(judge)
        tab.reload()
        expect(tab.get_by_role("heading", name="This link does not work")).to_be_visible()
        assert tab.evaluate("innerWidth") == 360
    finally:
        server.stop()


def test_an_answer_given_while_the_server_is_down_arrives_when_it_is_back(browser, port):
    workspace, server = Workspace.open(), BackgroundServer()
    study = make_study(workspace)
    judge = study.judges()[0]
    server.start(workspace, "127.0.0.1", port)
    try:
        tab = phone(browser)
        tab.goto(f"http://127.0.0.1:{port}/j/{judge.token}/7")
        press(tab, tab.get_by_role("button", name="Good"))
        server.stop()
        tab.locator(".word").nth(4).tap()
        tab.locator("[name=confirm]").tap()
        expect(tab.get_by_role("alert")).to_contain_text("No connection")
        server.start(workspace, "127.0.0.1", port)
        tab.wait_for_url("**/8")
    finally:
        server.stop()
    assert list(study.answers_of(judge).values()) == [Answer(GOOD, marks_of(20, [4], []))]
