"""How many replicas of a Deployment pass its quota, and whether a restart of it completes."""

from collections.abc import Iterator
from dataclasses import replace

from controllers import manager
from controllers.tending import mark_ready
from lab.cases import Answer, Case, Unanswerable
from lab.cluster import Cluster
from lab.manifests import parse
from lab.objects import Json, collection, name_of, of_kind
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
        before = manager.settle(cluster, 10, mark_ready)
        for namespace, (_, deployment) in started.items():
            cluster.call("PATCH", f"{collection('Deployment', namespace)}/{name_of(deployment)}", RESTART)
        after = manager.run_to_the_end(cluster, 8, mark_ready)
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
