"""The judges' pages. A page is named by a judge's token and a place in their own order, which gives nothing away."""

from __future__ import annotations

import contextlib
import functools
import threading
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

import jinja2
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import FileResponse, HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from topiclab.charts.font import cjk_font
from topiclab.errors import InputError
from topiclab.features.judging.items import BAD, GOOD, PRECISION, Answer, Item, Judge, marks_of, rough_minutes
from topiclab.features.judging.study import KIND, WEB, Study
from topiclab.features.judging.wording import emotion_names, tasks
from topiclab.language.translate import LANGUAGES, browser_language, for_judges, speaking
from topiclab.store.workspace import Workspace

Form = dict[str, list[str]]

_HERE = Path(__file__).parent
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(_HERE / "templates"), autoescape=True, trim_blocks=True, auto_reload=False
)
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Robots-Tag": "noindex",
    "Content-Security-Policy": "default-src 'self'; img-src data:; form-action 'self'; frame-ancestors 'none'",
}
_KEPT_A_YEAR = {"Cache-Control": "max-age=31536000"}
_LARGEST_FORM = 4096
# SQLite makes a waiting writer sleep and try again, which is slow and unfair among thirty.
_WRITING = threading.Lock()


class Sitting:
    """One judge's way through their study. Places count from 1."""

    def __init__(self, study: Study, judge: Judge, request: Request) -> None:
        self.study, self.judge, self.order = study, judge, _order(study, judge)
        self.home = f"/j/{judge.token}"
        self.language = judge.language or browser_language(request.headers.get("accept-language"))
        # Rows that were left empty on a spreadsheet are still asked here.
        self.answers = {g.item: g.answer for g in study.answers(judge) if g.via == WEB or g.answer.choice is not None}

    def at(self, place: int) -> tuple[int, Item]:
        if not 1 <= place <= len(self.order):
            raise HTTPException(404)
        return self.order[place - 1], self.study.items[self.order[place - 1]]

    def states(self) -> list[str]:
        answers = [self.answers.get(item_id) for item_id in self.order]
        return ["open" if not a or not a.finished else "skipped" if a.choice is None else "done" for a in answers]

    def record(self, place: int, answer: Answer) -> None:
        item_id = self.at(place)[0]
        with _WRITING:
            self.study.record(self.judge, {item_id: answer})
        self.answers[item_id] = answer

    def link(self, place: int) -> str:
        """The page of a place: the instructions first if it opens a task, and the end after the last."""
        if place > len(self.order):
            return self.home
        item_id, item = self.at(place)
        opens_task = place == 1 or self.at(place - 1)[1].task != item.task
        return f"{self.home}/{place}/help" if opens_task and item_id not in self.answers else f"{self.home}/{place}"

    def page(self, template: str, **values: Any) -> Response:
        states = self.states()
        shared = {"home": self.home, "states": states, "done": len(states) - states.count("open")}
        others = {code: name for code, name in LANGUAGES.items() if code != self.language}
        with speaking(self.language):
            words = {"for_judges": for_judges, "tasks": tasks(), "emotions": emotion_names(), "languages": others}
            html = _TEMPLATES.get_template(template).render(**words, **shared, **values)
        return HTMLResponse(html, headers=_HEADERS)


@functools.lru_cache(1024)
def _order(study: Study, judge: Judge) -> list[int]:
    return judge.order(study.items)


def _home(sitting: Sitting) -> Response:
    states = sitting.states()
    onward = sitting.link(states.index("open") + 1) if "open" in states else None
    return sitting.page("home.html", onward=onward, minutes=rough_minutes(sitting.study.items))


def _help(sitting: Sitting, place: int) -> Response:
    return sitting.page("help.html", task=sitting.at(place)[1].task, place=place)


def _question(sitting: Sitting, place: int) -> Response:
    item_id, item = sitting.at(place)
    order, answer = sitting.judge.option_order(item_id, item), sitting.answers.get(item_id)
    choice = answer.choice if answer else None
    return sitting.page(
        "topic.html" if item.task == PRECISION else "choice.html",
        task=item.task,
        place=place,
        text=item.text,
        options=[item.options[option] for option in order],
        chosen=choice if choice is None or item.task == PRECISION else order.index(choice),
        onward=sitting.link(place + 1),
    )


def _answer(sitting: Sitting, place: int, form: Form) -> Response:
    item_id, item = sitting.at(place)
    earlier = sitting.answers.get(item_id)
    if "skip" in form:
        sitting.record(place, Answer(None))
    elif item.task != PRECISION:
        order = sitting.judge.option_order(item_id, item)
        sitting.record(place, Answer(order[_one_number(form, "choice", len(order))]))
    elif _one_number(form, "choice", 2) == BAD:
        sitting.record(place, Answer(BAD))
    else:
        if not earlier or earlier.choice != GOOD:
            sitting.record(place, Answer(GOOD, finished=False))
        return _go(f"{sitting.home}/{place}/words")
    return _go(sitting.link(place + 1))


def _words(sitting: Sitting, place: int) -> Response:
    item_id, item = sitting.at(place)
    answer = sitting.answers.get(item_id)
    if item.task != PRECISION or not answer or answer.choice != GOOD:
        return _go(f"{sitting.home}/{place}")
    return sitting.page("words.html", task=item.task, place=place, options=item.options, marks=answer.marks)


def _mark_words(sitting: Sitting, place: int, form: Form) -> Response:
    """Each tap is sent as it is made. The marks count once the judge has confirmed them."""
    item_id, item = sitting.at(place)
    if item.task != PRECISION:
        raise HTTPException(404)
    count, earlier = len(item.options), sitting.answers.get(item_id)
    marks = marks_of(count, _numbers(form, "wrong", count), _numbers(form, "unsure", count))
    if "confirm" in form:
        sitting.record(place, Answer(GOOD, marks))
        return _go(sitting.link(place + 1))
    if earlier and earlier.choice == GOOD:
        sitting.record(place, Answer(GOOD, marks, earlier.finished))
    return Response(status_code=204, headers=_HEADERS)


def _set_language(sitting: Sitting, form: Form) -> Response:
    language, here = form.get("language", [""])[0], form.get("here", [""])[0]
    if language not in LANGUAGES or not all(part.isalnum() for part in here.split("/")[1:]) or here[:1] not in "/":
        raise HTTPException(400)
    with _WRITING:
        sitting.study.set_language(sitting.judge, language)
    return _go(sitting.home + here)


def _numbers(form: Form, name: str, count: int) -> list[int]:
    if not set(form.get(name, ())) <= set(map(str, range(count))):
        raise HTTPException(400)
    return [int(value) for value in form.get(name, ())]


def _one_number(form: Form, name: str, count: int) -> int:
    if len(numbers := _numbers(form, name, count)) != 1:
        raise HTTPException(400)
    return numbers[0]


def _go(address: str) -> Response:
    return RedirectResponse(address, 303, _HEADERS)


class _Studies:
    """Finds whose token this is. The study is asked every time, so that revoking a link takes effect at once."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._study = functools.cache(lambda item: Study(workspace.folder(KIND, item)))
        self._known: dict[str, Study] = {}

    def find(self, token: str) -> tuple[Study, Judge]:
        if (study := self._known.get(token)) and study.folder.exists() and (judge := study.judge_holding(token)):
            return study, judge
        for study in map(self._study, self._workspace.items(KIND)):
            # One damaged study must not close the others.
            with contextlib.suppress(InputError):
                if judge := study.judge_holding(token):
                    self._known[token] = study
                    return study, judge
        raise HTTPException(404)


async def _read_form(request: Request) -> Form:
    body = b""
    async for chunk in request.stream():
        body += chunk
        if len(body) > _LARGEST_FORM:
            raise HTTPException(413)
    return parse_qs(body.decode("ascii", "replace"))


async def _refusal(request: Request, error: Exception) -> Response:
    """The same words for a missing, wrong or revoked link, and for any other address."""
    status = 503
    if isinstance(error, HTTPException):
        status = 404 if error.status_code == 405 else error.status_code
    return HTMLResponse(_TEMPLATES.get_template("refusal.html").render(cannot_save=status == 503), status, _HEADERS)


def judges_app(workspace: Workspace) -> Starlette:
    studies = _Studies(workspace)

    def at_sitting(view: Callable[..., Response]) -> Callable[[Request], Awaitable[Response]]:
        async def endpoint(request: Request) -> Response:
            values = dict(request.path_params)
            token = values.pop("token")
            if request.method == "POST":
                values["form"] = await _read_form(request)
            return await run_in_threadpool(lambda: view(Sitting(*studies.find(token), request), **values))

        return endpoint

    def static(name: str, kind: str) -> Route:
        # Left to guess the type, Windows asks its registry, where other programs change it.
        return Route(f"/{name}", lambda _: FileResponse(_HERE / "static" / name, media_type=kind))

    routes = [
        Route("/j/{token}", at_sitting(_home)),
        Route("/j/{token}/language", at_sitting(_set_language), methods=["POST"]),
        Route("/j/{token}/{place:int}", at_sitting(_question)),
        Route("/j/{token}/{place:int}", at_sitting(_answer), methods=["POST"]),
        Route("/j/{token}/{place:int}/help", at_sitting(_help)),
        Route("/j/{token}/{place:int}/words", at_sitting(_words)),
        Route("/j/{token}/{place:int}/words", at_sitting(_mark_words), methods=["POST"]),
        static("form.css", "text/css"),
        static("form.js", "text/javascript"),
        Route("/chinese.otf", lambda _: FileResponse(cjk_font(), media_type="font/otf", headers=_KEPT_A_YEAR)),
    ]
    return Starlette(routes=routes, exception_handlers={HTTPException: _refusal, InputError: _refusal})
