"""What a door knows of whoever it lets in."""

import itertools
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from dots_server.session.admission import Route
from dots_server.session.channel import Channel

next_number = itertools.count(1).__next__


@dataclass(frozen=True)
class Caller:
    number: int
    """Ties together the log lines of one connection."""
    route: Route
    key: str | None
    """The fingerprint of a key that has signed, or of a browser's cookie; None for a guest over SSH."""
    user_name: str = field(default="", repr=False)
    """It may be a resume code, so it is never logged."""
    origin: str | None = None
    """The address of the site, as a browser reached it."""
    as_pupil: bool = False
    """Whether it is the roster that let them in over SSH."""


Serve = Callable[[Channel, Caller], Coroutine[Any, Any, None]]
