"""What the participants of one process share."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar, cast

from dots_server.online.limits import ChallengeLimit
from dots_server.online.node import Node
from dots_tui.play.backend import Backend
from dots_tui.play.online.talk import Chat
from dots_tui.play.ports import Transaction
from dots_tui.storage import Database
from dots_tui.storage.transaction import SqlTransaction

T = TypeVar("T")


@dataclass(frozen=True)
class Venue:
    database: Database
    backend: Backend
    node: Node
    challenges: ChallengeLimit
    chat: Chat


def for_feed(read: Callable[[SqlTransaction], T]) -> Callable[[Transaction], T]:
    """Feeds know only the port, but a server's store is always a `Database`."""
    return cast(Callable[[Transaction], T], read)
