"""The card that asks for a name, once, before a first game with a person."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from dots_tui.errors import Refused
from dots_tui.services import Services
from dots_tui.ui.cards.question import Prompt
from dots_tui.ui.surface import refusable

if TYPE_CHECKING:
    from dots_tui.ui.app import DotsApp


class NameCard(Prompt):
    """Whether it is answered or skipped, the player goes on to `then`."""

    CANCEL, KEYS = "Skip", ("Esc", "Enter")

    def __init__(self, services: Services, then: Callable[[], Awaitable[object]] | None = None) -> None:
        account = services.account
        text = [
            ("What should other players call you?\n", ""),
            (f"Skip this to stay {account.profile.name}.", "$muted"),
        ]
        super().__init__("Your name", text, "Continue", account.rename, account.offered_name)
        self._then = then

    async def submit(self) -> None:
        if self._field.value.strip():
            await super().submit()
        await self._go_on()

    @refusable
    async def action_back(self) -> None:
        await self._go_on()
        self.close()

    async def _go_on(self) -> None:
        account = self.services.account
        try:
            await account.set_settings(replace(account.profile.settings, name_asked=True))
            if self._then:
                await self._then()
        except Refused as refusal:  # It is not about the name, so it does not keep the card open.
            self.notify(refusal.message, severity="error")


async def once_named(host: "DotsApp", then: Callable[[], Awaitable[object]]) -> None:
    if host.services.need_online().name_is_due:
        host.push_screen(NameCard(host.services, then))
    else:
        await then()
