import io
import re
import zipfile

import docx
import lxml.etree
import lxml.html
import pandas as pd
import pytest

import topiclab
from topiclab.edits import Edit
from topiclab.export.surroundings import Surroundings, table_text
from topiclab.export.tables import write_run_folder
from topiclab.features.effects.question import Question
from topiclab.glossary import Glossary
from topiclab.workflow.edits import edited_run
from topiclab.workflow.report import make_report, report_content, word_file


def opened(file):
    return docx.Document(io.BytesIO(file))


def squeezed(texts):
    return "".join("".join(texts).split())


@pytest.mark.parametrize(("language", "figure"), [("en", "Figure"), ("zh", "图")])
def test_the_word_file_has_all_that_the_page_has(planted_posts, language, figure):
    """Every kind of figure is here, so this fails too if one has a property that cannot be drawn for paper."""
    frame = planted_posts(300).assign(likes=range(300), group=["north", "south", "west"] * 100)
    frame["text"] += [" happy", " sad", ""] * 100
    run = topiclab.fit(frame, topics=4, group_column="group")
    themed = edited_run(run, [Edit("rename", (1,), "天气"), Edit("theme", (1, 3), "Both")], Glossary())
    points = pd.DataFrame({"time": pd.date_range("2024-01-01", periods=30, freq="3D"), "value": range(30)})
    seen = Surroundings(events=[("2024-02-15", "An event")], series=("Cases", table_text(points)))
    questions = [Question(by=("group",)), Question(outcome="likes")]
    content = report_content(themed, seen=seen, questions=questions, language=language)
    document, page = opened(word_file(content)), lxml.html.fromstring(content.body)
    text = squeezed(document.element.xpath("//w:t/text()"))
    lxml.etree.strip_elements(page, "nav", "button", "noscript", "footer", "text", with_tail=False)
    assert [piece for piece in page.xpath("//text()[not(../@class='kicker')]") if squeezed(piece) not in text] == []

    def styled(name):
        return [paragraph.text for paragraph in document.paragraphs if paragraph.style.name == name]

    assert styled("Heading 1") == page.xpath("//h2/text()")
    drawn = [exhibit for exhibit in content.exhibits if exhibit.figure]
    assert document.element.xpath(f"//w:fldSimple[contains(@w:instr, '{figure}')]//w:t/text()") == [
        str(number + 1) for number in range(len(drawn))
    ]
    assert len(document.inline_shapes) == len(drawn) + len(page.xpath("//svg")) and len(drawn) >= 11
    rows = [[cell.text for cell in row.cells] for table in document.tables for row in table.rows]
    size = run.result.sizes[0]
    assert any(
        row[0] == "1" and row[1].startswith("天气") and row[2:4] == [f"{size}", f"{size / 300:.1%}"] for row in rows
    )


def test_users_text_stays_text():
    odd = ['{ INCLUDETEXT "a.txt" }', '</w:t><w:fldSimple w:instr="DDE"/>', "<td><h2>=1+1", "$x$ &amp;"]
    said = " ".join(odd) + " \x13 DATE \x14\x15\x00\x0b\uffff end"
    posts = pd.DataFrame({"text": [f"{word} {said}" for word in ("rain wind", "sun heat", "rain snow")]})
    run = edited_run(topiclab.fit(posts, model="lda", topics=1), [Edit("rename", (1,), odd[1])], Glossary())
    file = make_report(run, for_word=True, title=said * 3)
    document = opened(file)
    quotes = document.element.xpath("//w:p[w:pPr/w:pStyle/@w:val='Quote']")
    assert quotes and all(" ".join(odd) + " DATE end" in text.text for text in [document.paragraphs[0], *quotes])
    assert all(re.fullmatch(r"SEQ \w+ \\\* ARABIC", code) for code in document.element.xpath("//@w:instr"))
    assert not document.element.xpath("//w:instrText | //w:fldChar | //w:hyperlink")
    with zipfile.ZipFile(io.BytesIO(file)) as archive:
        assert not any(b"External" in archive.read(name) for name in archive.namelist() if name.endswith(".rels"))


def test_the_command_replaces_only_its_own_unchanged_word_file(cli, tmp_path):
    write_run_folder(topiclab.fit(pd.DataFrame({"text": ["rain"]}), model="lda", topics=1), tmp_path / "run")
    out = tmp_path / "report.DOCX"
    assert [cli("report", tmp_path / "run", "--out", out).exit_code for _ in range(2)] == [0, 0]
    with zipfile.ZipFile(out) as archive:
        assert archive.testzip() is None and out.read_bytes().endswith(archive.comment) and archive.comment
    document = opened(out.read_bytes())
    document.add_paragraph("My own words")
    document.save(out)
    mine = out.read_bytes()
    refused = cli("report", tmp_path / "run", "--out", out)
    assert refused.exit_code == 2 and "new file name" in refused.stderr and out.read_bytes() == mine
