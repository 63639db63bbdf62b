"""The card that asks a spectator whether a guest's seat is theirs."""

from typing import ClassVar

from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui.games.state import SeatState
from dots_tui.online.actions import dropped_guests
from dots_tui.ui.cards.card import Card
from dots_tui.ui.cards.signing_in import CodePrompt
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text, player_style


class SeatCard(Card):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("a", "ask", "Ask"),
        Binding("c", "code", "Code"),
        Binding("w", "back", "Just watch"),
    ]
    BUTTONS = ("ask", "code", "back")

    def __init__(self, state: SeatState, takes_code: bool) -> None:
        record = state.record
        self._game_id, self._takes_code = record.id, takes_code
        self.may_ask = "ask_for_seat" in state.actions
        text: Text = ["If you were playing this game as a guest, your code gets you back in."]
        if dropped := dropped_guests(record):
            names = " and ".join(record.names[one - 1] for one in dropped)
            text = [
                (names, "$bright bold"),
                " dropped out of this game. If you were playing, enter your code.",
            ]
        if self.may_ask:
            side = dropped[0]
            text = [
                (record.names[side - 1], f"{player_style(side)} bold"),
                " has dropped out of this game. If that is you, ask ",
                (record.names[2 - side], f"{player_style(3 - side)} bold"),
                " to let you back in" + (", or enter your code." if takes_code else "."),
            ]
        super().__init__("Is this your seat?", text)

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"ask": self.may_ask, "code": self._takes_code}.get(action, True)

    @refusable
    async def action_ask(self) -> None:
        await self.services.need_online().ask_for_seat(self._game_id)
        self.close()

    def action_code(self) -> None:
        how = "It stands before the @ in your command:"
        self.app.push_screen(CodePrompt("Your code", how, "Sit down", self.close))
