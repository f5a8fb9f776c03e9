"""Every input of every page keeps what is entered, however fast the user leaves. The test finds them itself.

Each is left by a link. On each page, the first that is typed and the first that is clicked are left in the two slower
ways too. With TOPICLAB_TEST_EVERY_WAY set, all are left in all three.
"""

import json
import os
import shutil
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.driving import settle
from topiclab.bundled import APP_FOLDER
from topiclab.features.experiments.grid import cross
from topiclab.features.experiments.store import KIND
from topiclab.features.trends.overlays import add_events
from topiclab.progress import SILENT
from topiclab.reading import Upload
from topiclab.reading.kept import keep_uploads
from topiclab.store.workspace import Workspace
from topiclab.workflow import coding
from topiclab.workflow.compare import compare_task
from topiclab.workflow.demo import demo_dataset
from topiclab.workflow.fit import fit_task
from topiclab.workflow.judging import StudyDesign, create_study
from topiclab.workflow.upload import read_upload

PAGES = sorted({path.stem for path in (APP_FOLDER / "pages").glob("*.py")} - {"classroom", "home"})
WAYS = "link", "reload", "main button"
# It adds the chosen value to a list and is empty again, as test_entries.py checks.
NOT_A_VALUE = {"with the value"}
TYPED = "TextInput", "TextArea"
KINDS = "TextInput TextArea NumberInput DateInput TimeInput Selectbox MultiSelect Checkbox Radio Slider ButtonGroup"
FIND_INPUTS = """kinds => {
    const places = document.querySelectorAll('[role=dialog], [data-testid=stPopoverBody]');
    const scope = [...places].at(-1) ?? document.querySelector('[data-testid=stMain]');
    const found = [], rows = new Map();
    for (const box of scope.querySelectorAll(kinds.split(' ').map(kind => `[data-testid=st${kind}]`).join())) {
        const kind = box.dataset.testid.slice(2), field = box.querySelector('input, textarea');
        const choices = [...box.querySelectorAll('[role=radio]')];
        if (!box.checkVisibility() || field?.disabled) continue;
        if (kind == 'ButtonGroup' && !choices.some(choice => choice.ariaChecked == 'true')) continue;  // only actions
        const list = box.closest('.st-key-opened, [class*=st-key-rows]');  // its rows are all alike
        if (list && rows.set(list, (rows.get(list) ?? 0) + 1).get(list) > 4) continue;
        const label = box.querySelector('label').textContent.trim() || field.ariaLabel;
        const value = kind == 'Checkbox' ? field.checked
            : kind == 'ButtonGroup' ? choices.find(choice => choice.ariaChecked == 'true').textContent
            : kind == 'MultiSelect' ? [...box.querySelectorAll('[data-tag]')].map(tag => tag.textContent).join()
            : field.value;
        const name = `${label} #${found.filter(other => other.label == label).length}`;
        box.dataset.found = name;
        found.push({name, label, kind, value, isBound: Boolean(box.closest('[class*=st-key-bound-]'))});
    }
    return found;
}"""
# It opens what is folded away. The page's parts arrive one by one, so it waits until they stop coming.
IS_DRAWN = """() => {
    const folded = document.querySelectorAll('details:not([open]) > summary');
    folded.forEach(summary => summary.click());
    document.getAnimations().filter(move => move.effect.target.matches('details')).forEach(move => move.finish());
    const isBusy = document.querySelector('[data-testid=stApp]').dataset.testScriptState != 'notRunning'
        || folded.length || document.querySelector('[data-testid=stSkeleton], [data-stale=true]');
    const inputs = document.querySelectorAll('input, textarea, [role=radio]').length;
    window.quietFrames = isBusy || inputs != window.inputsSeen ? 0 : window.quietFrames + 1;
    window.inputsSeen = inputs;
    return window.quietFrames > 5 && !(window.quietFrames = 0);
}"""
MAIN_BUTTON = "[data-testid=stBaseButton-primary]:visible:enabled"
DOORS = (
    "[role=tab][aria-selected=false]:visible, [data-testid=stPopoverButton]:visible:has-text('Manage'),"
    "[class*=-overlays] button:visible, .st-key-row-1 button:visible:has-text('Open')"
)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """A workspace with something on every page."""
    workspace = Workspace.open(tmp_path_factory.mktemp("study"))
    posts = Upload("posts.csv", demo_dataset("english").table.iloc[::8].to_csv(index=False).encode())
    dataset = read_upload(workspace, [posts], None)
    workspace.remember(dataset=dataset)
    common = {"dataset": dataset, "preparation": {}}
    trials = [vars(trial) for trial in cross(["lda"], [2, 3], [0], {}, {"lda": {"sweeps": 5}})]
    compare_task(workspace, SILENT, trials=trials, scoring={}, **common)
    for model in ("lda", "psolda"):
        run = fit_task(workspace, SILENT, model=model, settings={"topics": 3, "sweeps": 5}, **common)
    create_study(workspace, [workspace.run(run)], StudyDesign())
    for name in ("Stance", "Subject"):  # With checks, they would only show the controls of Emotions again.
        scheme = coding.add_scheme(workspace, workspace.dataset(dataset), name, ["one", "other"])
    workspace.remember(**{f"check.{dataset}.scheme": scheme.id})
    add_events(workspace, [("2024-03-01", "the storm")])
    shape = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}
    area = {"type": "Feature", "properties": {"name": "East", "code": "E"}, "geometry": shape}
    keep_uploads(workspace, "map-areas", [Upload("map.json", json.dumps(area).encode())])
    values = b"place,day,cases,tests\nEast,2024-01-01,1,5\nEast,2024-01-02,2,6\n"
    keep_uploads(workspace, "map-values", [Upload("cases.csv", values)])
    return workspace


@pytest.fixture(scope="module")
def server(start_app_once, tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    return start_app_once(TOPICLAB_HOME=str(home)), home


class Visitor:
    def __init__(self, page, server, name, study):
        self.page, self.name, self.study, self.home = page, name, study, server[1]
        self.address, self.has_another_run = server[0], False
        page.goto(self.address)

    def start_afresh(self, doors):
        self.page.keyboard.press("Escape")
        self.go_home()
        self.page.wait_for_function(IS_DRAWN)
        self.restore_workspace()
        if self.has_another_run:  # that is the tab's own, so become a new tab
            self.has_another_run = False
            self.page.goto(self.address)
            self.page.get_by_role("heading", name="Try a demo").wait_for()
        self.come_back()
        self.go_through(doors)

    def restore_workspace(self):
        """The server is running, and must never find a file of the study missing or half written."""

        def put(source, target):
            shutil.copy(source, aside := self.home.with_suffix(".aside"))
            aside.replace(target)

        shutil.copytree(self.study.root, self.home, copy_function=put, dirs_exist_ok=True)
        for entry in list(self.home.rglob("*")):
            if not (self.study.root / entry.relative_to(self.home)).exists():
                shutil.rmtree(entry, ignore_errors=True) if entry.is_dir() else entry.unlink(missing_ok=True)

    def cancel_work(self):
        """A fit that ended later would take the visitor to its topics."""
        self.page.get_by_role("button", name="Cancel").evaluate_all("all => all.forEach(button => button.click())")
        expect(self.page.get_by_test_id("stProgress")).to_have_count(0)

    def go_home(self):
        self.page.get_by_test_id("stSidebarNav").get_by_role("link").first.click()
        self.page.get_by_role("heading", name="Try a demo").wait_for()

    def come_back(self):
        self.page.get_by_test_id("stSidebarNav").locator(f"a[href$='/{self.name}']").click()
        self.page.get_by_role("heading", name="Try a demo").wait_for(state="detached")

    def go_through(self, doors):
        self.page.get_by_role("heading", level=1).first.wait_for()
        self.page.wait_for_function(IS_DRAWN)
        for door in doors:
            self.page.locator(DOORS).filter(has=self.page.get_by_text(door, exact=True)).first.click()
            settle(self.page)
            self.page.wait_for_function(IS_DRAWN)
        expect(self.page.get_by_test_id("stException")).to_have_count(0)

    def inputs(self):
        return {found["name"]: found for found in self.page.evaluate(FIND_INPUTS, KINDS)}

    def find(self, name):
        """Empty if it does not come. A busy browser may draw it late."""
        for _ in range(20):
            if found := self.inputs().get(name):
                return found
            self.page.wait_for_timeout(250)
        return {}

    def doors(self):
        return self.page.locator(DOORS).locator("p").all_inner_texts()

    def change(self, found):
        """Returns the value that the input must show from now on, or None if it offers no other."""
        page, kind = self.page, found["kind"]
        self.has_another_run |= found["label"] == "Run"
        box = page.locator(f"[data-found={json.dumps(found['name'], ensure_ascii=False)}]")
        if kind in TYPED:
            text = "2024-05-06" if found["value"].startswith("2024") else "7" if found["value"] != "7" else "8"
            box.locator("input, textarea").fill(text)
            return text
        if kind == "Checkbox":
            box.locator("label").click()
            assert box.locator("input").is_checked() != found["value"], "the click missed"
            return not found["value"]
        if kind == "ButtonGroup":
            other = box.locator("[role=radio][aria-checked=false]").first
            text = other.text_content()
            other.click()
            expect(box.locator("[role=radio][aria-checked=true]"), "the click missed").to_have_text(text)
            return text
        if kind == "Slider":
            box.locator("input").press("ArrowRight" if found["value"] == "0" else "ArrowLeft")
            return "1" if found["value"] == "0" else str(int(found["value"]) - 1)
        if kind == "MultiSelect" and found["value"]:
            box.locator("[data-tag] button").last.click()
            return ",".join(box.locator("[data-tag]").all_text_contents())
        box.scroll_into_view_if_needed()
        page.wait_for_function(IS_DRAWN)  # a menu closes if the page is still scrolling
        box.locator("input").click()
        page.get_by_role("listbox").wait_for()
        options = page.get_by_role("option").all_text_contents()
        others = [option for option in options if option != found["value"] and not option.startswith("Select all")]
        if others:
            page.get_by_role("option", name=others[0], exact=True).first.click()
        if kind == "MultiSelect" or not others:
            page.keyboard.press("Escape")
        return next(iter(others), None)

    def can_leave(self, way):
        return way != "main button" or self.page.locator(MAIN_BUTTON).count()

    def leave_and_return(self, way, doors):
        page = self.page
        if way == "main button":
            page.locator(MAIN_BUTTON).last.click(force=True)
        if way == "link" and not page.get_by_role("dialog").count():  # a dialog covers the links
            self.go_home()
            self.come_back()
        else:
            page.reload()
        if way == "main button":
            self.return_from_work()
        self.go_through(doors)

    def return_from_work(self):
        """A fit that ends leads to its topics, and a new comparison has results and controls of its own."""
        self.go_through(())
        self.cancel_work()
        for folder in (self.home / KIND).iterdir():
            if not self.study.folder(KIND, folder.name).exists():
                shutil.rmtree(folder, ignore_errors=True)
        self.page.goto(urlsplit(self.page.url)._replace(path=f"/{self.name}").geturl())


@pytest.mark.parametrize("name", PAGES)
def test_every_input_is_kept(name, page, server, study, record_property):
    visitor = Visitor(page, server, name, study)
    views, seen_doors, seen, kinds, lost = [()], set(), set(), set(), []
    for doors in views:
        visitor.start_afresh(doors)
        new_doors = [door for door in dict.fromkeys(visitor.doors()) if door not in seen_doors]
        seen_doors |= {*new_doors, *page.get_by_role("tab").all_inner_texts()}
        views += [(*doors, door) for door in new_doors]
        # From the last, since a control decides which others there are below it.
        for found in reversed(visitor.inputs().values()):
            assert found["isBound"], f"{found['name']} is not made by ui.shell.inputs"
            if found["label"] in NOT_A_VALUE or (key := (found["name"], found["kind"], found["value"])) in seen:
                continue
            seen.add(key)
            is_quick = (found["kind"] in TYPED) in kinds and not os.environ.get("TOPICLAB_TEST_EVERY_WAY")
            kinds.add(found["kind"] in TYPED)
            for way in WAYS[:1] if is_quick else WAYS:
                if not visitor.can_leave(way):
                    continue
                if not visitor.find(found["name"]):
                    visitor.start_afresh(doors)
                if (wanted := visitor.change(visitor.find(found["name"]))) is None:
                    break
                visitor.leave_and_return(way, doors)
                if (shown := visitor.find(found["name"]).get("value")) != wanted:
                    lost.append(f"{doors} {found['name']}, left by {way}: {shown!r}, not {wanted!r}")
                if way == "main button":
                    visitor.start_afresh(doors)
    record_property("inputs", len(seen))
    assert seen
    assert not lost, "\n".join(lost)
