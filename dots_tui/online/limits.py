"""How often a player may ask something of another. Setting the wall clock does not affect it."""

import time
from collections import Counter, deque
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from dots_tui.errors import Refused

SEAT_REQUESTS_PER_HOUR = 3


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

    @contextmanager
    def counting(self, *who: object, things: str = "challenges") -> Iterator[None]:
        """Only a challenge that is delivered counts."""
        if not self._rate.has_room(who):
            raise Refused("rate-limited", f"That is too many {things}. Wait a minute.")
        yield
        self._rate.take(who)

    def ask_for_seat(self, game_id: int, absent_id: int, invited: bool) -> None:
        """By seat, since new guests cost nothing. Strangers cannot use up the share of those who know the room."""
        if not self._seat_requests.take((game_id, absent_id, invited)):
            raise Refused(
                "rate-limited", "That seat has been asked for too often. Only its code gets it now."
            )
