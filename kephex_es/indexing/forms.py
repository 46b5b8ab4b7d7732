"""One facet value for all the forms of a phrase."""

from collections.abc import Callable, Iterable, Iterator
from itertools import batched, groupby, pairwise
from operator import itemgetter
from typing import NamedTuple, Self

import numpy as np

from kephex_es.analysis.kernels import SPREAD, Array
from kephex_es.analysis.strings import Strings
from kephex_es.pipeline import Spool, ordered_map

KEYS_A_LOOKUP = 10_000
DOCUMENTS_A_BOX = 20_000
_BYTES_HELD = 1 << 16
"""For each box, before they go to disk."""

Lookup = Callable[[Iterable[str]], dict[str, str]]


class Votes(NamedTuple):
    """Identities, each with the form in which a document has it, sorted so that the ballot has only to cut them up."""

    text: bytes
    """Key and form by turns, as `Strings.joined` gives them."""
    shares: Array
    """For each vote the top of its key's hash, in rising order."""
    starts: Array
    """Where in `text` each begins, and where the last ends."""

    @classmethod
    def of(cls, keys: Strings, forms: Strings, hashes: Array, chosen: Array) -> Self:
        """The `chosen` ones of `keys`, which have these `hashes`."""
        shares = (hashes[chosen] * SPREAD >> np.uint64(48)).astype(np.uint16)
        order = np.argsort(shares, kind="stable")
        both = np.stack([chosen[order], chosen[order] + len(hashes)], axis=1).ravel()
        text = Strings.chain([keys, forms]).take(both).joined().encode()
        ends = np.flatnonzero(np.frombuffer(text, np.uint8) == 0)[1::2] + 1
        return cls(text, shares[order], np.append(0, ends))


class Ballot:
    """The forms in which a run's documents use their phrases.

    They are many, so they wait on disk, in boxes that each fit in memory and hold all the votes on their phrases.
    """

    def __init__(self, documents: int) -> None:
        boxes = range(1 + documents // DOCUMENTS_A_BOX)
        self._spool = Spool[bytearray]()
        self._held = [bytearray() for _ in boxes]
        self._spooled: list[list[int]] = [[] for _ in boxes]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._spool.__exit__()

    def cast(self, votes: Votes) -> None:
        boxes = votes.shares.astype(np.int64) * len(self._held) >> 16
        filled, firsts = np.unique(boxes, return_index=True)
        cuts = votes.starts[np.append(firsts, len(boxes))].tolist()
        for box, (start, end) in zip(filled.tolist(), pairwise(cuts), strict=True):
            self._held[box] += votes.text[start:end]
            if len(self._held[box]) > _BYTES_HELD:
                self._spooled[box].append(self._spool.append(self._held[box]))
                self._held[box] = bytearray()

    def corrections(self, stored: Lookup | None, workers: int | None = None) -> dict[str, str]:
        """The form to show for each identity that some document has in another form.

        It is the one that is `stored` already, or else the commonest.
        """
        corrections = {}
        for tally in ordered_map(lambda box: dict(self._count(box, bool(stored))), range(len(self._held)), workers):
            settled = dict(_look_up(stored, tally)) if stored else {}
            for key, counts in tally.items():
                winner = settled.get(key) or _commonest(counts)
                if len(counts) > 1 or winner not in counts:
                    corrections[key] = winner
        return corrections

    def _count(self, box: int, all_phrases: bool) -> Iterator[tuple[str, dict[str, int]]]:
        """The votes for each form of the box's phrases: of all, or of those with several."""
        texts = Strings.split(b"".join([*map(self._spool.__getitem__, self._spooled[box]), self._held[box]]).decode())
        keys, forms = texts.hashes().reshape(-1, 2).T
        pairs = keys * SPREAD + forms
        _, alike, counts = np.unique(pairs, return_inverse=True, return_counts=True)
        votes = np.empty_like(counts)
        votes[alike] = np.arange(len(alike))  # any of those alike; asking for the first would take a slower sort
        _, phrase, rivals = np.unique(keys[votes], return_inverse=True, return_counts=True)
        chosen = np.flatnonzero((rivals[phrase] > 1) | all_phrases)
        chosen = chosen[np.argsort(phrase[chosen])]
        named = (texts.take(2 * votes[chosen] + part).texts() for part in (0, 1))
        for key, own in groupby(zip(*named, counts[chosen].tolist(), strict=True), itemgetter(0)):
            yield key, {form: count for _, form, count in own}


def _look_up(stored: Lookup, keys: Iterable[str]) -> Iterator[tuple[str, str]]:
    for some in batched(keys, KEYS_A_LOOKUP):
        yield from stored(some).items()


def _commonest(counts: dict[str, int]) -> str:
    """A tie goes to the form with the fewest capitals, and then to the shortest."""
    most = max(counts.values())
    leaders = [form for form, count in counts.items() if count == most]
    if len(leaders) == 1:
        return leaders[0]
    return min(leaders, key=lambda form: (sum(map(str.isupper, form)), len(form), form))
