"""The tab on which a language model of the user's own proposes names and glossary entries."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from functools import partial
from typing import Any

import streamlit as st

from topiclab.export.sharing import Mask
from topiclab.features.proposals.questions import Asking, Kind, Proposal
from topiclab.features.proposals.server import Server
from topiclab.features.proposals.store import change_proposals, load_proposals
from topiclab.language.translate import t
from topiclab.run import Run
from topiclab.store.edits import change_glossary
from topiclab.ui.shell import inputs, state, work
from topiclab.ui.shell.inputs import Slot, kept, kept_in
from topiclab.ui.shell.plain import literal, show_errors
from topiclab.ui.shell.visitor import may_name_sources, workspace
from topiclab.ui.topics.editing import history_of
from topiclab.ui.widgets.controls import page_of
from topiclab.ui.widgets.forms import setting_fields
from topiclab.workflow import proposals

_JOB = "proposals"
_ROWS_A_PAGE = 20


def show_proposals(run: Run) -> None:
    if not may_name_sources():
        st.info(t("In a classroom only the teacher can use a language model."))
        return
    st.caption(
        t(
            "If you have a language model on an OpenAI-compatible server, such as Ollama, llama.cpp or a paid service, "
            "it can propose names and translations. Nothing is sent until you press Send."
        )
    )
    if not inputs.toggle(t("Use a language model of my own"), kept("language_model.on")):
        return
    kinds: dict[Kind, str] = {"names": t("Names of topics"), "glossary": t("Glossary entries")}
    kind = inputs.buttons(t("Propose"), kinds, kept("language_model.kind"))
    form = st.container()
    with st.container():
        if outcome := work.follow_job(_JOB):
            st.info(t(outcome))
    saved = load_proposals(workspace(), str(state.run_id()), kind)
    with form, show_errors():
        _ask(run, kind, saved)
    _review(run, kind, saved)


def _ask(run: Run, kind: Kind, proposed: Collection[str]) -> None:
    server = Server().changed(setting_fields(Server(), Server().as_dict(), _server_slot))
    # In this tab's memory alone, and by address, so that one server never gets another's key.
    keys, address = st.session_state.setdefault("language_model_keys", {}), server.address
    slot = Slot(f"language_model.key.{address}", keys.get(address), partial(keys.__setitem__, address))
    why = t("It is not saved: enter it again after a reload.")
    key = inputs.text(t("Key, if the server wants one"), slot, type="password", autocomplete="off", help=why)
    shown = ["language", "words", *["posts"] * (kind == "names")]
    asking = Asking().changed(setting_fields(Asking(), shown, partial(kept_in, "language_model.asking")))
    if not (server.address and server.model):
        st.info(t("Give the server's address and the model's name."))
        return
    item = str(state.run_id())
    with st.spinner(t("Masking handles…")):
        questions = proposals.questions_about(run, kind, asking, _mask(item, run), proposed)
    if not questions:
        st.info(t("Nothing is left to ask. Only topics without a name, and foreign words without an entry, are sent."))
        return
    st.subheader(t("What will be sent"), anchor=False)
    st.warning(literal(t(proposals.what_is_sent(questions, server))))
    texts = proposals.whole_text(questions)
    st.container(height=320).text(texts)
    # If an entry changes what is sent or where, a click that was on its way finds no button.
    if st.button(t("Send"), f"send.{hash((server, texts))}", type="primary", disabled=work.is_busy(_JOB)):
        work.start_job(_JOB, proposals.proposals_task, item=item, server=server.as_dict(), key=key, questions=questions)


def _server_slot(name: str, default: Any) -> Slot:
    """A wrong value is refused before it is saved, since an address can hold a password."""
    slot = kept_in("language_model.server", name, default)

    def save(value: Any) -> None:
        Server().changed({} if value is None else {name: value})
        slot.save(value)

    return slot._replace(save=save)


def _review(run: Run, kind: Kind, saved: Mapping[str, Proposal]) -> None:
    if not (titles := proposals.waiting(run, kind, saved)):
        return
    subjects = list(titles)

    def offer(accept: str, discard: str, chosen: list[str], **looks: Any) -> None:
        key = f"{kind}.{hash(tuple(chosen))}.{accept}"
        if st.button(accept, f"accept.{key}", **looks):
            _accept(run, kind, {subject: saved[subject] for subject in chosen})
            st.rerun()
        if st.button(discard, f"discard.{key}", **looks):
            change_proposals(workspace(), str(state.run_id()), kind, discard=set(chosen))
            st.rerun()

    st.subheader(t("Proposals: {count:,}", count=len(subjects)), anchor=False)
    st.caption(t("A model can be wrong: read each beside its topic's posts. The methods credit those that you accept."))
    with st.container(horizontal=True):
        offer(t("Accept all"), t("Discard all"), subjects)
    for subject in subjects[page_of(len(subjects), _ROWS_A_PAGE, f"proposals.{kind}")]:
        title, proposed, buttons = st.columns([2, 5, 1.5])
        title.text(titles[subject])
        proposed.text(f"{saved[subject].text}\n{saved[subject].description}")
        with buttons.container(horizontal=True):
            offer(t("Accept"), t("Discard"), [subject], type="tertiary")


def _accept(run: Run, kind: Kind, accepted: Mapping[str, Proposal]) -> None:
    if kind == "names":
        history_of(run).add(*proposals.name_edits(run, accepted))
    else:
        change_glossary(workspace().root, partial(proposals.with_accepted, accepted=accepted))


@st.cache_resource(max_entries=2, show_spinner=False)
def _mask(item: str, _run: Run) -> Mask:
    return proposals.handle_mask(_run)
