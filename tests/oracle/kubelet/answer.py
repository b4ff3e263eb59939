"""Makes a case of what was read in the guest."""

import sys
import uuid
from dataclasses import replace

from guest import NODE
from kubelet.plan import Question
from lab.cases import Case, Unanswerable
from lab.manifests import render
from lab.objects import Json, containers_of, name_of


def answer(question: Question, reading: Json) -> Case | Unanswerable:
    """The input is written anew, because its Node has to be the guest."""
    if "error" in reading:
        return Unanswerable(reading["error"])
    seen = [reading["pods"][name_of(pod)] for pod in question.pods]
    if errors := [each["error"] for each in seen if "error" in each]:
        return Unanswerable("; ".join(errors))
    status, whole_node = reading["status"], question.case.topic == "allocatable"
    memory = status["capacity"]["memory"]
    if question.pasted_capacity.get("memory", memory) != memory:
        print(f"note: {question.case}: the guest has {memory} of memory, unlike the case's Node", file=sys.stderr)

    pods = list(map(_bound, question.pods))
    expect: Json = {"workloads": list(map(_workload, pods, seen))} if pods else {}
    sizes = {key: status[key] for key in ("capacity", "allocatable")}
    if whole_node:
        expect["nodes"] = [{"name": NODE, **sizes, "cgroups": reading["cgroups"]}]
        # It is the answer, so the input must not give it away.
        del sizes["allocatable"]
    if not expect:
        return Unanswerable("it holds no Pod")
    if swap := status["nodeInfo"].get("swap"):
        sizes["nodeInfo"] = {"swap": swap}
    node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": NODE}, "status": sizes}
    text = render([node, question.setup["config"], *question.policies, *pods])
    return replace(question.case, input=text, expect=expect)


def _bound(pod: Json) -> Json:
    # A cgroup's path holds the uid, so a pod without one gets the same on every run.
    uid = str(uuid.uuid5(uuid.NAMESPACE_DNS, name_of(pod)))
    return pod | {"metadata": {"uid": uid} | pod["metadata"], "spec": pod["spec"] | {"nodeName": NODE}}


def _workload(pod: Json, seen: Json) -> Json:
    # The API server chooses a uid of its own, so the path gets the pasted one back, in either driver's spelling.
    path = seen["cgroup"]["path"]
    for separator in "-_":
        path = path.replace(seen["uid"].replace("-", separator), pod["metadata"]["uid"].replace("-", separator))
    containers = [{"name": each["name"], **seen["containers"][each["name"]]} for each in containers_of(pod["spec"])]
    cgroup = seen["cgroup"] | {"path": path}
    return {"name": name_of(pod), "qosClass": seen["qosClass"], "containers": containers, "cgroup": cgroup}
