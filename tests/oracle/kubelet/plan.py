"""Works out the machine that each case needs, and which cases can share one start of the kubelet."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from kubelet.emulator import Machine
from lab.amounts import by_value
from lab.cases import Case
from lab.manifests import parse
from lab.objects import CLASS_FIELDS, Json, containers_of, name_of, of_kind

POLICIES = (*CLASS_FIELDS, "LimitRange")
DEFAULT_CONFIG = {
    "apiVersion": "kubelet.config.k8s.io/v1beta1",
    "kind": "KubeletConfiguration",
    "cgroupDriver": "systemd",
}
CASES_PER_START = 12


@dataclass(frozen=True)
class Question:
    case: Case
    machine: Machine
    # How the guest sets the node up.
    setup: Json
    pasted_capacity: Json
    policies: list[Json]
    pods: list[Json]

    @classmethod
    def of(cls, case: Case) -> Self:
        objects = parse(case.input, ("Node", "KubeletConfiguration", "Pod", *POLICIES))
        status = next(iter(of_kind(objects, "Node")), {}).get("status", {})
        capacity = status.get("capacity", {})
        # The kernel keeps a little of the memory that it is given.
        memory_gib = math.ceil(by_value(capacity.get("memory", "16Gi")) / 2**30)
        setup = {
            "config": next(iter(of_kind(objects, "KubeletConfiguration")), DEFAULT_CONFIG),
            "cpuWeight": case.options["cpuWeight"],
            "hugepages": int(by_value(capacity.get("hugepages-2Mi", 0)) / 2**21),
            "swap": bool(status.get("nodeInfo", {}).get("swap", {}).get("capacity")),
        }
        machine = Machine(case.options["cgroup"], math.ceil(by_value(capacity.get("cpu", 8))), memory_gib)
        return cls(case, machine, setup, capacity, of_kind(objects, *POLICIES), of_kind(objects, "Pod"))

    def demand(self, resource: str) -> Decimal:
        """No less than its pods ask of the node."""
        blocks = [part.get("resources", {}) for pod in self.pods for part in [pod["spec"], *containers_of(pod["spec"])]]
        lists = [block.get("limits", {}) | block.get("requests", {}) for block in blocks]
        lists += [item.get("overhead", {}).get("podFixed", {}) for item in self.policies] * len(self.pods)
        return sum((by_value(amounts.get(resource, 0)) for amounts in lists), Decimal(0))


def batches(questions: list[Question]) -> list[list[Question]]:
    found: list[list[Question]] = []
    for question in questions:
        if batch := next((batch for batch in found if _can_share([*batch, question])), None):
            batch.append(question)
        else:
            found.append([question])
    return found


def scenario(batch: list[Question]) -> Json:
    return batch[0].setup | {"objects": _policies(batch) + [pod for question in batch for pod in question.pods]}


def _policies(batch: list[Question]) -> list[Json]:
    policies = [item for question in batch for item in question.policies]
    return [item for index, item in enumerate(policies) if item not in policies[:index]]


def _can_share(batch: list[Question]) -> bool:
    machine, objects = batch[0].machine, scenario(batch)["objects"]
    room = {"cpu": machine.cpus - 1, "memory": machine.memory_gib * 0.85 * 2**30}
    return (
        len(batch) <= CASES_PER_START
        # The node's own cgroups depend on every pod, and a LimitRange would change the other cases' pods.
        and all(question.case.topic == "cgroups" and question.setup == batch[0].setup for question in batch)
        and not any(item["kind"] == "LimitRange" or item.get("globalDefault") for item in objects)
        and len({(item["kind"], name_of(item)) for item in objects}) == len(objects)
        and all(sum(question.demand(name) for question in batch) <= room[name] for name in room)
    )
