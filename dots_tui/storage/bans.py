"""Whom a host has banned. Networks are written as CIDR."""

from sqlalchemy import select

from dots_tui.play import topics
from dots_tui.storage.repository import Repository
from dots_tui.storage.tables.players import address_ban, player


class Bans(Repository):
    def networks(self) -> list[str]:
        return list(self._execute(select(address_ban.c.network).order_by(address_ban.c.network)).scalars())

    def players(self) -> list[str]:
        return list(
            self._execute(select(player.c.name).where(player.c.banned).order_by(player.c.name)).scalars()
        )

    def add(self, network: str) -> None:
        self._put(address_ban, network=network, banned_at=self._tx.now)
        self._tx.notify(topics.BANS)

    def remove(self, network: str) -> bool:
        self._tx.notify(topics.BANS)
        return bool(self._execute(address_ban.delete().where(address_ban.c.network == network)).rowcount)
