"""How large and how deep input may be, and the failure of a single record."""

MEGABYTE = 1 << 20

RECORD_SIZE = 64 * MEGABYTE
"""Characters in one line, row or text file. Engines refuse requests over 100 MB."""
NESTING = 100
ID_BYTES = 512
"""The engines' own limit."""
EXPANSION = 500
EXPANSION_ALLOWANCE = 128 * MEGABYTE
"""Compressed data may grow to this size whatever its ratio."""


class BadRecordError(Exception):
    """A record or a file cannot be used. The message goes after its origin, in a `Reject` or a `SourceError`."""


FAILURES = (BadRecordError, OSError, UnicodeError)
"""What reading a bad file raises."""


def too_large() -> BadRecordError:
    return BadRecordError(f"larger than the limit of {RECORD_SIZE // MEGABYTE} MB a record; split it")


def too_deep() -> BadRecordError:
    return BadRecordError(f"nested deeper than the limit of {NESTING} levels")


def check_size(size: int) -> None:
    if size > RECORD_SIZE:
        raise too_large()


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > EXPANSION_ALLOWANCE and unpacked > packed * EXPANSION:
        raise BadRecordError(
            f"expands to over {EXPANSION} times its size, which is the limit; if you trust it, unpack it first"
        )
