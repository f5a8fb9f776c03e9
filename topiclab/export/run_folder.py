"""A run as a folder that people and scripts can read, and that topiclab can open again."""

from __future__ import annotations

from pathlib import Path

from topiclab.export.tables import write_csv
from topiclab.run import Run
from topiclab.store.output import output_folder
from topiclab.store.runs import save_run


def write_run_folder(run: Run, folder: Path) -> None:
    with output_folder(folder) as staging:
        write_csv(run.posts(), staging / "posts.csv")
        write_csv(run.words(), staging / "words.csv")
        save_run(run, staging)
