"""Streamlit has no setting for its own words, so a style sheet draws ours in their place."""

from __future__ import annotations

import streamlit as st

from topiclab.language.translate import t


def streamlit_words() -> str:
    limit = t("Up to {megabytes:,} MB per file", megabytes=st.get_option("server.maxUploadSize"))
    rules = [
        _instead("[data-testid=stFileUploaderDropzone]>span>button p", t("Upload")),
        _instead("[data-testid=stFileUploaderDropzoneInstructions]>div>span", limit),
        _placeholder("Choose options", t("Choose options")),
        _placeholder("Choose an option", t("Choose an option")),
        _placeholder("No options to select", t("No options to select")),
    ]
    return "".join(rules)


def _instead(selector: str, words: str) -> str:
    return f'{selector}{{font-size:0}}{selector}::after{{content:"{words}";font-size:0.875rem}}'


def _placeholder(english: str, words: str) -> str:
    field = f'input[placeholder="{english}"]'
    place = "position:absolute;margin-left:0.5rem;align-self:center;pointer-events:none"
    return (
        f"{field}::placeholder{{color:transparent}}"
        f'div:has(>{field}:placeholder-shown)::before{{content:"{words}";{place};font-size:0.875rem;opacity:0.6}}'
    )
