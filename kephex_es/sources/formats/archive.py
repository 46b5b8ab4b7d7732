"""Zip and tar archives, whose files are read without being written to disk."""

import lzma
import posixpath
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO, Any

from kephex_es.sources import limits
from kephex_es.sources.limits import BadRecordError
from kephex_es.sources.streams import Input

FAILURES = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError)
_ENCRYPTED = 1


def members(source: Input) -> Iterator[tuple[str, Callable[[], Any]]]:
    """Each file's name, and a function that opens it."""
    try:
        if source.head.startswith(b"PK"):
            with source.seekable() as file, checked_zip(file) as zipped:
                for entry in zipped.infolist():
                    if not entry.is_dir():
                        yield _inside(entry.filename), partial(_open, zipped, entry)
        else:
            with tarfile.open(fileobj=source.stream, mode="r|") as tar:
                for member in tar:
                    if member.issparse():
                        limits.check_expansion(0, member.size)
                    if member.isfile():
                        yield _inside(member.name), partial(tar.extractfile, member)
    except FAILURES as error:
        raise BadRecordError(f"not an archive, or a damaged one ({error})") from error


def checked_zip(file: IO[bytes]) -> zipfile.ZipFile:
    zipped = zipfile.ZipFile(file)
    limits.check_expansion(file.seek(0, 2), sum(entry.file_size for entry in zipped.infolist()))
    file.seek(0)
    return zipped


def _open(zipped: zipfile.ZipFile, entry: zipfile.ZipInfo) -> IO[bytes]:
    if entry.flag_bits & _ENCRYPTED:
        raise BadRecordError("locked with a password; unpack the archive first")
    return zipped.open(entry)


def _inside(name: str) -> str:
    """`name` without the ``..`` that would give it the id of a file outside the archive."""
    return posixpath.normpath("/" + name.replace("\\", "/")).lstrip("/")
