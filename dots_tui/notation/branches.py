"""A game with variations, as a file has it: each stands in round brackets, after the line that it replaces."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

from dots_tui.errors import Refused
from dots_tui.notation.comments import braced, check_length
from dots_tui.notation.lines import line_name, play_named
from dots_tui.notation.positions import start_name
from dots_tui.notation.records import Branches, Path
from dots_tui.rules import Game

MAX_LINES = 600
MAX_DEPTH = 200
"""More than any board has slots, so whatever can be drawn can be written."""
_WIDTH = 72


class BranchReader:
    """It is given a file's lines, brackets and comments in order."""

    def __init__(self, game: Game) -> None:
        self.game = game
        self._comments: dict[Path, list[str]] = {(): []}
        self._outer: list[Game] = []
        self._lines = self._characters = 0
        self._waiting: list[str] | None = None
        """In a variation that has no line yet, the comments for its first."""

    def draw(self, name: str) -> None:
        self._lines += 1
        if self._lines > MAX_LINES:
            raise _too_many_lines()
        if self._waiting is not None:
            if not self.game.lines:
                raise Refused("bad-file", "A variation in brackets must follow the line that it replaces.")
            self.game = self.game.after(len(self.game.lines) - 1)
        self.game = play_named(self.game, [name])
        self._settle()

    def comment(self, text: str) -> None:
        self._characters += len(text)
        check_length(self._characters)
        if text:
            (self._comments[self.game.lines] if self._waiting is None else self._waiting).append(text)

    def open(self) -> None:
        if len(self._outer) == MAX_DEPTH:
            raise Refused("file-too-large", f"Variations can nest at most {MAX_DEPTH} deep.")
        self._outer.append(self.game)
        self._waiting = self._waiting or []

    def close(self) -> None:
        if not self._outer:
            raise Refused("bad-file", "A ) closes no variation.")
        self.game = self._outer.pop()
        self._settle()

    def _settle(self) -> None:
        self._comments.setdefault(self.game.lines, []).extend(self._waiting or ())
        self._waiting = None

    @property
    def branches(self) -> Branches:
        """Empty if the main line is all that there is."""
        main = main_line(self.game)
        found = main | {path: "\n".join(comments) for path, comments in self._comments.items()}
        check_size(found)
        return {} if found == main else found


def _too_many_lines() -> Refused:
    return Refused("file-too-large", f"A game can hold at most {MAX_LINES} lines, with its variations.")


def check_size(branches: Branches) -> None:
    if len(branches) - 1 > MAX_LINES:
        raise _too_many_lines()
    check_length(sum(map(len, branches.values())))


def main_line(game: Game) -> dict[Path, str]:
    return {game.lines[:count]: "" for count in range(len(game.lines) + 1)}


def rows_with_branches(game: Game, branches: Branches) -> list[str]:
    """A variation stays on one row."""
    following: dict[Path, list[Path]] = defaultdict(list)
    for path in filter(None, branches):
        following[path[:-1]].append(path)

    def words(path: Path) -> Iterator[str]:
        yield line_name(game.board, path[-1]) if path else start_name(game.start)
        if branches[path]:
            yield braced(branches[path])

    def after(path: Path) -> Iterator[str]:
        while following[path]:
            path, *others = following[path]
            yield from words(path)
            for other in others:
                yield f"({' '.join([*words(other), *after(other)])})"

    # Most games have no branches, and thousands may be exported at once.
    plain = chain([start_name(game.start)], (line_name(game.board, slot) for slot in game.lines))
    rows: list[str] = []
    for word in chain(words(()), after(())) if branches else plain:
        if rows and len(rows[-1]) + len(word) < _WIDTH:
            rows[-1] += f" {word}"
        else:
            rows.append(word)
    return rows
