"""Starts containerd and the kubelet, and takes every trace of them away again."""

import json
import shutil
import subprocess
from pathlib import Path

from guest import BINARIES, IMAGE, NODE, kernel
from guest.system import api, shell, wait_for
from lab.cluster import Cluster
from lab.objects import Json, collection, of_kind

# A documentation address, put on loopback.
ADDRESS = "192.0.2.1"
RUNC = {"quadratic": "/opt/conda/bin/runc", "linear": "/usr/sbin/runc"}
SOCKET = Path("/run/containerd/containerd.sock")
STATE = "/run/containerd /var/lib/containerd /var/lib/kubelet /var/log/pods /var/log/containers"
PATH = f"{collection('Node')}/{NODE}"

# These make the kubelet work in a slow guest with no network. None bears on a recorded value.
PLUMBING = {
    "enableServer": False,
    "readOnlyPort": 0,
    "healthzPort": 0,
    "makeIPTablesUtilChains": False,
    "runtimeRequestTimeout": "20m",
    "containerRuntimeEndpoint": f"unix://{SOCKET}",
    "authentication": {"webhook": {"enabled": False}},
    "authorization": {"mode": "AlwaysAllow"},
}
# No pod uses this network. It only lets the node become Ready.
NETWORK = {"cniVersion": "0.4.0", "name": "none", "plugins": [{"type": "loopback"}]}
CONTAINERD = f"""version = 2
[timeouts]
"io.containerd.timeout.task.state" = "60s"
[plugins."io.containerd.grpc.v1.cri"]
sandbox_image = "{IMAGE}"
disable_apparmor = true
"""
HANDLER = """[plugins."io.containerd.grpc.v1.cri".containerd.runtimes."{name}"]
runtime_type = "io.containerd.runc.v2"
options = {{ BinaryName = "{binary}", SystemdCgroup = {systemd} }}
"""


class Node:
    def __init__(self, cluster: Cluster) -> None:
        self._cluster = cluster
        self._daemons: list[subprocess.Popen[bytes]] = []
        Path("/etc/cni/net.d").mkdir(parents=True, exist_ok=True)
        Path("/etc/cni/net.d/none.conflist").write_text(json.dumps(NETWORK))

    def start(self, scenario: Json) -> Json:
        """The status that the kubelet publishes."""
        Path("/proc/sys/vm/nr_hugepages").write_text(str(scenario["hugepages"]))
        if scenario["swap"]:
            shell("mkswap /dev/nvme0n2 && swapon /dev/nvme0n2")
        self._start_containerd(scenario)
        Path("/tmp/kubelet.json").write_text(json.dumps(scenario["config"] | PLUMBING))
        self._spawn(
            "kubelet",
            str(BINARIES / "kubelet"),
            "--config=/tmp/kubelet.json",
            f"--kubeconfig={self._cluster.kubeconfig}",
            f"--hostname-override={NODE}",
            f"--node-ip={ADDRESS}",
            "--housekeeping-interval=60s",
            "--cert-dir=/oracle/pki",
        )
        return wait_for("the node", self._ready_status)

    def reset(self) -> None:
        """Returns the guest to a machine on which no kubelet ever ran."""
        while self._daemons:
            daemon = self._daemons.pop()
            daemon.kill()
            daemon.wait()
        shell("kill -9 $(pidof containerd-shim-runc-v2)", check=False)
        wait_for("the old cgroups to go", kernel.remove_cgroups)
        shell(f"rm -rf {STATE} /run/systemd/system.control")
        shell("swapoff -a", check=False)
        api(self._cluster, "DELETE", PATH)

    def _start_containerd(self, scenario: Json) -> None:
        systemd = json.dumps(scenario["config"].get("cgroupDriver") == "systemd")
        names = {"runc"} | {item["handler"] for item in of_kind(scenario["objects"], "RuntimeClass")}
        handlers = [HANDLER.format(name=name, binary=RUNC[scenario["cpuWeight"]], systemd=systemd) for name in names]
        Path("/tmp/containerd.toml").write_text(CONTAINERD + "".join(handlers))
        # Importing the image is slow, so its result is kept for the next start.
        imported = Path("/oracle/containerd")
        if imported.exists():
            shutil.copytree(imported, "/var/lib/containerd")
        self._spawn("containerd", "containerd", "--config=/tmp/containerd.toml", "--log-level=warn")
        wait_for("containerd", SOCKET.exists)
        if not imported.exists():
            shell("ctr --connect-timeout=5m -n k8s.io images import /oracle/image.tar")
            shutil.copytree("/var/lib/containerd", imported)

    def _spawn(self, name: str, *command: str) -> None:
        with open(f"/var/log/{name}.log", "wb") as log:
            # A private mount namespace takes the container mounts with it when it ends.
            self._daemons.append(subprocess.Popen(["unshare", "-m", *command], stdout=log, stderr=log))

    def _ready_status(self) -> Json | None:
        if self._daemons[-1].poll() is not None:
            raise RuntimeError("the kubelet exited: " + shell("grep -E '^[EF]' /var/log/kubelet.log | tail -n 1"))
        reply = api(self._cluster, "GET", PATH)
        status: Json = reply.body["status"] if reply.status == 200 else {}
        is_ready = any((each["type"], each["status"]) == ("Ready", "True") for each in status.get("conditions", []))
        return status if is_ready else None
