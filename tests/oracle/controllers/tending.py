"""Stands in for the kubelets."""

from lab.cluster import Cluster
from lab.objects import Json, node_of, path_of

READY = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}


def mark_ready(cluster: Cluster, pod: Json) -> None:
    """With or without a node."""
    if pod["status"]["phase"] == "Pending":
        cluster.request("PATCH", path_of(pod) + "/status", READY)


def run_on_node(cluster: Cluster, pod: Json) -> None:
    """A pod starts once it is bound, and ends once it is deleted."""
    if "deletionTimestamp" in pod["metadata"]:
        # A StatefulSet gives the next pod the same name.
        options = {"gracePeriodSeconds": 0, "preconditions": {"uid": pod["metadata"]["uid"]}}
        cluster.request("DELETE", path_of(pod), options)
    elif node_of(pod):
        mark_ready(cluster, pod)
