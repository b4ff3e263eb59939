"""Reads what kubectl printed of a cluster, and tells whether another cluster is like it."""

import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple

from lab import describing
from lab.cases import Unanswerable
from lab.cluster import Cluster
from lab.manifests import parse
from lab.objects import Json, name_of, namespace_of, node_of, of_kind, unfinished

# A template's hash and a pod's random ending, in the alphabet that Kubernetes draws them from.
_GENERATED = re.compile(r"(-[bcdfghjklmnpqrstvwxz24-9]{6,10})?-[bcdfghjklmnpqrstvwxz24-9]{5}$")


class Seat(NamedTuple):
    """A pod's place on a node, which any pod of the same workload can take. A StatefulSet's pods keep their own."""

    namespace: str
    stem: str
    node: str


def seat(namespace: str, pod_name: str, node: str) -> Seat:
    return Seat(namespace, _GENERATED.sub("", pod_name), node)


def seats_of(pods: list[Json]) -> Counter[Seat]:
    return Counter(seat(namespace_of(pod), name_of(pod), node_of(pod)) for pod in unfinished(pods) if node_of(pod))


class Printout:
    """Any output of `kubectl describe` comes first, and documents of YAML or JSON after it."""

    def __init__(self, text: str, kinds: Collection[str]) -> None:
        self.described, _, documents = text.partition("\n---\n") if text.startswith("Name:") else ("", "", text)
        objects = parse(documents, kinds)
        self.live = describing.nodes(self.described) + [item for item in objects if _is_live(item)]
        self.manifests = [item for item in objects if not _is_live(item)]
        if not of_kind(self.live, "Node"):
            raise Unanswerable("it needs the nodes, as `kubectl get` or `kubectl describe` prints them")

    def seats(self) -> Counter[Seat]:
        if not self.described:
            return seats_of(of_kind(self.live, "Pod"))
        tables = describing.pods_by_node(self.described)
        return Counter(seat(namespace, name, node) for node, pods in tables.items() for namespace, name in pods)

    def require_likeness(self, cluster: Cluster) -> None:
        """An answer says nothing of the printout unless the cluster that gives it has the same pods on each node."""
        printed, rebuilt = self.seats(), seats_of(cluster.everywhere("Pod"))
        if odd := (printed - rebuilt) + (rebuilt - printed):
            places = ", ".join(f"{each.namespace}/{each.stem} on {each.node}" for each in odd)
            raise Unanswerable(f"the rebuilt cluster differs from the printout in {places}")
        if not self.described:
            return
        if describing.totals_by_node(cluster.run("describe", "nodes")) != describing.totals_by_node(self.described):
            raise Unanswerable("the rebuilt nodes hold other amounts than the described ones")


def _is_live(item: Json) -> bool:
    return "resourceVersion" in item["metadata"]
