"""Puts objects into a cluster as they stood in another, status included."""

from typing import Any

from lab.cluster import Cluster
from lab.objects import Json, collection_of, path_of

SERVER_METADATA = {
    "uid",
    "resourceVersion",
    "generation",
    "creationTimestamp",
    "deletionTimestamp",
    "deletionGracePeriodSeconds",
    "managedFields",
    "finalizers",
}


def create(cluster: Cluster, item: Json) -> Any:
    """Of all kinds, only a Node keeps the status that it is created with."""
    metadata = {key: value for key, value in item["metadata"].items() if key not in SERVER_METADATA}
    return cluster.call("POST", collection_of(item) + "?fieldValidation=Strict", item | {"metadata": metadata})


def set_status(cluster: Cluster, item: Json, stored: Json) -> Any:
    if not item.get("status"):
        return stored
    return cluster.call("PATCH", path_of(item) + "/status", {"status": item["status"]})


def create_bound(cluster: Cluster, pod: Json) -> Any:
    # With a grace period and no kubelet, a deleted pod stays terminating. A quota counts it until the period ends.
    grace = pod["metadata"].get("deletionGracePeriodSeconds") or 30
    stored = create(cluster, pod | {"spec": pod["spec"] | {"terminationGracePeriodSeconds": grace}})
    if "deletionTimestamp" in pod["metadata"]:
        stored = cluster.call("DELETE", path_of(pod))
    return set_status(cluster, pod, stored)
