"""A kube-scheduler that is watched through its log."""

import json
import re
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager

from lab.cases import Unanswerable
from lab.cluster import Cluster
from lab.objects import Json
from lab.releases import Release, number
from lab.waiting import wait_for

# A plain -v=10 would also log every HTTP body.
VERBOSE_FILES = "schedule_one=10,preemption=10"
ASYNC_PREEMPTION_SINCE = 33


class SchedulerProcess:
    def __init__(self, cluster: Cluster, release: Release) -> None:
        self.preempts_asynchronously = number(release.minor) >= ASYNC_PREEMPTION_SINCE
        self._cluster = cluster
        self._log = cluster.log_of("kube-scheduler")
        self._offset = 0
        self._config: Json | None = None
        self._process: subprocess.Popen[bytes] | None = None

    def configure(self, pasted: Json) -> None:
        """Restarts it, if the configuration differs from the running one."""
        if pasted.get("extenders"):
            raise Unanswerable("extenders would make the scheduler call out")
        config = pasted | self._cluster.scheduler_config()
        if config == self._config:
            return
        self.stop()
        path = self._cluster.dir / "scheduler-config.json"
        path.write_text(json.dumps(config))
        self._log.write_bytes(b"")
        self.mark()
        flags = [f"--config={path}", "--secure-port=0", f"--vmodule={VERBOSE_FILES}"]
        self._process = self._cluster.spawn("kube-scheduler", *flags)
        self.expect(r"Starting Kubernetes Scheduler")
        self._config = config

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.wait()
        self._config = None

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Holds it still, so that a new pod can be seen while it is pending."""
        self._signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(signal.SIGCONT)

    def mark(self) -> None:
        """Forgets everything logged so far."""
        self._offset = self._log.stat().st_size

    def log(self) -> str:
        """The whole lines logged since the last mark."""
        with self._log.open("rb") as log:
            log.seek(self._offset)
            return log.read().rpartition(b"\n")[0].decode()

    def expect(self, pattern: str) -> re.Match[str]:
        def probe() -> re.Match[str] | None:
            if self._process is None or self._process.poll() is not None:
                raise Unanswerable("kube-scheduler exited:\n" + self.log()[-2000:])
            return re.search(pattern, self.log())

        return wait_for(f"the scheduler to log {pattern}", probe)

    def await_cache(self, nodes: set[str], pods: set[tuple[str, str]]) -> None:
        """Waits until the cache and the queue hold exactly these node names and (uid, phase) pods."""
        wait_for("the scheduler's cache", lambda: self._dump() == (nodes, pods))

    def _dump(self) -> tuple[set[str], set[tuple[str, str]]]:
        self.mark()
        # This asks the scheduler to print its cache, then its queue.
        self._signal(signal.SIGUSR2)
        dump = self.expect(r'(?s)"Dump of cached NodeInfo".*"Dump of scheduling queue".*')[0]
        return set(re.findall(r"Node name: (\S+)", dump)), set(re.findall(r"uid: (\S+), phase: (\w*)", dump))

    def _signal(self, which: signal.Signals) -> None:
        assert self._process
        self._process.send_signal(which)
