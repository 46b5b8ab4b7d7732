"""Accounting for what a folder, an archive or a workbook holds besides documents."""

from collections import Counter, defaultdict

from kephex_es.pipeline.reporting import Notify

_MOST_NAMED = 50


class Skipped:
    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._names: defaultdict[str, list[str]] = defaultdict(list)

    def add(self, name: str, reason: str) -> None:
        self._counts[reason] += 1
        if self._counts[reason] <= _MOST_NAMED:
            self._names[reason].append(name)

    def report(self, notify: Notify) -> None:
        for reason, count in self._counts.items():
            notify(f"Skipped {count:,} ({reason}): {listing(self._names[reason], count)}")


def listing(first: list[str], total: int) -> str:
    return ", ".join(first) + (f" and {total - len(first):,} more" if total > len(first) else "")


def is_hidden(name: str) -> bool:
    """Dot files, the lock files of open Office documents, and what macOS adds to archives."""
    return name.startswith((".", "~$", "__MACOSX"))
