"""Where a game between people leads: to its result, its rematch, the standings, or the next game that waits."""

from dots_tui.online.records import Offer, Started
from dots_tui.ui.screens.online import live_words
from dots_tui.ui.screens.online.rematch import Rematch
from dots_tui.ui.screens.online.table_page import TablePage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text


class OnwardPage(TablePage):
    """It binds no keys: a subclass's binding of the same key would replace them."""

    RESULT_BUTTONS = (
        *("standings", "rematch", "accept", "decline", "withdraw"),
        *("leave", "review", "replay", "next_game"),
    )

    def __init__(self, game_id: int) -> None:
        super().__init__()
        self.game_id, self._rematch = game_id, Rematch(self)

    def update_body(self) -> None:
        super().update_body()
        if self.state.record.over:
            self._rematch.update()
            if game_id := self._rematch.begun():
                self._move_to(game_id)

    def offers(self, action: str) -> bool | None:
        if not (offered := super().offers(action)):
            return offered
        state, record = self.state, self.state.record
        match action:
            case "next_game":
                return bool(state.you) and record.correspondence and self._next_game() is not None
            case "standings":
                return bool(record.live and record.live.tournament)
            case "rematch":
                return self._rematch.possible and not (self._rematch.theirs or self._rematch.mine)
            case "accept" | "decline":
                return self._rematch.theirs is not None
            case "withdraw":
                return bool(self._rematch.mine and not self._rematch.theirs)
        return True

    @refusable
    async def action_rematch(self) -> None:
        outcome = await self.services.need_online().rematch(self.game_id)
        if isinstance(outcome, Started) and not outcome.summons:
            self._move_to(outcome.game_id)

    action_accept = action_rematch

    @refusable
    async def action_decline(self) -> None:
        if offer := self._rematch.theirs:
            await self.services.need_online().decline(offer.id)

    @refusable
    async def action_withdraw(self) -> None:
        if offer := self._rematch.mine:
            await self.services.need_online().withdraw(offer.id)

    def action_next_game(self) -> None:
        if game_id := self._next_game():
            self._move_to(game_id)

    async def action_standings(self) -> None:
        if live := self.state.record.live:
            await self.app.run_action(f"standings({live.tournament!r})")

    def _next_game(self) -> int | None:
        """The one after this, so that pressing again goes round them all."""
        turns = self.services.need_online().inbox.turns
        at = turns.index(self.game_id) if self.game_id in turns else -1
        return next((one for one in turns[at + 1 :] + turns if one != self.game_id), None)

    def _move_to(self, game_id: int) -> None:
        """In this page's place."""
        below = self.app.screen_stack[: self.app.screen_stack.index(self)]
        kept = next(page for page in reversed(below) if not (page.is_modal or isinstance(page, OnwardPage)))
        self.host.open(type(self)(game_id), above=type(kept))

    def rematch_offer(self) -> Offer | None:
        """The opponent's offer of another game, which the result card shows."""
        return self._rematch.theirs

    def result_text(self) -> Text:
        rows = [[span] for span in live_words.outcome(self.state, self.names())]
        rematch, series = self._rematch.news(), (live_words.series(self.state), "$muted")
        if self.state.series and (self.beside or not (rows or rematch)):
            rows.append([series])
        elif self.state.series and not rematch:  # Under a narrow board, each row hides one of the board's.
            rows[0] += [(" ", ""), series]
        rows += [self.parting_words(), *([span] for span in rematch)]
        return [span for row in rows if row for span in (("\n", ""), *row)][1:]
