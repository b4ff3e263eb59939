"""Runs inside the emulated machine, and only there: starts a node, runs pods on it and reads the kernel's files."""

from pathlib import Path

NODE = "node-a"
IMAGE = "localhost/hold:1"
BINARIES = Path("/oracle/bin")
