"""topiclab read"""

from __future__ import annotations

import json
import sys
import unicodedata

import click

from topiclab.cli import _options as options
from topiclab.language.prose import counted
from topiclab.reading.dates import iso_times


@click.command()
@options.posts
def command(read: options.Reader) -> None:
    """Print the posts in FILES as JSON Lines, to check how they are read."""
    dataset = read()
    for reason, count in dataset.skipped.items():
        click.echo(f"Left out {counted(count, 'row')}: {reason}.", err=True)
    click.echo(f"Read {counted(len(dataset), 'post')}.", err=True)

    encode = json.JSONEncoder(ensure_ascii=False).encode
    for text, time in zip(dataset.texts, iso_times(dataset.times, dataset.utc_offsets), strict=True):
        line = encode({"text": _tidy(text), "time": time})
        # JSON allows these in a string, but many programs take them for the end of a line.
        line = line.replace("\u2028", r"\u2028").replace("\u2029", r"\u2029").replace("\x85", r"\u0085")
        sys.stdout.buffer.write(line.encode() + b"\n")


def _tidy(text: str) -> str:
    """Without the differences that no reader sees, which depend on the program that saved the file."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").strip()
