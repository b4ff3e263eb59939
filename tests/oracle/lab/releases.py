"""Gets the binaries of a Kubernetes release."""

import argparse
import os
import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# The builds that the stored cases were recorded on.
RECORDED = {"1.30": "1.30.3", "1.31": "1.31.4", "1.32": "1.32.3", "1.33": "1.33.4", "1.34": "1.34.3"}
# The release that has every case.
BASELINE = "1.34"
ETCD = "etcd=3.4.16"
# What every suite runs. The controller manager and the kubelet are needed only by their own.
PROGRAMS = ("etcd", "kubectl", "kube-apiserver", "kube-scheduler")
CACHE = Path(os.environ.get("PODCALC_ORACLE_CACHE", Path.home() / ".cache/podcalc-oracle"))


@dataclass(frozen=True)
class Release:
    version: str
    given_binaries: Path | None = None

    @property
    def minor(self) -> str:
        return self.version.rpartition(".")[0]

    def binaries(self) -> Path:
        """The folder that holds them, installed on first use."""
        if self.given_binaries:
            return self.given_binaries.resolve()
        prefix = CACHE / self.version
        if not all((prefix / "bin" / program).exists() for program in PROGRAMS):
            packages = f"kubernetes-server={self.version}", f"kubernetes-client={self.version}", ETCD
            conda_create(prefix, *packages, advice="If conda-forge lacks this release, use --binaries.")
        return prefix / "bin"


def number(minor: str) -> int:
    return int(minor.removeprefix("1."))


def conda_create(prefix: Path, *arguments: str, advice: str = "") -> None:
    if not shutil.which("micromamba"):
        sys.exit("error: micromamba is not on PATH. It installs the Kubernetes binaries.")
    command = ["micromamba", "create", "-yq", "-p", str(prefix), "-c", "conda-forge", *arguments]
    if subprocess.run(command, stdout=sys.stderr, check=False).returncode:
        sys.exit(f"error: `{' '.join(command)}` failed. {advice}")


def version(text: str) -> str:
    """Reads a command-line argument."""
    if not re.fullmatch(r"1\.\d+\.\d+", RECORDED.get(text, text)):
        raise argparse.ArgumentTypeError(f"give one of {', '.join(RECORDED)}, or a whole version such as 1.35.2")
    return RECORDED.get(text, text)


def _folder_of_binaries(text: str) -> Path:
    if missing := [program for program in PROGRAMS if not os.access(Path(text, program), os.X_OK)]:
        raise argparse.ArgumentTypeError(f"{text} has no executable {', '.join(missing)}")
    return Path(text)


def add_binaries_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--binaries",
        type=_folder_of_binaries,
        metavar="DIR",
        help="use the etcd, kubectl, kubelet and kube-* in this folder, and install none",
    )
