"""How text mode's commands are declared."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from dots_tui.errors import Refused
from dots_tui.text.reply import Reply

Method = TypeVar("Method", bound=Callable[..., Awaitable[Reply | None]])


@dataclass(frozen=True)
class Verb:
    usage: str
    """Like `room CODE [SIZE CLOCK]`."""
    help: str
    run: Callable[..., Awaitable[Reply | None]]

    def misused(self) -> Refused:
        return Refused("usage", f"Type it like this: {self.usage}")

    async def obey(self, rest: str) -> Reply | None:
        """A verb with arguments gets the rest of the line."""
        _, _, arguments = self.usage.partition(" ")
        if not arguments:
            if rest:
                raise self.misused()
            return await self.run()
        if not rest and not arguments.startswith("["):
            raise self.misused()
        return await self.run(rest)


def parse_switch(text: str) -> bool:
    if text.lower() not in ("on", "off"):
        raise Refused("usage", "End that command with on or off.")
    return text.lower() == "on"


def verb(usage: str, help: str) -> Callable[[Method], Method]:
    def mark(method: Method) -> Method:
        vars(method)["verb"] = (usage, help)
        return method

    return mark


def verbs_of(group: Any) -> dict[str, Verb]:
    """The marked methods of an object, by their first word, in the order written."""
    marked = {
        name: vars(method)["verb"] for name, method in vars(type(group)).items() if hasattr(method, "verb")
    }
    return {
        usage.split()[0]: Verb(usage, help, getattr(group, name)) for name, (usage, help) in marked.items()
    }
