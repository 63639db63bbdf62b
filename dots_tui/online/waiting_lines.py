"""Lines that have reached this process and are not drawn yet. That time is not their players'."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dots_tui.accounts.account import Account
from dots_tui.online.queries.presence import Presence
from dots_tui.storage.transaction import Transaction

LONGEST_WAIT_SECONDS = 10.0
"""Or a player who keeps their own input waiting could hold a game up for ever."""


class WaitingLines:
    def __init__(self, process_id: str, clock: Callable[[], float]) -> None:
        self._process_id, self._clock = process_id, clock
        self.inputs: dict[Account, Callable[[], float]] = {}
        """For each connection, the seconds that the input which it is dealing with has been in the server."""
        self._asked: dict[object, tuple[int, float]] = {}

    @contextmanager
    def line_of(self, account: Account, player_id: int) -> Iterator[float]:
        """Yields when it arrived, at the latest."""
        ticket, waited = object(), self.inputs.get(account)
        arrived_at = self._clock() - min(waited() if waited else 0.0, LONGEST_WAIT_SECONDS)
        self._asked[ticket] = player_id, arrived_at
        try:
            yield arrived_at
        finally:
            del self._asked[ticket]

    def may_hold(self, tx: Transaction, player_id: int, due_at: float) -> bool:
        """Whether a line of that player's may have arrived in time. Any thread may ask."""
        if tx.now > due_at + LONGEST_WAIT_SECONDS:
            return False
        # In the order that a line goes through them, so that it cannot slip between the two.
        for account, waited in [*self.inputs.items()]:
            if account.profile.id == player_id and self._clock() - waited() < due_at:
                return True
        if any(who == player_id and arrived_at < due_at for who, arrived_at in [*self._asked.values()]):
            return True
        # Only the process that a player is connected to can know.
        return tx.on_postgres and any(
            one.player_id == player_id and one.process_id != self._process_id
            for one in Presence(tx).connections()
        )
