"""Controls that take files. A file is used or kept as it arrives, since an uploader forgets it with the page."""

import uuid
from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from topiclab.errors import FIXABLE, explained
from topiclab.language.translate import t
from topiclab.reading import Upload
from topiclab.reading.kept import keep_uploads, upload_names
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace


def take_files(label: str, key: str, take: Callable[[Upload], str | None], **more: Any) -> None:
    """Hands each file to `take`, and shows the message that it returns or its refusal."""
    widget, outcomes = st.session_state.setdefault(f"files.{key}", (uuid.uuid4().hex, []))

    def take_each() -> None:
        outcomes: list[tuple[Any, str | None]] = []
        for upload in uploads_in(st.session_state[widget]):
            try:
                outcomes.append((st.success, take(upload)))
            except FIXABLE as error:
                outcomes.append((st.error, explained(error)))
        st.session_state[f"files.{key}"] = uuid.uuid4().hex, outcomes  # a new uploader is an empty one

    st.file_uploader(label, key=widget, on_change=take_each, **more)
    for show, message in outcomes:
        if message:
            show(literal(t(message)))


def kept_files(
    label: str, kind: str, check: Callable[[Upload], object] | None = None, several: bool = False, **more: Any
) -> list[str]:
    """The ids of the files that the workspace keeps as `kind`. One that `check` refuses replaces nothing."""
    own = workspace()

    def keep(upload: Upload) -> None:
        if check:
            check(upload)
        keep_uploads(own, kind, [upload], replace=not several)

    take_files(label, kind, keep, accept_multiple_files=several, **more)
    names = upload_names(own, kind)
    for item, name in names.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(name)
            st.button(t("Remove"), f"remove.{item}", on_click=own.delete, args=(kind, item), type="tertiary")
    return list(names)


def uploads_in(files: Any) -> list[Upload]:
    """The files of an uploader's value."""
    return [Upload(file.name, file.getvalue()) for file in (files if isinstance(files, Sequence) else [files]) if file]
