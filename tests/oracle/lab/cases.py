"""The stored cases: reading, choosing and adding to them."""

import argparse
import json
import re
from dataclasses import dataclass, field
from pathlib import Path

from lab.objects import Json

FOLDER = Path(__file__).resolve().parents[2] / "conformance"


class Unanswerable(Exception):
    """Kubernetes gave no answer that a case could hold."""


@dataclass(frozen=True)
class Case:
    suite: str
    name: str
    options: dict[str, str]
    input: str
    expect: Json = field(default_factory=dict)

    @property
    def minor(self) -> str:
        return self.options["kubernetes"]

    @property
    def topic(self) -> str:
        """The suite whose observer answers it. A case in `releases` starts its name with that suite's."""
        return self.name.partition(":")[0] if self.suite == "releases" else self.suite

    @property
    def plain_name(self) -> str:
        """Without what tells one case's copies on several releases apart."""
        return re.sub(rf"^{self.topic}: |@1\.\d+$| \(on 1\.\d+\)$", "", self.name)

    def __str__(self) -> str:
        return f"{self.suite}: {self.name}"


# What was asked, and the case that Kubernetes' answer makes.
Answer = tuple[Case, Case | Unanswerable]


def read_lines(path: Path) -> list[Json]:
    # Not splitlines(), which also breaks at characters that a JSON string may hold.
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def append_line(path: Path, value: Json) -> None:
    with path.open("a", encoding="utf-8") as file:
        print(json.dumps(value, separators=(",", ":")), file=file)


def load(suite: str) -> list[Case]:
    return [Case(suite, **line) for line in read_lines(FOLDER / f"{suite}.jsonl")]


def store(case: Case) -> None:
    line = {"name": case.name, "options": case.options, "input": case.input, "expect": case.expect}
    append_line(FOLDER / f"{case.suite}.jsonl", line)


def add_choice_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--only", default="", metavar="TEXT", help="take the cases whose name holds this text")
    parser.add_argument("--sample", type=int, metavar="N", help="take N cases of each suite, evenly spread")


def choose(cases: list[Case], only: str, sample: int | None) -> list[Case]:
    named = [case for case in cases if only in case.name]
    if sample is None or sample >= len(named):
        return named
    return [named[index * len(named) // sample] for index in range(sample)]
