"""Text mode's commands for what happens while you are away."""

from dataclasses import asdict

from dots_tui.errors import Refused
from dots_tui.notation.lines import squeezed
from dots_tui.services import Services
from dots_tui.text.reply import Reply
from dots_tui.text.verbs import verb


class NewsVerbs:
    def __init__(self, services: Services) -> None:
        self._services = services

    @verb("news", "say what ended or began while you were away, once")
    async def news(self) -> Reply:
        items = await self._services.need_online().news.take()
        lines = [f"{item.message} Type: watch {item.id}" for item in items]
        return Reply("news", "\n".join(lines) or "There is no news.", items=[*map(asdict, items)])

    @verb("feed [new]", "give the address of your private Atom feed; new ends the old one")
    async def feed(self, typed: str) -> Reply:
        if squeezed(typed) not in ("", "new"):
            raise Refused("usage", "Type it like this: feed, or feed new")
        url = await self._services.atom_url(renew=bool(typed))
        return Reply("feed", f"Give this to your feed reader, and to nobody else: {url}", url=url)
