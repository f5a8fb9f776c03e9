"""topiclab bundle"""

from __future__ import annotations

from pathlib import Path

import click

from topiclab.cli import _options as options
from topiclab.cli import _seen
from topiclab.export.sharing import Sharing
from topiclab.store.output import write_output_file
from topiclab.store.workspace import Workspace
from topiclab.workflow.bundle import check_bundle_file, make_bundle, what_it_holds
from topiclab.workflow.seen import Columns, EmotionFlags


@click.command()
@click.argument("run", type=options.PATH)
@options.out("The zip file to write.", check_bundle_file)
@_seen.period
@options.settings(sharing=Sharing(), emotions=EmotionFlags(), columns=Columns())
def command(
    run: Path, out: Path, period: str | None, sharing: Sharing, emotions: EmotionFlags, columns: Columns
) -> None:
    """Pack the run in the folder RUN into one file that a colleague can open and repeat."""
    workspace = Workspace.open()
    seen = _seen.seen_at(run, workspace, emotions, columns, period)
    write_output_file(
        make_bundle(seen.run, workspace, sharing, seen.surroundings, seen.lexicon), out, check_bundle_file
    )
    _seen.tell_what_stays(seen.run, sharing)
    click.echo(f"Wrote {out}. {what_it_holds(sharing)}", err=True)
