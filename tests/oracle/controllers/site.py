"""A cluster with controllers and a scheduler, which one case at a time has to itself."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from controllers import manager
from controllers.tending import run_on_node
from lab import restoring
from lab.cases import Answer, Case, Unanswerable
from lab.cluster import Cluster
from lab.objects import Json, collection, namespace_of, node_of, of_kind
from lab.releases import Release
from lab.waiting import wait_for
from scheduler.process import SchedulerProcess

POLICIES = ("LimitRange", "ResourceQuota")
WORKLOADS = ("DaemonSet", "StatefulSet", "Deployment")
QUIET_SECONDS = 3
# So that no retry is still to come after a quiet spell.
PROMPT_RETRIES = {"podMaxBackoffSeconds": 1}


class Site:
    def __init__(self, cluster: Cluster, release: Release) -> None:
        self.cluster = cluster
        self._scheduler = SchedulerProcess(cluster, release)
        manager.start(cluster)

    def add_namespaces(self, objects: list[Json]) -> None:
        # They outlive a case, so some exist already.
        for name in set(map(namespace_of, objects)):
            self.cluster.request("POST", collection("Namespace"), {"metadata": {"name": name}})

    def create(self, objects: list[Json], *kinds: str) -> None:
        """Kind by kind. A quota's usage is counted anew."""
        for kind in kinds:
            for item in of_kind(objects, kind):
                restoring.create(self.cluster, item)
        manager.await_quotas(self.cluster)

    def start_scheduler(self) -> None:
        """Until then no pod moves. It reads all that exists before it places one."""
        self._scheduler.configure(PROMPT_RETRIES)

    def await_verdicts(self) -> None:
        """Waits until the scheduler has bound or refused every pod."""
        wait_for("the scheduler", lambda: all(map(_has_verdict, self.cluster.everywhere("Pod"))))

    def come_to_rest(self) -> list[Json]:
        """Every pod, once neither the controllers nor the scheduler will do more."""
        # On a busy machine, a quiet spell may only mean that they have not begun.
        wait_for("the controllers", self._is_noticed)
        while True:
            pods = manager.run_to_the_end(self.cluster, QUIET_SECONDS, run_on_node)
            if all(map(_has_verdict, pods)):
                return pods
            self.await_verdicts()

    def clear(self) -> None:
        self._scheduler.stop()
        manager.clear(self.cluster)

    def _is_noticed(self) -> bool:
        workloads = (item for kind in (*WORKLOADS, "ReplicaSet") for item in self.cluster.everywhere(kind))
        return all(item["status"].get("observedGeneration") == item["metadata"]["generation"] for item in workloads)


def in_turn(release: Release, cases: list[Case], answer: Callable[[Site, Case], Json]) -> Iterator[Answer]:
    with Cluster(release.binaries()) as cluster:
        site = Site(cluster, release)
        for case in cases:
            try:
                yield case, replace(case, expect=answer(site, case))
            except Unanswerable as error:
                yield case, error
            site.clear()


def _has_verdict(pod: Json) -> bool:
    return bool(node_of(pod)) or any(each["type"] == "PodScheduled" for each in pod["status"].get("conditions", []))
