"""topiclab judge"""

from __future__ import annotations

import contextlib
import os
import threading
from pathlib import Path

import click

from topiclab.addresses import LOOPBACK, is_loopback
from topiclab.cli import _options as options
from topiclab.export.tables import write_folder
from topiclab.features.emotions.lexicon_files import read_lexicon
from topiclab.features.judging.design import StudyDesign
from topiclab.features.judging.items import rough_minutes
from topiclab.features.judging.results import raw_answers, study_results
from topiclab.features.judging.sheet import import_form, sheet_form
from topiclab.features.judging.study import Study
from topiclab.features.judging.web import serving
from topiclab.language.translate import LANGUAGES
from topiclab.reading import ReadOptions
from topiclab.store.output import output_folder
from topiclab.store.workspace import Workspace
from topiclab.text import Preparation
from topiclab.text.subset import Subset, conditions
from topiclab.workflow import judging

_study_option = click.option(
    "--study",
    metavar="NAME",
    callback=lambda context, option, name: judging.open_study(Workspace.open(), name),
    help="The study's name or id, if there are several.",
)


@click.group()
def command() -> None:
    """Have people judge topics and emotions. Studies are kept in the workspace, where the app sees them too."""


@command.command()
@click.argument("runs", nargs=-1, type=options.PATH)
@click.option("--posts", type=options.PATH, help="The file that the lexicon check samples; else the first run's posts.")
@click.option("--lexicon", type=options.PATH, help="The lexicon to check; else the built-in one.")
@options.subset
@options.settings(design=StudyDesign(), reading=ReadOptions())
def create(
    runs: tuple[Path, ...],
    posts: Path | None,
    lexicon: Path | None,
    design: StudyDesign,
    reading: ReadOptions,
    preparation: Preparation,
) -> None:
    """Make a study of the runs in the folders RUNS, and print its id."""
    if conditions(preparation) and not posts:
        raise click.UsageError("A run brings its own subset. The flags that choose posts apply to --posts.")
    workspace = Workspace.open()
    checked, notes = read_lexicon(lexicon) if lexicon else (None, [])
    item = judging.create_study(
        workspace,
        [judging.run_to_judge(folder) for folder in runs],
        design,
        posts=Subset.chosen(options.read_posts([posts], reading), preparation) if posts else None,
        lexicon=checked,
    )
    study = judging.open_study(workspace, item)
    for note in notes + study.facts["notes"]:
        click.echo(note, err=True)
    click.echo(f"{len(study.items):,} questions, about {rough_minutes(study.items)} min for each judge.", err=True)
    click.echo("Next: `topiclab judge serve`, then `topiclab judge links`.", err=True)
    click.echo(item)


@command.command("list")
def list_studies() -> None:
    """List the studies, newest first."""
    for item, study in Study.saved(Workspace.open()).items():
        click.echo(f"{item}\t{study.facts['name']}\t{len(study.items):,} questions\t{len(study.judges())} judges")


@command.command()
@click.option("--host", default=LOOPBACK, show_default=True, help="0.0.0.0 lets the local network in.")
@click.option("--port", type=click.IntRange(1, 65535), help="Else the one used last, so that links go on working.")
@click.option("--until-input-ends", is_flag=True, hidden=True)
def serve(host: str, port: int | None, until_input_ends: bool) -> None:
    """Serve the forms of every study, and nothing else."""
    workspace = Workspace.open()

    def announce() -> None:
        reach = "this machine only; --host 0.0.0.0 lets others in" if is_loopback(host) else "open to the network"
        click.echo(f"Serving the judges at {serving.addresses(workspace)[0]} ({reach}).", err=True)
        click.echo("`topiclab judge links` prints their links. Ctrl+C stops the server.", err=True)

    if until_input_ends:
        threading.Thread(target=_end_with_input, daemon=True).start()
    with contextlib.suppress(KeyboardInterrupt):
        serving.serve(workspace, host, port or serving.last_place(workspace)[1], announce)


@command.command()
@_study_option
@click.option("--address", help="Where judges reach the server, such as http://192.168.1.20:8600.")
@click.option("--add", type=click.IntRange(1, 500), help="First add this many judges.")
@options.out("Also write cards.html, a page of QR codes to print, to this folder.", required=False)
def links(study: Study, address: str | None, add: int | None, out: Path | None) -> None:
    """Print each judge's name and link."""
    from topiclab.features.judging.web.cards import cards_page

    address = address or serving.addresses(Workspace.open())[0]
    if add:
        study.add_judges(add)
    if out:
        with output_folder(out) as staging:
            (staging / "cards.html").write_text(cards_page(address, study.judges()), encoding="utf-8")
    for judge in study.judges():
        click.echo(f"{judge.name}\t{serving.link(address, judge) or 'revoked'}")


@command.command()
@click.argument("judge")
@_study_option
@click.option("--renew", is_flag=True, help="Give them a new link, with which they go on where they were.")
@click.option("--exclude/--include", default=None, help="Leave their answers out of the results, or count them again.")
def revoke(judge: str, study: Study, renew: bool, exclude: bool | None) -> None:
    """Close the link of JUDGE, given by name or number. Their answers stay."""
    found = study.judge_named(judge)
    (study.renew if renew else study.revoke)(found)
    if exclude is not None:
        study.set_counted(found, not exclude)
    link = serving.link(serving.addresses(Workspace.open())[0], study.judge_named(found.name))
    click.echo(f"{found.name}\t{link or 'revoked'}")


@command.command()
@click.argument("judge")
@_study_option
@click.option("--undo", is_flag=True, help="Count their answers again.")
def exclude(judge: str, study: Study, undo: bool) -> None:
    """Leave the answers of JUDGE, given by name or number, out of the results. Their link stays as it is."""
    found = study.judge_named(judge)
    study.set_counted(found, undo)
    click.echo(f"{found.name}\t{'counted' if undo else 'excluded'}")


@command.command()
@_study_option
@options.out("The folder to write them to.")
@click.option("--language", type=click.Choice(list(LANGUAGES)), default="en", show_default=True)
def forms(study: Study, out: Path, language: str) -> None:
    """Write a spreadsheet form for each judge."""
    with output_folder(out) as staging:
        for judge in study.judges():
            (staging / f"judge-{judge.id}.xlsx").write_bytes(sheet_form(study, judge, language))
    click.echo(f"Wrote {len(study.judges())} forms to {out}", err=True)


@command.command("import")
@click.argument("files", nargs=-1, required=True, type=options.PATH)
@_study_option
def import_forms(files: tuple[Path, ...], study: Study) -> None:
    """Store the answers of the filled forms in FILES."""
    for file in files:
        click.echo(import_form(study, file), err=True)


@command.command()
@_study_option
@options.out("Also write every table and the raw answers, as CSV, to this folder.", required=False)
def results(study: Study, out: Path | None) -> None:
    """Print the results so far."""
    tables = study_results(study)
    if out:
        write_folder({f"{name}.csv": table for name, table in (tables | {"answers": raw_answers(study)}).items()}, out)
    for name, table in tables.items():
        if name not in ("precision", "topics"):
            click.echo(f"{name}\n{table.to_string(index=False, na_rep='-', float_format='{:.3f}'.format)}\n")


def _end_with_input() -> None:
    """The app that started this server holds the other end of the pipe, so it cannot leave the server behind."""
    os.read(0, 1)
    os._exit(0)
