"""Text mode's commands for blocking and reporting."""

import re
from collections.abc import Awaitable, Callable

from dots_tui.errors import Refused
from dots_tui.online.wording import block_status
from dots_tui.services import Services
from dots_tui.text.reply import Reply, done
from dots_tui.text.verbs import verb

# Not a shell's rules: names and sentences have apostrophes.
_QUOTED = re.compile(r"""(?:"(.+?)"|'(.+?)'|“(.+?)”)(?!\S)""")


def _name_first(typed: str) -> tuple[str, str]:
    """The name, and the rest."""
    if found := _QUOTED.match(typed):
        return "".join(found.groups("")), typed[found.end() :].strip()
    name, *rest = typed.split(maxsplit=1)
    return name, "".join(rest)


async def _by_name(request: Callable[[str], Awaitable[str]], typed: str) -> str:
    """Quotation marks are not needed here, and may be part of a name."""
    try:
        return await request(typed)
    except Refused as refusal:
        if refusal.code not in ("no-such-player", "bad-name") or not _QUOTED.fullmatch(typed):
            raise
    return await request(typed[1:-1])


class CivilityVerbs:
    def __init__(self, services: Services) -> None:
        self._services = services

    @verb("block NAME", "see none of their talk or offers, and meet them only in tournaments")
    async def block(self, typed: str) -> Reply:
        return done(block_status(await _by_name(self._services.need_online().block, typed), True))

    @verb("unblock NAME", "undo that")
    async def unblock(self, typed: str) -> Reply:
        return done(block_status(await _by_name(self._services.need_online().unblock, typed), False))

    @verb("blocked", "list those whom you have blocked")
    async def blocked(self) -> Reply:
        names = await self._services.need_online().blocked_names()
        return Reply("blocked", "\n".join(names) or "You have blocked nobody.", names=names)

    @verb("report NAME TEXT", "tell the host about a player; quote a name that has spaces")
    async def report(self, typed: str) -> Reply:
        online, (name, text) = self._services.need_online(), _name_first(typed)
        if not text:
            raise Refused("usage", 'Say who, and then what happened: report "Some Name" insulted me')
        await online.report(name, text)
        return done("The host has your report.")
