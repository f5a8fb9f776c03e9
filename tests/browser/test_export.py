import dataclasses
import io
import re
from xml.etree import ElementTree

import docx
import pandas as pd
import pytest
from PIL import Image
from playwright.sync_api import expect

import topiclab
from tests.browser.driving import settle
from topiclab.edits import Edit
from topiclab.export.sharing import Sharing
from topiclab.glossary import Glossary
from topiclab.store.workspace import Workspace
from topiclab.workflow.demo import demo_dataset
from topiclab.workflow.edits import edited_run
from topiclab.workflow.report import make_report

MARKUP = '</script><img src="nothing.png" onerror="document.title=1"><b>&amp;'


@pytest.fixture(scope="module")
def run():
    return topiclab.fit(demo_dataset("chinese"), topics=5)


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def check_png(data, width):
    image = Image.open(io.BytesIO(data))
    assert (image.width, round(image.info["dpi"][0])) == (width, 600)
    assert image.convert("RGBA").getpixel((0, 0)) == (255, 255, 255, 255)
    assert image.convert("L").getextrema()[0] < 128


def check_svg(data, word):
    texts = "".join(ElementTree.fromstring(data).itertext())
    assert word in texts and "data:font/woff" in texts


def test_the_report_opens_offline_and_shows_markup_as_text(run, page, tmp_path):
    table = run.dataset.table.assign(text=MARKUP + run.dataset.texts, group=MARKUP + run.dataset.groups)
    info = dataclasses.replace(run.info, dataset=MARKUP, notes=(MARKUP,))
    marked = dataclasses.replace(run, info=info, dataset=dataclasses.replace(run.dataset, table=table))
    glossary = Glossary({next(iter(run.topic_words(1))): MARKUP})
    marked = edited_run(marked, [Edit("rename", (1,), MARKUP), Edit("theme", (1, 2), MARKUP)], glossary)
    (tmp_path / "report.html").write_bytes(make_report(marked, Sharing()))
    problems, requests = [], []
    page.on("console", lambda message: message.type == "error" and problems.append(message.text))
    page.on("pageerror", problems.append)
    page.on("request", lambda request: request.url.startswith(("data:", "blob:")) or requests.append(request.url))
    page.context.set_offline(True)
    page.goto((tmp_path / "report.html").as_uri())

    expect(page.locator("figure .js-plotly-plot")).to_have_count(9)
    trends = page.locator("figure[data-name=trends]")
    expect(trends.locator(".annotation-text", has_text=f"1. {MARKUP[:30]}")).to_have_count(1)
    expect(page.locator("h1")).to_have_text(f"The topics of {MARKUP}")
    assert page.locator("img").count() == 0 and page.title() == f"The topics of {MARKUP}"
    check_png(downloaded(page, trends.locator("button[value=png]")), 4250)
    data = pd.read_csv(io.BytesIO(downloaded(page, trends.locator("button[value=csv]"))))
    assert data["count"].sum() == run.result.sizes.sum()
    assert b"@inproceedings{yin2014," in downloaded(page, page.get_by_text("BibTeX"))
    assert (problems, len(requests)) == ([], 1)


def test_images_tables_and_a_bundle_are_downloaded_from_a_dark_app(run, page, start_app, tmp_path):
    workspace, word = Workspace.open(), next(iter(run.topic_words(0)))
    workspace.add_run(run)
    address = start_app()
    page.emulate_media(color_scheme="dark")

    page.goto(f"{address}/over_time")
    page.get_by_role("button", name="Image").click()
    menu = page.frame_locator("[data-testid=stPopoverBody] iframe")
    expect(menu.locator("img")).to_have_attribute("src", re.compile("^data:"))
    check_png(downloaded(page, menu.get_by_text("PNG")), 4250)
    check_svg(downloaded(page, menu.get_by_text("SVG")), word)

    page.goto(f"{address}/topics")
    page.get_by_role("tab", name="Clouds").click()
    check_png(downloaded(page, page.get_by_role("button", name="PNG").first), 3600)
    check_svg(downloaded(page, page.get_by_role("button", name="SVG").first), word)

    page.goto(f"{address}/export")
    posts = pd.read_csv(io.BytesIO(downloaded(page, page.get_by_role("button", name="Download all rows as CSV"))))
    assert posts["topic"].fillna(0).tolist() == (run.row_labels + 1).tolist()
    page.get_by_role("tab", name="Report").click()
    assert word in downloaded(page, page.get_by_role("button", name="Download the report")).decode()
    page.get_by_role("tabpanel").get_by_text("中文").click()
    expect(page.get_by_role("tabpanel").get_by_role("radio", name="中文")).to_be_checked()
    settle(page)
    document = docx.Document(io.BytesIO(downloaded(page, page.get_by_role("button", name="Download for Word"))))
    assert word in document.element.xml and document.inline_shapes and "参考文献" in document.element.xml
    page.get_by_role("tab", name="Bundle", exact=True).click()
    (tmp_path / "b.zip").write_bytes(downloaded(page, page.get_by_role("button", name="Download the bundle")))
    page.goto(address)
    page.get_by_role("link", name="Open a colleague's bundle").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "b.zip")
    page.get_by_role("button", name="Open this run").click()
    expect(page).to_have_url(re.compile(f"{address}/topics"))
    assert len(workspace.runs()) == 2
