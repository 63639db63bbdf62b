"""A won position to find the way through, as in a lesson or a puzzle. The solver judges every line."""

from collections.abc import Mapping
from dataclasses import dataclass

from dots_tui.engine import Engine
from dots_tui.engine.captures import settle
from dots_tui.engine.chains import Layout
from dots_tui.errors import Refused
from dots_tui.learn.review import final_margins
from dots_tui.learn.wording import boxes
from dots_tui.notation.lines import check_empty
from dots_tui.rules import Game

MOST_EMPTY = 30
"""A position with this many empty slots is solved in a moment, so a drill's searches have no time limit."""
DEFENCE_MS = 10_000


async def exact_margins(engine: Engine, game: Game, who: int | None) -> dict[int, int]:
    return final_margins(game, (await engine.line_values(game, ms=None, who=who)).values)


def plainest_best(game: Game, values: Mapping[int, int]) -> int:
    """Among equals, one that takes a box, or else a safe one."""
    return max(sorted(values), key=lambda slot: (values[slot], game.closes(slot), game.is_safe(slot)))


def place_of(game: Game, slot: int) -> int:
    """For a first hint: the box beside the slot that leaves most to choose from."""
    masks = game.board.box_masks
    return min(game.board.slot_boxes[slot], key=lambda box: (game.drawn & masks[box]).bit_count())


async def best_line(engine: Engine, game: Game, who: int | None) -> int:
    return plainest_best(game, await exact_margins(engine, game, who))


async def defence(engine: Engine, game: Game, who: int | None, solved_before: bool = False) -> int:
    """Perfect late in a game, or after a position that a review has solved. Otherwise Expert's line."""
    if len(game.empty_slots) <= MOST_EMPTY:
        return await best_line(engine, game, who)
    if solved_before:
        # In the background, where a crowd delays a search but does not cut it short.
        analysis = await engine.line_values(game, ms=DEFENCE_MS, who=who, background=True)
        if analysis.exact:
            return plainest_best(game, analysis.values)
    return await engine.move(game, "expert", who=who)


@dataclass(frozen=True)
class Miss:
    before: Game
    slot: int
    margin: int
    """The player's final margin after it, with best play by both."""

    @property
    def explanation(self) -> str:
        game, count = self.before, self.before.board.box_count
        if game.closes(self.slot):
            does = "takes a box, but you must draw again"
        elif offered := settle(Layout.of(game.play(self.slot))).boxes:
            does = f"offers {boxes(offered)}"
        else:
            does = "is safe, but that is not enough"
        outcome = "win only" if self.margin > 0 else "lose" if self.margin else "only draw"
        mine = (count + self.margin) // 2
        return f"It {does}. With best play from there, you {outcome} {mine}-{count - mine}."


class Drill:
    def __init__(self, engine: Engine, game: Game, who: int | None, best_only: bool = False) -> None:
        """The player is whoever is to move. A line that wins is right, unless `best_only` and one wins by more."""
        self._engine, self._who, self._best_only = engine, who, best_only
        self.start = self.game = game
        self.player = game.turn
        self.miss: Miss | None = None
        self.solved = False
        """Whether the first turn has been played without a miss. The rest of the game is optional."""
        self.missed = self.helped = False
        """Whether there has been any miss, and any hint, before it was solved."""

    @property
    def asking(self) -> bool:
        return not self.miss and not self.game.over and self.game.turn == self.player

    @property
    def winner(self) -> int:
        """With best play from any position in which the player is asked for a line. 0 is a draw."""
        return self.player

    @property
    def can_advance(self) -> bool:
        return not self.game.over

    async def attempt(self, slot: int) -> None:
        game = self.game
        if not self.asking:
            raise Refused("not-your-turn", "It is not your turn.")
        check_empty(game, slot)
        margins = await self._margins(game)
        if self.game is not game:
            raise Refused("stale", "The game moved on before that line arrived, so it was not drawn.")
        self.game = game.play(slot)
        if margins[slot] < self._least_margin(max(margins.values())):
            self.miss = Miss(game, slot, margins[slot])
            self.missed |= not self.solved
        elif self._ends_the_task():
            self.solved = True

    async def hint(self) -> int:
        game = self.game
        slot = plainest_best(game, await self._margins(game))
        self.helped |= not self.solved
        return slot

    async def advance(self) -> None:
        """Draws a best line for whoever is to move: a reply, or the next line of an ending being played out."""
        game = self.game
        slot = plainest_best(game, await self._margins(game))
        if self.game is game:
            self.game = game.play(slot)

    def retry(self) -> None:
        """Takes a miss back. Until the drill is solved, the whole turn goes with it."""
        if self.miss:
            self.game, self.miss = self.miss.before if self.solved else self.start, None

    async def _margins(self, game: Game) -> dict[int, int]:
        return await exact_margins(self._engine, game, self._who)

    def _least_margin(self, best: int) -> int:
        return best if self._best_only and not self.solved else 1

    def _ends_the_task(self) -> bool:
        """Whether the right line that was just drawn is the last that is asked for."""
        return not self.asking


def commentary(game: Game, player: int, in_plain_words: bool = False) -> str:
    """What the newest line did, in a few words, for an ending that is being played out."""
    before, slot = game.after(len(game.lines) - 1), game.lines[-1]
    mine = before.turn == player
    who, s = ("you", "") if mine else (("Red", "Blue")[before.turn - 1], "s")
    if closed := before.closes(slot):
        return f"{who} take{s} {closed}"
    if slot == settle(Layout.of(before)).decline:
        return f"{who} hand{s} back" if in_plain_words else "double-cross!"
    offered = settle(Layout.of(game)).boxes
    return f"{who} give{s} {offered}" if offered else "a safe line"
