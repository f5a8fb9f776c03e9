"""Starting long work from a page, and following it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
import streamlit as st

from topiclab.kernels.threads import thread_count
from topiclab.language.translate import t
from topiclab.serving import access
from topiclab.serving.jobs import Job, JobQueue
from topiclab.ui.shell import state
from topiclab.ui.shell.frame import page
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace

QUEUE = JobQueue(min(max(thread_count(), 2), 8) if access.is_classroom() else 2)
Preview = Callable[[str, pd.DataFrame], None]


def start_job(kind: str, task: Callable[..., Any], **arguments: Any) -> None:
    QUEUE.start(workspace(), kind, task, **arguments)
    st.rerun()


def is_busy(kind: str) -> bool:
    job = QUEUE.find(workspace(), kind)
    return job is not None and job.is_active


def follow_job(kind: str, preview: Preview | None = None) -> Any:
    """Show this kind of job's progress, or how it failed. Returns its result once, when it is done; else None."""
    job = QUEUE.find(workspace(), kind)
    if job is None:
        return None
    if job.is_active:
        _progress(job, preview)
        return None
    QUEUE.forget(workspace(), kind)
    if job.state == "failed":
        st.error(literal(t(job.error)))
    elif job.state == "cancelled":
        st.info(t("Cancelled."))
    return job.result


def start_fit(
    model: str,
    settings: Mapping[str, Any],
    scoring: Mapping[str, Any] | None = None,
) -> None:
    """Fit the current dataset under its current preparation."""
    from topiclab.workflow.fit import fit_task

    start_job(
        "fit",
        fit_task,
        dataset=state.dataset_id(),
        model=model,
        settings=settings,
        preparation=state.preparation().as_dict(),
        scoring=scoring,
    )


def follow_fit(preview: Preview | None = None) -> None:
    """Show a fit's progress, and go to its topics if it ends while the user is watching."""
    watching = st.session_state.pop("watching_fit", False)
    if follow_job("fit", preview) and watching:
        st.switch_page(page("topics"))
    st.session_state["watching_fit"] = is_busy("fit")


def duration(seconds: float) -> str:
    if seconds < 90:
        return t("{count} s", count=max(round(seconds), 1))
    return t("{count} min", count=round(seconds / 60))


# A whole class asks at once, and the time spent on answering is taken from its fits.
@st.fragment(run_every=1.5 if access.is_classroom() else 0.4)
def _progress(job: Job, preview: Preview | None) -> None:
    if not job.is_active:
        st.rerun()
    if job.state == "waiting":
        text = t("Waiting: number {place} in the queue", place=QUEUE.place(job))
    elif (left := job.seconds_left) is None:
        text = t(job.stage)
    else:
        text = t("{stage}: about {left} left", stage=t(job.stage), left=duration(left))
    bar, button = st.columns([5, 1], vertical_alignment="bottom")
    bar.progress(job.done, literal(text))
    button.button(t("Cancel"), key=f"cancel.{job.kind}", on_click=job.cancel)
    for name, table in job.previews.items() if preview else ():
        assert preview
        preview(name, table)
