"""How many replicas of a Deployment pass its quota, and whether a restart of it completes."""

import time
from collections.abc import Iterator
from dataclasses import replace

from controllers import manager
from lab.cases import Answer, Case, Unanswerable
from lab.cluster import Cluster
from lab.manifests import parse
from lab.objects import Json, collection, name_of, namespace_of, of_kind
from lab.releases import Release

KINDS = ("LimitRange", "ResourceQuota", "Deployment")
RESTART = {"spec": {"template": {"metadata": {"annotations": {"restarted": "yes"}}}}}


def observe(release: Release, cases: list[Case]) -> Iterator[Answer]:
    """All cases run at once, each in its own namespace."""
    with Cluster(release.binaries()) as cluster:
        manager.start(cluster)
        started: dict[str, tuple[Case, Json]] = {}
        for index, case in enumerate(cases):
            try:
                started[f"case-{index}"] = case, _start(cluster, f"case-{index}", case)
            except Unanswerable as error:
                yield case, error
        before = manager.settle(cluster, 10, mark_ready=True)
        for namespace, (_, deployment) in started.items():
            cluster.call("PATCH", f"{collection('Deployment', namespace)}/{name_of(deployment)}", RESTART)
        after = _run_to_the_end(cluster)
    for namespace, (case, deployment) in started.items():
        old, new = (manager.pods_of(deployment, namespace, pods) for pods in (before, after))
        replaced = sum("restarted" in pod["metadata"].get("annotations", {}) for pod in new)
        workload = {
            "name": name_of(deployment),
            "admission": {"admittedReplicas": len(old)},
            "rollout": {"completes": replaced == deployment["spec"].get("replicas", 1)},
        }
        yield case, replace(case, expect={"workloads": [workload]})


def _start(cluster: Cluster, namespace: str, case: Case) -> Json:
    objects = parse(case.input, KINDS)
    deployments = of_kind(objects, "Deployment")
    if len(deployments) != 1:
        raise Unanswerable(f"it needs one Deployment, and has {len(deployments)}")
    cluster.call("POST", collection("Namespace"), {"metadata": {"name": namespace}})
    manager.create(cluster, namespace, objects, "LimitRange", "ResourceQuota")
    manager.await_quotas(cluster)
    manager.create(cluster, namespace, objects, "Deployment")
    return deployments[0]


def _run_to_the_end(cluster: Cluster) -> list[Json]:
    pods, earlier = manager.settle(cluster, 4, mark_ready=True), None
    while pods != earlier:
        # A ReplicaSet that met the quota backs off for minutes. Touching it makes it retry now,
        # which tells a slow rollout from a stalled one.
        for item in cluster.call("GET", "/apis/apps/v1/replicasets")["items"]:
            path = f"{collection('ReplicaSet', namespace_of(item))}/{name_of(item)}"
            cluster.request("PATCH", path, {"metadata": {"annotations": {"touched": str(time.time())}}})
        pods, earlier = manager.settle(cluster, 8, mark_ready=True), pods
    return pods
