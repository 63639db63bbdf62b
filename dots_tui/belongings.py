"""What reaches into every feature: linking hands all that a profile has to another, and deleting destroys it."""

from functools import partial

from dots_tui.accounts import browsers, identity
from dots_tui.accounts.account import Account
from dots_tui.accounts.codes import code_hash
from dots_tui.accounts.identity import (
    admit,
    check_not_in_live_game,
    check_not_locked,
    existing,
    lock_profile,
    sign_in_locally,
    too_many_keys,
)
from dots_tui.accounts.moderation import hold_player, with_full_stop
from dots_tui.accounts.profile import Profile
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import MAX_CORRESPONDENCE_GAMES
from dots_tui.learn.queries import Study, Training
from dots_tui.notation.words import counted
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.presence import Presence
from dots_tui.online.queries.ratings import Ratings
from dots_tui.online.referee import Referee
from dots_tui.solo.queries import Scores
from dots_tui.storage import Database, topics
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.queries import StoredTournaments

DAYS_IF_MET = 365
"""The least for a guest who has played a person."""
BATCH = 10  # Small, so that players' lines do not queue behind it.


def merge(tx: Transaction, player_id: int, into_id: int) -> None:
    Ratings(tx).merge(player_id, into_id)  # First: it looks at the games between the two.
    StoredTournaments(tx).merge(player_id, into_id)
    Games(tx).merge(player_id, into_id)
    Players(tx).merge_names(player_id, into_id)
    Study(tx).merge(player_id, into_id)
    Training(tx).merge(player_id, into_id)
    Presence(tx).merge(player_id, into_id)
    Scores(tx).refresh(into_id)
    forget(tx, player_id)


def forget(tx: Transaction, player_id: int) -> None:
    """What is not named here goes with the player's row."""
    Offers(tx).cancel_all_of(player_id, standing_too=True)
    Games(tx).delete_all_of(player_id)
    Scores(tx).refresh(player_id)
    Players(tx).delete(player_id)
    tx.notify(topics.LOBBY)


async def link(account: Account, code: str) -> None:
    account.check("link")
    player_id, key = await account.sign_in(), account.key or ""
    if account.in_browser:
        await account.become(lambda tx: join_browser(tx, code, key, key))
    else:
        await account.become(lambda tx: link_key(tx, player_id, key, code))


async def delete(account: Account) -> None:
    """Deletes the profile with its scores and games. Locally the next profile takes over."""
    player_id = await account.sign_in()

    def delete_locally(tx: Transaction) -> Profile:
        delete_profile(tx, player_id)
        return sign_in_locally(tx)

    await (account.become(delete_locally) if account.local else account.change(delete_profile))


def join_browser(tx: Transaction, code: str, old: str | None, new: str) -> Profile:
    """Signs a browser in by a code, and changes its fingerprint from `old` to `new`.

    As with a key, a link code takes along a profile that nothing else opens.
    """
    players = Players(tx)
    left = players.with_key(old) if old else None
    lock_profile(tx, left.id if left else 0)
    target, linked = browsers.owner_of(tx, code)
    admit(tx, target)
    if linked:
        players.spend_link_code(code_hash(code))
    if old and left:
        if left.id != target.id:
            check_not_in_live_game(tx, left.id)
            if linked and browsers.is_only_way_in(tx, left.id):
                _absorb(tx, admit(tx, left).id, target.id)
        players.remove_key(old)
        tx.notify(topics.player(left.id))
    browsers.make_room(tx, target.id)
    players.give_key(target.id, new)
    tx.notify(topics.player(target.id))
    return target


def link_key(tx: Transaction, player_id: int, fingerprint: str, code: str) -> Profile:
    """Moves a key to the profile that gave out the code. A profile left with no key goes along with it."""
    lock_profile(tx, player_id)
    players = Players(tx)
    target = players.spend_link_code(code_hash(code))
    if target is None:
        raise Refused("bad-code", "That link code is wrong, used or expired. Ask for a new one.")
    if target.id == player_id:
        raise Refused(
            "already-linked", "This key already belongs to that profile. Spend the code from the other key."
        )
    if len(players.keys(target.id)) >= identity.MAX_KEYS:
        raise too_many_keys()
    admit(tx, target)
    players.give_key(target.id, fingerprint)
    players.set_resume_hash(target.id, None)
    check_not_in_live_game(tx, player_id)
    if not players.keys(player_id):
        _absorb(tx, player_id, target.id)
    tx.notify(topics.player(player_id))
    tx.notify(topics.player(target.id))
    return existing(tx, target.id)


def _absorb(tx: Transaction, player_id: int, into_id: int) -> None:
    check_not_locked(tx, player_id, "do away with this profile")
    match = Games(tx).current(player_id, "streak")
    if match and match.run and match.streak > match.run.saved_streak:
        raise Refused(
            "unsaved-streak", f"You have an unsaved streak of {match.streak} here. Save or reset it first."
        )
    by_days = Games(tx).correspondence(player_id)
    if any(into_id in record.player_ids for record in by_days):
        raise Refused("in-live-game", "These two profiles are playing each other. Finish that game first.")
    if len(by_days) + len(Games(tx).correspondence(into_id)) > MAX_CORRESPONDENCE_GAMES:
        raise Refused(
            "too-many-games",
            f"Together they would have over {MAX_CORRESPONDENCE_GAMES} correspondence games.",
        )
    merge(tx, player_id, into_id)
    tx.notify(topics.inbox(into_id))


def delete_profile(tx: Transaction, player_id: int) -> None:
    lock_profile(tx, player_id)
    check_not_locked(tx, player_id, "delete this profile")
    check_not_in_live_game(tx, player_id)
    if Games(tx).correspondence(player_id):
        raise Refused("in-live-game", "Finish or resign your correspondence games first.")
    forget(tx, player_id)
    tx.notify(topics.player(player_id))


async def prune_guests(database: Database, days: float) -> None:
    """Forgets guests who have been away for long and have nothing to come back to."""
    last_id: int | None = 0
    while last_id is not None:
        last_id = await database.write(partial(_prune_batch, days, last_id))


def _prune_batch(days: float, after_id: int, tx: Transaction) -> int | None:
    for name in (topics.LOBBY, topics.IDENTITY):
        tx.lock(name)
    guests = Players(tx).guests_away_since(
        tx.now - days * 86_400, tx.now - DAYS_IF_MET * 86_400, after_id, BATCH
    )
    games = Games(tx)
    for guest_id in guests:
        match = games.current(guest_id, "streak")
        if not ((match and match.streak) or games.playing([guest_id]) or games.correspondence(guest_id)):
            forget(tx, guest_id)
    return max(guests, default=None)


def delete_by_host(tx: Transaction, name: str) -> str:
    """Their games with people are resigned first, so that no opponent is left waiting."""
    tx.lock(topics.LOBBY)
    profile = hold_player(tx, name)
    tx.lock(topics.IDENTITY)
    games = [Referee.of_player(tx, profile.id)]
    games += [Referee(tx, record.id) for record in Games(tx).correspondence(profile.id)]
    unfinished = [referee for referee in games if referee and not referee.record.over]
    for referee in unfinished:
        referee.resign(profile.id)
    Players(tx).set_name_locked(profile.id, False)
    delete_profile(tx, profile.id)
    resigned = f" Resigned {counted(len(unfinished), 'game')} for them." * bool(unfinished)
    return f"Deleted {with_full_stop(profile.name)}{resigned}"
