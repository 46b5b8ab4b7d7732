"""An input's bytes, unpacked and ready for the reader of its format."""

import bz2
import codecs
import gzip
import io
import lzma
import re
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator
from compression import zstd
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path
from typing import IO, Any

from kephex_es.pipeline.reporting import Notify
from kephex_es.sources import limits
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.options import ReadOptions

BLOCK = 1 << 16
PACKED_SUFFIXES = (".gz", ".gzip", ".bz2", ".xz", ".zst", ".zstd")

_UNPACKERS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"BZh[1-9](1AY&SY|\x17rE8P)": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": zstd.open,
}
_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8-sig",
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_UNDECODED = re.compile("[\udc80-\udcff]")


@dataclass
class Input:
    """One file or stream, which can be read once."""

    name: str
    head: bytes
    """Its first bytes, which `stream` gives too."""
    stream: IO[bytes]
    options: ReadOptions
    notify: Notify
    path: Path | None = None
    """Where the same bytes lie on disk, if they do."""

    @property
    def encoding(self) -> str:
        marked = (name for mark, name in _BYTE_ORDER_MARKS.items() if self.head.startswith(mark))
        return next(marked, self.options.encoding or "utf-8")

    @cached_property
    def opening(self) -> str:
        """The first characters, for telling formats apart."""
        return self.head.decode(self.encoding, "replace").replace("\r\n", "\n").replace("\r", "\n")

    @property
    def is_binary(self) -> bool:
        return self.opening.count("\0", 0, 2_000) > min(len(self.opening), 2_000) // 500 + 1

    def text(self) -> IO[str]:
        """Bytes that do not fit the encoding come through as surrogates, for `check_decoded` to find."""
        if self.is_binary:
            raise BadRecordError("it is not text, unless its encoding must be named, as in --encoding utf-16-le")
        return io.TextIOWrapper(self.stream, self.encoding, "surrogateescape")

    def check_decoded(self, text: str) -> None:
        if not text.isascii() and (found := _UNDECODED.search(text)):
            before = text[max(0, found.start() - 20) : found.start()]
            raise BadRecordError(
                f"not {self.encoding.removesuffix('-sig').upper()} text (byte 0x{ord(found[0]) & 0xFF:02X} after "
                f"{before!r}); name its encoding, as in --encoding cp1252"
            )

    def whole_text(self) -> str:
        text = self.text().read(limits.RECORD_SIZE + 1)
        limits.check_size(len(text))
        self.check_decoded(text)
        return text

    def lines(self) -> Iterator[str]:
        """A line past the size limit is cut off one character after it, so that it is never held whole."""
        limit = limits.RECORD_SIZE
        lines = iter(partial(self.text().readline, limit + 1), "")
        for line in lines:
            yield line
            if len(line) > limit and line[-1] != "\n":
                next((rest for rest in lines if rest[-1] == "\n"), None)

    @contextmanager
    def seekable(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") if self.path else tempfile.TemporaryFile(prefix="kephex-") as file:
            if not self.path:
                shutil.copyfileobj(self.stream, file)
                file.seek(0)
            yield file


def open_input(name: str, file: IO[bytes], options: ReadOptions, notify: Notify, path: Path | None = None) -> Input:
    """Compression is known by its first bytes, since standard input has no name and names can lie."""
    head, rest = file.read(BLOCK), blocks(file)
    for magic, unpacker in _UNPACKERS.items():
        if re.match(magic, head):
            rest = _unpacked(unpacker, Joined(chain([head], rest)))
            head, path = next(rest, b""), None
            break
    return Input(name, head, io.BufferedReader(Joined(chain([head], rest)), BLOCK), options, notify, path)


def blocks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, BLOCK), b"")


class Joined(io.RawIOBase):
    """Blocks of bytes as one stream."""

    def __init__(self, parts: Iterable[bytes]) -> None:
        self._parts = filter(None, parts)
        self._rest = memoryview(b"")
        self.consumed = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        rest = self._rest or memoryview(next(self._parts, b""))
        size = min(len(buffer), len(rest))
        buffer[:size], self._rest = rest[:size], rest[size:]
        self.consumed += size
        return size


def _unpacked(unpacker: Callable[[IO[bytes]], Any], packed: Joined) -> Iterator[bytes]:
    """Data that expands suspiciously is held back until it proves harmless, so no time goes on parsing a bomb."""
    size = 0
    held: list[bytes] = []
    with unpacker(io.BufferedReader(packed)) as file:
        try:
            for block in blocks(file):
                size += len(block)
                limits.check_expansion(packed.consumed, size)
                held.append(block)
                if size <= packed.consumed * limits.EXPANSION:
                    yield from held
                    held.clear()
            yield from held
        except BadRecordError:
            raise
        except Exception as error:  # each library has its own, and they share no base
            raise BadRecordError(f"its compressed data is damaged or cut short ({error})") from error
