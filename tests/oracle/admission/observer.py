"""Puts inputs through admission: the policies first, then each workload's pod in input order."""

import copy
import functools
import itertools
import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from admission.caches import PolicyCaches
from admission.creating import Unreadable, create
from admission.decoding import KINDS, Decoded
from admission.totals import SIDES, Counter
from lab.cases import Answer, Case, Unanswerable
from lab.classes import await_class
from lab.cluster import Cluster
from lab.objects import CLASS_FIELDS, Json, collection, name_of, namespace_of, of_kind, path_of

POLICIES = ("LimitRange", "ResourceQuota")
# The way from each controller to its pod template.
TEMPLATES = {
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
    **dict.fromkeys(
        ("Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "ReplicationController", "Job"), ("spec", "template")
    ),
}
STABILITY_TRIES = 48
_ABOUT_RESOURCES = re.compile(r"\.resources\.|\.overhead")


@dataclass
class _Run:
    """One input on its way through the server."""

    objects: list[Json]
    stopped_by: Unreadable | Unanswerable | None
    expect: Json = field(default_factory=dict)
    # The private stand-in for each pasted namespace.
    namespaces: dict[str, str] = field(default_factory=dict)
    # Each stored pod, with its entry in `expect`.
    pods: list[tuple[Json, Json]] = field(default_factory=list)

    def answer(self, case: Case) -> Case | Unanswerable:
        if isinstance(self.stopped_by, Unreadable):
            return replace(case, expect={"unreadable": True})
        if self.stopped_by or not self.expect:
            return self.stopped_by or Unanswerable("it holds no workload or quota")
        return replace(case, expect=self.expect)


class Observer:
    """The cluster must hold no nodes."""

    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._counter = Counter(cluster)
        self._caches = PolicyCaches(cluster)
        self._serial = itertools.count(1)

    def observe(self, cases: list[Case], inputs: list[Decoded]) -> Iterator[Answer]:
        self._cluster.reconnect()
        runs = [_Run(of_kind(each or [], *KINDS), Unreadable() if each is None else None) for each in inputs]
        self._step(runs, self._create_policies)
        self._step(runs, self._create_workloads)
        self._count([pair for run in runs for pair in run.pods])
        return ((case, run.answer(case)) for case, run in zip(cases, runs, strict=True))

    def _step(self, runs: list[_Run], step: Callable[[_Run], None]) -> None:
        for run in (run for run in runs if not run.stopped_by):
            try:
                step(run)
            except (Unreadable, Unanswerable) as error:
                run.stopped_by = error
        self._caches.catch_up()

    def _collection(self, run: _Run, item: Json, kind: str | None = None) -> str:
        pasted = namespace_of(item)
        if pasted not in run.namespaces:
            run.namespaces[pasted] = f"input-{next(self._serial)}"
            self._cluster.call("POST", collection("Namespace"), {"metadata": {"name": run.namespaces[pasted]}})
        return collection(kind or item["kind"], run.namespaces[pasted])

    def _create_policy(self, path: str, item: Json) -> Json:
        stored, errors, _ = create(self._cluster, path, item)
        if stored is None:
            raise Unanswerable(f"{item['kind']} {name_of(item)} was refused: {'; '.join(errors)}")
        return stored

    def _create_policies(self, run: _Run) -> None:
        # Every namespace is made in this step, so that admission has seen it by the next.
        for item in of_kind(run.objects, *(KINDS - CLASS_FIELDS.keys())):
            path = self._collection(run, item)
            stored = self._create_policy(path, item) if item["kind"] in POLICIES else {}
            if item["kind"] == "ResourceQuota":
                # The quota controller's first step in an empty namespace. Admission does the counting.
                hard = stored["spec"].get("hard", {})
                stored["status"] = {"hard": hard, "used": dict.fromkeys(hard, "0")}
                self._cluster.call("PUT", f"{path}/{name_of(item)}/status", stored)

    def _create_workloads(self, run: _Run) -> None:
        # Classes have no namespace, so they live only while this input is admitted.
        classes = []
        try:
            for item in of_kind(run.objects, *CLASS_FIELDS):
                if not name_of(item).startswith("system-"):
                    self._create_policy(collection(item["kind"]), item)
                    classes.append(item)
                    await_class(self._cluster, item, present=True)
            for item in of_kind(run.objects, "Pod", "PersistentVolumeClaim", *TEMPLATES):
                if item["kind"] == "PersistentVolumeClaim":
                    create(self._cluster, self._collection(run, item), item)
                else:
                    run.expect.setdefault("workloads", []).append(self._admit(run, item))
        finally:
            for item in classes:
                self._cluster.call("DELETE", path_of(item))
                await_class(self._cluster, item, present=False)
        for item in of_kind(run.objects, "ResourceQuota"):
            status = self._cluster.call("GET", f"{self._collection(run, item)}/{name_of(item)}")["status"]
            entry = {"namespace": namespace_of(item), "name": name_of(item), "hard": {}, "used": {}, **status}
            run.expect.setdefault("quotas", []).append(entry)

    def _admit(self, run: _Run, item: Json) -> Json:
        entry: Json = {"kind": item["kind"], "namespace": namespace_of(item), "name": name_of(item)}
        pods, pod, warnings = self._collection(run, item, "Pod"), copy.deepcopy(item), None
        if item["kind"] in TEMPLATES:
            workload, errors, warnings = create(self._cluster, self._collection(run, item), item, dry_run=True)
            if workload is None:
                return entry | {"admission": {"admitted": False, "errors": errors}}
            template = functools.reduce(lambda parent, key: parent[key], TEMPLATES[item["kind"]], workload)
            pod = {"metadata": {"generateName": "replica-"}, "spec": template["spec"]}
        if isinstance(pod.get("spec"), dict):
            # A node of its own lets the totals be read off that node later.
            pod["spec"]["nodeName"] = f"node-{next(self._serial)}"
            pod["spec"].pop("schedulingGates", None)
        if any(len(of_kind(run.objects, kind)) > 1 for kind in POLICIES):
            self._check_stability(pods, pod)
        stored, errors, pod_warnings = create(self._cluster, pods, pod)
        if stored is None:
            return entry | {"admission": {"admitted": False, "errors": errors}}
        relevant = list(filter(_ABOUT_RESOURCES.search, pod_warnings if warnings is None else warnings))
        entry["admission"] = {"admitted": True, "errors": [], "warnings": relevant}
        entry["containers"] = _containers(stored["spec"])
        entry["overhead"] = stored["spec"].get("overhead", {})
        entry["qosClass"] = stored["status"]["qosClass"]
        run.pods.append((stored, entry))
        return entry

    def _check_stability(self, path: str, pod: Json) -> None:
        """The server walks several policies of one kind in random order, which can change its answer."""
        outcomes = (create(self._cluster, path, pod, dry_run=True) for _ in range(STABILITY_TRIES))
        if len({json.dumps([stored and _containers(stored["spec"]), errors]) for stored, errors, _ in outcomes}) > 1:
            raise Unanswerable("the answer changes from one try to the next")

    def _count(self, pods: list[tuple[Json, Json]]) -> None:
        for (pod, entry), totals in zip(pods, self._counter.count([pod for pod, _ in pods]), strict=True):
            entry |= totals
            self._cluster.call("DELETE", f"{path_of(pod)}?gracePeriodSeconds=0")


def _containers(spec: Json) -> list[Json]:
    starters = spec.get("initContainers", [])
    roles = [(each, "sidecar" if each.get("restartPolicy") == "Always" else "init") for each in starters]
    roles += [(each, "app") for each in spec["containers"]]
    return [
        {"name": each["name"], "role": role, **{side: each["resources"].get(side, {}) for side in SIDES}}
        for each, role in roles
    ]
