"""Where best play leads after a line: who must open, what is left by then, and how the boxes fall."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from dots_tui.engine import Engine
from dots_tui.engine.chains import GROUND, LONG, Chain, Layout
from dots_tui.learn.analyst import ALWAYS_EXACT
from dots_tui.rules import Game, other

FOLLOWING_MS = 30_000
"""The position has been solved before, so this is needed only once the engine's table has forgotten it."""


@dataclass
class Gift:
    """A line that opened a chain or a loop, and what came of it."""

    at: int
    """How many lines came before it, from the line in question on."""
    giver: int
    chain: Chain
    sacrifice: bool
    """Whether there was a safe line, or a short chain to open in place of a long one."""
    late: bool
    """Whether only long chains and loops were left."""
    taken: int = 0
    handed_back: int = 0

    @property
    def size(self) -> int:
        return len(self.chain.boxes)

    def boxes_to(self, player: int) -> int:
        return self.handed_back if player == self.giver else self.taken


class Ending:
    """It is reached once only long chains and loops are left, or the game is over."""

    def __init__(self, start: Game, play: list[int]) -> None:
        """`play` is the line in question, and best play from there to the end of the game."""
        self.play, self.positions = play, [start]
        for slot in play:
            self.positions.append(self.positions[-1].play(slot))
        self.reached = next(
            at for at, game in enumerate(self.positions) if at and Layout.of(game).only_long_chains
        )
        self.lines, self.game = play[: self.reached], self.positions[self.reached]
        self.control = None if self.game.over else other(self.game.turn)
        self.score = self.positions[-1].score
        alone = [chain for chain in Layout.of(self.game).chains() if set(chain.ends) <= {GROUND}]
        alone.sort(key=lambda chain: len(chain.boxes))
        self.chains = [chain for chain in alone if not chain.is_loop]
        self.loops = [chain for chain in alone if chain.is_loop]
        left = {box for box, owner in enumerate(self.game.owners) if not owner}
        self.tangled = left.difference(*(chain.boxes for chain in alone))
        """The boxes of chains that meet."""

    def won(self, player: int) -> int:
        """By the time that the ending is reached."""
        return self.game.score[player - 1]

    def share(self, player: int) -> int:
        """Of the boxes that are left then."""
        return self.score[player - 1] - self.won(player)

    def worth(self, player: int) -> int:
        """Their margin among those boxes."""
        return self.share(player) - self.share(other(player))

    @property
    def keeps_control(self) -> bool:
        return all(gift.giver != self.control for gift in self.gifts if gift.late)

    @property
    def long_gifts(self) -> list[Gift]:
        return [gift for gift in self.gifts if gift.size >= LONG]

    @property
    def short_gifts(self) -> list[Gift]:
        return [gift for gift in self.gifts if gift.size < LONG]

    @property
    def opener(self) -> int | None:
        """Who is first to open a long chain or a loop, and so has lost the fight. That may be before the ending."""
        return next((gift.giver for gift in self.long_gifts), None)

    @cached_property
    def gifts(self) -> list[Gift]:
        """From the line in question to the end of the game."""
        found: list[Gift] = []
        for at, (game, slot) in enumerate(zip(self.positions, self.play, strict=False)):
            layout = Layout.of(game)
            closing, safe = layout.lines()
            if not closing and slot not in safe:
                chain = layout.chain_through(slot)
                sacrifice = bool(safe) or (len(chain.boxes) >= LONG and not layout.only_long_chains)
                found.append(Gift(at, game.turn, chain, sacrifice, at >= self.reached))
            elif found and game.turn == found[-1].giver:
                found[-1].handed_back += layout.closes(slot)
            elif found:
                found[-1].taken += layout.closes(slot)
        return found


class Endings(NamedTuple):
    drawn: Ending
    better: Ending


async def endings_of(
    engine: Engine, game: Game, drawn: int, better: int, who: int | None, background: bool = False
) -> Endings | None:
    """Of a solved position. None if the engine runs out of time."""
    ms = None if len(game.empty_slots) <= ALWAYS_EXACT else FOLLOWING_MS
    plays = await engine.best_play(game, better, drawn, ms=ms, who=who, background=background)
    return Endings(Ending(game, plays[1]), Ending(game, plays[0])) if plays else None
