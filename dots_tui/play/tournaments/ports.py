"""What a server offers for tournaments. `dots_server.online.tournaments` provides it."""

from typing import Protocol


class Tournaments(Protocol):
    pass
