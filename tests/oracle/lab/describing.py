"""Reads `kubectl describe node`."""

import re

from lab.amounts import by_value
from lab.cases import Unanswerable
from lab.objects import Json

# "requests" and "limits", each by resource name.
Totals = dict[str, dict[str, str]]

_ROW = re.compile(r"^  (\S+) +(\S+)(?: \(\S+%\))? +(\S+)(?: \(\S+%\))?$", re.M)


def totals_by_node(described: str) -> dict[str, Totals]:
    totals = {}
    for node, block in _blocks(described).items():
        table = block.split("\nAllocated resources:")[1].split("\nEvents:")[0]
        rows = _ROW.findall(table)[2:]
        totals[node] = {
            "requests": {name: request for name, request, _ in rows if by_value(request)},
            "limits": {name: limit for name, _, limit in rows if by_value(limit)},
        }
    return totals


def nodes(described: str) -> list[Json]:
    return [_node(name, block) for name, block in _blocks(described).items()]


def pods_by_node(described: str) -> dict[str, list[tuple[str, str]]]:
    """The namespace and name of each unfinished pod."""
    return {
        node: [(row.split()[0], row.split()[1]) for row in _section(block, "Non-terminated Pods")[3:]]
        for node, block in _blocks(described).items()
    }


def _blocks(described: str) -> dict[str, str]:
    """By node. Descriptions of other kinds are passed over."""
    blocks = re.split(r"^Name: +", described, flags=re.M)[1:]
    return {block.split()[0]: block for block in blocks if "\nAllocated resources:" in block}


def _section(block: str, title: str) -> list[str]:
    """The rest of the title's line, and the indented lines below it."""
    found = re.search(rf"^{title}:(.*(?:\n .*)*)", block, re.M)
    if not found:
        raise Unanswerable(f"the description of {block.split()[0]} has no {title}")
    return [line.strip() for line in found[1].split("\n") if line.strip() not in ("", "<none>")]


def _node(name: str, block: str) -> Json:
    labels = dict(line.split("=", 1) for line in _section(block, "Labels"))
    spec = {
        "taints": [_taint(line) for line in _section(block, "Taints")],
        "unschedulable": _section(block, "Unschedulable") == ["true"],
    }
    status = {
        title.lower(): dict(re.split(r": +", line) for line in _section(block, title))
        for title in ("Capacity", "Allocatable")
    }
    metadata = {"name": name, "labels": labels}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "spec": spec, "status": status}


def _taint(text: str) -> Json:
    pair, _, effect = text.partition(":")
    key, _, value = pair.partition("=")
    return {"key": key, "value": value, "effect": effect}
