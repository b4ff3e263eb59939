"""Starts kube-controller-manager, and tells when it has finished acting."""

import time

from lab.cases import Unanswerable
from lab.cluster import Cluster
from lab.objects import Json, collection, name_of, namespace_of, of_kind
from lab.waiting import wait_for

READY = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}


def start(cluster: Cluster) -> None:
    cluster.spawn(
        "kube-controller-manager",
        f"--kubeconfig={cluster.kubeconfig}",
        "--secure-port=0",
        "--leader-elect=false",
        "--controllers=deployment,replicaset,daemonset,resourcequota",
        "--kube-api-qps=500",
        "--kube-api-burst=500",
    )
    # The quota controller is the last to be ready, because it watches every kind.
    cluster.call("POST", collection("ResourceQuota"), {"metadata": {"name": "probe"}, "spec": {"hard": {"pods": "0"}}})
    await_quotas(cluster)


def await_quotas(cluster: Cluster) -> None:
    def are_counted() -> bool:
        return all("used" in quota["status"] for quota in cluster.call("GET", "/api/v1/resourcequotas")["items"])

    wait_for("the quota controller", are_counted)


def create(cluster: Cluster, namespace: str, objects: list[Json], *kinds: str) -> None:
    for item in of_kind(objects, *kinds):
        if "namespace" in item["metadata"]:
            raise Unanswerable("leave namespaces out: each case gets one of its own")
        cluster.call("POST", collection(item["kind"], namespace), item)


def settle(cluster: Cluster, quiet: float, mark_ready: bool = False) -> list[Json]:
    """Every pod, once none has changed for `quiet` seconds."""
    seen, since = None, time.monotonic()
    while True:
        pods: list[Json] = cluster.call("GET", "/api/v1/pods")["items"]
        state = {pod["metadata"]["uid"]: pod["metadata"]["resourceVersion"] for pod in pods}
        if state != seen:
            seen, since = state, time.monotonic()
        elif time.monotonic() - since > quiet:
            return pods
        for pod in pods:
            if mark_ready and pod["status"]["phase"] == "Pending":
                cluster.request("PATCH", f"{collection('Pod', namespace_of(pod))}/{name_of(pod)}/status", READY)
        time.sleep(0.4)


def pods_of(workload: Json, namespace: str, pods: list[Json]) -> list[Json]:
    labels = workload["spec"]["template"]["metadata"]["labels"].items()
    return [pod for pod in pods if namespace_of(pod) == namespace and labels <= pod["metadata"]["labels"].items()]
