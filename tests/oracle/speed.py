#!/usr/bin/env python3
"""Times kube-scheduler on a backlog of plain pods with every node scored, and prints one line of JSON."""

import argparse
import json
import os
import re
import time

from lab import releases
from lab.cluster import Cluster, free_port, read_page
from lab.objects import Json, collection
from lab.waiting import wait_for

ALGORITHM = "scheduler_scheduling_algorithm_duration_seconds"


def node(index: int) -> Json:
    name, size = f"node-{index}", {"cpu": "8", "memory": "32Gi", "pods": "110"}
    labels = {"kubernetes.io/hostname": name, "topology.kubernetes.io/zone": f"zone-{index % 3}"}
    return {"metadata": {"name": name, "labels": labels}, "status": {"capacity": size, "allocatable": size}}


def pod(index: int) -> Json:
    container = {"name": "app", "image": "app:1.0", "resources": {"requests": {"cpu": "250m", "memory": "512Mi"}}}
    return {"metadata": {"name": f"web-{index}"}, "spec": {"containers": [container]}}


def schedule(cluster: Cluster, pods: int) -> dict[str, float]:
    """The scheduler's own metrics, once it has bound them all."""
    config, port = cluster.dir / "scheduler-config.json", free_port()
    config.write_text(json.dumps(cluster.scheduler_config()))
    cluster.spawn(
        "kube-scheduler",
        f"--config={config}",
        "--bind-address=127.0.0.1",
        f"--secure-port={port}",
        f"--cert-dir={cluster.dir}",
        "--authorization-always-allow-paths=/metrics",
        "-v=2",
    )

    # The log is watched, because serving metrics would add to the CPU that is being measured.
    def are_bound() -> bool:
        time.sleep(0.5)
        return cluster.log_of("kube-scheduler").read_text().count('"Successfully bound pod') >= pods

    wait_for("every binding", are_bound, 600)
    page = read_page(port, cluster.dir / "kube-scheduler.crt", "/metrics")
    return {name: float(value) for name, value in re.findall(r"(?m)^(\w+) (\S+)$", page)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nodes", type=int, default=500)
    parser.add_argument("--pods", type=int, default=1000)
    parser.add_argument("--kubernetes", type=releases.version, default=releases.BASELINE, metavar="VERSION")
    releases.add_binaries_option(parser)
    args = parser.parse_args()

    with Cluster(releases.Release(args.kubernetes, args.binaries).binaries()) as cluster:
        for index in range(args.nodes):
            cluster.call("POST", collection("Node"), node(index))
        for index in range(args.pods):
            cluster.call("POST", collection("Pod"), pod(index))
        metrics = schedule(cluster, args.pods)
    figures = {
        "kubernetes": args.kubernetes,
        "nodes": args.nodes,
        "pods": args.pods,
        "cpuMillisecondsPerPod": round(1000 * metrics["process_cpu_seconds_total"] / args.pods, 3),
        "algorithmMillisecondsPerPod": round(1000 * metrics[f"{ALGORITHM}_sum"] / metrics[f"{ALGORITHM}_count"], 3),
        "loadAverage": round(os.getloadavg()[0], 1),
    }
    print(json.dumps(figures))


if __name__ == "__main__":
    main()
