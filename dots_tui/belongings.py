"""What reaches into every feature: linking hands all that a profile has to another, and deleting destroys it."""

from dataclasses import replace
from functools import partial

from dots_tui.accounts import browsers, identity, ways_back
from dots_tui.accounts.account import Account
from dots_tui.accounts.codes import code_hash
from dots_tui.accounts.identity import (
    admit,
    check_not_in_live_game,
    check_not_locked,
    existing,
    lock_profile,
    sign_in_locally,
)
from dots_tui.accounts.moderation import hold_player, with_full_stop
from dots_tui.accounts.profile import Key, Profile
from dots_tui.accounts.queries import Players
from dots_tui.accounts.switching import UNCONFIRMED, Switch, switch_by
from dots_tui.errors import Refused
from dots_tui.games.queries import Games
from dots_tui.games.records import MAX_CORRESPONDENCE_GAMES
from dots_tui.learn.queries import Completions, Training
from dots_tui.learn.studies.queries import StoredStudies
from dots_tui.notation.words import counted
from dots_tui.online import blocks
from dots_tui.online.queries.news import AtomTokens, StoredNews
from dots_tui.online.queries.offers import Offers
from dots_tui.online.queries.presence import Presence
from dots_tui.online.queries.ratings import Ratings
from dots_tui.online.queries.reports import Reports
from dots_tui.online.referee import Referee
from dots_tui.solo.queries import Scores
from dots_tui.storage import Database, topics
from dots_tui.storage.transaction import Transaction
from dots_tui.tournaments.queries import StoredTournaments

DAYS_IF_ANYTHING = 365
"""The least for a guest with a name or any progress."""
BATCH = 10  # Small, so that players' lines do not queue behind it.


def merge(tx: Transaction, player_id: int, into_id: int) -> None:
    Ratings(tx).merge(player_id, into_id)  # First: it looks at the games between the two.
    StoredTournaments(tx).merge(player_id, into_id)
    Games(tx).merge(player_id, into_id)
    Players(tx).merge_names(player_id, into_id)
    Completions(tx).merge(player_id, into_id)
    Training(tx).merge(player_id, into_id)
    StoredStudies(tx).merge(player_id, into_id)
    Presence(tx).merge(player_id, into_id)
    AtomTokens(tx).merge(player_id, into_id)
    Players(tx).merge_first_visits(player_id, into_id)
    Reports(tx).merge(player_id, into_id)
    blocks.merge(tx, player_id, into_id)
    Scores(tx).refresh(into_id)
    forget(tx, player_id)


def forget(tx: Transaction, player_id: int) -> None:
    """What is not named here goes with the player's row."""
    Offers(tx).cancel_all_of(player_id, standing_too=True)
    StoredNews(tx).forget(player_id)
    Games(tx).delete_all_of(player_id)
    Scores(tx).refresh(player_id)
    Players(tx).delete(player_id)
    tx.notify(topics.LOBBY)


async def foresee(account: Account, code: str) -> Switch:
    """What `link` would do, or for a guest `resume`. It refuses what they would, so that nobody is asked in vain."""

    def look(tx: Transaction, player_id: int) -> Switch:
        if not account.key:
            identity.resumed_by(tx, code)
        switch = switch_by(tx, code, existing(tx, player_id))
        if account.key and not account.in_browser:
            _check_for_ssh_key(switch)
        account.check_member(tx, switch.target.id)
        check_switch(tx, switch)
        return switch

    return await account.read(look)


async def link(account: Account, code: str, stay: bool = False, agreed: str | None = None) -> None:
    """`agreed` is the warning that `foresee` gave. A browser is signed in until it closes, unless it is to `stay`."""
    account.check("link")
    key = account.key or ""
    if account.in_browser:
        await account.become(lambda tx: join_browser(tx, code, key, key, stay, agreed))
    else:
        await account.become(lambda tx: link_key(tx, key, code, agreed))


async def enter(account: Account, code: str, switch: Switch, stay: bool = False) -> None:
    """Does what `foresee` foresaw."""
    await (link(account, code, stay, switch.warning) if account.key else account.resume(code))


async def delete(account: Account) -> None:
    """Deletes the profile with its scores and games. Locally the next profile takes over."""
    player_id = await account.sign_in()

    def delete_locally(tx: Transaction) -> Profile:
        delete_profile(tx, player_id)
        return sign_in_locally(tx)

    await (account.become(delete_locally) if account.local else account.change(delete_profile))


def join_browser(
    tx: Transaction, code: str, old: str | None, new: str, stay: bool, agreed: str | None
) -> Profile:
    """Signs a browser in by a code, and changes its fingerprint from `old` to `new`."""
    players = Players(tx)
    switch = _locked_switch(tx, code, old)
    present = players.key(old) if old else None
    if present and switch.linked and not switch.left:  # Its own link code must not cost it its way back.
        stay = stay or present.lasting
    if not switch.linked:
        players.keep_spare(code_hash(code))
    came_by = None if stay or switch.linked else code_hash(code)
    _leave(tx, switch, old, agreed)
    browsers.make_room(tx, switch.target.id)
    key = present if present and new == old and not switch.left else Key(new, tx.now)
    players.put_key(switch.target.id, replace(key, lasting=stay, came_by=came_by))
    return switch.target


def link_key(tx: Transaction, fingerprint: str, code: str, agreed: str | None) -> Profile:
    """Moves an SSH key to the profile that gave out the code."""
    players = Players(tx)
    switch = _locked_switch(tx, code, fingerprint)
    _check_for_ssh_key(switch)
    _leave(tx, switch, fingerprint, agreed)
    if sum(key.lasting and not key.is_code for key in players.keys(switch.target.id)) >= identity.MAX_KEYS:
        raise identity.too_many_keys()
    browsers.make_room(tx, switch.target.id)
    players.give_key(switch.target.id, fingerprint)
    identity.make_permanent(tx, switch.target.id)
    return existing(tx, switch.target.id)


def _locked_switch(tx: Transaction, code: str, fingerprint: str | None) -> Switch:
    tx.lock(topics.LOBBY)  # Whatever moves a key to another profile holds this.
    present = Players(tx).with_key(fingerprint) if fingerprint else None
    lock_profile(tx, present.id if present else 0)
    return switch_by(tx, code, present)


def _check_for_ssh_key(switch: Switch) -> None:
    if not switch.linked:
        raise Refused(
            "bad-code", "That is a resume code. Connect with it as the user name, and get a link code."
        )
    if not switch.left:
        raise Refused(
            "already-linked", "This key already belongs to that profile. Spend the code from the other key."
        )


def _leave(tx: Transaction, switch: Switch, fingerprint: str | None, agreed: str | None) -> None:
    """Spends the code, and takes the key from the profile that has it."""
    players, target = Players(tx), switch.target
    check_switch(tx, switch)
    switch.check(agreed)
    admit(tx, target)
    if switch.linked:
        players.end_link_code(target.id)
    if fingerprint:
        players.remove_key(fingerprint)
    if left := switch.left:
        if switch.merges:
            merge(tx, left.id, target.id)
            tx.notify(topics.inbox(target.id))
        elif not ways_back.exists(tx, left.id):
            if switch.leaves_behind:
                raise Refused(UNCONFIRMED, f"You have no way back to {left.name}. Enter the code again.")
            players.end_link_code(left.id)
        tx.notify(topics.player(left.id))
    tx.notify(topics.player(target.id))


def check_switch(tx: Transaction, switch: Switch) -> None:
    identity.check_not_banned(switch.target)
    if switch.merges and switch.left:
        identity.check_not_banned(switch.left)
    if switch.left:
        check_not_in_live_game(tx, switch.left.id)
        if switch.merges:
            _check_merge(tx, switch.left.id, switch.target.id)


def _check_merge(tx: Transaction, player_id: int, into_id: int) -> None:
    check_not_locked(tx, player_id, "do away with this profile")
    match = Games(tx).current(player_id, "streak")
    if match and match.run and match.streak > match.run.saved_streak:
        raise Refused(
            "unsaved-streak", f"You have an unsaved streak of {match.streak} here. Save or reset it first."
        )
    blocks.check_merge(tx, player_id, into_id)
    StoredStudies(tx).check_merge(player_id, into_id)
    by_days = Games(tx).correspondence(player_id)
    if any(into_id in record.player_ids for record in by_days):
        raise Refused("in-live-game", "These two profiles are playing each other. Finish that game first.")
    if len(by_days) + len(Games(tx).correspondence(into_id)) > MAX_CORRESPONDENCE_GAMES:
        raise Refused(
            "too-many-games",
            f"Together they would have over {MAX_CORRESPONDENCE_GAMES} correspondence games.",
        )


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
        tx.now - days * 86_400, tx.now - DAYS_IF_ANYTHING * 86_400, after_id, BATCH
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
