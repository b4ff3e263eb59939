"""Turns pasted text into objects the way kubectl does, by asking kubectl."""

import json
import re
import tempfile
from pathlib import Path

from lab.cluster import Cluster
from lab.objects import COLLECTIONS, Json

# The objects, or None when kubectl cannot read the text.
Decoded = list[Json] | None

KINDS = COLLECTIONS.keys() - {"Namespace", "Node", "PodDisruptionBudget"}
_DECODE = ("create", "--dry-run=client", "--validate=false", "--output=json")
_UNREADABLE = re.compile(
    r"error parsing|error validating|unable to decode|cannot be handled|^error: (?!resource mapping|no objects)", re.M
)
_SEPARATOR = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "end-of-one-input"}}


def decode(cluster: Cluster, text: str) -> Decoded:
    decoded = cluster.kubectl(*_DECODE, "-f", "-", stdin=text.encode())
    objects, complaint = _objects_in(decoded.stdout), decoded.stderr.decode()
    if not _UNREADABLE.search(complaint) and all(item["kind"] in KINDS for item in objects):
        # Once more with the default, strict validation, part of which happens in the client.
        complaint = cluster.kubectl("create", "--dry-run=server", "-f", "-", stdin=text.encode()).stderr.decode()
    return None if _UNREADABLE.search(complaint) else objects


def decode_many(cluster: Cluster, texts: list[str]) -> list[Decoded]:
    """In one call of kubectl. Strict validation is left to the server."""
    if not texts:
        return []
    with tempfile.TemporaryDirectory(dir=cluster.dir) as folder:
        for index, text in enumerate(texts):
            Path(folder, f"{index:05}-input.yaml").write_bytes(text.encode())
            Path(folder, f"{index:05}-separator.json").write_text(json.dumps(_SEPARATOR))
        decoded = cluster.kubectl(*_DECODE, "-f", folder)
    groups: list[list[Json]] = [[]]
    for item in _objects_in(decoded.stdout):
        if item.get("metadata") == _SEPARATOR["metadata"]:
            groups.append([])
        else:
            groups[-1].append(item)
    if len(groups) != len(texts) + 1:
        raise RuntimeError("kubectl stopped early:\n" + decoded.stderr.decode())
    failed = {int(index) for index in re.findall(r"(\d{5})-input\.yaml", decoded.stderr.decode())}
    return [decode(cluster, text) if index in failed else groups[index] for index, text in enumerate(texts)]


def _objects_in(output: bytes) -> list[Json]:
    decoder, text = json.JSONDecoder(parse_float=_number), output.decode()
    return [decoder.raw_decode(text, start.start())[0] for start in re.finditer(r"^\{", text, re.M)]


def _number(text: str) -> float | str:
    """Keeps kubectl's spelling of a number, because a quantity's format depends on it."""
    return float(text) if repr(float(text)) == text else text
