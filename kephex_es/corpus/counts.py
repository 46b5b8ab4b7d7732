"""All that is counted in a collection. Counts add and subtract exactly, so no order of batches can change them."""

import io
import itertools
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np
import orjson

from kephex_es.analysis.strings import END, Strings
from kephex_es.corpus.definitions import Definition
from kephex_es.corpus.names import Names
from kephex_es.corpus.table import Table
from kephex_es.pipeline import side_by_side

OCCURRENCES, DOCUMENTS, TITLES, SQUARES, ENTROPY = range(5)
"""The columns of `vocabulary`, the last two being Σf² and Σf·ln f over documents. `pairs` has three, `usage` two."""
ENTROPY_UNIT = 1 << 16
COPIES, LENGTH, REPRESENTED = range(3)
"""The columns of `members`: 1; its words; the words of the collection that it stands for."""
BAG, BAG_SIZE = 1, 48
"""In `bags`, `COPIES` is followed by the ids of the document's chief words. Above each id's 32 bits stands a short
hash of the sentences that hold the word, by which the words of boilerplate are known later."""
MOST_BAGS = 20_000
"""Profiles learn from the bags with the lowest fingerprints."""

_WIDTHS = {"vocabulary": 5, "pairs": 3, "sentences": 1, "members": 3, "usage": 2, "bags": BAG + BAG_SIZE}
_FEWEST_TO_MERGE = 2_000_000


@dataclass(frozen=True, eq=False)
class Counts:
    vocabulary: Table
    """Nouns and adjectives, by id."""
    pairs: Table
    """Adjacent ones, by the first's id in the high half of the key and the second's in the low."""
    sentences: Table
    """The number of documents that hold each sentence, by hash."""
    members: Table
    """The documents counted, by fingerprint."""
    usage: Table
    """All but stop words, by id. Like `bags`, it is counted only for an index."""
    bags: Table
    """By fingerprint."""
    names: Names
    definitions: dict[Definition, int]
    """The number of documents that define an acronym in each way."""

    @classmethod
    def empty(cls) -> Self:
        tables = {
            name: Table(np.zeros(0, np.uint64), np.zeros((0, width), np.int64)) for name, width in _WIDTHS.items()
        }
        return cls(**tables, names=Names(np.zeros(0, np.uint64), Strings.of([])), definitions={})

    @classmethod
    def total(cls, parts: Iterable[Self], workers: int | None = 1) -> Self:
        """The sum of `parts`, which are merged as they come so that memory follows the result."""
        pending: list[Self] = []
        waiting = 0
        for part in parts:
            pending.append(part)
            waiting += part._size
            if waiting > max(_FEWEST_TO_MERGE, 2 * pending[0]._size):
                pending = [cls._merge(pending, workers)]
                waiting = pending[0]._size
        return cls._merge(pending, workers) if pending else cls.empty()

    @classmethod
    def _merge(cls, parts: list[Self], workers: int | None = 1) -> Self:
        if len(parts) == 1:
            return parts[0]
        tables, others = side_by_side(
            lambda: {name: Table.total([getattr(part, name) for part in parts], workers) for name in _WIDTHS},
            lambda: (Names.union([part.names for part in parts]), _add_up([part.definitions for part in parts])),
            workers,
        )
        return cls(**tables, names=others[0], definitions=others[1])

    def __add__(self, other: Self) -> Self:
        return self._merge([self, other])

    def __neg__(self) -> Self:
        tables = {name: Table(table.keys, -table.rows) for name, table in self._tables.items()}
        definitions = {definition: -times for definition, times in self.definitions.items()}
        return type(self)(**tables, names=self.names, definitions=definitions)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Counts):
            return NotImplemented
        own, others = (itertools.chain(*counts._tables.values()) for counts in (self, other))
        return all(map(np.array_equal, own, others, strict=True)) and self.definitions == other.definitions

    def __bool__(self) -> bool:
        return self._size > 0

    @property
    def documents(self) -> int:
        return int(self.members.rows[:, COPIES].sum())

    @property
    def words(self) -> int:
        return int(self.members.rows[:, LENGTH].sum())

    @property
    def _tables(self) -> dict[str, Table]:
        return {name: getattr(self, name) for name in _WIDTHS}

    @property
    def _size(self) -> int:
        return sum(len(table.keys) for table in self._tables.values()) + len(self.definitions)

    def to_bytes(self) -> bytes:
        """A NumPy archive with, for each table, the steps between its keys and its columns; definitions are JSON."""
        names = self.names.of(np.union1d(self.vocabulary.keys, self.usage.keys)).joined().removesuffix(END)
        texts = {"names": names.encode(), "definitions": orjson.dumps(sorted(self.definitions.items()))}
        arrays = {name: np.frombuffer(text, np.uint8) for name, text in texts.items()}
        for name, (keys, rows) in self._tables.items():
            arrays[f"{name}.keys"] = np.diff(keys, prepend=np.uint64(0))
            narrow = np.promote_types(np.int16, np.min_scalar_type(-np.abs(rows).max(initial=0) - 1))
            arrays[f"{name}.columns"] = np.ascontiguousarray(rows.T, narrow)
        archive = io.BytesIO()
        # savez_compressed takes nearly four times as long, to save a twentieth.
        with ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1) as members:
            for name, array in arrays.items():
                with members.open(f"{name}.npy", "w", force_zip64=True) as member:
                    np.save(member, array)
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        with np.load(io.BytesIO(stored)) as arrays:
            tables = {
                name: Table(
                    arrays[f"{name}.keys"].cumsum(), np.ascontiguousarray(arrays[f"{name}.columns"].T, np.int64)
                )
                for name in _WIDTHS
            }
            texts = arrays["names"].tobytes().decode().split(END)
            definitions = {tuple(parts): times for parts, times in orjson.loads(arrays["definitions"].tobytes())}
        ids = np.union1d(tables["vocabulary"].keys, tables["usage"].keys)
        names = Names(ids, Strings.of(texts[: len(ids)]))
        return cls(**tables, names=names, definitions=definitions)


def _add_up(parts: list[dict[Definition, int]]) -> dict[Definition, int]:
    total = dict(parts[0])
    for part in parts[1:]:
        for definition, times in part.items():
            if times := times + total.pop(definition, 0):
                total[definition] = times
    return total
