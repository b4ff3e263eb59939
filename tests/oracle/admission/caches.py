"""Waits for admission's caches, which lag behind what was stored."""

import itertools

from admission.creating import create
from lab.cluster import Cluster
from lab.objects import collection, probe_pod
from lab.waiting import wait_for

_NAMESPACE = "kube-node-lease"
_RANGES, _QUOTAS, _PODS = (collection(kind, _NAMESPACE) for kind in ("LimitRange", "ResourceQuota", "Pod"))


class PolicyCaches:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._marks = itertools.count(1, 10)
        limits = {"metadata": {"name": "barrier"}, "spec": {"limits": []}}
        wait_for("the system namespaces", lambda: cluster.request("POST", _RANGES, limits).status == 201)
        cluster.call("POST", _QUOTAS, {"metadata": {"name": "barrier"}})

    def catch_up(self) -> None:
        """Caches fill in order, so admission has seen every policy once a refusal quotes this new mark twice."""
        mark = f"{next(self._marks)}m"
        limits = [{"type": "Container", "default": {"cpu": mark}}]
        self._cluster.call("PATCH", f"{_RANGES}/barrier", {"spec": {"limits": limits}})
        status = {"hard": {"limits.cpu": "0"}, "used": {"limits.cpu": mark}}
        self._cluster.call("PATCH", f"{_QUOTAS}/barrier/status", {"status": status})

        def quotes_mark() -> bool:
            return str(create(self._cluster, _PODS, probe_pod(), dry_run=True).errors).count(f"={mark}") == 2

        wait_for("the policy caches", quotes_mark)
