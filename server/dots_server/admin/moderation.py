"""What a host can do about players. Each action is one transaction, and returns the line to print."""

from ipaddress import IPv6Network, ip_address, ip_network
from typing import NamedTuple

from dots_server.settings import Network
from dots_tui import belongings
from dots_tui.accounts import codes, identity
from dots_tui.accounts.names import name_keys
from dots_tui.accounts.profile import CODE, Profile
from dots_tui.accounts.queries import Bans, Players
from dots_tui.errors import Refused, quoted
from dots_tui.games.queries import Games
from dots_tui.notation.lines import squeezed
from dots_tui.notation.words import counted
from dots_tui.online.outages import DEAD_AFTER_SECONDS
from dots_tui.online.queries.announcements import Announcements
from dots_tui.online.queries.presence import ADDRESS_DAYS, Listing, Presence
from dots_tui.online.referee import Referee
from dots_tui.solo.queries import Scores
from dots_tui.solo.seat import succeed
from dots_tui.solo.streak import first_match
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

_MAPPED_IPV4 = IPv6Network("::ffff:0:0/96")


def connected(tx: Transaction) -> list[Listing]:
    """A killed process's connections stay in the database until another process clears them."""
    alive = {node_id for node_id, at in Presence(tx).beats().items() if tx.now - at <= DEAD_AFTER_SECONDS}
    return [one for one in Presence(tx).connections() if one.node_id in alive]


def player_called(tx: Transaction, name: str) -> Profile:
    profile = identity.named(tx, name)
    if profile is None:
        raise Refused("no-such-player", f"There is no player called {quoted(name)}.")
    return profile


def _held(tx: Transaction, name: str) -> Profile:
    """The player, whom nobody else can change until the transaction ends."""
    profile = player_called(tx, name)
    tx.lock(topics.player(profile.id))
    return identity.existing(tx, profile.id)


def _stopped(name: str) -> str:
    """At the end of a sentence. A roster's names often have a full stop already, as "Ada L." does."""
    return f"{name.removesuffix('.')}."


def ban_player(tx: Transaction, name: str) -> str:
    profile = _held(tx, name)
    Players(tx).set_banned(profile.id, True)
    return f"Banned {_stopped(profile.name)}"


def unban_player(tx: Transaction, name: str) -> str:
    profile = _held(tx, name)
    if not profile.banned:
        raise Refused("not-banned", f"{profile.name} is not banned.")
    Players(tx).set_banned(profile.id, False)
    return f"Unbanned {_stopped(profile.name)}"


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


def ban_network(tx: Transaction, text: str) -> str:
    network = str(_network(text))
    Bans(tx).add(network)
    return f"Banned {network}. That hits {hit_by_ban(tx, text)}."


def unban_network(tx: Transaction, text: str) -> str:
    network = _network(text)
    lifted = Bans(tx).remove(str(network))
    overlapping = ", ".join(other for other in Bans(tx).networks() if ip_network(other).overlaps(network))
    still = f" Still banned: {overlapping}." if overlapping else ""
    if not lifted:
        raise Refused("not-banned", f"There is no ban on exactly {network}.{still}")
    return f"Unbanned {network}.{still}"


def rename_player(tx: Transaction, name: str, new_name: str, lock: bool | None, free: bool) -> str:
    """With `lock` None, the name stays as locked as it was."""
    profile = _held(tx, name)
    tx.lock(topics.IDENTITY)
    new_name = identity.rename(tx, profile.id, new_name, by_host=True)
    if lock is not None:
        Players(tx).set_name_locked(profile.id, lock)
    if free:
        Players(tx).free_former_names(profile.id, name_keys(new_name))
    locked = " The name is locked." * Players(tx).name_locked(profile.id)
    return f"Renamed {profile.name} to {_stopped(new_name)}{locked}{' Their earlier names are free.' * free}"


def replace_code(tx: Transaction, name: str, sign_out: bool) -> tuple[Profile, str]:
    profile, code = _held(tx, name), codes.new_code(5)
    tx.lock(topics.IDENTITY)
    keys = Players(tx).keys(profile.id)
    for key in keys:
        if sign_out or key.fingerprint.startswith(CODE):
            Players(tx).remove_key(key.fingerprint)
    if sign_out:
        Players(tx).end_link_code(profile.id)
    if profile.guest:
        Players(tx).set_resume_hash(profile.id, codes.code_hash(code))
    else:
        kind = codes.CARD if codes.on_roster(keys) else CODE
        Players(tx).give_key(profile.id, kind + codes.code_hash(code))
    tx.notify(topics.player(profile.id))
    return profile, code


def delete_player(tx: Transaction, name: str) -> str:
    """Their games with people are resigned first, so that no opponent is left waiting."""
    tx.lock(topics.LOBBY)
    profile = _held(tx, name)
    tx.lock(topics.IDENTITY)
    games = [Referee.of_player(tx, profile.id)]
    games += [Referee(tx, record.id) for record in Games(tx).correspondence(profile.id)]
    unfinished = [referee for referee in games if referee and not referee.record.over]
    for referee in unfinished:
        referee.resign(profile.id)
    Players(tx).set_name_locked(profile.id, False)
    belongings.delete_profile(tx, profile.id)
    resigned = f" Resigned {counted(len(unfinished), 'game')} for them." * bool(unfinished)
    return f"Deleted {_stopped(profile.name)}{resigned}"


def announce_to_all(tx: Transaction, text: str) -> str:
    Announcements(tx).add(text)
    return f"Announced to {counted(len({one.player_id for one in connected(tx)}), 'player')}."


def remove_scores(tx: Transaction, name: str, streak: str) -> str:
    """A removed run that is still going is ended, or its player could simply save it again."""
    profile = _held(tx, name)
    saved = Scores(tx).saved_by(profile.id)
    doomed = [run_id for run_id, wins in saved.items() if squeezed(streak) in ("all", str(wins))]
    if not doomed:
        raise Refused("no-such-score", f"{profile.name} has no score {quoted(streak)}. {_listing(saved)}")
    match = Games(tx).current(profile.id, "streak")
    if match and match.run and match.run.id in doomed:
        succeed(tx, match, first_match(tx, profile.id))
        tx.notify(topics.LOBBY)
    for run_id in doomed:
        Scores(tx).unsave(run_id)
        del saved[run_id]
    tx.notify(topics.solo("streak", profile.id))
    return f"Removed {len(doomed)} of {profile.name}'s scores. {_listing(saved)}"


def _listing(saved: dict[int, int]) -> str:
    return f"Saved streaks: {', '.join(map(str, sorted({*saved.values()}, reverse=True))) or 'none'}."
