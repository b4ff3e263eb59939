#!/usr/bin/env python3
"""Asks real Kubernetes about a manifest, prints its answer, and adds both to a suite."""

import argparse
import json
import sys
from dataclasses import replace
from pathlib import Path

import kubelet
from lab import cases, releases
from lab.cases import Case, Unanswerable
from lab.releases import Release
from observers import OBSERVERS, confirm, observe
from scheduler import printed


def question(args: argparse.Namespace, release: Release) -> Case:
    options = {"kubernetes": release.minor}
    if OBSERVERS[args.suite] is kubelet.observe:
        options |= {"cgroup": args.cgroup, "cpuWeight": args.cpu_weight}
    if args.suite == "describe":
        options["view"] = args.view
    # As bytes, because line ends can be the point of a case.
    return Case(args.suite, args.name, options, args.file.read_bytes().decode())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=OBSERVERS)
    parser.add_argument("name", help="what the case shows")
    parser.add_argument("file", type=Path)
    parser.add_argument("--kubernetes", type=releases.version, default=releases.BASELINE, metavar="VERSION")
    releases.add_binaries_option(parser)
    parser.add_argument("--cgroup", choices=["v1", "v2"], default="v2", help="for cgroups and allocatable")
    parser.add_argument("--cpu-weight", choices=["linear", "quadratic"], default="quadratic", help="likewise")
    parser.add_argument("--view", choices=printed.VIEWS, default="describe", help="for describe: what kubectl prints")
    parser.add_argument("--dry-run", action="store_true", help="only print the answer")
    args = parser.parse_args()
    if not args.file.is_file():
        parser.error(f"there is no file {args.file}")
    if any(case.name == args.name for case in cases.load(args.suite)):
        parser.error(f"{args.suite} already has a case of that name")

    release = Release(args.kubernetes, args.binaries)
    asked = question(args, release)
    [(_, seen)] = observe(release, [asked])
    if isinstance(seen, Case) and not args.dry_run:
        [(_, seen)] = confirm(release, [(asked, seen)])
    if isinstance(seen, Unanswerable):
        sys.exit(f"error: {seen}")
    print(json.dumps(seen.expect, indent=2))
    if args.dry_run:
        return
    if args.suite == "describe":
        printed.keep_origin(asked)
    cases.store(replace(seen, options={key: value for key, value in seen.options.items() if key != "view"}))


if __name__ == "__main__":
    main()
