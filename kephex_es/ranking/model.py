"""What `blend` has learned, and the file that holds it."""

import io
import zipfile
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy as np

from kephex_es.corpus.table import Table
from kephex_es.errors import UsageError
from kephex_es.ranking.network import WIDTHS, Network
from kephex_es.ranking.priors import Priors
from kephex_es.ranking.signals import SIGNALS

SHIPPED = Path(__file__).with_name("blend.npz")
FORMAT = 1


@dataclass(frozen=True)
class Model:
    network: Network
    labels: Table
    """The counts behind `priors`. Those of a user's model come on top of the shipped model's."""
    is_shipped: bool = False

    @cached_property
    def priors(self) -> Priors:
        return Priors.of(self.labels if self.is_shipped else Table.total([load(None).labels, self.labels]))

    def to_bytes(self) -> bytes:
        archive = io.BytesIO()
        labels: dict[str, Any] = {"keys": self.labels.keys, "labels": self.labels.rows.astype(np.int32)}
        np.savez_compressed(archive, format=FORMAT, signals=SIGNALS, **labels, **self.network._asdict())
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, stored: bytes) -> Self:
        """Inputs are matched by name, so a model keeps working when later releases compute more signals."""
        try:
            with np.load(io.BytesIO(stored)) as arrays:
                is_known = arrays["format"] <= FORMAT and set(names := arrays["signals"].tolist()) <= set(SIGNALS)
                if is_known:
                    first, second, output = (np.ascontiguousarray(arrays[name], np.float32) for name in Network._fields)
                    labels = Table(arrays["keys"], arrays["labels"].astype(np.int64))
                    shapes = [(size + 1, following) for size, following in pairwise([len(names), *WIDTHS, 1])]
                    if [first.shape, second.shape, output.shape] != shapes:
                        raise ValueError("The layers do not fit each other.")
        except (ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
            raise UsageError("The model is not a file that `kephex train` made.") from error
        if not is_known:
            raise UsageError("The model was made by a newer release. Upgrade kephex-es.")
        by_signal = np.zeros((len(SIGNALS) + 1, first.shape[1]), np.float32)
        by_signal[[*map(SIGNALS.index, names), -1]] = first
        return cls(Network(by_signal, second, output), labels)


_shipped = lru_cache(1)(lambda: replace(Model.from_bytes(SHIPPED.read_bytes()), is_shipped=True))
_given = lru_cache(4)(Model.from_bytes)


def load(stored: bytes | None) -> Model:
    """The model in `Settings.model`, or else the shipped one."""
    return _shipped() if stored is None else _given(stored)
