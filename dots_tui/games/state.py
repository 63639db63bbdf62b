"""A game as one seat sees it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from dots_tui.errors import NotNow, Refused
from dots_tui.games.records import STAND_IN, GameRecord
from dots_tui.notation.lines import check_empty
from dots_tui.rules import Game, other

CLAIM_AFTER_SECONDS = 60
NO_SHOW_SECONDS = 30

Action = Literal[
    "start", "save", "undo", "hint", "again",
    "resign", "abort", "claim", "takeback", "answer_takeback", "rematch", "talk", "ask_for_seat",
]  # fmt: skip
Checks = Mapping[Action, Callable[["SeatState"], object]]
"""For each action, the check that refuses it when it is asked for."""


@dataclass(frozen=True)
class SeatState:
    record: GameRecord
    sides: tuple[int, ...]
    """The players whom this seat draws for: one, every person at a shared keyboard, or none for a spectator."""
    points_before: tuple[float, float] | None = None
    """In a rematch, what each player scored in the games that led to it."""
    actions: frozenset[Action] = frozenset()
    """What the seat may do now, apart from drawing. A `claim` also has to wait until `claim_at`."""
    later: frozenset[Action] = frozenset()
    """What it may not do now, but perhaps later in this game."""

    @classmethod
    def seen_by(cls, player_id: int | None, record: GameRecord) -> "SeatState":
        ids = record.player_ids[:1] * len(record.seats) or record.player_ids
        mine = (side for side, one in enumerate(ids, 1) if one == player_id and not record.computer_at(side))
        return cls(record, () if player_id is None else tuple(mine))

    def allowing(self, checks: Checks) -> "SeatState":
        actions, later = set[Action](), set[Action]()
        for action, check in checks.items():
            try:
                check(self)
                actions.add(action)
            except NotNow:
                later.add(action)
            except Refused:
                pass
        return replace(self, actions=frozenset(actions), later=frozenset(later))

    @property
    def game(self) -> Game:
        return self.record.game

    @property
    def revision(self) -> int:
        return self.record.revision

    @property
    def you(self) -> int | None:
        return self.sides[0] if len(self.sides) == 1 and not self.record.at_keyboard else None

    @property
    def your_turn(self) -> bool:
        return self.record.turn in self.sides

    @property
    def computer_to_move(self) -> bool:
        turn = self.record.turn
        return turn is not None and self.record.computer_at(turn) is not None

    @property
    def unsaved_best(self) -> bool:
        """Whether the streak is a personal best that is not saved yet."""
        return self.record.run is not None and self.record.streak > self.record.run.personal_best

    @property
    def no_show(self) -> bool:
        """Whether your opponent in a tournament has drawn no line. If away, they forfeit at `claim_at`, unasked."""
        live = self.record.live
        return bool(live and live.tournament and self.you and other(self.you) not in self.game.movers)

    @property
    def claim_at(self) -> float | None:
        """When you may claim the win, if your opponent is disconnected."""
        live = self.record.live
        if live is None or self.you is None or self.record.over:
            return None
        opponent = other(self.you) - 1
        since, wait = live.away_since[opponent], NO_SHOW_SECONDS if self.no_show else CLAIM_AFTER_SECONDS
        return None if since is None else max(since, live.excused_until[opponent]) + wait

    @property
    def series(self) -> tuple[float, float] | None:
        """Each player's points in this rematch and the games before it. A draw is half a point."""
        record, before = self.record, self.points_before
        if before is None or record.winner is None or record.reason == "void" or record.opponent == STAND_IN:
            return before
        first, second = ((0.5, 0.5), (1, 0), (0, 1))[record.winner]
        return before[0] + first, before[1] + second

    @property
    def takeback_by(self) -> int | None:
        """The side that asks to take back its last turn."""
        return self.record.live.takeback_by if self.record.live and not self.record.over else None

    @property
    def takeback_to_answer(self) -> bool:
        return self.you is not None and self.takeback_by == other(self.you)

    def held_seconds(self, now: float) -> float:
        """How long it is until the mover's clock runs."""
        live = self.record.live
        if live is None or live.clocks is None or self.record.over:
            return 0.0
        return max(0.0, max(live.clocks.since, live.excused_until[self.game.turn - 1]) - now)

    def clocks_ms(self, now: float) -> tuple[int, int] | None:
        live = self.record.live
        if live is None or live.clocks is None:
            return None
        return live.clocks.left_ms(self.record.turn, now, live.excused_until[self.game.turn - 1])

    def check_playing(self) -> None:
        if not self.sides:
            raise Refused("spectator", "You are only watching this game.")
        if self.record.over:
            raise Refused("game-over", "This game is over.")

    def check_line(self, slot: int, revision: int) -> None:
        self.check_playing()
        if not self.record.started:
            raise Refused("not-started", "The match has not begun. Start it first.")
        check_empty(self.game, slot)
        if not self.your_turn:
            raise Refused("not-your-turn", "It is not your turn.")
        if revision != self.revision:
            raise Refused("stale", "The game moved on before that line arrived, so it was not drawn.")


def steps_between(old: GameRecord, new: GameRecord) -> Iterator[GameRecord]:
    """`new`, after each state that one read skipped on the way there, so that no line goes unannounced."""
    lines = new.game.lines
    last = len(lines) + (new.over and not new.game.over)
    shared = 0
    if new.id == old.id:
        while shared < min(len(lines), len(old.game.lines)) and lines[shared] == old.game.lines[shared]:
            shared += 1
    for line_count in range(max(shared, last - (new.revision - old.revision) + 1), last):
        yield new.rewound(line_count)
    yield new
