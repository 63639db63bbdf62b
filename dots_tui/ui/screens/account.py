"""Who the player is: profiles on this machine; or, on a server, keys and codes."""

from functools import partial
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup

from dots_tui import belongings
from dots_tui.accounts.codes import LINK_CODE_SECONDS
from dots_tui.accounts.profile import Key, Profile
from dots_tui.learn.progress import against_computer, strongest_beaten
from dots_tui.learn.trainer import standing_of
from dots_tui.notation.words import counted, day
from dots_tui.ui.cards.code import CodeCard
from dots_tui.ui.cards.question import Prompt, Question
from dots_tui.ui.screens.learn.progress import ProgressScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.settings import NamePage
from dots_tui.ui.surface import refusable
from dots_tui.ui.text import Text
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.figures import Figures
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.scroller import Scroller
from dots_tui.ui.widgets.words import Heading, Words


class AccountScreen(NamePage):
    heading = "Profile"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "new_profile", "New profile"),
        Binding("e", "resume", "Resume with a code"),
        Binding("e", "link", "Enter a link code"),
        Binding("g", "give_code", "Get a link code"),
        Binding("o", "sign_out", "Sign out"),
        Binding("s", "progress", "See progress"),
        Binding("r", "record", "Rating and record"),
        Binding("d", "delete", "Delete profile"),
        COPY,
    ]

    def __init__(self) -> None:
        super().__init__()
        self._profiles: list[Profile] = []
        self._keys: list[Key] = []
        self._rows, self._about, self._code = Rows(), Words(classes="muted"), CopyRow(what="code")
        self._guest, self._about_name = VerticalGroup(), Words(classes="muted")
        self._figures = Figures()

    async def load(self) -> None:
        await self._read()
        self.keep(self.services.account.changes.add(self.heard(lambda _: self.attempt(self._read))))

    async def _read(self) -> None:
        account = self.services.account
        if account.local:
            self._profiles = sorted(await account.profiles(), key=lambda profile: profile.id)
        else:
            self._keys = await account.keys()
        standing, beaten = (
            await standing_of(self.services),
            strongest_beaten(await against_computer(self.services)),
        )
        self._figures.show(
            (((beaten or "none").capitalize(), "$blue"), "Best win"),
            ((str(standing.rating), "$teal"), "Puzzles"),
            ((counted(standing.days, "day"), "$success"), "In a row"),
        )
        self.update_view()

    def resumed(self) -> None:
        self.attempt(self._read)

    @property
    def _keys_heading(self) -> str:
        return "Keys and browsers" if self.services.web_url else "SSH keys"

    def _buttons(self, *actions: str) -> ButtonRow:
        return ButtonRow(*(ActionButton(self, action, focusable=True) for action in actions))

    def compose_column(self) -> ComposeResult:
        with Scroller():
            yield self.name_row()
            yield self._about_name
            with self._guest:
                yield Heading("You are a guest")
                yield Words(
                    "Keep this code secret. Enter it here next time to be this player again.", classes="muted"
                )
                yield self._code
                yield self._buttons("copy", "resume")
            yield Heading("Who is playing?" if self.services.account.local else self._keys_heading)
            yield self._about
            yield self._rows
            yield self._buttons("new_profile", "give_code", "link")
            yield Heading("Progress")
            yield self._figures
            yield self._buttons("progress", "record")
            yield Heading("More")
            yield self._buttons("sign_out", "delete")

    def offers(self, action: str) -> bool:
        account = self.services.account
        return {
            **{
                action: action in account.actions
                for action in ("resume", "link", "sign_out", "rename", "delete")
            },
            "new_profile": "switch" in account.actions,
            "give_code": "link_code" in account.actions,
            "copy": bool(account.resume_code),
            "record": self.services.online is not None,
        }.get(action, True)

    def update_body(self) -> None:
        super().update_body()
        account = self.services.account
        self._guest.display = bool(account.resume_code)
        nameless = account.in_browser and account.profile.guest
        self._about_name.show(
            "The host has locked your name."
            if account.name_locked
            else "Choose a name to keep this profile for good, and to be rated." * nameless
        )
        self._code.show(account.resume_code or "")
        if account.local:
            self._about.show("Each profile on this machine has its own games, streak and settings.")
            self._rows.show([self._profile_row(profile) for profile in self._profiles])
        else:
            self._about.show(
                "A linked key signs in as you." + " Pick one to remove it." * (len(self._keys) > 1)
            )
            self._rows.show([self._key_row(key) for key in self._keys])

    def _profile_row(self, profile: Profile) -> Row:
        if profile.id == self.services.account.profile.id:
            return Row([(profile.name, "$bright bold")], [("playing", "$success")], profile.name)
        return Row(profile.name, "", profile.name)

    def _key_row(self, key: Key) -> Row:
        this_one = key.fingerprint == self.services.account.key
        here = "this one" if self.services.account.in_browser else "this key"
        return Row(
            key.title,
            [(here, "$success") if this_one else (day(key.added_at), "$muted")],
            key.fingerprint,
        )

    # Actions.

    @refusable
    async def on_picked(self, event: Picked) -> None:
        account = self.services.account

        async def remove() -> None:
            await account.remove_key(event.key)
            await self._read()

        if account.local:
            await account.switch(event.key)
        else:
            text = f"{Key(event.key, 0).title} will no longer sign in as you."
            self.app.push_screen(Question("Remove this key?", text, "Yes, remove", remove))

    def action_copy(self) -> None:
        self._code.copy()

    def action_new_profile(self) -> None:
        self.app.push_screen(Prompt("New profile", "Its name:", "Create", self.services.account.switch))

    def action_resume(self) -> None:
        text = "The code that you were given as a guest:"
        self.app.push_screen(Prompt("Resume", text, "Resume", self.services.account.resume))

    def action_link(self) -> None:
        this = "browser" if self.services.account.in_browser else "key"
        text = f"To add this {this} to another profile of yours, enter that profile's link code:"
        self.app.push_screen(
            Prompt(f"Link this {this}", text, "Link", partial(belongings.link, self.services.account))
        )

    @refusable
    async def action_give_code(self) -> None:
        code, site = await self.services.account.link_code(), self.services.web_url
        how = (
            "Connect with your other key, open Profile, and choose Enter a link code. "
            f"It works once, within {LINK_CODE_SECONDS // 60} minutes."
        )
        self.app.push_screen(CodeCard("Link code", code, how, site and f"{site}/join/{code}"))

    @refusable
    async def action_sign_out(self) -> None:
        account = self.services.account
        name, code = account.profile.name, await account.parting_code()
        text: Text = f"To be {name} here again, you will need your resume code or a link code."
        if code:
            text = [
                f"To be {name} again, you will need this code. Write it down:\n\n",
                (code, "$accent bold"),
            ]
        self.app.push_screen(Question("Sign out?", text, "Yes, sign out", partial(account.sign_out, code)))

    def action_delete(self) -> None:
        account = self.services.account
        text = f"{account.profile.name} will be gone for good, with every saved score, streak and game."
        self.app.push_screen(
            Question("Delete this profile?", text, "Yes, delete", partial(belongings.delete, account))
        )

    def action_progress(self) -> None:
        self.host.open(ProgressScreen())

    def action_record(self) -> None:
        self.host.open(PlayerScreen(self.services.account.profile.name))
