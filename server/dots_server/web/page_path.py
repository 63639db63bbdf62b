"""A kind of page and the form of its path, each found from the other."""

import re
from collections.abc import Awaitable, Callable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar
from urllib.parse import quote, unquote

from dots_tui.destination import Destination
from dots_tui.ui.app import DotsApp
from dots_tui.ui.screens.page import Page

P = TypeVar("P", bound=Page)

_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Word(NamedTuple):
    """What may stand for a `{placeholder}`. `parse` may refuse it, but must look nothing up."""

    parse: Callable[[str], object] = str
    pattern: str = "[^/]+"


class PagePath(Generic[P]):
    def __init__(
        self,
        template: str,
        kind: type[P],
        words: Callable[[P], Sequence[object] | None] = lambda _: (),
        opens: Callable[..., Awaitable[object]] | None = None,
    ) -> None:
        """`words` gives a page's values for the placeholders, or None if it has another path just now.

        `opens` gets the app and the parsed values. Without it, they are the arguments of `kind`.
        """
        self.template, self.kind, self._words, self._opens = template, kind, words, opens or self._open

    def pattern(self, words: Mapping[str, Word]) -> str:
        """As aiohttp has it."""
        return _PLACEHOLDER.sub(lambda found: f"{{{found[1]}:{words[found[1]].pattern}}}", self.template)

    def of(self, page: P) -> str | None:
        if (words := self._words(page)) is None:
            return None
        values = iter(words)
        return _PLACEHOLDER.sub(lambda found: _quoted(found[1], next(values)), self.template)

    def destination(self, path: str, words: Mapping[str, Word]) -> Destination | None:
        """Of a path that is still quoted."""
        pattern = _PLACEHOLDER.sub(lambda found: f"(?P<{found[1]}>{words[found[1]].pattern})", self.template)
        if not (found := re.fullmatch(pattern, path)):
            return None
        values = [words[name].parse(unquote(text)) for name, text in found.groupdict().items()]
        return Destination("path", follow=partial(self._follow, values))

    async def _follow(self, values: list[object], app: DotsApp) -> None:
        await self._opens(app, *values)

    async def _open(self, app: DotsApp, *values: Any) -> None:
        app.open(self.kind(*values))


def _quoted(placeholder: str, value: object) -> str:
    return quote(str(value), safe="" if placeholder == "name" else "/+")
