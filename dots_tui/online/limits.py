"""How often a player may ask something of another, whatever the wall clock does, and how visitors take turns."""

import time
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from ipaddress import ip_network
from typing import TypeVar

from dots_tui.errors import Refused

T = TypeVar("T")

SEAT_REQUESTS_PER_HOUR, FROM_ONE_ADDRESS = 9, 3


def household(address: str) -> str:
    """One IPv6 customer has a whole /64 to pick addresses from."""
    return str(ip_network(f"{address}/64", strict=False)) if ":" in address else address


def in_turn(items: Iterable[T], owner: Callable[[T], Hashable], *within: Callable[[T], Hashable]) -> list[T]:
    """Each owner's first, then each one's second, and so on. An owner's own take turns likewise, by `within`."""
    owned: dict[Hashable, list[T]] = defaultdict(list)
    for item in items:
        owned[owner(item)].append(item)
    turns = [
        pair for some in owned.values() for pair in enumerate(in_turn(some, *within) if within else some)
    ]
    return [item for _, item in sorted(turns, key=lambda pair: pair[0])]


class PerMinute:
    """So many events for each key in any minute, or in any so many `minutes`."""

    def __init__(self, most: int, minutes: int = 1) -> None:
        self.most, self._seconds = most, 60 * minutes
        self._events: deque[tuple[float, Hashable]] = deque()
        self._counts: Counter[Hashable] = Counter()

    def has_room(self, key: Hashable) -> bool:
        while self._events and self._events[0][0] <= time.monotonic() - self._seconds:
            _, old = self._events.popleft()
            self._counts[old] -= 1
            if not self._counts[old]:
                del self._counts[old]
        return self._counts[key] < self.most

    def take(self, key: Hashable) -> bool:
        if room := self.has_room(key):
            self._events.append((time.monotonic(), key))
            self._counts[key] += 1
        return room


class ChallengeLimit:
    def __init__(self, per_minute: int) -> None:
        self._rate = PerMinute(per_minute)
        self._seat_requests = PerMinute(SEAT_REQUESTS_PER_HOUR, minutes=60)
        self._seat_requests_by_address = PerMinute(FROM_ONE_ADDRESS, minutes=60)

    @contextmanager
    def counting(self, *who: object, things: str = "challenges") -> Iterator[None]:
        """Only a challenge that is delivered counts."""
        if not self._rate.has_room(who):
            raise Refused("rate-limited", f"That is too many {things}. Wait a minute.")
        yield
        self._rate.take(who)

    def ask_for_seat(self, game_id: int, absent_id: int, invited: bool, address: str) -> None:
        """By seat, since new guests cost nothing. Strangers cannot use up the share of those who know the room."""
        seat = game_id, absent_id, invited
        if not (
            self._seat_requests_by_address.take((seat, household(address))) and self._seat_requests.take(seat)
        ):
            raise Refused(
                "rate-limited", "That seat has been asked for too often. Only its code gets it now."
            )
