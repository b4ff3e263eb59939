"""Says where two answers differ."""

import json
from collections.abc import Iterator
from typing import Any


def differences(stored: Any, seen: Any, path: str = "") -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(seen, dict):
        for key in stored | seen:
            yield from differences(stored.get(key), seen.get(key), f"{path}.{key}")
    elif isinstance(stored, list) and isinstance(seen, list) and len(stored) == len(seen):
        for index, (one, other) in enumerate(zip(stored, seen, strict=True)):
            yield from differences(one, other, f"{path}[{index}]")
    elif stored != seen:
        yield f"{path}: stored {json.dumps(stored)}, seen {json.dumps(seen)}"
