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
from topiclab.ui.shell.plain import literal
from topiclab.ui.shell.visitor import workspace

QUEUE = JobQueue(min(max(thread_count(), 2), 8) if access.is_classroom() else 2)
Preview = Callable[[str, pd.DataFrame], None]


def start_job(kind: str, task: Callable[..., Any], **arguments: Any) -> None:
    _followed()[kind] = QUEUE.start(workspace(), kind, task, **arguments)
    st.rerun()


def is_busy(kind: str) -> bool:
    job = QUEUE.find(workspace(), kind)
    return job is not None and job.is_active


def follow_job(kind: str, preview: Preview | None = None) -> Any:
    """Show this kind of job's progress, or how it failed. Returns its result once in each tab that followed it."""
    job = _followed().get(kind) or QUEUE.find(workspace(), kind)
    if job is None:
        return None
    if job.is_active:
        _followed()[kind] = job
        _progress(job, preview)
        return None
    if job is QUEUE.find(workspace(), kind):
        QUEUE.forget(workspace(), kind)
    if job.state == "failed":
        st.error(literal(t(job.error)))
    elif job.state == "cancelled":
        st.info(t("Cancelled."))
    return job.result if _followed().pop(kind, None) else None


def show_progress(kind: str) -> None:
    """A second bar, beside a button that is far down a page whose top follows the job."""
    if (job := QUEUE.find(workspace(), kind)) and job.is_active:
        _progress(job, None, can_cancel=False)


def _followed() -> dict[str, Job]:
    return st.session_state.setdefault("followed_jobs", {})


def start_fit(
    model: str,
    settings: Mapping[str, Any],
    scoring: Mapping[str, Any] | None = None,
    follows: str | None = None,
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
        follows=follows,
    )


def follow_fit(preview: Preview | None = None, then_topics: bool = True) -> bool:
    """Show a fit's progress. If it ends while the user is watching, its run becomes the tab's.

    Returns whether the page is about to be left for its topics.
    """
    if run := follow_job("fit", preview):
        if then_topics:
            state.open_run(run)
        else:
            state.current("run").save(run)
            st.rerun()
    return bool(run)


def take_up_fit() -> None:
    """On coming to a page: a fit that this tab followed has perhaps ended while the user was elsewhere."""
    if (job := _followed().get("fit")) and job.state == "done":
        state.current("run").save(_followed().pop("fit").result)


def duration(seconds: float) -> str:
    if seconds < 90:
        return t("{count} s", count=max(round(seconds), 1))
    return t("{count} min", count=round(seconds / 60))


# A whole class asks at once, and the time spent on answering is taken from its fits.
@st.fragment(run_every=1.5 if access.is_classroom() else 0.4)
def _progress(job: Job, preview: Preview | None, can_cancel: bool = True) -> None:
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
    if can_cancel:
        button.button(t("Cancel"), key=f"cancel.{job.kind}", on_click=job.cancel)
    for name, table in job.previews.items() if preview else ():
        assert preview
        preview(name, table)
