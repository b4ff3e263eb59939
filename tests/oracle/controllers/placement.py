"""How many pods of each DaemonSet and Deployment are made, and how many of them find a node."""

import time
from collections.abc import Iterator
from dataclasses import replace

from controllers import manager
from lab.cases import Answer, Case, Unanswerable
from lab.cluster import Cluster
from lab.manifests import parse
from lab.objects import Json, collection, name_of, of_kind
from lab.releases import Release

KINDS = ("Node", "LimitRange", "DaemonSet", "Deployment")


def observe(release: Release, cases: list[Case]) -> Iterator[Answer]:
    with Cluster(release.binaries()) as cluster:
        cluster.spawn("kube-scheduler", f"--kubeconfig={cluster.kubeconfig}", "--secure-port=0", "--leader-elect=false")
        manager.start(cluster)
        for index, case in enumerate(cases):
            namespace = f"case-{index}"
            try:
                yield case, replace(case, expect={"workloads": _place(cluster, namespace, parse(case.input, KINDS))})
            except Unanswerable as error:
                yield case, error
            manager.clear(cluster)


def _place(cluster: Cluster, namespace: str, objects: list[Json]) -> list[Json]:
    cluster.call("POST", collection("Namespace"), {"metadata": {"name": namespace}})
    manager.create(cluster, namespace, objects, "Node", "LimitRange")
    time.sleep(0.5)
    manager.create(cluster, namespace, objects, "DaemonSet")
    manager.settle(cluster, 1)
    manager.create(cluster, namespace, objects, "Deployment")
    pods = manager.settle(cluster, 2.5)
    workloads = []
    for workload in of_kind(objects, "DaemonSet", "Deployment"):
        own = manager.pods_of(workload, namespace, pods)
        placed = sum("nodeName" in pod["spec"] for pod in own)
        placement = {"placed": placed, "pending": len(own) - placed}
        workloads.append({"name": name_of(workload), "replicas": len(own), "placement": placement})
    return workloads
