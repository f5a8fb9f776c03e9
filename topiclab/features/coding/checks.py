"""Categories, people's answers in them, and which of those answers are a random sample."""

from __future__ import annotations

import base64
import dataclasses
import hashlib
import re
import zlib
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from topiclab.errors import InputError
from topiclab.text.lexicon import EMOTIONS, NO_EMOTION
from topiclab.typed import plain

PAGE, JUDGES, COLUMN = "page", "judges", "column"
NO_ANSWER, CANNOT_TELL = -1, -2
MOST_CATEGORIES = 200


@dataclass(frozen=True)
class Scheme:
    """Answers are positions in `categories`, so these are only ever renamed or added to."""

    id: str
    name: str
    categories: list[str]

    def __post_init__(self) -> None:
        if not all(name.strip() for name in (self.name, *self.categories)):
            raise InputError("Give a name to the set of categories, and to each category.")
        if not 2 <= len(self.categories) <= MOST_CATEGORIES:
            raise InputError("Give 2 to {most} categories, not {count:,}.").format(
                most=MOST_CATEGORIES, count=len(self.categories)
            )
        keys = [key_of(name) for name in self.categories]
        if twice := [name for place, name in enumerate(self.categories) if keys.index(keys[place]) != place]:
            raise InputError("Two categories are called “{name}”. Give each its own name.").format(name=twice[0])


def key_of(name: str) -> str:
    """What two spellings of one category share."""
    return as_written(" ".join(plain(name).casefold().split()))


def as_written(cell: str) -> str:
    """A column of whole numbers with gaps comes from pandas as 1.0, 2.0."""
    return re.sub(r"^([+-]?\d+)\.0+$", r"\1", cell.strip())


EMOTION_SCHEME = Scheme("emotions", "emotion", [*EMOTIONS, NO_EMOTION])


@dataclass(frozen=True)
class Answers:
    """From one source, in the order in which they were given. Several judges may answer for one row."""

    source: str
    name: str = ""
    """The column, or the study."""
    rows: list[int] = field(default_factory=list)
    categories: list[int] = field(default_factory=list)
    """For each row, a position in the scheme, or CANNOT_TELL."""
    is_coarse: bool = False
    """The positions are among the merged categories: polarities, not emotions."""
    drawn_from: str = ""
    """The posts that judges' were drawn from, as `packed`; "" for all."""
    is_shuffled: bool = False
    """The user says that the file's rows are in random order."""

    def were_drawn_from(self, posts: np.ndarray) -> bool:
        """Whether every post of the mask had its chance."""
        if not self.drawn_from:
            return True
        bits = zlib.decompressobj().decompress(base64.b64decode(self.drawn_from), len(posts) // 8 + 1)
        return bool(np.unpackbits(np.frombuffer(bits, np.uint8), count=len(posts))[posts].all())


def packed(posts: np.ndarray) -> str:
    return "" if posts.all() else base64.b64encode(zlib.compress(np.packbits(posts).tobytes())).decode()


@dataclass(frozen=True)
class Checks:
    """All that people said about one dataset's posts in one scheme."""

    scheme: Scheme
    given: list[Answers] = field(default_factory=list)

    def __len__(self) -> int:
        """The posts that someone has looked at."""
        return len({row for answers in self.given for row in answers.rows})

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(repr(self).encode()).hexdigest()[:16]

    @property
    def on_page(self) -> Answers:
        return next((answers for answers in self.given if answers.source == PAGE), Answers(PAGE))

    @property
    def fine(self) -> Checks:
        return Checks(self.scheme, [answers for answers in self.given if not answers.is_coarse])

    def merged(self, scheme: Scheme, merging: np.ndarray) -> Checks:
        """All answers in the coarser `scheme`, in which category k is `merging[k]`."""

        def coarse(answers: Answers) -> Answers:
            merged = [k if answers.is_coarse or k < 0 else int(merging[k]) for k in answers.categories]
            return dataclasses.replace(answers, categories=merged, is_coarse=False)

        return Checks(scheme, list(map(coarse, self.given)))

    def with_answers(self, new: Answers) -> Checks:
        """In place of those from the same source."""
        others = [old for old in self.given if (old.source, old.name) != (new.source, new.name)]
        return Checks(self.scheme, [*others, new] if new.rows else others)

    def settled(self, n_rows: int) -> np.ndarray:
        """Each row's answer: the one given most often. Lots decide a tie, as leaving out hard posts would bias."""
        given, size = self.fine.given, len(self.scheme.categories)
        rows = np.array([row for answers in given for row in answers.rows], int)
        categories = np.array([category for answers in given for category in answers.categories], int)
        settled, told = np.full(n_rows, NO_ANSWER), categories >= 0
        settled[rows] = CANNOT_TELL
        cells, votes = np.unique(rows[told] * size + categories[told], return_counts=True)
        ranked = cells[np.lexsort((_lots(cells), -votes, cells // size))]
        rows, firsts = np.unique(ranked // size, return_index=True)
        settled[rows] = ranked[firsts] % size
        return settled

    def dealt(self, posts: np.ndarray) -> np.ndarray:
        """The rows that the page has dealt from the mask `posts`, up to the first that nobody has answered.

        These are a random sample of just those posts, whatever subsets were chosen while they were checked.
        """
        order = dealing_order(posts)
        answered = order[: np.argmin(np.append(self.settled(len(posts))[order] != NO_ANSWER, False))]
        return answered[: np.flatnonzero(np.isin(answered, self.on_page.rows)).max(initial=-1) + 1]

    def verify(self, n_rows: int, coarse_size: int) -> None:
        """Raise ValueError for answers that cannot be for so many rows."""
        for answers in self.given:
            size = coarse_size if answers.is_coarse else len(self.scheme.categories)
            fits = (0 <= row < n_rows and (k == CANNOT_TELL or 0 <= k < size) for row, k in _pairs(answers))
            if answers.source not in (PAGE, JUDGES, COLUMN) or not all(fits):
                raise ValueError("an answer is for no post or in no category")
            answers.were_drawn_from(np.ones(n_rows, bool))


def _pairs(answers: Answers) -> zip[tuple[int, int]]:
    return zip(answers.rows, answers.categories, strict=True)


def dealing_order(posts: np.ndarray) -> np.ndarray:
    """The rows of a mask in the one random order of all rows. Saved checks rely on it."""
    rows = np.flatnonzero(posts)
    return rows[np.argsort(_lots(rows))]


def _lots(numbers: np.ndarray) -> np.ndarray:
    """SplitMix64, since numpy does not promise to keep its generators' streams."""
    lots = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        lots = (lots ^ (lots >> np.uint64(shift))) * np.uint64(factor)
    return lots
