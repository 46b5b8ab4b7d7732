"""What kernels share: prefetching ahead of a loop, and a hash table."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.lanes import prefetch

Array = NDArray[Any]

AHEAD = 16
"""How many turns before it needs something a loop prefetches it."""
SPREAD = np.uint64(0x9E3779B97F4A7C15)
"""Multiplying by this carries a number's low bits into its high ones, and keeps different numbers apart."""
_MOST_GUESSED = 1 << 15


@step
def mix(key: Any) -> Any:
    """Spread a key's information over all 64 bits. The result is odd, so that 0 can mark an empty slot."""
    key = (np.uint64(key) ^ (np.uint64(key) >> np.uint64(31))) * SPREAD
    return (key ^ (key >> np.uint64(29))) | np.uint64(1)


@step
def ahead(array: Array, index: int) -> Any:
    """The item that a loop over `array` will soon come to."""
    return array[np.uint64(min(index + AHEAD, len(array) - 1))]


@step
def home(keys: Array, key: Any) -> int:
    """Where the search for the mixed `key` starts."""
    return int(key >> np.uint64(33)) & (len(keys) - 1)


@step
def slot(keys: Array, key: Any) -> Any:
    """Where the mixed `key` is in `keys`, or else the empty place where it belongs."""
    place = np.uint64(home(keys, key))
    while (keys[place] != key) & (keys[place] != 0):
        place = (place + np.uint64(1)) & np.uint64(len(keys) - 1)
    return place


@step
def prefetch_slot(keys: Array, values: Array, key: Any) -> None:
    prefetch(keys, home(keys, key))
    prefetch(values, home(keys, key))


@step
def capacity(count: int) -> int:
    """The size of a table that `count` keys leave at least half empty."""
    size = 16
    while size < 2 * count:
        size *= 2
    return size


@step
def room_for(count: int) -> int:
    """The length of the arrays in which a table can grow to hold `count` keys. Only what it uses is ever touched."""
    return 2 * capacity(count)


@step
def emptied(keys: Array, guess: int) -> int:
    """Start a growing table for about `guess` keys, and return its size. It lies in `keys[size : 2 * size]`."""
    size = capacity(min(guess, _MOST_GUESSED))
    keys[size : 2 * size] = 0
    return size


@step
def grown(keys: Array, values: Array, size: int, count: int) -> int:
    """Move a growing table, if need be, to where it can hold `count` keys, and return its size."""
    while size < 2 * count:
        keys[2 * size : 4 * size] = 0
        for old in range(size, 2 * size):
            if keys[old]:
                new = growing_slot(keys, 2 * size, keys[old])
                keys[new], values[new] = keys[old], values[old]
        size *= 2
    return size


@step
def growing_slot(keys: Array, size: int, key: Any) -> Any:
    """`slot`, for a growing table of this size."""
    return np.uint64(size) + slot(keys[size : 2 * size], key)


@kernel
def table_of(keys: Array) -> tuple[Array, Array]:
    """A table of `keys`, and for each of its slots the position of its key, or -1."""
    size = capacity(len(keys))
    table, positions = np.zeros(size, np.uint64), np.full(size, -1, np.int32)
    for position in range(len(keys)):
        prefetch_slot(table, positions, mix(ahead(keys, position)))
        key = mix(keys[position])
        place = slot(table, key)
        table[place], positions[place] = key, position
    return table, positions


@kernel
def look_up(table: Array, positions: Array, keys: Array) -> Array:
    """The position that each of `keys` had when `table_of` made the table, or -1."""
    found = np.empty(len(keys), np.int32)
    for index in range(len(keys)):
        prefetch_slot(table, positions, mix(ahead(keys, index)))
        found[index] = positions[slot(table, mix(keys[index]))]
    return found
