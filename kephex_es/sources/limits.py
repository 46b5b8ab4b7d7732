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
    """One record cannot be used. It becomes a `Reject`, and reading goes on."""


def too_large() -> BadRecordError:
    return BadRecordError(f"larger than the limit of {RECORD_SIZE // MEGABYTE} MB a record; split it")


def too_deep() -> BadRecordError:
    return BadRecordError(f"nested deeper than the limit of {NESTING} levels")


def check_expansion(packed: int, unpacked: int) -> None:
    if unpacked > EXPANSION_ALLOWANCE and unpacked > packed * EXPANSION:
        raise BadRecordError(
            f"expands to over {EXPANSION} times its size, which is the limit; if you trust it, unpack it first"
        )
