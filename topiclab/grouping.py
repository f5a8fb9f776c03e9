"""Which topics a list of edits leaves, worked out without looking at any post.

Divisions cut the fitted topics into pieces, and every topic is a set of pieces. So a topic is known again at another
level, with its number and name, and a hidden piece is hidden in whatever topic holds it.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

from topiclab.errors import InputError
from topiclab.tree import Division, Tree, cut, is_sound

_MOST_PIECES = 50_000


class Piece(NamedTuple):
    fitted: int
    """The number of the fitted topic that it is cut from."""
    turns: tuple[tuple[int, bool], ...] = ()
    """For each cut, a position in `Grouping.divisions`, and whether this is its second side."""

    def side(self, division: int, is_second: bool) -> Piece:
        return Piece(self.fitted, (*self.turns, (division, is_second)))


@dataclass(eq=False)
class Topic:
    number: int
    pieces: set[Piece]
    name: str = ""
    description: str = ""
    named_by: str = ""
    """The language model that proposed the name and the description."""
    theme: str | None = None
    """None until it is given one of its own."""
    theme_is_proposed: bool = False
    is_edited: bool = False

    def take_name_of(self, other: Topic) -> None:
        self.name, self.description, self.named_by = other.name, other.description, other.named_by


class Grouping:
    """What is shown is a level of the tree, then each merge and split whose topics are there, less what is hidden."""

    def __init__(self, fitted: int) -> None:
        self.fitted = [Topic(number, {Piece(number)}) for number in range(1, fitted + 1)]
        self.level = fitted
        self.tree: Tree = ()
        self.nodes = {topic.number: topic for topic in self.fitted}
        """The tree's topics, by the numbers that its branches use."""
        self.divisions: list[Division] = []
        self.hidden: dict[int, Topic] = {}
        """By number. No two share a piece."""
        self.shown = dict(self.nodes)
        """By number, in order."""
        self._known = list(self.fitted)
        self._regroupings: list[tuple[list[Topic], list[Topic]]] = []
        self._last_number = fitted

    @property
    def hidden_pieces(self) -> set[Piece]:
        return _pieces_of(self.hidden.values())

    def regroupings_in_force(self) -> list[tuple[list[Topic], list[Topic]]]:
        """The topics before and after each merge and split that applies at this level."""
        return self._regrouped()[1]

    def themes(self) -> dict[int, Topic]:
        """Number → the topic whose theme it has: itself, or else those that hold its pieces, if they agree."""
        themed = sorted((topic for topic in self._known if topic.theme is not None), key=lambda t: -len(t.pieces))
        givers, hidden = {piece: topic for topic in themed for piece in topic.pieces}, self.hidden_pieces
        themes = {}
        for number, topic in self.shown.items():
            found = [givers.get(piece, topic) for piece in sorted(topic.pieces - hidden)]
            agree = topic.theme is None and len({giver.theme for giver in found}) == 1
            themes[number] = found[0] if agree else topic
        return themes

    def rename(self, numbers: Collection[int], name: str, description: str = "", named_by: str = "") -> None:
        for topic in self._edited(numbers):
            topic.name, topic.description, topic.named_by = name, description, named_by

    def set_theme(self, numbers: Collection[int], theme: str) -> None:
        for topic in self._edited(numbers):
            topic.theme, topic.theme_is_proposed = theme, False

    def propose_themes(self, themes: dict[int, str]) -> None:
        """They take the place of earlier proposals, but never of the user's own."""
        before = self.themes()
        for topic in self._edited(themes):
            if not before[topic.number].theme or before[topic.number].theme_is_proposed:
                topic.theme, topic.theme_is_proposed = themes[topic.number], True

    def merge(self, numbers: Collection[int]) -> None:
        parts = self._edited(numbers)
        if len(parts) < 2:
            raise InputError("Choose at least two topics to merge.")
        merged = self._of_tree(_pieces_of(parts))
        self._hand_down(parts, merged)
        self._regroup(parts, [merged])

    def split(self, number: int, division: Division) -> None:
        (whole,) = self._edited([number])
        first, second = map(self._of_tree, self._divide(whole, division))
        self._hand_down([whole], first)
        self._hand_down_theme([whole], second)
        second.number = self._last_number = self._last_number + 1
        self._regroup([whole], [first, second])

    def hide(self, numbers: Collection[int]) -> None:
        topics = self._among(self.shown, numbers)
        if len(topics) == len(self.shown):
            raise InputError("At least one topic must stay. Hide fewer topics.")
        for topic in topics:
            if topic.number not in self.hidden:
                self.hidden[topic.number] = self._new(set(), topic.number)
            self.hidden[topic.number].pieces |= topic.pieces - self.hidden_pieces
            self.hidden[topic.number].take_name_of(topic)
        self._show()

    def unhide(self, numbers: Collection[int]) -> None:
        for topic in self._among(self.hidden, numbers):
            self._known.remove(self.hidden.pop(topic.number))
        self._show()

    def go_to(self, level: int, tree: Tree) -> None:
        """The first tree that is given stays."""
        if not self.tree:
            self._plant(tree)
        if not 1 <= level <= len(self.tree) + 1:
            raise InputError("There is no level {level}. This run's finest level has {most} topics.").format(
                level=level, most=len(self.tree) + 1
            )
        self.level = level
        self._show()

    def _plant(self, tree: Tree) -> None:
        fitted = len(self.fitted)
        if not is_sound(tree, fitted):
            raise InputError("This level comes without a tree of this run's topics.")
        hers = [topic for _, made in self._regroupings for topic in made]
        shift = self._last_number - fitted

        def add(number: int, pieces: set[Piece]) -> None:
            same = (topic for topic in reversed(hers) if topic.pieces == pieces)
            self.nodes[number] = next(same, None) or self._new(pieces, number + shift)

        for branch in reversed(tree[: fitted - 1]):
            add(branch.whole, _pieces_of(self.nodes[part] for part in branch.parts))
        for branch in tree:
            if branch.division:
                for part, pieces in zip(
                    branch.parts, self._divide(self.nodes[branch.whole], branch.division), strict=True
                ):
                    add(part, pieces)
        self.tree, self._last_number = tree, max(self.nodes) + shift

    def _divide(self, whole: Topic, division: Division) -> tuple[set[Piece], set[Piece]]:
        if division not in self.divisions:
            self.divisions.append(division)
        sides = [(self.divisions.index(division), is_second) for is_second in (False, True)]
        uncut = {piece for piece in whole.pieces if not any(side in piece.turns for side in sides)}
        if len(uncut) > _MOST_PIECES:
            raise InputError("This topic has been split and merged too often. Undo some of those edits.")
        halves = {piece: [piece.side(*side) for side in sides] for piece in uncut}
        for topic in self._known:
            for piece in topic.pieces & uncut:
                topic.pieces.remove(piece)
                topic.pieces.update(halves[piece])
        second = {piece for piece in whole.pieces if sides[1] in piece.turns}
        return whole.pieces - second, second

    def _new(self, pieces: set[Piece], number: int = 0) -> Topic:
        self._known.append(Topic(number, pieces))
        return self._known[-1]

    def _of_tree(self, pieces: set[Piece]) -> Topic:
        """The tree's own topic with these pieces, or else a new one."""
        same = (topic for topic in self.nodes.values() if self.tree and topic.pieces == pieces)
        return next(same, None) or self._new(pieces)

    def _hand_down(self, sources: list[Topic], heir: Topic) -> None:
        self._hand_down_theme(sources, heir)
        heir.number = sources[0].number
        heir.take_name_of(next((topic for topic in (heir, *sources) if topic.name), heir))

    def _hand_down_theme(self, sources: list[Topic], heir: Topic) -> None:
        themes = self.themes()
        giver = max([heir, *(themes[t.number] for t in sources)], key=lambda t: (bool(t.theme), t.theme is not None))
        heir.theme, heir.theme_is_proposed = giver.theme, giver.theme_is_proposed

    def _regroup(self, before: list[Topic], after: list[Topic]) -> None:
        self._regroupings.append((before, after))
        self._show()

    def _edited(self, numbers: Collection[int]) -> list[Topic]:
        topics = self._among(self.shown, numbers)
        for topic in topics:
            topic.is_edited = True
        return topics

    @staticmethod
    def _among(topics: dict[int, Topic], numbers: Collection[int]) -> list[Topic]:
        if missing := set(numbers) - topics.keys():
            raise InputError("There is no topic {missing} to edit. It may have been merged or hidden.").format(
                missing=min(missing)
            )
        return [topics[number] for number in sorted(set(numbers))]

    def _show(self) -> None:
        hidden = self.hidden_pieces
        topics = sorted(self._regrouped()[0], key=lambda topic: topic.number)
        self.shown = {topic.number: topic for topic in topics if not topic.pieces <= hidden}

    def _regrouped(self) -> tuple[set[Topic], list[tuple[list[Topic], list[Topic]]]]:
        topics, applied = set(self._of_level() if self.tree else self.fitted), []
        for before, after in self._regroupings:
            if topics.issuperset(before):
                topics = topics.difference(before).union(after)
                applied.append((before, after))
        return topics, applied

    def _of_level(self) -> Iterator[Topic]:
        """A whole with one part hidden is just its other part, unless the user has made something of that whole."""
        parts, hidden = {branch.whole: branch.parts for branch in self.tree}, self.hidden_pieces
        waiting = cut(self.tree, self.level)
        while waiting:
            topic = self.nodes[node := waiting.pop()]
            if not topic.is_edited and sum(self.nodes[part].pieces <= hidden for part in parts.get(node, ())) == 1:
                waiting += parts[node]
            else:
                yield topic


def _pieces_of(topics: Iterable[Topic]) -> set[Piece]:
    return {piece for topic in topics for piece in topic.pieces}
