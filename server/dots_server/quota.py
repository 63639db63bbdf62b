"""What one player or address may add to a server in a day."""

import threading
from collections import Counter
from collections.abc import Callable

from dots_tui.askers import ASKER
from dots_tui.backend import Quota
from dots_tui.errors import Refused
from dots_tui.online.limits import household

GAMES_PER_PLAYER = 2000
REVIEWED_PER_PLAYER = 5000
REVIEWED_IN_ALL = 100_000
# An address's limits are multiples of its connections a minute, so one option makes room for a whole school.
PROFILES_PER_CONNECTION = 10
GAMES_PER_CONNECTION = 100
STUDIES_PER_CONNECTION = 20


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

    def add_study(self, address: str) -> None:
        self._add("new studies", self._of_address(address, STUDIES_PER_CONNECTION))

    def keeps_review(self, player_id: int) -> bool:
        """An address may store no more than it leaves for others. Player 0 is any guest there who has no profile."""
        address, left = ASKER.get().address, REVIEWED_IN_ALL - self._used["reviews", None]
        own = ("one player", (player_id or address, "player"), REVIEWED_PER_PLAYER)
        try:
            self._add("reviews", own, ("one address", address, left), ("all", None, REVIEWED_IN_ALL))
        except Refused:
            return False
        return True

    def _of_address(self, address: str, multiple: int) -> tuple[str, object, int]:
        return "one address", household(address), multiple * self._connections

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
