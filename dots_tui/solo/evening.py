"""What a profile's earlier games at one keyboard tell: the evening's tally, and whom to offer a seat."""

from dataclasses import dataclass
from itertools import chain

from dots_tui.accounts.account import Account
from dots_tui.accounts.names import needs_name
from dots_tui.accounts.profile import FIRST_LOCAL_NAME
from dots_tui.games.queries import Games
from dots_tui.games.records import SEAT_LEVELS, GameRecord, seat_names
from dots_tui.notation.positions import COLOURS
from dots_tui.solo.queries import KeyboardGames
from dots_tui.storage.transaction import Transaction

EVENING_ENDS_AFTER_SECONDS = 6 * 3600
NAMES_OFFERED = 8


@dataclass(frozen=True)
class Regulars:
    last_time: tuple[str, ...] = ()
    """The seats of the latest game that had names."""
    names: tuple[str, ...] = ()


def tally(tx: Transaction, player_id: int, ended: GameRecord) -> tuple[int, ...]:
    """Each seat's first places, shared ones too, among the same names in any order, since their last long pause."""
    ids, since = [], ended.finished_at or 0
    for earlier in KeyboardGames(tx).finished(player_id):
        if since - earlier.finished_at > EVENING_ENDS_AFTER_SECONDS:
            break
        if earlier.id != ended.id and set(seat_names(earlier.seats) or COLOURS[:2]) == set(ended.names):
            ids.append(earlier.id)
            since = earlier.finished_at
    games = [ended, *Games(tx).several(ids)]
    return tuple(sum(one.game.places[one.names.index(name)] == 1 for one in games) for name in ended.names)


async def regulars(account: Account) -> Regulars:
    """A server's other profiles are strangers'."""
    profiles = await account.profiles() if account.local else [account.profile]
    seatings = await account.read(_seatings)
    last_time = seatings[0] if seatings else ()
    names = dict.fromkeys(chain(last_time, (one.name for one in profiles if not needs_name(one)), *seatings))
    people = [name for name in names if name not in (*SEAT_LEVELS, *COLOURS, FIRST_LOCAL_NAME)]
    return Regulars(last_time, tuple(people[:NAMES_OFFERED]))


def _seatings(tx: Transaction, player_id: int) -> list[tuple[str, ...]]:
    """Newest first."""
    games = Games(tx).current(player_id, "classic"), *KeyboardGames(tx).finished(player_id)
    return [one.seats for one in games if one and one.seats]
