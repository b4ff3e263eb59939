"""What a printed cluster holds, counted again after its nodes, pods and quotas are loaded back.

Its workloads are not loaded: most printouts lack the ReplicaSets that keep their pods as they are.
"""

import re
from collections.abc import Iterator

from controllers import census
from controllers.printout import Printout
from controllers.site import POLICIES, WORKLOADS, Site, in_turn
from lab import restoring
from lab.cases import Answer, Case, Unanswerable, load
from lab.cluster import Cluster
from lab.objects import Json, node_of, of_kind, path_of, unfinished
from lab.releases import Release

KINDS = ("Node", "Pod", *POLICIES, *WORKLOADS, "ReplicaSet", "Job", "CronJob", "Service")
# The lines of `kubectl describe pod` that bear on a count.
_POD_FACT = re.compile(r"^(?:Name|Namespace|Node|Status): +\S+|^ {4}(?:Requests|Limits):|^ {6}\S+: +\d\w*$", re.M)


def observe(release: Release, cases: list[Case]) -> Iterator[Answer]:
    return in_turn(release, cases, _answer)


def _answer(site: Site, case: Case) -> Json:
    printout = Printout(case.input, KINDS)
    if printout.manifests:
        raise Unanswerable("it takes only live objects, which have a resourceVersion")
    objects = printout.live + (_borrowed(case, printout) if printout.described else [])
    _load(site, objects)
    printout.require_likeness(site.cluster)
    _require_described_pods(site.cluster, printout)
    answer: Json = {"nodes": census.nodes(site.cluster)}
    if quotas := census.quotas(site.cluster):
        answer["quotas"] = quotas
    if _shows_totals(printout, unfinished(of_kind(objects, "Pod"))):
        answer["totals"] = census.totals(site.cluster)
    return answer


def _borrowed(case: Case, printout: Printout) -> list[Json]:
    """Described pods and quotas cannot be loaded. The cases whose names start alike print the same cluster."""
    prefix = case.plain_name.partition("-")[0] + "-"
    others = [Printout(other.input, KINDS) for other in load("live") if other.name.startswith(prefix)]
    lacking = [kind for kind in ("Pod", "ResourceQuota") if not of_kind(printout.live, kind)]
    borrowed = {path_of(item): item for other in others for item in of_kind(other.live, *lacking)}
    if not borrowed:
        raise Unanswerable(f"a description needs a stored case named {prefix}... with the same pods as YAML or JSON")
    return list(borrowed.values())


def _load(site: Site, objects: list[Json]) -> None:
    site.add_namespaces(objects)
    site.create(objects, "Node")
    for pod in of_kind(objects, "Pod"):
        # An unbound pod gets no status, so the scheduler has to refuse it again.
        create = restoring.create_bound if node_of(pod) else restoring.create
        create(site.cluster, pod)
    site.start_scheduler()
    site.await_verdicts()
    # Last, because the pods were admitted already.
    site.create(objects, "ResourceQuota")


def _described_pods(described: str) -> list[list[str]]:
    blocks = re.split(r"^(?=Name: )", described, flags=re.M)
    return [" ".join(_POD_FACT.findall(block)).split() for block in blocks if "\nQoS Class:" in block]


def _require_described_pods(cluster: Cluster, printout: Printout) -> None:
    printed = _described_pods(printout.described)
    if printed and printed != _described_pods(cluster.run("describe", "pods", "-A", "--show-events=false")):
        raise Unanswerable("the rebuilt pods differ from the described ones")


def _shows_totals(printout: Printout, pods: list[Json]) -> bool:
    """A case holds no totals that a reader of its input could not work out."""
    if not printout.described:
        return True
    if _described_pods(printout.described):
        # Only its state tells a sidecar from another init container, and an unbound pod's have none.
        return not any("initContainers" in pod["spec"] for pod in pods if not node_of(pod))
    # A node's table shows neither which pods are terminating nor which hold up a rollout.
    return all(_is_steady(pod) for pod in pods if node_of(pod))


def _is_steady(pod: Json) -> bool:
    conditions = {each["type"]: each["status"] for each in pod["status"].get("conditions", [])}
    return conditions.get("Ready") == "True" and "deletionTimestamp" not in pod["metadata"]
