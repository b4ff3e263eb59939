"""Boots the emulated machine. It has no network device and is driven over a serial port, so the host is untouched."""

import contextlib
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from kubelet import disk
from lab.objects import Json
from lab.releases import Release

QEMU = "qemu-system-x86_64"


@dataclass(frozen=True)
class Machine:
    cgroup: str
    cpus: int
    memory_gib: int

    def kernel_options(self) -> str:
        options = [
            "root=/dev/nvme0n1 rootwait rw console=ttyS0 quiet panic=-1",
            "init=/lib/systemd/systemd systemd.unit=oracle.service",
            # Emulation is faster with fixed addresses, a cheap clock, and all but one processor left idle.
            "mitigations=off norandmaps nokaslr nowatchdog apparmor=0 audit=0 init_on_alloc=0",
            "transparent_hugepage=never tsc=reliable clocksource=tsc",
        ]
        if self.cpus > 1:
            options.append(f"isolcpus=1-{self.cpus - 1}")
        if self.cgroup == "v1":
            options.append("systemd.unified_cgroup_hierarchy=0 systemd.legacy_systemd_cgroup_controller=1")
        return " ".join(options)


class Guest:
    """Leaving the context stops the emulator and discards the disks."""

    def __init__(self, release: Release, machine: Machine) -> None:
        if missing := [program for program in (QEMU, "mke2fs", "apt-get") if not shutil.which(program)]:
            sys.exit(f"error: this needs Debian 12 with qemu-system-x86 and e2fsprogs, and {missing[0]} is not on PATH")
        self._release = release
        self._machine = machine

    def __enter__(self) -> Self:
        with contextlib.ExitStack() as stack:
            disk.BUILD.mkdir(parents=True, exist_ok=True)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(dir=disk.BUILD)))
            self._console = folder / "console.log"
            disk.write_root_disk(self._release, folder / "root.img")
            print(f"Booting the guest. Its progress is in {self._console}", file=sys.stderr)
            command = self._command(folder / "root.img")
            self._qemu = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            stack.enter_context(self._qemu)
            stack.callback(self._qemu.kill)
            self._reply()
            self._cleanup = stack.pop_all()
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def run(self, scenario: Json) -> Json:
        print(json.dumps(scenario), file=self._qemu.stdin, flush=True)
        return self._reply()

    def _reply(self) -> Json:
        assert self._qemu.stdout
        line = self._qemu.stdout.readline()
        if not line:
            raise EOFError("the guest stopped:\n" + self._console.read_text(errors="replace")[-2000:])
        return dict(json.loads(line))

    def _command(self, root: Path) -> list[str]:
        machine = self._machine
        command = [
            *(QEMU, "-nodefaults", "-nic", "none", "-display", "none", "-no-reboot"),
            *("-accel", "tcg,thread=multi", "-cpu", "qemu64,+pdpe1gb"),
            *("-smp", str(machine.cpus), "-m", f"{machine.memory_gib}G"),
            *("-kernel", str(disk.KERNEL), "-append", machine.kernel_options()),
            *("-serial", f"file:{self._console}", "-chardev", "stdio,id=port,signal=off", "-serial", "chardev:port"),
            *("-device", "nvme,serial=disks"),
        ]
        for name, file in (("root", root), ("swap", disk.SWAP)):
            command += ["-drive", f"id={name},file={file},format=raw,if=none,snapshot=on"]
            command += ["-device", f"nvme-ns,drive={name}"]
        return command
