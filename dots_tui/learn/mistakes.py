"""A player's own mistakes, from what reviews of their games have stored, and the drill that puts one right."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import GameRecord
from dots_tui.learn.drill import MOST_EMPTY, Drill
from dots_tui.learn.queries import Reviews, Training
from dots_tui.learn.review import final_margins, sign
from dots_tui.learn.trainer import count_today
from dots_tui.learn.why import Why, explain, idea_of, why
from dots_tui.rules import Game, other
from dots_tui.services import Services
from dots_tui.storage import Database
from dots_tui.storage.transaction import Transaction

GAMES = 20
"""How many of the latest reviewed games are looked at."""
A_GAME = 3
"""How many of each game's mistakes are worth another try."""

_Reviewed = Mapping[int, tuple[dict[int, int], bool]]


@dataclass(frozen=True)
class Mistake:
    record: GameRecord
    line_count: int
    """The lines before it."""
    values: Mapping[int, int]
    corrected: bool

    @cached_property
    def game(self) -> Game:
        return self.record.game.after(self.line_count)

    @property
    def slot(self) -> int:
        return self.record.game.lines[self.line_count]

    @property
    def opponent(self) -> str:
        return self.record.names[2 - self.game.turn]

    @property
    def boxes_lost(self) -> int:
        """A box that changes hands moves the margin by two."""
        return (max(self.values.values()) - self.values[self.slot]) // 2

    @cached_property
    def margins(self) -> dict[int, int]:
        return final_margins(self.game, self.values)

    @property
    def threw_away(self) -> str:
        """`win` or `draw`, or nothing if it left the result as it was."""
        possible = sign(max(self.margins.values()))
        return "" if possible == sign(self.margins[self.slot]) else "win" if possible else "draw"

    @cached_property
    def why(self) -> Why:
        found = why(self.game, self.slot, self.values)
        assert found
        return found


@dataclass(frozen=True)
class Cost:
    idea: str
    boxes: int
    times: int


def _mistakes_in(
    record: GameRecord, player_id: int, reviewed: _Reviewed, corrected: set[tuple[int, int]]
) -> Iterator[Mistake]:
    game = record.game
    for count, (slot, mover) in enumerate(zip(game.lines, game.movers, strict=True)):
        values, exact = reviewed.get(count, ({}, False))
        if exact and record.player_ids[mover - 1] == player_id and values[slot] < max(values.values()):
            yield Mistake(record, count, values, (record.id, count) in corrected)


async def mistakes_of(services: Services) -> list[list[Mistake]]:
    """Those of each reviewed game, newest game first, and in each the worst first."""
    player_id = await services.account.sign_in()

    def read(tx: Transaction) -> list[list[Mistake]]:
        corrected = Training(tx).corrected(player_id)
        records = filter(None, map(Games(tx).get, Training(tx).reviewed_games(player_id, GAMES)))
        games = (
            _mistakes_in(record, player_id, Reviews(tx).reviewed(record.id), corrected) for record in records
        )
        return [sorted(found, key=lambda each: (not each.threw_away, -each.boxes_lost)) for found in games]

    return await services.backend.database.read(read)


def to_correct(games: Sequence[Sequence[Mistake]]) -> list[Mistake]:
    return [mistake for found in games for mistake in found[:A_GAME] if not mistake.corrected]


async def costs(database: Database, games: Sequence[Sequence[Mistake]]) -> list[Cost]:
    """By idea, the dearest first."""

    def add_up() -> list[Cost]:
        boxes, times = Counter[str](), Counter[str]()
        for mistake in (mistake for found in games for mistake in found):
            if idea := idea_of(mistake.game, mistake.slot, mistake.values):
                boxes[idea] += mistake.boxes_lost
                times[idea] += 1
        return [Cost(idea, lost, times[idea]) for idea, lost in boxes.most_common()]

    return await database.aside(add_up)


async def first_allowed(services: Services, mistakes: Sequence[Mistake]) -> Mistake:
    """It passes over positions of a game that the player has yet to finish, and refuses if that leaves none."""
    refusal = Refused(
        "no-such-game", "Nothing to put right. Review a game against the AI, or one played online."
    )
    for mistake in mistakes:
        try:
            await services.check_may_analyse(mistake.game)
        except Refused as cause:
            refusal = cause
        else:
            return mistake
    raise refusal


class SecondChance(Drill):
    """One line is asked for. The review's values judge it, for the position may be too early to solve at once."""

    def __init__(self, services: Services, mistake: Mistake) -> None:
        super().__init__(services.backend.engine, mistake.game, services.account.profile.id)
        self._services, self.mistake = services, mistake

    async def explanation(self) -> Why:
        """The mistake's own, and for a quiet one where it leads."""
        services, mistake = self._services, self.mistake
        await services.check_may_analyse(mistake.game)
        engine, who = services.backend.engine, services.account.profile.id
        return await explain(engine, mistake.game, mistake.slot, mistake.values, who=who) or mistake.why

    @property
    def asking(self) -> bool:
        return super().asking and not self.solved

    @property
    def winner(self) -> int:
        return {1: self.player, 0: 0, -1: other(self.player)}[sign(max(self.mistake.margins.values()))]

    @property
    def can_advance(self) -> bool:
        return 0 < len(self.game.empty_slots) <= MOST_EMPTY

    async def _margins(self, game: Game) -> dict[int, int]:
        await self._services.check_may_analyse(game)
        return self.mistake.margins if game is self.start else await super()._margins(game)

    def _least_margin(self, best: int) -> int:
        """Where the mistake changed the result, any line that saves it will do."""
        return sign(best) if self.mistake.threw_away else best

    def _ends_the_task(self) -> bool:
        return True

    async def save(self) -> None:
        """Once it is solved with no hint, it does not come back."""
        if self.helped or not self.solved:
            return
        player_id, mistake = await self._services.account.sign_in(), self.mistake

        def write(tx: Transaction) -> None:
            among = Training(tx).reviewed_games(player_id, GAMES)
            Training(tx).correct(player_id, mistake.record.id, mistake.line_count, among)
            count_today(tx, player_id)

        await self._services.backend.database.write(write)
