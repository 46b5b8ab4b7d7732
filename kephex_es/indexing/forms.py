"""One facet value for all the forms of a phrase."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Self

import orjson

from kephex_es.errors import KephexError

KEYS_A_LOOKUP = 10_000

Lookup = Callable[[list[str]], dict[str, str]]


class Ballot:
    """The forms in which a run's documents use their phrases. They are many, so they are tallied on disk."""

    def __enter__(self) -> Self:
        self._votes = sqlite3.connect("")  # a file without a name, which goes however the process ends
        self._votes.execute("CREATE TABLE votes (key TEXT, form TEXT)")
        return self

    def __exit__(self, *exception: object) -> None:
        self._votes.close()

    def cast(self, votes: Iterable[tuple[str, str]]) -> None:
        with _disk_errors():
            self._votes.executemany("INSERT INTO votes VALUES (?, ?)", votes)

    def corrections(self, stored: Lookup | None) -> dict[str, str]:
        """The form to show for each identity that some document has in another form.

        It is the one that is `stored` already, or else the commonest.
        """
        contested = "" if stored else "HAVING min(form) <> max(form)"
        corrections = {}
        with _disk_errors():
            tally = self._votes.execute(f"SELECT key, json_group_array(form) FROM votes GROUP BY key {contested}")
            while rows := tally.fetchmany(KEYS_A_LOOKUP):
                settled = stored([key for key, _ in rows]) if stored else {}
                for key, listed in rows:
                    forms = orjson.loads(listed)
                    winner = settled.get(key) or _commonest(forms)
                    if forms.count(winner) < len(forms):
                        corrections[key] = winner
        return corrections


def _commonest(forms: list[str]) -> str:
    """A tie goes to the form with the fewest capitals, and then to the shortest."""
    if len(forms) == 1:
        return forms[0]
    counts = Counter(forms)
    return min(counts, key=lambda form: (-counts[form], sum(map(str.isupper, form)), len(form), form))


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.OperationalError as error:
        raise KephexError(f"Cannot write working data: {error}. Set TMPDIR to a disk with more room.") from error
