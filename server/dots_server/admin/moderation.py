"""What a host can do about players. Each action is one transaction, and returns the line to print."""

from ipaddress import IPv6Network, ip_network

from dots_server.online.presence import DEAD_AFTER_SECONDS
from dots_server.settings import Network
from dots_tui.errors import Refused, quoted
from dots_tui.notation.lines import squeezed
from dots_tui.play import topics
from dots_tui.play.accounts import identity
from dots_tui.play.accounts.profile import Profile
from dots_tui.play.games.solo import succeed
from dots_tui.play.games.streak import first_match
from dots_tui.storage.presence import Listing
from dots_tui.storage.transaction import SqlTransaction

_MAPPED_IPV4 = IPv6Network("::ffff:0:0/96")


def connected(tx: SqlTransaction) -> list[Listing]:
    """A killed process's connections stay in the database until another process clears them."""
    alive = {node_id for node_id, at in tx.presence.beats().items() if tx.now - at <= DEAD_AFTER_SECONDS}
    return [one for one in tx.presence.connections() if one.node_id in alive]


def _player(tx: SqlTransaction, name: str) -> Profile:
    profile = identity.named(tx, name)
    if profile is None:
        raise Refused("no-such-player", f"There is no player called {quoted(name)}.")
    tx.lock(topics.player(profile.id))
    return identity.existing(tx, profile.id)


def ban_player(tx: SqlTransaction, name: str) -> str:
    profile = _player(tx, name)
    tx.players.set_banned(profile.id, True)
    return f"Banned {profile.name}."


def unban_player(tx: SqlTransaction, name: str) -> str:
    profile = _player(tx, name)
    if not profile.banned:
        raise Refused("not-banned", f"{profile.name} is not banned.")
    tx.players.set_banned(profile.id, False)
    return f"Unbanned {profile.name}."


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


def ban_network(tx: SqlTransaction, text: str) -> str:
    network = str(_network(text))
    tx.bans.add(network)
    return f"Banned {network}."


def unban_network(tx: SqlTransaction, text: str) -> str:
    network = _network(text)
    lifted = tx.bans.remove(str(network))
    overlapping = ", ".join(other for other in tx.bans.networks() if ip_network(other).overlaps(network))
    still = f" Still banned: {overlapping}." if overlapping else ""
    if not lifted:
        raise Refused("not-banned", f"There is no ban on exactly {network}.{still}")
    return f"Unbanned {network}.{still}"


def rename_player(tx: SqlTransaction, name: str, new_name: str) -> str:
    profile = _player(tx, name)
    return f"Renamed {profile.name} to {identity.rename(tx, profile.id, new_name)}."


def remove_scores(tx: SqlTransaction, name: str, streak: str) -> str:
    """A removed run that is still going is ended, or its player could simply save it again."""
    profile = _player(tx, name)
    saved = tx.scores.saved_by(profile.id)
    doomed = [run_id for run_id, wins in saved.items() if squeezed(streak) in ("all", str(wins))]
    if not doomed:
        raise Refused("no-such-score", f"{profile.name} has no score {quoted(streak)}. {_listing(saved)}")
    match = tx.games.current(profile.id, "streak")
    if match and match.run and match.run.id in doomed:
        succeed(tx, match, first_match(tx, profile.id))
        tx.notify(topics.LOBBY)
    for run_id in doomed:
        tx.scores.unsave(run_id)
        del saved[run_id]
    tx.notify(topics.solo("streak", profile.id))
    return f"Removed {len(doomed)} of {profile.name}'s scores. {_listing(saved)}"


def _listing(saved: dict[int, int]) -> str:
    return f"Saved streaks: {', '.join(map(str, sorted({*saved.values()}, reverse=True))) or 'none'}."
