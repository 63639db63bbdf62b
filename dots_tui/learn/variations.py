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
class Node:
    game: Game
    parent: "Node | None" = None
    children: "list[Node]" = field(default_factory=list)
    """The first goes on with this node's own line, and the others are variations."""
    verdict: Verdict | None = None
    why: Why | None = None
    """Both on its newest line, once the position before that is solved."""

    def walk(self) -> "Iterator[Node]":
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += node.children


class Variations:
    def __init__(self, game: Game, shown: int | None = None) -> None:
        """The game is the main line. `here` is after `shown` of its lines, or all."""
        self.root = self.here = Node(game.after(0))
        self._size = 0
        for slot in game.lines:
            self.play(slot)
        if shown is not None:
            self.step(shown - len(game.lines))

    def play(self, slot: int) -> None:
        """Follows that line if it has been tried here, and otherwise adds it."""
        here = self.here
        check_empty(here.game, slot)
        if not (child := next((node for node in here.children if node.game.lines[-1] == slot), None)):
            if self._size >= MAX_LINES:
                raise Refused("bad-line", f"A board holds {MAX_LINES} lines. Delete a variation first.")
            here.children.append(child := Node(here.game.play(slot), here))
            self._size += 1
        self.here = child

    def step(self, lines: int) -> None:
        """Back or on, as far as there are lines."""
        for _ in range(-lines):
            self.here = self.here.parent or self.here
        for _ in range(lines):
            self.here = self.here.children[0] if self.here.children else self.here

    @property
    def alternative(self) -> Node | None:
        """The next of the lines tried at the latest fork, and round again."""
        node = self.here
        while parent := node.parent:
            if len(parent.children) > 1:
                return parent.children[(parent.children.index(node) + 1) % len(parent.children)]
            node = parent
        return None

    def delete(self) -> None:
        """The newest line on the board goes, with all that follows it."""
        if parent := self.here.parent:
            self._size -= sum(1 for _ in self.here.walk())
            parent.children.remove(self.here)
            self.here = parent
