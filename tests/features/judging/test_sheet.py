import io
import re

import openpyxl
import pandas as pd
import pytest

from tests.features.judging.worked_case import answer_of, check_results, make_study
from topiclab.errors import InputError
from topiclab.features.judging.items import GOOD, PRECISION, Answer
from topiclab.features.judging.results import study_results
from topiclab.features.judging.sheet import import_form, sheet_form
from topiclab.reading import Upload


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
    assert report == {"judge": "Judge 3", "answers": 6, "changed": 0, "empty": 4, "unmarked": 0}
    check_results(study_results(study))
    assert import_form(study, upload(filled(study, 0)))["changed"] == 0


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
    with pytest.raises(InputError, match=r"form\.xlsx: Nothing was imported"):
        import_form(study, upload(book))
    assert study.answers() == []


def test_blank_marks_are_not_all_right_and_erase_nothing(study):
    judge, book = study.judges()[0], filled(study, 0)
    last, before_last = judge.order(study.items)[:-3:-1]
    study.record(judge, {before_last: Answer(GOOD, "w" * 20)})
    for row in (10, 11):
        book.active[f"D{row}"], book.active[f"E{row}"] = "good", None
    assert import_form(study, upload(book))["unmarked"] == 2
    answers = study.answers_of(judge)
    assert (answers[last], answers[before_last]) == (Answer(GOOD, finished=False), Answer(GOOD, "w" * 20))


def test_another_studys_form_is_refused(study, workspace):
    with pytest.raises(InputError, match="not this study's"):
        import_form(make_study(workspace), upload(filled(study, 0)))
