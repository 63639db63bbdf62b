"""The cards that take a code, and that ask before a profile is left."""

from collections.abc import Awaitable, Callable
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from typing_extensions import override

from dots_tui import belongings
from dots_tui.accounts.codes import RESUME_CODE
from dots_tui.accounts.ways_back import WayBack
from dots_tui.ui.cards.code import ShowsSecret
from dots_tui.ui.cards.question import Prompt, Question
from dots_tui.ui.widgets.copyable import CopyRow
from dots_tui.ui.widgets.form import Choice
from dots_tui.ui.widgets.words import Words


class LeavingCard(Question, ShowsSecret):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("c", "copy")]
    AUTO_FOCUS = "#buttons FlatButton"

    def __init__(
        self, heading: str, warning: str, way: WayBack, yes: str, deed: Callable[[], Awaitable[object]]
    ) -> None:
        super().__init__(heading, " ".join(filter(None, [warning, way.words])), yes, deed)
        self.secret, self._code = way.code, CopyRow(way.code, "code", "c", classes="apart")

    def compose_body(self) -> ComposeResult:
        yield Words(self.text)
        if self.secret:
            yield self._code

    def action_copy(self) -> None:
        if self.secret:
            self._code.copy()


class CodePrompt(Prompt):
    """Makes this connection the player whose code is typed, and then calls `then`."""

    def __init__(self, heading: str, text: str, verb: str, then: Callable[[], object] = lambda: None) -> None:
        super().__init__(heading, text, verb, self._enter)
        self._then = then

    @override
    def compose_body(self) -> ComposeResult:
        yield from super().compose_body()
        if self.services.account.in_browser:
            yield Choice("How long", {False: "Until closed", True: "Stay signed in"}, False, "stay")

    async def _enter(self, typed: str) -> None:
        account, then = self.services.account, self._then
        found = RESUME_CODE.search(typed)  # A whole command or link may have been pasted.
        code, stay = found[0] if found else typed, account.in_browser and self.chosen("stay")
        switch = await belongings.foresee(account, code)

        async def go_on() -> None:
            await belongings.enter(account, code, switch, stay)
            then()

        if not switch.warning:
            return await go_on()
        way = await account.way_back() if switch.leaves_behind else WayBack("")
        self.close()
        self.app.push_screen(
            LeavingCard(f"Sign in as {switch.target.name}?", switch.warning, way, "Yes, sign in", go_on)
        )
        return None
