"""A process that compiles the kernels of ranking and profiles, while a first run compiles those of analysis."""

import os
from threading import Thread

import numpy as np

from kephex_es.analysis.batch import Batch, Forms, Tokens, Words
from kephex_es.analysis.strings import Strings
from kephex_es.annotation import TOP, Annotator
from kephex_es.corpus import Corpus, Counts
from kephex_es.languages.catalogue import ENGLISH
from kephex_es.ranking import rank
from kephex_es.settings import Settings


def blank() -> Batch:
    """What `analyse` makes of an empty document, without its kernels."""
    numbers, marks, empty = np.zeros(0, np.int32), np.zeros(0, np.uint8), Strings.of([""])
    flags = np.zeros(1, np.uint16)
    return Batch(
        Tokens(np.zeros((1, 3), np.int64), numbers, numbers, marks, marks, marks, numbers, numbers),
        Forms(*empty, flags),
        Words(np.zeros(1, np.uint64), np.ones(1, np.uint64), np.zeros(1, np.uint32), np.zeros(1, np.uint8), flags),
        empty,
        [ENGLISH],
        np.zeros(1, np.int64),
        np.zeros(1, np.uint64),
    )


def main() -> None:
    """In the order in which the first run will come to them."""
    counts, settings = Counts.empty(), Settings()
    ranked = rank(blank(), Corpus(counts, settings), settings, TOP)
    Annotator(counts, settings).annotations(ranked)


def _end_with_parent() -> None:
    """Standard input closes when the parent ends, even if it is killed."""
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    Thread(target=_end_with_parent, daemon=True).start()
    main()
