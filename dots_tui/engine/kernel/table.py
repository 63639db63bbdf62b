"""The transposition table: the bounds proved so far on the value of each graph.

A key's high bits choose a bucket. An entry is one word: the key's low 40 bits, an expiry, and two bounds.
"""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, compiled, find_of_four, prefetch, unsigned

_WAYS = 4
_UNKNOWN = 127  # beyond any value, so an empty entry bounds nothing


def new_table(megabytes: int) -> Array:
    words = np.zeros(megabytes << 17, np.int64)
    misaligned = -words.ctypes.data // 8 % _WAYS
    return words[misaligned : misaligned + len(words) - _WAYS]


@compiled
def _bucket(table: Array, key: int) -> int:
    return ((key >> 34 & 0x3FFFFFFF) * (len(table) // _WAYS) >> 30) * _WAYS


@compiled
def _matches(entry: int, key: int) -> bool:
    return (entry ^ key << 24) >> 24 == 0


@compiled
def expect(table: Array, key: int) -> None:
    prefetch(table.ctypes.data + 8 * _bucket(table, key))


@compiled
def bounds(table: Array, key: int, boxes: int) -> tuple[int, int]:
    """The least and the most that a graph with this key and this many boxes can be worth."""
    found = find_of_four(table.ctypes.data + 8 * _bucket(table, key), key << 24, -1 << 24)
    return max((found & 255) - _UNKNOWN, -boxes), min(_UNKNOWN - (found >> 8 & 255), boxes)


@compiled
def store(table: Array, key: int, low: int, high: int, size: int, nodes: int) -> None:
    """Replaces the entry that expires first. A larger graph's lasts longer, as it saves more work.

    Time is counted in tablefuls of nodes, so that old games do not fill the table for good.
    """
    bucket, now, victim = _bucket(table, key), nodes // len(table), 1 << 20
    for way in range(_WAYS):
        entry = table[unsigned(bucket + way)]
        life = ((entry >> 16) - now + 128 & 255) + 1
        victim = min(victim, life * (not _matches(entry, key)) * _WAYS + way)
    entry = key << 24 | (now + size & 255) << 16 | (_UNKNOWN - high) << 8 | low + _UNKNOWN
    table[unsigned(bucket + victim % _WAYS)] = entry
