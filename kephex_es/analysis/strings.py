"""Many short strings as one array, so that kernels can compare and copy them."""

from array import array
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple, Self

import numpy as np

from kephex_es.analysis import lanes
from kephex_es.analysis.compiling import kernel, step
from kephex_es.analysis.kernels import Array, ahead, emptied, grown, mix, prefetch_slot, room_for, slot

END = "\0"
CODEC = "utf-32-le", "surrogatepass"
_BASE = np.uint64(0x100000001B3)
_COPIED_AT_ONCE = 32
_HASHED_AT_ONCE = 128


def encode(text: str) -> Array:
    """The code points of `text`, so that positions in the array are positions in the string."""
    return np.frombuffer(array("w", text), np.uint32)


def decode(points: Array) -> str:
    return str(points.data, *CODEC)


def split(joined: str) -> list[str]:
    texts = joined.split(END)
    texts.pop()
    return texts


class Strings(NamedTuple):
    """String `i` is `points[starts[i]:starts[i + 1] - 1]`; each is followed by `END`."""

    points: Array
    starts: Array

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        return cls.split(END.join([*texts, ""]))

    @classmethod
    def split(cls, joined: str) -> Self:
        points = encode(joined)
        return cls(points, np.append(0, np.flatnonzero(points == 0) + 1))

    @classmethod
    def chain(cls, parts: Sequence[Self]) -> Self:
        sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return cls(np.concatenate([part.points for part in parts]), np.cumsum(sizes))

    def take(self, chosen: Array) -> Strings:
        return Strings(*_take(self.points, self.starts, chosen.astype(np.int64)))

    def replaced(self, texts: Mapping[int, str]) -> Strings:
        """With these `texts` at their positions."""
        chosen = np.arange(len(self.starts) - 1)
        chosen[list(texts)] = len(chosen) + np.arange(len(texts))
        return self.chain([self, self.of(texts.values())]).take(chosen)

    def owners(self, places: Array | list[int]) -> Array:
        """The string that each of these places in `points` belongs to."""
        return np.searchsorted(self.starts, places, "right") - 1

    def joined(self) -> str:
        return decode(self.points)

    def grouped(self, offsets: Array) -> list[str]:
        """The strings from each of `offsets` to the next, `joined`."""
        joined = self.joined()
        return [joined[start:end] for start, end in pairwise(self.starts[offsets].tolist())]

    def texts(self) -> list[str]:
        return split(self.joined())

    def distinct(self) -> tuple[Array, Strings]:
        """For each string its position among the distinct ones, and those."""
        return intern(self.points, self.starts[:-1].astype(np.int32), (self.starts[1:] - 1).astype(np.int32))

    def hashes(self) -> Array:
        return hash_words(self.points, self.starts)[0]


@kernel
def _take(points: Array, starts: Array, chosen: Array) -> tuple[Array, Array]:
    offsets = np.zeros(len(chosen) + 1, np.int64)
    for place in range(len(chosen)):
        offsets[place + 1] = offsets[place] + starts[chosen[place] + 1] - starts[chosen[place]]
    taken = np.empty(offsets[-1], np.uint32)
    for place in range(len(chosen)):
        for line in range(3):
            lanes.prefetch(points, starts[ahead(chosen, place)] + 16 * line)
        start = starts[chosen[place]]
        append(taken, offsets[place], points, start, start + offsets[place + 1] - offsets[place])
    return taken, offsets


@step
def append(target: Array, filled: int, source: Array, start: Any, end: Any) -> int:
    """Copy `source[start:end]` to `target[filled:]`, and return where it ends. What lay past that may be lost."""
    if end - start <= _COPIED_AT_ONCE <= min(len(source) - start, len(target) - filled):
        lanes.store(target, filled, lanes.load(source, start, _COPIED_AT_ONCE))
    else:
        for at in range(end - start):
            target[np.uint64(filled + at)] = source[np.uint64(start + at)]
    return filled + end - start


@step
def extend(key: Any, point: Any) -> Any:
    """The hash of a string that has `key` as its hash, with `point` added to it."""
    return key * _BASE + np.uint64(point)


@kernel
def hash_words(points: Array, starts: Array) -> tuple[Array, Array]:
    """Each string's hash, and the factor that chains it: `hash("a b") == hash("a") * factor("b") + hash("b")`."""
    count = len(starts) - 1
    hashes, factors = np.zeros(count, np.uint64), np.ones(count, np.uint64)
    for index in range(count):
        if starts[index + 1] - starts[index] > 1:
            key, factor = np.uint64(0), np.uint64(1)
            for at in range(np.uint64(starts[index]), np.uint64(starts[index + 1])):
                key, factor = extend(key, max(points[at], 32)), factor * _BASE
            hashes[index], factors[index] = key, factor
    return hashes, factors


def intern(text: Array, starts: Array, ends: Array) -> tuple[Array, Strings]:
    """For each piece of `text` its position among the distinct pieces, and those."""
    found, points, offsets = _intern(text, starts, ends)
    return found, Strings(points, offsets)


@kernel
def _intern(text: Array, starts: Array, ends: Array) -> tuple[Array, Array, Array]:
    all_keys, all_numbers = np.empty(room_for(len(starts)), np.uint64), np.empty(room_for(len(starts)), np.int32)
    found, size = np.empty(len(starts), np.int32), emptied(all_keys, len(starts))
    points, offsets = np.empty(len(text) + len(starts), np.uint32), np.empty(len(starts) + 1, np.int64)
    hashes, count, offsets[0] = np.empty(_HASHED_AT_ONCE, np.uint64), 0, 0
    for first in range(0, len(starts), _HASHED_AT_ONCE):
        pieces = range(np.uint64(first), np.uint64(min(first + _HASHED_AT_ONCE, len(starts))))
        size = grown(all_keys, all_numbers, size, min(count + _HASHED_AT_ONCE, len(starts)))
        keys, numbers = all_keys[size : 2 * size], all_numbers[size:]
        for index, piece in enumerate(pieces):
            key = np.uint64(1)
            for at in range(np.uint64(starts[piece]), np.uint64(ends[piece])):
                key = extend(key, text[at])
            hashes[index] = mix(key)
            prefetch_slot(keys, numbers, hashes[index])
        for index, piece in enumerate(pieces):
            place = slot(keys, hashes[index])
            if keys[place] == 0:
                keys[place], numbers[place] = hashes[index], count
                filled = append(points, offsets[count], text, np.int64(starts[piece]), np.int64(ends[piece]))
                points[filled] = 0
                count += 1
                offsets[count] = filled + 1
            found[piece] = numbers[place]
    return found, points[: offsets[count]].copy(), offsets[: count + 1].copy()
