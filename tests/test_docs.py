import re
import runpy

from topiclab.bundled import APP_FOLDER

README = APP_FOLDER / "README.md"
MANUAL = list((APP_FOLDER / "docs").glob("*.md"))
NOTES = [page for folder in ("assets", "tools") for page in (APP_FOLDER / folder).rglob("*.md")]


def test_the_settings_page_is_up_to_date():
    tool = runpy.run_path(str(APP_FOLDER / "tools" / "settings_doc.py"))
    assert tool["PAGE"].read_text("utf-8") == tool["page"](), "Run: python tools/settings_doc.py"


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    for page in [README, APP_FOLDER / "README.zh.md", APP_FOLDER / "CHANGELOG.md", *MANUAL, *NOTES]:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            assert target.exists(), (page.name, path)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
                assert anchor in anchors, (page.name, path, anchor)
    assert all(f"docs/{page.name}" in README.read_text("utf-8") for page in MANUAL)


def test_the_pages_that_the_source_names_exist():
    sources = (file for folder in ("topiclab", "tools", "benchmarks") for file in (APP_FOLDER / folder).rglob("*.py"))
    named = {name for file in sources for name in re.findall(r"docs/[\w-]+\.md", file.read_text("utf-8"))}
    assert named and not [name for name in named if not (APP_FOLDER / name).exists()]
