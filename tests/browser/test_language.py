"""The app in Chinese, and a change of language in the middle of the work."""

from playwright.sync_api import expect

from topiclab.store.workspace import Workspace
from topiclab.workflow.demo import demo_dataset


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).click()
    page.get_by_role("option", name=option).first.click()


def test_each_visitor_has_a_language_and_changing_it_keeps_their_entries(browser, page, start_app):
    workspace = Workspace.open()
    workspace.remember(dataset=workspace.add_dataset(demo_dataset("chinese")))
    address = start_app()
    chinese = browser.new_context(locale="zh-CN").new_page()
    chinese.set_default_timeout(120_000)
    chinese.goto(f"{address}/model")
    choose(chinese, "模型", "weighted-lda")
    page.goto(f"{address}/model")
    expect(page.get_by_role("heading", name="Model")).to_be_visible()
    expect(chinese.get_by_role("combobox", name="加权方式")).to_have_value("类别效用")
    choose(chinese, "加权方式", "无")
    chinese.get_by_role("textbox", name="主题数").fill("7")
    chinese.get_by_role("heading", name="模型").click()

    chinese.get_by_text("English", exact=True).click()
    expect(chinese.get_by_role("combobox", name="Weighting")).to_have_value("none")
    expect(chinese.get_by_role("textbox", name="Number of topics")).to_have_value("7")
    assert workspace.recall("language") == "en"

    chinese.get_by_text("中文", exact=True).click()
    expect(chinese.get_by_role("combobox", name="加权方式")).to_have_value("无")
    chinese.get_by_role("button", name="拟合", exact=True).click()
    # The progress bar is a fragment, and its stage comes from another process.
    expect(chinese.get_by_test_id("stProgress")).to_contain_text("正在")
    expect(chinese.get_by_role("tab", name="全部主题")).to_be_visible()
    (info,) = workspace.runs().values()
    assert (info.model, info.topics, info.settings["weighting"]) == ("weighted-lda", 7, "none")
    chinese.context.close()

    page.goto(f"{address}/topics")
    page.get_by_role("tab", name="词云").click()
    page.get_by_text("English", exact=True).click()
    expect(page.get_by_role("tab", name="All topics", selected=True)).to_be_visible()
    page.goto(f"{address}/over_time")
    page.get_by_text("Quarter", exact=True).click()
    expect(page.get_by_role("radio", name="Quarter")).to_be_checked()
    page.get_by_text("中文", exact=True).click()
    expect(page.get_by_role("radio", name="季度")).to_be_checked()
    page.get_by_text("English", exact=True).click()
    expect(page.get_by_role("radio", name="Quarter")).to_be_checked()
    page.get_by_text("中文", exact=True).click()
    expect(page.get_by_role("radio", name="季度")).to_be_checked()
    page.goto(f"{address}/model")
    expect(page.get_by_role("heading", name="模型")).to_be_visible()
