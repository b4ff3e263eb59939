"""How many pods of the first workload find a node once the scheduler has retried, and whether a restart completes."""

from collections.abc import Iterator

from controllers import revisions
from controllers.site import POLICIES, WORKLOADS, Site, in_turn
from lab.cases import Answer, Case, Unanswerable
from lab.manifests import parse
from lab.objects import Json, name_of, namespace_of, of_kind
from lab.releases import Release

KINDS = ("Node", *POLICIES, *WORKLOADS)


def observe(release: Release, cases: list[Case]) -> Iterator[Answer]:
    return in_turn(release, cases, _answer)


def _answer(site: Site, case: Case) -> Json:
    objects = parse(case.input, KINDS)
    followed = next(iter(of_kind(objects, *revisions.KINDS)), None)
    if followed is None:
        raise Unanswerable("it needs a Deployment or a StatefulSet")
    revisions.require_traceable(followed)
    first = revisions.progress(site.cluster, followed, _deploy(site, objects))
    seen = {"name": name_of(followed), "placement": {"placed": first.updated}}
    if not first.completes:
        return {"workloads": [seen]}
    site.cluster.run("rollout", "restart", followed["kind"], name_of(followed), "-n", namespace_of(followed))
    restarted = revisions.progress(site.cluster, followed, site.come_to_rest())
    return {"workloads": [seen | {"rollout": {"completes": restarted.completes}}]}


def _deploy(site: Site, objects: list[Json]) -> list[Json]:
    """Each workload comes to rest before the next is created, so a pod that needs a later one has to be retried."""
    site.add_namespaces(objects)
    site.create(objects, "Node", *POLICIES)
    site.start_scheduler()
    pods = []
    for workload in of_kind(objects, *WORKLOADS):
        site.create([workload], workload["kind"])
        pods = site.come_to_rest()
    return pods
