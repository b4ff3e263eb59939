"""Commands, progress and patience in a slow machine."""

import contextlib
import subprocess
import time
from collections.abc import Callable
from typing import Any, TypeVar

from lab import waiting
from lab.cluster import Cluster, Reply

T = TypeVar("T")


def log(message: str) -> None:
    """Goes to the console, which the host keeps in a file."""
    print(f"{time.monotonic():.0f}s {message}", flush=True)


def shell(command: str, check: bool = True) -> str:
    done = subprocess.run(command, shell=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False)
    if check and done.returncode:
        raise RuntimeError(f"{command}: {done.stdout}")
    return done.stdout


def wait_for(what: str, probe: Callable[[], T | None]) -> T:
    def tolerant() -> T | None:
        with contextlib.suppress(OSError):
            return probe()
        return None

    log(f"waiting for {what}")
    return waiting.wait_for(what, tolerant, 600, longest_pause=1)


def api(cluster: Cluster, method: str, path: str, body: Any = None) -> Reply:
    """Tries again, because a busy server can time out, and it drops idle connections."""
    for _ in range(4):
        with contextlib.suppress(OSError):
            return cluster.request(method, path, body)
    return cluster.request(method, path, body)
