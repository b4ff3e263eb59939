"""Starts kube-controller-manager, and tells when it has finished acting."""

import time
from collections.abc import Callable

from lab.cases import Unanswerable
from lab.cluster import Cluster
from lab.objects import Json, collection, collection_of, namespace_of, of_kind, path_of
from lab.waiting import wait_for

# What is done to each pod while the controllers act, in place of a kubelet.
Tend = Callable[[Cluster, Json], None]

# No garbage collector runs, so each owner goes before what it would make again.
_OWNERS_FIRST = ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ControllerRevision")


def start(cluster: Cluster) -> None:
    cluster.spawn(
        "kube-controller-manager",
        f"--kubeconfig={cluster.kubeconfig}",
        "--secure-port=0",
        "--leader-elect=false",
        "--controllers=deployment,replicaset,statefulset,daemonset,resourcequota",
        "--kube-api-qps=500",
        "--kube-api-burst=500",
    )
    # The quota controller is the last to be ready, because it watches every kind.
    cluster.call("POST", collection("ResourceQuota"), {"metadata": {"name": "probe"}, "spec": {"hard": {"pods": "0"}}})
    await_quotas(cluster)
    cluster.call("DELETE", collection("ResourceQuota"))


def await_quotas(cluster: Cluster) -> None:
    def are_counted() -> bool:
        return all("used" in quota["status"] for quota in cluster.everywhere("ResourceQuota"))

    wait_for("the quota controller", are_counted)


def create(cluster: Cluster, namespace: str, objects: list[Json], *kinds: str) -> None:
    for item in of_kind(objects, *kinds):
        if "namespace" in item["metadata"]:
            raise Unanswerable("leave namespaces out: each case gets one of its own")
        cluster.call("POST", collection(item["kind"], namespace), item)


def settle(cluster: Cluster, quiet: float, tend: Tend | None = None) -> list[Json]:
    """Every pod, once none has changed for `quiet` seconds."""
    seen, since = None, time.monotonic()
    while True:
        pods = cluster.everywhere("Pod")
        state = {pod["metadata"]["uid"]: pod["metadata"]["resourceVersion"] for pod in pods}
        if state != seen:
            seen, since = state, time.monotonic()
        elif time.monotonic() - since > quiet:
            return pods
        if tend:
            for pod in pods:
                tend(cluster, pod)
        time.sleep(0.4)


def run_to_the_end(cluster: Cluster, quiet: float, tend: Tend) -> list[Json]:
    """Every pod, once a retry by the controllers changes none."""
    pods, earlier = settle(cluster, quiet / 2, tend), None
    while pods != earlier:
        # A controller that met the quota backs off for minutes. Touching its object makes it retry now,
        # which tells a slow rollout from a stalled one.
        for item in cluster.everywhere("ReplicaSet") + cluster.everywhere("StatefulSet"):
            cluster.request("PATCH", path_of(item), {"metadata": {"annotations": {"touched": str(time.time())}}})
        pods, earlier = settle(cluster, quiet, tend), pods
    return pods


def clear(cluster: Cluster) -> None:
    """Leaves nothing of a case but its namespaces."""
    kinds = (*_OWNERS_FIRST, "Node", "Pod", "ResourceQuota", "LimitRange")
    while left := [item for kind in kinds for item in cluster.everywhere(kind)]:
        for path in dict.fromkeys(map(collection_of, left)):
            cluster.request("DELETE", path, {"gracePeriodSeconds": 0})
        settle(cluster, 0.3)


def pods_of(workload: Json, namespace: str, pods: list[Json]) -> list[Json]:
    labels = workload["spec"]["template"]["metadata"]["labels"].items()
    return [pod for pod in pods if namespace_of(pod) == namespace and labels <= pod["metadata"]["labels"].items()]
