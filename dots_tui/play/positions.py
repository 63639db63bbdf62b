"""Keeps a bot that may know nothing of starting positions out of their games: it would build the wrong board."""

from dots_tui.errors import Refused
from dots_tui.rules import Start


class Positions:
    """One connection's."""

    def __init__(self) -> None:
        self.understood = True

    def named(self, start: Start) -> None:
        self.understood |= not start.plain

    def allow(self, start: Start) -> bool:
        return self.understood or start.plain

    def check(self, start: Start) -> None:
        if not self.allow(start):
            raise Refused(
                "needs-positions", "That game begins from a position. If you read `start`, send: positions on"
            )
