"""The transposition table: the bounds proved so far on the value of each graph.

An entry is one 64-bit word: 40 bits of the key, the effort that it saves, and the two bounds.
"""

import numpy as np

from dots_tui.engine.kernel.compiler import Array, compiled, prefetch

UNKNOWN = 127
"""Beyond any value."""
_WAYS = 8  # entries to a bucket, which is one cache line
_CHECK = -1 << 24


def new_table(megabytes: int) -> Array:
    words = np.zeros(megabytes << 17, np.int64)
    skipped = -words.ctypes.data // 8 % _WAYS
    return words[skipped : skipped + len(words) - _WAYS]


@compiled
def _bucket(table: Array, key: int) -> int:
    return ((key & 0xFFFFFFF) * (len(table) // _WAYS) >> 28) * _WAYS


@compiled
def expect(table: Array, key: int) -> None:
    prefetch(table.ctypes.data + 8 * _bucket(table, key))


@compiled
def bounds(table: Array, key: int) -> tuple[int, int]:
    bucket, found = _bucket(table, key), 0
    for way in range(_WAYS):
        entry = table[bucket + way]
        found |= entry if (entry ^ key) & _CHECK == 0 else 0
    return (found & 255) - UNKNOWN, UNKNOWN - (found >> 8 & 255)


@compiled
def store(table: Array, key: int, low: int, high: int, effort: int) -> None:
    bucket = victim = _bucket(table, key)
    for index in range(bucket, bucket + _WAYS):
        if (table[index] ^ key) & _CHECK == 0:
            victim = index
            break
        if table[index] >> 16 & 255 < table[victim] >> 16 & 255:
            victim = index
    table[victim] = key & _CHECK | effort << 16 | (UNKNOWN - high) << 8 | low + UNKNOWN
