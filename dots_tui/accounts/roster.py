"""A class: the players that a host makes from a list of names, and their codes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from rich.cells import cell_len, set_cell_size

from dots_tui.accounts import codes
from dots_tui.accounts.moderation import hold_player
from dots_tui.accounts.names import MAX_CELLS, clean_name, name_keys, tidy_name
from dots_tui.accounts.profile import CODE, Profile
from dots_tui.accounts.queries import Players
from dots_tui.errors import Refused, quoted
from dots_tui.storage import topics
from dots_tui.storage.transaction import Transaction

ROSTER = "roster"
"""The topic."""


@dataclass(frozen=True)
class Pupil:
    listed_as: str
    name: str
    code: str = ""
    """Only a hash is stored, so a code is known just once, when it is made."""
    was_enrolled: bool = False


def enrol(tx: Transaction, listed: list[str], namesakes: Sequence[str] = ()) -> list[Pupil]:
    """Gives each name a player: the one that it has already, or a new one. `namesakes` get new ones regardless."""
    tx.lock(topics.IDENTITY)
    tx.notify(ROSTER)
    known = _already_enrolled(tx, listed)
    for namesake in namesakes:
        places = [place for place, name in enumerate(listed) if name.casefold() == namesake.casefold()]
        if not places:
            raise Refused("bad-roster", f"Nobody in that list is called {quoted(namesake, 60)}.")
        known[max(places, key=lambda place: (known[place] is not None, place))] = None
    wanted = {name.casefold() for name in listed}
    choices = {name: _names_for(name, wanted) for name in listed}
    return [
        Pupil(name, profile.name, was_enrolled=True) if profile else _add(tx, name, choices[name])
        for name, profile in zip(listed, known, strict=True)
    ]


def rehearse(tx: Transaction, listed: list[str], namesakes: Sequence[str] = ()) -> list[Pupil]:
    """The names that `enrol` would give."""
    with tx.connection.begin_nested() as rehearsal:
        pupils = enrol(tx, listed, namesakes)
        rehearsal.rollback()
    return [replace(pupil, code="") for pupil in pupils]


def replace_code(tx: Transaction, name: str, sign_out: bool) -> Pupil:
    profile, code = hold_player(tx, name), codes.new_code(5)
    tx.lock(topics.IDENTITY)
    players = Players(tx)
    keys = players.keys(profile.id)
    for key in keys:
        if sign_out or key.fingerprint.startswith(CODE):
            players.remove_key(key.fingerprint)
    players.end_spares(profile.id)
    if sign_out:
        players.end_link_code(profile.id)
    if profile.guest:
        players.set_resume_hash(profile.id, codes.code_hash(code))
    else:
        kind = codes.CARD if codes.on_roster(keys) else CODE
        players.give_key(profile.id, kind + codes.code_hash(code))
    tx.notify(topics.player(profile.id))
    return Pupil(players.listed_as(profile.id) or profile.name, profile.name, code)


def is_pupil(fingerprint: str, tx: Transaction) -> bool:
    """Whether this key opens a profile on the roster."""
    profile = Players(tx).with_key(fingerprint)
    return profile is not None and codes.on_roster(Players(tx).keys(profile.id))


def _already_enrolled(tx: Transaction, listed: list[str]) -> list[Profile | None]:
    """The second Sam Lee of a list is the second that was enrolled. Failing that, the name they play under will do."""
    unclaimed: dict[str, list[Profile]] = {}
    for listed_as, profile in Players(tx).roster():
        unclaimed.setdefault(listed_as.casefold(), []).append(profile)
    found = [alike.pop(0) if (alike := unclaimed.get(name.casefold())) else None for name in listed]
    shown = {profile.name.casefold(): profile for alike in unclaimed.values() for profile in alike}
    return [profile or shown.pop(name.casefold(), None) for name, profile in zip(listed, found, strict=True)]


def _add(tx: Transaction, listed_as: str, choices: Iterator[str]) -> Pupil:
    players = Players(tx)
    name = next(name for name in choices if not players.name_owners(name_keys(name)))
    player_id, code = players.add(name, name_keys(name)).id, codes.new_code(5)
    players.enrol(player_id, listed_as)
    players.give_key(player_id, codes.card_key(code))
    return Pupil(listed_as, name, code)


def _names_for(listed_as: str, wanted: set[str]) -> Iterator[str]:
    """Best first, without end. None is a name that someone else on the list has."""
    for number in count(1):
        suffix = f" {number}" if number > 1 else ""
        try:
            name = tidy_name(_shortened(listed_as, MAX_CELLS - len(suffix)) + suffix)
        except Refused as refusal:
            raise Refused(
                "bad-roster", f"{quoted(listed_as, 60)} cannot be a name. {refusal.message}"
            ) from None
        if (name == listed_as or name.casefold() not in wanted) and not _is_reserved(name):
            yield name


def _is_reserved(name: str) -> bool:
    try:
        clean_name(name)
    except Refused:
        return True
    return False


def _shortened(name: str, cells: int) -> str:
    first, *rest = name.split()
    forms = [name, f"{first} {rest[-1]}", f"{first} {rest[-1][0]}."] if rest else [name]
    return next((form for form in forms if cell_len(form) <= cells), set_cell_size(name, cells).rstrip())
