"""A player's own game in a tournament."""

import math

from textual.reactive import var
from typing_extensions import override

from dots_tui.games.records import GameRecord
from dots_tui.tournaments import wording
from dots_tui.tournaments.plan import COUNTDOWN_SECONDS
from dots_tui.tournaments.records import Tournament, Turn
from dots_tui.ui.cards.tournament import CountdownCard
from dots_tui.ui.screens.game import GameScreen
from dots_tui.ui.screens.online.alerts import Alert
from dots_tui.ui.screens.online.live import LiveScreen
from dots_tui.ui.text import COLOURS
from dots_tui.ui.widgets.clock import Alarm, now


def _seconds_to_go(record: GameRecord, now: float) -> float:
    if record.live and record.live.clocks:
        return min(COUNTDOWN_SECONDS, record.live.clocks.since - now)
    return 0 if record.game.lines else COUNTDOWN_SECONDS


class Lateness(Alert):
    """It counts down the last seconds for a first line."""

    turn: var[Turn | None] = var(None, init=False)

    def __init__(self, page: GameScreen) -> None:
        super().__init__(page)
        self._alarm = Alarm(self, self._count)

    def _count(self) -> None:
        state, turn = self.state, self.turn
        if not (turn and turn.due_at and turn.revision == state.revision and state.record.turn):
            self.tell("")
            return
        self._alarm.count_down(left := turn.due_at - now(self))
        deed = "Play, or forfeit" if state.your_turn else f"{COLOURS[state.record.turn]} forfeits"
        self.tell([(f"{deed} in {max(0, math.ceil(left))} s.", "$error bold")])

    watch_state = _count

    def watch_turn(self, turn: Turn | None) -> None:
        self._count()
        if turn and self.state.your_turn:
            self.app.bell()


class TournamentBoard(LiveScreen):
    """It lies under its countdown, so that opening it costs nobody any of their clock."""

    def __init__(self, code: str, game_id: int, summoned: bool = False) -> None:
        super().__init__(game_id)
        self.code, self._summoned = code, summoned

    async def load(self) -> None:
        await super().load()
        tournaments = self.services.need_tournaments()
        self.keep(await tournaments.follow(self.code, self.heard(self._take_tournament)))

    @override
    def more_alerts(self) -> list[Alert]:
        self._lateness = Lateness(self)
        return [self._lateness]

    def on_mount(self) -> None:
        record, side = self.state.record, self.state.you
        seconds = _seconds_to_go(record, self.services.backend.database.clock())
        if self._summoned and side and not record.over and seconds >= 1:
            self.host.inputs.interrupt()
            self.app.push_screen(CountdownCard(record, side, seconds))

    def _take_tournament(self, tournament: Tournament) -> None:
        """Players wait on the result card for their next game, so it says when none is coming."""
        me = self.profile.id
        words = filter(None, [wording.why_over(tournament.summary), wording.advice(tournament, me)])
        self.result.footnote = "\n".join(words) if tournament.status_for(me) else ""
        self._lateness.turn = next(
            (game.late for game in tournament.in_play if game.id == self.game_id), None
        )
