"""The form as a spreadsheet, for judges who cannot reach the server."""

from __future__ import annotations

import hashlib
import io
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from topiclab.errors import InputError
from topiclab.features.judging.items import BAD, EMOTION, GOOD, PRECISION, RIGHT, Answer, Item, Judge, marks_of
from topiclab.features.judging.study import WEB, Study
from topiclab.features.judging.wording import emotion_names, tasks
from topiclab.language.message import Message, sentences
from topiclab.language.translate import LANGUAGES, for_judges, speaking
from topiclab.reading import ReadOptions, Upload
from topiclab.reading.files import load_tables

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


def import_form(study: Study, file: Path | Upload) -> str:
    """Store a filled form's answers, all or none, and say what that did."""
    rows = _rows(file)
    try:
        judge, answers = _read_form(study, rows)
    except InputError as error:
        raise error.about(file.name) from error
    if not answers:
        return Message("{judge}: the form is empty, so nothing has changed.").format(judge=judge.name)
    history = study.history(judge)
    latest, ever = {given.item: given for given in history}, {(given.item, given.answer) for given in history}
    differing = {item for item in answers.keys() & latest.keys() if answers[item] != latest[item].answer}
    outdated = {item for item in differing if latest[item].via == WEB and (item, answers[item]) in ever}
    changed = {item: answers[item] for item in differing - outdated}
    # An empty row is a skip, unless the judge has answered it before.
    new = {item: answers.get(item, Answer(None)) for item in range(len(study.items)) if item not in latest}
    digest = hashlib.sha256(file.read_bytes() if isinstance(file, Path) else file.data).hexdigest()
    if not study.record_form(judge, new | changed, digest):
        return Message("{judge}: this file was imported before, so nothing has changed.").format(judge=judge.name)
    counts = {
        Message("Answers read"): len(answers),
        Message("Earlier answers replaced"): sum(latest[item].answer.choice is not None for item in changed),
        Message("Not used, as the judge has since changed them online"): len(outdated),
        Message("Good topics with no wrong word"): sum(set(answer.marks) == {RIGHT} for answer in answers.values()),
        Message("Empty rows"): len(study.items) - len(answers),
    }
    said = [Message("{what}: {count:,}.").format(what=what, count=count) for what, count in counts.items() if count]
    return Message("Imported the form of {judge}. {counts}").format(judge=judge.name, counts=sentences(said))


def _rows(file: Path | Upload) -> dict[int, list[str]]:
    """The form's cells, by the number that a spreadsheet shows beside their row."""
    sheet = None if file.name.lower().endswith((".csv", ".tsv", ".txt")) else "1"
    table, *others = load_tables([file], ReadOptions(sheet=sheet, header_row=0))
    if others:
        raise InputError("There are several files in this one. Unpack it, and import the forms.").about(file.name)
    # By name, since reading leaves out a column that is empty.
    cells = table.frame().reindex(columns=[f"Column {n + 1}" for n in range(len(_WIDTHS))], fill_value="")
    return {place + 1: [cell.strip() for cell in row] for place, *row in cells.itertuples()}


def _read_form(study: Study, rows: Mapping[int, list[str]]) -> tuple[Judge, dict[int, Answer]]:
    """Whose form this is, and its answers. The rows may be in any order."""
    judges, items = study.judges(), study.items
    codes = {judge.code(item_id): (judge, item_id) for judge in judges for item_id in range(len(items))}
    owners = {codes[row[0]][0] for row in rows.values() if row[0] in codes}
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
    for number, (code, _, _, given, wrong, unsure) in rows.items():
        if not (given or wrong or unsure) or code == "code":
            continue
        try:
            if code not in codes or codes[code][1] in answers:
                raise InputError("the code was changed or is there twice")
            judge, item_id = codes[code]
            order = judge.option_order(item_id, items[item_id])
            answers[item_id] = _answer(items[item_id], order, given, wrong, unsure)
        except InputError as error:
            faults.append(Message("In row {number}, {error}.").format(number=number, error=error))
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
        "Write good or bad. If good, list the numbers of the wrong words, if there are any."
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
    return Answer(GOOD, marks_of(len(order), _numbers(wrong, len(order)), _numbers(unsure, len(order))))


def _numbers(cell: str, most: int) -> list[int]:
    """Places from 0. A lone 0, like an empty cell, says that there are none."""
    parts = re.findall(r"[^\s,;、()]+", unicodedata.normalize("NFKC", cell))
    if parts == ["0"]:
        return []
    if not all(part.isdecimal() and len(part) < 3 and 1 <= int(part) <= most for part in parts):
        raise InputError("'{cell}' is not a list of numbers from 1 to {most}").format(cell=cell, most=most)
    return [int(part) - 1 for part in parts]
