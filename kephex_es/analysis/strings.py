"""Many short strings as one array, so that kernels can compare and copy them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Self

import numpy as np

from kephex_es.analysis.kernels import Array, kernel, mix, slot, step

END = "\0"
_BASE = np.uint64(0x100000001B3)


def encode(text: str) -> Array:
    """The code points of `text`, so that positions in the array are positions in the string."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def decode(points: Array) -> str:
    return str(points.data, "utf-32-le", "surrogatepass")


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
        points = encode(END + joined)
        return cls(points[1:].copy(), np.flatnonzero(points == 0))

    @classmethod
    def chain(cls, parts: Sequence[Self]) -> Self:
        sizes = np.concatenate([[0], *(np.diff(part.starts) for part in parts)])
        return cls(np.concatenate([part.points for part in parts]), np.cumsum(sizes))

    def take(self, chosen: Array) -> "Strings":
        return Strings(*_take(self.points, self.starts, chosen.astype(np.int64)))

    def replaced(self, texts: Mapping[int, str]) -> "Strings":
        """With these `texts` at their positions."""
        chosen = np.arange(len(self.starts) - 1)
        chosen[list(texts)] = len(chosen) + np.arange(len(texts))
        return self.chain([self, self.of(texts.values())]).take(chosen)

    def joined(self) -> str:
        return decode(self.points)

    def texts(self) -> list[str]:
        return split(self.joined())

    def distinct(self) -> tuple[Array, "Strings"]:
        """For each string its position among the distinct ones, and those."""
        return intern(
            np.frombuffer(self.points.tobytes(), np.uint32),
            self.starts[:-1].astype(np.int32),
            (self.starts[1:] - 1).astype(np.int32),
        )

    def hashes(self) -> Array:
        return hash_words(self.points, self.starts)[0]


@kernel
def _take(points: Array, starts: Array, chosen: Array) -> tuple[Array, Array]:
    offsets = np.zeros(len(chosen) + 1, np.int64)
    for place in range(len(chosen)):
        offsets[place + 1] = offsets[place] + starts[chosen[place] + 1] - starts[chosen[place]]
    taken = np.empty(offsets[-1], np.uint32)
    for place in range(len(chosen)):
        for at in range(offsets[place + 1] - offsets[place]):
            taken[offsets[place] + at] = points[starts[chosen[place]] + at]
    return taken, offsets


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
            for at in range(starts[index], starts[index + 1]):
                hashes[index] = extend(hashes[index], max(points[at], 32))
                factors[index] *= _BASE
    return hashes, factors


def intern(text: Array, starts: Array, ends: Array) -> tuple[Array, Strings]:
    """For each piece of `text` its position among the distinct pieces, and those."""
    size = 1 << min(16, len(starts).bit_length() + 1)
    while not (found := _intern(text, starts, ends, size))[3]:
        size *= 4
    return found[0], Strings(found[1], found[2])


@kernel
def _intern(text: Array, starts: Array, ends: Array, size: int) -> tuple[Array, Array, Array, bool]:
    keys, numbers = np.zeros(size, np.uint64), np.empty(size, np.int32)
    found = np.empty(len(starts), np.int32)
    points, offsets = np.empty(len(text) + size, np.uint32), np.zeros(size // 2 + 1, np.int64)
    count = 0
    for piece in range(len(starts)):
        start, end = np.uint64(starts[piece]), np.uint64(ends[piece])
        key = np.uint64(1)
        for at in range(start, end):
            key = extend(key, text[at])
        key = mix(key)
        place = slot(keys, key)
        if keys[place] == 0:
            if count == size // 2:
                return found, points, offsets, False
            keys[place], numbers[place] = key, count
            filled = offsets[count]
            for at in range(start, end):
                points[filled] = text[at]
                filled += 1
            points[filled] = 0
            count += 1
            offsets[count] = filled + 1
        found[piece] = numbers[place]
    return found, points[: offsets[count]].copy(), offsets[: count + 1].copy(), True
