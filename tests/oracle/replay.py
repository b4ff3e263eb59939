#!/usr/bin/env python3
"""Puts the stored cases to real Kubernetes, and prints where it now answers otherwise."""

import argparse
import sys
from collections import Counter

from lab import cases, releases
from lab.cases import Case, Unanswerable
from lab.differences import differences
from lab.releases import Release
from observers import OBSERVERS, QUICK_SUITES, observe


def complaints(stored: Case, seen: Case | Unanswerable) -> list[str]:
    return [str(seen)] if isinstance(seen, Unanswerable) else list(differences(stored.expect, seen.expect))


def main() -> int:
    suites = [*OBSERVERS, "releases"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--suite", action="append", choices=suites, help="default: all but cgroups and allocatable")
    parser.add_argument(
        "--kubernetes", type=releases.version, metavar="VERSION", help="take only this release's cases, on this build"
    )
    releases.add_binaries_option(parser)
    cases.add_choice_options(parser)
    args = parser.parse_args()
    if args.binaries and not args.kubernetes:
        parser.error("--binaries needs --kubernetes, to say which release they are")

    builds = [Release(args.kubernetes, args.binaries)] if args.kubernetes else map(Release, releases.RECORDED.values())
    by_minor = {build.minor: build for build in builds}
    chosen = []
    for suite in args.suite or [*QUICK_SUITES, "releases"]:
        stored = cases.load(suite)
        runnable = [case for case in stored if case.minor in by_minor]
        if len(runnable) < len(stored) and not args.kubernetes:
            print(f"{suite}: {len(stored) - len(runnable)} cases skipped, because their release needs --kubernetes")
        chosen += cases.choose(runnable, args.only, args.sample)
    if not chosen:
        parser.error("no case matches")

    same: Counter[str] = Counter()
    for minor, build in by_minor.items():
        for case, seen in observe(build, [case for case in chosen if case.minor == minor]):
            if found := complaints(case, seen):
                print(case, *found, sep="\n  ", flush=True)
            else:
                same[case.suite] += 1
    for suite, count in Counter(case.suite for case in chosen).items():
        print(f"{suite}: {same[suite]} of {count} answered as stored")
    return 0 if same.total() == len(chosen) else 1


if __name__ == "__main__":
    sys.exit(main())
