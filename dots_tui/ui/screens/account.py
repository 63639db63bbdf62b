"""Who the player is: profiles on this machine; or, on a server, keys and codes."""

from functools import partial
from typing import ClassVar, get_args

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import VerticalGroup
from textual.reactive import var
from typing_extensions import override

from dots_tui import belongings
from dots_tui.accounts.account import AccountAction
from dots_tui.accounts.codes import LINK_CODE_SECONDS
from dots_tui.accounts.profile import Key, Profile
from dots_tui.learn.progress import against_computer, strongest_beaten
from dots_tui.learn.trainer import puzzle_progress
from dots_tui.notation.words import counted, day
from dots_tui.ui.cards.atom import AtomCard
from dots_tui.ui.cards.code import SecretCard
from dots_tui.ui.cards.my_data import my_data_card
from dots_tui.ui.cards.question import Prompt, Question
from dots_tui.ui.cards.signing_in import CodePrompt, LeavingCard
from dots_tui.ui.screens.learn.progress import ProgressScreen
from dots_tui.ui.screens.online.blocked import BlockedScreen
from dots_tui.ui.screens.online.player import PlayerScreen
from dots_tui.ui.screens.page import Body, Page, loaded
from dots_tui.ui.screens.settings import RENAME, NameRow
from dots_tui.ui.screens.top_bar import TopBar
from dots_tui.ui.surface import Scroller, refusable
from dots_tui.ui.widgets.buttons import ActionButton, ButtonRow
from dots_tui.ui.widgets.copyable import COPY, CopyRow
from dots_tui.ui.widgets.figures import Figure, Figures
from dots_tui.ui.widgets.rows import Picked, Row, Rows
from dots_tui.ui.widgets.words import Heading, Words


class AccountScreen(Page):
    TITLE = "Profile"
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("p", "switch", "New profile"),
        Binding("e", "resume", "Resume with a code"),
        Binding("e", "link", "Enter a link code"),
        Binding("g", "link_code", "Get a link code"),
        Binding("c", "resume_code", "Get a resume code"),
        Binding("o", "sign_out", "Sign out"),
        Binding("s", "progress", "See progress"),
        Binding("r", "record", "Rating and record"),
        Binding("b", "blocked", "Blocked players"),
        Binding("x", "my_data", "Export my data"),
        Binding("f", "atom", "News feed"),
        Binding("d", "delete", "Delete profile"),
        RENAME,
        COPY,
    ]

    listed: var[list[Row]] = var(list, always_update=True, bindings=True)
    """This machine's profiles, or the player's keys. They are read after any change to the account."""
    figures: var[list[Figure]] = loaded()

    async def load(self) -> None:
        await self._read()
        self.keep(self.services.account.changes.add(self.heard(lambda _: self.resumed())))

    def resumed(self) -> None:
        self.attempt(self._read)

    async def _read(self) -> None:
        account = self.services.account
        if account.local:
            self.listed = [*map(self._profile_row, sorted(await account.profiles(), key=lambda one: one.id))]
        else:
            self.listed = [*map(self._key_row, await account.keys())]
        puzzles = await puzzle_progress(self.services)
        beaten = strongest_beaten(await against_computer(self.services)) or "none"
        self.figures = [
            Figure("Best win", beaten.capitalize(), "$blue"),
            Figure("Puzzles", str(puzzles.rating), "$teal"),
            Figure("In a row", counted(puzzles.days, "day"), "$success"),
        ]

    def _buttons(self, *actions: str) -> ButtonRow:
        return ButtonRow(*(ActionButton(self, action, focusable=True) for action in actions))

    @override
    def compose(self) -> ComposeResult:
        keys = "Keys and browsers" if self.services.web_url else "SSH keys"
        yield TopBar(self)
        with Body(), Scroller():
            yield NameRow(self)
            yield Words(id="about-name", classes="muted")
            with VerticalGroup(id="guest"):
                yield Heading("You are a guest")
                yield Words(
                    "Keep this code secret. Enter it here next time to be this player again.", classes="muted"
                )
                yield CopyRow(what="code")
                yield self._buttons("copy", "resume")
            yield Heading("Who is playing?" if self.services.account.local else keys)
            yield Words(id="about-list", classes="muted")
            yield Rows()
            yield self._buttons("switch", "link_code", "link")
            yield Heading("Progress")
            yield Figures().data_bind(AccountScreen.figures)
            yield self._buttons("progress", "record")
            yield Heading("More")
            yield self._buttons("atom", "blocked", "my_data", "resume_code", "sign_out", "delete")

    def on_mount(self) -> None:
        self.observe(self._show_identity, "listed")
        self.observe(self._show_list, "listed")

    def _show_identity(self) -> None:
        account = self.services.account
        nameless = account.in_browser and account.profile.guest
        advice = "Choose a name to keep this profile for good, and to be rated." * nameless
        self.query_one("#about-name", Words).show(
            "The host has locked your name." if account.name_locked else advice
        )
        self.query_one("#guest").display = bool(account.resume_code)
        self.query_one(CopyRow).show(account.resume_code or "")

    def _show_list(self) -> None:
        account = self.services.account
        if account.local:
            about = "Each profile on this machine has its own games, streak and settings."
        elif account.in_browser and account.only_key:
            about = "Only this browser opens your profile. Get a resume code, in case it forgets you."
        else:
            about = (
                "Each of these signs in as you." if account.in_browser else "A linked key signs in as you."
            )
            about += " Pick one to remove it." * (len(self.listed) > 1)
        self.query_one("#about-list", Words).show(about)
        self.query_one(Rows).show(self.listed)

    def _profile_row(self, profile: Profile) -> Row:
        if profile.id == self.services.account.profile.id:
            return Row([(profile.name, "$bright bold")], [("playing", "$success")], profile.name)
        return Row(profile.name, "", profile.name)

    def _key_row(self, key: Key) -> Row:
        this_one = key.fingerprint == self.services.account.key
        here = "this one" if self.services.account.in_browser else "this key"
        return Row(
            key.title + ", until closed" * (not key.lasting),
            [(here, "$success") if this_one else (day(key.added_at), "$muted")],
            key.fingerprint,
        )

    # Actions.

    @override
    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool | None:
        account = self.services.account
        only_if = {one: one in account.actions for one in get_args(AccountAction)}
        only_if |= {"copy": bool(account.resume_code), "record": self.services.online is not None}
        only_if["blocked"] = only_if["record"]
        only_if["atom"] = bool(self.services.web_url)
        return only_if.get(action, True) and super().check_action(action, parameters)

    @refusable
    async def on_picked(self, event: Picked) -> None:
        account = self.services.account

        async def remove() -> None:
            await account.remove_key(event.key)
            await self._read()

        if account.local:
            await account.switch(event.key)
        else:
            key = Key(event.key, 0)
            needed = " Without an allowed key, this server lets none of your browsers in."
            text = f"{key.title} will no longer sign in as you.{needed * (account.private and key.is_ssh)}"
            self.app.push_screen(Question("Remove this key?", text, "Yes, remove", remove))

    def action_rename(self) -> None:
        self.query_one(NameRow).ask()

    def action_switch(self) -> None:
        self.app.push_screen(Prompt("New profile", "Its name:", "Create", self.services.account.switch))

    def action_resume(self) -> None:
        self.app.push_screen(CodePrompt("Resume", "The code that you were given as a guest:", "Resume"))

    def action_link(self) -> None:
        this, kinds = ("browser", "link or resume") if self.services.account.in_browser else ("key", "link")
        text = f"To add this {this} to another profile of yours, enter that profile's {kinds} code:"
        self.app.push_screen(CodePrompt(f"Link this {this}", text, "Link"))

    @refusable
    async def action_link_code(self) -> None:
        code, site = await self.services.account.link_code(), self.services.web_url
        where = "On your other device" if self.services.account.in_browser else "Connect with your other key"
        how = (
            f"{where}, open Profile, and choose Enter a link code. "
            f"It works once, within {LINK_CODE_SECONDS // 60} minutes."
        )
        self.app.push_screen(SecretCard("Link code", code, how, site and f"{site}/join/{code}"))

    @refusable
    async def action_resume_code(self) -> None:
        code, site = await self.services.account.new_resume_code(), self.services.web_url
        how = f"Write it down, and keep it secret. It signs you in at {site}/join as often as you like."
        self.app.push_screen(SecretCard("Resume code", code, how))

    @refusable
    async def action_sign_out(self) -> None:
        account = self.services.account
        way = await account.way_back()
        self.app.push_screen(LeavingCard("Sign out?", "", way, "Yes, sign out", account.sign_out))

    @refusable
    async def action_atom(self) -> None:
        self.app.push_screen(AtomCard(await self.services.atom_url()))

    def action_delete(self) -> None:
        account = self.services.account
        text = f"{account.profile.name} will be gone for good, with every saved score, streak and game."
        self.app.push_screen(
            Question("Delete this profile?", text, "Yes, delete", partial(belongings.delete, account))
        )

    def action_blocked(self) -> None:
        self.host.open(BlockedScreen())

    def action_my_data(self) -> None:
        self.app.push_screen(my_data_card(self.services))

    def action_progress(self) -> None:
        self.host.open(ProgressScreen())

    def action_record(self) -> None:
        self.host.open(PlayerScreen(self.services.account.profile.name))
