"""Waits until admission has seen a PriorityClass or a RuntimeClass come or go."""

from lab.cluster import Cluster
from lab.objects import CLASS_FIELDS, Json, collection, name_of, probe_pod
from lab.waiting import wait_for


def await_class(cluster: Cluster, item: Json, present: bool) -> None:
    probe = probe_pod(**{CLASS_FIELDS[item["kind"]]: name_of(item)})
    path = collection("Pod") + "?dryRun=All"
    wait_for(f"a {item['kind']}", lambda: (cluster.request("POST", path, probe).status == 201) == present)
