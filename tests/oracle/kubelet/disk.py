"""Builds the guest's kernel and disks from Debian 12's packages. Nothing is installed on the host."""

import compileall
import hashlib
import io
import json
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

import guest
from lab.releases import CACHE, Release, conda_create

BUILD = CACHE / "guest"
KERNEL = BUILD / "base/vmlinuz"
SWAP = BUILD / "base/swap.img"
ROOT = BUILD / "base/root"
DEBIAN = ["busybox-static", "containerd", "runc", "systemd", "python3-minimal", "libpython3-stdlib", "openssl"]
NEWER_RUNC = "runc=1.4.1"

# Every container runs this. It idles until it is told to exit successfully.
HOLD = ["/bin/sh", "-c", "trap 'exit 0' TERM; sleep 999999 & wait"]

FILES = {
    "etc/systemd/system/oracle.service": """\
[Unit]
DefaultDependencies=no
[Service]
Environment=PATH=/usr/sbin:/usr/bin:/sbin:/bin:/busybox HOME=/root PYTHONPATH=/oracle
ExecStart=/usr/bin/python3 -m guest.serve
ExecStopPost=/bin/busybox poweroff -f
StandardOutput=tty
TTYPath=/dev/ttyS0
TasksMax=infinity
LimitNOFILE=65536
""",
    "etc/passwd": "root:x:0:0::/root:/bin/sh\n",
    "etc/group": "root:x:0:\n",
    "etc/resolv.conf": "",
    "etc/hosts": "127.0.0.1 localhost\n",
    "etc/hostname": "guest\n",
    "etc/machine-id": "1" * 32 + "\n",
    "etc/os-release": 'ID=debian\nPRETTY_NAME="Debian"\n',
}


def write_root_disk(release: Release, disk: Path) -> None:
    """Made for each boot, which takes seconds, so that it holds today's code and this release's binaries."""
    if not KERNEL.exists():
        _build_base()
    root = disk.with_suffix(".root")
    _run("cp", "-al", ROOT, root)
    for package in ("guest", "lab"):
        shutil.copytree(Path(guest.__file__).parents[1] / package, root / "oracle" / package)
    for program in ("etcd", "kube-apiserver", "kubelet"):
        shutil.copy(release.binaries() / program, root / guest.BINARIES.relative_to("/"))
    _run("mke2fs", "-q", "-t", "ext4", "-O", "^has_journal", "-N", "200000", "-d", root, disk, "40G")
    shutil.rmtree(root)


def _build_base() -> None:
    print("Building the guest. This takes a few minutes, once.", file=sys.stderr)
    with tempfile.TemporaryDirectory(dir=BUILD) as folder:
        work = Path(folder)
        base, root = work / "base", work / "base/root"
        for name in ("oracle/bin", "busybox", "proc", "sys", "dev", "run", "tmp", "root", "var/log", "opt/conda/bin"):
            (root / name).mkdir(parents=True)
        _unpack_debian(work, root)
        _unpack_kernel(work, base)
        for applet in _run(root / "bin/busybox", "--list").split():
            (root / "busybox" / applet).symlink_to("/bin/busybox")
        (root / "bin/sh").symlink_to("busybox")
        conda_create(work / "conda", "--relocate-prefix", "/opt/conda", NEWER_RUNC)
        shutil.copytree(work / "conda/lib", root / "opt/conda/lib", symlinks=True)
        shutil.copy(work / "conda/bin/runc", root / "opt/conda/bin")
        (root / "oracle/image.tar").write_bytes(_container_image((root / "bin/busybox").read_bytes()))
        for name, text in FILES.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text)
        compileall.compile_dir(root / "usr/lib/python3.11", quiet=2)
        with (base / SWAP.name).open("wb") as swap:
            swap.truncate(3 << 30)
        base.rename(KERNEL.parent)


def _unpack_debian(work: Path, root: Path) -> None:
    # With an empty status file, apt downloads every dependency too.
    debs = work / "debs"
    (debs / "partial").mkdir(parents=True)
    (work / "status").touch()
    own = [f"Dir::State::status={work}/status", f"Dir::Cache={work}", f"Dir::Cache::archives={debs}"]
    options = [f"-o{option}" for option in [*own, "Debug::NoLocking=1"]]
    _run("apt-get", *options, "install", "-qy", "--download-only", "--no-install-recommends", *DEBIAN)
    for deb in debs.glob("*.deb"):
        _run("dpkg", "-x", deb, root)


def _unpack_kernel(work: Path, base: Path) -> None:
    package = re.findall(r"Depends: (\S+)", _run("apt-cache", "depends", "linux-image-cloud-amd64"))[0]
    _run("apt-get", "download", "-q", package, cwd=work)
    _run("dpkg", "-x", next(work.glob("linux-image*.deb")), work / "kernel")
    shutil.copy(next(work.glob("kernel/boot/vmlinuz-*")), base / KERNEL.name)
    shutil.copy(next(work.glob("kernel/**/overlay.ko")), base / "root/oracle")


def _container_image(busybox: bytes) -> bytes:
    """One image, in `docker save` form, that serves as both the sandbox and the application."""
    layer = _archive({"bin/sh": busybox, "bin/sleep": busybox})
    config = {
        "architecture": "amd64",
        "os": "linux",
        "config": {"Entrypoint": HOLD},
        "rootfs": {"type": "layers", "diff_ids": ["sha256:" + hashlib.sha256(layer).hexdigest()]},
    }
    manifest = [{"Config": "config.json", "RepoTags": [guest.IMAGE], "Layers": ["layer.tar"]}]
    return _archive(
        {"layer.tar": layer, "config.json": json.dumps(config).encode(), "manifest.json": json.dumps(manifest).encode()}
    )


def _archive(files: dict[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w") as tar:
        for name, data in files.items():
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o755
            tar.addfile(entry, io.BytesIO(data))
    return buffer.getvalue()


def _run(*command: str | Path, cwd: Path | None = None) -> str:
    return subprocess.run(command, check=True, cwd=cwd, stdout=subprocess.PIPE, text=True).stdout
