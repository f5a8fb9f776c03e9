"""The form as a spreadsheet, for judges who cannot reach the server."""

from __future__ import annotations

import io
import re
import unicodedata
from pathlib import Path

import pandas as pd

from topiclab.errors import InputError
from topiclab.features.judging.items import BAD, EMOTION, GOOD, PRECISION, Answer, Item, Judge, marks_of
from topiclab.features.judging.study import Study
from topiclab.features.judging.wording import emotion_names, tasks
from topiclab.language.message import Message, sentences
from topiclab.language.translate import LANGUAGES, for_judges, speaking
from topiclab.reading import ReadOptions, Upload, read_table

IMPORTED = Message(
    "{judge}: {answers} answers read, of which {changed} replace earlier ones. {empty} rows were empty, and "
    "{unmarked} good topics had no marks for their words."
)
_WIDTHS = (14, 34, 70, 10, 18, 18)


def sheet_form(study: Study, judge: Judge, language: str) -> bytes:
    """An Excel file with this judge's questions in their order. It holds no link, model or key."""
    import xlsxwriter

    buffer = io.BytesIO()
    with speaking(language), xlsxwriter.Workbook(buffer, {"in_memory": True}) as book:
        form, help = book.add_worksheet(for_judges("Form")), book.add_worksheet(for_judges("Instructions"))
        # As text cells, or Excel would turn "4,8" into a number and "4-8" into a date.
        cell = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#cccccc", "num_format": "@"}
        shown, to_fill = book.add_format(cell), book.add_format({**cell, "bg_color": "#fff6cc"})
        headings = for_judges("code | Question | Post and choices | Answer | Wrong words | Words I do not know")
        form.write_row(0, 0, headings.split(" | "), book.add_format({**cell, "bold": True}))
        form.freeze_panes(1, 0)
        for column, width in enumerate(_WIDTHS):
            form.set_column(column, column, width)
        for row, item_id in enumerate(judge.order(study.items), 1):
            item = study.items[item_id]
            cells = judge.code(item_id), *_question(item, judge.option_order(item_id, item))
            for column, text in enumerate(cells):
                form.write_string(row, column, text, shown)
            form.write_row(row, len(cells), [None] * (3 if item.task == PRECISION else 1), to_fill)
            form.set_row(row, 6 + 15 * max(map(_lines, cells, _WIDTHS)))
        help.set_column(0, 0, 110)
        for row, text in enumerate(_instructions(study)):
            help.write_string(row, 0, text, shown)
            help.set_row(row, 10 + 15 * _lines(text, 110))
    return buffer.getvalue()


def import_form(study: Study, file: Path | Upload) -> dict[str, str | int]:
    """Store a filled form's answers, all or none. An empty row leaves an earlier answer as it is."""
    sheet = None if file.name.lower().endswith((".csv", ".tsv", ".txt")) else "1"
    try:
        judge, answers = _read_form(study, read_table(file, ReadOptions(sheet=sheet, header_row=0)))
    except InputError as error:
        raise error.about(file.name) from error
    earlier = study.answers_of(judge)
    fresh = {
        item: answer
        for item, answer in answers.items()
        if item not in earlier
        or (earlier[item] != answer and (answer.finished or earlier[item].choice != answer.choice))
    }
    study.record(judge, fresh, "spreadsheet")
    return {
        "judge": judge.name,
        "answers": len(answers),
        "changed": len(fresh.keys() & earlier.keys()),
        "empty": len(study.items) - len(answers),
        "unmarked": sum(not answer.finished for answer in answers.values()),
    }


def _read_form(study: Study, table: pd.DataFrame) -> tuple[Judge, dict[int, Answer]]:
    """Whose form this is, and its answers. `table` holds the cells as text; its rows may be in any order."""
    judges, items = study.judges(), study.items
    rows = [[*(cell.strip() for cell in row), *[""] * len(_WIDTHS)] for row in table.itertuples(index=False)]
    codes = {judge.code(item_id): (judge, item_id) for judge in judges for item_id in range(len(items))}
    owners = {codes[row[0]][0] for row in rows if row[0] in codes}
    if len(owners) != 1:
        raise InputError(
            "This is not one judge's form for this study: the codes in its first column belong to several judges. "
            "Choose the study that the form came from, and import each judge's file as they filled it in."
            if owners
            else "This is not one judge's form for this study: the codes in its first column are not this study's. "
            "Choose the study that the form came from, and import each judge's file as they filled it in."
        )
    answers: dict[int, Answer] = {}
    faults = []
    for code, _, _, given, wrong, unsure, *_ in rows:
        if not (given or wrong or unsure) or code == "code":
            continue
        try:
            if code not in codes or codes[code][1] in answers:
                raise InputError("the code was changed or is there twice")
            judge, item_id = codes[code]
            order = judge.option_order(item_id, items[item_id])
            answers[item_id] = _answer(items[item_id], order, given, wrong, unsure)
        except InputError as error:
            faults.append(Message("In the row with the code '{code}', {error}.").format(code=code, error=error))
    if faults:
        more = Message("There are {count} more such rows.").format(count=len(faults) - 5) if len(faults) > 5 else ""
        raise InputError("Nothing was imported. {faults} Correct the file and import it again.").format(
            faults=sentences([*faults[:5], more])
        )
    return owners.pop(), answers


def _question(item: Item, order: list[int]) -> tuple[str, str]:
    options = [emotion_names()[name] for name in item.options] if item.task == EMOTION else item.options
    between = "\n" if item.shares else "    "
    listed = between.join(f"({place})\u00a0{options[option]}" for place, option in enumerate(order, 1))
    how = for_judges(
        "Write good or bad. If good, list the numbers of the wrong words, or 0 for none."
        if item.task == PRECISION
        else "Write its number."
    )
    # Quoted, so that a post is no formula even when the form is saved as CSV and opened again.
    return f"{tasks()[item.task].question}\n{how}", f"“{item.text}”\n\n{listed}" if item.text else listed


def _instructions(study: Study) -> list[str]:
    lines = [
        for_judges(
            "Fill in the yellow cells of the sheet “Form” from the top down, save the file and send it back. "
            "Leave a row empty to skip it. Separate numbers with spaces, as in 4 8. Do not change the codes."
        )
    ]
    for name, task in tasks().items():
        if any(item.task == name for item in study.items):
            options = "    ".join(f"({place}) {option}" for place, option in enumerate(task.options, 1))
            picked = " ".join(str(place + 1) for place in task.picked)
            example = f"{for_judges('Example')}: {task.post}\n{options}\n→ {picked}. {task.why}"
            lines.append(f"{task.name}\n{task.how}\n{example}")
    return lines


def _lines(text: str, width: int) -> int:
    return sum(len(line.encode("gb18030", "replace")) // (width - 4) + 1 for line in text.split("\n"))


def _answer(item: Item, order: list[int], given: str, wrong: str, unsure: str) -> Answer:
    if item.task != PRECISION:
        picked = _numbers(given, len(order))
        if len(picked) != 1 or wrong or unsure:
            raise InputError("the answer must be one number from 1 to {order}, in the column for answers").format(
                order=len(order)
            )
        return Answer(order[picked[0]])
    verdicts: dict[str, int] = {}
    for language in LANGUAGES:
        with speaking(language):
            verdicts |= {for_judges("Good").casefold(): GOOD, for_judges("Bad").casefold(): BAD}
    if given.casefold() not in verdicts:
        raise InputError("the answer must be good or bad (好 or 差), not '{given}'").format(given=given)
    if verdicts[given.casefold()] == BAD:
        return Answer(BAD)
    if not wrong:
        return Answer(GOOD, finished=False)
    return Answer(GOOD, marks_of(len(order), _numbers(wrong, len(order)), _numbers(unsure, len(order))))


def _numbers(cell: str, most: int) -> list[int]:
    """Places from 0. A lone 0 says that there are none."""
    parts = re.findall(r"[^\s,;、()]+", unicodedata.normalize("NFKC", cell))
    if parts == ["0"]:
        return []
    if not all(part.isdecimal() and len(part) < 3 and 1 <= int(part) <= most for part in parts):
        raise InputError("'{cell}' is not a list of numbers from 1 to {most}").format(cell=cell, most=most)
    return [int(part) - 1 for part in parts]
