"""topiclab propose"""

from __future__ import annotations

import os
from collections.abc import Mapping
from pathlib import Path
from typing import get_args

import click

from topiclab.cli import _options as options
from topiclab.errors import InputError
from topiclab.export.tables import write_run_folder
from topiclab.features.proposals.questions import Asking, Kind, Proposal
from topiclab.features.proposals.server import Connection, Server
from topiclab.run import Run
from topiclab.workflow import proposals
from topiclab.workflow.edits import edited_run, open_run


@click.command()
@click.argument("kind", type=click.Choice(get_args(Kind)))
@click.argument("folder", metavar="RUN", type=options.PATH)
@options.out("The folder to write the run to, with the proposals that you accept. It may be RUN.")
@click.option("--key-from", metavar="VARIABLE", help="The environment variable that holds the server's key.")
@options.settings(server=Server(), asking=Asking())
def command(kind: Kind, folder: Path, out: Path, key_from: str | None, server: Server, asking: Asking) -> None:
    """Have a language model of your own propose names or glossary entries for RUN. It asks before it sends."""
    key = os.environ.get(key_from, "").strip() if key_from else ""
    if key_from and not key:  # not quoted, as it may be the key itself
        raise InputError("Give --key-from the name of an environment variable that is set.")
    connection, run = Connection(server, key), open_run(folder)
    if not (questions := proposals.questions_about(run, kind, asking, proposals.handle_mask(run))):
        raise InputError(
            "Nothing is left to ask. Only topics without a name, and foreign words without an entry, are sent."
        )
    click.echo(f"{proposals.whole_text(questions)}\n\n{proposals.what_is_sent(questions, server)}")
    click.confirm("Send the messages above?", abort=True)
    found: dict[str, Proposal] = {}
    try:
        with options.progress_bar() as progress:
            for new in proposals.proposals_from(connection, questions, progress):
                found |= new
        click.echo(proposals.outcome(questions, len(found)))
    finally:  # What came before a failure is still offered.
        if found:
            _offer(run, kind, found, out)


def _offer(run: Run, kind: Kind, found: Mapping[str, Proposal], out: Path) -> None:
    titles = proposals.waiting(run, kind, found)
    lines = {own: f"{title} → {found[own].text}\t{found[own].description}".strip() for own, title in titles.items()}
    click.echo("\n".join(lines.values()))
    which = click.prompt("Accept", type=click.Choice(["all", "some", "none"]))
    accepted = {own: found[own] for own in lines if which == "all" or (which == "some" and click.confirm(lines[own]))}
    if not accepted:
        return
    if kind == "names":
        run = edited_run(run, [*run.edits, *proposals.name_edits(run, accepted)])
    else:
        run = edited_run(run, run.edits, proposals.with_accepted(run.glossary, accepted))
    write_run_folder(run, out)
    click.echo(f"Wrote the run to {out}. Proposals accepted: {len(accepted):,}", err=True)
