"""Waiting between attempts."""

import random
import time
from collections.abc import Callable

FIRST_PAUSE = 0.05
LONGEST_PAUSE = 4.0


class Backoff:
    """Pauses that double, with jitter so that clients drift apart."""

    def __init__(self, sleep: Callable[[float], object] = time.sleep) -> None:
        self._sleep = sleep
        self.reset()

    def reset(self) -> None:
        """Start afresh, because something has succeeded."""
        self._pause = FIRST_PAUSE
        self._first_failure: float | None = None

    @property
    def waited(self) -> float:
        return 0.0 if self._first_failure is None else time.monotonic() - self._first_failure

    def wait(self, patience: float) -> bool:
        """Pause before another attempt, or return False if the first failure was over `patience` seconds ago."""
        if (left := patience - self.waited) <= 0:
            return False
        self._first_failure = self._first_failure or time.monotonic()
        self._sleep(min(self._pause * random.uniform(0.5, 1), left))
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
        return True
