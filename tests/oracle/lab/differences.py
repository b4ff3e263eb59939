"""Says where two answers differ."""

import json
import re
from collections.abc import Iterator
from typing import Any

from lab.amounts import by_value

# A pod's total comes from kubectl or from the scheduler's metrics, which spell it differently.
_TOTAL = re.compile(r"\.workloads\[\d+\]\.(requests|limits)\.")


def differences(stored: Any, seen: Any, path: str = "") -> Iterator[str]:
    if isinstance(stored, dict) and isinstance(seen, dict):
        for key in stored | seen:
            yield from differences(stored.get(key), seen.get(key), f"{path}.{key}")
    elif isinstance(stored, list) and isinstance(seen, list) and len(stored) == len(seen):
        for index, (one, other) in enumerate(zip(stored, seen, strict=True)):
            yield from differences(one, other, f"{path}[{index}]")
    elif stored != seen and not (_TOTAL.match(path) and by_value(stored) == by_value(seen)):
        yield f"{path}: stored {json.dumps(stored)}, seen {json.dumps(seen)}"
