"""All that a host can learn about one player."""

from typing import Any

from dots_tui.accounts.identity import find_player
from dots_tui.accounts.profile import CODE
from dots_tui.accounts.queries import Players
from dots_tui.notation.words import moment
from dots_tui.online.presence import connected
from dots_tui.online.queries.presence import Presence
from dots_tui.storage.transaction import Transaction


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
