"""Who the player is: profiles on this machine; or, on a server, keys and codes."""

from functools import partial

from dots_tui.notation.words import day
from dots_tui.play.accounts.identity import LINK_CODE_SECONDS
from dots_tui.play.accounts.profile import Key, Profile
from dots_tui.ui.screens.scroll_page import ScrollPage
from dots_tui.ui.screens.settings import paint_name
from dots_tui.ui.widgets.button import Button
from dots_tui.ui.widgets.card import Card, Prompt, Question
from dots_tui.ui.widgets.column import Column


class AccountScreen(ScrollPage, inherit_css=False):
    heading = "Profile"

    def __init__(self) -> None:
        super().__init__()
        self._profiles: list[Profile] = []
        self._keys: list[Key] = []

    async def load(self) -> None:
        await self._read()
        self.keep(self.services.account.changes.add(self.heard(lambda _: self._read())))

    async def _read(self) -> None:
        account = self.services.account
        if account.local:
            self._profiles = await account.profiles()
        else:
            self._keys = await account.keys()

    def paint_body(self, column: Column) -> None:
        account = self.services.account
        paint_name(self, column)
        column.gap()
        if account.local:
            self._paint_profiles(column)
        else:
            if account.resume_code:
                self._paint_guest(column, account.resume_code)
            self._paint_keys(column)
        column.gap()
        column.heading("More")
        record = [Button("Rating and record", "r", self._open_card)] if self.services.online else []
        column.buttons([*record, Button("Delete profile", "d", self._ask_delete)])

    def _paint_profiles(self, column: Column) -> None:
        account = self.services.account
        column.heading("Who is playing?")
        column.text("Each profile on this machine has its own games, streak and settings.", "muted")
        column.gap()
        for profile in sorted(self._profiles, key=lambda profile: profile.id):
            me = profile.id == account.profile.id
            cells = [(profile.name, "bright bold" if me else "text")], [("playing" if me else "", "good")]
            switch = partial(account.switch, profile.name)
            column.row([(cells[0], 0, "left"), (cells[1], 7, "right")], switch, f"profile {profile.id}")
        column.gap()
        prompt = Prompt("New profile", "Its name:", "Create", account.switch)
        column.buttons([Button("New profile", "p", partial(self.show, prompt))])

    def _paint_guest(self, column: Column, code: str) -> None:
        column.heading("You are a guest")
        column.text("Keep this code secret. Enter it here next time to be this player again.", "muted")
        column.gap()
        column.text(code, "good bold")
        column.gap()
        prompt = Prompt(
            "Resume", "The code that you were given as a guest:", "Resume", self.services.account.resume
        )
        column.buttons([Button("Resume with a code", "e", partial(self.show, prompt))])
        column.gap()

    def _paint_keys(self, column: Column) -> None:
        account = self.services.account
        column.heading("SSH keys")
        column.text(
            "A linked key signs in as you." + " Pick one to remove it." * (len(self._keys) > 1), "muted"
        )
        for key in self._keys:
            note = ("this key", "good") if key.fingerprint == account.key else (day(key.added_at), "muted")
            column.row(
                [(key.fingerprint, 0, "left"), ([note], 10, "right")],
                partial(self._ask_remove, key),
                key.fingerprint,
            )
        column.gap()
        buttons = [Button("Get a link code", "g", self._give_code)]
        if account.key:
            text = "To add this key to another profile of yours, enter that profile's link code:"
            buttons.append(
                Button(
                    "Enter a link code",
                    "e",
                    partial(self.show, Prompt("Link this key", text, "Link", account.link)),
                )
            )
        column.buttons(buttons)

    async def _give_code(self) -> None:
        code = await self.services.account.link_code()
        how = (
            "Connect with your other key, open Profile, and choose Enter a link code. "
            f"It works once, within {LINK_CODE_SECONDS // 60} minutes."
        )
        self.show(
            Card("Link code", [(code, "good bold"), "\n\n", how], [Button("Done", "", self._close_card)])
        )

    def _close_card(self) -> None:
        self.cards.clear()

    def _ask_remove(self, key: Key) -> None:
        async def remove() -> None:
            await self.services.account.remove_key(key.fingerprint)
            await self._read()

        self.show(
            Question(
                "Remove this key?", f"{key.fingerprint} will no longer sign in as you.", "Yes, remove", remove
            )
        )

    def _ask_delete(self) -> None:
        account = self.services.account
        text = f"{account.profile.name} will be gone for good, with every saved score, streak and game."
        self.show(Question("Delete this profile?", text, "Yes, delete", account.delete))

    def _open_card(self) -> None:
        from dots_tui.ui.online.player import PlayerScreen

        self.dots.open_page(PlayerScreen(self.services.account.profile.name))
