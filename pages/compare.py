"""Which model, and how many topics."""

from functools import partial

import streamlit as st

from topiclab.features.experiments.store import KIND, Comparison
from topiclab.language.translate import t
from topiclab.ui.compare import views as compare_views
from topiclab.ui.compare.form import comparison_form
from topiclab.ui.shell import state, work
from topiclab.ui.shell.plain import show_errors
from topiclab.ui.shell.visitor import workspace
from topiclab.ui.widgets.common import show_tabs
from topiclab.ui.widgets.saved import show_unreadable

st.title(t("Compare"))
saved = Comparison.saved(workspace())
show_unreadable(KIND, saved)
if not saved:
    state.require_dataset()
if state.dataset_id():
    with st.expander(t("New comparison"), expanded=not saved), show_errors():
        comparison_form()
work.follow_job("compare")

if saved:
    shown = compare_views.pick_comparison(saved.values())
    if len(shown.finished):
        show_tabs({title: partial(view, shown) for title, view in compare_views.views(shown).items()}, "compare_tab")
elif len(workspace().items("runs")) > 1:
    st.subheader(t("Two runs side by side"))
    compare_views.side_by_side_view(None)
