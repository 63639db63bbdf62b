"""The lines tried on an analysis board: a main line, and variations that branch from it."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from dots_tui.errors import Refused
from dots_tui.learn.review import Verdict
from dots_tui.learn.why import Why
from dots_tui.notation.lines import check_empty
from dots_tui.rules import Game

MAX_LINES = 600


@dataclass(eq=False)
class Branch:
    game: Game
    parent: "Branch | None" = None
    children: "list[Branch]" = field(default_factory=list)
    """The first goes on with this branch's own line, and the others are variations."""
    verdict: Verdict | None = None
    why: Why | None = None
    """Both on its newest line, once the position before that is solved."""

    def walk(self) -> "Iterator[Branch]":
        waiting = [self]
        while waiting:
            yield (branch := waiting.pop())
            waiting += branch.children


class Variations:
    def __init__(self, game: Game, shown: int | None = None) -> None:
        """The game is the main line. `here` is after `shown` of its lines, or all."""
        self.root = self.here = Branch(game.after(0))
        self._size = 0
        for slot in game.lines:
            self.play(slot)
        if shown is not None:
            self.step(shown - len(game.lines))

    def play(self, slot: int) -> None:
        """Follows that line if it has been tried here, and otherwise adds it."""
        here = self.here
        check_empty(here.game, slot)
        if not (child := next((branch for branch in here.children if branch.game.lines[-1] == slot), None)):
            if self._size >= MAX_LINES:
                raise Refused("bad-line", f"A board holds {MAX_LINES} lines. Delete a variation first.")
            here.children.append(child := Branch(here.game.play(slot), here))
            self._size += 1
        self.here = child

    def step(self, lines: int) -> None:
        """Back or on, as far as there are lines."""
        for _ in range(-lines):
            self.here = self.here.parent or self.here
        for _ in range(lines):
            self.here = self.here.children[0] if self.here.children else self.here

    @property
    def alternative(self) -> Branch | None:
        """The next of the lines tried at the latest fork, and round again."""
        branch = self.here
        while parent := branch.parent:
            if len(parent.children) > 1:
                return parent.children[(parent.children.index(branch) + 1) % len(parent.children)]
            branch = parent
        return None

    def delete(self) -> None:
        """The newest line on the board goes, with all that follows it."""
        if parent := self.here.parent:
            self._size -= sum(1 for _ in self.here.walk())
            parent.children.remove(self.here)
            self.here = parent
