"""Reads the outcome of the scheduler's first attempt at a pod."""

import json
import re

from lab.cases import Unanswerable
from lab.objects import Json, name_of, namespace_of, path_of
from lab.waiting import wait_for
from scheduler.stage import Stage

UNMODELLED_PLUGINS = {"VolumeBinding", "DynamicResources"}
_OUTCOME = r'"(Successfully bound pod to node|Unable to schedule pod;[^"]*|Error scheduling pod; retrying)".*'
_TOTAL = re.compile(r'final score for pod".* node="([^"]+)" score=(\d+)')
_SCORE = re.compile(r'Plugin scored node for pod".* plugin="(\w+)" node="([^"]+)" score=(\d+)')


def first_attempt(stage: Stage) -> Json:
    """In the shape of the report's `fit`."""
    outcome = stage.scheduler.expect(_OUTCOME)
    if outcome[1].startswith("Success"):
        return _placed(outcome[0], stage.scheduler.log())
    return _refused(outcome[0], stage)


def _placed(line: str, log: str) -> Json:
    node, count = re.findall(r'node="([^"]+)".* feasibleNodes=(\d+)', line)[0]
    totals = {name: int(total) for name, total in _TOTAL.findall(log)}
    fit: Json = {"feasible": sorted(totals) or [node], "message": None, "best": [node], "preemption": None}
    # A lone feasible node is never scored.
    if totals:
        fit["best"] = sorted(name for name, total in totals.items() if total == max(totals.values()))
        fit["scores"] = {name: {} for name in sorted(totals)}
        for plugin, name, score in sorted(_SCORE.findall(log)):
            if plugin not in UNMODELLED_PLUGINS:
                fit["scores"][name][plugin] = int(score)
    if len(fit["feasible"]) != int(count) or node not in fit["best"]:
        raise Unanswerable("the scores and the binding disagree:\n" + log)
    return fit


def _refused(line: str, stage: Stage) -> Json:
    def read() -> tuple[Json, str] | None:
        status = stage.cluster.call("GET", path_of(stage.pod))["status"]
        conditions = status.get("conditions", [])
        return next(((status, each["message"]) for each in conditions if each["type"] == "PodScheduled"), None)

    status, message = wait_for("the PodScheduled condition", read)
    fit: Json = {"feasible": [], "message": message, "preemption": None}
    if node := status.get("nominatedNodeName"):
        # Evicting the victims wakes the pod, and a second attempt overwrites the condition.
        fit["message"] = json.loads(re.findall(r'err=(".*")', line)[0])
        fit["preemption"] = {"node": node, "victims": _victims(stage)}
    return fit


def _victims(stage: Stage) -> list[str]:
    if stage.scheduler.preempts_asynchronously:
        stage.scheduler.expect(r"Async Preemption finished completely")
    return sorted(
        f"{namespace_of(pod)}/{name_of(pod)}"
        for pod in stage.cluster.call("GET", "/api/v1/pods")["items"]
        if any(each.get("reason") == "PreemptionByScheduler" for each in pod["status"].get("conditions", []))
    )
