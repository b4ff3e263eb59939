"""Reads each node's totals from `kubectl describe node`."""

import re

from lab.amounts import by_value

# "requests" and "limits", each by resource name.
Totals = dict[str, dict[str, str]]

_ROW = re.compile(r"^  (\S+) +(\S+)(?: \(\S+%\))? +(\S+)(?: \(\S+%\))?$", re.M)


def totals_by_node(described: str) -> dict[str, Totals]:
    totals = {}
    for block in re.split(r"^Name: +", described, flags=re.M)[1:]:
        table = block.split("\nAllocated resources:")[1].split("\nEvents:")[0]
        rows = _ROW.findall(table)[2:]
        totals[block.split()[0]] = {
            "requests": {name: request for name, request, _ in rows if by_value(request)},
            "limits": {name: limit for name, _, limit in rows if by_value(limit)},
        }
    return totals
