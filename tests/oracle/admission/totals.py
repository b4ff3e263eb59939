"""A pod's effective requests and limits, as kubectl and kube-scheduler count them."""

import itertools
import re
from collections import defaultdict
from decimal import Decimal

from lab.amounts import agree
from lab.cluster import Cluster, free_port, read_page
from lab.describing import Totals, totals_by_node
from lab.objects import Json, collection, containers_of
from lab.waiting import wait_for

SIDES = ("requests", "limits")
_SAMPLE = re.compile(r'^kube_pod_resource_(request|limit)\{.*?node="([^"]*)".*?resource="([^"]*)".*\} (\S+)$', re.M)


class Counter:
    """Keeps a kube-scheduler with nothing to place, for its /metrics/resources page."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster, self._port, self._rounds = cluster, free_port(), itertools.count()
        cluster.spawn(
            "kube-scheduler",
            f"--kubeconfig={cluster.kubeconfig}",
            "--leader-elect=false",
            "--bind-address=127.0.0.1",
            f"--secure-port={self._port}",
            f"--cert-dir={cluster.dir}/totals",
            "--authorization-always-allow-paths=/metrics/resources",
        )

    def count(self, pods: list[Json]) -> list[Totals]:
        """Each pod must be alone on a node that does not exist yet."""
        described, scheduled = self._described(pods), self._scheduled()

        def total(node: str, side: str) -> dict[str, str]:
            # kubectl is exact, but overlooks pod-level resources. Quota sides with the scheduler.
            exact, rounded = described[node][side], scheduled[node][side]
            return exact if agree(exact, rounded) else rounded

        return [{side: total(pod["spec"]["nodeName"], side) for side in SIDES} for pod in pods]

    def _described(self, pods: list[Json]) -> dict[str, Totals]:
        for spec in (pod["spec"] for pod in pods):
            lists = [part.get("resources", {}).get(side, {}) for part in [spec, *containers_of(spec)] for side in SIDES]
            # kubectl prints a row only for a resource that the node offers.
            offer = dict.fromkeys(itertools.chain(["cpu", "memory"], spec.get("overhead", {}), *lists), "1")
            node = {"metadata": {"name": spec["nodeName"]}, "status": {"capacity": offer, "allocatable": offer}}
            self._cluster.call("POST", collection("Node"), node)
        described = self._cluster.kubectl("describe", "nodes", "--show-events=false").stdout.decode()
        self._cluster.call("DELETE", collection("Node"))
        return totals_by_node(described)

    def _scheduled(self) -> dict[str, Totals]:
        # The page holds every earlier pod once it holds this one.
        name, pods = f"last-{next(self._rounds)}", collection("Pod", "kube-public")
        container = {"name": "last", "image": "none", "resources": {"requests": {"cpu": "1"}}}
        last = {"metadata": {"name": name}, "spec": {"nodeName": name, "containers": [container]}}
        self._cluster.call("POST", pods, last)
        wait_for("the scheduler", lambda: f'node="{name}"' in self._page())
        totals: dict[str, Totals] = defaultdict(lambda: {side: {} for side in SIDES})
        for side, node, resource, value in _SAMPLE.findall(self._page()):
            totals[node][f"{side}s"][resource] = f"{Decimal(value):.3f}".rstrip("0").rstrip(".")
        self._cluster.call("DELETE", f"{pods}/{name}?gracePeriodSeconds=0")
        return totals

    def _page(self) -> str:
        return read_page(self._port, self._cluster.dir / "totals/kube-scheduler.crt", "/metrics/resources")
