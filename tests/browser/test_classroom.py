import re

from playwright.sync_api import expect

from topiclab.reading import read_frame
from topiclab.serving.classroom import Classroom
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.workflow.fit import fit_dataset


def new_visitor(browser, address):
    tab = browser.new_page(viewport={"width": 1440, "height": 1000})
    tab.set_default_timeout(120_000)
    tab.goto(address)
    return tab


def go(tab, name):
    tab.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
    expect(tab.get_by_role("heading", name=name, exact=True).first).to_be_visible()


def test_visitors_see_their_own_and_what_is_shared_until_the_reset(browser, page, start_app, planted_posts, capfd):
    room = Classroom(Workspace.open())
    later = room.teacher.add_dataset(read_frame(planted_posts(90), name="later.csv"))
    room.teacher.remember(**{f"preparation.{later}": {"from_date": "2024-02-01"}})
    lesson = read_frame(planted_posts(100), name="lesson.csv")
    room.teacher.add_run(fit_dataset(lesson, "lda", {"topics": 2, "sweeps": 10}, Preparation()))
    address = start_app("--classroom", "--host=127.0.0.1")

    ann = new_visitor(browser, address + "/data")
    long = {"name": "long.csv", "mimeType": "text/csv", "buffer": b"id,text\n" + b"1,a b\n" * 500_001}
    ann.locator("input[type=file]").first.set_input_files(long)
    expect(ann.get_by_text("more rows than the limit of 500,000")).to_be_visible()
    ann.reload()
    posts = planted_posts(100).to_csv(index=False).encode()
    ann.locator("input[type=file]").first.set_input_files({"name": "ann.csv", "mimeType": "text/csv", "buffer": posts})
    expect(ann.get_by_role("link", name="Next: fit a model")).to_be_visible()
    go(ann, "Model")
    ann.get_by_role("button", name="Fit", exact=True).click()
    expect(ann.get_by_role("heading", name="Topics")).to_be_visible()
    ann.goto(address + "/model")
    expect(ann.get_by_text(re.compile("seed 0 · ann.csv"))).to_be_visible()

    bo = new_visitor(browser, address + "/topics")
    expect(bo.get_by_text("There is nothing to show yet")).to_be_visible()
    go(bo, "Judges")
    expect(bo.get_by_text("the teacher runs the judging")).to_be_visible()
    bo.goto(address + "/classroom")
    expect(bo.get_by_text("Page not found")).to_be_visible()

    page.goto(re.search(r"http\S+/teacher\S+", capfd.readouterr().out)[0])
    page.get_by_role("button", name="Share it").last.click()
    expect(page.get_by_text("The class has it")).to_be_visible()

    bo.goto(address + "/topics")
    expect(bo.get_by_role("tab", name="All topics")).to_be_visible()
    bo.get_by_role("tab", name="Language model").click()
    expect(bo.get_by_text("only the teacher can use a language model")).to_be_visible()
    expect(bo.get_by_text("Use a language model of my own")).to_have_count(0)
    contents = [([i.dataset for i in own.runs().values()], len(own.datasets())) for own in room.visitors()]
    assert sorted(contents) == [(["ann.csv"], 1), (["lesson.csv"], 0)]
    ann.reload()
    expect(ann.get_by_text(re.compile("seed 0 · lesson.csv"))).to_be_visible()
    ann.get_by_role("button", name="Delete").last.click()
    ann.get_by_role("button", name="Yes, delete").click()
    expect(ann.get_by_text(re.compile("seed 0 · lesson.csv"))).to_have_count(0)
    assert [len(own.runs()) for own in (*room.visitors(), room.teacher)] == [1, 1, 1]

    page.get_by_role("button", name="Stop sharing").click()
    expect(page.get_by_text("Nothing is shared")).to_be_visible()
    page.get_by_role("button", name="Share it").first.click()
    expect(page.get_by_text("The class has it")).to_be_visible()
    cy = new_visitor(browser, address + "/data")
    expect(cy.get_by_label("From date")).to_have_value("2024-02-01")
    page.get_by_role("button", name="Stop sharing").click()
    expect(page.get_by_text("Nothing is shared")).to_be_visible()
    go(cy, "Model")
    expect(cy.get_by_text("There is nothing to show yet")).to_be_visible()

    page.get_by_role("button", name="Reset the class").click()
    page.get_by_role("button", name="Yes, reset").click()
    expect(page.get_by_text("The class starts afresh")).to_be_visible()
    ann.reload()
    expect(ann.get_by_text("There is nothing to show yet")).to_be_visible()
    assert (len(room.teacher.runs()), len(room.teacher.datasets())) == (1, 1)


def test_beyond_loopback_the_app_opens_only_with_the_password(page, start_app):
    address = start_app("--host=0.0.0.0", TOPICLAB_PASSWORD="open sesame")
    assert page.goto(address + "/data").status == 401
    page.get_by_label("Password").fill("open sesame")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Chinese demo")).to_be_visible()
