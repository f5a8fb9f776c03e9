"""What the web server does beside showing pages."""

from __future__ import annotations

import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import click
import streamlit as st
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Route

from topiclab.addresses import web_addresses
from topiclab.charts.font import FONT_URL, cjk_font
from topiclab.export.pages import PLOTLY_URL, plotly_script
from topiclab.limits import impose
from topiclab.serving import access, policy
from topiclab.serving.gate import Gate
from topiclab.ui.shell.in_turn import InTurn

_MOST_TYPED_BYTES = 20 * 2**20


def _font(request: Request) -> FileResponse:
    return FileResponse(cjk_font(), media_type="font/otf", headers={"Cache-Control": "max-age=31536000"})


def _plotly(request: Request) -> FileResponse:
    return FileResponse(plotly_script(), media_type="text/javascript")


async def _typed(request: Request) -> Response:
    from topiclab.ui.shell.inputs.binding import take_typed

    if _is_too_long(request):
        return Response(status_code=413)
    await run_in_threadpool(take_typed, request.path_params["token"], (await request.body()).decode(errors="replace"))
    return Response(status_code=204)


async def _answers(request: Request) -> Response:
    from topiclab.ui.shell.inputs.deck import take_answers

    if _is_too_long(request):
        return Response(status_code=413)
    reply = await run_in_threadpool(take_answers, request.path_params["token"], await request.body())
    return JSONResponse(reply) if reply else Response(status_code=404)


def _is_too_long(request: Request) -> bool:
    return not 0 <= int(request.headers.get("content-length", -1)) <= _MOST_TYPED_BYTES


ROUTES = [
    Route("/typed/{token}", _typed, methods=["POST"]),
    Route("/answers/{token}", _answers, methods=["POST"]),
    Route(FONT_URL, _font),
    Route(PLOTLY_URL, _plotly),
]
MIDDLEWARE = [Middleware(Gate, listening=lambda: st.get_option("server.address")), Middleware(InTurn)]


def app_addresses() -> list[str]:
    return web_addresses(st.get_option("server.address"), st.get_option("server.port"))


def _announce_classroom() -> None:
    addresses = app_addresses()
    click.echo(f"For the class:  {'  or  '.join(addresses[:-1] or addresses)}")
    click.echo(f"For you alone:  {addresses[-1]}/teacher?key={access.TEACHER_KEY}")
    click.echo("Whoever has the second link sees your own workspace. Keep it off the projector.")


@asynccontextmanager
async def lifespan(app: object) -> AsyncIterator[None]:
    if access.is_classroom():
        impose(policy.SERVER_LIMITS)
        _announce_classroom()
    yield
    # Otherwise closing the app would wait for its fits.
    if work := sys.modules.get("topiclab.ui.shell.work"):
        work.QUEUE.cancel_all()
