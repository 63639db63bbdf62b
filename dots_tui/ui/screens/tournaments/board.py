"""A player's own game in a tournament."""

from dots_tui.games.records import GameRecord
from dots_tui.tournaments import wording
from dots_tui.tournaments.plan import COUNTDOWN_SECONDS
from dots_tui.tournaments.records import Tournament
from dots_tui.ui.cards.tournament import CountdownCard
from dots_tui.ui.screens.online.live import LiveScreen


def _seconds_to_go(record: GameRecord, now: float) -> float:
    if record.live and record.live.clocks:
        return min(COUNTDOWN_SECONDS, record.live.clocks.since - now)
    return 0 if record.game.lines else COUNTDOWN_SECONDS


class TournamentBoard(LiveScreen):
    """It lies under its countdown, so that opening it costs nobody any of their clock."""

    def __init__(self, code: str, game_id: int, summoned: bool = False) -> None:
        super().__init__(game_id)
        self._code, self._summoned = code, summoned

    async def load(self) -> None:
        await super().load()
        tournaments = self.services.need_tournaments()
        self.keep(await tournaments.follow(self._code, self.heard(self._take_tournament)))

    def on_mount(self) -> None:
        record, side = self.state.record, self.state.you
        seconds = _seconds_to_go(record, self.services.backend.database.clock())
        if self._summoned and side and not record.over and seconds >= 1:
            self.host.inputs.interrupt()
            self.app.push_screen(CountdownCard(record, side, seconds))

    def _take_tournament(self, tournament: Tournament) -> None:
        """Players wait on the result card for their next game, so it says when none is coming."""
        me = self.profile.id
        self.result.footnote = wording.advice(tournament, me) if tournament.news_for(me) else ""
