"""Sends one object to the API server and sorts out its reply."""

import copy
import json
import re
from typing import NamedTuple

from lab.cluster import Cluster
from lab.objects import Json

# LimitRanger joins its complaints with ", ", which each complaint may contain as well.
_NEXT_COMPLAINT = re.compile(r", (?=minimum |maximum |\S+ max limit to request ratio )")


class Unreadable(Exception):
    """The API server could not decode the object."""


class Outcome(NamedTuple):
    stored: Json | None
    errors: list[str]
    warnings: list[str]


def create(cluster: Cluster, path: str, item: Json, dry_run: bool = False) -> Outcome:
    body = copy.deepcopy(item)
    body.get("metadata", {}).pop("namespace", None)
    # A quantity is parsed without undoing JSON's \u escapes, and kubectl writes none. Labelling the
    # body as YAML has the server undo them first.
    is_escaped = "\x7f" < max(json.dumps(body, ensure_ascii=False)) <= "\uffff"
    query = "fieldValidation=Strict" + "&dryRun=All" * dry_run
    reply = cluster.request("POST", f"{path}?{query}", body, "application/yaml" if is_escaped else None)
    if reply.status == 400:
        raise Unreadable
    warnings = sorted({json.loads(header.split(" ", 2)[2]) for header in reply.warnings})
    return Outcome(reply.body, [], warnings) if reply.status == 201 else Outcome(None, _causes(reply.body), warnings)


def _causes(status: Json) -> list[str]:
    if status.get("reason") == "Invalid":
        return sorted({f"{cause['field']}: {cause['message']}" for cause in status["details"]["causes"]})
    text = status["message"].split("is forbidden: ", 1)[-1]
    if text.startswith("[") and text.endswith("]"):
        return sorted(set(_NEXT_COMPLAINT.split(text[1:-1])))
    return [text]
