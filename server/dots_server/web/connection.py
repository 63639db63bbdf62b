"""One browser that holds a place, and its session."""

import asyncio
from contextlib import suppress
from functools import partial

from dots_server.session.caller import Caller
from dots_server.session.channel import Ending
from dots_server.session.door import GOODBYE_SECONDS, is_hang_up
from dots_server.web.channel import BrowserChannel
from dots_server.web.site import PRIVATE, Site
from dots_tui.accounts.browsers import keys_beside
from dots_tui.errors import Refused, Unavailable
from dots_tui.listeners import background

MEMBER_CHECK_SECONDS = 2


class BrowserConnection:
    """An `Occupant`."""

    stalled = False

    def __init__(self, site: Site, channel: BrowserChannel, caller: Caller, keys: list[str]) -> None:
        self._site, self._channel, self._caller, self._keys = site, channel, caller, keys
        self.address = caller.route.client

    @property
    def unwelcome(self) -> bool:
        return not self._site.admits(self._keys, self.address)

    @property
    def leaving(self) -> bool:
        return self._channel.ending.done()

    @property
    def has_place(self) -> bool:
        return not self.leaving

    @property
    def waiting_since(self) -> float | None:
        return self._channel.last_input if self.has_place and self._channel.only_waits() else None

    def end(self, ending: Ending) -> None:
        self._channel.end(ending)

    async def run(self) -> None:
        channel, site = self._channel, self._site
        with site.places.held_by(self):
            site.places.make_room(self)
            sending, receiving = background(channel.send()), background(channel.receive())
            tasks = [sending, receiving, *([background(self._follow_keys())] if site.places.members else [])]
            for task in (sending, receiving):
                task.add_done_callback(self._stopped)
            try:
                if self.leaving:
                    channel.exit(1)
                else:
                    await site.serve(channel, self._caller)
                await asyncio.wait([sending], timeout=0 if channel.closed else GOODBYE_SECONDS)
            finally:
                for task in tasks:
                    task.cancel()
                await asyncio.wait(tasks)

    def _stopped(self, task: "asyncio.Task[None]") -> None:
        error = None if task.cancelled() else task.exception()
        if isinstance(error, Refused):
            self._site.places.admission.note_refusal(error.code, self.address)
        elif error and not is_hang_up(error):
            self._site.places.admission.note_fault(error, self.address)
        self._channel.drop()

    async def _follow_keys(self) -> None:
        """Its profile may lose the allowed key, or it may become another player."""
        while True:
            await asyncio.sleep(MEMBER_CHECK_SECONDS)
            with suppress(Unavailable):
                before, self._keys = self._keys, await self._site.read(partial(keys_beside, self._caller.key))
                if self._keys != before and self.unwelcome:
                    self.end(Ending("private", PRIVATE))
