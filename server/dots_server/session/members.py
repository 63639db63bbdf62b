"""Who may enter a private server: the allowed keys and, if it is for members only, the roster."""

from dots_server.session.admission import Address
from dots_server.session.allowed_keys import AllowedKeys
from dots_server.settings import Settings
from dots_tui.play.accounts.identity import CARD, on_roster
from dots_tui.play.ports import Store, Transaction


class Members:
    def __init__(self, settings: Settings, store: Store | None) -> None:
        self.keys = AllowedKeys(settings.allowed_keys) if settings.allowed_keys else None
        self._roster = store if settings.members_only else None

    @property
    def has_roster(self) -> bool:
        return self._roster is not None

    def allows(self, fingerprint: str, address: Address) -> bool:
        """Whether this key makes a member of its holder."""
        if fingerprint.startswith(CARD):
            return self.has_roster
        return self.keys is not None and self.keys.allows(fingerprint, address)

    async def is_pupil(self, fingerprint: str) -> bool:
        """Whether the roster gets in, and this key opens a profile on it."""

        def look(tx: Transaction) -> bool:
            profile = tx.players.with_key(fingerprint)
            return profile is not None and on_roster(tx.players.keys(profile.id))

        return self._roster is not None and await self._roster.read(look)
