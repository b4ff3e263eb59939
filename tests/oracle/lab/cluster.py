"""A throwaway control plane on loopback. The emulated guest runs this too, so it needs only the standard library."""

import contextlib
import http.client
import json
import secrets
import shutil
import signal
import socket
import ssl
import subprocess
import tempfile
from pathlib import Path
from typing import Any, NamedTuple, Self

from lab.cases import Unanswerable
from lab.objects import COLLECTIONS, Json
from lab.waiting import wait_for

# No kubelet may be there to lift the not-ready taint, and no manifest may make the server call out.
DISABLED_PLUGINS = "ServiceAccount,TaintNodesByCondition,MutatingAdmissionWebhook,ValidatingAdmissionWebhook"
STARTS = 4


class Reply(NamedTuple):
    status: int
    body: Any
    warnings: list[str]


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def read_page(port: int, certificate: Path, path: str) -> str:
    """A component's own page, or nothing while it is not listening."""
    try:
        context = ssl.create_default_context(cafile=certificate)
        with contextlib.closing(http.client.HTTPSConnection("127.0.0.1", port, context=context, timeout=30)) as link:
            link.request("GET", path)
            return link.getresponse().read().decode()
    except OSError:
        return ""


class Cluster:
    """etcd and kube-apiserver. Leaving the context stops every process that it started."""

    def __init__(self, binaries: Path, patience: float = 300) -> None:
        self.dir = Path(tempfile.mkdtemp(prefix="podcalc-oracle-"))
        self.kubeconfig = self.dir / "kubeconfig"
        self._binaries = binaries
        self._patience = patience
        self._token = secrets.token_hex(16)
        self._port = free_port()
        self._processes: list[subprocess.Popen[bytes]] = []
        self._connection: http.client.HTTPSConnection | None = None

    def __enter__(self) -> Self:
        try:
            self._write_credentials()
            self._start_api_server(self._start_etcd())
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        for process in reversed(self._processes):
            process.kill()
            process.wait()
        shutil.rmtree(self.dir, ignore_errors=True)

    def log_of(self, program: str) -> Path:
        return self.dir / f"{program}.log"

    def spawn(self, program: str, *args: str) -> subprocess.Popen[bytes]:
        with self.log_of(program).open("ab") as log:
            process = subprocess.Popen([self._binaries / program, *args], stdout=log, stderr=log)
        self._processes.append(process)
        return process

    def signal_all(self, number: signal.Signals) -> None:
        for process in self._processes:
            process.send_signal(number)

    def request(self, method: str, path: str, body: Any = None, content_type: str | None = None) -> Reply:
        content_type = content_type or ("application/merge-patch+json" if method == "PATCH" else "application/json")
        headers = {"Authorization": f"Bearer {self._token}", "Content-Type": content_type}
        if self._connection is None:
            context = ssl.create_default_context(cafile=self.dir / "apiserver.crt")
            self._connection = http.client.HTTPSConnection("127.0.0.1", self._port, context=context, timeout=60)
        try:
            self._connection.request(method, path, None if body is None else json.dumps(body), headers)
            response = self._connection.getresponse()
            text = response.read().decode()
        except (OSError, http.client.HTTPException):
            self._connection = None
            raise
        is_json = "json" in response.headers.get("Content-Type", "")
        return Reply(response.status, json.loads(text) if is_json else text, response.headers.get_all("Warning", []))

    def call(self, method: str, path: str, body: Any = None) -> Any:
        """A request that has to succeed."""
        reply = self.request(method, path, body)
        if reply.status >= 300:
            raise Unanswerable(reply.body["message"])
        return reply.body

    def reconnect(self) -> None:
        """Call it after a long pause: the server closes a connection that was idle for 90 seconds."""
        if self._connection:
            self._connection.close()

    def kubectl(self, *args: str, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
        own = [f"--kubeconfig={self.kubeconfig}", f"--cache-dir={self.dir}/cache"]
        return subprocess.run([self._binaries / "kubectl", *own, *args], input=stdin, capture_output=True, check=False)

    def run(self, *args: str, stdin: str = "") -> str:
        """A kubectl command that has to succeed."""
        done = self.kubectl(*args, stdin=stdin.encode())
        if done.returncode:
            raise Unanswerable(done.stderr.decode().strip())
        return done.stdout.decode()

    def everywhere(self, kind: str) -> list[Json]:
        """Every object of a kind, in all namespaces."""
        items = self.call("GET", COLLECTIONS[kind].replace("/namespaces/{}", ""))["items"]
        return [item | {"kind": kind} for item in items]

    def scheduler_config(self) -> Json:
        """For a scheduler that scores every node and is not rate-limited."""
        return {
            "apiVersion": "kubescheduler.config.k8s.io/v1",
            "kind": "KubeSchedulerConfiguration",
            "clientConnection": {"kubeconfig": str(self.kubeconfig), "qps": 5000, "burst": 5000},
            "leaderElection": {"leaderElect": False},
            "percentageOfNodesToScore": 100,
        }

    def _write_credentials(self) -> None:
        key = self.dir / "service-account.key"
        subprocess.run(["openssl", "genrsa", "-out", key, "2048"], check=True, capture_output=True)
        (self.dir / "tokens.csv").write_text(f"{self._token},admin,admin,system:masters\n")
        server = {"server": f"https://127.0.0.1:{self._port}", "certificate-authority": f"{self.dir}/apiserver.crt"}
        config = {
            "apiVersion": "v1",
            "kind": "Config",
            "current-context": "oracle",
            "clusters": [{"name": "oracle", "cluster": server}],
            "users": [{"name": "admin", "user": {"token": self._token}}],
            "contexts": [{"name": "oracle", "context": {"cluster": "oracle", "user": "admin"}}],
        }
        self.kubeconfig.write_text(json.dumps(config))

    def _start_etcd(self) -> str:
        client, peer = (f"http://127.0.0.1:{free_port()}" for _ in range(2))
        self.spawn(
            "etcd",
            f"--data-dir={self.dir}/etcd",
            f"--listen-client-urls={client}",
            f"--advertise-client-urls={client}",
            f"--listen-peer-urls={peer}",
            f"--initial-advertise-peer-urls={peer}",
            f"--initial-cluster=default={peer}",
            "--unsafe-no-fsync",
        )
        return client

    def _start_api_server(self, etcd: str) -> None:
        flags = [
            f"--etcd-servers={etcd}",
            f"--cert-dir={self.dir}",
            f"--secure-port={self._port}",
            "--bind-address=127.0.0.1",
            "--advertise-address=127.0.0.1",
            "--endpoint-reconciler-type=none",
            f"--token-auth-file={self.dir}/tokens.csv",
            "--service-account-issuer=oracle",
            f"--service-account-key-file={self.dir}/service-account.key",
            f"--service-account-signing-key-file={self.dir}/service-account.key",
            "--service-cluster-ip-range=10.96.0.0/16",
            "--allow-privileged",
            "--enable-priority-and-fairness=false",
            f"--disable-admission-plugins={DISABLED_PLUGINS}",
        ]
        # On a slow machine it exits when one of its start-up hooks times out.
        for _ in range(STARTS):
            if self._comes_up(self.spawn("kube-apiserver", *flags)):
                return
        raise RuntimeError("the API server did not start:\n" + self.log_of("kube-apiserver").read_text()[-2000:])

    def _comes_up(self, server: subprocess.Popen[bytes]) -> bool:
        def is_ready() -> bool:
            with contextlib.suppress(OSError, http.client.HTTPException):
                return all(
                    self.request("GET", path).status == 200 for path in ("/api/v1/namespaces/default", "/readyz")
                )
            return False

        wait_for("the API server", lambda: server.poll() is not None or is_ready(), self._patience, longest_pause=1)
        return server.poll() is None
