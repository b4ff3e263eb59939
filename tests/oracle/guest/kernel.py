"""The cgroup files and OOM scores that Linux holds."""

import contextlib
import os
import signal
from pathlib import Path

from guest.system import shell
from lab.objects import Json

MOUNT = Path("/sys/fs/cgroup")
IS_V2 = (MOUNT / "cgroup.controllers").exists()
V1_FILES = ["cpu.shares", "cpu.cfs_quota_us", "cpu.cfs_period_us", "memory.limit_in_bytes"]
V2_FILES = ["cpu.weight", "cpu.max", "memory.max", "memory.min", "memory.high"]
V2_CONTAINER_FILES = ["memory.swap.max", "memory.oom.group"]
TIERS = {"kubepods": "kubepods*", "burstable": "kubepods*/*burstable*", "besteffort": "kubepods*/*besteffort*"}


def node_cgroups() -> Json:
    hierarchy = MOUNT if IS_V2 else MOUNT / "memory"
    return {
        name: _cgroup(f"/{folder.relative_to(hierarchy)}")
        for name, pattern in TIERS.items()
        for folder in hierarchy.glob(pattern)
    }


def read_process(pid: int) -> tuple[Json, Json]:
    """For a container's process, and for the pod's cgroup above it."""
    lines = (line.split(":", 2) for line in Path(f"/proc/{pid}/cgroup").read_text().splitlines())
    path = {controllers: path for _, controllers, path in lines}["" if IS_V2 else "memory"]
    score = int(Path(f"/proc/{pid}/oom_score_adj").read_text())
    pod_path = next(str(parent) for parent in Path(path).parents if "pod" in parent.name.removeprefix("kubepods"))
    return {"oomScoreAdj": score, "cgroup": {"files": _files(path, V2_FILES + V2_CONTAINER_FILES)}}, _cgroup(pod_path)


def remove_cgroups() -> bool:
    """Whether none was left. Call it until that is so."""
    roots = list(MOUNT.glob("kubepods*" if IS_V2 else "*/kubepods*"))
    folders = [Path(folder) for root in roots for folder, _, _ in os.walk(root, topdown=False)]
    for folder in folders:
        for pid in (folder / "cgroup.procs").read_text().split():
            os.kill(int(pid), signal.SIGKILL)
    shell("systemctl stop kubepods.slice", check=False)
    for folder in folders:
        with contextlib.suppress(FileNotFoundError):
            folder.rmdir()
    return not roots


def _cgroup(path: str) -> Json:
    return {"path": path, "files": _files(path, V2_FILES)}


def _files(path: str, v2_names: list[str]) -> dict[str, str]:
    if IS_V2:
        return {name: Path(f"{MOUNT}{path}/{name}").read_text().strip() for name in v2_names}
    return {name: Path(f"{MOUNT}/{name.split('.')[0]}{path}/{name}").read_text().strip() for name in V1_FILES}
