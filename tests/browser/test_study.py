"""An analyst's way through the app."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.driving import merge, open_page, open_row, open_tab, settle
from topiclab.bundled import ASSETS

MARKUP = [
    '=HYPERLINK("http://127.0.0.1:9/","soup recipe")',
    "<script>document.title='run'</script> soup for dinner",
    '<img src="http://127.0.0.1:9/cat.png"> soup in a box',
    "**Big** soup news: [plums](http://127.0.0.1:9/plums) ![p](http://127.0.0.1:9/p.png)",
    "Soup was $5 and coffee $3 :red[ouch]",
]
PICTURE = "![x](http:&#47;&#47;127.0.0.1:9) <b>bold<b>"


def upload_and_fit(page, address, name, content):
    page.goto(address + "/data")
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "text/csv", "buffer": content})
    expect(page.get_by_role("link", name="Next: fit a model")).to_be_visible()
    settle(page)
    open_page(page, "Model")
    page.get_by_role("button", name="Fit", exact=True).click()
    expect(page.get_by_role("tab", name="All topics")).to_be_visible()
    settle(page)


def download_posts(page):
    open_page(page, "Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all rows as CSV").click()
    return pd.read_csv(download.value.path(), dtype=str, keep_default_na=False)


def test_from_upload_to_topics_clouds_and_map(page, start_app):
    content = (ASSETS / "demo" / "synthetic_chinese.csv").read_bytes()
    upload_and_fit(page, start_app(), "微博.csv", content)
    expect(page.get_by_test_id("stText").filter(has_text="地铁").first).to_be_visible()
    assert page.evaluate("document.fonts.load('16px topiclab-cjk', '中').then(faces => faces.length)") == 1

    open_row(page, 1)
    expect(page.get_by_role("heading", name="Typical posts")).to_be_visible()
    expect(page.locator(".js-plotly-plot .bars .point")).to_have_count(15)
    open_tab(page, "Map of posts")
    page.locator(".scatterlayer .point").last.hover(force=True)
    expect(page.locator(".hovertext")).to_contain_text(re.compile("[一-龥]{4}"))
    open_tab(page, "Map of topics")
    circles = page.frame_locator("iframe").first.locator("circle.dot")
    expect(circles.first).to_be_visible()
    topics = circles.count()
    assert 7 <= topics <= 12

    open_page(page, "Over time")
    open_tab(page, "Clouds by period")
    expect(page.get_by_text("2024-07 ·")).to_be_visible()
    expect(page.get_by_test_id("stImage")).to_have_count(12)

    open_page(page, "Topics")
    merge(page, 3, 2)

    page.reload()
    posts = download_posts(page)
    assert posts["text"].str.lstrip("'").equals(pd.read_csv(io.BytesIO(content))["text"])
    assert set(posts["topic"]) - {""} == {str(number) for number in range(1, topics + 1) if number != 3}


def test_one_click_fits_the_demo_and_the_run_can_be_deleted(page, start_app):
    page.goto(start_app())
    page.get_by_role("button", name="English demo").click()
    page.get_by_text("As a table to sort or download").click()
    expect(page.locator("canvas td").filter(has_text="tram").first).to_be_attached()
    # A table's own CSV button would save formulas live, and only the rows that are shown.
    table = page.get_by_test_id("stDataFrame").first
    table.hover()
    expect(table.get_by_label("Search")).to_be_visible()
    expect(table.get_by_label("Download as CSV")).to_be_attached()
    expect(table.get_by_label("Download as CSV")).to_be_hidden(timeout=5000)
    open_page(page, "Model")
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("button", name="Yes, delete").click()
    expect(page.get_by_role("heading", name="Saved runs")).to_have_count(0)


def test_markup_stays_text(page, start_app):
    texts = [f"{text} word{number % 7}" for number in range(8) for text in MARKUP]
    days = pd.date_range("2024-01-01", periods=len(texts), freq="3D")
    table = pd.DataFrame({"text": texts, "time": days, "group": MARKUP * 8, "=1+1 " + PICTURE: "@SUM(1)"})
    upload_and_fit(page, start_app(), PICTURE + ".csv", table.to_csv(index=False).encode())
    for name in ("Data", "Model", "Topics", "Search posts", "Over time", "Emotions"):
        open_page(page, name)
        if name == "Topics":
            open_row(page, 1)
        for tab in page.get_by_role("tab").all_inner_texts() or [None]:
            if tab:
                open_tab(page, tab)
            main = page.get_by_test_id("stMain")
            expect(main.locator("a[href*='127.0.0.1:9'], img[src*='127.0.0.1:9'], .katex")).to_have_count(0)
            expect(main.locator("b, strong").filter(has_text="bold")).to_have_count(0)
        if name == "Search posts":
            for text in texts[:5]:
                expect(page.get_by_text(text, exact=True)).to_be_visible()
    assert page.title() == "topiclab"
    posts = download_posts(page)
    assert not any(cell.startswith(("=", "@")) for cell in [*posts.columns, *posts.to_numpy().ravel()])
