"""Binds the pods that the controllers make to the nodes that a printout shows, in place of the scheduler."""

import contextlib
from collections import Counter

from controllers.printout import Seat, seat, seats_of
from controllers.tending import run_on_node
from lab.cluster import Cluster
from lab.objects import Json, name_of, namespace_of, node_of, path_of
from lab.waiting import wait_for


def fill(cluster: Cluster, seats: Counter[Seat]) -> None:
    """Gives up on a seat that no pod comes for, which the comparison with the printout then names."""

    def are_taken() -> bool:
        pods = cluster.everywhere("Pod")
        free = seats - seats_of(pods)
        for pod in pods:
            # A StatefulSet makes its next pod only when this one is ready.
            run_on_node(cluster, pod)
            if not node_of(pod) and (found := _free_seat(pod, free)):
                _bind(cluster, pod, found.node)
                free -= Counter([found])
        return not free

    with contextlib.suppress(TimeoutError):
        wait_for("the controllers' pods", are_taken, seconds=60, longest_pause=0.4)


def _free_seat(pod: Json, free: Counter[Seat]) -> Seat | None:
    nodes = _pinned_to(pod) or [each.node for each in free]
    candidates = (seat(namespace_of(pod), name_of(pod), node) for node in nodes)
    return next((each for each in candidates if each in free), None)


def _pinned_to(pod: Json) -> list[str]:
    """A DaemonSet names each pod's node in its affinity."""
    affinity = pod["spec"].get("affinity", {}).get("nodeAffinity", {})
    terms = affinity.get("requiredDuringSchedulingIgnoredDuringExecution", {}).get("nodeSelectorTerms", [])
    fields = [field for term in terms for field in term.get("matchFields", [])]
    return [node for field in fields if field["operator"] == "In" for node in field["values"]]


def _bind(cluster: Cluster, pod: Json, node: str) -> None:
    cluster.call("POST", path_of(pod) + "/binding", {"metadata": {"name": name_of(pod)}, "target": {"name": node}})
