"""The transposition table: the bounds proved so far on the value of each graph.

A key's high bits choose a bucket, which is a queue of four entries. An entry is one word: the key's low 48 bits
and two bounds. Words are read and written whole and each is true by itself, so threads share them without locks:
a race can lose an entry or repeat one, and nothing else.
"""

import numpy as np

from dots_tui.engine.kernel.compiler import (
    Array,
    Record,
    compiled,
    find_of_four,
    lowest,
    read_word,
    write_word,
)

TABLE = np.dtype([("address", np.int64), ("bytes", np.int64), ("claims", np.int64)])
_BUCKET_BYTES = 32
_CLAIMS = 1 << 12
_UNKNOWN = 127  # beyond any value, so an empty entry bounds nothing
_DEAR = 64
"""A proof of this many nodes joins the queue at a place that cheaper ones pass by, so it lasts far longer."""


def new_table(megabytes: int) -> tuple[Array, tuple[int, int, int]]:
    """The memory, which must outlive every search that uses it, and the TABLE that describes it."""
    words = np.zeros(megabytes << 17, np.int64)
    claims = words.ctypes.data + -words.ctypes.data % _BUCKET_BYTES
    return words, (claims + 8 * _CLAIMS, words.nbytes - 8 * _CLAIMS - _BUCKET_BYTES, claims)


@compiled
def bucket(table: Record, key: int) -> int:
    address: int = table.address + ((key >> 36 & 0xFFFFFFF) * table.bytes >> 28 & -_BUCKET_BYTES)
    return address


@compiled
def bounds_in(address: int, key: int) -> tuple[int, int]:
    """Both are stored so that larger is tighter, and a key that is there twice gets the best of each."""
    found = find_of_four(address, key << 16, -1 << 16)
    return (found & 255) - _UNKNOWN, _UNKNOWN - (found >> 8 & 255)


@compiled
def bounds(table: Record, key: int, boxes: int) -> tuple[int, int]:
    """The least and the most that a graph with this key and this many boxes can be worth."""
    low, high = bounds_in(bucket(table, key), key)
    return max(low, -boxes), min(high, boxes)


@compiled
def store(table: Record, key: int, low: int, high: int, nodes: int) -> None:
    """Pushes out the oldest entry, since most are needed again soon or never."""
    first = bucket(table, key)
    write_word(first + 24, read_word(first + 16))
    write_word(first + 16, read_word(first + 8))
    write_word(first + 8, read_word(first))
    write_word(first + 8 * (nodes < _DEAR), key << 16 | (_UNKNOWN - high) << 8 | low + _UNKNOWN)


@compiled
def _claim_of(table: Record, key: int) -> int:
    address: int = table.claims + 8 * (key >> 32 & _CLAIMS - 1)
    return address


@compiled
def swap_claim(table: Record, key: int, old: int, new: int) -> None:
    """A word holds a graph's key while some thread searches it. That only guides the order, so races do no harm."""
    if read_word(_claim_of(table, key)) == old:
        write_word(_claim_of(table, key), new)


@compiled
def unclaimed(table: Record, keys: Array, chains: int) -> int:
    free = 0
    while chains:
        chain = lowest(chains)
        chains &= chains - 1
        free |= (read_word(_claim_of(table, keys[chain])) != keys[chain]) << chain
    return free
