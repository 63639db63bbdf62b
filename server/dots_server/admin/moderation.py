"""What a host can learn about a player, and do about addresses and connections. Actions return a line to print."""

from ipaddress import IPv6Network, ip_address, ip_network
from typing import Any, NamedTuple

from dots_server.settings import Network
from dots_tui.accounts.bans import Ban
from dots_tui.accounts.identity import find_player
from dots_tui.accounts.profile import CODE
from dots_tui.accounts.queries import Bans, Players
from dots_tui.errors import Refused, quoted
from dots_tui.notation.words import counted, moment
from dots_tui.online.presence import connected
from dots_tui.online.queries.presence import ADDRESS_DAYS, Announcements, Presence
from dots_tui.storage.transaction import Transaction

_MAPPED_IPV4 = IPv6Network("::ffff:0:0/96")


def facts_about(tx: Transaction, name: str) -> dict[str, Any]:
    profile = find_player(tx, name)
    players = Players(tx)
    keys = [key.fingerprint for key in players.keys(profile.id)]
    seen_at = players.seen_at(profile.id)
    return {
        "name": profile.name,
        "number": profile.id,
        "listed_as": players.listed_as(profile.id),
        "guest": profile.guest,
        "locked": players.name_locked(profile.id),
        "banned": profile.banned,
        "keys": ["resume code" if key.startswith(CODE) else key for key in keys],
        "addresses": [
            {"address": one.address, "seen": moment(one.seen_at)} for one in Presence(tx).recent(profile.id)
        ],
        "connected": any(one.player_id == profile.id for one in connected(tx)),
        "last_seen": moment(seen_at) if seen_at else None,
    }


def as_rows(facts: dict[str, Any]) -> list[tuple[str, str]]:
    addresses = [f"{one['address']}  {one['seen']}" for one in facts["addresses"]]
    rows = [
        ("Name", facts["name"]),
        ("Number", str(facts["number"])),
        ("On the roster as", facts["listed_as"]),
        ("Status", ", ".join(word for word in ("guest", "locked", "banned", "connected") if facts[word])),
        *(("Key", key) for key in facts["keys"] or ["none"]),
        *(("Address", address) for address in addresses or ["none"]),
        ("Last seen", "now" if facts["connected"] else facts["last_seen"] or "never"),
    ]
    return [row for row in rows if row[1]]


def _network(text: str) -> Network:
    """As the server sees clients: without a zone, and IPv4 as IPv4 even on an IPv6 socket."""
    try:
        network = ip_network(text.strip().strip("[]"), strict=False)
    except ValueError:
        raise Refused(
            "bad-address", f"{quoted(text, 50)} is not an address or a network, like 203.0.113.0/24."
        ) from None
    start = int(network.network_address)
    if isinstance(network, IPv6Network):
        if not network.subnet_of(_MAPPED_IPV4):
            return IPv6Network((start, network.prefixlen))
        return ip_network((start % 2**32, network.prefixlen - _MAPPED_IPV4.prefixlen))
    return network


class Hit(NamedTuple):
    """How many players an address ban keeps out."""

    present: int
    absent: int

    def __str__(self) -> str:
        lately = f", and {self.absent} more seen there in the last {ADDRESS_DAYS} days" * bool(self.absent)
        return f"{counted(self.present, 'player')} connected now{lately}"


def hit_by_ban(tx: Transaction, text: str) -> Hit:
    network = _network(text)
    present = {one.player_id for one in connected(tx) if ip_address(one.address) in network}
    recent = {one.player_id for one in Presence(tx).recent() if ip_address(one.address) in network}
    return Hit(len(present), len(recent - present))


def ban_network(tx: Transaction, text: str, ban: Ban) -> str:
    network = str(_network(text))
    Bans(tx).add(network, ban)
    return f"Banned {f'{network} {ban.span}'.rstrip()}. That hits {hit_by_ban(tx, text)}."


def unban_network(tx: Transaction, text: str) -> str:
    network = _network(text)
    lifted = Bans(tx).remove(str(network))
    overlapping = ", ".join(other for other in Bans(tx).networks() if ip_network(other).overlaps(network))
    still = f" Still banned: {overlapping}." if overlapping else ""
    if not lifted:
        raise Refused("not-banned", f"There is no ban on exactly {network}.{still}")
    return f"Unbanned {network}.{still}"


def banned(tx: Transaction) -> list[tuple[str, str, str, str]]:
    """A lapsed ban stays stored until a server runs."""
    return [
        (kind, target, ban.span, ban.reason or "")
        for kind, bans in (("player", Bans(tx).on_players()), ("address", Bans(tx).on_networks()))
        for target, ban in bans.items()
        if ban.until is None or ban.until > tx.now
    ]


def announce_to_all(tx: Transaction, text: str) -> str:
    Announcements(tx).add(text)
    return f"Announced to {counted(len({one.player_id for one in connected(tx)}), 'player')}."
