"""What a client shows to log in: a user name, which may be a code, and its keys."""

from collections.abc import Mapping, Sequence

import asyncssh
from typing_extensions import override

from dots_server.session.admission import Address
from dots_server.session.members import NO_TOUCH, Members
from dots_tui.accounts.codes import RESUME_CODE, card_key


class Credentials(asyncssh.SSHAuthorizedKeys):
    """asyncssh takes it for an authorized_keys file, and so asks it about each key that is offered."""

    def __init__(self, members: Members | None, address: Address) -> None:
        super().__init__()
        self._members, self._address = members, address
        self.user_name = ""
        self.key: str | None = None
        """The fingerprint of the key that is being tried. Only once the login is complete has it signed."""
        self._pupils: set[str] = set()
        """The offered keys and codes that are on the roster. The session sees to it that they stay so."""

    @property
    def has_code(self) -> bool:
        return RESUME_CODE.fullmatch(self.user_name) is not None

    @property
    def is_pupil(self) -> bool:
        """A code wins over a key."""
        return (card_key(self.user_name) if self.has_code else self.key) in self._pupils

    @property
    def welcome(self) -> bool:
        if self._members is None or self.is_pupil:
            return True
        return self.key is not None and self._members.allows(self.key, self._address)

    async def look_up(self, key: str | None) -> bool:
        """Whether the roster has this key, or without one the code."""
        fingerprint = key or card_key(self.user_name)
        if self._members and await self._members.is_pupil(fingerprint):
            self._pupils.add(fingerprint)
        return fingerprint in self._pupils

    @override
    def validate(
        self,
        key: asyncssh.SSHKey,
        client_host: str,
        client_addr: str,
        cert_principals: Sequence[str] | None = None,
        ca: bool = False,
    ) -> Mapping[str, object] | None:
        """Whether a FIDO key needs a touch is for its owner to say, and for the allowed keys."""
        self.key = None
        if ca:  # A certificate is no identity, and its client goes on to offer the plain key.
            return None
        fingerprint, members = key.get_fingerprint(), self._members
        if members is None or fingerprint in self._pupils:
            options: Mapping[str, object] | None = {NO_TOUCH: True}
        else:
            options = members.keys.demands(fingerprint, self._address) if members.keys else None
        if options is not None:
            self.key = fingerprint
        return options
