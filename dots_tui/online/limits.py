"""What one player or address may add to a server: so much a day, and so many challenges a minute."""

import threading
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ipaddress import ip_network

from dots_server.session.pacing import PerMinute
from dots_tui.errors import Refused
from dots_tui.play.quota import Quota

GAMES_PER_PLAYER = 2000
REVIEWED_PER_PLAYER = 5000
REVIEWED_IN_ALL = 100_000
# An address's limits are multiples of its connections a minute, so one option makes room for a whole school.
PROFILES_PER_CONNECTION = 10
GAMES_PER_CONNECTION = 100
SEAT_REQUESTS_PER_HOUR = 3


class DailyQuota(Quota):
    """Counts by the UTC day, in this process."""

    def __init__(self, connections_per_minute: int, clock: Callable[[], float]) -> None:
        self._connections, self._clock = connections_per_minute, clock
        self._lock = threading.Lock()
        self._day = 0.0
        self._used: Counter[tuple[str, object]] = Counter()

    def add_profile(self, address: str) -> None:
        self._add("new profiles", self._of_address(address, PROFILES_PER_CONNECTION))

    def add_game(self, player_id: int, address: str) -> None:
        own = ("one player", player_id, GAMES_PER_PLAYER)
        self._add("new games", own, self._of_address(address, GAMES_PER_CONNECTION))

    def keeps_review(self, player_id: int) -> bool:
        try:
            self._add(
                "reviews", ("one player", player_id, REVIEWED_PER_PLAYER), ("all", None, REVIEWED_IN_ALL)
            )
        except Refused:
            return False
        return True

    def _of_address(self, address: str, multiple: int) -> tuple[str, object, int]:
        household = ip_network(f"{address}/64", strict=False) if ":" in address else address
        return "one address", household, multiple * self._connections

    def _add(self, things: str, *limits: tuple[str, object, int]) -> None:
        with self._lock:
            if (today := self._clock() // 86_400) != self._day:
                self._day, self._used = today, Counter()
            for whom, who, most in limits:
                if self._used[things, who] >= most:
                    raise Refused(
                        "rate-limited",
                        f"The limit for {whom} is {most:,} {things} a day. Try again after midnight UTC.",
                    )
            self._used.update((things, who) for _, who, _ in limits)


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
