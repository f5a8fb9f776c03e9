"""The web app. Start it with `topiclab app`."""

import streamlit as st

from topiclab.ui.shell.frame import show_app
from topiclab.ui.shell.server import MIDDLEWARE, ROUTES, lifespan


def main() -> None:
    show_app()


# With a function as the entry point, a deep link to a fresh server also passes through `main`.
app = st.App(main, routes=ROUTES, middleware=MIDDLEWARE, lifespan=lifespan)
