"""What a cluster holds, as the quota controller and kubectl count it."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal

from controllers import manager
from lab.amounts import by_value
from lab.cluster import Cluster
from lab.describing import totals_by_node
from lab.objects import Json, collection, containers_of, name_of, namespace_of, node_of, path_of, unfinished


def nodes(cluster: Cluster) -> list[Json]:
    described = totals_by_node(cluster.run("describe", "nodes"))
    return [{"name": name, "requests": _sum([each["requests"]])} for name, each in described.items()]


def quotas(cluster: Cluster) -> list[Json]:
    return [{"name": name_of(quota), "used": quota["status"]["used"]} for quota in cluster.everywhere("ResourceQuota")]


def totals(cluster: Cluster) -> Json:
    pods = unfinished(cluster.everywhere("Pod"))
    parts = [part for pod in pods for part in (pod["spec"], *containers_of(pod["spec"]))]
    keys = {f"requests.{name}" for part in parts for name in part.get("resources", {}).get("requests", {})}
    used = _sum(_used(cluster, namespace, {"pods", *keys}) for namespace in set(map(namespace_of, pods)))
    pending = sum(not node_of(pod) for pod in pods)
    return {"pods": int(used.pop("pods", 0)), "pending": pending, "requests": used}


def _used(cluster: Cluster, namespace: str, keys: set[str]) -> dict[str, str]:
    """Has a passing quota count a namespace."""
    quota = {"metadata": {"generateName": "census-"}, "spec": {"hard": dict.fromkeys(keys, "0")}}
    path = path_of(cluster.call("POST", collection("ResourceQuota", namespace), quota))
    manager.await_quotas(cluster)
    used = cluster.call("GET", path)["status"]["used"]
    cluster.call("DELETE", path)
    return {key.removeprefix("requests."): amount for key, amount in used.items()}


def _sum(lists: Iterable[dict[str, str]]) -> dict[str, str]:
    """CPU in millicores, and all else without a suffix."""
    sums: dict[str, Decimal] = defaultdict(Decimal)
    for each in lists:
        for name, amount in each.items():
            sums[name] += by_value(amount)
    return {name: f"{total * 1000:.0f}m" if name == "cpu" else f"{total:.0f}" for name, total in sorted(sums.items())}
