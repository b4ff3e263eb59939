"""The guest's only service. It answers each scenario on the serial port with what was read."""

import json
import os
import signal
import sys
import traceback
import tty

from guest import BINARIES, kernel
from guest.node import ADDRESS, Node
from guest.pods import Pods
from guest.system import log, shell
from lab.cluster import Cluster
from lab.objects import Json


def run(cluster: Cluster, node: Node, scenario: Json) -> Json:
    pods = Pods(cluster)
    try:
        pods.create(scenario["objects"])
        status = node.start(scenario)
        # The CPU manager revisits containers every ten seconds.
        pods.follow(settle=15 if scenario["config"].get("cpuManagerPolicy") == "static" else 3)
        return {"status": status, "cgroups": kernel.node_cgroups(), "pods": pods.readings}
    except (RuntimeError, OSError):
        return {"error": traceback.format_exc()}
    finally:
        cluster.signal_all(signal.SIGCONT)
        node.reset()
        pods.delete()


def main() -> None:
    if not BINARIES.exists():
        sys.exit("error: this removes a machine's pods and cgroups, so it runs only inside the emulated guest")
    shell(f"ip link set lo up && ip address add {ADDRESS}/32 dev lo && insmod /oracle/overlay.ko")
    # Under emulation, Go programs are faster on one thread and with fewer collections.
    os.environ.update(GOGC="400", GOMAXPROCS="1")
    port = os.open("/dev/ttyS1", os.O_RDWR | os.O_NOCTTY)
    tty.setraw(port)
    log("starting the API server")
    with Cluster(BINARIES, patience=1200) as cluster, open(port) as lines, open(os.dup(port), "w") as replies:
        node = Node(cluster)
        print("{}", file=replies, flush=True)
        for line in lines:
            print(json.dumps(run(cluster, node, json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main()
