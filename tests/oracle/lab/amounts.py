"""Values of quantities, to compare, to batch by, and to add up what Kubernetes has counted."""

import re
from decimal import Decimal


def by_value(quantity: object) -> Decimal:
    match = re.fullmatch(r"(.*?[\d.])([KMGTPE]i|[numkMGTPE])?", str(quantity))
    if match is None:
        return Decimal(0)
    number, suffix = Decimal(match[1]), match[2] or " "
    if suffix.endswith("i"):
        return number * Decimal(1024) ** ("KMGTPE".index(suffix[0]) + 1)
    return number * Decimal(1000) ** ("num kMGTPE".index(suffix) - 3)


def agree(left: dict[str, str], right: dict[str, str]) -> bool:
    """Equal as far as floating-point metrics can tell."""
    pairs = ((by_value(left.get(name, "0")), by_value(right.get(name, "0"))) for name in {*left, *right})
    return all(abs(a - b) <= abs(a) * Decimal("1e-14") for a, b in pairs)
