"""Who may connect, decided by address before any cryptography is spent on them."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import NamedTuple

import structlog

from dots_server.session.pacing import ADDRESS_SHARE, Meter, TokenBucket, cpu_share
from dots_server.settings import Network, Settings
from dots_server.telemetry import CONNECTIONS, REFUSALS
from dots_tui.accounts.bans import Ban
from dots_tui.errors import Refused
from dots_tui.online.limits import PerMinute, household

Address = IPv4Address | IPv6Address
REQUESTS_PER_CONNECTION = 10
LOGGED_REFUSALS = 60

log = structlog.get_logger(__name__)


class Route(NamedTuple):
    """Where a connection came from, and the address and port that its client dialled."""

    client: Address
    server: Address
    port: int


def plain_address(text: str) -> Address:
    """An IPv4 client of an IPv6 socket is still an IPv4 client."""
    address = ip_address(text.partition("%")[0])
    return address.ipv4_mapped or address if isinstance(address, IPv6Address) else address


def household_of(address: Address) -> str:
    return household(str(address))


class Households:
    """How many connections each has open, and the share of the event loop that those have together."""

    def __init__(self) -> None:
        self.open: Counter[str] = Counter()
        self._shares: dict[str, TokenBucket] = {}

    @contextmanager
    def connection(self, address: Address) -> Iterator[TokenBucket]:
        own = household_of(address)
        self.open[own] += 1
        try:
            yield self._shares.setdefault(own, cpu_share(ADDRESS_SHARE))
        finally:
            self.open[own] -= 1
            if not self.open[own]:
                del self.open[own], self._shares[own]


class Admission:
    def __init__(
        self,
        settings: Settings,
        spare_places: Callable[[], int],
        kept_places: Callable[[Address], int] = lambda _: 0,
    ) -> None:
        self._settings, self._spare_places, self._kept_places = settings, spare_places, kept_places
        self._households = Households()
        self._arrivals = PerMinute(settings.connections_per_minute)
        self._logged = PerMinute(LOGGED_REFUSALS)
        self._requests = PerMinute(REQUESTS_PER_CONNECTION * settings.connections_per_minute)
        self.bans: Mapping[Network, Ban] = {}

    def why_banned(self, address: Address) -> str | None:
        """Of several bans, the one that lasts longest is told."""
        bans = (ban for network, ban in self.bans.items() if address in network)
        ban = max(bans, key=lambda ban: ban.until or math.inf, default=None)
        return ban.told("Your address is banned from this server") if ban else None

    def is_proxy(self, address: Address) -> bool:
        return any(address in network for network in self._settings.trusted_proxies)

    @contextmanager
    def place_for(self, address: Address, instead_of: Address | None = None) -> Iterator[Meter]:
        """`instead_of` is where the newcomer has a place already, which they will give up."""
        self._check(address, instead_of)
        with self._households.connection(address) as share, CONNECTIONS.track_inprogress():
            yield Meter(share)

    def places_of(self, address: Address) -> int:
        return self._households.open[household_of(address)]

    def _check(self, address: Address, instead_of: Address | None) -> None:
        settings = self._settings
        if why := self.why_banned(address):
            raise Refused("address-banned", why)
        over = self.places_of(address) - settings.max_per_address
        stays = instead_of is not None and household_of(instead_of) == household_of(address)
        if over >= 0 and not stays and over >= self._kept_places(address):
            raise Refused(
                "address-full",
                f"Too many connections from your address (the limit is {settings.max_per_address})."
                " Close one and try again.",
            )
        over = self._households.open.total() - settings.max_connections
        if over >= 0 and instead_of is None and over >= self._spare_places():
            raise self.full()
        self.count_arrival(address)

    def full(self) -> Refused:
        limit = self._settings.max_connections
        return Refused(
            "server-full", f"This server is full (the limit is {limit} connections). Try again soon."
        )

    def count_arrival(self, address: Address) -> None:
        if not self._arrivals.take(household_of(address)):
            raise Refused(
                "too-fast",
                f"Your address is connecting too often (the limit is {self._arrivals.most} a minute)."
                " Try again in a minute.",
            )

    def count_request(self, address: Address, cost: int) -> None:
        if not all(self._requests.take(household_of(address)) for _ in range(cost)):
            raise Refused("too-fast", "Your address is asking for too many pages. Try again in a minute.")

    def note_refusal(self, reason: str, address: Address, **details: str) -> None:
        """All are counted, but one address cannot fill the disk with them."""
        REFUSALS.labels(reason).inc()
        if self._logged.take((reason, household_of(address))):
            log.info("refused", reason=reason, address=str(address), **details)

    def note_fault(self, error: BaseException, address: Address) -> None:
        """Ours, and not the client's."""
        if self._logged.take(("fault", household_of(address))):
            log.error("connection crashed", address=str(address), exc_info=error)
