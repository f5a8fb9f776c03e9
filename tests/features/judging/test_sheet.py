import io
import re
import sqlite3
from contextlib import closing

import openpyxl
import pandas as pd
import pytest
from starlette.testclient import TestClient

from tests.features.judging.worked_case import answer_of, check_results, make_study, planted_run
from topiclab.errors import InputError
from topiclab.features.judging.items import BAD, PRECISION, Answer
from topiclab.features.judging.results import study_results
from topiclab.features.judging.sheet import import_form, sheet_form
from topiclab.features.judging.web.app import judges_app
from topiclab.reading import Upload
from topiclab.workflow.judging import StudyDesign, create_study, open_study


def filled(study, number, language="en"):
    """The judge's workbook, with the numbers read from the form as a person would read them."""
    judge = study.judges()[number]
    book = openpyxl.load_workbook(io.BytesIO(sheet_form(study, judge, language)))
    for row, item_id in zip(book.active.iter_rows(min_row=2, max_col=6), judge.order(study.items), strict=True):
        item = study.items[item_id]
        answer = answer_of(number, item)
        if answer.choice is None:
            continue
        if item.task == PRECISION:
            row[3].value = {"en": ["Bad", "good "], "zh": ["差", "好"]}[language][answer.choice]
            for cell, wanted, none in ((row[4], "w", 0), (row[5], "?", None)):
                cell.value = "，".join(str(rank) for rank, m in enumerate(answer.marks, 1) if m == wanted) or none
        else:
            option = re.escape(item.options[answer.choice])
            row[3].value = int(re.search(rf"\((\d)\)\s{option}(\s|$)", row[2].value)[1])
    return book


def upload(book):
    buffer = io.BytesIO()
    book.save(buffer)
    return Upload("form.xlsx", buffer.getvalue())


def test_filled_forms_give_the_worked_case(study):
    import_form(study, upload(filled(study, 0)))
    import_form(study, upload(filled(study, 1, "zh")))
    reversed_rows = pd.DataFrame(list(filled(study, 2, "zh").active.values)[::-1], dtype=object)
    report = import_form(study, Upload("form.csv", reversed_rows.to_csv(index=False, header=False).encode("utf-8-sig")))
    assert report == "Imported the form of Judge 3. Answers read: 6. Empty rows: 4."
    check_results(tables := study_results(study))
    assert tables["judges"][["answered", "skipped"]].to_numpy().tolist() == [[10, 0], [10, 0], [6, 4]]


def test_importing_again_never_brings_back_an_older_answer(study):
    judge, book = study.judges()[0], filled(study, 0)
    good = [cell for cell in book.active["D"] if cell.value == "good "]  # each judge's order is random
    first, last = (judge.order(study.items)[cell.row - 2] for cell in (good[0], good[-1]))
    import_form(study, original := upload(book))
    study.record(judge, {first: Answer(0)})
    good[-1].value = "bad"
    assert "replaced: 1. Not used, as the judge has since changed them online: 1." in import_form(study, upload(book))
    assert "imported before" in import_form(study, original)
    assert [study.answers_of(judge)[item] for item in (first, last)] == [Answer(0), Answer(BAD)]
    good[-1].value, book.active["G1"] = "good", "On third thoughts"
    import_form(study, upload(book))
    assert [study.answers_of(judge)[item] for item in (first, last)] == [Answer(0), answer_of(0, study.items[last])]


def test_an_empty_form_skips_nothing_and_an_empty_row_erases_nothing(study, workspace):
    judge, book = study.judges()[0], filled(study, 0)
    import_form(study, Upload("form.xlsx", sheet_form(study, judge, "en")))
    assert study.answers() == []
    study.record(judge, {judge.order(study.items)[0]: Answer(0)})
    book.active["D2"] = book.active["D3"] = None
    import_form(study, upload(book))
    assert [study.answers_of(judge)[item] for item in judge.order(study.items)[:2]] == [Answer(0), Answer(None)]
    assert f'"primary" href="/j/{judge.token}/2"' in TestClient(judges_app(workspace)).get(f"/j/{judge.token}").text


def test_a_form_holds_no_model_link_or_formula(study):
    judge = study.judges()[0]
    book = openpyxl.load_workbook(io.BytesIO(sheet_form(study, judge, "en")))
    cells = [cell for sheet in book for row in sheet.iter_rows() for cell in row if cell.value]
    assert all(cell.data_type == "s" for cell in cells)
    assert not re.search(f"alpha|beta|{judge.token}|{judge.seed}", " ".join(cell.value for cell in cells))


@pytest.mark.parametrize(("cell", "value"), [("D2", 7), ("D2", "1 2"), ("D11", "fine"), ("E11", 21), ("A2", "q1")])
def test_one_bad_cell_imports_nothing(study, cell, value):
    book = filled(study, 0)
    book.active["D11"] = "good"
    book.active[cell] = value
    with pytest.raises(InputError, match=rf"form\.xlsx: Nothing was imported\. In row {cell[1:]},"):
        import_form(study, upload(book))
    assert study.answers() == []


@pytest.mark.parametrize("as_csv", [False, True])
def test_a_fault_is_named_by_the_row_that_the_spreadsheet_shows(study, as_csv):
    book = filled(study, 0)
    for row in (1, 5):
        book.active.insert_rows(row)
    book.active["D7"] = 99
    text = pd.DataFrame(book.active.values, dtype=object).to_csv(index=False, header=False).replace(",,,,,\n", "\n")
    with pytest.raises(InputError, match="In row 7,"):
        import_form(study, Upload("form.csv", text.encode()) if as_csv else upload(book))


def test_a_good_topic_with_no_wrong_word_listed_has_none(workspace):
    design = StudyDesign(judges=1, word_intrusion=False, intrusion_posts=0)
    study = open_study(workspace, create_study(workspace, [planted_run("m", list("abcdefgh"))], design))
    book = openpyxl.load_workbook(io.BytesIO(sheet_form(study, study.judges()[0], "en")))
    for row, verdict in enumerate(["good"] * 7 + ["bad"], 2):
        book.active[f"D{row}"] = verdict
    book.active["F2"] = 20
    book.active.delete_rows(1)  # so that the column of wrong words is wholly empty
    import_form(study, upload(book))
    assert study_results(study)["summary"]["p20"].item() == 7 / 8
    with closing(sqlite3.connect(study.file)) as database, database:  # as the first release stored them
        database.execute("UPDATE answers SET marks = '', finished = 0 WHERE choice = 1")
    assert study_results(study)["summary"]["p20"].item() == 7 / 8


def test_another_studys_form_is_refused(study, workspace):
    with pytest.raises(InputError, match="not this study's"):
        import_form(make_study(workspace), upload(filled(study, 0)))
