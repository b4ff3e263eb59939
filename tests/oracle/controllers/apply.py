"""What `kubectl apply` of one manifest leads to, in a cluster rebuilt from its printout."""

from collections.abc import Iterator

from controllers import census, revisions, seating
from controllers.printout import Printout
from controllers.site import POLICIES, WORKLOADS, Site, in_turn
from lab.cases import Answer, Case, Unanswerable
from lab.manifests import render
from lab.objects import Json, name_of, of_kind, path_of
from lab.releases import Release

# The controllers make ReplicaSets and Pods anew. `kubectl get all` prints Services, which play no part.
KINDS = ("Node", *POLICIES, *WORKLOADS, "ReplicaSet", "Pod", "Service")


def observe(release: Release, cases: list[Case]) -> Iterator[Answer]:
    return in_turn(release, cases, _answer)


def _answer(site: Site, case: Case) -> Json:
    printout = Printout(case.input, KINDS)
    manifest = _change(printout)
    _rebuild(site, printout)
    site.cluster.run("apply", "--validate=false", "-f", "-", stdin=render([manifest]))
    replicas, updated, completes = revisions.progress(site.cluster, manifest, site.come_to_rest())
    update = {"completes": completes} | ({} if _leaves_count_open(case) else {"updated": updated})
    answer = {"workloads": [{"name": name_of(manifest), "replicas": replicas, "update": update}]}
    if not completes:
        return answer
    return answer | {"totals": census.totals(site.cluster), "quotas": census.quotas(site.cluster)}


def _change(printout: Printout) -> Json:
    if len(printout.manifests) != 1:
        raise Unanswerable(f"it needs one manifest without a resourceVersion, and has {len(printout.manifests)}")
    [manifest] = printout.manifests
    revisions.require_traceable(manifest)
    if path_of(manifest) not in map(path_of, of_kind(printout.live, *revisions.KINDS)):
        raise Unanswerable(f"the printout has no {manifest['kind']} {name_of(manifest)} for the manifest to replace")
    return manifest


def _rebuild(site: Site, printout: Printout) -> None:
    for workload in of_kind(printout.live, *revisions.KINDS):
        status = workload.get("status", {})
        if status.get("updatedReplicas", 0) != status.get("replicas", 0):
            raise Unanswerable(f"{name_of(workload)} was printed during a rollout, which cannot be rebuilt")
    site.add_namespaces(printout.live)
    site.create(printout.live, "Node", *POLICIES)
    site.create(printout.live, *WORKLOADS)
    seating.fill(site.cluster, printout.seats())
    site.start_scheduler()
    site.come_to_rest()
    printout.require_likeness(site.cluster)


def _leaves_count_open(case: Case) -> bool:
    """Where a Deployment stalls can depend on which old pods it happens to delete. Such a case stores no count."""
    return any("updated" not in workload["update"] for workload in case.expect.get("workloads", []))
