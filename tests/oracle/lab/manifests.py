"""YAML to objects and back, for the suites that are not about decoding."""

import json
from collections.abc import Collection

import yaml

from lab.cases import Unanswerable
from lab.objects import Json, name_of


class _Loader(yaml.SafeLoader):
    """Leaves timestamps as text."""


_Loader.add_constructor("tag:yaml.org,2002:timestamp", lambda _, scalar: scalar.value)


def parse(text: str, kinds: Collection[str]) -> list[Json]:
    try:
        documents = [document for document in yaml.load_all(text, _Loader) if document]
        objects = [item for each in documents for item in (each["items"] if each["kind"] == "List" else [each])]
        others = {item["kind"] for item in objects} - set(kinds)
    except (yaml.YAMLError, KeyError, TypeError) as error:
        raise Unanswerable(f"these are not Kubernetes objects: {error}") from error
    if others:
        raise Unanswerable(f"this suite takes {', '.join(sorted(kinds))}, not {', '.join(sorted(others))}")
    for item in objects:
        if not item["kind"].endswith("Configuration") and not (item.get("metadata") and name_of(item)):
            raise Unanswerable(f"a {item['kind']} has no name")
        if item["kind"] == "Pod" and not (item.get("spec") or {}).get("containers"):
            raise Unanswerable(f"the Pod {name_of(item)} has no containers")
    return objects


def render(objects: list[Json]) -> str:
    # The round trip unshares values, which would otherwise be written as anchors.
    return yaml.safe_dump_all(json.loads(json.dumps(objects)), sort_keys=False, width=200)
