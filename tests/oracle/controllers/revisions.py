"""How far a Deployment or a StatefulSet has come with its newest template."""

from typing import NamedTuple

from controllers import manager
from lab.cases import Unanswerable
from lab.cluster import Cluster
from lab.objects import Json, name_of, namespace_of, node_of, path_of

KINDS = ("Deployment", "StatefulSet")
_REVISION = "deployment.kubernetes.io/revision"


class Progress(NamedTuple):
    replicas: int
    # Pods of the newest template that have a node.
    updated: int
    completes: bool


def require_traceable(workload: Json) -> None:
    if workload["kind"] not in KINDS:
        raise Unanswerable(f"it follows a Deployment or a StatefulSet, and {name_of(workload)} is a {workload['kind']}")
    if workload.get("spec", {}).get("volumeClaimTemplates"):
        raise Unanswerable(f"nothing here would provision the volumes of {name_of(workload)}")


def progress(cluster: Cluster, workload: Json, pods: list[Json]) -> Progress:
    stored = cluster.call("GET", path_of(workload))
    own = manager.pods_of(stored, namespace_of(stored), pods)
    label, value = _newest_label(cluster, stored)
    updated = sum(pod["metadata"]["labels"].get(label) == value for pod in own if node_of(pod))
    replicas = stored["spec"]["replicas"]
    return Progress(replicas, updated, completes=updated == len(own) == replicas)


def _newest_label(cluster: Cluster, workload: Json) -> tuple[str, str]:
    """The label that the controller gives to pods of the newest template."""
    if workload["kind"] == "StatefulSet":
        return "controller-revision-hash", workload["status"]["updateRevision"]
    if workload["spec"].get("paused"):
        raise Unanswerable(f"{name_of(workload)} is paused")
    own = [item for item in cluster.everywhere("ReplicaSet") if _is_owned(item, workload)]
    newest = max(own, key=lambda item: int(item["metadata"]["annotations"][_REVISION]))
    return "pod-template-hash", newest["metadata"]["labels"]["pod-template-hash"]


def _is_owned(item: Json, owner: Json) -> bool:
    return any(each["uid"] == owner["metadata"]["uid"] for each in item["metadata"].get("ownerReferences", []))
