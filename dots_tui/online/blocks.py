"""A block keeps two players apart outside tournaments. The one who is blocked is never told."""

from dots_tui.accounts.identity import existing, find_player
from dots_tui.accounts.moderation import with_full_stop
from dots_tui.errors import Refused
from dots_tui.online.queries.blocks import Blocks
from dots_tui.online.queries.offers import Offers
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

MAX_BLOCKED = 200


def block(name: str, player_id: int, tx: Transaction) -> str:
    """Returns their name. Games under way go on, or a block would be a way out of a lost one."""
    tx.lock(topics.LOBBY)
    other = find_player(tx, name)
    if other.id == existing(tx, player_id).id:
        raise Refused("self-play", "You cannot block yourself.")
    if len(Blocks(tx).around(player_id)[0] | {other.id}) > MAX_BLOCKED:
        raise Refused("too-many-blocks", f"You have blocked {MAX_BLOCKED} players. Unblock one first.")
    _keep_apart(tx, player_id, other.id)
    return other.name


def unblock(name: str, player_id: int, tx: Transaction) -> str:
    other = find_player(tx, name)
    Blocks(tx).remove(player_id, other.id)
    return other.name


def _keep_apart(tx: Transaction, player_id: int, blocked_id: int) -> None:
    Blocks(tx).add(player_id, blocked_id)
    Offers(tx).cancel_between(player_id, blocked_id)


def challenges_off(name: str) -> Refused:
    return Refused("challenges-off", f"{name} has turned challenges off.")


def check_may_meet(tx: Transaction, player_id: int, other_id: int) -> None:
    blocked, blocked_by = Blocks(tx).around(player_id)
    if other_id in blocked:
        raise Refused("blocked", f"You have blocked {with_full_stop(existing(tx, other_id).name)}")
    if other_id in blocked_by:
        raise challenges_off(existing(tx, other_id).name)


def check_merge(tx: Transaction, player_id: int, into_id: int) -> None:
    if len(Blocks(tx).around(player_id)[0] | Blocks(tx).around(into_id)[0]) > MAX_BLOCKED:
        raise Refused("too-many-blocks", f"Together they would have blocked over {MAX_BLOCKED} players.")


def merge(tx: Transaction, player_id: int, into_id: int) -> None:
    blocked, blocked_by = Blocks(tx).around(player_id)
    for other_id in blocked - {into_id}:
        _keep_apart(tx, into_id, other_id)
    for other_id in blocked_by - {into_id}:
        _keep_apart(tx, other_id, into_id)
