"""One address gets a share of what everyone needs: the server's tournaments, and the places in each."""

import zlib
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from dots_tui.askers import ASKER
from dots_tui.tournaments.records import Summary

LEAD = 3
"""Whoever has this many more tournaments than a newcomer gives one up."""


def own_origin() -> int:
    """Stands for the asker's address in stored rows. It tells a few addresses apart, and is too short to name one."""
    return zlib.crc32(ASKER.get().address.encode()) % 2**16


def has_room(taken: Counter[int | None], origin: int | None, most: int) -> bool:
    """A class behind one address may take all `most` places, but only half of them count against anyone else."""
    if taken.total() < most:
        return True
    ((largest, held),) = taken.most_common(1)
    return origin != largest and taken.total() - max(0, held - most // 2) < most


def giving_way(
    rivals: Sequence[Summary],
    holder: Callable[[Summary], int | None],
    newcomer: int,
    neglected: Collection[int],
) -> Summary | None:
    """Which of them makes room, if any. One that has begun is safe while it has an organiser."""
    held = Counter(map(holder, rivals))

    def may(one: Summary) -> bool:
        lead = held[holder(one)] - held[newcomer]
        return one.status == "open" and lead >= (0 if one.id in neglected else LEAD)

    orphans = [one for one in rivals if one.orphaned]
    return min(
        orphans or filter(may, rivals),
        key=lambda one: (one.status != "open", -held[holder(one)], one.players, one.id),
        default=None,
    )
