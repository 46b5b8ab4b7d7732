"""What a phrase stands for, where that is settled by the user's lists or by an acronym's definition."""

from typing import NamedTuple


class Term(NamedTuple):
    identity: str
    phrase: str | None = None
    """How it is shown, if not as the text has it."""
    acronym: str | None = None
    """The acronym that led to it."""
    synonyms: tuple[str, ...] = ()
    """The identities of its whole group."""
    is_blocked: bool = False
    is_kept: bool = False
