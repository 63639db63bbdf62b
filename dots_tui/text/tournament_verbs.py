"""Text mode's commands for tournaments."""

from collections.abc import Callable

from dots_tui.play.services import Services
from dots_tui.text.reply import Reply


class TournamentVerbs:
    def __init__(self, services: Services, say: Callable[[Reply], None]) -> None:
        self._services, self._say = services, say
