"""Each source to its tables, by its kind."""

from __future__ import annotations

import contextlib
import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

from topiclab.errors import InputError
from topiclab.language.message import Message
from topiclab.limits import in_force
from topiclab.reading import guards, platforms
from topiclab.reading.decoding import ENCODINGS, Text
from topiclab.reading.delimited import read_delimited
from topiclab.reading.disk import without_disk
from topiclab.reading.frames import read_parquet
from topiclab.reading.options import ReadOptions
from topiclab.reading.platforms.rows import Tally
from topiclab.reading.platforms.twitter import with_long_tweets
from topiclab.reading.records import is_json, read_json, records_table
from topiclab.reading.sources import DAMAGE, File, Upload, foreign, kind_of, open_source, zip_members
from topiclab.reading.table import SPACES, NoPostsError, Table, counted, grid, listed
from topiclab.reading.workbooks import read_workbook

Source = Path | str | Upload

SOURCE_COLUMN = "source_file"
_TEXT_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".json", ".jsonl", ".ndjson", ".js")
_DATA_SUFFIXES = (*_TEXT_SUFFIXES, ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods", ".parquet", ".xml", ".zip", "")


def load_tables(sources: Sequence[Source], options: ReadOptions) -> list[Table]:
    """The first half of reading: cells under names, before any column is given a role."""
    if not sources:
        raise InputError("No file was given. Choose a file of posts.")
    allowance, tables, empty = guards.Allowance(), list[Table](), []
    for source in sources:
        name, encoding = _name(source), source.encoding if isinstance(source, Upload) else None
        own = options.changed({"encoding": encoding}) if encoding else options
        try:
            with _faults_of(name):
                tables += _tables(open_source(source, allowance), own, allowance)
        except NoPostsError:
            empty.append(name)
            if len(empty) == len(sources):
                raise
        guards.check_shape(sum(len(table.cells) for table in tables), 1)
    if empty:
        tables[0].notes.append(Message("No posts are in {empty}.").format(empty=listed(empty)))
    return with_long_tweets(tables)


def read_lines(source: Source) -> tuple[str, ...]:
    """The lines of a word list, trimmed, without the blank ones. Of a workbook, the rows, with tabs between cells."""
    allowance = guards.Allowance()
    with _faults_of(_name(source)), contextlib.suppress(NoPostsError):
        file = open_source(source, allowance)
        if kind_of(file) == "text":
            lines = Text(file.open, None).lines()
        else:
            cells = _tables(file, ReadOptions(header_row=0), allowance)[0].cells
            lines = map("\t".join, zip(*cells.to_pydict().values(), strict=True))
        kept = tuple(itertools.islice(filter(None, (line.strip(SPACES) for line in lines)), in_force().rows + 1))
        guards.check_shape(len(kept), 1)
        return kept
    return ()


def _name(source: Source) -> str:
    return source.name if isinstance(source, Upload) else Path(source).name


@contextlib.contextmanager
def _faults_of(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise error.about(name) from None
    except DAMAGE:
        raise InputError("{name}: The archive is damaged or incomplete. Download or pack it again.").format(
            name=name
        ) from None
    except OSError as error:
        raise InputError("{name}: The file cannot be read ({cause}). Try a fresh copy.").format(
            name=name, cause=error.strerror or error
        ) from None
    except MemoryError:
        raise guards.LimitError("{name}: The data is too large for the free memory. Load a part of it.").format(
            name=name
        ) from None


def _tables(file: File, options: ReadOptions, allowance: guards.Allowance, zipped: bool = False) -> list[Table]:
    kind = kind_of(file)
    if kind == "workbook":
        with without_disk():
            return read_workbook(file, options, allowance)
    if kind == "parquet":
        return [read_parquet(file, allowance)]
    if kind == "zip":
        if zipped:
            raise InputError("This is a zip inside a zip. Unpack the outer one first.")
        return _zipped_tables(file, options, allowance)
    text = Text(file.open, options.encoding)
    if not options.separator and (own := platforms.text_kind(text.start)):
        tally = Tally()
        table = records_table(file.name, own.posts(text, tally), own.PLATFORM, tally)
        table.notes += text.notes
        return [table]
    if kind == "markup":
        raise NoPostsError() if zipped and file.suffix == ".xml" else foreign(Message("a web page or XML"))
    if not options.separator and is_json(text, file.suffix):
        return [read_json(file.name, text, options)]
    return [read_delimited(file.name, text, options, is_csv=file.suffix in (".csv", ".tsv"))]


def _zipped_tables(file: File, options: ReadOptions, allowance: guards.Allowance) -> list[Table]:
    tables: list[Table] = []
    with zip_members(file, allowance, _with_posts) as (data, names):
        if not options.separator and _are_single_posts(data):
            tables = [_post_per_file(file.name, data, options)]
            used = {member.name for member in data}
        else:
            used, rows = set(), 0
            for member in data:
                with contextlib.suppress(NoPostsError), _faults_of(member.name):
                    found = _tables(member, options, allowance, zipped=True)
                    guards.check_shape(rows := rows + sum(len(table.cells) for table in found), 1)
                    tables += found
                    used.add(member.name)
    if not tables:
        raise NoPostsError("The zip holds no text files or tables with posts. Check what is in it.")
    if others := [name for name in names if name not in used]:
        tables[0].notes.append(
            Message("Left out {files} of the zip without posts: {others}.").format(
                files=counted(len(others), "file"), others=listed(others, 5)
            )
        )
    return tables


def _with_posts(files: list[File]) -> list[File]:
    archived = [file for file in files if platforms.holds_archived_posts(file.name)]
    return archived or [file for file in files if file.suffix in _DATA_SUFFIXES and not _is_readme(file)]


def _is_readme(file: File) -> bool:
    return Path(file.name).stem.lower() in ("readme", "license", "licence", "说明")


def _are_single_posts(files: list[File]) -> bool:
    """Text files of one line each, or many of a few lines, are a post each."""
    if len(files) < 2 or any(file.suffix != ".txt" for file in files):
        return False
    starts = [file.read(2**16) for file in files[:: len(files) // 50 + 1]]
    lines = [[line for line in start.splitlines() if line.strip(b" \0")] for start in starts]
    usual = sorted(map(len, lines))[len(lines) // 2]
    share_a_header = len({tuple(own[:1]) for own in lines}) == 1
    return usual <= 1 or (usual <= 5 <= len(files) and not share_a_header)


def _post_per_file(name: str, files: list[File], options: ReadOptions) -> Table:
    notes: list[str] = [
        Message("Each text file in the zip is one post. For a post per line, set 'Separator' (--separator) to none.")
    ]

    def rows() -> Iterator[tuple[str, str]]:
        for file in files:
            with _faults_of(file.name):
                text, post = Text(file.open, options.encoding), ""
                for piece in text.pieces():
                    if len(post := post + piece.decode()) > guards.POST_LENGTH:
                        raise guards.post_too_long(Message("The post"))
            if text.encoding != "utf_8":
                notes.append(
                    Message("Some files were read as {encodings}.").format(
                        encodings=ENCODINGS.get(text.encoding, text.encoding)
                    )
                )
            notes.extend(text.damage_notes)
            yield post.strip(SPACES), file.name

    return Table(name, grid(rows()).rename_columns(["text", SOURCE_COLUMN]), notes=list(dict.fromkeys(notes)))
