"""Creates a scenario's pods, and reads each container once it runs."""

import contextlib
import json
import os
import signal
import time
from pathlib import Path

from guest import IMAGE, NODE, kernel
from guest.system import api, log
from lab.cluster import Cluster, Reply
from lab.objects import Json, collection, collection_of, name_of, namespace_of, path_of

# A pod's uid and a container's name.
Key = tuple[str, str]

TASKS = Path("/run/containerd/io.containerd.runtime.v2.task/k8s.io")
NEED_THE_OUTSIDE = {"volumes", "securityContext", "affinity", "nodeSelector", "schedulingGates", "resourceClaims"}
# Seconds without any container starting.
PATIENCE = 300


def runnable(pod: Json) -> Json:
    """The same pod on the local image and the host network, with only what bears on resources."""
    spec = {key: value for key, value in pod["spec"].items() if key not in NEED_THE_OUTSIDE}
    for key in ("initContainers", "containers"):
        spec[key] = [
            {name: each[name] for name in ("name", "resources", "restartPolicy") if name in each}
            | {"image": IMAGE, "imagePullPolicy": "Never"}
            for each in spec.get(key) or []
        ]
    metadata = {key: value for key, value in pod["metadata"].items() if key != "uid"}
    return pod | {"metadata": metadata, "spec": spec | {"hostNetwork": True, "nodeName": NODE}}


class Pods:
    def __init__(self, cluster: Cluster) -> None:
        # What was read of each pod, or its "error", by name.
        self.readings: dict[str, Json] = {}
        self._cluster = cluster
        self._created: list[str] = []
        self._by_uid: dict[str, Json] = {}
        # Each container that was not read yet, and whether it must exit for its pod to go on.
        self._waiting: dict[Key, bool] = {}
        self._running: dict[Key, int] = {}
        self._tasks: dict[Path, Key] = {}

    def create(self, objects: list[Json]) -> None:
        """Takes the policies first, then the pods."""
        for item in objects:
            if item["kind"] == "Pod":
                self._expect(name_of(item), self._create(runnable(item)))
            elif (reply := self._create(item)).status == 201:
                # Admission reads policies from a cache.
                time.sleep(1)
            else:
                raise RuntimeError(reply.body["message"])

    def delete(self) -> None:
        for path in reversed(self._created):
            api(self._cluster, "DELETE", path, {"gracePeriodSeconds": 0})

    def follow(self, settle: float) -> None:
        """Reads every container as it starts, and those that keep running again after `settle` seconds."""
        progress = checked = time.monotonic()
        may_pause = True
        while self._waiting and time.monotonic() - progress < PATIENCE:
            time.sleep(2)
            started = set(self._tasks.values())
            for task in TASKS.glob("*"):
                # The runtime may still be writing the task's files.
                with contextlib.suppress(OSError, ValueError):
                    self._visit(task)
            if set(self._tasks.values()) != started:
                progress = time.monotonic()
            if may_pause and {uid for uid, _ in self._waiting} <= {uid for uid, _ in started}:
                # The kubelet has every pod, so the control plane can leave the emulated processor to it.
                self._cluster.signal_all(signal.SIGSTOP)
            if time.monotonic() - max(progress, checked) > 60:
                may_pause = False
                self._cluster.signal_all(signal.SIGCONT)
                with contextlib.suppress(OSError):
                    self._note_failures()
                checked = time.monotonic()
        for uid, name in self._waiting:
            self._by_uid[uid]["error"] = f"container {name} did not start"
        time.sleep(settle)
        for key, pid in self._running.items():
            if "error" not in self._by_uid[key[0]]:
                self._read(key, pid)

    def _create(self, item: Json) -> Reply:
        api(self._cluster, "POST", collection("Namespace"), {"metadata": {"name": namespace_of(item)}})
        self._created.append(path_of(item))
        return api(self._cluster, "POST", collection_of(item), item)

    def _expect(self, name: str, reply: Reply) -> None:
        if reply.status != 201:
            self.readings[name] = {"error": reply.body["message"]}
            return
        uid, spec = reply.body["metadata"]["uid"], reply.body["spec"]
        self.readings[name] = {"uid": uid, "qosClass": reply.body["status"]["qosClass"], "containers": {}}
        self._by_uid[uid] = self.readings[name]
        for each in spec.get("initContainers", []):
            self._waiting[uid, each["name"]] = each.get("restartPolicy") != "Always"
        for each in spec["containers"]:
            self._waiting[uid, each["name"]] = False

    def _visit(self, task: Path) -> None:
        if task not in self._tasks:
            spec = json.loads((task / "config.json").read_text())
            path = spec["linux"]["cgroupsPath"].replace("_", "-")
            uid = next((uid for uid in self._by_uid if f"pod{uid}" in path), "")
            self._tasks[task] = uid, spec["annotations"].get("io.kubernetes.cri.container-name", "")
        if (key := self._tasks[task]) not in self._waiting:
            return
        pid = int((task / "init.pid").read_text())
        process = Path(f"/proc/{pid}")
        # The shell has a child only once the runtime is done and the trap is set.
        if (process / "comm").read_text() == "sh\n" and (process / f"task/{pid}/children").read_text():
            self._read(key, pid)
            log(f"read {key[1]} of {key[0]}")
            if self._waiting.pop(key):
                os.kill(pid, signal.SIGTERM)
            else:
                self._running[key] = pid

    def _read(self, key: Key, pid: int) -> None:
        reading = self._by_uid[key[0]]
        reading["containers"][key[1]], reading["cgroup"] = kernel.read_process(pid)

    def _note_failures(self) -> None:
        """Gives up on each pod that the kubelet rejected, or of which it could not start a container."""
        for pod in api(self._cluster, "GET", "/api/v1/pods").body["items"]:
            status = pod["status"]
            containers = status.get("initContainerStatuses", []) + status.get("containerStatuses", [])
            states = [each["state"].get("waiting", {}) for each in containers]
            stuck = [state for state in states if state.get("reason", "").endswith(("Error", "BackOff"))]
            for state in [status] if status["phase"] == "Failed" else stuck:
                self._by_uid[pod["metadata"]["uid"]]["error"] = f"{state.get('reason')}: {state.get('message')}"
        self._waiting = {key: exits for key, exits in self._waiting.items() if "error" not in self._by_uid[key[0]]}
