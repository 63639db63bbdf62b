"""Text mode's commands for who you are."""

import re

from dots_tui import belongings
from dots_tui.accounts.codes import LINK_CODE_SECONDS, tidy_code
from dots_tui.accounts.switching import UNCONFIRMED
from dots_tui.accounts.ways_back import WayBack
from dots_tui.errors import Refused
from dots_tui.services import Services
from dots_tui.text.listings import keys_reply
from dots_tui.text.open_game import OpenGame
from dots_tui.text.reply import Reply, done
from dots_tui.text.verbs import verb

_YES = re.compile(r"\syes$", re.IGNORECASE)


class AccountVerbs:
    def __init__(self, services: Services, open_game: OpenGame) -> None:
        self._services, self._account, self._open_game = services, services.account, open_game

    def hello(self, arriving: bool = False) -> Reply:
        name, code = self._account.profile.name, self._account.resume_code
        words = [f"Hello, {name}. Type streak or classic to play, or help."]
        if code:
            words.append(f"You are a guest. To carry on another time, type: resume {code}")
        if self._services.online and self._services.online.inbox.playing:
            words.append("You have a live game. Type online to return to it.")
        extras = {"resume": code, "motd": self._services.motd if arriving else ""}
        given = {field: value for field, value in extras.items() if value}
        words += filter(None, [extras["motd"]])
        return Reply("hello", "\n".join(words), name=name, guest=bool(code), **given)

    @verb("name NAME", "change your name")
    async def name(self, name: str) -> Reply:
        await self._account.rename(name)
        return self.hello()

    @verb("switch NAME", "on this machine: play as another profile")
    async def switch(self, name: str) -> Reply:
        await self._account.switch(name)
        return await self._as_new_player()

    @verb("resume CODE", "on a server: become the guest who was given that code")
    async def resume(self, typed: str) -> Reply:
        self._account.check("resume")
        return await self._enter(typed)

    @verb("link [CODE [yes]]", "on a server: get a code for another key, or spend one to join that profile")
    async def link(self, typed: str) -> Reply:
        if typed:
            self._account.check("link")
            return await self._enter(typed)
        code = await self._account.link_code()
        words = f"Within {LINK_CODE_SECONDS // 60} minutes, connect with your other key and type: link {code}"
        return Reply("link", words, code=code, expires_in=LINK_CODE_SECONDS)

    @verb("keys", "on a server: list your keys")
    async def keys(self) -> Reply:
        return keys_reply(await self._account.keys(), self._account.key)

    @verb("unlink FINGERPRINT", "on a server: remove one of your keys")
    async def unlink(self, fingerprint: str) -> Reply:
        await self._account.remove_key(fingerprint)
        return await self.keys()

    @verb("delete NAME", "delete your profile, scores and games for good; give your name to confirm")
    async def delete(self, name: str) -> Reply:
        if name.casefold() != self._account.profile.name.casefold():
            raise Refused(
                "usage", f"To delete your profile for good, type: delete {self._account.profile.name}"
            )
        await belongings.delete(self._account)
        return await self._as_new_player() if self._account.local else done("Your profile is deleted.")

    async def _enter(self, typed: str) -> Reply:
        """It asks only where something would be destroyed, so that a script need not answer."""
        account, (code, said_yes) = self._account, _YES.subn("", typed)
        switch = await belongings.foresee(account, code)
        if switch.destroys and not said_yes:
            raise Refused(UNCONFIRMED, f"{switch.warning} To go on, type: link {tidy_code(code)} yes")
        way = await account.way_back() if switch.leaves_behind else WayBack("")
        back, extras = " ".join(way).strip(), {"way_back": way.code} if way.code else {}
        await belongings.enter(account, code, switch)
        hello = await self._as_new_player()
        hello.words, hello.fields = f"{hello.words}\n{back}".strip(), hello.fields | extras
        return hello

    async def _as_new_player(self) -> Reply:
        self._open_game.leave()
        await self._services.start()
        return self.hello()
