"""Polling with a deadline."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")


def wait_for(what: str, probe: Callable[[], T | None], seconds: float = 120, longest_pause: float = 0.1) -> T:
    """Return the first truthy answer of the probe."""
    deadline, pause = time.monotonic() + seconds, longest_pause / 50
    while not (found := probe()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(pause)
        pause = min(pause * 1.5, longest_pause)
    return found
