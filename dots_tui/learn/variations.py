"""The lines tried on an analysis board: a main line, variations that branch from it, and their comments."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from dots_tui.errors import Refused
from dots_tui.learn.review import Verdict
from dots_tui.learn.why import Why
from dots_tui.notation.branches import MAX_LINES, check_size, main_line
from dots_tui.notation.lines import check_empty
from dots_tui.notation.records import Branches, Path
from dots_tui.rules import Game


@dataclass(eq=False)
class Branch:
    game: Game
    parent: "Branch | None" = None
    comment: str = ""
    children: "list[Branch]" = field(default_factory=list)
    """The first goes on with this branch's own line, and the others are variations."""
    verdict: Verdict | None = None
    why: Why | None = None
    """Both on its newest line, once the position before that is solved."""

    def walk(self) -> "Iterator[Branch]":
        waiting = [self]
        while waiting:
            yield (branch := waiting.pop())
            waiting += reversed(branch.children)

    def child(self, slot: int) -> "Branch | None":
        return next((branch for branch in self.children if branch.game.lines[-1] == slot), None)


class Variations:
    def __init__(self, game: Game, shown: int | None = None, branches: Branches | None = None) -> None:
        """The game is the main line. `here` is after `shown` of its lines, or all."""
        self.root = self.here = Branch(game.after(0))
        self._before_deleting: tuple[Branches, Path] | None = None
        self.adopt(branches or main_line(game))
        self.go(game.lines[:shown])

    @property
    def branches(self) -> Branches:
        return {branch.game.lines: branch.comment for branch in self.root.walk()}

    def adopt(self, branches: Branches) -> None:
        """Takes those lines and comments in place of its own, and stays as near to `here` as they allow."""
        made: dict[Path, Branch] = {(): Branch(self.root.game, None, branches[()])}
        for path in filter(None, branches):
            parent = made[path[:-1]]
            made[path] = Branch(parent.game.play(path[-1]), parent, branches[path])
            parent.children.append(made[path])
        self.root, self._before_deleting = made[()], None
        self.go(self.here.game.lines)

    def go(self, path: Path) -> None:
        """As far along it as there are lines."""
        self.here = self.root
        for slot in path:
            if not (child := self.here.child(slot)):
                break
            self.here = child

    def play(self, slot: int) -> bool:
        """Follows that line if it has been tried here. Otherwise it adds it, and says so."""
        here = self.here
        check_empty(here.game, slot)
        if child := here.child(slot):
            self.here = child
            return False
        if sum(1 for _ in self.root.walk()) > MAX_LINES:
            raise Refused("bad-line", f"A board holds {MAX_LINES} lines. Delete a variation first.")
        self.here, self._before_deleting = Branch(here.game.play(slot), here), None
        here.children.append(self.here)
        return True

    def comment(self, text: str) -> None:
        """On the newest line, or the start."""
        check_size({**self.branches, self.here.game.lines: text.strip()})
        self.here.comment, self._before_deleting = text.strip(), None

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
            self._before_deleting = self._before_deleting or (self.branches, self.here.game.lines)
            parent.children.remove(self.here)
            self.here = parent

    @property
    def can_restore(self) -> bool:
        return self._before_deleting is not None

    def restore(self) -> None:
        """Brings back all that was deleted since any other change."""
        if self._before_deleting:
            branches, path = self._before_deleting
            self.adopt(branches)
            self.go(path)
