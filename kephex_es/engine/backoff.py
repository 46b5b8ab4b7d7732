"""Waiting between attempts."""

import random
import time
from collections.abc import Callable

FIRST_PAUSE = 0.05
LONGEST_PAUSE = 4.0


class Backoff:
    """Pauses that double, with jitter so that clients drift apart, until `patience` seconds have passed."""

    def __init__(self, patience: float, sleep: Callable[[float], object] = time.sleep) -> None:
        self._patience = patience
        self._sleep = sleep
        self.reset()

    def reset(self) -> None:
        """Start afresh, because something has succeeded."""
        self._pause = FIRST_PAUSE
        self._deadline: float | None = None

    def wait(self) -> bool:
        """Pause before another attempt, or return False if it is time to give up."""
        now = time.monotonic()
        if self._deadline is None:
            self._deadline = now + self._patience
        if now >= self._deadline:
            return False
        self._sleep(min(self._pause * random.uniform(0.5, 1), self._deadline - now))
        self._pause = min(2 * self._pause, LONGEST_PAUSE)
        return True
