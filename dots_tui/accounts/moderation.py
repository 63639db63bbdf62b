"""What a host can do about one player. Each action returns the line to print."""

from dots_tui.accounts import identity
from dots_tui.accounts.bans import FOR_GOOD, Ban
from dots_tui.accounts.names import name_keys
from dots_tui.accounts.profile import Profile
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction


def hold_player(tx: Transaction, name: str) -> Profile:
    """The player, whom nobody else can change until the transaction ends."""
    profile = identity.find_player(tx, name)
    tx.lock(topics.player(profile.id))
    return identity.existing(tx, profile.id)


def with_full_stop(name: str) -> str:
    """At the end of a sentence. A roster's names often have a full stop already, as "Ada L." does."""
    return f"{name.removesuffix('.')}."


def ban_player(tx: Transaction, name: str, ban: Ban = FOR_GOOD) -> str:
    profile = hold_player(tx, name)
    Players(tx).set_banned(profile.id, True, ban)
    return f"Banned {with_full_stop(f'{profile.name} {ban.span}'.rstrip())}"


def unban_player(tx: Transaction, name: str) -> str:
    profile = hold_player(tx, name)
    if not profile.banned:
        raise Refused("not-banned", f"{profile.name} is not banned.")
    Players(tx).set_banned(profile.id, False)
    return f"Unbanned {with_full_stop(profile.name)}"


def rename_player(tx: Transaction, name: str, new_name: str, lock: bool | None, free: bool) -> str:
    """With `lock` None, the name stays as locked as it was."""
    profile = hold_player(tx, name)
    tx.lock(topics.IDENTITY)
    new_name = identity.rename(tx, profile.id, new_name, by_host=True)
    if lock is not None:
        Players(tx).set_name_locked(profile.id, lock)
    if free:
        Players(tx).free_former_names(profile.id, name_keys(new_name))
    locked = " The name is locked." * Players(tx).name_locked(profile.id)
    return f"Renamed {profile.name} to {with_full_stop(new_name)}{locked}{' Their earlier names are free.' * free}"
