"""Keys and codes outlive a restore. Whoever has since changed one way in for another would be left with neither."""

from collections.abc import Collection

from dots_tui.accounts import identity, ways_back
from dots_tui.accounts.codes import CARD
from dots_tui.accounts.names import name_keys
from dots_tui.accounts.profile import CODE, Key
from dots_tui.accounts.queries import Players
from dots_tui.storage.transaction import Transaction


class WaysIn:
    """Made before all the data is replaced, to be carried over afterwards."""

    def __init__(self, tx: Transaction) -> None:
        self._tx, self._players = tx, Players(tx)
        self._names, self._keys = self._players.names_taken(), self._players.all_keys()
        self._seen = self._players.guests_seen()
        for player_id, hashed in self._players.resume_hashes().items():
            if identity.is_code(hashed):
                self._keys.setdefault(player_id, []).append(Key(CODE + hashed, tx.now))

    def carry_over(self) -> list[str]:
        """Names the profiles that have been linked into another since, and may have lost their browser by it."""
        parts = self._recognise()
        now_is = {before: ids[0] for before, ids in parts.items()}
        owners = {key.fingerprint: one for one, keys in self._players.all_keys().items() for key in keys}
        owners |= {CODE + hashed: one for one, hashed in self._players.resume_hashes().items()}
        held = [(now_is.get(before), key) for before, keys in self._keys.items() for key in keys]
        for player_id, key in held:
            if player_id and key.fingerprint not in owners:
                self._give(player_id, key)
        recognised = {one for ids in parts.values() for one in ids}
        for player_id, key in held:
            owner = owners.get(key.fingerprint, 0)
            if owner in recognised and owner != player_id and not self._needs_browser(owner, key.fingerprint):
                if player_id:
                    self._give(player_id, key)
                elif key.is_browser:  # It is somebody else's now, and must not sign in as its last player.
                    self._players.remove_key(key.fingerprint)
        self._keep_new_cards({key.fingerprint for _, key in held}, owners.keys())
        for before, seen_at in self._seen.items():
            if before in now_is:  # Or a guest would seem to have been away since the backup.
                self._players.keep_guest_from(now_is[before], seen_at)
        linked = {one for ids in parts.values() for one in ids[1:]}
        return sorted(identity.existing(self._tx, one).name for one in linked if self._needs_browser(one))

    def _recognise(self) -> dict[int, list[int]]:
        """A restore changes ids, so a profile is known by a name that it took, and the instant at which it did.

        One that has taken in others by link codes is several again. The one whose name it bore comes first.
        """
        restored = self._players.names_taken()
        found: dict[tuple[int, str], set[int]] = {}
        for taken in self._names.keys() & restored.keys():
            found.setdefault(self._names[taken], set()).add(restored[taken][0])
        parts = {}
        for (before, name), ids in found.items():
            namesakes = ids & self._players.name_owners(name_keys(name)) if len(ids) > 1 else ids
            parts[before] = sorted(namesakes) + sorted(ids - namesakes)
        return parts

    def _keep_new_cards(self, replaced: Collection[str], restored: Collection[str]) -> None:
        """A pupil has one card. The old one stays ended, and so do the keys that were signed out with it."""
        for keys in self._players.all_keys().values():
            cards = [key for key in keys if key.fingerprint.startswith(CARD)]
            if len(cards) > 1:
                card = max(cards, key=lambda key: key.added_at)
                beside = replaced if card.fingerprint in replaced else restored
                for key in keys:
                    if key.added_at < card.added_at and key.fingerprint not in beside:
                        self._players.remove_key(key.fingerprint)

    def _give(self, player_id: int, key: Key) -> None:
        self._players.put_key(player_id, key)
        if key.is_ssh:
            identity.make_permanent(self._tx, player_id)

    def _needs_browser(self, player_id: int, without: str = "") -> bool:
        """Whether the profile would be missed, and has no SSH key or code."""
        return self._players.holdings(player_id).anything and not ways_back.exists(
            self._tx, player_id, without
        )
