"""Reaching the judges: the server, their links, and spreadsheet forms."""

from __future__ import annotations

from functools import partial

import streamlit as st

from topiclab.addresses import EVERYWHERE, LOOPBACK, is_loopback
from topiclab.features.judging.items import Judge, rough_minutes
from topiclab.features.judging.sheet import import_form, sheet_form
from topiclab.features.judging.study import Study
from topiclab.features.judging.web import serving
from topiclab.features.judging.web.cards import cards_page, qr_image
from topiclab.language.translate import LANGUAGES, t
from topiclab.ui.shell import inputs
from topiclab.ui.shell.inputs import Slot, kept
from topiclab.ui.shell.inputs.files import take_files
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.controls import ask_first, page_of
from topiclab.ui.widgets.downloads import download

SERVER = serving.BackgroundServer()


def invite(study: Study) -> None:
    _describe(study)
    with st.container(border=True):
        address = _server()
    judges = study.judges()
    with st.container(horizontal=True):
        if address:
            cards = partial(cards_page, address, judges)
            download(t("QR codes to print"), cards, "cards.html", icon=":material/qr_code:")
        st.button(t("Add a judge"), on_click=study.add_judges, icon=":material/person_add:")
    for judge in judges[page_of(len(judges), 15, "judges")]:
        _judge_row(study, judge, address)


def spreadsheets(study: Study) -> None:
    st.write(t("For judges who cannot reach the server. Each form belongs to one judge, so send each their own."))
    judges = {judge.id: judge for judge in study.judges()}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = {number: judge.name for number, judge in judges.items()}
        number = inputs.select(t("Judge"), names, kept(f"form.{study.folder.name}.judge"))
        language = inputs.select(t("Language of the form"), LANGUAGES, kept("form.language"))
        form = partial(sheet_form, study, judges[number], language)
        download(t("Download the form"), form, f"judge-{number}.xlsx")
    take_files(t("Filled forms"), "forms", partial(import_form, study), accept_multiple_files=True)


def _describe(study: Study) -> None:
    text = t(
        "Each judge gets {items:,} questions, which take about {minutes} min.",
        items=len(study.items),
        minutes=rough_minutes(study.items),
    )
    if study.facts["models"]:
        text += " " + t("Models: {names}.", names="; ".join(study.facts["models"]))
    st.caption(literal(text))
    for note in study.facts["notes"]:
        st.info(literal(t(note)))


def _server() -> str | None:
    """The controls of the server. Returns its address if it runs."""
    host, port = serving.last_place(workspace())
    if not serving.is_serving(workspace()):
        st.write(t("Start the judges' server to get their links. It shows each judge their own form and nothing else."))
        reach = {LOOPBACK: t("This machine only"), EVERYWHERE: t("Phones and laptops on this network")}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            usual = LOOPBACK if is_loopback(host) else EVERYWHERE
            host = inputs.buttons(t("Open to"), reach, kept("judges.host", usual))
            port = inputs.whole_number(t("Port"), kept("judges.port", max(port, 1024)), 1024, 65535, width=130)
            if st.button(t("Start the server"), type="primary"):
                with st.spinner(t("Starting…")):
                    SERVER.start(workspace(), host, port)
                st.rerun()
        return None
    addresses = serving.addresses(workspace())
    with st.container(horizontal=True, vertical_alignment="bottom"):
        label = t("The server is open to this machine only") if is_loopback(host) else t("The server is open at")
        address = inputs.select(label, addresses, kept("judges.address"))
        why = t("The links begin with this. Choose or type another if judges cannot reach it.")
        address = inputs.text(t("Another address"), kept("judges.other_address"), help=why) or address
        if SERVER.is_running:
            st.button(t("Stop the server"), on_click=SERVER.stop)
    return address


def _judge_row(study: Study, judge: Judge, address: str | None) -> None:
    key = f"{study.folder.name}.{judge.id}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.text(judge.name, width=110)
        if not judge.token:
            st.caption(t("The link is revoked."), width="stretch")
        elif address:
            st.code(link := serving.link(address, judge), None)
            with st.popover(t("QR code"), key=f"qr.{key}"):
                st.image(qr_image(link))
        if not judge.counted:
            st.badge(t("Not counted"), color="gray")
        with st.popover(t("Manage"), key=f"manage.{key}"), show_errors():
            _manage(study, judge, key)


def _manage(study: Study, judge: Judge, key: str) -> None:
    inputs.text(t("Judge's name"), Slot(f"name.{key}", judge.name, partial(study.rename, judge)))
    inputs.checkbox(t("Count their answers"), Slot(f"counted.{key}", judge.counted, partial(study.set_counted, judge)))
    revoke, renew = partial(study.revoke, judge), partial(study.renew, judge)
    if judge.token:
        question = t("Their present link and QR code stop working for good. Their answers stay.")
        ask_first(t("Revoke the link"), question, t("Yes, revoke"), revoke, f"revoke.{key}")
        ask_first(t("Make a new link"), question, t("Yes, replace it"), renew, f"renew.{key}")
    else:
        st.button(t("Make a new link"), f"renew.{key}", on_click=renew)
