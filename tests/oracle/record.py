#!/usr/bin/env python3
"""Puts the stored inputs to a new release. Adds the answers that changed, and some others, to releases.jsonl."""

import argparse
from dataclasses import replace

from lab import cases, releases
from lab.cases import Case, Unanswerable
from lab.differences import differences
from lab.releases import Release
from observers import OBSERVERS, QUICK_SUITES, confirm, observe

# One in this many unchanged answers is kept.
THINNING = 20


def questions(suite: str, minor: str) -> list[Case]:
    """Each input that this release has not answered yet, with the nearest answer, earlier if there is one."""
    baseline = [
        replace(case, suite="releases", name=f"{suite}: {case.name}")
        for case in cases.load(suite)
        if case.minor == releases.BASELINE
    ]
    later = [case for case in cases.load("releases") if case.topic == suite]

    def nearness(case: Case) -> tuple[bool, int]:
        age = releases.number(minor) - releases.number(case.minor)
        return age >= 0, -abs(age)

    nearest = {case.name.removesuffix(f" (on {case.minor})"): case for case in sorted(baseline + later, key=nearness)}
    return [
        replace(case, name=f"{name} (on {minor})", options=case.options | {"kubernetes": minor})
        for name, case in nearest.items()
        if case.minor != minor
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("version", type=releases.version, help="such as 1.37.3")
    parser.add_argument("--suite", action="append", choices=OBSERVERS, help="default: all but cgroups and allocatable")
    releases.add_binaries_option(parser)
    cases.add_choice_options(parser)
    args = parser.parse_args()

    release = Release(args.version, args.binaries)
    asked = [
        case
        for suite in args.suite or QUICK_SUITES
        for case in cases.choose(questions(suite, release.minor), args.only, args.sample)
    ]
    if not asked:
        parser.error(f"no case matches that lacks an answer for {release.minor}")
    changed, unchanged = [], []
    for case, seen in observe(release, asked):
        if isinstance(seen, Unanswerable):
            print(f"left out: {case.name}: {seen}", flush=True)
        elif found := list(differences(case.expect, seen.expect)):
            print(f"changed: {case.name}", *found, sep="\n  ", flush=True)
            changed.append((case, seen))
        else:
            unchanged.append((case, seen))
    added = 0
    for case, seen in confirm(release, changed + unchanged[::THINNING]):
        if isinstance(seen, Unanswerable):
            print(f"left out: {case.name}: {seen}", flush=True)
        else:
            cases.store(seen)
            added += 1
    print(f"{len(asked)} asked, {len(changed)} changed, {added} added to releases.jsonl")


if __name__ == "__main__":
    main()
